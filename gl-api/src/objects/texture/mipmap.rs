//! Mipmap generation: on the device for the colour formats that it can draw into, otherwise on the host.

use std::ops::Range;

use vk_backend::{Quirks, Recorder};

use super::images::Images;
use super::level::Definition;
use crate::error::{Result, ensure};
use crate::fallible;
use crate::format::{Layout, Pixels, Precision};

/// Fills the later of `levels`, which are defined and gathered, from the first.
pub(super) fn generate(images: &mut Images, recorder: &mut Recorder, levels: Range<u32>, face: u32) -> Result {
    let Some(base) = images.get(levels.start, face) else { return Ok(()) };
    let (Definition { format, margins, .. }, mut size) = (base.definition, base.definition.size_with_border());
    ensure!(!format.is_integer(), InvalidOperation, "integer texels cannot be averaged");
    // Vulkan does not filter depths in a blit, and knows no borders.
    let on_device = format.base.is_color() && margins == [0; 3] && format.is_drawable(recorder.device().capabilities());
    if let Some(home) = base.home.as_ref().filter(|_| on_device) {
        let (levels, layers) = (home.level..home.level + levels.len() as u32, home.layer..home.layer + size[2]);
        return Ok(recorder.generate_mipmaps(&home.image, levels, layers)?);
    }
    let layout = if format.base.is_color() { Layout::RGBA32F } else { Layout::DEPTH32F };
    let mut values = base.read_floats(recorder, layout)?;
    for level in levels.skip(1) {
        let Some(image) = images.get_mut(level, face) else { break };
        let mut run = layout.pixel_bytes() / size_of::<f32>();
        for (axis, smaller) in image.definition.size_with_border().into_iter().enumerate() {
            if smaller < size[axis] {
                values = halve(&values, run, size[axis] as usize, margins[axis] as usize)?;
            }
            run *= smaller as usize;
        }
        size = image.definition.size_with_border();
        image.write(recorder, [0; 3], Pixels::tight(bytemuck::cast_slice(&values), layout, size), None)?;
    }
    Ok(())
}

/// A box filter along an axis of `length` steps, each a `run` of values. It keeps the `margin` at either end.
fn halve(values: &[f32], run: usize, length: usize, margin: usize) -> Result<Vec<f32>> {
    let mut halved = fallible::with_capacity(values.len() / length * ((length - 2 * margin).div_ceil(2) + 2 * margin))?;
    for line in values.chunks_exact(run * length) {
        let inside = run * margin..run * (length - margin);
        halved.extend(&line[..inside.start]);
        for pair in line[inside.clone()].chunks_exact(2 * run) {
            halved.extend(pair[..run].iter().zip(&pair[run..]).map(|(first, second)| (first + second) / 2.0));
        }
        halved.extend(&line[inside.end..]);
    }
    Ok(halved)
}

/// A software device draws each level in turn and waits for it, which costs far more than averaging bytes here.
pub(super) fn is_quicker_on_host(recorder: &Recorder, base: Definition, pixels: &Pixels<&[u8]>) -> bool {
    let is_simple = base.size[2] == 1 && base.margins == [0; 3] && base.size.iter().all(|side| side.is_power_of_two());
    let is_cheaper =
        recorder.device().capabilities().has_quirk(Quirks::SLOW_BLITS) || base.format.compression().is_some();
    is_simple && is_cheaper && base.format.precision == Precision::Unorm8 && pixels.layout().has_byte_channels()
}

/// Like [`generate`], from the base level's `pixels`, which [suit the host](is_quicker_on_host).
pub(super) fn generate_from_bytes(
    images: &mut Images,
    recorder: &mut Recorder,
    levels: Range<u32>,
    face: u32,
    pixels: Pixels<&[u8]>,
) -> Result {
    let mut previous = None;
    for level in levels.skip(1) {
        let Some(image) = images.get_mut(level, face) else { break };
        let halved = previous.as_ref().map_or(pixels, Pixels::view).halve()?;
        image.write(recorder, [0; 3], halved.view(), None)?;
        previous = Some(halved);
    }
    Ok(())
}
