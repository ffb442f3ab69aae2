//! Many questions at once: look the reach up, which needs no division.

use super::{max_floors, min_drops};

/// From 6 eggs up, this many drops settle any building.
const DROPS: usize = 8192;

/// Remembers reaches as `rows[eggs][drops]`, each row as far as it has been needed.
pub struct Table {
    rows: Vec<Vec<u64>>,
}

impl Default for Table {
    fn default() -> Self {
        Table { rows: vec![Vec::new(); 64] }
    }
}

impl Table {
    /// The same as [`min_drops`].
    #[inline]
    pub fn min_drops(&mut self, floors: u64, eggs: u64) -> u64 {
        if eggs < 2 || eggs >= u64::from(64 - floors.leading_zeros()) {
            return min_drops(floors, eggs);
        }
        let row = &mut self.rows[eggs as usize];
        while row.last() < Some(&floors) {
            if row.len() == DROPS {
                return min_drops(floors, eggs);
            }
            row.push(max_floors(row.len() as u64, eggs));
        }
        row.binary_search(&floors).unwrap_or_else(|drops| drops) as u64
    }
}
