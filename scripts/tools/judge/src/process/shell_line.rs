//! Reads a line for `sh`, as far as is needed to tell whether it needs a shell at all.

use std::env;
use std::ffi::{OsStr, OsString};

/// Before a command's words, these have `sh` run it, though it may be a builtin or a script with no `#!` line.
pub const BY_SHELL: [&str; 4] = ["sh", "-c", "\"$@\"", "sh"];
const OPERATORS: &str = "|&;<>()\n";

/// A word, or one blank or operator.
pub struct Token<'a> {
    pub text: &'a str,
    /// Whether a shell would do more with it than remove its quotes, and expand a `~/` at its start.
    needs_shell: bool,
}

/// The words of a line, or `None` if only a shell can run it.
pub fn plain_words(line: &OsStr) -> Option<Vec<OsString>> {
    let tokens = tokens(line.to_str()?.trim());
    let words: Vec<_> = tokens.iter().filter(|token| ![" ", "\t"].contains(&token.text)).collect();
    let name = words.first()?.text.split(['/', '\'', '"']).next()?;
    let sets_variable = name.contains('=');
    if sets_variable { None } else { words.iter().map(|token| token.plain_word()).collect() }
}

/// All of the line, in order.
pub fn tokens(mut line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let token =
            if is_separator(first) { Token { text: &line[..1], needs_shell: true } } else { word(line) };
        line = &line[token.text.len()..];
        tokens.push(token);
    }
    tokens
}

impl Token<'_> {
    /// What a program gets for it, if that is known with no shell.
    pub fn plain_word(&self) -> Option<OsString> {
        if self.needs_shell {
            return None;
        }
        let word = shlex::split(self.text)?.pop()?;
        match self.text.as_bytes() {
            [b'~', b'/', ..] => Some(OsString::from_iter([env::var_os("HOME")?, word[1..].into()])),
            [b'~', ..] => None,
            _ => Some(word.into()),
        }
    }
}

/// The word that opens the line.
fn word(line: &str) -> Token<'_> {
    let mut open_quote = None;
    let mut is_escaped = false;
    let mut needs_shell = false;
    for (at, character) in line.char_indices() {
        // A shell's own `echo` and `printf` read a backslash in their own way.
        needs_shell |= character == '\\' && open_quote.is_some();
        match (open_quote, character) {
            _ if is_escaped => is_escaped = false,
            (None | Some('"'), '\\') => is_escaped = true,
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            (None, _) if is_separator(character) => return Token { text: &line[..at], needs_shell },
            (None | Some('"'), '$' | '`') | (None, '*' | '?' | '[' | '{' | '!') => needs_shell = true,
            _ => {}
        }
    }
    Token { text: line, needs_shell }
}

fn is_separator(character: char) -> bool {
    character == ' ' || character == '\t' || OPERATORS.contains(character)
}

#[test]
fn only_quotes_and_the_home_folder_need_no_shell() {
    let home = env::var("HOME").unwrap();
    for (line, words) in [
        (" python3  ./a-b.py\n", vec!["python3", "./a-b.py"]),
        (r#"'$a; b' "it's" c\ d --e=1"#, vec!["$a; b", "it's", "c d", "--e=1"]),
        ("~/a.cpp '~/b'", vec![&format!("{home}/a.cpp"), "~/b"]),
    ] {
        assert_eq!(plain_words(line.as_ref()).unwrap(), words);
    }
    for line in ["A=1 a", "a | b", "a\nb", "a \"$b\"", "a *", "a # b", "~me/a", "! a", "echo '1\\n'", "a 'b"]
    {
        assert_eq!(plain_words(line.as_ref()), None, "{line}");
    }
}
