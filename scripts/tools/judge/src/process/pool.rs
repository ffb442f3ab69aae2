//! Does numbered tasks several at a time, and hands their results over in order.

use super::runner::Runner;
use super::wire::Start;
use anyhow::Result;
use std::collections::HashMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

/// Does `work` on `0..count`, and shows each result to `take` until that breaks off or a task
/// fails. So `jobs` changes neither what `take` sees nor what is returned.
pub fn in_order<R: Send, B>(
    jobs: usize,
    count: usize,
    work: impl Fn(&Runner, usize) -> Result<R> + Sync,
    take: impl FnMut(usize, R) -> Result<ControlFlow<B>>,
) -> Result<Option<B>> {
    on_runners(Start::Afresh, jobs, 0..count, work, take)
}

/// The same for any range of `tasks`, on runners that `start` their programs so.
pub fn on_runners<R: Send, B>(
    start: Start,
    jobs: usize,
    tasks: Range<usize>,
    work: impl Fn(&Runner, usize) -> Result<R> + Sync,
    mut take: impl FnMut(usize, R) -> Result<ControlFlow<B>>,
) -> Result<Option<B>> {
    let mut runners =
        (0..jobs.min(tasks.len())).map(|_| Runner::starting(start)).collect::<Result<Vec<_>>>()?;
    if let [runner] = &runners[..] {
        // No task then starts before `take` has seen the one before.
        for task in tasks {
            if let ControlFlow::Break(found) = take(task, work(runner, task)?)? {
                return Ok(Some(found));
            }
        }
        return Ok(None);
    }

    runners.iter_mut().for_each(|runner| runner.has_company = true);
    let next_task = AtomicUsize::new(tasks.start);
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(jobs);
        for runner in &runners {
            let sender = sender.clone();
            let work = &work;
            let next_task = &next_task;
            scope.spawn(move || {
                loop {
                    let task = next_task.fetch_add(1, Relaxed);
                    if task >= tasks.end || sender.send((task, work(runner, task))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);

        let take_all = || {
            let mut early = HashMap::new();
            let mut due = tasks.start;
            for (task, result) in results {
                early.insert(task, result);
                while let Some(result) = early.remove(&due) {
                    if let ControlFlow::Break(found) = take(due, result?)? {
                        return Ok(Some(found));
                    }
                    due += 1;
                }
            }
            Ok(None)
        };
        let outcome = take_all();
        runners.iter().for_each(Runner::hang_up);
        outcome
    })
}
