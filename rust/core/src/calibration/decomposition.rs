//! Brier score = miscalibration - discrimination + uncertainty, by isotonic regression (CORP),
//! with the miscalibration split at the base rate.

use super::distance::Distance;
use super::isotonic::{Pool, fitted};
use super::losses::squared_errors;
use super::mean::Mean;
use super::overfit::Chance;
use super::risks::{Risks, Side, sums};
use crate::Result;
use crate::compare::at_least_a_leap;
use crate::estimate::{Estimate, NO_LIMITS};
use crate::input::{CASE, CONTROL};
use crate::table::ProportionMethod;

/// Where one class is oversampled, a step may lack the other's few heavy people and so gain more by
/// chance. This is how much more, by the log of the weights' ratio, as found by simulation.
const FOR_LOPSIDED_WEIGHTS: f64 = 0.17;

/// Weights that vary within a side make chance add less to miscalibration than the steps' noise
/// suggests, by up to this share on the low side and elsewhere. By simulation.
const FOR_UNEVEN_WEIGHTS: [f64; 2] = [1.0 / 7.0, 1.0 / 3.0];

// The next two are for the low side, and were found by simulation too.
/// Its errors lie between 0 and the base rate. With a rare outcome that holds their variance below
/// the base rate's square over this.
const CRAMPED: f64 = 10.0;
/// Clusters that show no design effect have this many times more degrees of freedom at zero.
const WITHOUT_DESIGN_EFFECT: f64 = 5.0;

pub struct Decomposition<'a> {
    risks: Risks<'a>,
    pools: Vec<Pool>,
    fitted: Vec<f64>,
    /// Of the weights within each side.
    unevenness: f64,
}

/// The change that the fit makes to the risks.
#[derive(Default)]
struct Shift {
    /// Its mean square.
    square: f64,
    /// The same, with each person counted by the noise that they would have if none were needed.
    noise: f64,
    /// By how much that noise bulges if half of it is needed. See [`Distance::bulge`].
    bulge: f64,
    /// How many times less chance adds to it than the steps' noise suggests.
    discount: f64,
    /// What one unseen person at an end of the risks would add to it.
    leap: f64,
    /// The gain at a limit of the base rate. A side has none from people whom the base rate's error
    /// has put wholly on the other, and its variance then shows nothing of them.
    swayed: f64,
    /// See [`super::overfit::Steps::windfall`].
    windfall: f64,
}

impl Side {
    /// A risk as far as decisions on this side of the base rate can tell it from others.
    #[inline(always)]
    pub(super) fn clamp(self, risk: f64, base_rate: f64) -> f64 {
        let lowest = if self == Self::High { base_rate } else { 0.0 };
        let highest = if self == Self::Low { base_rate } else { 1.0 };
        // Not `max` and `min`, which pay for a NaN that is never there.
        let risk = if risk < lowest { lowest } else { risk };
        if risk > highest { highest } else { risk }
    }
}

/// By how much the squared errors of these people fall if `better` replaces their `stated` risk.
#[inline(always)]
pub(super) fn gain(weight: f64, cases: f64, stated: f64, better: f64) -> f64 {
    (stated - better) * (weight * (stated + better) - 2.0 * cases)
}

impl Risks<'_> {
    /// The Brier score of stating the base rate for everyone.
    pub fn uncertainty(&self) -> Result<Estimate> {
        let share = self.share(self.levels(Side::Both))?;
        let [low, high] = share.limits(ProportionMethod::AgrestiCoull, self.confidence);
        let variance = |rate: f64| rate * (1.0 - rate);
        let highest =
            if low < 0.5 && high > 0.5 { 0.25 } else { variance(low).max(variance(high)) };
        let se = (1.0 - 2.0 * share.value).abs() * share.variance.sqrt();
        let limits = [variance(low).min(variance(high)), highest];
        Ok(self.estimate(variance(share.value), se, limits, "from the base rate's"))
    }
}

impl<'a> Decomposition<'a> {
    pub fn new(risks: Risks<'a>) -> Self {
        let pools = risks.isotonic();
        let risks = risks.compared_per_head(&pools);
        Self { unevenness: risks.unevenness_within_sides(), risks, fitted: fitted(&pools), pools }
    }

    /// The miscalibration below the base rate, above it, and in all: in the order of [`Side`].
    pub fn miscalibration(&self) -> Result<[Estimate; 3]> {
        let on = self.miscalibration_by_side()?;
        Ok([on(Side::Low)?, on(Side::High)?, on(Side::Both)?])
    }

    /// The sides share some sums, and each then takes two passes of its own.
    pub fn miscalibration_by_side(&self) -> Result<impl Fn(Side) -> Result<Estimate>> {
        let (risks, rate, boundary) = (&self.risks, self.risks.base_rate(), self.risks.boundary());
        let (steps, typical) = (risks.steps(&self.pools)?, risks.weighing.comparable);
        let compared = move |side: Side, level: usize| {
            [risks.stated[level], self.fitted[level]].map(|risk| side.clamp(risk, rate))
        };
        let [low, high, by_rate, shifts @ ..] = sums(risks.levels(Side::Both), |level| {
            let (weight, cases) = (risks.weight(level), risks.at(level)[CASE]);
            let [low, high] = [Side::Low, Side::High].map(|side| compared(side, level));
            let crossed = f64::from(risks.stated[level] < boundary)
                - f64::from(self.fitted[level] < boundary);
            let [low_shift, high_shift] = [low, high].map(|[a, b]| (a - b) * (a - b));
            // A side has no fault if the true risk is the stated one as far as it can tell.
            let [low_noise, high_noise] =
                [low, high].map(|[stated, _]| risks.heft(level) * Risks::noise(stated, typical));
            [
                gain(weight, cases, low[0], low[1]),
                gain(weight, cases, high[0], high[1]),
                2.0 * crossed * (weight * rate - cases),
                weight * low_shift,
                low_noise * low_shift,
                weight * high_shift,
                high_noise * high_shift,
            ]
        })
        .map(|sum| sum / risks.total());
        let [low, high] = [low.max(0.0), high.max(0.0)];
        let ([a, b, c, d], others) = (shifts, risks.rough_base_rates(steps.clustering));
        Ok(move |side: Side| {
            // The base rate is estimated too, and moving it moves loss from one side to the other.
            let (value, by_rate, [square, noise]) = match side {
                Side::Low => (low, -by_rate, [a, b]),
                Side::High => (high, by_rate, [c, d]),
                Side::Both => (low + high, 0.0, [a + c, b + d]),
            };
            let influence = risks.mean(
                risks.levels(Side::Both),
                #[inline(always)]
                |level| {
                    let [stated, fitted] = compared(side, level).map(squared_errors);
                    [stated[CONTROL] - fitted[CONTROL], stated[CASE] - fitted[CASE] + by_rate]
                },
            )?;
            // A very few clusters sway the base rate, which bounds the low side, along with the
            // cases below it.
            let sway = 1.0 + f64::from(side == Side::Low) * 3.0 / influence.model_df().powi(2);
            let influence = Mean { variance: sway * influence.variance, ..influence };
            let chance = steps.chance(side);
            let uneven = FOR_UNEVEN_WEIGHTS[usize::from(side != Side::Low)] * self.unevenness;
            let [a, b] = others.map(|other| steps.gain_at(side, other));
            let shift = Shift {
                square,
                noise,
                discount: 1.0 + uneven,
                swayed: if side == Side::Both { 0.0 } else { a.max(b) },
                windfall: steps.windfall(side, |stated| stated),
                ..Shift::default()
            };
            let estimate = self.estimate(side, value, influence, shift, chance);
            Ok(Estimate { se: estimate.se / sway.sqrt(), ..estimate })
        })
    }

    /// How much lower the Brier score of the fit is than that of the base rate.
    pub fn discrimination(&self) -> Result<Estimate> {
        let (risks, rate) = (&self.risks, self.risks.base_rate());
        let spread = |pool: &Pool| pool.weight * (pool.rate() - rate).powi(2);
        let value = self.pools.iter().map(spread).sum::<f64>() / risks.total();
        let influence = risks.mean(risks.levels(Side::Both), |level| {
            [0.0, 1.0].map(|outcome| gain(1.0, outcome, rate, self.fitted[level]))
        })?;
        let [noise, bulge] = sums(risks.levels(Side::Both), |level| {
            let fitted = self.fitted[level];
            let [none, half, all] = [rate, (rate + fitted) / 2.0, fitted]
                .map(|risk| Risks::noise(risk, risks.weighing.comparable));
            [none, half - (none + all) / 2.0]
                .map(|noise| risks.heft(level) * (fitted - rate).powi(2) * noise)
        })
        .map(|sum| sum / risks.total());
        // A few heavy people at an end can make the whole gain, by all being cases: their rate is
        // then noisier on the way from the base rate than at either end of it. Or they can hide
        // it, and the fit has no step of theirs to show how noisy that would be.
        let heaviness = risks.heaviness_of_the_ends();
        let bulge = bulge.max(0.0) * (1.0 - 1.0 / heaviness);
        let departure =
            |risk: f64| [0.0, 1.0].map(|outcome| gain(1.0, outcome, rate, risk) - value);
        let [_, leap] = risks.ends().leaps(influence.copies, departure);
        let steps = risks.steps(&self.pools)?;
        let windfall = steps.windfall(Side::Both, |_| rate);
        let shift =
            Shift { square: value, noise, bulge, discount: 1.0, leap, swayed: 0.0, windfall };
        let mut chance = steps.chance(Side::Both);
        chance.of_a_step *= heaviness;
        let estimate = self.estimate(Side::Both, value, influence.of_classes(), shift, chance);
        // It is part of the outcome's own variance.
        let limits = estimate.limits.map(|limit| limit.clamp(0.0, value.max(0.25)));
        Ok(Estimate { limits, ..estimate })
    }

    /// A gain in the Brier score is a squared [`Distance`].
    fn estimate(
        &self,
        side: Side,
        value: f64,
        influence: Mean,
        shift: Shift,
        chance: Chance,
    ) -> Estimate {
        let (confidence, root) = (self.risks.confidence, value.sqrt());
        let is_seen = value.min(shift.square) > 1e-6 * chance.mean;
        // Otherwise the influence is nothing but rounding.
        let clustering = if is_seen { influence.clustering() } else { 1.0 };
        let (variance, bulge, cautious, skewed) = if is_seen {
            let [at_zero, bulge] = [shift.noise, shift.bulge]
                .map(|noise| clustering * noise / shift.square / self.risks.total());
            let [found, cautious] = [influence.jackknife_variance(), influence.cautious_variance()]
                .map(|variance| variance / (4.0 * shift.square));
            ([at_zero, found], bulge, cautious, influence.margins(confidence)[1] / (2.0 * root))
        } else {
            // Close to zero the linear part vanishes, and a typical step's noise is what is left.
            ([chance.of_a_step; 2], 0.0, chance.of_a_step, 0.0)
        };
        let df = influence.model_df().min(self.risks.people() - 1.0);
        let by_chance = chance.mean * (1.0 + FOR_LOPSIDED_WEIGHTS * self.risks.lopsidedness());
        let mut distance = Distance {
            value: root,
            chance: [by_chance / shift.discount; 2],
            variance,
            bulge,
            df: [df; 2],
            band: 0.0,
        };
        if side == Side::Low {
            distance = self.of_few_cases(distance, chance.if_right / chance.mean, clustering);
        }
        let unlucky =
            (value - self.luck(&influence, chance.mean).max(shift.windfall)).max(0.0).sqrt();
        let low = Distance { value: unlucky, ..distance }.lowest(confidence);
        let t = confidence.with_df(influence.df).z;
        // A rare outcome's losses shrink with its cases, so they have at least the skew of a count.
        let lean = t / 2.0 * self.risks.skew_of_a_count(clustering);
        let reach =
            skewed.max((lean + lean.hypot(1.0)) * t * cautious.max(chance.of_a_step / 2.0).sqrt());
        let margin = at_least_a_leap(reach * (2.0 * root + reach), shift.leap, confidence);
        // A low step with few cases or none looks far noisier than the little it can have gained,
        // above all if its people are heavy. Chance cannot have added more than the whole gain.
        let added = if side == Side::Low { chance.mean.min(value) } else { chance.mean };
        // What chance adds is itself a guess, so it may not take the whole margin.
        let high = (value + (margin - added).max(margin / 3.0)).max(shift.swayed - added);
        let limits =
            if influence.variance.is_nan() { NO_LIMITS } else { [low * low, high.min(1.0)] };
        self.risks.estimate(value, influence.variance.sqrt(), limits, "noncentral")
    }

    /// What a lower limit takes off a gain that rests on one person, such as a lone case at the very
    /// top: up to half of their pull, as it nears all that `chance` adds. Clusters, and
    /// weights that vary within a side, have allowances of their own.
    fn luck(&self, influence: &Mean, chance: f64) -> f64 {
        let pull = (influence.third_moment / influence.variance).max(0.0);
        let evenness = (1.0 - self.unevenness).powi(2);
        let plainness = evenness / influence.clustering().max(1.0);
        pull / 2.0 * (pull / chance).min(1.0) * plainness.powi(2)
    }

    /// The low side holds few cases, and those who make its distance large also make it look noisy.
    /// So its noise goes less by the sample, and more by the risks: they imply `if_right` times as
    /// much gain by chance. Extreme risks imply next to none, so the sample keeps a third.
    fn of_few_cases(&self, seen: Distance, if_right: f64, clustering: f64) -> Distance {
        let risks = &self.risks;
        let found = seen.chance[1];
        let at_zero = if found > 0.0 { found * (1.0 + 2.0 * if_right) / 3.0 } else { found };
        // A base rate that rests on a heavy case or two is no bound to go by.
        let trusted = (1.0 - 2.5 * risks.unevenness() / risks.rarer_size()).max(0.0);
        let cramped = CRAMPED * trusted * risks.rarity() / risks.base_rate().powi(2);
        Distance {
            chance: [at_zero, found],
            variance: seen.variance.map(|variance| 1.0 / (1.0 / variance + cramped)),
            df: [seen.df[0] * (1.0 + WITHOUT_DESIGN_EFFECT / clustering.max(1.0)), seen.df[1]],
            ..seen
        }
    }
}
