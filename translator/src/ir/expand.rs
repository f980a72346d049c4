//! Operators, constructors and built-in functions, defined once in terms of scalar operations.
//!
//! Constant folding runs these on words and the emitter on code, so the two cannot disagree. Operands must have the
//! types that the IR promises.

use smallvec::{SmallVec, smallvec};

use super::scalar::{Alu, Op};
use super::{BinaryOp, Math, Scalar, Shape, UnaryOp, integers};

/// The scalars of a value, matrices by column.
pub type Components<T> = SmallVec<[T; 4]>;

/// A scalar, vector or matrix.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a, T> {
    pub shape: Shape,
    pub terms: &'a [T],
}

impl<T: Copy> Operand<'_, T> {
    /// A scalar answers for every component.
    fn at(&self, i: usize) -> T {
        self.terms[if self.shape.is_scalar() { 0 } else { i }]
    }
}

type Terms<A> = Components<<A as Alu>::Term>;
type Input<'a, A> = Operand<'a, <A as Alu>::Term>;

pub fn unary<A: Alu>(alu: &mut A, op: UnaryOp, value: Input<A>) -> Terms<A> {
    let [zero, ones] = [0, u32::MAX].map(|word| alu.constant(value.shape.scalar, word));
    let apply = |&term| match (op, value.shape.scalar) {
        (UnaryOp::Not, _) => alu.apply(Op::BoolNot, &[term]),
        (UnaryOp::Negate, Scalar::Float) => alu.apply(Op::Negate, &[term]),
        (UnaryOp::Negate, scalar) => integers::binary(alu, BinaryOp::Subtract, scalar, zero, term),
        (UnaryOp::Complement, scalar) => integers::binary(alu, BinaryOp::Xor, scalar, term, ones),
    };
    value.terms.iter().map(apply).collect()
}

/// For arrays and structures, see [`equality`].
pub fn binary<A: Alu>(alu: &mut A, op: BinaryOp, a: Input<A>, b: Input<A>) -> Terms<A> {
    let components = 0..a.terms.len().max(b.terms.len());
    let (op, a, b) = match op {
        BinaryOp::Multiply if is_linear_product(a.shape, b.shape) => return product(alu, a, b),
        BinaryOp::Equal | BinaryOp::NotEqual => {
            return equality(alu, op, std::iter::repeat(a.shape.scalar), a.terms, b.terms);
        }
        _ if a.shape.scalar != Scalar::Float => {
            return components.map(|i| integers::binary(alu, op, a.shape.scalar, a.at(i), b.at(i))).collect();
        }
        BinaryOp::Add => (Op::Add, a, b),
        BinaryOp::Subtract => (Op::Subtract, a, b),
        BinaryOp::Multiply => (Op::Multiply, a, b),
        BinaryOp::Divide => (Op::Divide, a, b),
        BinaryOp::Less => (Op::Less, a, b),
        BinaryOp::LessEqual => (Op::LessEqual, a, b),
        BinaryOp::Greater => (Op::Less, b, a),
        BinaryOp::GreaterEqual => (Op::LessEqual, b, a),
        _ => unreachable!("{op:?} is for integers"),
    };
    components.map(|i| alu.apply(op, &[a.at(i), b.at(i)])).collect()
}

/// Whether `*` on these shapes is the linear-algebra product.
pub fn is_linear_product(a: Shape, b: Shape) -> bool {
    (a.is_matrix() || b.is_matrix()) && !a.is_scalar() && !b.is_scalar()
}

fn product<A: Alu>(alu: &mut A, a: Input<A>, b: Input<A>) -> Terms<A> {
    // A vector on the left is a row.
    let rows = if a.shape.is_vector() { 1 } else { a.shape.rows.into() };
    let element = |i: usize| {
        let row: Terms<A> = a.terms[i % rows..].iter().step_by(rows).copied().collect();
        dot(alu, &row, &b.terms[i / rows * row.len()..])
    };
    (0..rows * usize::from(b.shape.columns)).map(element).collect()
}

/// Always summed in this order, so that a matrix product and four dot products give the same bits.
pub fn dot<A: Alu>(alu: &mut A, a: &[A::Term], b: &[A::Term]) -> A::Term {
    let first = alu.apply(Op::Multiply, &[a[0], b[0]]);
    a.iter().zip(b).skip(1).fold(first, |sum, (&a, &b)| {
        let term = alu.apply(Op::Multiply, &[a, b]);
        alu.apply(Op::Add, &[sum, term])
    })
}

fn equal<A: Alu>(alu: &mut A, scalar: Scalar, a: A::Term, b: A::Term) -> A::Term {
    let op = match scalar {
        Scalar::Float => Op::Equal,
        Scalar::Int | Scalar::Uint => Op::IntEqual,
        Scalar::Bool => Op::BoolEqual,
    };
    alu.apply(op, &[a, b])
}

/// `==` or `!=` of two flattened values, whose components have the types `scalars`.
pub fn equality<A: Alu>(
    alu: &mut A,
    op: BinaryOp,
    scalars: impl IntoIterator<Item = Scalar>,
    a: &[A::Term],
    b: &[A::Term],
) -> Terms<A> {
    let yes = alu.constant(Scalar::Bool, 1);
    let same = a.iter().zip(b).zip(scalars).fold(yes, |all, ((&a, &b), scalar)| {
        let same = equal(alu, scalar, a, b);
        alu.apply(Op::BoolAnd, &[all, same])
    });
    smallvec![if op == BinaryOp::Equal { same } else { alu.apply(Op::BoolNot, &[same]) }]
}

pub fn convert_all<A: Alu>(alu: &mut A, to: Scalar, value: Input<A>) -> Terms<A> {
    value.terms.iter().map(|&term| convert(alu, value.shape.scalar, to, term)).collect()
}

/// Converts one scalar.
pub fn convert<A: Alu>(alu: &mut A, from: Scalar, to: Scalar, term: A::Term) -> A::Term {
    match (from, to) {
        (Scalar::Float, Scalar::Int) => alu.apply(Op::FloatToInt, &[term]),
        (Scalar::Int, Scalar::Float) => alu.apply(Op::IntToFloat, &[term]),
        (Scalar::Float, Scalar::Uint) => alu.apply(Op::FloatToUint, &[term]),
        (Scalar::Uint, Scalar::Float) => alu.apply(Op::UintToFloat, &[term]),
        (Scalar::Int, Scalar::Uint) => alu.apply(Op::IntToUint, &[term]),
        (Scalar::Uint, Scalar::Int) => alu.apply(Op::UintToInt, &[term]),
        (Scalar::Float | Scalar::Int | Scalar::Uint, Scalar::Bool) => {
            let zero = alu.constant(from, 0);
            let is_zero = equal(alu, from, term, zero);
            alu.apply(Op::BoolNot, &[is_zero])
        }
        (Scalar::Bool, Scalar::Float | Scalar::Int | Scalar::Uint) => {
            let one = if to == Scalar::Float { alu.float(1.0) } else { alu.constant(to, 1) };
            let zero = alu.constant(to, 0);
            alu.apply(Op::Select(to), &[term, one, zero])
        }
        _ => term,
    }
}

/// [`super::ExprKind::Construct`] of a scalar, vector or matrix.
pub fn construct<A: Alu>(alu: &mut A, shape: Shape, arguments: &[Input<A>]) -> Terms<A> {
    let (zero, one) = (alu.float(0.0), alu.float(1.0));
    let cells = (0..shape.columns).flat_map(|column| (0..shape.rows).map(move |row| (column, row)));
    match *arguments {
        [only] if only.shape.is_scalar() => {
            cells.map(|(column, row)| if column == row || !shape.is_matrix() { only.at(0) } else { zero }).collect()
        }
        [only] if only.shape.is_matrix() && shape.is_matrix() => {
            let cell = |(column, row)| match column < only.shape.columns && row < only.shape.rows {
                true => only.at(usize::from(column * only.shape.rows + row)),
                false if column == row => one,
                false => zero,
            };
            cells.map(cell).collect()
        }
        _ => arguments.iter().flat_map(|argument| argument.terms).copied().take(shape.components()).collect(),
    }
}

/// A call of a built-in function.
pub fn math<A: Alu>(alu: &mut A, function: Math, arguments: &[Input<A>]) -> Terms<A> {
    let argument = |i: usize| arguments.get(i).map_or(&[][..], |argument| argument.terms);
    let (a, b, c) = (argument(0), argument(1), argument(2));
    let shape = arguments[0].shape;
    match function {
        Math::Dot => smallvec![dot(alu, a, b)],
        Math::Length => smallvec![length(alu, a)],
        Math::Distance => {
            let difference = binary(alu, BinaryOp::Subtract, arguments[0], arguments[1]);
            smallvec![length(alu, &difference)]
        }
        Math::Normalize => normalize(alu, a),
        Math::Cross => cross(alu, a, b),
        Math::FaceForward => face_forward(alu, a, b, c),
        Math::Reflect => reflect(alu, a, b),
        Math::Refract => refract(alu, a, b, c[0]),
        Math::OuterProduct => b.iter().flat_map(|&factor| scale(alu, a, factor)).collect(),
        Math::Transpose => {
            let rows = usize::from(shape.rows);
            (0..rows).flat_map(|row| a[row..].iter().step_by(rows)).copied().collect()
        }
        Math::Determinant => smallvec![determinant(alu, a)],
        Math::Inverse => inverse(alu, a),
        Math::Pack(packing) => smallvec![integers::pack(alu, packing, a)],
        Math::Unpack(packing, count) => integers::unpack(alu, packing, count, a[0]),
        Math::Any | Math::All => {
            let op = if function == Math::Any { Op::BoolOr } else { Op::BoolAnd };
            smallvec![a[1..].iter().fold(a[0], |so_far, &next| alu.apply(op, &[so_far, next]))]
        }
        _ => {
            let component = |i| {
                let operands: Terms<A> = arguments.iter().map(|argument| argument.at(i)).collect();
                scalar_math(alu, function, shape.scalar, &operands)
            };
            (0..a.len()).map(component).collect()
        }
    }
}

/// One component of a function that works by component.
fn scalar_math<A: Alu>(alu: &mut A, function: Math, scalar: Scalar, operands: &[A::Term]) -> A::Term {
    let x = operands[0];
    match function {
        Math::Abs | Math::Sign | Math::Min | Math::Max | Math::Clamp if scalar != Scalar::Float => {
            integers::math(alu, function, scalar, operands)
        }
        Math::IsNan | Math::IsInf => integers::classify(alu, function, x),
        Math::Reinterpret(to) => integers::reinterpret(alu, scalar, to, x),
        Math::Radians | Math::Degrees => {
            let factor = alu.float(if function == Math::Radians { 1f32.to_radians() } else { 1f32.to_degrees() });
            alu.apply(Op::Multiply, &[x, factor])
        }
        Math::Mod => {
            let quotient = alu.apply(Op::Divide, operands);
            let whole = alu.apply(Op::Floor, &[quotient]);
            let multiple = alu.apply(Op::Multiply, &[operands[1], whole]);
            alu.apply(Op::Subtract, &[x, multiple])
        }
        Math::Step => {
            let reached = alu.apply(Op::LessEqual, operands);
            convert(alu, Scalar::Bool, Scalar::Float, reached)
        }
        Math::SmoothStep => smooth_step(alu, x, operands[1], operands[2]),
        Math::Equal => equal(alu, scalar, x, operands[1]),
        Math::NotEqual => {
            let same = equal(alu, scalar, x, operands[1]);
            alu.apply(Op::BoolNot, &[same])
        }
        Math::Select => alu.apply(Op::Select(scalar), &[operands[2], operands[1], x]),
        Math::Fwidth => {
            let slopes = [Op::DerivativeX, Op::DerivativeY].map(|derivative| {
                let slope = alu.apply(derivative, operands);
                alu.apply(Op::Abs, &[slope])
            });
            alu.apply(Op::Add, &slopes)
        }
        _ => alu.apply(primitive(function), operands),
    }
}

fn primitive(function: Math) -> Op {
    match function {
        Math::Sin => Op::Sin,
        Math::Cos => Op::Cos,
        Math::Tan => Op::Tan,
        Math::Asin => Op::Asin,
        Math::Acos => Op::Acos,
        Math::Atan => Op::Atan,
        Math::Atan2 => Op::Atan2,
        Math::Sinh => Op::Sinh,
        Math::Cosh => Op::Cosh,
        Math::Tanh => Op::Tanh,
        Math::Asinh => Op::Asinh,
        Math::Acosh => Op::Acosh,
        Math::Atanh => Op::Atanh,
        Math::Trunc => Op::Trunc,
        Math::Round => Op::Round,
        Math::Pow => Op::Pow,
        Math::Exp => Op::Exp,
        Math::Log => Op::Log,
        Math::Exp2 => Op::Exp2,
        Math::Log2 => Op::Log2,
        Math::Sqrt => Op::Sqrt,
        Math::InverseSqrt => Op::InverseSqrt,
        Math::Abs => Op::Abs,
        Math::Sign => Op::Sign,
        Math::Floor => Op::Floor,
        Math::Ceil => Op::Ceil,
        Math::Fract => Op::Fract,
        Math::Min => Op::Min,
        Math::Max => Op::Max,
        Math::Clamp => Op::Clamp,
        Math::Mix => Op::Mix,
        Math::MatrixCompMult => Op::Multiply,
        Math::DerivativeX => Op::DerivativeX,
        Math::DerivativeY => Op::DerivativeY,
        _ => unreachable!("{function:?} is made of several operations"),
    }
}

/// Of a square matrix, by the cofactors of its first column. Shared minors become shared nodes.
fn determinant<A: Alu>(alu: &mut A, matrix: &[A::Term]) -> A::Term {
    if let &[only] = matrix {
        return only;
    }
    let cofactors: Terms<A> = (0..matrix.len().isqrt()).map(|row| cofactor(alu, matrix, 0, row)).collect();
    dot(alu, &cofactors, matrix)
}

fn cofactor<A: Alu>(alu: &mut A, matrix: &[A::Term], column: usize, row: usize) -> A::Term {
    let side = matrix.len().isqrt();
    let rest: Terms<A> =
        (0..matrix.len()).filter(|i| i / side != column && i % side != row).map(|i| matrix[i]).collect();
    let minor = determinant(alu, &rest);
    if (column + row).is_multiple_of(2) { minor } else { alu.apply(Op::Negate, &[minor]) }
}

fn inverse<A: Alu>(alu: &mut A, matrix: &[A::Term]) -> Terms<A> {
    let (side, operands) = (matrix.len().isqrt(), [alu.float(1.0), determinant(alu, matrix)]);
    let adjugate: Terms<A> = (0..matrix.len()).map(|i| cofactor(alu, matrix, i % side, i / side)).collect();
    let factor = alu.apply(Op::Divide, &operands);
    scale(alu, &adjugate, factor)
}

fn smooth_step<A: Alu>(alu: &mut A, low: A::Term, high: A::Term, x: A::Term) -> A::Term {
    let [zero, one, two, three] = [0.0, 1.0, 2.0, 3.0].map(|value| alu.float(value));
    let offsets = [x, high].map(|end| alu.apply(Op::Subtract, &[end, low]));
    let ratio = alu.apply(Op::Divide, &offsets);
    let t = alu.apply(Op::Clamp, &[ratio, zero, one]);
    let [square, double] = [t, two].map(|factor| alu.apply(Op::Multiply, &[t, factor]));
    let rest = alu.apply(Op::Subtract, &[three, double]);
    alu.apply(Op::Multiply, &[square, rest])
}

fn scale<A: Alu>(alu: &mut A, vector: &[A::Term], factor: A::Term) -> Terms<A> {
    vector.iter().map(|&term| alu.apply(Op::Multiply, &[term, factor])).collect()
}

/// `a - b * factor`.
fn subtract_scaled<A: Alu>(alu: &mut A, a: &[A::Term], b: &[A::Term], factor: A::Term) -> Terms<A> {
    let scaled = scale(alu, b, factor);
    a.iter().zip(scaled).map(|(&a, b)| alu.apply(Op::Subtract, &[a, b])).collect()
}

fn length<A: Alu>(alu: &mut A, vector: &[A::Term]) -> A::Term {
    if vector.len() == 1 {
        return alu.apply(Op::Abs, vector);
    }
    let square = dot(alu, vector, vector);
    alu.apply(Op::Sqrt, &[square])
}

fn normalize<A: Alu>(alu: &mut A, vector: &[A::Term]) -> Terms<A> {
    if vector.len() == 1 {
        return smallvec![alu.apply(Op::Sign, vector)];
    }
    let square = dot(alu, vector, vector);
    let factor = alu.apply(Op::InverseSqrt, &[square]);
    scale(alu, vector, factor)
}

fn cross<A: Alu>(alu: &mut A, a: &[A::Term], b: &[A::Term]) -> Terms<A> {
    let component = |(i, j): (usize, usize)| {
        let products = [[a[i], b[j]], [b[i], a[j]]].map(|factors| alu.apply(Op::Multiply, &factors));
        alu.apply(Op::Subtract, &products)
    };
    [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
}

fn face_forward<A: Alu>(alu: &mut A, normal: &[A::Term], incident: &[A::Term], reference: &[A::Term]) -> Terms<A> {
    let operands = [dot(alu, reference, incident), alu.float(0.0)];
    let opposed = alu.apply(Op::Less, &operands);
    let component = |&term| {
        let flipped = alu.apply(Op::Negate, &[term]);
        alu.apply(Op::Select(Scalar::Float), &[opposed, term, flipped])
    };
    normal.iter().map(component).collect()
}

fn reflect<A: Alu>(alu: &mut A, incident: &[A::Term], normal: &[A::Term]) -> Terms<A> {
    let cosine = dot(alu, normal, incident);
    let twice = alu.apply(Op::Add, &[cosine, cosine]);
    subtract_scaled(alu, incident, normal, twice)
}

fn refract<A: Alu>(alu: &mut A, incident: &[A::Term], normal: &[A::Term], eta: A::Term) -> Terms<A> {
    let (zero, one) = (alu.float(0.0), alu.float(1.0));
    let cosine = dot(alu, normal, incident);
    let sine_squared = subtract_scaled(alu, &[one], &[cosine], cosine)[0];
    let eta_squared = alu.apply(Op::Multiply, &[eta, eta]);
    let k = subtract_scaled(alu, &[one], &[eta_squared], sine_squared)[0];
    let parts = [alu.apply(Op::Multiply, &[eta, cosine]), alu.apply(Op::Sqrt, &[k])];
    let bend = alu.apply(Op::Add, &parts);
    let scaled = scale(alu, incident, eta);
    let reflected_inside = alu.apply(Op::Less, &[k, zero]);
    let refracted = subtract_scaled(alu, &scaled, normal, bend);
    refracted.iter().map(|&term| alu.apply(Op::Select(Scalar::Float), &[reflected_inside, zero, term])).collect()
}
