//! `glClear` with its values, and `glClearBuffer`.

use std::ops::Range;

use translator::limits::DRAW_BUFFERS;
use vk_backend::{Attachment, Clear, Color, ScalarType};

use crate::commands::prelude::*;
use crate::format::{Conversion, Layout, Pixels};
use crate::objects::max_color_attachments;
use crate::state::FramebufferTarget;

#[command("glClearColor", listed)]
fn clear_color(cx: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) {
    cx.state.clear_color_mut().color = [red, green, blue, alpha];
}

#[command("glClearColorIiEXT", listed)]
fn clear_color_signed(cx: &mut Context, red: i32, green: i32, blue: i32, alpha: i32) {
    cx.state.clear_color_mut().integers = Some([red, green, blue, alpha].map(i32::cast_unsigned));
}

#[command("glClearColorIuiEXT", listed)]
fn clear_color_unsigned(cx: &mut Context, red: u32, green: u32, blue: u32, alpha: u32) {
    cx.state.clear_color_mut().integers = Some([red, green, blue, alpha]);
}

#[command("glClearIndex", listed)]
fn clear_index(cx: &mut Context, index: f32) {
    cx.state.clear_color_mut().index = index;
}

#[command("glClearDepth", listed)]
fn clear_depth(cx: &mut Context, depth: f64) {
    cx.state.depth_mut().clear = if depth > 0.0 { depth.min(1.0) } else { 0.0 };
}

#[command("glClearDepthf", listed)]
fn clear_depth_float(cx: &mut Context, depth: f32) {
    clear_depth(cx, depth.into());
}

#[command("glClearStencil", listed)]
fn clear_stencil(cx: &mut Context, value: i32) {
    cx.state.stencil_mut().clear = value;
}

#[command("glClear", listed)]
fn clear(cx: &mut Context, buffers: u32) -> Result {
    const ALL: u32 = gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT | gl::ACCUM_BUFFER_BIT;
    let has_no_accumulation =
        buffers & gl::ACCUM_BUFFER_BIT != 0 && (cx.api.is_strictly_es() || cx.api.is_strictly_core());
    ensure!(buffers & !ALL == 0 && !has_no_accumulation, InvalidValue, "the mask has bits that name no buffer");
    let clears = |bit: u32| buffers & bit != 0;
    let color = match (clears(gl::COLOR_BUFFER_BIT), *cx.state.is_indexed()) {
        (false, _) => None,
        (true, false) => Some(cx.state.clear_color().color),
        (true, true) => clear_indices(cx)?,
    };
    let state = &cx.state;
    let values = Values {
        color: color.map(|color| (0..DRAW_BUFFERS, Color::Float(color))),
        integers: state.clear_color().integers,
        depth: clears(gl::DEPTH_BUFFER_BIT).then(|| state.depth().clear as f32),
        stencil: clears(gl::STENCIL_BUFFER_BIT).then(|| state.stencil().clear),
        accumulation: clears(gl::ACCUM_BUFFER_BIT).then(|| *state.clear_accum()),
    };
    values.write(cx)
}

/// Clears the bits of a partial index mask, which no device can do. Otherwise returns the colour that will do.
#[cold]
fn clear_indices(cx: &mut Context) -> Result<Option<[f32; 4]>> {
    let index = cx.state.clear_color().index.round() as i64 as u8;
    let Some(mask) = cx.state.partial_index_mask() else { return Ok(Some([f32::from(index) / 255.0; 4])) };
    let recorder = cx.renderer.recorder()?;
    let surfaces = cx.state.framebuffers().surfaces(recorder, FramebufferTarget::Draw)?;
    let Some(area) = cx.state.scissored(surfaces.size()).filter(|_| cx.state.is_rendering()) else { return Ok(None) };
    for buffer in surfaces.draw_colors().into_iter().flatten().filter(|buffer| buffer.samples() == 0) {
        let corner = [area.x as u32, area.y as u32, 0];
        let mut pixels = Pixels::zeroed(Layout::RGBA8, [area.width, area.height, 1])?;
        buffer.read(recorder, corner, pixels.view_mut(), Conversion::default())?;
        let cleared = fallible::collect(pixels.bytes().iter().map(|byte| byte & !mask | index & mask))?;
        let pixels = Pixels::tight(&cleared[..], Layout::RGBA8, pixels.size());
        buffer.write(recorder, corner, pixels, None)?;
    }
    Ok(None)
}

/// New values for some buffers of the draw framebuffer.
#[derive(Default)]
struct Values {
    /// Some draw buffers, and their colour.
    color: Option<(Range<usize>, Color)>,
    /// The bits for those of them that hold integers, where the colour is of floats.
    integers: Option<[u32; 4]>,
    depth: Option<f32>,
    stencil: Option<i32>,
    accumulation: Option<[f32; 4]>,
}

impl Values {
    fn write(&self, cx: &mut Context) -> Result {
        let (recorder, target) = cx.renderer.target(&mut cx.state)?;
        let state = &cx.state;
        let Some(area) = state.scissored(target.size).filter(|_| state.is_rendering()) else { return Ok(()) };
        // GL leaves a buffer undefined if the colour is of another type. It keeps what it has.
        let color = |slot: usize, attachment: &Attachment| {
            let (buffers, color) = self.color.clone()?;
            let is_chosen = buffers.contains(if target.broadcast { &0 } else { &slot });
            match attachment.image.desc().format.scalar_type() {
                _ if !is_chosen => None,
                held if held == color.scalar_type() => Some(color),
                ScalarType::Signed => self.integers.map(|bits| Color::Signed(bits.map(u32::cast_signed))),
                ScalarType::Unsigned => self.integers.map(Color::Unsigned),
                ScalarType::Float => None,
            }
        };
        recorder.clear(&Clear {
            colors: std::array::from_fn(|slot| color(slot, target.target.colors[slot].as_ref()?)),
            write_masks: target.write_masks(state.write_masks()),
            depth: self.depth.filter(|_| target.depth_bits > 0 && state.depth().write),
            stencil: self.stencil.filter(|_| target.stencil_bits > 0).map(|value| value as u8),
            stencil_mask: state.stencil().faces[0].write_mask as u8,
            scissor: state.active_scissor(),
        })?;
        let drawable = state.framebuffers().default_in_use(FramebufferTarget::Draw);
        if let Some((drawable, color)) = drawable.filter(|it| it.format.accum_bits > 0).zip(self.accumulation) {
            let cleared = drawable.accumulator(recorder)?.clear(recorder, area, color);
            recorder.set_target(&target.target);
            cleared?;
        }
        Ok(())
    }
}

#[command("glClearBufferfv", captures)]
fn clear_buffer_floats(cx: &mut Context, buffer: u32, index: i32, values: In<f32>) -> Result {
    let values = match buffer {
        gl::DEPTH => Ok(Values { depth: Some(values.read(1)?[0]), ..Values::default() }),
        _ => one_color(buffer, index, values, Color::Float),
    };
    clear_buffer(cx, index, values)
}

#[command("glClearBufferiv", captures)]
fn clear_buffer_signed(cx: &mut Context, buffer: u32, index: i32, values: In<i32>) -> Result {
    let values = match buffer {
        gl::STENCIL => Ok(Values { stencil: Some(values.read(1)?[0]), ..Values::default() }),
        _ => one_color(buffer, index, values, Color::Signed),
    };
    clear_buffer(cx, index, values)
}

#[command("glClearBufferuiv", captures)]
fn clear_buffer_unsigned(cx: &mut Context, buffer: u32, index: i32, values: In<u32>) -> Result {
    clear_buffer(cx, index, one_color(buffer, index, values, Color::Unsigned))
}

#[command("glClearBufferfi", captures)]
fn clear_depth_and_stencil(cx: &mut Context, buffer: u32, index: i32, depth: f32, stencil: i32) -> Result {
    let values = Values { depth: Some(depth), stencil: Some(stencil), ..Values::default() };
    clear_buffer(cx, index, if buffer == gl::DEPTH_STENCIL { Ok(values) } else { Err(no_such_buffer(buffer)) })
}

fn no_such_buffer(buffer: u32) -> Error {
    Error::invalid_enum("buffer for values of this type", buffer)
}

fn one_color<T: Scalar>(buffer: u32, index: i32, values: In<T>, typed: fn([T; 4]) -> Color) -> Result<Values> {
    if buffer != gl::COLOR {
        return Err(no_such_buffer(buffer));
    }
    let (index, values) = (index as usize, values.read(4)?);
    Ok(Values {
        color: Some((index..index.wrapping_add(1), typed(std::array::from_fn(|at| values[at])))),
        ..Values::default()
    })
}

fn clear_buffer(cx: &mut Context, index: i32, values: Result<Values>) -> Result {
    cx.record(move |cx| {
        let values = values.as_ref().map_err(|error| *error)?;
        let count = if values.color.is_some() { max_color_attachments(cx.device.capabilities()) } else { 1 };
        ensure!((index as usize) < count, InvalidValue, "there is no such draw buffer");
        values.write(cx)
    })
}
