//! Intervals for one share of the table.

use super::Table;
use super::formula::{Formula, Share, sum_of};
use crate::curve::{Caution, Unevenness, allowance_for_clusters, df_of_sharing};
use crate::distributions::{beta_cdf, beta_quantile, lowest_mean};
use crate::estimate::{Confidence, Limits, NO_LIMITS, wald, wilson};

/// A few clusters can agree by chance, so they may halve a standard error and no more.
pub(super) const LEAST_EFFECT: f64 = 0.25;
/// How much the rarer outcome's clusters are doubted. Found by simulation.
const DOUBT: f64 = 0.35;
/// How many times a cell takes its class's [`Unevenness::stray`]. Found by simulation.
const STRAYED: f64 = 2.0;
/// With more people than this, no limit of Agresti and Coull's misses too often.
const FEW: f64 = 11.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ProportionMethod {
    AgrestiCoull,
    /// Agresti and Coull's interval reaches 0 with a hit or two, which would make a ratio's
    /// infinite. This one stops where the exact limit for a rare count does.
    BoundedAgrestiCoull,
    Wilson,
    WilsonCorrected,
    ClopperPearson,
    Jeffreys,
    Wald,
}

/// A share, as the independent people of equal weight who would tell as much about its odds.
#[derive(Debug, Clone, Copy)]
pub struct Proportion {
    pub value: f64,
    pub variance: f64,
    pub hits: f64,
    pub misses: f64,
    /// What a hit weighs against a miss. The share's odds are this times hits over misses.
    pub tilt: f64,
    /// The factor on a hit's weight, and on a miss's, if they lack a stratum that the other class shows.
    pub lacking: [f64; 2],
    pub df: f64,
    /// The share of the variance between independent people that the clusters show, up to 1.
    pub shown: f64,
    /// The interval's. Only clusters make them finite: weights have their heavy people counted in.
    pub clustered_df: f64,
    /// The factor on those for the low limit, and for the high one.
    pub relief: [f64; 2],
    /// How many rows a typical row's cluster has in the share.
    pub rows: f64,
}

impl Proportion {
    /// A binomial share.
    pub fn plain(value: f64, people: f64) -> Self {
        let (hits, misses) = (value * people, (1.0 - value) * people);
        Self {
            value,
            variance: value * (1.0 - value) / people,
            hits,
            misses,
            tilt: 1.0,
            lacking: [1.0; 2],
            df: f64::INFINITY,
            shown: 1.0,
            clustered_df: f64::INFINITY,
            relief: [1.0; 2],
            rows: 1.0,
        }
    }

    pub fn new(table: &Table, share: Share) -> Self {
        let formula = Formula::Share(share);
        let slopes = formula.slopes(table.cells);
        let (hits, misses, total) = share.sums(&table.cells);
        let is_within = matches!(classes_of(share.hits | share.misses), 0b0101 | 0b1010);
        let is_across = classes_of(share.hits) != classes_of(share.misses);
        let sizes = table.kish_sizes();
        let weight = |set: u8, may_lack: bool| {
            weight_with(table, set, |unevenness, class| {
                let [own, borrowed] = match () {
                    () if is_within && sizes[class] > 0.0 => {
                        unevenness.parts_within(class, sizes[class])
                    }
                    () if is_across && sizes[class] > 0.0 => {
                        [part_of_class(table, set, class), 1.0]
                    }
                    () => [1.0; 2],
                };
                let [of_other, of_own] = match may_lack {
                    true => [part_of_stratum(table, set), part_of_strays(table, set, class)],
                    false => [0.0; 2],
                };
                unevenness.heavy(class, Caution::INTERVAL, [own, borrowed * of_other])
                    + STRAYED * of_own * unevenness.stray(class)
            })
        };
        let weights = |may_lack| [share.hits, share.misses].map(|set| weight(set, may_lack));
        let seen @ [per_hit, per_miss] = weights(false);
        let [heavy_hit, heavy_miss] = if table.has_even_weights() { seen } else { weights(true) };
        let (variance, both) = (table.variance(slopes), share.hits | share.misses);
        let (df, clustered_df, design_effect, rows) = match &table.clusters {
            None => {
                let classes = (0..4).filter(|cell| both >> cell & 1 == 1).map(|cell| cell % 2);
                let df =
                    classes.map(|class| table.weighted_df[class]).fold(f64::INFINITY, f64::min);
                (df, f64::INFINITY, 1.0, 1.0)
            }
            Some(spread) => {
                let squares = spread.squares(both);
                let (df, inflation) =
                    allowance_for_clusters(spread.holding(both), total * total / squares);
                let measured = inflation * variance / table.covariance_of_people(slopes, slopes);
                let as_copies = (squares / sum_of(both, &table.squares)).max(1.0);
                let rarer = spread.holding(share.hits).min(spread.holding(share.misses));
                let effect = design_effect(measured, as_copies, rarer, spread.holding(both));
                (df, df_of_sharing(df, (df + 1.0) * as_copies), effect, as_copies)
            }
        };
        Self {
            value: hits / total,
            variance: if df == 0.0 { f64::NAN } else { variance },
            hits: hits / per_hit / design_effect.max(1.0),
            misses: misses / per_miss / design_effect.max(1.0),
            tilt: per_hit / per_miss,
            lacking: [heavy_hit / per_hit, heavy_miss / per_miss],
            df,
            shown: design_effect.clamp(LEAST_EFFECT, 1.0),
            clustered_df,
            relief: [1.0; 2],
            rows,
        }
    }

    /// The default interval of a share by itself, and its name.
    pub fn default_interval(&self, confidence: Confidence) -> (Limits, &'static str) {
        let plain = self.limits(ProportionMethod::AgrestiCoull, confidence);
        let limits = self.guard(plain, confidence);
        let is_widened = limits[0] < plain[0] || limits[1] > plain[1];
        (limits, if is_widened { "Agresti-Coull, widened for few people" } else { "Agresti-Coull" })
    }

    /// With ten people or fewer, one of Agresti and Coull's `limits` can miss 18% of the time.
    /// Where one misses too often, an exact one replaces it.
    pub fn guard(&self, limits: Limits, confidence: Confidence) -> Limits {
        [0, 1].map(|end| {
            let it = self.towards(end);
            if it.hits + it.misses > FEW {
                return limits[end];
            }
            // The high limit is the low one of the misses.
            let turned = |share: f64| [share, 1.0 - share][end];
            let counts = [[it.hits, it.misses], [it.misses, it.hits]][end];
            safer_low(turned(tilted(limits[end], 1.0 / it.tilt)), counts, it.confidence(confidence))
                .map_or(limits[end], |low| tilted(turned(low), it.tilt))
        })
    }

    /// Student's t is for a variance that is small by chance, but a rare count that is too high
    /// comes with a large one. So for each limit, only the rows of the kind that it takes away count
    /// as sharing a cluster: the hits for the low limit, and the misses for the high one.
    pub(super) fn relieved(self) -> Self {
        let df_with = |rows: f64| df_of_sharing(self.df, (self.df + 1.0) * rows.max(1.0));
        let relief = |part: f64| df_with(part * self.rows) / df_with(self.rows);
        let relief = [self.value, 1.0 - self.value].map(relief);
        if self.df > 0.0 { Self { relief, ..self } } else { self }
    }

    /// The deviate that goes with the hits and misses, which are never more than the people.
    pub fn confidence(&self, asked: Confidence) -> Confidence {
        Confidence { z: asked.with_df(self.clustered_df).z * self.shown.sqrt() }
    }

    /// As it is taken for its low (0) or its high (1) limit. Heavy misses who are lacking can only
    /// lower a share, and heavy hits only raise it.
    pub(super) fn towards(&self, end: usize) -> Self {
        let [hit, miss] = if end == 0 { [1.0, self.lacking[1]] } else { [self.lacking[0], 1.0] };
        let (hits, misses, tilt) = (self.hits / hit, self.misses / miss, self.tilt * hit / miss);
        let clustered_df = self.clustered_df * self.relief[end];
        Self { hits, misses, tilt, clustered_df, lacking: [1.0; 2], relief: [1.0; 2], ..*self }
    }

    pub(super) fn is_same_for_both_limits(&self) -> bool {
        self.lacking == [1.0; 2] && self.relief == [1.0; 2]
    }

    /// How many people the rarer of hits and misses are worth.
    pub(super) fn support(&self) -> f64 {
        self.towards(1).hits.min(self.towards(0).misses)
    }

    pub fn limits(&self, method: ProportionMethod, confidence: Confidence) -> Limits {
        if self.value.is_nan() || self.df == 0.0 {
            return NO_LIMITS;
        }
        if !self.is_same_for_both_limits() {
            return [0, 1].map(|end| self.towards(end).limits(method, confidence)[end]);
        }
        let (asked, confidence) = (confidence, self.confidence(confidence));
        let (z, x, n) = (confidence.z, self.hits, self.hits + self.misses);
        let beta_limits = |less: f64, more: f64| {
            let (tail, y) = (confidence.tail(), self.misses);
            let low = if x == 0.0 { 0.0 } else { beta_quantile(tail, x + less, y + more) };
            let high = match () {
                () if y == 0.0 => 1.0,
                // From whichever end keeps more digits.
                () if (x + 1.0) / n < tail => beta_quantile(1.0 - tail, x + more, y + less),
                () => 1.0 - beta_quantile(tail, y + less, x + more),
            };
            [low, high]
        };
        let limits = match method {
            ProportionMethod::Wald => {
                return wald(
                    self.value,
                    self.variance.sqrt(),
                    asked.with_df(self.df).z,
                    [0.0, 1.0],
                );
            }
            ProportionMethod::Wilson => wilson(x / n, n, z),
            ProportionMethod::WilsonCorrected => {
                [wilson((x - 0.5).max(0.0) / n, n, z)[0], wilson((x + 0.5).min(n) / n, n, z)[1]]
            }
            ProportionMethod::AgrestiCoull => agresti_coull(x, n, z),
            ProportionMethod::BoundedAgrestiCoull => {
                let [low, high] = agresti_coull(x, n, z);
                [low.max(lowest_mean(x, z) / n), high.min(1.0 - lowest_mean(self.misses, z) / n)]
            }
            ProportionMethod::ClopperPearson => beta_limits(0.0, 1.0),
            ProportionMethod::Jeffreys => beta_limits(0.5, 0.5),
        };
        let [low, high] = limits.map(|share| tilted(share, self.tilt));
        [low.min(self.value), high.max(self.value)]
    }
}

/// The share whose odds are `tilt` times as high.
fn tilted(share: f64, tilt: f64) -> f64 {
    tilt * share / (tilt * share + (1.0 - share))
}

fn agresti_coull(x: f64, n: f64, z: f64) -> Limits {
    let centre = 0.5 + (x - n / 2.0) / (n + z * z);
    wald(centre, (centre * (1.0 - centre) / (1.0 + n / (z * z))).sqrt(), 1.0, [0.0, 1.0])
}

/// If the `low` limit lies above the truth too often, the exact one that misses just often enough.
fn safer_low(low: f64, [hits, misses]: [f64; 2], confidence: Confidence) -> Option<f64> {
    if !(low > 0.0 && hits > 0.0) {
        return None;
    }
    // As often as leaves a 95% interval 92.5%, since the other limit then hardly ever misses.
    let most = 3.0 * confidence.tail().max(0.025);
    (beta_cdf(low, hits, misses + 1.0) > most).then(|| beta_quantile(most, hits, misses + 1.0))
}

/// How alike a cluster's rows are is shown only by the clusters that hold the `rarer` of hits and
/// misses. The fewer those are, and the more alike the rows look, the nearer they are taken to be
/// to copies.
fn design_effect(measured: f64, as_copies: f64, rarer: f64, clusters: f64) -> f64 {
    if rarer == 0.0 {
        return as_copies;
    }
    let doubt = (DOUBT * measured.max(1.0).sqrt() * (1.0 / rarer - 1.0 / clusters)).min(1.0);
    libm::pow(measured, 1.0 - doubt) * libm::pow(as_copies.max(measured), doubt)
}

/// How much of its class's own heavy person a cell of a predictive value is charged. The class may
/// lack them, but they would seldom fall in a cell that holds little of it. The power is by
/// simulation. A stratum that gathers in this class may be anywhere in it, and is charged in full.
fn part_of_class(table: &Table, set: u8, class: usize) -> f64 {
    if table.unevenness().want(1 - class) > 0.0 {
        return 1.0;
    }
    let whole = 0b0101 << class;
    (sum_of(set & whole, &table.cells) / sum_of(whole, &table.cells)).min(1.0).powi(4)
}

/// How much of a stratum that only the other class shows may lie in these cells: all of it if half
/// of that class's squared weight has the same ratings, and less in proportion.
fn part_of_stratum(table: &Table, set: u8) -> f64 {
    let others = (set & 0b0101) << 1 | (set & 0b1010) >> 1;
    (2.0 * sum_of(others, &table.squares) / sum_of(classes_of(others), &table.squares)).min(1.0)
}

/// How much of a stratum that their own class shows in other cells may lie in these. The other
/// class can rule it out, by showing the stratum and only with the other rating.
fn part_of_strays(table: &Table, set: u8, class: usize) -> f64 {
    let whole = 0b0101 << class;
    let shown = sum_of(set & whole, &table.squares) / sum_of(whole, &table.squares);
    let allowed = part_of_stratum(table, set & whole).max(table.unevenness().want(1 - class));
    // With each further heavy person, it is much less of a chance that none fell here.
    (1.0 - 2.0 * shown).max(0.0) * allowed / table.unevenness().heavy_people(class).powi(2)
}

/// The weight that a cell plainly lacks, of a stratum that only the other class shows.
pub(super) fn wanted_weight(table: &Table, cell: usize) -> f64 {
    let (unevenness, class) = (table.unevenness(), cell % 2);
    let typical = table.margins()[1][class] / table.kish_sizes()[class];
    let part = unevenness.want(class) * part_of_stratum(table, 1 << cell);
    part * typical * unevenness.borrowed(class, Caution::INTERVAL)
}

fn classes_of(set: u8) -> u8 {
    set | (set << 2 | set >> 2) & 0b1111
}

pub(super) fn typical_weight(table: &Table, set: u8, caution: Caution) -> f64 {
    weight_with(table, set, |unevenness, class| unevenness.heavy(class, caution, [1.0; 2]))
}

/// The weight that a set of cells is made of, by Kish's rule. A small or empty cell may lack its
/// heavy members by chance, so an eighth of a heavy person of the cells' classes is counted in.
fn weight_with(table: &Table, set: u8, heavy: impl Fn(Unevenness, usize) -> f64) -> f64 {
    let sums = |set: u8| (sum_of(set, &table.cells), sum_of(set, &table.squares));
    let classes = classes_of(set);
    let classes = if sums(classes).0 > 0.0 { classes } else { 0b1111 };
    let heavy =
        |class| if table.has_even_weights() { 1.0 } else { heavy(table.unevenness(), class) };
    let squares = (0..2)
        .filter(|class| classes >> class & 1 == 1)
        .map(|class| sums(0b0101 << class).1 * heavy(class));
    let heavy = squares.sum::<f64>() / sums(classes).0;
    let (weight, squares) = sums(set);
    (squares + heavy * heavy / 8.0) / (weight + heavy / 8.0)
}
