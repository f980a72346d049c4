//! What a variant needs from whoever draws with it.

use super::{Blocks, PerHalf, ResourceLayout, Scalar, Slot, TextureTarget};

/// What must be fed to a variant's shaders. It is known before any SPIR-V is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The attribute at each vertex input location, in ascending order of slot.
    pub inputs: Vec<Slot>,
    /// What each of those is read as, which its vertex format must give.
    pub input_scalars: Vec<Scalar>,
    /// What to bind as each of the layout's textures.
    pub samplers: Vec<SamplerBinding>,
    /// The scalars that reach the rasterizer, as a device counts them against its limit.
    pub varyings: usize,
    /// What each half of the pipeline reads from the record buffer.
    pub blocks: PerHalf<Blocks>,
    /// Where the shaders find the blocks and the textures.
    pub layout: ResourceLayout,
    /// The vertex blocks repeat the fragment stage's [`BlockKind::Uniforms`](super::BlockKind). With
    /// [`Key::per_vertex_records`](super::Key) they supply it, so that its fragment index is not read.
    pub hoists_uniforms: bool,
    /// What it would notice if a draw were rearranged.
    pub observes: Observed,
}

bitflags::bitflags! {
    /// What shaders can tell about how a draw's vertices and primitives are numbered and ordered.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Observed: u8 {
        /// `gl_InstanceIDARB` reaches a result, from Vulkan or from [`Slot::INSTANCE`].
        const INSTANCE_ID = 1 << 0;
        /// A flat varying may differ between a primitive's vertices, so it matters which of them provokes.
        const FLAT_VARYINGS = 1 << 1;
        /// A primitive's number within its draw reaches a result.
        const PRIMITIVE_ID = 1 << 4;
    }
}

/// A texture that a variant samples.
///
/// 1D textures are bound as Nx1 2D images, 1D arrays as 2D arrays, and rectangles as 2D images with normalised
/// coordinates. The view swizzles luminance, alpha and intensity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SamplerBinding {
    /// Which of the unit's textures.
    pub target: TextureTarget,
    /// Whether to bind a comparing sampler, with a view that does not swizzle. Otherwise it must not compare.
    pub shadow: bool,
    /// What a lookup gives, which the view's format must hold.
    pub scalar: Scalar,
    /// Where the texture comes from.
    pub unit: SamplerUnit,
}

/// How to find the texture unit of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SamplerUnit {
    /// Always this unit.
    Fixed(u8),
    /// The unit in the first word of this entry of the program's uniform storage.
    Uniform(u32),
    /// No unit: the image of a pixel rectangle.
    PixelImage,
    /// No unit: a copy of the first draw buffer, for [`RasterKey::logic_op`](crate::RasterKey::logic_op).
    Destination,
}

/// What the vertex stage computes for one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VertexOutputs {
    /// The position in OpenGL's clip space.
    pub position: [f32; 4],
    /// The distance to each clip plane: negative outside, and 0 for a plane that is disabled.
    pub clip_distances: [f32; super::limits::CLIP_PLANES],
    /// The primary colour of the front and of the back. The two are equal unless the key is two-sided.
    pub color: [[f32; 4]; 2],
    /// The secondary colour of the front and of the back.
    pub secondary_color: [[f32; 4]; 2],
    /// The texture coordinates.
    pub tex_coords: [[f32; 4]; super::limits::TEXTURE_COORDS],
    /// The fog coordinate. In fixed function this is the attribute or the eye distance, as the key says.
    pub fog_coord: f32,
}
