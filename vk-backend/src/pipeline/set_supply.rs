//! Descriptor pools, and the texture sets that all recorders of a device share out.
//!
//! On lavapipe each set is a memory mapping, of which Linux allows a process about 65,000. So the sets have one budget
//! for the whole device. They come in *pages*, and a recorder holds each of its pages on a *lease*, which it renews for
//! every submission that uses the page. When the budget is spent the oldest lease ends, even if its recorder is idle, and the
//! page's sets are rewritten once that submission has finished. Only unfinished work can keep the total above the budget.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::layouts::{TEXTURE_DESCRIPTOR, Textured};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;
use crate::gpu::queue::Fence;

pub(crate) const MAX_TEXTURE_SETS: usize = 16 << 10;
const SETS_PER_PAGE: usize = 64;
const MAX_PAGES: usize = MAX_TEXTURE_SETS / SETS_PER_PAGE;

/// A descriptor pool whose sets are freed all at once, with it.
pub(crate) struct SetPool(Owned<vk::DescriptorPool>);

impl SetPool {
    /// For `sets` with these `bindings` each.
    pub fn new(gpu: &Arc<Gpu>, bindings: impl Iterator<Item = vk::DescriptorType>, sets: usize) -> Result<Self> {
        let sizes: Vec<_> = bindings.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: sets as u32 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets as u32).pool_sizes(&sizes);
        // SAFETY: neither count is zero.
        Owned::new(gpu, unsafe { gpu.raw.create_descriptor_pool(&info, None) }).map(Self)
    }

    pub fn allocate(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        let layouts = [layout];
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.0.raw()).set_layouts(&layouts);
        // SAFETY: the layout is live, and `&mut` serializes the use of the pool.
        Ok(unsafe { self.0.gpu().raw.allocate_descriptor_sets(&info) }?[0])
    }
}

/// The right to use a page's sets, for as long as it can be renewed. A later lease is greater.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lease(u64);

/// Up to [`SETS_PER_PAGE`] sets with one layout.
struct Page {
    pool: SetPool,
    layout: vk::DescriptorSetLayout,
    sets: Vec<vk::DescriptorSet>,
    /// How many of them have been handed out under the present lease.
    taken: usize,
    last_use: Fence,
}

impl Page {
    fn is_idle(&self) -> bool {
        self.last_use.passes_within(Duration::ZERO)
    }

    fn take_set(&mut self, submission: &Fence) -> Result<vk::DescriptorSet> {
        if self.taken == self.sets.len() {
            self.sets.push(self.pool.allocate(self.layout)?);
        }
        (self.taken, self.last_use) = (self.taken + 1, submission.clone());
        Ok(self.sets[self.taken - 1])
    }
}

#[derive(Default)]
pub(crate) struct SetSupply {
    leased: BTreeMap<Lease, Page>,
    /// Pages whose lease has ended. Unfinished work may still use them.
    vacated: VecDeque<Page>,
    latest: Lease,
}

impl SetSupply {
    /// A set that no unfinished work uses, for the submission with this fence. If the page of `lease` is full or gone,
    /// `lease` becomes a new one.
    pub fn take(&mut self, lease: &mut Lease, layouts: &Textured, submission: &Fence) -> Result<vk::DescriptorSet> {
        if let Some(page) = self.leased.get_mut(lease).filter(|page| page.taken < SETS_PER_PAGE) {
            return page.take_set(submission);
        }
        let (gpu, layout) = (layouts.set.gpu(), layouts.set.raw());
        let mut page = match self.idle_page(layout) {
            Some(page) => Page { taken: 0, ..page },
            None => {
                let pool = SetPool::new(gpu, std::iter::repeat_n(TEXTURE_DESCRIPTOR, layouts.samplers), SETS_PER_PAGE)?;
                Page { pool, layout, sets: Vec::new(), taken: 0, last_use: submission.clone() }
            }
        };
        let set = page.take_set(submission)?;
        self.latest.0 += 1;
        *lease = self.latest;
        self.leased.insert(*lease, page);
        Ok(set)
    }

    /// Lets the submission with this fence use the sets of `lease`, unless that has ended.
    pub fn renew(&mut self, lease: Lease, submission: &Fence) -> bool {
        self.leased.get_mut(&lease).map(|page| page.last_use = submission.clone()).is_some()
    }

    pub fn end(&mut self, leases: impl Iterator<Item = Lease>) {
        self.vacated.extend(leases.filter_map(|lease| self.leased.remove(&lease)));
    }

    /// A page to use again: rewriting a set costs far less than a new mapping. Otherwise makes room for a new page,
    /// as far as unfinished work allows.
    fn idle_page(&mut self, layout: vk::DescriptorSetLayout) -> Option<Page> {
        if self.leased.len() + self.vacated.len() < MAX_PAGES {
            let place = self.vacated.iter().position(|page| page.layout == layout && page.is_idle())?;
            return self.vacated.remove(place);
        }
        let (mut busy, mut found) = (Vec::new(), None);
        while self.leased.len() + self.vacated.len() + busy.len() >= MAX_PAGES
            && let Some(page) = self.vacated.pop_front().or_else(|| Some(self.leased.pop_first()?.1))
        {
            if page.is_idle() { found = Some(page) } else { busy.push(page) }
        }
        self.vacated.extend(busy);
        found.filter(|page| page.layout == layout)
    }
}
