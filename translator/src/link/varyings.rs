//! Matches what a stage reads with what the stage before it writes.

use rustc_hash::FxHashSet;

use super::StageUnits;
use crate::diagnostics::Diagnostics;
use crate::flat::{Code, Pin, Port};
use crate::interface::limits::DeviceLimits;
use crate::ir::{Builtin, Global, Storage, Version};
use crate::symbols::Symbols;

/// Gives each of a stage's input varyings the number that the stage before it has for it.
pub fn connect(producer: &StageUnits, consumer: &mut StageUnits, strict: bool, log: &mut Diagnostics) {
    for (input, home) in consumer.symbols.globals.iter().zip(&mut consumer.homes) {
        let Global { name, storage: Storage::Varying, builtin: None, location, .. } = input.global else { continue };
        let source = producer.symbols.find(name, Storage::Varying);
        let output = source.map(|index| &producer.symbols.globals[index]);
        *home = source.map_or(u32::MAX, |index| producer.homes[index]);
        if let Some(output) = output {
            if let Some(conflict) = output.type_conflict(input) {
                log.tolerate(strict || input.used, *location, conflict);
            }
            output.check_qualifiers(input, strict, log);
        }
        // GLSL ES asks only for the declaration.
        let is_embedded = producer.symbols.units[0].version == Version::Es100;
        if input.used && !output.is_some_and(|output| output.written || is_embedded) {
            let stage = producer.symbols.units[0].stage;
            log.tolerate(strict, *location, format!("the varying `{name}` is read, but no {stage} shader writes it"));
        }
    }
    check_invariance(&producer.symbols, &consumer.symbols, strict, log);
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
pub fn check_count(fragment: &Code, limits: &DeviceLimits, log: &mut Diagnostics) {
    let read: FxHashSet<Pin> = fragment.inputs().collect();
    let count = |counts: fn(Port) -> bool| read.iter().filter(|pin| counts(pin.port)).count();
    let own = count(|port| matches!(port, Port::Named(..) | Port::TexCoord(_)));
    let all = own + count(|port| matches!(port, Port::Color(_) | Port::SecondaryColor(_) | Port::FogCoord));
    let limit = limits.varying_floats();
    if own > limit || all > limits.room_for_varyings() {
        log.error(None, format!("the fragment shader reads {all} varying floats, and the limit is {limit}"));
    }
}
