//! The sampler types and the texture functions.
//!
//! A function's name spells out what it does. `texture2DProjLod` is of the old kind, which names its sampler, and
//! `textureProjLod` is GLSL 1.30's, which takes every sampler that the rest of the name makes sense for.

use arrayvec::ArrayVec;

use super::functions::{Operation, Overload};
use crate::front::glsl::dialect::Needs;
use crate::ir::TextureTarget::{self, *};
use crate::ir::{Extensions, Sampler, Scalar, Shape, Type, Version};

const SHADER4_ONLY: Needs = Needs::extension(Extensions::GPU_SHADER4);
const SCALARS: [Scalar; 3] = [Scalar::Float, Scalar::Int, Scalar::Uint];

/// The sampler type that `word` names in any dialect.
pub fn type_named(word: &str) -> Option<(Type, Needs)> {
    let (scalar, rest) = match word.split_once("sampler")? {
        ("", "RECT") => return Some((Type::Sampler(Sampler::plain(Rectangle)), Needs::CG)),
        ("", "CUBE") => return Some((Type::Sampler(Sampler::plain(Cube)), Needs::CG)),
        ("", rest) => (Scalar::Float, rest),
        ("i", rest) => (Scalar::Int, rest),
        ("u", rest) => (Scalar::Uint, rest),
        _ => return None,
    };
    let dimension = rest.strip_suffix("Shadow");
    let sampler = Sampler { dimension: target_named(dimension.unwrap_or(rest))?, shadow: dimension.is_some(), scalar };
    Some((Type::Sampler(sampler), needs_of(sampler)?))
}

fn target_named(name: &str) -> Option<TextureTarget> {
    Sampler::DIMENSIONS.into_iter().find(|&(_, spelling)| spelling == name).map(|(target, _)| target)
}

/// None if there is no such type.
fn needs_of(Sampler { dimension, shadow, scalar }: Sampler) -> Option<Needs> {
    let is_float = scalar == Scalar::Float;
    let since = |version| Needs::since(version).or(Extensions::GPU_SHADER4);
    Some(match dimension {
        _ if shadow && (!is_float || dimension == D3 || !dimension.is_filtered()) => return None,
        Multisample | MultisampleArray => Needs::since(Version::V150).or(Extensions::TEXTURE_MULTISAMPLE),
        Rectangle if is_float => since(Version::V140).or(Extensions::TEXTURE_RECTANGLE),
        Rectangle | Buffer => since(Version::V140),
        D1Array if is_float => since(Version::V130).or(Extensions::TEXTURE_ARRAY),
        D2Array if is_float => Needs::SHADER4.or(Extensions::TEXTURE_ARRAY),
        D1 if is_float => Needs::DESKTOP,
        D1 | D1Array => since(Version::V130),
        D2 | Cube if is_float && !shadow => Needs::NOTHING,
        D2 if is_float => Needs::DESKTOP.and_es(Version::Es300),
        D3 if is_float => Needs::DESKTOP.and_es(Version::Es300).or(Extensions::ES_TEXTURE_3D),
        _ => Needs::SHADER4,
    })
}

/// What follows the coordinate in a texture lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelArguments {
    None,
    Bias,
    Exact,
    Gradient,
    /// `texelFetch`: a level or a sample, if the texture has any.
    Texel,
    /// `textureSize`, which has no coordinate: a level, if the texture has any.
    Size,
}

/// What a texture function does.
#[derive(Clone, Copy, Debug)]
pub struct Lookup {
    pub projective: bool,
    pub level: LevelArguments,
    /// The offset is the last argument, but for a bias.
    pub has_offset: bool,
    /// Whether the name is from before GLSL 1.30, and says which sampler it takes.
    pub is_old: bool,
}

/// Adds every signature of `name`, if it is a texture function.
pub fn add_overloads(name: &str, all: &mut Vec<Overload>) {
    let stems = [
        ("textureSize", LevelArguments::Size),
        ("texelFetch", LevelArguments::Texel),
        ("texture", LevelArguments::None),
        ("shadow", LevelArguments::None),
    ];
    let Some((mut rest, mut level)) =
        stems.into_iter().find_map(|(stem, level)| Some((name.strip_prefix(stem)?, level)))
    else {
        return;
    };
    let mut ends_with = |suffix| rest.strip_suffix(suffix).map(|start| rest = start).is_some();
    let is_arb = level == LevelArguments::None && ends_with("GradARB");
    let has_offset = level != LevelArguments::Size && !is_arb && ends_with("Offset");
    let is_sampling = level == LevelArguments::None;
    if is_arb || (is_sampling && ends_with("Grad")) {
        level = LevelArguments::Gradient;
    } else if is_sampling && ends_with("Lod") {
        level = LevelArguments::Exact;
    }
    let projective = is_sampling && ends_with("Proj");
    let (lookup, shadow) =
        (Lookup { projective, level, has_offset, is_old: !rest.is_empty() }, name.starts_with("shadow"));
    if let Some(dimension) = target_named(rest).filter(|dimension| !dimension.is_multisampled()) {
        lookup.add_old(dimension, shadow, is_arb, all);
    } else if rest.is_empty() && !shadow && !is_arb {
        for (dimension, _) in Sampler::DIMENSIONS {
            let plain = SCALARS.map(|scalar| Sampler { dimension, shadow: false, scalar });
            let samplers = plain.into_iter().chain([Sampler { shadow: true, ..plain[0] }]);
            for sampler in samplers {
                let is_desktop_only =
                    has_offset && level == LevelArguments::None && sampler.shadow && dimension == D2Array;
                lookup.add(sampler, if is_desktop_only { Needs::since(Version::V130) } else { Needs::V130 }, all);
            }
        }
    }
}

impl Lookup {
    fn add_old(self, dimension: TextureTarget, shadow: bool, is_arb: bool, all: &mut Vec<Overload>) {
        let floats = Sampler { dimension, shadow, scalar: Scalar::Float };
        let is_shadow_cube = shadow && dimension == Cube;
        if is_arb {
            if !dimension.is_array() && !is_shadow_cube {
                self.add(floats, Needs::extension(Extensions::SHADER_TEXTURE_LOD), all);
            }
            return;
        }
        let is_original = !self.has_offset && matches!(self.level, LevelArguments::None | LevelArguments::Exact);
        let needs = match dimension {
            _ if !is_original || is_shadow_cube => SHADER4_ONLY,
            D1Array | D2Array => SHADER4_ONLY.or(Extensions::TEXTURE_ARRAY),
            Rectangle => SHADER4_ONLY.or(Extensions::TEXTURE_RECTANGLE),
            D2 | Cube if !shadow => Needs::NOT_ES300,
            D3 => Needs::DESKTOP.or(Extensions::ES_TEXTURE_3D),
            _ => Needs::DESKTOP,
        };
        self.add(floats, needs, all);
        SCALARS[1..].iter().for_each(|&scalar| self.add(Sampler { scalar, ..floats }, SHADER4_ONLY, all));
    }

    fn takes(self, sampler @ Sampler { dimension, shadow, .. }: Sampler) -> bool {
        let has_level = match self.level {
            LevelArguments::None | LevelArguments::Gradient => dimension.is_filtered(),
            LevelArguments::Bias => dimension.has_mipmaps() && !(shadow && dimension == D2Array),
            LevelArguments::Exact => dimension.has_mipmaps() && !(shadow && matches!(dimension, D2Array | Cube)),
            LevelArguments::Texel => !shadow && dimension != Cube,
            LevelArguments::Size => true,
        };
        let can_project = dimension != Cube && !dimension.is_array();
        let can_offset = dimension != Cube && dimension.is_filtered();
        has_level
            && (can_project || !self.projective)
            && (can_offset || !self.has_offset)
            && needs_of(sampler).is_some()
    }

    fn add(self, sampler: Sampler, needs: Needs, all: &mut Vec<Overload>) {
        if !self.takes(sampler) {
            return;
        }
        let Sampler { dimension, shadow, scalar } = sampler;
        let result = match self.level {
            LevelArguments::Size => integers(sampler.sizes()),
            _ if shadow && !self.is_old => Type::FLOAT,
            _ => Type::Basic(Shape::vector(scalar, 4)),
        };
        let mut add = |arguments: &[Type]| {
            let offset = self.has_offset.then(|| integers(dimension.axes()));
            let bias = (self.level == LevelArguments::Bias).then_some(Type::FLOAT);
            let parameters =
                [Type::Sampler(sampler)].into_iter().chain(arguments.iter().copied()).chain(offset).chain(bias);
            all.push(Overload { needs, ..Overload::new(Operation::Lookup(self), parameters, result) });
        };
        match self.level {
            LevelArguments::Size if dimension.has_mipmaps() => add(&[Type::INT]),
            // EXT_gpu_shader4 gives a rectangle a level here, but drivers have also gone without.
            LevelArguments::Size if dimension == Rectangle && self.is_old => {
                [&[Type::INT][..], &[]].into_iter().for_each(add)
            }
            LevelArguments::Size => add(&[]),
            LevelArguments::Texel if matches!(dimension, Rectangle | Buffer) => {
                add(&[integers(dimension.coordinates())])
            }
            LevelArguments::Texel => add(&[integers(dimension.coordinates()), Type::INT]),
            LevelArguments::None | LevelArguments::Bias => {
                self.coordinates(sampler).into_iter().for_each(|at| add(&[at]))
            }
            LevelArguments::Exact => self.coordinates(sampler).into_iter().for_each(|at| add(&[at, Type::FLOAT])),
            LevelArguments::Gradient => {
                let gradient = Type::vec(dimension.axes());
                self.coordinates(sampler).into_iter().for_each(|at| add(&[at, gradient, gradient]));
            }
        }
        if self.level == LevelArguments::None {
            Self { level: LevelArguments::Bias, ..self }.add(sampler, needs, all);
        }
    }

    /// The types that the coordinate of a filtered lookup may have.
    fn coordinates(self, sampler: Sampler) -> ArrayVec<Type, 2> {
        let addressed =
            if sampler.shadow { sampler.reference_component() + 1 } else { sampler.dimension.coordinates() };
        let least = addressed + u8::from(self.projective);
        [Some(least), (self.projective && least < 4).then_some(4)].into_iter().flatten().map(Type::vec).collect()
    }
}

fn integers(rows: u8) -> Type {
    Type::Basic(Shape::vector(Scalar::Int, rows))
}
