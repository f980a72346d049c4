//! Finds the outputs that transform feedback captures.

use rustc_hash::FxHashSet;

use super::StageUnits;
use super::varyings::{ResolvedOutput, resolve_output};
use crate::diagnostics::Diagnostics;
use crate::flat::Pin;
use crate::interface::limits::{CAPTURED_INTERLEAVED, CAPTURED_SEPARATE};
use crate::interface::{Bindings, CaptureLayout, CapturedVarying, ElementType};
use crate::ir::Shape;
use crate::stage::CapturedPins;

/// `stage` is the last before rasterization.
pub fn resolve(
    stage: Option<&StageUnits>,
    bindings: &Bindings,
    log: &mut Diagnostics,
) -> (CaptureLayout, CapturedPins) {
    let (mut varyings, mut buffers, mut seen) = (Vec::new(), CapturedPins::new(), FxHashSet::default());
    for name in &bindings.captured {
        let Some((varying, pins)) = stage.and_then(|stage| find(stage, name)) else {
            log.error(None, format!("transform feedback names `{name}`, which is not an output of numbers"));
            continue;
        };
        if !pins.iter().all(|&pin| seen.insert(pin)) {
            log.error(None, format!("transform feedback captures `{name}` twice"));
        }
        match buffers.last_mut().filter(|_| !bindings.captures_separately) {
            Some(buffer) => buffer.extend(pins),
            None => buffers.push(pins),
        }
        varyings.push(varying);
    }
    let limit = if bindings.captures_separately { CAPTURED_SEPARATE } else { CAPTURED_INTERLEAVED };
    if let Some(count) = buffers.iter().map(Vec::len).find(|&count| count > limit) {
        log.error(None, format!("transform feedback writes {count} components to a buffer, and the limit is {limit}"));
    }
    (CaptureLayout { varyings, strides: buffers.iter().map(|pins| pins.len() as u32).collect() }, buffers)
}

fn find(stage: &StageUnits, name: &str) -> Option<(CapturedVarying, Vec<Pin>)> {
    let ResolvedOutput { shape: Shape { scalar, columns, rows }, array_len, pins } = resolve_output(stage, name)?;
    let ty = ElementType::Numeric { scalar, columns, rows };
    Some((CapturedVarying { name: name.into(), ty, elements: array_len.unwrap_or(1) }, pins))
}
