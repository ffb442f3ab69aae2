//! Joins a Python source and its modules. Python itself is asked, by the scripts beside this file.
//!
//! `join.py` follows the imports in the texts. Where those do not tell all, the solution runs under `watch.py`, which
//! writes down where it looked for each module. That hook also hides the modules from the joined file, for its check.

use super::joined::Joined;
use crate::rustc::scratch;
use crate::task::Task;
use anyhow::{Context, Result, bail, ensure};
use builder::source::Source;
use judge::process::command::Runnable;
use judge::process::python_hook;
use judge::process::runner::Runner;
use judge::verdict::excerpt::stderr_tail;
use serde::Deserialize;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::process::Command;
use support::child;
use support::files::{self, write_atomically};

const WATCH: &str = include_str!("watch.py");
const SCRIPTS: [(&str, &str); 7] = [
    ("gathering.py", include_str!("gathering.py")),
    ("imports.py", include_str!("imports.py")),
    ("join.py", include_str!("join.py")),
    ("loader.py", include_str!("loader.py")),
    ("locating.py", include_str!("locating.py")),
    ("watch.py", WATCH),
    ("writing.py", include_str!("writing.py")),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    /// Whether it must be asked again, once the solution has run on more cases.
    wants_runs: bool,
    refusal: Option<String>,
    warnings: Vec<String>,
    /// The modules that stay out, as the program catches their absence.
    left_out: Vec<String>,
}

pub fn join(source: &Source, task: &Task) -> Result<Joined> {
    let Task { plan, judge, needed, .. } = task;
    let solution = plan.build_solution()?;
    let folder = scratch()?;
    for (name, text) in SCRIPTS {
        write_atomically(&folder.join(name), text.as_bytes())?;
    }
    let mut recorded = solution.clone();
    python_hook::install(WATCH, &folder.join("recording"), &mut recorded.variables)?;
    let mut variables = vec![("PYTHONPATH".into(), String::new())];
    python_hook::install(WATCH, &folder.join("hiding"), &mut variables)?;

    let mut inputs: Vec<_> = task.cases.iter().map(|case| case.input.clone()).collect();
    inputs.sort_by_cached_key(|input| input.metadata().map_or(0, |about| about.len()));
    if inputs.is_empty() {
        inputs.push("/dev/null".into());
    }
    // Each round runs the solution on more cases: on none, on the smallest, and on the rest.
    let mut answer = Answer::default();
    for (runs, inputs) in [&[], &inputs[..1], &inputs[1..]].into_iter().enumerate() {
        run_on(inputs, &recorded, task)?;
        let request = json!({
            "script": source.path,
            "search_path": python_hook::search_path(&solution.variables),
            "runs": runs,
            "log": folder.join("recording/log"),
            "judge": judge.name,
            "size_limit": judge.size_limit,
            "supplied": judge.modules,
            "lacking": judge.missing_modules,
            "needed": needed,
            "output": folder.join("joined"),
            "allowed": folder.join("hiding/allowed"),
        });
        answer = ask(&solution, &folder, &request.to_string()).context("cannot follow the imports")?;
        if !answer.wants_runs {
            break;
        }
    }
    if let Some(refusal) = answer.refusal {
        bail!(refusal);
    }

    let shown = files::name_of(&source.path);
    let warnings = answer.warnings.iter().map(|rest| format!("{shown} imports {rest}")).collect();
    let joined = Joined::place(source, &source.path, &files::read(&folder.join("joined"))?)?;
    Ok(Joined { variables, warnings, left_out: answer.left_out, ..joined })
}

/// Only what the hook writes down matters, and not how the runs end.
fn run_on(inputs: &[PathBuf], solution: &Runnable, task: &Task) -> Result<()> {
    if inputs.is_empty() {
        return Ok(());
    }
    let settings = &task.plan.problem.settings;
    let runner = Runner::new()?;
    for input in inputs {
        let launch = settings.files.prepare(&runner, "run", solution, &[], settings.limits(0))?;
        settings.files.run(&runner, launch, input)?;
    }
    Ok(())
}

/// Runs `join.py` in the `folder`, on the solution's interpreter. No module of the user's may hide one that it needs.
fn ask(solution: &Runnable, folder: &Path, request: &str) -> Result<Answer> {
    write_atomically(&folder.join("request"), request.as_bytes())?;
    let words = solution.plain_words();
    let mut python = Command::new(&words[0]);
    python.args(&words[1..solution.python_script.unwrap_or(1)]).args(["join.py", "request", "answer"]);
    let ended = child::output(python.current_dir(folder).env("PYTHONPATH", "").env_remove("PYTHONSAFEPATH"))?;
    ensure!(ended.status.success(), "Python failed{}", stderr_tail(&ended.stderr));
    Ok(serde_json::from_slice(&files::read(&folder.join("answer"))?)?)
}
