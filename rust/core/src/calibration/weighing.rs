//! What people weigh, where sampling may have gone by their outcome or by their risk.

use std::ops::Range;

use super::isotonic::Pool;
use super::risks::{Risks, Side, sums};
use crate::Curve;
use crate::curve::Caution;
use crate::estimate::{Confidence, Limits, wilson};
use crate::input::{CASE, CONTROL};

/// The share that counts here of the weight that only the other class points to. By simulation.
const BORROWED: f64 = 1.0 / 6.0;

/// How far a 95% limit reaches for lacking people, in their pull on the estimate. By simulation.
const REACH: f64 = 1.5;

/// A ratio of the classes' weights is put down to chance up to this many times its variance.
const BY_CHANCE: f64 = 8.0;

/// The same for a ratio of their mean weights, which a heavy person sways less.
pub const BY_CHANCE_PER_HEAD: f64 = 4.0;

/// A ratio from its `log`, shrunk to 1 if the square of that is within `chance`, and less if not.
pub fn beyond_chance(log: f64, chance: f64) -> f64 {
    // Equal weights may leave it a hair below 0.
    let chance = chance.max(0.0);
    if log * log > chance { (log - chance / log).exp() } else { 1.0 }
}

/// Wilson's limits for a base `rate`, from the classes' Kish sizes and an effect of `clustering`.
pub fn base_rates(rate: f64, kish: [f64; 2], clustering: f64, confidence: Confidence) -> Limits {
    let per_person = rate * (1.0 - rate) * (1.0 / kish[CONTROL] + 1.0 / kish[CASE]);
    wilson(rate, 1.0 / (per_person * clustering.max(1.0)), confidence.z)
}

/// Each pair is for a control and for a case. It costs some passes, so it is worked out once.
#[derive(Debug, Clone, Copy)]
pub struct Weighing {
    /// By Kish's rule. A class that is absent is taken to weigh as the other does.
    pub(super) typical: [f64; 2],
    /// The same among cases and controls of like risk. Unlike the classes as a whole, these differ
    /// only if sampling went by the outcome.
    pub(super) comparable: [f64; 2],
    /// The second of those over the first, shrunk towards 1 as far as chance could explain it.
    ratio: f64,
    /// Of someone who was missed, below the base rate and above it: what their class weighs, or
    /// what others on that side do if sampling went by the risk.
    pub(super) unseen: [[f64; 2]; 2],
}

impl Weighing {
    /// As if the people of a class all weighed the same.
    pub(super) fn by_class(curve: &Curve) -> Self {
        let typical = [CONTROL, CASE]
            .map(|class| if curve.people[class] > 0.0 { class } else { 1 - class })
            .map(|class| curve.totals.squares[class] / curve.totals.weights[class]);
        Self {
            typical,
            comparable: typical,
            ratio: typical[CASE] / typical[CONTROL],
            unseen: [typical; 2],
        }
    }
}

impl Risks<'_> {
    /// Improves on [`Weighing::by_class`], where the weights are unequal.
    pub(super) fn weighed_by_risk(mut self) -> Self {
        if !self.curve.has_unequal_weights() {
            return self;
        }
        self.weighing.comparable = self.weights_within_pools().unwrap_or(self.weighing.typical);
        let (Weighing { typical, comparable, .. }, boundary) = (self.weighing, self.boundary());
        self.weighing.ratio = self.shrunk((comparable[CASE] / comparable[CONTROL]).ln(), BY_CHANCE);
        self.weighing.unseen = [true, false].map(|is_low| {
            let [heft, weight] = sums(self.levels(Side::Both), |level| {
                let is_there = f64::from((self.stated[level] < boundary) == is_low);
                [is_there * self.heft(level), is_there * self.weight(level)]
            });
            [CONTROL, CASE].map(|class| typical[class].max(comparable[class] * heft / weight))
        });
        self
    }

    /// A level does not keep its numbers of controls and cases, so Kish's sizes stand in for them.
    #[inline(always)]
    pub(super) fn people_at(&self, level: usize) -> [f64; 2] {
        let (weights, squares) = (self.at(level), self.curve.levels.squares());
        [CONTROL, CASE].map(|class| match squares[class][level] {
            0.0 => 0.0,
            squares => weights[class] * (weights[class] / squares),
        })
    }

    /// A ratio of the classes' weights from its log, less what chance could explain.
    fn shrunk(&self, log: f64, by_chance: f64) -> f64 {
        let chance = by_chance * (1.0 / self.evenness().sqrt() - 1.0) / self.rarer_size();
        beyond_chance(log, chance)
    }

    /// Compares the cases and controls who share a pool of the isotonic fit. Pools without a case,
    /// where heavy ones may be missing by chance, then have no say.
    fn weights_within_pools(&self) -> Option<[f64; 2]> {
        let (mut start, mut sums, mut overlap) = (0, [0.0; 2], 0.0);
        for pool in self.isotonic() {
            let levels = std::mem::replace(&mut start, pool.end)..pool.end;
            let squares = |class: usize| self.curve.levels.squares()[class][levels.clone()].iter();
            sums[CONTROL] += pool.rate() * squares(CONTROL).sum::<f64>();
            sums[CASE] += (1.0 - pool.rate()) * squares(CASE).sum::<f64>();
            overlap += pool.cases * (1.0 - pool.rate());
        }
        Some(sums.map(|sum| sum / overlap)).filter(|pair| pair.iter().all(|it| it.is_normal()))
    }

    /// The same risks, with the classes compared by their mean weight in each pool, as Mantel and
    /// Haenszel would. By Kish's rule, two heavy controls in a pool of light people pass for
    /// sampling by outcome, which makes all the light controls seem less noisy than they are.
    pub(super) fn compared_per_head(mut self, pools: &[Pool]) -> Self {
        if !self.curve.has_unequal_weights() {
            return self;
        }
        let (mut start, mut logs, mut overlap) = (0, 0.0, 0.0);
        for pool in pools {
            let levels = std::mem::replace(&mut start, pool.end)..pool.end;
            let [controls, cases, of_controls, of_cases] = sums(levels, |level| {
                let (weights, [controls, cases]) = (self.at(level), self.people_at(level));
                [controls, cases, weights[CONTROL], weights[CASE]]
            });
            if controls > 0.0 && cases > 0.0 {
                let pairs = controls * cases / (controls + cases);
                logs += pairs * ((of_cases / cases) / (of_controls / controls)).ln();
                overlap += pairs;
            }
        }
        if overlap > 0.0 {
            let ratio = self.shrunk(logs / overlap, BY_CHANCE_PER_HEAD);
            self.weighing.comparable[CASE] = ratio * self.weighing.comparable[CONTROL];
        }
        self
    }

    /// How many times heavier than others the people are who hold the spread of the stated risks.
    /// It is about 1 unless an end of the risks was undersampled, and is never less.
    pub(super) fn heaviness_of_the_ends(&self) -> f64 {
        if !self.curve.has_unequal_weights() {
            return 1.0;
        }
        let mean = self.average(|level| [self.stated[level]; 2]);
        let [spread, heavy_spread, heft] = sums(self.levels(Side::Both), |level| {
            let (square, heft) = ((self.stated[level] - mean).powi(2), self.heft(level));
            [self.weight(level) * square, heft * square, heft]
        });
        (heavy_spread / spread * (self.total() / heft)).max(1.0)
    }

    /// A level's weight, with each person counted as heavy as they are for their class. It takes
    /// the weight's place in a sum of [`Self::noise`], to allow for where the heavy people are.
    #[inline(always)]
    pub(super) fn heft(&self, level: usize) -> f64 {
        let ([controls, cases], weights) = (self.curve.levels.squares(), self.weighing.comparable);
        controls[level] / weights[CONTROL] + cases[level] / weights[CASE]
    }

    /// The variance that a unit of weight adds to a sum of residuals, among independent people
    /// who truly have this risk. Cases and controls may have been sampled at different rates.
    #[inline(always)]
    pub(super) fn noise(risk: f64, weights: [f64; 2]) -> f64 {
        risk * (1.0 - risk) * (risk * weights[CONTROL] + (1.0 - risk) * weights[CASE])
    }

    /// The variance of a level's residuals if its risk is right, given who was sampled there. It
    /// does not depend on their outcomes, so it cannot be small just when their sum is large.
    #[inline(always)]
    pub(super) fn noise_if_right(&self, level: usize) -> f64 {
        let ([controls, cases], risk) = (self.curve.levels.squares(), self.stated[level]);
        let ratio = self.weighing.ratio;
        risk * (1.0 - risk) * (controls[level] * ratio + cases[level] / ratio)
    }

    /// The third moment of those residuals, over their variance.
    #[inline(always)]
    pub(super) fn lean_if_right(&self, level: usize) -> f64 {
        let (risk, [control, case]) = (self.stated[level], self.weighing.comparable);
        self.heft(level) / self.weight(level) * ((1.0 - risk) * case - risk * control)
    }

    pub(super) fn weighted_df(&self) -> f64 {
        self.curve.weighted_df().into_iter().fold(f64::INFINITY, f64::min)
    }

    pub(super) fn kish_size(&self) -> f64 {
        self.total() * (self.total() / self.curve.totals.squares.iter().sum::<f64>())
    }

    /// See [`base_rates`], which takes no pass over the levels.
    pub(super) fn rough_base_rates(&self, clustering: f64) -> Limits {
        base_rates(self.base_rate(), self.curve.kish_sizes(), clustering, self.confidence)
    }

    /// Kish's size of the class for which that is smaller.
    pub(super) fn rarer_size(&self) -> f64 {
        self.curve.kish_sizes().into_iter().fold(f64::INFINITY, f64::min)
    }

    /// From 0 for equal weights towards 1.
    pub(super) fn unevenness(&self) -> f64 {
        (1.0 - self.kish_size() / self.people()).max(0.0)
    }

    /// The same, without what is due to one side of the base rate being heavier than the other.
    pub(super) fn unevenness_within_sides(&self) -> f64 {
        if !self.curve.has_unequal_weights() {
            return 0.0;
        }
        let [controls, cases] = self.curve.levels.squares();
        let [low, high] = [Side::Low, Side::High].map(|side| {
            let [weight, squares] = sums(self.levels(side), |level| {
                [self.weight(level), controls[level] + cases[level]]
            });
            if squares > 0.0 { weight * (weight / squares) } else { 0.0 }
        });
        1.0 - (low + high) / self.people()
    }

    /// How many times more an unseen control and case add to a variance, if they are of a heavy
    /// stratum that only the other class shows.
    pub(super) fn lacking(&self) -> [f64; 2] {
        let unevenness = self.curve.unevenness();
        [CONTROL, CASE]
            .map(|class| (1.0 + BORROWED * unevenness.borrowed(class, Caution::INTERVAL)).powi(2))
    }

    /// How far down and up a sum of `pull`s over these levels may move for heavy people whom a
    /// class plainly lacks. They are put where the other class's heavy people are, on the side of
    /// the base rate where the rarer class gathers: there a few of them hold much of that class.
    pub(super) fn shifts(
        &self,
        levels: Range<usize>,
        pull: impl Fn(usize, usize) -> f64 + Sync,
    ) -> Limits {
        let (curve, mut shifts) = (self.curve, [0.0; 2]);
        let unevenness = curve.unevenness();
        let class = usize::from(unevenness.want(CASE) > 0.0);
        if !curve.has_unequal_weights() || unevenness.want(class) == 0.0 {
            return shifts;
        }
        let other = 1 - class;
        let mean = curve.totals.weights[other] / curve.people[other];
        let side = self.levels(if self.has_fewer_cases() { Side::High } else { Side::Low });
        let [all, moved] = sums(self.levels(Side::Both), |level| {
            let excess =
                (curve.levels.squares()[other][level] - mean * self.at(level)[other]).max(0.0);
            let counts = excess > 0.0 && side.contains(&level) && levels.contains(&level);
            [excess, if counts { excess * pull(level, class) } else { 0.0 }]
        });
        let borrowed = unevenness.want(class) * unevenness.borrowed(class, Caution::INTERVAL);
        let share = borrowed / (curve.kish_sizes()[class] + borrowed);
        let shift = REACH * share * curve.totals.weights[class] * moved / all;
        if shift.is_finite() {
            shifts[usize::from(shift > 0.0)] = shift.abs();
        }
        shifts
    }

    /// 1 if the people of each class weigh the same, and towards 0 as those of either do not.
    pub(super) fn evenness(&self) -> f64 {
        let sizes = self.curve.kish_sizes();
        let [a, b] = [CONTROL, CASE].map(|class| sizes[class] / self.curve.people[class]);
        a.min(b).min(1.0).powi(2)
    }

    /// The log of the ratio of the classes' weights. It counts for less as the weights vary within
    /// a class, since it is then largely chance.
    pub(super) fn lopsidedness(&self) -> f64 {
        let [control, case] = self.weighing.comparable;
        (control / case).ln().abs() * self.evenness()
    }
}
