//! Copies that give each texel another colour.

use shaders::passes::{self, Shader};

use super::helper::{Fill, Parameters};
use crate::error::{Result, require};
use crate::format::Aspects;
use crate::recorder::Recorder;
use crate::resource::image::Image;
use crate::resource::target::{Attachment, Target};
use crate::state::{Filter, Rect, Swizzle};

impl Recorder {
    /// Fills an `area` of `dst` with the entries of `palette` that `indices` name. `dst` starts at their `corner`.
    ///
    /// An index has its low byte in red, which chooses the column, and its high byte in green, which chooses the row. The
    /// palette's sides are powers of two, and bits beyond them are ignored.
    pub fn look_up(
        &mut self,
        indices: &Attachment,
        corner: [u32; 2],
        palette: &Image,
        dst: &Attachment,
        area: Rect,
    ) -> Result<()> {
        let [columns, rows, _] = palette.desc().size;
        let mut fill = Fill { rect: area, ..self.recoloring(&passes::PALETTE, indices, corner, dst)? };
        fill.table =
            Some(self.texture(&Attachment::new(palette), Aspects::COLOR, Swizzle::IDENTITY, Filter::Nearest)?);
        fill.parameters.operand = [columns - 1, rows - 1, 0, 0];
        self.fill(&fill)
    }

    /// Fills `dst` with `src`, whose red, green and blue are raised to a positive `power`.
    pub fn raise(&mut self, src: &Attachment, power: f32, dst: &Attachment) -> Result<()> {
        let mut fill = self.recoloring(&passes::GAMMA, src, [0; 2], dst)?;
        fill.parameters.operand = [power, power, power, 1.0].map(f32::to_bits);
        self.fill(&fill)
    }

    fn recoloring(
        &self,
        shader: &'static Shader,
        src: &Attachment,
        corner: [u32; 2],
        dst: &Attachment,
    ) -> Result<Fill> {
        src.check()?;
        dst.check()?;
        let is_inside = (0..2).all(|axis| corner[axis] + dst.size()[axis] <= src.size()[axis]);
        require(is_inside && src.image != dst.image, "the source does not cover the destination, or is it")?;
        require(src.image.can_sample() && src.samples() == 1, "the source cannot be sampled")?;
        let mut fill = Fill {
            source: Some(self.texture(src, Aspects::COLOR, Swizzle::IDENTITY, Filter::Nearest)?),
            parameters: Parameters { mapping: [1.0, 1.0, corner[0] as f32, corner[1] as f32], operand: [0; 4] },
            ..Fill::new(Target::of(dst), dst.bounds(), shader)
        };
        fill.blend.write_masks[0] = 0xf;
        Ok(fill)
    }
}
