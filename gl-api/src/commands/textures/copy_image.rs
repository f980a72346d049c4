//! `glCopyImageSubData`, which moves bits between any two images whose texels or blocks are of one size.

use std::sync::Arc;

use translator::TextureTarget;
use vk_backend::Recorder;

use super::named;
use crate::commands::pixels::memory::extent;
use crate::commands::prelude::*;
use crate::format::{Compression, Conversion, Extent, Pixels};
use crate::objects::{Geometry, Surface, Texture};

/// One end of a copy.
struct End {
    /// None for a renderbuffer.
    texture: Option<(Arc<Texture>, u32)>,
    /// One for each face.
    surfaces: Vec<Surface>,
    /// With faces and layers along the third axis.
    size: Extent,
    offset: Extent,
}

#[command("glCopyImageSubData")]
fn copy_image(
    cx: &mut Context,
    from_name: u32,
    from_target: u32,
    from_level: i32,
    from_x: i32,
    from_y: i32,
    from_z: i32,
    name: u32,
    target: u32,
    level: i32,
    x: i32,
    y: i32,
    z: i32,
    width: i32,
    height: i32,
    depth: i32,
) -> Result {
    let from = End::find(cx, from_name, from_target, from_level, [from_x, from_y, from_z])?;
    let (to, size) = (End::find(cx, name, target, level, [x, y, z])?, extent(&[width, height, depth])?);
    let (source, destination) = (&from.surfaces[0], &to.surfaces[0]);
    from.check(size)?;
    let blocks = from.in_blocks(size);
    let covered = to.in_texels(blocks);
    to.check(covered)?;
    ensure!(source.format.copies_to(destination.format), InvalidOperation, "the formats are not compatible");
    ensure!(source.samples() == destination.samples(), InvalidOperation, "the numbers of samples differ");
    if size.contains(&0) {
        return Ok(());
    }
    let [own, other] = [source, destination].map(Surface::storage);
    let keeps_bits = own.is_exact() && other.is_exact() && own.device.copies_to(other.device) && size == covered;
    let is_alike = own.internal.matches(other.internal) && own.internal.compression().is_none();
    let recorder = cx.recorder()?;
    for layer in 0..size[2] {
        let ((source, start), (destination, corner)) = (from.layer(layer), to.layer(layer));
        if keeps_bits {
            let region = destination.region(corner, [size[0], size[1], 1]);
            recorder.copy(
                &source.image,
                source.region(start, region.size),
                &destination.image,
                region.level,
                region.offset,
            )?;
        } else if is_alike {
            source.copy_box(recorder, start, [size[0], size[1], 1], destination, corner)?;
        } else {
            let bits = from.read(recorder, layer, [blocks[0], blocks[1], 1])?;
            to.write(recorder, layer, [covered[0], covered[1], 1], &bits)?;
        }
    }
    // Whatever was derived from the texels is out of date.
    to.texture.map_or(Ok(()), |(texture, _)| cx.edit_texture(&texture, |_, _, _| Ok(())))
}

impl End {
    fn find(cx: &mut Context, name: u32, target: u32, level: i32, offset: [i32; 3]) -> Result<Self> {
        let missing = Error::invalid_value("there is no image at that level");
        if target == gl::RENDERBUFFER {
            ensure!(cx.shared.renderbuffers.lock().is_used(name), InvalidValue, "the name is not a renderbuffer's");
            let renderbuffer = cx.shared.renderbuffers.lock().get(name).cloned();
            let surface = renderbuffer.map(|it| cx.whole_renderbuffer(&it)).transpose()?.flatten();
            let surface = surface.ok_or(Error::invalid_operation("the renderbuffer has no storage"))?;
            let [width, height] = Some(surface.size()).filter(|_| level == 0).ok_or(missing)?;
            return Ok(Self {
                texture: None,
                surfaces: vec![surface],
                size: [width, height, 1],
                offset: extent(&offset)?,
            });
        }
        let (target, level) = (TextureTarget::from_gl(target)?, level as u32);
        ensure!(target != TextureTarget::Buffer, InvalidEnum, "a buffer texture has no image");
        let is_reserved = cx.shared.textures.lock().is_used(name);
        let texture = named(cx, name, if is_reserved { Code::InvalidOperation } else { Code::InvalidValue })?;
        ensure!(texture.target == target, InvalidEnum, "the texture has another target");
        let contents = texture.read();
        ensure!(contents.is_complete(), InvalidOperation, "the texture is incomplete");
        let first = contents.level(level, 0).ok_or(missing)?.definition;
        ensure!(first.format.index_bits().is_none(), InvalidOperation, "a paletted texture cannot be copied");
        let face = |face| contents.level(level, face).filter(|image| image.definition == first)?.surface().cloned();
        let surfaces = (0..target.faces()).map(face).collect::<Option<_>>().ok_or(missing)?;
        let size = [first.size[0], first.size[1], first.size[2] * target.faces()];
        Ok(Self { texture: Some((texture.clone(), level)), surfaces, size, offset: extent(&offset)? })
    }

    fn compression(&self) -> Option<Compression> {
        self.surfaces[0].format.compression()
    }

    fn in_blocks(&self, size: Extent) -> Extent {
        self.compression().map_or(size, |compression| compression.blocks(size))
    }

    /// What so many blocks cover from the offset on. The last may overhang the image.
    fn in_texels(&self, blocks: Extent) -> Extent {
        std::array::from_fn(|axis| {
            let side = self.compression().map_or(1, |compression| compression.block_size()[axis]);
            let (whole, room) = (blocks[axis].saturating_mul(side), self.size[axis].saturating_sub(self.offset[axis]));
            if whole == room.next_multiple_of(side) { room } else { whole }
        })
    }

    fn check(&self, size: Extent) -> Result {
        let end = |axis: usize| self.offset[axis].saturating_add(size[axis]);
        ensure!((0..3).all(|axis| end(axis) <= self.size[axis]), InvalidValue, "the box is outside the image");
        let has_whole_blocks = self.compression().is_none_or(|it| it.has_whole_blocks(self.offset, size, self.size));
        ensure!(has_whole_blocks, InvalidValue, "the box splits compressed blocks");
        Ok(())
    }

    /// The face that holds one layer of the box, and where the layer starts in it.
    fn place(&self, layer: u32) -> (u32, Extent) {
        let ([x, y, z], is_cube) = (self.offset, self.surfaces.len() > 1);
        if is_cube { (z + layer, [x, y, 0]) } else { (0, [x, y, z + layer]) }
    }

    fn layer(&self, layer: u32) -> (&Surface, Extent) {
        let (face, corner) = self.place(layer);
        (&self.surfaces[face as usize], corner)
    }

    /// Waits for the bits of one layer, of `size` in blocks.
    fn read(&self, recorder: &mut Recorder, layer: u32, size: Extent) -> Result<Vec<u8>> {
        let (face, corner) = self.place(layer);
        if let Some(((texture, level), compression)) = self.texture.as_ref().zip(self.compression()) {
            let contents = texture.read();
            let image = contents.level(*level, face).ok_or(CHANGED)?;
            let [columns, rows, _] = compression.blocks(self.size).map(|count| count as usize);
            let [x, y, z] = compression.blocks(corner).map(|at| at as usize);
            let lines = image.read_blocks(recorder)?.chunks_exact(columns * compression.block_bytes());
            let part = |line| {
                &<[u8]>::split_at(line, x * compression.block_bytes()).1[..size[0] as usize * compression.block_bytes()]
            };
            return Ok(lines.skip(z * rows + y).take(size[1] as usize).flat_map(part).copied().collect());
        }
        let surface = &self.surfaces[face as usize];
        let mut pixels = Pixels::zeroed(surface.format.exact_layout().ok_or(CHANGED)?, size)?;
        surface.read(recorder, corner, pixels.view_mut(), Conversion::default())?;
        fallible::copy(pixels.bytes())
    }

    fn write(&self, recorder: &mut Recorder, layer: u32, size: Extent, bits: &[u8]) -> Result {
        let (face, corner) = self.place(layer);
        if let Some((texture, level)) = self.texture.as_ref().filter(|_| self.compression().is_some()) {
            return texture.edit().level_mut(*level, face).ok_or(CHANGED)?.write_blocks(recorder, corner, size, bits);
        }
        let surface = &self.surfaces[face as usize];
        surface.write(recorder, corner, Pixels::tight(bits, surface.format.exact_layout().ok_or(CHANGED)?, size), None)
    }
}

const CHANGED: Error = Error::invalid_operation("another thread has changed the image");
