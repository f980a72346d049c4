//! Turning the state that changed since the last draw into commands.

use std::sync::Arc;

use ash::vk;
use shaders::layout::TextureCounts;

use super::state::{Dirty, update};
use super::texture_sets::{Texture, sampling};
use crate::capabilities::Features;
use crate::counters::PassBreak;
use crate::error::{Error, Result, require};
use crate::pipeline::key::{BlendKey, DepthTest, Facing, PipelineKey, RasterKey, RasterRules, Tests};
use crate::recorder::Recorder;
use crate::recorder::rings::records::BoundRecords;
use crate::recorder::schedule::Schedule;
use crate::recorder::schedule::command::Command;
use crate::recorder::schedule::dynamic::Dynamic;
use crate::resource::image::Image;
use crate::resource::target::Target;
use crate::resource::view::ImageView;
use crate::state::{DepthBias, IndexType, LineStipple, Rect, StencilFace, Topology, unit_range};

/// The size of the target of draws that capture.
const NOWHERE: [u32; 2] = [1, 1];

/// What the commands of the open pass have bound so far. `None` and null are nothing yet.
#[derive(Default)]
pub(crate) struct Bound {
    pass: u64,
    key: PipelineKey,
    /// Whether `pipeline` was found for `key` and the current program.
    key_is_bound: bool,
    pipeline: vk::Pipeline,
    pub records: BoundRecords,
    texture_set: vk::DescriptorSet,
    /// How many textures of the current state are in `texture_set`.
    textures: Option<TextureCounts>,
    index_buffer: Option<(vk::Buffer, IndexType)>,
    viewport: Option<([f32; 4], [f32; 2])>,
    scissor: Option<Rect>,
    line_width: Option<f32>,
    line_stipple: Option<LineStipple>,
    depth_bias: Option<DepthBias>,
    blend_constant: Option<[f32; 4]>,
    stencil_values: Option<[StencilFace; 2]>,
    topology: Option<Topology>,
    rules: Option<RasterRules>,
    facing: Option<Facing>,
    depth_test: Option<DepthTest>,
    depth_bounds: Option<Option<[f32; 2]>>,
    stencil_test: Option<Option<[StencilFace; 2]>>,
    blend: Option<BlendKey>,
    /// Its address, which the command that set it keeps from being used again.
    vertex_layout: usize,
}

/// Notes that `value` is bound, and returns it if it was not already.
#[inline]
fn fresh<T: PartialEq + Clone>(bound: &mut Option<T>, value: T) -> Option<T> {
    (bound.as_ref() != Some(&value)).then(|| bound.insert(value).clone())
}

/// Makes dynamic state `$variant` equal to `$value`, which `self.bound.$field` remembers.
macro_rules! set_dynamic {
    ($self:ident.$field:ident, $variant:ident, $value:expr) => {
        let value = $value;
        if let Some(value) = fresh(&mut $self.bound.$field, value) {
            $self.schedule.pass.commands.set(Dynamic::$variant(value));
        }
    };
}

impl Recorder {
    /// Brings the pass up to date. False if a draw could touch no pixel.
    #[inline]
    pub(crate) fn prepare(&mut self) -> Result<bool> {
        if self.is_prepared() { Ok(true) } else { self.bind_changes() }
    }

    #[inline]
    pub(crate) fn is_prepared(&self) -> bool {
        self.dirty.is_empty() && self.bound.pass == self.schedule.pass.serial
    }

    fn bind_changes(&mut self) -> Result<bool> {
        if self.schedule.pass.capturing.is_some() {
            self.settle_capture();
        }
        let in_pass = self.bound.pass == self.schedule.pass.serial && !self.dirty.contains(Dirty::TARGET);
        if !in_pass && !self.enter_pass()? {
            return Ok(false);
        }
        // These two may end the pass, so they come before anything else is bound in it.
        if self.dirty.contains(Dirty::RASTER) {
            self.settle_provoking_vertex()?;
        }
        if self.dirty.intersects(Dirty::TEXTURES | Dirty::PROGRAM) {
            self.bind_textures()?;
        }
        if self.dirty.contains(Dirty::VIEWPORT) && !self.bind_viewport() {
            return Ok(false);
        }
        if self.dirty.intersects(Dirty::PROGRAM | Dirty::VERTEX_LAYOUT | Dirty::RASTER | Dirty::TESTS | Dirty::BLEND) {
            self.bind_pipeline()?;
        }
        if self.dirty.contains(Dirty::VERTICES) {
            self.bind_vertices()?;
        }
        if self.dirty.contains(Dirty::RECORDS) {
            self.bind_records();
        }
        if self.dirty.contains(Dirty::QUERY) {
            self.bind_occlusion_query()?;
        }
        if self.dirty.contains(Dirty::CAPTURE) && self.state.captures() {
            self.begin_capture()?;
        }
        self.dirty = Dirty::empty();
        Ok(true)
    }

    /// Opens a pass on the target if need be, and forgets what was bound in any other.
    fn enter_pass(&mut self) -> Result<bool> {
        let nowhere = self.state.captures().then(|| Target { bare_size: NOWHERE, ..Target::default() });
        if nowhere.is_some() {
            self.schedule.end_pass(PassBreak::TargetChanged);
        }
        if !self.schedule.enter_pass(nowhere.as_ref().unwrap_or(&self.state.target))? {
            return Ok(false);
        }
        let pass = &self.schedule.pass;
        if self.bound.pass != pass.serial {
            let key = PipelineKey { formats: pass.formats, ..PipelineKey::default() };
            self.bound = Bound { pass: pass.serial, key, ..Bound::default() };
            self.dirty = Dirty::all();
        }
        Ok(true)
    }

    fn settle_provoking_vertex(&mut self) -> Result<()> {
        let gpu = self.schedule.device.gpu();
        if gpu.traits.mixes_provoking_vertex || !gpu.has(Features::PROVOKING_LAST) {
            return Ok(());
        }
        let last = self.state.raster.provoking_last;
        if self.schedule.pass.provoking_last == Some(!last) {
            self.schedule.end_pass(PassBreak::ProvokingVertex);
            self.enter_pass()?;
        }
        self.schedule.pass.provoking_last = Some(last);
        Ok(())
    }

    fn bind_textures(&mut self) -> Result<()> {
        let count = self.state.program.as_ref().ok_or(Error::Misuse("no program is set"))?.layout().texture_counts();
        if self.dirty.contains(Dirty::TEXTURES) {
            self.bound.textures = None;
        }
        if count.total() == 0 || self.bound.textures == Some(count) {
            return Ok(());
        }
        let textures = self.state.textures.get(..count.total()).ok_or(Error::Misuse("too few textures are set"))?;
        let set = match self.texture_sets.get(&mut self.schedule, textures, count)? {
            Some(set) => set,
            None => self.copy_attached_textures(count)?,
        };
        if update(&mut self.bound.texture_set, &set) {
            // The first binding of a lower set would disturb this one.
            self.bind_records();
            let layout = self.device().workshop().layouts.pipeline(count)?;
            self.schedule.pass.commands.push(Command::Textures(layout, set));
        }
        self.bound.textures = Some(count);
        Ok(())
    }

    /// Vulkan forbids sampling what a pass writes, so this makes a set in which copies stand for such textures.
    #[cold]
    fn copy_attached_textures(&mut self, count: TextureCounts) -> Result<vk::DescriptorSet> {
        let mut textures: Vec<Texture> = self.state.textures[..count.total()].to_vec();
        let attached =
            textures.iter_mut().map(|(view, _)| view).filter(|view| self.schedule.pass.uses.conflicts(&sampling(view)));
        let attached: Vec<_> = attached.collect();
        self.schedule.end_pass(PassBreak::Feedback);
        for view in attached {
            let (image, desc) = (view.image(), view.desc());
            let copy = Image::new(self.device(), image.desc())?;
            for level in desc.base_level..desc.base_level + desc.levels {
                self.copy(image, image.region(level), &copy, level, [0; 3])?;
            }
            *view = ImageView::new(&copy, desc)?;
        }
        self.enter_pass()?;
        self.settle_provoking_vertex()?;
        Ok(self.texture_sets.get(&mut self.schedule, &textures, count)?.expect("no copy is attached"))
    }

    /// False if the viewport or the scissor is empty.
    fn bind_viewport(&mut self) -> bool {
        let (limits, viewport) = (&self.schedule.device.capabilities().limits, &self.state.viewport);
        let (Rect { x, y, width, height }, scissor) =
            if self.state.captures() { (Rect::of_size(NOWHERE), None) } else { (viewport.rect, self.state.scissor) };
        let Some(scissor) = self.schedule.pass.area.scissored(scissor).filter(|_| width > 0 && height > 0) else {
            return false;
        };
        let [low, high] = limits.viewport_bounds;
        let [width, height] = [width, height].map(|side| side.min(limits.target_size) as f32);
        let rect = [(x as f32).min(high - width).max(low), (y as f32).min(high - height).max(low), width, height];
        if let Some((rect, depth)) = fresh(&mut self.bound.viewport, (rect, viewport.depth.map(unit_range))) {
            self.schedule.pass.commands.set(Dynamic::Viewport(rect, depth));
        }
        if let Some(scissor) = fresh(&mut self.bound.scissor, scissor) {
            self.schedule.pass.commands.set(Dynamic::Scissor(scissor.to_vk()));
        }
        true
    }

    /// Each part of the state is either set dynamically or put in the key, as the device allows.
    fn bind_pipeline(&mut self) -> Result<()> {
        self.bound.key_is_bound &= !self.dirty.contains(Dirty::PROGRAM);
        if self.dirty.contains(Dirty::VERTEX_LAYOUT) {
            self.bind_vertex_layout()?;
        }
        if self.dirty.contains(Dirty::RASTER) {
            self.bind_raster();
        }
        if self.dirty.contains(Dirty::TESTS) {
            self.bind_tests();
        }
        if self.dirty.contains(Dirty::BLEND) {
            self.bind_blend();
        }
        if !self.bound.key_is_bound {
            self.bind_key()?;
        }
        let has_pattern = self.bound.key.rules.map_or(self.has(Features::STIPPLED_LINES), |rules| rules.line_stipple);
        if has_pattern {
            let stipple = self.state.raster.line_stipple.or(self.bound.line_stipple).unwrap_or(LineStipple::SOLID);
            set_dynamic!(self.line_stipple, LineStipple, stipple);
        }
        Ok(())
    }

    fn bind_key(&mut self) -> Result<()> {
        let program = self.state.program.as_ref().ok_or(Error::Misuse("no program is set"))?;
        self.schedule.submission.keep(program);
        self.schedule.pass.samples_in_vertices |= program.layout().samples_before_rasterization();
        let Schedule { device, submission, counters, .. } = &mut self.schedule;
        let key = &self.bound.key;
        let pipeline = self.pipelines.get(program, key, || program.pipeline(device, key, submission.id, counters))?;
        if update(&mut self.bound.pipeline, &pipeline) {
            self.schedule.pass.commands.push(Command::Pipeline(pipeline));
            self.schedule.counters.pipeline_binds += 1;
            // A pipeline without stipple overwrites the pattern.
            self.bound.line_stipple.take_if(|_| self.bound.key.rules.is_some());
        }
        self.bound.key_is_bound = true;
        Ok(())
    }

    fn has(&self, feature: Features) -> bool {
        self.device().capabilities().has(feature)
    }

    fn set_key<T: PartialEq + Clone>(&mut self, part: impl FnOnce(&mut PipelineKey) -> &mut T, value: T) {
        self.bound.key_is_bound &= !update(part(&mut self.bound.key), &value);
    }

    fn bind_vertex_layout(&mut self) -> Result<()> {
        let layout = self.state.vertex_layout.as_ref();
        let layout = layout.ok_or(Error::Misuse("no vertex layout that the device can fetch is set"))?;
        if !self.has(Features::DYNAMIC_VERTEX_LAYOUT) {
            let layout = Some(layout.clone());
            self.set_key(|key| &mut key.vertex_layout, layout);
        } else if update(&mut self.bound.vertex_layout, &Arc::as_ptr(layout).addr()) {
            self.schedule.pass.commands.set(Dynamic::VertexLayout(layout.clone()));
        }
        Ok(())
    }

    fn bind_raster(&mut self) {
        let (capabilities, mut raster, topology) =
            (self.schedule.device.capabilities(), self.state.raster, self.state.topology);
        // Vulkan wants an alpha to take the coverage from.
        raster.alpha_to_coverage &= self.state.written_colors() & 1 != 0;
        let (key, rules) = RasterKey::new(
            capabilities.features,
            &raster,
            topology,
            self.state.restart,
            self.state.emits,
            self.bound.key.formats.samples,
        );
        let [thinnest, widest] = capabilities.limits.line_width;
        set_dynamic!(self.line_width, LineWidth, raster.line_width.max(thinnest).min(widest));
        set_dynamic!(self.depth_bias, DepthBias, raster.depth_bias.or(self.bound.depth_bias).unwrap_or_default());
        self.set_key(|key| &mut key.raster, key);
        if self.has(Features::DYNAMIC_RASTER) {
            set_dynamic!(self.rules, Rules, rules);
        } else {
            self.set_key(|key| &mut key.rules, Some(rules));
        }
        let facing = Facing { cull: raster.cull, front_face: raster.front_face };
        if self.has(Features::DYNAMIC_STATE) {
            set_dynamic!(self.topology, Topology, topology);
            set_dynamic!(self.facing, Facing, facing);
        } else {
            self.set_key(|key| &mut key.facing, Some(facing));
        }
    }

    fn bind_tests(&mut self) {
        let can_bound = self.has(Features::DEPTH_BOUNDS);
        let tests = Tests::new(&self.state.depth_stencil, &self.bound.key.formats, can_bound);
        if can_bound {
            let bounds = self.state.depth_stencil.depth_bounds.filter(|_| tests.is_bounded);
            set_dynamic!(self.depth_bounds, DepthBounds, bounds);
        }
        self.schedule.pass.touches_stencil |= tests.stencil.is_some();
        let values = self.state.depth_stencil.stencil.or(self.bound.stencil_values).unwrap_or_default();
        set_dynamic!(self.stencil_values, StencilValues, values);
        if self.has(Features::DYNAMIC_STATE) {
            set_dynamic!(self.depth_test, DepthTest, tests.depth);
            set_dynamic!(self.stencil_test, StencilTest, tests.stencil);
        } else {
            self.set_key(|key| &mut key.tests, Some(tests));
        }
    }

    fn bind_blend(&mut self) {
        let written = self.state.written_colors();
        self.set_key(|key| &mut key.written_colors, written);
        let blend = BlendKey::new(self.device().capabilities(), &self.state.blend, &self.bound.key.formats, written);
        set_dynamic!(self.blend_constant, BlendConstant, self.state.blend.constant);
        let logic_op = self.state.blend.logic_op.filter(|_| self.has(Features::LOGIC_OP));
        self.set_key(|key| &mut key.logic_op, logic_op);
        if self.has(Features::DYNAMIC_BLEND) {
            set_dynamic!(self.blend, Blend, blend);
        } else {
            self.set_key(|key| &mut key.blend, Some(blend));
        }
    }

    fn bind_vertices(&mut self) -> Result<()> {
        let count = self.state.vertex_layout.as_ref().map_or(0, |layout| layout.bindings.len());
        let inputs = self.state.vertex_buffers.get(..count).ok_or(Error::Misuse("too few vertex buffers are set"))?;
        require(inputs.iter().all(|input| input.raw != vk::Buffer::null()), "vertex buffers outlived their epoch")?;
        if count > 0 {
            self.schedule
                .pass
                .commands
                .bind_vertex_buffers(inputs.iter().map(|input| (input.raw, input.offset as u64)));
        }
        Ok(())
    }

    /// Returns the position of index 0. Buffers are bound whole, so that draws from one chunk share one binding.
    #[inline]
    pub(crate) fn bind_indices(&mut self, end: u32) -> Result<u32> {
        let (input, index_type) = (&self.state.index_buffer, self.state.index_type);
        let shift = index_type.size().trailing_zeros();
        let fits = end as usize <= input.size >> shift && input.offset.trailing_zeros() >= shift;
        require(fits, "indices are unset, misaligned or beyond the end of their buffer")?;
        if self.bound.index_buffer != Some((input.raw, index_type)) {
            let kind = match index_type {
                IndexType::U16 => vk::IndexType::UINT16,
                IndexType::U32 => vk::IndexType::UINT32,
                IndexType::U8 if self.has(Features::INDEX_U8) => vk::IndexType::UINT8_EXT,
                IndexType::U8 => return Err(Error::Unsupported("8-bit indices")),
            };
            self.schedule.pass.commands.push(Command::IndexBuffer(input.raw, kind));
            self.bound.index_buffer = Some((input.raw, index_type));
        }
        Ok((input.offset >> shift) as u32)
    }
}
