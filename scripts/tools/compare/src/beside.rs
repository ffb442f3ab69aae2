//! Shows a short output whole, beside the expected one.

use super::{CONTEXT, Rules, decode, escaped, lines};
use itertools::Itertools;

/// An output is short if it has at most this many lines, of at most this many bytes.
const MOST_LINES: usize = 8;
const WIDEST: usize = 48;

impl Rules {
    /// Two columns, with a mark before each line that differs. Empty unless both outputs are short,
    /// and there is more to them than the first difference shows.
    pub fn side_by_side(&self, expected: &[u8], found: &[u8]) -> String {
        let expected = decode(expected);
        let rows = lines(&expected).zip_longest(lines(found)).take(MOST_LINES + 1);
        let rows = rows.map(|row| row.or_default()).collect_vec();
        let widest = rows.iter().map(|(left, right)| left.len().max(right.len())).max().unwrap_or(0);
        let is_shown_already = rows.len() <= 1 && widest <= CONTEXT && !self.ignore_space;
        if rows.len() > MOST_LINES || widest > WIDEST || is_shown_already {
            return String::new();
        }

        let mut table = vec![(' ', "expected".to_string(), "found".to_string())];
        for (left, right) in rows {
            let mark = if self.difference(left, right).is_some() { '>' } else { ' ' };
            table.push((mark, escaped(left), escaped(right)));
        }
        let width = table.iter().map(|(_, left, _)| left.chars().count()).max().unwrap_or(0);
        let line =
            |(mark, left, right)| format!("{mark} {left:width$} | {right}").trim_end().to_string() + "\n";
        table.into_iter().map(line).collect()
    }
}
