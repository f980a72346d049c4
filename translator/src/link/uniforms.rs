//! Lays out uniform storage, and lists the active uniforms with their locations.

use super::StageUnits;
use crate::diagnostics::Diagnostics;
use crate::flat::{Code, block_kind};
use crate::interface::limits::{COMBINED_SAMPLERS, UNIFORM_COMPONENTS};
use crate::interface::{
    BlockKind, ElementType, MatrixForm, MatrixName, PerStage, Uniform, UniformLocation, Value, Vec4Bits,
};
use crate::ir::{Shape, Stage, Storage, Type, Types, Version};
use crate::lower::Lowering;
use crate::symbols::Symbol;

/// The bound on the uniforms that the source names at all, which have storage even if they prove inactive.
const MAX_NAMED_COMPONENTS: u64 = 16 * UNIFORM_COMPONENTS as u64;

/// The uniforms that any stage names.
pub struct Uniforms<'a> {
    variables: Vec<Variable<'a>>,
    storage_len: u32,
}

struct Variable<'a> {
    symbol: Symbol<'a>,
    /// Its symbol's index in each stage that declares it.
    indices: PerStage<Option<usize>>,
    start: u32,
    len: u32,
}

impl Variable<'_> {
    fn range(&self) -> Value {
        Value::Uniforms { start: self.start, len: self.len }
    }
}

impl<'a> Uniforms<'a> {
    /// Makes the stages agree on each uniform, and tells them where it is stored.
    pub fn lay_out(stages: &mut PerStage<Option<StageUnits<'a>>>, strict: bool, log: &mut Diagnostics) -> Option<Self> {
        let needed =
            merge(stages, Storage::Uniform, strict, log).into_iter().filter(|(it, _)| it.used || it.constant.is_some());
        let mut variables: Vec<_> =
            needed.map(|(symbol, indices)| Variable { symbol, indices, start: 0, len: 0 }).collect();
        let components: u64 = variables.iter().map(|variable| u64::from(variable.symbol.components())).sum();
        if components > MAX_NAMED_COMPONENTS {
            let message = format!("the uniforms have {components} components, and the limit is {UNIFORM_COMPONENTS}");
            log.error(None, message);
            return None;
        }
        for variable in variables.iter_mut().filter(|variable| variable.symbol.global.builtin.is_none()) {
            variable.symbol.for_each_leaf(|leaf| variable.len += element_type(leaf).columns());
        }
        // Keeping each block's uniforms together lets one copy fill it.
        let mut order: Vec<_> = variables.iter_mut().collect();
        order.sort_by_key(|variable| block_kind(&[variable.range()]));
        let mut storage_len = 0;
        for variable in order {
            variable.start = storage_len;
            storage_len += variable.len;
            for (stage, index) in stages.values_mut().zip(variable.indices.values().copied()) {
                if let (Some(stage), Some(index)) = (stage, index) {
                    stage.homes[index] = variable.start;
                    stage.symbols.globals[index].take_type_of(&variable.symbol);
                }
            }
        }
        Some(Self { variables, storage_len })
    }

    /// The active uniforms, their locations, and the first contents of storage.
    pub fn describe(
        &self,
        stages: &PerStage<Option<Lowering>>,
        log: &mut Diagnostics,
    ) -> (Vec<Uniform>, Vec<UniformLocation>, Vec<Vec4Bits>) {
        let mut listing = Listing::default();
        let mut storage = vec![[0; 4]; self.storage_len as usize];
        let mut components = PerStage::<usize>::default();
        for variable in &self.variables {
            let Symbol { global, types, constant, .. } = variable.symbol;
            let (element, length) = variable.symbol.elements();
            let reached = PerStage::from_fn(|stage| {
                stages[stage].as_ref().zip(variable.indices[stage]).map_or(0, |(it, at)| it.reached[at])
            });
            for (stage, reached) in reached.into_iter().filter(|_| global.builtin.is_none()) {
                components[stage] += (types.components(element) * reached.min(length.unwrap_or(1))) as usize;
            }
            // A program can read an initial value back, whether or not its shaders do.
            let active = if constant.is_some() { u32::MAX } else { reached.values().copied().fold(0, u32::max) };
            if active > 0 {
                listing.storage = global.builtin.is_none().then(|| (variable.start, block_kind(&[variable.range()])));
                listing.read_by = reached.map(|reached| reached > 0);
                listing.add(types, global.name.to_string(), (element, length.map(|length| length.min(active))));
                initialize(&variable.symbol, &mut storage[variable.start as usize..]);
            }
        }
        stages[Stage::Vertex].iter().for_each(|vertex| listing.add_fixed_transform(&vertex.code));
        for (stage, count) in components {
            if count > UNIFORM_COMPONENTS {
                let message = format!("the {stage} shader uses {count} uniform components");
                log.error(None, format!("{message}, and the limit is {UNIFORM_COMPONENTS}"));
            }
        }
        (listing.uniforms, listing.locations, storage)
    }
}

/// Each variable with this storage as all the stages together declare it, with its symbol's index in each of them.
pub fn merge<'a>(
    stages: &PerStage<Option<StageUnits<'a>>>,
    storage: Storage,
    strict: bool,
    log: &mut Diagnostics,
) -> Vec<(Symbol<'a>, PerStage<Option<usize>>)> {
    let symbols = stages.each_ref().map(|stage| stage.as_ref().map(|stage| &stage.symbols));
    let mut variables = Vec::new();
    for (stage, own) in symbols {
        let declared = own.iter().flat_map(|own| &own.globals);
        for symbol in declared.filter(|symbol| symbol.global.storage == storage) {
            let indices = symbols.map(|symbols| symbols?.find(&symbol.global.name, storage));
            // The first stage that declares it speaks for all.
            if indices.iter().any(|(other, index)| other < stage && index.is_some()) {
                continue;
            }
            let mut symbol = symbol.clone();
            let later = indices.into_iter().filter(|&(other, _)| other > stage);
            for twin in later.filter_map(|(other, index)| Some(&symbols[other]?.globals[index?])) {
                if let Some(version) = own.map(|own| own.units[0].version).filter(|version| version.is_es()) {
                    check_precision(&symbol, twin, version == Version::Es100, strict, log);
                }
                symbol.absorb(twin, strict, log);
            }
            variables.push((symbol, indices));
        }
    }
    variables
}

/// GLSL ES wants a uniform to have the same precision in both stages. Version 1.00 asks that only if both use it.
fn check_precision(one: &Symbol, other: &Symbol, is_es100: bool, strict: bool, log: &mut Diagnostics) {
    let precisions = |it: &Symbol| (it.global.precision, it.types.precisions(it.global.ty));
    if (!is_es100 || (one.used && other.used)) && precisions(one) != precisions(other) {
        let message = format!("`{}` has different precisions in two shaders", one.global.name);
        log.tolerate(strict, other.global.location, message);
    }
}

fn element_type(leaf: Type) -> ElementType {
    match leaf {
        Type::Basic(shape) => shape.into(),
        Type::Sampler(sampler) => {
            ElementType::Sampler { target: sampler.dimension, shadow: sampler.shadow, scalar: sampler.scalar }
        }
        _ => unreachable!("{leaf:?} is not a leaf"),
    }
}

fn initialize(symbol: &Symbol, storage: &mut [Vec4Bits]) {
    if let Some(first) = symbol.explicit.binding {
        (first..first + symbol.components())
            .zip(&mut *storage)
            .for_each(|(unit, entry)| entry[0] = unit.min(COMBINED_SAMPLERS as u32 - 1));
    }
    let Some(mut words) = symbol.constant else { return };
    let mut entries = storage.iter_mut();
    symbol.for_each_leaf(|leaf| {
        let shape = leaf.shape().expect("samplers have no initialisers");
        for entry in entries.by_ref().take(shape.columns.into()) {
            let (column, rest) = words.split_at(shape.rows.into());
            entry[..column.len()].copy_from_slice(column);
            words = rest;
        }
    });
}

#[derive(Default)]
struct Listing {
    uniforms: Vec<Uniform>,
    locations: Vec<UniformLocation>,
    /// The next entry and the block of the variable being listed, unless it is built in.
    storage: Option<(u32, BlockKind)>,
    read_by: PerStage<bool>,
}

impl Listing {
    fn add(&mut self, types: &Types, name: String, (element, array_len): (Type, Option<u32>)) {
        match (element, array_len) {
            (Type::Struct(_), Some(len)) => {
                (0..len).for_each(|i| self.add(types, format!("{name}[{i}]"), (element, None)))
            }
            (Type::Struct(structure), None) => {
                for member in &types[structure].members {
                    let elements = match member.ty {
                        Type::Array(array) => (types[array].element, types[array].length),
                        ty => (ty, None),
                    };
                    self.add(types, format!("{name}.{}", member.name), elements);
                }
            }
            _ => self.add_leaf(name, element_type(element), array_len),
        }
    }

    /// `ftransform()` reads a uniform without naming it.
    fn add_fixed_transform(&mut self, code: &Code) {
        const NAME: &str = "gl_ModelViewProjectionMatrix";
        let matrix = [Value::Matrix(MatrixName::ModelViewProjection, MatrixForm::Plain)];
        if code.tables.iter().any(|table| table.values() == matrix) && self.uniforms.iter().all(|it| it.name != NAME) {
            self.storage = None;
            self.add_leaf(NAME.into(), Shape::matrix(4, 4).into(), None);
        }
    }

    fn add_leaf(&mut self, name: String, ty: ElementType, array_len: Option<u32>) {
        let location = self.storage.map(|_| self.locations.len() as u32);
        self.uniforms.push(Uniform { name, ty, array_len, location, member: None });
        let Some((offset, block)) = &mut self.storage else { return };
        for remaining in (1..=array_len.unwrap_or(1)).rev() {
            let (in_array, read_by) = (array_len.is_some(), self.read_by);
            self.locations.push(UniformLocation { ty, offset: *offset, remaining, in_array, block: *block, read_by });
            *offset += ty.columns();
        }
    }
}
