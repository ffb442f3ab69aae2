//! What one file is made from, and what comes of that.

use anyhow::Result;
use builder::judges::{OnlineJudge, OnlineJudges};
use judge::cases::Case;
use judge::process::command::Runnable;
use workspace::problem::judge_list::JudgeEntry;
use workspace::problem::plan::Plan;

/// What is said of a file that nothing speaks against.
pub const PASSES: &str = "the file passes";

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub plan: &'a Plan,
    pub judge: &'a OnlineJudge,
    pub judges: &'a OnlineJudges,
    /// The judge's line in the problem's `submissions`.
    pub entry: &'a JudgeEntry,
    pub cases: &'a [Case],
    /// The modules that must go in, though the program seems able to do without them.
    pub needed: &'a [String],
}

pub struct OneFile {
    pub bytes: Vec<u8>,
    /// What runs just those bytes, or why nothing can.
    pub runnable: Result<Runnable, NoProgram>,
    pub warnings: Vec<String>,
    /// How the last line opens if it gets AC on every case.
    pub success: &'static str,
    /// The modules that are not in it, as the program seems able to do without them.
    pub left_out: Vec<String>,
}

/// Why a file that has no `main` cannot be judged.
pub enum NoProgram {
    /// The problem has nothing that calls it.
    NoDriver(String),
    BrokenDriver(String),
}
