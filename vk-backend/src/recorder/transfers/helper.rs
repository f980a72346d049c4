//! The backend's own draws, for what Vulkan's commands cannot do. Each fills a rectangle with one fragment shader.

use rustc_hash::FxHashMap;
use shaders::Half;
use shaders::Stage;
use shaders::layout::{BLOCKS, ResourceLayout, Route};
use shaders::passes::{self, Shader};

use crate::error::Result;
use crate::format::{VertexFormat, VertexScalar};
use crate::pipeline::shaders::Shaders;
use crate::recorder::Recorder;
use crate::recorder::drawing::state::{Dirty, DrawState, Source};
use crate::recorder::drawing::texture_sets::Texture;
use crate::resource::program::Program;
use crate::resource::target::Target;
use crate::state::{
    Blend, Compare, DepthStencil, Raster, Rect, StencilFace, StencilOp, Topology, VertexAttribute, VertexBinding,
    Viewport,
};

/// The programs made so far, by the name of their fragment shader.
#[derive(Default)]
pub(crate) struct Helpers(FxHashMap<&'static str, Program>);

/// The attributes of `fill.vert`, which hands them to every fragment.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Parameters {
    /// A pixel's centre times the first two, plus the last two, is its place in the source.
    pub mapping: [f32; 4],
    /// The bits of what a clear writes, of what a blit multiplies floats by, or of what it limits integers to. For
    /// depth and stencil, the sample to read.
    pub operand: [u32; 4],
}

pub(crate) struct Fill {
    pub target: Target,
    pub rect: Rect,
    pub shader: &'static Shader,
    pub source: Option<Texture>,
    /// A second texture, which follows the source.
    pub table: Option<Texture>,
    pub parameters: Parameters,
    pub blend: Blend,
    pub tests: DepthStencil,
    /// For the stencil shaders, the bit of the source that a fragment needs to survive.
    pub bit: u32,
    /// A bit for each sample that is written.
    pub sample_mask: u32,
}

impl Fill {
    /// One that writes nothing yet.
    pub fn new(target: Target, rect: Rect, shader: &'static Shader) -> Self {
        let blend = Blend { write_masks: Default::default(), ..Blend::default() };
        let (source, table, parameters, tests, bit) = Default::default();
        Self { target, rect, shader, source, table, parameters, blend, tests, bit, sample_mask: u32::MAX }
    }
}

/// Tests that always pass, and write the `mask` bits of `value` to stencil.
pub(crate) fn write_stencil(value: u8, mask: u8) -> DepthStencil {
    let (compare, pass) = (Compare::Always, StencilOp::Replace);
    let face = StencilFace { compare, pass, reference: value, write_mask: mask, ..StencilFace::default() };
    DepthStencil { stencil: Some([face; 2]), ..DepthStencil::default() }
}

impl Recorder {
    /// Draws `fill`, leaving the caller's state as it was.
    pub(crate) fn fill(&mut self, fill: &Fill) -> Result<()> {
        let state = DrawState {
            target: fill.target.clone(),
            program: Some(self.helper_program(fill)?),
            topology: Topology::Triangles,
            raster: Raster {
                provoking_last: self.state.raster.provoking_last,
                sample_mask: fill.sample_mask,
                ..Raster::default()
            },
            depth_stencil: fill.tests,
            blend: fill.blend,
            viewport: Viewport { rect: fill.rect, depth: [0.0, 1.0] },
            scissor: Some(fill.rect),
            textures: fill.source.iter().chain(&fill.table).cloned().collect(),
            is_helper: true,
            ..DrawState::default()
        };
        let parameters = self.stage_bytes(bytemuck::bytes_of(&fill.parameters))?;
        let callers = std::mem::replace(&mut self.state, state);
        let attributes = [(0, VertexScalar::Float32), (1, VertexScalar::Uint32)].map(|(location, scalar)| {
            let format = VertexFormat::new(scalar, 4);
            VertexAttribute { location, binding: 0, format, offset: u32::from(location) * format.size() }
        });
        self.set_vertex_layout(&attributes, &[VertexBinding::default()]);
        self.set_vertex_buffers(&[Source::Staged(parameters)]);
        self.set_records(&[(Half::Fragment, [fill.bit, 0, 0, 0])].into());
        self.dirty = Dirty::all();
        let drawn = self.draw(0..3, 1);
        self.state = callers;
        self.dirty = Dirty::all();
        drawn
    }

    /// Shaders cannot write stencil, so the `mask` bits are zeroed, and then each is set where the source has it.
    pub(crate) fn fill_stencil(&mut self, mut fill: Fill, mask: u8) -> Result<()> {
        let zero = Fill::new(fill.target.clone(), fill.rect, &passes::NOTHING);
        self.fill(&Fill { tests: write_stencil(0, mask), sample_mask: fill.sample_mask, ..zero })?;
        for bit in (0..8).map(|index| 1u8 << index).filter(|bit| mask & bit != 0) {
            (fill.bit, fill.tests) = (bit.into(), write_stencil(u8::MAX, bit));
            self.fill(&fill)?;
        }
        Ok(())
    }

    fn helper_program(&mut self, fill: &Fill) -> Result<Program> {
        if let Some(program) = self.helpers.0.get(fill.shader.name) {
            return Ok(program.clone());
        }
        let textures = fill.source.iter().chain(&fill.table).count();
        let layout = ResourceLayout {
            routes: [(Half::Fragment, [Route::Indexed; BLOCKS])].into(),
            textures,
            sampled: [(Stage::Fragment, (1 << textures) - 1)].into(),
            written_colors: fill.shader.writes_color().into(),
            ..ResourceLayout::default()
        };
        let modules = [(Stage::Vertex, passes::FILL.spirv()), (Stage::Fragment, fill.shader.spirv())];
        let shaders = Shaders::new(modules.into(), layout);
        // SAFETY: the shaders are compiled for Vulkan 1.1 against the layout, and `fill` gives them their inputs.
        let program = unsafe { Program::new(self.device(), &shaders) }?;
        self.helpers.0.insert(fill.shader.name, program.clone());
        Ok(program)
    }
}
