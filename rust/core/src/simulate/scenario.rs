//! One cell of a simulation grid, and the loop over its studies.

use std::ops::Range;

use rand::RngExt;

use super::population::normal_deviates;
use super::{Findings, Method, Population};
use crate::compare::Samples;
use crate::input::{CASE, CONTROL, Numbers, Rows, float_of_key};
use crate::machine::Watcher;
use crate::machine::lanes::LANES;
use crate::machine::memory;
use crate::machine::replicate::{replicate, require_room};
use crate::partial::Part;
use crate::random::Seed;
use crate::resample::Options;
use crate::statistic::Statistic;
use crate::table::Prevalence;
use crate::{Curve, Result};

/// In nanoseconds.
const LONG_STUDY: usize = 20_000_000;
/// The peak of a study that is generated and analysed, as measured.
const BYTES_A_SCORE: f64 = 55.0;

#[derive(Debug, Clone, Copy)]
pub enum Size {
    /// Controls, then cases.
    Fixed([usize; 2]),
    Cohort {
        people: usize,
        base_rate: f64,
    },
}

#[derive(Debug, Clone)]
pub enum Design {
    One(Population),
    /// Two scores on the same people, joined within each class by a normal copula.
    Paired([Population; 2], f64),
    /// Two samples of different people, each of the scenario's size.
    Independent([Population; 2]),
}

#[derive(Debug, Clone)]
pub struct Scenario {
    pub design: Design,
    pub size: Size,
}

/// A statistic, with a threshold for each score if it takes one. Each study finds its own cut.
#[derive(Clone, Copy)]
pub struct Question {
    pub statistic: Statistic,
    thresholds: [f64; 2],
}

impl Question {
    pub fn named(
        name: &str,
        thresholds: Option<[f64; 2]>,
        prevalence: Option<f64>,
    ) -> Result<Self> {
        let statistic = Statistic::named(name, thresholds.map(|_| 0), prevalence)?;
        Ok(Self { statistic, thresholds: thresholds.unwrap_or_default() })
    }
}

impl From<Part> for Question {
    fn from(part: Part) -> Self {
        Self { statistic: Statistic::Partial(part), thresholds: [0.0; 2] }
    }
}

/// The outcomes and values of each score. Controls come first.
#[derive(Default)]
pub struct Study(pub [(Vec<u8>, Vec<f64>); 2]);

impl Scenario {
    pub fn populations(&self) -> &[Population] {
        match &self.design {
            Design::One(population) => std::slice::from_ref(population),
            Design::Paired(populations, _) | Design::Independent(populations) => populations,
        }
    }

    fn people(&self) -> usize {
        match self.size {
            Size::Fixed(sizes) => sizes.iter().sum(),
            Size::Cohort { people, .. } => people,
        }
    }

    fn require_room(&self) -> Result<()> {
        let scores = self.people() * self.populations().len();
        memory::require_bytes(scores as f64 * BYTES_A_SCORE, "Simulate fewer people.")
    }

    /// The value in the population, of the scores as they are generated.
    pub fn truth(&self, question: Question) -> f64 {
        let classes = match self.size {
            Size::Fixed(sizes) => sizes.map(|size| size as f64),
            Size::Cohort { base_rate, .. } => [1.0 - base_rate, base_rate],
        };
        let of_score = |(score, population): (usize, &Population)| {
            let (indicator, prevalence) = match question.statistic {
                Statistic::Auc => return population.auc,
                Statistic::Partial(part) => return population.partial(part),
                Statistic::Average { average, prevalence } => {
                    let classes = prevalence.map_or(classes, Prevalence::classes);
                    let base = classes.map(|size| size / (classes[CONTROL] + classes[CASE]));
                    let mean = population.mean_predictive_value(average.end, base);
                    return average.value(mean, average.end.turn(base));
                }
                Statistic::AtCut { indicator, prevalence, .. } => (indicator, prevalence),
            };
            let [fpr, tpr] =
                [CONTROL, CASE].map(|class| population.at_least(class, question.thresholds[score]));
            let rates = [1.0 - fpr, 1.0 - tpr, fpr, tpr];
            indicator.value(&[0, 1, 2, 3].map(|cell| rates[cell] * classes[cell % 2]), prevalence)
        };
        self.populations()
            .iter()
            .enumerate()
            .map(of_score)
            .reduce(|first, second| first - second)
            .unwrap_or(f64::NAN)
    }

    /// The study of this number. Its data do not depend on how it is analysed.
    pub fn sample(&self, seed: Seed, number: usize) -> Result<Study> {
        self.require_room()?;
        let mut study = Study::default();
        for score in study.0.iter_mut().take(self.populations().len()) {
            *score = (memory::zeros(self.people())?, memory::zeros(self.people())?);
        }
        self.generate(seed, number, &mut study);
        Ok(study)
    }

    /// As [`Self::sample`], in the memory of an earlier study.
    fn generate(&self, seed: Seed, number: usize, study: &mut Study) {
        let generator = &mut seed.child(number as u64).generator();
        let (people, mut controls) = (self.people(), 0);
        for (score, (outcomes, values)) in
            study.0.iter_mut().take(self.populations().len()).enumerate()
        {
            controls = match self.size {
                Size::Fixed([controls, _]) => controls,
                _ if score == 1 && matches!(self.design, Design::Paired(..)) => controls,
                Size::Cohort { base_rate, .. } => {
                    (0..people).filter(|_| generator.random::<f64>() >= base_rate).count()
                }
            };
            outcomes.clear();
            outcomes.resize(controls, 0);
            outcomes.resize(people, 1);
            values.resize(people, 0.0);
            if matches!(self.design, Design::Paired(..)) {
                normal_deviates(generator, values);
            } else {
                by_class(values, controls).for_each(|(class, values)| {
                    self.populations()[score].draw(class, generator, values)
                });
            }
        }
        if let Design::Paired(populations, correlation) = &self.design {
            let ([(_, first), (_, second)], own) =
                (&mut study.0, (1.0 - correlation * correlation).sqrt());
            second
                .iter_mut()
                .zip(first.iter())
                .for_each(|(second, first)| *second = correlation * first + own * *second);
            for (population, values) in populations.iter().zip([first, second]) {
                by_class(values, controls)
                    .for_each(|(class, values)| population.of_deviates(class, values));
            }
        }
    }

    /// Four columns for each method, as in [`Findings`]. Every method sees the same studies.
    pub fn run(
        &self,
        question: Question,
        methods: &[Method],
        studies: Range<usize>,
        options: Options,
        watcher: Watcher,
    ) -> Result<Vec<Vec<f64>>> {
        let one_study = |study: &mut Study,
                         number: usize,
                         watcher: Watcher,
                         keep: &mut dyn FnMut(usize, f64)| {
            self.generate(options.seed, number, study);
            let options = Options { seed: options.seed.child(number as u64).child(0), ..options };
            self.analyse(study, question, |samples, target| {
                for (place, method) in methods.iter().enumerate() {
                    let findings: Findings = method.apply(samples, target, options, watcher)?;
                    (4 * place..).zip(findings).for_each(|(column, finding)| keep(column, finding));
                }
                Ok(())
            })
        };
        let (cost, outputs) = (self.cost(methods, options.replicates), 4 * methods.len());
        self.require_room()?;
        require_room(studies.len(), outputs)?;
        if cost < LONG_STUDY {
            return replicate(
                studies.len(),
                outputs,
                cost,
                watcher,
                |study: &mut Study, block, outputs| {
                    let numbers = studies.start + block as usize * LANES..studies.end;
                    numbers.zip(0..LANES).try_for_each(|(number, lane)| {
                        one_study(study, number, &mut |_| Ok(()), &mut |column, finding| {
                            outputs[column].0[lane] = finding
                        })
                    })
                },
            );
        }
        // A block of long studies would keep Ctrl-C waiting, and each has work for every thread.
        let (mut study, mut columns) = (Study::default(), vec![vec![]; outputs]);
        for number in studies {
            one_study(&mut study, number, &mut |_| watcher(0.0), &mut |column, finding| {
                columns[column].push(finding)
            })?;
            watcher(1.0)?;
        }
        Ok(columns)
    }

    /// Nanoseconds a study, roughly.
    fn cost(&self, methods: &[Method], replicates: usize) -> usize {
        let paired = matches!(self.design, Design::Paired(..));
        let drawing: usize =
            self.populations().iter().map(|population| population.cost(paired)).sum();
        let resampled =
            methods.iter().filter(|method| matches!(method, Method::Bootstrap(_))).count();
        (self.people() + 100).saturating_mul(drawing + resampled * replicates / 4)
    }

    fn analyse(
        &self,
        study: &Study,
        question: Question,
        apply: impl FnOnce(Samples, &[Statistic]) -> Result<()>,
    ) -> Result<()> {
        let rows = study
            .0
            .each_ref()
            .map(|(outcomes, values)| Rows::plain(Numbers::U8(outcomes), Numbers::F64(values)));
        let statistic = |curve: &Curve, score: usize| {
            let Question { mut statistic, thresholds } = question;
            if let Statistic::AtCut { cut, .. } = &mut statistic {
                *cut =
                    curve.levels.keys.partition_point(|&key| float_of_key(key) < thresholds[score]);
            }
            statistic
        };
        let curves = match self.design {
            Design::One(_) => {
                return Curve::count(&rows[0])
                    .and_then(|curve| apply(Samples::One(&curve), &[statistic(&curve, 0)]));
            }
            Design::Paired(..) => Curve::count_paired(&rows)?,
            Design::Independent(_) => vec![Curve::count(&rows[0])?, Curve::count(&rows[1])?],
        };
        let both = if matches!(self.design, Design::Paired(..)) {
            Samples::Paired
        } else {
            Samples::Independent
        };
        apply(both([&curves[0], &curves[1]]), &[statistic(&curves[0], 0), statistic(&curves[1], 1)])
    }
}

fn by_class(values: &mut [f64], controls: usize) -> impl Iterator<Item = (usize, &mut [f64])> {
    <[_; 2]>::from(values.split_at_mut(controls)).into_iter().enumerate()
}
