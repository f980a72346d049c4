//! Keywords, reserved words and the names of types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::textures;
use crate::front::glsl::dialect::{Dialect, Needs};
use crate::ir::{Extensions, Scalar, Shape, Type, Version};

/// What a word is before any declaration gives it a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Identifier,
    Keyword,
    Type(Type),
    /// Set aside for later versions. A lenient compile takes it as an identifier.
    Reserved,
}

/// Reserved in every version.
const RESERVED: &str = "asm class union enum typedef template this packed goto switch default inline noinline volatile \
    public static extern external interface long short double half fixed unsigned input output hvec2 hvec3 hvec4 dvec2 \
    dvec3 dvec4 fvec2 fvec3 fvec4 sampler2DRect sampler3DRect sampler2DRectShadow sizeof cast namespace using";
const RESERVED_IN_130: &str = "common partition active superp filter row_major samplerBuffer image1DShadow image2DShadow \
    image1DArrayShadow image2DArrayShadow";
const RESERVED_IN_ES: &str = "flat superp sampler1D sampler3D sampler1DShadow sampler2DShadow";
const RESERVED_IN_ES300: &str = "attribute varying coherent restrict readonly writeonly resource atomic_uint \
    noperspective patch sample subroutine";

fn is_reserved(word: &str, dialect: &Dialect) -> bool {
    static LISTS: LazyLock<FxHashMap<&str, [bool; 4]>> = LazyLock::new(|| {
        let mut lists = FxHashMap::<_, [bool; 4]>::default();
        for (index, list) in [RESERVED, RESERVED_IN_130, RESERVED_IN_ES, RESERVED_IN_ES300].iter().enumerate() {
            list.split(' ').for_each(|word| lists.entry(word).or_default()[index] = true);
        }
        lists
    });
    let (is_130, is_es300) = (dialect.has(Needs::V130), dialect.version == Version::Es300);
    let image = ["image", "iimage", "uimage"].iter().find_map(|prefix| word.strip_prefix(prefix));
    match LISTS.get(word) {
        _ if is_es300 && textures::type_named(word).is_some_and(|(_, needs)| needs != Needs::CG) => true,
        Some(&[always, in_130, in_es, in_es300]) => {
            let is_freed = is_es300 && matches!(word, "packed" | "row_major");
            !is_freed && (always || (in_130 && is_130) || (in_es && dialect.is_es()) || (in_es300 && is_es300))
        }
        None => is_130 && matches!(image, Some("1D" | "2D" | "3D" | "Cube" | "1DArray" | "2DArray" | "Buffer")),
    }
}

/// Where `word` is a keyword, if it is one anywhere.
fn keyword(word: &str) -> Option<Needs> {
    Some(match word {
        "const" | "uniform" | "break" | "continue" | "do" | "for" | "while" | "if" | "else" | "in" | "out"
        | "inout" | "true" | "false" | "discard" | "return" | "struct" => Needs::NOTHING,
        "attribute" | "varying" => Needs::NOT_ES300,
        "centroid" => Needs::V120,
        "invariant" => Needs::V120_OR_ES,
        "lowp" | "mediump" | "highp" | "precision" => Needs::V130_OR_ES,
        "flat" | "smooth" | "switch" | "case" | "default" => Needs::V130,
        "noperspective" => Needs::since(Version::V130),
        "layout" => Needs::V140,
        _ => return None,
    })
}

/// The words of an extension go the way of other dialects' words, which reports their use where it must.
pub fn classify(word: &str, dialect: &Dialect) -> Class {
    match (keyword(word), word) {
        (Some(needs), _) if dialect.has_natively(needs) => Class::Keyword,
        (_, "lowp" | "mediump" | "highp" | "precision") if dialect.has(Needs::V120) => Class::Reserved,
        _ if let Some((ty, needs)) = type_named(word)
            && dialect.has_natively(needs) =>
        {
            Class::Type(ty)
        }
        _ if is_reserved(word, dialect) => Class::Reserved,
        _ => Class::Identifier,
    }
}

/// The type that `word` names in any dialect.
pub fn type_named(word: &str) -> Option<(Type, Needs)> {
    if word.contains("sampler") {
        return textures::type_named(word);
    }
    let (stem, size) = word.split_at(word.find(|letter: char| letter.is_ascii_digit()).unwrap_or(word.len()));
    let (first, second) = match *size.as_bytes() {
        [] => (1, None),
        [first @ b'2'..=b'4'] => (first - b'0', None),
        [first @ b'2'..=b'4', b'x', second @ b'2'..=b'4'] => (first - b'0', Some(second - b'0')),
        _ => return None,
    };
    let vector = |scalar| Shape::vector(scalar, first);
    let (shape, needs) = match (stem, first, second) {
        ("void", 1, None) => return Some((Type::Void, Needs::NOTHING)),
        ("float", 1, None) | ("vec", 2.., None) => (vector(Scalar::Float), Needs::NOTHING),
        ("int", 1, None) | ("ivec", 2.., None) => (vector(Scalar::Int), Needs::NOTHING),
        ("uint", 1, None) => (vector(Scalar::Uint), Needs::V130),
        ("unsigned", 1, None) => (vector(Scalar::Uint), Needs::extension(Extensions::GPU_SHADER4)),
        ("uvec", 2.., None) => (vector(Scalar::Uint), Needs::SHADER4),
        ("bool", 1, None) | ("bvec", 2.., None) => (vector(Scalar::Bool), Needs::NOTHING),
        ("mat", 2.., None) => (Shape::matrix(first, first), Needs::NOTHING),
        ("mat", _, Some(rows)) => (Shape::matrix(first, rows), Needs::V120),
        ("float" | "half" | "fixed", _, None) | ("hvec" | "fvec", 2.., None) => (vector(Scalar::Float), Needs::CG),
        ("int", _, None) => (vector(Scalar::Int), Needs::CG),
        ("bool", _, None) => (vector(Scalar::Bool), Needs::CG),
        ("float" | "half" | "fixed", _, Some(rows)) => (Shape::matrix(first, rows), Needs::CG),
        _ => return None,
    };
    Some((Type::Basic(shape), needs))
}
