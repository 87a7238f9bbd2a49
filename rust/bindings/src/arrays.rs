//! NumPy arrays, borrowed without a copy. Any other layout is `Unclean`, for the gate to mend.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyReadonlyArray1, PyUntypedArray};
use pyo3::prelude::*;
use rocval_core::input::Numbers;

use crate::call::Unclean;

pub fn unclean<E>(_: E) -> PyErr {
    Unclean::new_err(())
}

macro_rules! array_types {
    ($($variant:ident($type:ty) is $kind:literal as $numbers:ident),+ $(,)?) => {
        pub enum Array<'py> {
            $($variant(PyReadonlyArray1<'py, $type>)),+
        }

        impl<'py> FromPyObject<'_, 'py> for Array<'py> {
            type Error = PyErr;

            fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
                // Exact, because a subclass such as a masked array means more than its numbers.
                let dtype = object.cast_exact::<PyUntypedArray>().map_err(unclean)?.dtype();
                match (dtype.kind(), dtype.itemsize()) {
                    $(($kind, size) if size == size_of::<$type>() => {
                        let array = object.cast::<PyArray1<$type>>().map_err(unclean)?;
                        Ok(Self::$variant(array.try_readonly().map_err(unclean)?))
                    })+
                    other => Err(unclean(other)),
                }
            }
        }

        impl Array<'_> {
            pub fn numbers(&self) -> PyResult<Numbers<'_>> {
                Ok(match self {
                    $(Self::$variant(array) => Numbers::$numbers(bytemuck::cast_slice(array.as_slice().map_err(unclean)?))),+
                })
            }
        }
    };
}

array_types! {
    F64(f64) is b'f' as F64,
    F32(f32) is b'f' as F32,
    Bool(bool) is b'b' as U8,
    I64(i64) is b'i' as I64,
    I32(i32) is b'i' as I32,
    I16(i16) is b'i' as I16,
    I8(i8) is b'i' as I8,
    U64(u64) is b'u' as U64,
    U32(u32) is b'u' as U32,
    U16(u16) is b'u' as U16,
    U8(u8) is b'u' as U8,
}

pub type Floats<'py> = PyReadonlyArray1<'py, f64>;
pub type Codes<'py> = PyReadonlyArray1<'py, u32>;
pub type NewFloats<'py> = Bound<'py, PyArray1<f64>>;

pub fn slice<'a, T: Element>(array: &'a PyReadonlyArray1<T>) -> PyResult<&'a [T]> {
    array.as_slice().map_err(unclean)
}
