//! Roe and Metz's (1997) model of a fully crossed study, and analyses of many such studies.

use rand_distr::{Distribution, StandardNormal};

use super::measurement::Measurement;
use super::ratings::{Names, Ratings};
use super::request::Request;
use super::{Covariance, work};
use crate::Result;
use crate::distributions::normal_cdf;
use crate::error::require;
use crate::machine::{Watcher, memory, threads};
use crate::random::Seed;

const MOST_READINGS: usize = 100_000_000;
/// The peak of a study that is generated and analysed, as measured.
const BYTES_A_READING: f64 = 80.0;

/// A rating is a sum of independent normal effects. Each class has its own reader effects.
#[derive(Debug, Clone)]
pub struct RoeMetz {
    /// For each modality, how much higher diseased cases are rated.
    separations: Vec<f64>,
    /// Of reader, modality by reader, case, modality by case, reader by case, and error.
    sds: [f64; 6],
    /// What the last four are multiplied by for a diseased case.
    diseased_sd: f64,
}

impl RoeMetz {
    pub fn new(separations: Vec<f64>, variances: [f64; 6], diseased_sd: f64) -> Result<Self> {
        require!(
            (1..=100).contains(&separations.len()) && separations.iter().all(|it| it.abs() <= 1e6),
            "Give a separation for each of 1 to 100 modalities, none beyond a million."
        );
        require!(
            variances.iter().all(|it| (0.0..=1e6).contains(it))
                && variances[2..].iter().sum::<f64>() > 0.0,
            "Each variance is a number from 0 to a million, and cases must vary in some way."
        );
        require!(
            (1e-6..=1e6).contains(&diseased_sd),
            "sd is {diseased_sd}. Give a number from 1e-6 to 1e6."
        );
        Ok(Self { separations, sds: variances.map(f64::sqrt), diseased_sd })
    }

    /// Each modality's area, averaged over all readers.
    pub fn areas(&self) -> Vec<f64> {
        let variance = |sds: &[f64]| sds.iter().map(|sd| sd * sd).sum::<f64>();
        let of_gap = 2.0 * variance(&self.sds[..2])
            + (1.0 + self.diseased_sd.powi(2)) * variance(&self.sds[2..]);
        self.separations.iter().map(|separation| normal_cdf(separation / of_gap.sqrt())).collect()
    }

    fn readings(&self, readers: usize, [normal, diseased]: [usize; 2]) -> Result<usize> {
        let count = readers
            .saturating_mul(self.separations.len())
            .saturating_mul(normal.saturating_add(diseased));
        require!(
            (1..=MOST_READINGS).contains(&count),
            "A simulated study has from 1 to {MOST_READINGS} readings, and this would have {count}. Use fewer readers or cases."
        );
        memory::require_bytes(count as f64 * BYTES_A_READING, "Use fewer readers or cases.")?;
        Ok(count)
    }

    /// By modality, reader and case, with the normal cases first.
    pub fn ratings(&self, readers: usize, cases: [usize; 2], seed: Seed) -> Result<Vec<f64>> {
        let mut ratings = Vec::with_capacity(self.readings(readers, cases)?);
        let (count, mut generator) = (cases[0] + cases[1], seed.generator());
        let mut draw = |effect: usize, count: usize| -> Vec<f64> {
            let deviates = StandardNormal.sample_iter(&mut generator).take(count);
            deviates.map(|deviate: f64| self.sds[effect] * deviate).collect()
        };
        let (of_reader, of_case, of_both) =
            (draw(0, 2 * readers), draw(2, count), draw(4, readers * count));
        for separation in &self.separations {
            let (with_reader, with_case) = (draw(1, 2 * readers), draw(3, count));
            for (reader, of_both) in of_both.chunks(count).enumerate() {
                ratings.extend(draw(5, count).into_iter().enumerate().map(|(case, error)| {
                    let class = usize::from(case >= cases[0]);
                    let mean = [0.0, *separation][class]
                        + of_reader[2 * reader + class]
                        + with_reader[2 * reader + class];
                    mean + [1.0, self.diseased_sd][class]
                        * (of_case[case] + with_case[case] + of_both[case] + error)
                }));
            }
        }
        Ok(ratings)
    }

    /// A column each, with an entry for each study: the test's p-value; the first modality's value
    /// and limits; the first difference's value, standard error and limits.
    pub fn analyses(
        &self,
        readers: usize,
        cases: [usize; 2],
        request: &Request,
        (studies, seed): (usize, Seed),
        watcher: Watcher,
    ) -> Result<Vec<Vec<f64>>> {
        let (readings, count) = (self.readings(readers, cases)?, cases[0] + cases[1]);
        require!(
            self.separations.len() > 1,
            "A test needs two modalities. Give a separation for each."
        );
        let at_once = studies.min(threads::workers_at_hand());
        memory::require_bytes(
            (at_once * readings) as f64 * BYTES_A_READING,
            "Use fewer readers or cases, or fewer threads with ROCVAL_NUM_THREADS.",
        )?;
        let codes = |run: usize, codes: usize| {
            Vec::from_iter((0..readings).map(|i| (i / run % codes) as u32))
        };
        let (modality, reader) =
            (codes(readers * count, self.separations.len()), codes(count, readers));
        let (occasion, case) = (vec![0; readings], codes(1, count));
        let truth = Vec::from_iter((0..count).map(|case| case >= cases[0]));
        let labels = |count: usize| (1..=count).map(|label| label.to_string()).collect();
        let names = Names { modalities: labels(self.separations.len()), readers: labels(readers) };
        work::columns(studies, 8, 100 * readings, watcher, |number| {
            let rating = self.ratings(readers, cases, seed.child(number))?;
            let (modality, reader, occasion, case) =
                (&modality[..], &reader[..], &occasion[..], &case[..]);
            let study = Ratings {
                modality,
                reader,
                occasion,
                case,
                rating: &rating,
                localized: None,
                marks: None,
                truth: &truth,
                names: &names,
            };
            let mut request = request.clone();
            if let Covariance::Bootstrap { seed, .. } = &mut request.covariance {
                *seed = seed.child(number);
            }
            let measured = Measurement::new(&study, &request, &mut |_| Ok(()))?;
            let (anova, asked) = (measured.anova(&request), request.asked());
            let arms = measured.arms(&anova);
            let differences = asked.differences(arms, |_| vec![])?;
            let (first, gap) = (
                &asked.means(arms, &anova, f64::NAN, |_| vec![])[0].test.estimate,
                &differences[0].test.estimate,
            );
            let pvalue = asked.verdict(arms, &differences).pvalue;
            Ok(vec![
                pvalue,
                first.value,
                first.limits[0],
                first.limits[1],
                gap.value,
                gap.se,
                gap.limits[0],
                gap.limits[1],
            ])
        })
    }
}
