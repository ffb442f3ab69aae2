use crate::crates::{Crate, Graph};
use cargo_metadata::Edition;
use itertools::Itertools;

/// The names that start with `yes` or `no` in what stays of a program and of its library `own`.
fn marks(main: &str, own: &str) -> String {
    let library = Crate { edition: Edition::E2021, ..Crate::default() };
    let program = Crate { dependencies: vec![("own".into(), 1)], ..library.clone() };
    let graph = Graph { crates: vec![program, library], ..Graph::default() };
    let kept = super::shorten(&graph, &[(0, main.into()), (1, own.into())].into(), "").unwrap();
    let names = crate::syntax::names(&kept.values().join("\n")).unwrap().into_iter();
    names.filter(|name| name.starts_with("yes") || name.starts_with("no")).sorted().dedup().join(" ")
}

/// Of the library, each name that starts with `yes` must stay, and each with `no` must go.
#[track_caller]
fn keeps(main: &str, own: &str) {
    let names = crate::syntax::names(own).unwrap().into_iter();
    assert_eq!(marks(main, own), names.filter(|name| name.starts_with("yes")).sorted().dedup().join(" "));
}

#[test]
fn a_path_is_followed_through_aliases_and_globs() {
    keeps(
        "use own::a::*; fn main() { other() }",
        "pub mod a { pub use crate::b::f as other; pub fn no1() {} } mod b { pub fn f() { yes } } fn f() { no2 }",
    );
}

#[test]
fn an_impl_stays_only_with_all_of_its_head() {
    keeps(
        "fn main() { own::A; }",
        "pub struct A; struct B; impl Drop for A { fn drop() { yes } } impl From<B> for A { fn from() { no } }",
    );
}

#[test]
fn a_method_stays_if_the_program_or_a_macro_of_std_names_it() {
    keeps(
        "fn main() { write!(own::A.f(), \"\") }",
        "pub struct A; impl A { fn f() { yes1 } fn g() { no } fn write_fmt() { yes2 } }",
    );
}

#[test]
fn a_types_argument_may_be_inferred() {
    keeps("fn main() { own::A::new() }", "pub struct A<T>(T); struct B; impl A<B> { fn new() { yes } }");
}

#[test]
fn an_impl_counts_in_a_function_that_is_never_called() {
    keeps(
        "fn main() { own::A; }",
        "pub struct A; struct B; impl B { fn f() { impl Drop for A { fn drop() { yes } } } }
        fn g() { struct C; impl Drop for C { fn drop() { no } } }",
    );
}

#[test]
fn a_call_of_a_macro_stays_for_what_it_defines() {
    keeps(
        "fn main() { own::f() }",
        "macro_rules! define { ($name:ident $body:ident) => { pub fn $name() { $body } } } define!(f yes); define!(g no);",
    );
}

#[test]
fn a_format_string_may_name_a_constant() {
    keeps(
        "use own::*; fn main() { print!(\"{A:B$}\") }",
        "pub const A: u8 = yes1; pub const B: usize = yes2; pub const C: u8 = no;",
    );
}
