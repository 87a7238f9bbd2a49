//! Scores of every type as integers in the same order, so that one kernel ranks them all exactly.

use serde::{Deserialize, Serialize};

/// Higher means more risk, whatever the direction of the score.
pub type Key = i64;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ScoreKind {
    Signed,
    Unsigned,
    Float,
}

/// A score in the user's units.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Score {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
}

impl Score {
    pub fn as_float(self) -> f64 {
        match self {
            Self::Signed(score) => score as f64,
            Self::Unsigned(score) => score as f64,
            Self::Float(score) => score,
        }
    }

    /// The bits of its 64-bit type.
    pub fn bits(self) -> u64 {
        match self {
            Self::Signed(score) => score as u64,
            Self::Unsigned(score) => score,
            Self::Float(score) => score.to_bits(),
        }
    }
}

impl ScoreKind {
    pub fn score(self, key: Key, lower_is_riskier: bool) -> Score {
        let key = if lower_is_riskier { !key } else { key };
        match self {
            Self::Signed => Score::Signed(key),
            Self::Unsigned => Score::Unsigned((key ^ Key::MIN) as u64),
            Self::Float => Score::Float(float_of_key(key)),
        }
    }
}

/// The bits of negative floats run backwards. This turns them round, and is its own inverse.
#[inline(always)]
fn mirror_negatives(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

#[inline(always)]
pub fn key_of_float(score: f64) -> Key {
    // Adding zero turns -0.0 into 0.0, which would otherwise split a tie.
    mirror_negatives((score + 0.0).to_bits() as i64)
}

#[inline(always)]
pub fn float_of_key(key: Key) -> f64 {
    f64::from_bits(mirror_negatives(key) as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn keys_keep_the_order_and_the_value(a in any::<f64>(), b in any::<f64>()) {
            prop_assert_eq!(Some(key_of_float(a).cmp(&key_of_float(b))), a.partial_cmp(&b));
            prop_assert_eq!(ScoreKind::Float.score(!key_of_float(a), true), Score::Float(a));
        }
    }
}
