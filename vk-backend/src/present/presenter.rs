//! Acquiring a swapchain image, copying a frame into it upside down, and presenting it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::surface::{Request, Surface};
use crate::error::Result;
use crate::format::Aspects;
use crate::gpu::Gpu;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::owned::Owned;
use crate::gpu::queue::Fence;
use crate::gpu::roles::{Role, Transitions};
use crate::host;
use crate::quirks::Quirks;
use crate::resource::image::{Image, subresources};

/// Copies that may be unfinished before the next one waits.
const MAX_COPIES: usize = 2;
/// A window system that gives no image for this long has hidden the window, and the frame is dropped.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(1);

struct Chain {
    request: Request,
    format: vk::Format,
    extent: vk::Extent2D,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(vk::Image, Owned<vk::Semaphore>)>,
    outdated: bool,
    /// Some are suboptimal from their first frame, as on a rotated screen, and a new one would be no better.
    has_been_optimal: bool,
    raw: Owned<vk::SwapchainKHR>,
}

/// One submitted copy, with what it uses.
struct Transfer {
    commands: CommandBuffer,
    acquired: Owned<vk::Semaphore>,
    fence: Fence,
    _source: Image,
}

pub(super) struct Presenter {
    transfers: VecDeque<Transfer>,
    // Dropped before its surface.
    chain: Option<Chain>,
    surface: Surface,
}

impl Presenter {
    pub fn new(surface: Surface) -> Self {
        Self { transfers: VecDeque::new(), chain: None, surface }
    }

    /// Shows `image`, whose contents are defined by earlier submissions.
    pub fn show(&mut self, image: &Image, interval: i32) -> Result<()> {
        let [width, height, _] = image.desc().size;
        let request = Request { format: image.desc().format, size: [width, height], pacing: interval.signum() };
        // Vulkan holds a frame for one refresh, so a longer interval repeats it. Software drivers have no refresh.
        let repeats = if self.surface.gpu().is_software() { 1 } else { interval.unsigned_abs().max(1) };
        for _ in 0..repeats {
            // A swapchain that turns out to be outdated is replaced, once.
            if !self.try_show(image, &request)? {
                self.try_show(image, &request)?;
            }
        }
        Ok(())
    }

    /// False if the swapchain was outdated, and the frame is still to be shown.
    fn try_show(&mut self, source: &Image, request: &Request) -> Result<bool> {
        let gpu = self.surface.gpu().clone();
        gpu.check_alive()?;
        if self.chain.as_ref().is_none_or(|chain| chain.outdated || chain.request != *request) {
            self.replace_chain(request)?;
        }
        let mut transfer = self.next_transfer(source)?;
        let Some(chain) = &mut self.chain else { return Ok(true) };
        let Some(index) = chain.acquire(transfer.acquired.raw())? else { return Ok(!chain.outdated) };
        let (image, copied) = &chain.images[index as usize];
        if let Err(cause) = chain.record_copy(&mut transfer.commands, source, *image) {
            gpu.lose(&cause);
        }
        let (wait, commands, signal) = ([transfer.acquired.raw()], [transfer.commands.raw()], [copied.raw()]);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&wait)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER])
            .command_buffers(&commands)
            .signal_semaphores(&signal);
        // SAFETY: the transfer and the chain hold all that is used, and both live until the fence passes.
        unsafe { transfer.fence.submit(info) };
        self.transfers.push_back(transfer);
        gpu.check_alive()?;
        chain.present(index)
    }

    fn next_transfer(&mut self, source: &Image) -> Result<Transfer> {
        let gpu = self.surface.gpu();
        let is_full = self.transfers.len() >= MAX_COPIES;
        let (commands, acquired) = match self.transfers.pop_front_if(|_| is_full) {
            Some(oldest) => {
                oldest.fence.passes_within(Duration::MAX);
                (oldest.commands, oldest.acquired)
            }
            None => (CommandBuffer::new(gpu)?, semaphore(gpu)?),
        };
        Ok(Transfer { commands, acquired, fence: Fence::new(gpu)?, _source: source.clone() })
    }

    fn replace_chain(&mut self, request: &Request) -> Result<()> {
        self.settle();
        let old = self.chain.take();
        let Some(info) = self.surface.plan(request)? else { return Ok(()) };
        let info = info.old_swapchain(old.as_ref().map(|old| old.raw.raw()).unwrap_or_default());
        let gpu = self.surface.gpu();
        // SAFETY: the plan keeps to what the surface allows, and the old swapchain is its only one.
        let create = || unsafe { gpu.extensions.swapchain.create_swapchain(&info, None) };
        let raw = Owned::new(gpu, host::without_signals(create))?;
        // SAFETY: the swapchain is live.
        let images = unsafe { gpu.extensions.swapchain.get_swapchain_images(raw.raw()) }?;
        let images = images.into_iter().map(|image| Ok((image, semaphore(gpu)?))).collect::<Result<_>>()?;
        let (format, extent) = (info.image_format, info.image_extent);
        self.chain =
            Some(Chain { request: *request, format, extent, images, outdated: false, has_been_optimal: false, raw });
        Ok(())
    }

    /// Waits until the swapchain can be destroyed.
    fn settle(&mut self) {
        if !self.transfers.is_empty() {
            // Presentation has no fence of its own. If this fails the device is lost, and uses nothing.
            let _ = self.surface.gpu().wait_idle();
            self.transfers.clear();
        }
    }
}

impl Drop for Presenter {
    fn drop(&mut self) {
        self.settle();
    }
}

impl Chain {
    fn acquire(&mut self, signal: vk::Semaphore) -> Result<Option<u32>> {
        let (gpu, timeout) = (self.raw.gpu(), ACQUIRE_TIMEOUT.as_nanos() as u64);
        // SAFETY: the semaphore is unsignalled and unused, and `&mut` serializes the use of the swapchain.
        let outcome =
            unsafe { gpu.extensions.swapchain.acquire_next_image(self.raw.raw(), timeout, signal, vk::Fence::null()) };
        match outcome {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => Ok(None),
            outcome => Ok(self.note(outcome.map(|(_, suboptimal)| suboptimal))?.then(|| outcome.unwrap_or_default().0)),
        }
    }

    fn present(&mut self, index: u32) -> Result<bool> {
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

    fn record_copy(&self, commands: &mut CommandBuffer, source: &Image, image: vk::Image) -> Result<()> {
        let (gpu, whole) = (self.raw.gpu(), subresources(Aspects::COLOR, 0..1, 0..1));
        let transition = |commands: &mut CommandBuffer, of_source, of_image| {
            let mut transitions = Transitions::default();
            source.transition(&mut transitions, 0..1, 0..1, of_source);
            transitions.add(gpu, image, Aspects::COLOR, whole, of_image);
            commands.transition(&mut transitions);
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

fn semaphore(gpu: &Arc<Gpu>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: no precondition.
    Owned::new(gpu, unsafe { gpu.raw.create_semaphore(&Default::default(), None) })
}
