//! The address of a problem's page, which new.sh keeps as a comment in its `options`.

use super::options::Options;
use crate::Workspace;
use anyhow::Result;
use builder::judges::{OnlineJudge, OnlineJudges};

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
    fn in_options(options: &str) -> Option<Address> {
        let mut comments = options.lines().filter_map(|line| Some(line.strip_prefix('#')?.trim()));
        comments.find(|comment| comment.starts_with("http")).map(Address::parse)
    }
}

/// The judge whose site a problem came from.
pub struct Origin {
    pub judge: OnlineJudge,
    pub site: String,
}

impl Origin {
    /// By the address in the problem's `options`.
    pub fn of(workspace: &Workspace, problem: &str) -> Result<Option<Origin>> {
        let Some(address) = Address::in_options(&Options::text(&workspace.folder(problem))?) else {
            return Ok(None);
        };
        let judges = OnlineJudges::read(&workspace.root)?;
        Ok(judges
            .at(&address.host)
            .map(|(name, site)| Origin { judge: judges.builder_of(name), site: site.into() }))
    }
}
