//! The sticky state, and the calls that set it. They only compare, store and mark dirty.

use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;
use shaders::layout::BLOCKS;
use shaders::{PerHalf, Primitive};

use super::capture::Capture;
use super::texture_sets::Texture;
use crate::pipeline::vertex_layout::VertexLayout;
use crate::recorder::Recorder;
use crate::recorder::rings::staging::Staged;
use crate::resource::buffer::Buffer;
use crate::resource::program::Program;
use crate::resource::target::Target;
use crate::resource::view::{ImageView, Sampler};
use crate::state::{
    Blend, DepthStencil, IndexType, MAX_SAMPLERS, MAX_VERTEX_INPUTS, Raster, Rect, Topology, VertexAttribute,
    VertexBinding, Viewport,
};

bitflags::bitflags! {
    /// The groups of state that may differ from what the open pass has bound.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Dirty: u16 {
        const TARGET = 1 << 0;
        const PROGRAM = 1 << 1;
        const VERTEX_LAYOUT = 1 << 2;
        /// With the topology.
        const RASTER = 1 << 3;
        const TESTS = 1 << 4;
        const BLEND = 1 << 5;
        /// With the scissor.
        const VIEWPORT = 1 << 6;
        const TEXTURES = 1 << 7;
        const VERTICES = 1 << 8;
        const RECORDS = 1 << 9;
        const QUERY = 1 << 10;
        /// With the queries that count primitives.
        const CAPTURE = 1 << 11;
    }
}

/// Where vertices or indices come from.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// A buffer, from a byte offset on.
    Buffer(&'a Buffer, usize),
    /// The staging ring.
    Staged(Staged),
}

/// A [`Source`], located. The submission keeps its buffer alive.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Input {
    /// Null if unset, or if set in an earlier submission.
    pub raw: vk::Buffer,
    /// Always inside the buffer.
    pub offset: usize,
    pub size: usize,
}

#[derive(Default)]
pub(crate) struct DrawState {
    pub target: Target,
    pub capture: Option<Capture>,
    pub program: Option<Program>,
    /// `None` if unset, or if the device cannot fetch it.
    pub vertex_layout: Option<Arc<VertexLayout>>,
    pub topology: Topology,
    pub restart: bool,
    pub raster: Raster,
    pub depth_stencil: DepthStencil,
    pub blend: Blend,
    pub viewport: Viewport,
    pub scissor: Option<Rect>,
    pub textures: ArrayVec<Texture, MAX_SAMPLERS>,
    pub vertex_buffers: ArrayVec<Input, MAX_VERTEX_INPUTS>,
    pub index_buffer: Input,
    pub index_type: IndexType,
    /// Whether the indices are in a buffer, and not staged.
    pub has_index_buffer: bool,
    /// What the program's geometry stage emits.
    pub emits: Option<Primitive>,
    pub records: PerHalf<[u32; BLOCKS]>,
    /// The backend's own draws are hidden from occlusion queries.
    pub is_helper: bool,
}

impl DrawState {
    #[inline]
    pub fn captures(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.layout().captures)
    }

    pub fn written_colors(&self) -> u8 {
        self.program.as_ref().map_or(0, |program| program.layout().written_colors)
    }

    pub fn forget_inputs(&mut self) {
        self.vertex_buffers.fill(Input::default());
        self.index_buffer = Input::default();
    }
}

/// Stores `value`, and tells whether that changed anything.
#[inline]
pub(crate) fn update<T: PartialEq + Clone>(slot: &mut T, value: &T) -> bool {
    let changed = slot != value;
    if changed {
        slot.clone_from(value);
    }
    changed
}

impl Recorder {
    #[inline]
    fn set<T: PartialEq + Clone>(&mut self, field: impl FnOnce(&mut DrawState) -> &mut T, value: &T, group: Dirty) {
        if update(field(&mut self.state), value) {
            self.dirty |= group;
        }
    }

    /// The open pass ends only when something is drawn to another target.
    #[inline]
    pub fn set_target(&mut self, target: &Target) {
        self.set(|state| &mut state.target, target, Dirty::TARGET);
    }

    /// The shaders of later draws.
    #[inline]
    pub fn set_program(&mut self, program: &Program) {
        if self.state.program.as_ref() != Some(program) {
            let last = self.state.program.replace(program.clone());
            if program.layout().captures || last.as_ref().is_some_and(|last| last.layout().captures) {
                self.dirty |= Dirty::TARGET;
            }
            if last.is_none_or(|last| last.layout().written_colors != program.layout().written_colors) {
                self.dirty |= Dirty::BLEND | Dirty::RASTER;
            }
            self.set(|state| &mut state.emits, &program.layout().emits, Dirty::RASTER);
            self.dirty |= Dirty::PROGRAM | Dirty::RECORDS;
        }
    }

    /// Must be set before the first draw, even if empty. Draws fail if it is beyond the device's capabilities.
    #[inline]
    pub fn set_vertex_layout(&mut self, attributes: &[VertexAttribute], bindings: &[VertexBinding]) {
        if !self.state.vertex_layout.as_ref().is_some_and(|layout| layout.is(attributes, bindings)) {
            self.state.vertex_layout = self.vertex_layouts.get(self.schedule.device.gpu(), attributes, bindings);
            self.dirty |= Dirty::VERTEX_LAYOUT | Dirty::VERTICES;
        }
    }

    /// How vertices make primitives.
    #[inline]
    pub fn set_topology(&mut self, topology: Topology) {
        self.set(|state| &mut state.topology, &topology, Dirty::RASTER);
    }

    /// Whether the all-ones index restarts strips and fans. Lists ignore it without [`LIST_RESTART`](crate::Features::LIST_RESTART).
    #[inline]
    pub fn set_primitive_restart(&mut self, restart: bool) {
        self.set(|state| &mut state.restart, &restart, Dirty::RASTER);
    }

    /// How primitives become fragments.
    #[inline]
    pub fn set_raster(&mut self, raster: &Raster) {
        self.set(|state| &mut state.raster, raster, Dirty::RASTER);
    }

    /// The depth and stencil tests.
    #[inline]
    pub fn set_depth_stencil(&mut self, depth_stencil: &DepthStencil) {
        self.set(|state| &mut state.depth_stencil, depth_stencil, Dirty::TESTS);
    }

    /// How colours are written.
    #[inline]
    pub fn set_blend(&mut self, blend: &Blend) {
        self.set(|state| &mut state.blend, blend, Dirty::BLEND);
    }

    /// Where clip space lands.
    #[inline]
    pub fn set_viewport(&mut self, viewport: &Viewport) {
        self.set(|state| &mut state.viewport, viewport, Dirty::VIEWPORT);
    }

    /// The pixels that draws may write, clipped to the target; `None` is all of it.
    #[inline]
    pub fn set_scissor(&mut self, scissor: Option<Rect>) {
        self.set(|state| &mut state.scissor, &scissor, Dirty::VIEWPORT);
    }

    /// At least as many as the program has samplers, and at most [`MAX_SAMPLERS`].
    ///
    /// If one is also attached, draws sample a copy made at the first draw after the textures or the target changed.
    pub fn set_textures(&mut self, textures: &[(&ImageView, &Sampler)]) {
        let slots = &mut self.state.textures;
        let mut changed = slots.len() != textures.len();
        slots.truncate(textures.len());
        for (index, &(view, sampler)) in textures.iter().enumerate() {
            match slots.get_mut(index) {
                Some(slot) => changed |= update(&mut slot.0, view) | update(&mut slot.1, sampler),
                None => slots.push((view.clone(), sampler.clone())),
            }
        }
        if changed {
            self.dirty |= Dirty::TEXTURES;
        }
    }

    /// One for each binding of the layout. Fetching past the end of one gives arbitrary values, and does no harm.
    #[inline]
    pub fn set_vertex_buffers(&mut self, sources: &[Source<'_>]) {
        let mut changed = self.state.vertex_buffers.len() != sources.len();
        if changed {
            self.state.vertex_buffers = sources.iter().map(|_| Input::default()).collect();
        }
        for (index, source) in sources.iter().enumerate() {
            let place = self.locate(source);
            changed |= update(&mut self.state.vertex_buffers[index], &place);
        }
        if changed {
            self.dirty |= Dirty::VERTICES;
        }
    }

    /// The indices of [`draw_indexed`](Self::draw_indexed). They start at a multiple of their size.
    #[inline]
    pub fn set_index_buffer(&mut self, source: Source<'_>, index_type: IndexType) {
        self.state.index_buffer = self.locate(&source);
        (self.state.index_type, self.state.has_index_buffer) = (index_type, matches!(source, Source::Buffer(..)));
    }

    /// Where each of each half's blocks of records starts. The program's [routes](crate::Route) say how it finds them.
    #[inline]
    pub fn set_records(&mut self, indices: &PerHalf<[u32; BLOCKS]>) {
        self.set(|state| &mut state.records, indices, Dirty::RECORDS);
    }

    #[inline]
    fn locate(&mut self, source: &Source<'_>) -> Input {
        match *source {
            Source::Buffer(buffer, offset) => {
                self.schedule.read_in_draw(buffer);
                let (offset, size) = if offset < buffer.size() { (offset, buffer.size() - offset) } else { (0, 0) };
                Input { raw: buffer.raw(), offset, size }
            }
            Source::Staged(staged) => {
                let located = self.staging.locate(&self.schedule, staged);
                located.map_or_else(Input::default, |(buffer, offset)| Input {
                    raw: buffer.raw(),
                    offset,
                    size: staged.size(),
                })
            }
        }
    }
}
