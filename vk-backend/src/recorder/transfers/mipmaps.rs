//! Generating mipmaps: with a blit command where the format allows one, and by drawing otherwise.

use std::ops::Range;

use ash::vk;

use super::blit::Blit;
use crate::counters::PassBreak;
use crate::error::Result;
use crate::recorder::Recorder;
use crate::recorder::schedule::hazards::Use;
use crate::resource::image::{Image, ImageKind, Region};
use crate::resource::target::Attachment;
use crate::state::Filter;

impl Recorder {
    /// Fills each of `levels` after the first from the one before, in `layers`, which a volume ignores.
    ///
    /// The format needs [`FormatUses::ATTACH`](crate::FormatUses::ATTACH).
    pub fn generate_mipmaps(&mut self, image: &Image, levels: Range<u32>, layers: Range<u32>) -> Result<()> {
        let is_volume = image.desc().kind == ImageKind::D3;
        let region = |level| {
            let [width, height, depth] = image.desc().level_size(level);
            let slices = if is_volume { 0..depth } else { layers.clone() };
            Region { level, offset: [0, 0, slices.start], size: [width, height, slices.len() as u32] }
        };
        let gpu = self.device().gpu();
        let features =
            gpu.adapter.format_properties(&gpu.instance, image.desc().format.to_vk()).optimal_tiling_features;
        let by_command = features.contains(vk::FormatFeatureFlags::BLIT_SRC | vk::FormatFeatureFlags::BLIT_DST);
        for level in levels.skip(1).filter(|_| is_volume || !layers.is_empty()) {
            let (from, to) = (region(level - 1), region(level));
            image.check(&to)?;
            if by_command {
                self.halve_by_command(image, &from, &to)
            } else {
                self.halve_by_drawing(image, &from, &to)?
            }
        }
        Ok(())
    }

    fn halve_by_command(&mut self, image: &Image, from: &Region, to: &Region) {
        let uses = Use::both(image, from, image, to);
        let [from, to] = [from, to].map(|region| image.locate(region, image.aspects()));
        let blit = [vk::ImageBlit {
            src_subresource: from.subresource,
            src_offsets: from.corners(),
            dst_subresource: to.subresource,
            dst_offsets: to.corners(),
        }];
        let filter = self.possible_filter(image, Filter::Linear).to_vk();
        let ([read, written], image) = (uses.each_ref().map(Use::layout), image.raw());
        let script = self.schedule.transfer(&uses, PassBreak::Copy);
        // SAFETY: the regions are whole levels of a kept image, whose format can be blitted with that filter.
        script.record(move |device, commands| unsafe {
            device.cmd_blit_image(commands, image, read, image, written, &blit, filter)
        });
    }

    fn halve_by_drawing(&mut self, image: &Image, from: &Region, to: &Region) -> Result<()> {
        let slice = |region: &Region, index: u32| {
            let layer = region.offset[2] + index * region.size[2] / to.size[2];
            Attachment { image: image.clone(), level: region.level, layer, layers: 1, srgb: true }
        };
        (0..to.size[2]).try_for_each(|index| {
            self.blit(&Blit { filter: Filter::Linear, ..Blit::new(&slice(from, index), &slice(to, index)) })
        })
    }
}
