//! Moving texels bit for bit: uploads and copies.

use ash::vk;

use crate::counters::PassBreak;
use crate::error::{Result, require};
use crate::format::Aspects;
use crate::gpu::roles::Role;
use crate::recorder::Recorder;
use crate::recorder::rings::staging::Staged;
use crate::recorder::schedule::Schedule;
use crate::recorder::schedule::hazards::Use;
use crate::recorder::schedule::script::Script;
use crate::resource::image::{Image, ImageDesc, ImageKind, Region};

/// Checks a transfer of one aspect between `region` and memory, and returns its size.
pub(crate) fn transfer_size(image: &Image, region: &Region, aspect: Aspects) -> Result<u64> {
    image.check(region)?;
    require(
        aspect.bits().is_power_of_two() && image.aspects().contains(aspect),
        "a transfer is of one aspect of its image",
    )?;
    Ok(image.desc().format.transfer_size(aspect, region.size))
}

fn overlap(a: &Region, b: &Region) -> bool {
    let meet =
        |axis: usize| a.offset[axis] < b.offset[axis] + b.size[axis] && b.offset[axis] < a.offset[axis] + a.size[axis];
    a.level == b.level && (0..3).all(meet)
}

impl Recorder {
    /// Writes one aspect of a single-sampled image from [`transfer_size`](crate::Format::transfer_size) staged bytes.
    ///
    /// The open pass goes on unless it [uses](Self::is_busy) that level.
    pub fn upload(&mut self, image: &Image, region: Region, aspect: Aspects, data: Staged) -> Result<()> {
        self.upload_by(image, region, aspect, data, |schedule, used| schedule.transfer(&[used], PassBreak::Upload))
    }

    /// Like [`upload`](Self::upload), but the open pass always goes on: this is for filling an atlas. Nothing may have
    /// used `region` since the image was made or last uploaded to in the ordinary way, or its contents are undefined.
    pub fn upload_to_unused(&mut self, image: &Image, region: Region, aspect: Aspects, data: Staged) -> Result<()> {
        self.upload_by(image, region, aspect, data, Schedule::write_unused)
    }

    fn upload_by(
        &mut self,
        image: &Image,
        region: Region,
        aspect: Aspects,
        data: Staged,
        order: impl for<'a> FnOnce(&'a mut Schedule, Use<'_>) -> &'a mut Script,
    ) -> Result<()> {
        let size = transfer_size(image, &region, aspect)?;
        require(image.desc().samples == 1, "a multisampled image cannot be uploaded to")?;
        let (buffer, offset) = self.locate_staged(data, size)?;
        require(offset.is_multiple_of(image.desc().format.info().bytes.max(4).into()), "staged texels are misaligned")?;
        if size > 0 {
            let copy = [image.locate(&region, aspect).packed_at(offset)];
            let (target, layout) = (image.raw(), image.layout(Role::Destination));
            let script = order(&mut self.schedule, Use::write(image, &region, aspect));
            // SAFETY: the region and the bytes were checked, and the submission keeps both alive.
            script.record(move |device, commands| unsafe {
                device.cmd_copy_buffer_to_image(commands, buffer, target, layout, &copy)
            });
        }
        Ok(())
    }

    /// Whether writing to `image` now could end the open pass, so that a new image would be cheaper.
    pub fn is_busy(&self, image: &Image) -> bool {
        self.schedule.pass.uses.contains(image)
    }

    /// Copies all aspects of `region` to `dst_offset` in `dst_level`. The two may overlap.
    ///
    /// The images agree in samples, and in format unless they hold uncompressed colours of one size.
    pub fn copy(
        &mut self,
        src: &Image,
        region: Region,
        dst: &Image,
        dst_level: u32,
        dst_offset: [u32; 3],
    ) -> Result<()> {
        let dst_region = Region { level: dst_level, offset: dst_offset, size: region.size };
        src.check(&region)?;
        dst.check(&dst_region)?;
        let is_alike = src.desc().format.copies_to(dst.desc().format) && src.desc().samples == dst.desc().samples;
        require(is_alike, "copied images differ in format or samples")?;
        if region.size.contains(&0) {
            return Ok(());
        }
        if src == dst && overlap(&region, &dst_region) {
            let between = self.duplicate(src, &region)?;
            return self.copy(&between, between.region(0), dst, dst_level, dst_offset);
        }
        let (from, to) = (src.locate(&region, src.aspects()), dst.locate(&dst_region, dst.aspects()));
        let copy = [vk::ImageCopy {
            src_subresource: from.subresource,
            src_offset: from.offset,
            dst_subresource: to.subresource,
            dst_offset: to.offset,
            extent: from.extent.depth(from.extent.depth.max(to.extent.depth)),
        }];
        let uses = Use::both(src, &region, dst, &dst_region);
        let ([read, written], src, dst) = (uses.each_ref().map(Use::layout), src.raw(), dst.raw());
        let script = self.schedule.transfer(&uses, PassBreak::Copy);
        // SAFETY: the regions were checked and are disjoint, the formats are compatible, and the submission keeps both.
        script
            .record(move |device, commands| unsafe { device.cmd_copy_image(commands, src, read, dst, written, &copy) });
        Ok(())
    }

    /// A new image that holds just `region`; a 2D one if that is a single slice.
    pub(crate) fn duplicate(&mut self, image: &Image, region: &Region) -> Result<Image> {
        let kind = match image.desc().kind {
            _ if region.size[2] == 1 => ImageKind::D2,
            ImageKind::D3 => ImageKind::D3,
            _ => ImageKind::D2Array,
        };
        let copy = Image::new(self.device(), &ImageDesc { kind, size: region.size, levels: 1, ..*image.desc() })?;
        self.copy(image, *region, &copy, 0, [0; 3])?;
        Ok(copy)
    }

    /// Says that nobody wants what `image` holds once the work so far has been submitted, which spares a tiled GPU
    /// from writing it to memory. Until then it can still be read.
    pub fn discard_at_flush(&mut self, image: &Image) {
        self.schedule.pass.discard_at_submission(image);
    }

    /// Makes sure that the next submission leaves the first level of `image` fit to be read by another.
    pub(crate) fn publish(&mut self, image: &Image) {
        if image.undefined(1) != 0 {
            self.schedule.transfer(&[Use::read(image, &image.region(0))], PassBreak::Submit);
        }
    }
}
