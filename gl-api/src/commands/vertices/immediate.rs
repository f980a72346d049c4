//! `glBegin`, `glEnd` and the current attributes. These are listed through [`Context::issue`], as geometry.

use translator::Slot;
use translator::limits::{TEXTURE_COORDS, VERTEX_ATTRIBUTES};

use crate::commands::prelude::*;
use crate::context::VertexCall;
use crate::draw::Mode;

#[command("glBegin", anywhere, captures)]
fn begin(cx: &mut Context, mode: Mode) -> Result {
    cx.issue(VertexCall::Begin(mode))
}

#[command("glEnd", anywhere)]
fn end(cx: &mut Context) -> Result {
    cx.issue(VertexCall::End)
}

#[command("glPrimitiveRestartNV", listed, anywhere)]
pub(super) fn primitive_restart(cx: &mut Context) -> Result {
    let mode = cx.renderer.immediate.mode.ok_or(Error::invalid_operation("there was no glBegin"))?;
    cx.issue(VertexCall::End)?;
    cx.issue(VertexCall::Begin(mode))
}

#[command("glVertex{2,3,4}{s,i,f,d}{,v}", anywhere)]
#[inline(always)]
fn vertex<T: Scalar, const N: usize>(cx: &mut Context, position: [T; N]) {
    cx.attribute(Slot::POSITION, vec4(position));
}

#[command("glNormal3{b,s,i,f,d}{,v}", anywhere)]
#[inline(always)]
fn normal<T: Scalar>(cx: &mut Context, normal: [T; 3]) {
    cx.attribute(Slot::NORMAL, vec4_normalized(normal));
}

#[command("glColor{3,4}{b,s,i,ub,us,ui,f,d}{,v}", anywhere)]
#[inline(always)]
fn color<T: Scalar, const N: usize>(cx: &mut Context, color: [T; N]) {
    cx.attribute(Slot::COLOR, vec4_normalized(color));
}

#[command("glSecondaryColor3{b,s,i,ub,us,ui,f,d}{,v}", anywhere)]
fn secondary_color<T: Scalar>(cx: &mut Context, color: [T; 3]) {
    cx.attribute(Slot::SECONDARY_COLOR, vec4_normalized(color));
}

#[command("glTexCoord{1,2,3,4}{s,i,f,d}{,v}", anywhere)]
#[inline(always)]
fn tex_coord<T: Scalar, const N: usize>(cx: &mut Context, coordinates: [T; N]) {
    cx.attribute(Slot::tex_coord(0), vec4(coordinates));
}

#[command("glMultiTexCoord{1,2,3,4}{s,i,f,d}{,v}", anywhere)]
#[inline(always)]
pub(super) fn multi_tex_coord<T: Scalar, const N: usize>(cx: &mut Context, unit: u32, coordinates: [T; N]) -> Result {
    match unit.wrapping_sub(gl::TEXTURE0) as usize {
        index @ ..TEXTURE_COORDS => cx.attribute(Slot::tex_coord(index), vec4(coordinates)),
        _ => return cx.fail_or_record(Error::invalid_enum("set of texture coordinates", unit)),
    }
    Ok(())
}

#[command("glFogCoord{f,d}{,v}", anywhere)]
fn fog_coord<T: Scalar>(cx: &mut Context, coordinate: [T; 1]) {
    cx.attribute(Slot::FOG_COORD, vec4(coordinate));
}

#[command("glIndex{s,i,ub,f,d}{,v}", anywhere)]
fn index<T: Scalar>(cx: &mut Context, index: [T; 1]) {
    cx.attribute(Slot::INDEX, vec4(index));
}

#[command("glEdgeFlag{,v}", anywhere)]
fn edge_flag(cx: &mut Context, flag: [u8; 1]) {
    cx.attribute(Slot::EDGE_FLAG, vec4(flag));
}

#[command("glVertexAttrib{1,2,3,4}{s,f,d}{,v}", "glVertexAttrib{4}{b,i,ub,us,ui}v", anywhere)]
#[inline(always)]
pub(super) fn vertex_attrib<T: Scalar, const N: usize>(cx: &mut Context, index: u32, value: [T; N]) -> Result {
    match index as usize {
        index @ ..VERTEX_ATTRIBUTES => cx.attribute(cx.home_of(Slot::generic(index)), vec4(value)),
        _ => return cx.fail_or_record(Error::invalid_value("the attribute index is too large")),
    }
    Ok(())
}

#[command("glVertexAttrib4N{ub}{,v}", "glVertexAttrib4N{b,s,i,us,ui}v", anywhere)]
fn vertex_attrib_normalized<T: Scalar>(cx: &mut Context, index: u32, value: [T; 4]) -> Result {
    vertex_attrib(cx, index, vec4_normalized(value))
}

#[command("glVertexAttribI{1,2,3,4}{i,ui}{,v}", "glVertexAttribI{4}{b,s,ub,us}v", anywhere)]
fn vertex_attrib_integer<T: Scalar, const N: usize>(cx: &mut Context, index: u32, value: [T; N]) -> Result {
    vertex_attrib(cx, index, vec4_integer(value))
}

#[command("glRect{s,i,f,d}{,v}", captures)]
fn rect<T: Scalar>(cx: &mut Context, from: [T; 2], to: [T; 2]) -> Result {
    cx.issue(VertexCall::Begin(Mode::Quads))?;
    for corner in [from, [to[0], from[1]], to, [from[0], to[1]]] {
        vertex(cx, corner);
    }
    cx.issue(VertexCall::End)
}
