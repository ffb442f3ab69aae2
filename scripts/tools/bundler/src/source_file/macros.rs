//! What is known of the macros at one place in a source, for every compiler, standard and system that a judge may have.

use builder::source::gcc::macro_name;
use std::collections::{HashMap, HashSet};

/// The names that some compiler defines, though the language does not reserve them.
const UNRESERVED: [&str; 5] = ["WIN32", "WIN64", "i386", "linux", "unix"];
/// A reserved name with one of these in it, such as `_DEBUG`, is a user's own switch all the same.
const SWITCHES: [&str; 2] = ["DEBUG", "LOCAL"];

#[derive(Clone, PartialEq)]
pub enum Macro {
    Undefined,
    /// All that follows its `#define`.
    Defined(String),
    /// It is defined, but how depends on the judge.
    DefinedSomehow,
    /// Whether it is defined depends on the judge.
    Unknown,
}

#[derive(Clone)]
pub struct Macros<'a> {
    /// Those that the source or the table of judges has a say in.
    own: HashMap<String, Macro>,
    /// The names that this machine's compiler and its headers define.
    systems: &'a HashSet<String>,
}

impl Macro {
    pub fn is_defined(&self) -> Option<bool> {
        match self {
            Macro::Undefined => Some(false),
            Macro::Defined(_) | Macro::DefinedSomehow => Some(true),
            Macro::Unknown => None,
        }
    }
}

impl<'a> Macros<'a> {
    /// `defines` are the judge's, each as `NAME` or `NAME=VALUE`.
    pub fn new(defines: &[String], systems: &'a HashSet<String>) -> Macros<'a> {
        let mut macros = Macros { own: HashMap::new(), systems };
        for define in defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            macros.define(&format!("{name} {value}"));
        }
        macros
    }

    /// Any name that neither the source nor a compiler defines is one that only the user would.
    pub fn get(&self, name: &str) -> &Macro {
        let is_reserved =
            name.starts_with("__") || name.starts_with('_') && name[1..].starts_with(char::is_uppercase);
        let is_switch = || SWITCHES.iter().any(|switch| name.to_uppercase().contains(switch));
        match self.own.get(name) {
            Some(own) => own,
            None if self.systems.contains(name) || UNRESERVED.contains(&name) => &Macro::Unknown,
            None if is_reserved && !is_switch() => &Macro::Unknown,
            None => &Macro::Undefined,
        }
    }

    /// Whether the source or the table of judges may have defined it.
    pub fn may_be_sources(&self, name: &str) -> bool {
        self.own.get(name).is_some_and(|own| *own != Macro::Undefined)
    }

    pub fn set(&mut self, name: &str, state: Macro) {
        self.own.insert(name.into(), state);
    }

    pub fn define(&mut self, definition: &str) {
        self.set(macro_name(definition), Macro::Defined(definition.into()));
    }

    /// A header's guard is the source's own name, even if it is a reserved one.
    pub fn claim_guard(&mut self, name: &str) {
        if !self.own.contains_key(name) && !self.systems.contains(name) {
            self.set(name, Macro::Undefined);
        }
    }

    /// What holds after either of two branches, when the judge decides which.
    pub fn either(mut self, other: Macros<'a>) -> Macros<'a> {
        let names: HashSet<String> = self.own.keys().chain(other.own.keys()).cloned().collect();
        for name in names {
            let merged = match (self.get(&name), other.get(&name)) {
                (one, another) if one == another => one.clone(),
                (one, another) if [one, another].map(Macro::is_defined) == [Some(true); 2] => {
                    Macro::DefinedSomehow
                }
                _ => Macro::Unknown,
            };
            self.set(&name, merged);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_depends_on_the_judge_if_any_compiler_may_define_it() {
        let systems = HashSet::from(["EOF".to_string()]);
        let macros = Macros::new(&[], &systems);
        for name in ["EOF", "WIN32", "__AVX2__", "_MSC_VER"] {
            assert_eq!(macros.get(name).is_defined(), None, "{name}");
        }
        for name in ["LOCAL", "_DEBUG", "_mine", "MINE"] {
            assert_eq!(macros.get(name).is_defined(), Some(false), "{name}");
        }
    }

    #[test]
    fn a_reserved_guard_is_the_sources_own_unless_it_is_defined_already() {
        let systems = HashSet::from(["_STDIO_H".to_string()]);
        let mut macros = Macros::new(&["_SET_H".into()], &systems);
        assert_eq!(macros.get("_DSU_H").is_defined(), None);
        for (guard, is_defined) in [("_DSU_H", Some(false)), ("_SET_H", Some(true)), ("_STDIO_H", None)] {
            macros.claim_guard(guard);
            assert_eq!(macros.get(guard).is_defined(), is_defined, "{guard}");
        }
    }
}
