//! Intervals for a mean of losses, and for what is made of such means.
//!
//! A sample that lacks the few heavy people or the one bad cluster lacks their skew too, so the
//! growth of a [`skewed_margin`] is not taken from the sample alone.

use crate::compare::at_least_a_leap;
use crate::curve::{bessel, weighted_df};
use crate::estimate::{Confidence, IMAGINED, Limits, copies, skewed_margin};

/// How much a class's uneven weights say about heavy people. Found by simulation, as is the next.
const BORROWING: f64 = 8.0;
/// How much of the unseen people's skewness a difference is taken to have.
const SKEWING: f64 = 0.6;

/// What a sample says about a weighted mean. Pairs are for the controls and the cases.
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub value: f64,
    /// The variance and the third moment if people are independent.
    pub of_people: [f64; 2],
    /// What one more person of each class would add to those.
    pub unseen: [[f64; 2]; 2],
    pub people: [f64; 2],
    pub kish: [f64; 2],
    /// Kish's size of both classes together.
    pub size: f64,
    pub is_weighted: bool,
    pub clusters: Option<InClusters>,
}

#[derive(Debug, Clone, Copy)]
pub struct InClusters {
    /// Made up for clusters of unequal size.
    pub variance: f64,
    pub df: f64,
    /// Kish's number of clusters for the class that is most bunched in them.
    pub of_a_class: f64,
    /// How many people a typical person's cluster holds.
    pub rows: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct Skewed {
    pub variance: f64,
    /// The variance's derivative by the mean, on the way to each limit.
    pub growth: [f64; 2],
    pub df: f64,
    /// How far an unseen person would move the mean towards each limit, if that sets a floor.
    pub leaps: [f64; 2],
}

impl Skewed {
    /// From the value to each limit.
    pub fn margins(&self, confidence: Confidence) -> Limits {
        let z = confidence.with_df(self.df).z;
        [(0, -1.0), (1, 1.0)].map(|(end, sign)| {
            let margin = skewed_margin(sign, self.variance, self.growth[end], z);
            // A margin of 0 has no side of its own.
            at_least_a_leap(margin, self.leaps[end], confidence).copysign(sign)
        })
    }
}

impl Moments {
    /// The high limit allows for the unseen people, and is skewed at least as a gamma variable is.
    /// The low one takes the sample's skew, up to a Poisson count's.
    pub fn loss(&self) -> Skewed {
        let ([of_people, third_moment], [unseen, unseen_third]) =
            (self.of_people, self.unseen(0.0));
        let (variance, df, leaps) = (self.variance(), self.df(), [0.0, self.leap()]);
        if !self.is_weighted && self.clusters.is_none() {
            let variance = variance + IMAGINED * unseen;
            return Skewed { variance, growth: [ratio(third_moment, variance); 2], df, leaps };
        }
        // A cluster's loss has a long tail, and an unseen person comes with others like them.
        let (tail, rows) = self.clusters.map_or((1.0, 1.0), |it| (bessel(it.df + 1.0), it.rows));
        let alike = (tail * self.design_effect()).min(rows).max(1.0);
        let ([heavy, heavy_third], poisson) = (self.unseen(BORROWING), ratio(variance, self.value));
        let seen = ratio(third_moment + unseen_third, of_people + unseen)
            * ratio(variance + unseen, of_people + unseen);
        let gamma = 2.0 * tail * poisson;
        let growth = [seen.min(poisson), gamma.max(alike * ratio(heavy_third, heavy))];
        Skewed { variance: at_least(variance, unseen), growth, df, leaps }
    }

    /// A skill's divisor moves with the cases, so their number sets no degrees of freedom. It sets
    /// the classes against each other, so clusters count partly by the more bunched one.
    pub fn skill(&self) -> Skewed {
        let [unseen, heavy] = [0.0, BORROWING].map(|borrowing| self.unseen(borrowing)[0]);
        // The cases whom a two-phase sample lacks are heavy, and of low risk.
        let leaps = [self.leap() * ratio(heavy, unseen).sqrt(), 0.0];
        let Some(InClusters { variance, df, of_a_class, .. }) = self.clusters else {
            let variance = self.of_people[0] + IMAGINED * unseen;
            // With few cases the sample's skew points wherever its error does.
            let growth = widening([ratio(self.of_people[1], variance); 2]);
            return Skewed { variance, growth, df: self.pooled_df(), leaps };
        };
        let variance = at_least(variance, unseen);
        let df = 2.0 / (1.0 / df + 1.0 / (of_a_class - 1.0));
        Skewed { variance, growth: [0.0; 2], df, leaps }
    }

    /// A difference may rest on people at high risk who were not seen, so it is skewed as a mean
    /// of such people is. A clear one is also skewed away from 0, as the losses are.
    pub fn difference(&self) -> Skewed {
        let ([unseen, _], [heavy, heavy_third]) = (self.unseen(0.0), self.unseen(BORROWING));
        let (value, variance) = (self.value, at_least(self.variance(), unseen));
        let size = (self.kish[0].min(self.kish[1]) / self.design_effect()).max(1.0);
        let foreseen = ratio(heavy_third, heavy) * ratio(variance, size * unseen).sqrt();
        let growth = ratio(self.of_people[1], variance) + SKEWING * foreseen;
        let of_losses = ratio(variance * value, value * value + variance);
        Skewed { variance, growth: widening([growth, of_losses]), df: self.df(), leaps: [0.0; 2] }
    }

    /// How far an unseen person would move the mean, with their copies in a cluster.
    fn leap(&self) -> f64 {
        let square: f64 = (0..2).map(|class| self.lighter(class) * self.unseen[class][0]).sum();
        square.sqrt() * self.copies()
    }

    /// One unseen person is taken to be heavy, but three would not all be.
    fn lighter(&self, class: usize) -> f64 {
        let is_uneven = self.is_weighted && self.people[class] > 0.0;
        if is_uneven { self.kish[class] / self.people[class] } else { 1.0 }
    }

    /// How many of their cluster's rows would move with them.
    pub fn copies(&self) -> f64 {
        let rows = self.clusters.map_or(1.0, |clusters| clusters.rows);
        copies(self.design_effect().min(rows), rows)
    }

    fn variance(&self) -> f64 {
        self.clusters.map_or(self.of_people[0], |clusters| clusters.variance)
    }

    pub fn design_effect(&self) -> f64 {
        ratio(self.variance(), self.of_people[0]).max(1.0)
    }

    fn pooled_df(&self) -> f64 {
        (self.size - 1.0).max(1.0)
    }

    fn df(&self) -> f64 {
        let [a, b] = [0, 1].map(|class| weighted_df(self.kish[class], self.people[class]));
        self.clusters.map_or(a.min(b).min(self.pooled_df()), |clusters| clusters.df)
    }

    /// Of a control and a case together. If a class's weights are the more even, its heavy people
    /// may be missing, and its unseen person is heavier, unless `borrowing` is 0.
    fn unseen(&self, borrowing: f64) -> [f64; 2] {
        // Censoring's weights hide no heavy stratum.
        let borrowing = if self.is_weighted { borrowing } else { 0.0 };
        let spread =
            [0, 1].map(|class| 1.0 + borrowing * (1.0 - self.kish[class] / self.people[class]));
        let [a, b] = [0, 1].map(|class| {
            let heavier = (spread[1 - class] / spread[class]).max(1.0);
            [heavier.powi(2) * self.unseen[class][0], heavier.powi(3) * self.unseen[class][1]]
        });
        [a[0] + b[0], a[1] + b[1]]
    }
}

/// For each limit, whichever growth takes it furthest, or none if both would bring it nearer.
fn widening([a, b]: [f64; 2]) -> [f64; 2] {
    [a.min(b).min(0.0), a.max(b).max(0.0)]
}

/// An undefined variance stays so.
fn at_least(variance: f64, least: f64) -> f64 {
    if variance < least { least } else { variance }
}

fn ratio(above: f64, below: f64) -> f64 {
    if below > 0.0 { above / below } else { 0.0 }
}
