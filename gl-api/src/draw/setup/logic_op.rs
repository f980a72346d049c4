//! Logic operations on a device that lacks them: the shader combines with a copy of the first draw buffer.
//!
//! Inverting needs no copy, because blending can do it. A mask that leaves some bits of a colour index alone always
//! needs one, since Vulkan masks only whole channels.

use translator::RasterKey;
use vk_backend::{
    Attachment, BlendEquation, BlendFactor, BlendOp, Blit, Device, Features, Format, ImageView, LogicOp, Rect,
};

use crate::draw::batch::Batch;
use crate::error::Result;
use crate::objects::{DrawTarget, plain_view};
use crate::state::State;

/// The operation that is to be emulated, if any.
#[inline]
fn emulated(state: &State, target: &DrawTarget, features: Features) -> Option<LogicOp> {
    let operation = state.logic_op().filter(|_| !features.contains(Features::LOGIC_OP));
    // Buffers of floats ignore logic operations.
    operation.filter(|_| !target.float_color && first_color(target).is_some())
}

/// Whether [`key`] reads the destination, for any target that has logic operations.
#[inline]
pub fn may_read_destination(state: &State, features: Features) -> bool {
    let reads = |operation| RasterKey::reads_destination(in_shader(operation));
    (!features.contains(Features::LOGIC_OP) && state.logic_op().is_some_and(reads))
        || state.partial_index_mask().is_some()
}

/// [`RasterKey::logic_op`] for the next draw.
#[inline]
pub fn key(state: &State, target: &DrawTarget, features: Features) -> u8 {
    if state.partial_index_mask().is_some() && first_color(target).is_some() {
        return RasterKey::combining(state.logic_op().unwrap_or(LogicOp::Copy) as u8) | RasterKey::MASKED;
    }
    emulated(state, target, features).map_or(0, in_shader)
}

fn in_shader(operation: LogicOp) -> u8 {
    // Each operation's number is its truth table.
    match operation {
        LogicOp::Copy => 0,
        LogicOp::Invert => RasterKey::combining(LogicOp::Set as u8),
        _ => RasterKey::combining(operation as u8),
    }
}

/// The blending that completes what the shader does under [`key`].
pub fn blending(state: &State, target: &DrawTarget, features: Features) -> Option<BlendEquation> {
    let inverse = BlendEquation { src: BlendFactor::OneMinusDstColor, dst: BlendFactor::Zero, op: BlendOp::Add };
    (emulated(state, target, features) == Some(LogicOp::Invert)).then_some(inverse)
}

fn first_color(target: &DrawTarget) -> Option<&Attachment> {
    target.target.colors.iter().flatten().next()
}

/// Makes `copy` an image of the draw buffer's size. Says whether that took a new one.
pub fn fit_copy(device: &Device, target: &DrawTarget, copy: &mut Option<ImageView>) -> Result<bool> {
    let Some(size) = first_color(target).map(Attachment::size) else { return Ok(false) };
    let fits = copy.as_ref().is_some_and(|view| view.image().desc().size[..2] == size);
    if !fits {
        *copy = Some(plain_view(device, Format::Bgra8, size)?);
    }
    Ok(!fits)
}

/// Brings an area of `copy` up to date, with every draw so far in it.
pub fn refresh_copy(batch: &mut Batch, target: &DrawTarget, copy: &ImageView, area: Rect) -> Result {
    let Some(color) = first_color(target) else { return Ok(()) };
    Ok(batch.bounded()?.blit(&Blit { scissor: Some(area), ..Blit::new(color, &Attachment::new(copy.image())) })?)
}
