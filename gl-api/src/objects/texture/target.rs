//! The kinds of texture, and the shapes of their images.
//!
//! Sizes are kept as the device has them: a 1D array's layers count along the third axis, not GL's second.

use std::ops::Range;

use translator::TextureTarget::{self, *};
use vk_backend::{ImageKind, Limits};

use crate::boundary::{Arg, gl_names};
use crate::error::{Error, Result, ensure};
use crate::format::Extent;
use crate::gl;

gl_names!(TextureTarget, "texture target" {
    D1 = TEXTURE_1D,
    D2 = TEXTURE_2D,
    D3 = TEXTURE_3D,
    Cube = TEXTURE_CUBE_MAP,
    Rectangle = TEXTURE_RECTANGLE,
    D1Array = TEXTURE_1D_ARRAY,
    D2Array = TEXTURE_2D_ARRAY,
    Buffer = TEXTURE_BUFFER,
    Multisample = TEXTURE_2D_MULTISAMPLE,
    MultisampleArray = TEXTURE_2D_MULTISAMPLE_ARRAY,
});

/// Every target, in the order of their discriminants.
pub const TARGETS: [TextureTarget; 10] =
    [D1, D2, D3, Cube, Rectangle, D1Array, D2Array, Buffer, Multisample, MultisampleArray];

/// What follows from a texture's target.
pub trait Geometry: Copy {
    /// How many axes are filtered, wrapped and halved from level to level.
    fn filtered_axes(self) -> usize;
    /// How many sizes the commands that specify an image take.
    fn dimensions(self) -> usize;
    fn faces(self) -> u32;
    fn image_kind(self) -> ImageKind;
    /// The longest side of level zero.
    fn max_side(self, limits: &Limits) -> u32;
    fn max_levels(self, limits: &Limits) -> u32;
    /// Converts a size or an offset from GL's axes to the device's, or back.
    fn reorder<T>(self, vector: [T; 3]) -> [T; 3];

    /// A command's `level`, if such a texture can have it.
    fn checked_level(self, limits: &Limits, level: i32) -> Result<u32> {
        ensure!((level as u32) < self.max_levels(limits), InvalidValue, "the level is out of range");
        Ok(level as u32)
    }

    /// Whether images have slices or layers.
    fn has_layers(self) -> bool {
        matches!(self.image_kind(), ImageKind::D3 | ImageKind::D2Array)
    }

    /// Each of `levels` with each face.
    fn images_of(self, levels: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
        levels.flat_map(move |level| (0..self.faces()).map(move |face| (level, face)))
    }

    /// The size of the level that lies `levels` below one of `size`.
    fn shrink(self, size: Extent, levels: u32) -> Extent {
        let filtered = self.filtered_axes();
        std::array::from_fn(|axis| if axis < filtered { size[axis].unbounded_shr(levels).max(1) } else { size[axis] })
    }

    /// The number of levels from one of `size` down to a single texel.
    fn chain_length(self, size: Extent) -> u32 {
        size[..self.filtered_axes()].iter().fold(1, |longest, &side| side.max(longest)).ilog2() + 1
    }

    /// The width of the border along each axis.
    fn margins(self, border: u32) -> Extent {
        std::array::from_fn(|axis| if axis < self.filtered_axes() { border } else { 0 })
    }
}

impl Geometry for TextureTarget {
    fn filtered_axes(self) -> usize {
        match self {
            D1 | D1Array => 1,
            D3 => 3,
            _ => 2,
        }
    }

    fn dimensions(self) -> usize {
        self.filtered_axes() + usize::from(self.is_array())
    }

    fn faces(self) -> u32 {
        if self == Cube { 6 } else { 1 }
    }

    fn image_kind(self) -> ImageKind {
        match self {
            D1 | D2 | Rectangle | Buffer | Multisample => ImageKind::D2,
            D1Array | D2Array | MultisampleArray => ImageKind::D2Array,
            D3 => ImageKind::D3,
            Cube => ImageKind::Cube,
        }
    }

    fn max_side(self, limits: &Limits) -> u32 {
        match self {
            D3 => limits.image_size_3d.min(2048),
            Cube => limits.image_size_cube.min(16384),
            _ => limits.image_size_2d.min(16384),
        }
    }

    fn max_levels(self, limits: &Limits) -> u32 {
        if self.has_mipmaps() { self.max_side(limits).ilog2() + 1 } else { 1 }
    }

    fn reorder<T>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self == D1Array { [x, z, y] } else { [x, y, z] }
    }
}

/// The `target` of a command that acts on one image of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageTarget {
    pub target: TextureTarget,
    /// Zero but for cube maps.
    pub face: u32,
    pub is_proxy: bool,
    name: u32,
}

impl ImageTarget {
    pub fn from_gl(name: u32) -> Result<Self> {
        let real = |target, face| Self { target, face, is_proxy: false, name };
        let proxy = |target| Self { target, face: 0, is_proxy: true, name };
        Ok(match name {
            gl::TEXTURE_2D => real(D2, 0),
            gl::TEXTURE_1D => real(D1, 0),
            gl::TEXTURE_3D => real(D3, 0),
            gl::TEXTURE_RECTANGLE => real(Rectangle, 0),
            gl::TEXTURE_1D_ARRAY => real(D1Array, 0),
            gl::TEXTURE_2D_ARRAY => real(D2Array, 0),
            gl::TEXTURE_BUFFER => real(Buffer, 0),
            gl::TEXTURE_2D_MULTISAMPLE => real(Multisample, 0),
            gl::TEXTURE_2D_MULTISAMPLE_ARRAY => real(MultisampleArray, 0),
            gl::TEXTURE_CUBE_MAP_POSITIVE_X..=gl::TEXTURE_CUBE_MAP_NEGATIVE_Z => {
                real(Cube, name - gl::TEXTURE_CUBE_MAP_POSITIVE_X)
            }
            gl::PROXY_TEXTURE_1D => proxy(D1),
            gl::PROXY_TEXTURE_2D => proxy(D2),
            gl::PROXY_TEXTURE_3D => proxy(D3),
            gl::PROXY_TEXTURE_CUBE_MAP => proxy(Cube),
            gl::PROXY_TEXTURE_RECTANGLE => proxy(Rectangle),
            gl::PROXY_TEXTURE_1D_ARRAY => proxy(D1Array),
            gl::PROXY_TEXTURE_2D_ARRAY => proxy(D2Array),
            gl::PROXY_TEXTURE_2D_MULTISAMPLE => proxy(Multisample),
            gl::PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY => proxy(MultisampleArray),
            _ => return Err(Error::invalid_enum("texture image target", name)),
        })
    }

    /// Refuses the target unless `allowed`.
    pub fn require(self, allowed: bool) -> Result<Self> {
        if allowed { Ok(self) } else { Err(Error::invalid_enum("target for this command", self.name)) }
    }
}

impl Arg for ImageTarget {
    type Raw = u32;

    unsafe fn from_raw(raw: u32) -> Result<Self> {
        Self::from_gl(raw)
    }
}
