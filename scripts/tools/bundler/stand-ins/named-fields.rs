//! As much of proconio as is used here: fields that do their own reading.

#[macro_export]
macro_rules! input {
    (from $source:expr, $($($name:ident)+: with $io:ident.$read:ident($($how:expr),*)),* $(,)?) => {
        let _ = $source;
        $(let $($name)+ = $io.$read($($how),*).0;)*
    };
}
