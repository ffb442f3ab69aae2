//! The types that a field may have.

use std::{convert::TryFrom, fmt::Display};

/// Any integer type.
pub trait Integer: TryFrom<i128> + PartialOrd + Copy + Display {}
impl<T: TryFrom<i128> + PartialOrd + Copy + Display> Integer for T {}
