//! The pipelines that a recorder has bound lately, found without their program's lock or a hash of their key.

use ash::vk;

use crate::error::Result;
use crate::pipeline::key::PipelineKey;
use crate::resource::program::{Best, Program};

const PLACES: usize = 128;

struct Entry {
    /// An id, which is never reused.
    program: u64,
    key: PipelineKey,
    pipeline: vk::Pipeline,
}

/// Each program has one place for each topology. Where most state is dynamic, that is all that its keys differ in.
pub(crate) struct RecentPipelines(Box<[Option<Entry>]>);

impl Default for RecentPipelines {
    fn default() -> Self {
        Self((0..PLACES).map(|_| None).collect())
    }
}

impl RecentPipelines {
    #[inline]
    pub fn get(
        &mut self,
        program: &Program,
        key: &PipelineKey,
        find: impl FnOnce() -> Result<Best>,
    ) -> Result<vk::Pipeline> {
        let place = &mut self.0[(program.id() as usize).wrapping_add(key.raster.topology as usize * 37) % PLACES];
        match place {
            Some(entry) if entry.program == program.id() && entry.key == *key => Ok(entry.pipeline),
            _ => Ok(match find()? {
                Best::ForGood(pipeline) => {
                    place.insert(Entry { program: program.id(), key: key.clone(), pipeline }).pipeline
                }
                Best::ForNow(pipeline) => pipeline,
            }),
        }
    }
}
