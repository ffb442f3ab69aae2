//! The default output validator of the Kattis package format.

use super::{Difference, excerpt, is_space, number};
use anyhow::{Context, Result, bail};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kattis {
    is_case_sensitive: bool,
    is_space_sensitive: bool,
    absolute: Option<f64>,
    relative: Option<f64>,
}

impl Kattis {
    /// As the validator takes them.
    pub fn from_arguments(arguments: &[String]) -> Result<Kattis> {
        let mut rules = Kattis::default();
        let mut words = arguments.iter();
        while let Some(word) = words.next() {
            let mut tolerance = || {
                let value =
                    words.next().and_then(|text| number(text.as_bytes())).filter(|&value| value >= 0.0);
                value.map(Some).with_context(|| format!("{word} needs a number from 0 up"))
            };
            match &**word {
                "case_sensitive" => rules.is_case_sensitive = true,
                "space_change_sensitive" => rules.is_space_sensitive = true,
                "float_absolute_tolerance" => rules.absolute = tolerance()?,
                "float_relative_tolerance" => rules.relative = tolerance()?,
                "float_tolerance" => [rules.absolute, rules.relative] = [tolerance()?; 2],
                _ => bail!("the default validator has no argument {word:?}"),
            }
        }
        Ok(rules)
    }

    /// Only ASCII's letters have a case, and a tolerance applies to integers too.
    pub(super) fn agree(&self, expected: &[u8], found: &[u8]) -> bool {
        let are_close = |(a, b): (f64, f64)| {
            let mut allowed = self.absolute.into_iter().chain(self.relative.map(|share| share * a.abs()));
            allowed.any(|error| (a - b).abs() <= error)
        };
        !self.is_case_sensitive && expected.eq_ignore_ascii_case(found)
            || number(expected).zip(number(found)).is_some_and(are_close)
    }

    /// For outputs whose tokens agree: where their spacing differs, if that matters.
    pub(super) fn by_spacing(&self, expected: &[u8], found: &[u8]) -> Option<Difference> {
        if !self.is_space_sensitive {
            return None;
        }
        let pairs = gaps(expected).zip_longest(gaps(found));
        let (token, pair) = pairs.map(|pair| pair.or_default()).find_position(|(a, b)| a != b)?;
        let place = if token == 0 {
            "the spacing at the start".into()
        } else {
            format!("the spacing after token {token}")
        };
        Some(Difference(place, excerpt(Some(pair.0), 0), excerpt(Some(pair.1), 0)))
    }
}

/// The white space before the first token, even if there is none, and then that after each token.
fn gaps(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let pieces = text.split(|byte| !is_space(byte)).enumerate();
    pieces.filter(|(index, gap)| *index == 0 || !gap.is_empty()).map(|(_, gap)| gap)
}
