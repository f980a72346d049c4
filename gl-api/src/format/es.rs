//! The rules of OpenGL ES for formats.
//!
//! Desktop OpenGL converts any pixels to any format. ES lists the few pairs that need no conversion, and lets the
//! pixels' type choose the precision of a format that has no size. The same code then does the work, so only strict
//! mode refuses the rest.

use super::BaseFormat::*;
use super::InternalFormat;
use super::Precision::*;
use super::table::plain;
use crate::api::Api;
use crate::error::{Result, ensure};
use crate::gl::{self, *};

/// A client's type, and the sized formats that take such pixels.
type Takers = (u32, &'static [u32]);

/// Those, for each of a client's formats (OpenGL ES 3.0, table 3.2).
const SIZED: &[(u32, &[Takers])] = &[
    (
        RGBA,
        &[
            (UNSIGNED_BYTE, &[RGBA8, RGB5_A1, RGBA4, SRGB8_ALPHA8]),
            (BYTE, &[RGBA8_SNORM]),
            (UNSIGNED_SHORT_4_4_4_4, &[RGBA4]),
            (UNSIGNED_SHORT_5_5_5_1, &[RGB5_A1]),
            (UNSIGNED_INT_2_10_10_10_REV, &[RGB10_A2, RGB5_A1]),
            (HALF_FLOAT, &[RGBA16F]),
            (FLOAT, &[RGBA32F, RGBA16F]),
        ],
    ),
    (
        RGB,
        &[
            (UNSIGNED_BYTE, &[RGB8, RGB565, SRGB8]),
            (BYTE, &[RGB8_SNORM]),
            (UNSIGNED_SHORT_5_6_5, &[RGB565]),
            (UNSIGNED_INT_10F_11F_11F_REV, &[R11F_G11F_B10F]),
            (UNSIGNED_INT_5_9_9_9_REV, &[RGB9_E5]),
            (HALF_FLOAT, &[RGB16F, R11F_G11F_B10F, RGB9_E5]),
            (FLOAT, &[RGB32F, RGB16F, R11F_G11F_B10F, RGB9_E5]),
        ],
    ),
    (RG, &[(UNSIGNED_BYTE, &[RG8]), (BYTE, &[RG8_SNORM]), (HALF_FLOAT, &[RG16F]), (FLOAT, &[RG32F, RG16F])]),
    (RED, &[(UNSIGNED_BYTE, &[R8]), (BYTE, &[R8_SNORM]), (HALF_FLOAT, &[R16F]), (FLOAT, &[R32F, R16F])]),
    (BGRA, &[(UNSIGNED_BYTE, &[BGRA8_EXT])]),
    (RGBA_INTEGER, &[(UNSIGNED_INT_2_10_10_10_REV, &[RGB10_A2UI])]),
    (
        DEPTH_COMPONENT,
        &[
            (UNSIGNED_SHORT, &[DEPTH_COMPONENT16]),
            (UNSIGNED_INT, &[DEPTH_COMPONENT24, DEPTH_COMPONENT16]),
            (FLOAT, &[DEPTH_COMPONENT32F]),
        ],
    ),
    (
        DEPTH_STENCIL,
        &[(UNSIGNED_INT_24_8, &[DEPTH24_STENCIL8]), (FLOAT_32_UNSIGNED_INT_24_8_REV, &[DEPTH32F_STENCIL8])],
    ),
];

/// What a format without a size becomes when it is given floats.
static UNSIZED_FLOATS: [InternalFormat; 14] = {
    let names = [RGBA, RGB, RG, RED, ALPHA, LUMINANCE, LUMINANCE_ALPHA];
    let bases = [Rgba, Rgb, Rg, Red, Alpha, Luminance, LuminanceAlpha];
    let (mut formats, mut index) = ([const { plain(RGBA, Rgba, Float16) }; _], 0);
    while index < formats.len() {
        formats[index] = plain(names[index / 2], bases[index / 2], [Float16, Float32][index % 2]);
        index += 1;
    }
    formats
};

/// Desktop OpenGL's names for a client's format and type.
pub fn desktop_names(format: u32, kind: u32) -> (u32, u32) {
    let format = match format {
        SRGB => RGB,
        SRGB_ALPHA => RGBA,
        _ => format,
    };
    (format, if kind == HALF_FLOAT_OES { HALF_FLOAT } else { kind })
}

impl InternalFormat {
    /// The format of an image that is specified as this, from pixels of the type `kind`.
    pub fn given_in_es(&'static self, kind: u32) -> &'static Self {
        let precision = match kind {
            HALF_FLOAT | HALF_FLOAT_OES => Float16,
            FLOAT => Float32,
            _ => return self,
        };
        UNSIZED_FLOATS.iter().find(|float| (float.name, float.precision) == (self.name, precision)).unwrap_or(self)
    }

    /// The client's format and type that hold integers just as this format does.
    fn own_integers(&self) -> Option<(u32, u32)> {
        let kind = match self.precision {
            Signed(bits) => [BYTE, SHORT, gl::INT][usize::from(bits / 16)],
            Unsigned(10) => return None,
            Unsigned(bits) => [UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT][usize::from(bits / 16)],
            _ => return None,
        };
        let formats = [(Red, RED_INTEGER), (Rg, RG_INTEGER), (Rgb, RGB_INTEGER), (Rgba, RGBA_INTEGER)];
        formats.into_iter().find(|&(base, _)| base == self.base).map(|(_, format)| (format, kind))
    }

    fn takes_in_es(&self, format: u32, kind: u32) -> bool {
        if self.compression().is_some() {
            // The extensions for S3TC and RGTC let the implementation compress.
            return !matches!(format, SRGB | SRGB_ALPHA);
        }
        if !self.sized {
            return format == self.name
                && match kind {
                    UNSIGNED_BYTE | UNSIGNED_SHORT_4_4_4_4 | UNSIGNED_SHORT_5_5_5_1 | UNSIGNED_SHORT_5_6_5 => {
                        self.base.is_color() && !self.is_float()
                    }
                    HALF_FLOAT_OES | HALF_FLOAT => self.precision == Float16,
                    FLOAT => self.is_float(),
                    _ => matches!(kind, UNSIGNED_SHORT | UNSIGNED_INT | UNSIGNED_INT_24_8) && self.base.has_depth(),
                };
        }
        let by_type = SIZED.iter().filter(|row| row.0 == format).flat_map(|row| row.1);
        let kind = desktop_names(format, kind).1;
        by_type.filter(|row| row.0 == kind).any(|row| row.1.contains(&self.name))
            || self.own_integers() == Some((format, kind))
    }

    /// Fails if the rules of ES hold, and an image of this format cannot be given such pixels.
    pub fn check_es_pixels(&self, api: &Api, (format, kind): (u32, u32)) -> Result {
        // In ES 2.0 the sized formats are for renderbuffers.
        let is_for_textures =
            || !self.sized || self.compression().is_some() || format == BGRA || api.row.version >= [3, 0];
        let is_allowed = !api.is_strictly_es() || (is_for_textures() && self.takes_in_es(format, kind));
        ensure!(is_allowed, InvalidOperation, "OpenGL ES does not let this format and type fill such an image");
        Ok(())
    }

    /// Whether the rules of ES, if they hold, let a framebuffer draw to this format.
    pub fn is_es_renderable(&self, api: &Api) -> bool {
        !api.is_strictly_es()
            || match (self.base, self.precision) {
                (Depth | DepthStencil | Stencil, _) => true,
                (Alpha | Luminance | LuminanceAlpha | Intensity, _) => false,
                _ if self.compression().is_some() => false,
                (_, Unorm8 | Float16) => true,
                (_, PackedFloat) => api.advertises("GL_EXT_color_buffer_float"),
                (Rgb, _) | (_, Snorm8) => false,
                (base, Float32) => api.advertises("GL_EXT_color_buffer_float") && (self.sized || base != Rgba),
                _ => true,
            }
    }

    /// Whether the rules of ES, if they hold, let a renderbuffer of this format have samples.
    pub fn is_es_multisampled(&self, api: &Api) -> bool {
        !api.is_strictly_es() || !self.is_integer()
    }

    /// Fails if the rules of ES hold, and no levels can be derived from an image of this format.
    pub fn check_es_mipmaps(&self, api: &Api) -> Result {
        let is_filtered =
            !self.is_integer() && (self.precision != Float32 || api.advertises("GL_OES_texture_float_linear"));
        let is_allowed = self.base.is_color() && is_filtered && (!self.sized || self.is_es_renderable(api));
        ensure!(is_allowed || !api.is_strictly_es(), InvalidOperation, "the format cannot be drawn to and filtered");
        Ok(())
    }

    /// Fails if the rules of ES hold, and an image of this format cannot be copied from a buffer of `source`
    /// (OpenGL ES 3.0, section 3.8.5).
    pub fn check_es_copy(&self, api: &Api, source: &Self) -> Result {
        if !api.is_strictly_es() {
            return Ok(());
        }
        let channels = |format: &Self| match format.base {
            Alpha => 0b1000,
            Luminance | Red => 0b0001,
            LuminanceAlpha => 0b1001,
            Rg => 0b0011,
            Rgb => 0b0111,
            _ => 0b1111,
        };
        let is_plain = self.base.is_color() && self.compression().is_none() && self.precision != SharedExponent;
        ensure!(is_plain, InvalidOperation, "OpenGL ES cannot copy to this format");
        ensure!(channels(self) & !channels(source) == 0, InvalidOperation, "the read buffer lacks a component");
        let kind = |format: &Self| (format.component_type(), format.precision == Srgb8);
        ensure!(kind(self) == kind(source), InvalidOperation, "the read buffer has another kind of values");
        Ok(())
    }

    /// Whether ES can read a buffer of this format as such pixels (OpenGL ES 3.0, section 4.3.2).
    pub fn is_read_in_es_as(&self, format: u32, kind: u32) -> bool {
        match (format, kind) {
            (RGBA_INTEGER, _) => self.is_integer() && kind == self.component_type(),
            (RGBA, FLOAT) => self.is_float(),
            (RGBA, HALF_FLOAT | HALF_FLOAT_OES) => self.precision == Float16,
            (RGBA, UNSIGNED_INT_2_10_10_10_REV) => self.precision == Unorm10,
            (RGBA | BGRA, UNSIGNED_BYTE) | (BGRA, UNSIGNED_SHORT_4_4_4_4_REV | UNSIGNED_SHORT_1_5_5_5_REV) => {
                self.component_type() == UNSIGNED_NORMALIZED
            }
            _ => false,
        }
    }
}
