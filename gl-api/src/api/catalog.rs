//! What `gl.xml` says that each version and extension has, as `build/catalog.rs` writes it down.
//!
//! Enums and commands are both *items*, so that one set of bits can say what a context has. An enum's number is its
//! value, and the commands are numbered from [`FIRST_COMMAND`].

use super::{Row, Version};

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// A command, as each constant in [`commands`] describes it.
#[derive(Clone, Copy)]
pub struct Prototype {
    pub(super) item: u32,
    /// The places of the parameters that take an enum.
    pub enums: &'static [usize],
}

/// The items that an extension adds to each profile, or `None` for a profile that it is not written for.
pub type Additions = [Option<&'static [u32]>; 3];

/// Every item of any version of any profile, and whether `row` has it.
pub fn of_versions(row: Row) -> impl Iterator<Item = (u32, bool)> {
    FIRST_VERSIONS.iter().map(move |(item, first)| (*item, first[row.profile as usize] <= row.version))
}
