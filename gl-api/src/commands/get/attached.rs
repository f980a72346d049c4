//! What queries report of the framebuffer that is bound for drawing.

use crate::commands::prelude::*;
use crate::format::{BaseFormat, Bits, Precision};
use crate::objects::{PixelFormat, Surfaces};
use crate::state::FramebufferTarget;

/// The drawable's format, unless a framebuffer object is bound.
pub fn window(cx: &Context) -> Option<PixelFormat> {
    cx.state.framebuffers().default_in_use(FramebufferTarget::Draw).map(|drawable| drawable.format)
}

/// The images of the framebuffer object for drawing, if one is bound and complete.
fn surfaces(cx: &mut Context) -> Option<Surfaces> {
    let object = cx.state.framebuffers().draw_object.as_ref()?;
    object.setup.lock().resolve_for_drawing(cx.renderer.recorder().ok()?).ok()?.ok()
}

pub fn bits(cx: &mut Context) -> Bits {
    let Some(format) = window(cx) else { return surfaces(cx).map(|surfaces| surfaces.bits()).unwrap_or_default() };
    let color = if format.is_indexed { Bits::default() } else { format.color_storage().bits() };
    Bits { depth: format.depth_bits, stencil: format.stencil_bits, ..color }
}

pub fn samples(cx: &mut Context) -> u32 {
    window(cx).map(|format| format.samples.into()).or_else(|| Some(surfaces(cx)?.samples())).unwrap_or(0)
}

/// Which channels of the first draw buffer can be negative.
pub fn signed_channels(cx: &mut Context) -> Option<[bool; 4]> {
    let format = surfaces(cx)?.draw_colors()[0]?.format;
    (format.is_signed_fixed()
        || matches!(format.precision, Precision::Float16 | Precision::Float32 | Precision::Signed(_)))
    .then_some(match format.base {
        BaseFormat::Alpha => [false, false, false, true],
        BaseFormat::Red => [true, false, false, false],
        BaseFormat::Rg => [true, true, false, false],
        BaseFormat::Rgb | BaseFormat::Luminance => [true, true, true, false],
        _ => [true; 4],
    })
}

pub fn has_srgb_color(cx: &mut Context) -> bool {
    window(cx).is_some_and(|format| format.is_srgb_capable)
        || surfaces(cx).is_some_and(|surfaces| {
            surfaces.draw_colors().iter().flatten().any(|color| color.format.precision == Precision::Srgb8)
        })
}

pub fn has_integer_color(cx: &mut Context) -> bool {
    surfaces(cx).is_some_and(|surfaces| surfaces.colors.iter().flatten().any(|color| color.format.is_integer()))
}

/// The format and the type in which the read buffer is best read.
pub fn read_format(cx: &mut Context) -> [u32; 2] {
    let read = cx.state.framebuffers().read_object.as_ref().and_then(|object| {
        Some(object.setup.lock().resolve(cx.renderer.recorder().ok()?).ok()?.ok()?.read_color()?.format)
    });
    match read {
        Some(format) if format.is_integer() => [gl::RGBA_INTEGER, format.component_type()],
        Some(format) if format.is_float() => [gl::RGBA, gl::FLOAT],
        _ => [gl::RGBA, gl::UNSIGNED_BYTE],
    }
}

pub fn has_float_color(cx: &mut Context) -> bool {
    surfaces(cx).is_some_and(|surfaces| surfaces.has_float_color())
}

/// Whether queries clamp the colours of fragment operations (ARB_color_buffer_float, section 6.1.2).
pub fn clamps_colors(cx: &mut Context) -> bool {
    let float_color = has_float_color(cx);
    cx.state.alpha().clamp_fragment_color.applies(float_color)
}
