//! The open render pass, held back as data until it ends.
//!
//! Holding it back lets uploads and barriers go ahead of it, and lets clears, resolves and discards become its own
//! operations, which a tiled GPU carries out without touching memory.

use std::sync::Arc;

use ash::vk;

use super::capture::{Captured, Capturing};
use super::command::{Command, CommandList, LargeCommand, Slot};
use super::framebuffer::{Clears, Framebuffer, Resolves, color_value};
use super::hazards::{Use, Uses};
use super::submission::Submission;
use crate::error::Result;
use crate::format::Aspects;
use crate::gpu::roles::Scope;
use crate::pipeline::Workshop;
use crate::pipeline::render_pass::{DEPTH, Operations, STENCIL, TargetFormats};
use crate::resource::image::Image;
use crate::resource::target::{Attachment, Target};
use crate::state::Rect;

#[derive(Default)]
pub(crate) struct Pass {
    /// Changes whenever a pass opens, is sealed or ends, and is odd while one is open.
    pub serial: u64,
    pub target: Target,
    pub formats: TargetFormats,
    pub area: Rect,
    /// With those of the submission's earlier passes.
    pub commands: CommandList,
    /// Its attachments and the images that it samples.
    pub uses: Uses,
    /// The convention of its draws so far.
    pub provoking_last: Option<bool>,
    /// The occlusion query that is counting.
    pub counting: Option<Slot>,
    /// Its latest transform feedback, which lasts until the next one or until the pass ends.
    pub capturing: Option<Arc<Capturing>>,
    pub captured: Captured,
    /// Those drawn since the driver was last prompted to rasterize.
    pub unprompted_vertices: u32,
    pub samples_in_vertices: bool,
    pub touches_stencil: bool,
    /// Whether something has been arranged for its end, so that nothing more may be drawn in it.
    pub is_sealed: bool,
    /// What attachments start with, in place of their contents.
    load_clears: Clears,
    resolves: Resolves,
    /// As [`Operations::discarded`], if a submission is what ends the pass.
    unwanted: u16,
    /// As [`Operations::unloaded`].
    unloaded: u16,
    /// As [`Operations::discarded`], for as long as the pass has this many commands.
    invalidated: (u16, usize),
    framebuffer: Framebuffer,
}

impl Pass {
    #[inline]
    pub fn is_open(&self) -> bool {
        self.serial % 2 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.commands.len() == 0 && self.load_clears == Clears::default() && self.resolves.iter().all(Option::is_none)
    }

    /// `formats` and `framebuffer` were made for `target`, which is not empty.
    pub fn open(&mut self, target: &Target, formats: TargetFormats, framebuffer: Framebuffer) {
        self.serial += 1;
        (self.target, self.formats, self.area, self.framebuffer) =
            (target.clone(), formats, target.bounds(), framebuffer);
        target.attachments().for_each(|each| self.uses.add(&Use::attached(each, self.area, Aspects::empty())));
    }

    /// Clears every bit of `rect`: on loading if nothing has happened yet and it is the whole area.
    pub fn clear(&mut self, workshop: &Workshop, clears: &Clears, rect: Rect) -> Result<()> {
        self.invalidated.0 &= !clears.slots();
        self.touches_stencil |= clears.stencil.is_some_and(|value| value != 0);
        if rect == self.area && self.commands.len() == 0 {
            let earlier = self.load_clears;
            let all = Clears {
                colors: std::array::from_fn(|slot| clears.colors[slot].or(earlier.colors[slot])),
                depth: clears.depth.or(earlier.depth),
                stencil: clears.stencil.or(earlier.stencil).or(clears.depth.and(self.unused_stencil())),
            };
            self.framebuffer.prepare(workshop, self.operations(&all, 0))?;
            self.load_clears = all;
            return Ok(());
        }
        let rect = vk::ClearRect { rect: rect.to_vk(), base_array_layer: 0, layer_count: self.target.layers() };
        let mut push = |aspects: Aspects, color_attachment, clear_value| {
            let attachment = vk::ClearAttachment { aspect_mask: aspects.to_vk(), color_attachment, clear_value };
            self.commands.push_large(LargeCommand::Clear(attachment, rect));
        };
        for (slot, color) in (0..).zip(clears.colors) {
            if let Some(color) = color {
                push(Aspects::COLOR, slot, color_value(color));
            }
        }
        if !clears.depth_stencil_aspects().is_empty() {
            push(clears.depth_stencil_aspects(), 0, clears.depth_stencil_value());
        }
        Ok(())
    }

    /// Zero, if that is all that the stencil has ever held. Most programs have a stencil buffer that they never use
    /// or clear, and loading it would cost as much as loading the depth that it is packed with.
    fn unused_stencil(&self) -> Option<u8> {
        let image = &self.target.depth_stencil.as_ref()?.image;
        (self.formats.has(Aspects::STENCIL) && !image.has_stencil_values()).then_some(0)
    }

    /// Has the pass average all of `src` into `dst` as it ends, if it can.
    pub fn resolve(&mut self, workshop: &Workshop, src: &Attachment, dst: &Attachment, rect: Rect) -> Result<bool> {
        let slot = self.target.colors.iter().position(|color| color.as_ref() == Some(src));
        let is_free = |&slot: &usize| self.resolves[slot].is_none() && !self.uses.contains(&dst.image);
        let Some(slot) = slot.filter(is_free).filter(|_| rect == self.area) else { return Ok(false) };
        let mut resolves = self.resolves.clone();
        resolves[slot] = Some(dst.clone());
        let mut operations = self.operations(&self.load_clears, 0);
        operations.resolved |= 1 << slot;
        self.framebuffer = Framebuffer::new(workshop, &self.target, &resolves, self.formats, operations)?;
        self.resolves = resolves;
        self.uses.add(&Use::attached(dst, self.area, Aspects::COLOR));
        self.seal();
        Ok(true)
    }

    /// Notes that nobody wants what `image` holds after the next submission.
    pub fn discard_at_submission(&mut self, image: &Image) {
        let slots = self.slots_of(image);
        if slots != 0 {
            self.unwanted |= slots;
            self.seal();
        }
    }

    /// Notes that nobody wants what `aspects` of `picture` hold now. False if it is not attached.
    pub fn invalidate(&mut self, picture: &Attachment, aspects: Aspects) -> bool {
        let place = |it: &Attachment| (it.image.id(), it.level, it.layer, it.layers);
        let attached = self.slots_where(|attachment| place(attachment) == place(picture));
        let kept = |aspect, slot| if aspects.contains(aspect) { 0 } else { slot };
        let slots = attached & !kept(Aspects::DEPTH, DEPTH) & !kept(Aspects::STENCIL, STENCIL);
        match (self.commands.len(), self.invalidated) {
            (0, _) if !self.is_sealed => self.unloaded |= slots,
            (now, (earlier, then)) => self.invalidated = (slots | if now == then { earlier } else { 0 }, now),
        }
        attached != 0
    }

    pub fn discards(&self, image: &Image) -> bool {
        self.slots_of(image) & self.unwanted != 0
    }

    /// Where `image` is attached, as in [`Operations`].
    fn slots_of(&self, image: &Image) -> u16 {
        self.slots_where(|attachment| attachment.image == *image)
    }

    fn slots_where(&self, is_meant: impl Fn(&Attachment) -> bool) -> u16 {
        let is_it = |slot: &Option<Attachment>| slot.as_ref().is_some_and(&is_meant);
        let colors = (0..).zip(&self.target.colors).map(|(slot, color)| u16::from(is_it(color)) << slot);
        colors.sum::<u16>() | if is_it(&self.target.depth_stencil) { DEPTH | STENCIL } else { 0 }
    }

    fn seal(&mut self) {
        self.serial += 2;
        self.is_sealed = true;
    }

    fn operations(&self, clears: &Clears, discarded: u16) -> Operations {
        let resolved = (0..).zip(&self.resolves).map(|(slot, resolve)| u8::from(resolve.is_some()) << slot).sum();
        Operations { cleared: clears.slots(), unloaded: 0, discarded, resolved }
    }

    pub fn stop_counting(&mut self) {
        if let Some(slot) = self.counting.take() {
            self.commands.push(Command::EndQuery(slot));
        }
    }

    /// Adds the whole pass to the script, and returns what it does to its attachments.
    pub fn record(&mut self, submission: &mut Submission, workshop: &Workshop, is_final: bool) -> Operations {
        let invalidated = if self.invalidated.1 == self.commands.len() { self.invalidated.0 } else { 0 };
        self.capturing
            .iter()
            .for_each(|capturing| self.commands.push_large(LargeCommand::EndCapture(capturing.clone())));
        self.stop_counting();
        // Any pass or transfer may read or write what is captured, before or after.
        let fence_off = |submission: &mut Submission| {
            if self.capturing.is_some() {
                submission.script.barrier(Scope::EVERYTHING, Scope::EVERYTHING);
            }
        };
        fence_off(submission);
        let discarded = invalidated | if is_final { self.unwanted } else { 0 };
        let mut operations = Operations { unloaded: self.unloaded, ..self.operations(&self.load_clears, discarded) };
        if discarded | self.unloaded != 0 && self.framebuffer.prepare(workshop, operations).is_err() {
            // Loading and storing are always right.
            (operations.unloaded, operations.discarded) = (0, 0);
        }
        self.use_attachments(submission);
        let frame = std::mem::take(&mut self.framebuffer).frame(submission, self.area, self.load_clears, operations);
        // SAFETY: the commands were made for this pass, and the submission keeps alive all that they refer to.
        unsafe { submission.script.pass(frame, self.commands.len() as u32) };
        fence_off(submission);
        operations
    }

    pub fn close(&mut self) {
        self.commands.finish_pass();
        self.uses.clear();
        let (commands, uses) = (std::mem::take(&mut self.commands), std::mem::take(&mut self.uses));
        *self = Self { serial: self.serial + 1, commands, uses, ..Self::default() };
    }

    fn use_attachments(&self, submission: &mut Submission) {
        let colors = self.load_clears.colors.map(|color| color.map_or(Aspects::empty(), |_| Aspects::COLOR));
        let colors = self.target.colors.iter().zip(colors);
        let depth_stencil = [(&self.target.depth_stencil, self.load_clears.depth_stencil_aspects())];
        let resolves = self.resolves.iter().map(|resolve| (resolve, Aspects::COLOR));
        for (slot, replaced) in colors.chain(depth_stencil).chain(resolves) {
            slot.iter().for_each(|attachment| submission.use_image(&Use::attached(attachment, self.area, replaced)));
        }
        if let Some(Attachment { image, .. }) = self.target.depth_stencil.as_ref().filter(|_| self.touches_stencil) {
            image.note_stencil_values();
        }
    }
}
