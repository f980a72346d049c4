//! A discrete GPU that forgives nothing and fails when told to, for `tests/gl/hardware.rs`.
//!
//! It has the lowest limits that Vulkan allows where arbvk comes near them, memory of its own that the host cannot map,
//! and memory that is not coherent. The validation layer, above it, holds arbvk to those. A driver that has several
//! types of memory keeps them. Tests steer it through the exported numbers. `display` is the screen that it is plugged into.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use ash::vk;

use crate::chain::{Hook, Layer, Passed, failure, hooks};
use crate::display;

/// Unless 0, the `VkResult` that every submission reports after it has been carried out.
#[unsafe(no_mangle)]
static SUBMIT_RESULT: AtomicI32 = AtomicI32::new(0);
/// Unless 0, the `VkResult` with which every allocation of memory fails.
#[unsafe(no_mangle)]
static ALLOCATE_RESULT: AtomicI32 = AtomicI32::new(0);
/// The same for every image view and framebuffer.
#[unsafe(no_mangle)]
static ATTACH_RESULT: AtomicI32 = AtomicI32::new(0);
/// Unless 0, what the end of the next command buffer reports.
#[unsafe(no_mangle)]
static RECORD_RESULT: AtomicI32 = AtomicI32::new(0);
/// Unless 0, the `VkResult` with which the next submission is refused.
#[unsafe(no_mangle)]
static REFUSE_RESULT: AtomicI32 = AtomicI32::new(0);
/// Unless 0, the version of Vulkan that the device claims.
#[unsafe(no_mangle)]
static API_VERSION: AtomicI32 = AtomicI32::new(0);

type Memory = vk::MemoryPropertyFlags;

/// The one that is not coherent comes early, where a careless search finds it first.
const MEMORY_TYPES: [&[Memory]; 3] = [
    &[Memory::DEVICE_LOCAL],
    &[Memory::HOST_VISIBLE, Memory::HOST_CACHED],
    &[Memory::HOST_VISIBLE, Memory::HOST_COHERENT],
];

/// Whether the driver's only type of memory stands for all of those.
static SPLITS_MEMORY: AtomicBool = AtomicBool::new(false);

pub struct Faulty;

impl Layer for Faulty {
    fn hook(name: &[u8]) -> Option<Hook> {
        hook(name).or_else(|| display::hook(name))
    }
}

hooks! {
    b"vkGetPhysicalDeviceProperties"(gpu: Passed, properties: &mut vk::PhysicalDeviceProperties), next => {
        next(gpu, properties);
        properties.device_type = vk::PhysicalDeviceType::DISCRETE_GPU;
        if let version @ 1.. = API_VERSION.load(Relaxed) {
            properties.api_version = version as u32;
        }
        let limits = &mut properties.limits;
        (limits.max_vertex_output_components, limits.max_fragment_input_components) = (64, 64);
        (limits.max_per_stage_descriptor_samplers, limits.max_per_stage_descriptor_sampled_images) = (16, 16);
        (limits.max_vertex_input_attributes, limits.max_vertex_input_bindings) = (16, 16);
        (limits.max_color_attachments, limits.max_fragment_combined_output_resources) = (4, 4);
        limits.max_sampler_allocation_count = 4000;
    }
    b"vkGetPhysicalDeviceMemoryProperties"(gpu: Passed, memory: &mut vk::PhysicalDeviceMemoryProperties), next => {
        next(gpu, memory);
        if memory.memory_type_count > 1 {
            return;
        }
        SPLITS_MEMORY.store(true, Relaxed);
        memory.memory_type_count = MEMORY_TYPES.len() as u32;
        for (kind, flags) in memory.memory_types.iter_mut().zip(MEMORY_TYPES) {
            (kind.heap_index, kind.property_flags) = (0, flags.iter().fold(Memory::empty(), |all, &flag| all | flag));
        }
    }
    b"vkGetBufferMemoryRequirements"(device: Passed, buffer: u64, needs: &mut vk::MemoryRequirements), next => {
        next(device, buffer, needs);
        needs.memory_type_bits |= if SPLITS_MEMORY.load(Relaxed) { 0b111 } else { 0 };
    }
    b"vkAllocateMemory"(device: Passed, info: &vk::MemoryAllocateInfo, callbacks: Passed, memory: Passed)
        -> vk::Result, next => {
        let info = if SPLITS_MEMORY.load(Relaxed) { info.memory_type_index(0) } else { *info };
        failure(ALLOCATE_RESULT.load(Relaxed)).unwrap_or_else(|| next(device, &info, callbacks, memory))
    }
    b"vkCreateImageView"(device: Passed, info: Passed, callbacks: Passed, view: Passed) -> vk::Result, next => {
        failure(ATTACH_RESULT.load(Relaxed)).unwrap_or_else(|| next(device, info, callbacks, view))
    }
    b"vkCreateFramebuffer"(device: Passed, info: Passed, callbacks: Passed, made: Passed) -> vk::Result, next => {
        failure(ATTACH_RESULT.load(Relaxed)).unwrap_or_else(|| next(device, info, callbacks, made))
    }
    b"vkEndCommandBuffer"(commands: Passed) -> vk::Result, next => {
        let result = next(commands);
        failure(RECORD_RESULT.swap(0, Relaxed)).unwrap_or(result)
    }
    b"vkQueueSubmit"(queue: Passed, count: u32, infos: Passed, fence: u64) -> vk::Result, next => {
        if let Some(refusal) = failure(REFUSE_RESULT.swap(0, Relaxed)) {
            return refusal;
        }
        let result = next(queue, count, infos, fence);
        failure(SUBMIT_RESULT.load(Relaxed)).unwrap_or(result)
    }
}
