//! Moves the reading of a few fragment values to the vertex stage, which passes them on as flat varyings.
//!
//! For uniforms, that lets draws merge across a change in them. It makes every vertex dearer, so only variants with
//! per-vertex records do it; the others just plan the same blocks. Where fragments read records slowly, all do it.

use std::collections::{BTreeMap, BTreeSet};

use crate::flat::{Builder, Code, Interpolation, Node, Port, Table, Term, block_kind};
use crate::interface::{BlockKind, Scalar, Value};

const MAX_HOISTED_FLOATS: usize = 24;

/// Leaves room in the 64 varying floats that every device has for the built-in ones, and for partly filled locations.
const MAX_VARYING_FLOATS: usize = 40;

/// The tables of the fragment stage's block of single uniforms, if all that it reads of them can be hoisted.
pub fn tables(fragment: &Code) -> Vec<Table> {
    let tables: Vec<_> = fragment.tables.iter().filter(|table| is_single_uniform(table)).cloned().collect();
    let floats: Option<BTreeSet<_>> = reads(fragment, is_single_uniform).map(|(_, float)| float).collect();
    let fits = floats.is_some_and(|floats| floats.len() <= room(fragment));
    if fits && tables.iter().all(is_shared) { tables } else { Vec::new() }
}

/// Hoists the reads of what [`tables`] returned.
pub fn uniforms(vertex: &mut Builder, fragment: Code) -> Code {
    apply(vertex, fragment, is_single_uniform)
}

/// Hoists every read that can be, if there is room for them all.
pub fn everything(vertex: &mut Builder, fragment: Code) -> Code {
    let floats: BTreeSet<_> = reads(&fragment, is_shared).filter_map(|(_, float)| float).collect();
    if floats.len() <= room(&fragment) { apply(vertex, fragment, is_shared) } else { fragment }
}

/// How many more floats may be hoisted.
fn room(fragment: &Code) -> usize {
    let varyings = fragment.inputs().filter(|pin| matches!(pin.port, Port::Unplaced(_))).map(|pin| pin.component);
    MAX_VARYING_FLOATS.saturating_sub(varyings.collect::<BTreeSet<_>>().len()).min(MAX_HOISTED_FLOATS)
}

fn apply(vertex: &mut Builder, mut fragment: Code, is_chosen: fn(&Table) -> bool) -> Code {
    let floats: Vec<_> = reads(&fragment, is_chosen).filter_map(|(at, float)| Some((at, float?))).collect();
    let mut written = BTreeMap::new();
    for (at, float @ (table, row, lane)) in floats {
        let component = *written.entry(float).or_insert_with(|| {
            let table = vertex.table(fragment.tables[table as usize].clone());
            let vector = vertex.components::<4>(Node::Read { table, row, index: None, scalar: Scalar::Float });
            vertex.output(Port::Hoisted, vertex.code().nodes.len(), vector[usize::from(lane)])
        });
        fragment.nodes[at] = Node::Input(Port::Unplaced(Interpolation::Flat).pin(component as usize));
    }
    fragment.prune()
}

/// Gives `tables` a place in the record of `code`, whether or not it reads them.
pub fn reserve(code: &mut Code, tables: &[Table]) {
    let missing: Vec<_> = tables.iter().filter(|table| !code.tables.contains(table)).cloned().collect();
    code.tables.extend(missing);
}

fn is_single_uniform(table: &Table) -> bool {
    block_kind(table.values()) == BlockKind::Uniforms
}

/// Whether it is small and means the same in both stages, as the parameters of an assembly program do not.
fn is_shared(table: &Table) -> bool {
    use Value::{AlphaReference, EnvColor, FogColor, FogFactors, FogParameters, Uniforms};
    match table.values() {
        [Uniforms { .. } | Value::Buffer { .. }] => is_single_uniform(table),
        values => matches!(values, [EnvColor(_) | FogColor | FogFactors | FogParameters | AlphaReference]),
    }
}

/// Each node that reads a chosen table, with its table, row and component if it is a float in a known place.
fn reads(fragment: &Code, is_chosen: fn(&Table) -> bool) -> impl Iterator<Item = (usize, Option<(u32, u32, u8)>)> {
    fragment.nodes.iter().enumerate().filter_map(move |(at, &node)| {
        let Node::Component(Term::Node(vector), component) = node else { return None };
        let Node::Read { table, row, index, scalar } = fragment.nodes[vector as usize] else { return None };
        let float = (index.is_none() && scalar == Scalar::Float).then_some((table, row, component));
        is_chosen(&fragment.tables[table as usize]).then_some((at, float))
    })
}
