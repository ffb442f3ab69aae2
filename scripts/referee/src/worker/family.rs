//! A program and every process that it starts: what they use together, and ending them all.

use super::pause;
use super::reap::{self, Usage};
use super::table::{self, Process};
use std::process::ExitStatus;

/// The running families: a program's, then perhaps an interactor's. Dropping them ends them.
#[derive(Default)]
pub struct Families(Vec<Family>);

#[derive(Default)]
struct Family {
    /// The program's id, which is also its process group's.
    leader: i32,
    status: Option<ExitStatus>,
    /// The total time of the members that have ended, and the largest one's peak memory.
    reaped: Usage,
    /// The highest totals that a sample has shown.
    sampled: Usage,
    ended: bool,
}

/// Makes orphans our children, so that leaving the process group is no escape. Only Linux can.
pub fn adopt_orphans() {
    // SAFETY: no pointer is passed.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1)
    };
}

impl Families {
    pub fn add(&mut self, leader: u32) {
        pause::set_group(self.0.len(), leader as i32);
        self.0.push(Family { leader: leader as i32, ..Family::default() });
    }

    /// How the program itself ended, if it has.
    pub fn status(&self, index: usize) -> Option<ExitStatus> {
        self.0[index].status
    }

    /// The processor time and the peak memory of a whole family.
    pub fn usage(&self, index: usize) -> Usage {
        higher(self.0[index].reaped, self.0[index].sampled)
    }

    /// Collects the members that have ended. Returns whether any child still runs.
    pub fn collect(&mut self) -> bool {
        while let Some(id) = reap::peek() {
            if id == 0 {
                return true;
            }
            // SAFETY: no pointer is passed.
            let index = self.led_by(id).or(self.led_by(unsafe { libc::getpgid(id) })).unwrap_or(0);
            let (family, (status, usage)) = (&mut self.0[index], reap::reap(id));
            if id == family.leader {
                family.status = Some(status);
            }
            family.reaped.seconds += usage.seconds;
            family.reaped.memory = family.reaped.memory.max(usage.memory);
        }
        false
    }

    /// Measures the members that still run.
    pub fn sample(&mut self) {
        let members = self.members(table::processes());
        for (family, members) in self.0.iter_mut().zip(members) {
            let seconds = members.iter().map(|member| member.usage.seconds).sum::<f64>();
            let memory = members.iter().map(|member| member.usage.memory).sum();
            family.sampled =
                higher(family.sampled, Usage { seconds: family.reaped.seconds + seconds, memory });
        }
    }

    /// Kills every member of one family, and waits until they are gone.
    pub fn end(&mut self, index: usize) {
        if std::mem::replace(&mut self.0[index].ended, true) {
            return;
        }
        // SAFETY: no pointer is passed.
        let kill = |id| unsafe { libc::kill(id, libc::SIGKILL) };
        let leader = self.0[index].leader;
        while self.collect() {
            let members = self.members(table::processes()).swap_remove(index);
            if members.is_empty() && self.status(index).is_some() {
                break;
            }
            kill(-leader);
            for member in members {
                kill(member.id);
            }
        }
        kill(-leader);
        pause::set_group(index, 0);
    }

    fn led_by(&self, leader: i32) -> Option<usize> {
        self.0.iter().position(|family| family.leader == leader)
    }

    /// Each family's processes: its group and all their descendants. An orphan that has left its
    /// group goes to the first family.
    fn members(&self, mut others: Vec<Process>) -> Vec<Vec<Process>> {
        let own_id = std::process::id() as i32;
        let mut members: Vec<Vec<Process>> = self.0.iter().map(|_| Vec::new()).collect();
        loop {
            let family_of = |process: &Process| {
                let has_parent =
                    |family: &Vec<Process>| family.iter().any(|other| other.id == process.parent);
                let orphan = (process.parent == own_id).then_some(0);
                let by_group = self.led_by(process.id).or(self.led_by(process.group));
                by_group.or_else(|| members.iter().position(has_parent)).or(orphan)
            };
            let next = others.iter().enumerate().find_map(|(at, process)| Some((at, family_of(process)?)));
            let Some((at, index)) = next else { return members };
            members[index].push(others.swap_remove(at));
        }
    }
}

impl Drop for Families {
    fn drop(&mut self) {
        (0..self.0.len()).for_each(|index| self.end(index));
        // An interactor's orphans may have come to the first family after its end.
        while self.collect() {
            self.0[0].ended = false;
            self.end(0);
        }
    }
}

fn higher(a: Usage, b: Usage) -> Usage {
    Usage { seconds: a.seconds.max(b.seconds), memory: a.memory.max(b.memory) }
}
