//! A program and every process that it starts: what they use together, and ending them all.

use super::reap::{self, Children, Usage};
use super::table::{Process, ProcessTable};
use super::waiting::Waits;
use anyhow::{Result, bail};
use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// How long killed processes may take to go, and the pause between two looks at them.
const LONGEST_END: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(1);

/// The running trees: a program's, then perhaps an interactor's. Dropping them ends them.
#[derive(Default)]
pub struct ProcessTrees(Vec<ProcessTree>);

#[derive(Default)]
struct ProcessTree {
    /// The program's id, which is also its process group's.
    leader: i32,
    status: Option<ExitStatus>,
    /// The total time of the members that have ended, and the largest one's peak memory.
    reaped: Usage,
    /// The highest totals that a sample has shown.
    sampled: Usage,
    waits: Waits,
    ended: bool,
}

/// What a tree has done between two samples.
pub struct Spent {
    pub working: f64,
    /// For a core.
    pub waiting: f64,
}

/// Makes orphans our children, so that leaving the process group is no escape. Only Linux can.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

impl ProcessTrees {
    pub fn add(&mut self, leader: u32) {
        self.0.push(ProcessTree { leader: leader as i32, ..ProcessTree::default() });
    }

    /// How the program itself ended, if it has.
    pub fn status(&self, index: usize) -> Option<ExitStatus> {
        self.0[index].status
    }

    /// The processor time and the peak memory of a whole tree.
    pub fn usage(&self, index: usize) -> Usage {
        higher(self.0[index].reaped, self.0[index].sampled)
    }

    /// Collects the members that have ended. Returns whether any child still runs.
    pub fn collect(&mut self) -> bool {
        loop {
            let id = match reap::peek() {
                Children::None => return false,
                Children::Running => return true,
                Children::Ended(id) => id,
            };
            let by_group = || self.led_by(getpgid(Pid::from_raw(id)).ok()?.as_raw_pid());
            let index = self.led_by(id).or_else(by_group).unwrap_or(0);
            let tree = &mut self.0[index];
            let (status, usage) = reap::reap(id);
            if id == tree.leader {
                tree.status = Some(status);
            }
            tree.reaped.seconds += usage.seconds;
            tree.reaped.memory = tree.reaped.memory.max(usage.memory);
        }
    }

    /// Measures the members that still run, `tick` seconds after the last sample.
    pub fn sample(&mut self, table: &ProcessTable, tick: f64) -> Vec<Spent> {
        let members = self.members(table);
        let likely_wait = tick * (1.0 - table.share());
        let mut spent = Vec::new();
        for (tree, members) in self.0.iter_mut().zip(&members) {
            let seconds = members.iter().map(|member| member.usage.seconds).sum::<f64>();
            let memory = members.iter().map(|member| member.usage.memory).sum();
            let worked_before = tree.sampled.seconds;
            tree.sampled = higher(tree.sampled, Usage { seconds: tree.reaped.seconds + seconds, memory });
            spent.push(Spent {
                working: tree.sampled.seconds - worked_before,
                waiting: tree.waits.advance(members.iter().flat_map(|member| member.threads()), likely_wait),
            });
        }
        spent
    }

    /// Sends a signal to every tree that has not been ended.
    pub fn signal_all(&self, table: &ProcessTable, signal: Signal) {
        for (tree, members) in self.0.iter().zip(self.members(table)) {
            if !tree.ended {
                send(signal, tree.leader, &members);
            }
        }
    }

    /// Kills every member of one tree, and waits until they are gone.
    pub fn end(&mut self, index: usize) -> Result<()> {
        if std::mem::replace(&mut self.0[index].ended, true) {
            return Ok(());
        }
        let leader = self.0[index].leader;
        let start = Instant::now();
        while self.collect() {
            // If the table cannot be read, the group at least must not live on.
            let table = ProcessTable::read().inspect_err(|_| send(Signal::KILL, leader, &[]))?;
            let members = self.members(&table).swap_remove(index);
            if members.is_empty() && self.status(index).is_some() {
                break;
            }
            send(Signal::KILL, leader, &members);
            if start.elapsed() > LONGEST_END {
                bail!("process {} cannot be ended", members.first().map_or(leader, |member| member.id));
            }
            std::thread::sleep(PAUSE);
        }
        send(Signal::KILL, leader, &[]);
        Ok(())
    }

    fn led_by(&self, leader: i32) -> Option<usize> {
        self.0.iter().position(|tree| tree.leader == leader)
    }

    /// Each tree's processes: its group and all their descendants. An orphan that has left its
    /// group goes to the first tree.
    fn members<'a>(&self, table: &'a ProcessTable) -> Vec<Vec<&'a Process>> {
        let own_id = std::process::id() as i32;
        let mut others: Vec<_> = table.processes.iter().collect();
        let mut members: Vec<Vec<&Process>> = vec![Vec::new(); self.0.len()];
        loop {
            let tree_of = |process: &Process| {
                let has_parent = |tree: &Vec<&Process>| tree.iter().any(|other| other.id == process.parent);
                let orphan = if process.parent == own_id && !members.is_empty() { Some(0) } else { None };
                let by_group = self.led_by(process.id).or(self.led_by(process.group));
                by_group.or_else(|| members.iter().position(has_parent)).or(orphan)
            };
            let next = others.iter().enumerate().find_map(|(at, process)| Some((at, tree_of(process)?)));
            let Some((at, index)) = next else { return members };
            members[index].push(others.swap_remove(at));
        }
    }
}

impl Drop for ProcessTrees {
    fn drop(&mut self) {
        for index in 0..self.0.len() {
            let _ = self.end(index);
        }
        // An interactor's orphans may have come to the first tree after its end.
        if !self.0.is_empty() && self.collect() {
            self.0[0].ended = false;
            let _ = self.end(0);
        }
    }
}

/// Sends a signal to a process group, and to processes that may have left it.
fn send(signal: Signal, group: i32, members: &[&Process]) {
    if let Some(group) = Pid::from_raw(group) {
        let _ = kill_process_group(group, signal);
    }
    for id in members.iter().filter_map(|member| Pid::from_raw(member.id)) {
        let _ = kill_process(id, signal);
    }
}

fn higher(a: Usage, b: Usage) -> Usage {
    Usage { seconds: a.seconds.max(b.seconds), memory: a.memory.max(b.memory) }
}
