//! The compiler's own limits. Each is far above what real shaders need, and bounds the time and memory of a compile.

/// A quantity that may not pass `most`.
#[derive(Clone, Copy)]
pub struct Limit {
    pub most: usize,
    /// What is counted, as it follows "more than N".
    pub what: &'static str,
}

pub const SOURCE: Limit = Limit { most: 16 << 20, what: "bytes of source" };
pub const TOKENS: Limit = Limit { most: 2 << 20, what: "tokens" };
pub const NAME: Limit = Limit { most: 1 << 16, what: "characters in one name or number" };
pub const EXPANSION: Limit = Limit { most: 2 << 20, what: "tokens of macro expansion" };
pub const NESTING: Limit = Limit { most: 1024, what: "levels of nesting" };
pub const DEPTH: Limit = Limit { most: crate::ir::MAX_DEPTH as usize, what: "chained operations in one expression" };
pub const COMPONENTS: Limit = Limit { most: 1 << 16, what: "components in one array or structure" };
pub const MEMBERS: Limit = Limit { most: 1024, what: "members in one structure" };
pub const STRUCT_NESTING: Limit = Limit { most: 16, what: "levels of structures within structures" };
pub const PARAMETERS: Limit = Limit { most: 256, what: "parameters" };
pub const OVERLOADS: Limit = Limit { most: 256, what: "overloads of one function" };
pub const FOLDING: Limit = Limit { most: 4 << 20, what: "components of constant expressions" };
pub const BLOCK_NAMES: Limit = Limit { most: 16 << 20, what: "bytes in the full names of what uniform blocks hold" };
pub const BLOCKS: Limit = Limit { most: 256, what: "uniform blocks" };
