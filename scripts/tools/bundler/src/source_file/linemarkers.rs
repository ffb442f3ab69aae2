//! Reads from a preprocessor's output which file each `#include` opened.
//!
//! A linemarker is `# LINE "FILE" FLAG...`. The flag 1 enters a file, and 2 returns to one.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use workspace::build::source::lexing;

/// One time that a file was opened.
#[derive(Default)]
pub struct Inclusion {
    pub file: PathBuf,
    /// The line of its `#include`, by counting the output's. After a raw string, Clang's count is too high.
    pub counted_line: usize,
    /// The line at which its includer goes on. That is the next one, but Clang never goes past the last.
    pub resumed_line: usize,
    /// Whether it gave any code or macro. It gives none once its guard is defined.
    pub has_effect: bool,
    pub children: Vec<Inclusion>,
}

/// The tree for the main `file`, from the output of `-E -dD`.
pub fn parse(file: PathBuf, output: &[u8]) -> Inclusion {
    let mut current = Inclusion { file, ..Inclusion::default() };
    let mut parents = Vec::<Inclusion>::new();
    let code = lexing::code_only(output);
    let mut next_line = 1;
    for (text, code) in output.split(|&byte| byte == b'\n').zip(code.split(|&byte| byte == b'\n')) {
        let Some((line, file, flag)) = code.starts_with(b"# ").then(|| linemarker(text)).flatten() else {
            current.has_effect |= !text.trim_ascii().is_empty();
            next_line += 1;
            continue;
        };
        if flag == Some(b'1') {
            parents.push(std::mem::replace(
                &mut current,
                Inclusion { file, counted_line: next_line, ..Inclusion::default() },
            ));
        } else if let Some(parent) = parents.pop_if(|_| flag == Some(b'2')) {
            let child = Inclusion { resumed_line: line, ..std::mem::replace(&mut current, parent) };
            current.has_effect |= child.has_effect;
            // `<built-in>` and `<command-line>` are no files.
            if [&file, &child.file].iter().all(|name| !name.to_string_lossy().starts_with('<')) {
                current.children.push(child);
            }
        }
        next_line = line;
    }
    current
}

/// Its line, its file and its first flag.
fn linemarker(text: &[u8]) -> Option<(usize, PathBuf, Option<u8>)> {
    let open = text.iter().position(|&byte| byte == b'"')?;
    let close = text.iter().rposition(|&byte| byte == b'"')?;
    let line = str::from_utf8(&text[1..open]).ok()?.trim().parse().ok()?;
    let mut name = Vec::new();
    let mut rest = text.get(open + 1..close)?;
    loop {
        let (byte, length) = match *rest {
            [b'\\', high @ b'0'..=b'3', middle, low, ..] => {
                ((high & 7) << 6 | (middle & 7) << 3 | low & 7, 4)
            }
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
            [] => return Some((line, OsString::from_vec(name).into(), text.get(close + 2).copied())),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}

#[test]
fn a_files_name_is_unescaped() {
    assert_eq!(linemarker(br#"# 7 "a\"b\\\303\251" 2 3"#), Some((7, "a\"b\\é".into(), Some(b'2'))));
}
