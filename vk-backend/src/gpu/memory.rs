//! Device memory.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator, AllocatorCreateDesc};
use gpu_allocator::{AllocationSizes, MemoryLocation};
use parking_lot::Mutex;

use super::Gpu;
use super::instance::{Adapter, Instance};
use super::owned::Owned;
use super::slabs::{Class, Slabs, Slot};
use crate::error::{Error, Result};
use crate::host::IS_CRAMPED;

/// Blocks start small, for the sake of small programs, and double up to the larger size.
const BLOCK_SIZES: [u64; 2] = if IS_CRAMPED { [4 << 20, 16 << 20] } else { [8 << 20, 64 << 20] };
/// A request of this size shares no block, where it could leave much of a small one unused.
const UNSHARED_SIZE: u64 = if IS_CRAMPED { 2 << 20 } else { u64::MAX };

pub(super) struct Heap {
    allocator: Mutex<Allocator>,
    slabs: Mutex<Slabs<Kind, Block>>,
    properties: vk::PhysicalDeviceMemoryProperties,
    used: AtomicU64,
    limit: u64,
}

impl Heap {
    pub fn new(instance: &Instance, adapter: &Adapter, device: &ash::Device, limit: u64) -> Result<Self> {
        let [first, last] = BLOCK_SIZES;
        let sizes =
            AllocationSizes::new(first, first).with_max_device_memblock_size(last).with_max_host_memblock_size(last);
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: device.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: sizes,
        });
        let allocator = allocator.map_err(|cause| Error::Driver(cause.to_string()))?;
        // SAFETY: the adapter belongs to the instance.
        let properties = unsafe { instance.raw.get_physical_device_memory_properties(adapter.raw) };
        Ok(Self {
            allocator: Mutex::new(allocator),
            slabs: Mutex::new(Slabs::new()),
            properties,
            used: AtomicU64::new(0),
            limit,
        })
    }
}

impl Gpu {
    /// Bytes of device memory that live objects occupy.
    pub fn memory_used(&self) -> u64 {
        self.heap.used.load(Ordering::Relaxed)
    }

    pub(super) fn memory_types(&self) -> &[vk::MemoryType] {
        self.heap.properties.memory_types_as_slice()
    }
}

/// What requests must have in common to share a block: the memory types allowed, the place, and whether they are linear.
type Kind = (u32, MemoryLocation, bool);

/// One allocation of the general allocator, freed when dropped.
struct Block {
    allocation: Allocation,
    gpu: Arc<Gpu>,
}

impl Block {
    fn new(gpu: &Arc<Gpu>, size: u64, alignment: u64, (memory_type_bits, location, linear): Kind) -> Result<Self> {
        let requirements = vk::MemoryRequirements { size, alignment, memory_type_bits };
        let allocate = |allocation_scheme| {
            let desc = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
            gpu.heap.allocator.lock().allocate(&desc).ok()
        };
        let shared = (size < UNSHARED_SIZE).then(|| allocate(AllocationScheme::GpuAllocatorManaged)).flatten();
        // Dedicated to nothing, it is plain memory of just this size, which may fit where a whole new block does not.
        let unshared = || allocate(AllocationScheme::DedicatedBuffer(vk::Buffer::null()));
        let allocation = shared.or_else(unshared).ok_or(Error::OutOfMemory)?;
        Ok(Self { allocation, gpu: gpu.clone() })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Err(cause) = self.gpu.heap.allocator.lock().free(std::mem::take(&mut self.allocation)) {
            log::warn!("cannot free device memory: {cause}");
        }
    }
}

/// A range of device memory, freed when dropped.
pub(crate) struct Memory {
    place: Place,
    size: u64,
}

enum Place {
    Alone(Block),
    InSlab(Slot<Kind, Block>),
}

impl Memory {
    pub(super) fn new(
        gpu: &Arc<Gpu>,
        vk::MemoryRequirements { size, alignment, memory_type_bits }: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Self> {
        if gpu.memory_used().saturating_add(size) > gpu.heap.limit {
            return Err(Error::OutOfMemory);
        }
        let kind = (memory_type_bits, location, linear);
        let block = |size| Block::new(gpu, size, alignment, kind);
        let place = match Class::of(size, alignment, kind) {
            Some(class) => Place::InSlab(gpu.heap.slabs.lock().take(class, block)?),
            None => Place::Alone(block(size)?),
        };
        gpu.heap.used.fetch_add(size, Ordering::Relaxed);
        Ok(Self { place, size })
    }

    /// Allocates and binds device-local memory for a new image.
    pub fn for_image(image: &Owned<vk::Image>) -> Result<Self> {
        let gpu = image.gpu();
        // SAFETY: the image is live.
        let requirements = unsafe { gpu.raw.get_image_memory_requirements(image.raw()) };
        let memory = Self::new(gpu, requirements, MemoryLocation::GpuOnly, false)?;
        let (raw, offset) = memory.binding();
        // SAFETY: the range meets the image's requirements, and is the first bound to it.
        unsafe { gpu.raw.bind_image_memory(image.raw(), raw, offset) }?;
        Ok(memory)
    }

    /// The block that holds the range, and the range's offset in it.
    #[inline]
    fn block(&self) -> (&Block, u64) {
        match &self.place {
            Place::Alone(block) => (block, 0),
            Place::InSlab(slot) => (&slot.block, slot.offset),
        }
    }

    pub(super) fn binding(&self) -> (vk::DeviceMemory, u64) {
        let (Block { allocation, .. }, offset) = self.block();
        // SAFETY: the handle is only bound to, within this range, and never freed.
        (unsafe { allocation.memory() }, allocation.offset() + offset)
    }

    pub(super) fn properties(&self) -> vk::MemoryPropertyFlags {
        self.block().0.allocation.memory_properties()
    }

    /// Where the host sees the range, if it is mapped.
    #[inline]
    pub(super) fn address(&self) -> Option<NonNull<u8>> {
        let (Block { allocation, .. }, offset) = self.block();
        // SAFETY: the whole block is mapped, and the offset lies in it.
        Some(unsafe { allocation.mapped_ptr()?.cast::<u8>().add(offset as usize) })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let heap = &self.block().0.gpu.heap;
        heap.used.fetch_sub(self.size, Ordering::Relaxed);
        if let Place::InSlab(slot) = &self.place {
            heap.slabs.lock().give_back(slot);
        }
    }
}
