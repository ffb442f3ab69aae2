//! The command and every process that it starts: what they use together, and ending them all.

use crate::reap::{reap, Usage};
use std::fs;
use std::process::{Command, ExitStatus, Stdio};

pub struct Family {
    /// The command's id, which is also its process group's.
    leader: i32,
    pub status: Option<ExitStatus>,
    reaped: Usage,
}

struct Process {
    id: i32,
    parent: i32,
    group: i32,
    usage: Usage,
}

/// Makes orphans our children, so that leaving the process group is no escape. Only Linux can.
pub fn adopt_orphans() {
    // SAFETY: no pointer is passed.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1)
    };
}

impl Family {
    pub fn new(leader: u32) -> Family {
        Family { leader: leader as i32, status: None, reaped: Usage::default() }
    }

    /// Collects the members that have ended. Returns whether any child still runs.
    pub fn collect(&mut self) -> bool {
        while let Some((id, status, usage)) = reap(libc::WNOHANG) {
            if id == 0 {
                return true;
            }
            if id == self.leader {
                self.status = Some(status);
            }
            self.reaped.seconds += usage.seconds;
            self.reaped.memory = self.reaped.memory.max(usage.memory);
        }
        false
    }

    /// The processor time so far and the memory in use now, of all members together.
    pub fn sample(&self) -> Usage {
        self.members().iter().fold(Usage { memory: 0.0, ..self.reaped }, |sum, member| Usage {
            seconds: sum.seconds + member.usage.seconds,
            memory: sum.memory + member.usage.memory,
        })
    }

    /// Kills every member. Returns their total time and the largest one's peak memory.
    pub fn end(&mut self) -> Usage {
        // SAFETY: no pointer is passed.
        let kill = |id| unsafe { libc::kill(id, libc::SIGKILL) };
        while self.collect() {
            let members = self.members();
            kill(-self.leader);
            for member in members {
                kill(member.id);
            }
        }
        kill(-self.leader);
        self.reaped
    }

    fn members(&self) -> Vec<Process> {
        let mut others = if cfg!(target_os = "linux") { from_proc() } else { from_ps() }.unwrap_or_default();
        let (mut members, mut ids) = (Vec::new(), vec![std::process::id() as i32]);
        while let Some(i) =
            others.iter().position(|other| other.group == self.leader || ids.contains(&other.parent))
        {
            ids.push(others[i].id);
            members.push(others.swap_remove(i));
        }
        members
    }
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
    let number =
        |text: &str| text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    let process = |line: &str| {
        let fields: Vec<f64> = line.split_whitespace().map(number).collect::<Option<_>>()?;
        let [id, parent, group, kilobytes, seconds] = fields.try_into().ok()?;
        let usage = Usage { seconds, memory: kilobytes * 1024.0 };
        Some(Process { id: id as i32, parent: parent as i32, group: group as i32, usage })
    };
    Some(table.lines().filter_map(process).filter(|process| process.id != own_id).collect())
}
