//! Watches running programs until they end or break a limit, and leaves no process behind.

use super::dialogue::Moderator;
use super::process_tree::ProcessTrees;
use super::stream::Side;
use super::table::ProcessTable;
use crate::process::wire::{self, Exit, LimitExceeded, RunStats, Tag};
use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Signal;
use std::io::{BufWriter, Read};
use std::os::unix::{net::UnixStream, process::ExitStatusExt, process::parent_id};
use std::time::{Duration, Instant};

/// How often running programs are measured. macOS ignores memory limits, so none is set.
const SAMPLE: Duration = Duration::from_millis(20);
/// The most that one sample adds to the clock. After a longer wait, the worker was held up itself.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// What the clock allows for passing one message on. In a long dialogue, that takes longer than the solution's work.
const RELAY_SECONDS: f64 = 1e-4;

/// The solution, or a helper that runs alone.
const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;

type Replies<'a> = BufWriter<&'a UnixStream>;

pub struct Supervisor {
    trees: ProcessTrees,
    sides: Vec<Side>,
    moderator: Option<Moderator>,
    /// Seconds since the start, less those spent suspended or waiting for a core.
    clock: f64,
    /// How many pieces of output have been passed on.
    relayed: u64,
    is_suspended: bool,
}

impl Supervisor {
    pub fn new(trees: ProcessTrees, sides: Vec<Side>, moderator: Option<Moderator>) -> Supervisor {
        Supervisor { trees, sides, moderator, clock: 0.0, relayed: 0, is_suspended: false }
    }

    /// Sends all output to the referee. Fails, and ends the programs, if the referee hangs up.
    pub fn watch(mut self, alarms: &UnixStream, replies: &mut Replies) -> Result<Vec<RunStats>> {
        let mut buffer = [0; 1 << 16];
        let mut sampled = Instant::now();
        let mut has_traffic = false;
        while self.sides.iter().any(|side| side.exit.is_none()) {
            has_traffic |= self.pump(SAMPLE, &mut buffer, alarms, replies)?;
            if sampled.elapsed() >= SAMPLE {
                let tick = std::mem::replace(&mut sampled, Instant::now()).elapsed();
                self.sample(tick.min(LONGEST_TICK), std::mem::take(&mut has_traffic))?;
            }
            self.trees.collect();
            self.notice_ends();
            self.clear_away()?;
            if let (Some(moderator), [solution, interactor]) = (&mut self.moderator, &mut self.sides[..]) {
                moderator.step(solution, interactor, self.clock);
                self.clear_away()?;
            }
        }

        self.sides.iter_mut().for_each(|side| side.output.hang_up());
        let mut more_may_come = true;
        while more_may_come && !self.is_flooded() {
            more_may_come = self.pump(Duration::ZERO, &mut buffer, alarms, replies)?;
        }
        Ok((0..self.sides.len()).filter_map(|index| self.stats(index)).collect())
    }

    /// Waits for output or a signal, and moves what is ready. Returns whether anything was.
    fn pump(
        &mut self,
        wait: Duration,
        buffer: &mut [u8],
        mut alarms: &UnixStream,
        replies: &mut Replies,
    ) -> Result<bool> {
        let mut streams = Vec::new();
        for (index, Side { output, errors, .. }) in self.sides.iter_mut().enumerate() {
            streams.extend([(Tag::Output(index), output), (Tag::Errors(index), errors)]);
        }
        streams.retain(|(_, stream)| stream.awaited().is_some());

        let mut polls =
            vec![PollFd::new(replies.get_ref(), PollFlags::IN), PollFd::new(alarms, PollFlags::IN)];
        polls.extend(streams.iter().filter_map(|(_, stream)| stream.awaited()));
        let ready_count = poll(&mut polls, Some(&wait.try_into()?));
        let ready: Vec<_> = polls.iter().map(|poll| !poll.revents().is_empty()).collect();

        let hung_up = ready[0];
        let alarmed = ready[1];
        let streams_ready = &ready[2..];
        ensure!(!hung_up, "the referee has hung up");
        if alarmed {
            let _signals = alarms.read(buffer)?;
        }
        for ((tag, stream), _) in streams.into_iter().zip(streams_ready).filter(|&(_, &is_ready)| is_ready) {
            let bytes = stream.advance(buffer);
            if !bytes.is_empty() {
                wire::write_frame(replies, tag, bytes)?;
                self.relayed += u64::from(matches!(tag, Tag::Output(_)));
            }
        }
        Ok(ready_count != Ok(0))
    }

    /// Measures the programs, and lets the clock run for `tick`.
    fn sample(&mut self, tick: Duration, has_traffic: bool) -> Result<()> {
        let table = ProcessTable::read()?;
        let is_working = self.trees.sample(&table) || has_traffic;

        // Ctrl-Z reaches only the referee's process group, so the programs follow the referee.
        let referee = table.processes.iter().find(|process| process.id as u32 == parent_id());
        let is_suspended = referee.is_some_and(|referee| referee.is_stopped());
        if is_suspended != self.is_suspended {
            self.trees.signal_all(&table, if is_suspended { Signal::STOP } else { Signal::CONT });
            self.is_suspended = is_suspended;
        }
        // A message waits for a core at each hop, so a dialogue gets far less than its share of a crowded machine.
        let is_held_up = self.moderator.is_some() && has_traffic && table.share() < 1.0;
        if !is_suspended && !is_held_up {
            // On a crowded machine, a working program spends the rest of the tick waiting for a core.
            self.clock += tick.as_secs_f64() * if is_working { table.share() } else { 1.0 };
        }
        Ok(())
    }

    fn notice_ends(&mut self) {
        for index in 0..self.sides.len() {
            let own_exit = self.trees.status(index).map(|status| match status.code() {
                Some(code) => Exit::Status(code),
                None => Exit::Signal(status.signal().unwrap_or_default()),
            });
            let late = (self.waited(index) > self.sides[index].limits.clock).then_some(LimitExceeded::Clock);
            if let Some(exit) = self.exceeded(index).or(late).map(Exit::Exceeded).or(own_exit) {
                self.sides[index].exit.get_or_insert((exit, self.clock));
            }
        }
    }

    /// Kills what is left of each program that has ended.
    fn clear_away(&mut self) -> Result<()> {
        for (index, side) in self.sides.iter().enumerate() {
            if side.exit.is_some() {
                self.trees.end(index)?;
            }
        }
        Ok(())
    }

    /// The seconds by the clock that count against a program. The interactor's work and the worker's are not
    /// the solution's, and the interactor's own clock starts when the solution has ended.
    fn waited(&self, index: usize) -> f64 {
        match (index, &self.sides[..]) {
            (PROGRAM, [_, _]) => {
                self.clock - self.trees.usage(INTERACTOR).seconds - self.relayed as f64 * RELAY_SECONDS
            }
            (INTERACTOR, [solution, _]) => solution.exit.map_or(0.0, |(_, when)| self.clock - when),
            _ => self.clock,
        }
    }

    /// The first limit, other than the clock, that a program has broken.
    fn exceeded(&self, index: usize) -> Option<LimitExceeded> {
        let usage = self.trees.usage(index);
        let Side { output, errors, limits, .. } = &self.sides[index];
        let together = if limits.joins_streams { output.count + errors.count } else { 0 };
        let checks = [
            (usage.memory > limits.memory, LimitExceeded::Memory),
            (output.count > limits.output, LimitExceeded::Output),
            (errors.count > limits.output, LimitExceeded::Errors),
            (together > limits.output, LimitExceeded::Streams),
            (usage.seconds > limits.seconds, LimitExceeded::Seconds),
        ];
        checks.into_iter().find_map(|(broken, exceeded)| broken.then_some(exceeded))
    }

    fn is_flooded(&self) -> bool {
        self.sides.iter().any(|side| side.output.count.max(side.errors.count) > side.limits.output)
    }

    /// A broken limit outranks the crash that it led to, even if it shows only in the last figures.
    fn stats(&self, index: usize) -> Option<RunStats> {
        let (exit, _) = self.sides[index].exit?;
        let is_excused = index == INTERACTOR && exit == Exit::CutShort;
        let exceeded = self.exceeded(index).filter(|_| !is_excused);
        let usage = self.trees.usage(index);
        Some(RunStats {
            exit: exceeded.map_or(exit, Exit::Exceeded),
            seconds: usage.seconds,
            memory: usage.memory,
            was_read: self.sides[index].output.is_partly_read(),
            closed_early: self.moderator.as_ref().is_some_and(|moderator| moderator.was_told_early),
        })
    }
}
