//! bundle.sh's command line, parsed once.

use anyhow::{Result, bail};
use builder::judges::OnlineJudges;
use judge::process::command::Folder;
use lexopt::{Arg, Parser};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use workspace::Workspace;
use workspace::problem::judge_list::JudgeList;
use workspace::problem::load::Problem;
use workspace::problem::options::{OptionValue, as_typed, unknown_word};
use workspace::problem::overrides::Overrides;
use workspace::problem::selection;
use workspace::problem::selector::Selector;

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
                _ if is_operand => operands.push(word.clone()),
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

        if ends_in_judge(&operands, workspace)? {
            request.judge = operands.pop();
        }
        request.selector = workspace.choose_one(&operands, &mut request.overrides)?;
        if request.selector.is_none() && request.overrides.command.is_empty() {
            return Err(workspace.ask_for_problem("expected a PROBLEM"));
        }
        selection::ensure_exists(request.cases.as_deref())?;
        match request.selector {
            Some(selector) if warms => {
                Ok(Mode::Warm(Problem::load(workspace, selector, &request.overrides)?.into()))
            }
            None if warms => bail!("--warm needs a PROBLEM"),
            _ => Ok(Mode::Bundle(request.into())),
        }
    }
}

/// Whether the last operand is meant as a judge: it follows another and is no file's name, or it names one of the current problem's.
fn ends_in_judge(operands: &[String], workspace: &Workspace) -> Result<bool> {
    let Some((last, others)) = operands.split_last() else { return Ok(false) };
    if !others.is_empty() {
        return Ok(!(Path::new(last).is_file() && last.contains('.')));
    }
    let Some(problem) = workspace.current_problem() else { return Ok(false) };
    let is_judge = OnlineJudges::read(&workspace.root)?.names().any(|name| name == last)
        || JudgeList::read(&workspace.folder(&problem))?.to(last).is_some();
    Ok(is_judge && !workspace.has(last))
}
