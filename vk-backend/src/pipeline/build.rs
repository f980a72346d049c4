//! Creating the pipeline for a key, or a part of one.

use ash::vk;

use super::Workshop;
use super::key::{LineMode, PipelineKey, RasterRules, Tests, full_mask_if};
use super::render_pass::Operations;
use super::shaders::{Shaders, library_part, stage_flag};
use crate::capabilities::Features;
use crate::error::Result;
use crate::format::{Aspects, Format};
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::state::StencilFace;

pub(super) type Parts = vk::GraphicsPipelineLibraryFlagsEXT;

impl Workshop {
    pub fn build(&self, shaders: &Shaders, key: &PipelineKey) -> Result<Owned<vk::Pipeline>> {
        self.build_parts(shaders, key, None)
    }

    /// A library of just `part`, or else the whole pipeline.
    pub(super) fn build_parts(
        &self,
        shaders: &Shaders,
        key: &PipelineKey,
        part: Option<Parts>,
    ) -> Result<Owned<vk::Pipeline>> {
        let has = |wanted| part.is_none_or(|part| part == wanted);
        let runs = |stage: &shaders::Stage| stage.precedes_rasterization() || !shaders.layout.captures;
        let modules = shaders.stages().filter(runs).filter(|&stage| has(library_part(stage.half())));
        let modules = modules.map(|stage| Ok((stage_flag(stage), shaders.module(&self.gpu, stage)?)));
        let modules = modules.collect::<Result<Vec<_>>>()?;
        let stage = |(flag, module): &(_, Owned<_>)| {
            vk::PipelineShaderStageCreateInfo::default().stage(*flag).module(module.raw()).name(c"main")
        };
        let stages: Vec<_> = modules.iter().map(stage).collect();
        let dynamic = dynamic_states(&self.gpu, key);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let mut info = vk::GraphicsPipelineCreateInfo::default().dynamic_state(&dynamic);
        if !stages.is_empty() {
            info = info.stages(&stages).layout(self.layouts.pipeline(shaders.layout.texture_counts())?);
        }

        let mut vertex_input = VertexInput::new(key);
        let vertex_input = vertex_input.info();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(key.raster.topology.to_vk())
            .primitive_restart_enable(key.raster.restart);
        if has(Parts::VERTEX_INPUT_INTERFACE) {
            info = info.vertex_input_state(&vertex_input).input_assembly_state(&assembly);
        }

        let mut clip = vk::PipelineViewportDepthClipControlCreateInfoEXT::default()
            .negative_one_to_one(!shaders.layout.has_unsigned_depth);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let viewport = if self.gpu.has(Features::SIGNED_CLIP_DEPTH) { viewport.push_next(&mut clip) } else { viewport };
        let mut raster_extensions = Default::default();
        let raster = rasterization(key, &mut raster_extensions).rasterizer_discard_enable(shaders.layout.captures);
        if has(Parts::PRE_RASTERIZATION_SHADERS) {
            info = info.viewport_state(&viewport).rasterization_state(&raster);
        }

        let depth_stencil = depth_stencil(&key.tests.unwrap_or_default());
        if has(Parts::FRAGMENT_SHADER) {
            info = info.depth_stencil_state(&depth_stencil);
        }

        let sample_mask = [key.raster.sample_mask, u32::MAX];
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(key.formats.sample_count())
            .sample_mask(&sample_mask)
            .alpha_to_coverage_enable(key.raster.alpha_to_coverage)
            .alpha_to_one_enable(key.raster.alpha_to_one);
        let centres = vec![vk::SampleLocationEXT { x: 0.5, y: 0.5 }; key.formats.samples.into()];
        let mut locations = sample_locations(key, &centres);
        let multisample = if key.raster.centres_samples { multisample.push_next(&mut locations) } else { multisample };
        let attachments = blend_attachments(key);
        let blend = vk::PipelineColorBlendStateCreateInfo::default()
            .logic_op_enable(key.logic_op.is_some())
            .logic_op(key.logic_op.unwrap_or_default().to_vk())
            .attachments(&attachments);
        if has(Parts::FRAGMENT_OUTPUT_INTERFACE) {
            info = info.multisample_state(&multisample).color_blend_state(&blend);
        }

        let format = |format: Option<Format>| format.map_or(vk::Format::UNDEFINED, Format::to_vk);
        let with = |aspect| format(key.formats.depth_stencil.filter(|_| key.formats.has(aspect)));
        let colors = key.formats.colors.map(format);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors[..key.formats.color_slots()])
            .depth_attachment_format(with(Aspects::DEPTH))
            .stencil_attachment_format(with(Aspects::STENCIL));
        info = match self.gpu.has(Features::DYNAMIC_RENDERING) {
            true => info.push_next(&mut rendering),
            false => info.render_pass(self.render_passes.get(key.formats, Operations::default())?),
        };
        let mut library = vk::GraphicsPipelineLibraryCreateInfoEXT::default().flags(part.unwrap_or_default());
        if part.is_some() {
            info = info.flags(vk::PipelineCreateFlags::LIBRARY_KHR).push_next(&mut library);
        }
        // SAFETY: a key uses only enabled features, and `Program::new`'s caller vouched for the shaders.
        self.cache.adding(|cache| unsafe { self.create(&info, cache) })
    }

    /// # Safety
    /// `info` is valid.
    pub(super) unsafe fn create(
        &self,
        info: &vk::GraphicsPipelineCreateInfo<'_>,
        cache: vk::PipelineCache,
    ) -> Result<Owned<vk::Pipeline>> {
        // SAFETY: the caller's promise.
        let created = unsafe { self.gpu.raw.create_graphics_pipelines(cache, std::slice::from_ref(info), None) };
        Owned::new(&self.gpu, created.map(|pipelines| pipelines[0]).map_err(|(_, result)| result))
    }
}

fn sample_locations<'a>(
    key: &PipelineKey,
    locations: &'a [vk::SampleLocationEXT],
) -> vk::PipelineSampleLocationsStateCreateInfoEXT<'a> {
    let info = vk::SampleLocationsInfoEXT::default()
        .sample_locations_per_pixel(key.formats.sample_count())
        .sample_location_grid_size(vk::Extent2D { width: 1, height: 1 })
        .sample_locations(locations);
    vk::PipelineSampleLocationsStateCreateInfoEXT::default().sample_locations_enable(true).sample_locations_info(info)
}

#[derive(Default)]
struct VertexInput<'a> {
    attributes: Vec<vk::VertexInputAttributeDescription>,
    bindings: Vec<vk::VertexInputBindingDescription>,
    divisors: Vec<vk::VertexInputBindingDivisorDescriptionEXT>,
    divisor_info: vk::PipelineVertexInputDivisorStateCreateInfoEXT<'a>,
}

impl<'a> VertexInput<'a> {
    fn new(key: &PipelineKey) -> Self {
        let Some(layout) = &key.vertex_layout else { return Self::default() };
        let divided = layout.vk_bindings().filter(|&(_, divisor)| divisor > 1);
        let divisors = divided
            .map(|(each, divisor)| vk::VertexInputBindingDivisorDescriptionEXT { binding: each.binding, divisor });
        Self {
            attributes: layout.vk_attributes().collect(),
            bindings: layout.vk_bindings().map(|(binding, _)| binding).collect(),
            divisors: divisors.collect(),
            divisor_info: Default::default(),
        }
    }

    fn info(&'a mut self) -> vk::PipelineVertexInputStateCreateInfo<'a> {
        let info = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_attribute_descriptions(&self.attributes)
            .vertex_binding_descriptions(&self.bindings);
        self.divisor_info = self.divisor_info.vertex_binding_divisors(&self.divisors);
        if self.divisors.is_empty() { info } else { info.push_next(&mut self.divisor_info) }
    }
}

type RasterExtensions = (
    vk::PipelineRasterizationLineStateCreateInfoEXT<'static>,
    vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT<'static>,
);

fn rasterization<'a>(
    key: &PipelineKey,
    (lines, provoking): &'a mut RasterExtensions,
) -> vk::PipelineRasterizationStateCreateInfo<'a> {
    let RasterRules { polygon_mode, depth_bias, depth_clamp, line_mode, line_stipple, provoking_last } =
        key.rules.unwrap_or_default();
    let facing = key.facing.unwrap_or_default();
    let mut info = vk::PipelineRasterizationStateCreateInfo::default()
        .cull_mode(facing.cull.to_vk())
        .front_face(facing.front_face.to_vk())
        .polygon_mode(polygon_mode.to_vk())
        .depth_bias_enable(depth_bias)
        .depth_clamp_enable(depth_clamp)
        .line_width(1.0);
    if line_mode != LineMode::Native {
        *lines =
            lines.line_rasterization_mode(line_mode.to_vk()).stippled_line_enable(line_stipple).line_stipple_factor(1);
        info = info.push_next(lines);
    }
    if provoking_last {
        provoking.provoking_vertex_mode = vk::ProvokingVertexModeEXT::LAST_VERTEX;
        info = info.push_next(provoking);
    }
    info
}

fn depth_stencil(tests: &Tests) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let [front, back] = tests.stencil.unwrap_or_default().map(|face: StencilFace| {
        vk::StencilOpState::default()
            .compare_op(face.compare.to_vk())
            .fail_op(face.fail.to_vk())
            .depth_fail_op(face.depth_fail.to_vk())
            .pass_op(face.pass.to_vk())
    });
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(tests.depth.compare.is_some())
        .depth_compare_op(tests.depth.compare.unwrap_or_default().to_vk())
        .depth_write_enable(tests.depth.write)
        .depth_bounds_test_enable(tests.is_bounded)
        .stencil_test_enable(tests.stencil.is_some())
        .front(front)
        .back(back)
}

fn blend_attachments(key: &PipelineKey) -> Vec<vk::PipelineColorBlendAttachmentState> {
    // Some drivers read the write mask even when it is dynamic, to drop unused outputs.
    let mask = |slot| vk::ColorComponentFlags::from_raw(full_mask_if(key.written_colors, slot).into());
    let placeholder = |slot| vk::PipelineColorBlendAttachmentState::default().color_write_mask(mask(slot));
    key.blend.map_or_else(
        || (0..key.formats.color_slots()).map(placeholder).collect(),
        |blend| blend.attachments().collect(),
    )
}

fn dynamic_states(gpu: &Gpu, key: &PipelineKey) -> Vec<vk::DynamicState> {
    use vk::DynamicState as State;
    let is_rule = |features| key.rules.is_none() && gpu.capabilities.features.intersects(features);
    let groups: [(bool, &[State]); _] = [
        (true, &[State::VIEWPORT, State::SCISSOR, State::LINE_WIDTH, State::DEPTH_BIAS, State::BLEND_CONSTANTS]),
        (true, &[State::STENCIL_REFERENCE, State::STENCIL_COMPARE_MASK, State::STENCIL_WRITE_MASK]),
        (key.rules.is_some_and(|rules| rules.line_stipple), &[State::LINE_STIPPLE_EXT]),
        (key.rules.is_none(), &[State::DEPTH_BIAS_ENABLE, State::POLYGON_MODE_EXT, State::DEPTH_CLAMP_ENABLE_EXT]),
        (is_rule(Features::LINE_MODES), &[State::LINE_RASTERIZATION_MODE_EXT]),
        (is_rule(Features::STIPPLED_LINES), &[State::LINE_STIPPLE_ENABLE_EXT, State::LINE_STIPPLE_EXT]),
        (is_rule(Features::PROVOKING_LAST), &[State::PROVOKING_VERTEX_MODE_EXT]),
        (key.facing.is_none(), &[State::CULL_MODE, State::FRONT_FACE, State::PRIMITIVE_TOPOLOGY]),
        (key.tests.is_none(), &[State::DEPTH_TEST_ENABLE, State::DEPTH_COMPARE_OP, State::DEPTH_WRITE_ENABLE]),
        (gpu.has(Features::DEPTH_BOUNDS), &[State::DEPTH_BOUNDS]),
        (key.tests.is_none() && gpu.has(Features::DEPTH_BOUNDS), &[State::DEPTH_BOUNDS_TEST_ENABLE]),
        (key.tests.is_none(), &[State::STENCIL_TEST_ENABLE, State::STENCIL_OP]),
        (
            key.blend.is_none(),
            &[State::COLOR_BLEND_ENABLE_EXT, State::COLOR_BLEND_EQUATION_EXT, State::COLOR_WRITE_MASK_EXT],
        ),
        (key.vertex_layout.is_none(), &[State::VERTEX_INPUT_EXT]),
    ];
    groups.into_iter().filter(|&(dynamic, _)| dynamic).flat_map(|(_, states)| states).copied().collect()
}
