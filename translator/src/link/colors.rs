//! Gives each of the fragment stage's own outputs its draw buffers.

use std::cmp::Reverse;

use super::StageUnits;
use crate::diagnostics::Diagnostics;
use crate::front::glsl::Options;
use crate::interface::{Bindings, ColorOutput, ColorPlace};
use crate::ir::{Builtin, Explicit, Storage, Version};
use crate::lower::SECOND_SOURCE;
use crate::symbols::Symbol;

/// Lists the outputs, and makes their draw buffers their homes.
pub fn assign(
    fragment: &mut StageUnits,
    bindings: &Bindings,
    options: &Options,
    log: &mut Diagnostics,
) -> Vec<ColorOutput> {
    let symbols = &fragment.symbols;
    let mut outputs = Vec::new();
    for (symbol, home) in symbols.globals.iter().zip(&mut fragment.homes) {
        let (name, Explicit { location, index, .. }) = (&*symbol.global.name, symbol.explicit);
        let bound = bindings.colors.get(name).or_else(|| bindings.colors.get(&format!("{name}[0]"))).copied();
        let place = location.map(|location| ColorPlace { location, index: index.unwrap_or(0) }).or(bound);
        if symbol.global.storage == Storage::Output && symbol.global.builtin.is_none() {
            outputs.push((symbol, home, place));
        }
    }
    let built_in =
        [Builtin::FragColor, Builtin::FragData].into_iter().filter_map(|it| symbols.builtin(it)).find(|it| it.written);
    if let Some((built_in, (own, ..))) = built_in.zip(outputs.iter().find(|(symbol, ..)| symbol.written)) {
        log.error(
            None,
            format!("the fragment shader writes both `{}` and `{}`", built_in.global.name, own.global.name),
        );
    }
    if symbols.units[0].version == Version::Es300
        && outputs.len() > 1
        && outputs.iter().any(|(.., place)| place.is_none())
    {
        log.tolerate(options.strict, None, "each of several outputs needs a `layout(location = ...)`");
    }
    outputs.retain(|(symbol, _, place)| symbol.used || place.is_some());
    // Arrays go before single colours, which can fill any gap.
    outputs.sort_by_key(|(symbol, _, place)| (place.is_none(), Reverse(symbol.elements().1.unwrap_or(1))));
    let (room, mut taken) = ([options.limits.draw_buffers as u32, options.limits.has_second_source.into()], [0; 2]);
    let place = |(symbol, home, wanted): (&Symbol, &mut u32, Option<ColorPlace>)| {
        let (name, array_len) = (symbol.global.name.to_string(), symbol.elements().1);
        let (count, index) = (array_len.unwrap_or(1), wanted.map_or(0, |place| place.index));
        let (run, taken) = (|first: u32| ((1 << count) - 1) << first, &mut taken[index as usize]);
        let suits = |&first: &u32| *taken & run(first) == 0 && wanted.is_none_or(|place| place.location == first);
        let Some(location) = (0..(room[index as usize] + 1).saturating_sub(count)).find(suits) else {
            log.error(None, format!("the output `{name}` overlaps another, or lies beyond the last draw buffer"));
            return None;
        };
        *taken |= run(location);
        *home = if index == 1 { SECOND_SOURCE } else { location };
        Some(ColorOutput {
            name,
            ty: symbol.elements().0.shape()?.into(),
            array_len,
            place: ColorPlace { location, index },
        })
    };
    outputs.into_iter().filter_map(place).collect()
}
