//! The built-in functions: section 8 of GLSL 1.20, those of the extensions, and Cg's names for some of them.

use arrayvec::ArrayVec;

use super::textures::{self, LevelArguments};
use crate::front::glsl::dialect::Needs;
use crate::ir::{BinaryOp, Math, Scalar, Shape, Type};

/// What a built-in function does.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Math(Math),
    Compare(BinaryOp),
    Not,
    Saturate,
    Noise,
    FixedPosition,
    Lookup { projective: bool, level: LevelArguments },
}

/// One signature of a built-in function.
#[derive(Clone, Debug)]
pub struct Overload {
    pub parameters: ArrayVec<Type, 4>,
    pub result: Type,
    pub operation: Operation,
    pub needs: Needs,
}

impl Overload {
    pub(super) fn new(operation: Operation, parameters: impl IntoIterator<Item = Type>, result: Type) -> Self {
        Self { parameters: parameters.into_iter().collect(), result, operation, needs: Needs::NOTHING }
    }
}

/// Every signature of the function `name`, in any dialect and stage.
pub fn overloads(name: &str) -> Vec<Overload> {
    let (name, needs) = match name {
        _ if let Some(glsl) = glsl_name(name) => (glsl, Needs::CG),
        "saturate" => (name, Needs::CG),
        "outerProduct" | "transpose" => (name, Needs::V120),
        "dFdx" | "dFdy" | "fwidth" | "ftransform" | "noise1" | "noise2" | "noise3" | "noise4" => (name, Needs::DESKTOP),
        _ => (name, Needs::NOTHING),
    };
    let mut overloads = Vec::with_capacity(10);
    add_overloads(name, &mut overloads);
    if needs != Needs::NOTHING {
        overloads.iter_mut().for_each(|overload| overload.needs = needs);
    }
    overloads
}

/// The GLSL function that does the same as a Cg one.
fn glsl_name(cg: &str) -> Option<&'static str> {
    Some(match cg {
        "frac" => "fract",
        "lerp" => "mix",
        "rsqrt" => "inversesqrt",
        "atan2" => "atan",
        "ddx" => "dFdx",
        "ddy" => "dFdy",
        "tex1D" => "texture1D",
        "tex2D" => "texture2D",
        "tex2Dproj" => "texture2DProj",
        "tex3D" => "texture3D",
        "texCUBE" => "textureCube",
        "texRECT" => "texture2DRect",
        _ => return None,
    })
}

/// A type in the signature of a function that comes in the four sizes of `genType`.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    /// `genType`.
    G,
    /// `float`.
    F,
}

/// The operation, the result and the parameter lists of a `genType` function.
fn generic(name: &str) -> Option<(Math, Slot, &'static [&'static [Slot]])> {
    use Slot::{F, G};
    let unary = |function| (function, G, &[&[G] as &[Slot]] as &[_]);
    Some(match name {
        "radians" => unary(Math::Radians),
        "degrees" => unary(Math::Degrees),
        "sin" => unary(Math::Sin),
        "cos" => unary(Math::Cos),
        "tan" => unary(Math::Tan),
        "asin" => unary(Math::Asin),
        "acos" => unary(Math::Acos),
        "exp" => unary(Math::Exp),
        "log" => unary(Math::Log),
        "exp2" => unary(Math::Exp2),
        "log2" => unary(Math::Log2),
        "sqrt" => unary(Math::Sqrt),
        "inversesqrt" => unary(Math::InverseSqrt),
        "abs" => unary(Math::Abs),
        "sign" => unary(Math::Sign),
        "floor" => unary(Math::Floor),
        "ceil" => unary(Math::Ceil),
        "fract" => unary(Math::Fract),
        "normalize" => unary(Math::Normalize),
        "dFdx" => unary(Math::DerivativeX),
        "dFdy" => unary(Math::DerivativeY),
        "fwidth" => unary(Math::Fwidth),
        "pow" => (Math::Pow, G, &[&[G, G]]),
        "mod" => (Math::Mod, G, &[&[G, G], &[G, F]]),
        "min" => (Math::Min, G, &[&[G, G], &[G, F]]),
        "max" => (Math::Max, G, &[&[G, G], &[G, F]]),
        "clamp" => (Math::Clamp, G, &[&[G, G, G], &[G, F, F]]),
        "mix" => (Math::Mix, G, &[&[G, G, G], &[G, G, F]]),
        "step" => (Math::Step, G, &[&[G, G], &[F, G]]),
        "smoothstep" => (Math::SmoothStep, G, &[&[G, G, G], &[F, F, G]]),
        "length" => (Math::Length, F, &[&[G]]),
        "distance" => (Math::Distance, F, &[&[G, G]]),
        "dot" => (Math::Dot, F, &[&[G, G]]),
        "faceforward" => (Math::FaceForward, G, &[&[G, G, G]]),
        "reflect" => (Math::Reflect, G, &[&[G, G]]),
        "refract" => (Math::Refract, G, &[&[G, G, F]]),
        _ => return None,
    })
}

fn add_overloads(name: &str, all: &mut Vec<Overload>) {
    const NUMBERS: &[Scalar] = &[Scalar::Float, Scalar::Int];
    const SCALARS: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Bool];
    let gen_types = [1, 2, 3, 4].map(Type::vec);
    let math = Operation::Math;
    match name {
        _ if let Some((function, result, forms)) = generic(name) => add_generic(function, result, forms, all),
        "atan" => {
            all.extend(gen_types.map(|ty| Overload::new(math(Math::Atan), [ty], ty)));
            all.extend(gen_types.map(|ty| Overload::new(math(Math::Atan2), [ty, ty], ty)));
        }
        "saturate" => all.extend(gen_types.map(|ty| Overload::new(Operation::Saturate, [ty], ty))),
        "noise1" | "noise2" | "noise3" | "noise4" => {
            let result = Type::vec(name.as_bytes()[5] - b'0');
            all.extend(gen_types.map(|ty| Overload::new(Operation::Noise, [ty], result)));
        }
        "cross" => all.push(Overload::new(math(Math::Cross), [Type::vec(3); 2], Type::vec(3))),
        "ftransform" => all.push(Overload::new(Operation::FixedPosition, [], Type::vec(4))),
        "matrixCompMult" => all.extend(matrices().map(|(columns, rows)| {
            let ty = matrix(columns, rows);
            Overload::new(math(Math::MatrixCompMult), [ty, ty], ty)
        })),
        "outerProduct" => all.extend(matrices().map(|(columns, rows)| {
            Overload::new(math(Math::OuterProduct), [Type::vec(rows), Type::vec(columns)], matrix(columns, rows))
        })),
        "transpose" => all.extend(matrices().map(|(columns, rows)| {
            Overload::new(math(Math::Transpose), [matrix(rows, columns)], matrix(columns, rows))
        })),
        "lessThan" => add_relational(Operation::Compare(BinaryOp::Less), NUMBERS, all),
        "lessThanEqual" => add_relational(Operation::Compare(BinaryOp::LessEqual), NUMBERS, all),
        "greaterThan" => add_relational(Operation::Compare(BinaryOp::Greater), NUMBERS, all),
        "greaterThanEqual" => add_relational(Operation::Compare(BinaryOp::GreaterEqual), NUMBERS, all),
        "equal" => add_relational(math(Math::Equal), SCALARS, all),
        "notEqual" => add_relational(math(Math::NotEqual), SCALARS, all),
        "any" => all.extend((2..=4).map(|rows| Overload::new(math(Math::Any), [bools(rows)], Type::BOOL))),
        "all" => all.extend((2..=4).map(|rows| Overload::new(math(Math::All), [bools(rows)], Type::BOOL))),
        "not" => all.extend((2..=4).map(|rows| Overload::new(Operation::Not, [bools(rows)], bools(rows)))),
        _ => textures::add_overloads(name, all),
    }
}

fn add_generic(function: Math, result: Slot, forms: &[&[Slot]], all: &mut Vec<Overload>) {
    for rows in 1..=4 {
        let ty = |slot: &Slot| if *slot == Slot::G { Type::vec(rows) } else { Type::FLOAT };
        // For `float` the forms are all the same one.
        let forms = if rows == 1 { &forms[..1] } else { forms };
        all.extend(forms.iter().map(|form| Overload::new(Operation::Math(function), form.iter().map(ty), ty(&result))));
    }
}

fn add_relational(operation: Operation, scalars: &[Scalar], all: &mut Vec<Overload>) {
    for &scalar in scalars {
        all.extend(
            (2..=4).map(|rows| Overload::new(operation, [Type::Basic(Shape::vector(scalar, rows)); 2], bools(rows))),
        );
    }
}

fn bools(rows: u8) -> Type {
    Type::Basic(Shape::vector(Scalar::Bool, rows))
}

fn matrix(columns: u8, rows: u8) -> Type {
    Type::Basic(Shape::matrix(columns, rows))
}

fn matrices() -> impl Iterator<Item = (u8, u8)> {
    (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)))
}
