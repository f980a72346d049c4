//! GLSL 1.10 to 3.30, and GLSL ES 1.00 and 3.00.
//!
//! `lex` cuts the source into tokens and `preprocess` obeys the directives. `parse` then reads the grammar in one
//! pass, handing each construct to `check`, which applies the language's rules and builds the IR: there is no syntax
//! tree. `library` describes the built-in functions and variables, which are looked up only when a name is used.
//!
//! A lenient compile differs from a strict one only where the strict one would fail or be undefined.

mod check;
mod dialect;
mod lex;
mod library;
mod limit;
mod options;
mod parse;
mod preprocess;
mod report;
mod token;

use std::sync::Arc;

pub use dialect::EXTENSIONS;
pub use options::Options;

use crate::diagnostics::Diagnostics;
use crate::ir::{self, Shader, Stage};
use report::{Checked, Report};
use token::Names;

/// The outcome of a compile.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// `None` if there were errors.
    pub shader: Option<Arc<Shader>>,
    /// The errors and warnings.
    pub diagnostics: Diagnostics,
}

/// Compiles one shader object from its source strings.
pub fn compile(stage: Stage, sources: &[&[u8]], options: &Options) -> Compiled {
    /// Ordinary shaders fit in this many levels, so a small thread changes stack once rather than at every statement.
    const USUAL_DEPTH: u32 = 8;
    let mut report = Report::new(options.strict);
    let shader = ir::with_stack(USUAL_DEPTH, || translate(stage, sources, options, &mut report));
    let diagnostics = report.into_diagnostics();
    Compiled { shader: shader.ok().filter(|_| !diagnostics.has_errors()).map(Arc::new), diagnostics }
}

fn translate(stage: Stage, sources: &[&[u8]], options: &Options, report: &mut Report) -> Checked<Shader> {
    let mut names = Names::default();
    let (mut tokens, dialect) = preprocess::run(stage, sources, options, &mut names, report)?;
    // `unsigned int` is the one type whose name is two words.
    let pair = ["unsigned", "int"].map(|word| Some(names.intern(word)));
    tokens.dedup_by(|second, first| [first.word(), second.word()] == pair);
    let checker = check::Checker::new(stage, dialect, options, &names, report);
    parse::unit(&tokens, &names, checker)
}
