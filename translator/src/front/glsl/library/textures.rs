//! The sampler types and the texture functions.

use super::functions::{Operation, Overload};
use crate::front::glsl::dialect::Needs;
use crate::ir::{Extensions, Sampler, TextureTarget, Type};

/// The sampler type that `word` names in any dialect.
pub fn type_named(word: &str) -> Option<(Type, Needs)> {
    let rest = word.strip_prefix("sampler")?;
    let dimension = rest.strip_suffix("Shadow");
    let (sampler, needs) = sampler(dimension.unwrap_or(rest), dimension.is_some())?;
    Some((Type::Sampler(sampler), needs))
}

/// Adds every signature of `name`, if it is a texture function.
pub fn add_overloads(name: &str, all: &mut Vec<Overload>) {
    if let Some(lookup) = Lookup::named(name) {
        lookup.add_overloads(all);
    }
}

/// The sampler for a dimension as type and function names spell it.
fn sampler(dimension: &str, shadow: bool) -> Option<(Sampler, Needs)> {
    let (dimension, needs) = match (dimension, shadow) {
        ("1D", _) => (TextureTarget::D1, Needs::DESKTOP),
        ("2D", false) => (TextureTarget::D2, Needs::NOTHING),
        ("2D", true) => (TextureTarget::D2, Needs::DESKTOP),
        ("3D", false) => (TextureTarget::D3, Needs::DESKTOP),
        ("Cube", false) => (TextureTarget::Cube, Needs::NOTHING),
        ("2DRect", _) => (TextureTarget::Rectangle, Needs::extension(Extensions::TEXTURE_RECTANGLE)),
        ("RECT", false) => (TextureTarget::Rectangle, Needs::CG),
        ("CUBE", false) => (TextureTarget::Cube, Needs::CG),
        ("1DArray", _) => (TextureTarget::D1Array, Needs::extension(Extensions::TEXTURE_ARRAY)),
        ("2DArray", _) => (TextureTarget::D2Array, Needs::extension(Extensions::TEXTURE_ARRAY)),
        _ => return None,
    };
    Some((Sampler { dimension, shadow }, needs))
}

/// What follows the coordinate in a texture lookup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelArguments {
    None,
    Bias,
    Exact,
    Gradient,
}

/// A texture function, as its name spells it out.
struct Lookup {
    sampler: Sampler,
    projective: bool,
    level: LevelArguments,
    needs: Needs,
}

impl Lookup {
    fn named(name: &str) -> Option<Self> {
        let shadow = name.strip_prefix("shadow");
        let rest = shadow.or_else(|| name.strip_prefix("texture"))?;
        let (rest, level) = match (rest.strip_suffix("Lod"), rest.strip_suffix("GradARB")) {
            (Some(rest), _) => (rest, LevelArguments::Exact),
            (_, Some(rest)) => (rest, LevelArguments::Gradient),
            _ => (rest, LevelArguments::None),
        };
        let projective = rest.strip_suffix("Proj");
        let (sampler, needs) = sampler(projective.unwrap_or(rest), shadow.is_some())?;
        let needs = match level {
            LevelArguments::Gradient => Needs::extension(Extensions::SHADER_TEXTURE_LOD),
            _ => needs,
        };
        let lookup = Self { sampler, projective: projective.is_some(), level, needs };
        lookup.exists(level).then_some(lookup)
    }

    fn exists(&self, level: LevelArguments) -> bool {
        let Sampler { dimension, shadow } = self.sampler;
        if self.projective && (dimension == TextureTarget::Cube || dimension.is_array()) {
            return false;
        }
        match level {
            LevelArguments::None => true,
            LevelArguments::Bias | LevelArguments::Exact => {
                dimension != TextureTarget::Rectangle && !(shadow && dimension == TextureTarget::D2Array)
            }
            LevelArguments::Gradient => !dimension.is_array(),
        }
    }

    fn add_overloads(&self, all: &mut Vec<Overload>) {
        let Sampler { dimension, shadow } = self.sampler;
        let addressed = dimension.coordinates();
        let least = if shadow { self.sampler.reference_component() + 1 } else { addressed } + u8::from(self.projective);
        let sizes = [Some(least), (self.projective && least < 4).then_some(4)];
        let may_bias = self.level == LevelArguments::None && self.exists(LevelArguments::Bias);
        for level in [Some(self.level), may_bias.then_some(LevelArguments::Bias)].into_iter().flatten() {
            let extra: &[Type] = match level {
                LevelArguments::None => &[],
                LevelArguments::Bias | LevelArguments::Exact => &[Type::FLOAT],
                LevelArguments::Gradient => &[Type::vec(dimension.axes()); 2],
            };
            all.extend(sizes.into_iter().flatten().map(|size| {
                let parameters =
                    [Type::Sampler(self.sampler), Type::vec(size)].into_iter().chain(extra.iter().copied());
                let operation = Operation::Lookup { projective: self.projective, level };
                Overload { needs: self.needs, ..Overload::new(operation, parameters, Type::vec(4)) }
            }));
        }
    }
}
