//! Reads a text in a format: which field each token fills, and which lists each number counts.

use crate::shrink::format::{Count, FIRST_NUMBER, Field, Format, Length};
use crate::shrink::text::{Span, Text};
use std::ops::Range;

#[derive(Default)]
pub struct Reading {
    pub tokens: Vec<Token>,
    pub lists: Vec<List>,
}

pub struct Token {
    pub span: Span,
    pub field: Field,
    /// Its value, unless it is a word. A keyword is one, and so are digits whose width is counted.
    pub number: Option<i128>,
    pub line: usize,
    /// The block that it is in, from 1; or 0 outside any.
    pub block: usize,
    pub counts_something: bool,
    pub has_counted_width: bool,
    pub is_keyword: bool,
}

/// Blocks, lines, tokens or characters in a row.
pub struct List {
    pub items: Vec<Span>,
    /// The token that counts them, and how many items each of its units stands for.
    pub count: Option<(usize, usize)>,
}

pub struct Reader<'a> {
    format: &'a Format,
    pub text: &'a Text,
    reading: Reading,
    /// The next line, and the block that it is in.
    at: usize,
    block: usize,
    /// For each section read so far, its latest line and that line's first token.
    latest: Vec<(usize, usize)>,
}

impl<'a> Reader<'a> {
    pub fn new(format: &'a Format, text: &'a Text) -> Reader<'a> {
        Reader {
            format,
            text,
            reading: Reading::default(),
            at: 0,
            block: 0,
            latest: vec![(0, 0); format.sections.len()],
        }
    }

    /// The reading, if the text is in the format and only blank lines follow.
    pub fn read_whole(mut self) -> Option<Reading> {
        let sections = self.format.sections.len();
        if self.format.has_blocks {
            self.read_sections(0..1)?;
            let list = self.reading.lists.len();
            let mut items = Vec::new();
            for _ in 0..self.value(FIRST_NUMBER, 0)? {
                let start = self.text.lines.get(self.at)?.span.start;
                self.block += 1;
                self.read_sections(1..sections)?;
                items.push(start..self.text.lines[self.at - 1].span.end);
            }
            // The blocks come before the lists that they hold.
            self.add_list(items, Length::Counted(FIRST_NUMBER));
            self.reading.lists[list..].rotate_right(1);
        } else {
            self.read_sections(0..sections)?;
        }
        let is_all_read = self.text.lines[self.at..].iter().all(|line| line.tokens.is_empty());
        if is_all_read { Some(self.reading) } else { None }
    }

    /// Reads each section once. Returns whether the text has a first block to read them in.
    pub fn read_first_block(&mut self) -> Option<bool> {
        let sections = self.format.sections.len();
        self.read_sections(0..sections.min(1))?;
        if self.format.has_blocks && sections > 0 && self.value(FIRST_NUMBER, 0)? == 0 {
            return Some(false);
        }
        self.read_sections(1..sections).map(|()| true)
    }

    /// The numbers of the next lines, if there are enough.
    pub fn next_lines(&self, length: Length) -> Option<Range<usize>> {
        let count = self.length(length, self.text.lines.len() - self.at, self.at)?;
        Some(self.at..self.at + count)
    }

    /// What `count` comes to. A field of a section that is not yet in the format is on `line`.
    pub fn value(&self, count: Count, line: usize) -> Option<usize> {
        let line = self.latest.get(count.field.section).map_or(line, |&(line, _)| line);
        let number = self.text.number(self.text.lines.get(line)?.tokens.get(count.field.position)?)?;
        // Whatever is counted takes a byte at least.
        usize::try_from(count.scale * number + count.offset)
            .ok()
            .filter(|&value| value <= self.text.bytes.len())
    }

    /// What `length` comes to, if that is no more than are `left`.
    fn length(&self, length: Length, left: usize, line: usize) -> Option<usize> {
        let length = match length {
            Length::Fixed(length) => length,
            Length::Counted(count) => self.value(count, line)?,
            Length::AllBut(spared) => left.checked_sub(spared)?,
        };
        if length <= left { Some(length) } else { None }
    }

    fn read_sections(&mut self, sections: Range<usize>) -> Option<()> {
        for section in sections {
            let length = self.format.sections[section].lines;
            let lines = self.next_lines(length)?;
            self.add_list(
                self.text.lines[lines.clone()].iter().map(|line| line.span.clone()).collect(),
                length,
            );
            self.at = lines.end;
            lines.into_iter().try_for_each(|line| self.read_line(section, line))?;
        }
        Some(())
    }

    fn read_line(&mut self, section: usize, line: usize) -> Option<()> {
        let shape = &self.format.sections[section];
        let spans = &self.text.lines[line].tokens;
        let (fields, items) = spans.split_at_checked(shape.widths.len())?;
        let is_command = shape.has_commands();
        let opening = spans.first().map(|span| self.text.get(span));
        let kind =
            shape.keywords.iter().position(|keyword| Some(&keyword[..]) == opening).map_or(0, |at| at + 1);
        // The items of a list share a field. So does the tail of a long command.
        let last_field = if is_command { fields.len().max(4) } else { fields.len() };
        self.latest[section] = (line, self.reading.tokens.len());
        for (position, span) in spans.iter().enumerate() {
            let has_counted_width = shape.widths.get(position).is_some_and(Option::is_some);
            let is_keyword = position == 0 && !shape.keywords.is_empty();
            self.reading.tokens.push(Token {
                span: span.clone(),
                field: Field {
                    section,
                    kind: if is_keyword { 0 } else { kind },
                    position: position.min(last_field),
                },
                number: if has_counted_width || is_keyword { None } else { self.text.number(span) },
                line,
                block: self.block,
                counts_something: false,
                has_counted_width,
                is_keyword,
            });
        }
        for (span, width) in fields.iter().zip(&shape.widths) {
            if let &Some(width) = width {
                let characters = self.text.characters(span);
                if self.value(width, line)? != characters.len() {
                    return None;
                }
                self.add_list(characters, Length::Counted(width));
            }
        }
        if self.length(shape.list, items.len(), line)? != items.len() {
            return None;
        }
        if !is_command {
            self.add_list(items.into(), shape.list);
        }
        Some(())
    }

    fn add_list(&mut self, items: Vec<Span>, length: Length) {
        let count = match length {
            Length::Fixed(_) => return,
            Length::AllBut(_) => None,
            Length::Counted(Count { field, scale, .. }) => {
                let token = self.latest[field.section].1 + field.position;
                self.reading.tokens[token].counts_something = true;
                Some((token, scale as usize))
            }
        };
        self.reading.lists.push(List { items, count });
    }
}
