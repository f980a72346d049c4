//! Reads labels and the instructions of flow control into sections of steps. `routines` makes functions of those.

use rustc_hash::FxHashMap;

use super::Resources;
use super::build::Term;
use super::opcode::Flow;
use super::program::{Parser, Symbol};
use super::scan::Parsed;
use crate::diagnostics::Location;
use crate::ir::{Math, Statement};

/// Whether something happens. `None` is always.
pub type Condition<'a> = Option<Term<'a>>;

pub enum Step<'a> {
    Run(Vec<Statement>),
    If(Condition<'a>, [Sequence<'a>; 2]),
    /// The variable holds the number of turns that are left, the index, and its increment.
    Loop(Term<'a>, Sequence<'a>),
    Break(Condition<'a>),
    Call(&'a str, Condition<'a>),
    Return(Condition<'a>),
}

#[derive(Default)]
pub struct Sequence<'a> {
    pub steps: Vec<Step<'a>>,
    /// How many instructions it has, outside the sequences within it.
    pub instructions: usize,
}

/// Code that is entered only at its start.
#[derive(Default)]
pub struct Section<'a> {
    pub code: Sequence<'a>,
    /// The `BRA` that ends it.
    pub branch: Option<(&'a str, Condition<'a>)>,
}

/// A block whose end has not been read yet.
enum Open<'a> {
    If(Condition<'a>),
    Else(Condition<'a>, Sequence<'a>),
    Loop { counters: Term<'a>, is_indexed: bool },
}

#[derive(Default)]
pub struct Outline<'a> {
    pub sections: Vec<Section<'a>>,
    /// The section that each label starts.
    pub labels: FxHashMap<&'a str, usize>,
    /// Every use of a label.
    references: Vec<(&'a str, Location)>,
    /// The innermost sequence, and each block around it with the sequence that it interrupted.
    current: Sequence<'a>,
    open: Vec<(Open<'a>, Sequence<'a>)>,
}

impl<'a> Outline<'a> {
    pub fn count_instruction(&mut self) {
        self.current.instructions += 1;
    }

    fn end_section(&mut self, branch: Option<(&'a str, Condition<'a>)>) {
        self.sections.push(Section { code: std::mem::take(&mut self.current), branch });
    }

    fn begin(&mut self, block: Open<'a>) {
        self.open.push((block, std::mem::take(&mut self.current)));
    }

    /// The innermost block, and what was in it.
    fn end(&mut self) -> Option<(Open<'a>, Sequence<'a>)> {
        self.open.pop().map(|(block, outer)| (block, std::mem::replace(&mut self.current, outer)))
    }

    fn loops(&self) -> usize {
        self.open.iter().filter(|(block, _)| matches!(block, Open::Loop { .. })).count()
    }
}

impl<'a> Parser<'a> {
    /// Makes a step of the instructions since the last one of flow control.
    fn end_run(&mut self) {
        self.flow.current.steps.push(Step::Run(self.build.take_body()));
    }

    /// Reads `name:`, if that comes next.
    pub fn label(&mut self) -> Parsed<bool> {
        let (at, start, name) = (self.scan.location(), self.scan.mark(), self.scan.word());
        let is_label = !name.is_empty() && self.scan.eat(":");
        self.scan.go_back(start);
        if !is_label {
            return Ok(false);
        }
        self.unreserved_name()?;
        self.scan.expect(":")?;
        if !self.flow.open.is_empty() {
            return self.scan.fail(at, "a label cannot stand inside a block");
        }
        self.end_run();
        self.flow.end_section(None);
        match self.flow.labels.insert(name, self.flow.sections.len()) {
            Some(_) => self.scan.fail(at, format_args!("the label `{name}` is already defined")),
            None => Ok(true),
        }
    }

    fn condition(&mut self) -> Parsed<Condition<'a>> {
        Ok(self.optional_test()?.map(Term::any))
    }

    fn reference(&mut self) -> Parsed<&'a str> {
        let (at, name) = (self.scan.location(), self.unreserved_name()?);
        self.flow.references.push((name, at));
        Ok(name)
    }

    pub fn flow_instruction(&mut self, flow: Flow, at: Location) -> Parsed {
        self.end_run();
        let step = match flow {
            Flow::Call => Step::Call(self.reference()?, self.condition()?),
            Flow::Return => Step::Return(self.condition()?),
            Flow::Break if self.flow.loops() == 0 => return self.scan.fail(at, "`BRK` is outside any loop"),
            Flow::Break => Step::Break(self.condition()?),
            Flow::Branch => {
                let branch = (self.reference()?, self.condition()?);
                self.flow.end_section(Some(branch));
                return Ok(());
            }
            Flow::If if self.flow.open.len() - self.flow.loops() == Resources::IF_DEPTH => {
                return self.scan.fail(at, format_args!("more than {} `IF`s are nested", Resources::IF_DEPTH));
            }
            Flow::If => return self.test().map(|test| self.flow.begin(Open::If(test.map(Term::any)))),
            Flow::Loop { is_indexed } => return self.begin_loop(is_indexed, at),
            Flow::Else | Flow::EndIf | Flow::EndLoop { .. } => match (flow, self.flow.end()) {
                (Flow::Else, Some((Open::If(condition), accept))) => {
                    self.flow.begin(Open::Else(condition, accept));
                    return Ok(());
                }
                (Flow::EndIf, Some((Open::If(condition), accept))) => {
                    Step::If(condition, [accept, Sequence::default()])
                }
                (Flow::EndIf, Some((Open::Else(condition, accept), reject))) => Step::If(condition, [accept, reject]),
                (_, Some((Open::Loop { counters, is_indexed }, body))) if flow == (Flow::EndLoop { is_indexed }) => {
                    Step::Loop(counters, body)
                }
                _ => return self.scan.fail(at, "this does not belong to the innermost block"),
            },
        };
        self.flow.current.steps.push(step);
        Ok(())
    }

    fn begin_loop(&mut self, is_indexed: bool, at: Location) -> Parsed {
        if self.flow.loops() == Resources::LOOP_DEPTH {
            return self.scan.fail(at, format_args!("more than {} loops are nested", Resources::LOOP_DEPTH));
        }
        let operand = self.vector()?.apply(Math::Floor);
        if !matches!(self.operand, Some(Symbol::Parameter(_) | Symbol::Array(_))) {
            self.scan.tolerate(at, "a loop's count must be a parameter")?;
        }
        let most = self.build.constant([Resources::LOOP_COUNT as f32, f32::MAX, f32::MAX, 0.0]);
        let counters = self.build.keep(operand.apply_with(Math::Min, &[most]));
        self.end_run();
        self.flow.begin(Open::Loop { counters, is_indexed });
        Ok(())
    }

    /// Reads `A0.x`.
    pub fn loop_index(&mut self) -> Parsed<Term<'a>> {
        let at = self.scan.location();
        self.scan.choice(&[("A0", ())])?;
        self.scan.member(&[("x", ())])?;
        let index = self.flow.open.iter().rev().find_map(|(block, _)| match *block {
            Open::Loop { counters, is_indexed: true } => Some(counters.lane(1)),
            _ => None,
        });
        match index {
            Some(index) => Ok(index.apply_with(Math::Max, &[index.filled(0.0)])),
            None => self.scan.fail(at, "`A0` has a value only inside a `LOOP`"),
        }
    }

    /// Ends the outline, and says whether the program has any flow control.
    pub fn end_flow(&mut self, at: Location) -> Parsed<bool> {
        if !self.flow.open.is_empty() {
            return self.scan.fail(at, "a block has no end");
        }
        if let Some(&(name, at)) = self.flow.references.iter().find(|(name, _)| !self.flow.labels.contains_key(name)) {
            return self.scan.fail(at, format_args!("the label `{name}` is not defined"));
        }
        if self.flow.sections.is_empty() && self.flow.current.steps.is_empty() {
            return Ok(false);
        }
        self.end_run();
        self.flow.end_section(None);
        Ok(true)
    }
}
