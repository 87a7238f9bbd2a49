//! Whom a sample may lack at the two ends of its risks, where one person counts for the most.

use std::ops::Range;

use super::risks::{Risks, sums};
use super::weighing::{BY_CHANCE_PER_HEAD, beyond_chance};
use crate::compare::least_margin;
use crate::estimate::{Confidence, Limits};
use crate::input::{CASE, CONTROL};

/// The people at an end. Pairs are for the controls and the cases, here and below.
#[derive(Debug, Clone, Copy, Default)]
pub struct Crowd {
    pub weights: [f64; 2],
    /// Those who share a risk count by Kish's rule, so that a few heavy ones among them show.
    pub people: [f64; 2],
    /// The weight of the cases whom their risks foretell.
    pub expected: f64,
}

/// What an end is set against.
pub struct Everyone {
    pub weights: [f64; 2],
    pub people: [f64; 2],
    pub kish: [f64; 2],
}

/// The lowest risks and the highest.
pub struct Ends([End; 2]);

struct End {
    /// What a control and a case there would weigh, as shares of everybody.
    shares: [f64; 2],
    /// A risk further out, where a few people of any population may lie.
    beyond: f64,
    void: Option<Void>,
}

/// The people at an end who all had one outcome, though a few such would have the other.
struct Void {
    lacking: usize,
    risk: f64,
    /// The share of everybody's weight that the other class may well have had among so many people.
    room: f64,
}

impl Ends {
    /// Each end runs as far as one class is absent, and holds a level at least. `spans` go from
    /// the first level of each class to its last.
    pub fn levels(levels: usize, [a, b]: [Range<usize>; 2]) -> [Range<usize>; 2] {
        [0..a.start.max(b.start).max(1), a.end.min(b.end).min(levels - 1)..levels]
    }

    /// From the people at each end's [`Self::levels`].
    pub fn new(
        levels: usize,
        risk: impl Fn(usize) -> f64,
        crowds: [Crowd; 2],
        everyone: &Everyone,
    ) -> Self {
        let (total, beyond) = (everyone.weights.iter().sum::<f64>(), beyond(levels, risk));
        let classes = everyone.weights.map(|weight| weight / total);
        // A class that nobody is in would weigh as the other does.
        let usual = [CONTROL, CASE]
            .map(|class| if everyone.people[class] > 0.0 { class } else { 1 - class })
            .map(|class| classes[class] / everyone.people[class]);
        Self([0, 1].map(|end| {
            // A class is light as a whole if it shuns a heavy end, but would be heavy there too.
            let heavier = (everyone.heaviness(crowds[end]) - 1.0) * usual[CONTROL].max(usual[CASE]);
            let shares = usual.map(|share| share + heavier);
            let Crowd { weights, expected, .. } = crowds[end];
            let void = weights.iter().position(|&weight| weight == 0.0).map(|lacking| {
                let (weight, lighter) =
                    (weights[1 - lacking], shares[1 - lacking] / shares[lacking]);
                let risk = (expected / weight).min(1.0);
                // The risks may be too extreme, so nearly the rarer class's share is allowed.
                let chance = [1.0 - risk, risk][lacking].max(classes[CONTROL] * classes[CASE]);
                let room = chance / (1.0 - chance + chance * lighter) * weight / total;
                Void { lacking, risk, room }
            });
            End { shares, beyond: beyond[end], void }
        }))
    }

    /// The most that one unseen person and their `copies` would lower a mean by, and raise it by.
    /// `departure` is a control's and a case's term at a risk, less the mean.
    pub fn leaps(&self, copies: f64, departure: impl Fn(f64) -> [f64; 2]) -> Limits {
        let [beyond, within] =
            [self.leaps_beyond(copies, &departure), self.leaps_within(copies, &departure)];
        [0, 1].map(|way| beyond[way].max(within[way]))
    }

    /// Of people with a risk that the sample lacks.
    pub fn leaps_beyond(&self, copies: f64, departure: impl Fn(f64) -> [f64; 2]) -> Limits {
        furthest(self.0.iter().map(|end| copies * end.move_from_beyond(&departure)))
    }

    /// Of people with an outcome that an end lacks.
    pub fn leaps_within(&self, copies: f64, departure: impl Fn(f64) -> [f64; 2]) -> Limits {
        furthest(self.0.iter().map(|end| end.move_by_void(copies, &departure)))
    }
}

impl End {
    /// That person's risk is right.
    fn move_from_beyond(&self, departure: impl Fn(f64) -> [f64; 2]) -> f64 {
        let (chances, departure) = ([1.0 - self.beyond, self.beyond], departure(self.beyond));
        let possible = || [CONTROL, CASE].into_iter().filter(|&class| chances[class] > 0.0);
        let expected: f64 = possible().map(|class| chances[class] * departure[class]).sum();
        let sampled: f64 = possible().map(|class| chances[class] / self.shares[class]).sum();
        expected / sampled
    }

    /// A margin allows for three such people, so one may take a third of the room.
    fn move_by_void(&self, copies: f64, departure: impl Fn(f64) -> [f64; 2]) -> f64 {
        let Some(Void { lacking, risk, room }) = self.void else { return 0.0 };
        let share =
            (copies * self.shares[lacking]).min(room / least_margin(1.0, Confidence::USUAL));
        let departure = departure(risk);
        share * (departure[lacking] - departure[1 - lacking])
    }
}

impl Everyone {
    /// How many times heavier these people are than is usual for their class, beyond chance.
    fn heaviness(&self, crowd: Crowd) -> f64 {
        let (mut usual, mut people, mut spread) = (0.0, 0.0, 0.0);
        for class in [CONTROL, CASE].into_iter().filter(|&class| crowd.people[class] > 0.0) {
            usual += crowd.weights[class] / self.weights[class] * self.people[class];
            people += crowd.people[class];
            spread += crowd.people[class] * (self.people[class] / self.kish[class] - 1.0);
        }
        let chance = BY_CHANCE_PER_HEAD * spread / (people * people);
        beyond_chance((usual / people).ln().max(0.0), chance)
    }
}

/// As far past each end in log odds as that end is from the next risk. A sample that holds a single
/// risk says nothing of the others, which may be anything.
fn beyond(levels: usize, risk: impl Fn(usize) -> f64) -> [f64; 2] {
    if levels < 2 {
        return [0.0, 1.0];
    }
    [[0, 1], [levels - 1, levels - 2]].map(|levels| {
        let [end, next] = levels.map(&risk);
        let [odds_for, against] = [end * end * (1.0 - next), (1.0 - end).powi(2) * next];
        if odds_for + against > 0.0 { odds_for / (odds_for + against) } else { end }
    })
}

/// Down and up. A risk of 0 or 1 that has held so far is not taken to fail at an infinite loss.
fn furthest(moves: impl Iterator<Item = f64>) -> Limits {
    let moves = moves.filter(|moved| moved.is_finite());
    moves.fold([0.0; 2], |[down, up], moved| [down.max(-moved), up.max(moved)])
}

impl Risks<'_> {
    /// Those of the mean residual. Only people who are heavier than others outleap a count's margin.
    pub(super) fn leaps_of_residuals(&self) -> Limits {
        match self.curve.has_unequal_weights() {
            true => self.ends().leaps_within(1.0, |_| [0.0, 1.0]),
            false => [0.0; 2],
        }
    }

    pub(super) fn ends(&self) -> Ends {
        let (curve, levels) = (self.curve, self.stated.len());
        let spans = curve.levels.weights.each_ref().map(|class| {
            let [first, last] = [
                class.iter().position(|&weight| weight > 0.0),
                class.iter().rposition(|&weight| weight > 0.0),
            ];
            first.unwrap_or(levels)..last.map_or(0, |last| last + 1)
        });
        let ends = Ends::levels(levels, spans).map(|levels| {
            let [controls, cases, expected, people @ ..] = sums(levels, |level| {
                let ([controls, cases], people) = (self.at(level), self.people_at(level));
                let expected = (controls + cases) * self.stated[level];
                [controls, cases, expected, people[CONTROL], people[CASE]]
            });
            Crowd { weights: [controls, cases], people, expected }
        });
        let everyone = Everyone {
            weights: curve.totals.weights,
            people: curve.people,
            kish: curve.kish_sizes(),
        };
        Ends::new(levels, |level| self.stated[level], ends, &everyone)
    }
}
