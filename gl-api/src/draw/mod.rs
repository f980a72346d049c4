//! Turns state and vertices into Vulkan draws.
//!
//! | Module | Owns |
//! |---|---|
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

mod batch;
mod begin_end;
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
use paint::Painter;
pub use paint::PixelRect;
use setup::Technique;
use siblings::Sibling;
pub use siblings::Siblings;
use translator::{Face, Slot};
pub use values::inverse;
use vertices::Packed;
pub use vertices::{ArrayViews, Elements, IndexSlice, IndexType, Mode, PIECE_VERTICES, Vec4};
use vk_backend::{Device, Recorder};

use crate::error::Result;
use crate::fallible;
use crate::objects::{DrawTarget, Storage};
use crate::state::{Dirty, RasterPosition, RenderMode, State};

pub struct Renderer {
    pub immediate: Immediate,
    pub cpu: Cpu,
    /// The program's draws since this was last reset.
    pub gl_draws: u64,
    pub sibling: Sibling,
    painter: Painter,
    views: ArrayViews,
    views_are_stale: bool,
    /// The contents of the element buffer, kept because asking the buffer takes its lock.
    index_storage: Option<Arc<Storage>>,
    /// Whether the arrays are unchanged since it was taken.
    keeps_index_storage: bool,
    /// Room for elements that must be packed before they are drawn.
    packed: Vec<Vec4>,
}

impl Renderer {
    pub fn new(device: &Device, siblings: &Arc<Siblings>) -> Result<Self> {
        Ok(Self {
            immediate: Immediate::default(),
            cpu: Cpu::default(),
            gl_draws: 0,
            sibling: Sibling::join(siblings),
            painter: Painter::new(device)?,
            views: ArrayViews::default(),
            views_are_stale: true,
            index_storage: None,
            keeps_index_storage: false,
            packed: Vec::new(),
        })
    }

    #[inline]
    pub fn is_in_primitive(&self) -> bool {
        self.immediate.mode.is_some()
    }

    /// The recorder, with every draw so far in it. May start a new epoch.
    pub fn recorder(&mut self) -> Result<&mut Recorder> {
        self.sibling.submit_uploads()?;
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
        self.unflushed(state)
    }

    /// The recorder and the draw framebuffer, without ending the batch: for uploads that no draw so far can notice.
    pub fn unflushed(&mut self, state: &mut State) -> Result<(&mut Recorder, &DrawTarget)> {
        self.absorb(state);
        let Painter { setup, batch, .. } = &mut self.painter;
        setup.prepare_target(state, batch)?;
        Ok((batch.unflushed(), &setup.target))
    }

    /// Starts to compile what drawing with a newly linked program will most likely need.
    pub fn foresee(&self, state: &State, program: &translator::Program) {
        let Painter { setup, batch, .. } = &self.painter;
        setup.foresee(state, &[program.vertex.clone(), program.fragment.clone()], batch.device());
    }

    /// Drops the draws that are not yet recorded, one of which may be half built.
    pub fn discard_batch(&mut self) {
        self.painter.batch.stream.clear();
    }

    /// Passes what has changed on to the parts that derive something from it.
    #[inline]
    fn absorb(&mut self, state: &mut State) {
        let dirty = std::mem::take(&mut state.dirty) | self.sibling.take_news();
        self.painter.invalidate(dirty);
        self.cpu.invalidate(dirty);
        if dirty.contains(Dirty::ARRAYS) {
            (self.views_are_stale, self.index_storage, self.keeps_index_storage) = (true, None, false);
        }
    }

    /// The slots that drawing `mode` from packed vertices reads. Fails where GL forbids drawing.
    #[inline]
    fn inputs(&mut self, state: &State, mode: Mode) -> Result<u32> {
        if state.is_rendering() {
            self.painter.inputs(state, mode.class())
        } else {
            self.cpu.prepare(state, self.painter.for_cpu())
        }
    }

    #[inline]
    pub fn draw_mesh(&mut self, state: &mut State, mesh: &Mesh) -> Result {
        if mesh.material_slots == 0 {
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

    /// The enabled arrays.
    #[inline]
    pub fn arrays(&mut self, state: &mut State) -> Result<&ArrayViews> {
        self.absorb(state);
        if self.views_are_stale {
            self.views.resolve(&state.arrays().bound)?;
            self.views_are_stale = false;
        }
        Ok(&self.views)
    }

    /// The contents of the element buffer, if one is bound.
    #[inline]
    pub fn take_index_storage(&mut self, state: &mut State) -> Result<Option<Arc<Storage>>> {
        self.absorb(state);
        self.keeps_index_storage = true;
        let look_up = || state.arrays().bound.elements.as_ref().map(|buffer| buffer.storage_to_draw());
        self.index_storage.take().map(Ok).or_else(look_up).transpose()
    }

    /// Keeps what [`Self::take_index_storage`] gave for the next draw.
    #[inline]
    pub fn return_index_storage(&mut self, storage: Option<Arc<Storage>>) {
        self.index_storage = storage.filter(|_| self.keeps_index_storage);
    }

    /// What [`Self::arrays`] last returned.
    pub fn resolved_arrays(&self) -> &ArrayViews {
        &self.views
    }

    #[inline]
    pub fn draw_arrays(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        self.gl_draws += 1;
        state.use_material_inputs(0);
        let views = self.arrays(state)?;
        let has_position = views.supplied & Slot::POSITION.bit() != 0;
        let (count, instances) = match views.cover(elements, instances) {
            true => (elements.len(), instances),
            false => self.clamp_to_arrays(state, mode, elements, instances)?,
        };
        let elements = elements.range(0..mode.usable(count));
        // Programs may take their positions from any attribute.
        if elements.len() == 0 || instances == 0 || !(has_position || state.programs().any_in_use(state.enables())) {
            return self.inputs(state, mode).map(drop);
        }
        let all_edges = self.views.supplied & Slot::EDGE_FLAG.bit() == 0
            && state.current().attributes[Slot::EDGE_FLAG.index()][0] != 0.0;
        let treatments = self.painter.treatments(state, mode.class(), mode.is_triangles() && all_edges);
        if state.is_rendering() && treatments.iter().all(|treatment| treatment.technique == Technique::Device) {
            return treatments.into_iter().try_for_each(|treatment| {
                self.painter.draw_arrays(state, treatment, &self.views, mode, elements, instances)
            });
        }
        self.pack_and_draw(state, mode, elements, instances)
    }

    /// How many elements and instances the arrays that a draw reads have, however many it asks for.
    #[inline(never)]
    fn clamp_to_arrays(
        &mut self,
        state: &State,
        mode: Mode,
        elements: Elements,
        instances: u32,
    ) -> Result<(usize, u32)> {
        let slots = self.inputs(state, mode)?;
        Ok((self.views.available(elements, slots), self.views.available_instances(instances, slots)))
    }

    fn pack_and_draw(&mut self, state: &mut State, mode: Mode, elements: Elements, instances: u32) -> Result {
        let slots = self.inputs(state, mode)? & self.views.supplied | Slot::POSITION.bit();
        let pieces =
            (0..instances).flat_map(|instance| mode.pieces(elements.len()).map(move |piece| (instance, piece)));
        let drawn = { pieces }.try_for_each(|(instance, piece)| {
            let elements = elements.range(piece);
            self.packed.clear();
            self.views.pack(slots, elements, instance, &state.current().attributes, &mut self.packed)?;
            let vertices = Packed { slots, data: &self.packed, count: elements.len() };
            self.cpu.set_instance(instance);
            self.painter.set_instance(instance);
            draw_packed(&mut self.painter, &mut self.cpu, state, mode, vertices)
        });
        self.cpu.set_instance(0);
        self.painter.set_instance(0);
        fallible::release_excess(&mut self.packed);
        drawn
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
            feedback.vertex(raster.window, || raster.color, || raster.tex_coords[0]);
        }
    }

    /// Transforms a point as `glRasterPos` does, or returns `None` if it is clipped.
    pub fn raster_position(&mut self, state: &mut State, position: Vec4) -> Result<Option<RasterPosition>> {
        state.use_material_inputs(0);
        self.absorb(state);
        self.cpu.raster_position(state, self.painter.for_cpu(), position)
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
        _ if mode.usable(vertices.count) == 0 => Ok(()),
        RenderMode::Render if state.material_inputs() & Slot::materials(Face::Back) != 0 => {
            painter.draw_with_back_materials(state, mode, vertices)
        }
        RenderMode::Render => painter.draw_packed(state, mode, vertices),
        RenderMode::Select | RenderMode::Feedback => {
            cpu.draw(state, painter.for_cpu(), vertices, std::iter::once((mode, 0..mode.usable(vertices.count))))
        }
    }
}
