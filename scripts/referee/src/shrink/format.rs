//! Learns an input format from samples: the simplest layout in which all of them can be read.

use super::reading::Reader;
use super::text::Text;
use itertools::{Itertools, iproduct};

/// A layout has at most this many sections, and the search looks at most at so many layouts.
const MOST_SECTIONS: usize = 9;
const MOST_LAYOUTS: usize = 400;
/// How a number can count things: `(scale, offset)`, the likeliest first.
const FORMULAS: [(i128, i128); 4] = [(1, 0), (1, -1), (2, 0), (1, 1)];

#[derive(Clone, Debug, Default)]
pub struct Format {
    pub sections: Vec<Section>,
    /// Whether the first number tells how often all the sections after the first are repeated.
    pub has_blocks: bool,
}

/// Lines of one shape: some fields, and perhaps a list after them.
#[derive(Clone, Debug)]
pub struct Section {
    pub lines: Length,
    /// For each field, what counts its characters.
    pub widths: Vec<Option<Count>>,
    pub list: Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Fixed(usize),
    Counted(Count),
    /// All that are left, but for this many.
    AllBut(usize),
}

/// `scale * field + offset`, where the field is on the latest line of its section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub field: Field,
    pub scale: i128,
    pub offset: i128,
}

/// A place in a format. All the items of a list share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Field {
    pub section: usize,
    pub position: usize,
}

/// How much a layout may leave uncounted.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Laxity {
    Nothing,
    Lists,
    Lines,
}

pub const ONCE: Length = Length::Fixed(1);

impl Format {
    /// Any lines of any tokens.
    pub fn loose() -> Format {
        let section = Section { lines: Length::AllBut(0), widths: Vec::new(), list: Length::AllBut(0) };
        Format { sections: vec![section], has_blocks: false }
    }

    pub fn learn(samples: &[&Text]) -> Format {
        let mut searches = iproduct!([Laxity::Nothing, Laxity::Lists, Laxity::Lines], [true, false]);
        let found = searches.find_map(|(laxity, has_blocks)| {
            let start = Format { sections: Vec::new(), has_blocks };
            start.completed(samples, laxity, &mut { MOST_LAYOUTS })
        });
        let header_and_rest = || {
            let header = Format::default().extended(samples, ONCE)?;
            header.extended(samples, Length::AllBut(0))
        };
        found.or_else(header_and_rest).unwrap_or_else(Format::loose)
    }

    /// Whether every line and token is counted.
    pub fn is_exact(&self) -> bool {
        self.sections
            .iter()
            .flat_map(|section| [section.lines, section.list])
            .all(|length| !matches!(length, Length::AllBut(_)))
    }

    /// Adds sections, depth first, until every sample is read to its end.
    fn completed(&self, samples: &[&Text], laxity: Laxity, budget: &mut usize) -> Option<Format> {
        // A block of one line is no block.
        let is_proper = !self.has_blocks || self.sections.len() > 2;
        if is_proper && samples.iter().all(|sample| Reader::new(self, sample).read_whole().is_some()) {
            return Some(self.clone());
        }
        if self.sections.len() == MOST_SECTIONS {
            return None;
        }
        let mut lengths = self.counts(0).into_iter().map(Length::Counted).collect_vec();
        if laxity == Laxity::Lines && !self.has_blocks {
            let last_lines =
                samples.iter().map(|sample| sample.lines.last().map(|line| sample.get(&line.span)));
            lengths.extend({ last_lines }.all_equal().then_some(Length::AllBut(1)));
            lengths.push(Length::AllBut(0));
        }
        let longer = lengths.into_iter().chain([ONCE]).filter_map(|lines| self.extended(samples, lines));
        // Lines of any length fit anywhere, so they are the last resort.
        longer.filter(|longer| longer.is_within(laxity)).sorted_by_key(Format::ends_loosely).find_map(
            |longer| {
                *budget = budget.checked_sub(1)?;
                longer.completed(samples, laxity, budget)
            },
        )
    }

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
    fn extended(&self, samples: &[&Text], lines: Length) -> Option<Format> {
        let mut rows = Vec::new();
        for sample in samples {
            let mut reader = Reader::new(self, sample);
            if reader.read_first_block()? {
                rows.push((reader.next_lines(lines)?, reader));
            }
        }
        let all_rows =
            || rows.iter().flat_map(|(lines, reader)| lines.clone().map(move |line| (line, reader)));
        // What counts `length` on every row, after `fields` fields. A small constant is no evidence.
        let count_of =
            |fields: usize, formulas: &[(i128, i128)], length: &dyn Fn(usize, &Reader) -> Option<usize>| {
                let lengths =
                    all_rows().map(|(line, reader)| length(line, reader)).collect::<Option<Vec<_>>>()?;
                let is_telling = !lengths.iter().all_equal() || lengths.first() > Some(&3);
                let mut counts = self
                    .counts(fields)
                    .into_iter()
                    .filter(|count| is_telling && formulas.contains(&(count.scale, count.offset)));
                counts.find(|&count| {
                    all_rows()
                        .zip(&lengths)
                        .all(|((line, reader), &length)| reader.value(count, line) == Some(length))
                })
            };

        let tokens = |line: usize, reader: &Reader| reader.text.lines[line].tokens.len();
        let counted_list = iproduct!(FORMULAS, 0..4).find_map(|(formula, fields)| {
            Some((
                fields,
                Length::Counted(count_of(fields, &[formula], &|line, reader| {
                    tokens(line, reader).checked_sub(fields)
                })?),
            ))
        });
        let (fewest, most) = all_rows().map(|(line, reader)| tokens(line, reader)).minmax().into_option()?;
        let (fields, list) = counted_list.unwrap_or(if fewest == most {
            (most, Length::Fixed(0))
        } else {
            (0, Length::AllBut(0))
        });
        // Beyond a few fields, a line of constant length is more likely a list.
        let (fields, list) = if fields > 8 { (0, Length::Fixed(fields)) } else { (fields, list) };

        let width = |position: usize| {
            count_of(position, &FORMULAS, &|line, reader| {
                Some(reader.text.characters(&reader.text.lines[line].tokens[position]).len())
            })
        };
        let mut longer = self.clone();
        longer.sections.push(Section { lines, widths: (0..fields).map(width).collect(), list });
        Some(longer)
    }

    /// What could count something in the next section, whose line opens with `own_fields` fields.
    fn counts(&self, own_fields: usize) -> Vec<Count> {
        let single = self.sections.iter().enumerate().filter(|(_, section)| section.lines == ONCE);
        let sections =
            single.map(|(at, section)| (at, section.widths.len())).chain([(self.sections.len(), own_fields)]);
        // The nearest section first.
        let fields = sections
            .rev()
            .flat_map(|(section, fields)| (0..fields).map(move |position| Field { section, position }));
        let fields = fields.filter(|&field| !(self.has_blocks && field == Field::FIRST)).collect_vec();
        iproduct!(FORMULAS, fields).map(|((scale, offset), field)| Count { field, scale, offset }).collect()
    }
}

impl Field {
    pub const FIRST: Field = Field { section: 0, position: 0 };
}
