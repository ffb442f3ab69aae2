//! What a problem is: its folder, options, cases and package.

pub mod address;
pub mod choosing;
pub mod judge_list;
pub mod load;
pub mod options;
pub mod overrides;
pub mod package;
pub mod plan;
pub mod selection;
pub mod selector;
pub mod solution;
