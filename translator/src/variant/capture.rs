//! The outputs of a variant that serves transform feedback.

use smallvec::smallvec;

use super::rasterizer::{clamp_colors, finish_vertex};
use crate::flat::{Builder, CapturePlace, Outputs, Pin, Port, Term};
use crate::interface::{Capture, Key, Scalar};
use crate::ir::scalar::{Alu, Op};
use crate::stage::StageCode;

/// The bits of what `stage` captures of a vertex, buffer by buffer. An output that it never wrote is zero.
pub fn captured_words(builder: &mut Builder, stage: &StageCode, key: &Key, mut outputs: Outputs) -> Vec<Vec<Term>> {
    clamp_colors(builder, key, &mut outputs);
    let mut word = |pin: &Pin| {
        let value = outputs.get(&pin.port).and_then(|terms| terms.get(pin.component as usize));
        match (value, pin.scalar) {
            (None, _) => Term::uint(0),
            (Some(&value), Scalar::Float) => builder.apply(Op::FloatToBits, &[value]),
            (Some(&value), Scalar::Int) => builder.apply(Op::IntToUint, &[value]),
            (Some(&value), _) => value,
        }
    };
    stage.captured.iter().map(|pins| pins.iter().map(&mut word).collect()).collect()
}

/// A vertex as the last stage before rasterization leaves it, given that stage's own `outputs`.
pub fn finish_or_capture(builder: &mut Builder, key: &Key, stage: Option<&StageCode>, outputs: Outputs) -> Outputs {
    let buffers = match (key.capture, stage) {
        (Capture::Varyings, Some(stage)) => captured_words(builder, stage, key, outputs),
        // A device need count only the primitives that it captures.
        (Capture::Count, _) => vec![vec![Term::uint(0)]],
        _ => return finish_vertex(builder, key, stage.is_some(), outputs),
    };
    let mut vertex = finish_vertex(builder, key, true, Outputs::from([(Port::Position, smallvec![Term::ZERO; 4])]));
    let vectors = (0..).zip(&buffers).flat_map(|(buffer, words)| {
        (0..).zip(words.chunks(4)).map(move |(vector, chunk)| (buffer, 4 * vector, words.len() as u8, chunk))
    });
    for (location, (buffer, offset, stride, words)) in (0..).zip(vectors) {
        vertex.insert(Port::Captured(CapturePlace { location, buffer, offset, stride }), words.into());
    }
    vertex
}
