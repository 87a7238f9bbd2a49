//! Dorfman, Berbaum and Metz's (1992) analysis of jackknife pseudovalues.
//!
//! Its mean squares are linear in the mean jackknife covariances (Hillis and others, 2005), so no
//! three-way table is needed to find them.

use super::{Anova, Source};

impl Anova<'_> {
    pub fn dbm_sources(&self, cases: f64) -> Vec<Source> {
        let [error, cov1, cov2, cov3] = self.covariances;
        let (t, r, c) =
            (self.arms.len() as f64 - 1.0, self.arms[0].len() as f64 - 1.0, cases - 1.0);
        let all = [
            ("modality", t, self.of_arms),
            ("reader", r, if self.crossed { self.of_readers } else { self.spread }),
            ("case", c, error + t * cov1 + r * cov2 + t * r * cov3),
            ("modality_reader", t * r, self.spread),
            ("modality_case", t * c, error - cov1 + r * (cov2 - cov3)),
            ("reader_case", r * c, error - cov2 + t * (cov1 - cov3)),
            ("modality_reader_case", t * r * c, error - cov1 - cov2 + cov3),
        ];
        all.into_iter()
            .filter(|it| it.1 > 0.0)
            .map(|(name, df, square)| (name, df, cases * square))
            .collect()
    }

    pub fn dbm_components(&self, cases: f64) -> Vec<(&'static str, f64)> {
        let [error, cov1, cov2, cov3] = self.covariances;
        let mut components = self.components();
        components.retain(|(name, _)| name.ends_with("reader"));
        let of_cases = match (self.crossed, self.arms[0].len() > 1) {
            (true, true) => {
                vec![("case", cov3), ("modality_case", cov2 - cov3), ("reader_case", cov1 - cov3)]
            }
            // With one modality or one reader, only one of the covariances is not 0.
            _ => vec![("case", cov1 + cov2)],
        };
        let of_cases = of_cases.into_iter().chain([("error", error - cov1 - cov2 + cov3)]);
        components.extend(of_cases.map(|(name, value)| (name, cases * value)));
        components
    }
}
