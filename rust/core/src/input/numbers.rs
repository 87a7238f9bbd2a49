//! A column of any numeric type. Kernels read it a batch at a time and never copy it whole.

use std::ops::Range;

use bytemuck::Pod;

use super::key::{Key, ScoreKind, key_of_float};
use super::rows::Seen;
use crate::Result;
use crate::machine::memory;
use crate::machine::simd::vectorized;

/// The whole numbers from -128 on have so many places, which is room for any byte.
pub const PLACES: usize = 512;
pub(super) const PLACE_OF_ZERO: i64 = 128;

#[derive(Debug, Clone, Copy)]
pub enum Numbers<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    U64(&'a [u64]),
    I8(&'a [i8]),
    I16(&'a [i16]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

/// Evaluates the body on the slice inside, which it also offers to wrap again.
macro_rules! each_type {
    ($numbers:expr, |$values:ident, $wrap:pat_param| $body:expr) => {
        each_type!($numbers, $values, $wrap, $body, U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
    };
    ($numbers:expr, $values:ident, $wrap:pat, $body:expr, $($variant:ident)+) => {
        match $numbers {
            $(Numbers::$variant($values) => { let $wrap = Numbers::$variant; $body })+
        }
    };
}

impl Numbers<'_> {
    pub fn len(self) -> usize {
        each_type!(self, |values, _| values.len())
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        each_type!(self, |values, wrap| wrap(&values[rows]))
    }

    /// Some columns of a matrix that is stored by rows of this width, copied one after another.
    pub(super) fn columns(
        self,
        width: usize,
        columns: Range<usize>,
        room: &mut Vec<u64>,
    ) -> Result<Numbers<'_>> {
        Ok(each_type!(self, |values, wrap| wrap(copy_columns(values, width, columns, room)?)))
    }

    pub fn kind(self) -> ScoreKind {
        match self {
            Self::F32(_) | Self::F64(_) => ScoreKind::Float,
            Self::U64(_) => ScoreKind::Unsigned,
            _ => ScoreKind::Signed,
        }
    }

    /// Fills `keys` from row `start` on.
    pub(super) fn keys(self, start: usize, reverse: bool, keys: &mut [Key]) -> Seen {
        vectorized!(each_type!(self, |values, _| read_keys(&values[start..], reverse, keys)))
    }

    /// Fills `places` from row `start` on. False if some value has none of the [`PLACES`].
    pub(crate) fn places(self, start: usize, places: &mut [u16]) -> bool {
        vectorized!(each_type!(self, |values, _| read_places(&values[start..], places)))
    }

    /// Fills `classes` from row `start` on, with 1 for a case and 0 for a control.
    pub(crate) fn classes(self, start: usize, classes: &mut [u8]) -> Seen {
        vectorized!(each_type!(self, |values, _| read_classes(&values[start..], classes)))
    }
}

fn copy_columns<'a, T: Pod>(
    values: &[T],
    width: usize,
    columns: Range<usize>,
    room: &'a mut Vec<u64>,
) -> Result<&'a [T]> {
    // Rows whose cache lines stay near while each column takes its value from them.
    const TILE: usize = 256;
    let len = values.len() / width;
    *room = memory::zeros((columns.len() * len * size_of::<T>()).div_ceil(8))?;
    let copy = &mut bytemuck::cast_slice_mut::<_, T>(room)[..columns.len() * len];
    for (start, rows) in (0..).step_by(TILE).zip(values.chunks(TILE * width)) {
        for (copy, column) in copy.chunks_mut(len).zip(columns.clone()) {
            let of_column = rows.chunks_exact(width).map(|row| row[column]);
            copy[start..].iter_mut().zip(of_column).for_each(|(to, from)| *to = from);
        }
    }
    Ok(copy)
}

#[inline(always)]
fn read_keys<T: Number>(values: &[T], reverse: bool, keys: &mut [Key]) -> Seen {
    let flip = -Key::from(reverse);
    let mut nan = false;
    for (key, &value) in keys.iter_mut().zip(values) {
        nan |= value.partial_cmp(&value).is_none();
        *key = value.key() ^ flip;
    }
    Seen { invalid: nan, ..Seen::default() }
}

#[inline(always)]
fn read_places<T: Number>(values: &[T], places: &mut [u16]) -> bool {
    let mut bits = 0;
    for (place, &value) in places.iter_mut().zip(values) {
        let wide = value.whole().wrapping_add(PLACE_OF_ZERO) as u64;
        bits |= wide;
        *place = wide as u16;
    }
    bits < PLACES as u64
}

/// The float as an integer if it is a small one. Any other gives something far from 0.
#[inline(always)]
fn whole_of_float(value: f64) -> i64 {
    // Adding this rounds to a whole number, which lands in the low bits.
    const ROUNDER: f64 = (3u64 << 51) as f64;
    let rounded = value + ROUNDER;
    let whole = rounded.to_bits().wrapping_sub(ROUNDER.to_bits()) as i64;
    if rounded - ROUNDER == value { whole } else { i64::MIN }
}

#[inline(always)]
fn read_classes<T: Number>(values: &[T], classes: &mut [u8]) -> Seen {
    // One bit for each kind of value, since bytes are what vector instructions combine fastest.
    let mut kinds = 0u8;
    for (class, &value) in classes.iter_mut().zip(values) {
        let (one, zero, minus_one) = (value == T::ONE, value == T::ZERO, value.is_minus_one());
        *class = u8::from(one);
        kinds |=
            u8::from(zero) | u8::from(minus_one) << 1 | u8::from(!(one | zero | minus_one)) << 2;
    }
    Seen { zero: kinds & 1 != 0, minus_one: kinds & 2 != 0, invalid: kinds & 4 != 0 }
}

trait Number: Copy + PartialOrd {
    const ZERO: Self;
    const ONE: Self;
    fn key(self) -> Key;
    /// Exact for small whole numbers, and far from 0 for all others.
    fn whole(self) -> i64;
    fn is_minus_one(self) -> bool;
}

macro_rules! number {
    ($($type:ty),+: |$value:ident| $key:expr, $whole:expr, $is_minus_one:expr) => {$(
        impl Number for $type {
            const ZERO: Self = 0 as Self;
            const ONE: Self = 1 as Self;
            #[inline(always)]
            fn key(self) -> Key { let $value = self; $key }
            #[inline(always)]
            fn whole(self) -> i64 { let $value = self; $whole }
            #[inline(always)]
            fn is_minus_one(self) -> bool { ($is_minus_one)(self) }
        }
    )+};
}

number!(u8, u16, u32: |value| Key::from(value), i64::from(value), |_| false);
number!(u64: |value| value as Key ^ Key::MIN, value.min(1 << 32) as i64, |_| false);
number!(i8, i16, i32, i64: |value| Key::from(value), Key::from(value), |value| value == -1);
number!(f32: |value| key_of_float(f64::from(value)), whole_of_float(f64::from(value)), |value| value == -1.0);
number!(f64: |value| key_of_float(value), whole_of_float(value), |value| value == -1.0);
