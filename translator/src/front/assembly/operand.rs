//! What instructions read.

use arrayvec::ArrayVec;

use super::Resources;
use super::build::Term;
use super::mnemonic::Dialect;
use super::program::{Parser, Size, Symbol};
use super::scan::Parsed;
use crate::diagnostics::Location;
use crate::interface::Value;
use crate::ir::{BinaryOp, Math, Stage};

pub type Lanes = ArrayVec<u8, 4>;

impl<'a> Parser<'a> {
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
    pub fn suffix(&mut self, valid: impl FnOnce(&Lanes) -> bool, rule: &str) -> Parsed<Option<Lanes>> {
        if !self.scan.eat(".") {
            return Ok(None);
        }
        let (at, letters) = (self.scan.location(), self.scan.word());
        match self.lanes(letters, at)?.filter(valid) {
            None => self.scan.fail(at, format_args!("`.{letters}` is not valid here: {rule}")),
            lanes => Ok(lanes),
        }
    }

    pub fn sources(&mut self, count: usize, read: impl Fn(&mut Self) -> Parsed<Term<'a>>) -> Parsed<[Term<'a>; 3]> {
        let mut sources = [read(self)?; 3];
        for source in &mut sources[1..count] {
            self.scan.expect(",")?;
            *source = read(self)?;
        }
        Ok(sources)
    }

    /// An operand with its sign and, in NVIDIA's dialects, its `|` bars.
    fn signed(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Term<'a>>) -> Parsed<Term<'a>> {
        let negative = self.scan.sign();
        let value = if self.options.dialect != Dialect::Arb && self.scan.eat("|") {
            self.scan.sign();
            let value = read(self)?;
            self.scan.expect("|").map(|()| value.apply(Math::Abs))?
        } else {
            read(self)?
        };
        Ok(if negative { -value } else { value })
    }

    fn swizzled(&mut self, register: Term<'a>) -> Parsed<Term<'a>> {
        Ok(match self.suffix(|lanes| matches!(lanes.len(), 1 | 4), "a swizzle has one component or four")? {
            Some(lanes) if lanes.len() == 1 => register.swizzle(&[lanes[0]; 4]),
            Some(lanes) => register.swizzle(&lanes),
            None => register,
        })
    }

    pub fn vector(&mut self) -> Parsed<Term<'a>> {
        self.signed(|this| this.register().and_then(|register| this.swizzled(register)))
    }

    pub fn scalar(&mut self) -> Parsed<Term<'a>> {
        self.signed(|this| {
            let (is_number, register) = (this.scan.at_number(), this.register()?);
            let (at, rule) = (this.scan.location(), "this operand must select one component");
            match this.suffix(|lanes| lanes.len() == 1, rule)? {
                Some(lanes) => Ok(register.swizzle(&lanes)),
                None if is_number && this.options.dialect != Dialect::Arb => Ok(register.lane(0)),
                None if is_number => this.scan.tolerate(at, rule).map(|()| register.lane(0)),
                None => this.scan.fail(at, rule),
            }
        })
    }

    /// Whether a test of the condition code comes next, and no register that has such a name.
    pub fn at_test(&self) -> bool {
        self.test_named(self.scan.peek_word()).is_some() && !self.is_declared(self.scan.peek_word())
    }

    /// The rule and the register that a word such as `GT` or `LE1` names.
    fn test_named<'w>(&self, word: &'w str) -> Option<(&'w str, usize)> {
        let has_two = (self.stage, self.options.dialect) == (Stage::Vertex, Dialect::Nv40);
        match word.split_at_checked(2).filter(|_| self.options.dialect != Dialect::Arb)? {
            (rule @ ("EQ" | "NE" | "LT" | "LE" | "GT" | "GE" | "TR" | "FL"), number) => match number {
                "" => Some((rule, 0)),
                "0" | "1" if has_two => Some((rule, usize::from(number == "1"))),
                _ => None,
            },
            _ => None,
        }
    }

    /// A test of the condition code, by component. `None` is the one that always holds.
    pub fn test(&mut self) -> Parsed<Option<Term<'a>>> {
        let Some((rule, register)) = self.test_named(self.scan.peek_word()) else {
            return self.scan.expected("a test of the condition code, such as `GT`");
        };
        self.scan.word();
        let register = self.condition_code(register);
        let (value, zero) = (self.swizzled(register)?, register.filled(0.0));
        Ok(Some(match rule {
            "EQ" => value.test(Math::Equal, zero),
            "NE" => value.test(Math::NotEqual, zero),
            "LT" => value.compare(BinaryOp::Less, zero),
            "LE" => value.compare(BinaryOp::LessEqual, zero),
            "GT" => value.compare(BinaryOp::Greater, zero),
            "GE" => value.compare(BinaryOp::GreaterEqual, zero),
            "FL" => zero.compare(BinaryOp::Less, zero),
            _ => return Ok(None),
        }))
    }

    /// `(test)`, if that comes next.
    pub fn optional_test(&mut self) -> Parsed<Option<Term<'a>>> {
        if self.options.dialect == Dialect::Arb || !self.scan.eat("(") {
            return Ok(None);
        }
        let test = self.test()?;
        self.scan.expect(")").map(|()| test)
    }

    /// A condition code register holds the results that set it, which tests compare with zero.
    pub fn condition_code(&mut self, register: usize) -> Term<'a> {
        *self.condition_codes[register].get_or_insert_with(|| self.build.register())
    }

    pub fn extended_swizzle(&mut self) -> Parsed<Term<'a>> {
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
            Symbol::Output(self.result()?, Size::Long)
        } else {
            self.symbol()?
        };
        self.operand = Some(symbol);
        match symbol {
            Symbol::Temporary(variable, number, _) => {
                self.indirections.sources.push(number);
                Ok(variable)
            }
            Symbol::Attribute(value) => Ok(value),
            Symbol::Parameter(value) => Ok(self.build.parameter(value)),
            Symbol::Array(array) => self.element(array),
            Symbol::Output(..) | Symbol::Address(_) => self.scan.fail(at, "a result or an address cannot be read"),
        }
    }

    fn element(&mut self, array: usize) -> Parsed<Term<'a>> {
        self.scan.expect("[")?;
        let element = if self.scan.at_number() || self.stage == Stage::Fragment {
            let values = &self.arrays[array].values;
            self.build.parameter(values[self.scan.integer(values.len(), "an index into this array")?])
        } else {
            self.indexable(array)?.at(self.relative_index()?)
        };
        self.scan.expect("]").map(|()| element)
    }

    pub fn address_register(&mut self) -> Parsed<Term<'a>> {
        let at = self.scan.location();
        match self.symbol()? {
            Symbol::Address(register) => Ok(register),
            _ => self.scan.fail(at, "expected an address register"),
        }
    }

    /// `name.x + offset`, as an integer.
    fn relative_index(&mut self) -> Parsed<Term<'a>> {
        let address = if self.stage == Stage::Fragment {
            self.loop_index()?
        } else {
            let lanes = [("x", 0), ("y", 1), ("z", 2), ("w", 3)];
            let count = if self.options.dialect == Dialect::Arb { 1 } else { 4 };
            self.address_register()?.lane(self.scan.member(&lanes[..count])?)
        };
        Ok(address.to_int() + self.build.int(self.offset()?))
    }

    /// `[name.x + offset]` after the name of attributes or results, if that comes next.
    pub fn optional_relative_index(&mut self) -> Parsed<Option<Term<'a>>> {
        let start = self.scan.mark();
        if self.options.dialect != Dialect::Nv40 || !self.scan.eat("[") || self.scan.at_number() {
            self.scan.go_back(start);
            return Ok(None);
        }
        let index = self.relative_index()?;
        self.scan.expect("]").map(|()| Some(index))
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
