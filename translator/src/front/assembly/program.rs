//! A program's outline: its header, options and declarations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resources;
use super::build::{Builder, Term};
use super::flow::Outline;
use super::indirections::Indirections;
use super::mnemonic::{Dialect, Mnemonic};
use super::output::Output;
use super::routines;
use super::scan::{Parsed, Scanner};
use crate::diagnostics::Location;
use crate::interface::limits::STAGE_SAMPLERS;
use crate::interface::{FogMode, Value};
use crate::ir::{Builtin, Sampler, Stage, Storage};

/// The longest program, in bytes.
const SOURCE_LIMIT: usize = 16 << 20;
/// The most elements that all arrays may have together, counting repeated ones each time.
const ELEMENT_LIMIT: usize = 1 << 16;

/// What `SHORT` or `LONG` says of a variable. All hold floats.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Short,
    Long,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    /// A `TEMP`, with its number.
    Temporary(Term<'a>, usize, Size),
    /// It holds whole numbers, as floats.
    Address(Term<'a>),
    Attribute(Term<'a>),
    Output(Output, Size),
    Parameter(Value),
    /// An index into [`Parser::arrays`].
    Array(usize),
}

/// A `PARAM` array.
pub struct Array<'a> {
    pub values: Vec<Value>,
    /// The array as a variable, once it has been indexed by an address register.
    pub variable: Option<Term<'a>>,
}

/// The options that change how the rest is read.
#[derive(Default)]
pub struct Options {
    pub dialect: Dialect,
    pub position_invariant: bool,
    pub shadow: bool,
    pub draw_buffers: bool,
    /// Whether the precision hint, if there is one, asks for the nicest.
    nicest: Option<bool>,
}

pub struct Parser<'a> {
    pub scan: Scanner<'a>,
    pub build: &'a Builder,
    pub stage: Stage,
    pub options: Options,
    pub used: Resources,
    symbols: FxHashMap<&'a str, Symbol<'a>>,
    pub arrays: Vec<Array<'a>>,
    elements: usize,
    /// Every parameter that has been bound, and those in arrays that an address register indexes.
    bound: FxHashSet<Value>,
    pub indexed: FxHashSet<Value>,
    /// By generic index, the conventional and the generic attributes that have been bound.
    pub attributes: [u16; 2],
    /// The variable that stands for each result until the program ends.
    pub outputs: Vec<(Output, Term<'a>)>,
    pub samplers: [Option<Sampler>; STAGE_SAMPLERS],
    pub indirections: Indirections,
    /// The size of the variables through which each result has been written.
    pub output_sizes: Vec<(Output, Size)>,
    /// The last operand that was read.
    pub operand: Option<Symbol<'a>>,
    /// These two are made when first needed.
    pub condition_codes: [Option<Term<'a>>; 2],
    pub pushed_addresses: Option<[Term<'a>; Resources::CALL_DEPTH]>,
    pub flow: Outline<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(scan: Scanner<'a>, build: &'a Builder) -> Self {
        let stage = build.stage();
        Self {
            scan,
            build,
            stage,
            options: Options::default(),
            used: Resources { texture_indirections: (stage == Stage::Fragment).into(), ..Resources::default() },
            symbols: FxHashMap::default(),
            arrays: Vec::new(),
            elements: 0,
            bound: FxHashSet::default(),
            indexed: FxHashSet::default(),
            attributes: [0; 2],
            outputs: Vec::new(),
            samplers: [None; STAGE_SAMPLERS],
            indirections: Indirections::default(),
            output_sizes: Vec::new(),
            operand: None,
            condition_codes: [None; 2],
            pushed_addresses: None,
            flow: Outline::default(),
        }
    }

    /// Reads up to `END`. What follows that is ignored.
    pub fn program(&mut self) -> Parsed {
        self.header()?;
        let at = self.scan.location();
        while self.scan.eat_word("OPTION") {
            self.option()?;
        }
        let (is_vertex, dialect) = (self.stage == Stage::Vertex, self.options.dialect);
        if is_vertex && self.options.shadow && dialect != Dialect::Nv40 {
            return self.scan.fail(at, "`ARB_fragment_program_shadow` needs `NV_vertex_program3` here");
        }
        let has_flow = dialect >= if is_vertex { Dialect::Nv30 } else { Dialect::Nv40 };
        if has_flow {
            self.build.share_variables();
        }
        while self.scan.peek_word() != "END" {
            let at = self.scan.location();
            if !(has_flow && self.label()?) {
                self.statement()?;
                self.check_limits(at)?;
                self.scan.expect(";")?;
            }
        }
        let end = self.scan.location();
        if self.end_flow(end)? && routines::write(self.build, &self.flow).is_err() {
            return self.scan.fail(end, "the program is too large once its subroutines are told apart");
        }
        if self.options.position_invariant {
            self.build.assign(self.build.builtin(Builtin::Position, Storage::Output, 4), self.build.fixed_position());
            self.outputs.retain(|(output, _)| !matches!(output, Output::ClipDistance(_)));
        } else if is_vertex && has_flow {
            // Only distances clip such a program, and those that it does not write are zero.
            self.output_variable(Output::ClipDistance(0));
        }
        self.outputs.iter().for_each(|&(output, value)| output.store(self.build, value));
        Ok(())
    }

    fn header(&mut self) -> Parsed {
        let (at, header) =
            (self.scan.location(), if self.stage == Stage::Vertex { "!!ARBvp1.0" } else { "!!ARBfp1.0" });
        if self.scan.rest().len() > SOURCE_LIMIT {
            return self.scan.fail(at, format_args!("the program is longer than {SOURCE_LIMIT} bytes"));
        }
        let is_only_blanks = self.scan.rest().trim_ascii_start().starts_with(b"!!");
        self.scan.eat("\u{FEFF}");
        self.scan.advance(0);
        let rule = format_args!("nothing may come before `{header}`");
        match self.scan.location() == at {
            true => {}
            false if is_only_blanks => self.scan.diagnostics.warning(at, rule),
            false => self.scan.tolerate(at, rule)?,
        }
        self.scan.expect(header)
    }

    fn option(&mut self) -> Parsed {
        let (at, name) = (self.scan.location(), self.scan.word());
        let (options, shader) = (&mut self.options, &mut *self.build.shader.borrow_mut());
        let mut fog = |mode| [FogMode::Off, mode].contains(&std::mem::replace(&mut shader.fog, mode));
        let mut precision = |nicest| options.nicest.replace(nicest).is_none_or(|earlier| earlier == nicest);
        let agrees = match (name, self.stage) {
            ("ARB_fog_linear", Stage::Fragment) => fog(FogMode::Linear),
            ("ARB_fog_exp", Stage::Fragment) => fog(FogMode::Exp),
            ("ARB_fog_exp2", Stage::Fragment) => fog(FogMode::Exp2),
            ("ARB_precision_hint_fastest", Stage::Fragment) => precision(false),
            ("ARB_precision_hint_nicest", Stage::Fragment) => precision(true),
            ("NV_vertex_program2", Stage::Vertex) | ("NV_fragment_program", Stage::Fragment) => {
                options.dialect = options.dialect.max(Dialect::Nv30);
                true
            }
            ("NV_vertex_program3", Stage::Vertex) | ("NV_fragment_program2", Stage::Fragment) => {
                options.dialect = Dialect::Nv40;
                true
            }
            _ => {
                *match (name, self.stage) {
                    ("ARB_position_invariant", Stage::Vertex) => &mut options.position_invariant,
                    ("ARB_fragment_program_shadow", _) => &mut options.shadow,
                    ("ARB_draw_buffers" | "ATI_draw_buffers", Stage::Fragment) => &mut options.draw_buffers,
                    ("ARB_fragment_coord_origin_upper_left", Stage::Fragment) => {
                        &mut shader.frag_coord_layout.get_or_insert_default().origin_upper_left
                    }
                    ("ARB_fragment_coord_pixel_center_integer", Stage::Fragment) => {
                        &mut shader.frag_coord_layout.get_or_insert_default().pixel_center_integer
                    }
                    _ => return self.scan.fail(at, format_args!("the option `{name}` is not supported here")),
                } = true;
                true
            }
        };
        if !agrees {
            return self.scan.fail(at, format_args!("`{name}` contradicts an earlier option"));
        }
        self.scan.expect(";")
    }

    fn statement(&mut self) -> Parsed {
        let has_sizes = self.stage == Stage::Fragment && self.options.dialect != Dialect::Arb;
        let is_short = has_sizes && self.scan.eat_word("SHORT");
        if (is_short || (has_sizes && self.scan.eat_word("LONG")))
            && !matches!(self.scan.peek_word(), "TEMP" | "OUTPUT")
        {
            return self.scan.expected("`TEMP` or `OUTPUT`");
        }
        let size = if is_short { Size::Short } else { Size::Long };
        match self.scan.peek_word() {
            "TEMP" => self.variables(|this| {
                this.used.temporaries += 1;
                Symbol::Temporary(this.build.register(), this.used.temporaries - 1, size)
            }),
            "ADDRESS" if self.stage == Stage::Vertex => self.variables(|this| {
                this.used.address_registers += 1;
                Symbol::Address(this.build.register())
            }),
            "ATTRIB" => {
                self.definition(|this| this.scan.expect("=").and_then(|()| this.attribute()).map(Symbol::Attribute))
            }
            "OUTPUT" => self.definition(|this| {
                this.scan.expect("=").and_then(|()| this.result()).map(|output| Symbol::Output(output, size))
            }),
            "ALIAS" => self.definition(|this| this.scan.expect("=").and_then(|()| this.symbol())),
            "PARAM" => self.definition(Self::parameter_definition),
            "OPTION" => self.scan.fail(self.scan.location(), "options must come before everything else"),
            _ => self.instruction(),
        }
    }

    fn variables(&mut self, make: impl Fn(&mut Self) -> Symbol<'a>) -> Parsed {
        self.scan.word();
        loop {
            let (at, name) = (self.scan.location(), self.new_name()?);
            let symbol = make(self);
            self.symbols.insert(name, symbol);
            self.check_limits(at)?;
            if !self.scan.eat(",") {
                return Ok(());
            }
        }
    }

    fn definition(&mut self, read: impl FnOnce(&mut Self) -> Parsed<Symbol<'a>>) -> Parsed {
        self.scan.word();
        let (name, symbol) = (self.new_name()?, read(self)?);
        self.symbols.insert(name, symbol);
        Ok(())
    }

    fn new_name(&mut self) -> Parsed<&'a str> {
        let (at, name) = (self.scan.location(), self.unreserved_name()?);
        if self.is_declared(name) { self.scan.fail(at, format_args!("`{name}` is already declared")) } else { Ok(name) }
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.symbols.contains_key(name)
    }

    pub fn unreserved_name(&mut self) -> Parsed<&'a str> {
        let (at, name) = (self.scan.location(), self.scan.peek_word());
        if name.is_empty() || self.scan.at_number() {
            return self.scan.expected("a name");
        }
        let reserved = match name {
            "ALIAS" | "ATTRIB" | "END" | "OPTION" | "OUTPUT" | "PARAM" | "TEMP" | "program" | "result" | "state" => {
                true
            }
            "ADDRESS" | "vertex" => self.stage == Stage::Vertex,
            "fragment" | "texture" => self.stage == Stage::Fragment,
            _ => Mnemonic::read(name, self.stage, self.options.dialect).is_some_and(|it| it.is_regular),
        };
        if reserved {
            return self.scan.fail(at, format_args!("`{name}` is a reserved word"));
        }
        Ok(self.scan.word())
    }

    /// Reads a name that has been declared.
    pub fn symbol(&mut self) -> Parsed<Symbol<'a>> {
        let at = self.scan.location();
        match self.scan.word() {
            "" => self.scan.expected("a name"),
            name if let Some(&symbol) = self.symbols.get(name) => Ok(symbol),
            name => self.scan.fail(at, format_args!("`{name}` is not declared")),
        }
    }

    /// What follows the name in a `PARAM`.
    fn parameter_definition(&mut self) -> Parsed<Symbol<'a>> {
        if !self.scan.eat("[") {
            self.scan.expect("=")?;
            return self.single_parameter().map(Symbol::Parameter);
        }
        let (at, most) = (self.scan.location(), Resources::limits(self.stage).parameters);
        let size = self.scan.at_number().then(|| self.scan.integer(most + 1, "the size of an array")).transpose()?;
        ["]", "=", "{"].into_iter().try_for_each(|mark| self.scan.expect(mark))?;
        let mut values = Vec::new();
        while values.is_empty() || self.scan.eat(",") {
            self.parameters(true, &mut values)?;
            if values.len() > most || self.elements + values.len() > ELEMENT_LIMIT {
                return self.scan.fail(at, "the program's arrays are too large");
            }
        }
        self.scan.expect("}")?;
        if let Some(size) = size.filter(|&size| size != values.len()) {
            return self.scan.fail(at, format_args!("the array's size is {size}, but it is given {}", values.len()));
        }
        self.elements += values.len();
        self.bind(&values);
        self.arrays.push(Array { values, variable: None });
        Ok(Symbol::Array(self.arrays.len() - 1))
    }

    pub fn single_parameter(&mut self) -> Parsed<Value> {
        let mut values = Vec::new();
        self.parameters(false, &mut values)?;
        self.bind(&values);
        Ok(values[0])
    }

    fn bind(&mut self, values: &[Value]) {
        self.used.parameters += values.iter().filter(|&&value| self.bound.insert(value)).count();
    }

    fn check_limits(&mut self, at: Location) -> Parsed {
        let (used, most) = (self.used, Resources::limits(self.stage));
        let counts = [
            (used.instructions, most.instructions, "instructions"),
            (used.texture_indirections, most.texture_indirections, "texture indirections"),
            (used.temporaries, most.temporaries, "temporaries"),
            (used.parameters, most.parameters, "parameters"),
            (used.attributes, most.attributes, "attributes"),
            (used.address_registers, most.address_registers, "address registers"),
        ];
        match counts.into_iter().find(|(used, most, _)| used > most) {
            Some((_, most, what)) => self.scan.fail(at, format_args!("the program has more than {most} {what}")),
            None => Ok(()),
        }
    }
}
