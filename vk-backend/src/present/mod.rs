//! Showing images in windows.
//!
//! `surface` asks what a window allows, `chain` is one Vulkan swapchain, `presenter` feeds and replaces it, and
//! [`Swapchain`] decides on which thread. Calls `recorder`, `resource` and `gpu`.

mod chain;
mod presenter;
pub(crate) mod surface;

use std::collections::VecDeque;
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use crate::device::Device;
use crate::error::{Error, Result, require};
use crate::format::Aspects;
use crate::gpu::queue::Queue;
use crate::quirks::Quirks;
use crate::recorder::transfers::blit::Blit;
use crate::recorder::{Recorder, Urgency};
use crate::resource::image::{Image, ImageDesc, ImageKind};
use crate::resource::target::Attachment;
use presenter::{Presenter, Room};
use surface::{Surface, Window};

/// Frames that may be on their way to the window while the caller records the next.
const MAX_PENDING: usize = 2;

/// The means of showing images in one window. Dropping it waits for its pending frames.
///
/// If an X window is destroyed with a frame on its way, Mesa waits for an event that servers before 21.1.10 never send,
/// and the drop hangs until the connection is shut down.
pub struct Swapchain {
    device: Device,
    presenter: Arc<Mutex<Presenter>>,
    interval: i32,
    /// The outcomes of frames given to a thread, oldest first.
    pending: VecDeque<mpsc::Receiver<Result<()>>>,
    /// The last frame's kind and interval.
    shown: Option<(ImageDesc, i32)>,
    /// Runs the waits of [`Self::present_unpaced`], which must not hold up submissions.
    courier: Queue,
    is_courier_out: bool,
    /// The image that the courier is to show.
    unpaced: Arc<Mutex<Option<Image>>>,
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
            courier: Queue::default(),
            is_courier_out: false,
            unpaced: Arc::default(),
            resolved: None,
        })
    }

    /// Zero never waits for the display, `n` shows each frame for `n` refreshes, and `-n` also tears when late.
    /// The default is 1. On Wayland nothing ever waits or tears, and pacing is the caller's job.
    pub fn set_interval(&mut self, interval: i32) {
        self.interval = interval.clamp(-Self::MAX_INTERVAL, Self::MAX_INTERVAL);
    }

    /// Flushes `recorder` and shows a 2D colour image, last row on top, resolved, without sRGB conversion.
    ///
    /// The swapchain follows the window's size, or the image's on Wayland. A minimised window shows nothing. The call
    /// does not wait for this frame, so its failure may be reported by a later one. After [`Error::Unsupported`] or
    /// [`Error::WindowLost`], this swapchain will show nothing more.
    pub fn present(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        self.present_as(recorder, image, Urgency::Unhurried)
    }

    /// Like [`Self::present`], but waits until the frame has been handed to the driver.
    pub fn present_at_once(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        self.present_as(recorder, image, Urgency::Awaited).and_then(|()| self.wait_presented())
    }

    fn present_as(&mut self, recorder: &mut Recorder, image: &Image, urgency: Urgency) -> Result<()> {
        // This frame replaces one that is still waiting for the display.
        *self.unpaced.lock() = None;
        if self.is_courier_out {
            self.wait_presented()?;
        }
        let (image, interval) = (self.prepare(recorder, image, urgency)?, self.interval);
        // A new size makes a new swapchain, which must not race with what the caller does to the window next.
        let is_routine = self.shown.replace((*image.desc(), interval)) == Some((*image.desc(), interval));
        if self.device.gpu().has_quirk(Quirks::PRESENTS_BY_HAND) {
            let job = self.job(move |presenter| presenter.show(&image, interval));
            self.device.queue().join().defer(job);
            return self.wait_until_pending(if is_routine { MAX_PENDING } else { 0 });
        }
        // The caller waits for the display itself, so that it gets no further ahead for having a thread behind it.
        self.wait_presented()?;
        let room =
            if is_routine && interval.abs() <= 1 { self.presenter.lock().acquire_ahead()? } else { Room::Unknown };
        match room {
            Room::Ready => {
                let job = self.job(move |presenter| presenter.show(&image, interval));
                self.device.queue().join().run(job);
            }
            Room::Unknown => {
                self.device.queue().drain();
                self.presenter.lock().show(&image, interval)?;
            }
            Room::Withheld => {}
        }
        Ok(())
    }

    /// Like [`Self::present`], but never waits for the display. A thread does, and shows whichever image is the latest
    /// by then, as it is then. That suits an image that is drawn to bit by bit, in view.
    pub fn present_unpaced(&mut self, recorder: &mut Recorder, image: &Image) -> Result<()> {
        let image = self.prepare(recorder, image, Urgency::Unhurried)?;
        if self.unpaced.lock().replace(image).is_some() {
            return Ok(());
        }
        // The last job has taken its image, so this wait is short.
        self.wait_presented().inspect_err(|_| *self.unpaced.lock() = None)?;
        let (device, unpaced, interval) = (self.device.clone(), self.unpaced.clone(), self.interval.signum());
        let job = self.job(move |presenter| {
            presenter.wait_for_room(|| unpaced.lock().is_some());
            let Some(image) = unpaced.lock().take() else { return Ok(()) };
            // What drew the image may still be in line.
            device.queue().drain();
            presenter.show(&image, interval)
        });
        self.courier.join().defer(job);
        self.is_courier_out = true;
        Ok(())
    }

    /// The image to copy from, with all work on it submitted.
    fn prepare(&mut self, recorder: &mut Recorder, image: &Image, urgency: Urgency) -> Result<Image> {
        let desc = image.desc();
        let showable = desc.kind == ImageKind::D2 && image.aspects() == Aspects::COLOR && !desc.format.is_compressed();
        require(showable && Arc::ptr_eq(image.gpu(), self.device.gpu()), "such an image cannot be presented")?;
        let image = if desc.samples == 1 { image.clone() } else { self.resolve(recorder, image)? };
        recorder.publish(&image);
        // Unlike a flush, this submits even while the process exits.
        recorder.submit_as(urgency)?;
        Ok(image)
    }

    /// Wraps `work` for another thread. Its outcome is pending from now on.
    fn job<W>(&mut self, work: W) -> impl FnOnce() + Send + use<W>
    where
        W: FnOnce(&mut Presenter) -> Result<()> + Send + 'static,
    {
        let (presenter, (sender, outcome)) = (self.presenter.clone(), mpsc::channel());
        self.pending.push_back(outcome);
        move || {
            let done = work(&mut presenter.lock());
            // Once told, the swapchain may be dropped, and the window with it, so the presenter must go with that.
            drop(presenter);
            let _ = sender.send(done);
        }
    }

    /// Waits until the frames presented so far have been handed to the driver.
    pub fn wait_presented(&mut self) -> Result<()> {
        self.is_courier_out = false;
        self.wait_until_pending(0)
    }

    /// Waits until they have left the driver's queue too, and are on the screen.
    pub fn wait_shown(&mut self) -> Result<()> {
        self.wait_presented().map(|()| self.presenter.lock().drain())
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
