//! Rewrites the `generated` group of workspace problems.

use anyhow::{Context, Result};
use judge::cases::SET_ASIDE;
use judge::console;
use judge::process::{lock, runner::Runner, shutdown};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use workspace::maker::{Maker, Pair};
use workspace::problem::Problem;

const SEED: &str = "77";
const CASES: usize = 20;

/// Every case is made before any is written, so a helper that fails changes nothing.
pub fn run(problems: &[Problem]) -> Result<()> {
    let (runner, mut groups) = (Runner::new()?, Vec::new());
    for problem in problems {
        match Maker::new(problem, SEED, CASES) {
            Ok(maker) => {
                let pairs = (0..CASES).map(|index| Ok(maker.make(&runner, index)?.pair));
                let pairs = pairs.collect::<Result<Vec<_>>>()?;
                groups.extend(problem.home.as_ref().map(|home| (home, pairs)));
            }
            // Nobody asked for this problem by name, and its helpers are optional.
            Err(lack) if !problem.is_named() => console::note(&lack.to_string()),
            Err(lack) => return Err(lack),
        }
    }
    for (home, pairs) in groups {
        let folder = home.testcases.join(&home.name);
        replace_group(&folder, &pairs).with_context(|| format!("cannot write in {}", folder.display()))?;
        console::print(&format!("{}: wrote {CASES} cases\n", home.name))?;
    }
    Ok(())
}

/// The group is whole or absent at every moment. While it is absent the old one stands at
/// [`SET_ASIDE`], which makes check.sh refuse.
fn replace_group(folder: &Path, pairs: &[Pair]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let held = File::open(folder)?;
    lock(&held, true);
    let _uninterrupted = shutdown::hold();

    let (new, current, old) =
        (folder.join(".generated-new"), folder.join("generated"), folder.join(SET_ASIDE));
    remove(&new)?;
    fs::create_dir(&new)?;
    for (number, Pair { input, expected }) in (1..).zip(pairs) {
        fs::write(new.join(format!("{number:02}.in")), input)?;
        expected.iter().try_for_each(|expected| fs::write(new.join(format!("{number:02}.out")), expected))?;
    }
    if current.exists() {
        remove(&old)?;
        fs::rename(&current, &old)?;
    }
    fs::rename(&new, &current)?;
    remove(&old)
}

fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
