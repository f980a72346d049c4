//! Feeding frames to a window's swapchain, and replacing that when it no longer fits.

use std::collections::VecDeque;
use std::time::Duration;

use ash::vk;

use super::chain::{Acquired, Chain};
use super::surface::{Request, Surface};
use crate::error::Result;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::owned::Owned;
use crate::gpu::queue::Fence;
use crate::quirks::Quirks;
use crate::resource::image::Image;

/// Copies that may be unfinished before the next one waits.
const MAX_COPIES: usize = 2;
/// A window system that gives no image for this long has hidden the window, and the frame is dropped.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(1);
/// Several refreshes of any display.
const DRAIN_TIMEOUT: Duration = Duration::from_millis(100);
/// How long a wait for an image goes on after it has been called off.
const WAIT_SLICE: Duration = Duration::from_millis(2);

/// One submitted copy, with what it uses.
struct Transfer {
    commands: CommandBuffer,
    fence: Fence,
    _used: (Image, Owned<vk::Semaphore>),
}

/// Where a frame can go.
pub(super) enum Room {
    Ready,
    /// Showing it may yet wait, or replace the swapchain.
    Unknown,
    /// Nowhere, since the window is hidden.
    Withheld,
}

// Dropped in this order: the chain waits for the transfers, and must go before its surface.
pub(super) struct Presenter {
    chain: Option<Chain>,
    transfers: VecDeque<Transfer>,
    surface: Surface,
}

impl Presenter {
    pub fn new(surface: Surface) -> Self {
        Self { chain: None, transfers: VecDeque::new(), surface }
    }

    /// Shows `image`, whose contents are defined by earlier submissions.
    pub fn show(&mut self, image: &Image, interval: i32) -> Result<()> {
        let [width, height, _] = image.desc().size;
        let interval = if self.surface.is_wayland { 0 } else { interval };
        let request = Request { format: image.desc().format, size: [width, height], pacing: interval.signum() };
        // Vulkan holds a frame for one refresh, so a longer interval repeats it.
        let repeats =
            if self.surface.gpu().has_quirk(Quirks::PRESENTS_BY_HAND) { 1 } else { interval.unsigned_abs().max(1) };
        for _ in 0..repeats {
            // A swapchain that turns out to be outdated is replaced, once.
            if !self.try_show(image, &request)? {
                self.try_show(image, &request)?;
            }
        }
        Ok(())
    }

    /// Waits until [`Self::show`] would not have to, for as long as that `is_wanted`.
    pub fn wait_for_room(&mut self, is_wanted: impl Fn() -> bool) {
        let Some(chain) = &mut self.chain else { return };
        // A failure leaves the chain outdated, and comes up again when the frame is shown.
        for _ in 0..ACQUIRE_TIMEOUT.as_millis() / WAIT_SLICE.as_millis() {
            if !chain.acquired.is_empty() || chain.outdated || !is_wanted() || chain.acquire(WAIT_SLICE).is_err() {
                break;
            }
        }
    }

    /// Does the waiting for the next [`Self::show`] of a frame like the last, and tells what is left for that to do.
    pub fn acquire_ahead(&mut self) -> Result<Room> {
        let Some(chain) = self.chain.as_mut().filter(|chain| !chain.outdated) else { return Ok(Room::Unknown) };
        let has_image = !chain.acquired.is_empty() || chain.acquire(ACQUIRE_TIMEOUT)?;
        Ok(match () {
            () if chain.outdated => Room::Unknown,
            () if has_image => Room::Ready,
            () => Room::Withheld,
        })
    }

    /// Waits until the frames so far are on the screen.
    pub fn drain(&mut self) {
        let patience =
            if self.surface.gpu().has_quirk(Quirks::PRESENTS_BY_HAND) { ACQUIRE_TIMEOUT } else { DRAIN_TIMEOUT };
        if let (Some(chain), Some(last)) = (&mut self.chain, self.transfers.back()) {
            last.fence.passes_within(Duration::MAX);
            chain.drain(patience);
        }
    }

    /// False if the swapchain was outdated, and the frame is still to be shown.
    fn try_show(&mut self, source: &Image, request: &Request) -> Result<bool> {
        let gpu = self.surface.gpu().clone();
        gpu.check_alive()?;
        if self.chain.as_ref().is_none_or(|chain| chain.outdated || chain.request != *request) {
            self.replace_chain(request)?;
        }
        let (mut commands, fence) = (self.spare_commands()?, Fence::new(&gpu)?);
        let Some(chain) = &mut self.chain else { return Ok(true) };
        if chain.acquired.is_empty() {
            chain.acquire(ACQUIRE_TIMEOUT)?;
        }
        let Some(Acquired { index, ready }) = chain.acquired.pop_front() else { return Ok(!chain.outdated) };
        if let Err(cause) = chain.record_copy(&mut commands, source, index) {
            gpu.lose(&cause);
        }
        let (wait, buffers, signal) = ([ready.raw()], [commands.raw()], [chain.copied(index)]);
        let info = vk::SubmitInfo::default()
            .wait_semaphores(&wait)
            .wait_dst_stage_mask(&[vk::PipelineStageFlags::TRANSFER])
            .command_buffers(&buffers)
            .signal_semaphores(&signal);
        // SAFETY: the transfer and the chain hold all that is used, and both live until the fence passes.
        unsafe { fence.submit(info) };
        self.transfers.push_back(Transfer { commands, fence, _used: (source.clone(), ready) });
        gpu.check_alive()?;
        chain.present(index)
    }

    fn spare_commands(&mut self) -> Result<CommandBuffer> {
        let is_full = self.transfers.len() >= MAX_COPIES;
        let Some(oldest) = self.transfers.pop_front_if(|_| is_full) else {
            return CommandBuffer::new(self.surface.gpu());
        };
        oldest.fence.passes_within(Duration::MAX);
        Ok(oldest.commands)
    }

    /// On failure the old chain stays, since destroying one whose window has gone can hang. See [`super::Swapchain`].
    fn replace_chain(&mut self, request: &Request) -> Result<()> {
        let info = self.surface.plan(request)?;
        // SAFETY: the plan keeps to what the surface allows, and the old swapchain is its only one.
        let new = info.map(|info| unsafe { Chain::new(self.surface.gpu(), *request, info, self.chain.as_ref()) });
        self.chain = new.transpose()?;
        Ok(())
    }
}
