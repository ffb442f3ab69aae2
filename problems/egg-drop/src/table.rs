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
    /// For each `magnitude`, the first reach that has it or a higher one.
    starts: Vec<u16>,
}

/// A logarithm with 16 steps to each doubling: a float's exponent, and the four bits after it. It never falls.
fn magnitude(floors: u64) -> usize {
    (((floors as f64 + 1.0).to_bits() - 1f64.to_bits()) >> 48) as usize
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
            starts.resize(magnitude(reach) + 1, reaches.len() as u16);
            reaches.push(reach);
        }
        // Every reach of a lower magnitude falls short. Of the others few do, and mostly none.
        let mut drops = usize::from(starts[magnitude(floors)]);
        while reaches[drops] < floors {
            drops += 1;
        }
        drops as u64
    }
}
