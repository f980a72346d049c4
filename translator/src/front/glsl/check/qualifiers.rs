//! What may come before the type of a declaration.

use super::Checker;
use crate::diagnostics::Location;
use crate::front::glsl::report::Checked;
use crate::ir::Precision;

bitflags::bitflags! {
    /// The words that may come before a type, in the order that the grammar wants.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifier: u16 {
        const INVARIANT = 1;
        const SMOOTH = 1 << 1;
        const FLAT = 1 << 2;
        const NOPERSPECTIVE = 1 << 3;
        const CENTROID = 1 << 4;
        const CONST = 1 << 5;
        const ATTRIBUTE = 1 << 6;
        const VARYING = 1 << 7;
        const UNIFORM = 1 << 8;
        const IN = 1 << 9;
        const OUT = 1 << 10;
        const PRECISION = 1 << 11;

        const INTERPOLATION = Self::SMOOTH.bits() | Self::FLAT.bits() | Self::NOPERSPECTIVE.bits();
    }
}

bitflags::bitflags! {
    /// The words of `layout(...)`. Each single flag is named as the source spells it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct LayoutWord: u32 {
        const ORIGIN_UPPER_LEFT = 1;
        const PIXEL_CENTER_INTEGER = 1 << 1;
        const SHARED = 1 << 2;
        const PACKED = 1 << 3;
        const STD140 = 1 << 4;
        const ROW_MAJOR = 1 << 5;
        const COLUMN_MAJOR = 1 << 6;
        const POINTS = 1 << 7;
        const LINES = 1 << 8;
        const LINES_ADJACENCY = 1 << 9;
        const TRIANGLES = 1 << 10;
        const TRIANGLES_ADJACENCY = 1 << 11;
        const LINE_STRIP = 1 << 12;
        const TRIANGLE_STRIP = 1 << 13;
        const MAX_VERTICES = 1 << 14;
        const LOCATION = 1 << 15;
        const INDEX = 1 << 16;
        const BINDING = 1 << 17;
    }
}

impl LayoutWord {
    pub const FRAG_COORD: Self = Self::ORIGIN_UPPER_LEFT.union(Self::PIXEL_CENTER_INTEGER);
    /// Of these, and of [`Self::MATRIX_ORDER`], a later word replaces an earlier.
    pub const PACKING: Self = Self::SHARED.union(Self::PACKED).union(Self::STD140);
    pub const MATRIX_ORDER: Self = Self::ROW_MAJOR.union(Self::COLUMN_MAJOR);
}

/// What the `layout(...)`s of a declaration say. A word that takes a number is among `words` too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub words: LayoutWord,
    /// Whether some word is given twice.
    pub repeats: bool,
    pub max_vertices: Option<u32>,
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub binding: Option<u32>,
}

impl Layout {
    pub fn add(&mut self, word: LayoutWord) {
        self.repeats |= self.words.contains(word);
        for group in [LayoutWord::PACKING, LayoutWord::MATRIX_ORDER] {
            if group.intersects(word) {
                self.words -= group;
            }
        }
        self.words |= word;
    }

    /// Where the number after `word =` goes, if it takes one.
    pub fn number(&mut self, word: LayoutWord) -> Option<&mut Option<u32>> {
        Some(match word {
            LayoutWord::MAX_VERTICES => &mut self.max_vertices,
            LayoutWord::LOCATION => &mut self.location,
            LayoutWord::INDEX => &mut self.index,
            LayoutWord::BINDING => &mut self.binding,
            _ => return None,
        })
    }
}

/// Everything before the type of a declaration.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qualifiers {
    pub words: Qualifier,
    pub layout: Layout,
    pub precision: Option<Precision>,
}

impl Qualifiers {
    /// Whether there is nothing but a precision and what is `allowed`.
    pub fn only(&self, allowed: Qualifier) -> bool {
        self.layout.words.is_empty() && (allowed | Qualifier::PRECISION).contains(self.words)
    }
}

impl Checker<'_> {
    /// Fails if `layout` has a word that is not `allowed`.
    pub(super) fn allow_layout(&mut self, layout: Layout, allowed: LayoutWord, at: Location) -> Checked {
        let Some((name, _)) = (layout.words - allowed).iter_names().next() else { return Ok(()) };
        self.report.fail(at, format_args!("`layout({})` does not apply to this declaration", name.to_lowercase()))
    }
}
