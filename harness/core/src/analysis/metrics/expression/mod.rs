//! Arithmetic over metrics, as a metric whose name is its text.
//!
//! Every operation is one that IEEE 754 rounds exactly, or comes from `libm`, so all platforms agree.

mod reader;

use exmex::{BinOp, Express, FlatEx, MakeOperators, Operator};

use self::reader::{Operand, Reader};
use super::{Column, Metric, Survey};
use crate::base::{Error, Result};

/// The metric that `text` computes. `named` makes the metric of a name, or says why there is none.
pub fn new(text: &str, named: &dyn Fn(&str) -> Result<Box<dyn Metric>>) -> Result<Box<dyn Metric>> {
    let read = Reader::new(text, named).read()?;
    Ok(Box::new(Expression {
        column: Column::new(text, read.kind, "computed from other metrics"),
        formula: FlatEx::parse(&read.formula).map_err(Error::input)?,
        values: vec![0.0; read.operands.len()],
        operands: read.operands,
    }))
}

struct Expression {
    column: Column,
    formula: FlatEx<f64, Operators>,
    /// The formula's variables, in its order.
    operands: Vec<Operand>,
    values: Vec<f64>,
}

impl Metric for Expression {
    fn column(&self) -> Column {
        self.column.clone()
    }

    fn fork(&self) -> Box<dyn Metric> {
        let fork = |operand: &Operand| match operand {
            Operand::Number(number) => Operand::Number(*number),
            Operand::Metric(metric) => Operand::Metric(metric.fork()),
        };
        let operands = self.operands.iter().map(fork).collect();
        Box::new(Self { column: self.column(), formula: self.formula.clone(), operands, values: self.values.clone() })
    }

    fn measure(&mut self, survey: &mut Survey<'_>) -> f64 {
        for (value, operand) in self.values.iter_mut().zip(&mut self.operands) {
            *value = match operand {
                Operand::Number(number) => *number,
                Operand::Metric(metric) => super::recorded(metric.measure(survey)),
            };
        }
        self.formula.eval(&self.values).expect("each variable has a value")
    }
}

#[derive(Debug, Clone)]
struct Operators;

impl MakeOperators<f64> for Operators {
    fn make<'a>() -> Vec<Operator<'a, f64>> {
        // None is called commutative, so that none is reordered.
        let binary = |prio, apply| BinOp { apply, prio, is_commutative: false };
        vec![
            Operator::make_bin("min", binary(0, |a, b| if b < a { b } else { a })),
            Operator::make_bin("max", binary(0, |a, b| if b > a { b } else { a })),
            Operator::make_bin("pow", binary(0, libm::pow)),
            Operator::make_bin(">=", binary(1, |a, b| (a >= b).into())),
            Operator::make_bin("<=", binary(1, |a, b| (a <= b).into())),
            Operator::make_bin("!=", binary(1, |a, b| (a != b).into())),
            Operator::make_bin("=", binary(1, |a, b| (a == b).into())),
            Operator::make_bin(">", binary(1, |a, b| (a > b).into())),
            Operator::make_bin("<", binary(1, |a, b| (a < b).into())),
            Operator::make_bin("+", binary(2, |a, b| a + b)),
            Operator::make_bin_unary("-", binary(2, |a, b| a - b), |a| -a),
            Operator::make_bin("*", binary(3, |a, b| a * b)),
            Operator::make_bin("/", binary(3, |a, b| a / b)),
            Operator::make_unary("abs", f64::abs),
            Operator::make_unary("sqrt", f64::sqrt),
            Operator::make_unary("log", libm::log),
        ]
    }
}
