//! Writing stencil values from memory: an upload where every bit is replaced, and helper draws otherwise.

use shaders::passes;

use super::helper::{Fill, Parameters};
use crate::error::{Result, require};
use crate::format::{Aspects, Format};
use crate::recorder::Recorder;
use crate::resource::image::{Image, ImageDesc};
use crate::resource::target::{Attachment, Target};
use crate::state::{Filter, Rect, Swizzle};

impl Recorder {
    /// Writes the `write_mask` bits of stencil from `values`, a byte for each pixel of `rect`, which is clipped.
    pub fn write_stencil(
        &mut self,
        dst: &Attachment,
        rect: Rect,
        values: &[u8],
        write_mask: u8,
        scissor: Option<Rect>,
    ) -> Result<()> {
        dst.check()?;
        require(dst.image.aspects().contains(Aspects::STENCIL), "the image has no stencil")?;
        require(values.len() as u64 >= u64::from(rect.width) * u64::from(rect.height), "too few stencil values")?;
        let Some(clipped) = rect.intersect(dst.bounds()).and_then(|rect| rect.scissored(scissor)) else {
            return Ok(());
        };
        let (left, top, width) =
            (clipped.x.abs_diff(rect.x) as usize, clipped.y.abs_diff(rect.y) as usize, clipped.width as usize);
        let staged = self.stage_texels(width * clipped.height as usize, |bytes| {
            for (row, source) in bytes.chunks_mut(width).zip(values.chunks(rect.width as usize).skip(top)) {
                row.copy_from_slice(&source[left..][..width]);
            }
        })?;
        if write_mask == u8::MAX && dst.samples() == 1 {
            return self.upload(&dst.image, dst.region(clipped), Aspects::STENCIL, staged);
        }
        let image = Image::new(self.device(), &ImageDesc::d2(Format::R8, [clipped.width, clipped.height]))?;
        self.upload(&image, image.region(0), Aspects::COLOR, staged)?;
        let fill = Fill {
            source: Some(self.texture(&Attachment::new(&image), Aspects::COLOR, Swizzle::IDENTITY, Filter::Nearest)?),
            parameters: Parameters {
                mapping: [1, 1, -clipped.x, -clipped.y].map(|n| n as f32),
                ..Parameters::default()
            },
            ..Fill::new(Target::of(dst), clipped, &passes::WRITE_STENCIL)
        };
        self.fill_stencil(fill, write_mask)
    }
}
