//! What has come of one case.

use super::role;
use crate::process::runner::Outcome;

/// Spelled as judges print them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    AC,
    WA,
    RE,
    TLE,
    OLE,
    MLE,
}

#[derive(Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Why it is not AC, in a few lines.
    pub cause: String,
    pub solution: Outcome,
    /// Whether `cause` shows where the output goes wrong.
    pub compared: bool,
    /// What each helper had to say, whatever the verdict.
    pub messages: Vec<(role::Role, Vec<u8>)>,
    /// With an interactor, all that the two printed, in order.
    pub dialogue: Option<Vec<Speech>>,
}

/// What one side of a dialogue printed before the other printed again.
#[derive(Clone)]
pub struct Speech {
    pub is_solutions: bool,
    pub text: Vec<u8>,
}
