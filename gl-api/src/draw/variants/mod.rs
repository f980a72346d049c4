//! Shader variants: the stages in use, compiled for the state in one key.
//!
//! | Module | Owns |
//! |---|---|
//! | `shortcuts` | The way back to a variant that has been used before |
//! | `cache` | All the process's variants, and which of them to let go |

mod cache;
mod shortcuts;

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

pub use cache::counters;
use parking_lot::Mutex;
pub use shortcuts::Shortcuts;
use translator::{Key, Observed, PerHalf, PerStage, RecordLimits, SamplerBinding, Stage, StageCode, VariantCode};
use vk_backend::{Capabilities, Device, Features, Program, Quirks, Recorder, ResourceLayout, Route, Shaders};

use super::values::Plan;
use super::vertices::InputTypes;
use crate::error::{Result, ensure};
use crate::objects::Stages;

/// The stages in use, compiled for one key.
pub struct Variant {
    pub key: Key,
    /// The set of slots that are vertex inputs, at locations in the order of slots.
    pub inputs: u32,
    pub input_types: InputTypes,
    pub samplers: Vec<SamplerBinding>,
    pub plan: Plan,
    /// See [`translator::Signature::hoists_uniforms`].
    pub hoists_uniforms: bool,
    pub observes: Observed,
    /// How far beyond a draw's own blocks those of a vertex may lie, if its indices count from there.
    pub reach: Option<u32>,
    stage_ids: StageIds,
    stages: Stages,
    layout: ResourceLayout,
    varyings: usize,
    /// Until it has become the program.
    code: Mutex<Option<VariantCode>>,
    /// Made at the first draw: some variants only say which inputs a relative needs.
    program: OnceLock<Program>,
    relatives: Mutex<Shortcuts>,
    /// By the cache's clock.
    last_used: AtomicU64,
}

/// Zero for a missing stage.
type StageIds = PerStage<u128>;

#[inline]
fn ids(stages: &Stages) -> StageIds {
    stages.as_deref().map(|stage| stage.map_or(0, StageCode::id))
}

/// A key with nothing but what depends on the device.
pub fn blank_key(device: &Capabilities) -> Key {
    Key {
        record_limits: RecordLimits {
            pushed: device.limits.pushed_records as u8,
            bound: device.limits.bound_records as u16,
        },
        gl_clip_space: device.has(Features::SIGNED_CLIP_DEPTH),
        slow_fragment_records: device.has_quirk(Quirks::SLOW_FRAGMENT_RECORDS),
        ..Key::default()
    }
}

impl Variant {
    /// From the process's cache. Drawing goes through [`Shortcuts::variant`].
    pub fn get(stages: &Stages, key: &Key) -> Arc<Self> {
        cache::find_or_make(stages, key)
    }

    fn new(stages: &Stages, key: &Key) -> Self {
        let (signature, code) = translator::specialize(stages.as_deref(), key);
        let (layout, bound) = (signature.layout, u32::from(key.record_limits.bound));
        let padding = if bound > 0 { Recorder::MAX_BLOCK_PADDING } else { 0 };
        let largest = signature.blocks[Stage::Vertex].iter().map(|block| block.size).max().unwrap_or(0);
        Self {
            key: *key,
            inputs: signature.inputs.iter().fold(0, |set, slot| set | slot.bit()),
            input_types: InputTypes::new(&signature.inputs, &signature.input_scalars),
            samplers: signature.samplers,
            plan: Plan::new(signature.blocks, PerHalf::from_fn(|half| stages[half.first_stage()].is_some()), padding),
            hoists_uniforms: signature.hoists_uniforms,
            observes: signature.observes,
            reach: layout.routes[Stage::Vertex].contains(&Route::Bound).then(|| bound.saturating_sub(largest)),
            stage_ids: ids(stages),
            stages: stages.clone(),
            layout,
            varyings: signature.varyings,
            code: Mutex::new(Some(code)),
            program: OnceLock::new(),
            relatives: Mutex::default(),
            last_used: AtomicU64::new(0),
        }
    }

    /// Whether vertices can bring their own records. A geometry stage would not find them.
    pub fn may_merge(&self) -> bool {
        self.layout.emits.is_none() && !self.layout.captures
    }

    /// The variant of the same stages under a changed key.
    pub fn relative(&self, change: impl FnOnce(&mut Key)) -> Arc<Self> {
        let mut key = self.key;
        change(&mut key);
        self.relatives.lock().variant(&self.stages, &key)
    }

    #[inline]
    pub fn is_for(&self, stages: &Stages, key: &Key) -> bool {
        self.stage_ids == ids(stages) && self.key == *key
    }

    #[inline]
    pub fn program(&self, device: &Device) -> Result<&Program> {
        self.program.get().map_or_else(|| self.make_program(device), Ok)
    }

    #[cold]
    fn make_program(&self, device: &Device) -> Result<&Program> {
        // Linking has counted a program's own varyings, but not all that state adds, such as back colours.
        let fits = self.varyings <= device.capabilities().limits.varyings as usize;
        ensure!(fits, InvalidOperation, "the program and the state together need more varyings than the device has");
        let mut code = self.code.lock();
        let Some(modules) = code.as_ref().map(VariantCode::spirv) else { return Ok(self.program.wait()) };
        // SAFETY: the translator writes valid modules for the layout that it gave.
        let program = unsafe { Program::new(device, &Shaders::new(modules, self.layout)) }?;
        *code = None;
        Ok(self.program.get_or_init(|| program))
    }

    /// Whether to draw with `self` for now, although `better` would be quicker, because only that still needs the
    /// compiler. It is then compiled in the background.
    #[inline]
    pub fn stands_in_for(&self, better: &Self, device: &Device) -> bool {
        self.program.get().is_some_and(Program::is_ready)
            && better.program(device).is_ok_and(|better| {
                let must_wait = !better.is_ready();
                if must_wait {
                    better.prepare(device);
                }
                must_wait
            })
    }
}
