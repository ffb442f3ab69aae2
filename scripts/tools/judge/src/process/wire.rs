//! What the referee and its workers say to each other.
//!
//! A job goes out in one frame. The programs' output comes back in frames as it is printed,
//! and then one frame says how they ended.

use nanoserde::{DeBin, SerBin};
use std::io::{Read, Result, Write};

/// Bytes in a megabyte.
pub const MB: f64 = (1 << 20) as f64;

/// What a frame holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    /// A [`Job`] with its [`Start`], or a [`Reply`].
    Message,
    /// What the program at this place in the job has printed.
    Output(usize),
    Errors(usize),
}

/// A tag is sent as its place here.
const TAGS: [Tag; 5] = [Tag::Message, Tag::Output(0), Tag::Errors(0), Tag::Output(1), Tag::Errors(1)];

#[derive(Clone, Copy, Debug, DeBin, SerBin)]
pub struct Limits {
    /// Processor time.
    pub seconds: f64,
    /// Wall time: the time in which it runs or sleeps.
    pub wall_seconds: f64,
    /// Bytes resident at once.
    pub memory: f64,
    /// Bytes on each stream, or on the two together.
    pub output: u64,
    pub joins_streams: bool,
}

impl Limits {
    /// The same, with at most that much time of either kind.
    pub fn within(self, seconds: f64) -> Limits {
        Limits { seconds: self.seconds.min(seconds), wall_seconds: self.wall_seconds.min(seconds), ..self }
    }
}

/// How to start one program.
#[derive(Clone, DeBin, SerBin)]
pub struct Launch {
    pub words: Vec<Vec<u8>>,
    /// Whether `sh` should try the words if the system cannot run them.
    pub or_shell: bool,
    /// Where it runs, if not in the current folder.
    pub folder: Option<Vec<u8>>,
    /// What it gets beside the worker's environment. Any at all makes the start slower.
    pub variables: Vec<(String, String)>,
    /// A folder's path that is left out of its standard error.
    pub mirror: Option<String>,
    /// Whether its output goes to a file, so that no file may grow far past the limit on output.
    pub writes_file: bool,
    /// For a Python source, which of the words is its script.
    pub python_script: Option<usize>,
    pub limits: Limits,
}

impl Launch {
    /// Whether the two have the same folder, variables and system's limits.
    pub fn has_surroundings_of(&self, other: &Launch) -> bool {
        let file_limit = |launch: &Launch| if launch.writes_file { launch.limits.output } else { 0 };
        self.folder == other.folder
            && self.variables == other.variables
            && self.limits.memory == other.limits.memory
            && file_limit(self) == file_limit(other)
    }
}

/// How a Python source is started. Any other program starts afresh.
#[derive(Clone, Copy, PartialEq, DeBin, SerBin)]
pub enum Start {
    Afresh,
    /// From an interpreter that is already running.
    Forked,
}

#[derive(DeBin, SerBin)]
pub enum Job {
    /// The program reads the file `input`.
    Alone { program: Launch, input: Vec<u8> },
    /// Each reads what the other prints.
    Dialogue { solution: Launch, interactor: Launch, rules: InteractorRules },
}

/// How a dialogue is conducted.
#[derive(Clone, Copy, DeBin, SerBin)]
pub struct InteractorRules {
    /// The interactor's status when it is content.
    pub accepted: i32,
    /// Whether the interactor may be shown the end of its input while the solution still runs.
    pub may_tell_early: bool,
}

#[derive(DeBin, SerBin)]
pub enum Reply {
    Ended {
        /// The figures for each program of the job, in its order.
        all_stats: Vec<RunStats>,
        /// The scripts that were started afresh, as they could not be forked.
        unforked: Vec<String>,
    },
    CannotRun(String),
}

/// A limit that a program broke.
#[derive(Clone, Copy, Debug, PartialEq, DeBin, SerBin)]
pub enum LimitExceeded {
    Memory,
    Output,
    Errors,
    Streams,
    Seconds,
    WallTime,
    /// It kept the interactor answering for all of that one's time.
    Dialogue,
}

#[derive(Clone, Copy, Debug, PartialEq, DeBin, SerBin)]
pub enum Exit {
    Status(i32),
    Signal(i32),
    Exceeded(LimitExceeded),
    /// Ended by the worker, because the other side of the dialogue had failed.
    CutShort,
}

#[derive(Clone, Copy, DeBin, SerBin)]
pub struct RunStats {
    pub exit: Exit,
    /// Processor time.
    pub seconds: f64,
    /// Peak resident bytes.
    pub memory: f64,
    /// In a dialogue, whether the other side has read any of its output.
    pub was_read: bool,
    /// In a dialogue, whether the interactor was shown the end of its input while the solution still ran.
    pub closed_early: bool,
    /// In a dialogue, whether neither side had anything to say or to read when the solution ended.
    pub was_stalled: bool,
}

pub fn write_frame(to: &mut impl Write, tag: Tag, bytes: &[u8]) -> Result<()> {
    let place = TAGS.iter().position(|&other| other == tag).unwrap_or_default();
    to.write_all(&[place as u8])?;
    to.write_all(&(bytes.len() as u32).to_le_bytes())?;
    to.write_all(bytes)
}

pub fn read_frame(from: &mut impl Read) -> Result<(Tag, Vec<u8>)> {
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [place, length @ ..] = head;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut bytes)?;
    Ok((TAGS[usize::from(place)], bytes))
}
