//! Variants of stages that are written as flat code, since GLSL 1.20 cannot say these things.

#[path = "../../tests/variants/tools.rs"]
mod tools;

use super::*;
use crate::flat::{Address, Interpolation, Level, Node, Outputs, Table, Term};
use crate::interface::{AlphaTest, FogMode, PieceKey, RasterKey, RecordLimits, SamplerUnit, ShaderWrap, TextureTarget};
use crate::ir::expand::convert;
use crate::ir::scalar::{Alu, Op};

const TYPES: [Scalar; 3] = [Scalar::Float, Scalar::Int, Scalar::Uint];

fn inputs(builder: &mut Builder, port: Port, scalar: Scalar) -> [Term; 4] {
    std::array::from_fn(|i| builder.input(Pin { scalar, ..port.pin(i) }))
}

fn varying(number: usize) -> Port {
    Port::Named(number as u32, Interpolation::Smooth)
}

fn stage(mut builder: Builder, outputs: Outputs) -> StageCode {
    builder.write_outputs(&outputs);
    StageCode::new(builder.finish(), FogMode::Linear, false)
}

/// Passes an attribute of each type on as a varying.
fn vertex_stage() -> StageCode {
    let mut builder = Builder::default();
    let position = inputs(&mut builder, Port::Attribute(Slot::POSITION), Scalar::Float);
    let mut outputs = Outputs::from([(Port::Position, position.into())]);
    for (number, scalar) in TYPES.into_iter().enumerate() {
        outputs
            .insert(varying(number), inputs(&mut builder, Port::Attribute(Slot::generic(1 + number)), scalar).into());
    }
    stage(builder, outputs)
}

/// Writes a colour of each type, from a varying, a uniform, a texel and an indexed variable.
fn fragment_stage() -> StageCode {
    let (mut builder, mut outputs) = (Builder::default(), Outputs::new());
    for (number, scalar) in TYPES.into_iter().enumerate() {
        let [x, y, z, _] = inputs(&mut builder, varying(number), scalar);
        let table = builder.table(Table::from_iter([Value::Uniforms { start: number as u32, len: 1 }]));
        let [uniform] = builder.components(Node::Read { table, row: 0, index: None, scalar });

        let unit = SamplerUnit::Fixed(number as u8);
        let sampler = builder.sampler(SamplerBinding { target: TextureTarget::D2, shadow: false, scalar, unit });
        let place = [x, y].map(|term| convert(&mut builder, scalar, Scalar::Float, term));
        let coordinate = builder.vector(&place);
        let [texel] = builder.components(Node::Sample {
            sampler,
            coordinate,
            reference: None,
            level: Level::Implicit,
            offset: [0; 3],
        });

        let cells = builder.local([scalar; 2]);
        builder.store_all(cells.clone(), &[x, y]);
        let index = convert(&mut builder, scalar, Scalar::Int, z);
        let index = Some(builder.apply(Op::IntAnd, &[index, Term::int(1)]));
        let element = builder.load(Address { cell: cells.start, index });
        let converted = convert(&mut builder, Scalar::Float, scalar, place[0]);
        outputs.insert(Port::FragData(number as u8), [uniform, texel, element, converted].into());
    }
    stage(builder, outputs)
}

fn valid_text(key: &Key) -> (Signature, PerStage<String>) {
    let (vertex, fragment) = (vertex_stage(), fragment_stage());
    let (signature, code) =
        specialize([(Stage::Vertex, Some(&vertex)), (Stage::Fragment, Some(&fragment))].into(), key);
    let modules = code.spirv();
    modules.values().filter(|words| !words.is_empty()).for_each(|words| tools::validate(words));
    (signature, modules.map(|words| tools::disassemble(&words)))
}

fn three_buffers() -> Key {
    Key {
        raster: RasterKey { extra_draw_buffers: 2, integer_draw_buffers: [0b010, 0b100], ..RasterKey::default() },
        ..Key::default()
    }
}

#[test]
fn every_port_and_resource_is_declared_with_its_own_type() {
    let (signature, text) = valid_text(&three_buffers());
    assert_eq!(signature.input_scalars[1..], TYPES);
    assert!(signature.samplers.iter().map(|sampler| sampler.scalar).eq(TYPES));
    assert_eq!((signature.layout.written_colors, signature.observes), (0b111, Observed::FLAT_VARYINGS));
    let (vertex, fragment) = (&text[Stage::Vertex], &text[Stage::Fragment]);
    for ty in ["float", "int", "uint"] {
        for declaration in [format!("Input %v4{ty}"), format!("Output %v3{ty}")] {
            assert!(vertex.contains(&declaration), "no {declaration} in {vertex}");
        }
        for declaration in ["Input %v3", "Output %v4", "OpTypeImage %", "OpTypeRuntimeArray %v4", "OpTypeArray %"] {
            assert!(fragment.contains(&format!("{declaration}{ty}")), "no {declaration}{ty} in {fragment}");
        }
    }
    assert_eq!(fragment.matches(" Flat").count(), 2);
    assert!(!vertex.contains("OpBitcast") && !fragment.contains("OpBitcast %float"));
}

#[test]
fn fixed_state_leaves_integers_valid() {
    let changes: [fn(&mut Key); _] = [
        |key| key.constant_inputs = !Slot::POSITION.bit(),
        |key| key.plain_inputs = u32::MAX,
        |key| key.per_vertex_records = true,
        |key| key.slow_fragment_records = true,
        |key| key.samplers[Stage::Fragment].iter_mut().for_each(|sampler| sampler.wrap = [ShaderWrap::Clamp; 3]),
        |key| (key.raster.alpha_test, key.raster.alpha_to_one) = (AlphaTest::Less, true),
        |key| key.raster.logic_op = RasterKey::combining(6),
        |key| key.piece = PieceKey { shape: PieceShape::LineQuad, line_smooth: true, ..PieceKey::default() },
        |key| key.piece = PieceKey { shape: PieceShape::Line, polygon: true, clipped: true, ..PieceKey::default() },
    ];
    for change in changes {
        for (pushed, bound) in [(0, 0), (16, 1024)] {
            let mut key = Key { record_limits: RecordLimits { pushed, bound }, ..three_buffers() };
            change(&mut key);
            assert_eq!(valid_text(&key).0.layout.written_colors, 0b111);
        }
    }
}

/// As a geometry stage does, for each vertex that it emits.
#[test]
fn outputs_that_are_written_several_times_and_in_a_branch_stay_while_they_are_read() {
    let mut producer = Builder::default();
    let [x, y, z, w] = inputs(&mut producer, Port::Attribute(Slot::POSITION), Scalar::Float);
    let vertex = |producer: &mut Builder, differing| {
        let unread = producer.apply(Op::Sin, &[differing]);
        let varyings = [Term::ONE, differing, y, y, unread];
        producer.write_outputs(&[(Port::Position, [x, y, z, w].into()), (varying(0), varyings[..].into())].into());
    };
    vertex(&mut producer, Term::ZERO);
    let is_negative = producer.apply(Op::Less, &[x, Term::ZERO]);
    producer.begin_if(is_negative);
    vertex(&mut producer, Term::ONE);
    producer.end_if();

    let (key, mut consumer) = (Key::default(), Builder::default());
    let color = Varyings::new(producer.code(), &key).vector(&mut consumer, varying(0));
    assert!(color[0] == Term::ONE && color[1].known().is_none() && color[2] == color[3]);
    consumer.write_outputs(&[(Port::FragData(0), color.into())].into());
    let producer = varyings::pack(producer.into_code(), &mut consumer.finish(), |port| port == Port::Position);

    let layout = StageLayout {
        stage: Stage::Vertex,
        places: Vec::new(),
        block_sizes: Default::default(),
        inputs: producer.slots(),
        textures: Vec::new(),
        routes: Default::default(),
        per_vertex_blocks: 0,
        window: 0,
    };
    let words = spirv::write(&producer, &layout);
    tools::validate(&words);
    let text = tools::disassemble(&words);
    let (before, within) = text.split_once("OpBranchConditional").unwrap();
    assert_eq!([before, within].map(|part| part.matches("OpStore").count()), [2, 2], "{text}");
    assert_eq!(varyings::count(&producer), 8);
}
