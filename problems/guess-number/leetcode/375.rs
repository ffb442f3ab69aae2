impl Solution {
    pub fn get_money_amount(n: i32) -> i32 {
        guess_number::min_cost(n as u64) as i32
    }
}
