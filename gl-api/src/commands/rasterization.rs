//! Points, lines and polygons.

use glam::{Vec4, Vec4Swizzles};
use vk_backend::{LineStipple, PolygonMode};

use super::prelude::*;
use crate::state::{Faces, Winding};

#[command("glPointSize", listed)]
fn point_size(cx: &mut Context, size: f32) -> Result {
    ensure!(size > 0.0, InvalidValue, "the size is not positive");
    cx.state.set(|state| &mut state.point_mut().size, size);
    Ok(())
}

#[command("glPointParameter{f,i}{,v}", listed)]
fn point_parameter(cx: &mut Context, setting: Setting) -> Result {
    let point = cx.state.point_mut();
    let size = Some(setting.float()).filter(|&size| size >= 0.0).ok_or(Error::invalid_value("the size is negative"));
    match setting.name {
        gl::POINT_SIZE_MIN => point.min_size = size?,
        gl::POINT_SIZE_MAX => point.max_size = size?,
        gl::POINT_FADE_THRESHOLD_SIZE => point.fade_threshold = size?,
        gl::POINT_DISTANCE_ATTENUATION => point.attenuation = Vec4::from(setting.vector()).xyz(),
        gl::POINT_SPRITE_COORD_ORIGIN => {
            point.origin = setting.to_enum().map_err(|error| error.with_code(Code::InvalidValue))?;
        }
        _ => return Err(setting.unknown()),
    }
    Ok(())
}

#[command("glLineWidth", listed)]
fn line_width(cx: &mut Context, width: f32) -> Result {
    ensure!(width > 0.0, InvalidValue, "the width is not positive");
    let is_refused = width > 1.0 && cx.flags.is_forward_compatible && cx.settings.strict;
    ensure!(!is_refused, InvalidValue, "a forward-compatible context has no wide lines");
    cx.state.set(|state| &mut state.line_mut().width, width);
    Ok(())
}

#[command("glLineStipple", listed)]
fn line_stipple(cx: &mut Context, factor: i32, pattern: u16) {
    cx.state.line_mut().stipple = LineStipple { factor: factor.clamp(1, 256) as u16, pattern };
}

#[command("glCullFace", listed)]
fn cull_face(cx: &mut Context, faces: Faces) {
    cx.state.set(|state| &mut state.polygon_mut().cull, faces);
}

#[command("glFrontFace", listed)]
fn front_face(cx: &mut Context, winding: Winding) {
    cx.state.set(|state| &mut state.polygon_mut().front, winding);
}

#[command("glPolygonMode", listed)]
fn polygon_mode(cx: &mut Context, faces: Faces, mode: PolygonMode) -> Result {
    ensure!(faces == Faces::Both || !cx.api.is_strictly_core(), InvalidEnum, "both faces must have one mode");
    faces.indices().for_each(|face| cx.state.set(|state| &mut state.polygon_mut().modes[face], mode));
    Ok(())
}

#[command("glPolygonOffset", listed)]
fn polygon_offset(cx: &mut Context, factor: f32, units: f32) {
    polygon_offset_clamp(cx, factor, units, 0.0);
}

#[command("glPolygonOffsetClamp", listed)]
fn polygon_offset_clamp(cx: &mut Context, factor: f32, units: f32, clamp: f32) {
    let polygon = cx.state.polygon_mut();
    (polygon.offset_factor, polygon.offset_units) = (factor, units);
    polygon.offset_clamp = if clamp.is_nan() { 0.0 } else { clamp };
}
