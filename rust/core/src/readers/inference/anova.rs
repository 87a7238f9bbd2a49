//! Obuchowski and Rockette's (1995) analysis of variance, with Hillis's (2007) degrees of freedom.
//!
//! The error of a mean over readers has a part that more readers would shrink, and a part that all
//! of them share because they read the same cases. Every test is those two parts, weighted.

use std::str::FromStr;

use super::{Arms, Contrast};
use crate::error::choose;
use crate::estimate::{Confidence, Limits};
use crate::readers::covariance::Figures;
use crate::readers::merit::{Grounds, Merit};
use crate::readers::work::mean;
use crate::{Error, Result};

/// Cochran and Cox's rule is cautious, so the readers' share is raised to this power.
const DISCOUNT: f64 = 1.15;

/// What the conclusion is confined to. All else is a sample from a population.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fixed {
    Nothing,
    Readers,
    Cases,
}

impl FromStr for Fixed {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices =
            [("nothing", Self::Nothing), ("readers", Self::Readers), ("cases", Self::Cases)];
        choose("something to hold fixed", name, &choices)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub fixed: Fixed,
    /// Whether a negative shared part counts as 0 even where no mean square needs it to.
    pub truncate: bool,
    /// With fixed readers: infinite, or one less than the cases.
    pub case_df: f64,
}

/// Which readers the arms have in common.
#[derive(Debug, Clone, Copy)]
pub enum Readers<'a> {
    /// All, in the same order.
    Same,
    Own,
    /// Some, as each figure's modality and reader show.
    Overlapping(&'a [[usize; 2]]),
}

impl Readers<'_> {
    /// Whether two figures of overlapping arms are one reader's.
    pub(super) fn are_one(self, a: usize, b: usize) -> bool {
        matches!(self, Self::Overlapping(cells) if cells[a][1] == cells[b][1])
    }

    fn overlap(self) -> bool {
        matches!(self, Self::Overlapping(_))
    }
}

/// A line of the table: its name, degrees of freedom and mean square.
pub type Source = (&'static str, f64, f64);

pub struct Anova<'a> {
    pub(super) figures: &'a Figures,
    pub(super) readers: Readers<'a>,
    /// The numbers of each arm's figures, one for each reader.
    pub(super) arms: Vec<Vec<usize>>,
    /// Whether the arms have the same readers, in the same order. One arm is not crossed.
    pub(super) crossed: bool,
    rules: Rules,
    means: Vec<f64>,
    pub(super) of_arms: f64,
    pub(super) of_readers: f64,
    /// The mean square of the interaction, or of readers within arms, and its degrees of freedom.
    pub(super) spread: f64,
    spread_df: f64,
    /// The mean variance, then covariance: of one reader, of one arm, and of neither.
    pub(super) covariances: [f64; 4],
}

impl<'a> Anova<'a> {
    pub fn new(
        figures: &'a Figures,
        arms: Vec<Vec<usize>>,
        readers: Readers<'a>,
        rules: Rules,
    ) -> Self {
        let (count, crossed) =
            (arms.len() as f64, matches!(readers, Readers::Same) && arms.len() > 1);
        let value = |&figure: &usize| figures.values[figure];
        let cells = Vec::from_iter(arms.iter().enumerate().flat_map(|(arm, own)| {
            own.iter().enumerate().map(move |(reader, &figure)| (arm, reader, figure))
        }));
        let means = Vec::from_iter(arms.iter().map(|arm| mean(arm.iter().map(value))));
        let overall = mean(arms.iter().flatten().map(value));
        let effect = |reader: usize| mean(arms.iter().map(|arm| value(&arm[reader]))) - overall;
        let effects = Vec::from_iter((0..if crossed { arms[0].len() } else { 0 }).map(effect));
        let readers_df = (effects.len() as f64 - 1.0).max(0.0);
        let spread_df = cells.len() as f64 - count - readers_df;
        let (mut squares, mut sums, mut counts) = ([0.0; 3], [0.0; 4], [0.0_f64; 4]);
        for &(arm, reader, figure) in &cells {
            let effect = effects.get(reader).copied().unwrap_or(0.0);
            let parts = [means[arm] - overall, effect, value(&figure) - means[arm] - effect];
            squares = std::array::from_fn(|part| squares[part] + parts[part].powi(2));
            for other in &cells {
                let same_reader = (reader == other.1 && (crossed || arm == other.0))
                    || readers.are_one(figure, other.2);
                let kind = usize::from(arm != other.0) + 2 * usize::from(!same_reader);
                sums[kind] += figures.covariance(figure, other.2);
                counts[kind] += 1.0;
            }
        }
        Self {
            figures,
            readers,
            arms,
            crossed,
            rules,
            means,
            of_arms: squares[0] / (count - 1.0),
            of_readers: squares[1] / readers_df,
            spread: if spread_df > 0.0 { squares[2] / spread_df } else { f64::NAN },
            spread_df,
            covariances: std::array::from_fn(|kind| sums[kind] / counts[kind].max(1.0)),
        }
    }

    pub(super) fn alone(&self, arm: usize) -> Self {
        Self::new(self.figures, vec![self.arms[arm].clone()], Readers::Own, self.rules)
    }

    /// The default interval of an arm's mean.
    ///
    /// Satterthwaite gives a few readers who agree by chance far too many degrees of freedom. This
    /// takes Cochran and Cox's critical value: t for the readers' share of the variance, and the
    /// normal deviate for the rest.
    pub(super) fn limits(
        &self,
        arm: usize,
        found: Contrast,
        merit: Merit,
        confidence: Confidence,
    ) -> Limits {
        let (readers, variance) = (&self.arms[arm], found.se().powi(2));
        let count = readers.len() as f64;
        let stretch = match self.rules.fixed {
            _ if variance == 0.0 => 1.0,
            Fixed::Readers => confidence.with_df(found.df).z / confidence.z,
            _ => {
                let share = (self.alone(arm).spread / count / variance).min(1.0);
                1.0 + libm::pow(share, DISCOUNT)
                    * (confidence.with_df(count - 1.0).z / confidence.z - 1.0)
            }
        };
        let of_one = mean(readers.iter().map(|&it| self.figures.covariance(it, it)));
        let gain = if variance > 0.0 { (of_one / variance).clamp(1.0, count) } else { 1.0 };
        let each = readers.iter().map(|&it| &self.figures.grounds[it]);
        let mut grounds = Grounds::of_sum(each.clone().map(|own| (own, 1.0 / count)));
        grounds.sizes = [0, 1].map(|side| mean(each.clone().map(|own| own.sizes[side])));
        merit.limits_of_mean(found.value, variance * stretch * stretch, &grounds, gain, confidence)
    }

    fn is_balanced(&self) -> bool {
        !self.readers.overlap() && self.arms.iter().all(|arm| arm.len() == self.arms[0].len())
    }

    fn shared(&self, truncate: bool) -> f64 {
        let shared = self.covariances[2] - self.covariances[3];
        if truncate { shared.max(0.0) } else { shared }
    }

    /// The error from cases that is each reader's own.
    fn own(&self) -> f64 {
        self.covariances[0] - self.covariances[1] - self.shared(self.rules.truncate)
    }

    /// A sum of so many `terms`, each a mean over one arm's readers.
    fn contrast(&self, value: f64, terms: f64) -> Contrast {
        let readers = self.arms[0].len() as f64;
        let with_fixed_readers = terms * (self.own() / readers + self.shared(self.rules.truncate));
        let spread = (terms * self.spread / readers, self.spread_df);
        self.by_rules(value, spread, terms * self.shared(true), with_fixed_readers)
    }

    pub(super) fn by_rules(
        &self,
        value: f64,
        (spread, df): (f64, f64),
        shared: f64,
        of_cases: f64,
    ) -> Contrast {
        // Both are differences of covariances, which cancel only up to their rounding.
        let [shared, of_cases] = [shared, of_cases]
            .map(|part| if part.abs() < 1e-12 * self.covariances[0] { 0.0 } else { part });
        let (variance, df) = match self.rules.fixed {
            Fixed::Nothing if shared > 0.0 => {
                (spread + shared, df * (1.0 + shared / spread).powi(2))
            }
            Fixed::Nothing | Fixed::Cases => (spread, df),
            Fixed::Readers => (of_cases, self.rules.case_df * (self.arms.len().max(2) - 1) as f64),
        };
        Contrast { value, variance, df }
    }

    /// Those with no degrees of freedom are left out. Overlapping arms have no such table.
    pub fn sources(&self) -> Vec<Source> {
        let (arms, readers) = (self.arms.len() as f64, self.arms[0].len() as f64);
        let mut sources = vec![("modality", arms - 1.0, self.of_arms)];
        if self.crossed {
            sources.push(("reader", readers - 1.0, self.of_readers));
        }
        sources.push((
            if self.crossed { "modality_reader" } else { "reader" },
            self.spread_df,
            self.spread,
        ));
        sources.retain(|source| source.1 > 0.0 && !self.readers.overlap());
        sources
    }

    /// Those that the design has.
    pub fn components(&self) -> Vec<(&'static str, f64)> {
        let [error, cov1, cov2, cov3] = self.covariances;
        let (arms, readers) = (self.arms.len() > 1, self.spread_df > 0.0);
        let reader = match self.crossed {
            true => (self.of_readers - self.spread) / self.arms.len() as f64 - cov1 + cov3,
            false => self.spread - error + cov2,
        };
        let all = [
            ("reader", reader, readers && !self.readers.overlap()),
            ("modality_reader", self.spread - self.own(), readers && self.crossed),
            ("error", error, true),
            ("cov1", cov1, arms),
            ("cov2", cov2, readers),
            ("cov3", cov3, arms && readers),
        ];
        all.into_iter().filter(|it| it.2).map(|(name, value, _)| (name, value)).collect()
    }
}

impl Arms for Anova<'_> {
    fn count(&self) -> usize {
        self.arms.len()
    }

    /// From that arm's own data alone.
    fn mean(&self, arm: usize) -> Contrast {
        self.alone(arm).contrast(self.means[arm], 1.0)
    }

    fn difference(&self, [a, b]: [usize; 2]) -> Contrast {
        if self.is_balanced() {
            self.contrast(self.means[a] - self.means[b], 2.0)
        } else {
            self.unpooled([a, b])
        }
    }

    fn omnibus(&self) -> Option<[f64; 2]> {
        let Contrast { variance, df, .. } = self.contrast(0.0, 1.0);
        self.is_balanced().then(|| [self.of_arms / (self.arms[0].len() as f64 * variance), df])
    }
}
