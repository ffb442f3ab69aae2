//! Ordinary Rust: modules, macros, libraries, and what is left out.

use super::{Trial, assert_holds, manifest};

#[test]
fn modules_come_along_however_they_are_declared_and_saved() {
    let main = r#"#!/usr/bin/env run
        mod plain; pub(crate) mod folder;
        #[path = "../else where/odd.rs"]
        mod moved;
        mod inline { pub mod deep; #[path = "named.rs"] pub mod other; }
        mod r#type;
        #[cfg(test)]
        mod absent;
        #[cfg(target_os = "none")]
        mod absent_too;
        fn main() {
            let sum = plain::child::A + folder::child::B + moved::beside::C + inline::deep::D + inline::other::E;
            println!("{} {:?}", sum, r#type::TEXT);
        }"#;
    let trial = Trial::new("modules", "2021", "[lints.rust]\nunexpected_cfgs = 'allow'", main);
    trial
        .write("src/plain.rs", "\u{feff}pub mod child; // no line end")
        .write("src/plain/child.rs", "pub const A: u32 = 1;\r\n")
        .write("src/folder/mod.rs", "#![allow(unused)]\npub mod\n  child\n;")
        .write("src/folder/child.rs", "pub const B: u32 = 20 * crate::plain::child::A;")
        .write("else where/odd.rs", "pub mod beside;")
        .write("else where/beside.rs", "pub const C: u32 = 300;")
        .write("src/inline/deep.rs", "pub const D: u32 = 4000;")
        .write("src/inline/named.rs", "pub const E: u32 = 50000;")
        .write("src/type.rs", "pub const TEXT: &str = \"é\r\n\r\nmod x;\";");
    let source = trial.submit("rustc");
    trial.both_print("", "54321 \"é\\n\\nmod x;\"\n");
    assert_holds(&source, &["// no line end", "2021 edition"], &["#[path", "mod absent;", "#!/"]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn included_files_and_a_build_scripts_work_are_written_in() {
    let main = r#"
        include!(concat!(env!("OUT_DIR"), "/made.rs"));
        #[cfg(built)]
        fn main() {
let text = include_str!("../words.txt");
let bytes = std::include_bytes!("../words.txt");
            println!("{} {} {:?} {}", MADE, 2 * include!("sum.rs"), text, bytes.len());
            println!("{} {}", env!("CARGO_PKG_VERSION"), env!("GIVEN"));
        }"#;
    let script = r#"fn main() {
        std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "const MADE: u8 = 7;").unwrap();
        println!("cargo::rustc-cfg=built\ncargo::rustc-check-cfg=cfg(built)\ncargo::rustc-env=GIVEN=yes");
    }"#;
    let trial = Trial::new("includes", "2024", "", main);
    trial.write("build.rs", script).write("words.txt", "\"é\"\n").write("src/sum.rs", "1 + 2 // three");
    assert_holds(&trial.submit("rustc"), &[], &["include!", "include_", "env!", "cfg"]);
    trial.both_print("", "7 6 \"\\\"é\\\"\\n\" 5\n1.2.3 yes\n");
}

#[test]
fn the_users_libraries_become_modules_with_their_paths_and_macros() {
    let main = r#"
        use maths::{gcd, twice};
        mod graphs { pub fn own() -> u32 { ::graphs::size() + maths::gcd(4, 6) } }
        fn main() {
            println!("{} {} {} {}", gcd(12, 18), twice!(5), graphs::own(), trial_libraries::answer());
        }"#;
    let dependencies = "maths = { path = 'my-maths', package = 'my-maths', features = ['fast'] }
        graphs.path = 'graphs'
        idle.path = 'idle'";
    let maths = r#"
        #![no_std]
        mod inner { pub(crate) fn gen(a: u32, b: u32) -> u32 { if b == 0 { a } else { crate::gcd(b, a % b) } } }
        #[cfg(feature = "fast")]
        pub fn gcd(a: u32, b: u32) -> u32 { crate::inner::gen(a, b) }
        #[cfg(not(feature = "fast"))]
        pub fn gcd(slow: u32, _: u32) -> u32 { slow }
        pub const TWO: u32 = 2;
        #[macro_export]
        macro_rules! twice { ($x:expr) => { $crate::TWO * $x }; }
        #[macro_export]
        macro_rules! thrice { ($x:expr) => { 3 * $x }; }"#;
    let graphs = "#[macro_use] extern crate my_maths;\npub fn size() -> u32 { twice!(my_maths::TWO) }";
    let trial = Trial::new("libraries", "2024", dependencies, main);
    trial
        .write("src/lib.rs", "pub fn answer() -> u32 { graphs::size() * 10 }")
        .write("my-maths/Cargo.toml", &(manifest("my-maths", "2018", "") + "[features]\nfast = []"))
        .write("my-maths/src/lib.rs", maths)
        .write("graphs/Cargo.toml", &manifest("graphs", "2021", "my-maths.path = '../my-maths'"))
        .write("graphs/src/lib.rs", graphs)
        .write("idle/Cargo.toml", &manifest("idle", "2021", ""))
        .write("idle/src/lib.rs", "pub fn nobody_calls() {}");
    let source = trial.submit("rustc");
    trial.both_print("", "6 10 6 40\n");
    assert_holds(&source, &[], &["thrice", "slow", "idle", "cfg", "no_std"]);
    assert!(source.find("fn main") < source.find("mod my_maths"));
}

#[test]
fn tests_and_what_nothing_calls_go_and_the_comments_of_the_rest_stay() {
    let main = r#"
        use std::{collections::HashMap, fmt};
        use shapes::prelude::{Area, Square};
        mod shapes;
        /// Why this works.
        ///
        /// ```
        /// doctest();
        /// ```
        fn main( ) {
            #[cfg(debug_assertions)]
            eprintln!("tracing");
            // A step.
            println!("{}", Square::new(3).area() + size_of::<shapes::NeverMade>());
        }
        // About the table.
        pub struct Table(HashMap<u8, u8>);
        impl fmt::Debug for Table { fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result { helper() } }
        fn helper() -> fmt::Result { Ok(()) }
        #[cfg(test)]
        mod tests { #[test] fn checks() {} }"#;
    let shapes = r#"
        #![allow(dead_code)]
        pub use self::spare::Circle;
        mod spare { pub struct Circle; impl Circle { pub const SIDES: u8 = 0; } pub static SPARE: u8 = 0; }
        macro_rules! idle { () => {}; }
        const LIMIT: u8 = 0; static COUNT: u8 = 0;
        pub mod prelude { pub use super::{Area, Square}; }
        impl NeverMade { const ZERO: u8 = 0; fn solo() {} }
        impl Copy for Square {} impl Clone for Square { fn clone(&self) -> Self { *self } }
        pub enum Colour { Red } type Alias = u8; union Either { a: u8 } trait Lonely {} impl Lonely for u8 {}
        pub struct NeverMade(u8);
        pub struct Square(usize);
        impl Square { pub fn new(side: usize) -> Self { Square(side) } pub fn grow(&mut self) {} }
        pub trait Area { const CORNERS: u8; fn area(&self) -> usize; fn rim(&self) -> usize; }
        impl Area for Square {
            const CORNERS: u8 = 4;
            fn area(&self) -> usize { self.0 * self.0 }
            fn rim(&self) -> usize { 4 * self.0 }
        }"#;
    let trial = Trial::new("pruning", "2024", "", main);
    let source = trial.write("src/shapes.rs", shapes).submit("rustc");
    trial.both_print("", "10\n");
    let gone = "doctest tracing cfg tests Table table HashMap fmt helper spare Circle idle Colour Alias Either \
                Lonely grow rim CORNERS LIMIT COUNT solo";
    let kept = ["/// Why this works.\nfn main() {\n    // A step.\n", "struct NeverMade"];
    assert_holds(&source, &kept, &gone.split(' ').chain(["impl NeverMade"]).collect::<Vec<_>>());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn what_only_the_judges_machine_uses_stays() {
    let main = r#"
        use std::io::Write;
        trait Double: Sized { fn double(self) -> [Self; 2]; }
        impl Double for u8 { fn double(self) -> [u8; 2] { [self; 2] } }
        macro_rules! letters { () => { there().double() }; }
        fn there() -> u8 { further() }
        fn further() -> u8 { b'a' }
        mod spare { use std::ops::Range; pub fn nowhere(_: Range<u8>) {} }
        mod shapes { pub struct Circle; }
        use shapes::Circle;
        fn idle(_: Circle) { spare::nowhere(0..1) }
        fn main() {
            #[cfg(judge)]
            std::io::stdout().write_all(&letters!()).unwrap();
        }"#;
    let trial = Trial::new("cfg", "2024", "[lints.rust]\nunexpected_cfgs = 'allow'", main);
    assert_holds(&trial.submit("rustc"), &["cfg(judge)"], &["nowhere", "idle", "spare", "Circle"]);
    super::succeed(trial.rustc("rustc").args(["--edition", "2024", "--cfg", "judge"]));
    assert_eq!(trial.run(&trial.submitted(), ""), (Some(0), "aa".into()));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn a_leetcode_file_gets_no_main_and_keeps_what_its_method_calls() {
    let trial = Trial::new("leetcode", "2018", "", "fn main() {}");
    let adapter = "impl Solution { pub fn solve() -> u8 { trial_leetcode::used() } fn spare() {} }";
    trial.write("src/lib.rs", "pub fn used() -> u8 { 1 }\npub fn idle() {}").write("1.rs", adapter);
    let source = trial.write("submissions", "leetcode-1 1.rs").bundle("leetcode-1");
    assert!(source.starts_with("// Problem: trial-leetcode. Judge: leetcode-1.\n\nimpl Solution"));
    assert_holds(&source, &["fn solve", "fn used"], &["main", "struct", "spare", "idle"]);
}
