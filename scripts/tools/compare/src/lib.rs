//! Compares outputs, and says where they first differ.

mod beside;
mod kattis;

pub use self::kattis::Kattis;
use itertools::{EitherOrBoth, Itertools, iproduct};
use memchr::{memchr_iter, memchr2, memrchr, memrchr3};
use std::iter::{from_fn, repeat};
use support::text::decode;

/// The most bytes shown on each side of a difference.
const CONTEXT: usize = 26;
/// Numbers that are further apart than these are plainly different.
const USUAL_TOLERANCES: [f64; 2] = [1e-6, 1e-4];

/// What may differ, beyond line-end style, trailing blanks and the expected file's encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub ignore_space: bool,
    /// A package's rules, which the others loosen.
    pub kattis: Option<Kattis>,
}

/// Where two outputs part, with an excerpt of each.
struct Difference(String, String, String);

impl Rules {
    /// The first difference that these rules do not allow, described in three lines.
    pub fn difference(&self, expected: &[u8], found: &[u8]) -> Option<String> {
        let expected = decode(expected);
        let Difference(place, expected, found) = match self.kattis {
            _ if self.ignore_space => self.by_token(&expected, found),
            Some(kattis) => self.by_token(&expected, found).or_else(|| kattis.by_spacing(&expected, found)),
            None => self.by_line(&expected, found),
        }?;
        Some(format!("{place}\n  expected {expected}\n  found    {found}"))
    }

    /// For outputs that differ: a line that names the options under which they would not, or nothing.
    pub fn advice(&self, expected: &[u8], found: &[u8]) -> String {
        if self.kattis.is_some() {
            return String::new();
        }
        let expected = decode(expected);
        let same = common_tokens(&expected, found);
        if self.first_differ_in_close_integers(&expected[same..], &found[same..]) {
            return "\nnote: two integers must be equal under any --tolerance, and Rust prints a whole f64 with no point; \
                    print it with {:.9}"
                .into();
        }
        let mut tolerances = vec![None];
        if self.tolerance.is_none() {
            tolerances.extend(USUAL_TOLERANCES.map(Some));
        }
        let choices = iproduct!(tolerances, [false, true], [false, true]);
        for (tolerance, ignore_space, ignore_case) in choices.skip(1) {
            let looser = Rules {
                tolerance: tolerance.or(self.tolerance),
                ignore_case: ignore_case || self.ignore_case,
                ignore_space: ignore_space || self.ignore_space,
                kattis: None,
            };
            if looser.difference(&expected[same..], &found[same..]).is_none() {
                let mut allowed = Vec::new();
                if ignore_case {
                    allowed.push(("letter case", "--ignore-case".into()));
                }
                if ignore_space {
                    allowed.push(("spacing", "--ignore-space".into()));
                }
                if let Some(tolerance) = tolerance {
                    allowed.push(("rounding", format!("--tolerance {tolerance:e}")));
                }
                let (what, options): (Vec<_>, Vec<_>) = allowed.into_iter().unzip();
                let ending = if what.len() == 1 { "s" } else { "" };
                let what = what.join(" and ");
                let options = options.join(" ");
                return format!("\nnote: only {what} differ{ending}, which {options} allow{ending}");
            }
        }
        String::new()
    }

    /// Whether the first tokens that disagree would pass if either had a decimal point.
    fn first_differ_in_close_integers(&self, expected: &[u8], found: &[u8]) -> bool {
        let Some(tolerance) = self.tolerance else { return false };
        let first =
            tokens(expected).zip(tokens(found)).find(|(expected, found)| !self.agree(expected, found));
        first.is_some_and(|(expected, found)| close(expected, &[found, b"."].concat(), tolerance))
    }

    fn by_line(&self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        let expected = split_tail(expected).0;
        let found = split_tail(found).0;
        let same = memrchr(b'\n', &expected[..common_length(expected, found)]).map_or(0, |end| end + 1);
        (1..).zip(lines(&expected[same..]).zip_longest(lines(&found[same..]))).find_map(|(line, pair)| {
            let (place, expected_at, found_at) = match pair {
                EitherOrBoth::Both(expected, found) => {
                    let (token, expected_at, found_at) = self.mismatch(expected, found)?;
                    (format!(", token {token}"), expected_at, found_at)
                }
                EitherOrBoth::Left(_) if line == 1 => (": no output".to_string(), 0, 0),
                EitherOrBoth::Left(_) => (" is missing".to_string(), 0, 0),
                EitherOrBoth::Right(_) => (" is extra".to_string(), 0, 0),
            };
            let line = count_lines(&expected[..same]) + line;
            let (expected, found) = pair.left_and_right();
            Some(Difference(
                format!("line {line}{place}"),
                excerpt(expected, expected_at),
                excerpt(found, found_at),
            ))
        })
    }

    fn by_token(&self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        let same = common_tokens(expected, found);
        (1..).zip(tokens(&expected[same..]).zip_longest(tokens(&found[same..]))).find_map(|(token, pair)| {
            let (place, at) = match pair {
                EitherOrBoth::Both(expected, found) if self.agree(expected, found) => return None,
                EitherOrBoth::Both(expected, found) => ("", common_length(expected, found)),
                EitherOrBoth::Left(_) => (" is missing", 0),
                EitherOrBoth::Right(_) => (" is extra", 0),
            };
            let token = tokens(&expected[..same]).count() + token;
            let (expected, found) = pair.left_and_right();
            Some(Difference(format!("token {token}{place}"), excerpt(expected, at), excerpt(found, at)))
        })
    }

    /// The number of the first token that differs, and the byte in each line where it does.
    fn mismatch(&self, expected: &[u8], found: &[u8]) -> Option<(usize, usize, usize)> {
        if expected == found {
            return None;
        }
        let skipped = &expected[..common_tokens(expected, found)];
        let mut token = 1;
        let mut expected_at = skipped.len();
        let mut found_at = skipped.len();
        for (expected, found) in pieces(&expected[expected_at..])
            .zip(pieces(&found[found_at..]))
            .take_while(|(a, b)| a.len() + b.len() > 0)
        {
            let (a, a_blank) = split_tail(expected);
            let (b, b_blank) = split_tail(found);
            let agree = self.agree(a, b);
            if !agree || a_blank != b_blank {
                let same = common_length(expected, found);
                return Some((
                    tokens(skipped).count() + token + usize::from(agree && !a.is_empty()),
                    expected_at + same,
                    found_at + same,
                ));
            }
            token += usize::from(!a.is_empty());
            expected_at += expected.len();
            found_at += found.len();
        }
        None
    }

    fn agree(&self, expected: &[u8], found: &[u8]) -> bool {
        let lower_case = |token| {
            str::from_utf8(token)
                .map_or_else(|_| token.to_ascii_lowercase(), |text| text.to_lowercase().into())
        };
        expected == found
            || self.kattis.is_some_and(|kattis| kattis.agree(expected, found))
            || self.ignore_case && lower_case(expected) == lower_case(found)
            || self.tolerance.is_some_and(|tolerance| close(expected, found, tolerance))
    }
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Splits off the blanks and line ends that close `text`.
fn split_tail(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().rposition(|byte| !b" \t\r\n".contains(byte)).map_or(0, |i| i + 1))
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = split_tail(text).0;
    from_fn(move || {
        let line = &rest[..memchr2(b'\r', b'\n', rest).or(rest.len().checked_sub(1))? + 1];
        let crlf = rest[line.len() - 1..].starts_with(b"\r\n");
        rest = &rest[line.len() + usize::from(crlf)..];
        Some(split_tail(line).0)
    })
}

/// How many line ends there are, of any style.
fn count_lines(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// Each token with the blank after it, then nothing for ever. A further blank is a piece of its own.
fn pieces(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split_inclusive(is_blank).chain(repeat(&[][..]))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn common_length(a: &[u8], b: &[u8]) -> usize {
    // Whole blocks are compared far faster than their bytes.
    const BLOCK: usize = 4096;
    let start = BLOCK * a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes the two share at their start, up to the last token that may differ.
fn common_tokens(a: &[u8], b: &[u8]) -> usize {
    memrchr3(b' ', b'\t', b'\n', &a[..common_length(a, b)]).map_or(0, |blank| blank + 1)
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

fn close(expected: &[u8], found: &[u8], tolerance: f64) -> bool {
    let (Some(a), Some(b)) = (number(expected), number(found)) else { return false };
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    if is_integer(expected) && is_integer(found) {
        // C prints a tiny negative number as -0.
        return a == 0.0 && b == 0.0;
    }
    // An error of exactly the tolerance passes, however the decimals round to binary.
    let rounding = 2.0 * f64::EPSILON * a.abs().max(b.abs());
    (a - b).abs() <= tolerance * a.abs().max(1.0) + rounding
}

/// The tokens around byte `at`, quoted, with invisible characters escaped.
fn excerpt(line: Option<&[u8]>, at: usize) -> String {
    let Some(line) = line else { return "the end of output".to_string() };
    let mut start = at.saturating_sub(CONTEXT);
    let mut end = line.len().min(at + CONTEXT);
    let mut before = "";
    let mut after = "";
    if start > 0 {
        start = line[start..at].iter().position(is_blank).map_or(start, |i| start + i + 1);
        before = "...";
    }
    if end < line.len() {
        end = line[at + 1..end].iter().rposition(is_blank).map_or(end, |i| at + 1 + i);
        after = "...";
    }
    format!("{before}\"{}\"{after}", escaped(&line[start..end]))
}

fn escaped(text: &[u8]) -> String {
    text.utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid().escape_debug(), chunk.invalid().escape_ascii()))
        .collect()
}

#[cfg(test)]
mod tests;
