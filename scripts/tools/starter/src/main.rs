//! The tool behind new.sh, whose opening comment describes the command line.
//!
//! `start` makes problems of the `template`, under `names` that are free. `listen` takes each `message`
//! from the browser, and `arrival` decides by its `origin` whether that problem is new.

mod arrival;
mod listen;
mod message;
mod names;
mod origin;
mod samples;
mod start;
mod template;

use anyhow::{Context, Result, bail, ensure};
use lexopt::{Arg, Parser};
use support::console;
use template::Template;
use workspace::Workspace;
use workspace::launch::invocation::{Invocation, run_tool};
use workspace::launch::tools;
use workspace::problem::options::unknown;

const PORT: u16 = 10043;

fn main() {
    run_tool(tools::STARTER, |invocation| dispatch(invocation).map(|()| true))
}

fn dispatch(invocation: &Invocation) -> Result<()> {
    let workspace = invocation.workspace.as_ref().context("this is the tool behind scripts/new.sh")?;
    let mut names = Vec::new();
    let mut listens = false;
    let mut keeps = false;
    let mut port = None;
    let mut chosen = None;
    let mut warms = false;
    let mut parser = Parser::from_args(&invocation.arguments);
    while let Some(argument) = parser.next()? {
        match argument {
            Arg::Value(name) => names.push(name.to_string_lossy().into_owned()),
            Arg::Long("listen") => listens = true,
            Arg::Long("keep") => keeps = true,
            Arg::Long("port") => {
                let text =
                    parser.value().ok().context("--port needs a value")?.to_string_lossy().into_owned();
                port = Some(
                    text.parse()
                        .ok()
                        .with_context(|| format!("--port: expected a number in 0..65535, found {text:?}"))?,
                );
            }
            Arg::Long("template") => {
                chosen = Some(parser.value().ok().context("--template needs a value")?.into())
            }
            Arg::Long("warm") => warms = true,
            other => bail!(unknown(&other)),
        }
    }
    let template = &Template::new(workspace, chosen)?;
    if warms {
        ensure!(names.is_empty() && !listens && !keeps && port.is_none(), "--warm stands alone");
        return warm(workspace, template);
    }
    if listens {
        ensure!(names.is_empty(), "--listen takes no NAME, as the browser gives the names");
        return listen::run(workspace, template, port.unwrap_or(PORT), keeps);
    }
    ensure!(port.is_none(), "--port needs --listen");
    ensure!(!keeps, "--keep needs --listen");
    ensure!(!names.is_empty(), "expected a NAME; see --help");
    start::by_name(workspace, template, &names)?;
    for name in names {
        let solution = start::solution_of(workspace, &name);
        console::print(&format!(
            "write the solution in {solution}\n\
             save a sample as testcases/{name}/sample/1.in and 1.out, then run: check.sh {name}\n"
        ))?;
    }
    Ok(())
}

fn warm(workspace: &Workspace, template: &Template) -> Result<()> {
    tools::REFEREE.install(workspace)?;
    tools::BUNDLER.install(workspace)?;
    start::rehearse(workspace, template, true)?;
    console::print("the tools and the template are built\n")
}
