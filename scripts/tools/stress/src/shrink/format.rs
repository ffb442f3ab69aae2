//! The layout of an input: its sections, their fields, and what counts them.

/// A field that takes no more words than this may hold keywords.
pub const KEYWORDS: usize = 12;
#[derive(Clone, Debug, Default)]
pub struct Format {
    pub sections: Vec<Section>,
    /// Whether the first number tells how often all the sections after the first are repeated.
    pub has_blocks: bool,
    /// Whether that number is a count of tests, which may be of one line each.
    pub has_tests: bool,
}

/// Lines of one shape: some fields, and perhaps a list after them.
#[derive(Clone, Debug)]
pub struct Section {
    pub lines: Length,
    /// For each field, what counts its characters.
    pub widths: Vec<Option<Count>>,
    pub list: Length,
    /// If its lines are commands, the words that they open with. Each kind has fields of its own.
    pub keywords: Vec<Vec<u8>>,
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
    /// For what follows a keyword, which keyword that is, from 1. Otherwise 0.
    pub kind: usize,
    pub position: usize,
}

pub const ONCE: Length = Length::Fixed(1);
pub const FIRST_NUMBER: Count = Count { field: Field::FIRST, scale: 1, offset: 0 };

impl Format {
    /// Any lines of any tokens.
    pub fn loose() -> Format {
        let any = Length::AllBut(0);
        let widths = Vec::new();
        let keywords = Vec::new();
        Format { sections: vec![Section { lines: any, widths, list: any, keywords }], ..Format::default() }
    }

    /// Whether the field counts tests or commands. Any problem allows just one of those, and their
    /// number bounds nothing.
    pub fn is_tally(&self, field: Field) -> bool {
        let counts_commands = |section: &Section| {
            section.has_commands() && section.lines == Length::Counted(Count { field, scale: 1, offset: 0 })
        };
        let counts_more = |section: &Section| {
            let is_by_it = |length| matches!(length, Length::Counted(count) if count.field == field);
            is_by_it(section.list) || is_by_it(section.lines) && !counts_commands(section)
        };
        let has_keywords =
            self.sections.iter().any(|section| counts_commands(section) && !section.keywords.is_empty());
        self.has_tests && field == Field::FIRST || has_keywords && !self.sections.iter().any(counts_more)
    }

    /// Whether every line and token is counted.
    pub fn is_exact(&self) -> bool {
        self.sections
            .iter()
            .flat_map(|section| [section.lines, section.list])
            .all(|length| !matches!(length, Length::AllBut(_)))
    }
}

impl Section {
    /// Uncounted tokens on several lines are commands too, though what they open with is unknown.
    pub fn has_commands(&self) -> bool {
        self.lines != ONCE && (!self.keywords.is_empty() || self.list == Length::AllBut(0))
    }
}

impl Field {
    pub const FIRST: Field = Field { section: 0, kind: 0, position: 0 };
}
