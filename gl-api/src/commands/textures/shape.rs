//! Checks the targets, levels, sizes and offsets that the texture image commands take.

use translator::TextureTarget::{self, Cube, D2, D2Array, D3, Rectangle};
use vk_backend::{Aspects, Capabilities};

use crate::commands::prelude::*;
use crate::format::{Extent, InternalFormat, Pixels};
use crate::objects::{Contents, Definition, Geometry, ImageTarget, Level, MAX_IMAGE_BYTES};

/// One image of a texture.
#[derive(Clone, Copy)]
pub struct ImageIndex {
    pub target: TextureTarget,
    pub level: u32,
    pub face: u32,
    pub is_proxy: bool,
}

impl ImageIndex {
    /// For a command that takes any image target, proxies included.
    pub fn any(cx: &Context, target: ImageTarget, level: i32) -> Result<Self> {
        let ImageTarget { target, face, is_proxy, .. } = target;
        let level = target.checked_level(&cx.device.capabilities().limits, level)?;
        Ok(Self { target, level, face, is_proxy })
    }

    /// For a command that specifies an image of so many dimensions.
    pub fn specified(cx: &Context, name: u32, level: i32, dimensions: usize) -> Result<Self> {
        let target = ImageTarget::from_gl(name)?;
        Self::any(cx, target.require(target.target.dimensions() == dimensions && target.target.is_filtered())?, level)
    }

    /// Like [`Self::specified`], but the target is no proxy.
    pub fn real(cx: &Context, name: u32, level: i32, dimensions: usize) -> Result<Self> {
        let target = ImageTarget::from_gl(name)?;
        target.require(!target.is_proxy)?;
        Self::specified(cx, name, level, dimensions)
    }

    /// A client's image as the device has it.
    pub fn on_device_axes<B>(self, pixels: Pixels<B>) -> Pixels<B> {
        if self.target == TextureTarget::D1Array { pixels.rows_as_layers() } else { pixels }
    }

    pub fn of(self, contents: &mut Contents) -> Result<&mut Level> {
        contents.level_mut(self.level, self.face).ok_or(Error::invalid_operation("the image has not been specified"))
    }

    /// The image that GL's `size` and `border` ask for. The outer error applies to proxies too; the inner one says
    /// that the image is too large or misshapen, which a proxy keeps quiet about.
    pub fn define(
        self,
        cx: &Context,
        format: &'static InternalFormat,
        size: Extent,
        border: i32,
    ) -> Result<Result<Definition>> {
        let is_compressed = format.compression().is_some();
        ensure!(border == 0 || border == 1 && self.target != Rectangle, InvalidValue, "the border is not 0 or 1");
        let is_refused = border != 0 && (cx.api.is_strictly_es() || cx.api.is_strictly_core());
        ensure!(!is_refused, InvalidValue, "only the compatibility profile has borders");
        ensure!(!is_compressed || self.target != D3, InvalidOperation, "a 3D texture cannot have this compression");
        ensure!(
            !is_compressed || matches!(self.target, D2 | Cube | D2Array),
            InvalidEnum,
            "the target cannot be compressed"
        );
        ensure!(!is_compressed || border == 0, InvalidOperation, "a compressed image has no border");
        // Depth cube maps came with OpenGL 3.0, but drivers took them earlier, and programs cast shadows with them.
        ensure!(format.base.is_color() || self.target != D3, InvalidOperation, "a 3D texture cannot hold depth");
        Ok(self.fit(cx.device.capabilities(), format, self.target.reorder(size), self.target.margins(border as u32)))
    }

    fn fit(
        self,
        device: &Capabilities,
        format: &'static InternalFormat,
        outer: Extent,
        margins: Extent,
    ) -> Result<Definition> {
        let mut size = outer;
        for (axis, side) in size.iter_mut().enumerate() {
            let is_filtered = axis < self.target.filtered_axes();
            let limit = if is_filtered {
                self.target.max_side(&device.limits) >> self.level
            } else {
                device.limits.image_layers
            };
            *side = side.wrapping_sub(2 * margins[axis]);
            ensure!(*side <= limit, InvalidValue, "a size is too large, or smaller than the border");
        }
        ensure!(self.target != Cube || size[0] == size[1], InvalidValue, "a cube face is not square");
        let bytes = format.sampled_format(device).transfer_size(Aspects::COLOR, size) * u64::from(self.target.faces());
        ensure!(bytes <= MAX_IMAGE_BYTES, OutOfMemory, "the image is too large");
        Ok(Definition { margins, ..Definition::new(format, size) })
    }

    /// Records what a proxy would have accepted for this level.
    pub fn set_proxy(self, cx: &mut Context, definition: Result<Definition>) {
        let (proxies, key) = (cx.state.proxies_mut(), (self.target, self.level));
        match definition {
            Ok(definition) => proxies.insert(key, definition),
            Err(_) => proxies.remove(&key),
        };
    }
}

/// A box of an image, on the device's axes.
#[derive(Clone, Copy)]
pub struct Window {
    offset: [i32; 3],
    pub size: Extent,
}

impl Window {
    pub fn new(target: TextureTarget, offsets: &[i32], size: Extent) -> Self {
        let offset = std::array::from_fn(|axis| offsets.get(axis).copied().unwrap_or(0));
        Self { offset: target.reorder(offset), size: target.reorder(size) }
    }

    pub fn resized(self, target: TextureTarget, size: Extent) -> Self {
        Self { size: target.reorder(size), ..self }
    }

    /// The box's offset from the outer corner of an image's border, if it may be replaced there.
    pub fn place_in(self, definition: Definition) -> Result<Extent> {
        let outer = definition.size_with_border();
        let offset: Extent =
            std::array::from_fn(|axis| self.offset[axis].wrapping_add_unsigned(definition.margins[axis]) as u32);
        let is_inside = (0..3).all(|axis| offset[axis] <= outer[axis] && self.size[axis] <= outer[axis] - offset[axis]);
        ensure!(is_inside, InvalidValue, "the box is outside the image");
        let has_whole_blocks =
            definition.format.compression().is_none_or(|it| it.has_whole_blocks(offset, self.size, outer));
        ensure!(has_whole_blocks, InvalidOperation, "the box splits compressed blocks");
        Ok(offset)
    }
}
