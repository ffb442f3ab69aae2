//! Which file a header's name means, and whether a judge has that file too.

use super::directives::HeaderName;
use anyhow::{Context, Result};
use builder::judges::OnlineJudge;
use builder::source::gcc::CCompiler;
use builder::source::standard_header;
use std::fs;
use std::path::{Path, PathBuf};

/// Compilers search these, but what is in them was installed by the user.
const LOCAL_FOLDERS: [&str; 2] = ["/usr/local/include", "/opt/homebrew/include"];

pub struct HeaderSearch<'a> {
    judge: &'a OnlineJudge,
    /// The folders of headers that some judge has, such as `atcoder/`. They are no part of a compiler.
    libraries: Vec<String>,
    search_path: Vec<PathBuf>,
    /// How many of those, at the start, are searched only for a name in quotes.
    quote_folders: usize,
    /// The part of the search path that the compiler has by itself.
    standard_folders: Vec<PathBuf>,
}

/// A file that the search has found.
pub struct Header {
    pub path: PathBuf,
    /// Where in the search path an `#include_next` in it goes on.
    pub next_folder: usize,
}

impl<'a> HeaderSearch<'a> {
    pub fn new(
        compiler: &CCompiler,
        judge: &'a OnlineJudge,
        libraries: Vec<String>,
    ) -> Result<HeaderSearch<'a>> {
        let searched = compiler.dependencies(&[compiler.language_option(), "/dev/null"]);
        let searched = searched.context("the compiler does not say where it finds headers")?;
        let mut standard_folders: Vec<_> =
            compiler.bare().search_path()?.iter().map(|folder| real(folder)).collect();
        standard_folders.retain(|folder| !LOCAL_FOLDERS.iter().any(|local| *folder == real(local.as_ref())));
        Ok(HeaderSearch {
            judge,
            libraries,
            search_path: searched.search_path,
            quote_folders: searched.quote_folders,
            standard_folders,
        })
    }

    /// What an `#include` in the `includer` opens.
    pub fn find(&self, header: &HeaderName, includer: &Header) -> Option<Header> {
        if !header.is_quoted {
            return self.find_from(self.quote_folders, header);
        }
        let beside = includer.path.with_file_name("").join(&header.name);
        if beside.is_file() {
            Some(Header { path: beside, next_folder: 0 })
        } else {
            self.find_from(0, header)
        }
    }

    pub fn find_from(&self, first_folder: usize, header: &HeaderName) -> Option<Header> {
        let folders = self.search_path.iter().enumerate().skip(first_folder);
        let mut candidates =
            folders.map(|(index, folder)| Header { path: folder.join(&header.name), next_folder: index + 1 });
        candidates.find(|candidate| candidate.path.is_file())
    }

    /// Whether the judge has the header among its libraries.
    pub fn is_judges(&self, header: &HeaderName) -> bool {
        self.judge.headers.iter().any(|folder| header.name.starts_with(folder))
    }

    /// Whether the file is no part of a compiler.
    pub fn is_users(&self, file: &Path) -> bool {
        let file = real(file);
        let names: Vec<_> =
            self.standard_folders.iter().filter_map(|folder| file.strip_prefix(folder).ok()).collect();
        let is_in_library = |name: &&Path| self.libraries.iter().any(|library| name.starts_with(library));
        !file.ends_with(standard_header::NAME) && (names.is_empty() || names.iter().any(is_in_library))
    }
}

fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or(path.into())
}
