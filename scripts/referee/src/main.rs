//! A local judge. `commands/usage.txt` and `commands/help.txt` describe its command line.

fn main() {
    referee::commands::run_tool(referee::commands::dispatch)
}
