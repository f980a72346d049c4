//! Vertex layouts, checked once and shared.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ash::vk;
use bytemuck::NoUninit;
use rustc_hash::{FxHashMap, FxHasher};
use serde::{Deserialize, Serialize};

use crate::gpu::Gpu;
use crate::state::{VertexAttribute, VertexBinding};

/// A recorder forgets its layouts when it has seen this many.
const MAX_REMEMBERED: usize = 1024;

/// Attributes and bindings that the device can fetch.
///
/// It is aligned to keep its reference count out of the cache line that the queue's thread reads.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct VertexLayout {
    hash: u64,
    pub attributes: Box<[VertexAttribute]>,
    pub bindings: Box<[VertexBinding]>,
}

impl Hash for VertexLayout {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl VertexLayout {
    /// `None` if the layout is beyond the device's formats or limits.
    pub fn new(gpu: &Gpu, attributes: &[VertexAttribute], bindings: &[VertexBinding]) -> Option<Self> {
        let limits = &gpu.capabilities.limits;
        let mut locations = 0u32;
        let mut attribute_fits = |attribute: &VertexAttribute| {
            u32::from(attribute.location) < limits.vertex_attributes
                && usize::from(attribute.binding) < bindings.len()
                && attribute.offset <= limits.vertex_offset
                && gpu.capabilities.fetches(attribute.format)
                && {
                    let before = locations;
                    locations |= 1 << attribute.location;
                    locations != before
                }
        };
        let fits = attributes.iter().all(&mut attribute_fits)
            && bindings.len() <= limits.vertex_bindings as usize
            && bindings
                .iter()
                .all(|binding| binding.stride <= limits.vertex_stride && binding.divisor <= limits.vertex_divisor);
        fits.then(|| Self {
            hash: hash(attributes, bindings),
            attributes: attributes.into(),
            bindings: bindings.into(),
        })
    }

    #[inline]
    pub fn is(&self, attributes: &[VertexAttribute], bindings: &[VertexBinding]) -> bool {
        are_same(&self.attributes, attributes) && are_same(&self.bindings, bindings)
    }

    pub fn vk_attributes(&self) -> impl Iterator<Item = vk::VertexInputAttributeDescription> {
        self.attributes.iter().map(|attribute| vk::VertexInputAttributeDescription {
            location: attribute.location.into(),
            binding: attribute.binding.into(),
            format: attribute.format.to_vk(),
            offset: attribute.offset,
        })
    }

    /// Each binding with its divisor in Vulkan's sense, which is 1 for per-vertex data.
    pub fn vk_bindings(&self) -> impl Iterator<Item = (vk::VertexInputBindingDescription, u32)> {
        self.bindings.iter().zip(0..).map(|(&VertexBinding { stride, divisor }, binding)| {
            let input_rate = if divisor == 0 { vk::VertexInputRate::VERTEX } else { vk::VertexInputRate::INSTANCE };
            (vk::VertexInputBindingDescription { binding, stride, input_rate }, divisor.max(1))
        })
    }
}

/// Each attribute and each binding fills one word, which is quicker to compare and to hash than its fields.
#[inline]
fn words<T: NoUninit>(parts: &[T]) -> impl Iterator<Item = u64> {
    parts.iter().map(|&part| bytemuck::cast(part))
}

#[inline]
fn are_same<T: NoUninit>(one: &[T], other: &[T]) -> bool {
    one.len() == other.len() && words(one).zip(words(other)).all(|(one, other)| one == other)
}

fn hash(attributes: &[VertexAttribute], bindings: &[VertexBinding]) -> u64 {
    let mut hasher = FxHasher::default();
    words(attributes).chain(words(bindings)).for_each(|word| hasher.write_u64(word));
    hasher.finish()
}

/// The layouts that one recorder has seen.
#[derive(Default)]
pub(crate) struct VertexLayouts(FxHashMap<u64, Arc<VertexLayout>>);

impl VertexLayouts {
    pub fn get(
        &mut self,
        gpu: &Gpu,
        attributes: &[VertexAttribute],
        bindings: &[VertexBinding],
    ) -> Option<Arc<VertexLayout>> {
        if let Some(known) = self.0.get(&hash(attributes, bindings)).filter(|known| known.is(attributes, bindings)) {
            return Some(known.clone());
        }
        if self.0.len() == MAX_REMEMBERED {
            self.0.clear();
        }
        let layout = Arc::new(VertexLayout::new(gpu, attributes, bindings)?);
        self.0.insert(layout.hash, layout.clone());
        Some(layout)
    }
}
