//! The results that a program writes.

use super::build::{Builder, Term};
use crate::ir::{Builtin, Storage};

/// One of `result`'s members.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// A built-in that takes all four components.
    Whole(Builtin, Storage),
    /// A built-in float that takes this component.
    Lane(Builtin, Storage, u8),
    TexCoord(usize),
    ClipDistance(usize),
    DrawBuffer(usize),
}

impl Output {
    pub fn store(self, build: &Builder, value: Term) {
        match self {
            Self::Whole(builtin, storage) => build.assign(build.builtin(builtin, storage, 4), value),
            Self::Lane(builtin, storage, lane) => build.assign(build.builtin(builtin, storage, 1), value.lane(lane)),
            Self::TexCoord(set) => build.assign(build.tex_coord(set), value),
            Self::ClipDistance(plane) => build.assign(build.clip_distance(plane), value.lane(0)),
            Self::DrawBuffer(index) => {
                build.assign(build.builtin(Builtin::FragData, Storage::Output, 4).at(build.int(index as i32)), value);
            }
        }
    }
}
