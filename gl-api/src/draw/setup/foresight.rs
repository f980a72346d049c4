//! Guessing the variant that a newly linked program will be drawn with, so that it can be compiled ahead.
//!
//! The guess is the state of the moment, filled triangles, and textures that need nothing from the shader. The backend
//! knows each stage by its code, so a wrong guess costs only the stage that the difference reaches.

use translator::{DepthChannel, SamplerKey, Stage};
use vk_backend::{Cull, Device, Features};

use super::{Setup, Treatment, keys};
use crate::draw::variants::{Variant, blank_key};
use crate::draw::vertices::Class;
use crate::objects::Stages;
use crate::state::State;

/// The initial `GL_DEPTH_TEXTURE_MODE`.
const LUMINANCE: [DepthChannel; 4] =
    [DepthChannel::Result, DepthChannel::Result, DepthChannel::Result, DepthChannel::One];

impl Setup {
    pub fn foresee(&self, state: &State, stages: &Stages, device: &Device) {
        if !self.features.contains(Features::PIPELINE_LIBRARIES) {
            return;
        }
        let (mut key, vertex) = (blank_key(device.capabilities()), &stages[Stage::Vertex]);
        let geometry = stages[Stage::Geometry].as_ref().and_then(|stage| stage.geometry());
        key.plain_inputs = keys::plain_inputs(state);
        key.raster = keys::raster(
            state,
            Treatment::device(geometry.map_or(Class::Polygons, |layout| layout.output.into()), Cull::None),
            &self.target,
            vertex.is_none(),
            self.features,
        );
        if vertex.is_none() {
            key.vertex = keys::fixed_vertex(state, keys::texture_matrices(state));
        }
        if let Some(fragment) = &stages[Stage::Fragment] {
            // Several outputs mean a framebuffer that is seldom bound yet.
            (key.raster.extra_draw_buffers, key.raster.absent_draw_buffers) = (fragment.last_draw_buffer(), 0);
            key.raster.integer_draw_buffers = fragment.integer_draw_buffers();
        }
        for (stage, keys) in stages.values().zip(key.samplers.values_mut()) {
            let samplers = stage.iter().flat_map(|stage| stage.samplers()).zip(keys);
            samplers
                .filter(|(sampler, _)| sampler.shadow)
                .for_each(|(_, key)| key.compare = SamplerKey::comparing(LUMINANCE));
        }
        // Any fault is for the draw to report.
        if let Ok(program) = Variant::get(stages, &key).program(device) {
            program.prepare(device);
        }
    }
}
