//! Removes every comment. It is for other people's crates, which are more than half comments.

use crate::syntax::edit::Edits;
use crate::syntax::{self, gaps};
use anyhow::Result;

pub fn remove(source: &str) -> Result<String> {
    let mut edits = Edits::new(source);
    for gap in gaps::between_tokens(syntax::lex(source)?, source, gaps::Docs::AreComments) {
        let blank = &source[gap.clone()];
        if blank.contains('/') {
            let last_line = blank.rfind('\n').map(|at| &blank[at..]).filter(|line| line.trim().is_empty());
            edits.replace(gap, last_line.unwrap_or(" "));
        }
    }
    Ok(edits.finish())
}

#[cfg(test)]
mod tests {
    #[test]
    fn comments_go_and_strings_stay() {
        let source = "//! Top.\n/// Doc.\nfn a() { // why\n    b/* c */(\"// d\" /** e */) / 2\n}\n";
        assert_eq!(super::remove(source).unwrap(), "\nfn a() {\n    b (\"// d\" ) / 2\n}\n");
    }
}
