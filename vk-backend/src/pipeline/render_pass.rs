//! What a pass does to its attachments, and the render pass objects for devices without dynamic rendering.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use ash::vk;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::format::{Aspects, Format};
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::gpu::roles::Role;
use crate::state::MAX_COLOR_ATTACHMENTS;

/// What a pipeline needs to know of a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TargetFormats {
    pub colors: [Option<Format>; MAX_COLOR_ATTACHMENTS],
    pub depth_stencil: Option<Format>,
    pub samples: u8,
}

impl TargetFormats {
    /// The number of colour slots, gaps included.
    pub fn color_slots(&self) -> usize {
        self.colors.iter().rposition(Option::is_some).map_or(0, |last| last + 1)
    }

    pub fn has(&self, aspect: Aspects) -> bool {
        self.depth_stencil.is_some_and(|format| format.aspects().contains(aspect))
    }

    pub fn sample_count(&self) -> vk::SampleCountFlags {
        vk::SampleCountFlags::from_raw(self.samples.into())
    }
}

/// The bit for depth in [`Operations`], above those of the colour slots.
pub(crate) const DEPTH: u16 = 1 << MAX_COLOR_ATTACHMENTS;
/// The bit for stencil.
pub(crate) const STENCIL: u16 = DEPTH << 1;

/// Masks of the attachments that a pass does not simply load and store.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Operations {
    pub cleared: u16,
    /// Those whose contents nobody wants as the pass begins.
    pub unloaded: u16,
    pub discarded: u16,
    pub resolved: u8,
}

impl Operations {
    pub fn load(self, bit: u16) -> vk::AttachmentLoadOp {
        match (self.cleared & bit, self.unloaded & bit) {
            (0, 0) => vk::AttachmentLoadOp::LOAD,
            (0, _) => vk::AttachmentLoadOp::DONT_CARE,
            _ => vk::AttachmentLoadOp::CLEAR,
        }
    }

    pub fn store(self, bit: u16) -> vk::AttachmentStoreOp {
        if self.discarded & bit != 0 { vk::AttachmentStoreOp::DONT_CARE } else { vk::AttachmentStoreOp::STORE }
    }
}

pub(crate) struct RenderPasses {
    gpu: Arc<Gpu>,
    cache: Mutex<FxHashMap<(TargetFormats, Operations), Owned<vk::RenderPass>>>,
}

impl RenderPasses {
    pub fn new(gpu: &Arc<Gpu>) -> Self {
        Self { gpu: gpu.clone(), cache: Mutex::default() }
    }

    /// A pass whose attachments are the colours that are present, then depth and stencil, then what is resolved to.
    pub fn get(&self, formats: TargetFormats, operations: Operations) -> Result<vk::RenderPass> {
        Ok(match self.cache.lock().entry((formats, operations)) {
            Entry::Occupied(entry) => entry.get().raw(),
            Entry::Vacant(entry) => entry.insert(create(&self.gpu, formats, operations)?).raw(),
        })
    }
}

fn create(gpu: &Arc<Gpu>, formats: TargetFormats, operations: Operations) -> Result<Owned<vk::RenderPass>> {
    let mut attachments = Vec::new();
    let mut attach = |format: Option<Format>, description: vk::AttachmentDescription| {
        let Some(format) = format else { return vk::AttachmentReference::default().attachment(vk::ATTACHMENT_UNUSED) };
        // Barriers ahead of the pass have seen to the layout.
        let layout = Role::Attached.layout(gpu, format.aspects());
        attachments.push(description.format(format.to_vk()).initial_layout(layout).final_layout(layout));
        vk::AttachmentReference { attachment: attachments.len() as u32 - 1, layout }
    };
    let drawn = |bit| {
        let description = vk::AttachmentDescription::default().samples(formats.sample_count());
        description.load_op(operations.load(bit)).store_op(operations.store(bit))
    };
    let slots = || 0..formats.color_slots();
    let colors: Vec<_> = slots().map(|slot| attach(formats.colors[slot], drawn(1 << slot))).collect();
    let depth = drawn(DEPTH).stencil_load_op(operations.load(STENCIL)).stencil_store_op(operations.store(STENCIL));
    let depth_stencil = attach(formats.depth_stencil, depth);
    let resolved = |slot: usize| formats.colors[slot].filter(|_| operations.resolved >> slot & 1 == 1);
    let replaced = vk::AttachmentDescription::default()
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::DONT_CARE);
    let resolves: Vec<_> = slots().map(|slot| attach(resolved(slot), replaced)).collect();
    let subpass = vk::SubpassDescription::default().color_attachments(&colors).depth_stencil_attachment(&depth_stencil);
    let subpass = [if operations.resolved == 0 { subpass } else { subpass.resolve_attachments(&resolves) }];
    let info = vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpass);
    // SAFETY: the formats come from attachable images with one sample count.
    Owned::new(gpu, unsafe { gpu.raw.create_render_pass(&info, None) })
}
