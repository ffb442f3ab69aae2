//! Makes the one file of a solution in Rust. A single file is taken for a crate of the edition that check.sh builds it in.

use crate::crates::Graph;
use crate::finish::{self, Bundle};
use crate::rustc::{self, Rustc};
use crate::task::{NoProgram, OneFile, PASSES, Task};
use anyhow::{Context, Result};
use builder::cargo::CargoTarget;
use builder::source::Source;
use judge::process::command::Runnable;
use std::fs;
use support::files;

pub fn of_crate(krate: &CargoTarget, task: &Task) -> Result<OneFile> {
    let dir = task.plan.problem.dir.as_ref().context("the crate is no problem's")?;
    let mut graph = Graph::build(krate)?;
    if krate.is_main()
        && let Some(source) = &task.entry.source
    {
        graph.crates[0].root = dir.workspace.folder(dir.name()).join(source);
    }
    one_file(finish::make(&graph, task.judge, task.judges, dir.name())?, task)
}

pub fn of_file(source: &Source, task: &Task) -> Result<OneFile> {
    let problem = &task.plan.problem;
    let title = problem.name().map_or(files::name_of(&source.path), String::from);
    let bundle = match source.build_quietly(&problem.env.cache, problem.settings.limits(0)) {
        Ok(_) => {
            let graph =
                Graph::of_file(source, problem.env.checkout.as_ref().context("there is no checkout")?)?;
            match finish::unchanged(&graph, task.judge) {
                Some(bundle) => bundle,
                None => finish::make(&graph, task.judge, task.judges, &title)?,
            }
        }
        Err(error) => {
            let graph = Graph::build(&source.as_crate(&problem.env, error)?)?;
            finish::make(&graph, task.judge, task.judges, &title)?
        }
    };
    one_file(bundle, task)
}

fn one_file(bundle: Bundle, task: &Task) -> Result<OneFile> {
    let runnable = if bundle.compiler.harness.is_empty() {
        Ok(Runnable::of_words([bundle.built.folder.join("main")]))
    } else {
        with_driver(&bundle, task)?
    };
    let success = if bundle.built.is_in_doubt {
        "warning: the judge may refuse the file; on this machine's Rust and crates it passes"
    } else {
        PASSES
    };
    Ok(OneFile {
        bytes: bundle.text.into(),
        runnable,
        warnings: bundle.built.warnings,
        success,
        left_out: Vec::new(),
    })
}

/// A LeetCode adapter has no `main`, so the problem's driver includes it.
fn with_driver(bundle: &Bundle, task: &Task) -> Result<Result<Runnable, NoProgram>> {
    let dir = task.plan.problem.dir.as_ref().context("the file has no main")?;
    let name = format!("examples/{}-{}.rs", dir.name(), task.entry.judge);
    let Ok(driver) = fs::read_to_string(dir.workspace.folder(dir.name()).join(&name)) else {
        return Ok(Err(NoProgram::NoDriver(format!("it has no main, and there is no {name} to call it"))));
    };
    let source = task.entry.source.as_ref();
    let Some(source) =
        source.filter(|source| source.is_relative() && !source.iter().any(|part| part == ".."))
    else {
        return Ok(Err(NoProgram::NoDriver("its source is outside the problem".into())));
    };
    let folder = rustc::scratch()?;
    let examples = folder.join("examples");
    fs::create_dir_all(&examples)?;
    files::write_atomically(&folder.join(source), bundle.text.as_bytes())?;
    let built = Rustc { harness: String::new(), ..bundle.compiler.clone() }.build_in(&driver, &examples)?;
    if built.first_error().is_some() {
        return Ok(Err(NoProgram::BrokenDriver(format!("{name} does not build with it"))));
    }
    Ok(Ok(Runnable::of_words([examples.join("main")])))
}
