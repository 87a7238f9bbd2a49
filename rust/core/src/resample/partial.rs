//! A part of the curve in a block of replicates.

use super::draw::Draw;
use crate::cutoffs::average::End;
use crate::machine::lanes::{LANES, Lanes};
use crate::machine::simd::vectorized;
use crate::partial::{Focus, Part, Walk};

/// The end at which the rate is 0, and the classes along the range and up it.
fn orientation(part: Part) -> (End, [usize; 2]) {
    (if part.focus == Focus::Specificity { End::Low } else { End::High }, part.focus.classes())
}

pub(super) fn value(part: Part, draw: &Draw) -> Lanes {
    let ((from, [along, up]), totals) = (orientation(part), draw.totals());
    let per_along = Lanes::splat(1.0) / totals[along];
    let [mut passed, mut credit] = [Lanes::ZERO; 2];
    vectorized!(draw.each_level_from(
        from,
        #[inline(always)]
        |level| {
            let (start, span) = (passed * per_along, level[along] * per_along);
            credit += level[up] * Lanes::from_fn(|lane| part.credit(start.0[lane], span.0[lane]));
            passed += level[along];
        }
    ));
    let height = credit / totals[up];
    // A replicate that lost a class has no curve.
    Lanes::from_fn(|lane| {
        if totals[along].0[lane] > 0.0 { part.of_height(height.0[lane]) } else { f64::NAN }
    })
}

pub(super) fn add_influence(part: Part, draw: &Draw, sign: f64, influence: &mut [Lanes]) {
    let ((from, [along, up]), totals) = (orientation(part), draw.totals());
    let people = totals[along] * totals[along] / draw.squares(along);
    let mut walk = Walk::<LANES>::new(part, [totals[along].0, totals[up].0], people.0);
    let scale = sign * part.per_height();
    vectorized!({
        draw.each_level_from(
            from,
            #[inline(always)]
            |level| walk.add([&level[along].0, &level[up].0]),
        );
        walk.rewind();
        draw.add_influence_from(
            from,
            influence,
            #[inline(always)]
            |level| {
                let [first, second] = walk.slopes([&level[along].0, &level[up].0]);
                let (first, second) = (Lanes(first) * scale, Lanes(second) * scale);
                if along < up { [first, second] } else { [second, first] }
            },
        );
    });
}
