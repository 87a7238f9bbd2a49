//! The sensitivity and its default interval at many specificities.

use super::course::Course;
use super::interval::Outline;
use super::{Focus, Part, Partial};
use crate::area::Area;
use crate::estimate::{Confidence, Limits, Measure};
use crate::machine::{Watcher, threads};
use crate::{Curve, Result};

pub struct Band {
    pub sensitivity: Vec<f64>,
    pub limits: Vec<Limits>,
    pub notes: Vec<String>,
}

impl Band {
    /// Each point has this confidence by itself.
    pub fn new(
        curve: &Curve,
        specificities: &[f64],
        confidence: Confidence,
        watcher: Watcher,
    ) -> Result<Self> {
        let (area, course) = (Area::new(curve)?, Course::new(curve, Focus::Specificity));
        let outline = Outline::new(&course);
        let point = |&at: &f64| {
            let part = Part::named("specificity", [at; 2], "raw")?;
            let point = Partial::within(area, &course, outline.clone(), part)?;
            Ok((point.value(), point.limits(confidence)))
        };
        // With clusters, each point is a pass over the rows.
        let levels = curve.levels.len().min(10 * curve.levels.len().isqrt());
        let rows = curve.clusters().map_or(levels, |(units, _)| units.cells.len());
        let (task, mut points) = ((1usize << 15).div_ceil(rows.max(1)), vec![]);
        for wave in specificities.chunks((1usize << 23).div_ceil(rows.max(1)).max(4)) {
            let tasks =
                threads::map(wave.chunks(task), |task| Vec::from_iter(task.iter().map(point)));
            points.extend(tasks.into_iter().flatten().collect::<Result<Vec<_>>>()?);
            watcher(0.0)?;
        }
        let (sensitivity, limits) = points.into_iter().unzip();
        let lacking = "There is no band: all the cases, or all the controls, are in one cluster.";
        let notes = Vec::from_iter((area.df == 0.0).then(|| lacking.into()));
        Ok(Self { sensitivity, limits, notes })
    }
}
