//! What a drawable needs of a window system.

use vk_backend::{Image, Recorder, Rect, Result};

use super::Side;

/// The window system's side of a drawable. Every call that takes a recorder may flush it.
pub trait Native: Send {
    /// The size as last heard. Waits for nothing, unless `ask` is set and only the server knows.
    fn size(&mut self, ask: bool) -> [u32; 2];
    /// Shows a swapped back buffer at the swap interval, and a front buffer without waiting for the display.
    fn show(&mut self, recorder: &mut Recorder, image: &Image, side: Side) -> Result<()>;
    /// Shows a front buffer of which only `area` is new.
    fn show_part(&mut self, recorder: &mut Recorder, image: &Image, _area: Rect) -> Result<()> {
        self.show(recorder, image, Side::Front)
    }
    /// Copies what is shown into `image`. False if the window system cannot tell.
    fn fetch(&mut self, recorder: &mut Recorder, image: &Image) -> Result<bool>;
    /// Waits until the window system has everything shown so far. False if the last frame was lost on its way.
    fn wait_shown(&mut self) -> Result<bool>;
    fn set_swap_interval(&mut self, interval: i32);
}
