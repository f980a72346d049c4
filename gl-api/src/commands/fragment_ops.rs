//! The scissor, alpha, stencil and depth tests, blending, logic operations and write masks.

use std::ops::Range;

use vk_backend::{
    BlendEquation, BlendFactor, BlendOp, Compare, LogicOp, MAX_COLOR_ATTACHMENTS, Rect, StencilOp, equation_bytes,
};

use super::control::draw_buffer;
use super::prelude::*;
use crate::state::{Faces, State, StencilFace};

#[command("glScissor", listed)]
fn scissor(cx: &mut Context, x: i32, y: i32, width: Count, height: Count) {
    cx.state.set(State::scissor_mut, Rect { x, y, width: width.0 as u32, height: height.0 as u32 });
}

#[command("glAlphaFunc", listed)]
fn alpha_func(cx: &mut Context, test: Compare, reference: f32) {
    cx.state.set(|state| &mut state.alpha_mut().test, test);
    // As bits, since comparing floats could raise an exception.
    cx.state.set(|state| bytemuck::cast_mut(&mut state.alpha_mut().reference), reference.to_bits());
}

#[command("glSampleCoverage", listed)]
fn sample_coverage(cx: &mut Context, coverage: f32, invert: bool) {
    let multisample = cx.state.multisample_mut();
    (multisample.coverage, multisample.invert) = (coverage.clamp(0.0, 1.0), invert);
}

#[command("glDepthFunc", listed)]
fn depth_func(cx: &mut Context, test: Compare) {
    cx.state.set(|state| &mut state.depth_mut().test, test);
}

#[command("glDepthBoundsEXT", listed)]
fn depth_bounds(cx: &mut Context, least: f64, greatest: f64) -> Result {
    ensure!(least <= greatest, InvalidValue, "the least depth is above the greatest");
    cx.state.depth_mut().bounds = [least, greatest].map(|depth| depth.clamp(0.0, 1.0) as f32);
    Ok(())
}

#[command("glDepthMask", listed)]
fn depth_mask(cx: &mut Context, write: bool) {
    cx.state.set(|state| &mut state.depth_mut().write, write);
}

fn edit_stencil(cx: &mut Context, faces: Range<usize>, edit: impl FnMut(&mut StencilFace)) {
    cx.state.stencil_mut().faces[faces].iter_mut().for_each(edit);
}

/// The faces that the commands without a face argument change.
fn active_stencil_faces(cx: &Context) -> Range<usize> {
    if cx.state.stencil().back_is_active { 2..3 } else { 0..2 }
}

#[command("glActiveStencilFaceEXT", listed)]
fn active_stencil_face(cx: &mut Context, face: Faces) -> Result {
    ensure!(face != Faces::Both, InvalidEnum, "only one face can be active");
    cx.state.stencil_mut().back_is_active = face == Faces::Back;
    Ok(())
}

fn set_stencil_func(cx: &mut Context, faces: Range<usize>, test: Compare, reference: i32, mask: u32) {
    edit_stencil(cx, faces, |face| (face.test, face.reference, face.value_mask) = (test, reference, mask));
}

#[command("glStencilFunc", listed)]
fn stencil_func(cx: &mut Context, test: Compare, reference: i32, mask: u32) {
    set_stencil_func(cx, active_stencil_faces(cx), test, reference, mask);
}

#[command("glStencilFuncSeparate", listed)]
fn stencil_func_separate(cx: &mut Context, faces: Faces, test: Compare, reference: i32, mask: u32) {
    set_stencil_func(cx, faces.indices(), test, reference, mask);
}

#[command("glStencilFuncSeparateATI", listed)]
fn stencil_func_pair(cx: &mut Context, front: Compare, back: Compare, reference: i32, mask: u32) {
    stencil_func_separate(cx, Faces::Front, front, reference, mask);
    stencil_func_separate(cx, Faces::Back, back, reference, mask);
}

fn set_stencil_ops(cx: &mut Context, faces: Range<usize>, ops: [StencilOp; 3]) {
    edit_stencil(cx, faces, |face| [face.fail, face.depth_fail, face.pass] = ops);
}

#[command("glStencilOp", listed)]
fn stencil_op(cx: &mut Context, fail: StencilOp, depth_fail: StencilOp, pass: StencilOp) {
    set_stencil_ops(cx, active_stencil_faces(cx), [fail, depth_fail, pass]);
}

#[command("glStencilOpSeparate", listed)]
fn stencil_op_separate(cx: &mut Context, faces: Faces, fail: StencilOp, depth_fail: StencilOp, pass: StencilOp) {
    set_stencil_ops(cx, faces.indices(), [fail, depth_fail, pass]);
}

#[command("glStencilMask", listed)]
fn stencil_mask(cx: &mut Context, mask: u32) {
    edit_stencil(cx, active_stencil_faces(cx), |face| face.write_mask = mask);
}

#[command("glStencilMaskSeparate", listed)]
fn stencil_mask_separate(cx: &mut Context, faces: Faces, mask: u32) {
    edit_stencil(cx, faces.indices(), |face| face.write_mask = mask);
}

#[command("glBlendFunc", listed)]
fn blend_func(cx: &mut Context, source: BlendFactor, destination: BlendFactor) -> Result {
    blend_func_separate(cx, source, destination, source, destination)
}

#[command("glBlendFuncSeparate", listed)]
fn blend_func_separate(
    cx: &mut Context,
    source: BlendFactor,
    destination: BlendFactor,
    source_alpha: BlendFactor,
    destination_alpha: BlendFactor,
) -> Result {
    set_factors(cx, ALL_BUFFERS, [[source, destination], [source_alpha, destination_alpha]])
}

#[command("glBlendFunci", listed)]
fn blend_func_indexed(cx: &mut Context, index: u32, source: BlendFactor, destination: BlendFactor) -> Result {
    blend_func_separate_indexed(cx, index, source, destination, source, destination)
}

#[command("glBlendFuncSeparatei", listed)]
fn blend_func_separate_indexed(
    cx: &mut Context,
    index: u32,
    source: BlendFactor,
    destination: BlendFactor,
    source_alpha: BlendFactor,
    destination_alpha: BlendFactor,
) -> Result {
    set_factors(cx, one_buffer(index)?, [[source, destination], [source_alpha, destination_alpha]])
}

const ALL_BUFFERS: Range<usize> = 0..MAX_COLOR_ATTACHMENTS;

fn one_buffer(index: u32) -> Result<Range<usize>> {
    draw_buffer(index).map(|index| index..index + 1)
}

/// `factors` are the source's and the destination's, for colour and then for alpha.
#[inline]
fn set_factors(cx: &mut Context, buffers: Range<usize>, factors: [[BlendFactor; 2]; 2]) -> Result {
    let saturates = factors.iter().any(|&[_, destination]| destination == BlendFactor::SrcAlphaSaturate);
    let may_saturate =
        || (cx.api.is_es() && cx.api.row.version >= [3, 0]) || cx.api.advertises("GL_ARB_blend_func_extended");
    ensure!(!saturates || may_saturate(), InvalidEnum, "GL_SRC_ALPHA_SATURATE is only for sources");
    edit_equations(cx, buffers, |equation, half| [equation.src, equation.dst] = factors[half]);
    Ok(())
}

/// `edit` is given the equation of colour with 0, and that of alpha with 1.
#[inline]
fn edit_equations(cx: &mut Context, buffers: Range<usize>, edit: impl Fn(&mut BlendEquation, usize)) {
    let mut all = cx.state.blend().equations;
    all[buffers]
        .iter_mut()
        .flat_map(|halves| halves.iter_mut().zip(0..))
        .for_each(|(equation, half)| edit(equation, half));
    if equation_bytes(&all) != equation_bytes(&cx.state.blend().equations) {
        cx.state.blend_mut().equations = all;
    }
}

#[command("glBlendEquation", listed)]
fn blend_equation(cx: &mut Context, op: BlendOp) {
    set_operations(cx, ALL_BUFFERS, [op; 2]);
}

#[command("glBlendEquationSeparate", "glBlendEquationSeparateATI", listed)]
fn blend_equation_separate(cx: &mut Context, color: BlendOp, alpha: BlendOp) {
    set_operations(cx, ALL_BUFFERS, [color, alpha]);
}

#[command("glBlendEquationi", listed)]
fn blend_equation_indexed(cx: &mut Context, index: u32, op: BlendOp) -> Result {
    blend_equation_separate_indexed(cx, index, op, op)
}

#[command("glBlendEquationSeparatei", listed)]
fn blend_equation_separate_indexed(cx: &mut Context, index: u32, color: BlendOp, alpha: BlendOp) -> Result {
    one_buffer(index).map(|buffer| set_operations(cx, buffer, [color, alpha]))
}

fn set_operations(cx: &mut Context, buffers: Range<usize>, operations: [BlendOp; 2]) {
    edit_equations(cx, buffers, |equation, half| equation.op = operations[half]);
}

#[command("glBlendColor", listed)]
fn blend_color(cx: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) {
    cx.state.blend_mut().constant = [red, green, blue, alpha];
}

#[command("glLogicOp", listed)]
fn logic_op(cx: &mut Context, op: LogicOp) {
    cx.state.blend_mut().logic_op = op;
}

fn channel_mask(channels: [bool; 4]) -> u8 {
    channels.iter().rev().fold(0, |mask, &written| mask << 1 | u8::from(written))
}

#[command("glColorMask", listed)]
fn color_mask(cx: &mut Context, red: bool, green: bool, blue: bool, alpha: bool) {
    cx.state.set(|state| &mut state.blend_mut().write_masks, [channel_mask([red, green, blue, alpha]); _]);
}

#[command("glColorMaski", listed)]
fn color_mask_indexed(cx: &mut Context, index: u32, red: bool, green: bool, blue: bool, alpha: bool) -> Result {
    let index = draw_buffer(index)?;
    cx.state.blend_mut().write_masks[index] = channel_mask([red, green, blue, alpha]);
    Ok(())
}

#[command("glIndexMask", listed)]
fn index_mask(cx: &mut Context, mask: u32) {
    cx.state.blend_mut().index_mask = mask;
}
