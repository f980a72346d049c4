//! Shader and program objects, which share one namespace.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use translator::limits::{COMBINED_SAMPLERS, DeviceLimits};
use translator::{Bindings, GeometryLayout, PerStage, Program, SamplerUnit, Shader, Stage, StageCode, limits};
use vk_backend::{Capabilities, Features};

use super::framebuffer::max_color_attachments;
use super::{Names, SharedVectors};
use crate::error::{Error, Result};
use crate::fallible;
use crate::refusal::Refusals;

/// The code of each stage. A missing vertex or fragment stage is fixed function.
pub type Stages = PerStage<Option<Arc<StageCode>>>;

/// What the device leaves of the limits on shaders.
pub fn shader_limits(device: &Capabilities) -> DeviceLimits {
    DeviceLimits {
        varyings: device.limits.varyings as usize,
        samplers: COMBINED_SAMPLERS.min(device.limits.samplers as usize),
        draw_buffers: max_color_attachments(device),
        has_second_source: device.has(Features::DUAL_SOURCE_BLEND),
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShaderSource {
    pub stage: Stage,
    pub strings: Vec<Vec<u8>>,
}

/// All that a program was linked from.
#[derive(Default, Serialize, Deserialize)]
pub struct Recipe {
    pub sources: Vec<Arc<ShaderSource>>,
    pub bindings: Bindings,
}

pub struct ShaderObject {
    pub stage: Stage,
    /// The strings of `glShaderSource`.
    pub sources: Vec<Vec<u8>>,
    /// What the last compile made, and from what, if it succeeded.
    pub compiled: Option<(Arc<Shader>, Arc<ShaderSource>)>,
    pub log: String,
    pub refusals: Refusals,
    pub delete_pending: bool,
    /// The number of programs that it is attached to.
    attachments: usize,
}

#[derive(Default)]
pub struct ProgramObject {
    /// What has been set for the next link.
    pub bindings: Bindings,
    /// What the last link made, if it succeeded.
    pub executable: Option<Arc<Executable>>,
    pub validated: bool,
    /// `GL_PROGRAM_BINARY_RETRIEVABLE_HINT`, and what it was at the last link. Every program has a binary anyway.
    pub wants_binary: bool,
    pub wanted_binary: bool,
    pub log: String,
    pub refusals: Refusals,
    pub delete_pending: bool,
    attached: Vec<u32>,
    usage: ProgramUsage,
}

/// Held by each context that uses a program, which keeps a deleted one alive.
#[derive(Clone, Default)]
pub struct ProgramUsage(Arc<()>);

impl ProgramUsage {
    /// Whether there is a clone of it.
    pub fn is_held(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

pub enum GlslObject {
    Shader(ShaderObject),
    Program(ProgramObject),
}

/// The shaders and programs of a share group.
#[derive(Default)]
pub struct GlslObjects {
    names: Names<GlslObject>,
    /// Deleted programs that a context was still using.
    lingering: Vec<u32>,
}

impl ShaderObject {
    pub fn new(stage: Stage) -> Self {
        Self {
            stage,
            sources: Vec::new(),
            compiled: None,
            log: String::new(),
            refusals: Refusals::default(),
            delete_pending: false,
            attachments: 0,
        }
    }

    pub fn source_to_compile(&self) -> Result<Arc<ShaderSource>> {
        self.ensure_room_for_source()?;
        Ok(Arc::new(ShaderSource { stage: self.stage, strings: self.sources.clone() }))
    }

    /// Fails unless the few copies of the source that compiling makes would fit in memory.
    pub fn ensure_room_for_source(&self) -> Result {
        let bytes: usize = self.sources.iter().map(|string| string.len() + size_of_val(string)).sum();
        fallible::ensure_room(bytes.saturating_mul(4))
    }
}

impl ProgramObject {
    pub fn attached(&self) -> &[u32] {
        &self.attached
    }

    pub fn usage(&self) -> ProgramUsage {
        self.usage.clone()
    }

    pub fn linked(&self) -> Result<&Arc<Executable>> {
        self.executable.as_ref().ok_or(Error::invalid_operation("the program has not been linked successfully"))
    }
}

impl GlslObjects {
    pub fn create(&mut self, object: GlslObject) -> Result<u32> {
        self.collect();
        self.names.add(object)
    }

    pub fn object(&mut self, name: u32) -> Result<&mut GlslObject> {
        self.names.get_mut(name).ok_or(Error::invalid_value("the name is neither a shader's nor a program's"))
    }

    pub fn shader(&mut self, name: u32) -> Result<&mut ShaderObject> {
        match self.object(name)? {
            GlslObject::Shader(shader) => Ok(shader),
            GlslObject::Program(_) => Err(Error::invalid_operation("the name is a program's, not a shader's")),
        }
    }

    pub fn program(&mut self, name: u32) -> Result<&mut ProgramObject> {
        match self.object(name)? {
            GlslObject::Program(program) => Ok(program),
            GlslObject::Shader(_) => Err(Error::invalid_operation("the name is a shader's, not a program's")),
        }
    }

    pub fn label(&mut self, name: u32, of_program: bool) -> Option<&mut Vec<u8>> {
        let is_program = matches!(self.names.get(name)?, GlslObject::Program(_));
        self.names.label(name).filter(|_| is_program == of_program)
    }

    pub fn attach(&mut self, program: u32, shader: u32) -> Result {
        if self.attachment(program, shader)?.is_some() {
            return Err(Error::invalid_operation("the shader is attached to the program already"));
        }
        self.program(program)?.attached.push(shader);
        self.shader(shader)?.attachments += 1;
        Ok(())
    }

    pub fn detach(&mut self, program: u32, shader: u32) -> Result {
        let place = self.attachment(program, shader)?;
        let place = place.ok_or(Error::invalid_operation("the shader is not attached to the program"))?;
        self.program(program)?.attached.remove(place);
        self.release(shader);
        Ok(())
    }

    fn attachment(&mut self, program: u32, shader: u32) -> Result<Option<usize>> {
        let place = self.program(program)?.attached.iter().position(|&attached| attached == shader);
        self.shader(shader).map(|_| place)
    }

    /// Ends one of a shader's attachments.
    fn release(&mut self, name: u32) {
        let Ok(shader) = self.shader(name) else { return };
        shader.attachments -= 1;
        if shader.delete_pending && shader.attachments == 0 {
            self.names.remove(name);
        }
    }

    /// Deletes an object now, or once it is no longer attached or in use.
    pub fn delete(&mut self, name: u32) -> Result {
        match self.object(name)? {
            GlslObject::Shader(shader) if shader.attachments > 0 => shader.delete_pending = true,
            GlslObject::Shader(_) => drop(self.names.remove(name)),
            GlslObject::Program(program) if program.delete_pending => {}
            GlslObject::Program(program) => {
                program.delete_pending = true;
                self.lingering.push(name);
                self.collect();
            }
        }
        Ok(())
    }

    /// Frees the deleted programs that are no longer in use.
    pub fn collect(&mut self) {
        for name in std::mem::take(&mut self.lingering) {
            if self.program(name).is_ok_and(|program| program.usage.is_held()) {
                self.lingering.push(name);
            } else if let Some(GlslObject::Program(program)) = self.names.remove(name) {
                program.attached.into_iter().for_each(|shader| self.release(shader));
            }
        }
    }
}

/// The result of one successful link, with the values of its uniforms.
pub struct Executable {
    pub program: Program,
    pub recipe: Recipe,
    pub uniforms: SharedVectors,
    pub geometry: Option<GeometryLayout>,
    /// Whether it has a geometry stage or reads `gl_PrimitiveID`, so that the CPU must not take primitives apart.
    pub sees_primitives: bool,
    /// By block. They are atomic for the reason that the uniforms are.
    block_bindings: Box<[AtomicUsize]>,
    /// Held by each transform feedback object that is capturing from it.
    pub captures: ProgramUsage,
}

impl Executable {
    pub fn new(program: Program, recipe: Recipe) -> Self {
        let geometry = program.stages[Stage::Geometry].as_deref().and_then(StageCode::geometry);
        let sees_primitives = geometry.is_some() || program.stages.values().flatten().any(|it| it.reads_primitive_id());
        let block_bindings = program.blocks.iter().map(|block| AtomicUsize::new(block.binding as usize)).collect();
        Self {
            uniforms: SharedVectors::new(&program.initial_storage),
            block_bindings,
            captures: ProgramUsage::default(),
            program,
            recipe,
            geometry,
            sees_primitives,
        }
    }

    #[inline]
    pub fn block_binding(&self, block: usize) -> usize {
        self.block_bindings[block].load(Relaxed)
    }

    /// Returns whether that changed anything.
    pub fn bind_block(&self, block: usize, binding: usize) -> bool {
        self.block_bindings[block].swap(binding, Relaxed) != binding
    }

    /// A texture unit that samplers of two types read, which GL forbids.
    pub fn contested_unit(&self) -> Option<usize> {
        let mut targets = [None; limits::COMBINED_SAMPLERS];
        self.program.stages.values().flatten().flat_map(|stage| stage.samplers()).find_map(|sampler| {
            let SamplerUnit::Uniform(entry) = sampler.unit else { return None };
            let unit = self.uniforms.get(entry as usize)[0] as usize;
            let ty = (sampler.target, sampler.scalar);
            (*targets[unit].get_or_insert(ty) != ty).then_some(unit)
        })
    }
}
