//! Paletted textures.
//!
//! A filter must blend colours, not indices. So a level keeps its indices in an image of their own, and has an ordinary
//! image of colours too, which is what draws sample. Before a draw that finds the colours to be of another palette, the
//! device looks them up again. A new palette therefore costs one small upload and one pass, and no index moves.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{UVec3, Vec4};
use vk_backend::{Blit, Image, ImageDesc, ImageKind, Recorder, Rect};

use super::images::Images;
use super::level::{Definition, Level};
use super::{Contents, Texture};
use crate::error::Result;
use crate::format::imaging::{Colors, Table, kept};
use crate::format::{BaseFormat, Content, Conversion, Extent, InternalFormat, Pixels, Transfer};
use crate::objects::surface::Surface;
use crate::{fallible, gl};

/// It never changes: a command makes another. Where there may be none, that stands for one white entry.
#[derive(Debug)]
pub struct Palette {
    pub table: Table,
    image: OnceLock<Image>,
}

impl Palette {
    pub fn new(table: Table) -> Arc<Self> {
        Arc::new(Self { table, image: OnceLock::new() })
    }

    fn white() -> Arc<Self> {
        Self::new(Table { colors: Colors { size: [1; 3], values: vec![Vec4::ONE] }, ..Table::default() })
    }

    /// The colours as a shader sees them, 256 to a row.
    fn image(&self, recorder: &mut Recorder) -> Result<&Image> {
        if let Some(image) = self.image.get() {
            return Ok(image);
        }
        let (table, width) = (&self.table, self.table.colors.size[0]);
        let values = table.colors.values.iter().map(|&entry| table.spread(entry, Vec4::W)).collect();
        let colors = Colors { size: [width.min(256), width.div_ceil(256), 1], values };
        let surface = new_surface(recorder, gl::RGBA8, colors.size)?;
        surface.write(recorder, [0; 3], colors.pixels(), None)?;
        Ok(self.image.get_or_init(|| surface.image))
    }
}

fn new_surface(recorder: &Recorder, format: u32, size: Extent) -> Result<Surface> {
    let format = InternalFormat::known(format);
    let flat = ImageDesc::d2(format.sampled_format(recorder.device().capabilities()), [1; 2]);
    Ok(Surface::new(&Image::new(recorder.device(), &ImageDesc { kind: ImageKind::D2Array, size, ..flat })?, format))
}

/// The indices of a level and its border.
#[derive(Debug)]
pub struct Indices {
    /// The low byte is in red, and any high byte in green.
    surface: Surface,
    bits: u8,
    /// The palette that the level's colours are of, once it has any.
    shown: Option<Option<Arc<Palette>>>,
    /// The corners of a box around the indices that have been written since.
    changed: Option<[UVec3; 2]>,
}

impl Indices {
    /// `None` unless the level is paletted.
    pub(super) fn new(recorder: &Recorder, definition: Definition) -> Result<Option<Self>> {
        let Some(bits) = definition.format.index_bits() else { return Ok(None) };
        let surface = new_surface(recorder, if bits > 8 { gl::RG8 } else { gl::R8 }, definition.size_with_border())?;
        Ok(Some(Self { surface, bits, shown: None, changed: None }))
    }

    fn bytes(&self) -> usize {
        self.bits.div_ceil(8).into()
    }

    pub(super) fn write(
        &mut self,
        recorder: &mut Recorder,
        offset: Extent,
        pixels: Pixels<&[u8]>,
        transfer: Option<Transfer>,
    ) -> Result {
        let mut stored = Pixels::zeroed(self.surface.storage().layout(), pixels.size())?;
        let (mut indices, mut read, mut written) = (vec![0; pixels.size()[0] as usize], Vec::new(), Vec::new());
        for row in 0..pixels.row_count() {
            pixels.layout().decode_indices(pixels.row(row, &mut read), &mut indices);
            stored.view_mut().write_row(row, &mut written, |row| {
                for (texel, &index) in row.chunks_exact_mut(self.bytes()).zip(&indices) {
                    let index = transfer.map_or(index, |transfer| transfer.index(index)) & !(u32::MAX << self.bits);
                    texel.copy_from_slice(&index.to_le_bytes()[..texel.len()]);
                }
            });
        }
        let new @ [start, end] = [offset.into(), UVec3::from(offset) + UVec3::from(pixels.size())];
        self.changed = Some(self.changed.map_or(new, |[least, greatest]| [least.min(start), greatest.max(end)]));
        self.surface.write(recorder, offset, stored.view(), None)
    }

    /// Fills `pixels` with the indices, or with their colours in a palette.
    pub fn read(&self, recorder: &mut Recorder, palette: Option<&Palette>, mut pixels: Pixels<&mut [u8]>) -> Result {
        let (layout, size) = (pixels.layout(), pixels.size());
        let mut stored = Pixels::zeroed(self.surface.storage().layout(), size)?;
        self.surface.read(recorder, [0; 3], stored.view_mut(), Conversion::default())?;
        let texels = stored.bytes().chunks_exact(self.bytes());
        let indices =
            fallible::collect(texels.map(|bytes| bytes.iter().rfold(0, |index, &it| index << 8 | u32::from(it))))?;
        if layout.content == Content::ColorIndex {
            for (row, indices) in indices.chunks_exact(size[0] as usize).enumerate() {
                pixels.write_row(row, &mut Vec::new(), |row| layout.encode_indices(indices, row));
            }
            return Ok(());
        }
        let white = Palette::white();
        let Table { format, colors } = &palette.unwrap_or(&white).table;
        let opaque = Vec4::W - kept(format.base, Vec4::W);
        let color = |&index: &u32| colors.values[index as usize % colors.values.len()] + opaque;
        let colors = Colors { size, values: fallible::collect(indices.iter().map(color))? };
        Conversion::default().run(colors.pixels(), pixels);
        Ok(())
    }

    /// The corners of the box whose colours are not those of `palette`, if any are not.
    fn outdated(&self, palette: &Option<Arc<Palette>>) -> Option<[UVec3; 2]> {
        let identity = |palette: &Option<Arc<Palette>>| palette.as_ref().map(Arc::as_ptr);
        let is_shown = self.shown.as_ref().map(identity) == Some(identity(palette));
        if is_shown { self.changed } else { Some([UVec3::ZERO, self.surface.image.desc().size.into()]) }
    }

    /// What the texture environment takes the texture for.
    pub(super) fn base_format(&self) -> BaseFormat {
        self.shown.as_ref().and_then(Option::as_ref).map_or(BaseFormat::Rgba, |palette| palette.table.format.base)
    }
}

impl Level {
    fn follow_palette(&mut self, recorder: &mut Recorder, palette: &Option<Arc<Palette>>) -> Result {
        let Some(indices) = &mut self.indices else { return Ok(()) };
        let Some(outdated) = indices.outdated(palette) else { return Ok(()) };
        let (entries, definition) = (palette.clone().unwrap_or_else(Palette::white), self.definition);
        let parts =
            [(&self.home, definition.margins, definition.size), (&self.frame, [0; 3], definition.size_with_border())];
        for (surface, corner, size) in parts {
            let [start, end] = outdated.map(|point| point.saturating_sub(corner.into()).min(size.into()));
            let Some(surface) = surface.as_ref().filter(|_| start.cmplt(end).all()) else { continue };
            let area = Rect { x: start.x as i32, y: start.y as i32, width: end.x - start.x, height: end.y - start.y };
            for layer in start.z..end.z {
                let [from, to] = [indices.surface.skip_layers(corner[2] + layer), surface.skip_layers(layer)];
                let (entries, corner) = (entries.image(recorder)?, [corner[0], corner[1]]);
                recorder.look_up(&from.attachment(false), corner, entries, &to.attachment(false), area)?;
            }
        }
        (indices.shown, indices.changed) = (Some(palette.clone()), None);
        Ok(())
    }
}

impl Texture {
    /// Whether some level has yet to take the colours of its own palette, or of `overriding`.
    pub fn lags_palette(&self, overriding: Option<&Option<Arc<Palette>>>) -> bool {
        let contents = self.contents.lock();
        let mut all = contents.images.levels().filter_map(|level| level.indices.as_ref());
        all.any(|indices| indices.outdated(overriding.unwrap_or(&contents.palette)).is_some())
    }

    pub fn follow_palette(&self, recorder: &mut Recorder, overriding: Option<&Option<Arc<Palette>>>) -> Result {
        if !self.lags_palette(overriding) {
            return Ok(());
        }
        let Contents { images, palette, .. } = &mut *self.edit();
        images.levels_mut().try_for_each(|level| level.follow_palette(recorder, overriding.unwrap_or(palette)))
    }
}

/// Fills the later of `levels` from the first. Indices cannot be averaged, so each is the nearest.
pub(super) fn generate(images: &mut Images, recorder: &mut Recorder, levels: Range<u32>, face: u32) -> Result {
    let surface = |images: &Images, level| Some(images.get(level, face)?.indices.as_ref()?.surface.clone());
    let Some(base) = surface(images, levels.start) else { return Ok(()) };
    for smaller in levels.skip(1).filter_map(|level| surface(images, level)) {
        let [given, layers] = [&base, &smaller].map(|surface| surface.image.desc().size[2]);
        for layer in 0..layers {
            let [from, to] = [base.skip_layers(layer * given / layers), smaller.skip_layers(layer)];
            recorder.blit(&Blit::new(&from.attachment(false), &to.attachment(false)))?;
        }
    }
    Ok(())
}
