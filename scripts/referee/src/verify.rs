//! Judges a package's own submissions against what it promises for them.

use crate::examples::{Bench, Built, Entrant, Run};
use crate::faults::Faults;
use crate::time_limit;
use anyhow::{Context, Result, ensure};
use judge::verdict::Verdict;
use std::collections::HashSet;
use support::console::{self, harmless};
use workspace::problem::package::examples::{Example, Promise};
use workspace::problem::plan::Plan;
use workspace::problem::request::Request;
use workspace::problem::selection::Selection;

/// Returns whether every submission that runs here keeps its promise.
pub fn run(request: &Request, plan: &Plan, faults: &mut Faults) -> Result<bool> {
    let package = plan.package.as_ref().context("expected --package DIR")?;
    let (examples, shown) = (package.examples()?, package.folder.display());
    ensure!(!examples.is_empty(), "{shown} has no submissions; to judge a solution, name it after --");
    let bench = Bench::new(plan, package)?;
    ensure!(!bench.cases.is_empty(), Selection::find(plan, request)?.0.lacks_cases());
    package.summary(&bench.settings, plan.derives_time)?.iter().for_each(|line| console::note(line));

    let mut entrants = bench.build(&examples);
    let seconds = match plan.derives_time {
        true => time_limit::derive(&bench, &examples, &mut entrants)?,
        false => plan.settings.seconds,
    };
    let (mut kept, mut broken, mut skipped, mut not_run) = (0, 0, 0, 0);
    for mut entrant in entrants {
        let name = harmless(&entrant.example.name);
        if plan.fail_fast && broken > 0 {
            not_run += 1;
        } else if let Built::Skipped(reason) = &entrant.program {
            skipped += 1;
            console::print(&format!("skipped {name:48} {reason}\n"))?;
        } else if let Some((has_kept, line)) = faults.ok_or_record(verify(&bench, &mut entrant, seconds)) {
            *(if has_kept { &mut kept } else { &mut broken }) += 1;
            console::print(&format!("{:7} {name:48} {line}\n", if has_kept { "kept" } else { "BROKEN" }))?;
        }
    }
    let more = [(skipped, "skipped"), (not_run, "not run")].into_iter().filter(|(count, _)| *count > 0);
    let more: String = more.map(|(count, label)| format!(", {count} {label}")).collect();
    console::print(&format!("{kept} kept their promise, {broken} broke it{more}\n"))?;
    ensure!(skipped < examples.len(), "none of the submissions of {shown} can run here");
    Ok(broken == 0)
}

/// Whether it keeps its promises, and the rest of its line: its verdict, and its slowest case.
fn verify(bench: &Bench, entrant: &mut Entrant, seconds: f64) -> Result<(bool, String)> {
    if let Built::Failed(error) = &entrant.program {
        return Ok((false, format!("{error:#}")));
    }
    // A run that was timed to derive the limit stands.
    for run in entrant.runs.iter_mut().flatten().filter(|run| run.seconds > seconds) {
        run.verdict = Verdict::TLE;
    }
    let mut pending = Pending::new(bench, entrant.example);
    bench.run(entrant, seconds, |_| true, |case, run| pending.is_settled_by(case, run))?;

    let breach = bench.breach(entrant);
    let failure = bench.runs(entrant).find(|(_, run)| run.verdict != Verdict::AC);
    let promises = &entrant.example.promises;
    let telling =
        bench.runs(entrant).find(|(case, run)| promises.iter().any(|one| one.requires(case, run.verdict)));
    let shown = breach
        .map(|(_, case, run)| (case, run))
        .or(telling)
        .filter(|(_, run)| run.verdict != Verdict::AC)
        .or(failure);
    let verdict = shown.map_or(Verdict::AC, |(_, run)| run.verdict);
    let (slowest, run) =
        bench.runs(entrant).max_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds)).context("no case was run")?;
    let mut line = format!("{:3} {:7.3} s on {slowest}", format!("{verdict:?}"), run.seconds);
    if let Some((case, _)) = shown.filter(|(case, _)| *case != slowest) {
        line += &format!("; {verdict:?} on {case}");
    }
    let broken = breach.map(|(promise, ..)| promise).or(pending.unmet());
    line.extend(broken.map(|promise| format!("; it promises {promise}")));
    Ok((broken.is_none(), line))
}

/// What may still change whether a submission keeps its promises.
struct Pending<'a> {
    example: &'a Example,
    is_legacy: bool,
    /// The promises whose required verdict has not come, and those whose message has not.
    verdicts: Vec<&'a Promise>,
    messages: Vec<&'a Promise>,
    /// The cases that could break a promise, and have not been run.
    risks: HashSet<&'a str>,
}

impl<'a> Pending<'a> {
    fn new(bench: &'a Bench, example: &'a Example) -> Pending<'a> {
        let promises = || example.promises.iter();
        let is_risk = |case: &&str| promises().any(|promise| promise.covers(case) && !promise.permits_all());
        Pending {
            example,
            is_legacy: bench.package.is_legacy,
            verdicts: promises().filter(|promise| !promise.required.is_empty()).collect(),
            messages: promises().filter(|promise| promise.message.is_some()).collect(),
            risks: bench.cases.iter().map(|(case, _)| &**case).filter(is_risk).collect(),
        }
    }

    /// Takes in a run. Returns whether no further one can change the outcome.
    fn is_settled_by(&mut self, case: &str, run: &Run) -> bool {
        let is_said = |promise: &Promise| promise.message.iter().all(|text| run.message.contains(text));
        self.verdicts.retain(|promise| !promise.requires(case, run.verdict));
        self.messages.retain(|promise| !(promise.covers(case) && is_said(promise)));
        self.risks.remove(case);
        // The legacy format judges up to the first failure, so nothing waits for a slow one to crash later.
        if self.is_legacy && run.verdict == Verdict::TLE {
            self.risks.clear();
        }
        self.example.forbidding(case, run.verdict).is_some()
            || self.unmet().is_none() && self.risks.is_empty()
    }

    fn unmet(&self) -> Option<&'a Promise> {
        self.verdicts.first().or(self.messages.first()).copied()
    }
}
