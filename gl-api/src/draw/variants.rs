//! The process's cache of shader variants.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use translator::{Key, Observed, RecordLimits, SamplerBinding, StageCode};
use vk_backend::{Capabilities, Device, Features, Interface, Program, Quirks, Recorder, Route, Shaders};

use super::values::Plan;
use crate::error::{Result, ensure};
use crate::fork::PerProcess;

/// A pair of stages, compiled for one key.
pub struct Variant {
    pub key: Key,
    /// The set of slots that are vertex inputs, at locations in the order of slots.
    pub inputs: u32,
    pub samplers: Vec<SamplerBinding>,
    pub plan: Plan,
    /// See [`translator::Variant::hoists_uniforms`].
    pub hoists_uniforms: bool,
    pub observes: Observed,
    /// How far beyond a draw's own blocks those of a vertex may lie, if its indices count from there.
    pub reach: Option<u32>,
    stage_ids: [u128; 2],
    stages: [Option<Arc<StageCode>>; 2],
    shaders: Arc<Shaders>,
    varyings: usize,
    /// Made at the first draw: some variants only say which inputs a relative needs.
    program: OnceLock<Program>,
}

#[derive(Default)]
struct Cache {
    variants: FxHashMap<([u128; 2], Key), Arc<Variant>>,
    /// The size at which to look for variants of deleted programs.
    sweep_at: usize,
}

impl Cache {
    /// Programs use hundreds. One that goes on making new ones starts afresh here, which bounds the driver's memory.
    const CAPACITY: usize = 2048;

    /// Drops the variants of stages that nothing but variants refers to any more.
    fn sweep(&mut self) {
        if self.variants.len() >= Self::CAPACITY {
            self.variants.clear();
        }
        let mut references = FxHashMap::<_, usize>::default();
        for stage in self.variants.values().flat_map(|variant| variant.stages.iter().flatten()) {
            *references.entry(Arc::as_ptr(stage)).or_default() += 1;
        }
        let dead: Vec<_> = (self.variants.iter())
            .filter(|(_, variant)| {
                variant.stages.iter().flatten().any(|it| Arc::strong_count(it) == references[&Arc::as_ptr(it)])
            })
            .map(|(id, _)| *id)
            .collect();
        dead.iter().for_each(|id| drop(self.variants.remove(id)));
        self.sweep_at = self.variants.len() + self.variants.len() / 4 + 16;
    }
}

static CACHE: PerProcess<Mutex<Cache>> = PerProcess::new();

fn ids(stages: [Option<&StageCode>; 2]) -> [u128; 2] {
    stages.map(|stage| stage.map_or(0, StageCode::id))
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

fn interface(variant: &translator::Variant) -> Interface {
    let blocks = [&variant.vertex_blocks, &variant.fragment_blocks];
    let route = |stage: usize, block: usize| match variant.routes[stage][block] {
        translator::Route::Unread => Route::Unread,
        translator::Route::Indexed => Route::Indexed,
        translator::Route::Pushed { start } => Route::Pushed { start, len: blocks[stage][block].size as u8 },
        translator::Route::Bound => Route::Bound,
    };
    Interface {
        routes: std::array::from_fn(|stage| std::array::from_fn(|block| route(stage, block))),
        samplers: variant.samplers.len(),
        samples_in_vertices: variant.samples_in_vertices,
        written_colors: variant.written_colors,
    }
}

impl Variant {
    pub fn get(stages: &[Option<Arc<StageCode>>; 2], key: &Key) -> Arc<Self> {
        let codes = [stages[0].as_deref(), stages[1].as_deref()];
        let id = (ids(codes), *key);
        if let Some(variant) = CACHE.lock().variants.get(&id) {
            return variant.clone();
        }
        let emitted = translator::emit(codes[0], codes[1], key);
        let (interface, bound) = (interface(&emitted), u32::from(key.record_limits.bound));
        let padding = if bound > 0 { Recorder::MAX_BLOCK_PADDING } else { 0 };
        let largest = emitted.vertex_blocks.iter().map(|block| block.size).max().unwrap_or(0);
        let variant = Arc::new(Self {
            reach: interface.routes[0].contains(&Route::Bound).then(|| bound.saturating_sub(largest)),
            key: *key,
            inputs: emitted.inputs.iter().fold(0, |set, slot| set | slot.bit()),
            samplers: emitted.samplers,
            plan: Plan::new(emitted.vertex_blocks, emitted.fragment_blocks, codes.map(|code| code.is_some()), padding),
            hoists_uniforms: emitted.hoists_uniforms,
            observes: emitted.observes,
            stage_ids: id.0,
            stages: stages.clone(),
            shaders: Shaders::new([emitted.vertex, emitted.fragment], interface),
            varyings: emitted.varyings,
            program: OnceLock::new(),
        });
        let mut cache = CACHE.lock();
        if cache.variants.len() >= cache.sweep_at {
            cache.sweep();
        }
        cache.variants.entry(id).or_insert(variant).clone()
    }

    /// The variant of the same stages under a changed key.
    pub fn relative(&self, change: impl FnOnce(&mut Key)) -> Arc<Self> {
        let mut key = self.key;
        change(&mut key);
        Self::get(&self.stages, &key)
    }

    #[inline]
    pub fn is_for(&self, stages: [Option<&StageCode>; 2], key: &Key) -> bool {
        self.stage_ids == ids(stages) && self.key == *key
    }

    #[inline]
    pub fn program(&self, device: &Device) -> Result<&Program> {
        if let Some(program) = self.program.get() {
            return Ok(program);
        }
        // Linking has counted a program's own varyings, but not all that state adds, such as back colours.
        let fits = self.varyings <= device.capabilities().limits.varyings as usize;
        ensure!(fits, InvalidOperation, "the program and the state together need more varyings than the device has");
        // SAFETY: the translator emits valid modules with the backend's interface.
        let program = unsafe { Program::new(device, &self.shaders) }?;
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
