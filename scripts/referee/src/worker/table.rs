//! The system's table of processes.

use super::reap::Usage;
use std::fs;
use std::process::{Command, Stdio};

#[derive(Debug)]
pub struct Process {
    pub id: i32,
    pub parent: i32,
    pub group: i32,
    /// The processor time so far, and the memory in use now.
    pub usage: Usage,
}

pub fn processes() -> Vec<Process> {
    if cfg!(target_os = "linux") { from_proc() } else { from_ps() }.unwrap_or_default()
}

fn from_proc() -> Option<Vec<Process>> {
    // SAFETY: no pointer is passed.
    let [tick, page] =
        [libc::_SC_CLK_TCK, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as f64);
    let process = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // After the name in brackets come the fields that proc(5) numbers from 3.
        let fields = String::from_utf8_lossy(stat.rsplit(|&byte| byte == b')').next()?);
        let field = |number: usize| fields.split_whitespace().nth(number - 3)?.parse::<f64>().ok();
        let ticks: f64 = (14..=17).map(field).sum::<Option<_>>()?;
        let usage = Usage { seconds: ticks / tick, memory: field(24)? * page };
        Some(Process { id, parent: field(4)? as i32, group: field(5)? as i32, usage })
    };
    Some(fs::read_dir("/proc").ok()?.flatten().filter_map(process).collect())
}

fn from_ps() -> Option<Vec<Process>> {
    let ps =
        Command::new("ps").args(["-Ao", "pid,ppid,pgid,rss,time"]).stdout(Stdio::piped()).spawn().ok()?;
    let own_id = ps.id() as i32;
    let table = String::from_utf8(ps.wait_with_output().ok()?.stdout).ok()?;
    Some(table.lines().filter_map(ps_row).filter(|process| process.id != own_id).collect())
}

fn ps_row(line: &str) -> Option<Process> {
    // A time is `minutes:seconds` on macOS, and `hours:minutes:seconds` on Linux.
    let number =
        |text: &str| text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    let fields: Vec<f64> = line.split_whitespace().map(number).collect::<Option<_>>()?;
    let [id, parent, group, kilobytes, seconds] = fields.try_into().ok()?;
    let usage = Usage { seconds, memory: kilobytes * 1024.0 };
    Some(Process { id: id as i32, parent: parent as i32, group: group as i32, usage })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_of_ps_is_read_as_either_system_prints_it() {
        let row = ps_row("  501     1   499   2048   2:03.50").unwrap();
        assert_eq!((row.id, row.parent, row.group), (501, 1, 499));
        assert_eq!((row.usage.seconds, row.usage.memory), (123.5, 2_097_152.0));
        assert_eq!(ps_row("7 1 7 0 01:00:02").unwrap().usage.seconds, 3602.0);
        assert!(ps_row("  PID  PPID  PGID   RSS     TIME").is_none());
    }

    #[test]
    fn ps_and_the_usual_table_both_describe_this_process() {
        let ballast = std::hint::black_box(vec![1u8; 40 << 20]);
        let own_id = std::process::id() as i32;
        for table in [from_ps().unwrap(), processes()] {
            let own = table.iter().find(|process| process.id == own_id).unwrap();
            assert_eq!(own.parent as u32, std::os::unix::process::parent_id());
            assert_eq!(own.group, unsafe { libc::getpgrp() });
            assert!((40e6..400e6).contains(&own.usage.memory), "{own:?}");
            assert!(!table.iter().any(|process| process.parent == own_id), "ps lists itself");
        }
        drop(ballast);
    }
}
