//! Judges a solution on random inputs, or on one of the user's, and reports the first failure once it is shrunk.

use crate::random_run::{announce_seed, name_of, selection};
use crate::request::StressRequest;
use crate::rerun::Rerun;
use crate::search::Search;
use crate::{keeping, problems};
use anyhow::{Result, bail};
use judge::process::runner::Runner;
use judge::process::wire::Start;
use judge::report;
use judge::verdict::role::Role;
use judge::verdict::{Programs, Verdict};
use std::path::Path;
use std::time::{Instant, SystemTime};
use stress::coverage;
use stress::inputs::CaseGenerator;
use stress::reference;
use stress::saving::FailureFiles;
use stress::schedule::{Arguments, Schedule};
use stress::shrink::{self, Failure, Origin};
use support::shell::quote;
use support::{console, files, text};
use workspace::launch::invocation::Invocation;
use workspace::problem::plan::Plan;

const USUAL_RUNS: usize = 200;

struct StressRun<'a> {
    invocation: &'a Invocation,
    request: &'a StressRequest,
    plan: Plan,
    programs: Programs,
    /// A sample that the reference fails. It may be right on small inputs all the same.
    failed_sample: Option<String>,
    start: SystemTime,
}

/// Returns whether every run passed.
pub fn run(invocation: &Invocation, request: &StressRequest) -> Result<bool> {
    let run = StressRun::prepare(invocation, request, Plan::ensure_makes_cases)?;
    let runs = run.plan.problem.options.runs.unwrap_or(USUAL_RUNS);
    let seed = announce_seed(&run.plan.problem)?;
    let generator = run.generator(&seed, runs);
    let mut search = Search::new(&run.plan, &run.programs, &generator);
    let found = search.first_failure()?;
    coverage::warn_of_ignored_seed(&generator, &Runner::starting(Start::Forked)?);
    if let Some(failure) = found {
        run.shrink_and_report(&generator, failure, &format!("run {} of {runs}", search.done), &seed)?;
        return Ok(false);
    }
    search.coverage.warn_of_constant_answer();
    if search.coverage.distinct_inputs() < runs {
        console::print(&format!("{runs} inputs, {} distinct\n", search.coverage.distinct_inputs()))?;
    }
    console::print(&format!("{runs} passed, 0 failed\n"))?;
    Ok(true)
}

/// Returns whether the solution passes the input in that `file`.
pub fn shrink_file(invocation: &Invocation, request: &StressRequest, file: &Path) -> Result<bool> {
    let input = files::read(file)?;
    let run = StressRun::prepare(invocation, request, Plan::ensure_knows_answers)?;
    let problem = &run.plan.problem;
    let seed = problem.options.seed.clone().unwrap_or("1".into());
    let generator = run.generator(&seed, USUAL_RUNS);
    let name = file.display().to_string();
    let runner = Runner::new()?;
    let began = Instant::now();
    let pair = generator.with_answer(&runner, input, &name)?;
    let effort = began.elapsed();
    let judgement = pair.judge(&runner, &run.programs, &problem.settings, &name)?;
    if judgement.verdict == Verdict::AC {
        console::print(&format!("the solution passes {name}, so there is nothing to shrink\n"))?;
        return Ok(true);
    }
    let samples =
        problem.samples()?.iter().map(|(_, case)| files::read(&case.input)).collect::<Result<_>>()?;
    let failure = Failure { pair, judgement, effort, origin: Origin::File { path: file.into(), samples } };
    run.shrink_and_report(&generator, failure, &name, &seed)?;
    Ok(false)
}

impl<'a> StressRun<'a> {
    /// Builds the programs, and tries the reference.
    fn prepare(
        invocation: &'a Invocation,
        request: &'a StressRequest,
        ensure_has_helpers: fn(&Plan) -> Result<()>,
    ) -> Result<StressRun<'a>> {
        let plan = problems::prepare_one(Plan::new(problems::to_stress(invocation, request)?, &Role::ALL)?)?;
        let programs = plan.build()?;
        ensure_has_helpers(&plan)?;
        let problem = &plan.problem;
        let failed_sample =
            reference::failed_sample(&programs.helpers, &problem.settings, problem.samples()?)?;
        if let Some(sample) = &failed_sample {
            console::note(&format!(
                "warning: the reference fails {sample}; going on, as it may be right on small inputs"
            ));
        }
        Ok(StressRun { invocation, request, plan, programs, failed_sample, start: SystemTime::now() })
    }

    fn generator(&self, seed: &str, runs: usize) -> CaseGenerator<'_> {
        let problem = &self.plan.problem;
        let schedule = Schedule::growing(seed, runs, problem.options.max_size);
        CaseGenerator::new(problem.name(), &self.programs.helpers, &problem.settings, schedule)
    }

    /// `what` has failed, in a run on that `seed`.
    fn shrink_and_report(
        &self,
        generator: &CaseGenerator,
        failure: Failure,
        what: &str,
        seed: &str,
    ) -> Result<()> {
        let problem = &self.plan.problem;
        // Only a wrong answer rests on the reference's word.
        let is_in_doubt = self.failed_sample.is_some() && failure.judgement.verdict == Verdict::WA;
        let given = if let Origin::File { path, .. } = &failure.origin { Some(&**path) } else { None };
        let files = FailureFiles::claim(
            &self.invocation.target().join("stress"),
            name_of(problem),
            self.start,
            given,
        );
        let destination =
            if files.fault().is_none() { format!(" in {}", files.input.display()) } else { String::new() };
        let outcome = if is_in_doubt { "differs from the reference" } else { "failed" };
        console::print(&format!("{what} {outcome}; shrinking it{destination}\n"))?;

        let (failure, remarks) =
            shrink::shrink(&self.programs, &problem.settings, generator, &files, failure)?;
        let mut lines: String = remarks.iter().map(|remark| format!("{remark}\n")).collect();
        lines += &describe(&failure, files.fault().is_none());
        if !is_in_doubt {
            lines += &report::in_brief(name_of(problem), &failure.judgement, None);
        }
        if let Origin::Generator(Arguments { seed, size }) = failure.origin {
            lines += &format!("    first failed on the generator's SEED SIZE: {seed} {size}\n");
        }
        console::print(&lines)?;
        if let Some(fault) = files.fault() {
            let origin = &failure.origin;
            console::note(&format!(
                "the failure, found with --seed {} on {origin}, was not saved: {fault}",
                quote([seed])
            ));
        }

        match &self.failed_sample {
            None => self.keep(&failure, &files),
            Some(sample) if is_in_doubt => {
                bail!(
                    "the solution and the reference differ, but the reference fails {sample}, so either may be wrong"
                )
            }
            Some(sample) => {
                console::note(&format!("this is not kept as a case, as the reference fails {sample}"));
                Ok(())
            }
        }
    }

    /// Saves the failure as a case if that is wanted, and says how to go on with it.
    fn keep(&self, failure: &Failure, files: &FailureFiles) -> Result<()> {
        let problem = &self.plan.problem;
        let is_in_file = files.fault().is_none();
        match &problem.dir {
            Some(dir) if self.request.save => console::print(&keeping::save(dir, &failure.pair)?)?,
            Some(dir) if is_in_file => {
                console::print(&keeping::command_line(dir, &files.input, &failure.pair))?
            }
            _ => {}
        }
        if is_in_file {
            let rerun = Rerun::new(self.invocation, &self.request.overrides);
            console::print(&rerun.line(&selection(problem, &files.input)))?;
        }
        Ok(())
    }
}

/// The failure's input and outputs. What is not saved in a file is printed whole.
fn describe(failure: &Failure, is_saved: bool) -> String {
    let show = if is_saved { beginning } else { whole };
    let mut lines = show("input", &failure.pair.input);
    if let Some(expected) = &failure.pair.expected {
        lines += &show("expected", expected);
    }
    lines + &beginning("found", &failure.judgement.solution.output)
}

fn whole(heading: &str, bytes: &[u8]) -> String {
    format!("{heading}:\n{}\n", String::from_utf8_lossy(bytes.strip_suffix(b"\n").unwrap_or(bytes)))
}

/// The start of a text, under a heading.
fn beginning(heading: &str, bytes: &[u8]) -> String {
    const MOST_BYTES: usize = 8000;
    const MOST_LINES: usize = 20;
    let mut lines = text::first_lines(bytes, MOST_BYTES);
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES.., ["...".into()]);
    }
    lines.iter().fold(format!("{heading}:\n"), |shown, line| shown + line + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_runs_are_the_manuals() {
        let row = format!("| `--runs N` | how many inputs | {USUAL_RUNS} |");
        assert!(include_str!("../../docs/stressing.md").contains(&row));
    }

    #[test]
    fn a_long_text_is_cut() {
        assert_eq!(beginning("x", "1\n".repeat(20).as_bytes()), format!("x:\n{}", "1\n".repeat(20)));
        assert_eq!(beginning("x", "1\n".repeat(21).as_bytes()), format!("x:\n{}...\n", "1\n".repeat(20)));
        assert_eq!(beginning("x", &[b'1'; 8000]), format!("x:\n{}\n", "1".repeat(8000)));
        assert_eq!(
            beginning("x", &[b'1'; 8001]),
            format!("x:\n{}\n(cut: 8001 bytes in all)\n", "1".repeat(8000))
        );
    }
}
