//! Keeps an interpreter of the vertex stage in step with the state.

use translator::{
    Border, FixedVertexKey, GroupOutputs, Key, LANES, SamplerBinding, Stage, StageCode, VertexInterpreter,
    VertexOutputs, Wanted,
};

use crate::draw::batch::Batch;
use crate::draw::setup::{keys, textures};
use crate::draw::values::Values;
use crate::draw::vertices::Trimmed;
use crate::error::Result;
use crate::objects::{DrawTarget, Readers, Sampling, Texture};
use crate::state::{Attributes, Dirty, State, Switch};

/// Text is often placed with and without lighting by turns, so a few interpreters are kept.
const KEPT: usize = 8;

/// What the vertex stage takes from drawing: the framebuffer's kind, and a way to read textures.
pub type Drawing<'a> = (&'a DrawTarget, &'a mut Batch);

#[derive(Default)]
pub struct Processor {
    /// What has changed since the first of `stages` was prepared.
    pub stale: Dirty,
    /// `gl_InstanceIDARB`.
    pub instance: u32,
    /// Whether the first of `stages` was made from a stage that has samplers.
    has_samplers: bool,
    /// The last used first.
    stages: Vec<PreparedStage>,
}

pub struct PreparedStage {
    /// The stage's id, or 0 for fixed function.
    identity: (u128, Key, Wanted),
    interpreter: VertexInterpreter,
}

impl Processor {
    /// Whether [`Self::prepare`] would change nothing.
    #[inline]
    pub fn is_prepared(&self, state: &State, wanted: Wanted) -> bool {
        let Some(stage) = self.stages.first() else { return false };
        // Only a program's material can follow the current colour. Fixed function takes that from each vertex.
        let follows_color = !stage.is_fixed_function() && state.is_on(Switch::ColorMaterial);
        let unread = Dirty::ARRAYS | if follows_color { Dirty::empty() } else { Dirty::CURRENT };
        (self.stale - unread).is_empty() && (stage.identity.2, stage.interpreter.instance) == (wanted, self.instance)
    }

    /// What [`Self::prepare`] last gave.
    #[inline]
    pub fn prepared(&mut self) -> Option<&mut PreparedStage> {
        self.stages.first_mut()
    }

    pub fn prepare(&mut self, state: &State, (target, batch): Drawing, wanted: Wanted) -> Result<&mut PreparedStage> {
        if !self.is_prepared(state, wanted) {
            let outdated = self.stages.first().is_none_or(|stage| stage.identity.2 != wanted);
            let textures = if self.has_samplers { textures::SOURCES } else { Dirty::empty() };
            if outdated || self.stale.intersects(keys::FIXED_VERTEX_SOURCES | Dirty::FRAMEBUFFER | textures) {
                self.choose(state, (target, batch), wanted)?;
            }
            let (values, interpreter) = (
                Values { state, numbering: Default::default(), target, sampler: &|_, _| [0.0; 4] },
                &mut self.stages[0].interpreter,
            );
            interpreter.set_values(|block, out| values.write((Stage::Vertex, Readers::UNIFORMS), block, out));
            (interpreter.instance, self.stale) = (self.instance, Dirty::empty());
        }
        Ok(&mut self.stages[0])
    }

    fn choose(&mut self, state: &State, (target, batch): Drawing, wanted: Wanted) -> Result {
        let stage = state.programs().stages(state.enables())?[Stage::Vertex].take();
        let mut key = Key {
            vertex: if stage.is_none() {
                keys::fixed_vertex(state, keys::texture_matrices(state))
            } else {
                FixedVertexKey::default()
            },
            raster: keys::vertex_outputs(state, stage.is_none(), target.float_color),
            ..Key::default()
        };
        let samplers = stage.as_deref().map_or(&[][..], StageCode::samplers);
        let fetches_levels = stage.as_deref().is_some_and(StageCode::fetches_levels);
        self.has_samplers = !samplers.is_empty();
        for (binding, key) in samplers.iter().zip(&mut key.samplers[Stage::Vertex]) {
            if !binding.target.is_filtered() {
                key.border = Border::Host;
            }
            let Some((texture, sampling)) = texture_at(state, binding, fetches_levels) else { continue };
            key.compare = texture.sampled(&mut batch.ahead(), sampling)?.map_or(0, |sampled| sampled.key.compare);
        }
        let identity = (stage.as_deref().map_or(0, StageCode::id), key, wanted);
        match self.stages.iter().position(|prepared| prepared.identity == identity) {
            Some(place) => self.stages[..=place].rotate_right(1),
            None => {
                let interpreter = VertexInterpreter::new(stage.as_deref(), &key, wanted);
                self.stages.truncate(KEPT - 1);
                self.stages.insert(0, PreparedStage { identity, interpreter });
            }
        }
        let interpreter = &mut self.stages[0].interpreter;
        let on_host = |binding| match texture_at(state, binding, fetches_levels) {
            Some((texture, sampling)) => {
                texture.follow_palette(batch.flushed()?, state.overriding_palette())?;
                texture.on_host(batch.flushed()?, sampling)
            }
            None => Ok(None),
        };
        interpreter.textures = interpreter.samplers().iter().map(on_host).collect::<Result<_>>()?;
        Ok(())
    }
}

fn texture_at<'a>(state: &'a State, binding: &SamplerBinding, fetches_levels: bool) -> Option<(&'a Texture, Sampling)> {
    let unit = textures::unit_of(state, binding)?;
    Some((
        state.texture_units().texture(unit, binding.target),
        Sampling { fetches_levels, ..textures::sampling(state, unit, binding.shadow, binding.scalar) },
    ))
}

impl PreparedStage {
    pub fn is_fixed_function(&self) -> bool {
        self.identity.0 == 0
    }

    pub fn inputs(&self) -> u32 {
        self.interpreter.inputs
    }

    /// Processes the distinct vertices from `first` on, as many as a group has.
    #[inline]
    pub fn run_group(&mut self, vertices: &Trimmed, first: usize, current: &Attributes, out: &mut GroupOutputs) {
        let fetch = |slot, component, lanes: &mut [f32]| vertices.fetch(first, (slot, component), current, lanes);
        self.interpreter.run_group(LANES.min(vertices.distinct() - first), fetch, out);
    }

    /// The same, for transform feedback.
    pub fn capture_group(&mut self, vertices: &Trimmed, first: usize, current: &Attributes, out: &mut Vec<u32>) {
        let fetch = |slot, component, lanes: &mut [f32]| vertices.fetch(first, (slot, component), current, lanes);
        self.interpreter.capture_group(LANES.min(vertices.distinct() - first), fetch, out);
    }

    pub fn run(&mut self, attributes: &Attributes) -> VertexOutputs {
        self.interpreter.run(attributes)
    }
}
