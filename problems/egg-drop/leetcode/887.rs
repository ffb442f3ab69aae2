impl Solution {
    pub fn super_egg_drop(k: i32, n: i32) -> i32 {
        egg_drop::min_drops(n as u64, k as u64) as i32
    }
}
