//! `<bits/stdc++.h>`: precompiled once for each compiler and set of flags, and supplied where it is missing.

use super::gcc::{CCompiler, Dependencies};
use super::{lexing, watch};
use crate::build::cache::{Cache, CacheKind};
use crate::build::freshness::{By, Fingerprint};
use anyhow::{Context, Result};
use itertools::Itertools;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use support::console;
use support::files::{unusable, write_atomically};

pub const NAME: &str = "bits/stdc++.h";
/// Each takes over 100 MB.
const MOST_KEPT: usize = 4;

const STANDARD_HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv \
    chrono cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal cstdarg cstddef \
    cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception expected filesystem flat_map flat_set format \
    forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list \
    locale map memory mutex new numbers numeric optional ostream print queue random ranges ratio regex scoped_allocator \
    set shared_mutex source_location span sstream stack stdexcept streambuf string string_view system_error thread tuple \
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector version";

/// The option that offers our own header. It is searched last, so a compiler that has one never sees it.
pub fn fallback(cache: &Cache) -> Result<OsString> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let entry = cache.entry(CacheKind::Sources, STANDARD_HEADERS)?;
    let file = entry.path.join(NAME);
    if !file.exists() {
        write_atomically(&file, STANDARD_HEADERS.split(' ').map(include).join("").as_bytes())?;
    }
    Ok(OsString::from_iter(["-idirafter".into(), entry.path.into_os_string()]))
}

/// A file for `-include` that spares the `source` the header, if that means the same.
pub fn precompiled(
    cache: &Cache,
    compiler: &CCompiler,
    source: &Path,
    dependencies: &Dependencies,
) -> Result<Option<PathBuf>> {
    let has_other_sources =
        compiler.words[1..].iter().any(|word| Path::new(word).is_absolute() && Path::new(word).is_file());
    if has_other_sources || !opens_with_it(&fs::read(source).unwrap_or_default()) {
        return Ok(None);
    }
    let mut bare = compiler.bare();
    bare.words.push(fallback(cache)?);
    let entry = cache.entry(CacheKind::Headers, (&bare.words, &dependencies.programs))?;
    let header = entry.path.join("standard.h");
    let list = entry.path.join("files");
    if !Fingerprint::is_fresh(&entry.path, "") {
        cache.prune(CacheKind::Headers, MOST_KEPT);
        console::note(&format!("precompiling <{NAME}>, once for this compiler and these flags"));
        if let Err(error) = make(&bare.with(bare.words.clone(), &entry.path), &header, &list) {
            console::note(&format!("building without that: {error:#}"));
            return Ok(None);
        }
    }
    // A header of the user's may take a standard one's place.
    let listed = fs::read_to_string(list).unwrap_or_default();
    let reads_the_same =
        listed.lines().map(Path::new).eq(dependencies.files.iter().skip(1).take(listed.lines().count()));
    Ok(reads_the_same.then_some(header))
}

/// Precompiles the `header`, and writes the `list` of the files in it.
fn make(compiler: &CCompiler, header: &Path, list: &Path) -> Result<()> {
    Fingerprint::remove(&compiler.folder);
    // Clang would take a header for C.
    let source = header.with_extension("cpp");
    for file in [header, &source] {
        fs::write(file, format!("#include <{NAME}>\n")).with_context(unusable(file))?;
    }
    let dependencies = compiler.dependencies(&[source]).context("the compiler cannot find it")?;
    let mut fingerprint = Fingerprint::default();
    watch::add_to(&mut fingerprint, &dependencies, &compiler.bare().search_path()?, &compiler.folder);

    let product = header.with_extension("h.gch");
    let _ = fs::remove_file(&product);
    let made = compiler.run(["-c".as_ref(), "-xc++-header".as_ref(), header, "-o".as_ref(), &product])?;
    anyhow::ensure!(
        made.status.success(),
        "{}",
        String::from_utf8_lossy(&made.stderr).lines().next().unwrap_or_default()
    );
    fs::write(list, dependencies.files.iter().skip(1).map(|file| file.display()).join("\n"))
        .with_context(unusable(list))?;
    fingerprint.add(By::Status, [product]);
    fingerprint.save(&compiler.folder, "")
}

/// Anything before it, such as a `#define` or a `#pragma`, may change what the header means.
fn opens_with_it(text: &[u8]) -> bool {
    let code = lexing::code_only(text);
    let rest = &text[text.len() - code.trim_ascii_start().len()..];
    let line = rest.iter().take_while(|&&byte| byte != b'\n').filter(|byte| !byte.is_ascii_whitespace());
    let line: String = line.map(|&byte| char::from(byte)).collect();
    [format!("#include<{NAME}>"), format!("#include\"{NAME}\"")]
        .iter()
        .any(|directive| line.starts_with(directive))
}
