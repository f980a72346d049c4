//! Derives what the device needs from GL state, redoing only what is dirty.
//!
//! The batch ends only if something derived really differs. So setting a value to what it was, or changing state that
//! the next draw does not use, ends nothing.

mod combiners;
mod foresight;
pub mod keys;
pub mod logic_op;
mod output;
pub mod textures;
mod treatment;

use textures::Textures;
use translator::{Capture, FixedVertexKey, FogMode, Key, Observed, PixelSource, RasterKey, Stage, StageCode};
pub use treatment::{Technique, Treatment, Treatments, culled, faces_back};
use vk_backend::{
    Blend, BlendFactor, DepthStencil, Device, Features, ImageView, Quirks, Raster, Recorder, Rect, Viewport,
};

use super::batch::Batch;
use super::variants::{Shortcuts, blank_key};
use super::vertices::{Mode, Order};
use crate::error::Result;
use crate::objects::{DrawTarget, Stages};
use crate::settings;
use crate::slow::SlowPath;
use crate::state::{Dirty, Provoking, ShadeModel, State, Switch};

/// State that only records hold.
const VALUES_ONLY: Dirty = Dirty::CURRENT
    .union(Dirty::MODELVIEW)
    .union(Dirty::PROJECTION)
    .union(Dirty::PROGRAM_MATRIX)
    .union(Dirty::MATERIAL)
    .union(Dirty::UNIFORMS)
    .union(Dirty::FRAGMENT_UNIFORMS)
    .union(Dirty::UNIFORM_ARRAYS)
    .union(Dirty::PARAMETERS)
    .union(Dirty::ENV_COLOR)
    .union(Dirty::ARRAYS);

pub struct Setup {
    pub features: Features,
    pub target: DrawTarget,
    pub textures: Textures,
    pub key: Key,
    /// What the prepared variant observes.
    pub observes: Observed,
    /// What has changed and is not yet reflected here.
    pending: Dirty,
    target_is_stale: bool,
    treatment: Treatment,
    stages: Stages,
    texture_matrices: u8,
    variants: Shortcuts,
    applied: Applied,
}

/// What the recorder was last given.
#[derive(Default)]
struct Applied {
    raster: Option<Raster>,
    depth_stencil: Option<DepthStencil>,
    blend: Option<Blend>,
    viewport: Option<(Viewport, Option<Rect>)>,
}

impl Setup {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self {
            features: device.capabilities().features,
            target: DrawTarget::default(),
            textures: Textures::new(device)?,
            key: blank_key(device.capabilities()),
            observes: Observed::empty(),
            pending: !VALUES_ONLY,
            target_is_stale: true,
            treatment: Treatment::pixels(PixelSource::Color),
            stages: Stages::default(),
            texture_matrices: 0,
            variants: Shortcuts::default(),
            applied: Applied::default(),
        })
    }

    #[inline]
    pub fn invalidate(&mut self, dirty: Dirty) {
        self.pending |= dirty - VALUES_ONLY;
        self.target_is_stale |= dirty.contains(Dirty::FRAMEBUFFER);
    }

    /// Gives the recorder the draw framebuffer. Fails if that is incomplete.
    pub fn prepare_target(&mut self, state: &State, batch: &mut Batch) -> Result {
        if self.target_is_stale {
            // Making a drawable's images may submit.
            let recorder = batch.flushed()?;
            self.target = state.framebuffers().draw_target(recorder, state.is_on(Switch::FramebufferSrgb))?;
            recorder.set_target(&self.target.target);
            self.target_is_stale = false;
        }
        Ok(())
    }

    pub fn target_is_stale(&self) -> bool {
        self.target_is_stale
    }

    /// Whether `GL_POLYGON_SMOOTH`, which is on, takes effect. It may not once a stale target has been prepared.
    ///
    /// The coverage of two neighbours adds up to a whole pixel only where blending adds, as it does with
    /// `GL_SRC_ALPHA_SATURATE, GL_ONE`, and no depth test keeps the second out. Programs that leave it on otherwise were
    /// written for drivers that ignore it, and would show a seam at every edge.
    #[cold]
    pub fn smooths_polygons(&self, state: &State) -> bool {
        let adds = state.is_on(Switch::Blend) && state.blend().equations[0][0].dst == BlendFactor::One;
        let is_meant = settings::get().strict || (adds && !state.is_on(Switch::DepthTest));
        is_meant
            && !state.is_on(Switch::ColorLogicOp)
            && (self.target_is_stale || !keys::is_multisampling(state, &self.target))
    }

    /// Whether the fragment stage should stipple lines even if the device can, whose stippled lines are not multisampled.
    /// To count pixels for that, a vertex program would have to run on the CPU too.
    pub fn prefers_own_stipple(&self, state: &State, device: &Device) -> bool {
        let may_multisample = self.target_is_stale || keys::is_multisampling(state, &self.target);
        (may_multisample || device.capabilities().has_quirk(Quirks::SHORT_DASHES))
            && !state.programs().any_in_use(state.enables())
    }

    /// Makes the batch ready for a draw. Fails where GL forbids drawing.
    #[inline]
    pub fn prepare(&mut self, state: &State, treatment: Treatment, batch: &mut Batch) -> Result {
        if self.pending.is_empty() && treatment == self.treatment {
            Ok(())
        } else {
            self.update(state, treatment, batch)
        }
    }

    /// Whether the state that the last draw was prepared for still holds.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
    }

    /// Lets a prepared draw that stays within `area` see all before it, if it emulates a logic operation.
    #[inline]
    pub fn copy_destination(&self, state: &State, batch: &mut Batch, area: impl FnOnce() -> Rect) -> Result {
        let is_read = RasterKey::reads_destination(self.key.raster.logic_op);
        let Some(copy) = self.textures.destination.as_ref().filter(|_| is_read) else { return Ok(()) };
        SlowPath::EmulatedLogicOp.charge(crate::slow::PASS_BREAK);
        let area = state.scissored(self.target.size).and_then(|bounds| bounds.intersect(area()));
        area.map_or(Ok(()), |area| logic_op::refresh_copy(batch, &self.target, copy, area))
    }

    pub fn use_pixel_image(&mut self, image: &ImageView) {
        if self.textures.pixel_image.as_ref() != Some(image) {
            self.textures.pixel_image = Some(image.clone());
            self.pending |= Dirty::TEXTURES;
        }
    }

    #[inline(never)]
    fn update(&mut self, state: &State, treatment: Treatment, batch: &mut Batch) -> Result {
        if treatment != self.treatment {
            self.pending |= Dirty::POLYGON;
            if treatment.pixels != self.treatment.pixels {
                self.pending |= Dirty::VIEWPORT | Dirty::PROGRAM;
            }
            self.treatment = treatment;
        }
        self.prepare_target(state, batch)?;
        let logic_op = logic_op::key(state, &self.target, self.features);
        if RasterKey::reads_destination(logic_op)
            && logic_op::fit_copy(batch.device(), &self.target, &mut self.textures.destination)?
        {
            self.pending |= Dirty::TEXTURES;
        }
        if logic_op != self.key.raster.logic_op {
            self.pending |= keys::RASTER_SOURCES;
        }
        self.update_shading(state, batch, logic_op)?;

        let (dirty, target, applied) = (self.pending, &self.target, &mut self.applied);
        if dirty.intersects(output::RASTER_SOURCES) {
            let raster = output::raster(state, treatment, target, batch.device().capabilities());
            apply(batch, &mut applied.raster, raster, Recorder::set_raster)?;
        }
        if dirty.intersects(output::DEPTH_STENCIL_SOURCES) {
            apply(
                batch,
                &mut applied.depth_stencil,
                output::depth_stencil(state, target),
                Recorder::set_depth_stencil,
            )?;
        }
        if dirty.intersects(output::BLEND_SOURCES) {
            apply(batch, &mut applied.blend, output::blend(state, target, self.features)?, Recorder::set_blend)?;
        }
        if dirty.intersects(output::VIEWPORT_SOURCES) {
            apply(
                batch,
                &mut applied.viewport,
                output::viewport(state, treatment, target),
                |recorder, (viewport, scissor)| {
                    recorder.set_viewport(viewport);
                    recorder.set_scissor(*scissor);
                },
            )?;
        }
        self.pending = if self.textures.is_volatile { Dirty::TEXTURES } else { Dirty::empty() };
        Ok(())
    }

    fn update_shading(&mut self, state: &State, batch: &mut Batch, logic_op: u8) -> Result {
        let (dirty, treatment) = (self.pending, self.treatment);
        if !dirty.intersects(keys::FIXED_VERTEX_SOURCES | keys::RASTER_SOURCES | textures::SOURCES) {
            return Ok(());
        }
        if dirty.contains(Dirty::PROGRAM) {
            self.stages = state.programs().stages(state.enables())?;
            if treatment.pixels != PixelSource::Off {
                (self.stages[Stage::Vertex], self.stages[Stage::Geometry]) = (None, None);
            }
        }
        if dirty.contains(Dirty::TEXTURE_MATRIX) {
            self.texture_matrices = keys::texture_matrices(state);
        }
        let stages = self.stages.as_deref();
        let (key, fixed_vertex) = (&mut self.key, stages[Stage::Vertex].is_none());
        if dirty.intersects(keys::FIXED_VERTEX_SOURCES) {
            let primitives = treatment.pixels == PixelSource::Off;
            key.vertex = if fixed_vertex && primitives {
                keys::fixed_vertex(state, self.texture_matrices)
            } else {
                FixedVertexKey::default()
            };
            key.plain_inputs = if primitives { keys::plain_inputs(state) } else { 0 };
            let fixed_tail = stages[Stage::Fragment].is_none_or(StageCode::follows_fixed_units);
            key.fragment.fog = if fixed_tail { keys::fog_mode(state) } else { FogMode::Off };
            key.fragment.color_sum =
                stages[Stage::Fragment].is_none() && keys::color_sum(state, treatment, state.has_vertex_program());
        }
        if dirty.intersects(keys::RASTER_SOURCES) {
            key.raster = keys::raster(state, treatment, &self.target, fixed_vertex, self.features);
            key.raster.logic_op = logic_op;
            key.piece = keys::piece(state, treatment, &self.target);
            (key.pixels, key.capture) = (treatment.pixels, treatment.capture);
        }
        if dirty.intersects(textures::SOURCES) {
            self.textures.find(state, batch, stages, key)?;
        }

        let same_variant = batch.variant().is_some_and(|variant| variant.is_for(&self.stages, key));
        if !same_variant {
            let variant = self.variants.variant(&self.stages, key);
            let observes = variant.observes;
            batch.set_variant(variant)?;
            self.observes = observes;
        }
        if !same_variant || dirty.intersects(textures::SOURCES) {
            self.textures.bind(state, batch)?;
        }
        Ok(())
    }

    /// Whether the prepared draw captures its own vertices. A device may do that for a strip in any order that keeps
    /// the winding, so it is given a list.
    #[inline]
    pub fn lists_captured(&self) -> bool {
        self.treatment.capture != Capture::Off && self.stages[Stage::Geometry].is_none()
    }

    /// Where lists of `mode` must put the provoking vertex, for the prepared draw.
    #[inline]
    pub fn order(&self, state: &State, mode: Mode) -> Order {
        let lighting = state.lighting();
        match lighting.provoking {
            Provoking::First => Order::First,
            Provoking::Last if self.lists_captured() => Order::Last,
            Provoking::Last if self.features.contains(Features::PROVOKING_LAST) => Order::Last,
            Provoking::Last if lighting.shade_model == ShadeModel::Flat => Order::LastToFirst,
            Provoking::Last if self.observes.contains(Observed::FLAT_VARYINGS) => Order::LastToFirst,
            // Quads split along the same diagonal on every device.
            Provoking::Last if matches!(mode, Mode::Quads | Mode::QuadStrip) => Order::LastToFirst,
            Provoking::Last => Order::First,
        }
    }
}

fn apply<T: PartialEq>(
    batch: &mut Batch,
    applied: &mut Option<T>,
    new: T,
    set: impl FnOnce(&mut Recorder, &T),
) -> Result {
    if applied.as_ref() != Some(&new) {
        set(batch.interrupted()?, &new);
        *applied = Some(new);
    }
    Ok(())
}
