//! Finds the classes that matter in a Java source, whatever its file is called.

use super::lexing;
use itertools::Itertools;
use std::fs;
use std::path::Path;

pub struct Classes {
    /// The one that the file must be named for.
    pub namesake: String,
    /// The full name of the one that has `main`.
    pub starter: String,
}

struct Class<'a> {
    name: &'a str,
    is_public: bool,
    has_main: bool,
}

impl Classes {
    pub fn of(file: &Path) -> Classes {
        Classes::in_text(&fs::read(file).unwrap_or_default(), file)
    }

    fn in_text(text: &[u8], file: &Path) -> Classes {
        let code = without_arguments(&String::from_utf8_lossy(&lexing::code_only(text)));
        let mut depth = 0;
        let mut classes = Vec::<Class>::new();
        let mut package = None;
        for piece in code.split_inclusive(['{', '}']) {
            let words = piece.split(|mark: char| !mark.is_alphanumeric() && !"_$.".contains(mark));
            let words = words.filter(|word| !word.is_empty()).collect_vec();
            let after = |keywords: &[&str]| {
                words.windows(2).find(|pair| keywords.contains(&pair[0])).map(|pair| pair[1])
            };
            if depth == 0 {
                package = package.or(after(&["package"]));
                if let Some(name) = after(&["class", "interface", "enum", "record"]) {
                    classes.push(Class { name, is_public: words.contains(&"public"), has_main: false });
                }
            } else if let (1, Some(class)) = (depth, classes.last_mut()) {
                class.has_main |= words.windows(2).any(|pair| pair == ["void", "main"]);
            }
            depth += if piece.ends_with('{') { 1 } else { -1 };
        }
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let namesake = classes.iter().find(|class| class.is_public).map_or(&*stem, |class| class.name);
        let likeliest = classes
            .iter()
            .rev()
            .max_by_key(|class| (class.has_main, class.name == namesake, class.name == "Main"));
        let starter = package.into_iter().chain([likeliest.map_or(namesake, |class| class.name)]).join(".");
        Classes { namesake: namesake.into(), starter }
    }
}

/// The code with nothing between round brackets, where an annotation may have braces that open no class.
fn without_arguments(code: &str) -> String {
    let mut depth = 0;
    let mut kept = String::new();
    for character in code.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            kept.push(character);
        }
    }
    kept
}

#[test]
fn the_classes_are_found_whatever_else_the_file_holds() {
    for (text, namesake, starter) in [
        ("public final class A { static void main() {} }", "A", "A"),
        ("public @SuppressWarnings({\"all\"}) class A { void main() {} }", "A", "A"),
        ("class Io { char c = '{'; } class B { void main() {} }", "file", "B"),
        ("// public class X {\n/* it's */ class B { String s = \"\\\"{\"; void main() {} }", "file", "B"),
        (
            "package a.b; class Io { void main() {} } public class C { public class D {} void main() {} }",
            "C",
            "a.b.C",
        ),
    ] {
        let classes = Classes::in_text(text.as_bytes(), Path::new("file.java"));
        assert_eq!((&*classes.namesake, &*classes.starter), (namesake, starter));
    }
}
