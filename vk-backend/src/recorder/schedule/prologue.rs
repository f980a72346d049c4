//! Making new images and buffers ready for the first submission that uses them.
//!
//! The prologue is written at submission, when the order among all recorders is known. So an image is zeroed exactly
//! when its first use would otherwise see old memory.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::format::Aspects;
use crate::gpu::buffer::RawBuffer;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::roles::{Role, Scope, Transitions};
use crate::identity::KeepAlive;
use crate::resource::buffer::Buffer;
use crate::resource::image::{Image, Region, subresources};

/// A use of image contents that may not have been defined yet.
pub(crate) struct FirstUse {
    pub image: Image,
    /// A bit mask.
    pub levels: u32,
    pub layers: Range<u32>,
    pub needs_zeros: bool,
}

#[derive(Default)]
pub(crate) struct Prologue {
    pub first_uses: Vec<FirstUse>,
    pub new_buffers: Vec<Buffer>,
}

/// A level and a layer of an image.
type Part<'a> = (&'a Image, u32, u32);

impl Prologue {
    pub fn is_empty(&self) -> bool {
        self.first_uses.is_empty() && self.new_buffers.is_empty()
    }

    /// Records it, for a submission that no other can overtake. On failure, images and buffers are still new.
    pub fn write(self, commands: &mut CommandBuffer, kept: &mut Vec<KeepAlive>) -> Result<()> {
        commands.begin()?;
        let (mut defined, mut transitions, mut zeroed) = (FxHashMap::default(), Transitions::default(), Vec::new());
        for FirstUse { image, levels, layers, needs_zeros } in &self.first_uses {
            let (_, by_layer) =
                defined.entry(image.id()).or_insert_with(|| (image, enter_service(image, &mut transitions)));
            for layer in layers.clone() {
                let missing = if *needs_zeros { levels & !by_layer[layer as usize] } else { 0 };
                let missing = (0..image.desc().levels).filter(|level| missing >> level & 1 == 1);
                zeroed.extend(missing.map(|level| (image, level, layer)));
                by_layer[layer as usize] |= levels;
            }
        }
        commands.transition(&transitions);
        zero_all(commands, &zeroed);
        let filled: Vec<_> = self.new_buffers.iter().filter_map(|buffer| fill(commands, buffer)).collect();
        if !filled.is_empty() {
            commands.barrier(Scope::TRANSFER_WRITES, Scope::GEOMETRY_READS);
        }
        commands.end()?;
        kept.extend(filled.into_iter().map(|contents| contents as KeepAlive));
        self.new_buffers.iter().for_each(Buffer::mark_filled);
        defined.into_values().for_each(|(image, by_layer)| image.set_defined(by_layer));
        Ok(())
    }
}

/// The levels that are defined in each layer. An image that no submission has used is first brought to rest.
fn enter_service(image: &Image, transitions: &mut Transitions) -> Vec<u32> {
    let desc = image.desc();
    image.defined().unwrap_or_else(|| {
        image.transition(transitions, 0..desc.levels, 0..desc.layers(), [Role::New, image.resting_role()]);
        vec![0; desc.layers() as usize]
    })
}

fn zero_all(commands: &mut CommandBuffer, parts: &[Part<'_>]) {
    let [mut there, mut back] = [Transitions::default(), Transitions::default()];
    for &(image, level, layer) in parts {
        image.transition(&mut there, level..level + 1, layer..layer + 1, [image.resting_role(), Role::Destination]);
        image.transition(&mut back, level..level + 1, layer..layer + 1, [Role::Destination, image.resting_role()]);
    }
    commands.transition(&there);
    parts.iter().for_each(|&part| zero(commands, part));
    commands.transition(&back);
}

fn zero(commands: &mut CommandBuffer, (image, level, layer): Part<'_>) {
    let (device, raw, layout) = (&image.gpu().raw, commands.raw(), image.layout(Role::Destination));
    let range = [subresources(image.aspects(), level..level + 1, layer..layer + 1)];
    // SAFETY: the buffer is recording, and the range lies in an image that is in that layout and kept alive.
    unsafe {
        match image.zeros() {
            Some(zeros) => {
                let copies: Vec<_> = strips(image, level, layer, zeros.size()).collect();
                device.cmd_copy_buffer_to_image(raw, zeros.raw(), image.raw(), layout, &copies);
            }
            None if image.aspects() == Aspects::COLOR => {
                device.cmd_clear_color_image(raw, image.raw(), layout, &Default::default(), &range);
            }
            None => device.cmd_clear_depth_stencil_image(raw, image.raw(), layout, &Default::default(), &range),
        }
    }
}

/// Copies that cover a layer of a compressed image, each from the first `bytes` of a buffer.
fn strips(image: &Image, level: u32, layer: u32, bytes: usize) -> impl Iterator<Item = vk::BufferImageCopy> {
    let (desc, [width, height, depth]) = (image.desc(), image.desc().level_size(level));
    let row_bytes = desc.format.transfer_size(Aspects::COLOR, [width, 1, 1]);
    let rows = (bytes as u64 / row_bytes) as u32 * u32::from(desc.format.info().block[1]);
    let slices = layer..layer + depth / desc.layers();
    slices.flat_map(move |z| (0..height).step_by(rows as usize).map(move |y| (y, z))).map(move |(y, z)| {
        let region = Region { level, offset: [0, y, z], size: [width, rows.min(height - y), 1] };
        image.locate(&region, Aspects::COLOR).packed_at(0)
    })
}

/// Returns the contents, which must live until they have been copied.
fn fill(commands: &mut CommandBuffer, buffer: &Buffer) -> Option<Arc<RawBuffer>> {
    let contents = buffer.pending_contents()?;
    let copy = [vk::BufferCopy::default().size(buffer.size() as u64)];
    // SAFETY: the command buffer is recording, and both buffers have that size and are kept alive.
    unsafe { commands.gpu().raw.cmd_copy_buffer(commands.raw(), contents.raw(), buffer.raw(), &copy) };
    Some(contents)
}
