//! The barriers of a submission.
//!
//! Contexts on several threads record uses of an image before the order of their submissions is known. So each image
//! has one *resting role*, in which every submission finds it and leaves it. Within a submission a level takes the role that each
//! command needs, through a barrier that names just those two uses, and keeps it until another is needed.

use rustc_hash::FxHashMap;

use super::hazards::{Access, Use, Uses};
use super::script::Script;
use crate::gpu::Gpu;
use crate::gpu::roles::{Role, Scope, Transitions};
use crate::quirks::Quirks;
use crate::resource::image::{Image, MAX_LEVELS};

/// Each method records what must come before some command, and tells whether that was a barrier.
pub(crate) enum Order {
    ByRole(Roles),
    /// Under [`Quirks::DRAINING_BARRIERS`]: the uses since the last barrier, each of which orders everything.
    Global(Uses),
}

pub(crate) struct Roles {
    /// The images that have had some other role in this submission, with that of each level.
    moved: FxHashMap<u64, (Image, [Role; MAX_LEVELS])>,
    pending: Transitions,
    /// Whether the vertex stage sees all that has been made ready for sampling.
    vertices_can_sample: bool,
    vertex_sampling: Scope,
}

impl Order {
    pub fn new(gpu: &Gpu) -> Self {
        if gpu.has_quirk(Quirks::DRAINING_BARRIERS) {
            Self::Global(Uses::default())
        } else {
            let (moved, pending, vertex_sampling) =
                (FxHashMap::default(), Transitions::default(), Scope::vertex_sampling(gpu));
            Self::ByRole(Roles { moved, pending, vertices_can_sample: false, vertex_sampling })
        }
    }

    pub fn before_transfer(&mut self, script: &mut Script, uses: &[Use<'_>]) -> bool {
        match self {
            Self::ByRole(roles) => {
                // A level that is both source and destination is listed twice.
                let listed_once = |used: &&Use| (used.role, used.access) != (Role::SourceAndDestination, Access::Read);
                uses.iter().filter(listed_once).for_each(|used| roles.assign(used.image, used.levels, used.role));
                script.transition(&mut roles.pending)
            }
            Self::Global(unordered) => {
                let conflicts = uses.iter().any(|used| unordered.conflicts(used));
                order_all_if(conflicts, script, unordered);
                uses.iter().for_each(|used| unordered.add(used));
                conflicts
            }
        }
    }

    /// For a write to texels that the latest writes have not touched.
    pub fn before_disjoint_write(&mut self, script: &mut Script, used: Use<'_>) -> bool {
        // Reads and writes of a level are never unordered, so after a write there is no read to wait for.
        let follows_write = match self {
            Self::ByRole(roles) => roles.of(used.image, used.levels.trailing_zeros()) == Role::Destination,
            Self::Global(unordered) => unordered.writes(&used),
        };
        !follows_write && self.before_transfer(script, &[used])
    }

    pub fn before_pass(&mut self, script: &mut Script, uses: &Uses, samples_in_vertices: bool) -> bool {
        match self {
            Self::ByRole(roles) => {
                roles.assign_for_pass(uses);
                let moved = script.transition(&mut roles.pending);
                let lags = samples_in_vertices && !std::mem::replace(&mut roles.vertices_can_sample, true);
                if lags {
                    script.barrier(Scope::FRAGMENT_SAMPLING, roles.vertex_sampling);
                }
                moved || lags
            }
            Self::Global(unordered) => {
                let conflicts = unordered.conflicts_with_any(uses);
                order_all_if(conflicts, script, unordered);
                unordered.add_all(uses);
                conflicts
            }
        }
    }

    /// Ends the submission, with every image at rest.
    pub fn finish(&mut self, script: &mut Script) {
        match self {
            Self::ByRole(roles) => {
                for (image, levels) in roles.moved.values_mut() {
                    let rest = image.resting_role();
                    let away = (0..image.desc().levels).filter(|&level| levels[level as usize] != rest);
                    let away = away.fold(0, |mask, level| mask | 1 << level);
                    change(&mut roles.pending, image, levels, away, rest);
                }
                script.transition(&mut roles.pending);
                roles.moved.clear();
                roles.vertices_can_sample = false;
            }
            Self::Global(unordered) => unordered.clear(),
        }
    }
}

fn order_all_if(is_needed: bool, script: &mut Script, unordered: &mut Uses) {
    if is_needed {
        script.barrier(Scope::EVERYTHING, Scope::EVERYTHING);
        unordered.clear();
    }
}

impl Roles {
    fn of(&self, image: &Image, level: u32) -> Role {
        self.moved.get(&image.id()).map_or(image.resting_role(), |(_, roles)| roles[level as usize])
    }

    /// Gives `role` to the bit mask `levels`.
    fn assign(&mut self, image: &Image, levels: u32, role: Role) {
        let at_rest = || (image.clone(), [image.resting_role(); MAX_LEVELS]);
        let (_, roles) = self.moved.entry(image.id()).or_insert_with(at_rest);
        self.vertices_can_sample &= !change(&mut self.pending, image, roles, levels, role) || role != Role::Sampled;
    }

    fn assign_for_pass(&mut self, uses: &Uses) {
        for (image, written) in uses.restless() {
            self.assign(image, written, Role::Attached);
        }
        // Most textures are at rest, where a pass has nothing to do for them.
        for (id, read) in uses.read_levels() {
            if let Some((image, roles)) = self.moved.get_mut(&id) {
                self.vertices_can_sample &= !change(&mut self.pending, image, roles, read, Role::Sampled);
            }
        }
    }
}

/// Adds what takes the bit mask `levels` from their `roles` to `new`, and tells whether anything had to be added.
fn change(pending: &mut Transitions, image: &Image, roles: &mut [Role; MAX_LEVELS], levels: u32, new: Role) -> bool {
    let (mut changed, mut left) = (false, levels);
    while left != 0 {
        let (start, old) = (left.trailing_zeros(), roles[left.trailing_zeros() as usize]);
        let is_alike = |level: &u32| left >> level & 1 == 1 && roles[*level as usize] == old;
        let run = start..start + (start..image.desc().levels).take_while(is_alike).count() as u32;
        left &= u32::MAX.unbounded_shl(run.end);
        if old != new || new.writes() {
            roles[run.start as usize..run.end as usize].fill(new);
            image.transition(pending, run, 0..image.desc().layers(), [old, new]);
            changed = true;
        }
    }
    changed
}
