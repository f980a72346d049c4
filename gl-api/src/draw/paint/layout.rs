//! Arranges enabled arrays as Vulkan vertex bindings: interleaved arrays share one, and only what the device cannot
//! fetch is converted.

use std::ops::Range;

use smallvec::SmallVec;
use translator::Slot;
use vk_backend::{Buffer, Capabilities, Recorder, Source, Staged, VertexAttribute, VertexBinding, VertexFormat};

use super::inputs::{Inputs, PerInput};
use crate::draw::vertices::{ArrayView, ArrayViews, Changes, InputTypes, Motion, Vec4};
use crate::error::Result;
use crate::slow::SlowPath;

/// Lasts for as long as the arrays and the variant's inputs stay the same.
#[derive(Default)]
pub struct Layout {
    /// The slots and types that it was made for, if it still holds.
    made_for: Option<(u32, InputTypes)>,
    is_resident: bool,
    attributes: SmallVec<[VertexAttribute; 4]>,
    bindings: SmallVec<[VertexBinding; 2]>,
    groups: SmallVec<[Group; 2]>,
}

/// The arrays of one binding.
struct Group {
    /// The array that starts first in memory.
    leader: Slot,
    /// The bytes of one element that the arrays cover.
    width: usize,
    /// How many elements all the arrays have.
    len: usize,
    feed: Feed,
}

enum Feed {
    /// A buffer's device copy, and an offset in it.
    Resident(Buffer, usize),
    /// One copy of the whole span.
    Copied,
    /// Element by element, leaving out the wide gaps between.
    Compacted,
    /// As four words, one for each vertex or instance.
    Converted,
}

fn native_format(view: &ArrayView, fetched: VertexFormat, capabilities: &Capabilities) -> Option<VertexFormat> {
    let aligned = (view.address | view.stride).is_multiple_of(view.format.ty.size());
    let reachable = view.stride <= capabilities.limits.vertex_stride.min(capabilities.limits.vertex_offset) as usize;
    let divisible = view.divisor <= capabilities.limits.vertex_divisor;
    Some(fetched).filter(|&format| aligned && reachable && divisible && capabilities.fetches(format))
}

fn store_start(view: &ArrayView) -> Option<usize> {
    view.store.as_ref().map(|store| store.address().addr())
}

impl Layout {
    #[inline]
    pub fn follow(&mut self, views: &ArrayViews, changes: &Changes) {
        if changes.motion == Motion::Any || (changes.motion == Motion::Slid && !self.slide(views)) {
            (self.made_for, self.is_resident) = (None, false);
            self.groups.clear();
        } else if changes.rewritten != 0 {
            for group in self.groups.iter_mut().filter(|group| changes.rewritten & group.leader.bit() != 0) {
                if matches!(group.feed, Feed::Resident(..)) {
                    (group.feed, self.is_resident) = (Feed::Copied, false);
                }
            }
        }
    }

    /// Follows arrays that only start elsewhere, as each object's do. False if interleaved ones have come apart.
    fn slide(&mut self, views: &ArrayViews) -> bool {
        for group in &mut self.groups {
            group.len = usize::MAX;
            if matches!(group.feed, Feed::Resident(..)) {
                (group.feed, self.is_resident) = (Feed::Copied, false);
            }
        }
        self.attributes.iter().zip(views.among(self.made_for.map_or(0, |(slots, _)| slots))).all(
            |(attribute, (_, view))| {
                let group = &mut self.groups[usize::from(attribute.binding)];
                group.len = group.len.min(view.len);
                view.address.wrapping_sub(views[group.leader].address) == attribute.offset as usize
            },
        )
    }

    /// The slots that it was last made for.
    #[inline]
    pub fn slots(&self) -> u32 {
        self.made_for.map_or(0, |(slots, _)| slots)
    }

    /// Whether the device is known to have all that is `wanted`, so that a draw need not know which elements it uses.
    #[inline]
    pub fn is_resident_for(&self, wanted: (u32, InputTypes)) -> bool {
        self.is_resident && self.made_for == Some(wanted)
    }

    /// Lays out the arrays of some slots for a draw of about `count` elements.
    pub fn update(
        &mut self,
        recorder: &mut Recorder,
        views: &ArrayViews,
        wanted: (u32, InputTypes),
        count: usize,
    ) -> Result {
        self.is_resident = false;
        if self.made_for.replace(wanted) != Some(wanted) {
            self.group(recorder.device().capabilities(), views, wanted);
        }
        for (group, binding) in self.groups.iter_mut().zip(&mut self.bindings) {
            binding.stride = group.choose_feed(recorder, &views[group.leader], count)? as u32;
        }
        self.is_resident = self.groups.iter().all(|group| matches!(group.feed, Feed::Resident(..)));
        Ok(())
    }

    fn group(&mut self, capabilities: &Capabilities, views: &ArrayViews, (slots, types): (u32, InputTypes)) {
        self.attributes.clear();
        self.bindings.clear();
        self.groups.clear();
        for (location, (slot, view)) in views.among(slots).enumerate() {
            let fetched = view.device_format().and_then(|stored| types.fetching(slot, stored));
            let format = fetched.and_then(|fetched| native_format(view, fetched, capabilities));
            let joined = format.and_then(|_| self.groups.iter_mut().position(|group| group.join(views, slot, view)));
            let binding = joined.unwrap_or_else(|| {
                let feed = if format.is_some() { Feed::Copied } else { Feed::Converted };
                self.groups.push(Group { leader: slot, width: view.format.size(), len: view.len, feed });
                self.groups.len() - 1
            });
            let format = format.unwrap_or(types.words(slot, 4));
            self.attributes.push(VertexAttribute {
                location: location as u8,
                binding: binding as u8,
                format,
                offset: 0,
            });
        }
        for (attribute, (_, view)) in self.attributes.iter_mut().zip(views.among(slots)) {
            attribute.offset =
                (view.address - views[self.groups[usize::from(attribute.binding)].leader].address) as u32;
        }
        for group in &self.groups {
            let divisor = views[group.leader].divisor;
            let divisor = if matches!(group.feed, Feed::Converted) { divisor.min(1) } else { divisor };
            self.bindings.push(VertexBinding { stride: 0, divisor });
        }
    }

    /// Whether the arrays have all the vertices of `span`, and all the instances.
    pub fn covers(&self, views: &ArrayViews, span: &Range<usize>, instances: u32) -> bool {
        let mut all = self.groups.iter().zip(&self.bindings);
        all.all(|(group, binding)| needed(views, binding.divisor, group, span, instances).end <= group.len)
    }

    /// Stages what is not resident, and binds it all so that vertex 0 is the first of `span`.
    /// Unless all is resident, the arrays must cover the span.
    #[inline]
    pub fn bind(
        &self,
        recorder: &mut Recorder,
        inputs: Inputs,
        views: &ArrayViews,
        span: &Range<usize>,
        instances: u32,
    ) -> Result {
        let mut sources = PerInput::new();
        for (group, binding) in self.groups.iter().zip(&self.bindings) {
            let (elements, stride) = (needed(views, binding.divisor, group, span, instances), binding.stride as usize);
            sources.push(match &group.feed {
                Feed::Resident(buffer, offset) => Source::Buffer(buffer, offset + elements.start * stride),
                _ => Source::Staged(group.stage(recorder, &views[group.leader], (elements, instances), stride)?),
            });
        }
        inputs.bind(recorder, &self.attributes, &self.bindings, &sources)
    }
}

/// The elements of a group that a draw reads. Its binding has `divisor`, which spares most draws a look at its arrays.
#[inline]
fn needed(views: &ArrayViews, divisor: u32, group: &Group, span: &Range<usize>, instances: u32) -> Range<usize> {
    match divisor {
        0 => span.clone(),
        _ => views.base_instance..views.base_instance + instances.div_ceil(views[group.leader].divisor) as usize,
    }
}

impl Group {
    /// Takes in an array if it is interleaved with this group's.
    fn join(&mut self, views: &ArrayViews, slot: Slot, view: &ArrayView) -> bool {
        let leader = &views[self.leader];
        let start = leader.address.min(view.address);
        let end = (leader.address + self.width).max(view.address + view.format.size());
        let joins = matches!(self.feed, Feed::Copied)
            && end - start <= view.stride
            && (leader.stride, leader.divisor, store_start(leader)) == (view.stride, view.divisor, store_start(view))
            // Staging moves the leader to an aligned place, which must leave the others aligned.
            && (leader.address | view.address | view.stride).is_multiple_of(4);
        if joins {
            (self.width, self.len) = (end - start, self.len.min(view.len));
            if view.address < leader.address {
                self.leader = slot;
            }
        }
        joins
    }

    /// Settles how the group reaches the device, and returns its stride there.
    fn choose_feed(&mut self, recorder: &mut Recorder, leader: &ArrayView, count: usize) -> Result<usize> {
        match self.feed {
            Feed::Resident(..) => return Ok(leader.stride),
            Feed::Converted => return Ok(size_of::<Vec4>()),
            Feed::Copied | Feed::Compacted => {}
        }
        if let Some(store) = leader.store.as_ref().filter(|_| self.len > 0)
            && let Some(buffer) = store.device_copy(recorder, count.saturating_mul(self.width))?
        {
            self.feed = Feed::Resident(buffer, leader.address - store.address().addr());
        } else if leader.stride > 2 * self.width + 32 {
            self.feed = Feed::Compacted;
            return Ok(self.width.next_multiple_of(4));
        }
        Ok(leader.stride)
    }

    fn stage(
        &self,
        recorder: &mut Recorder,
        leader: &ArrayView,
        (elements, instances): (Range<usize>, u32),
        stride: usize,
    ) -> Result<Staged> {
        // SAFETY: the draw uses both ends of the span, which the arrays cover, and `width` is that of the arrays.
        let bytes = |elements: &Range<usize>| unsafe { leader.bytes(elements, self.width) };
        Ok(match self.feed {
            Feed::Copied | Feed::Resident(..) => {
                // Some drivers drop a vertex unless its whole stride lies in the buffer.
                let (staged, out) = recorder.stage(elements.len() * stride + self.width.saturating_sub(stride))?;
                let bytes = bytes(&elements);
                out[..bytes.len()].copy_from_slice(bytes);
                staged
            }
            Feed::Compacted => {
                let (staged, out) = recorder.stage(elements.len() * stride)?;
                for (element, out) in elements.zip(out.chunks_exact_mut(stride)) {
                    out[..self.width].copy_from_slice(bytes(&(element..element + 1)));
                }
                staged
            }
            Feed::Converted => {
                let _timer = SlowPath::VertexConversion.timed();
                let count = if leader.divisor == 0 { elements.len() } else { instances as usize };
                let ((staged, out), repeats) = (recorder.stage(count * stride)?, leader.divisor.max(1) as usize);
                leader.fetch(
                    (0..count).map(|place| elements.start + place / repeats),
                    bytemuck::cast_slice_mut(out).iter_mut(),
                );
                staged
            }
        })
    }
}
