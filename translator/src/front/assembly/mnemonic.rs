//! The names of instructions, such as `MADRC_SAT`: `MAD` at full precision, which sets the condition code and saturates.

use super::opcode::Opcode;
use super::{nvidia, opcode};
use crate::ir::Stage;

/// How far a program's options extend the ARB's language.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    #[default]
    Arb,
    /// `NV_vertex_program2` or `NV_fragment_program`, of the GeForce FX.
    Nv30,
    /// `NV_vertex_program3` or `NV_fragment_program2`, of the GeForce 6.
    Nv40,
}

#[derive(Clone, Copy)]
pub struct Mnemonic<'a> {
    /// Without its suffixes.
    pub name: &'a str,
    pub opcode: Opcode,
    /// The condition code register that takes the result.
    pub sets: Option<usize>,
    /// The least and the greatest result.
    pub range: Option<[f32; 2]>,
    /// Whether the specification gives this instruction these suffixes.
    pub is_regular: bool,
}

/// What `X` precision holds. `H` and `R` are only minimums, which floats exceed.
const FIXED_POINT: [f32; 2] = [-2.0, 2047.0 / 1024.0];

impl<'a> Mnemonic<'a> {
    pub fn read(word: &'a str, stage: Stage, dialect: Dialect) -> Option<Self> {
        let is_fragment = stage == Stage::Fragment;
        let (word, range) = match word.split_once('_') {
            None => (word, None),
            Some((word, "SAT")) if is_fragment || dialect == Dialect::Nv40 => (word, Some([0.0, 1.0])),
            Some((word, "SSAT")) if is_fragment && dialect == Dialect::Nv40 => (word, Some([-1.0, 1.0])),
            Some(_) => return None,
        };
        let setters: &[_] = match dialect {
            Dialect::Arb => &[("", None)],
            Dialect::Nv40 if !is_fragment => &[("", None), ("C", Some(0)), ("C0", Some(0)), ("C1", Some(1))],
            _ => &[("", None), ("C", Some(0))],
        };
        let precisions: &[_] = if is_fragment && dialect != Dialect::Arb { &["", "R", "H", "X"] } else { &[""] };
        let mut suffixes =
            setters.iter().flat_map(|setter| precisions.iter().map(move |precision| (precision, setter)));
        suffixes.find_map(|(&precision, &(setter, sets))| {
            let name = word.strip_suffix(setter)?.strip_suffix(precision)?;
            let opcode = nvidia::named(name, stage, dialect).or_else(|| opcode::named(name, stage))?;
            let takes_suffixes = match opcode {
                Opcode::Kill | Opcode::Flow(_) | Opcode::PushAddress => name.len() == word.len() && range.is_none(),
                Opcode::LoadAddress(_) | Opcode::AddAddress | Opcode::PopAddress => range.is_none(),
                _ => true,
            };
            let is_regular = !is_fragment || is_regular(name, dialect, precision, sets.is_some(), range.is_some());
            let range = range.or((precision == "X").then_some(FIXED_POINT));
            takes_suffixes.then_some(Self { name, opcode, sets, range, is_regular })
        })
    }
}

/// Table X.5 of NV_fragment_program_option and of NV_fragment_program2.
fn is_regular(name: &str, dialect: Dialect, precision: &str, sets: bool, saturates: bool) -> bool {
    match name {
        "PK2H" | "PK2US" | "PK4B" | "PK4UB" => precision.is_empty() && !sets && !saturates,
        "CMP" | "SCS" | "SWZ" | "XPD" if dialect < Dialect::Nv40 => precision.is_empty() && !sets,
        "CMP" | "TEX" | "TXB" | "TXD" | "TXL" | "TXP" | "UP2H" | "UP2US" | "UP4B" | "UP4UB" => precision.is_empty(),
        "COS" | "DDX" | "DDY" | "DIV" | "DST" | "EX2" | "LG2" | "LIT" | "NRM" | "POW" | "RCP" | "RFL" | "RSQ"
        | "SCS" | "SIN" | "SWZ" | "X2D" | "XPD" => precision != "X",
        _ => true,
    }
}
