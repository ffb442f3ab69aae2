//! Stress testing: making `inputs` on a `schedule`, with a `reference`'s answers, `shrink`ing one that fails, and
//! `saving` it. `coverage` tells how much a run that passes has tried.

pub mod coverage;
pub mod inputs;
pub mod reference;
pub mod saving;
pub mod schedule;
pub mod shrink;
