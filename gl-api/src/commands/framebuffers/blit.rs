//! `glBlitFramebuffer`.

use vk_backend::{Aspects, Blit, Filter, Rect};

use crate::commands::prelude::*;
use crate::objects::{Surface, Surfaces};
use crate::state::FramebufferTarget;

gl_enum!(enum BlitFilter, "filter" {
    Nearest = NEAREST,
    Linear = LINEAR,
    FastestResolve = SCALED_RESOLVE_FASTEST_EXT,
    NicestResolve = SCALED_RESOLVE_NICEST_EXT,
});

#[command("glBlitFramebuffer", listed)]
fn blit_framebuffer(
    cx: &mut Context,
    from_x0: i32,
    from_y0: i32,
    from_x1: i32,
    from_y1: i32,
    x0: i32,
    y0: i32,
    x1: i32,
    y1: i32,
    buffers: u32,
    filter: BlitFilter,
) -> Result {
    let is_scaled_resolve = matches!(filter, BlitFilter::FastestResolve | BlitFilter::NicestResolve);
    let filter = if filter == BlitFilter::Nearest { Filter::Nearest } else { Filter::Linear };
    const ALL: u32 = gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT;
    ensure!(buffers & !ALL == 0, InvalidValue, "the mask has bits that name no buffer");
    ensure!(
        filter == Filter::Nearest || buffers & !gl::COLOR_BUFFER_BIT == 0,
        InvalidOperation,
        "only colours can be filtered"
    );
    let recorder = cx.renderer.recorder()?;
    // In this order, since the first may move a renderbuffer that the two share.
    let draw = cx.state.framebuffers().surfaces(recorder, FramebufferTarget::Draw)?;
    let read = cx.state.framebuffers().surfaces(recorder, FramebufferTarget::Read)?;
    let (src_corners, dst_corners) = ([from_x0, from_y0, from_x1, from_y1], [x0, y0, x1, y1]);
    if *cx.state.condition() == Some(false) {
        return Ok(());
    }
    let size = |[x0, y0, x1, y1]: [i32; 4]| Rect::of_size([x0.abs_diff(x1), y0.abs_diff(y1)]);
    let samples = [read.samples(), draw.samples()];
    ensure!(samples.contains(&0) || samples[0] == samples[1], InvalidOperation, "the numbers of samples differ");
    ensure!(!is_scaled_resolve || (samples[0] > 0 && samples[1] == 0), InvalidOperation, "the blit is no resolve");
    ensure!(
        samples == [0; 2] || is_scaled_resolve || size(src_corners) == size(dst_corners),
        InvalidOperation,
        "a multisampled blit cannot scale"
    );
    let copies = copies(&read, &draw, buffers)?;
    if cx.api.is_strictly_es() {
        check_es_rules(&copies, samples, src_corners == dst_corners)?;
    }
    for (from, to, _) in &copies {
        let is_of_type = from.format.scalar_type() == to.format.scalar_type();
        ensure!(is_of_type, InvalidOperation, "floats, signed and unsigned integers cannot be blitted to one another");
        ensure!(
            filter == Filter::Nearest || !from.format.is_integer(),
            InvalidOperation,
            "integers cannot be filtered"
        );
    }
    let (srgb, scissor) = (cx.state.is_on(Switch::FramebufferSrgb), cx.state.scissored(draw.size()));
    for (from, to, aspects) in copies.into_iter().filter(|_| scissor.is_some()) {
        let (src, dst, swizzle) =
            (&from.attachment(srgb), &to.attachment(srgb), from.storage().copied_swizzle(to.storage()));
        recorder.blit(&Blit { src, src_corners, dst, dst_corners, aspects, filter, scissor, swizzle })?;
    }
    Ok(())
}

/// OpenGL ES 3.0, section 4.3.3. `samples` are those of the read and the draw framebuffer.
fn check_es_rules(copies: &[(&Surface, &Surface, Aspects)], samples: [u32; 2], is_in_place: bool) -> Result {
    ensure!(samples[1] == 0, InvalidOperation, "the draw framebuffer is multisampled");
    ensure!(samples[0] == 0 || is_in_place, InvalidOperation, "a resolve cannot move its pixels");
    for (from, to, aspects) in copies {
        ensure!(from != to, InvalidOperation, "a buffer is both source and destination");
        let may_convert = samples[0] == 0 && *aspects == Aspects::COLOR;
        // Formats that are kept alike may still have been asked for by other names.
        let is_same =
            from.format == to.format || (from.format.matches(to.format) && !(from.format.sized && to.format.sized));
        ensure!(may_convert || is_same, InvalidOperation, "the formats differ");
    }
    Ok(())
}

/// The pairs of images to copy between. A buffer that either framebuffer lacks is passed over.
fn copies<'a>(
    read: &'a Surfaces,
    draw: &'a Surfaces,
    buffers: u32,
) -> Result<Vec<(&'a Surface, &'a Surface, Aspects)>> {
    let mut copies = Vec::new();
    if let Some(from) = read.read_color().filter(|_| buffers & gl::COLOR_BUFFER_BIT != 0) {
        copies.extend(draw.draw_colors().into_iter().flatten().map(|to| (from, to, Aspects::COLOR)));
    }
    let depth = read.depth.as_ref().zip(draw.depth.as_ref()).filter(|_| buffers & gl::DEPTH_BUFFER_BIT != 0);
    let stencil = read.stencil.as_ref().zip(draw.stencil.as_ref()).filter(|_| buffers & gl::STENCIL_BUFFER_BIT != 0);
    if let Some((from, to)) = depth {
        ensure!(from.format.precision == to.format.precision, InvalidOperation, "the depth formats differ");
    }
    match (depth, stencil) {
        (Some((from, to)), Some(_)) if read.separate_depth_stencil().is_none() => {
            copies.push((from, to, Aspects::DEPTH | Aspects::STENCIL));
        }
        _ => {
            copies.extend(depth.map(|(from, to)| (from, to, Aspects::DEPTH)));
            copies.extend(stencil.map(|(from, to)| (from, to, Aspects::STENCIL)));
        }
    }
    Ok(copies)
}
