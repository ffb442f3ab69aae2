//! On random trees of headers, the joined file has the source's tokens for every setting of the judge's conditions.

use super::headers::{Joiner, Probes};
use super::minify;
use builder::cache::Cache;
use builder::judges::OnlineJudge;
use builder::languages::Languages;
use builder::source::Source;
use itertools::{Itertools, iproduct};
use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

const HEADERS: usize = 5;
/// On names of the source's or the table's, of the judge's compiler, and of all three kinds together.
const CONDITIONS: [&str; 14] = [
    "ifdef OWN",
    "ifndef OWN",
    "if OWN > 1",
    "ifdef ONLINE_JUDGE",
    "if !ONLINE_JUDGE",
    "if __INCLUDE_LEVEL__ % 2",
    "ifdef __WIDE__",
    "ifndef __WIDE__",
    "if __STANDARD__ > 1",
    "if defined __WIDE__ != (OWN == 1)",
    "if defined(LOCAL) || !defined(__WIDE__)",
    "if !(defined OWN && __STANDARD__)",
    "if EITHER && 0",
    "if __has_include(<stddef.h>) && defined(GUARD_1)",
];
/// No judge takes these branches.
const LOCAL: [&str; 4] = ["ifdef LOCAL", "if DEBUG > 1", "if defined(_DEBUG) && __STANDARD__", "if 0"];
const OTHER_LINES: [&str; 9] = [
    "#undef OWN\n#define OWN 1",
    "#undef OWN\n#define OWN \\\n  2 // two",
    "#undef OWN",
    "#undef EITHER\n#define EITHER __STANDARD__ || 0",
    "OWN /* one\n#include \"gone.h\" */ text",
    "\t/* one */  /* two */ x++;",
    "\"a  // b\"  ' '",
    "// Copyright Us\n\n/* more */ y",
    "#undef EMPTY\n#define EMPTY \\ \n\nEMPTY z",
];

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    /// Some lines, which may include those `headers`.
    fn block(&mut self, headers: &Range<usize>, depth: usize) -> String {
        (0..1 + self.below(3)).map(|_| self.line(headers, depth) + "\n").collect()
    }

    fn line(&mut self, headers: &Range<usize>, depth: usize) -> String {
        match self.below(10) {
            0..4 if !headers.is_empty() => {
                format!("#include \"{}.h\"", headers.start + self.below(headers.len()))
            }
            4..7 if depth < 2 => {
                let mut text = format!("#{}\n{}", self.pick(&CONDITIONS), self.block(headers, depth + 1));
                for branch in ["#elif __STANDARD__ == 1", "#else"] {
                    if self.below(3) == 0 {
                        text += &format!("{branch}\n{}", self.block(headers, depth + 1));
                    }
                }
                text + "#endif // end"
            }
            7 => {
                format!("#{}\n#include \"local.h\"\n#include \"gone.h\"\n#endif // LOCAL", self.pick(&LOCAL))
            }
            _ => self.pick(&OTHER_LINES).into(),
        }
    }

    /// Only a header that stops itself may include an earlier one.
    fn header(&mut self, number: usize) -> String {
        let kind = self.below(4);
        let body = format!(
            "header_{number}\n{}",
            self.block(&if kind == 0 { number + 1..HEADERS } else { 0..HEADERS }, 0)
        );
        match kind {
            0 => body.trim_end().into(),
            1 => format!("#pragma once\n{body}"),
            2 => format!("#ifndef GUARD_{number}\n#define GUARD_{number}\n{body}#endif\n"),
            _ => format!(
                "#if !defined(_GUARD_{number}_H)\n#define _GUARD_{number}_H\n{body}#endif\nafter_{number}\n"
            ),
        }
    }
}

fn tokens(file: &Path, setting: &[&str]) -> String {
    let output = Command::new("gcc")
        .args(["-E", "-P", "-w", "-DONLINE_JUDGE"])
        .args(setting)
        .arg(file)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).split_whitespace().join(" ")
}

fn assert_joins_alike(seed: u64) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("judge")).unwrap();
    let mut random = Random(seed);
    for number in 0..HEADERS {
        fs::write(path(&format!("{number}.h")), random.header(number)).unwrap();
    }
    fs::write(path("local.h"), "only_here").unwrap();
    fs::write(path("main.c"), (0..3).map(|_| random.block(&(0..HEADERS), 0)).join("")).unwrap();

    let languages =
        Languages::parse("c = { extensions = ['c'], build = 'gcc -DONLINE_JUDGE {source}', run = 'a' }");
    let source = Source::file(&path("main.c"), &languages.unwrap()).unwrap();
    let compiler = source.compiler(&Cache(path("cache")), folder.path()).unwrap();
    let (_, preprocessed) = compiler.preprocess(&source.path).unwrap();
    let judge = OnlineJudge::default();
    let joiner = Joiner::new(&compiler, &preprocessed, &judge, Vec::new()).unwrap();
    let joined = joiner.join(&source.path, Probes::Fail).unwrap().text;
    assert!(!String::from_utf8_lossy(&joined).contains("only_here"), "seed {seed}");
    fs::write(path("judge/joined.c"), &joined).unwrap();
    fs::write(path("judge/minified.c"), minify::c_family(&joined)).unwrap();

    for (wide, standard) in iproduct!(["-D__WIDE__", "-U__WIDE__"], 0..3) {
        let setting = [wide, &format!("-D__STANDARD__={standard}")];
        let expected = tokens(&source.path, &setting);
        for file in ["judge/joined.c", "judge/minified.c"] {
            assert_eq!(tokens(&path(file), &setting), expected, "seed {seed}, {file}, {setting:?}");
        }
    }
}

#[test]
fn needs_cpp_a_joined_file_has_its_sources_tokens_on_every_judge() {
    (0..15).for_each(assert_joins_alike);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn needs_cpp_many_more_joined_files_have_their_sources_tokens() {
    (15..200).for_each(assert_joins_alike);
}
