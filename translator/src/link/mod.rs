//! Links compiled units into a program: checks that they agree, lays out uniforms and assigns attributes.
//!
//! This folder calls `symbols`, `lower`, `flat` and `stage`, and `front` for its `Options` and to compile a unit again.

mod attributes;
mod blocks;
mod capture;
mod colors;
mod geometry;
mod rules;
mod uniforms;
mod varyings;

use std::sync::Arc;

use uniforms::Uniforms;

use crate::diagnostics::Diagnostics;
use crate::front::glsl::Options;
use crate::interface::{
    Attribute, Bindings, CaptureLayout, ColorOutput, ColorPlace, PerStage, Uniform, UniformBlock, UniformLocation,
    Vec4Bits, limits,
};
use crate::ir::{Shader, Stage};
use crate::lower::{Lowering, lower_stage};
use crate::stage::StageCode;
use crate::symbols::{Callee, Symbols};

/// A linked GLSL program.
#[derive(Debug)]
pub struct Program {
    /// The stages that it has shaders for.
    pub stages: PerStage<Option<Arc<StageCode>>>,
    /// The active attributes.
    pub attributes: Vec<Attribute>,
    /// The outputs that the fragment stage declares.
    pub colors: Vec<ColorOutput>,
    /// What transform feedback takes from it.
    pub capture: CaptureLayout,
    /// The active uniforms.
    pub uniforms: Vec<Uniform>,
    /// The active uniform blocks.
    pub blocks: Vec<UniformBlock>,
    /// What each uniform location refers to.
    pub locations: Vec<UniformLocation>,
    /// The first contents of uniform storage: one entry for each scalar, vector, matrix column and sampler.
    pub initial_storage: Vec<Vec4Bits>,
    /// The indices of `uniforms`, in order of name.
    by_name: Vec<u32>,
}

impl Program {
    /// The location of an active uniform, or of one element of it such as `weights[2]`.
    pub fn uniform_location(&self, name: &str) -> Option<u32> {
        let (name, element) = subscripted(name)?;
        let uniform = &self.uniforms[self.uniform_named(name)? as usize];
        Some(uniform.location? + place_in(uniform.array_len, element)?)
    }

    /// The index of an active uniform. An array's name may end with `[0]`.
    pub fn uniform_index(&self, name: &str) -> Option<u32> {
        let (name, element) = subscripted(name)?;
        self.uniform_named(name).filter(|&index| place_in(self.uniforms[index as usize].array_len, element) == Some(0))
    }

    fn uniform_named(&self, name: &str) -> Option<u32> {
        let place = self.by_name.binary_search_by_key(&name, |&i| self.uniforms[i as usize].name.as_str());
        Some(self.by_name[place.ok()?])
    }

    /// The generic index of an active attribute, or of one element of it.
    pub fn attribute_location(&self, name: &str) -> Option<u32> {
        let (name, element) = subscripted(name)?;
        let attribute = self.attributes.iter().find(|attribute| attribute.name == name)?;
        Some(attribute.location? + place_in(attribute.array_len, element)? * attribute.ty.columns())
    }

    /// Where an output of the fragment stage goes, or one element of it.
    pub fn color_place(&self, name: &str) -> Option<ColorPlace> {
        let (name, element) = subscripted(name)?;
        let ColorOutput { array_len, place, .. } = *self.colors.iter().find(|color| color.name == name)?;
        Some(ColorPlace { location: place.location + place_in(array_len, element)?, ..place })
    }
}

/// Splits off a final subscript, if there is one. Fails unless that is a plain decimal number.
fn subscripted(name: &str) -> Option<(&str, Option<u32>)> {
    let Some((array, digits)) = name.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) else {
        return Some((name, None));
    };
    let is_plain = digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
    Some((array, Some(digits.parse().ok().filter(|_| is_plain)?)))
}

/// Which element a subscript, or the lack of one, names in a variable.
fn place_in(array_len: Option<u32>, subscript: Option<u32>) -> Option<u32> {
    subscript.map_or(Some(0), |element| (element < array_len?).then_some(element))
}

/// The outcome of [`link`].
#[derive(Debug)]
pub struct Linked {
    /// `None` if there were errors.
    pub program: Option<Program>,
    /// The info log.
    pub diagnostics: Diagnostics,
}

impl Linked {
    /// A link that could not even start.
    pub fn failure(cause: impl std::fmt::Display) -> Self {
        let mut diagnostics = Diagnostics::default();
        diagnostics.error(None, cause);
        Self { program: None, diagnostics }
    }
}

/// Links shaders of any stages.
///
/// Unless the options are strict, the mistakes that old drivers let through are warnings.
pub fn link(shaders: &[&Shader], bindings: &Bindings, options: &Options) -> Linked {
    let mut diagnostics = Diagnostics::default();
    let program = link_stages(shaders, bindings, options, &mut diagnostics).filter(|_| !diagnostics.has_errors());
    Linked { program, diagnostics }
}

/// Links an assembly program or an ATI fragment shader, which is a whole stage. Fails only if it is too large.
pub fn link_assembly(shader: &Shader, options: &Options) -> Result<StageCode, Diagnostics> {
    let mut diagnostics = Diagnostics::default();
    let code =
        StageUnits::resolve(vec![shader], true, &mut diagnostics).and_then(|stage| stage.lower(&mut diagnostics));
    let mut code = code.ok_or(diagnostics)?.code;
    attributes::alias(&mut code, options);
    Ok(StageCode::new(code, shader.fog, shader.follows_fixed_units))
}

fn link_stages(shaders: &[&Shader], bindings: &Bindings, options: &Options, log: &mut Diagnostics) -> Option<Program> {
    let strict = options.strict;
    rules::check_versions(shaders, strict, log);
    let settle = |shader| geometry::settle(shader, shaders, bindings.geometry, options, log);
    let settled: Vec<_> = shaders.iter().copied().map(settle).collect::<Option<_>>()?;
    let shaders = &Vec::from_iter(settled.iter().map(|shader| &**shader));
    let sized = Vec::from_iter(shaders.iter().map(|shader| varyings::with_inner_arrays_sized(shader, shaders)));
    let units = |stage| sized.iter().map(|shader| &**shader).filter(|shader| shader.stage == stage).collect();
    let mut stages = PerStage::from_fn(|stage| StageUnits::resolve(units(stage), strict, log));
    let newest = shaders.iter().map(|shader| shader.version).max().unwrap_or_default();
    stages.values().flatten().for_each(|stage| rules::check_stage(&stage.symbols, newest, strict, log));
    stages.values().flatten().for_each(|stage| varyings::check_outputs(&stage.symbols, strict, log));
    let layout = stages[Stage::Geometry].as_ref().and_then(|stage| geometry::layout(&stage.symbols, log));
    stages.values_mut().flatten().reduce(|producer, consumer| {
        varyings::connect(producer, consumer, strict, log);
        consumer
    });
    let colors = stages[Stage::Fragment].as_mut().map_or(Vec::new(), |it| colors::assign(it, bindings, options, log));
    let blocks = blocks::Blocks::number(&mut stages, strict, log);
    let uniforms = Uniforms::lay_out(&mut stages, strict, log).filter(|_| !log.has_errors())?;

    let last = if stages[Stage::Geometry].is_some() { Stage::Geometry } else { Stage::Vertex };
    let (capture, captured) = capture::resolve(stages[last].as_ref(), bindings, log);

    let mut lowered = stages.each_ref().map(|stage| stage.as_ref()?.lower(log));
    let attributes = match (&stages[Stage::Vertex], &mut lowered[Stage::Vertex]) {
        (Some(vertex), Some(Lowering { code, .. })) => {
            attributes::assign(&vertex.symbols, code, bindings, options, log)
        }
        _ => Vec::new(),
    };
    if let (Some(layout), Some(Lowering { code, .. })) = (layout, &mut lowered[Stage::Geometry]) {
        code.traits.geometry = Some(layout);
        geometry::check_counts(code, layout, &options.limits, log);
    }
    if let (Some(vertex), Some(geometry)) = (&lowered[Stage::Vertex], &lowered[Stage::Geometry]) {
        geometry::check_relay(&vertex.code, &geometry.code, log);
    }
    if let (Some(fragment), Some(version)) = (&lowered[Stage::Fragment], shaders.iter().map(|it| it.version).max()) {
        varyings::check_count(&fragment.code, version, &options.limits, log);
    }
    let (samplers, limit) =
        (lowered.values().flatten().map(|it| it.code.samplers.len()).sum::<usize>(), options.limits.samplers);
    if samplers > limit {
        log.error(None, format!("the stages use {samplers} samplers together, and the limit is {limit}"));
    }
    let (mut uniforms, locations, initial_storage) = uniforms.describe(&lowered, log);
    let blocks = blocks.describe(&mut uniforms);
    let mut by_name: Vec<u32> = (0..uniforms.len() as u32).collect();
    by_name.sort_unstable_by_key(|&i| &uniforms[i as usize].name);
    let names = by_name.iter().map(|&i| &uniforms[i as usize].name);
    if let Some((name, _)) = names.clone().zip(names.skip(1)).find(|(name, next)| name == next) {
        log.error(None, format!("`{name}` is in a uniform block in one shader, and not in that block in another"));
    }
    let mut stages = lowered.map(|stage| stage.map(|stage| StageCode::new(stage.code, crate::FogMode::Off, false)));
    stages[last] = stages[last].take().map(|stage| stage.capturing(captured));
    let stages = stages.map(|stage| stage.map(Arc::new));
    Some(Program { stages, attributes, capture, colors, uniforms, blocks, locations, initial_storage, by_name })
}

/// The units of one stage on their way to code.
struct StageUnits<'a> {
    symbols: Symbols<'a>,
    main: Callee,
    /// What [`lower_stage`] needs for each symbol. It starts as the symbol's own index.
    homes: Vec<u32>,
}

impl<'a> StageUnits<'a> {
    fn resolve(units: Vec<&'a Shader>, strict: bool, log: &mut Diagnostics) -> Option<Self> {
        let stage = units.first()?.stage;
        let symbols = Symbols::resolve(units, strict, log);
        let main =
            symbols.functions().find(|(_, function)| &*function.name == "main" && function.parameters.is_empty());
        let Some((main, _)) = main else {
            log.error(None, format!("no {stage} shader defines `void main()`"));
            return None;
        };
        Some(Self { main, homes: (0..symbols.globals.len() as u32).collect(), symbols })
    }

    fn lower(&self, log: &mut Diagnostics) -> Option<Lowering> {
        let lowering = lower_stage(&self.symbols, self.main, &self.homes, log)?;
        let (stage, count, limit) = (self.symbols.units[0].stage, lowering.code.samplers.len(), limits::STAGE_SAMPLERS);
        if count > limit {
            log.error(None, format!("the {stage} shader uses {count} samplers, and the limit is {limit}"));
            return None;
        }
        Some(lowering)
    }
}
