//! The checks of `--debug` for C and C++: which of them a build has, and how each compiler spells them.
//!
//! The table of languages gives them as GCC and libstdc++ know them.

use super::gcc::CCompiler;
use super::{Source, flags};
use crate::cache::{Cache, CacheKind};
use anyhow::Result;
use std::ffi::OsString;
use std::path::PathBuf;
use support::files::write_atomically;

/// Checks every use of a container, an iterator or an algorithm. It makes a binary search take linear time.
const CHECKED_CONTAINERS: &str = "-D_GLIBCXX_DEBUG";
/// Those of its checks that take constant time, such as that of an index.
const CHECKED_INDEXES: &str = "-D_GLIBCXX_ASSERTIONS";

/// The headers by which sources include the policy-based data structures.
const POLICY_HEADERS: [&str; 9] = [
    "assoc_container",
    "detail/standard_policies",
    "exception",
    "hash_policy",
    "list_update_policy",
    "priority_queue",
    "tag_and_trait",
    "tree_policy",
    "trie_policy",
];
/// Includes the header `NAME` without its own checks. The standard ones come first, and keep theirs.
const UNCHECKED_HEADER: &str = r#"#ifdef _GLIBCXX_DEBUG
#include <bits/stdc++.h>
#pragma push_macro("_GLIBCXX_DEBUG")
#pragma push_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma push_macro("_GLIBCXX_DEBUG_ONLY")
#undef _GLIBCXX_DEBUG
#undef _GLIBCXX_DEBUG_ASSERT
#undef _GLIBCXX_DEBUG_ONLY
#define _GLIBCXX_DEBUG_ASSERT(...)
#define _GLIBCXX_DEBUG_ONLY(...)
#include_next <NAME>
#pragma pop_macro("_GLIBCXX_DEBUG")
#pragma pop_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma pop_macro("_GLIBCXX_DEBUG_ONLY")
#else
#include_next <NAME>
#endif
"#;

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Checks {
    None,
    /// All but the slow ones of the containers.
    Quick,
    All,
}

impl Checks {
    pub(super) fn respell(self, word: OsString) -> OsString {
        if self == Checks::Quick && word == CHECKED_CONTAINERS { CHECKED_INDEXES.into() } else { word }
    }
}

impl Source {
    /// The same with fewer checks, if its own take time or memory beyond the solution's.
    pub fn with_fewer_checks(&self) -> Option<Source> {
        let recipe = self.recipe()?;
        let checks = match self.checks {
            Checks::None => return None,
            Checks::All if recipe.mention(CHECKED_CONTAINERS) => Checks::Quick,
            _ if recipe.mention("-fsanitize=") => Checks::None,
            _ => return None,
        };
        Some(Source { checks, ..self.clone() })
    }
}

/// Suits the checks in the `command` to its `compiler`, which may be Clang, and to its library, which may be libc++.
pub fn adapt(command: &mut Vec<OsString>, compiler: &CCompiler, cache: &Cache) -> Result<()> {
    let mentions = |text: &str| command.iter().any(|word| word.to_string_lossy().contains(text));
    let checks_containers = compiler.is_cpp && (mentions(CHECKED_CONTAINERS) || mentions(CHECKED_INDEXES));
    if !checks_containers && !mentions("bounds-strict") {
        return Ok(());
    }
    let asker = compiler.with(flags::split(&compiler.words, &["-fsanitize="]).1, &compiler.folder);
    let header = if compiler.is_cpp { "cstddef" } else { "stddef.h" };
    let macros =
        asker.run(["-dM", "-E", "-include", header, compiler.language_option(), "/dev/null"])?.stdout;
    let macros = String::from_utf8_lossy(&macros);
    let value =
        |name: &str| macros.split_once(&format!("#define {name} "))?.1.lines().next()?.parse::<u32>().ok();

    if value("__clang__").is_some() {
        for word in command.iter_mut().filter(|word| word.as_encoded_bytes().starts_with(b"-fsanitize=")) {
            *word = word.to_string_lossy().replace("bounds-strict", "array-bounds").into();
        }
    }
    if checks_containers {
        command.push(match value("_LIBCPP_VERSION") {
            // Up to 15, its versions had a digit less.
            Some(..15_000) => "-D_LIBCPP_DEBUG=0".into(),
            Some(15_000..180_000) => "-D_LIBCPP_ENABLE_ASSERTIONS=1".into(),
            Some(_) => "-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_DEBUG".into(),
            None => {
                OsString::from_iter(["-isystem".into(), unchecked_policy_headers(cache)?.into_os_string()])
            }
        });
    }
    Ok(())
}

/// A folder of headers that take the place of libstdc++'s `pb_ds`. Its checks refuse the usual ordered multiset,
/// do not build for a key that cannot be printed, and take linear time for each operation.
fn unchecked_policy_headers(cache: &Cache) -> Result<PathBuf> {
    let entry = cache.entry(CacheKind::Sources, (POLICY_HEADERS, UNCHECKED_HEADER))?;
    for name in POLICY_HEADERS.map(|name| format!("ext/pb_ds/{name}.hpp")) {
        let file = entry.path.join(&name);
        if !file.exists() {
            write_atomically(&file, UNCHECKED_HEADER.replace("NAME", &name).as_bytes())?;
        }
    }
    Ok(entry.path)
}
