//! The optional parts of Vulkan that arbvk can use.

bitflags::bitflags! {
    /// Everything optional that the backend or its callers use.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Features: u64 {
        /// [`Wrap::MirrorClampToEdge`](crate::Wrap::MirrorClampToEdge).
        const MIRROR_CLAMP = 1 << 48;
        /// [`DepthStencil::depth_bounds`](crate::DepthStencil::depth_bounds).
        const DEPTH_BOUNDS = 1 << 49;
        /// [`Blend::logic_op`](crate::Blend::logic_op).
        const LOGIC_OP = 1 << 0;
        /// Polygon modes other than fill.
        const POLYGON_MODE = 1 << 1;
        /// `ClipDistance` in shaders.
        const CLIP_DISTANCE = 1 << 2;
        /// Line widths other than 1.
        const WIDE_LINES = 1 << 3;
        /// Point sizes other than 1.
        const LARGE_POINTS = 1 << 4;
        /// Aliased lines follow the diamond-exit rule. Used whenever present.
        const BRESENHAM_LINES = 1 << 5;
        /// [`Raster::line_stipple`](crate::Raster::line_stipple).
        const STIPPLED_LINES = 1 << 6;
        /// [`Raster::line_smooth`](crate::Raster::line_smooth).
        const SMOOTH_LINES = 1 << 7;
        /// [`Raster::provoking_last`](crate::Raster::provoking_last).
        const PROVOKING_LAST = 1 << 8;
        /// Any border colour, under any swizzle. Without it the nearest of transparent black, black and white is used.
        const CUSTOM_BORDER_COLOR = 1 << 9;
        /// [`Raster::depth_clamp`](crate::Raster::depth_clamp).
        const DEPTH_CLAMP = 1 << 10;
        /// The `Bc*` formats.
        const BC_FORMATS = 1 << 11;
        /// The `Etc2*` and `Eac*` formats.
        const ETC_FORMATS = 1 << 50;
        /// The `Astc*` formats.
        const ASTC_FORMATS = 1 << 51;
        /// [`Format::D24S8`] and [`Format::D24`].
        const DEPTH24 = 1 << 12;
        /// Texel formats, and uses of them, beyond those that Vulkan guarantees.
        const OPTIONAL_FORMATS = 1 << 13;
        /// Scaled vertex formats, and those with three components of under 32 bits.
        const OPTIONAL_VERTEX_FORMATS = 1 << 14;
        /// [`IndexType::U8`](crate::IndexType::U8).
        const INDEX_U8 = 1 << 15;
        /// [`Topology::TriangleFan`](crate::Topology::TriangleFan).
        const TRIANGLE_FANS = 1 << 16;
        /// [`SamplerDesc::seamless_cube`](crate::SamplerDesc::seamless_cube) can be off.
        const NON_SEAMLESS_CUBE = 1 << 17;
        /// Attribute divisors above 1.
        const ATTRIBUTE_DIVISOR = 1 << 18;
        /// Occlusion queries count exactly. Without it only zero and non-zero are certain.
        const PRECISE_OCCLUSION = 1 << 19;
        /// Blend enables and write masks that differ by attachment. Without it the first one's apply to all.
        const INDEPENDENT_BLEND = 1 << 20;
        /// Culling, depth and stencil state change without a new pipeline. Internal to the backend.
        const DYNAMIC_STATE = 1 << 21;
        /// [`SamplerDesc::max_anisotropy`](crate::SamplerDesc::max_anisotropy).
        const ANISOTROPY = 1 << 22;
        /// [`Raster::alpha_to_one`](crate::Raster::alpha_to_one).
        const ALPHA_TO_ONE = 1 << 23;
        /// Timer queries.
        const TIMESTAMPS = 1 << 24;
        /// The vertex layout changes without a new pipeline. Internal to the backend.
        const DYNAMIC_VERTEX_LAYOUT = 1 << 25;
        /// Blending and write masks change without a new pipeline. Internal to the backend.
        const DYNAMIC_BLEND = 1 << 26;
        /// Buffers are filled in place where the host can map device memory, and a [`MappedBuffer`](crate::MappedBuffer) may be had.
        const MAPPED_BUFFERS = 1 << 27;
        /// Passes need no objects made for their attachments. Internal to the backend.
        const DYNAMIC_RENDERING = 1 << 28;
        /// Polygon and line modes, depth bias and clamp and the provoking vertex change without a new pipeline.
        /// Internal to the backend.
        const DYNAMIC_RASTER = 1 << 29;
        /// [`Program::prepare`](crate::Program::prepare).
        const PIPELINE_LIBRARIES = 1 << 30;
        /// sRGB images can stay compressed. Internal to the backend.
        const FORMAT_LISTS = 1 << 31;
        /// Clip z runs from -w to w in place of 0 to w. Used whenever present, unless a program's layout says otherwise.
        const SIGNED_CLIP_DEPTH = 1 << 32;
        /// The `Src1*` blend factors.
        const DUAL_SOURCE_BLEND = 1 << 33;
        /// [`DepthBias::clamp`](crate::DepthBias::clamp).
        const DEPTH_BIAS_CLAMP = 1 << 34;
        /// A geometry stage, and with it the primitive's number and the layer in shaders.
        const GEOMETRY_SHADERS = 1 << 35;
        /// Capturing the last stage's outputs in buffers, and counting them.
        const TRANSFORM_FEEDBACK = 1 << 36;
        /// [`Raster::is_aliased`](crate::Raster::is_aliased), for other primitives than lines.
        const SAMPLE_LOCATIONS = 1 << 37;
        /// Primitive restart in lists, as well as in strips and fans.
        const LIST_RESTART = 1 << 40;
    }
}

impl Features {
    /// Those that choose how lines are rasterized.
    pub(crate) const LINE_MODES: Self = Self::BRESENHAM_LINES.union(Self::STIPPLED_LINES).union(Self::SMOOTH_LINES);

    /// Without those that need others which are missing.
    pub(crate) fn coherent(mut self) -> Self {
        // Nothing can reorder the vertices that a geometry stage emits.
        if !self.contains(Self::PROVOKING_LAST) {
            self -= Self::GEOMETRY_SHADERS;
        }
        // A stage must not be compiled for any one state.
        let needed = Self::DYNAMIC_RENDERING | Self::DYNAMIC_STATE | Self::DYNAMIC_RASTER;
        if self.contains(needed) { self } else { self - Self::PIPELINE_LIBRARIES }
    }
}
