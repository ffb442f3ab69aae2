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

/// Two functions of libstdc++'s that contestants use. libc++ has a `__gcd` for unsigned numbers alone.
const EXTENSIONS: &str = r"#if defined _LIBCPP_VERSION && __cplusplus >= 201103L && !defined REFEREE_EXTENSIONS
#define REFEREE_EXTENSIONS
namespace std {
template <class _Tp> constexpr _Tp __lg(_Tp __n) { return __n > 1 ? 1 + __lg<_Tp>(__n / 2) : __n - 1; }
#define REFEREE_GCD(_Tp) \
    constexpr _Tp __gcd(_Tp __m, _Tp __n) { return __n == 0 ? __m : __gcd(__n, static_cast<_Tp>(__m % __n)); }
REFEREE_GCD(short) REFEREE_GCD(int) REFEREE_GCD(long) REFEREE_GCD(long long) REFEREE_GCD(__int128)
#undef REFEREE_GCD
}
#endif
";

/// The option that offers our own header. It is searched last, so a compiler that has one never sees it.
pub fn fallback(cache: &Cache) -> Result<OsString> {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let entry = cache.entry(CacheKind::Sources, (STANDARD_HEADERS, EXTENSIONS))?;
    let file = entry.path.join(NAME);
    if !file.exists() {
        write_atomically(&file, (STANDARD_HEADERS.split(' ').map(include).join("") + EXTENSIONS).as_bytes())?;
    }
    Ok(OsString::from_iter(["-idirafter".into(), entry.path.into_os_string()]))
}
