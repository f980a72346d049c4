//! Buffers, and the kind of memory that suits each purpose.
//!
//! What the host writes is always in coherent memory, which Vulkan guarantees for buffers, so nothing is flushed by hand.

use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk::{self, MemoryPropertyFlags as Properties};
use gpu_allocator::MemoryLocation;

use super::Gpu;
use super::memory::Memory;
use super::owned::Owned;
use crate::capabilities::Features;
use crate::error::{Error, Result};

/// The largest unit in which a device may want memory invalidated.
const ATOM: u64 = 256;

/// What a buffer is for, which decides its usage and where it lives.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    /// Vertices and indices that the device reads many times.
    Geometry,
    /// Vertices and indices that the host writes and the device reads once.
    Staging,
    /// Texels on their way to an image. They are written piecemeal, which is slow across a bus.
    Texels,
    /// Vertices and indices that the host reads and writes in place, in any order.
    Mapped,
    Records,
    /// Texels that the host reads piecemeal, which is slow unless they are cached.
    Readback,
    QueryResults,
}

/// A buffer with its memory. All but [`Purpose::Geometry`] are mapped.
pub(crate) struct RawBuffer {
    handle: Owned<vk::Buffer>,
    memory: Memory,
    size: usize,
}

impl RawBuffer {
    pub fn new(gpu: &Arc<Gpu>, size: usize, purpose: Purpose) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let geometry = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let usage = match purpose {
            Purpose::Geometry if gpu.has(Features::TRANSFORM_FEEDBACK) => {
                let capture = Usage::TRANSFORM_FEEDBACK_BUFFER_EXT | Usage::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT;
                geometry | capture | Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST
            }
            Purpose::Geometry => geometry | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            Purpose::Staging => geometry | Usage::TRANSFER_SRC,
            Purpose::Mapped => geometry,
            Purpose::Texels => Usage::TRANSFER_SRC,
            Purpose::Records => Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER,
            Purpose::Readback | Purpose::QueryResults => Usage::TRANSFER_DST,
        };
        // Some drivers keep a buffer's size in 32 bits.
        if i32::try_from(size).is_err() {
            return Err(Error::OutOfMemory);
        }
        let info = vk::BufferCreateInfo::default().size(size.max(1) as u64).usage(usage);
        // SAFETY: the size is not zero, and the usage is core.
        let handle = Owned::new(gpu, unsafe { gpu.raw.create_buffer(&info, None) })?;
        // SAFETY: the buffer is live.
        let mut needs = unsafe { gpu.raw.get_buffer_memory_requirements(handle.raw()) };
        let location;
        (needs.memory_type_bits, location) = placement(gpu.memory_types(), needs.memory_type_bits, purpose);
        let unit = if matches!(purpose, Purpose::Readback | Purpose::Mapped) { ATOM } else { 16 };
        (needs.alignment, needs.size) = (needs.alignment.max(unit), needs.size.next_multiple_of(unit));
        let memory = Memory::new(gpu, needs, location, true)?;
        let (raw, offset) = memory.binding();
        // SAFETY: the range meets the buffer's requirements, and is the first bound to it.
        unsafe { gpu.raw.bind_buffer_memory(handle.raw(), raw, offset) }?;
        Ok(Self { handle, memory, size })
    }

    #[inline]
    pub fn raw(&self) -> vk::Buffer {
        self.handle.raw()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    pub fn is_mapped(&self) -> bool {
        self.memory.address().is_some()
    }

    /// Whether the device sees what the host writes to it.
    pub fn is_writable(&self) -> bool {
        self.is_mapped() && self.memory.properties().contains(Properties::HOST_COHERENT)
    }

    /// Whether the host may touch it in any order without a great loss of speed.
    pub fn is_cached(&self) -> bool {
        self.memory.properties().contains(Properties::HOST_CACHED)
    }

    /// The address of a mapped buffer, aligned to 16.
    #[inline]
    pub fn address(&self) -> NonNull<u8> {
        self.memory.address().expect("the buffer is mapped")
    }

    /// The contents of a mapped buffer.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: `size` bytes are mapped, and work that uses the buffer would share it, which `&mut` rules out.
        unsafe { std::slice::from_raw_parts_mut(self.address().as_ptr(), self.size) }
    }

    /// Lets the host see what finished work has written to the first `bytes` of a [`Purpose::Readback`].
    pub fn invalidate(&self, bytes: usize) -> Result<()> {
        if bytes == 0 || self.memory.properties().contains(Properties::HOST_COHERENT) {
            return Ok(());
        }
        let (raw, offset) = self.memory.binding();
        let range =
            vk::MappedMemoryRange::default().memory(raw).offset(offset).size((bytes as u64).next_multiple_of(ATOM));
        // SAFETY: the range is mapped, and is whole atoms that belong to this buffer alone.
        Ok(unsafe { self.handle.gpu().raw.invalidate_mapped_memory_ranges(&[range]) }?)
    }
}

/// Which of the `allowed` memory types the allocator is to choose from, and by what rule.
fn placement(types: &[vk::MemoryType], allowed: u32, purpose: Purpose) -> (u32, MemoryLocation) {
    let those = |wanted: Properties, unwanted: Properties| {
        let suits =
            |each: &vk::MemoryType| each.property_flags.contains(wanted) && !each.property_flags.intersects(unwanted);
        let mask = (0..).zip(types).map(|(index, each)| u32::from(suits(each)) << index).sum::<u32>();
        Some(mask & allowed).filter(|&mask| mask != 0)
    };
    let (visible, none) = (Properties::HOST_VISIBLE, Properties::empty());
    let (coherent, cached) = (visible | Properties::HOST_COHERENT, visible | Properties::HOST_CACHED);
    match purpose {
        Purpose::Geometry => (allowed, MemoryLocation::GpuOnly),
        Purpose::Staging | Purpose::Records => (allowed, MemoryLocation::CpuToGpu),
        Purpose::Texels => (those(coherent, Properties::DEVICE_LOCAL).unwrap_or(allowed), MemoryLocation::GpuToCpu),
        Purpose::Readback if let (None, Some(cached)) = (those(coherent | cached, none), those(cached, none)) => {
            (cached, MemoryLocation::Unknown)
        }
        Purpose::Readback | Purpose::QueryResults | Purpose::Mapped => (allowed, MemoryLocation::GpuToCpu),
    }
}

#[test]
fn readback_is_cached_and_texels_stay_off_the_bus() {
    let types = |all: &[Properties]| -> Vec<_> {
        all.iter().map(|&flags| vk::MemoryType::default().property_flags(flags)).collect()
    };
    let (local, visible) = (Properties::DEVICE_LOCAL, Properties::HOST_VISIBLE);
    let (coherent, cached) = (visible | Properties::HOST_COHERENT, visible | Properties::HOST_CACHED);
    let discrete = types(&[local, local | coherent, coherent | cached]);
    assert_eq!(placement(&discrete, 0b111, Purpose::Texels), (0b100, MemoryLocation::GpuToCpu));
    assert_eq!(placement(&discrete, 0b111, Purpose::Readback), (0b111, MemoryLocation::GpuToCpu));
    let without_snooping = types(&[local | coherent, local | cached]);
    assert_eq!(placement(&without_snooping, 0b11, Purpose::Texels), (0b11, MemoryLocation::GpuToCpu));
    assert_eq!(placement(&without_snooping, 0b11, Purpose::Readback), (0b10, MemoryLocation::Unknown));
    assert_eq!(placement(&without_snooping, 0b01, Purpose::Readback), (0b01, MemoryLocation::GpuToCpu));
}
