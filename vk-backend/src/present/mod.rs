//! Showing images in windows.
//!
//! `surface` asks what a window allows, `presenter` drives its Vulkan swapchain, and [`Swapchain`] decides on which
//! thread. Calls `recorder`, `resource` and `gpu`.

mod presenter;
pub(crate) mod surface;

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use crate::device::Device;
use crate::error::{Error, Result, require};
use crate::format::Aspects;
use crate::recorder::Recorder;
use crate::recorder::blit::Blit;
use crate::resource::image::{Image, ImageDesc, ImageKind};
use crate::resource::target::Attachment;
use presenter::Presenter;
use surface::{Surface, Window};

/// Frames that may be on their way to the window while the caller records the next.
const MAX_PENDING: usize = 2;

/// The means of showing images in one window. Dropping it waits for its pending frames.
pub struct Swapchain {
    device: Device,
    presenter: Arc<Mutex<Presenter>>,
    interval: i32,
    /// The outcomes of frames given to the queue's thread, oldest first.
    pending: VecDeque<mpsc::Receiver<Result<()>>>,
    /// What was last given to that thread.
    shown: Option<ImageDesc>,
    /// Where multisampled images are resolved to.
    resolved: Option<Image>,
}

impl Swapchain {
    /// Longer swap intervals are cut to this.
    pub const MAX_INTERVAL: i32 = 8;

    /// Fails with [`Error::Unsupported`] if the device cannot present there; [`Recorder::read`] is the way round.
    ///
    /// # Safety
    /// The window's connection, and a Wayland surface, are valid, outlive the swapchain, and allow use from any thread.
    pub unsafe fn new(device: &Device, window: Window) -> Result<Self> {
        // SAFETY: the caller's promise.
        let surface = unsafe { Surface::new(device.gpu(), window) }?;
        let presenter = Arc::new(Mutex::new(Presenter::new(surface)));
        Ok(Self {
            device: device.clone(),
            presenter,
            interval: 1,
            pending: VecDeque::new(),
            shown: None,
            resolved: None,
        })
    }

    /// Zero never waits for the display, `n` shows each frame for `n` refreshes, and `-n` also tears when late.
    /// The default is 1.
    pub fn set_interval(&mut self, interval: i32) {
        self.interval = interval.clamp(-Self::MAX_INTERVAL, Self::MAX_INTERVAL);
    }

    /// Flushes `recorder` and shows a 2D colour image, last row on top, resolved, without sRGB conversion.
    ///
    /// The swapchain follows the window's size, or the image's on Wayland. A minimised window shows nothing. The call
    /// does not wait for this frame, so its failure may be reported by a later one.
    pub fn present(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        let desc = image.desc();
        let showable = desc.kind == ImageKind::D2 && image.aspects() == Aspects::COLOR && !desc.format.is_compressed();
        require(showable && Arc::ptr_eq(image.gpu(), self.device.gpu()), "such an image cannot be presented")?;
        if self.device.is_exiting() {
            return Ok(());
        }
        let image = if desc.samples == 1 { image.clone() } else { self.resolve(recorder, image)? };
        recorder.publish(&image);
        recorder.flush()?;

        if !self.device.gpu().is_software() {
            return self.presenter.lock().show(&image, self.interval);
        }
        // A new size makes a new swapchain, which must not race with what the caller does to the window next.
        let is_routine = self.shown.replace(*desc) == Some(*desc);
        self.show_on_queue_thread(image);
        self.wait_until_pending(if is_routine { MAX_PENDING } else { 0 })
    }

    fn show_on_queue_thread(&mut self, image: Image) {
        let (presenter, interval, (sender, outcome)) = (self.presenter.clone(), self.interval, mpsc::channel());
        self.device.queue().join().defer(move || {
            let shown = presenter.lock().show(&image, interval);
            // Once told, the swapchain may be dropped, and the window with it, so the presenter must go with that.
            drop((presenter, image));
            let _ = sender.send(shown);
        });
        self.pending.push_back(outcome);
    }

    /// Waits until the frames presented so far have been handed to the window system.
    pub fn wait_presented(&mut self) -> Result<()> {
        self.wait_until_pending(0)
    }

    fn wait_until_pending(&mut self, most: usize) -> Result<()> {
        let finished = self.pending.drain(..self.pending.len().saturating_sub(most));
        let outcomes: Vec<_> = finished.map(|frame| frame.recv().unwrap_or(Err(Error::WindowLost))).collect();
        outcomes.into_iter().collect()
    }

    fn resolve(&mut self, recorder: &mut Recorder, image: &Image) -> Result<Image> {
        let desc = ImageDesc { samples: 1, ..*image.desc() };
        let resolved = match self.resolved.take().filter(|resolved| *resolved.desc() == desc) {
            Some(resolved) => resolved,
            None => Image::for_drawing(&self.device, &desc)?,
        };
        recorder.blit(&Blit::new(&Attachment::new(image), &Attachment::new(&resolved)))?;
        Ok(self.resolved.insert(resolved).clone())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // Nobody is left to hear of a failure.
        let _ = self.wait_presented();
    }
}
