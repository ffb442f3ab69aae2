//! Tells whether a condition holds on every judge, on none, or on some. `None` is for the last, and is always safe.

use super::directives::{is_in_word, names};
use super::macros::{Macro, Macros};
use anyhow::Result;
use builder::source::gcc::CCompiler;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use support::files::write_atomically;

/// Stands in an expression for a part that the judge decides. Like any reserved name, it is unknown.
const UNKNOWN: &str = "__unknown";

/// Has the compiler do whatever needs arithmetic or the expansion of macros.
pub struct Evaluator<'a> {
    compiler: &'a CCompiler,
    answers: RefCell<HashMap<String, Option<String>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(compiler: &'a CCompiler) -> Evaluator<'a> {
        Evaluator { compiler, answers: RefCell::default() }
    }

    /// For the expression of an `#if`. `has_header` answers each `__has_include`, given what is in its brackets.
    pub fn holds(
        &self,
        expression: &str,
        macros: &Macros,
        mut has_header: impl FnMut(&str) -> Result<Option<bool>>,
    ) -> Result<Option<bool>> {
        let mut settled = String::new();
        let mut done = 0;
        for (at, name) in names(expression).filter(|(_, name)| ["defined", "__has_include"].contains(name)) {
            let Some((operand, length)) = operand(&expression[at + name.len()..]) else { continue };
            if at < done {
                continue;
            }
            let truth =
                if name == "defined" { macros.get(operand).is_defined() } else { has_header(operand)? };
            settled += &expression[done..at];
            settled += &format!(" {} ", truth.map_or(UNKNOWN, |truth| if truth { "1" } else { "0" }));
            done = at + name.len() + length;
        }
        self.evaluate(&(settled + &expression[done..]), macros)
    }

    /// What the `code` expands to in the file of that name, unless that depends on the judge.
    pub fn expand(&self, code: &str, macros: &Macros, file_name: &str) -> Result<Option<String>> {
        let code = code.replace("__FILE__", &format!("\"{file_name}\""));
        // A literal has no macros in it.
        let outside_literals: String = code.split('"').step_by(2).collect();
        match definitions(&outside_literals, macros) {
            Some(definitions) => self.preprocess(format!("{definitions}{code}\n")),
            None => Ok(None),
        }
    }

    fn evaluate(&self, expression: &str, macros: &Macros) -> Result<Option<bool>> {
        let expression = expression.trim();
        if let "0" | "1" = expression {
            return Ok(Some(expression == "1"));
        }
        // One known operand may settle an `||` or an `&&`. A macro of the source's could bring operators that bind more loosely.
        let may_bind_loosely = |(_, name)| macros.may_be_sources(name);
        if !names(expression).any(may_bind_loosely) && operands(expression, "?").len() == 1 {
            for (operator, decisive) in [("||", true), ("&&", false)] {
                let operands = operands(expression, operator);
                if operands.len() > 1 {
                    let truths: Vec<_> =
                        operands.iter().map(|part| self.evaluate(part, macros)).collect::<Result<_>>()?;
                    return Ok(match (truths.contains(&Some(decisive)), truths.contains(&None)) {
                        (true, _) => Some(decisive),
                        (false, true) => None,
                        (false, false) => Some(!decisive),
                    });
                }
            }
            let (is_negated, rest) =
                expression.strip_prefix('!').map_or((false, expression), |rest| (true, rest));
            if let Some((inner, length)) = operand(rest)
                && length == rest.len()
                && inner != expression
            {
                return Ok(self.evaluate(inner, macros)?.map(|truth| truth != is_negated));
            }
        }
        let Some(definitions) = definitions(expression, macros) else { return Ok(None) };
        Ok(self
            .preprocess(format!("{definitions}#if {expression}\n1\n#endif\n"))?
            .map(|output| output == "1"))
    }

    /// `None` if the compiler refuses the text.
    fn preprocess(&self, text: String) -> Result<Option<String>> {
        if let Some(answer) = self.answers.borrow().get(&text) {
            return Ok(answer.clone());
        }
        let file = self.compiler.folder.join("question");
        write_atomically(&file, text.as_bytes())?;
        let output = self.compiler.run(["-E", "-P", self.compiler.language_option(), "question"])?;
        let printed = String::from_utf8_lossy(output.stdout.trim_ascii()).into_owned();
        let answer = if output.status.success() { Some(printed) } else { None };
        self.answers.borrow_mut().insert(text, answer.clone());
        Ok(answer)
    }
}

/// The directives that define every macro that the code may use, unless one of those depends on the judge.
fn definitions(code: &str, macros: &Macros) -> Option<String> {
    let mut lines = BTreeMap::new();
    let mut unread = vec![code];
    while let Some(code) = unread.pop() {
        // Pasting makes names that cannot be seen here, and a macro's `defined` asks about one.
        if code.contains("##") || names(code).any(|(_, name)| name == "defined") {
            return None;
        }
        for (_, name) in names(code).filter(|(_, name)| *name != "__VA_ARGS__") {
            match macros.get(name) {
                Macro::Unknown | Macro::DefinedSomehow => return None,
                Macro::Undefined => {}
                Macro::Defined(definition) => {
                    if lines.insert(name, format!("#undef {name}\n#define {definition}\n")).is_none() {
                        unread.push(definition);
                    }
                }
            }
        }
    }
    Some(lines.into_values().collect())
}

/// The word or the text in brackets that the code opens with, and the length up to its end.
fn operand(code: &str) -> Option<(&str, usize)> {
    let rest = code.trim_start();
    let blanks = code.len() - rest.len();
    if rest.starts_with('(') {
        let (close, _) = with_depths(rest).find(|&(_, depth)| depth == 0)?;
        return Some((rest[1..close].trim(), blanks + close + 1));
    }
    let word = rest.split(|mark| !is_in_word(mark)).next().filter(|word| !word.is_empty())?;
    Some((word, blanks + word.len()))
}

/// The expression cut at each such `operator` outside brackets.
fn operands<'e>(expression: &'e str, operator: &str) -> Vec<&'e str> {
    let mut operands = Vec::new();
    let mut start = 0;
    for (at, depth) in with_depths(expression) {
        if depth == 0 && at >= start && expression[at..].starts_with(operator) {
            operands.push(&expression[start..at]);
            start = at + operator.len();
        }
    }
    operands.push(&expression[start..]);
    operands
}

/// The place of each character, and how many brackets are open after it.
fn with_depths(code: &str) -> impl Iterator<Item = (usize, i32)> {
    code.char_indices().scan(0, |depth, (at, character)| {
        match character {
            '(' => *depth += 1,
            ')' => *depth -= 1,
            _ => {}
        }
        Some((at, *depth))
    })
}
