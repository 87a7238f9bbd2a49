//! Two fits' parameters with their covariance, and the tests that both parameters are the same.

use std::array::from_fn;
use std::sync::Arc;

use super::common::Step;
use super::correlated::Correlated;
use super::fitted::Fit;
use super::influence::{self, Influence, products};
use super::likelihood::Matrix;
use super::models::{Model, Theta};
use super::reading::Quantity;
use crate::association::linear::Cholesky;
use crate::compare::Test;
use crate::distributions::f_tail;
use crate::estimate::Estimate;
use crate::{Curve, Result};

type Covariance = [[f64; 4]; 4];

const UNKNOWN: Covariance = [[f64::NAN; 4]; 4];

/// Two curves' working parameters, and the covariance of all four.
pub(super) struct Joint {
    pub model: Model,
    pub thetas: [Theta; 2],
    is_free: [[bool; 2]; 2],
    covariance: Covariance,
    /// Of that covariance.
    df: f64,
}

impl Joint {
    pub fn independent(fits: [&Arc<Fit>; 2]) -> Self {
        Self::of(fits, apart(fits.map(|fit| fit.covariance)))
    }

    pub fn paired(curves: [&Curve; 2], fits: [&Arc<Fit>; 2]) -> Result<Self> {
        Ok(Self::of(fits, together(curves, [0, 1].map(|i| fits[i].influence(curves[i])))?))
    }

    /// By the bivariate binormal model, if that could be fitted.
    pub fn bivariate(fitted: Option<&Correlated>) -> Self {
        let (thetas, covariance) =
            fitted.map_or(([[f64::NAN; 2]; 2], UNKNOWN), |it| (it.thetas, it.covariance));
        let is_free = [[fitted.is_some(); 2]; 2];
        Self { model: Model::Binormal, thetas, is_free, covariance, df: f64::INFINITY }
    }

    fn of(fits: [&Arc<Fit>; 2], covariance: Covariance) -> Self {
        let (thetas, is_free) = (fits.map(|fit| fit.theta), fits.map(|fit| fit.is_free));
        Self {
            model: fits[0].model,
            thetas,
            is_free,
            covariance,
            df: fits[0].design.df.min(fits[1].design.df),
        }
    }

    pub fn parameters(&self) -> [[(&'static str, f64); 2]; 2] {
        let indices = self.model.traits().indices;
        self.thetas.map(|theta| from_fn(|i| (indices[i].name, (indices[i].of)(theta))))
    }

    /// Of the quantity on each curve, by all four parameters.
    fn gradients(&self, quantity: Quantity) -> [[f64; 4]; 2] {
        let [[a, b], [c, d]] =
            [0, 1].map(|i| quantity.gradient(self.model, self.thetas[i], self.is_free[i]));
        [[a, b, 0.0, 0.0], [0.0, 0.0, c, d]]
    }

    fn covariance_along(&self, gradients: [[f64; 4]; 2]) -> [[f64; 2]; 2] {
        let form = |a: [f64; 4], b: [f64; 4]| {
            (0..16).map(|k| a[k / 4] * self.covariance[k / 4][k % 4] * b[k % 4]).sum()
        };
        gradients.map(|a| gradients.map(|b| form(a, b)))
    }

    pub fn covariance_of(&self, quantity: Quantity) -> [[f64; 2]; 2] {
        self.covariance_along(self.gradients(quantity))
    }

    /// The bivariate chi-square test that a and b are both the same (Metz and Kronman 1980).
    pub fn by_a_and_b(&self, name: &str, areas: Estimate) -> Test {
        let [first, second] = self.parameters();
        let gaps = [0, 1].map(|i| first[i].1 - second[i].1);
        let gradients = [0, 1]
            .map(|i| self.gradients(Quantity::Index(i)))
            .map(|[a, b]| from_fn(|k| a[k] - b[k]));
        self.whole_curve(name, gaps, gradients, f64::INFINITY, areas)
    }

    /// The score test of that hypothesis. Between different people it must hold by two covariances:
    /// the sandwich runs low if a rare cell is empty, and the model's if someone is in it.
    pub fn by_score(
        &self,
        curves: [&Curve; 2],
        fits: [&Arc<Fit>; 2],
        paired: bool,
        areas: Estimate,
    ) -> Result<Test> {
        let test = |gaps, covariance| {
            let gradients = [[1.0, 0.0, -1.0, 0.0], [0.0, 1.0, 0.0, -1.0]];
            Self { covariance, ..*self }.whole_curve(
                "score test",
                gaps,
                gradients,
                self.df,
                areas.clone(),
            )
        };
        let Some([a, b]) = Step::of_both(curves, fits.map(|fit| &**fit)) else {
            return Ok(test([f64::NAN; 2], UNKNOWN));
        };
        let gaps = [0, 1].map(|i| a.theta[i] - b.theta[i]);
        if paired {
            return Ok(test(gaps, together(curves, [a.influence, b.influence].map(Some))?));
        }
        let seen = [
            influence::covariance(curves[0], &a.influence)?,
            influence::covariance(curves[1], &b.influence)?,
        ];
        let [seen, expected] = [seen, [a.expected, b.expected]].map(|each| test(gaps, apart(each)));
        Ok(if seen.pvalue > expected.pvalue { seen } else { expected })
    }

    fn whole_curve(
        &self,
        name: &str,
        gaps: [f64; 2],
        gradients: [[f64; 4]; 2],
        df: f64,
        areas: Estimate,
    ) -> Test {
        let factor = Cholesky::new(self.covariance_along(gradients).as_flattened(), 2, 1e-12);
        let statistic = match factor {
            Ok(factor) => factor.quadratic_form(&gaps),
            Err(_) if gaps == [0.0; 2] => 0.0,
            Err(_) => f64::NAN,
        };
        // With infinite degrees of freedom, Hotelling's reference is the chi-square.
        let pvalue = match df > 1.0 && !statistic.is_nan() {
            true => f_tail(statistic * (1.0 - 1.0 / df) / 2.0, 2.0, df - 1.0),
            false => f64::NAN,
        };
        let note = match pvalue.is_nan() {
            true => {
                "There is no test: the tables are too degenerate to tell both parameters. Compare the areas."
            }
            false => "The test is of a and b together. The estimate is the difference in area.",
        };
        Test::new(&format!("{name}, both parameters"), statistic, pvalue, Some(2.0), areas)
            .noting([note.into()])
    }
}

/// The covariance of two curves' parameters, from different people.
fn apart(each: [Matrix; 2]) -> Covariance {
    from_fn(|i| from_fn(|j| if i / 2 == j / 2 { each[i / 2][i % 2][j % 2] } else { 0.0 }))
}

/// The same from the same people, by the sandwich.
fn together(curves: [&Curve; 2], of: [Option<[Influence; 2]>; 2]) -> Result<Covariance> {
    let [Some([a, b]), Some([c, d])] = of else { return Ok(UNKNOWN) };
    let [first, second] = curves;
    Ok(products(&[
        a.components(first)?,
        b.components(first)?,
        c.components(second)?,
        d.components(second)?,
    ]))
}
