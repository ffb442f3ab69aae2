//! What every tool needs, whatever its job. It is a part of the referee, and no stable interface.

pub mod child;
pub mod console;
pub mod files;
pub mod foreground;
pub mod shell;
pub mod shutdown;
pub mod signals;
pub mod text;
