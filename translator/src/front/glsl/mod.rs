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
use crate::ir::{self, PendingSource, Shader, Stage};
use report::Report;
use token::{Names, Token};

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
    let (first, is_pending) = attempt(stage, sources, options, 3);
    if first.shader.is_some() || !is_pending {
        return first;
    }
    // The last is no primitive's. It leaves an index that is too large for all of them to the link, as the extension does.
    let mut others = [1, 2, 4, 6, 32].into_iter();
    others
        .find_map(|vertices| Some(attempt(stage, sources, options, vertices).0).filter(|it| it.shader.is_some()))
        .unwrap_or(first)
}

/// Compiles a geometry shader again, for primitives of as many vertices as its program takes.
pub fn compile_pending(source: &PendingSource, vertices: u32, options: &Options) -> Compiled {
    let strings = Vec::from_iter(source.strings.iter().map(Vec::as_slice));
    attempt(Stage::Geometry, &strings, &Options { unit: source.unit, ..options.clone() }, vertices).0
}

/// Also tells whether the source is a [`PendingSource`], to which alone `vertices` matters.
fn attempt(stage: Stage, sources: &[&[u8]], options: &Options, vertices: u32) -> (Compiled, bool) {
    /// Ordinary shaders fit in this many levels, so a small thread changes stack once rather than at every statement.
    const USUAL_DEPTH: u32 = 8;
    let (mut report, mut names, mut is_pending) = (Report::new(options.strict), Names::default(), false);
    let shader = ir::with_stack(USUAL_DEPTH, || {
        let (tokens, dialect) = preprocess::run(stage, sources, options, &mut names, &mut report)?;
        is_pending = stage == Stage::Geometry && dialect.has_linked_layout();
        let tokens = join_type_names(tokens, &mut names);
        let mut checker = check::Checker::new(stage, dialect, options, &names, &mut report);
        if is_pending {
            let strings = sources.iter().map(|string| string.to_vec()).collect();
            (checker.linked_vertices, checker.shader.pending) =
                (Some(vertices), Some(PendingSource { strings, unit: options.unit }));
        }
        parse::unit(&tokens, &names, checker)
    });
    let diagnostics = report.into_diagnostics();
    (Compiled { shader: shader.ok().filter(|_| !diagnostics.has_errors()).map(Arc::new), diagnostics }, is_pending)
}

fn join_type_names(mut tokens: Vec<Token>, names: &mut Names) -> Vec<Token> {
    // `unsigned int` is the one type whose name is two words.
    let pair = ["unsigned", "int"].map(|word| Some(names.intern(word)));
    tokens.dedup_by(|second, first| [first.word(), second.word()] == pair);
    tokens
}
