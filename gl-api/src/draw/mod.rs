//! Turns state and vertices into Vulkan draws.
//!
//! | Module | Owns |
//! |---|---|
//! | `capture` | Transform feedback, counting primitives, and rasterizer discard |
//! | `arrays` | Draws from vertex arrays |
//! | `begin_end` | `glBegin`, `glVertex`, `glMaterial` and `glEnd` |
//! | `paint` | The ways to the device: the stream, arrays drawn in place, meshes, outlines, pixel rectangles |
//! | `cpu` | Selection, feedback and the raster position |
//! | `setup` | What is derived from state: the variant's key, textures, fixed-function settings |
//! | `batch`, `stream` | The recorder, and the small draws that are waiting for it |
//! | `mesh` | The geometry of display lists |
//! | `immediate` | The vertices between `glBegin` and `glEnd` |
//! | `siblings` | What other contexts of the share group have changed |
//! | `variants`, `values` | Compiled shaders, and what they read from records |
//! | `vertices` | Arrays, indices and primitive types |
//!
//! Each calls only those below it, `state`, `objects`, `translator` and `vk_backend`.

mod arrays;
mod batch;
mod begin_end;
mod capture;
mod cpu;
mod immediate;
mod mesh;
mod paint;
mod setup;
mod siblings;
mod stream;
mod values;
mod variants;
mod vertices;

use std::sync::Arc;

use cpu::{Cpu, Drawing};
pub use cpu::{FeedbackType, NAME_STACK_DEPTH, Output};
pub use immediate::Immediate;
pub use mesh::Mesh;
pub use paint::PixelRect;
use paint::{ArraySets, Painter, Purpose};
use siblings::Sibling;
pub use siblings::Siblings;
use translator::{Face, Slot};
pub use values::inverse;
pub use variants::counters as variant_counters;
pub use vertices::{Elements, IndexSlice, IndexType, Mode, PIECE_VERTICES, Vec4, unpack_word};
use vertices::{Order, Packed};
use vk_backend::{Device, Fence, Recorder};

use crate::error::Result;
use crate::objects::{Ahead, BufferUser, DrawTarget, Readers};
use crate::state::{Dirty, Provoking, RasterPosition, RenderMode, State};

pub struct Renderer {
    pub immediate: Immediate,
    pub cpu: Cpu,
    /// The program's draws, and how many of them have been reported.
    gl_draws: u64,
    taken_draws: u64,
    pub sibling: Sibling,
    painter: Painter,
    arrays: ArraySets,
    /// Whether the current set is that of the bound arrays, as they and their buffers are now.
    are_arrays_resolved: bool,
    /// Room for elements that must be packed before they are drawn.
    packed: Vec<Vec4>,
    /// Where the device captures primitives that it is only to count.
    counting: Option<vk_backend::Capture>,
}

impl Renderer {
    pub fn new(device: &Device, siblings: &Arc<Siblings>) -> Result<Self> {
        Ok(Self {
            immediate: Immediate::default(),
            cpu: Cpu::default(),
            gl_draws: 0,
            taken_draws: 0,
            sibling: Sibling::join(siblings),
            painter: Painter::new(device)?,
            arrays: ArraySets::default(),
            are_arrays_resolved: false,
            packed: Vec::new(),
            counting: None,
        })
    }

    #[inline]
    pub fn is_in_primitive(&self) -> bool {
        self.immediate.mode.is_some()
    }

    pub fn has_drawn(&self) -> bool {
        self.gl_draws > 0
    }

    /// How many draws the program has made since the last call.
    pub fn take_gl_draws(&mut self) -> u64 {
        self.gl_draws - std::mem::replace(&mut self.taken_draws, self.gl_draws)
    }

    /// The recorder, with every draw so far in it. May start a new epoch.
    pub fn recorder(&mut self) -> Result<&mut Recorder> {
        self.sibling.submit_uploads()?;
        self.arrays.release_retired();
        self.painter.batch.bounded()
    }

    /// Lets `upload` change a shared image, after every draw so far, in a way that other contexts see without a flush.
    pub fn upload(&mut self, upload: impl FnOnce(&mut Recorder) -> Result) -> Result {
        if !self.sibling.has_concurrent_others() {
            return upload(self.recorder()?);
        }
        let own = self.painter.batch.flushed()?;
        own.flush()?;
        self.sibling.upload(own.device(), upload)
    }

    /// The recorder, with every draw so far in it and the draw framebuffer as its target.
    pub fn target(&mut self, state: &mut State) -> Result<(&mut Recorder, &DrawTarget)> {
        self.recorder()?;
        self.draw_target(state)?;
        Ok((self.painter.batch.flushed()?, &self.painter.setup.target))
    }

    /// The draw framebuffer. Fails if that is incomplete.
    pub fn draw_target(&mut self, state: &mut State) -> Result<&DrawTarget> {
        self.absorb(state);
        let Painter { setup, batch, .. } = &mut self.painter;
        setup.prepare_target(state, batch)?;
        Ok(&setup.target)
    }

    /// The recorder, without ending the batch.
    pub fn ahead(&mut self) -> Ahead<'_> {
        self.painter.batch.ahead()
    }

    /// A fence that follows every command so far. Nothing is submitted for it, unless another context could wait for it.
    pub fn fence(&mut self) -> Result<Fence> {
        if !self.sibling.is_alone() {
            return Ok(self.recorder()?.fence()?);
        }
        Ok(self.painter.batch.next_fence())
    }

    /// Submits the work before `fence`, if this context still holds that back.
    pub fn release(&mut self, fence: &Fence) -> Result {
        if self.painter.batch.withholds(fence) {
            self.recorder()?.submit()?;
        }
        Ok(())
    }

    /// Starts to compile what drawing with a newly linked program will most likely need.
    pub fn foresee(&self, state: &State, program: &translator::Program) {
        let Painter { setup, batch, .. } = &self.painter;
        setup.foresee(state, &program.stages, batch.device());
    }

    /// How many times arrays have had to be looked up anew.
    pub fn array_lookups(&self) -> u64 {
        self.arrays.misses
    }

    /// Lets go of the memory of buffers that have been deleted.
    pub fn release_retired_buffers(&mut self) {
        self.arrays.release_retired();
    }

    /// Drops the draws that are not yet recorded, one of which may be half built.
    pub fn discard_batch(&mut self) {
        self.painter.batch.stream.clear();
    }

    /// Passes what has changed on to the parts that derive something from it.
    #[inline]
    fn absorb(&mut self, state: &mut State) {
        self.invalidate(state.take_dirty() | self.sibling.take_news());
    }

    #[inline]
    fn invalidate(&mut self, dirty: Dirty) {
        self.painter.invalidate(dirty);
        self.cpu.invalidate(dirty);
        self.are_arrays_resolved &= !dirty.contains(Dirty::ARRAYS);
    }

    /// The slots that drawing `mode` from packed vertices reads. Fails where GL forbids drawing.
    #[inline]
    fn inputs(&mut self, state: &State, mode: Mode) -> Result<u32> {
        paint::check_primitive(state, mode)?;
        let is_drawing = self.painter.purpose == Purpose::Drawing;
        let captured =
            if is_drawing && state.intercepts_primitives() { self.captured_inputs(state, mode)? } else { None };
        let own = match captured {
            Some(slots) if state.discards_primitives() => return Ok(slots),
            _ if self.painter.uses_device(state) => self.painter.inputs(state, mode.class()),
            _ if is_drawing => self.cpu.prepare(state, self.painter.for_cpu()),
            _ => self.cpu.prepare_capture(state, self.painter.for_cpu()),
        };
        Ok(own? | captured.unwrap_or(0) | Slot::POSITION.bit())
    }

    #[inline]
    pub fn draw_mesh(&mut self, state: &mut State, mesh: &Mesh) -> Result {
        if state.intercepts_primitives() {
            return self.replay(state, mesh);
        } else if mesh.material_slots == 0 {
            state.use_material_inputs(0);
        } else if !self.use_materials_of(state, mesh)? {
            return self.replay(state, mesh);
        }
        self.gl_draws += u64::from(mesh.draws);
        self.absorb(state);
        if state.is_rendering() {
            return self.painter.draw_mesh(state, mesh, &mut self.packed);
        }
        match mesh.packed() {
            _ if *state.condition() == Some(false) => Ok(()),
            Some(vertices) => self.cpu.draw(state, self.painter.for_cpu(), vertices, mesh.primitives()),
            None => self.cpu.draw_at_once(state, self.painter.for_cpu(), mesh.trimmed(), mesh.primitives()),
        }
    }

    /// Has lighting read a mesh's materials, unless the mesh then cannot be drawn whole.
    fn use_materials_of(&mut self, state: &mut State, mesh: &Mesh) -> Result<bool> {
        if state.programs().any_in_use(state.enables()) {
            return Ok(false);
        }
        state.note_materials(mesh.material_slots);
        state.use_material_inputs(mesh.material_slots & state.lit_material_slots());
        self.absorb(state);
        Ok(!state.is_rendering()
            || state.material_inputs() & Slot::materials(Face::Back) == 0
            || self.painter.has_inputs_for(state, mesh.class)?)
    }

    /// Draws a pixel rectangle through the fragment stage. Runs of them with one image become one draw.
    pub fn draw_pixels(&mut self, state: &mut State, rect: &PixelRect) -> Result {
        self.gl_draws += 1;
        self.absorb(state);
        self.painter.draw_pixels(state, rect)
    }

    /// In feedback mode, reports a pixel command such as `GL_BITMAP_TOKEN` at the raster position.
    pub fn feed_back_pixels(&mut self, state: &State, token: u32) {
        let raster = state.raster_position();
        if *state.render_mode() == RenderMode::Feedback && raster.valid {
            let feedback = self.cpu.feedback_mut();
            feedback.write(&[token as f32]);
            let color = if feedback.is_indexed { [raster.index; 4] } else { raster.color };
            feedback.vertex(raster.window, || color, || raster.tex_coords[0]);
        }
    }

    /// Transforms a point as `glRasterPos` does, or returns `None` if it is clipped.
    pub fn raster_position(&mut self, state: &mut State, position: Vec4) -> Result<Option<RasterPosition>> {
        state.use_material_inputs(0);
        self.absorb(state);
        self.cpu.raster_position(state, self.painter.for_cpu(), position)
    }
}

impl BufferUser for Renderer {
    fn recorder(&mut self) -> Result<&mut Recorder> {
        self.recorder()
    }

    fn forget(&mut self, readers: Readers) {
        self.invalidate(readers.into());
        self.sibling.announce(readers.into());
        self.arrays.release_retired();
    }
}

impl Painter {
    fn for_cpu(&mut self) -> Drawing<'_> {
        (&self.setup.target, &mut self.batch)
    }
}

#[inline]
fn draw_packed(painter: &mut Painter, cpu: &mut Cpu, state: &mut State, mode: Mode, vertices: Packed) -> Result {
    match state.render_mode() {
        _ if mode.usable(vertices.count) == 0 || *state.condition() == Some(false) => Ok(()),
        _ if painter.purpose == Purpose::Host => {
            let order = if state.lighting().provoking == Provoking::First { Order::First } else { Order::Last };
            cpu.capture(state, painter.for_cpu(), (mode, order), vertices)
        }
        _ if painter.purpose != Purpose::Drawing => painter.draw_packed(state, mode, vertices),
        RenderMode::Render if state.material_inputs() & Slot::materials(Face::Back) != 0 => {
            painter.draw_with_back_materials(state, mode, vertices)
        }
        RenderMode::Render => painter.draw_packed(state, mode, vertices),
        RenderMode::Select | RenderMode::Feedback => {
            cpu.draw(state, painter.for_cpu(), vertices, std::iter::once((mode, 0..mode.usable(vertices.count))))
        }
    }
}
