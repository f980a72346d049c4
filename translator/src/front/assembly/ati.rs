//! ATI_fragment_shader, whose programs arrive as calls rather than text.
//!
//! A [`Definition`] takes the instructions in order. Its errors are all `GL_INVALID_OPERATION`, and change nothing.

use super::Resources;
use super::build::{Builder, Term};
use crate::interface::{TextureTarget, Value};
use crate::ir::{BinaryOp, Builtin, Math, Sampler, Shader, Stage, Storage};

/// `GL_NUM_FRAGMENT_REGISTERS_ATI`.
pub const REGISTERS: usize = 6;
/// `GL_NUM_FRAGMENT_CONSTANTS_ATI`.
pub const CONSTANTS: usize = 8;
/// `GL_NUM_PASSES_ATI`.
pub const PASSES: usize = 2;
/// `GL_NUM_INSTRUCTIONS_PER_PASS_ATI`. A colour operation and the alpha operation after it count as one.
pub const INSTRUCTIONS_PER_PASS: usize = 8;
/// The fragment stage's [`Value::Env`] that holds `GL_CON_0_ATI`: the one after those of ARB programs.
pub const FIRST_CONSTANT: usize = Resources::ENV_PARAMETERS;

/// The rule that a call broke.
pub type Broken = &'static str;

/// Where a routing instruction gets its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// A set of texture coordinates.
    Set(u8),
    /// A register, as the first pass left it.
    Register(u8),
}

/// `glPassTexCoordATI` or `glSampleMapATI`.
#[derive(Clone, Copy, Debug)]
pub struct Routing {
    /// The register written, which is also the texture unit that is sampled.
    pub register: u8,
    /// The coordinates.
    pub source: Coordinates,
    /// Whether the third coordinate is q rather than r.
    pub uses_q: bool,
    /// Whether (s, t, 1) is divided by the third coordinate.
    pub divides: bool,
    /// Whether the register gets a texel rather than the coordinates.
    pub samples: bool,
}

/// An arithmetic operation on the arguments a, b and c.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// a.
    Move,
    /// a + b.
    Add,
    /// a - b.
    Subtract,
    /// a b.
    Multiply,
    /// The dot product of three components.
    Dot3,
    /// The dot product of four.
    Dot4,
    /// a b + c.
    MultiplyAdd,
    /// a b + (1 - a) c.
    Interpolate,
    /// a where c is above one half, and else b.
    IfAboveHalf,
    /// a where c is not negative, and else b.
    IfNotNegative,
    /// The dot product of two components, plus c's blue.
    Dot2Add,
}

impl Operation {
    /// How many arguments it takes.
    pub fn arity(self) -> usize {
        match self {
            Self::Move => 1,
            Self::Add | Self::Subtract | Self::Multiply | Self::Dot3 | Self::Dot4 => 2,
            _ => 3,
        }
    }
}

/// What an argument reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// `GL_REG_n_ATI`.
    Register(u8),
    /// `GL_CON_n_ATI`.
    Constant(u8),
    /// `GL_ZERO`.
    Zero,
    /// `GL_ONE`.
    One,
    /// `GL_PRIMARY_COLOR`.
    Color,
    /// `GL_SECONDARY_INTERPOLATOR_ATI`.
    SecondaryColor,
}

bitflags::bitflags! {
    /// What is done to an argument, with the values of `GL_*_BIT_ATI`. They apply in the order of their declaration.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        /// 1 - x.
        const COMPLEMENT = 2;
        /// x - 1/2.
        const BIAS = 8;
        /// 2 x.
        const DOUBLE = 1;
        /// -x.
        const NEGATE = 4;
    }
}

/// An argument of an arithmetic instruction.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// What it reads.
    pub source: Source,
    /// The component to repeat through it, if any.
    pub replicate: Option<u8>,
    /// What is then done to it.
    pub modifiers: Modifiers,
}

/// `glColorFragmentOp*ATI` or `glAlphaFragmentOp*ATI`.
#[derive(Clone, Debug)]
pub struct Arithmetic {
    /// What it computes.
    pub operation: Operation,
    /// As many as the operation takes.
    pub arguments: Vec<Argument>,
    /// The register written.
    pub register: u8,
    /// The components written, red being bit 0: either [`Arithmetic::ALPHA`] or some of the others.
    pub mask: u8,
    /// What the result is multiplied by.
    pub scale: f32,
    /// Whether it is then clamped to between 0 and 1.
    pub saturate: bool,
}

impl Arithmetic {
    /// The mask of an alpha operation.
    pub const ALPHA: u8 = 8;

    fn is_alpha(&self) -> bool {
        self.mask == Self::ALPHA
    }

    fn check_arguments(&self) -> Result<(), Broken> {
        let whole_reads_alpha = self.is_alpha() || self.operation == Operation::Dot4;
        let reads_alpha = |argument: &Argument| argument.replicate.map_or(whole_reads_alpha, |lane| lane == 3);
        if self.arguments.iter().any(|argument| argument.source == Source::SecondaryColor && reads_alpha(argument)) {
            return Err("the secondary interpolator has no alpha");
        }
        let constants = self.arguments.iter().fold(0_u32, |set, argument| match argument.source {
            Source::Constant(index) => set | 1 << index,
            _ => set,
        });
        if constants.count_ones() > 2 { Err("an operation reads three different constants") } else { Ok(()) }
    }
}

#[derive(Clone, Debug, Default)]
struct Pass {
    routing: Vec<Routing>,
    arithmetic: Vec<Arithmetic>,
    instructions: usize,
}

/// A shader between `glBeginFragmentShaderATI` and `glEndFragmentShaderATI`.
#[derive(Clone, Debug, Default)]
pub struct Definition {
    passes: [Pass; PASSES],
    /// The pass being defined.
    current: usize,
    constants: [Option<[f32; 4]>; CONSTANTS],
}

impl Definition {
    /// Gives a constant a value of this shader's own, which hides the context's.
    pub fn set_constant(&mut self, index: u8, value: [f32; 4]) {
        self.constants[usize::from(index)] = Some(value);
    }

    /// Adds a routing instruction, which after arithmetic starts the second pass.
    pub fn route(&mut self, routing: Routing) -> Result<(), Broken> {
        let index = self.current + usize::from(!self.passes[self.current].arithmetic.is_empty());
        let pass = self.passes.get(index).ok_or("a shader has at most two passes")?;
        let mut earlier = self.passes.iter().flat_map(|pass| &pass.routing);
        match routing.source {
            _ if pass.routing.iter().any(|other| other.register == routing.register) => {
                Err("the register is already routed in this pass")
            }
            Coordinates::Register(_) if index == 0 => Err("the first pass cannot take coordinates from a register"),
            Coordinates::Register(_) if routing.uses_q => Err("a register has no q coordinate"),
            source if earlier.any(|other| other.source == source && other.uses_q != routing.uses_q) => {
                Err("a set of coordinates is used with both r and q")
            }
            _ => {
                self.current = index;
                self.passes[index].routing.push(routing);
                Ok(())
            }
        }
    }

    /// Adds an arithmetic instruction.
    pub fn compute(&mut self, instruction: Arithmetic) -> Result<(), Broken> {
        instruction.check_arguments()?;
        let (pass, operation) = (&mut self.passes[self.current], instruction.operation);
        let partner = pass.arithmetic.last().filter(|last| instruction.is_alpha() && !last.is_alpha());
        let partner = partner.map(|color| color.operation);
        let is_dot = matches!(operation, Operation::Dot2Add | Operation::Dot3 | Operation::Dot4);
        if instruction.is_alpha() && (is_dot || partner == Some(Operation::Dot4)) && partner != Some(operation) {
            return Err("this alpha operation does not match the colour operation before it");
        }
        if partner.is_none() && pass.instructions == INSTRUCTIONS_PER_PASS {
            return Err("a pass has at most eight instructions");
        }
        pass.instructions += usize::from(partner.is_none());
        pass.arithmetic.push(instruction);
        Ok(())
    }

    /// The shader, for [`link_assembly`](crate::link_assembly).
    pub fn finish(&self) -> Result<Shader, Broken> {
        let mut first_arguments = self.passes[0].arithmetic.iter().flat_map(|instruction| &instruction.arguments);
        if self.current > 0 && first_arguments.any(|it| matches!(it.source, Source::Color | Source::SecondaryColor)) {
            return Err("the first of two passes reads a colour interpolator");
        }
        if self.passes[self.current].arithmetic.is_empty() {
            return Err("the last pass has no arithmetic instruction");
        }
        let build = Builder::new(Stage::Fragment);
        let machine = Machine {
            build: &build,
            registers: [(); REGISTERS].map(|()| build.register()),
            constants: &self.constants,
        };
        self.passes.iter().for_each(|pass| machine.run(pass));
        build.assign(build.builtin(Builtin::FragColor, Storage::Output, 4), machine.registers[0]);
        Ok(Shader { follows_fixed_units: true, ..build.finish() })
    }
}

/// Turns passes into IR.
struct Machine<'a> {
    build: &'a Builder,
    registers: [Term<'a>; REGISTERS],
    constants: &'a [Option<[f32; 4]>; CONSTANTS],
}

impl<'a> Machine<'a> {
    fn run(&self, pass: &Pass) {
        // All routing happens at once, on the registers of the pass before.
        let routed: Vec<_> = pass.routing.iter().map(|routing| self.build.keep(self.routed(routing))).collect();
        for (routing, value) in pass.routing.iter().zip(routed) {
            self.build.assign(self.registers[usize::from(routing.register)], value);
        }
        for instruction in &pass.arithmetic {
            let value = self.result(instruction) * self.build.float(instruction.scale);
            let value = if instruction.saturate { value.clamp(0.0, 1.0) } else { value };
            let lanes: Vec<u8> = (0..4).filter(|lane| instruction.mask >> lane & 1 != 0).collect();
            self.build.assign_masked(self.registers[usize::from(instruction.register)], &lanes, value);
        }
    }

    fn routed(&self, routing: &Routing) -> Term<'a> {
        let [s, t, r, q] = match routing.source {
            Coordinates::Set(set) => self.build.tex_coord(set.into()).lanes(),
            Coordinates::Register(register) => self.registers[usize::from(register)].lanes(),
        };
        let (third, one) = (if routing.uses_q { q } else { r }, self.build.float(1.0));
        let coordinates = self.build.vec4(&if routing.divides {
            [s / third, t / third, one / third, one]
        } else {
            [s, t, third, one]
        });
        // The real target is whichever is enabled when drawing.
        let sampler = Sampler::plain(TextureTarget::D3);
        if routing.samples {
            self.build.sample(routing.register, sampler, coordinates, false, crate::ir::Level::Implicit)
        } else {
            coordinates
        }
    }

    fn result(&self, instruction: &Arithmetic) -> Term<'a> {
        let [a, b, c] =
            [0, 1, 2].map(|index| instruction.arguments.get(index).map_or(self.registers[0], |it| self.argument(it)));
        match instruction.operation {
            Operation::Move => a,
            Operation::Add => a + b,
            Operation::Subtract => a - b,
            Operation::Multiply => a * b,
            Operation::Dot3 => a.xyz().dot(b.xyz()).splat(),
            Operation::Dot4 => a.dot(b).splat(),
            Operation::MultiplyAdd => a * b + c,
            Operation::Interpolate => c.apply_with(Math::Mix, &[b, a]),
            Operation::IfAboveHalf => c.compare(BinaryOp::Greater, c.filled(0.5)).select(a, b),
            Operation::IfNotNegative => c.compare(BinaryOp::GreaterEqual, c.filled(0.0)).select(a, b),
            Operation::Dot2Add => (a.swizzle(&[0, 1]).dot(b.swizzle(&[0, 1])) + c.lane(2)).splat(),
        }
    }

    fn argument(&self, argument: &Argument) -> Term<'a> {
        let build = self.build;
        let value = match argument.source {
            Source::Register(register) => self.registers[usize::from(register)],
            Source::Constant(index) => match self.constants[usize::from(index)] {
                Some(own) => build.constant(own),
                None => build.parameter(Value::Env { start: FIRST_CONSTANT as u32 + u32::from(index), len: 1 }),
            },
            Source::Zero => build.constant([0.0; 4]),
            Source::One => build.constant([1.0; 4]),
            Source::Color => build.builtin(Builtin::VaryingColor, Storage::Varying, 4),
            Source::SecondaryColor => build.builtin(Builtin::VaryingSecondaryColor, Storage::Varying, 4),
        };
        let value = argument.replicate.map_or(value, |lane| value.swizzle(&[lane; 4]));
        argument.modifiers.iter().fold(value, |x, modifier| match modifier {
            Modifiers::COMPLEMENT => x.filled(1.0) - x,
            Modifiers::BIAS => x - x.filled(0.5),
            Modifiers::DOUBLE => x * x.filled(2.0),
            _ => -x,
        })
    }
}
