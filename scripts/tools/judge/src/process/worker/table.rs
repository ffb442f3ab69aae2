//! The system's table of processes.

use super::reap::Usage;
use super::waiting::{CoreTimes, Thread};
use anyhow::{Context, Result, ensure};
use rustix::param::{clock_ticks_per_second, page_size};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use support::files::entries;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub struct ProcessTable {
    pub processes: Vec<Process>,
    /// How many threads have a core or wait for one, the table's reader aside.
    contenders: usize,
}

#[derive(Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    /// The letter that `ps` shows for it.
    state: char,
    /// The processor time so far, and the memory in use now.
    pub usage: Usage,
}

impl ProcessTable {
    pub fn read() -> Result<ProcessTable> {
        if cfg!(target_os = "linux") { from_proc() } else { from_ps("ps") }.context("cannot list processes")
    }

    /// The part of a core that a thread can expect now, up to 1.
    pub fn share(&self) -> f64 {
        *CORES as f64 / self.contenders.max(*CORES) as f64
    }
}

impl Process {
    pub fn is_stopped(&self) -> bool {
        self.state == 'T'
    }

    /// Where there is no `/proc`, the process stands for them all.
    pub fn threads(&self) -> Vec<Thread> {
        let thread =
            |process: &Process, times| Thread { id: process.id, is_runnable: process.state == 'R', times };
        if !cfg!(target_os = "linux") {
            return vec![thread(self, None)];
        }
        let folders = entries(format!("/proc/{}/task", self.id).as_ref());
        folders
            .iter()
            .filter_map(|folder| Some(thread(&proc_row(folder)?, CoreTimes::read(folder))))
            .collect()
    }
}

fn from_proc() -> Result<ProcessTable> {
    let processes: Vec<_> =
        fs::read_dir("/proc")?.flatten().filter_map(|entry| proc_row(&entry.path())).collect();
    // Its fourth field is `running/all`, which counts threads too. Under gVisor that is 0.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let running = match load.split([' ', '/']).nth(3).and_then(|field| field.parse().ok()) {
        None | Some(0) => runnable_count(&processes),
        Some(threads) => threads,
    };
    Ok(ProcessTable { processes, contenders: running.saturating_sub(1) })
}

fn runnable_count(processes: &[Process]) -> usize {
    processes.iter().filter(|process| process.state == 'R').count()
}

fn proc_row(folder: &Path) -> Option<Process> {
    let id = folder.file_name()?.to_str()?.parse().ok()?;
    let stat = fs::read(folder.join("stat")).ok()?;
    // After the name in brackets come the fields that proc(5) numbers from 3.
    let fields = String::from_utf8_lossy(stat.rsplit(|&byte| byte == b')').next()?);
    let fields: Vec<_> = fields.split_ascii_whitespace().take(22).collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<f64>().ok();
    let ticks: f64 = (14..=17).map(field).sum::<Option<_>>()?;
    Some(Process {
        id,
        parent: field(4)? as i32,
        group: field(5)? as i32,
        state: fields[0].chars().next()?,
        usage: Usage {
            seconds: ticks / clock_ticks_per_second() as f64,
            memory: field(24)? * page_size() as f64,
        },
    })
}

fn from_ps(ps: &str) -> Result<ProcessTable> {
    let ps = Command::new(ps).args(["-Ao", "state,pid,ppid,pgid,rss,time"]).stdout(Stdio::piped()).spawn()?;
    let own_id = ps.id() as i32;
    let listing = ps.wait_with_output()?;
    let rows = String::from_utf8_lossy(&listing.stdout);
    let processes: Vec<_> = rows.lines().filter_map(ps_row).filter(|process| process.id != own_id).collect();
    ensure!(listing.status.success() && !processes.is_empty(), "ps failed");
    Ok(ProcessTable { contenders: runnable_count(&processes), processes })
}

fn ps_row(line: &str) -> Option<Process> {
    // A time is `minutes:seconds` on macOS, and `hours:minutes:seconds` on Linux.
    let number =
        |text: &str| text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    let mut words = line.split_whitespace();
    let state = words.next()?.chars().next()?;
    let fields: Vec<f64> = words.map(number).collect::<Option<_>>()?;
    let [id, parent, group, kilobytes, seconds] = fields.try_into().ok()?;
    let usage = Usage { seconds, memory: kilobytes * 1024.0 };
    Some(Process { id: id as i32, parent: parent as i32, group: group as i32, state, usage })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_ps_is_read_as_either_system_prints_it() {
        let row = ps_row("R+    501     1   499   2048   2:03.50").unwrap();
        assert_eq!((row.id, row.parent, row.group, row.state), (501, 1, 499, 'R'));
        assert_eq!((row.usage.seconds, row.usage.memory), (123.5, 2_097_152.0));
        assert_eq!(ps_row("S 7 1 7 0 01:00:02").unwrap().usage.seconds, 3602.0);
        assert!(ps_row("STAT  PID  PPID  PGID   RSS     TIME").is_none());
    }

    #[test]
    fn a_ps_that_fails_is_no_empty_table() {
        for ps in ["false", "true", "./absent"] {
            assert!(from_ps(ps).is_err(), "{ps}");
        }
    }

    #[test]
    fn ps_and_the_usual_table_both_describe_this_process() {
        let ballast = std::hint::black_box(vec![1u8; 40 << 20]);
        let own_id = std::process::id() as i32;
        for table in [from_ps("ps").unwrap(), ProcessTable::read().unwrap()] {
            let own = table.processes.iter().find(|process| process.id == own_id).unwrap();
            assert_eq!(own.parent as u32, std::os::unix::process::parent_id());
            assert_eq!(own.group, rustix::process::getpgrp().as_raw_pid());
            assert!((40e6..900e6).contains(&own.usage.memory), "{own:?}");
        }
        drop(ballast);
    }
}
