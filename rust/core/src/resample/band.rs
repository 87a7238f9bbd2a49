//! A band that holds the curve at many specificities at once.

use super::Options;
use super::bootstrap::undefined_note;
use super::draw::{Draw, Sampler};
use super::frame::{Detail, Frame, Merging};
use super::quantiles::{Spread, quantiles};
use crate::area::Area;
use crate::error::require;
use crate::estimate::Confidence;
use crate::machine::lanes::{LANES, Lanes, Times};
use crate::machine::replicate::replicate;
use crate::machine::simd::vectorized;
use crate::machine::{Watcher, memory, threads};
use crate::partial::Band;
use crate::{Curve, Result};

/// Past 1 GB, the points are taken in groups and the same replicates are drawn for each.
const MOST_VALUES_AT_ONCE: usize = 1 << 27;

/// One replicate in a hundred departs further.
const RARELY: Confidence = Confidence { z: 2.576 };

/// The pointwise band, at the confidence that the replicates' largest departures call for.
pub fn band(
    curve: &Curve,
    specificities: &[f64],
    options: Options,
    watcher: Watcher,
) -> Result<Band> {
    require!(
        specificities.iter().all(|share| (0.0..=1.0).contains(share)),
        "Specificities lie between 0 and 1."
    );
    let mut falling = specificities.to_vec();
    falling.sort_by(|a, b| b.total_cmp(a));
    let rates = Vec::from_iter(falling.iter().map(|share| 1.0 - share));
    let merging = Merging::new(curve, &Detail { ranks: true, ..Detail::default() });
    let frame = Frame::new(&[curve], vec![merging], options.stratify, true)?;
    let (sampler, confidence) = (Sampler::bootstrap(&frame), options.confidence);
    let mut farthest = memory::zeros(options.replicates)?;
    // A point's own uncertainty, without the allowance for few clusters that the band will make.
    let z = confidence.with_df(Area::new(curve)?.df).z;
    let pointwise = Band::new(curve, &falling, confidence, watcher)?;
    let mut points = pointwise.sensitivity.iter().zip(&pointwise.limits);

    let groups = rates.chunks((MOST_VALUES_AT_ONCE / options.replicates).max(1));
    let (passes, mut defined) = (groups.len() as f64, options.replicates);
    for rates in groups {
        let columns = replicate(
            options.replicates,
            rates.len(),
            2 * sampler.cost(&frame) + 10 * rates.len(),
            &mut |done| watcher(done / passes),
            |times: &mut Vec<Times>, block, outputs| {
                sampler.draw(&frame, options.seed.child(block), times);
                sensitivities(&Draw::all(&frame, times)[0], rates, outputs);
                Ok(())
            },
        )?;
        defined = Spread::new(&columns[0], 0.0).defined;
        let own = Vec::from_iter(columns.into_iter().zip(&mut points));
        let scaled = threads::map(own, |(mut column, (&value, limits))| {
            let [below, above] = limits.map(|limit| distance(limit, value) / z);
            // By its longer margin alone, a point would look a little too uncertain.
            let se = 0.9 * below.max(above) + 0.1 * below.min(above);
            vectorized!(column.iter_mut().for_each(|share| *share = distance(*share, value)));
            // Replicates move in steps, and a rare step must not count as many standard errors.
            let [far] = quantiles(&column, defined, [1.0 - 2.0 * RARELY.tail()]);
            (column, se.max(far / RARELY.z).recip())
        });
        for (departures, per_se) in scaled {
            for (farthest, departure) in farthest.iter_mut().zip(departures) {
                *farthest = f64::max(*farthest, departure * per_se);
            }
        }
    }
    let [critical] = quantiles(&farthest, farthest.len(), [1.0 - 2.0 * confidence.tail()]);
    let confidence = Confidence { z: confidence.z.max(critical) };
    let mut band = Band::new(curve, specificities, confidence, watcher)?;
    band.notes.extend(undefined_note(options.replicates, defined));
    Ok(band)
}

/// Hellinger's distance, on which a share's standard error is the same everywhere.
#[inline(always)]
fn distance(share: f64, other: f64) -> f64 {
    let gap = |a: f64, b: f64| (a.sqrt() - b.sqrt()).powi(2);
    (gap(share, other) + gap(1.0 - share, 1.0 - other)).sqrt()
}

/// The top of each replicate's curve at each rate, with straight lines across ties.
fn sensitivities(draw: &Draw, rates: &[f64], outputs: &mut [Lanes]) {
    let [.., all_controls, all_cases] = draw.table(0);
    outputs.fill(Lanes::splat(f64::NAN));
    // Going up the levels lowers the rate, so each lane works down from the last one.
    let mut waiting = [rates.len(); LANES];
    let goal = |lane: usize, waiting: usize| match waiting.checked_sub(1) {
        // Rates such as 0.1 are not exact, and must not slip off the corner that they name.
        Some(point) => all_controls.0[lane] * (1.0 - rates[point] - 1e-12),
        None => f64::INFINITY,
    };
    let mut goals = Lanes::from_fn(|lane| goal(lane, rates.len()));
    let (mut controls_below, mut cases_below) = (Lanes::ZERO, Lanes::ZERO);
    vectorized!(draw.each_level(
        #[inline(always)]
        |&[controls, cases]| {
            let reached = controls_below + controls;
            let mut due = (0..LANES).fold(0u32, |bits, lane| {
                bits | u32::from(reached.0[lane] >= goals.0[lane]) << lane
            });
            while due != 0 {
                let lane = due.trailing_zeros() as usize % LANES;
                while reached.0[lane] >= goals.0[lane] {
                    waiting[lane] -= 1;
                    let wanted = all_controls.0[lane] * (1.0 - rates[waiting[lane]])
                        - controls_below.0[lane];
                    let part = if controls.0[lane] > 0.0 {
                        (wanted / controls.0[lane]).clamp(0.0, 1.0)
                    } else {
                        0.0
                    };
                    let missed = (cases_below.0[lane] + part * cases.0[lane]) / all_cases.0[lane];
                    outputs[waiting[lane]].0[lane] = if all_controls.0[lane] > 0.0 {
                        (1.0 - missed).clamp(0.0, 1.0)
                    } else {
                        f64::NAN
                    };
                    goals.0[lane] = goal(lane, waiting[lane]);
                }
                due &= due - 1;
            }
            controls_below = reached;
            cases_below += cases;
        }
    ));
}
