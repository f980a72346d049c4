//! The rules of the language. The parser calls [`Checker`] for each construct, and it adds that construct's IR.
//!
//! | File | Checks |
//! |---|---|
//! | `scope`, `names` | What a name means |
//! | `declare`, `aggregate`, `function`, `switch` | Variables; array and structure types; functions and their jumps; `switch` |
//! | `qualifiers`, `storage`, `located`, `block`, `uniform_block` | What comes before a type; where a variable lives; locations; interface blocks |
//! | `operator`, `access`, `construct`, `call`, `intrinsic`, `lookup` | Expressions |
//! | `varyings`, `varying_blocks`, `geometry` | What passes between stages; its blocks; geometry shaders |
//! | `vertex_arrays` | The inputs of ARB_geometry_shader4 |
//! | `precision` | Precision qualifiers |
//! | `convert` | Implicit conversions |
//! | `node` | Adds expressions to the unit, folding the constant ones |

mod access;
mod aggregate;
mod block;
mod call;
mod construct;
mod convert;
mod declare;
mod function;
mod geometry;
mod intrinsic;
mod located;
mod lookup;
mod names;
mod node;
mod operator;
mod precision;
mod qualifiers;
mod scope;
mod storage;
mod switch;
mod uniform_block;
mod varying_blocks;
mod varyings;
mod vertex_arrays;

use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};

pub use block::BlockDeclaration;
pub use declare::Declarator;
pub use function::{Jump, ParameterDeclaration};
pub use qualifiers::{Layout, LayoutWord, Qualifier, Qualifiers};
pub use switch::Case;

use super::dialect::{Dialect, Needs};
use super::report::{Checked, Report};
use super::token::{Name, Names};
use super::{Options, limit};
use crate::diagnostics::Location;
use crate::ir::{Expr, Function, Global, Handle, Precision, Shader, Stage, Storage, Type, Version};
use function::Body;
use scope::{Scopes, Variable};

/// A checked expression.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub expr: Handle<Expr>,
    pub ty: Type,
    pub at: Location,
    /// The variable that assigning to it would change.
    root: Option<Variable>,
    depth: u32,
    /// A literal has none, and takes that of what it is combined with.
    precision: Option<Precision>,
    contains: Contains,
    /// Whether it is the float that GLSL 1.20 makes of `min` or `max` of integers, which authors take for an integer.
    is_whole: bool,
}

bitflags::bitflags! {
    /// What may keep an expression from being a constant expression, even though its value is known.
    #[derive(Clone, Copy, Debug)]
    struct Contains: u8 {
        const BUILTIN_CALL = 1;
        const NOISE = 1 << 1;
        const COMMA = 1 << 2;
    }
}

impl Operand {
    fn containing(self, what: Contains) -> Self {
        Self { contains: self.contains | what, ..self }
    }
}

/// A name where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub at: Location,
}

pub struct Checker<'a> {
    pub report: &'a mut Report,
    pub dialect: Dialect,
    pub shader: Shader,
    /// The number of vertices that a geometry shader takes, if its program chooses that.
    pub linked_vertices: Option<u32>,
    options: &'a Options,
    names: &'a Names,
    scopes: Scopes,
    overloads: FxHashMap<Name, Vec<Handle<Function>>>,
    /// By function.
    prototypes: Vec<function::Prototype>,
    /// The function being defined.
    body: Option<Body>,
    /// Names whose declaration may have been lost to an error, and which draw no more errors of their own.
    suspects: FxHashSet<Name>,
    /// How many constructs enclose the one being read.
    nesting: u32,
    /// The components that constant folding has handled.
    folded: usize,
    uniform_blocks: uniform_block::UniformBlocks,
    block_names: Vec<Identifier>,
    /// A geometry shader's inputs.
    vertex_arrays: Vec<Handle<Global>>,
}

impl<'a> Checker<'a> {
    pub fn new(stage: Stage, dialect: Dialect, options: &'a Options, names: &'a Names, report: &'a mut Report) -> Self {
        Self {
            report,
            dialect,
            shader: Shader::new(stage, dialect.version),
            linked_vertices: None,
            options,
            names,
            scopes: Scopes::new(names.iter().len()),
            overloads: FxHashMap::default(),
            prototypes: Vec::new(),
            body: None,
            suspects: FxHashSet::default(),
            nesting: 0,
            folded: 0,
            uniform_blocks: Default::default(),
            block_names: Vec::new(),
            vertex_arrays: Vec::new(),
        }
    }

    /// Applies the rules that concern the unit as a whole.
    pub fn finish(mut self) -> Shader {
        // A fault has been reported, and nothing here depends on it.
        let _ = self.finish_varying_blocks();
        if self.shader.stage == Stage::Geometry && !self.dialect.has(Needs::GEOMETRY) {
            self.report.overlook(Location::default(), "a geometry shader needs `#version 150` or ARB_geometry_shader4");
        }
        self.check_colors();
        if self.dialect.all_invariant && (self.dialect.version, self.shader.stage) == (Version::Es300, Stage::Fragment)
        {
            self.report.tolerate(Location::default(), "`invariant(all)` cannot be used in a fragment shader");
        }
        if self.dialect.all_invariant
            && self.dialect.has(Needs::V120_OR_ES)
            && self.shader.stage.precedes_rasterization()
        {
            for global in self.shader.globals.values_mut() {
                global.invariant |= matches!(global.storage, Storage::Varying | Storage::Output);
            }
        }
        self.shader
    }

    /// Enters a construct that may hold others of its kind.
    pub fn descend(&mut self, at: Location) -> Checked {
        self.nesting += 1;
        self.reach_depth(0);
        self.report.within(limit::NESTING, self.nesting as usize, at)
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// Notes an expression of this depth at the present nesting, and returns their total.
    fn reach_depth(&mut self, depth: u32) -> u32 {
        /// A loop's test sits in an `If` of its own, around a `Break`.
        const IMPLIED_STATEMENTS: u32 = 2;
        let total = self.nesting + depth + IMPLIED_STATEMENTS;
        self.shader.depth = self.shader.depth.max(total);
        total
    }

    pub fn require(&mut self, needs: Needs, what: impl Display, at: Location) {
        self.dialect.require(needs, what, at, self.report);
    }

    fn require_stage(&mut self, stage: Stage, what: impl Display, at: Location) -> Checked {
        match stage {
            _ if stage == self.shader.stage => Ok(()),
            Stage::Vertex => self.report.fail(at, format_args!("{what} is only for vertex shaders")),
            Stage::Geometry => self.report.fail(at, format_args!("{what} is only for geometry shaders")),
            Stage::Fragment => self.report.fail(at, format_args!("{what} is only for fragment shaders")),
        }
    }

    fn text(&self, identifier: Identifier) -> &'a str {
        &self.names[identifier.name]
    }

    fn type_name(&self, ty: Type) -> String {
        format!("`{}`", self.shader.types.name(ty))
    }
}
