//! Clears: as load operations where possible, else as commands, and as draws when only some bits are written.

use shaders::passes;

use super::helper::{Fill, write_stencil};
use crate::error::{Result, require};
use crate::format::{Aspects, ScalarType};
use crate::recorder::Recorder;
use crate::recorder::drawing::state::Dirty;
use crate::recorder::schedule::framebuffer::Clears;
use crate::resource::target::{Attachment, Target};
use crate::state::{Clear, Rect, unit_range};

impl Recorder {
    /// Clears attachments of the current target.
    pub fn clear(&mut self, clear: &Clear) -> Result<()> {
        let Some(rect) = self.state.target.bounds().scissored(clear.scissor) else { return Ok(()) };
        if self.needs_each_layer(clear) {
            return self.clear_each_layer(&Clear { scissor: Some(rect), ..*clear });
        }
        self.schedule.enter_pass(&self.state.target)?;
        // Any copy of an attached texture is now out of date.
        self.dirty |= Dirty::TEXTURES;
        let formats = self.schedule.pass.formats;
        let stencil = clear.stencil.filter(|_| formats.has(Aspects::STENCIL) && clear.stencil_mask != 0);
        let mut unmasked = Clears {
            depth: clear.depth.filter(|_| formats.has(Aspects::DEPTH)).map(unit_range),
            stencil: stencil.filter(|_| clear.stencil_mask == u8::MAX),
            ..Clears::default()
        };
        let mut masked = Vec::new();
        for (slot, attachment) in self.state.target.colors.iter().enumerate() {
            let (Some(attachment), Some(color)) = (attachment, clear.colors[slot]) else { continue };
            require(color.scalar_type() == attachment.format().scalar_type(), "a clear's colour is of the wrong type")?;
            let color = color.bits_for(attachment.format());
            match clear.write_masks[slot] & channels(attachment) {
                0 => {}
                mask if mask == channels(attachment) => unmasked.colors[slot] = Some(color),
                mask => masked.push(self.masked_color(attachment, rect, color, mask)),
            }
        }
        if let Some(value) = stencil.filter(|_| unmasked.stencil.is_none()) {
            let fill = Fill::new(self.state.target.clone(), rect, &passes::NOTHING);
            masked.insert(0, Fill { tests: write_stencil(value, clear.stencil_mask), ..fill });
        }
        self.schedule.pass.clear(self.schedule.device.workshop(), &unmasked, rect)?;
        masked.iter().try_for_each(|fill| self.fill(fill))
    }

    /// A pass reaches only the layers that all of its attachments have, and a helper's draw only the first.
    fn needs_each_layer(&self, clear: &Clear) -> bool {
        let target = &self.state.target;
        let is_masked = || clear.write_masks != [0xf; _] || (clear.stencil.is_some() && clear.stencil_mask != u8::MAX);
        target.attachments().any(|it| it.layers > 1 && (it.layers != target.layers() || is_masked()))
    }

    #[cold]
    fn clear_each_layer(&mut self, clear: &Clear) -> Result<()> {
        let whole = self.state.target.clone();
        let most = whole.attachments().map(|attachment| attachment.layers).max().unwrap_or(1);
        let cleared = (0..most).try_for_each(|index| {
            let layer = |slot: &Option<Attachment>| {
                let all = slot.clone().filter(|all| index < all.layers)?;
                Some(Attachment { layer: all.layer + index, layers: 1, ..all })
            };
            let (colors, depth_stencil) = (whole.colors.each_ref().map(layer), layer(&whole.depth_stencil));
            self.set_target(&Target { colors, depth_stencil, ..whole });
            self.clear(clear)
        });
        self.set_target(&whole);
        cleared
    }

    /// Says that nobody wants what `aspects` of `picture` hold now, so that a pass need not load or store them.
    pub fn invalidate(&mut self, picture: &Attachment, aspects: Aspects) -> Result<()> {
        let is_next = self.state.target.attachments().any(|attachment| attachment.image == picture.image);
        if !self.schedule.pass.invalidate(picture, aspects) && is_next {
            self.schedule.enter_pass(&self.state.target)?;
            self.schedule.pass.invalidate(picture, aspects);
        }
        Ok(())
    }

    /// Lets the next draw sample what those so far have written to a texture that is also attached.
    pub fn texture_barrier(&mut self) {
        self.dirty |= Dirty::TEXTURES;
    }

    fn masked_color(&self, attachment: &Attachment, rect: Rect, color: [u32; 4], mask: u8) -> Fill {
        // The shader has one output, so with several attachments each gets a pass of its own.
        let alone = self.schedule.pass.formats.color_slots() == 1;
        let target = if alone { self.state.target.clone() } else { Target::of(attachment) };
        let shader = match attachment.format().scalar_type() {
            ScalarType::Float => &passes::CLEAR_COLOR,
            ScalarType::Signed => &passes::CLEAR_SIGNED,
            ScalarType::Unsigned => &passes::CLEAR_UNSIGNED,
        };
        let mut fill = Fill::new(target, rect, shader);
        (fill.parameters.operand, fill.blend.write_masks[0]) = (color, mask);
        fill
    }
}

/// The write mask of the channels that `attachment` has.
fn channels(attachment: &Attachment) -> u8 {
    attachment.format().info().color_bits.iter().rev().fold(0, |mask, &bits| mask << 1 | u8::from(bits > 0))
}
