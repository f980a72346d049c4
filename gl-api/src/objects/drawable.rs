//! The default framebuffer: a window's, pixmap's or pbuffer's images.
//!
//! Each image is made when first asked for. The back buffer keeps its contents across a swap, which many old programs
//! count on. A window's front buffer exists only once a program uses it, and starts as the last frame.
//! A context must ask for its images again after it flushes or swaps, and when the size changes.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;
use profiles::Vsync;
use vk_backend::{Capabilities, Format, Image, ImageDesc, Recorder, Result};

use super::Accumulator;
use crate::format::{InternalFormat, Storage};
use crate::frames::{self, Hud, Pace};
use crate::{gl, settings};

/// Which buffers a drawable has. Red, green and blue always have 8 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelFormat {
    /// With 0, the image's alpha channel holds anything, and must read as 1.
    pub alpha_bits: u8,
    pub depth_bits: u8,
    pub stencil_bits: u8,
    /// Of each channel.
    pub accum_bits: u8,
    /// 0 without multisampling.
    pub samples: u8,
    pub double_buffered: bool,
    /// Whether `GL_FRAMEBUFFER_SRGB` has an effect.
    pub is_srgb_capable: bool,
}

impl PixelFormat {
    /// The order of X servers and swapchains, so that presenting converts nothing.
    pub const COLOR: Format = Format::Bgra8Either;

    pub fn color_storage(self) -> Storage {
        let names = if self.is_srgb_capable { [gl::SRGB, gl::SRGB_ALPHA] } else { [gl::RGB, gl::RGBA] };
        Storage { internal: InternalFormat::known(names[usize::from(self.alpha_bits > 0)]), device: Self::COLOR }
    }

    pub fn depth_stencil_storage(self, capabilities: &Capabilities) -> Option<Storage> {
        let internal = InternalFormat::known(match (self.depth_bits, self.stencil_bits) {
            (16, 0) => gl::DEPTH_COMPONENT16,
            (_, 0) => gl::DEPTH_COMPONENT,
            _ => gl::DEPTH_STENCIL,
        });
        Some(Storage { internal, device: self.depth_stencil(capabilities)? })
    }

    pub fn depth_stencil(self, capabilities: &Capabilities) -> Option<Format> {
        match (self.depth_bits, self.stencil_bits) {
            (0, 0) => None,
            (16, 0) => Some(Format::D16),
            _ => Some(capabilities.depth_stencil_format()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Front,
    Back,
}

/// What a window system promises of the buffers after a swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preserved {
    #[default]
    Everything,
    Color,
    Nothing,
}

/// The window system's side of a drawable. Every call that takes a recorder may flush it.
pub trait Native: Send {
    /// The size as last heard. Waits for nothing, unless `ask` is set and only the server knows.
    fn size(&mut self, ask: bool) -> [u32; 2];
    /// Shows a swapped back buffer at the swap interval, and a front buffer without waiting for the display.
    fn show(&mut self, recorder: &mut Recorder, image: &Image, side: Side) -> Result<()>;
    /// Copies what is shown into `image`. False if the window system cannot tell.
    fn fetch(&mut self, recorder: &mut Recorder, image: &Image) -> Result<bool>;
    /// Waits until the window system has everything shown so far. False if the last frame was lost on its way.
    fn wait_shown(&mut self) -> Result<bool>;
    fn set_swap_interval(&mut self, interval: i32);
}

pub struct Drawable {
    pub format: PixelFormat,
    swap_interval: AtomicI32,
    pub pace: Pace,
    preserved: Mutex<Preserved>,
    buffers: Mutex<Buffers>,
}

/// The screen lags behind a swap, so it is a poor source for a front buffer that is wanted at once. Programs that use
/// theirs in every frame do so from the start, and the rest should not pay for a copy in every frame.
const KEPT_FRAMES: u32 = 3;

#[derive(Default)]
struct Buffers {
    /// None for a pbuffer, and once the window is gone.
    native: Option<Box<dyn Native>>,
    hud: Option<Hud>,
    size: [u32; 2],
    front: Option<Image>,
    back: Option<Image>,
    depth_stencil: Option<Image>,
    accumulation: Option<Image>,
    /// Whether the front buffer may differ from what is shown.
    front_drawn: bool,
    /// Whether the back buffer may differ from what was last swapped.
    back_drawn: bool,
    /// The last frame, in the first [`KEPT_FRAMES`] swaps and while there is no front buffer.
    kept_frame: Option<Image>,
    swaps: u32,
    /// Whether anything has been drawn since a frame was last shown.
    is_frame_begun: bool,
}

impl Drawable {
    pub const MAX_SWAP_INTERVAL: i32 = vk_backend::Swapchain::MAX_INTERVAL;

    pub fn offscreen(format: PixelFormat, size: [u32; 2]) -> Self {
        let buffers = Mutex::new(Buffers { size, ..Buffers::default() });
        Self { format, swap_interval: AtomicI32::new(1), pace: Pace::default(), preserved: Mutex::default(), buffers }
    }

    pub fn shown_on(format: PixelFormat, mut native: Box<dyn Native>) -> Self {
        let drawable = Self::offscreen(format, native.size(false));
        drawable.buffers.lock().native = Some(native);
        drawable.set_swap_interval(1);
        drawable
    }

    /// Like [`Self::shown_on`], with the HUD if the user wants it. A pixmap must not have that: programs read those.
    pub fn in_window(format: PixelFormat, window: Box<dyn Native>) -> Self {
        let drawable = Self::shown_on(format, window);
        drawable.buffers.lock().hud = Hud::if_wanted();
        drawable
    }

    /// A pbuffer's may be 0, though its images are never empty.
    pub fn size(&self) -> [u32; 2] {
        self.buffers.lock().size
    }

    /// A colour buffer to read. May flush `recorder`.
    pub fn color(&self, recorder: &mut Recorder, side: Side) -> Result<Image> {
        let buffers = &mut *self.buffers.lock();
        match side {
            Side::Front => self.front(buffers, recorder),
            Side::Back => self.back(buffers, recorder),
        }
    }

    /// A colour buffer to draw to. May flush `recorder`.
    pub fn color_to_draw(&self, recorder: &mut Recorder, side: Side) -> Result<Image> {
        // The last moment at which a new size costs nothing that was drawn.
        if !self.buffers.lock().is_frame_begun {
            self.follow_window(true);
        }
        let image = self.color(recorder, side)?;
        let Buffers { front_drawn, back_drawn, is_frame_begun, .. } = &mut *self.buffers.lock();
        *if side == Side::Front { front_drawn } else { back_drawn } = true;
        *is_frame_begun = true;
        Ok(image)
    }

    pub fn depth_stencil(&self, recorder: &Recorder) -> Result<Option<Image>> {
        let Buffers { depth_stencil, size, .. } = &mut *self.buffers.lock();
        let format = self.format.depth_stencil(recorder.device().capabilities());
        format.map(|format| made(depth_stencil, recorder, format, *size, self.format.samples)).transpose()
    }

    pub fn accumulator(&self, recorder: &Recorder) -> Result<Accumulator> {
        let Buffers { accumulation, size, .. } = &mut *self.buffers.lock();
        let format = Accumulator::format(recorder.device().capabilities());
        Ok(Accumulator::new(&made(accumulation, recorder, format, *size, 0)?))
    }

    /// Takes on the window's size, and new images, if it has changed. Unless it may `ask`, which costs a system call or
    /// more, it goes by what the program's own connection has already brought in.
    pub fn follow_window(&self, ask: bool) -> bool {
        self.resize(&mut self.buffers.lock(), ask)
    }

    /// Shows the back buffer or, without one, what was drawn to the front. May flush `recorder`.
    pub fn swap(&self, recorder: &mut Recorder) -> Result<()> {
        if !self.format.double_buffered {
            return self.show_front(recorder);
        }
        let buffers = &mut *self.buffers.lock();
        let back = self.back(buffers, recorder)?;
        (buffers.swaps, buffers.back_drawn) = (buffers.swaps.saturating_add(1), false);
        if let Some(front) = &buffers.front {
            copy(recorder, &back, front)?;
        } else if buffers.swaps <= KEPT_FRAMES || buffers.native.is_none() {
            let kept = made(&mut buffers.kept_frame, recorder, PixelFormat::COLOR, buffers.size, self.format.samples)?;
            copy(recorder, &back, &kept)?;
        } else {
            buffers.kept_frame = None;
        }
        self.discard_unpreserved(buffers, recorder, &back);
        self.show(buffers, recorder, &back, Side::Back)
    }

    pub fn preserve(&self, preserved: Preserved) {
        *self.preserved.lock() = preserved;
    }

    /// A tiled GPU then need not write those buffers to memory at all.
    fn discard_unpreserved(&self, buffers: &mut Buffers, recorder: &mut Recorder, back: &Image) {
        let preserved = *self.preserved.lock();
        if let Some(depth_stencil) = buffers.depth_stencil.as_ref().filter(|_| preserved != Preserved::Everything) {
            recorder.discard_at_flush(depth_stencil);
        }
        // Samples are averaged for showing before the flush, but for a screenshot after it.
        if preserved == Preserved::Nothing && self.format.samples > 0 && settings::get().screenshot.is_none() {
            recorder.discard_at_flush(back);
            buffers.back_drawn = true;
        }
    }

    /// Ends a frame where a swap has no effect on the buffers, as on EGL's pbuffers. Flushes `recorder`.
    pub fn end_frame(&self, recorder: &mut Recorder) -> Result<()> {
        let back = self.color(recorder, Side::Back)?;
        frames::finish(recorder, &back);
        recorder.flush()
    }

    /// Shows what was drawn to the front buffer, if anything: part of `glFlush` and `glFinish`. May flush `recorder`.
    pub fn show_front(&self, recorder: &mut Recorder) -> Result<()> {
        let buffers = &mut *self.buffers.lock();
        match buffers.front.clone() {
            Some(front) if buffers.front_drawn => self.show(buffers, recorder, &front, Side::Front),
            _ => Ok(()),
        }
    }

    /// Waits until the window system has everything shown so far: part of `glFinish`. May flush `recorder`.
    pub fn wait_shown(&self, recorder: &mut Recorder) -> Result<()> {
        let Buffers { native: Some(native), front, back, back_drawn, .. } = &mut *self.buffers.lock() else {
            return Ok(());
        };
        match front.as_ref().or(back.as_ref().filter(|_| !*back_drawn)) {
            Some(last_frame) if !native.wait_shown()? => native.show(recorder, last_frame, Side::Front)?,
            _ => {}
        }
        native.wait_shown().map(drop)
    }

    /// Takes into the front buffer what others have drawn through the window system. May flush `recorder`.
    pub fn reload_front(&self, recorder: &mut Recorder) -> Result<()> {
        match &mut *self.buffers.lock() {
            Buffers { native: Some(native), front: Some(front), front_drawn: false, hud, .. } => {
                fetch(&mut **native, hud, recorder, front).map(drop)
            }
            _ => Ok(()),
        }
    }

    pub fn swap_interval(&self) -> i32 {
        self.swap_interval.load(Acquire)
    }

    /// A negative interval lets a late frame tear.
    pub fn set_swap_interval(&self, interval: i32) {
        let interval = match settings::get().vsync {
            Vsync::Program => interval.clamp(-Self::MAX_SWAP_INTERVAL, Self::MAX_SWAP_INTERVAL),
            Vsync::On => 1,
            Vsync::Off => 0,
            Vsync::Adaptive => -1,
        };
        self.swap_interval.store(interval, Release);
        if let Some(native) = self.buffers.lock().native.as_mut() {
            native.set_swap_interval(interval);
        }
    }

    /// Lets go of the window, which is gone or whose connection is closing. Contexts may go on drawing, unseen.
    pub fn detach(&self) {
        self.buffers.lock().native = None;
    }

    pub fn is_detached(&self) -> bool {
        self.buffers.lock().native.is_none()
    }

    fn show(&self, buffers: &mut Buffers, recorder: &mut Recorder, image: &Image, side: Side) -> Result<()> {
        (buffers.front_drawn, buffers.is_frame_begun) = (false, false);
        let composed = buffers.hud.as_mut().map(|hud| hud.compose(recorder, image)).transpose()?;
        let shown = buffers.native.as_mut().map_or(Ok(()), |native| {
            native.show(recorder, composed.as_ref().unwrap_or(image), side)?;
            // No thread may be left in the driver when the exit handler returns.
            if recorder.device().is_exiting() { native.wait_shown().map(drop) } else { Ok(()) }
        });
        frames::finish(recorder, image);
        self.resize(buffers, true);
        shown
    }

    fn resize(&self, buffers: &mut Buffers, ask: bool) -> bool {
        let size = buffers.native.as_mut().map_or(buffers.size, |native| native.size(ask));
        let has_changed = size != buffers.size;
        if has_changed {
            *buffers = Buffers { native: buffers.native.take(), hud: buffers.hud.take(), size, ..Buffers::default() };
        }
        has_changed
    }

    fn back(&self, buffers: &mut Buffers, recorder: &Recorder) -> Result<Image> {
        made(&mut buffers.back, recorder, PixelFormat::COLOR, buffers.size, self.format.samples)
    }

    fn front(&self, buffers: &mut Buffers, recorder: &mut Recorder) -> Result<Image> {
        if let Some(front) = buffers.front.take().or(buffers.kept_frame.take()) {
            return Ok(buffers.front.insert(front).clone());
        }
        let front = made(&mut buffers.front, recorder, PixelFormat::COLOR, buffers.size, self.format.samples)?;
        let Some(native) = &mut buffers.native else { return Ok(front) };
        let back_is_shown = buffers.swaps > 0 && !buffers.back_drawn;
        if (back_is_shown || !fetch(&mut **native, &buffers.hud, recorder, &front)?)
            && let Some(back) = &buffers.back
        {
            copy(recorder, back, &front)?;
        }
        Ok(front)
    }
}

fn copy(recorder: &mut Recorder, source: &Image, target: &Image) -> Result<()> {
    recorder.copy(source, source.region(0), target, 0, [0; 3])
}

/// Copies what the program has shown into `image`. False if the window system cannot tell.
fn fetch(native: &mut dyn Native, hud: &Option<Hud>, recorder: &mut Recorder, image: &Image) -> Result<bool> {
    let fetched = native.fetch(recorder, image)?;
    hud.iter().filter(|_| fetched).try_for_each(|hud| hud.erase(recorder, image))?;
    Ok(fetched)
}

/// The image in `slot`, made first if need be.
fn made(slot: &mut Option<Image>, recorder: &Recorder, format: Format, size: [u32; 2], samples: u8) -> Result<Image> {
    if let Some(image) = slot {
        return Ok(image.clone());
    }
    let device = recorder.device();
    let size = size.map(|side| side.clamp(1, device.capabilities().limits.target_size));
    let desc = ImageDesc { samples: samples.max(1).into(), ..ImageDesc::d2(format, size) };
    Ok(slot.insert(Image::for_drawing(device, &desc)?).clone())
}
