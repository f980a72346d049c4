//! Where a program's attributes, uniforms and outputs are in GL, and where they end up in Vulkan.

use std::fmt;

use serde::Serialize;
use translator::{
    Attribute, Binding, BlockKind, Blocks, ColorOutput, ColorPlace, ElementType, Program, SamplerUnit, Signature, Slot,
    Uniform, Value, Vec4Bits,
};

#[derive(Serialize)]
pub struct Interface {
    attributes: Vec<Variable>,
    uniforms: Vec<Variable>,
    outputs: Vec<Variable>,
}

#[derive(Serialize)]
struct Variable {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    /// The generic index, uniform location or draw buffer. Conventional attributes and a block's members have none.
    gl_location: Option<u32>,
    vulkan: Vec<Place>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Place {
    Input {
        location: usize,
    },
    /// `offset` counts `vec4`s from the start of the block.
    Record {
        stage: &'static str,
        block: &'static str,
        offset: u32,
    },
    Sampler {
        set: u32,
        binding: u32,
    },
    /// `index` is 1 for the second source of blending.
    Output {
        location: u32,
        index: u32,
    },
}

impl Interface {
    pub fn new(program: Option<&Program>, signature: &Signature) -> Self {
        let declared = program.map_or(&[][..], |program| &program.attributes);
        let mut attributes: Vec<_> = declared.iter().filter_map(|it| generic_attribute(it, signature)).collect();
        // What is left is conventional or belongs to assembly, and fixed function may read more than the shaders name.
        let others = signature
            .inputs
            .iter()
            .enumerate()
            .filter(|(_, slot)| !declared.iter().flat_map(slots).any(|it| it == **slot));
        attributes.extend(others.map(|(location, &slot)| Variable {
            name: slot_name(slot),
            ty: "vec4".into(),
            gl_location: None,
            vulkan: vec![Place::Input { location }],
        }));
        let uniforms =
            program.iter().flat_map(|program| program.uniforms.iter().filter_map(|it| uniform(it, program, signature)));
        let outputs = program.iter().flat_map(|program| &program.colors).map(output).collect();
        Self { attributes, uniforms: uniforms.collect(), outputs }
    }
}

fn slots(attribute: &Attribute) -> impl Iterator<Item = Slot> {
    let indices = attribute.location.into_iter().flat_map(|first| first..first + attribute.indices());
    indices.map(|index| Slot::generic(index as usize))
}

fn generic_attribute(attribute: &Attribute, signature: &Signature) -> Option<Variable> {
    let input = |slot| Some(Place::Input { location: signature.inputs.iter().position(|&input| input == slot)? });
    let (name, ty, vulkan) = (
        attribute.name.clone(),
        type_name(attribute.ty, attribute.array_len),
        slots(attribute).filter_map(input).collect(),
    );
    Some(Variable { name, ty, gl_location: Some(attribute.location?), vulkan })
}

fn slot_name(slot: Slot) -> String {
    slot.glsl_name().unwrap_or_else(|| format!("vertex.attrib[{}]", slot.index() + 1 - Slot::generic(1).index()))
}

fn type_name(element: ElementType, array_len: Option<u32>) -> String {
    array_len.map_or(element.to_string(), |length| format!("{element}[{length}]"))
}

fn output(&ColorOutput { ref name, ty, array_len, place: ColorPlace { location, index } }: &ColorOutput) -> Variable {
    let vulkan = (location..location + array_len.unwrap_or(1)).map(|location| Place::Output { location, index });
    Variable { name: name.clone(), ty: type_name(ty, array_len), gl_location: Some(location), vulkan: vulkan.collect() }
}

/// `None` for built-in state.
fn uniform(uniform: &Uniform, program: &Program, signature: &Signature) -> Option<Variable> {
    let mut vulkan = Vec::new();
    let first = match uniform.member {
        Some(member) => member.offset / size_of::<Vec4Bits>() as u32,
        None => program.locations[uniform.location? as usize].offset,
    };
    let entries = first..first + uniform.array_len.unwrap_or(1) * uniform.ty.columns();
    for (texture, sampler) in signature.samplers.iter().enumerate().filter(|_| uniform.member.is_none()) {
        if matches!(sampler.unit, SamplerUnit::Uniform(entry) if entries.contains(&entry)) {
            let Binding { set, number } = Binding::texture(texture);
            vulkan.push(Place::Sampler { set, binding: number });
        }
    }
    let home = uniform.member.map(|member| member.block);
    vulkan.extend(
        signature
            .blocks
            .iter()
            .filter_map(|(half, blocks)| record_place(half.first_stage().name(), blocks, home, first)),
    );
    let ty = type_name(uniform.ty, uniform.array_len);
    Some(Variable { name: uniform.name.clone(), ty, gl_location: uniform.location, vulkan })
}

/// Where a stage's records hold one `vec4` of the uniform block `home`, or else of uniform storage.
fn record_place(stage: &'static str, blocks: &Blocks, home: Option<u32>, entry: u32) -> Option<Place> {
    [("uniforms", BlockKind::Uniforms), ("arrays", BlockKind::Arrays)].into_iter().find_map(|(block, kind)| {
        let mut offset = 0;
        for &value in &blocks[kind as usize].values {
            let held = match value {
                Value::Uniforms { start, len } if home.is_none() => start..start + len,
                Value::Buffer { block, start, len } if home == Some(block) => start..start + len,
                _ => 0..0,
            };
            if held.contains(&entry) {
                return Some(Place::Record { stage, block, offset: offset + entry - held.start });
            }
            offset += value.size();
        }
        None
    })
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input { location } => write!(f, "input {location}"),
            Self::Record { stage, block, offset } => write!(f, "{stage} {block}[{offset}]"),
            Self::Sampler { set, binding } => write!(f, "set {set} binding {binding}"),
            Self::Output { location, index: 0 } => write!(f, "output {location}"),
            Self::Output { location, index } => write!(f, "output {location} index {index}"),
        }
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variables = || self.attributes.iter().chain(&self.uniforms).chain(&self.outputs);
        let names = variables().map(|it| it.name.len()).fold("ATTRIBUTE".len(), usize::max);
        let types = variables().map(|it| it.ty.len()).fold("TYPE".len(), usize::max);
        let outputs = (!self.outputs.is_empty()).then_some(("OUTPUT", &self.outputs));
        for (heading, variables) in
            [("ATTRIBUTE", &self.attributes), ("UNIFORM", &self.uniforms)].into_iter().chain(outputs)
        {
            writeln!(f, "{heading:names$}  {:types$}  {:>4}  VULKAN", "TYPE", "GL")?;
            for Variable { name, ty, gl_location, vulkan } in variables {
                let location = gl_location.map_or("-".into(), |location| location.to_string());
                let places: Vec<_> = vulkan.iter().map(Place::to_string).collect();
                let places = if places.is_empty() { "-".into() } else { places.join(", ") };
                writeln!(f, "{name:names$}  {ty:types$}  {location:>4}  {places}")?;
            }
        }
        Ok(())
    }
}
