//! Who is in which class, and the variance of any statistic of theirs.

use serde::{Deserialize, Serialize};

use crate::area::Lean;
use crate::curve::{Clusters, People, allowance_for_clusters, bessel, weighted_df};
use crate::error::require;
use crate::input::{Numbers, Rows};
use crate::machine::memory;
use crate::{Error, Result};

/// See [`Precision::few`].
const FEW: f64 = 2.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Members {
    /// Each row's class.
    pub classes: Vec<u16>,
    pub people: People,
    pub sizes: Vec<Size>,
}

/// How large one class is.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Size {
    pub people: f64,
    pub weight: f64,
    squares: f64,
    /// The independent units that hold a member: clusters, or else people.
    pub(super) units: f64,
    /// As many units of equal weight would give a mean the same precision.
    pub(super) kish_units: f64,
}

impl Size {
    pub(super) fn kish_people(&self) -> f64 {
        self.weight * (self.weight / self.squares)
    }
}

/// A variance, and how much it rests on.
#[derive(Debug, Clone, Copy)]
pub struct Precision {
    pub variance: f64,
    /// The smallest class, as independent people of equal weight.
    pub size: f64,
    /// With fewer of them than this out of order, the variance is too uncertain to go by.
    pub few: f64,
    pub df: f64,
    /// The factor by which uneven clusters make the variance run low.
    pub inflation: f64,
    pub lean: Lean,
    /// The squared share of an odd cluster that the sample may lack.
    pub unseen: f64,
    pub imagined: Option<Imagined>,
    /// The least that one person of the smallest class can move the estimate by.
    pub step: f64,
}

/// An allowance for people whom the sample may lack at the ends of the score.
#[derive(Debug, Clone, Copy)]
pub struct Imagined {
    /// Added to the variance, for the low limit and for the high one.
    pub variances: [f64; 2],
    /// They move no limit beyond that of a share among so many people.
    pub size: f64,
}

impl Members {
    /// The rows' outcomes number the classes from 0.
    pub fn new(rows: &Rows, n_classes: usize) -> Result<Self> {
        let Numbers::U16(classes) = rows.outcome else { return Err(Error::Unclean) };
        let (people, mut sizes) = (People::new(rows)?, vec![Size::default(); n_classes]);
        for (row, &class) in classes.iter().enumerate() {
            let size = sizes.get_mut(usize::from(class)).ok_or(Error::Unclean)?;
            let (count, weight) = rows.weights.of(row);
            size.people += count;
            size.weight += count * weight;
            size.squares += count * weight * weight;
        }
        for size in &mut sizes {
            require!(
                (1e-90..=1e90).contains(&size.weight) && size.people < crate::curve::MOST_PEOPLE,
                "A class has {:.1e} people, who weigh {:.1e}. Counts are exact up to 9e15, and weights must add up to between 1e-90 and 1e90.",
                size.people,
                size.weight
            );
            (size.units, size.kish_units) = (size.people, size.kish_people());
        }
        let mut members = Self { classes: classes.to_vec(), people, sizes };
        members.count_clusters();
        Ok(members)
    }

    fn count_clusters(&mut self) {
        let Some(clusters) = &self.people.clusters else { return };
        let mut weights = vec![0.0; clusters.bound];
        for (class, rows) in self.rows_by_class().into_iter().enumerate() {
            let cluster_of = |row: u32| clusters.ids[row as usize] as usize;
            rows.iter().for_each(|&row| weights[cluster_of(row)] += self.weight(row as usize));
            let (mut units, mut squares) = (0.0, 0.0);
            for &row in &rows {
                let weight = std::mem::take(&mut weights[cluster_of(row)]);
                units += f64::from(weight > 0.0);
                squares += weight * weight;
            }
            let size = &mut self.sizes[class];
            (size.units, size.kish_units) = (units, size.weight * (size.weight / squares));
        }
    }

    pub fn rows_by_class(&self) -> Vec<Vec<u32>> {
        let mut rows = vec![vec![]; self.sizes.len()];
        (0..).zip(&self.classes).for_each(|(row, &class)| rows[usize::from(class)].push(row));
        rows
    }

    #[inline(always)]
    pub fn class(&self, row: usize) -> usize {
        self.classes[row].into()
    }

    /// Of all the people that a row stands for.
    #[inline(always)]
    pub fn weight(&self, row: usize) -> f64 {
        let (count, weight) = self.people.weights().of(row);
        count * weight
    }

    /// Whether the people are independent, and those of a class weigh the same.
    pub fn is_simple(&self) -> bool {
        let is_even = |size: &Size| weighted_df(size.kish_people(), size.people).is_infinite();
        self.people.clusters.is_none() && self.sizes.iter().all(is_even)
    }

    /// The variance of a statistic whose derivative by each row's weight is `slope`, if every
    /// person is independent of the others.
    pub fn variance_of_people(&self, slope: impl Fn(usize) -> f64) -> f64 {
        self.variance_by_class(slope).iter().sum()
    }

    pub fn variance_by_class(&self, slope: impl Fn(usize) -> f64) -> Vec<f64> {
        let (weights, mut sums) = (self.people.weights(), vec![0.0; self.sizes.len()]);
        memory::in_two_steps(self.classes.len(), slope, |row, slope| {
            let (count, weight) = weights.of(row);
            sums[self.class(row)] += count * (weight * slope).powi(2);
        });
        sums.iter().zip(&self.sizes).map(|(sum, size)| bessel(size.people) * sum).collect()
    }

    /// Satterthwaite's degrees of freedom for a variance with these parts from each class.
    pub fn df_of(&self, parts: &[f64]) -> f64 {
        let total: f64 = parts.iter().sum();
        let doubt = |(part, size): (&f64, &Size)| (part / total).powi(2) / (size.people - 1.0);
        1.0 / parts.iter().zip(&self.sizes).map(doubt).sum::<f64>()
    }

    /// The same between clusters. This is Obuchowski's (1997) variance when each cluster holds
    /// one class, or each holds all.
    fn variance_of_clusters(&self, slope: impl Fn(usize) -> f64) -> Option<f64> {
        let clusters = self.people.clusters.as_ref()?;
        let factors = Vec::from_iter(self.sizes.iter().map(|size| bessel(size.units).sqrt()));
        let mut pulls = vec![0.0; clusters.bound];
        for (row, &id) in clusters.ids.iter().enumerate() {
            pulls[id as usize] += factors[self.class(row)] * self.weight(row) * slope(row);
        }
        Some(pulls.iter().map(|pull| pull * pull).sum())
    }

    pub fn variance(&self, slope: impl Fn(usize) -> f64) -> f64 {
        self.variance_of_clusters(&slope).unwrap_or_else(|| self.variance_of_people(slope))
    }

    /// `of_people` is [`Self::variance_of_people`], which callers can often get more cheaply.
    pub fn precision(&self, of_people: f64, slope: impl Fn(usize) -> f64) -> Precision {
        let least = |of: &dyn Fn(&Size) -> f64| self.sizes.iter().map(of).fold(f64::NAN, f64::min);
        let most = |of: &dyn Fn(&Size) -> f64| self.sizes.iter().map(of).fold(f64::NAN, f64::max);
        let slopes = (0..self.classes.len()).map(|row| (self.class(row), slope(row)));
        let lean = Lean::of_rows(self.people.weights(), self.sizes.len(), slopes);
        let Some(variance) = self.variance_of_clusters(slope) else {
            // The lean allows for much of the same doubt.
            let df = 2.0
                * self.sizes.len() as f64
                * least(&|size| weighted_df(size.kish_units, size.people));
            return Precision {
                variance: of_people,
                size: least(&Size::kish_people),
                few: FEW,
                step: 0.0,
                df,
                inflation: 1.0,
                lean,
                unseen: 0.0,
                imagined: None,
            };
        };
        // Pulls that cancel within every cluster leave nothing but rounding.
        let variance = if variance < 1e-24 * of_people { 0.0 } else { variance };
        // The design effect says how alike a cluster's rows are. Unknown, they are taken as copies.
        let effect = variance / of_people;
        let unlike = if effect > 0.0 { 1.0 / effect.max(1.0) } else { 0.0 };
        let fewest = self.sizes.iter().min_by(|a, b| a.kish_units.total_cmp(&b.kish_units));
        let (df, inflation) = fewest
            .map_or((f64::NAN, 1.0), |size| allowance_for_clusters(size.units, size.kish_units));
        // Classes in different clusters each add degrees of freedom of their own.
        let clusters = self.people.clusters.as_ref().map_or(0, Clusters::count) as f64;
        let df = df * clusters / most(&|size| size.units);
        // A cluster that holds several classes pulls on all at once, and a few may lack the odd one.
        let is_crossed = clusters < self.sizes.iter().map(|size| size.units).sum();
        let unseen = f64::from(is_crossed) * (0.2 / clusters).powi(2);
        let size = least(&|size| size.kish_units.max(unlike * size.kish_people()));
        Precision {
            variance,
            size,
            few: FEW,
            df,
            inflation,
            lean,
            unseen,
            imagined: None,
            step: 0.0,
        }
    }
}
