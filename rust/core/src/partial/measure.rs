//! A part of the curve as measured on a sample, with its variance by the delta method.

use super::course::{Course, Stride};
use super::interval::{End, ONE_SIDED, Outline};
use super::part::ROUNDING;
use super::sharing::Sharing;
use super::walk::inside;
use super::{Part, Walk};
use crate::area::{Area, AreaMethod};
use crate::curve::{Caution, ClusterDeviations, Correction, bessel};
use crate::error::choose;
use crate::estimate::{Confidence, Estimate, Limits, Measure, wald};
use crate::machine::memory;
use crate::{Curve, Result};

/// Of the people that a tie is worth beyond those in the class, this many are not counted.
const TIE_DISCOUNT: f64 = 6.0;

/// With no more people than this beyond the middle of a range, a sample may well have none there.
const FEW: f64 = 4.5;

/// Times the weight that a class may lack for the AUC. Along the range, one heavy person can carry
/// a point across a whole stratum.
const MORE_LACKING: [f64; 2] = [1.25, 1.0];

/// Pairs are the class that runs along the range, then the one that makes the height.
pub struct Partial {
    part: Part,
    /// The mean height, and its variance.
    height: f64,
    variance: f64,
    outline: Outline,
    sharing: Sharing,
    /// See [`scarcity`].
    scarcity: f64,
    /// The whole area, which also says what the design leaves of the sample's size.
    area: Area,
}

/// After its first pass.
fn walked(course: &Course, part: Part) -> Walk<1> {
    let (curve, classes) = (course.curve, part.focus.classes());
    let totals = classes.map(|class| [curve.totals.weights[class]]);
    let mut walk = Walk::new(part, totals, [curve.kish_sizes()[classes[0]]]);
    course.each(walk.extent(), |&Stride { weights: [along, up], .. }| walk.add([&[along], &[up]]));
    walk.rewind();
    walk
}

/// The mean height's derivative by the weight of each cell.
pub fn slopes(curve: &Curve, part: Part) -> Result<Vec<f64>> {
    slopes_on(&Course::new(curve, part.focus), part)
}

fn slopes_on(course: &Course, part: Part) -> Result<Vec<f64>> {
    let (mut slopes, mut walk) = (memory::zeros(course.curve.levels.len())?, walked(course, part));
    course.each(walk.extent(), |Stride { levels, weights: [along, up], .. }| {
        let own = walk.slopes([&[*along], &[*up]]);
        slopes[levels.clone()].fill(part.focus.classes().map(|place| own[place][0]));
    });
    Ok(slopes.into_flattened())
}

/// See [`crate::curve::Units::components`].
pub fn components(curve: &Curve, part: Part) -> Result<Vec<f64>> {
    let (slopes, scale) = (slopes(curve, part)?, part.per_height());
    curve.paired_units()?.components(Correction::ByClass, |cell| scale * slopes[cell as usize])
}

/// What the class along the range does to the mean height of a curve.
#[derive(Default)]
struct Sway {
    variance: f64,
    /// The same if everyone had the class's typical weight, over that weight.
    per_weight: f64,
    /// How far the mean height moves if every corner moves by its rate's standard deviation in
    /// one person.
    shift: f64,
}

impl Sway {
    #[inline(always)]
    fn add(&mut self, weight: f64, squares: f64, slope: f64) {
        self.variance += squares * slope * slope;
        self.per_weight += weight * slope * slope;
    }

    /// The few people in a range may all be light ones by chance.
    fn sd(&self, typical_weight: f64, scarcity: f64) -> f64 {
        let lacking = (typical_weight * self.per_weight - self.variance).max(0.0);
        (self.variance + scarcity * lacking).sqrt()
    }
}

/// From 1 if a class of this size may have nobody beyond the middle of the range, down to 0 as the
/// chance of that falls.
fn scarcity(part: Part, people: f64) -> f64 {
    libm::exp(FEW - people * part.share_beyond()).min(1.0)
}

impl Partial {
    pub fn new(curve: &Curve, part: Part) -> Result<Self> {
        let course = Course::new(curve, part.focus);
        Self::within(Area::new(curve)?, &course, Outline::new(&course), part)
    }

    /// For many parts of one curve, of which all else is measured once.
    pub(super) fn within(
        area: Area,
        course: &Course,
        mut outline: Outline,
        part: Part,
    ) -> Result<Self> {
        let (curve, mut walk, classes) = (course.curve, walked(course, part), part.focus.classes());
        let ([height], [is_narrow]) = (walk.height, walk.is_narrow);
        let height = if height > 1.0 - ROUNDING { 1.0 } else { height };
        let [per_along, per_up] = classes.map(|class| curve.totals.weights[class].recip());
        let sizes = classes.map(|class| curve.kish_sizes()[class]);
        // The sway of this curve, and of one that falls evenly.
        let (mut own, mut even, mut of_up) = (Sway::default(), Sway::default(), 0.0);
        let (mut passed, mut credited) = (0.0, 0.0);
        course.each(walk.extent(), |&Stride { weights: [along, up], squares, .. }| {
            let [[by_along], [by_up]] = walk.slopes([&[along], &[up]]);
            let (start, span, fall) = (passed * per_along, along * per_along, up * per_up);
            own.add(along, squares[0], by_along);
            of_up += squares[1] * by_up * by_up;
            let evenly = (part.chance() - part.credit(start, span)) * per_along;
            even.add(along, squares[0], evenly);
            if start <= part.range[1] + ROUNDING && start + span >= part.range[0] - ROUNDING {
                let [share, depth] = inside(part.range, start, span);
                let depth = if part.is_point() && span > 0.0 {
                    (part.range[0] - start) / span
                } else {
                    depth
                };
                let sd = |rate: f64| (rate * (1.0 - rate)).max(0.0).sqrt();
                let moved = (1.0 - depth) * sd(start) + depth * sd(start + span);
                let newly = part.credit(start + span, 0.0) - credited;
                own.shift += fall * share * moved / part.width();
                (even.shift, credited) = (even.shift + newly * moved, credited + newly);
            }
            passed += along;
        });
        let [for_along, for_up] = classes.map(|class| bessel(curve.people[class]));
        let of_people = for_along * own.variance + for_up * of_up;
        let (variance, sharing) = match curve.clusters() {
            None => (of_people, Sharing::none(area)),
            Some((units, clusters)) => {
                let slopes = slopes_on(course, part)?;
                let deviations =
                    ClusterDeviations::new(units, clusters, |cell| slopes[cell as usize])?;
                let variance: f64 =
                    deviations.components(Correction::ByClass).map(|[a, b]| a * a + b * b).sum();
                let holding = classes.map(|class| deviations.holding[class]);
                let shares = [part.chance(), 1.0 - height];
                (variance, Sharing::new(curve, area, variance / of_people, holding, shares))
            }
        };

        // As many people would give each class's part of the variance. One more person, falling
        // evenly over the range, keeps a curve that happens to be flat there from looking certain.
        let one_more = 1.0 / (sizes[1] * part.width());
        let (scarcity, typical) = (scarcity(part, sizes[0]), 1.0 / (per_along * sizes[0]));
        let [own_sd, even_sd] = [&own, &even].map(|sway| sway.sd(typical, scarcity));
        let along = if is_narrow {
            even.shift / even_sd
        } else {
            (own.shift + one_more * even.shift) / (own_sd + one_more * even_sd)
        };
        // If the whole class is tied, both sways are nothing but rounding.
        let along =
            if along.is_normal() && even.variance > 1e-24 { along * along } else { sizes[0] };
        // A tie steadies a point inside it, but in a small class the point may lie in the next.
        let along = if is_narrow { along.min(sizes[0].max(along - TIE_DISCOUNT)) } else { along };
        let padding = 0.25 / sizes[1];
        let up =
            (height * (1.0 - height) + padding) / (for_up.max(1.0) * of_up + padding / sizes[1]);
        outline.people = [along, up].map(|people| people / sharing.effect);
        outline.size = sizes[1] / sharing.effect;
        let unevenness = curve.unevenness();
        outline.lacking = [0, 1].map(|place| {
            let weight =
                MORE_LACKING[place] * unevenness.borrowed(classes[place], Caution::INTERVAL);
            weight / (sizes[place] + weight)
        });
        Ok(Self { part, height, variance, outline, sharing, scarcity, area })
    }

    fn limit(&self, end: End) -> f64 {
        if self.height.is_nan() || self.df() == 0.0 {
            return f64::NAN;
        }
        self.part.of_height(self.outline.limit(self.part, self.height, end))
    }

    /// "auto" or "wald".
    pub fn estimate_by(&self, method: &str, confidence: Confidence) -> Result<Estimate> {
        let mut estimate = self.estimate(confidence);
        if choose("a method for this interval", method, &[("auto", false), ("wald", true)])? {
            estimate.limits = wald(estimate.value, estimate.se, confidence.z, self.range());
            estimate.method = "delta method, Wald".into();
            if estimate.se == 0.0 {
                estimate.notes.push("The estimated variance is 0, so this interval has no width and understates the uncertainty. The default method allows for that.".into());
            }
        }
        Ok(estimate)
    }
}

impl Measure for Partial {
    fn value(&self) -> f64 {
        self.part.of_height(self.height)
    }

    fn variance(&self) -> f64 {
        self.part.per_height().powi(2) * self.variance
    }

    fn range(&self) -> Limits {
        [0.0, 1.0].map(|height| self.part.of_height(height))
    }

    fn limits(&self, confidence: Confidence) -> Limits {
        if self.part.is_whole() {
            return self.area.limits(confidence);
        }
        // Near an end of the curve, the limit for a range that lies beyond everyone seen is open
        // and hardly ever misses. So an area's other limit takes the chance that it leaves.
        let toward_end = if self.part.is_point() { 0.0 } else { 1.0 - 2.0 * self.part.chance() };
        [0, 1].map(|side| {
            self.limit(End {
                side,
                z: self.sharing.deviate(confidence, self.sharing.unseen[side]),
                spared: (1.0 - ONE_SIDED)
                    * self.scarcity
                    * [-toward_end, toward_end][side].max(0.0),
                stretch: 1.0,
            })
        })
    }

    /// Without the allowances for one side, as a difference mixes the two.
    fn limits_in_difference(&self, confidence: Confidence) -> Limits {
        if self.part.is_whole() {
            return self.area.limits_in_difference(confidence);
        }
        let z = self.sharing.deviate(confidence, 1.0);
        [0, 1].map(|side| self.limit(End { side, z, spared: 0.0, stretch: 1.0 }))
    }

    /// By the score test of two shares, whose pooled share lies at Wilson's limit for a smaller
    /// deviate. This goes by ranks, and so holds under any tail.
    fn margin_to_another(&self, side: usize, ratio: f64, confidence: Confidence) -> f64 {
        let stretch = 1.0 + ratio;
        let z = self.sharing.deviate(confidence, 1.0) / stretch.sqrt();
        (self.limit(End { side, z, spared: 0.0, stretch }) - self.value()).abs()
    }

    fn estimate(&self, confidence: Confidence) -> Estimate {
        if self.part.is_whole() {
            return self.area.estimate(confidence);
        }
        let mut notes = vec![];
        if self.variance.is_nan() {
            notes.extend(self.area.note(AreaMethod::Auto));
        }
        if !self.part.is_point() && self.height < self.part.chance() - 1e-12 {
            notes.push("Over this range the curve lies below the diagonal, where McClish's standardised area is below 0.5.".into());
        }
        let (se, limits) = (self.variance().sqrt(), self.limits(confidence));
        Estimate { value: self.value(), se, limits, method: "Wilson in both classes".into(), notes }
    }

    /// The fewer of those on either side of the range's middle, and of the hits or the misses.
    fn support(&self) -> f64 {
        let sizes = self.part.focus.classes().map(|class| self.area.sizes[class]);
        (sizes[0] * self.part.share_beyond()).min(sizes[1] * self.height.min(1.0 - self.height))
    }

    fn sizes(&self) -> Option<[f64; 2]> {
        self.area.sizes()
    }

    fn df(&self) -> f64 {
        self.area.df
    }
}
