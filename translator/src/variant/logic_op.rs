//! Logic operations for a device that lacks them, against a copy of the draw buffer.

use super::sampling::look_up_pixel;
use crate::fixed::{call, has_bit};
use crate::flat::{Builder, Outputs, Port, Term};
use crate::interface::{RasterKey, SamplerUnit, Value};
use crate::ir::scalar::{Alu, Op};

/// Combines every colour among `outputs` with the destination.
pub fn apply(builder: &mut Builder, truth_table: u8, outputs: &mut Outputs) {
    let position = std::array::from_fn(|axis| builder.input(Port::FragCoord.pin(axis % 2)));
    let destination = if RasterKey::reads_destination(truth_table) {
        look_up_pixel(builder, SamplerUnit::Destination, position)
    } else {
        [Term::ZERO; 4]
    };
    for (_, color) in outputs.iter_mut().filter(|(port, _)| matches!(port, Port::FragData(_))) {
        for (source, destination) in color.iter_mut().zip(destination) {
            *source = combine(builder, truth_table, [*source, destination]);
        }
    }
}

fn combine(builder: &mut Builder, truth_table: u8, channels: [Term; 2]) -> Term {
    let [source, destination] = channels.map(|channel| {
        let clamped = builder.saturate(channel);
        let rounded = call(builder, "eightBits", &[&[clamped]])[0];
        builder.apply(Op::FloatToInt, &[rounded])
    });
    let [not_source, not_destination] =
        [source, destination].map(|bits| builder.apply(Op::IntSubtract, &[Term::int(255), bits]));
    let cases =
        [[source, destination], [source, not_destination], [not_source, destination], [not_source, not_destination]];
    // The cases have no bit in common, so their sum is their union.
    let bits = (0..4).filter(|&case| has_bit(truth_table, case)).fold(Term::int(0), |sum, case| {
        let bits = builder.apply(Op::IntAnd, &cases[case]);
        builder.apply(Op::IntAdd, &[sum, bits])
    });
    let bits = if truth_table & RasterKey::MASKED == 0 { bits } else { masked(builder, bits, destination) };
    let value = builder.apply(Op::IntToFloat, &[bits]);
    builder.apply(Op::Divide, &[value, Term::float(255.0)])
}

/// The bits of `new` that are in the index mask, and the others of `old`.
fn masked(builder: &mut Builder, new: Term, old: Term) -> Term {
    let [mask, ..] = builder.read(Value::IndexMask);
    let mask = builder.apply(Op::FloatToInt, &[mask]);
    let [written, replaced] = [new, old].map(|bits| builder.apply(Op::IntAnd, &[bits, mask]));
    let kept = builder.apply(Op::IntSubtract, &[old, replaced]);
    builder.apply(Op::IntAdd, &[kept, written])
}
