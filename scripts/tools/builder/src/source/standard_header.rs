//! Supplies `<bits/stdc++.h>` to a compiler that has none.

use crate::cache::{Cache, CacheKind};
use anyhow::Result;
use itertools::Itertools;
use std::ffi::OsString;
use support::files::write_atomically;

pub const NAME: &str = "bits/stdc++.h";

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
