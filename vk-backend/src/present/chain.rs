//! One Vulkan swapchain: acquiring its images, copying a frame into one upside down, and presenting it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::surface::{CANNOT_PRESENT, Request};
use crate::error::{Error, Result};
use crate::format::Aspects;
use crate::gpu::Gpu;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::owned::Owned;
use crate::gpu::queue::Fence;
use crate::gpu::roles::{Role, Transitions};
use crate::host;
use crate::quirks::Quirks;
use crate::resource::image::{Image, subresources};

/// An image that is ours to write once its semaphore has been waited for.
pub(super) struct Acquired {
    pub index: u32,
    pub ready: Owned<vk::Semaphore>,
}

pub(super) struct Chain {
    pub request: Request,
    pub outdated: bool,
    /// The images that the window system has given back, oldest first.
    pub acquired: VecDeque<Acquired>,
    format: vk::Format,
    extent: vk::Extent2D,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, Owned<vk::Semaphore>)>,
    /// Some are suboptimal from their first frame, as on a rotated screen, and a new one would be no better.
    has_been_optimal: bool,
    /// Whether the screen keeps the image that it shows, in place of copying it.
    is_flipping: bool,
    raw: Owned<vk::SwapchainKHR>,
}

impl Chain {
    /// # Safety
    /// `info` keeps to what its surface allows, and `old` is that surface's only swapchain.
    pub unsafe fn new(
        gpu: &Arc<Gpu>,
        request: Request,
        info: vk::SwapchainCreateInfoKHR<'_>,
        old: Option<&Self>,
    ) -> Result<Self> {
        let info = info.old_swapchain(old.map(|old| old.raw.raw()).unwrap_or_default());
        // SAFETY: the caller's promise. Drivers start threads for a swapchain.
        let made = host::without_signals(|| unsafe { gpu.extensions.swapchain.create_swapchain(&info, None) });
        let raw = Owned::new(gpu, made).map_err(|cause| {
            log::info!("the driver makes no swapchain: {cause}");
            if cause == Error::DeviceLost { cause } else { CANNOT_PRESENT }
        })?;
        // SAFETY: the swapchain is live.
        let images = unsafe { gpu.extensions.swapchain.get_swapchain_images(raw.raw()) }?;
        Ok(Self {
            request,
            outdated: false,
            acquired: VecDeque::new(),
            format: info.image_format,
            extent: info.image_extent,
            images: images.into_iter().map(|image| Ok((image, semaphore(gpu)?))).collect::<Result<_>>()?,
            has_been_optimal: false,
            is_flipping: false,
            raw,
        })
    }

    /// Adds an image to those acquired. False if none came within `timeout`, or the swapchain is outdated.
    pub fn acquire(&mut self, timeout: Duration) -> Result<bool> {
        let (gpu, timeout) = (self.raw.gpu(), timeout.as_nanos() as u64);
        let ready = semaphore(gpu)?;
        // SAFETY: the semaphore is new, the timeout is finite, and `&mut` serializes the use of the swapchain.
        let outcome = unsafe {
            gpu.extensions.swapchain.acquire_next_image(self.raw.raw(), timeout, ready.raw(), vk::Fence::null())
        };
        if let Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) = outcome {
            return Ok(false);
        }
        self.acquired.extend(outcome.map(|(index, _)| Acquired { index, ready }));
        self.note(outcome.map(|(_, suboptimal)| suboptimal))
    }

    /// Waits until no frame is queued, or for `patience` at most for each.
    ///
    /// Vulkan 1.1 does not say when a frame is shown, but the window system gives its image back only then. So this
    /// acquires them all, for later frames to use. A screen that flips keeps the last, which is waited for only once.
    pub fn drain(&mut self, patience: Duration) {
        while self.acquired.len() < self.images.len() && !self.outdated {
            let is_last = self.acquired.len() + 1 == self.images.len();
            let came = self.acquire(if is_last && self.is_flipping { Duration::ZERO } else { patience }) == Ok(true);
            if is_last {
                self.is_flipping = !came;
            }
            if !came {
                break;
            }
        }
    }

    /// The semaphore that the copy into an image must signal.
    pub fn copied(&self, index: u32) -> vk::Semaphore {
        self.images[index as usize].1.raw()
    }

    /// False if the swapchain is outdated.
    pub fn present(&mut self, index: u32) -> Result<bool> {
        let (wait, swapchains, indices) = ([self.images[index as usize].1.raw()], [self.raw.raw()], [index]);
        let info = vk::PresentInfoKHR::default().wait_semaphores(&wait).swapchains(&swapchains).image_indices(&indices);
        let gpu = self.raw.gpu();
        // SAFETY: the image was acquired, a submission signals the semaphore, and the queue's lock is held.
        let outcome = unsafe { gpu.extensions.swapchain.queue_present(*gpu.queue.lock(), &info) };
        self.has_been_optimal |= outcome == Ok(false);
        self.note(outcome)
    }

    /// Takes whether a call found the swapchain suboptimal, and tells whether the call did its work.
    fn note(&mut self, suboptimal: Result<bool, vk::Result>) -> Result<bool> {
        self.outdated |= suboptimal.is_err() || (suboptimal == Ok(true) && self.has_been_optimal);
        match suboptimal {
            Ok(_) => Ok(true),
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            Err(result) => Err(self.raw.gpu().failure(result)),
        }
    }

    pub fn record_copy(&self, commands: &mut CommandBuffer, source: &Image, index: u32) -> Result<()> {
        let (image, _) = self.images[index as usize];
        let (gpu, whole) = (self.raw.gpu(), subresources(Aspects::COLOR, 0..1, 0..1));
        let transition = |commands: &mut CommandBuffer, of_source, of_image| {
            let mut transitions = Transitions::default();
            source.transition(&mut transitions, 0..1, 0..1, of_source);
            transitions.add(gpu, image, Aspects::COLOR, whole, of_image);
            commands.transition(&transitions);
        };
        commands.begin()?;
        transition(commands, [source.resting_role(), Role::Source], [Role::Acquired, Role::Destination]);
        let (read, written) = (source.layout(Role::Source), Role::Destination.layout(gpu, Aspects::COLOR));
        let from = source.locate(&source.region(0), Aspects::COLOR);
        let vk::Extent2D { width, height } = self.extent;
        if gpu.has_quirk(Quirks::SLOW_BLITS)
            && source.desc().format.to_vk() == self.format
            && self.request.size == [width, height]
        {
            let row = |y: u32| vk::ImageCopy {
                src_subresource: from.subresource,
                src_offset: vk::Offset3D::default().y(y as i32),
                dst_subresource: from.subresource,
                dst_offset: vk::Offset3D::default().y((height - 1 - y) as i32),
                extent: from.extent.height(1),
            };
            let rows: Vec<_> = (0..height).map(row).collect();
            // SAFETY: the images agree in size and format, and are in those layouts.
            unsafe { gpu.raw.cmd_copy_image(commands.raw(), source.raw(), read, image, written, &rows) };
        } else {
            let blit = [vk::ImageBlit {
                src_subresource: from.subresource,
                src_offsets: from.corners(),
                dst_subresource: from.subresource,
                dst_offsets: [vk::Offset3D::default().y(height as i32), vk::Offset3D::default().x(width as i32).z(1)],
            }];
            // SAFETY: both regions are whole single-sampled colour images, in those layouts.
            unsafe {
                gpu.raw.cmd_blit_image(commands.raw(), source.raw(), read, image, written, &blit, vk::Filter::NEAREST)
            };
        }
        transition(commands, [Role::Source, source.resting_role()], [Role::Destination, Role::Presented]);
        commands.end()
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        let gpu = self.raw.gpu();
        // A semaphore cannot be destroyed while the window system may still signal it.
        let unused: Vec<_> = self.acquired.iter().map(|acquired| acquired.ready.raw()).collect();
        let stages = vec![vk::PipelineStageFlags::TRANSFER; unused.len()];
        let fence = Fence::new(gpu).ok().filter(|_| !unused.is_empty());
        if let Some(fence) = &fence {
            // SAFETY: each semaphore has a signal coming, and all live until the queue is idle.
            unsafe { fence.submit(vk::SubmitInfo::default().wait_semaphores(&unused).wait_dst_stage_mask(&stages)) };
        }
        // Presentation has no fence of its own. If this fails the device is lost, and uses nothing.
        let _ = gpu.wait_idle();
    }
}

fn semaphore(gpu: &Arc<Gpu>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: no precondition.
    Owned::new(gpu, unsafe { gpu.raw.create_semaphore(&Default::default(), None) })
}
