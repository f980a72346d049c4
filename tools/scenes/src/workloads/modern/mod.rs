//! Scenes in the style of OpenGL 3.3: vertex array objects, uniform blocks, instances and rings.

mod meshes;
mod objects;
mod passes;
mod rings;

use crate::common::Workload;

pub const MODERN: &[Workload] = &[
    ("block-ranges", [500, 5000], objects::block_ranges),
    ("block-rewrites", [500, 5000], objects::block_rewrites),
    ("vertex-arrays", [500, 5000], objects::vertex_arrays),
    ("instanced-batches", [800, 8000], objects::instanced_batches),
    ("unsynchronised-ring", [200, 2000], rings::unsynchronised),
    ("persistent-ring", [200, 2000], rings::persistent),
    ("captured-particles", [1000, 20_000], passes::captured_particles),
    ("deferred-shading", [200, 2000], passes::deferred_shading),
];
