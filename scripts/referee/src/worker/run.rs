//! Watches running programs until they end or break a limit, and leaves no process behind.

use super::family::Families;
use super::stream::Stream;
use crate::wire::{self, Breach, Ending, Exit, Limits};
use std::io::{BufWriter, ErrorKind, Read, Result};
use std::os::fd::AsRawFd;
use std::os::unix::{net::UnixStream, process::ExitStatusExt};
use std::time::{Duration, Instant};

/// How often running programs are measured. macOS ignores memory limits, so none is set.
const SAMPLE: Duration = Duration::from_millis(20);
/// The most that one wait adds to the clock. A longer one means that the worker was suspended.
const LONGEST_TICK: Duration = Duration::from_millis(100);
/// How long a program that has said its last word may take to exit.
const GRACE: Duration = Duration::from_millis(250);

/// The solution, or a helper that runs alone.
const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;

type Replies<'a> = BufWriter<&'a UnixStream>;

pub struct Run {
    families: Families,
    /// Each program's output and errors.
    streams: Vec<Stream>,
    limits: Vec<Limits>,
    /// The interactor's status when it is content.
    accepted: i32,
    /// How each program ended, and when by `clock`.
    exits: Vec<Option<(Exit, Duration)>>,
    clock: Duration,
}

impl Run {
    pub fn new(families: Families, streams: Vec<Stream>, limits: Vec<Limits>, accepted: i32) -> Run {
        Run { families, streams, exits: vec![None; limits.len()], limits, accepted, clock: Duration::ZERO }
    }

    /// Sends all output to the referee. Fails, and ends the programs, if the referee hangs up.
    pub fn watch(mut self, alarms: &UnixStream, replies: &mut Replies) -> Result<Vec<Ending>> {
        let mut buffer = [0; 1 << 16];
        let (mut ticked, mut sampled) = (Instant::now(), Instant::now());
        while self.exits.contains(&None) {
            self.pump(SAMPLE, &mut buffer, alarms, replies)?;
            self.clock += std::mem::replace(&mut ticked, Instant::now()).elapsed().min(LONGEST_TICK);
            if sampled.elapsed() >= SAMPLE {
                self.families.sample();
                sampled = Instant::now();
            }
            self.families.collect();
            self.notice_ends();
            if self.exits.len() > INTERACTOR {
                self.moderate();
            }
        }

        self.streams.iter_mut().for_each(Stream::hang_up);
        while !self.flooded() && self.pump(Duration::ZERO, &mut buffer, alarms, replies)? {}
        Ok((0..self.exits.len()).filter_map(|index| self.ending(index)).collect())
    }

    /// Waits for output or a signal, and moves what is ready. Returns whether anything was.
    fn pump(
        &mut self,
        wait: Duration,
        buffer: &mut [u8],
        mut alarms: &UnixStream,
        replies: &mut Replies,
    ) -> Result<bool> {
        let readable =
            |socket: &UnixStream| libc::pollfd { fd: socket.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let mut polls = vec![readable(replies.get_ref()), readable(alarms)];
        polls.extend(self.streams.iter().map(Stream::awaited));
        // SAFETY: the pointer and the length are those of one live vector.
        let ready = unsafe { libc::poll(polls.as_mut_ptr(), polls.len() as _, wait.as_millis() as _) };

        let (hung_up, alarmed) = (polls[0].revents != 0, polls[1].revents != 0);
        if hung_up || alarmed && alarms.read(buffer)? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        for (tag, (stream, poll)) in (0..).zip(self.streams.iter_mut().zip(&polls[2..])) {
            if poll.revents != 0 {
                wire::write_frame(replies, tag, stream.advance(buffer))?;
            }
        }
        Ok(ready != 0)
    }

    fn notice_ends(&mut self) {
        for index in 0..self.exits.len() {
            let own_exit = self.families.status(index).map(|status| match status.code() {
                Some(code) => Exit::Status(code),
                None => Exit::Signal(status.signal().unwrap_or_default()),
            });
            let late = (self.waited(index) > self.limits[index].clock).then_some(Breach::Clock);
            if let Some(exit) = self.breach(index).or(late).map(Exit::Broke).or(own_exit) {
                self.end(index, exit);
            }
        }
    }

    /// In a dialogue the first to fail decides, and the other is cut short.
    fn moderate(&mut self) {
        let (said, replied) = (self.output(PROGRAM), self.output(INTERACTOR));
        // A solution may have died of the interactor's verdict, which is then about to be given.
        let provoked = replied.is_spent() || said.count > 0 && replied.written > said.written;
        // A crash closes the output too, and the interactor must not take that for an answer.
        let closed_on_purpose = match self.exits[PROGRAM] {
            Some((exit, _)) => exit == Exit::Status(0),
            None => said.closed.is_some_and(|closed| closed.elapsed() > GRACE),
        };
        let hang_ups = [said.is_spent() && closed_on_purpose, replied.is_spent()];
        for index in [PROGRAM, INTERACTOR].into_iter().filter(|&index| hang_ups[index]) {
            self.streams[2 * index].hang_up();
        }

        match self.exits[PROGRAM] {
            None | Some((Exit::Status(0), _)) => {}
            Some((Exit::Status(_) | Exit::Signal(_), when)) if provoked && self.clock < when + GRACE => {}
            Some(_) => self.end(INTERACTOR, Exit::CutShort),
        }
        if self.exits[INTERACTOR].is_some_and(|(exit, _)| exit != Exit::Status(self.accepted)) {
            self.end(PROGRAM, Exit::CutShort);
        }
    }

    /// Records how a program ended, unless that is known, and kills what is left of its family.
    fn end(&mut self, index: usize, exit: Exit) {
        self.exits[index].get_or_insert((exit, self.clock));
        self.families.end(index);
    }

    /// The seconds by the clock that count against a program. The interactor's work is not the
    /// solution's, and its own clock starts when the solution has ended.
    fn waited(&self, index: usize) -> f64 {
        let excused = match (index, &self.exits[..]) {
            (PROGRAM, [_, _]) => self.families.usage(INTERACTOR).seconds,
            (INTERACTOR, [solution, _]) => solution.map_or(self.clock, |(_, when)| when).as_secs_f64(),
            _ => 0.0,
        };
        self.clock.as_secs_f64() - excused
    }

    /// The first limit, other than the clock, that a program has broken.
    fn breach(&self, index: usize) -> Option<Breach> {
        let (usage, limits) = (self.families.usage(index), self.limits[index]);
        let checks = [
            (usage.memory > limits.memory, Breach::Memory),
            (self.output(index).count > limits.output, Breach::Output),
            (self.streams[2 * index + 1].count > limits.output, Breach::Errors),
            (usage.seconds > limits.seconds, Breach::Seconds),
        ];
        checks.into_iter().find_map(|(broken, breach)| broken.then_some(breach))
    }

    fn flooded(&self) -> bool {
        self.streams.iter().enumerate().any(|(at, stream)| stream.count > self.limits[at / 2].output)
    }

    fn output(&self, index: usize) -> &Stream {
        &self.streams[2 * index]
    }

    /// A broken limit outranks the crash that it led to, even if it shows only in the last figures.
    fn ending(&self, index: usize) -> Option<Ending> {
        let (exit, _) = self.exits[index]?;
        let usage = self.families.usage(index);
        Some(Ending {
            exit: self.breach(index).map_or(exit, Exit::Broke),
            seconds: usage.seconds,
            memory: usage.memory,
        })
    }
}
