//! bundle.sh's command line, parsed once.

use anyhow::{Result, bail, ensure};
use builder::judges::OnlineJudges;
use judge::process::command::Folder;
use lexopt::{Arg, Parser};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use workspace::Workspace;
use workspace::problem::judge_list::JudgeList;
use workspace::problem::options::{OptionValue, as_typed, unknown_word};
use workspace::problem::selector::Selector;
use workspace::problem::{load::Problem, overrides::Overrides};

/// The options of check.sh that bear on the file, or on how its cases are judged.
const SHARED_OPTIONS: [&str; 12] = [
    "--solution",
    "--flags",
    "--time-limit",
    "--memory-limit",
    "--tolerance",
    "--ignore-case",
    "--ignore-space",
    "--checker",
    "--interactor",
    "--protocol",
    "--input-file",
    "--output-file",
];

pub enum Mode {
    List,
    Warm(Box<Problem>),
    Bundle(Box<BundleRequest>),
}

pub struct BundleRequest {
    /// With no `selector`, the `overrides` name a file that is no problem's.
    pub selector: Option<Selector>,
    pub overrides: Overrides,
    /// As the user has named it.
    pub judge: Option<String>,
    pub cases: Option<PathBuf>,
    pub must_check: bool,
}

impl Mode {
    pub fn parse(arguments: &[OsString], workspace: &Workspace) -> Result<Mode> {
        let mut request = BundleRequest {
            selector: None,
            overrides: Overrides::default(),
            judge: None,
            cases: None,
            must_check: true,
        };
        let mut operands = Vec::new();
        let mut warms = false;
        let mut parser = Parser::from_args(arguments);
        while let Some(argument) = parser.next()? {
            let word = as_typed(&argument);
            let is_operand = matches!(argument, Arg::Value(_));
            let mut option = OptionValue::new(&word, &mut parser);
            match &*word {
                _ if is_operand && operands.len() < 2 => operands.push(word.clone()),
                "--list" if arguments.len() == 1 => return Ok(Mode::List),
                "--warm" if arguments.len() <= 2 => warms = true,
                "--no-check" => request.must_check = false,
                "--cases" => request.cases = Some(option.value()?.into()),
                name if SHARED_OPTIONS.contains(&name) => {
                    request.overrides.options.take(option, Folder::Current)?
                }
                _ => bail!(unknown_word(&word)),
            }
        }

        if let Some(problem) = workspace.current_problem()
            && names_no_subject(&operands, &problem, workspace)?
        {
            operands.insert(0, problem);
        }
        let subject = operands.first().ok_or_else(|| workspace.ask_for_problem("expected a PROBLEM"))?;
        request.choose(subject, workspace)?;
        if let Some(path) = &request.cases {
            ensure!(path.exists(), "--cases: no such folder '{}'", path.display());
        }
        request.judge = operands.get(1).cloned();
        match request.selector {
            Some(selector) if warms => {
                Ok(Mode::Warm(Problem::load(workspace, selector, &request.overrides)?.into()))
            }
            None if warms => bail!("--warm needs a PROBLEM"),
            _ => Ok(Mode::Bundle(request.into())),
        }
    }
}

/// Whether there is no operand, or only one, which is a judge of the current `problem`.
fn names_no_subject(operands: &[String], problem: &str, workspace: &Workspace) -> Result<bool> {
    let [only] = operands else { return Ok(operands.is_empty()) };
    let is_judge = OnlineJudges::read(&workspace.root)?.names().any(|name| name == only)
        || JudgeList::read(&workspace.folder(problem))?.to(only).is_some();
    Ok(is_judge && !workspace.has(only))
}

impl BundleRequest {
    /// The `subject` is a problem, a path in one, or a source file.
    fn choose(&mut self, subject: &str, workspace: &Workspace) -> Result<()> {
        let file = Path::new(subject);
        let is_source = file.is_file() && workspace.languages.of(file).is_some();
        let selector = match workspace.choose_one(&[subject.into()], &mut Overrides::default()) {
            Ok(None) => {
                ensure!(self.overrides.options.solution.is_none(), "--solution needs a PROBLEM");
                self.overrides.command = vec![subject.into()];
                return Ok(());
            }
            selector => selector?.expect("none was handled"),
        };
        // A source in a problem is the one that is meant, unless it is a part of the problem's crate.
        let folder = workspace.folder(&selector.problem);
        let is_beside_manifest =
            fs::canonicalize(file.with_file_name(".")).ok() == fs::canonicalize(&folder).ok();
        let is_in_crate = file.extension() == Some("rs".as_ref())
            && folder.join("Cargo.toml").is_file()
            && !is_beside_manifest;
        if is_source && !is_in_crate {
            self.overrides.options.solution = Some(std::path::absolute(file)?);
        }
        self.selector = Some(selector);
        Ok(())
    }
}
