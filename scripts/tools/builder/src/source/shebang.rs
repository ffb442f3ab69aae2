//! The `#!` line of an executable source.

use crate::installed::{is_installed, is_python};
use crate::languages::{Family, Language, Words};
use judge::process::command::is_executable;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

/// The language, changed so that the `file` runs by its `#!` line if that counts.
pub fn apply(mut language: Language, file: &Path) -> Language {
    let Some(mut interpreter) = interpreter(file) else { return language };
    if language.family == Family::Python && is_python(interpreter[0].as_ref()) {
        for Words(words) in language.commands_mut() {
            words.splice(..1, interpreter.clone());
        }
        return language;
    }
    interpreter.push("{source}".into());
    Language { family: Family::Other, build: None, debug: None, run: Words(interpreter), ..language }
}

/// The line's words, if they name a program that is there. On some disks every file is executable, and Rust's
/// `#![allow(unused)]` opens in the same way.
fn interpreter(file: &Path) -> Option<Vec<String>> {
    if !is_executable(file) {
        return None;
    }
    let line = BufReader::new(File::open(file).ok()?).lines().next()?.ok()?;
    let words: Vec<_> = line.strip_prefix("#!")?.split_whitespace().collect();
    let words = match &words[..] {
        [env, "-S", rest @ ..] | [env, rest @ ..] if env.ends_with("/env") => rest,
        [path, ..] if path.starts_with('/') => &words,
        _ => return None,
    };
    if is_installed(words.first()?) {
        Some(words.iter().map(|word| word.to_string()).collect())
    } else {
        None
    }
}

/// A `#!` line loses its carriage return, which the system would take for a part of the interpreter's name.
pub fn without_carriage_return(mut bytes: Vec<u8>) -> Vec<u8> {
    let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
        bytes.remove(first_line.len() - 1);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::languages::Languages;
    use std::os::unix::fs::PermissionsExt;

    #[test]
    fn a_python_file_whose_line_names_no_python_runs_as_a_plain_script() {
        let languages =
            Languages::parse("python = { extensions = ['py'], run = 'python3 {source}' }").unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "#!/bin/sh -e\n").unwrap();
        file.as_file().set_permissions(PermissionsExt::from_mode(0o755)).unwrap();
        let language = apply(languages.named("python").unwrap().clone(), file.path());
        assert!(language.family == Family::Other);
        assert_eq!(language.run.0, ["/bin/sh", "-e", "{source}"]);
    }

    #[test]
    fn only_a_shebang_loses_its_carriage_return() {
        for (text, mended) in [
            ("#!/bin/sh\r\necho\r\n", "#!/bin/sh\necho\r\n"),
            ("#!/bin/sh\necho\r\n", "#!/bin/sh\necho\r\n"),
            ("echo\r\n", "echo\r\n"),
        ] {
            assert_eq!(without_carriage_return(text.into()), mended.as_bytes());
        }
    }
}
