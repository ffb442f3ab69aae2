//! Learns an input format from samples: the simplest layout in which all of them can be read.

use crate::shrink::budget::Budget;
use crate::shrink::format::{Count, FIRST_NUMBER, Field, Format, KEYWORDS, Length, ONCE, Section};
use crate::shrink::reading::Reader;
use crate::shrink::text::{LARGE, Span, Text};
use itertools::{Itertools, iproduct};
use std::collections::HashSet;

/// A layout has at most this many sections, and the search looks at most at so many layouts.
const MOST_SECTIONS: usize = 9;
const MOST_LAYOUTS: usize = 400;
/// The same, if a sample is large.
const FEW_LAYOUTS: usize = 10;
/// A counted list follows at most so many fields on its line.
const MOST_FIELDS_BEFORE_LIST: usize = 3;
/// A line of constant length with more tokens than this is more likely a list.
const MOST_FIELDS: usize = 8;
/// How a number can count things: `(scale, offset)`, the likeliest first.
const FORMULAS: [(i128, i128); 4] = [(1, 0), (1, -1), (2, 0), (1, 1)];

/// How much a layout may leave uncounted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Laxity {
    Nothing,
    Lists,
    Lines,
}

/// `answers` is how many lines are expected for the last sample.
pub fn learn(samples: &[&Text], answers: usize, budget: &Budget) -> Format {
    // Looking for blocks that are not there takes longest.
    let is_large = samples.iter().any(|sample| sample.bytes.len() > LARGE);
    let (layouts_left, blocks) =
        if is_large { (FEW_LAYOUTS, [false, true]) } else { (MOST_LAYOUTS, [true, false]) };
    let mut searches = iproduct!([Laxity::Nothing, Laxity::Lists, Laxity::Lines], blocks);
    let found = searches.find_map(|(laxity, has_blocks)| {
        let mut search = FormatSearch { samples, laxity, layouts_left, budget };
        search.complete(&Format { has_blocks, ..Format::default() })
    });
    let header_and_rest = || {
        let header = Format::default().extended(samples, ONCE)?;
        header.extended(samples, Length::AllBut(0))
    };
    let mut format = found.or_else(header_and_rest).unwrap_or_else(Format::loose);

    // Tests of one line look like the items of one test, but each gets an answer.
    let is_plain_list = matches!(&format.sections[..], [head, items] if head.widths.len() == 1 && items.lines == Length::Counted(FIRST_NUMBER));
    let items = samples
        .last()
        .map_or(0, |last| last.lines.iter().skip(1).filter(|line| !line.tokens.is_empty()).count());
    format.has_tests = format.has_blocks || is_plain_list && answers >= items;
    format
}

/// One search for a layout in which all the samples can be read.
struct FormatSearch<'a> {
    samples: &'a [&'a Text],
    laxity: Laxity,
    layouts_left: usize,
    budget: &'a Budget<'a>,
}

impl FormatSearch<'_> {
    /// Adds sections, depth first, until every sample is read to its end.
    fn complete(&mut self, format: &Format) -> Option<Format> {
        let samples = self.samples;
        // A block of one line is no block.
        let is_proper = !format.has_blocks || format.sections.len() > 2;
        if is_proper && samples.iter().all(|sample| Reader::new(format, sample).read_whole().is_some()) {
            return Some(format.clone());
        }
        if format.sections.len() == MOST_SECTIONS || self.budget.exhausted().is_some() {
            return None;
        }
        let mut lengths = format.counts(0).into_iter().map(Length::Counted).collect_vec();
        if self.laxity == Laxity::Lines && !format.has_blocks {
            let mut last_lines =
                samples.iter().map(|sample| sample.lines.last().map(|line| sample.get(&line.span)));
            let has_terminator = last_lines.all_equal();
            if has_terminator {
                lengths.push(Length::AllBut(1));
            }
            lengths.push(Length::AllBut(0));
        }
        let longer = lengths.into_iter().chain([ONCE]).filter_map(|lines| format.extended(samples, lines));
        // Lines of any length fit anywhere, so they are the last resort.
        let (loose, tight): (Vec<_>, Vec<_>) =
            longer.filter(|longer| longer.is_within(self.laxity)).partition(Format::ends_loosely);
        for longer in tight.iter().chain(&loose) {
            self.layouts_left = self.layouts_left.checked_sub(1)?;
            if let Some(found) = self.complete(longer) {
                return Some(found);
            }
        }
        None
    }
}

/// A line of a sample, with the reader that has come up to it.
struct Row<'r, 't> {
    reader: &'r Reader<'t>,
    line: usize,
}

impl<'t> Row<'_, 't> {
    fn tokens(&self) -> &'t [Span] {
        &self.reader.text.lines[self.line].tokens
    }

    fn words(&self) -> Vec<&'t [u8]> {
        self.tokens().iter().map(|token| self.reader.text.get(token)).collect()
    }

    /// How many characters that token has.
    fn width_at(&self, position: usize) -> usize {
        self.reader.text.characters(&self.tokens()[position]).len()
    }
}

impl Format {
    fn ends_loosely(&self) -> bool {
        self.sections.last().is_some_and(|last| last.list == Length::AllBut(0))
    }

    fn is_within(&self, laxity: Laxity) -> bool {
        self.sections.last().is_none_or(|last| match (last.lines, last.list) {
            // That would fit anything, and so explains nothing.
            (Length::AllBut(_), Length::AllBut(_)) => false,
            (_, Length::AllBut(_)) => laxity >= Laxity::Lists,
            _ => true,
        })
    }

    /// This layout and one more section, of the shape that the next `lines` of every sample share.
    fn extended<'t>(&'t self, samples: &[&'t Text], lines: Length) -> Option<Format> {
        let mut readers = Vec::new();
        for sample in samples {
            let mut reader = Reader::new(self, sample);
            if reader.read_first_block()? {
                readers.push((reader.next_lines(lines)?, reader));
            }
        }
        let rows =
            readers.iter().flat_map(|(lines, reader)| lines.clone().map(move |line| Row { reader, line }));
        let rows = rows.collect_vec();

        let (fields, list) = self.fields_and_list(&rows)?;
        let width_at =
            |position| self.count_of(&rows, position, &FORMULAS, |row| Some(row.width_at(position)));
        let widths = (0..fields).map(width_at).collect_vec();
        let may_be_commands = lines != ONCE
            && matches!(list, Length::Fixed(0) | Length::AllBut(_))
            && widths.first().is_none_or(Option::is_none);
        let keywords =
            if may_be_commands { keywords(&rows.iter().map(Row::words).collect_vec()) } else { Vec::new() };
        let mut longer = self.clone();
        longer.sections.push(Section { lines, widths, list, keywords });
        Some(longer)
    }

    /// How many fields open each of the `rows`, and how long the list after them is.
    fn fields_and_list(&self, rows: &[Row]) -> Option<(usize, Length)> {
        let (fewest, most) = rows.iter().map(|row| row.tokens().len()).minmax().into_option()?;
        for (formula, fields) in iproduct!(FORMULAS, 0..=MOST_FIELDS_BEFORE_LIST) {
            if let Some(count) =
                self.count_of(rows, fields, &[formula], |row| row.tokens().len().checked_sub(fields))
            {
                return Some((fields, Length::Counted(count)));
            }
        }
        Some(if fewest != most {
            (0, Length::AllBut(0))
        } else if most > MOST_FIELDS {
            (0, Length::Fixed(most))
        } else {
            (most, Length::Fixed(0))
        })
    }

    /// What gives the `length` on every row by one of the `formulas`. It may be among the row's first `fields`.
    fn count_of(
        &self,
        rows: &[Row],
        fields: usize,
        formulas: &[(i128, i128)],
        length: impl Fn(&Row) -> Option<usize>,
    ) -> Option<Count> {
        let lengths: Vec<_> = rows.iter().map(length).collect::<Option<_>>()?;
        // A small constant is no evidence.
        if lengths.iter().all_equal() && lengths.first() <= Some(&3) {
            return None;
        }
        let fits = |&count: &Count| {
            rows.iter().zip(&lengths).all(|(row, &length)| row.reader.value(count, row.line) == Some(length))
        };
        self.counts(fields)
            .into_iter()
            .filter(|count| formulas.contains(&(count.scale, count.offset)))
            .find(fits)
    }

    /// What could count something in the next section, whose line opens with `own_fields` fields.
    fn counts(&self, own_fields: usize) -> Vec<Count> {
        let single = self.sections.iter().enumerate().filter(|(_, section)| section.lines == ONCE);
        let sections =
            single.map(|(at, section)| (at, section.widths.len())).chain([(self.sections.len(), own_fields)]);
        // The nearest section first.
        let fields = sections.rev().flat_map(|(section, fields)| {
            (0..fields).map(move |position| Field { section, kind: 0, position })
        });
        let fields = fields.filter(|&field| !(self.has_blocks && field == Field::FIRST)).collect_vec();
        iproduct!(FORMULAS, fields).map(|((scale, offset), field)| Count { field, scale, offset }).collect()
    }
}

/// The words that the lines open with, if they are few beside what follows them.
fn keywords(lines: &[Vec<&[u8]>]) -> Vec<Vec<u8>> {
    let column = |at: usize| lines.iter().filter_map(|line| line.get(at).copied()).collect::<HashSet<_>>();
    let most_varied = (1..4).map(|at| column(at).len()).max().unwrap_or(0);
    let openings = column(0);
    let has_letters = openings.iter().any(|word| !word.iter().any(u8::is_ascii_digit));
    let shapes: HashSet<_> = lines.iter().map(|line| (line.first(), line.len())).collect();
    let tell_the_length = shapes.len() == openings.len() && !lines.iter().map(Vec::len).all_equal();
    let are_few = 2 * openings.len() <= most_varied.max(6) || has_letters || tell_the_length;
    let are_keywords = are_few && (2..=KEYWORDS).contains(&openings.len()) && most_varied > 0;
    if are_keywords { openings.into_iter().map(Vec::from).sorted_unstable().collect() } else { Vec::new() }
}
