//! The right eye's buffers of a stereo drawable.
//!
//! Many programs ask for stereo in case it is there, and then draw the same to both eyes through `GL_BACK`. So the right
//! buffers are made only when a program first names one eye, as copies of the left ones. Until then stereo costs nothing.

use profiles::Stereo;
use vk_backend::{Attachment, Blit, Filter, Image, ImageDesc, Mix, Recorder, Rect, Result};

use super::{Buffers, Drawable, Side, copy};
use crate::settings;

const GREEN_AND_BLUE: u8 = 0b0110;

pub(super) struct RightEye {
    front: Image,
    /// The same as `front` without double buffering.
    back: Image,
    /// Both eyes as they are shown.
    pair: Option<Image>,
}

impl Drawable {
    /// Whether the right buffers are images of their own, as they are from now on if the program `tells_eyes_apart`.
    /// May flush `recorder`.
    pub fn has_right_eye(&self, recorder: &mut Recorder, tells_eyes_apart: bool) -> Result<bool> {
        let buffers = &mut *self.buffers.lock();
        // Side by side, even equal eyes are not shown as they are drawn.
        if tells_eyes_apart || settings::get().stereo == Stereo::SideBySide {
            self.right_eye(buffers, recorder)?;
        }
        Ok(buffers.right_eye.is_some())
    }

    /// This also makes the left front buffer, which could not be fetched from a screen that shows both eyes.
    pub(super) fn right_eye<'a>(&self, buffers: &'a mut Buffers, recorder: &mut Recorder) -> Result<&'a RightEye> {
        if let Some(eye) = buffers.right_eye.take() {
            return Ok(buffers.right_eye.insert(eye));
        }
        let left = self.front(buffers, recorder)?;
        let front = duplicate(recorder, &left)?;
        let back = match self.format.double_buffered {
            true => self.back(buffers, recorder).and_then(|left| duplicate(recorder, &left))?,
            false => front.clone(),
        };
        Ok(buffers.right_eye.insert(RightEye { front, back, pair: None }))
    }
}

fn duplicate(recorder: &mut Recorder, image: &Image) -> Result<Image> {
    let twin = Image::for_drawing(recorder.device(), image.desc())?;
    copy(recorder, image, &twin).map(|()| twin)
}

impl RightEye {
    pub fn image(&self, side: Side) -> &Image {
        if side == Side::Front { &self.front } else { &self.back }
    }

    /// The picture of both eyes that the user has chosen.
    pub fn compose(&mut self, recorder: &mut Recorder, left: &Image, side: Side) -> Result<Image> {
        let way = settings::get().stereo;
        if matches!(way, Stereo::Left | Stereo::Off) {
            return Ok(left.clone());
        }
        let new = || Image::for_drawing(recorder.device(), &ImageDesc { samples: 1, ..*left.desc() });
        let pair = self.pair.take().map_or_else(new, Ok)?;
        let [left, right, target] = [left, self.image(side), &pair].map(Attachment::new);
        if way == Stereo::Anaglyph {
            recorder.blit(&Blit::new(&left, &target))?;
            recorder.blit_mixed(&Blit::new(&right, &target), Mix { write_mask: GREEN_AND_BLUE, ..Mix::default() })?;
        } else {
            let [.., width, height] = Rect::of_size(target.size()).corners();
            for (eye, dst_corners) in [(&left, [0, 0, width / 2, height]), (&right, [width / 2, 0, width, height])] {
                recorder.blit(&Blit { dst_corners, filter: Filter::Linear, ..Blit::new(eye, &target) })?;
            }
        }
        Ok(self.pair.insert(pair).clone())
    }
}
