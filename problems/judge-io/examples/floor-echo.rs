//! A benchmark floor: a plain byte loop that prints the last number of each line, and checks nothing.

use std::io::{stdin, stdout, Read, Result, Write};

fn main() -> Result<()> {
    let mut buffer = [0; 1 << 16];
    let mut number = 0u64;
    while let count @ 1..=0x10000 = stdin().read(&mut buffer)? {
        let mut output = Vec::new();
        for &byte in &buffer[..count] {
            match byte {
                b'0'..=b'9' => number = number * 10 + u64::from(byte - b'0'),
                b'\n' => push_line(&mut output, std::mem::take(&mut number)),
                _ => number = 0,
            }
        }
        stdout().write_all(&output)?;
    }
    Ok(())
}

fn push_line(output: &mut Vec<u8>, mut number: u64) {
    let mut line = [b'\n'; 21];
    for start in (0..20).rev() {
        line[start] = b'0' + (number % 10) as u8;
        number /= 10;
        if number == 0 {
            return output.extend_from_slice(&line[start..]);
        }
    }
}
