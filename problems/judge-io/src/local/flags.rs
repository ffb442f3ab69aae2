//! The programs' command line.

use super::super::Io;
use std::process::exit;

/// The flags given.
#[derive(Default)]
pub struct Flags {
    pub explain: bool,
    pub secret: Option<i128>,
    pub judge: Option<String>,
}

impl Io {
    /// Reads the command line, allowing those flags that begin a line of `help`.
    pub fn flags(&self, help: &str, version: &str) -> Flags {
        let mut flags = Flags::default();
        let mut arguments = std::env::args_os().skip(1).map(|a| a.to_string_lossy().into_owned());
        while let Some(argument) = arguments.next() {
            let mut halves = argument.splitn(2, '=');
            let (name, attached) = (halves.next().unwrap_or(""), halves.next());
            let listed = help.lines().any(|line| line.split_whitespace().next() == Some(name));
            let mut value = || {
                let value = attached.map(String::from).or_else(|| arguments.next());
                value.unwrap_or_else(|| self.fail(format!("{} needs a value", name)))
            };
            let repeated = match (name, attached) {
                ("--help", None) | ("-h", None) => self.print_and_exit(help),
                ("--version", None) => self.print_and_exit(&format!("{} {}", self.program, version)),
                ("--explain", None) if listed => std::mem::replace(&mut flags.explain, true),
                ("--secret", _) if listed => flags.secret.replace(self.secret(&value())).is_some(),
                ("--judge", _) if listed => flags.judge.replace(value()).is_some(),
                _ => self.fail(format!("unknown argument {:?}; see --help", argument)),
            };
            if repeated {
                self.fail(format!("{} is given twice", name));
            }
        }
        flags
    }

    /// Refuses the question just read unless `secret` lies in `1..=max`.
    pub fn check_secret(&self, secret: Option<i128>, max: i128) {
        if let Some(secret) = secret.filter(|secret| !(1..=max).contains(secret)) {
            self.refuse(format!("--secret must be in 1..{}, found {}", max, secret));
        }
    }

    fn secret(&self, text: &str) -> i128 {
        let error = || format!("--secret: expected an integer in 1..2^64, found {:?}", text);
        text.parse().unwrap_or_else(|_| self.fail(error()))
    }

    fn print_and_exit(&self, text: &str) -> ! {
        self.print(text);
        self.flush();
        exit(0)
    }
}
