//! One image of a texture: a level of one face, and the ways that texels enter and leave it.

use vk_backend::{Aspects, Recorder, Rect};

use super::palette::Indices;
use crate::error::{Result, ensure};
use crate::fallible;
use crate::format::{Compression, Conversion, Extent, InternalFormat, Layout, Pixels, Transfer};
use crate::objects::surface::Surface;

/// The format and size that an image was specified with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    pub format: &'static InternalFormat,
    /// Without the border.
    pub size: Extent,
    /// The width of the border along each axis.
    pub margins: Extent,
    /// 0 without multisampling.
    pub samples: u8,
    /// What the program asked for. Samples lie in the same places in every texel anyway.
    pub has_fixed_samples: bool,
}

impl Definition {
    pub fn new(format: &'static InternalFormat, size: Extent) -> Self {
        Self { format, size, margins: [0; 3], samples: 0, has_fixed_samples: true }
    }

    /// That of a drawable's colours, as a texture.
    pub fn of_drawable([width, height]: [u32; 2], has_alpha: bool) -> Self {
        Self::new(InternalFormat::known(if has_alpha { crate::gl::RGBA8 } else { crate::gl::RGB8 }), [width, height, 1])
    }

    pub fn size_with_border(&self) -> Extent {
        std::array::from_fn(|axis| self.size[axis] + 2 * self.margins[axis])
    }

    pub fn is_empty(&self) -> bool {
        self.size.contains(&0)
    }
}

/// Offsets here count from the outer corner of any border.
#[derive(Debug)]
pub struct Level {
    pub definition: Definition,
    /// Where the texels are. An empty image has no home.
    pub(super) home: Option<Surface>,
    /// The whole of an image that has a border. Only the border counts, since drawing changes the home alone.
    pub(super) frame: Option<Surface>,
    /// The blocks of a compressed image that the device holds decoded.
    pub(super) blocks: Vec<u8>,
    /// What a paletted image really holds. The surfaces above then have their colours.
    pub indices: Option<Box<Indices>>,
}

/// The part of a box that lies in one surface.
struct Part<'a> {
    surface: &'a Surface,
    in_surface: Extent,
    in_box: Extent,
    size: Extent,
}

impl Level {
    fn parts(&self, offset: Extent, size: Extent) -> impl Iterator<Item = Part<'_>> {
        let Definition { margins, size: inner, .. } = self.definition;
        let start: Extent = std::array::from_fn(|axis| offset[axis].max(margins[axis]));
        let end = |axis: usize| (offset[axis] + size[axis]).min(margins[axis] + inner[axis]);
        let framed = self.frame.as_ref().map(|surface| Part { surface, in_surface: offset, in_box: [0; 3], size });
        let interior = self.home.as_ref().map(|surface| Part {
            surface,
            in_surface: std::array::from_fn(|axis| start[axis] - margins[axis]),
            in_box: std::array::from_fn(|axis| start[axis] - offset[axis]),
            size: std::array::from_fn(|axis| end(axis).saturating_sub(start[axis])),
        });
        framed.into_iter().chain(interior).filter(|part| !part.size.contains(&0))
    }

    /// The image without its border. An empty one has none.
    pub fn surface(&self) -> Option<&Surface> {
        self.home.as_ref()
    }

    /// Sets every texel of a box of an uncompressed image to the one pixel of `texel`.
    pub fn fill(&self, recorder: &mut Recorder, offset: Extent, size: Extent, texel: Pixels<&[u8]>) -> Result {
        self.parts(offset, size).try_for_each(|part| part.surface.fill(recorder, part.in_surface, part.size, texel))
    }

    pub fn write(
        &mut self,
        recorder: &mut Recorder,
        offset: Extent,
        pixels: Pixels<&[u8]>,
        transfer: Option<Transfer>,
    ) -> Result {
        if let Some(indices) = &mut self.indices {
            return indices.write(recorder, offset, pixels, transfer);
        }
        if let (Some(compression), Some(home)) = (self.definition.format.compression(), &self.home) {
            ensure!(compression.can_encode(), InvalidOperation, "this format takes only compressed blocks");
            let mut texels = Pixels::zeroed(home.storage().layout(), pixels.size())?;
            let mut blocks = fallible::zeroed(compression.image_bytes(pixels.size()) as usize)?;
            Conversion { transfer, ..Default::default() }.run(pixels, texels.view_mut());
            compression.encode(texels.view(), &mut blocks);
            return self.write_blocks(recorder, offset, pixels.size(), &blocks);
        }
        self.parts(offset, pixels.size()).try_for_each(|part| {
            part.surface.write(recorder, part.in_surface, pixels.crop(part.in_box, part.size), transfer)
        })
    }

    /// Fills `pixels`, which have the size of the image with its border.
    pub fn read(&self, recorder: &mut Recorder, mut pixels: Pixels<&mut [u8]>) -> Result {
        if let (Some(compression), Some(home)) = (self.definition.format.compression(), &self.home) {
            let mut texels = Pixels::zeroed(home.storage().layout(), self.definition.size)?;
            compression.decode(self.read_blocks(recorder)?, texels.view_mut())?;
            Conversion::default().run(texels.view(), pixels);
            return Ok(());
        }
        self.parts([0; 3], pixels.size()).try_for_each(|part| {
            let window = pixels.view_mut().crop(part.in_box, part.size);
            part.surface.read(recorder, part.in_surface, window, Conversion::default())
        })
    }

    /// The image with its border, in a layout of floats.
    pub(super) fn read_floats(&self, recorder: &mut Recorder, layout: Layout) -> Result<Vec<f32>> {
        let mut whole = Pixels::zeroed(layout, self.definition.size_with_border())?;
        self.read(recorder, whole.view_mut())?;
        fallible::collect(whole.bytes().as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)))
    }

    /// Replaces whole blocks of a compressed image.
    pub fn write_blocks(&mut self, recorder: &mut Recorder, offset: Extent, size: Extent, blocks: &[u8]) -> Result {
        let (Some(compression), Some(home)) = (self.definition.format.compression(), &self.home) else { return Ok(()) };
        if blocks.is_empty() {
            return Ok(());
        }
        let storage = home.storage();
        let staged = if storage.device.is_compressed() {
            recorder.stage_texels(blocks.len(), |bytes| bytes.copy_from_slice(blocks))?
        } else {
            let mut decoded = Ok(());
            let decode =
                |bytes: &mut [u8]| decoded = compression.decode(blocks, Pixels::tight(bytes, storage.layout(), size));
            let staged = recorder.stage_texels(storage.device.transfer_size(Aspects::COLOR, size) as usize, decode)?;
            decoded?;
            splice_blocks(compression, &mut self.blocks, self.definition.size, offset, size, blocks);
            staged
        };
        Ok(recorder.upload(&home.image, home.region(offset, size), Aspects::COLOR, staged)?)
    }

    /// All the blocks of a compressed image.
    pub fn read_blocks<'a>(&'a self, recorder: &'a mut Recorder) -> Result<&'a [u8]> {
        match &self.home {
            Some(home) if home.storage().device.is_compressed() => {
                Ok(recorder.read(&home.image, home.region([0; 3], self.definition.size), Aspects::COLOR)?)
            }
            _ => Ok(&self.blocks),
        }
    }

    /// Copies `area` of a surface to `offset` of a [drawable](InternalFormat::is_drawable) image, on the device.
    pub fn copy_from(&self, recorder: &mut Recorder, offset: Extent, source: &Surface, area: Rect) -> Result {
        self.parts(offset, [area.width, area.height, 1]).try_for_each(|part| {
            let ([x, y, z], [width, height, _]) = (part.in_surface, part.size);
            let area = Rect { x: area.x + part.in_box[0] as i32, y: area.y + part.in_box[1] as i32, width, height };
            source.copy_to(recorder, area, &part.surface.skip_layers(z), [x as i32, y as i32])
        })
    }
}

/// Puts the blocks of a box into those of a whole image.
fn splice_blocks(
    compression: Compression,
    image: &mut [u8],
    whole: Extent,
    offset: Extent,
    size: Extent,
    blocks: &[u8],
) {
    let [image_columns, image_rows, _] = compression.blocks(whole).map(|count| count as usize);
    let [columns, rows, _] = compression.blocks(size).map(|count| count as usize);
    let [x, y, z] = compression.blocks(offset).map(|at| at as usize);
    for (index, row) in blocks.chunks_exact(columns * compression.block_bytes()).enumerate() {
        let first_block = ((z + index / rows) * image_rows + y + index % rows) * image_columns + x;
        image[first_block * compression.block_bytes()..][..row.len()].copy_from_slice(row);
    }
}
