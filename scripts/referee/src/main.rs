//! Judges one command on one case: status 0 for AC, 1 for another verdict, 2 for a wrong call.
//!
//! A child starts with its parent's peak memory figure. So each case gets a fresh referee, which
//! loads nothing until the command has ended.

mod compare;
mod family;
mod options;
mod reap;
mod run;
mod signals;

use options::{Options, CLOCK_FACTOR, MB};
use run::Run;
use std::fs::{self, File};
use std::io::{stderr, stdout, IsTerminal, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitCode;

fn main() -> ExitCode {
    match Options::from_arguments().and_then(judge) {
        Ok(accepted) => ExitCode::from(u8::from(!accepted)),
        Err(message) => {
            let _ = writeln!(stderr(), "referee: {message}");
            ExitCode::from(2)
        }
    }
}

fn judge(mut options: Options) -> Result<bool, String> {
    let unusable = |path, error| format!("cannot use {path:?}: {error}");
    let input = File::open(&options.input).map_err(|error| unusable(&options.input, error))?;
    let stamp = || fs::metadata(&options.expected).and_then(|file| Ok((file.len(), file.modified()?)));
    let before = stamp().map_err(|error| unusable(&options.expected, error))?;
    options.limits.output = options.limits.output.max(2 * before.0 as usize);

    let run = run::run(&options.command, input, &options.limits)
        .map_err(|error| format!("cannot run {:?}: {error}", options.command[0]))?;
    if stamp().ok() != Some(before) {
        return Err(format!("{:?} changed while the command ran", options.expected));
    }
    let expected = fs::read(&options.expected).map_err(|error| unusable(&options.expected, error))?;
    if let Some(path) = &options.save {
        fs::write(path, &run.output).map_err(|error| unusable(path, error))?;
    }

    let fault = fault(&run, expected, &options);
    let (verdict, cause) = fault.clone().unwrap_or(("AC", String::new()));
    let (seconds, megabytes) = (run.usage.seconds, run.usage.memory / MB);
    let verdict = paint(&format!("{verdict:3}"), fault.is_none());
    let mut report = format!("{verdict} {:48} {seconds:7.3} s {megabytes:7.1} MB\n", options.name);
    report.extend(cause.lines().map(|line| format!("    {line}\n")));
    signals::die_on_closed_pipe();
    stdout().write_all(report.as_bytes()).map_err(|error| format!("cannot write output: {error}"))?;
    Ok(fault.is_none())
}

/// The verdict and its cause, unless it is AC. A broken limit outranks the crash that it led to.
fn fault(
    run: &Run,
    expected: Vec<u8>,
    Options { limits, tolerance, .. }: &Options,
) -> Option<(&'static str, String)> {
    Some(if run.usage.memory > limits.memory {
        ("MLE", format!("over the memory limit of {} MB", limits.memory / MB))
    } else if run.output.len().max(run.errors.len()) > limits.output {
        let stream = if run.output.len() > limits.output { "output" } else { "error" };
        ("OLE", format!("stopped after {:.0} MB on standard {stream}", limits.output as f64 / MB))
    } else if run.usage.seconds > limits.seconds {
        ("TLE", format!("over the limit of {} s of processor time", limits.seconds))
    } else if run.clock > CLOCK_FACTOR * limits.seconds {
        ("TLE", format!("stopped by the clock at {CLOCK_FACTOR} times the limit of {} s", limits.seconds))
    } else if let Some(signal) = run.status.signal() {
        ("RE", format!("killed by {}{}", signals::name(signal), last_words(&run.errors)))
    } else if let Some(status @ 1..) = run.status.code() {
        ("RE", format!("exit status {status}{}", last_words(&run.errors)))
    } else {
        ("WA", compare::difference(expected, &run.output, *tolerance)?)
    })
}

fn last_words(errors: &[u8]) -> String {
    let errors = errors.trim_ascii_end();
    let tail = String::from_utf8_lossy(&errors[errors.len().saturating_sub(600)..]);
    let lines = tail.lines().skip(tail.lines().count().saturating_sub(6));
    lines.map(|line| format!("\nstderr: {}", line.replace(char::is_control, " "))).collect()
}

fn paint(text: &str, good: bool) -> String {
    if stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) {
        format!("\x1b[{}m{text}\x1b[0m", if good { 32 } else { 31 })
    } else {
        text.to_string()
    }
}
