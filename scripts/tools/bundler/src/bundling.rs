//! Makes the one file of a task, judges it, and says how that went.

use crate::check::{self, Cases, Findings};
use crate::task::{NoProgram, OneFile, PASSES, Task};
use crate::{rust_solution, rustc, source_file};
use anyhow::{Error, Result, anyhow, bail};
use builder::languages::Family;
use builder::program::Program;
use judge::process::command::Runnable;
use std::fmt::Display;
use support::{console, files, shutdown};

const ALL_THE_SAME: &str = "to print the file all the same, add --no-check";

/// Returns the bytes to submit. With no `cases`, they are not judged.
pub fn bundle(task: &Task, cases: Option<&Cases>) -> Result<Vec<u8>> {
    let (file, findings) = match cases {
        Some(cases) => make_and_check(task, cases)?,
        None => (make(task)?, Findings::default()),
    };
    // Ctrl-C makes the check fail, and then this waits for the end.
    drop(shutdown::hold());
    let mut warnings = file.warnings.clone();
    let is_judged = cases.is_some() && !task.cases.is_empty();
    if !is_judged && !file.left_out.is_empty() {
        warnings.push(format!(
            "the file lacks {}, and no case shows that it can do without",
            file.left_out.join(", ")
        ));
    }
    if !task.judge.fits(&file.bytes)
        && let Some(limit) = task.judge.size_limit
    {
        warnings
            .push(format!("the file is over the size limit of {}, which is {limit} bytes", task.judge.name));
    }
    warnings.iter().for_each(|warning| console::note(&format!("warning: {warning}")));
    let outcome =
        if cases.is_some() { conclude(task, &file, findings)? } else { "the file was not checked".into() };
    console::note(&format!("{outcome}; it has {} bytes", file.bytes.len()));
    Ok(file.bytes)
}

/// A module that the program seems able to do without goes in only if the file fails without it.
fn make_and_check(task: &Task, cases: &Cases) -> Result<(OneFile, Findings)> {
    let attempt = |needed: &[String]| {
        let file = make(&Task { needed, ..*task })?;
        let findings = match &file.runnable {
            Ok(runnable) if !task.cases.is_empty() => check::run(task.plan, cases, runnable),
            _ => Findings::default(),
        };
        anyhow::Ok((file, findings))
    };
    let mut needed = Vec::new();
    let (mut file, mut findings) = attempt(&needed)?;
    while findings.difference.is_some() && file.left_out.iter().any(|name| !needed.contains(name)) {
        needed.append(&mut file.left_out);
        (file, findings) = attempt(&needed)?;
    }
    for name in needed.clone() {
        let others: Vec<_> = needed.iter().filter(|&other| *other != name).cloned().collect();
        if findings.difference.is_none() && !others.is_empty() {
            let (smaller, its_findings) = attempt(&others)?;
            if its_findings.difference.is_none() {
                needed = others;
                file = smaller;
                findings = its_findings;
            }
        }
    }
    Ok((file, findings))
}

fn make(task: &Task) -> Result<OneFile> {
    let mut file = match task.plan.solution()? {
        Program::Crate { krate, .. } => rust_solution::of_crate(krate, task)?,
        Program::Source { source, .. } if source.language.family == Family::Rust => {
            rust_solution::of_file(source, task)?
        }
        Program::Source { source, .. } => source_file::make(source, task)?,
        Program::Command(command) => as_it_is(command)?,
    };
    if let Ok(runnable) = &mut file.runnable {
        runnable.variables.extend(task.judge.variables.clone());
    }
    Ok(file)
}

/// A solution in no known language is a file that runs by itself.
fn as_it_is(command: &Runnable) -> Result<OneFile> {
    let [program] = &command.plain_words()[..] else { bail!("the solution is no file") };
    let bytes = files::read(program.as_ref())?;
    let copy = rustc::scratch()?.join("program");
    files::write_executable(&copy, &bytes)?;
    let runnable = Ok(Runnable::of_words([copy]));
    Ok(OneFile { bytes, runnable, warnings: Vec::new(), success: PASSES, left_out: Vec::new() })
}

/// The error for a check that could not be made.
pub fn not_checked(fault: impl Display) -> Error {
    anyhow!("the file was not checked: {fault:#}; {ALL_THE_SAME}")
}

/// A few words on how the check went. Fails if it could not be made, or if the file is not the same program.
fn conclude(task: &Task, file: &OneFile, findings: Findings) -> Result<String> {
    let count = task.cases.len();
    match &file.runnable {
        Err(NoProgram::BrokenDriver(why)) => return Err(not_checked(why)),
        Err(NoProgram::NoDriver(why)) => return Ok(format!("warning: the file was not checked: {why}")),
        Ok(_) if count == 0 => {
            let cure = if task.plan.problem.dir.is_some() { "" } else { "; name some with --cases" };
            return Ok(format!("warning: the file was not checked: there are no cases{cure}"));
        }
        Ok(_) => {}
    }
    if let Some(difference) = findings.difference {
        console::detail(&difference.report);
        let name = difference.case_name;
        if task.plan.solution()?.as_crate().is_some() {
            bail!("the one file fails {name}, which the crate passes; {ALL_THE_SAME}");
        }
        bail!("the file fails {name} only when it stands alone, as it will on the judge; {ALL_THE_SAME}");
    }
    let failed = findings.failures.len();
    let failures = findings
        .failures
        .first()
        .map(|first| format!("warning: the file fails {failed} of {count} cases, first with {first}"));
    if let Some(fault) = findings.fault {
        failures.iter().for_each(|line| console::note(line));
        return Err(not_checked(fault));
    }
    Ok(failures.unwrap_or(format!("{} {count} of {count} cases", file.success)))
}
