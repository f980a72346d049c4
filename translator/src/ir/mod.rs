//! The typed intermediate form that every front end produces and the linker, emitter and interpreter read.
//!
//! A [`Shader`] is one compiled unit. It is valid by construction: overloads are resolved, conversions are explicit,
//! constant expressions are folded, and constant indices are in range. What only several units can settle (missing
//! functions, recursion, the length of an unsized global) is left to the linker.
//!
//! Nodes live in flat arenas, so cloning and dropping never recurse. Walks do: see [`with_stack`].
//! This folder calls nothing but `diagnostics` and `interface`.

mod arena;
mod builtin;
mod code;
pub mod expand;
pub mod integers;
pub mod scalar;
pub mod std140;
mod types;
mod varyings;
mod version;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use arena::{Arena, Handle, List, Pool};
pub use builtin::{Builtin, MatrixSource};
pub use code::{BinaryOp, Block, Expr, ExprKind, Level, Math, Packing, Sample, Statement, Swizzle, UnaryOp};
pub use shaders::Stage;
pub use types::{ArrayType, Precision, Sampler, Shape, Type, Types};
pub use varyings::{INPUT_PREFIX, PER_VERTEX, PartialLayout, PendingSource, Shading, VaryingBlock};
pub use version::{Extensions, Version};

use crate::diagnostics::Location;
pub use crate::interface::{Face, MatrixForm, Scalar, TextureTarget};
use crate::interface::{FogMode, Value};

/// The bound on [`Shader::depth`].
pub const MAX_DEPTH: u32 = 4096;

/// Runs `walk` with stack enough to recurse `depth` levels, moving to a fresh stack if the thread's is too small.
///
/// Wrap a whole stage with the shader's [`Shader::depth`], or each level of a recursion with 1.
pub fn with_stack<R>(depth: u32, walk: impl FnOnce() -> R) -> R {
    const BASE: usize = 96 << 10;
    const PER_LEVEL: usize = 16 << 10;
    const HEADROOM: usize = 1 << 20;
    let needed = BASE + PER_LEVEL * depth as usize;
    stacker::maybe_grow(needed, needed + HEADROOM, walk)
}

/// The layout of `gl_FragCoord` (ARB_fragment_coord_conventions).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FragCoordLayout {
    pub origin_upper_left: bool,
    pub pixel_center_integer: bool,
}

/// One scalar: the bits of an `f32`, an `i32` or a `u32`, or 0 or 1 for a `bool`.
pub type Word = u32;

/// A constant of any type, flattened: members and elements in order, matrices by column, no padding.
pub type Constant = List<Word>;

/// One compiled unit.
#[derive(Clone, Debug)]
pub struct Shader {
    pub(crate) stage: Stage,
    pub(crate) version: Version,
    /// Present if the unit redeclares `gl_FragCoord`.
    pub(crate) frag_coord_layout: Option<FragCoordLayout>,
    pub(crate) geometry: PartialLayout,
    pub(crate) pending: Option<PendingSource>,
    pub(crate) varying_blocks: Vec<VaryingBlock>,
    /// The members of arrays of blocks that are arrays without a declared size. Each has the size that this unit needs.
    pub(crate) inner_arrays: Vec<Handle<Global>>,
    /// The deepest nesting of statements and expressions together in any function or initialiser.
    pub(crate) depth: u32,
    pub(crate) types: Types,
    /// In order of declaration. A built-in is here only if the source names it.
    pub(crate) globals: Arena<Global>,
    pub(crate) functions: Arena<Function>,
    /// Operands come before the nodes that use them. Folding leaves unreachable nodes behind, so walk from the roots.
    pub(crate) exprs: Arena<Expr>,
    /// The operations that may be carried out with 16-bit floats.
    pub(crate) relaxed: FxHashSet<Handle<Expr>>,
    pub(crate) arguments: Pool<Handle<Expr>>,
    pub(crate) statements: Pool<Statement>,
    pub(crate) words: Pool<Word>,
    pub(crate) parameters: Pool<Value>,
    /// The fog option of an assembly program.
    pub(crate) fog: FogMode,
    /// Whether this is an ATI fragment shader, whose texture targets and fog are those of fixed function.
    pub(crate) follows_fixed_units: bool,
}

impl Shader {
    /// An empty unit.
    pub(crate) fn new(stage: Stage, version: Version) -> Self {
        Self {
            stage,
            version,
            frag_coord_layout: None,
            geometry: PartialLayout::default(),
            pending: None,
            varying_blocks: Vec::new(),
            inner_arrays: Vec::new(),
            depth: 0,
            types: Types::default(),
            globals: Arena::default(),
            functions: Arena::default(),
            exprs: Arena::default(),
            relaxed: FxHashSet::default(),
            arguments: Pool::default(),
            statements: Pool::default(),
            words: Pool::default(),
            parameters: Pool::default(),
            fog: FogMode::Off,
            follows_fixed_units: false,
        }
    }

    /// The global that stands for `builtin`, if the unit names it.
    pub(crate) fn builtin(&self, builtin: Builtin) -> Option<&Global> {
        self.globals.values().find(|global| global.stands_for(builtin))
    }
}

/// Where a global lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// Every use is folded to its value; it is listed so that the linker can compare units.
    Const,
    Uniform,
    /// A uniform block as one structure, or an array of them, under a name that no variable can have.
    Block,
    /// A vertex input, `gl_InstanceID` among them.
    Attribute,
    /// An output of a stage before rasterization, or an input of the fragment stage.
    Varying,
    /// An input of the geometry stage: an array, with what the vertex stage wrote for each vertex.
    PerVertex,
    /// A built-in that the rasterizer supplies: `gl_FragCoord`, `gl_FrontFacing`, `gl_PointCoord`.
    Input,
    /// What fixed hardware consumes: `gl_Position` and its like, and the fragment stage's colours, built in or not.
    Output,
    /// An ordinary global, which starts as zero unless it has an initialiser.
    Private,
}

/// The numbers that a `layout(...)` gives a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Explicit {
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub binding: Option<u32>,
}

/// A variable at file scope. Units of one program share globals by name.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Box<str>,
    pub ty: Type,
    pub storage: Storage,
    pub builtin: Option<Builtin>,
    pub invariant: bool,
    pub centroid: bool,
    pub shading: Option<Shading>,
    pub precision: Option<Precision>,
    pub initializer: Option<Initializer>,
    /// For an array, one more than the highest constant index used, or 0. This sizes an unsized array.
    pub used_length: u32,
    /// Whether the source names it in an expression, reachable or not ("static use").
    pub used: bool,
    /// Whether the source assigns to it or passes it as `out`, reachable or not. A lenient compile allows that for
    /// uniforms, attributes and fragment inputs, which must then be read through a private copy.
    pub written: bool,
    /// The attribute index or texture unit, where the language fixes it, as assembly does.
    pub slot: Option<u8>,
    pub explicit: Explicit,
    /// Present for [`Storage::Block`].
    pub block: Option<Arc<std140::BlockLayout>>,
    pub location: Location,
}

impl Global {
    /// Whether it is that built-in, and not the member of `gl_in` with the same name.
    pub fn stands_for(&self, builtin: Builtin) -> bool {
        self.builtin == Some(builtin) && self.storage != Storage::PerVertex
    }

    /// A plain, so far unused, variable.
    pub fn new(name: &str, ty: Type, storage: Storage, location: Location) -> Self {
        Self {
            name: name.into(),
            ty,
            storage,
            builtin: None,
            invariant: false,
            centroid: false,
            shading: None,
            precision: None,
            initializer: None,
            used_length: 0,
            used: false,
            written: false,
            slot: None,
            explicit: Explicit::default(),
            block: None,
            location,
        }
    }
}

/// The first value of a global.
#[derive(Clone, Copy, Debug)]
pub enum Initializer {
    Constant(Constant),
    /// Evaluated before `main`, in the order of [`Shader::globals`]. Only private globals have these.
    Runtime(Handle<Expr>),
}

/// One overload of a function.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Box<str>,
    pub result: Type,
    /// Parameter `i` is local `i`.
    pub parameters: Vec<Parameter>,
    /// The parameters, then every variable of the body, which start as zero on each call.
    pub locals: Arena<Local>,
    /// `None` for a prototype that another unit must define if it is called. Running off the end returns zero.
    pub body: Option<Block>,
    /// The functions that the body calls, reachably or not, each once.
    pub callees: Vec<Handle<Function>>,
    pub location: Location,
}

/// A parameter of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    pub direction: Direction,
}

/// Which way an argument is copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// A parameter or variable of one function. Its type is never an unsized array, and only a parameter's holds samplers.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: Box<str>,
    pub ty: Type,
}
