impl Solution {
    pub fn two_egg_drop(n: i32) -> i32 {
        egg_drop::min_drops(n as u64, 2) as i32
    }
}
