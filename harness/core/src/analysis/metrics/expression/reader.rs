//! Finding the metrics and numbers in an expression, and the place of its first fault.
//!
//! The expression library can do neither: a tile's name may hold any sign, and its errors have no places.

use std::ops::Range;

use crate::analysis::metrics::{Kind, Metric};
use crate::base::{Error, Result};
use crate::recipe::{Comparison, parse_number};

const MAX_BYTES: usize = 1000;
/// On a 32-bit target, exmex miscounts more than this.
const MAX_OPERANDS: usize = 64;
/// Each function, with how many values it takes and whether whole numbers give a whole number.
const FUNCTIONS: [(&str, usize, bool); 6] =
    [("abs", 1, true), ("min", 2, true), ("max", 2, true), ("sqrt", 1, false), ("log", 1, false), ("pow", 2, false)];

pub enum Operand {
    Number(f64),
    Metric(Box<dyn Metric>),
}

/// An expression with a numbered variable in place of each operand.
pub struct Read {
    pub formula: String,
    pub operands: Vec<Operand>,
    pub kind: Kind,
}

/// An opening bracket that is not yet closed.
struct Bracket {
    at: usize,
    /// The function that it belongs to, and how many values that takes.
    function: Option<(&'static str, usize)>,
    values: usize,
    has_comparison: bool,
}

pub struct Reader<'a> {
    text: &'a str,
    named: &'a dyn Fn(&str) -> Result<Box<dyn Metric>>,
    at: usize,
    brackets: Vec<Bracket>,
    read: Read,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, named: &'a dyn Fn(&str) -> Result<Box<dyn Metric>>) -> Self {
        let read = Read { formula: String::new(), operands: Vec::new(), kind: Kind::Count };
        Self { text, named, at: 0, brackets: Vec::new(), read }
    }

    pub fn read(mut self) -> Result<Read> {
        if self.text.len() > MAX_BYTES {
            let error = Error::input(format!("an expression can be at most {MAX_BYTES} bytes long"));
            return Err(error.help("write it as a metric in Python or Rust"));
        }
        loop {
            self.read_openings()?;
            self.read_operand()?;
            while self.take(")") {
                self.close_bracket()?;
            }
            if self.rest().is_empty() {
                break;
            }
            self.read_operator()?;
        }
        if self.read.operands.len() > MAX_OPERANDS {
            let error = Error::input(format!("an expression can have at most {MAX_OPERANDS} numbers and metrics"));
            return Err(error.help("write it as a metric in Python or Rust"));
        }
        match self.brackets.last() {
            Some(open) => Err(self.fault(open.at..open.at + 1, "this bracket is not closed", "add a `)`")),
            None => Ok(self.read),
        }
    }

    /// Reads the minus signs, brackets and functions before an operand.
    fn read_openings(&mut self) -> Result<()> {
        loop {
            if self.take("-") {
                self.read.formula.push('-');
                continue;
            }
            let start = self.at;
            let word = self.word();
            if !self.rest()[word.len()..].trim_start().starts_with('(') {
                return Ok(());
            }
            self.at += word.len();
            self.take("(");
            let mut function = None;
            if !word.is_empty() {
                let Some(&(name, values, keeps_whole)) = FUNCTIONS.iter().find(|known| known.0 == word) else {
                    let error = Error::unknown("function", word, FUNCTIONS.map(|known| known.0));
                    return Err(error.within(self.text, start..start + word.len()));
                };
                function = Some((name, values));
                if !keeps_whole {
                    self.read.kind = Kind::Real;
                }
            }
            // `max(a, b)` becomes `((a) max (b))`, since the library miscounts the brackets of nested calls.
            match function {
                Some((name, 1)) => self.read.formula += &format!("{name}(("),
                _ => self.read.formula += "((",
            }
            self.brackets.push(Bracket { at: self.at - 1, function, values: 1, has_comparison: false });
        }
    }

    fn read_operand(&mut self) -> Result<()> {
        let operand = if self.rest().starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') {
            Operand::Number(self.read_number()?)
        } else {
            Operand::Metric(self.read_metric()?)
        };
        let is_whole = match &operand {
            Operand::Number(number) => number.fract() == 0.0,
            Operand::Metric(metric) => metric.column().kind != Kind::Real,
        };
        if !is_whole {
            self.read.kind = Kind::Real;
        }
        // The library orders its variables by name.
        self.read.formula += &format!("{{{:04}}}", self.read.operands.len());
        self.read.operands.push(operand);
        Ok(())
    }

    fn read_number(&mut self) -> Result<f64> {
        let rest = self.rest();
        let is_exponent_sign = |at: usize| rest[at..].starts_with(['+', '-']) && rest[..at].ends_with(['e', 'E']);
        let end = self.name_ends().into_iter().find(|&end| !is_exponent_sign(end)).unwrap_or(rest.len());
        let span = self.at..self.at + end;
        self.at += end;
        parse_number(&rest[..end]).ok_or_else(|| self.fault(span, "this is not a number", "write 2, 0.25 or 25%"))
    }

    /// Reads the longest name that is a metric's, or a name in braces.
    fn read_metric(&mut self) -> Result<Box<dyn Metric>> {
        let start = self.at;
        let rest = self.rest();
        if let Some((name, _)) = rest.strip_prefix('{').and_then(|inner| inner.split_once('}')) {
            self.at += name.len() + "{}".len();
            return (self.named)(name).map_err(|error| error.within(self.text, start..self.at));
        }
        let word = self.word();
        if word.is_empty() {
            return Err(self.fault(self.next_letter(), "a metric or a number is missing here", "write loops + 1"));
        }
        // After its dot, a name has at least one letter of a tile's, which may be any sign.
        let has_dot = rest[word.len()..].starts_with('.');
        let mut ends = self.name_ends();
        ends.retain(|&end| !has_dot || end > word.len() + 1 || end == rest.len());
        for &end in ends.iter().rev() {
            if let Ok(metric) = (self.named)(&rest[..end]) {
                self.at += end;
                return Ok(metric);
            }
        }
        (self.named)(&rest[..ends[0]]).map_err(|error| error.within(self.text, start..start + ends[0]))
    }

    fn read_operator(&mut self) -> Result<()> {
        let span = self.next_letter();
        if let Some(sign) = ["+", "-", "*", "/"].into_iter().find(|sign| self.take(sign)) {
            self.read.formula += sign;
            if sign == "/" {
                self.read.kind = Kind::Real;
            }
            return Ok(());
        }
        if self.take(",") {
            return match self.brackets.last_mut() {
                Some(open @ Bracket { function: Some((_, 2)), values: 1, .. }) => {
                    open.values = 2;
                    open.has_comparison = false;
                    self.read.formula += &format!(") {} (", open.function.unwrap_or_default().0);
                    Ok(())
                }
                _ => Err(self.fault(span, "no further value is expected here", "only min, max and pow take two")),
            };
        }
        let Some((_, comparison)) = Comparison::SIGNS.into_iter().find(|(sign, _)| self.take(sign)) else {
            let help = "use + - * /, brackets, abs, min, max, sqrt, log or pow; repeat the option for `and`";
            return Err(self.fault(span, "an operator is expected here", help));
        };
        match self.brackets.last_mut() {
            Some(open) if !open.has_comparison => open.has_comparison = true,
            _ => {
                let help = "repeat the option for each test, or count a test as 1 or 0 in brackets: (loops>0)";
                return Err(self.fault(span.start..self.at, "this comparison is one too many", help));
            }
        }
        self.read.formula += comparison.sign();
        Ok(())
    }

    fn close_bracket(&mut self) -> Result<()> {
        let span = self.at - 1..self.at;
        let Some(open) = self.brackets.pop() else {
            return Err(self.fault(span, "this bracket was not opened", "remove it, or add a `(`"));
        };
        if let Some((name, values)) = open.function
            && values != open.values
        {
            return Err(self.fault(span, &format!("`{name}` takes two values"), &format!("write {name}(loops, 3)")));
        }
        self.read.formula += "))";
        if open.has_comparison && open.at == 0 && self.at == self.text.len() {
            self.read.kind = Kind::Flag;
        }
        Ok(())
    }

    /// Skips spaces, and then `sign` if that comes next.
    fn take(&mut self, sign: &str) -> bool {
        self.at = self.text.len() - self.rest().trim_start().len();
        let is_next = self.rest().starts_with(sign);
        if is_next {
            self.at += sign.len();
        }
        is_next
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn word(&self) -> &'a str {
        self.rest().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
    }

    /// The lengths at which a name or a number that starts here may end, the shortest first.
    fn name_ends(&self) -> Vec<usize> {
        let is_separator = |letter: char| letter.is_whitespace() || "+-*/^(),<>=!&".contains(letter);
        let ends = self.rest().match_indices(is_separator).map(|(at, _)| at);
        ends.chain([self.rest().len()]).collect()
    }

    fn next_letter(&self) -> Range<usize> {
        self.at..self.at + self.rest().chars().next().map_or(0, char::len_utf8)
    }

    fn fault(&self, span: Range<usize>, message: &str, help: &str) -> Error {
        Error::input(message).help(help).within(self.text, span)
    }
}
