//! Finds the code that counts although nothing names it or runs it.

use super::{Cursor, each_token_in};
use proc_macro2::TokenStream;
use std::collections::HashSet;

/// The methods that std's macros call by name, on whatever they are given.
pub const CALLED_BY_STD: [&str; 1] = ["write_fmt"];
/// The attributes with which an item has an effect wherever it stands.
const LINKED: [&str; 6] = ["global_allocator", "no_mangle", "export_name", "used", "link_section", "unsafe"];

/// The macros whose calls have an effect.
#[derive(Default)]
pub struct Effects(HashSet<String>);

impl Effects {
    /// Learns of these macros, each a name and its rules.
    pub fn of(macros: &[(String, TokenStream)]) -> Effects {
        let mut effects = Effects::default();
        loop {
            let unknown = macros.iter().filter(|(name, _)| !effects.0.contains(name));
            let found: Vec<_> = unknown.filter(|(_, rules)| effects.are_in(rules.clone())).collect();
            if found.is_empty() {
                return effects;
            }
            effects.0.extend(found.into_iter().map(|(name, _)| name.clone()));
        }
    }

    /// Whether the `code` is linked, or holds in its braces an `impl` for something that it does not declare.
    pub fn are_in(&self, code: TokenStream) -> bool {
        let mut declared = HashSet::new();
        let mut heads = Vec::new();
        let mut is_certain = false;
        each_token_in(code, &mut |cursor| {
            let Some(name) = cursor.name() else { return };
            let is_attribute =
                cursor.at == 0 && cursor.parent.is_some_and(|brackets| brackets.reads(-1, "#"));
            is_certain |= is_attribute && LINKED.contains(&&*name);
            if !cursor.around().any(|brackets| brackets.is_braces(0)) {
                return;
            }
            is_certain |= cursor.is_call() && self.0.contains(&name);
            let before = if cursor.reads(-1, "$") { -2 } else { -1 };
            if name == "impl" && opens_item(cursor) {
                let head = (1..).map_while(|offset| cursor.shifted(offset).filter(|next| !next.is_braces(0)));
                heads.push(head.filter_map(|word| word.name()).collect::<Vec<_>>());
            } else if ["struct", "enum", "union", "trait"].iter().any(|keyword| cursor.reads(before, keyword))
            {
                declared.insert(name);
            }
        });
        is_certain || heads.iter().any(|head| !head.iter().any(|name| declared.contains(name)))
    }
}

/// An `impl` anywhere else is a type.
fn opens_item(cursor: Cursor) -> bool {
    cursor.at == 0 || cursor.reads(-1, ";") || cursor.reads(-1, "unsafe") || cursor.group(-1).is_some()
}

#[test]
fn only_what_reaches_beyond_its_function_is_an_effect() {
    let macros = [("outer", "() => { inner!(); }"), ("inner", "() => { impl A {} }")];
    let effects = Effects::of(&macros.map(|(name, rules)| (name.into(), rules.parse().unwrap())));
    for (code, has_effect) in [
        ("fn f() { g(); impl Drop for A {} }", true),
        ("fn f() { #[cfg(unix)] unsafe impl Send for A {} }", true),
        ("fn f() { outer!(); }", true),
        ("#[global_allocator] static A: B = B;", true),
        ("fn f() { struct A; impl Drop for A {} }", false),
        ("fn f(a: impl A) -> impl B { fn g(b: impl C) {} other!(); }", false),
    ] {
        assert_eq!(effects.are_in(code.parse().unwrap()), has_effect, "{code}");
    }
}
