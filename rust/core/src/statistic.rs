//! What can be asked of a curve by name: the AUC or a part of it, an indicator at a cut-off, or an
//! average over cut-offs.

use crate::area::{self, Area};
use crate::curve::Correction;
use crate::cutoffs::average::Average;
use crate::estimate::Measure;
use crate::partial::{self, Part, Partial};
use crate::table::{Indicator, Prevalence, Reading, Table, table_cell};
use crate::{Curve, Result};

#[derive(Clone, Copy)]
pub enum Statistic {
    Auc,
    Partial(Part),
    /// Levels from `cut` up are positive.
    AtCut {
        indicator: &'static Indicator,
        cut: usize,
        prevalence: Option<Prevalence>,
    },
    Average {
        average: &'static Average,
        prevalence: Option<Prevalence>,
    },
}

impl Statistic {
    /// An indicator if there is a cut, and otherwise the AUC or an average.
    pub fn named(name: &str, cut: Option<usize>, prevalence: Option<f64>) -> Result<Self> {
        let prevalence = prevalence.map(Prevalence::new).transpose()?;
        Ok(match cut {
            Some(cut) => Self::AtCut { indicator: Indicator::named(name)?, cut, prevalence },
            None if name == "auc" => Self::Auc,
            None => Self::Average { average: Average::named(name)?, prevalence },
        })
    }

    pub fn measure(self, curve: &Curve) -> Result<Box<dyn Measure>> {
        Ok(match self {
            Self::Auc => Box::new(Area::new(curve)?),
            Self::Partial(part) => Box::new(Partial::new(curve, part)?),
            Self::AtCut { indicator, cut, prevalence } => {
                Box::new(Reading::new(Table::at(curve, cut)?, indicator, prevalence))
            }
            Self::Average { average, prevalence } => Box::new(average.measure(curve, prevalence)?),
        })
    }

    /// See [`crate::curve::Units::components`].
    pub fn components(self, curve: &Curve) -> Result<Vec<f64>> {
        match self {
            Self::Auc => area::components(curve),
            Self::Partial(part) => partial::components(curve, part),
            Self::AtCut { indicator, cut, prevalence } => {
                let slopes = indicator.slopes(Table::at(curve, cut)?.cells, prevalence);
                let slope = |cell| slopes[table_cell(cell, cut)];
                curve.paired_units()?.components(Correction::Pooled, slope)
            }
            Self::Average { average, prevalence } => average.components(curve, prevalence),
        }
    }

    /// Whether a sample with other class sizes would be estimating something else.
    pub fn depends_on_base_rate(self) -> bool {
        match self {
            Self::Auc | Self::Partial(_) => false,
            Self::AtCut { indicator, prevalence, .. } => {
                prevalence.is_none() && indicator.depends_on_base_rate
            }
            Self::Average { prevalence, .. } => prevalence.is_none(),
        }
    }
}
