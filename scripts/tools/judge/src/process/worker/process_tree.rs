//! A program and every process that it starts: what they use together, and ending them all.

use super::fork_server::ForkedRun;
use super::reap::{self, Children, Usage};
use super::table::{Process, ProcessTable};
use super::waiting::Waits;
use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags};
use rustix::process::{Pid, Signal, getpgid, kill_process, kill_process_group};
use std::fs;
use std::process::{self, ExitStatus};
use std::time::{Duration, Instant};

/// How long killed processes may take to go, and the pause between two looks at them.
const LONGEST_END: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(1);

/// The running trees: a program's, then perhaps an interactor's. Dropping them ends them.
#[derive(Default)]
pub struct ProcessTrees {
    trees: Vec<ProcessTree>,
    /// The worker's fork servers, which are its children and in no tree.
    spared: Vec<i32>,
}

#[derive(Default)]
struct ProcessTree {
    /// The program's id, which is also its process group's.
    leader: i32,
    /// Until the program ends, if that is a fork server's child and not ours.
    forked: Option<ForkedRun>,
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

impl ProcessTree {
    fn add_reaped(&mut self, id: i32, (status, usage): (ExitStatus, Usage)) {
        if id == self.leader {
            self.status = Some(status);
        }
        self.reaped.seconds += usage.seconds;
        self.reaped.memory = self.reaped.memory.max(usage.memory);
    }
}

/// Makes orphans our children, so that leaving the process group is no escape. Only Linux can.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

impl ProcessTrees {
    pub fn add(&mut self, leader: i32, forked: Option<ForkedRun>) {
        self.trees.push(ProcessTree { leader, forked, ..ProcessTree::default() });
    }

    pub fn spare(&mut self, servers: Vec<i32>) {
        self.spared = servers;
    }

    /// What to wait for besides a signal, to learn that a program has ended.
    pub fn awaited(&self) -> impl Iterator<Item = PollFd<'_>> {
        let runs = self.trees.iter().filter_map(|tree| tree.forked.as_ref());
        runs.map(|run| PollFd::from_borrowed_fd(run.socket(), PollFlags::IN))
    }

    /// How the program itself ended, if it has.
    pub fn status(&self, index: usize) -> Option<ExitStatus> {
        self.trees[index].status
    }

    /// The processor time and the peak memory of a whole tree.
    pub fn usage(&self, index: usize) -> Usage {
        higher(self.trees[index].reaped, self.trees[index].sampled)
    }

    /// Collects the members that have ended.
    pub fn collect(&mut self) {
        for tree in &mut self.trees {
            if let Some(run) = tree.forked.take_if(|run| run.has_ended()) {
                tree.add_reaped(tree.leader, run.end());
            }
        }
        while let Children::Ended(id) = reap::peek() {
            let by_group = || self.led_by(getpgid(Pid::from_raw(id)).ok()?.as_raw_pid());
            let index = self.led_by(id).or_else(by_group).unwrap_or(0);
            self.trees[index].add_reaped(id, reap::reap(id));
        }
    }

    /// Collects them too. Returns whether any member may still run, which is quicker to ask than which.
    fn may_have_members(&mut self) -> bool {
        self.collect();
        if self.trees.iter().any(|tree| tree.status.is_none()) {
            return true;
        }
        // What is left are orphans, and only Linux adopts those.
        if !cfg!(target_os = "linux") || reap::peek() == Children::None {
            return false;
        }
        let Ok(children) = fs::read_to_string("/proc/thread-self/children") else { return true };
        children.split_whitespace().flat_map(str::parse).any(|child| !self.spared.contains(&child))
    }

    /// Measures the members that still run, `tick` seconds after the last sample.
    pub fn sample(&mut self, table: &ProcessTable, tick: f64) -> Vec<Spent> {
        let members = self.members(table);
        let likely_wait = tick * (1.0 - table.share());
        let mut spent = Vec::new();
        for (tree, members) in self.trees.iter_mut().zip(&members) {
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
        for (tree, members) in self.trees.iter().zip(self.members(table)) {
            if !tree.ended {
                send(signal, tree.leader, &members);
            }
        }
    }

    /// Kills every member of one tree, and waits until they are gone.
    pub fn end(&mut self, index: usize) -> Result<()> {
        if std::mem::replace(&mut self.trees[index].ended, true) {
            return Ok(());
        }
        let leader = self.trees[index].leader;
        let start = Instant::now();
        while self.may_have_members() {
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
        self.trees.iter().position(|tree| tree.leader == leader)
    }

    /// Each tree's processes: its group and all their descendants. An orphan that has left its
    /// group goes to the first tree.
    fn members<'a>(&self, table: &'a ProcessTable) -> Vec<Vec<&'a Process>> {
        let own_id = process::id() as i32;
        let mut others: Vec<_> =
            table.processes.iter().filter(|process| !self.spared.contains(&process.id)).collect();
        let mut members: Vec<Vec<&Process>> = vec![Vec::new(); self.trees.len()];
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
        for index in 0..self.trees.len() {
            let _ = self.end(index);
        }
        // An interactor's orphans may have come to the first tree after its end.
        if !self.trees.is_empty() && self.may_have_members() {
            self.trees[0].ended = false;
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
