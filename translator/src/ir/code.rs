//! Statements and expressions.
//!
//! Expressions are trees, evaluated left to right, each operand's value being taken before the next is evaluated.
//! A *place* is a `Global` or `Local`, or an `Index`, `Member` or `Swizzle` of a place.

use super::{Constant, Function, Global, Handle, List, Local, Scalar, Type};

/// Statements in order. Scopes are gone: every variable belongs to its function.
pub type Block = List<Statement>;

/// A statement. Unreachable ones may follow a jump.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    /// Evaluates an expression for its effects.
    Evaluate(Handle<Expr>),
    If {
        condition: Handle<Expr>,
        accept: Block,
        reject: Block,
    },
    /// Repeats `body` and then `step`, which is where `Continue` goes. A `for` or `while` body starts with the `If`
    /// that breaks; a `do` loop has `repeat_if`, tested after `step`.
    Loop {
        body: Block,
        step: Option<Handle<Expr>>,
        repeat_if: Option<Handle<Expr>>,
    },
    /// Runs once, and `Break` leaves it. Its cases have become `If`s.
    Switch(Block),
    Break,
    Continue,
    /// Has a value exactly if the function has a result.
    Return(Option<Handle<Expr>>),
    Discard,
}

/// A typed expression.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// For a variable that was an unsized array at this point of the source, the variable's own type is the final one.
    pub ty: Type,
}

/// What an expression computes.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// May hold infinities and NaN.
    Constant(Constant),
    Global(Handle<Global>),
    Local(Handle<Local>),
    /// An element of an array, a column of a matrix or a component of a vector, by an `int`.
    /// `base` need not be a place, and an index that is not constant may be out of range.
    Index {
        base: Handle<Expr>,
        index: Handle<Expr>,
    },
    Member {
        base: Handle<Expr>,
        member: u32,
    },
    /// Components of a vector; one component gives a scalar. `base` is never a `Swizzle` itself.
    Swizzle {
        base: Handle<Expr>,
        swizzle: Swizzle,
    },
    Unary(UnaryOp, Handle<Expr>),
    Binary(BinaryOp, Handle<Expr>, Handle<Expr>),
    /// A scalar or vector with its components converted to another scalar type.
    Convert(Handle<Expr>),
    /// Builds a value. An array or structure has one argument for each element or member. Otherwise the arguments
    /// have the result's scalar type (but a matrix is always of floats), and are one of:
    /// - one scalar, repeated through a vector or along a matrix's diagonal;
    /// - one matrix for a matrix, cut down or extended with the identity;
    /// - any others, whose components are taken in order; the last may have some to spare.
    Construct(List<Handle<Expr>>),
    /// Evaluates only the chosen side. Also stands for `&&` and `||`. The type may be void.
    Conditional {
        condition: Handle<Expr>,
        accept: Handle<Expr>,
        reject: Handle<Expr>,
    },
    /// Evaluates both and yields the second.
    Sequence(Handle<Expr>, Handle<Expr>),
    /// Locates the place `target` once, evaluates `value`, and stores it, or `target op value`.
    /// Yields what was stored, or with `yields_old` (`x++`) what was there before.
    Assign {
        target: Handle<Expr>,
        op: Option<BinaryOp>,
        value: Handle<Expr>,
        yields_old: bool,
    },
    /// Arguments have their parameters' types. Those for `out` and `inout` are places, located once before the call
    /// and stored to in order after it.
    Call(Handle<Function>, List<Handle<Expr>>),
    Math(Math, List<Handle<Expr>>),
    /// A texture lookup. A comparison may yield only the first of its four components.
    Sample(Sample),
    /// `ftransform()`: the position that fixed function computes. It adds no globals to the unit.
    FixedPosition,
    EmitVertex,
    EndPrimitive,
}

/// A selection of one to four components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// Selects `components`, of which there are at most four.
    pub fn new(components: &[u8]) -> Self {
        let mut swizzle = Self { components: [0; 4], len: components.len() as u8 };
        swizzle.components[..components.len()].copy_from_slice(components);
        swizzle
    }

    /// The one selection that does the same as this one followed by `components`.
    pub fn select(&self, components: &[u8]) -> Self {
        let mut merged = Self::new(components);
        merged.components[..components.len()].iter_mut().for_each(|lane| *lane = self.components[usize::from(*lane)]);
        merged
    }

    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }
}

/// An operator of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// Of an integer or float scalar, vector or matrix.
    Negate,
    /// Of a `bool`, or by component of a vector of them (`not`).
    Not,
    /// `~`, of an integer scalar or vector.
    Complement,
}

/// An operator of two operands with the same scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    /// Arithmetic is by component. The shapes are equal, or either operand is a scalar.
    Add,
    Subtract,
    /// The linear-algebra product if one operand is a matrix and neither is a scalar.
    Multiply,
    Divide,
    /// This and the five that follow are for integers.
    Remainder,
    And,
    Or,
    Xor,
    /// The amount of a shift is always signed.
    ShiftLeft,
    ShiftRight,
    /// Orderings are by component, of equal shapes: `<` and `lessThan` alike.
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    /// One `bool` for two whole values of one type, arrays and structures included.
    Equal,
    /// Also stands for `^^`.
    NotEqual,
}

/// How each float of a vector is kept in its share of a `uint`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Packing {
    Unorm,
    Snorm,
    Half,
}

/// A built-in function other than a texture lookup, as GLSL defines it.
///
/// Where GLSL lets a scalar stand for a vector (`min`, `mix`, `step`...), the front end has widened it, so all arguments
/// have one type. The exceptions are the last of `Refract` and the two of `OuterProduct`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Radians,
    Degrees,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    /// `atan(y, x)`.
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Pow,
    Exp,
    Log,
    Exp2,
    Log2,
    Sqrt,
    InverseSqrt,
    /// This, `Sign`, `Min`, `Max` and `Clamp` take integers too.
    Abs,
    Sign,
    Floor,
    Ceil,
    Trunc,
    /// `round` and `roundEven`.
    Round,
    Fract,
    Mod,
    Min,
    Max,
    Clamp,
    Mix,
    Step,
    SmoothStep,
    IsNan,
    IsInf,
    /// The same bits as another type: `floatBitsToInt` and its like.
    Reinterpret(Scalar),
    /// A vector of two or four floats in one `uint`.
    Pack(Packing),
    /// That many floats from one `uint`.
    Unpack(Packing, u8),
    /// This and the other geometric functions take scalars as well as vectors.
    Length,
    Distance,
    Dot,
    Cross,
    Normalize,
    FaceForward,
    Reflect,
    Refract,
    MatrixCompMult,
    OuterProduct,
    Transpose,
    Determinant,
    Inverse,
    /// `equal`: by component.
    Equal,
    /// `notEqual`: by component.
    NotEqual,
    Any,
    All,
    /// `Select(reject, accept, condition)` by component, with a `bool` condition of the same size.
    Select,
    DerivativeX,
    DerivativeY,
    Fwidth,
}

/// A texture lookup. Its operands are evaluated in the order of the fields.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// A place of sampler type, rooted in a uniform or a parameter.
    pub sampler: Handle<Expr>,
    /// The axes, then an array's layer. A shadow sampler's reference is at [`super::Sampler::reference_component`].
    /// Other components may follow.
    pub coordinate: Handle<Expr>,
    /// Whether to divide the coordinate by its last component first.
    pub projective: bool,
    pub level: Level,
    /// In texels.
    pub offset: [i8; 3],
}

/// How a lookup chooses its level of detail.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// By derivatives; the base level in the vertex stage.
    Implicit,
    /// Only in the fragment stage.
    Bias(Handle<Expr>),
    Exact(Handle<Expr>),
    Gradient(Handle<Expr>, Handle<Expr>),
    /// The coordinate is of integers, and names one texel of this level, or this sample of one.
    Texel(Handle<Expr>),
    /// No texel is read. The coordinate is a level, and the result is its size.
    Size,
}
