//! Many questions at once: look the reach up, which needs no division.

use super::{max_floors, min_drops};

/// From 8 eggs up, this many drops settle any building. Longer rows would not stay in the processor's cache.
const DROPS: usize = 1024;

/// Remembers reaches in a row for each number of eggs, as far as it has been needed.
pub struct Table {
    rows: Vec<Row>,
}

#[derive(Clone, Default)]
struct Row {
    /// For each number of drops.
    reaches: Vec<u64>,
    /// For each number of bits, the first reach that has so many or more.
    starts: Vec<usize>,
}

impl Default for Table {
    fn default() -> Self {
        Table { rows: vec![Row::default(); 65] }
    }
}

impl Table {
    /// The same as [`min_drops`].
    #[inline]
    pub fn min_drops(&mut self, floors: u64, eggs: u64) -> u64 {
        let bits = 64 - floors.leading_zeros() as usize;
        if eggs < 2 {
            return min_drops(floors, eggs);
        }
        // No more than 64 eggs are ever of use.
        let eggs = eggs.min(64);
        let Row { reaches, starts } = &mut self.rows[eggs as usize];
        while reaches.last() < Some(&floors) {
            if reaches.len() == DROPS {
                return min_drops(floors, eggs);
            }
            let reach = max_floors(reaches.len() as u64, eggs);
            starts.resize(65 - reach.leading_zeros() as usize, reaches.len());
            reaches.push(reach);
        }
        // Only the reaches with as many bits as `floors` need be searched, and they are few.
        let alike = &reaches[starts[bits]..*starts.get(bits + 1).unwrap_or(&reaches.len())];
        (starts[bits] + alike.binary_search(&floors).unwrap_or_else(|place| place)) as u64
    }
}
