//! The built-in functions: section 8 of GLSL 3.30, those of the extensions, and Cg's names for some of them.

use arrayvec::ArrayVec;

use super::textures::{self, Lookup};
use crate::front::glsl::dialect::Needs;
use crate::ir::{BinaryOp, Extensions, Math, Packing, Scalar, Shape, Type, Version};

/// What a built-in function does.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Math(Math),
    Compare(BinaryOp),
    Not,
    Saturate,
    Noise,
    /// Its second parameter is `out`.
    Modf,
    FixedPosition,
    Lookup(Lookup),
    EmitVertex,
    EndPrimitive,
}

/// One signature of a built-in function.
#[derive(Clone, Debug)]
pub struct Overload {
    pub parameters: ArrayVec<Type, 5>,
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
        "dFdx" | "dFdy" | "fwidth" => (name, Needs::DESKTOP.and_es(Version::Es300).or(Extensions::ES_DERIVATIVES)),
        "noise1" | "noise2" | "noise3" | "noise4" => (name, Needs::DESKTOP),
        "ftransform" => (name, Needs::LEGACY),
        "sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh" | "trunc" | "roundEven" | "modf" | "isnan" | "isinf" => {
            (name, Needs::V130)
        }
        "round" => (name, Needs::SHADER4),
        "truncate" => ("trunc", Needs::extension(Extensions::GPU_SHADER4)),
        "inverse" => (name, Needs::V140),
        "texture2DLodEXT"
        | "texture2DProjLodEXT"
        | "textureCubeLodEXT"
        | "texture2DGradEXT"
        | "texture2DProjGradEXT"
        | "textureCubeGradEXT" => (name.trim_end_matches("EXT"), Needs::extension(Extensions::ES_TEXTURE_LOD)),
        "determinant" => (name, Needs::since(Version::V150).and_es(Version::Es300)),
        "floatBitsToInt" | "floatBitsToUint" | "intBitsToFloat" | "uintBitsToFloat" => {
            (name, Needs::V330.or(Extensions::SHADER_BIT_ENCODING))
        }
        _ if let Some((_, 2)) = packing(name) => (name, Needs::extension(Extensions::PACKING).and_es(Version::Es300)),
        _ if packing(name).is_some() => (name, Needs::extension(Extensions::PACKING)),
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
    /// Its scalar.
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
        "sinh" => unary(Math::Sinh),
        "cosh" => unary(Math::Cosh),
        "tanh" => unary(Math::Tanh),
        "asinh" => unary(Math::Asinh),
        "acosh" => unary(Math::Acosh),
        "atanh" => unary(Math::Atanh),
        "trunc" => unary(Math::Trunc),
        "round" | "roundEven" => unary(Math::Round),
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
    const NUMBERS: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint];
    const SCALARS: &[Scalar] = &[Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool];
    let gen_types = [1, 2, 3, 4].map(Type::vec);
    let math = Operation::Math;
    match name {
        _ if let Some((function, result, forms)) = generic(name) => {
            let scalars = match function {
                Math::Abs | Math::Sign => &NUMBERS[..2],
                Math::Min | Math::Max | Math::Clamp => NUMBERS,
                _ => &NUMBERS[..1],
            };
            scalars.iter().for_each(|&scalar| add_generic(function, scalar, result, forms, all));
            if function == Math::Mix {
                let select = |rows| {
                    Overload::new(math(Math::Select), [Type::vec(rows), Type::vec(rows), bools(rows)], Type::vec(rows))
                };
                all.extend((1..=4).map(|rows| Overload { needs: Needs::V130, ..select(rows) }));
            }
        }
        "modf" => all.extend(gen_types.map(|ty| Overload::new(Operation::Modf, [ty, ty], ty))),
        "isnan" => add_conversion(Math::IsNan, Scalar::Float, Scalar::Bool, all),
        "isinf" => add_conversion(Math::IsInf, Scalar::Float, Scalar::Bool, all),
        "floatBitsToInt" => add_conversion(Math::Reinterpret(Scalar::Int), Scalar::Float, Scalar::Int, all),
        "floatBitsToUint" => add_conversion(Math::Reinterpret(Scalar::Uint), Scalar::Float, Scalar::Uint, all),
        "intBitsToFloat" => add_conversion(Math::Reinterpret(Scalar::Float), Scalar::Int, Scalar::Float, all),
        "uintBitsToFloat" => add_conversion(Math::Reinterpret(Scalar::Float), Scalar::Uint, Scalar::Float, all),
        _ if let Some((packing, count)) = packing(name) => all.push(match name.starts_with("un") {
            true => Overload::new(math(Math::Unpack(packing, count)), [Type::UINT], Type::vec(count)),
            false => Overload::new(math(Math::Pack(packing)), [Type::vec(count)], Type::UINT),
        }),
        "determinant" => {
            all.extend((2..=4).map(|side| Overload::new(math(Math::Determinant), [matrix(side, side)], Type::FLOAT)))
        }
        "inverse" => {
            all.extend((2..=4).map(|side| Overload::new(math(Math::Inverse), [matrix(side, side)], matrix(side, side))))
        }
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
        "EmitVertex" => all.push(Overload::new(Operation::EmitVertex, [], Type::Void)),
        "EndPrimitive" => all.push(Overload::new(Operation::EndPrimitive, [], Type::Void)),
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

/// The format and the number of floats of a function such as `packSnorm2x16`, or of its inverse.
fn packing(name: &str) -> Option<(Packing, u8)> {
    Some(match name.strip_prefix("un").unwrap_or(name).strip_prefix("pack")? {
        "Unorm2x16" => (Packing::Unorm, 2),
        "Snorm2x16" => (Packing::Snorm, 2),
        "Half2x16" => (Packing::Half, 2),
        "Unorm4x8" => (Packing::Unorm, 4),
        "Snorm4x8" => (Packing::Snorm, 4),
        _ => return None,
    })
}

fn add_generic(function: Math, scalar: Scalar, result: Slot, forms: &[&[Slot]], all: &mut Vec<Overload>) {
    let needs = if scalar == Scalar::Float { Needs::NOTHING } else { Needs::SHADER4 };
    for rows in 1..=4 {
        let ty = |slot: &Slot| vector(scalar, if *slot == Slot::G { rows } else { 1 });
        let overload = |form: &&[Slot]| Overload::new(Operation::Math(function), form.iter().map(ty), ty(&result));
        // For a scalar the forms are all the same one.
        let forms = if rows == 1 { &forms[..1] } else { forms };
        all.extend(forms.iter().map(|form| Overload { needs, ..overload(form) }));
    }
}

fn add_conversion(function: Math, from: Scalar, to: Scalar, all: &mut Vec<Overload>) {
    all.extend((1..=4).map(|rows| Overload::new(Operation::Math(function), [vector(from, rows)], vector(to, rows))));
}

fn add_relational(operation: Operation, scalars: &[Scalar], all: &mut Vec<Overload>) {
    for &scalar in scalars {
        all.extend((2..=4).map(|rows| Overload::new(operation, [vector(scalar, rows); 2], bools(rows))));
    }
}

fn vector(scalar: Scalar, rows: u8) -> Type {
    Type::Basic(Shape::vector(scalar, rows))
}

fn bools(rows: u8) -> Type {
    vector(Scalar::Bool, rows)
}

fn matrix(columns: u8, rows: u8) -> Type {
    Type::Basic(Shape::matrix(columns, rows))
}

fn matrices() -> impl Iterator<Item = (u8, u8)> {
    (2..=4).flat_map(|columns| (2..=4).map(move |rows| (columns, rows)))
}
