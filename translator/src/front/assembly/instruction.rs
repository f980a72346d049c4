//! Instructions, and what they write.

use super::Resources;
use super::build::Term;
use super::mnemonic::{Dialect, Mnemonic};
use super::nvidia;
use super::opcode::{Lookup, Opcode};
use super::operand::Lanes;
use super::output::Output;
use super::program::{Parser, Size, Symbol};
use super::scan::Parsed;
use crate::interface::TextureTarget;
use crate::interface::limits::{STAGE_SAMPLERS, TEXTURE_COORDS};
use crate::ir::{BinaryOp, Level, Sampler, Stage};

/// Where a result goes.
struct Destination<'a> {
    register: Register<'a>,
    lanes: Lanes,
    /// The components that the condition code lets through, unless it is all.
    test: Option<Term<'a>>,
}

#[derive(Clone, Copy)]
enum Register<'a> {
    Variable(Term<'a>),
    /// The result's set of texture coordinates with this number.
    TexCoord(Term<'a>),
}

impl<'a> Parser<'a> {
    pub fn instruction(&mut self) -> Parsed {
        let at = self.scan.location();
        let Some(mnemonic) = Mnemonic::read(self.scan.peek_word(), self.stage, self.options.dialect) else {
            return self.scan.expected("an instruction, a declaration or `END`");
        };
        self.scan.word();
        if !mnemonic.is_regular {
            self.scan.tolerate(at, format_args!("`{}` does not take these suffixes", mnemonic.name))?;
        }
        self.flow.count_instruction();
        match mnemonic.opcode {
            Opcode::Vector(count, formula) => {
                self.assignment(mnemonic, |this| Ok(formula(this.build, this.sources(count, Self::vector)?)))
            }
            Opcode::Scalar(count, formula) => {
                self.assignment(mnemonic, |this| Ok(formula(this.build, this.sources(count, Self::scalar)?)))
            }
            Opcode::Divide => self.assignment(mnemonic, |this| {
                let vector = this.vector()?;
                this.scan.expect(",")?;
                Ok(nvidia::divide(vector, this.scalar()?))
            }),
            Opcode::ExtendedSwizzle => self.assignment(mnemonic, Self::extended_swizzle),
            Opcode::Texture(lookup) => self.assignment(mnemonic, |this| this.lookup(lookup)),
            Opcode::LoadAddress(rounding) => self.address_assignment(mnemonic, |this| {
                let value = if this.options.dialect == Dialect::Arb { this.scalar()?.splat() } else { this.vector()? };
                Ok(value.apply(rounding))
            }),
            Opcode::AddAddress => self.address_assignment(mnemonic, |this| {
                this.address_register().map(|it| it.swizzle(&[0, 1, 0, 1]) + it.swizzle(&[2, 3, 2, 3]))
            }),
            Opcode::PushAddress => self.push_address(),
            Opcode::PopAddress => self.pop_address(mnemonic),
            Opcode::Kill => self.kill(),
            Opcode::Flow(flow) => self.flow_instruction(flow, at),
        }?;
        self.used.instructions += 1;
        let is_texture = self.stage == Stage::Fragment && matches!(mnemonic.opcode, Opcode::Texture(_) | Opcode::Kill);
        self.used.texture_indirections += usize::from(self.indirections.end_instruction(is_texture));
        self.used.texture_instructions += usize::from(is_texture);
        self.used.alu_instructions += usize::from(!is_texture && self.stage == Stage::Fragment);
        Ok(())
    }

    fn assignment(&mut self, mnemonic: Mnemonic, read: impl FnOnce(&mut Self) -> Parsed<Term<'a>>) -> Parsed {
        let (at, (register, size)) = (self.scan.location(), self.target()?);
        let destination = self.masked(register)?;
        self.scan.expect(",")?;
        let value = read(self)?;
        let reads_short = matches!(self.operand, Some(Symbol::Temporary(_, _, Size::Short)));
        if (mnemonic.name.starts_with("PK") && size == Size::Short) || (mnemonic.name.starts_with("UP") && reads_short)
        {
            self.scan.tolerate(at, "a `SHORT` variable cannot hold packed values")?;
        }
        if mnemonic.name == "RFL" && destination.lanes.contains(&3) {
            self.scan.tolerate(at, "`RFL` cannot write `w`")?;
        }
        self.write(&destination, mnemonic, value);
        Ok(())
    }

    fn write(&mut self, destination: &Destination<'a>, mnemonic: Mnemonic, value: Term<'a>) {
        let (build, Destination { register, lanes, test }) = (self.build, destination);
        let mut value = mnemonic.range.map_or(value, |[least, greatest]| value.clamp(least, greatest));
        if mnemonic.sets.is_some() || matches!(register, Register::TexCoord(_)) {
            value = build.keep(value);
        }
        let merged = |old| test.map_or(value, |test| test.select(value, old));
        match *register {
            Register::Variable(variable) => build.assign_masked(variable, lanes, merged(variable)),
            Register::TexCoord(index) => (0..TEXTURE_COORDS).for_each(|set| {
                let variable = self.output_variable(Output::TexCoord(set));
                build.assign_masked(variable, lanes, index.is_index(set).select(merged(variable), variable));
            }),
        }
        // This comes last, since the test reads the register.
        if let Some(code) = mnemonic.sets.map(|register| self.condition_code(register)) {
            build.assign_masked(code, lanes, merged(code));
        }
    }

    fn address_assignment(&mut self, mnemonic: Mnemonic, read: impl FnOnce(&mut Self) -> Parsed<Term<'a>>) -> Parsed {
        let (at, destination) = (self.scan.location(), self.address_destination()?);
        if self.options.dialect == Dialect::Arb && destination.lanes[..] != [0] {
            return self.scan.fail(at, "an address register has only `.x`");
        }
        self.scan.expect(",")?;
        read(self).map(|value| self.write(&destination, mnemonic, value))
    }

    fn address_destination(&mut self) -> Parsed<Destination<'a>> {
        self.address_register().and_then(|register| self.masked(Register::Variable(register)))
    }

    /// The addresses that have been pushed, the last first. What happens when they run over or out is undefined.
    fn address_stack(&mut self) -> [Term<'a>; Resources::CALL_DEPTH] {
        *self.pushed_addresses.get_or_insert_with(|| std::array::from_fn(|_| self.build.register()))
    }

    fn push_address(&mut self) -> Parsed {
        let (register, stack) = (self.address_register()?, self.address_stack());
        stack.windows(2).rev().for_each(|pair| self.build.assign(pair[1], pair[0]));
        self.build.assign(stack[0], register);
        Ok(())
    }

    fn pop_address(&mut self, mnemonic: Mnemonic) -> Parsed {
        let (at, destination, stack) = (self.scan.location(), self.address_destination()?, self.address_stack());
        if destination.lanes.len() < 4 {
            return self.scan.fail(at, "`POPA` writes the whole register");
        }
        if destination.test.is_some() {
            self.scan.tolerate(at, "`POPA` takes no condition")?;
        }
        self.write(&destination, mnemonic, stack[0]);
        stack.windows(2).for_each(|pair| self.build.assign(pair[0], pair[1]));
        Ok(())
    }

    fn kill(&mut self) -> Parsed {
        let test = match self.at_test() {
            true => self.test()?,
            false => self.vector().map(|value| Some(value.compare(BinaryOp::Less, value.filled(0.0))))?,
        };
        self.build.discard_if(test.map(Term::any));
        Ok(())
    }

    fn lookup(&mut self, lookup: Lookup) -> Parsed<Term<'a>> {
        let [coordinate, x, y] = self.sources(if lookup == Lookup::WithGradients { 3 } else { 1 }, Self::vector)?;
        self.scan.expect(",")?;
        self.scan.choice(&[("texture", ())])?;
        let unit = self.scan.optional_index(STAGE_SAMPLERS, "the number of a texture unit")?;
        self.scan.expect(",")?;
        let (at, sampler) = (self.scan.location(), self.texture_target()?);
        if *self.samplers[unit].get_or_insert(sampler) != sampler {
            return self.scan.fail(at, format_args!("texture unit {unit} is already used with another target"));
        }
        let axes = &[0, 1, 2][..sampler.dimension.axes().into()];
        let level = match lookup {
            Lookup::WithGradients => Level::Gradient(x.swizzle(axes).expr, y.swizzle(axes).expr),
            // A rectangle has only one level.
            _ if sampler.dimension == TextureTarget::Rectangle => Level::Implicit,
            Lookup::Plain | Lookup::Projective => Level::Implicit,
            Lookup::Biased => Level::Bias(coordinate.lane(3).expr),
            Lookup::AtLevel => Level::Exact(coordinate.lane(3).expr),
        };
        Ok(self.build.sample(unit as u8, sampler, coordinate, lookup == Lookup::Projective, level))
    }

    fn texture_target(&mut self) -> Parsed<Sampler> {
        use TextureTarget::{Cube, D1, D2, D3, Rectangle};
        let (at, shadow) = (self.scan.location(), self.scan.peek_word().starts_with("SHADOW"));
        if shadow && !self.options.shadow {
            self.scan.tolerate(at, "this target needs `OPTION ARB_fragment_program_shadow`")?;
        }
        let dimension = match shadow {
            true => self.scan.choice(&[("SHADOW1D", D1), ("SHADOW2D", D2), ("SHADOWRECT", Rectangle)]),
            false => self.scan.choice(&[("1D", D1), ("2D", D2), ("3D", D3), ("CUBE", Cube), ("RECT", Rectangle)]),
        }?;
        Ok(Sampler { shadow, ..Sampler::plain(dimension) })
    }

    fn target(&mut self) -> Parsed<(Register<'a>, Size)> {
        let (at, start) = (self.scan.location(), self.scan.mark());
        if self.stage == Stage::Vertex
            && self.scan.eat_word("result")
            && self.scan.optional_member(&[("texcoord", ())]).is_some()
            && let Some(index) = self.optional_relative_index()?
        {
            return Ok((Register::TexCoord(index), Size::Long));
        }
        self.scan.go_back(start);
        if self.scan.peek_word() == "result" {
            return self.result().map(|output| (Register::Variable(self.output_variable(output)), Size::Long));
        }
        match self.symbol()? {
            Symbol::Temporary(variable, number, size) => {
                self.indirections.target = Some(number);
                Ok((Register::Variable(variable), size))
            }
            Symbol::Output(output, size) => {
                if self.output_sizes.iter().any(|&(other, other_size)| other == output && other_size != size) {
                    self.scan.tolerate(at, "this result is also written through a variable of another size")?;
                } else if !self.output_sizes.contains(&(output, size)) {
                    self.output_sizes.push((output, size));
                }
                Ok((Register::Variable(self.output_variable(output)), size))
            }
            _ => self.scan.fail(at, "only a temporary or a result can be written"),
        }
    }

    pub fn output_variable(&mut self, output: Output) -> Term<'a> {
        if let Some(&(_, variable)) = self.outputs.iter().find(|(known, _)| *known == output) {
            return variable;
        }
        // Components that are never written are undefined, and programs rely on these values.
        let variable = self.build.register_holding([0.0, 0.0, 0.0, 1.0]);
        self.outputs.push((output, variable));
        variable
    }

    /// The write mask and the test that may follow a register.
    fn masked(&mut self, register: Register<'a>) -> Parsed<Destination<'a>> {
        let lanes =
            self.suffix(|lanes| lanes.is_sorted_by(|a, b| a < b), "a write mask names components once, in order")?;
        Ok(Destination { register, lanes: lanes.unwrap_or([0, 1, 2, 3].into()), test: self.optional_test()? })
    }
}
