//! Query objects, which each context has for itself.

use vk_backend::{Query, QueryKind};

use super::Names;
use crate::boundary::gl_enum;

gl_enum!(pub enum QueryTarget, "query target" {
    SamplesPassed = SAMPLES_PASSED,
    AnySamplesPassed = ANY_SAMPLES_PASSED,
    AnySamplesMayHavePassed = ANY_SAMPLES_PASSED_CONSERVATIVE,
    PrimitivesGenerated = PRIMITIVES_GENERATED,
    PrimitivesWritten = TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN,
    TimeElapsed = TIME_ELAPSED,
    Timestamp = TIMESTAMP,
});

impl QueryTarget {
    pub fn is_boolean(self) -> bool {
        matches!(self, Self::AnySamplesPassed | Self::AnySamplesMayHavePassed)
    }

    /// What it measures between a beginning and an end, which a timestamp does not have.
    pub fn kind(self) -> Option<QueryKind> {
        match self {
            Self::SamplesPassed | Self::AnySamplesPassed | Self::AnySamplesMayHavePassed => Some(QueryKind::Occlusion),
            Self::PrimitivesGenerated => Some(QueryKind::PrimitivesGenerated),
            Self::PrimitivesWritten => Some(QueryKind::PrimitivesWritten),
            Self::TimeElapsed => Some(QueryKind::TimeElapsed),
            Self::Timestamp => None,
        }
    }
}

/// A name's latest measurement. Its first use fixes its target.
#[derive(Clone)]
pub struct QueryObject {
    pub target: QueryTarget,
    pub measurement: Query,
}

#[derive(Default)]
pub struct Queries {
    pub names: Names<QueryObject>,
    /// By kind, so that the occlusion targets exclude each other. Zero is none.
    active: [u32; QueryKind::COUNT],
}

impl Queries {
    pub fn counts_samples(&self) -> bool {
        self.active[QueryKind::Occlusion as usize] != 0
    }

    pub fn active_mut(&mut self, kind: QueryKind) -> &mut u32 {
        &mut self.active[kind as usize]
    }

    /// The name of the active query of exactly this target.
    pub fn current(&self, target: QueryTarget) -> Option<u32> {
        self.active.into_iter().find(|&name| self.names.get(name).is_some_and(|query| query.target == target))
    }

    pub fn is_active(&self, name: u32) -> bool {
        name != 0 && self.active.contains(&name)
    }
}
