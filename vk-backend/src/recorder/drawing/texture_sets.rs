//! Descriptor sets of textures, cached by content.
//!
//! Keys are ids, which are never reused, so the cache keeps no texture alive: a dead texture's sets are merely never
//! found again. When most are dead the cache is emptied. The sets themselves are leased from the device's
//! [supply](crate::pipeline::set_supply), and one whose lease has ended is written again elsewhere.

use std::sync::atomic::Ordering;

use arrayvec::ArrayVec;
use ash::vk;
use rustc_hash::FxHashMap;
use shaders::layout::TextureCounts;

use crate::device::Device;
use crate::error::Result;
use crate::gpu::roles::Role;
use crate::pipeline::layouts::TEXTURE_DESCRIPTOR;
use crate::pipeline::set_supply::{Lease, MAX_TEXTURE_SETS};
use crate::recorder::schedule::Schedule;
use crate::recorder::schedule::hazards::Use;
use crate::resource::view::{ImageView, Sampler};
use crate::state::MAX_SAMPLERS;

/// A smaller cache is not worth emptying.
const MIN_EMPTIED: usize = 256;
/// What a set costs lavapipe. Counting it as pending work bounds the sets that unfinished submissions hold.
const SET_WEIGHT: usize = 4096;

pub(crate) type Texture = (ImageView, Sampler);

struct Entry {
    set: vk::DescriptorSet,
    lease: Lease,
    /// The last pass that was told of these textures.
    pass: u64,
}

pub(crate) struct TextureSets {
    entries: FxHashMap<Box<[[u64; 2]]>, Entry>,
    /// Each with the last submission that it was renewed for.
    leases: FxHashMap<Lease, u64>,
    /// Where new sets come from, for each layout.
    filling: FxHashMap<TextureCounts, Lease>,
    /// The device's count of dropped textures when the cache was last empty.
    dropped_before: u64,
    device: Device,
}

impl TextureSets {
    pub fn new(device: &Device) -> Self {
        let (entries, leases, filling) = Default::default();
        Self { entries, leases, filling, dropped_before: 0, device: device.clone() }
    }

    /// The set for one or more `textures`, which the open pass may then sample. `None` if one of them is attached.
    pub fn get(
        &mut self,
        schedule: &mut Schedule,
        textures: &[Texture],
        counts: TextureCounts,
    ) -> Result<Option<vk::DescriptorSet>> {
        let mut key: ArrayVec<_, { MAX_SAMPLERS + 1 }> =
            textures.iter().map(|(view, sampler)| [view.id(), sampler.id()]).collect();
        if counts.geometry > 0 {
            // No view has this id.
            key.push([u64::MAX, counts.geometry as u64]);
        }
        let (pass, entry) = (schedule.pass.serial, self.entries.get_mut(key.as_slice()));
        if let Some(entry) = entry.as_ref().filter(|entry| entry.pass == pass) {
            return Ok(Some(entry.set));
        }
        if !sample(schedule, textures) {
            return Ok(None);
        }
        if let Some(entry) = entry.filter(|entry| renew(&mut self.leases, entry.lease, schedule)) {
            entry.pass = pass;
            return Ok(Some(entry.set));
        }
        self.empty_if_stale();
        let (set, lease) = self.write(schedule, textures, counts)?;
        self.entries.insert(key.as_slice().into(), Entry { set, lease, pass });
        Ok(Some(set))
    }

    /// Empties the cache if half of its entries have lost a texture, or their lease.
    fn empty_if_stale(&mut self) {
        let dropped = self.device.gpu().textures_dropped.load(Ordering::Relaxed);
        let (sets, dead) = (self.entries.len(), dropped - self.dropped_before);
        let has_outlived_leases = sets.max(self.leases.len()) >= 2 * MAX_TEXTURE_SETS;
        if has_outlived_leases || (sets >= MIN_EMPTIED && dead >= sets as u64 / 2) {
            self.empty();
            self.dropped_before = dropped;
        }
    }

    fn empty(&mut self) {
        self.entries.clear();
        self.device.workshop().texture_sets.lock().end(self.leases.drain().map(|(lease, _)| lease));
    }

    fn write(
        &mut self,
        schedule: &mut Schedule,
        textures: &[Texture],
        counts: TextureCounts,
    ) -> Result<(vk::DescriptorSet, Lease)> {
        let (workshop, lease) = (self.device.workshop(), self.filling.entry(counts).or_default());
        let layouts = workshop.layouts.textured(counts)?;
        let set = workshop.texture_sets.lock().take(lease, layouts, &schedule.submission.fence)?;
        self.leases.insert(*lease, schedule.submission.id);
        let info = |(view, sampler): &Texture| {
            [vk::DescriptorImageInfo {
                sampler: sampler.raw(),
                image_view: view.raw(),
                image_layout: view.image().layout(Role::Sampled),
            }]
        };
        let infos: ArrayVec<_, MAX_SAMPLERS> = textures.iter().map(info).collect();
        let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(TEXTURE_DESCRIPTOR);
        let writes: ArrayVec<_, MAX_SAMPLERS> =
            infos.iter().zip(0..).map(|(info, binding)| write.dst_binding(binding).image_info(info)).collect();
        // SAFETY: no pending work uses the set, which has one binding for each texture.
        unsafe { workshop.gpu.raw.update_descriptor_sets(&writes, &[]) };
        schedule.submission.weight += SET_WEIGHT;
        schedule.counters.descriptor_sets_written += 1;
        Ok((set, *lease))
    }
}

impl Drop for TextureSets {
    fn drop(&mut self) {
        self.empty();
    }
}

/// Whether the open submission may use the sets of `lease`. The supply is asked once for each submission.
fn renew(leases: &mut FxHashMap<Lease, u64>, lease: Lease, schedule: &Schedule) -> bool {
    let Some(renewed_for) = leases.get_mut(&lease) else { return false };
    if *renewed_for == schedule.submission.id
        || schedule.device.workshop().texture_sets.lock().renew(lease, &schedule.submission.fence)
    {
        *renewed_for = schedule.submission.id;
        return true;
    }
    leases.remove(&lease);
    false
}

pub(crate) fn sampling(view: &ImageView) -> Use<'_> {
    Use::sampled(view.image(), view.levels())
}

/// Tells the pass and the submission that `textures` are sampled, unless one is attached.
fn sample(schedule: &mut Schedule, textures: &[Texture]) -> bool {
    if textures.iter().any(|(view, _)| schedule.pass.uses.conflicts(&sampling(view))) {
        return false;
    }
    for (view, sampler) in textures {
        schedule.pass.uses.add(&sampling(view));
        schedule.submission.use_image(&sampling(view));
        schedule.submission.keep(view);
        schedule.submission.keep(sampler);
    }
    true
}
