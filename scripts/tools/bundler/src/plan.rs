//! Which crates go into the file, and in what form.

use crate::crates::{Crate, Graph};
use builder::judges::OnlineJudge;
use std::collections::{BTreeMap, BTreeSet};

pub const JUDGE_IO: &str = "judge_io";
pub const PROCONIO: &str = "proconio";

#[derive(Clone)]
pub struct BundlePlan<'a> {
    pub graph: &'a Graph,
    pub judge: &'a OnlineJudge,
    /// The crates that stay `use` lines, by their indexes.
    pub outside: BTreeSet<usize>,
}

/// The text of each crate that goes into the file, by its index. The program's is 0.
pub type Texts = BTreeMap<usize, String>;

impl<'a> BundlePlan<'a> {
    /// Leaves to the judge what it has.
    pub fn new(graph: &'a Graph, judge: &'a OnlineJudge) -> BundlePlan<'a> {
        let supplied = (0..graph.crates.len()).filter(|&index| graph.crates[index].is_supplied_by(judge));
        BundlePlan { graph, judge, outside: supplied.collect() }
    }

    /// Whether a short text of ours takes the crate's place. That means the same in every edition.
    pub fn has_stand_in(&self, krate: &Crate) -> bool {
        krate.name == PROCONIO && !krate.is_own
    }

    pub fn crates_outside(&self) -> impl Iterator<Item = &'a Crate> {
        self.outside.iter().map(|&index| &self.graph.crates[index])
    }

    pub fn has_real_proconio(&self) -> bool {
        self.crates_outside().any(|krate| krate.name == PROCONIO)
    }
}
