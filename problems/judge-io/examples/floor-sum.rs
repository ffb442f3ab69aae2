//! A benchmark floor: a plain byte loop that sums the numbers in its input and checks nothing.

use std::io::{stdin, Read, Result};

fn main() -> Result<()> {
    let mut buffer = [0; 1 << 16];
    let mut sum = 0;
    let mut number = 0;
    while let count @ 1..=0x10000 = stdin().read(&mut buffer)? {
        for byte in &buffer[..count] {
            if byte.is_ascii_digit() {
                number = number * 10 + u64::from(byte - b'0');
            } else {
                sum += number;
                number = 0;
            }
        }
    }
    println!("{}", sum + number);
    Ok(())
}
