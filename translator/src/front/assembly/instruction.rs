//! Instructions and their operands.

use arrayvec::ArrayVec;

use super::Resources;
use super::build::Term;
use super::opcode::{self, Opcode};
use super::output::Output;
use super::program::{Parser, Symbol};
use super::scan::Parsed;
use crate::diagnostics::Location;
use crate::interface::limits::STAGE_SAMPLERS;
use crate::interface::{TextureTarget, Value};
use crate::ir::{BinaryOp, Math, Sampler, Stage};

type Lanes = ArrayVec<u8, 4>;

impl<'a> Parser<'a> {
    pub fn instruction(&mut self) -> Parsed {
        let Some((opcode, saturate)) = opcode::named(self.scan.peek_word(), self.stage) else {
            return self.scan.expected("an instruction, a declaration or `END`");
        };
        self.scan.word();
        match opcode {
            Opcode::Vector(count, formula) => {
                self.assignment(saturate, |this| Ok(formula(this.build, this.sources(count, Self::vector)?)))
            }
            Opcode::Scalar(count, formula) => {
                self.assignment(saturate, |this| Ok(formula(this.build, this.sources(count, Self::scalar)?)))
            }
            Opcode::ExtendedSwizzle => self.assignment(saturate, Self::extended_swizzle),
            Opcode::Texture { projective, biased } => self.assignment(saturate, |this| this.lookup(projective, biased)),
            Opcode::LoadAddress => self.load_address(),
            Opcode::Kill => self.kill(),
        }?;
        self.used.instructions += 1;
        let is_texture = matches!(opcode, Opcode::Texture { .. } | Opcode::Kill);
        self.used.texture_indirections += usize::from(self.indirections.end_instruction(is_texture));
        self.used.texture_instructions += usize::from(is_texture);
        self.used.alu_instructions += usize::from(!is_texture && self.stage == Stage::Fragment);
        Ok(())
    }

    fn assignment(&mut self, saturate: bool, read: impl FnOnce(&mut Self) -> Parsed<Term<'a>>) -> Parsed {
        let (target, mask) = (self.target()?, self.write_mask()?);
        self.scan.expect(",")?;
        let value = read(self)?;
        self.build.assign_masked(target, &mask, if saturate { value.clamp(0.0, 1.0) } else { value });
        Ok(())
    }

    fn load_address(&mut self) -> Parsed {
        let address = self.address()?;
        self.scan.expect(",")?;
        self.build.assign(address, self.scalar()?.apply(Math::Floor).to_int());
        Ok(())
    }

    fn kill(&mut self) -> Parsed {
        let value = self.vector()?;
        self.build.discard_if(value.compare(BinaryOp::Less, value.filled(0.0)).any());
        Ok(())
    }

    fn lookup(&mut self, projective: bool, biased: bool) -> Parsed<Term<'a>> {
        let coordinate = self.vector()?;
        self.scan.expect(",")?;
        self.scan.choice(&[("texture", ())])?;
        let unit = self.scan.optional_index(STAGE_SAMPLERS, "the number of a texture unit")?;
        self.scan.expect(",")?;
        let (at, sampler) = (self.scan.location(), self.texture_target()?);
        if *self.samplers[unit].get_or_insert(sampler) != sampler {
            return self.scan.fail(at, format_args!("texture unit {unit} is already used with another target"));
        }
        // A rectangle has only one level.
        let bias = (biased && sampler.dimension != TextureTarget::Rectangle).then(|| coordinate.lane(3));
        Ok(self.build.sample(unit as u8, sampler, coordinate, projective, bias))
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

    fn target(&mut self) -> Parsed<Term<'a>> {
        let at = self.scan.location();
        let symbol = if self.scan.peek_word() == "result" { Symbol::Output(self.result()?) } else { self.symbol()? };
        match symbol {
            Symbol::Temporary(variable, number) => {
                self.indirections.target = Some(number);
                Ok(variable)
            }
            Symbol::Output(output) => Ok(self.output_variable(output)),
            _ => self.scan.fail(at, "only a temporary or a result can be written"),
        }
    }

    fn output_variable(&mut self, output: Output) -> Term<'a> {
        if let Some(&(_, variable)) = self.outputs.iter().find(|(known, _)| *known == output) {
            return variable;
        }
        // Components that are never written are undefined, and programs rely on these values.
        let variable = self.build.keep(self.build.constant([0.0, 0.0, 0.0, 1.0]));
        self.outputs.push((output, variable));
        variable
    }

    /// The components that `letters` name, all from one of the two sets.
    fn lanes(&mut self, letters: &str, at: Location) -> Parsed<Option<Lanes>> {
        let in_set = |set: &str| -> Option<Lanes> {
            (1..=4)
                .contains(&letters.len())
                .then(|| letters.chars().map(|letter| Some(set.find(letter)? as u8)).collect())?
        };
        let colors = in_set("rgba");
        if colors.is_some() && self.stage == Stage::Vertex {
            self.scan.tolerate(at, "a vertex program names components `xyzw`")?;
        }
        Ok(colors.or_else(|| in_set("xyzw")))
    }

    /// `.letters`, if that comes next. Fails with `rule` unless it is `valid`.
    fn suffix(&mut self, valid: impl FnOnce(&Lanes) -> bool, rule: &str) -> Parsed<Option<Lanes>> {
        if !self.scan.eat(".") {
            return Ok(None);
        }
        let (at, letters) = (self.scan.location(), self.scan.word());
        match self.lanes(letters, at)?.filter(valid) {
            None => self.scan.fail(at, format_args!("`.{letters}` is not valid here: {rule}")),
            lanes => Ok(lanes),
        }
    }

    fn write_mask(&mut self) -> Parsed<Lanes> {
        let mask =
            self.suffix(|lanes| lanes.is_sorted_by(|a, b| a < b), "a write mask names components once, in order")?;
        Ok(mask.unwrap_or([0, 1, 2, 3].into()))
    }

    fn sources(&mut self, count: usize, read: impl Fn(&mut Self) -> Parsed<Term<'a>>) -> Parsed<[Term<'a>; 3]> {
        let mut sources = [read(self)?; 3];
        for source in &mut sources[1..count] {
            self.scan.expect(",")?;
            *source = read(self)?;
        }
        Ok(sources)
    }

    fn vector(&mut self) -> Parsed<Term<'a>> {
        let (negative, register) = (self.scan.sign(), self.register()?);
        let value = match self.suffix(|lanes| matches!(lanes.len(), 1 | 4), "a swizzle has one component or four")? {
            Some(lanes) if lanes.len() == 1 => register.swizzle(&[lanes[0]; 4]),
            Some(lanes) => register.swizzle(&lanes),
            None => register,
        };
        Ok(if negative { -value } else { value })
    }

    fn scalar(&mut self) -> Parsed<Term<'a>> {
        let (negative, is_number, register) = (self.scan.sign(), self.scan.at_number(), self.register()?);
        let (at, rule) = (self.scan.location(), "this operand must select one component");
        let value = match self.suffix(|lanes| lanes.len() == 1, rule)? {
            Some(lanes) => register.swizzle(&lanes),
            None if is_number => self.scan.tolerate(at, rule).map(|()| register.lane(0))?,
            None => return self.scan.fail(at, rule),
        };
        Ok(if negative { -value } else { value })
    }

    fn extended_swizzle(&mut self) -> Parsed<Term<'a>> {
        let (at, register) = (self.scan.location(), self.register()?);
        let (mut parts, mut letters) = ([register; 4], String::new());
        for part in &mut parts {
            self.scan.expect(",")?;
            let (negative, at, word) = (self.scan.sign(), self.scan.location(), self.scan.word());
            let value = match (word, self.lanes(word, at)?.as_deref()) {
                ("0", _) => self.build.float(0.0),
                ("1", _) => self.build.float(1.0),
                (_, Some(&[lane])) => {
                    letters.push_str(word);
                    register.lane(lane)
                }
                _ => return self.scan.fail(at, "expected `0`, `1` or one component"),
            };
            *part = if negative { -value } else { value };
        }
        if !letters.is_empty() && self.lanes(&letters, at)?.is_none() {
            return self.scan.fail(at, "a swizzle cannot mix `xyzw` with `rgba`");
        }
        Ok(self.build.vec4(&parts))
    }

    fn register(&mut self) -> Parsed<Term<'a>> {
        let (at, word) = (self.scan.location(), self.scan.peek_word());
        let symbol = if word == self.attribute_word() {
            Symbol::Attribute(self.attribute()?)
        } else if matches!(word, "" | "state" | "program") || self.scan.at_number() {
            Symbol::Parameter(self.single_parameter()?)
        } else if word == "result" {
            Symbol::Output(self.result()?)
        } else {
            self.symbol()?
        };
        match symbol {
            Symbol::Temporary(variable, number) => {
                self.indirections.sources.push(number);
                Ok(variable)
            }
            Symbol::Attribute(value) => Ok(value),
            Symbol::Parameter(value) => Ok(self.build.parameter(value)),
            Symbol::Array(array) => self.element(array),
            Symbol::Output(_) | Symbol::Address(_) => self.scan.fail(at, "a result or an address cannot be read"),
        }
    }

    fn element(&mut self, array: usize) -> Parsed<Term<'a>> {
        self.scan.expect("[")?;
        let element = if self.scan.at_number() || self.stage == Stage::Fragment {
            let values = &self.arrays[array].values;
            self.build.parameter(values[self.scan.integer(values.len(), "an index into this array")?])
        } else {
            let (variable, address) = (self.indexable(array)?, self.address()?);
            variable.at(address + self.build.int(self.offset()?))
        };
        self.scan.expect("]").map(|()| element)
    }

    /// `name.x`.
    fn address(&mut self) -> Parsed<Term<'a>> {
        let at = self.scan.location();
        let Symbol::Address(address) = self.symbol()? else {
            return self.scan.fail(at, "expected an address register");
        };
        self.scan.member(&[("x", address)])
    }

    /// The specification stops at 64, but drivers took any offset that an array could need.
    fn offset(&mut self) -> Parsed<i32> {
        if !matches!(self.scan.rest(), [b'+' | b'-', ..]) {
            return Ok(0);
        }
        let (negative, limit) = (self.scan.sign(), 2 * Resources::limits(self.stage).parameters);
        let offset = self.scan.integer(limit, "an offset")? as i32;
        Ok(if negative { -offset } else { offset })
    }

    fn indexable(&mut self, array: usize) -> Parsed<Term<'a>> {
        let (at, array) = (self.scan.location(), &mut self.arrays[array]);
        if let Some(variable) = array.variable {
            return Ok(variable);
        }
        let repeated: Vec<_> = array.values.iter().filter(|&&value| !self.indexed.insert(value)).collect();
        if repeated.iter().any(|value| !matches!(value, Value::Constant(_))) {
            self.scan.tolerate(at, "a parameter appears twice in arrays that an address register indexes")?;
        }
        self.used.parameters += repeated.len();
        Ok(*array.variable.insert(self.build.parameter_array(&array.values)))
    }
}
