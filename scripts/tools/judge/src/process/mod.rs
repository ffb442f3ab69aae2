//! Runs programs within limits, and leaves nothing behind.
//!
//! A `pool` has several `runner`s. Each is the handle on a `worker` process, which starts and watches
//! the programs. The two talk as `wire` says.

pub mod anchor;
pub mod command;
pub mod pool;
pub mod python_hook;
pub mod resources;
pub mod runner;
pub mod shell_line;
pub mod wire;
pub mod worker;
