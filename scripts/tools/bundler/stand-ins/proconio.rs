//! Stands in for the proconio crate. It reads a line at a time, so it suits interactive problems.

use self::source::{line::LineSource, Source};
use std::io::{stdin, BufReader, Stdin};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, MutexGuard, Once};

#[macro_export]
macro_rules! input {
    (from $source:expr, $($fields:tt)*) => {
        let _source = &mut { $source };
        $crate::bind_fields!(&mut *_source, [] $($fields)*);
    };
    ($($fields:tt)*) => { $crate::input_from_stdin! { $($fields)* } };
}

/// A file carries only the macros that it calls, so what some programs never need stands in one of its own.
#[macro_export]
macro_rules! input_from_stdin {
    ($($fields:tt)*) => {
        let mut source = $crate::standard_input();
        $crate::bind_fields!(&mut *source, [] $($fields)*);
        drop(source);
    };
}

#[macro_export]
macro_rules! input_interactive {
    ($($fields:tt)*) => { $crate::input! { $($fields)* } };
}

#[macro_export]
macro_rules! read_value {
    (from $source:expr, $($kind:tt)+) => {{
        $crate::input! { from $source, value: $($kind)+ }
        value
    }};
    ($($kind:tt)+) => {{
        $crate::input! { value: $($kind)+ }
        value
    }};
}

/// Gathers a field's pattern in the brackets, and binds it when the colon comes.
#[macro_export]
macro_rules! bind_fields {
    ($source:expr, []) => {};
    ($source:expr, [$($pattern:tt)+] : with $field:expr $(, $($rest:tt)*)?) => {
        let $($pattern)+ = $crate::source::RuntimeReadable::read($field, $source);
        $crate::bind_fields!($source, [] $($($rest)*)?);
    };
    ($source:expr, $pattern:tt : $($rest:tt)*) => { $crate::bind_kind!($source, $pattern $($rest)*); };
    ($source:expr, [$($pattern:tt)*] $word:tt $($rest:tt)*) => {
        $crate::bind_fields!($source, [$($pattern)* $word] $($rest)*);
    };
}

/// Binds a pattern to a field that is a type, an array or a tuple.
#[macro_export]
macro_rules! bind_kind {
    ($source:expr, [$($pattern:tt)+] $kind:tt $(, $($rest:tt)*)?) => {
        let $($pattern)+ = $crate::read_kind!($source, $kind);
        $crate::bind_fields!($source, [] $($($rest)*)?);
    };
    ($source:expr, $pattern:tt $kind:ty $(, $($rest:tt)*)?) => {
        $crate::bind_kind!($source, $pattern $kind, $($($rest)*)?);
    };
}

/// Reads an array, an array that opens with its length, a tuple, or one token.
#[macro_export]
macro_rules! read_kind {
    ($source:expr, [$kind:tt; $length:expr]) => {
        (0..$length).map(|_| $crate::read_kind!($source, $kind)).collect::<Vec<_>>()
    };
    ($source:expr, [$kind:ty; $length:expr]) => { $crate::read_kind!($source, [$kind; $length]) };
    ($source:expr, [$($kind:tt)+]) => {
        $crate::read_kind!($source, [$($kind)+; $crate::read_kind!($source, usize)])
    };
    ($source:expr, ($($kinds:tt)*)) => { $crate::read_tuple!($source, [] $($kinds)*) };
    ($source:expr, $kind:ty) => { <$kind as $crate::source::Readable>::read($source) };
}

/// Gathers a tuple's kinds in the brackets, and then reads them.
#[macro_export]
macro_rules! read_tuple {
    ($source:expr, [$($kind:tt)*]) => { ($($crate::read_kind!($source, $kind),)*) };
    ($source:expr, [$($done:tt)*] $kind:tt $(, $($rest:tt)*)?) => {
        $crate::read_tuple!($source, [$($done)* $kind] $($($rest)*)?)
    };
    ($source:expr, [$($done:tt)*] $kind:ty $(, $($rest:tt)*)?) => {
        $crate::read_tuple!($source, [$($done)* $kind] $($($rest)*)?)
    };
}

type StandardInput = LineSource<BufReader<Stdin>>;

/// The one source that every call and every thread reads from.
pub fn standard_input() -> MutexGuard<'static, StandardInput> {
    static START: Once = Once::new();
    static SOURCE: AtomicPtr<Mutex<StandardInput>> = AtomicPtr::new(std::ptr::null_mut());
    START.call_once(|| {
        let source = Mutex::new(LineSource::new(BufReader::new(stdin())));
        SOURCE.store(Box::into_raw(Box::new(source)), Ordering::Release);
    });
    // SAFETY: the pointer has been set, and is never freed.
    unsafe { &*SOURCE.load(Ordering::Acquire) }.lock().unwrap()
}

pub fn is_stdin_empty() -> bool {
    standard_input().is_empty()
}

pub mod source {
    pub use self::readable::Readable;
    use std::io::BufRead;

    pub trait Source<R: BufRead> {
        fn next_token(&mut self) -> Option<&str>;
        fn is_empty(&mut self) -> bool;
        fn next_token_unwrap(&mut self) -> &str {
            self.next_token().expect("failed to get the next token")
        }
    }

    impl<R: BufRead, S: Source<R>> Source<R> for &mut S {
        fn next_token(&mut self) -> Option<&str> {
            S::next_token(self)
        }

        fn is_empty(&mut self) -> bool {
            S::is_empty(self)
        }
    }

    /// Out of scope here, so that it is carried only if a field needs it.
    mod readable {
        use super::Source;
        use std::io::BufRead;
        use std::str::FromStr;

        pub trait Readable {
            type Output;
            fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Self::Output;
        }

        impl<T: FromStr> Readable for T {
            type Output = T;
            fn read<R: BufRead, S: Source<R>>(source: &mut S) -> T {
                let token = source.next_token_unwrap();
                let kind = std::any::type_name::<T>();
                let refuse =
                    |_| panic!("failed to parse the input `{}` to the value of type `{}`", token, kind);
                token.parse().unwrap_or_else(refuse)
            }
        }
    }

    pub trait RuntimeReadable {
        type Output;
        fn read<R: BufRead, S: Source<R>>(self, source: &mut S) -> Self::Output;
    }

    pub mod line {
        use std::io::{BufRead, BufReader};

        /// `line[at..]` is unread.
        pub struct LineSource<R> {
            reader: R,
            line: String,
            at: usize,
        }

        impl<R> LineSource<R> {
            pub fn new(reader: R) -> Self {
                LineSource { reader, line: String::new(), at: 0 }
            }
        }

        impl<'a> From<&'a str> for LineSource<BufReader<&'a [u8]>> {
            fn from(text: &'a str) -> Self {
                LineSource::new(BufReader::new(text.as_bytes()))
            }
        }

        impl<R: BufRead> super::Source<R> for LineSource<R> {
            fn next_token(&mut self) -> Option<&str> {
                self.is_empty();
                let token = self.line[self.at..].split_whitespace().next()?;
                self.at += token.len();
                Some(token)
            }

            /// Also moves to the next token.
            fn is_empty(&mut self) -> bool {
                loop {
                    self.at = self.line.len() - self.line[self.at..].trim_start().len();
                    if self.at < self.line.len() {
                        return false;
                    }
                    self.line.clear();
                    self.at = 0;
                    if self.reader.read_line(&mut self.line).expect("cannot read input") == 0 {
                        return true;
                    }
                }
            }
        }
    }

    pub mod once {
        use super::line::LineSource;
        use std::io::{BufRead, BufReader, Cursor};
        use std::marker::PhantomData;

        /// It reads everything at once, and drops its reader.
        pub struct OnceSource<R>(LineSource<Cursor<String>>, PhantomData<R>);

        impl<R: BufRead> OnceSource<R> {
            pub fn new(mut reader: R) -> Self {
                let mut text = String::new();
                reader.read_to_string(&mut text).expect("cannot read input");
                OnceSource(LineSource::new(Cursor::new(text)), PhantomData)
            }
        }

        impl<'a> From<&'a str> for OnceSource<BufReader<&'a [u8]>> {
            fn from(text: &'a str) -> Self {
                OnceSource::new(BufReader::new(text.as_bytes()))
            }
        }

        impl<R: BufRead> super::Source<R> for OnceSource<R> {
            fn next_token(&mut self) -> Option<&str> {
                super::Source::next_token(&mut self.0)
            }

            fn is_empty(&mut self) -> bool {
                super::Source::is_empty(&mut self.0)
            }
        }
    }

    pub mod auto {
        pub use super::once::OnceSource as AutoSource;
    }
}

pub mod marker {
    use super::source::{Readable, Source};
    use std::io::BufRead;

    pub enum Chars {}

    impl Readable for Chars {
        type Output = Vec<char>;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Vec<char> {
            source.next_token_unwrap().chars().collect()
        }
    }

    pub enum Bytes {}

    impl Readable for Bytes {
        type Output = Vec<u8>;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> Vec<u8> {
            source.next_token_unwrap().into()
        }
    }

    pub enum Usize1 {}

    impl Readable for Usize1 {
        type Output = usize;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> usize {
            usize::read(source).checked_sub(1).expect("attempted to read the value 0 as a Usize1")
        }
    }

    pub enum Isize1 {}

    impl Readable for Isize1 {
        type Output = isize;
        fn read<R: BufRead, S: Source<R>>(source: &mut S) -> isize {
            isize::read(source).checked_sub(1).expect("attempted to read the value MIN as a Isize1")
        }
    }
}
