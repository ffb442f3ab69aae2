//! Where a problem comes from: how it is known again, and what it is called.

use deunicode::deunicode_char;
use itertools::Itertools;
use support::text::printable;
use workspace::problem::address::Address;

/// A name is cut after the word that reaches this many characters, and never has more than twice that.
const SHORT: usize = 20;
/// Opens the comment in `options` that holds the title.
const TITLE: &str = "# title: ";
/// The words of an address that tell no problem from another.
const FILLER: &str = "html htm php jsp aspx id pid cid problem problems show content contest lang locale";

#[derive(Clone)]
pub struct Origin {
    address: String,
    /// It is not stored where the address tells the task.
    title: Option<String>,
}

/// A problem that its judge shows at several addresses, and in several languages.
#[derive(PartialEq)]
enum Task {
    AtCoder(String),
    /// The contest's number, and the letter.
    Codeforces(String, String),
}

impl Origin {
    pub fn new(address: &str, title: &str) -> Origin {
        Origin { address: printable(address).trim().into(), title: Some(printable(title).trim().into()) }
    }

    /// Each origin that the comments in an `options` file may tell of.
    pub fn stored(options: &str) -> Vec<Origin> {
        let title = options.lines().find_map(|line| line.strip_prefix(TITLE)).map(String::from);
        let comments = options.lines().filter(|line| !line.starts_with(TITLE));
        let addresses = comments.filter_map(|line| line.strip_prefix("# ")).chain([""]);
        addresses.map(|address| Origin { address: address.into(), title: title.clone() }).collect()
    }

    /// Whether this is more than some comment.
    pub fn is_known(&self) -> bool {
        self.title.is_some() || self.address.starts_with("http")
    }

    /// Whether its name is its judge's own, which no other problem has.
    pub fn has_task(&self) -> bool {
        self.task().is_some()
    }

    /// The comments that keep it in an `options` file.
    pub fn lines(&self) -> String {
        let is_enough = Origin { title: None, ..self.clone() }.has_task();
        let mut lines = String::new();
        if !self.address.is_empty() {
            lines += &format!("# {}\n", self.address);
        }
        if !is_enough && let Some(title) = &self.title {
            lines += &format!("{TITLE}{title}\n");
        }
        lines
    }

    /// Whether a `stored` problem is this one. One page may show several, so an address is not enough.
    pub fn is(&self, stored: &Origin) -> bool {
        match (self.task(), stored.task()) {
            (Some(task), Some(other)) => task == other,
            _ => self.address == stored.address && self.title == stored.title,
        }
    }

    /// A valid name in lower case, which may be taken.
    pub fn name(&self) -> String {
        let (site, rest) = self.site_and_rest();
        let title = without_accents(self.title.as_deref().unwrap_or_default());
        let text = match self.task() {
            Some(Task::AtCoder(task)) => {
                let contest = rest.strip_prefix("contests/").and_then(|rest| rest.split('/').next());
                let as_seen =
                    contest.zip(self.letter()).map(|(contest, letter)| format!("{contest}-{letter}"));
                return slug(&as_seen.unwrap_or(task), 2 * SHORT);
            }
            Some(Task::Codeforces(contest, letter)) => format!("cf{contest}-{letter}"),
            None if is_telling(&title) => title,
            // A title in another script leaves too little. The end of an address tells its problem apart.
            None if !rest.contains('%') && !site.is_empty() => {
                let telling = words(&rest).filter(|word| !FILLER.split(' ').contains(word));
                return slug(&format!("{site}-{}", telling.tail(2).join("-")), 2 * SHORT);
            }
            None => deunicode::deunicode(&title),
        };
        slug(&text, SHORT)
    }

    fn task(&self) -> Option<Task> {
        let (site, rest) = self.site_and_rest();
        let steps = rest.split(['?', '#']).next()?.split('/').filter(|step| !step.is_empty());
        let codeforces = |contest: &str, letter: &str| Some(Task::Codeforces(contest.into(), letter.into()));
        // One of its mirrors is codeforc.es.
        let site = if site == "codeforc" { "codeforces" } else { &site };
        match (site, &steps.collect_vec()[..]) {
            ("atcoder", [.., "tasks", task]) => Some(Task::AtCoder(task.to_string())),
            (
                "codeforces",
                [.., "contest" | "gym", contest, "problem", letter]
                | [.., "problem" | "gymproblem", contest, letter],
            ) => codeforces(contest, letter),
            ("codeforces", [.., "contest" | "gym", contest, "problems"]) => {
                codeforces(contest, &self.letter()?)
            }
            _ => None,
        }
    }

    /// The letter that opens a title such as `C - Sum` or `C2. Sum`, in lower case.
    fn letter(&self) -> Option<String> {
        let letter = self.title.as_ref()?.split(['-', '.']).next()?.trim();
        let is_letter =
            (1..=3).contains(&letter.len()) && letter.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_letter { Some(letter.to_lowercase()) } else { None }
    }

    /// The judge's name in the address, and all that follows the host, in lower case.
    fn site_and_rest(&self) -> (String, String) {
        let Address { host, rest } = Address::parse(&self.address);
        let mut labels = host.rsplit('.').skip(1);
        let site = labels.find(|label| !["ac", "co", "com", "edu", "net", "org"].contains(label));
        (site.unwrap_or(&host).into(), rest)
    }
}

/// Whether a name can be made of the title's own letters.
fn is_telling(title: &str) -> bool {
    title.chars().filter(char::is_ascii_alphabetic).count() >= 3
}

/// Latin letters become plain, whether their accents are a part of them or follow them. `+` becomes a word.
fn without_accents(title: &str) -> String {
    let plain = |character: char| match character {
        '+' => " plus ".into(),
        '\u{c0}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' | '’' => {
            deunicode_char(character).unwrap_or_default().into()
        }
        other => other.to_string(),
    };
    title.chars().map(plain).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn slug(text: &str, enough: usize) -> String {
    let mut slug = String::new();
    for word in words(&text.replace('\'', "")) {
        if slug.len() < enough {
            slug += &format!("-{}", word.to_lowercase());
        }
    }
    slug.truncate(2 * enough);
    match slug.trim_matches('-') {
        "" => "problem".into(),
        slug if slug.starts_with(|first: char| first.is_ascii_digit()) => format!("p{slug}"),
        slug => slug.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_comes_from_the_address_or_the_title() {
        for (title, address, name) in [
            ("A - Any", "https://atcoder.jp/contests/abc096/tasks/abc096_a?lang=en", "abc096-a"),
            ("C - Any", "https://atcoder.jp/contests/abc901/tasks/arc801_a", "abc901-c"),
            ("No letter", "https://atcoder.jp/contests/abc901/tasks/arc801_a", "arc801-a"),
            ("G", "https://codeforces.com/problemset/problem/954/G?locale=ru", "cf954-g"),
            ("G", "https://m1.codeforces.com/contest/954/problem/G2", "cf954-g2"),
            ("G", "https://codeforces.com/gym/101991/problem/E/", "cf101991-e"),
            ("G", "https://codeforc.es/contest/954/problem/G", "cf954-g"),
            ("B. Any", "https://codeforces.com/contest/1/problems?locale=en", "cf1-b"),
            ("Bob's Trees", "https://example.org/tasks/1", "bobs-trees"),
            ("Été à Kraków", "", "ete-a-krakow"),
            ("E\u{301}te\u{301} Łódź Việt", "", "ete-lodz-viet"),
            ("A + B", "https://example.org/1", "a-plus-b"),
            ("12. One two three four five six seven", "", "p12-one-two-three-four"),
            ("A 丢棋子", "https://www.example.edu.cn/problem.php?cid=10&pid=2", "example-10-2"),
            ("北京", "https://example.org/%E5%8C%97%E4%BA%AC", "bei-jing"),
            ("../$()\n", "", "problem"),
            (&"a".repeat(300), "", &"a".repeat(39)),
        ] {
            assert_eq!(Origin::new(address, title).name(), name);
        }
    }
}
