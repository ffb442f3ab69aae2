//! Watches running programs until they end or break a limit, and leaves no process behind.

use super::dialogue::Moderator;
use super::process_tree::ProcessTrees;
use super::stream::Side;
use super::table::ProcessTable;
use super::waiting::CoreTimes;
use crate::process::wire::{self, Exit, LimitExceeded, RunStats, Tag};
use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::Signal;
use std::io::{BufWriter, Read};
use std::os::unix::{net::UnixStream, process::ExitStatusExt, process::parent_id};
use std::time::{Duration, Instant};

/// How often running programs are measured. macOS ignores memory limits, so none is set.
const SAMPLE: Duration = Duration::from_millis(20);
/// The most that one sample adds to the wall time. After a longer gap, the whole machine was paused.
const LONGEST_TICK: Duration = Duration::from_millis(500);

/// The solution, or a helper that runs alone.
const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;

type Replies<'a> = BufWriter<&'a UnixStream>;

pub struct Supervisor {
    trees: ProcessTrees,
    sides: Vec<Side>,
    moderator: Option<Moderator>,
    tick: Tick,
    /// The worker's own, at the last sample.
    own_times: CoreTimes,
    is_suspended: bool,
}

/// The time from one sample to the next.
struct Tick {
    start: Instant,
    /// The part of it in which the worker had nothing to do.
    idle: Duration,
    /// Whether any program's output was passed on.
    has_traffic: bool,
}

impl Tick {
    fn begin() -> Tick {
        Tick { start: Instant::now(), idle: Duration::ZERO, has_traffic: false }
    }
}

impl Supervisor {
    pub fn new(trees: ProcessTrees, sides: Vec<Side>, moderator: Option<Moderator>) -> Supervisor {
        let tick = Tick::begin();
        Supervisor { trees, sides, moderator, tick, own_times: own_times(), is_suspended: false }
    }

    /// Sends all output to the referee. Fails, and ends the programs, if the referee hangs up.
    pub fn watch(mut self, alarms: &UnixStream, replies: &mut Replies) -> Result<Vec<RunStats>> {
        let mut buffer = [0; 1 << 16];
        let mut next_sample = Instant::now() + SAMPLE;
        while self.sides.iter().any(|side| side.exit.is_none()) {
            self.pump(SAMPLE, &mut buffer, alarms, replies)?;
            if Instant::now() >= next_sample {
                self.sample()?;
                next_sample = Instant::now() + SAMPLE;
            }
            self.trees.collect();
            self.notice_ends();
            self.clear_away()?;
            if let (Some(moderator), [solution, interactor]) = (&mut self.moderator, &mut self.sides[..]) {
                moderator.step(solution, interactor);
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
        polls.extend(self.trees.awaited());
        let asleep_since = Instant::now();
        let ready_count = poll(&mut polls, Some(&wait.try_into()?));
        self.tick.idle += asleep_since.elapsed();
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
                self.tick.has_traffic = true;
            }
        }
        Ok(ready_count != Ok(0))
    }

    /// Measures the programs, and adds the last tick to the wall time of the one that the run waits for.
    fn sample(&mut self) -> Result<()> {
        let tick = std::mem::replace(&mut self.tick, Tick::begin());
        let length = self.tick.start - tick.start;
        let relaying = self.relaying_seconds(&tick, length);
        let table = ProcessTable::read()?;
        let spent = self.trees.sample(&table, length.as_secs_f64());
        if let (Some(moderator), [solution, interactor]) = (&mut self.moderator, &self.sides[..]) {
            moderator.sample(solution, interactor);
        }

        // Ctrl-Z reaches only the referee's process group, so the programs follow the referee.
        let referee = table.processes.iter().find(|process| process.id as u32 == parent_id());
        let is_suspended = referee.is_some_and(|referee| referee.is_stopped());
        if is_suspended != self.is_suspended {
            self.trees.signal_all(&table, if is_suspended { Signal::STOP } else { Signal::CONT });
            self.is_suspended = is_suspended;
        }
        if is_suspended {
            return Ok(());
        }

        // The interactor's own wall time starts when the solution has ended.
        let Some(timed) = self.sides.iter().position(|side| side.exit.is_none()) else { return Ok(()) };
        let mut excused = relaying + spent[timed].waiting;
        if let (PROGRAM, Some(interactor)) = (timed, spent.get(INTERACTOR)) {
            excused += interactor.working + interactor.waiting;
        }
        let side = &mut self.sides[timed];
        side.wall_seconds = (side.wall_seconds + length.min(LONGEST_TICK).as_secs_f64() - excused).max(0.0);
        Ok(())
    }

    /// How long the worker may have held up the programs in a tick of that `length`: by its own work, or by waiting
    /// for a core or for the referee.
    fn relaying_seconds(&mut self, tick: &Tick, length: Duration) -> f64 {
        let before = std::mem::replace(&mut self.own_times, own_times());
        if !tick.has_traffic {
            return 0.0;
        }
        let runnable = self.own_times.running - before.running + self.own_times.waiting - before.waiting;
        length.saturating_sub(tick.idle).as_secs_f64().max(runnable)
    }

    fn notice_ends(&mut self) {
        for index in 0..self.sides.len() {
            let side = &self.sides[index];
            if side.exit.is_some() {
                continue;
            }
            self.sides[index].exit = if let Some(limit) = self.exceeded(index) {
                Some(Exit::Exceeded(limit))
            } else if side.wall_seconds > side.limits.wall_seconds {
                Some(Exit::Exceeded(LimitExceeded::WallTime))
            } else {
                self.trees.status(index).map(|status| match status.code() {
                    Some(code) => Exit::Status(code),
                    None => Exit::Signal(status.signal().unwrap_or_default()),
                })
            };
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

    /// The first limit, other than the wall time, that a program has broken.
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
        checks.into_iter().find(|(is_broken, _)| *is_broken).map(|(_, limit)| limit)
    }

    fn is_flooded(&self) -> bool {
        self.sides.iter().any(|side| side.output.count.max(side.errors.count) > side.limits.output)
    }

    /// A broken limit outranks the crash that it led to, even if it shows only in the last figures.
    fn stats(&self, index: usize) -> Option<RunStats> {
        let exit = self.sides[index].exit?;
        let is_excused = index == INTERACTOR && exit == Exit::CutShort;
        let exceeded = if is_excused { None } else { self.exceeded(index) };
        let usage = self.trees.usage(index);
        Some(RunStats {
            exit: exceeded.map_or(exit, Exit::Exceeded),
            seconds: usage.seconds,
            memory: usage.memory,
            was_read: self.sides[index].output.is_partly_read(),
            closed_early: self.moderator.as_ref().is_some_and(|moderator| moderator.was_told_early),
            was_stalled: self.moderator.as_ref().is_some_and(|moderator| moderator.was_stalled),
        })
    }
}

/// Zeros where the system does not tell them.
fn own_times() -> CoreTimes {
    CoreTimes::read("/proc/self".as_ref()).unwrap_or_default()
}
