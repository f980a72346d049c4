//! The default framebuffer: a window's, pixmap's or pbuffer's images.
//!
//! Each image is made when first asked for. The back buffer keeps its contents across a swap, which many old programs
//! count on. A window's front buffer exists only once a program uses it, and starts as the last frame.
//! A context must ask for its images again after it flushes or swaps, and when the size changes.

mod format;
mod native;
mod stereo;

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{Acquire, Release};

pub use format::{ColorBuffer, PixelFormat, Side};
pub use native::Native;
use parking_lot::Mutex;
use profiles::Vsync;
use stereo::RightEye;
use vk_backend::{Attachment, Blit, Format, Image, ImageDesc, Recorder, Rect, Result};

use super::Accumulator;
use crate::frames::{self, Pace, Retouch};
use crate::settings;

/// What a window system promises of the buffers after a swap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Preserved {
    #[default]
    Everything,
    Color,
    Nothing,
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
    retouch: Retouch,
    size: [u32; 2],
    front: Option<Image>,
    back: Option<Image>,
    right_eye: Option<RightEye>,
    auxiliary: [Option<Image>; PixelFormat::MAX_AUX_BUFFERS as usize],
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

    /// Like [`Self::shown_on`], with any gamma and HUD that the user wants. A pixmap must have neither: programs read those.
    pub fn in_window(format: PixelFormat, window: Box<dyn Native>) -> Self {
        let drawable = Self::shown_on(format, window);
        drawable.buffers.lock().retouch = Retouch::as_wanted();
        drawable
    }

    /// A pbuffer's may be 0, though its images are never empty.
    pub fn size(&self) -> [u32; 2] {
        self.buffers.lock().size
    }

    /// A colour buffer to read. May flush `recorder`.
    pub fn color(&self, recorder: &mut Recorder, buffer: ColorBuffer) -> Result<Image> {
        let buffers = &mut *self.buffers.lock();
        match buffer {
            ColorBuffer::Left(Side::Front) => self.front(buffers, recorder),
            ColorBuffer::Left(Side::Back) => self.back(buffers, recorder),
            ColorBuffer::Right(side) => Ok(self.right_eye(buffers, recorder)?.image(side).clone()),
            ColorBuffer::Auxiliary(number) => {
                let slot = &mut buffers.auxiliary[usize::from(number)];
                made(slot, recorder, PixelFormat::COLOR, buffers.size, self.format.samples)
            }
        }
    }

    /// The buffer that a program draws to unless it chooses another. May flush `recorder`.
    pub fn usual_color(&self, recorder: &mut Recorder) -> Result<Image> {
        self.color(recorder, ColorBuffer::Left(if self.format.double_buffered { Side::Back } else { Side::Front }))
    }

    /// Notes that a frame is being drawn. Its start is the last moment at which a new size costs nothing that was drawn.
    pub fn begin_drawing(&self) {
        let buffers = &mut *self.buffers.lock();
        if !buffers.is_frame_begun {
            self.resize(buffers, true);
        }
        buffers.is_frame_begun = true;
    }

    /// A colour buffer to draw to. May flush `recorder`.
    pub fn color_to_draw(&self, recorder: &mut Recorder, buffer: ColorBuffer) -> Result<Image> {
        let image = self.color(recorder, buffer)?;
        if let ColorBuffer::Left(side) | ColorBuffer::Right(side) = buffer {
            let Buffers { front_drawn, back_drawn, .. } = &mut *self.buffers.lock();
            *if side == Side::Front { front_drawn } else { back_drawn } = true;
        }
        Ok(image)
    }

    /// How many swaps ago the back buffer's contents were drawn, or 0 if it has none. The frame that a program then
    /// repairs must not change its size, so this begins it.
    pub fn back_buffer_age(&self) -> u32 {
        self.begin_drawing();
        (self.buffers.lock().swaps > 0 && !self.discards_color()).into()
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
        if let Some(eye) = &buffers.right_eye {
            copy(recorder, eye.image(Side::Back), eye.image(Side::Front))?;
        }
        self.discard_unpreserved(buffers, recorder, &back);
        self.show(buffers, recorder, &back, Side::Back, None)
    }

    /// Copies part of the back buffer to the front, and shows it. May flush `recorder`.
    pub fn swap_part(&self, recorder: &mut Recorder, area: Rect) -> Result<()> {
        self.show_front(recorder)?;
        let buffers = &mut *self.buffers.lock();
        let area = area.intersect(Rect::of_size(buffers.size)).filter(|_| self.format.double_buffered);
        if area.is_none() {
            return Ok(());
        }
        let (back, front) = (self.back(buffers, recorder)?, self.front(buffers, recorder)?);
        let right = buffers.right_eye.as_ref().map(|eye| [Side::Back, Side::Front].map(|side| eye.image(side)));
        for [source, target] in right.into_iter().chain([[&back, &front]]).map(|pair| pair.map(Attachment::new)) {
            recorder.blit(&Blit { scissor: area, ..Blit::new(&source, &target) })?;
        }
        // The HUD and a second eye change more of the picture.
        let news = area.filter(|_| !buffers.retouch.has_hud() && buffers.right_eye.is_none());
        self.show(buffers, recorder, &front, Side::Front, news)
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
        if self.discards_color() {
            recorder.discard_at_flush(back);
            buffers.back_drawn = true;
        }
    }

    /// Samples are averaged for showing before the flush, but for saving or comparing the last frame after it.
    fn discards_color(&self) -> bool {
        self.format.samples > 0
            && *self.preserved.lock() == Preserved::Nothing
            && settings::get().last_frame().is_none()
    }

    /// Ends a frame where a swap has no effect on the buffers, as on EGL's pbuffers.
    pub fn end_frame(&self, recorder: &mut Recorder) -> Result<()> {
        let back = self.usual_color(recorder)?;
        frames::finish(recorder, &back);
        Ok(())
    }

    /// Shows what was drawn to the front buffer, if anything: part of `glFlush` and `glFinish`. May flush `recorder`.
    pub fn show_front(&self, recorder: &mut Recorder) -> Result<()> {
        let buffers = &mut *self.buffers.lock();
        match buffers.front.clone() {
            Some(front) if buffers.front_drawn => self.show(buffers, recorder, &front, Side::Front, None),
            _ => Ok(()),
        }
    }

    /// Waits until the window system has everything shown so far: part of `glFinish`. May flush `recorder`.
    pub fn wait_shown(&self, recorder: &mut Recorder) -> Result<()> {
        let Buffers { native: Some(native), front, back, back_drawn, right_eye, retouch, .. } =
            &mut *self.buffers.lock()
        else {
            return Ok(());
        };
        match front.as_ref().or(back.as_ref().filter(|_| !*back_drawn)) {
            Some(last_frame) if !native.wait_shown()? => {
                let picture = picture(right_eye, recorder, last_frame, Side::Front)?;
                let picture = retouch.apply(recorder, &picture)?;
                native.show(recorder, &picture, Side::Front)?
            }
            _ => {}
        }
        native.wait_shown().map(drop)
    }

    /// Takes into the front buffer what others have drawn through the window system. May flush `recorder`.
    pub fn reload_front(&self, recorder: &mut Recorder) -> Result<()> {
        match &mut *self.buffers.lock() {
            Buffers {
                native: Some(native), front: Some(front), front_drawn: false, right_eye: None, retouch, ..
            } => fetch(&mut **native, retouch, recorder, front).map(drop),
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

    /// `news` is all that has changed in a front buffer, if that is known.
    fn show(
        &self,
        buffers: &mut Buffers,
        recorder: &mut Recorder,
        image: &Image,
        side: Side,
        news: Option<Rect>,
    ) -> Result<()> {
        (buffers.front_drawn, buffers.is_frame_begun) = (false, false);
        let image = &picture(&mut buffers.right_eye, recorder, image, side)?;
        let retouched = buffers.retouch.apply(recorder, image)?;
        let shown = buffers.native.as_mut().map_or(Ok(()), |native| {
            match news {
                Some(area) => native.show_part(recorder, &retouched, area)?,
                None => native.show(recorder, &retouched, side)?,
            }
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
            let Buffers { native, retouch, .. } = std::mem::take(buffers);
            *buffers = Buffers { native, retouch, size, ..Buffers::default() };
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
        if (back_is_shown || !fetch(&mut **native, &mut buffers.retouch, recorder, &front)?)
            && let Some(back) = &buffers.back
        {
            copy(recorder, back, &front)?;
        }
        Ok(front)
    }
}

/// What there is to see of a left buffer, together with any right one.
fn picture(right_eye: &mut Option<RightEye>, recorder: &mut Recorder, left: &Image, side: Side) -> Result<Image> {
    right_eye.as_mut().map_or(Ok(left.clone()), |eye| eye.compose(recorder, left, side))
}

fn copy(recorder: &mut Recorder, source: &Image, target: &Image) -> Result<()> {
    recorder.copy(source, source.region(0), target, 0, [0; 3])
}

/// Copies what the program has shown into `image`. False if the window system cannot tell.
fn fetch(native: &mut dyn Native, retouch: &mut Retouch, recorder: &mut Recorder, image: &Image) -> Result<bool> {
    let fetched = native.fetch(recorder, image)?;
    if fetched {
        retouch.undo(recorder, image)?;
    }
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
