//! A program with one flag. The variable `DECLARED_BY` chooses between the two ways to declare it.

use judge_io::local::Flag;

fn main() {
    judge_io::run("flags", |io| {
        let flags = match std::env::var("DECLARED_BY").as_deref() {
            Ok("help") => io.flags("  --explain  say why, which --secret never does", "1"),
            _ => io.read_flags(&[Flag::Explain], "", "1"),
        };
        io.print(flags.explain);
    });
}
