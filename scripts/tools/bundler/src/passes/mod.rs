//! The changes that make one file of several crates, here in their order.
//!
//! Each parses with syn, and changes the text only at the places that it finds there. So the comments
//! and the author's wording survive.

// On each file, as it is read.
pub mod strip_comments;

mod strip_doctests;

pub mod evaluate_cfg;

mod fill_includes;

pub mod inline_modules;

// On each crate.
pub mod expand_fastout;

pub mod tree_shake;

mod rescope;

pub mod migrate_edition;

pub mod relocate;

// On the whole.
pub mod unused_imports;

pub mod minify;
