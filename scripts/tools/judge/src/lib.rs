//! Runs programs on cases, and gives verdicts. It is a part of the referee, and no stable interface.
//!
//! The modules are layers, listed here from the top. Each uses only those below it.

pub mod report;

pub mod verdict;

pub mod cases;

pub mod process;

pub mod console;

/// The context for an error about a file that cannot be read or written.
pub fn unusable(path: &std::path::Path) -> impl Fn() -> String + use<'_> {
    move || format!("cannot use {path:?}")
}
