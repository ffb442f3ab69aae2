//! Decimal digits, eight at a time. They stand in the bytes of one `u64`, the first digit lowest.

/// A 1 in each byte.
const ONES: u64 = 0x0101_0101_0101_0101;
const ZEROS: u64 = ONES * b'0' as u64;
/// The least number of nine digits.
const EIGHT_DIGITS: u64 = 100_000_000;
const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, EIGHT_DIGITS];
/// So many digits always fit 64 bits.
pub const PLAIN_DIGITS: usize = 19;
/// How many bytes are looked at to read one number, and to find the ends of several.
pub const WINDOW: usize = 24;
pub const BLOCK: usize = 64;

#[inline(always)]
fn word(text: &[u8], index: usize) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|byte| text[8 * index + byte]))
}

/// How many digits open the text, and their value, which wraps round if they are not plain.
#[inline(always)]
pub fn read(text: &[u8; WINDOW]) -> (usize, u64) {
    let (mut length, mut value) = (0, 0u64);
    for index in 0..WINDOW / 8 {
        let digits = word(text, index) ^ ZEROS;
        // A byte is below 10 if its high half is empty, and stays so when 6 is added.
        let others = (digits | digits.wrapping_add(ONES * 6)) & (ONES * 0xF0);
        let count = others.trailing_zeros() / 8;
        // This pushes the other bytes out, and brings leading zeros in.
        let padded = digits.checked_shl(64 - 8 * count).unwrap_or(0);
        value = value.wrapping_mul(POWERS[count as usize]).wrapping_add(join(padded));
        length += count as usize;
        if count < 8 {
            break;
        }
    }
    (length, value)
}

/// The value of the digits that open the text, whose `length` is known, if they are plain.
#[inline(always)]
pub fn value(text: &[u8; WINDOW], length: usize) -> Option<u64> {
    match length {
        1..=4 => {
            // `join` on half a word needs a step less.
            let digits = ((word(text, 0) ^ ZEROS) as u32) << (32 - 8 * length);
            let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF;
            Some((pairs.wrapping_mul(100 << 16 | 1) >> 16).into())
        }
        5..=PLAIN_DIGITS => Some(read(text).1),
        _ => None,
    }
}

/// If the text is only numbers and single blanks, a bit for each blank that a digit follows. There is at least one.
#[inline(always)]
pub fn blanks(text: &[u8; BLOCK]) -> Option<u64> {
    // With no early exit, the compiler checks many bytes at once.
    let is_plain =
        text.iter().fold(true, |is_plain, byte| is_plain & (byte.is_ascii_digit() | (*byte == b' ')));
    let mut blanks = 0;
    for index in 0..BLOCK / 8 {
        // Of those bytes, only a blank lacks the bit 16. The product moves each byte's mark into the top byte.
        let marks = (!word(text, index) >> 4) & ONES;
        blanks |= (marks.wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * index);
    }
    let are_single = blanks & (blanks << 1 | 1) == 0;
    Some(blanks & (u64::MAX >> 1)).filter(|&blanks| is_plain && are_single && blanks != 0)
}

/// Each step joins all neighbours at once, as no sum outgrows its place: into pairs, fours, and the whole.
#[inline(always)]
fn join(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// Adds the value's digits to the text.
#[inline(always)]
pub fn write(text: &mut Vec<u8>, value: u64) {
    if value >= EIGHT_DIGITS {
        return write_long(text, value);
    }
    let digits = split(value);
    // The last digit counts even if it is 0.
    let leading_zeros = (digits | 1 << 56).trailing_zeros() as usize / 8;
    // Adding a fixed size and cutting it back is quicker than adding an exact one.
    text.extend(((digits | ZEROS) >> (8 * leading_zeros)).to_le_bytes());
    text.truncate(text.len() - leading_zeros);
}

#[inline(never)]
fn write_long(text: &mut Vec<u8>, value: u64) {
    write(text, value / EIGHT_DIGITS);
    text.extend((split(value % EIGHT_DIGITS) | ZEROS).to_le_bytes());
}

/// The steps of `join`, backwards. A product and a shift divide each part, exactly for parts so small.
#[inline(always)]
fn split(value: u64) -> u64 {
    let fours = (value / 10_000) | (value % 10_000) << 32;
    let hundreds = ((fours * 5243) >> 19) & 0x0000_007F_0000_007F;
    let pairs = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - tens * 10) << 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{array::uniform, prelude::*, sample::select, test_runner::RngSeed};

    fn any_length() -> impl Strategy<Value = u64> {
        (any::<u64>(), 0..64).prop_map(|(value, shift)| value >> shift)
    }

    fn is_written_as_by_std(value: u64) -> bool {
        let mut text = b"before ".to_vec();
        write(&mut text, value);
        text == format!("before {value}").into_bytes()
    }

    #[test]
    fn every_half_of_a_word_and_every_length_is_written_as_by_std() {
        let powers = (0..20).flat_map(|power| [10u64.pow(power) - 1, 10u64.pow(power)]);
        let halves = (0..10_000).flat_map(|half| [half, half * 10_000 + 9_999]);
        assert_eq!(powers.chain(halves).chain([u64::MAX]).find(|&value| !is_written_as_by_std(value)), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(5000) })]

        #[test]
        fn numbers_are_written_as_by_std(value in any_length()) {
            prop_assert!(is_written_as_by_std(value));
        }

        #[test]
        fn numbers_are_read_as_by_std(number in any_length(), width in 0..=WINDOW, mut text in any::<[u8; WINDOW]>()) {
            let digits = format!("{number:0width$}");
            text[..digits.len()].copy_from_slice(digits.as_bytes());
            let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let plain = String::from_utf8_lossy(&text[..length]).parse().ok().filter(|_| length <= PLAIN_DIGITS);
            prop_assert_eq!((read(&text).0, value(&text, length)), (length, plain));
            prop_assert!(plain.is_none_or(|plain| plain == read(&text).1));
        }

        #[test]
        fn blanks_are_found_only_between_plain_numbers(
            mut text in uniform::<_, BLOCK>(select(&b"0123456789 "[..])),
            (place, odd) in (0..BLOCK, select(&b"7 \n-:/\xB5"[..])),
        ) {
            text[place] = odd;
            let is_number = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
            let mut words = text.strip_suffix(b" ").unwrap_or(&text).split(|&byte| byte == b' ');
            let found: u64 = (0..BLOCK - 1).filter(|&at| text[at] == b' ').map(|at| 1 << at).sum();
            prop_assert_eq!(blanks(&text), (found != 0 && words.all(is_number)).then_some(found));
        }
    }
}
