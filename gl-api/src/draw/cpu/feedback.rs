//! The vertex records of `GL_FEEDBACK`.

use glam::Vec4;

use super::Output;
use crate::boundary::gl_enum;

gl_enum!(#[derive(Default, PartialOrd)] pub enum FeedbackType, "feedback type" {
    #[default]
    Xy = _2D,
    Xyz = _3D,
    XyzColor = _3D_COLOR,
    XyzColorTexture = _3D_COLOR_TEXTURE,
    XyzwColorTexture = _4D_COLOR_TEXTURE,
});

#[derive(Default)]
pub struct Feedback {
    pub output: Output<f32>,
    pub ty: FeedbackType,
    /// A colour is then one number, its first.
    pub is_indexed: bool,
}

impl Feedback {
    #[inline(always)]
    pub fn write(&mut self, values: &[f32]) {
        self.output.write(values);
    }

    /// `color` and `tex_coord` are called only if the type has them.
    #[inline(always)]
    pub fn vertex(&mut self, window: Vec4, color: impl FnOnce() -> [f32; 4], tex_coord: impl FnOnce() -> [f32; 4]) {
        let window = window.to_array();
        match self.ty {
            FeedbackType::Xy => self.write(&window[..2]),
            FeedbackType::XyzwColorTexture => self.write(&window),
            _ => self.write(&window[..3]),
        }
        if self.ty >= FeedbackType::XyzColor {
            if self.is_indexed { self.write(&color()[..1]) } else { self.write(&color()) }
        }
        if self.ty >= FeedbackType::XyzColorTexture {
            self.write(&tex_coord());
        }
    }
}
