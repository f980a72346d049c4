//! `glAccum` and its clear colour.

use std::sync::Arc;

use super::read::ReadSource;
use crate::commands::prelude::*;
use crate::format::Layout;
use crate::state::FramebufferTarget;

gl_enum!(enum Operation, "accumulation operation" {
    Accumulate = ACCUM,
    Load = LOAD,
    Return = RETURN,
    Multiply = MULT,
    Add = ADD,
});

#[command("glClearAccum", listed)]
fn clear_accum(cx: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) {
    *cx.state.clear_accum_mut() = [red, green, blue, alpha].map(|value| value.clamp(-1.0, 1.0));
}

#[command("glAccum", listed)]
fn accum(cx: &mut Context, operation: Operation, value: f32) -> Result {
    let in_use =
        |target| cx.state.framebuffers().default_in_use(target).filter(|drawable| drawable.format.accum_bits > 0);
    let drawable =
        in_use(FramebufferTarget::Draw).cloned().ok_or(Error::invalid_operation("there is no accumulation buffer"))?;
    let reads_same = in_use(FramebufferTarget::Read).is_some_and(|readable| Arc::ptr_eq(readable, &drawable));
    ensure!(reads_same, InvalidOperation, "the read and draw framebuffers differ");
    let Some(area) = cx.state.scissored(drawable.size()).filter(|_| cx.state.is_rendering()) else { return Ok(()) };
    let recorder = cx.renderer.recorder()?;
    let buffer = drawable.accumulator(recorder)?;
    match operation {
        Operation::Multiply => buffer.scale_and_bias(recorder, area, value, 0.0)?,
        Operation::Add => buffer.scale_and_bias(recorder, area, 1.0, value)?,
        Operation::Accumulate | Operation::Load => {
            let Some(source) = ReadSource::find(cx, Layout::RGBA8.content, area)? else { return Ok(()) };
            let keep = f32::from(operation == Operation::Accumulate);
            buffer.add(cx.recorder()?, source.area, keep, &source.surface, value)?;
        }
        Operation::Return => {
            let surfaces = cx.state.framebuffers().surfaces(recorder, FramebufferTarget::Draw)?;
            let masks = surfaces.draw_target(false).write_masks(cx.state.blend().write_masks);
            for (colors, mask) in surfaces.draw_colors().into_iter().zip(masks) {
                colors.map_or(Ok(()), |colors| buffer.resolve(recorder, area, value, colors, mask))?;
            }
        }
    }
    Ok(())
}
