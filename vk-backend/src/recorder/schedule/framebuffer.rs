//! A pass's attachments in the form that the device takes: for dynamic rendering, or as Vulkan 1.1's objects.
//!
//! All that can fail is made while there is still a call to report it, so that recording a pass cannot.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;

use super::submission::Submission;
use crate::capabilities::Features;
use crate::error::Result;
use crate::format::Aspects;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::owned::Owned;
use crate::gpu::roles::Role;
use crate::pipeline::Workshop;
use crate::pipeline::render_pass::{DEPTH, Operations, STENCIL, TargetFormats};
use crate::resource::target::{Attachment, Target};
use crate::state::{MAX_COLOR_ATTACHMENTS, Rect};

/// For each colour attachment, where its samples are averaged to.
pub(crate) type Resolves = [Option<Attachment>; MAX_COLOR_ATTACHMENTS];

/// New values for attachments.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Clears {
    /// The bits of floats or integers, whichever the attachment holds.
    pub colors: [Option<[u32; 4]>; MAX_COLOR_ATTACHMENTS],
    pub depth: Option<f32>,
    pub stencil: Option<u8>,
}

impl Clears {
    /// As [`Operations::cleared`].
    pub fn slots(&self) -> u16 {
        let colors = (0..).zip(self.colors).map(|(slot, color)| u16::from(color.is_some()) << slot);
        colors.sum::<u16>() | self.depth.map_or(0, |_| DEPTH) | self.stencil.map_or(0, |_| STENCIL)
    }

    pub fn depth_stencil_aspects(&self) -> Aspects {
        self.depth.map(|_| Aspects::DEPTH).into_iter().chain(self.stencil.map(|_| Aspects::STENCIL)).collect()
    }

    pub fn depth_stencil_value(&self) -> vk::ClearValue {
        let (depth, stencil) = (self.depth.unwrap_or_default(), self.stencil.unwrap_or_default().into());
        vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil } }
    }

    fn color_value(&self, slot: usize) -> vk::ClearValue {
        color_value(self.colors[slot].unwrap_or_default())
    }
}

pub(crate) fn color_value(uint32: [u32; 4]) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { uint32 } }
}

/// A view is null where there is no attachment.
#[derive(Default)]
pub(crate) struct Framebuffer {
    formats: TargetFormats,
    layers: u32,
    colors: [vk::ImageView; MAX_COLOR_ATTACHMENTS],
    depth_stencil: vk::ImageView,
    resolves: [vk::ImageView; MAX_COLOR_ATTACHMENTS],
    /// Without [`Features::DYNAMIC_RENDERING`].
    objects: Option<(vk::RenderPass, Arc<Owned<vk::Framebuffer>>)>,
}

impl Framebuffer {
    /// `formats` came from `target`, which is not empty.
    pub fn new(
        workshop: &Workshop,
        target: &Target,
        resolves: &Resolves,
        formats: TargetFormats,
        operations: Operations,
    ) -> Result<Self> {
        let view = |slot: &Option<Attachment>| slot.as_ref().map_or(Ok(vk::ImageView::null()), Attachment::view);
        let mut new =
            Self { formats, layers: target.layers(), depth_stencil: view(&target.depth_stencil)?, ..Self::default() };
        for (slot, (color, resolve)) in target.colors.iter().zip(resolves).enumerate().take(formats.color_slots()) {
            (new.colors[slot], new.resolves[slot]) = (view(color)?, view(resolve)?);
        }
        if workshop.gpu.has(Features::DYNAMIC_RENDERING) {
            return Ok(new);
        }
        let (render_pass, area) = (workshop.render_passes.get(formats, operations)?, target.bounds());
        let views = new.colors.into_iter().chain([new.depth_stencil]).chain(new.resolves);
        let views: Vec<_> = views.filter(|&view| view != vk::ImageView::null()).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(render_pass)
            .attachments(&views)
            .width(area.width)
            .height(area.height)
            .layers(new.layers);
        // SAFETY: the views match the render pass, and none is smaller than the area, which is not empty.
        let raw = Owned::new(&workshop.gpu, unsafe { workshop.gpu.raw.create_framebuffer(&info, None) })?;
        Ok(Self { objects: Some((render_pass, Arc::new(raw))), ..new })
    }

    /// Gets ready to begin with other `operations`, which resolve the same attachments.
    pub fn prepare(&mut self, workshop: &Workshop, operations: Operations) -> Result<()> {
        if let Some((render_pass, _)) = &mut self.objects {
            *render_pass = workshop.render_passes.get(self.formats, operations)?;
        }
        Ok(())
    }

    /// Fixes how the pass begins and ends. `operations` must have been the last to be prepared.
    pub fn frame(self, submission: &mut Submission, area: Rect, clears: Clears, operations: Operations) -> PassFrame {
        self.objects.iter().for_each(|(_, framebuffer)| submission.keep_alive(framebuffer.clone()));
        PassFrame { framebuffer: self, area, clears, operations }
    }
}

/// All of a pass but its commands.
pub(crate) struct PassFrame {
    framebuffer: Framebuffer,
    area: Rect,
    clears: Clears,
    operations: Operations,
}

impl PassFrame {
    /// # Safety
    /// `commands` is outside a pass, and the attachments are live.
    pub unsafe fn begin(&self, commands: &mut CommandBuffer) {
        let Self { framebuffer: Framebuffer { formats, objects, .. }, area, clears, .. } = self;
        let Some((render_pass, framebuffer)) = objects else {
            // SAFETY: the caller's promise.
            return unsafe { self.begin_rendering(commands) };
        };
        let present = (0..MAX_COLOR_ATTACHMENTS).filter(|&slot| formats.colors[slot].is_some());
        let values = present.map(|slot| clears.color_value(slot)).chain([clears.depth_stencil_value()]);
        let values: ArrayVec<_, { MAX_COLOR_ATTACHMENTS + 1 }> = values.collect();
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(*render_pass)
            .framebuffer(framebuffer.raw())
            .render_area(area.to_vk())
            .clear_values(&values[..values.len() - usize::from(formats.depth_stencil.is_none())]);
        // SAFETY: the caller's promise.
        unsafe { commands.gpu().raw.cmd_begin_render_pass(commands.raw(), &info, vk::SubpassContents::INLINE) }
    }

    /// # Safety
    /// As for [`Self::begin`].
    unsafe fn begin_rendering(&self, commands: &mut CommandBuffer) {
        let Self { framebuffer: views, area, clears, operations } = self;
        let gpu = commands.gpu();
        let attachment = |view, aspects, slot: u16, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(view)
                .image_layout(Role::Attached.layout(gpu, aspects))
                .load_op(operations.load(slot))
                .store_op(operations.store(slot))
                .clear_value(value)
        };
        let color = |slot: usize| {
            let color = attachment(views.colors[slot], Aspects::COLOR, 1 << slot, clears.color_value(slot));
            if views.resolves[slot] == vk::ImageView::null() {
                return color;
            }
            let color = color.resolve_mode(vk::ResolveModeFlags::AVERAGE).resolve_image_view(views.resolves[slot]);
            color.resolve_image_layout(color.image_layout)
        };
        let colors: ArrayVec<_, MAX_COLOR_ATTACHMENTS> = (0..views.formats.color_slots()).map(color).collect();
        let [depth, stencil] = [(Aspects::DEPTH, DEPTH), (Aspects::STENCIL, STENCIL)].map(|(aspect, slot)| {
            let view = if views.formats.has(aspect) { views.depth_stencil } else { vk::ImageView::null() };
            attachment(view, aspect, slot, clears.depth_stencil_value())
        });
        let info = vk::RenderingInfo::default()
            .render_area(area.to_vk())
            .layer_count(views.layers)
            .color_attachments(&colors)
            .depth_attachment(&depth)
            .stencil_attachment(&stencil);
        // SAFETY: the caller's promise, and there are no objects only where the device has the feature.
        unsafe { gpu.extensions.rendering.cmd_begin_rendering(commands.raw(), &info) }
    }

    /// # Safety
    /// It has begun in `commands`.
    pub unsafe fn end(&self, commands: &mut CommandBuffer) {
        let (gpu, raw) = (commands.gpu(), commands.raw());
        // SAFETY: the caller's promise.
        unsafe {
            match self.framebuffer.objects {
                Some(_) => gpu.raw.cmd_end_render_pass(raw),
                None => gpu.extensions.rendering.cmd_end_rendering(raw),
            }
        }
    }
}
