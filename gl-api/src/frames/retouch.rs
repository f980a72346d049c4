//! What a window shows in place of the program's frame: that frame with the user's gamma, under the HUD.

use vk_backend::{Attachment, Blit, Image, ImageDesc, Recorder, Result};

use super::hud::Hud;
use crate::settings;

/// One window's. The default changes nothing.
#[derive(Default)]
pub struct Retouch {
    gamma: Option<Gamma>,
    hud: Option<Hud>,
}

impl Retouch {
    pub fn as_wanted() -> Self {
        let gamma = settings::get().gamma.map(|gamma| gamma.get()).filter(|&gamma| gamma != 1.0);
        Self { gamma: gamma.map(|value| Gamma { value, plain: None, corrected: None }), hud: Hud::if_wanted() }
    }

    pub fn has_hud(&self) -> bool {
        self.hud.is_some()
    }

    /// The image to show for `frame`, which stays as it is.
    pub fn apply(&mut self, recorder: &mut Recorder, frame: &Image) -> Result<Image> {
        let frame = self.gamma.as_mut().map_or_else(|| Ok(frame.clone()), |gamma| gamma.correct(recorder, frame))?;
        match &mut self.hud {
            Some(hud) => hud.compose(recorder, &frame),
            None => Ok(frame),
        }
    }

    /// Turns an image of what the window shows back into what was drawn. A gamma may leave it a few steps off.
    pub fn undo(&mut self, recorder: &mut Recorder, shown: &Image) -> Result<()> {
        self.hud.iter().try_for_each(|hud| hud.erase(recorder, shown))?;
        self.gamma.iter_mut().try_for_each(|gamma| gamma.undo(recorder, shown))
    }
}

struct Gamma {
    value: f32,
    /// A copy for the shader to read, of an image that it cannot.
    plain: Option<Image>,
    corrected: Option<Image>,
}

impl Gamma {
    fn correct(&mut self, recorder: &mut Recorder, frame: &Image) -> Result<Image> {
        let source = if frame.desc().samples > 1 { self.copy_of(recorder, frame)? } else { Attachment::new(frame) };
        let corrected = sized_like(frame, &mut self.corrected, recorder)?;
        recorder.raise(&source, self.value.recip(), &Attachment::new(&corrected)).map(|()| corrected)
    }

    fn undo(&mut self, recorder: &mut Recorder, shown: &Image) -> Result<()> {
        let source = self.copy_of(recorder, shown)?;
        recorder.raise(&source, self.value, &Attachment::new(shown))
    }

    fn copy_of(&mut self, recorder: &mut Recorder, image: &Image) -> Result<Attachment> {
        let copy = Attachment::new(&sized_like(image, &mut self.plain, recorder)?);
        recorder.blit(&Blit::new(&Attachment::new(image), &copy)).map(|()| copy)
    }
}

/// The image in `slot`, made anew unless it has the size of `frame`. It has one sample.
fn sized_like(frame: &Image, slot: &mut Option<Image>, recorder: &Recorder) -> Result<Image> {
    let ImageDesc { format, size: size @ [width, height, _], .. } = *frame.desc();
    let image = match slot.take().filter(|image| image.desc().size == size) {
        Some(image) => image,
        None => Image::for_drawing(recorder.device(), &ImageDesc::d2(format, [width, height]))?,
    };
    Ok(slot.insert(image).clone())
}
