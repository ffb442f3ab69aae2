//! An input as lines of tokens, and changes to its bytes that leave the rest as it was.

use std::ops::Range;

/// An input of more bytes is large. Each reading of it takes long, and much memory.
pub const LARGE: usize = 1 << 19;

/// Some bytes of an input.
pub type Span = Range<usize>;

/// Bytes to put in the place of others.
pub type Change = (Span, Vec<u8>);

pub struct Text {
    pub bytes: Vec<u8>,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// With its line end.
    pub span: Span,
    pub tokens: Vec<Span>,
}

impl Text {
    pub fn new(bytes: &[u8]) -> Text {
        let mut at = 0;
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
            let start = at;
            let mut tokens = Vec::new();
            for run in line.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
                if !run[0].is_ascii_whitespace() {
                    tokens.push(at..at + run.len());
                }
                at += run.len();
            }
            tokens.shrink_to_fit();
            Line { span: start..at, tokens }
        });
        Text { lines: lines.collect(), bytes: bytes.into() }
    }

    pub fn get(&self, span: &Span) -> &[u8] {
        &self.bytes[span.clone()]
    }

    /// The token's value, if it is an integer written in the usual way and of up to 30 digits.
    pub fn number(&self, token: &Span) -> Option<i128> {
        let text = str::from_utf8(self.get(token)).ok().filter(|text| text.len() <= 30)?;
        let is_usual = text == "0" || !text.trim_start_matches('-').starts_with(['0', '+']);
        if is_usual { text.parse().ok() } else { None }
    }

    pub fn characters(&self, token: &Span) -> Vec<Span> {
        let is_start = |at: &usize| *at == token.start || self.bytes[*at] & 0xC0 != 0x80;
        let starts: Vec<_> = token.clone().filter(is_start).chain([token.end]).collect();
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// The text after the changes. Of two that overlap, the one that starts first prevails.
    pub fn changed(&self, mut changes: Vec<Change>) -> Vec<u8> {
        changes.sort_by_key(|(span, new)| (span.start, new.len(), usize::MAX - span.end));
        let mut bytes = Vec::new();
        let mut at = 0;
        for (span, new) in changes {
            if span.start >= at {
                bytes.extend(&self.bytes[at..span.start]);
                bytes.extend(new);
            }
            at = at.max(span.end);
        }
        bytes.extend(&self.bytes[at..]);
        bytes
    }
}

pub fn set(token: &Span, number: i128) -> Change {
    (token.clone(), number.to_string().into())
}

/// Removes the `items` that are `doomed`, each with what separates it from the survivors.
pub fn remove(items: &[Span], doomed: impl Fn(usize) -> bool) -> Vec<Change> {
    let last_survivor = (0..items.len()).rfind(|&index| !doomed(index));
    let span = |index: usize| match last_survivor {
        Some(last) if index < last => items[index].start..items[index + 1].start,
        _ if index > 0 => items[index - 1].end..items[index].end,
        _ => items[index].clone(),
    };
    (0..items.len()).filter(|&index| doomed(index)).map(|index| (span(index), Vec::new())).collect()
}
