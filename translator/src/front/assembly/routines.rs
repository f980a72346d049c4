//! Turns sections that jump, call and fall into one another into functions with nested statements.
//!
//! There is a *routine* for each label that is called and each depth that it is called at, so a program that calls itself
//! has no cycle. A routine holds, in order, the sections that can be reached from its label. Its variable `next` has the
//! number of the section that a branch has chosen, and a section that some branch passes over runs only if `next` is not
//! beyond it:
//!
//! ```text
//!     BRA done (GT);         if (any(cc > 0)) next = 2;
//!     ADD r, r, 1;           if (next <= 1) r += 1;
//! done:
//! ```
//!
//! The sections that backward branches span are put in a loop. Such a branch sets `next` beyond every section, which skips
//! the rest of that turn, and the end of the loop brings it back.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Resources;
use super::build::{Builder, Term};
use super::flow::{Outline, Sequence, Step};
use crate::ir::{BinaryOp, Function, Handle, Statement, Type};

/// Sections are copied into every routine that reaches them. This bounds the statements of all the copies.
const STATEMENT_LIMIT: usize = 1 << 19;

pub struct TooLarge;
type Written = Result<(), TooLarge>;

struct Routines<'a, 'o> {
    build: &'a Builder,
    outline: &'o Outline<'a>,
    made: FxHashMap<(usize, usize), Handle<Function>>,
    /// How many instructions loops have run.
    executed: Term<'a>,
    /// Above zero once the program has ended by going past a limit.
    stopped: Term<'a>,
    statements: usize,
}

/// Where in a routine something is written.
#[derive(Clone, Copy)]
struct Place<'a, 'l> {
    /// How many calls have not returned.
    depth: usize,
    /// The counters of the loops around it.
    loops: &'l [Term<'a>],
}

/// How often a section runs when its routine gets as far.
#[derive(Clone, Copy, PartialEq)]
enum Entered {
    Always,
    Maybe,
    Repeatedly,
}

/// Writes the routines, and a call of the first.
pub fn write<'a>(build: &'a Builder, outline: &Outline<'a>) -> Written {
    let [executed, stopped] = [(); 2].map(|()| build.variable(Type::FLOAT));
    let mut routines = Routines { build, outline, made: FxHashMap::default(), executed, stopped, statements: 0 };
    routines.routine(outline.labels.get("main").copied().unwrap_or(0), 0).map(|first| build.call(first))
}

impl<'a> Routines<'a, '_> {
    fn routine(&mut self, entry: usize, depth: usize) -> Result<Handle<Function>, TooLarge> {
        if let Some(&function) = self.made.get(&(entry, depth)) {
            return Ok(function);
        }
        let function = self.build.function(|| self.sections(entry, Place { depth, loops: &[] }))?;
        self.made.insert((entry, depth), function);
        Ok(function)
    }

    fn target(&self, section: usize) -> Option<usize> {
        self.outline.sections[section].branch.map(|(label, _)| self.outline.labels[label])
    }

    fn reachable(&self, entry: usize) -> BTreeSet<usize> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![entry]);
        while let Some(index) = waiting.pop() {
            let Some(section) = self.outline.sections.get(index).filter(|_| found.insert(index)) else { continue };
            if !section.code.steps.iter().any(|step| matches!(step, Step::Return(None))) {
                waiting.extend(self.target(index));
                waiting.extend((!matches!(section.branch, Some((_, None)))).then_some(index + 1));
            }
        }
        found
    }

    /// The runs of sections that backward branches span, with those that overlap joined.
    fn cycles(&self, sections: &BTreeSet<usize>) -> Vec<RangeInclusive<usize>> {
        let mut cycles: Vec<RangeInclusive<usize>> = Vec::new();
        for &last in sections {
            let Some(mut first) = self.target(last).filter(|&target| target <= last) else { continue };
            while let Some(earlier) = cycles.pop_if(|earlier| first <= *earlier.end()) {
                first = first.min(*earlier.start());
            }
            cycles.push(first..=last);
        }
        cycles
    }

    fn sections(&mut self, entry: usize, place: Place<'a, '_>) -> Written {
        let (build, sections) = (self.build, self.reachable(entry));
        let (next, beyond) = (build.keep(build.float(entry as f32)), build.float(self.outline.sections.len() as f32));
        let mut cycles = self.cycles(&sections).into_iter().peekable();
        // The farthest section that a branch so far leads to, and the first that has not been written.
        let (mut farthest, mut unwritten) = (0, 0);
        for &index in &sections {
            if let Some(cycle) = cycles.next_if(|cycle| cycle.contains(&index)) {
                build.repeat(|| {
                    for &index in sections.range(cycle.clone()) {
                        farthest = farthest.max(self.target(index).unwrap_or(0));
                        self.section(index, next, Entered::Repeatedly, place)?;
                    }
                    build.jump(Some(next.compare(BinaryOp::Less, beyond)), Statement::Break);
                    build.assign(next, next - beyond);
                    self.stop_if_exhausted();
                    Ok(())
                })?;
                unwritten = cycle.end() + 1;
            } else if index >= unwritten {
                self.section(index, next, if index < farthest { Entered::Maybe } else { Entered::Always }, place)?;
                farthest = farthest.max(self.target(index).unwrap_or(0));
            }
        }
        Ok(())
    }

    fn section(&mut self, index: usize, next: Term<'a>, entered: Entered, place: Place<'a, '_>) -> Written {
        let (build, outline) = (self.build, self.outline);
        let section = &outline.sections[index];
        build.only_if(
            (entered != Entered::Always).then(|| next.compare(BinaryOp::LessEqual, build.float(index as f32))),
            || {
                if entered == Entered::Repeatedly {
                    self.count(&section.code);
                }
                self.sequence(&section.code, place)?;
                let Some((target, (_, condition))) = self.target(index).zip(section.branch) else { return Ok(()) };
                let chosen = if target > index { target } else { target + outline.sections.len() };
                build.only_if(condition, || build.assign(next, build.float(chosen as f32)));
                Ok(())
            },
        )
    }

    fn count(&self, code: &Sequence) {
        self.build.assign(self.executed, self.executed + self.build.float(code.instructions as f32));
    }

    fn stop(&self) {
        self.build.assign(self.stopped, self.build.float(1.0));
        self.build.jump(None, Statement::Return(None));
    }

    fn stop_if_exhausted(&self) {
        let most = self.build.float(Resources::EXECUTED_INSTRUCTIONS as f32);
        self.build.only_if(Some(self.executed.compare(BinaryOp::Greater, most)), || self.stop());
    }

    fn sequence(&mut self, code: &Sequence<'a>, place: Place<'a, '_>) -> Written {
        let build = self.build;
        for step in &code.steps {
            self.statements += if let Step::Run(statements) = step { statements.len() + 1 } else { 1 };
            if self.statements > STATEMENT_LIMIT {
                return Err(TooLarge);
            }
            match *step {
                Step::Run(ref statements) => build.append(statements),
                Step::If(None, [ref accept, _]) => self.sequence(accept, place)?,
                Step::If(Some(condition), ref sides) => {
                    build.either(condition, |holds| self.sequence(&sides[usize::from(!holds)], place))?;
                }
                Step::Loop(counters, ref body) => self.counted_loop(counters, body, place)?,
                Step::Break(condition) => build.jump(condition, Statement::Break),
                Step::Return(condition) => build.jump(condition, Statement::Return(None)),
                Step::Call(label, condition) => build.only_if(condition, || self.call(label, place))?,
            }
        }
        Ok(())
    }

    fn counted_loop(&mut self, counters: Term<'a>, body: &Sequence<'a>, place: Place<'a, '_>) -> Written {
        let (build, [left, index, increment, _]) = (self.build, counters.lanes());
        build.repeat(|| {
            build.jump(Some(left.compare(BinaryOp::LessEqual, build.float(0.0))), Statement::Break);
            self.count(body);
            self.sequence(body, Place { loops: &[place.loops, &[counters]].concat(), ..place })?;
            build.assign(left, left - build.float(1.0));
            build.assign(index, index + increment);
            // A loop with no other in it ends soon enough by itself.
            if may_loop(body) {
                self.stop_if_exhausted();
            }
            Ok(())
        })
    }

    fn call(&mut self, label: &str, place: Place<'a, '_>) -> Written {
        let build = self.build;
        if place.depth == Resources::CALL_DEPTH {
            self.stop();
            return Ok(());
        }
        // The routine may run these same loops.
        let saved = Vec::from_iter(place.loops.iter().map(|&counters| build.keep(counters)));
        build.call(self.routine(self.outline.labels[label], place.depth + 1)?);
        place.loops.iter().zip(saved).for_each(|(&counters, saved)| build.assign(counters, saved));
        build.jump(Some(self.stopped.compare(BinaryOp::Greater, build.float(0.0))), Statement::Return(None));
        Ok(())
    }
}

fn may_loop(code: &Sequence) -> bool {
    code.steps.iter().any(|step| match step {
        Step::If(_, sides) => sides.iter().any(may_loop),
        _ => matches!(step, Step::Loop(..) | Step::Call(..)),
    })
}
