//! The address of a problem's page, which new.sh keeps as a comment in its `options`.

/// Both parts are in lower case, and empty for a text that is no address.
#[derive(Default)]
pub struct Address {
    pub host: String,
    /// All that follows the host and its slash.
    pub rest: String,
}

impl Address {
    pub fn parse(text: &str) -> Address {
        let text = text.to_lowercase();
        let Some((_, after_scheme)) = text.split_once("://") else { return Address::default() };
        let (authority, rest) = after_scheme.split_once('/').unwrap_or((after_scheme, ""));
        Address {
            host: authority.split([':', '?', '#']).next().unwrap_or_default().into(),
            rest: rest.into(),
        }
    }

    /// The first among the comments of an `options` file.
    pub fn in_options(options: &str) -> Option<Address> {
        let mut comments = options.lines().filter_map(|line| Some(line.strip_prefix('#')?.trim()));
        comments.find(|comment| comment.starts_with("http")).map(Address::parse)
    }
}
