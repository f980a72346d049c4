//! The `format` and `type` arguments of the pixel commands.

use super::Channel::{Alpha, Blue, Green, Luminance, Red};
use super::{Content, Encoding, Layout, Packing, Scalar};
use crate::api::Availability;
use crate::error::{Error, Result, ensure};
use crate::gl;

impl Layout {
    /// The layout of client memory, if `format` and `kind` go together (GL 2.1, tables 3.5, 3.6 and 3.8).
    pub fn of_client(available: &Availability, format: u32, kind: u32) -> Result<Self> {
        let (content, encoding) = (content(format, available.has_integer_pixels())?, encoding(kind)?);
        let holds_floats = matches!(encoding, Encoding::Scalars(Scalar::F16 | Scalar::F32));
        ensure!(!content.is_integer() || !holds_floats, InvalidEnum, "an integer format needs an integer type");
        let combined = matches!(encoding, Encoding::Depth24Stencil8 | Encoding::Depth32fStencil8);
        let fits = match encoding {
            Encoding::Bitmap => {
                ensure!(
                    matches!(content, Content::ColorIndex | Content::Stencil),
                    InvalidEnum,
                    "GL_BITMAP holds only indices"
                );
                true
            }
            _ if content == Content::DepthStencil => {
                ensure!(combined, InvalidEnum, "GL_DEPTH_STENCIL needs a type that packs depth with stencil");
                true
            }
            Encoding::Scalars(_) => true,
            Encoding::Packed(Packing { widths: [_, _, _, _], .. }) => content.channels().len() == 4,
            Encoding::Packed(_) => matches!(format, gl::RGB | gl::RGB_INTEGER),
            _ => format == gl::RGB && !combined,
        };
        ensure!(fits, InvalidOperation, "the packed type has other components than the format");
        Ok(Self { content, encoding })
    }
}

/// Each integer format, and the one that has the same channels.
const INTEGER_FORMATS: [(u32, u32); 11] = [
    (gl::RGBA_INTEGER, gl::RGBA),
    (gl::BGRA_INTEGER, gl::BGRA),
    (gl::RGB_INTEGER, gl::RGB),
    (gl::BGR_INTEGER, gl::BGR),
    (gl::RG_INTEGER, gl::RG),
    (gl::RED_INTEGER, gl::RED),
    (gl::GREEN_INTEGER, gl::GREEN),
    (gl::BLUE_INTEGER, gl::BLUE),
    (gl::ALPHA_INTEGER, gl::ALPHA),
    (gl::LUMINANCE_INTEGER_EXT, gl::LUMINANCE),
    (gl::LUMINANCE_ALPHA_INTEGER_EXT, gl::LUMINANCE_ALPHA),
];

fn content(format: u32, has_integers: bool) -> Result<Content> {
    if let Some(&(_, twin)) = INTEGER_FORMATS.iter().find(|&&(integer, _)| has_integers && integer == format) {
        return Ok(Content::Integer(content(twin, false)?.channels()));
    }
    Ok(Content::Color(match format {
        gl::RGBA => &[Red, Green, Blue, Alpha],
        gl::BGRA => &[Blue, Green, Red, Alpha],
        gl::ABGR_EXT => &[Alpha, Blue, Green, Red],
        gl::RGB => &[Red, Green, Blue],
        gl::BGR => &[Blue, Green, Red],
        gl::RG | gl::DUDV_ATI | gl::DU8DV8_ATI => &[Red, Green],
        gl::RED => &[Red],
        gl::GREEN => &[Green],
        gl::BLUE => &[Blue],
        gl::ALPHA => &[Alpha],
        gl::LUMINANCE => &[Luminance],
        gl::LUMINANCE_ALPHA => &[Luminance, Alpha],
        gl::COLOR_INDEX => return Ok(Content::ColorIndex),
        gl::DEPTH_COMPONENT => return Ok(Content::Depth),
        gl::STENCIL_INDEX => return Ok(Content::Stencil),
        gl::DEPTH_STENCIL => return Ok(Content::DepthStencil),
        _ => return Err(Error::invalid_enum("pixel format", format)),
    }))
}

fn encoding(kind: u32) -> Result<Encoding> {
    let packed = |widths| Encoding::Packed(Packing { widths, reversed: false });
    let reversed = |widths| Encoding::Packed(Packing { widths, reversed: true });
    Ok(match kind {
        gl::UNSIGNED_BYTE => Encoding::Scalars(Scalar::U8),
        gl::BYTE => Encoding::Scalars(Scalar::I8),
        gl::UNSIGNED_SHORT => Encoding::Scalars(Scalar::U16),
        gl::SHORT => Encoding::Scalars(Scalar::I16),
        gl::UNSIGNED_INT => Encoding::Scalars(Scalar::U32),
        gl::INT => Encoding::Scalars(Scalar::I32),
        gl::HALF_FLOAT => Encoding::Scalars(Scalar::F16),
        gl::FLOAT => Encoding::Scalars(Scalar::F32),
        gl::UNSIGNED_BYTE_3_3_2 => packed(&[3, 3, 2]),
        gl::UNSIGNED_BYTE_2_3_3_REV => reversed(&[3, 3, 2]),
        gl::UNSIGNED_SHORT_5_6_5 => packed(&[5, 6, 5]),
        gl::UNSIGNED_SHORT_5_6_5_REV => reversed(&[5, 6, 5]),
        gl::UNSIGNED_SHORT_4_4_4_4 => packed(&[4; 4]),
        gl::UNSIGNED_SHORT_4_4_4_4_REV => reversed(&[4; 4]),
        gl::UNSIGNED_SHORT_5_5_5_1 => packed(&[5, 5, 5, 1]),
        gl::UNSIGNED_SHORT_1_5_5_5_REV => reversed(&[5, 5, 5, 1]),
        gl::UNSIGNED_INT_8_8_8_8 => packed(&[8; 4]),
        gl::UNSIGNED_INT_8_8_8_8_REV => reversed(&[8; 4]),
        gl::UNSIGNED_INT_10_10_10_2 => packed(&[10, 10, 10, 2]),
        gl::UNSIGNED_INT_2_10_10_10_REV => reversed(&[10, 10, 10, 2]),
        gl::UNSIGNED_INT_10F_11F_11F_REV => Encoding::PackedFloat,
        gl::UNSIGNED_INT_5_9_9_9_REV => Encoding::SharedExponent,
        gl::UNSIGNED_INT_24_8 => Encoding::Depth24Stencil8,
        gl::FLOAT_32_UNSIGNED_INT_24_8_REV => Encoding::Depth32fStencil8,
        gl::BITMAP => Encoding::Bitmap,
        _ => return Err(Error::invalid_enum("pixel type", kind)),
    })
}
