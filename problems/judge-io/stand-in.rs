//! As much of proconio as is used here.

#[macro_export]
macro_rules! read_fields {
    (from $io:expr, $($name:ident: with $field:expr),* $(,)?) => {
        $(let $name = $field.0;)*
    };
}

pub use super::read_fields as input;
