//! The finishing pass: turns what naga wrote into the module that Vulkan gets.
//!
//! naga knows WebGPU's stages and interfaces, which are fewer than OpenGL's. So it is given only a function, in which
//! each port is a private variable. This pass copies that module once, and on the way:
//!
//! - declares the entry point, with its stage, modes and capabilities;
//! - turns the private variables into inputs and outputs, and decorates them;
//! - decorates the results that are marked as relaxed;
//! - moves the push constants to where the stage's share starts;
//! - replaces the instructions that stand in for those which naga cannot write.

use ::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, GlslStd450Op, Op, StorageClass, Word};
use smallvec::SmallVec;

use crate::flat::{CapturePlace, Interpolation};
use crate::interface::{GeometryLayout, Primitive, Stage};

const HEADER_LEN: usize = 5;
/// Where the header has the first id that is not in use.
const ID_BOUND: usize = 3;
/// Marks its operand as relaxed.
const QUANTIZE: Word = Op::QuantizeToF16 as Word;
const MAIN: [Word; 2] = [Word::from_le_bytes(*b"main"), 0];

/// How a module meets the rest of the pipeline.
pub struct Interface {
    pub stage: Stage,
    pub geometry: Option<GeometryLayout>,
    /// One for each of the module's private variables, in order.
    pub variables: Vec<Variable>,
    /// In bytes.
    pub push_offset: u32,
}

/// An input or an output.
#[derive(Clone, Copy)]
pub struct Variable {
    pub class: StorageClass,
    pub place: Place,
    pub is_invariant: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Attributes and colours count as smooth.
    Location(u32, Interpolation),
    /// The colour at location 0 with index 1.
    SecondSource,
    Captured(CapturePlace),
    BuiltIn(BuiltIn),
}

impl Interface {
    fn has(&self, built_in: BuiltIn) -> bool {
        self.variables.iter().any(|variable| variable.place == Place::BuiltIn(built_in))
    }

    fn captures(&self) -> bool {
        self.variables.iter().any(|variable| matches!(variable.place, Place::Captured(_)))
    }

    fn capabilities(&self) -> impl Iterator<Item = Capability> {
        let is_geometry = self.stage == Stage::Geometry;
        let needs = [
            (Capability::TransformFeedback, self.captures()),
            (Capability::ClipDistance, self.has(BuiltIn::ClipDistance)),
            (Capability::Geometry, is_geometry || self.has(BuiltIn::PrimitiveId)),
            (Capability::GeometryPointSize, is_geometry && self.has(BuiltIn::PointSize)),
        ];
        needs.into_iter().filter(|&(_, is_needed)| is_needed).map(|(capability, _)| capability)
    }

    fn execution(&self) -> (ExecutionModel, &'static [ExecutionMode]) {
        use ExecutionMode::{DepthReplacing, OriginUpperLeft};
        match self.stage {
            Stage::Vertex => (ExecutionModel::Vertex, &[]),
            Stage::Geometry => (ExecutionModel::Geometry, &[]),
            Stage::Fragment if self.has(BuiltIn::FragDepth) => {
                (ExecutionModel::Fragment, &[OriginUpperLeft, DepthReplacing])
            }
            Stage::Fragment => (ExecutionModel::Fragment, &[OriginUpperLeft]),
        }
    }
}

/// Each instruction's opcode and operands.
fn instructions(mut words: &[Word]) -> impl Iterator<Item = (Word, &[Word])> {
    std::iter::from_fn(move || {
        let first = *words.first()?;
        Some((first & 0xffff, &words.split_off(..(first >> 16) as usize)?[1..]))
    })
}

/// The instructions before the first function, and the words from there on.
fn split(module: &[Word]) -> (Vec<(Op, &[Word])>, &[Word]) {
    let (mut preamble, mut end) = (Vec::with_capacity(128), HEADER_LEN);
    for (opcode, operands) in instructions(&module[HEADER_LEN..]).take_while(|it| it.0 != Op::Function as Word) {
        preamble.push((Op::from_u32(opcode).expect("naga writes known instructions"), operands));
        end += 1 + operands.len();
    }
    (preamble, &module[end..])
}

fn is_class(word: Word, class: StorageClass) -> bool {
    word == class as Word
}

/// What must be known before its declaration is reached.
#[derive(Default)]
struct Declarations {
    /// The id of each private variable, and the type that it holds.
    private: SmallVec<[[Word; 2]; 16]>,
    push_constants: Option<Word>,
}

impl Declarations {
    fn of(preamble: &[(Op, &[Word])]) -> Self {
        let (mut found, mut pointers) = (Self::default(), SmallVec::<[[Word; 2]; 32]>::new());
        for &instruction in preamble {
            match instruction {
                (Op::TypePointer, &[id, _, pointee]) => pointers.push([id, pointee]),
                (Op::Variable, &[pointer, id, class, ..]) => {
                    let &[_, ty] = pointers.iter().find(|it| it[0] == pointer).expect("types come before their use");
                    if is_class(class, StorageClass::Private) {
                        found.private.push([id, ty]);
                    } else if is_class(class, StorageClass::PushConstant) {
                        found.push_constants = Some(ty);
                    }
                }
                _ => {}
            }
        }
        found
    }
}

pub fn finish(module: &[Word], interface: &Interface) -> Vec<Word> {
    let (preamble, code) = split(module);
    let Declarations { private, push_constants } = Declarations::of(&preamble);
    let mut ports = private.iter().zip(&interface.variables);
    let mut out = Output::new(module, 16 * private.len());
    interface.capabilities().for_each(|capability| out.write(Op::Capability, &[capability as Word]));
    for instruction in preamble {
        match instruction {
            (Op::EntryPoint, &[_, function, ..]) => {
                let ids = SmallVec::<[Word; 16]>::from_iter(private.iter().map(|&[id, _]| id));
                out.entry_point(function, interface, &ids);
                ids.iter()
                    .zip(&interface.variables)
                    .for_each(|(&id, variable)| out.decorate(id, variable, interface.stage));
                for (_, operands) in instructions(code).filter(|&(opcode, _)| opcode == QUANTIZE) {
                    out.write(Op::Decorate, &[operands[2], Decoration::RelaxedPrecision as Word]);
                }
            }
            (Op::ExecutionMode, _) => {}
            (Op::MemberDecorate, &[ty, member, decoration, offset])
                if Some(ty) == push_constants && decoration == Decoration::Offset as Word =>
            {
                out.write(Op::MemberDecorate, &[ty, member, decoration, offset + interface.push_offset]);
            }
            // Ports are loaded and stored whole, so that only their declarations name these types.
            (Op::TypePointer, &[_, class, _]) if is_class(class, StorageClass::Private) => {}
            (Op::Variable, &[_, _, class, ..]) if is_class(class, StorageClass::Private) => {
                let (&[id, ty], variable) = ports.next().expect("each private variable is a port");
                let pointer = out.pointer_type(variable.class, ty);
                out.write(Op::Variable, &[pointer, id, variable.class as Word]);
            }
            (op, operands) => out.write(op, operands),
        }
    }
    copy_code(code, &mut out);
    out.words
}

/// Copies the functions, and replaces the instructions that stand in for others.
fn copy_code(code: &[Word], out: &mut Output) {
    const EXT_INST: Word = Op::ExtInst as Word;
    const CONTROL_BARRIER: Word = Op::ControlBarrier as Word;
    const MEMORY_BARRIER: Word = Op::MemoryBarrier as Word;
    for instruction in instructions(code) {
        match instruction {
            (QUANTIZE, operands) => out.write(Op::CopyObject, operands),
            (CONTROL_BARRIER, _) => out.write(Op::EmitVertex, &[]),
            (MEMORY_BARRIER, _) => out.write(Op::EndPrimitive, &[]),
            (EXT_INST, &[ty, id, set, function, a, b]) => out.write(Op::ExtInst, &[ty, id, set, meant(function), a, b]),
            (opcode, operands) => out.copy(opcode, operands),
        }
    }
}

/// The library function that one of two operands stands in for. Programs count on `min` and `max` ignoring a NaN.
fn meant(function: Word) -> Word {
    match GlslStd450Op::from_u32(function) {
        Some(GlslStd450Op::FMin) => GlslStd450Op::NMin as Word,
        Some(GlslStd450Op::FMax) => GlslStd450Op::NMax as Word,
        _ => function,
    }
}

/// The module being written.
struct Output {
    words: Vec<Word>,
    /// The pointer types that have been added, by storage class and pointee.
    pointers: SmallVec<[((StorageClass, Word), Word); 8]>,
}

impl Output {
    fn new(original: &[Word], growth: usize) -> Self {
        let mut words = Vec::with_capacity(original.len() + growth);
        words.extend_from_slice(&original[..HEADER_LEN]);
        Self { words, pointers: SmallVec::new() }
    }

    fn write(&mut self, op: Op, operands: &[Word]) {
        self.copy(op as Word, operands);
    }

    fn copy(&mut self, opcode: Word, operands: &[Word]) {
        self.words.push((1 + operands.len() as Word) << 16 | opcode);
        self.words.extend_from_slice(operands);
    }

    fn new_id(&mut self) -> Word {
        self.words[ID_BOUND] += 1;
        self.words[ID_BOUND] - 1
    }

    fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        if let Some(&(_, id)) = self.pointers.iter().find(|(known, _)| *known == (class, pointee)) {
            return id;
        }
        let id = self.new_id();
        self.write(Op::TypePointer, &[id, class as Word, pointee]);
        self.pointers.push(((class, pointee), id));
        id
    }

    fn entry_point(&mut self, function: Word, interface: &Interface, variables: &[Word]) {
        let (model, modes) = interface.execution();
        self.write(Op::EntryPoint, &[&[model as Word, function], &MAIN, variables].concat());
        modes
            .iter()
            .chain(interface.captures().then_some(&ExecutionMode::Xfb))
            .for_each(|&mode| self.write(Op::ExecutionMode, &[function, mode as Word]));
        interface.geometry.into_iter().for_each(|layout| self.geometry_modes(function, layout));
    }

    fn geometry_modes(&mut self, function: Word, layout: GeometryLayout) {
        let input = match layout.input {
            Primitive::Point => ExecutionMode::InputPoints,
            Primitive::Line => ExecutionMode::InputLines,
            Primitive::LineWithAdjacency => ExecutionMode::InputLinesAdjacency,
            Primitive::Triangle => ExecutionMode::Triangles,
            Primitive::TriangleWithAdjacency => ExecutionMode::InputTrianglesAdjacency,
        };
        let output = match layout.output {
            Primitive::Point => ExecutionMode::OutputPoints,
            Primitive::Line | Primitive::LineWithAdjacency => ExecutionMode::OutputLineStrip,
            Primitive::Triangle | Primitive::TriangleWithAdjacency => ExecutionMode::OutputTriangleStrip,
        };
        [input, output].into_iter().for_each(|mode| self.write(Op::ExecutionMode, &[function, mode as Word]));
        // GLSL allows a limit of no vertices, and Vulkan does not.
        for (mode, count) in [(ExecutionMode::Invocations, 1), (ExecutionMode::OutputVertices, layout.max_vertices)] {
            self.write(Op::ExecutionMode, &[function, mode as Word, count.max(1)]);
        }
    }

    fn decorate(&mut self, id: Word, variable: &Variable, stage: Stage) {
        let (decoration, number, interpolation) = match variable.place {
            Place::BuiltIn(BuiltIn::PrimitiveId) if stage == Stage::Fragment => {
                (Decoration::BuiltIn, BuiltIn::PrimitiveId as Word, Interpolation::Flat)
            }
            Place::SecondSource => {
                self.write(Op::Decorate, &[id, Decoration::Index as Word, 1]);
                (Decoration::Location, 0, Interpolation::Smooth)
            }
            Place::Captured(CapturePlace { location, buffer, offset, stride }) => {
                let [offset, stride] = [offset, stride].map(|words| 4 * Word::from(words));
                self.write(Op::Decorate, &[id, Decoration::XfbBuffer as Word, buffer.into()]);
                self.write(Op::Decorate, &[id, Decoration::XfbStride as Word, stride]);
                self.write(Op::Decorate, &[id, Decoration::Offset as Word, offset]);
                (Decoration::Location, location.into(), Interpolation::Flat)
            }
            Place::BuiltIn(built_in) => (Decoration::BuiltIn, built_in as Word, Interpolation::Smooth),
            Place::Location(location, interpolation) => (Decoration::Location, location, interpolation),
        };
        self.write(Op::Decorate, &[id, decoration as Word, number]);
        let qualifiers: &[_] = match interpolation {
            Interpolation::Smooth => &[],
            Interpolation::Centroid => &[Decoration::Centroid],
            Interpolation::Flat => &[Decoration::Flat],
            Interpolation::Linear => &[Decoration::NoPerspective],
            Interpolation::LinearCentroid => &[Decoration::NoPerspective, Decoration::Centroid],
        };
        for &flag in qualifiers.iter().chain(variable.is_invariant.then_some(&Decoration::Invariant)) {
            self.write(Op::Decorate, &[id, flag as Word]);
        }
    }
}
