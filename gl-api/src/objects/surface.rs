//! A level of a device image seen through its GL format, and the ways that pixels enter and leave it.

use vk_backend::{Aspects, Attachment, Blit, Filter, FormatUses, Image, ImageDesc, Readback, Recorder, Rect, Region};

use crate::error::Result;
use crate::format::{
    BaseFormat, Content, Conversion, Extent, InternalFormat, Layout, Pixels, Precision, Storage, Transfer,
};

/// The most memory that one image may take.
pub const MAX_IMAGE_BYTES: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surface {
    pub image: Image,
    pub level: u32,
    /// The slice, layer or face at which the surface starts.
    pub layer: u32,
    /// How many of them drawing reaches: more than one only in a layered attachment.
    pub layers: u32,
    pub format: &'static InternalFormat,
}

impl Surface {
    pub fn new(image: &Image, format: &'static InternalFormat) -> Self {
        Self { image: image.clone(), level: 0, layer: 0, layers: 1, format }
    }

    /// A new image with the contents of a depth and a stencil buffer of one size.
    pub fn packed(recorder: &mut Recorder, depth: &Self, stencil: &Self) -> Result<Self> {
        let internal = depth.format.with_stencil();
        let flat = ImageDesc::d2(internal.sampled_format(recorder.device().capabilities()), stencil.size());
        let description = ImageDesc { samples: stencil.image.desc().samples, ..flat };
        let packed = Self::new(&Image::new(recorder.device(), &description)?, internal);
        // Both aspects of the stencil's image make a plain copy, where one would take a draw for each bit.
        recorder.blit(&Blit::new(&stencil.attachment(false), &packed.attachment(false)))?;
        depth.copy_to(recorder, Rect::of_size(depth.size()), &packed, [0, 0])?;
        Ok(packed)
    }

    /// The same surface from `layers` further on.
    pub fn skip_layers(&self, layers: u32) -> Self {
        Self { layer: self.layer + layers, ..self.clone() }
    }

    pub fn storage(&self) -> Storage {
        Storage { internal: self.format, device: self.image.desc().format }
    }

    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.image.desc().level_size(self.level);
        [width, height]
    }

    /// The number of samples as GL counts them: none without multisampling.
    pub fn samples(&self) -> u32 {
        Some(self.image.desc().samples).filter(|&samples| samples > 1).unwrap_or(0)
    }

    /// The first layer. With `srgb`, an sRGB format converts as it is read and written.
    pub fn attachment(&self, srgb: bool) -> Attachment {
        let srgb = srgb && self.format.precision == Precision::Srgb8;
        Attachment { image: self.image.clone(), level: self.level, layer: self.layer, layers: 1, srgb }
    }

    /// Like [`Self::attachment`], with all the layers that drawing reaches.
    pub fn layered_attachment(&self, srgb: bool) -> Attachment {
        Attachment { layers: self.layers, ..self.attachment(srgb) }
    }

    /// The aspects that the GL format has, which may be fewer than the image's.
    pub fn aspects(&self) -> Aspects {
        match self.format.base {
            BaseFormat::Depth => Aspects::DEPTH,
            BaseFormat::Stencil => Aspects::STENCIL,
            BaseFormat::DepthStencil => Aspects::DEPTH | Aspects::STENCIL,
            _ => Aspects::COLOR,
        }
    }

    pub fn region(&self, [x, y, z]: Extent, size: Extent) -> Region {
        Region { level: self.level, offset: [x, y, self.layer + z], size }
    }

    /// The aspects that such pixels have in common with the surface, each with its layout in transfers.
    fn planes(&self, content: Content) -> impl Iterator<Item = (Aspects, Layout)> + use<> {
        let (layout, aspects) = (self.storage().layout(), self.aspects());
        let planes = [
            content.is_color().then_some((Aspects::COLOR, layout)),
            content.has_depth().then_some((Aspects::DEPTH, layout)),
            content.has_stencil().then_some((Aspects::STENCIL, Layout::STENCIL8)),
        ];
        planes.into_iter().flatten().filter(move |(aspect, _)| aspects.contains(*aspect))
    }

    /// Converts `pixels` straight into staging memory, and uploads them to `offset`.
    pub fn write(
        &self,
        recorder: &mut Recorder,
        offset: Extent,
        pixels: Pixels<&[u8]>,
        transfer: Option<Transfer>,
    ) -> Result {
        let conversion = Conversion { transfer, clamp: self.format.clamps(), sum_luminance: false };
        let size = pixels.size();
        for (aspect, layout) in self.planes(pixels.layout().content) {
            let convert = |bytes: &mut [u8]| conversion.run(pixels, Pixels::tight(bytes, layout, size));
            let staged =
                recorder.stage_texels(pixels.row_count() * size[0] as usize * layout.pixel_bytes(), convert)?;
            recorder.upload(&self.image, self.region(offset, size), aspect, staged)?;
        }
        Ok(())
    }

    /// Sets every texel of a box to the one pixel of `texel`.
    pub fn fill(&self, recorder: &mut Recorder, offset: Extent, size: Extent, texel: Pixels<&[u8]>) -> Result {
        let format = self.storage().device;
        let is_drawable = recorder.device().capabilities().format(format).uses.contains(FormatUses::ATTACH);
        // Stencil takes a draw for each bit, but samples cannot be uploaded.
        if is_drawable && (self.samples() > 0 || !self.format.base.has_stencil()) {
            let source = Self::new(&Image::new(recorder.device(), &ImageDesc::d2(format, [1, 1]))?, self.format);
            source.write(recorder, [0; 3], texel, None)?;
            let dst_corners =
                Rect { x: offset[0] as i32, y: offset[1] as i32, width: size[0], height: size[1] }.corners();
            return (offset[2]..offset[2] + size[2]).try_for_each(|layer| {
                let (src, dst) = (source.attachment(false), self.skip_layers(layer).attachment(false));
                Ok(recorder.blit(&Blit { dst_corners, aspects: self.aspects(), ..Blit::new(&src, &dst) })?)
            });
        }
        let conversion = Conversion { clamp: self.format.clamps(), ..Conversion::default() };
        for (aspect, layout) in self.planes(texel.layout().content) {
            let mut one = Pixels::zeroed(layout, [1; 3])?;
            conversion.run(texel, one.view_mut());
            let repeat = |bytes: &mut [u8]| {
                bytes.chunks_exact_mut(layout.pixel_bytes()).for_each(|to| to.copy_from_slice(one.bytes()))
            };
            let staged = recorder.stage_texels(format.transfer_size(aspect, size) as usize, repeat)?;
            recorder.upload(&self.image, self.region(offset, size), aspect, staged)?;
        }
        Ok(())
    }

    /// Waits for the device, and fills `pixels` from `offset` on.
    pub fn read(
        &self,
        recorder: &mut Recorder,
        offset: Extent,
        mut pixels: Pixels<&mut [u8]>,
        conversion: Conversion,
    ) -> Result {
        let size = pixels.size();
        for (aspect, layout) in self.planes(pixels.layout().content) {
            let bytes = recorder.read(&self.image, self.region(offset, size), aspect)?;
            conversion.run(Pixels::tight(bytes, layout, size), pixels.view_mut());
        }
        Ok(())
    }

    /// Starts to read a box of colours.
    pub fn read_later(&self, recorder: &mut Recorder, offset: Extent, size: Extent) -> Result<PendingPixels> {
        let readback = recorder.read_later(&self.image, self.region(offset, size), Aspects::COLOR)?;
        Ok(PendingPixels { readback, layout: self.storage().layout(), size })
    }

    /// Like [`Self::copy_to`] for a box, which may also be compressed if the device formats agree.
    pub fn copy_box(&self, recorder: &mut Recorder, from: Extent, size: Extent, other: &Self, to: Extent) -> Result {
        if self.storage().device == other.storage().device {
            let to = other.region(to, size);
            return Ok(recorder.copy(&self.image, self.region(from, size), &other.image, to.level, to.offset)?);
        }
        let area = Rect { x: from[0] as i32, y: from[1] as i32, width: size[0], height: size[1] };
        (0..size[2]).try_for_each(|layer| {
            let (source, destination) = (self.skip_layers(from[2] + layer), other.skip_layers(to[2] + layer));
            source.copy_to(recorder, area, &destination, [to[0] as i32, to[1] as i32])
        })
    }

    /// Copies `area` of this surface to `corner` of another on the device, converting between their formats.
    pub fn copy_to(&self, recorder: &mut Recorder, area: Rect, other: &Self, corner: [i32; 2]) -> Result {
        Ok(recorder.blit(&Blit {
            src: &self.attachment(false),
            src_corners: area.corners(),
            dst: &other.attachment(false),
            dst_corners: Rect { x: corner[0], y: corner[1], ..area }.corners(),
            aspects: self.aspects() & other.aspects(),
            filter: Filter::Nearest,
            scissor: None,
            swizzle: self.storage().copied_swizzle(other.storage()),
        })?)
    }
}

/// Pixels on their way from the device.
pub struct PendingPixels {
    readback: Readback,
    layout: Layout,
    size: Extent,
}

impl PendingPixels {
    pub fn wait(&self) -> Result<Pixels<&[u8]>> {
        Ok(Pixels::tight(self.readback.wait()?, self.layout, self.size))
    }
}
