//! The system's limits on this process, which the programs that it starts inherit.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Lets the stack of the next child grow to its `memory` limit in bytes, or as far as the system allows.
pub fn allow_stack(memory: f64) {
    const USUAL: u64 = 8 << 20;
    // Each new thread reserves this much too, which fails if it is more than the machine has.
    #[cfg(target_os = "linux")]
    let memory = {
        let machine = rustix::system::sysinfo();
        memory.min(machine.totalram as f64 * f64::from(machine.mem_unit) / 2.0)
    };
    let mut limit = getrlimit(Resource::Stack);
    limit.current = Some((memory as u64).max(USUAL).min(limit.maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Stack, limit);
}

/// Whatever the user's shell allows, no child leaves a file `core`.
pub fn forbid_core_files() {
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
}
