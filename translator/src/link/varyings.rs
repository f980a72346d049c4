//! Matches what a stage reads with what the stage before it writes.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{StageUnits, subscripted};
use crate::diagnostics::Diagnostics;
use crate::flat::{Code, Pin, Port};
use crate::interface::limits::DeviceLimits;
use crate::ir::{Builtin, Global, INPUT_PREFIX, PER_VERTEX, Shader, Shape, Stage, Storage, Type, Version};
use crate::lower::pin;
use crate::symbols::{Symbol, Symbols};

/// The unit, with each of its [`Shader::inner_arrays`] as long as any unit of its stage has it.
pub fn with_inner_arrays_sized<'a>(unit: &'a Shader, all: &[&Shader]) -> Cow<'a, Shader> {
    let mut sized = Cow::Borrowed(unit);
    for &member in &unit.inner_arrays {
        let own = &unit.globals[member];
        let length_in = |other: &&Shader| other.inner_array(other.globals.values().find(|it| it.name == own.name)?)?.1;
        let longest = all.iter().filter(|other| other.stage == unit.stage).filter_map(length_in).max();
        if let Some(longest) = longest.filter(|_| longest > length_in(&unit)) {
            sized.to_mut().size_inner_array(member, longest);
        }
    }
    sized
}

/// Gives each of a stage's input varyings the number that the stage before it has for it.
pub fn connect(producer: &StageUnits, consumer: &mut StageUnits, strict: bool, log: &mut Diagnostics) {
    let Shader { stage, version, .. } = *producer.symbols.units[0];
    let is_fragment = consumer.symbols.units[0].stage == Stage::Fragment;
    let inputs = if is_fragment { Storage::Varying } else { Storage::PerVertex };
    for (input, home) in consumer.symbols.globals.iter().zip(&mut consumer.homes) {
        let Global { name, storage, builtin: None, location, .. } = input.global else { continue };
        let in_block = name.strip_prefix(INPUT_PREFIX);
        let name = in_block.unwrap_or(name);
        if in_block.is_some() && name.ends_with('.') {
            check_block(&producer.symbols, input, name, !is_fragment, strict, log);
        }
        if *storage != inputs {
            continue;
        }
        let source = producer.symbols.find(name, Storage::Varying);
        let output = source.map(|index| &producer.symbols.globals[index]);
        *home = source.map_or(u32::MAX, |index| producer.homes[index]);
        if let Some(output) = output {
            let conflict = match is_fragment && in_block.is_none() {
                true => output.type_conflict(input),
                false => (!has_type_of(output, input, !is_fragment))
                    .then(|| format!("`{name}` has different types in two stages")),
            };
            conflict.into_iter().for_each(|conflict| log.tolerate(strict || input.used, *location, conflict));
            // In GLSL ES 3.00 only outputs are invariant, and `centroid` need not match.
            if version != Version::Es300
                || output.global.shading.unwrap_or_default() != input.global.shading.unwrap_or_default()
            {
                output.check_qualifiers(input, strict, log);
            }
        }
        // Other versions ask only for the declaration.
        let must_write = matches!(version, Version::V110 | Version::V120);
        if input.used && !output.is_some_and(|output| output.written || !must_write) {
            log.tolerate(strict, *location, format!("the varying `{name}` is read, but no {stage} shader writes it"));
        }
    }
    check_invariance(&producer.symbols, &consumer.symbols, strict, log);
    check_colors(&producer.symbols, &consumer.symbols, strict, log);
}

/// Whether an input, or each of its elements if it is `per_vertex`, has an output's type, once arrays are sized.
fn has_type_of(output: &Symbol, input: &Symbol, per_vertex: bool) -> bool {
    let (element, length) = match input.elements() {
        (Type::Array(array), _) if per_vertex => (input.types[array].element, input.types[array].length),
        (element, _) if per_vertex => (element, None),
        whole => whole,
    };
    let (own_element, own_length) = output.elements();
    own_length == length && output.types.matches(own_element, input.types, element)
}

/// `name` is that of the global for a whole block.
fn check_block(producer: &Symbols, input: &Symbol, name: &str, per_vertex: bool, strict: bool, log: &mut Diagnostics) {
    let Some(output) = producer.find(name, Storage::Private) else { return };
    if !has_type_of(&producer.globals[output], input, per_vertex) {
        let name = name.trim_end_matches('.');
        log.tolerate(strict, input.global.location, format!("the block `{name}` differs between two stages"));
    }
}

/// GLSL 1.30, section 4.3.7.
fn check_colors(producer: &Symbols, consumer: &Symbols, strict: bool, log: &mut Diagnostics) {
    let color = |symbol: &Symbol| symbol.global.builtin?.color_index().filter(|_| symbol.used);
    for input in
        consumer.globals.iter().filter(|it| it.global.storage == Storage::Varying && !it.written && color(it).is_some())
    {
        let mut outputs = producer.globals.iter().filter(|it| it.written && color(it) == color(input));
        if let Some(output) = outputs.find(|output| output.global.shading != input.global.shading) {
            let [output, input] = [output, input].map(|symbol| &symbol.global.name);
            log.tolerate(strict, None, format!("`{output}` and `{input}` have different interpolation qualifiers"));
        }
    }
}

/// What the units of one stage must agree on about its built-in outputs.
pub fn check_outputs(symbols: &Symbols, strict: bool, log: &mut Diagnostics) {
    let writes = |builtin| symbols.builtin(builtin).is_some_and(|symbol| symbol.written);
    if writes(Builtin::ClipVertex) && writes(Builtin::ClipDistance) {
        log.tolerate(strict, None, "a stage cannot write both `gl_ClipVertex` and `gl_ClipDistance`");
    }
    let redeclares = |unit: &&Shader| {
        unit.varying_blocks.iter().any(|block| unit.globals[block.whole].name.strip_suffix('.') == Some(PER_VERTEX))
    };
    let is_member =
        |it: &Global| it.used && it.builtin.is_some_and(|builtin| builtin.is_per_vertex() && it.stands_for(builtin));
    if symbols.units.iter().any(redeclares)
        && symbols.units.iter().any(|unit| !redeclares(unit) && unit.globals.values().any(is_member))
    {
        log.tolerate(strict, None, "every shader of a stage that uses `gl_PerVertex` must redeclare it, if one does");
    }
}

/// An output of a stage, or a part of one, that is a scalar, a vector, a matrix or an array of those.
#[derive(Debug)]
pub struct ResolvedOutput {
    pub shape: Shape,
    pub array_len: Option<u32>,
    /// One for each scalar, in order. The stage's code has no write of those that the shader never assigns.
    pub pins: Vec<Pin>,
}

/// What an application means by `name`, such as `v[2]`, `Block.member`, `s.field` or `gl_TexCoord[1]`.
pub fn resolve_output(stage: &StageUnits, name: &str) -> Option<ResolvedOutput> {
    let mut steps = name.split('.').map(subscripted);
    let (first, mut subscripts) = steps.next()?.map(|(name, subscript)| (name, Vec::from_iter(subscript)))?;
    let symbols = &stage.symbols;
    let blocks = symbols.units.iter().flat_map(|unit| unit.varying_blocks.iter().map(move |block| (*unit, block)));
    let mut in_blocks = blocks.flat_map(|(unit, block)| {
        block.members.iter().filter_map(move |&member| {
            Some((
                unit.globals[member].name.split_once('.')?,
                (block.has_instance, matches!(unit.globals[block.whole].ty, Type::Array(_))),
            ))
        })
    });
    let variable = match in_blocks
        .find(|&((block, member), (is_named, _))| if is_named { block == first } else { member == first })
    {
        Some(((block, member), (false, _))) => format!("{block}.{member}"),
        Some((_, (_, is_array))) if is_array == subscripts.is_empty() => return None,
        Some(((block, _), _)) => {
            let (member, subscript) = steps.next()??;
            subscripts.extend(subscript);
            format!("{block}.{member}")
        }
        None => first.to_owned(),
    };
    let index = symbols.find(&variable, Storage::Varying).or_else(|| symbols.find(&variable, Storage::Output))?;
    let symbol = &symbols.globals[index];
    let mut part = Part { symbol, whole: symbol.elements(), offset: 0 };
    subscripts.into_iter().try_for_each(|subscript| part.enter_element(subscript))?;
    for step in steps {
        let (member, subscript) = step?;
        part.enter_member(member)?;
        subscript.into_iter().try_for_each(|subscript| part.enter_element(subscript))?;
    }
    let (shape, array_len) = (part.whole.0.shape()?, part.whole.1);
    let scalars = part.offset..part.offset + shape.components() * array_len.unwrap_or(1) as usize;
    let pins = scalars.map(|i| Some(Pin { scalar: shape.scalar, ..pin(symbol, stage.homes[index], i)? }));
    Some(ResolvedOutput { shape, array_len, pins: pins.collect::<Option<_>>()? })
}

/// Some of a variable's scalars.
struct Part<'a> {
    symbol: &'a Symbol<'a>,
    /// The type of each element, and their number if it is an array.
    whole: (Type, Option<u32>),
    offset: usize,
}

impl Part<'_> {
    fn enter(&mut self, ty: Type, offset: u32) {
        let types = self.symbol.types;
        self.whole = if let Type::Array(array) = ty { (types[array].element, types[array].length) } else { (ty, None) };
        self.offset += offset as usize;
    }

    fn enter_element(&mut self, index: u32) -> Option<()> {
        let (element, length) = self.whole;
        (index < length?).then(|| self.enter(element, index * self.symbol.types.components(element)))
    }

    fn enter_member(&mut self, name: &str) -> Option<()> {
        let (Type::Struct(structure), None) = self.whole else { return None };
        let member = self.symbol.types[structure].members.iter().find(|member| &*member.name == name)?;
        self.enter(member.ty, member.offset);
        Some(())
    }
}

/// GLSL ES 1.00, section 4.6.4.
fn check_invariance(vertex: &Symbols, fragment: &Symbols, strict: bool, log: &mut Diagnostics) {
    let is_invariant = |symbols: &Symbols, builtin| symbols.builtin(builtin).is_some_and(|it| it.global.invariant);
    let pairs = [
        (Builtin::FragCoord, Builtin::Position, "`gl_FragCoord` is invariant, but `gl_Position` is not"),
        (Builtin::PointCoord, Builtin::PointSize, "`gl_PointCoord` is invariant, but `gl_PointSize` is not"),
    ];
    for (input, output, message) in pairs {
        if vertex.units[0].version == Version::Es100 && is_invariant(fragment, input) && !is_invariant(vertex, output) {
            log.tolerate(strict, None, message);
        }
    }
}

/// Varyings are packed by the scalar, so only those that are read count. Colours and the fog coordinate come on top of
/// the limit where the device has room, as they did on the cards of the day.
pub fn check_count(fragment: &Code, version: Version, limits: &DeviceLimits, log: &mut Diagnostics) {
    let read: FxHashSet<Pin> = fragment.inputs().collect();
    let count = |counts: fn(Port) -> bool| read.iter().filter(|pin| counts(pin.port)).count();
    let own = count(|port| matches!(port, Port::Named(..) | Port::TexCoord(_) | Port::WrittenDistances));
    let all = own + count(|port| matches!(port, Port::Color(_) | Port::SecondaryColor(_) | Port::FogCoord));
    // From GLSL 1.50 and GLSL ES 3.00 on, each stage has a limit of its own, which the position counts against.
    let (limit, room) = match version >= Version::V150 || version == Version::Es300 {
        true => (limits.vertex_components() - 4, limits.vertex_components() - 4),
        false => (limits.varying_floats(), limits.room_for_varyings()),
    };
    if own > limit || all > room {
        log.error(None, format!("the fragment shader reads {all} varying floats, and the limit is {limit}"));
    }
}
