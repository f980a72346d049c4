//! Gives each active attribute its generic indices.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostics::Diagnostics;
use crate::flat::{Code, Pin, Port};
use crate::front::glsl::Options;
use crate::interface::limits::VERTEX_ATTRIBUTES;
use crate::interface::{Attribute, Bindings, Slot};
use crate::ir::{Shape, Version};
use crate::symbols::Symbols;

/// Lists the attributes that `code` reads, and makes it read them from slots.
pub fn assign(
    symbols: &Symbols,
    code: &mut Code,
    bindings: &Bindings,
    options: &Options,
    log: &mut Diagnostics,
) -> Vec<Attribute> {
    let conventional = code.slots();
    let named = |port| if let Port::Named(symbol, _) = port { Some(symbol) } else { None };
    let describe = |symbol: u32| {
        let declared = &symbols.globals[symbol as usize];
        let (global, (element, array_len)) = (declared.global, declared.elements());
        let ty = element.shape().expect("attributes are scalars, vectors or matrices").into();
        let location = declared.explicit.location.or(bindings.attributes.get(&*global.name).copied());
        (symbol, Attribute { name: global.name.to_string(), ty, array_len, location })
    };
    let active: BTreeSet<u32> = code.inputs().filter_map(|pin| named(pin.port)).collect();
    let mut generic: BTreeMap<u32, Attribute> = active.into_iter().map(describe).collect();
    let home = |index| if options.aliased_attributes { Slot::generic(index).aliased() } else { Slot::generic(index) };
    let overlapped = (0..VERTEX_ATTRIBUTES).filter(|&index| conventional & home(index).bit() != 0);
    if let Err(name) = place(generic.values_mut().collect(), overlapped.map(|index| 1 << index).sum()) {
        log.error(None, format!("the attribute `{name}` does not fit in the {VERTEX_ATTRIBUTES} generic attributes"));
        return Vec::new();
    }
    if symbols.units[0].version == Version::Es300 {
        check_apart(generic.values(), options.strict, log);
    }
    code.rename_inputs(|pin| match named(pin.port).and_then(|symbol| generic[&symbol].location) {
        Some(first) => {
            let port = Port::Attribute(Slot::generic((first + pin.component / 4) as usize));
            Pin { port, component: pin.component % 4, ..pin }
        }
        None => pin,
    });
    alias(code, options);
    let count = code.slots().count_ones();
    if count as usize > VERTEX_ATTRIBUTES {
        log.error(None, format!("the vertex shader reads {count} attributes, and the limit is {VERTEX_ATTRIBUTES}"));
    }
    let lists_numbers = symbols.units[0].version >= Version::V130 || symbols.units[0].version == Version::Es300;
    let numbers = [(Port::VertexId, "gl_VertexID"), (Port::InstanceId, "gl_InstanceID")].into_iter();
    let numbers = numbers.filter(|&(port, _)| lists_numbers && code.inputs().any(|pin| pin.port == port));
    let numbers = numbers.map(|(_, name)| Attribute {
        name: name.into(),
        ty: Shape::INT.into(),
        array_len: None,
        location: None,
    });
    generic.into_values().chain(Slot::each(conventional).filter_map(built_in)).chain(numbers).collect()
}

/// Other versions let attributes share an index, as long as no path through the shader reads both.
fn check_apart<'a>(attributes: impl Iterator<Item = &'a Attribute>, strict: bool, log: &mut Diagnostics) {
    let mut taken = 0_u32;
    for attribute in attributes {
        let run = ((1 << attribute.indices()) - 1) << attribute.location.unwrap_or(0);
        if taken & run != 0 {
            log.tolerate(strict, None, format!("the attribute `{}` shares its location with another", attribute.name));
        }
        taken |= run;
    }
}

/// Makes `code` read generic attributes from the slots that they overlap, if the options ask for that.
pub fn alias(code: &mut Code, options: &Options) {
    if options.aliased_attributes {
        code.rename_inputs(|pin| match pin.port {
            Port::Attribute(slot) => Pin { port: Port::Attribute(slot.aliased()), ..pin },
            _ => pin,
        });
    }
}

/// Finds indices outside the set `taken` for the attributes that are not bound, or returns the name of one that has no room.
fn place(mut attributes: Vec<&mut Attribute>, mut taken: u32) -> Result<(), String> {
    // Matrices go before vectors, which can fill any gap.
    attributes.sort_by_key(|attribute| (attribute.location.is_none(), Reverse(attribute.indices())));
    for attribute in attributes {
        let columns = attribute.indices();
        let run = |first: u32| ((1 << columns) - 1) << first;
        let is_suitable = |&first: &u32| attribute.location.map_or(taken & run(first) == 0, |bound| bound == first);
        let first = (0..(VERTEX_ATTRIBUTES as u32 + 1).saturating_sub(columns))
            .find(is_suitable)
            .ok_or_else(|| attribute.name.clone())?;
        attribute.location = Some(first);
        taken |= run(first);
    }
    Ok(())
}

fn built_in(slot: Slot) -> Option<Attribute> {
    let rows = match slot {
        Slot::NORMAL => 3,
        Slot::FOG_COORD => 1,
        _ => 4,
    };
    Some(Attribute { name: slot.glsl_name()?, ty: Shape::vec(rows).into(), array_len: None, location: None })
}
