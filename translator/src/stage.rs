//! One linked stage.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

use crate::flat::{Code, Level, Node, Pin, Port, Term};
use crate::interface::{FogMode, GeometryLayout, SamplerBinding, Scalar};

/// For each buffer of transform feedback, the scalars of one vertex.
pub(crate) type CapturedPins = Vec<Vec<Pin>>;

/// One stage of a GLSL program, or an assembly program, ready for [`specialize`](crate::specialize).
#[derive(Debug)]
pub struct StageCode {
    id: u128,
    pub(crate) code: Code,
    /// The fog option of an assembly program.
    pub(crate) fog: FogMode,
    pub(crate) follows_fixed_units: bool,
    pub(crate) captured: CapturedPins,
    fetches_levels: bool,
}

impl StageCode {
    pub(crate) fn new(code: Code, fog: FogMode, follows_fixed_units: bool) -> Self {
        let mut hasher = Xxh3Default::new();
        (&code, fog, follows_fixed_units).hash(&mut hasher);
        let fetches_level =
            |node: &Node| matches!(*node, Node::Sample { level: Level::Texel(at), .. } if at != Term::int(0));
        let fetches_levels = code.nodes.iter().any(fetches_level);
        Self { id: hasher.digest128(), code, fog, follows_fixed_units, captured: Vec::new(), fetches_levels }
    }

    pub(crate) fn capturing(self, captured: CapturedPins) -> Self {
        let mut hasher = Xxh3Default::new();
        (self.id, &captured).hash(&mut hasher);
        if captured.is_empty() { self } else { Self { id: hasher.digest128(), captured, ..self } }
    }

    /// A hash of all that [`specialize`](crate::specialize) reads: a key for caches of variants, which the same shaders
    /// share however often they are linked.
    pub fn id(&self) -> u128 {
        self.id
    }

    /// The samplers that the stage may use, in the order of their [`SamplerKey`](crate::SamplerKey)s.
    /// Here `shadow` says whether the shader asks for a comparison.
    pub fn samplers(&self) -> &[SamplerBinding] {
        &self.code.samplers
    }

    /// Whether `texelFetch` may name a level other than the base, which a texture must then have whatever its filter.
    pub fn fetches_levels(&self) -> bool {
        self.fetches_levels
    }

    /// The highest index of `gl_FragData` that it writes, or 0.
    pub fn last_draw_buffer(&self) -> u8 {
        let buffer = |pin: Pin| if let Port::FragData(buffer) = pin.port { buffer } else { 0 };
        self.code.outputs().map(buffer).max().unwrap_or(0)
    }

    /// The [`RasterKey::integer_draw_buffers`](crate::RasterKey::integer_draw_buffers) that its colours suit.
    pub fn integer_draw_buffers(&self) -> [u8; 2] {
        let bit = |pin: Pin| if let Port::FragData(buffer) = pin.port { 1 << buffer } else { 0 };
        let set = |scalar| self.code.outputs().filter(|pin| pin.scalar == scalar).fold(0, |set, pin| set | bit(pin));
        [Scalar::Int, Scalar::Uint].map(set)
    }

    /// The layout of a geometry stage.
    pub fn geometry(&self) -> Option<GeometryLayout> {
        self.code.traits.geometry
    }

    /// Whether it reads a primitive's number.
    pub fn reads_primitive_id(&self) -> bool {
        self.code.inputs().any(|pin| pin.port == Port::PrimitiveId)
    }

    /// Whether this is an ATI fragment shader, which takes its targets and fog from
    /// [`Key::fragment`](crate::Key::fragment). Its sampler keys go by unit, as in fixed function.
    pub fn follows_fixed_units(&self) -> bool {
        self.follows_fixed_units
    }
}
