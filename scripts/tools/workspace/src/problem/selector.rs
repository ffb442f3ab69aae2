//! A problem that the command line has chosen, and perhaps a part of its cases or another solution.

use itertools::Itertools;
use judge::cases;
use std::fmt;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Selector {
    pub problem: String,
    /// `GROUP` or `GROUP/NAME`.
    pub part: Option<String>,
    /// A source in the problem's folder, as the user typed it.
    pub solution: Option<PathBuf>,
    /// Whether the user asked for this very problem, and not for a contest or for all.
    pub is_named: bool,
}

impl Selector {
    pub(super) fn parse(text: &str) -> Selector {
        let (problem, part) =
            text.split_once('/').map_or((text, None), |(name, part)| (name, Some(part.into())));
        Selector { problem: problem.into(), part, solution: None, is_named: true }
    }

    pub fn among_many(problem: String) -> Selector {
        Selector { problem, part: None, solution: None, is_named: false }
    }

    /// The input and the folder that have its name. A case's name lacks the ending of its file.
    pub fn paths(&self, testcases: &Path) -> Vec<PathBuf> {
        let endings = [".in", "", ".IN", ".In", ".iN", ".txt", ".TXT", ".in.txt"];
        let with = |ending: &str| testcases.join(format!("{self}{ending}"));
        let input = endings.into_iter().map(with).find(|path| path.is_file() && cases::is_input(path));
        input.into_iter().chain(Some(with("")).filter(|folder| folder.is_dir())).collect()
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", [&self.problem].into_iter().chain(&self.part).format("/"))
    }
}
