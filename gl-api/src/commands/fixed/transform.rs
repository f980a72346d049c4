//! Matrices, clip planes and the viewport.

use glam::{DMat4, DVec3, DVec4, Mat4, Vec3, Vec3A, Vec4};
use translator::limits::CLIP_PLANES;
use vk_backend::Rect;

use crate::commands::prelude::*;
use crate::draw::inverse;
use crate::state::MatrixMode;
use crate::state::{ClipOrigin, DepthMode};

#[command("glMatrixMode", listed)]
fn matrix_mode(cx: &mut Context, mode: MatrixMode) {
    *cx.state.matrix_mode_mut() = mode;
}

#[command("glPushMatrix", listed)]
fn push_matrix(cx: &mut Context) -> Result {
    cx.state.matrix_stack()?.push()
}

#[command("glPopMatrix", listed)]
fn pop_matrix(cx: &mut Context) -> Result {
    cx.state.matrix_stack_mut()?.pop()
}

#[inline]
fn load(cx: &mut Context, matrix: Mat4) -> Result {
    if cx.state.matrix_stack()?.top != matrix {
        cx.state.matrix_stack_mut()?.top = matrix;
    }
    Ok(())
}

#[inline]
fn multiply(cx: &mut Context, matrix: Mat4) -> Result {
    cx.state.matrix_stack_mut()?.top *= matrix;
    Ok(())
}

fn from_columns<T: Scalar>(numbers: [T; 16]) -> Mat4 {
    Mat4::from_cols_array(&numbers.map(T::to_f32))
}

fn vector<T: Scalar>(x: T, y: T, z: T) -> Vec3 {
    Vec3::new(x.to_f32(), y.to_f32(), z.to_f32())
}

#[command("glLoadIdentity", listed)]
fn load_identity(cx: &mut Context) -> Result {
    load(cx, Mat4::IDENTITY)
}

#[command("glLoadMatrix{f,d}", listed)]
fn load_matrix<T: Scalar>(cx: &mut Context, matrix: [T; 16]) -> Result {
    load(cx, from_columns(matrix))
}

#[command("glLoadTransposeMatrix{f,d}", listed)]
fn load_transpose_matrix<T: Scalar>(cx: &mut Context, matrix: [T; 16]) -> Result {
    load(cx, from_columns(matrix).transpose())
}

#[command("glMultMatrix{f,d}", listed)]
fn mult_matrix<T: Scalar>(cx: &mut Context, matrix: [T; 16]) -> Result {
    multiply(cx, from_columns(matrix))
}

#[command("glMultTransposeMatrix{f,d}", listed)]
fn mult_transpose_matrix<T: Scalar>(cx: &mut Context, matrix: [T; 16]) -> Result {
    multiply(cx, from_columns(matrix).transpose())
}

#[command("glTranslate{f,d}", listed)]
fn translate<T: Scalar>(cx: &mut Context, x: T, y: T, z: T) -> Result {
    let top = &mut cx.state.matrix_stack_mut()?.top;
    top.w_axis = *top * vector(x, y, z).extend(1.0);
    Ok(())
}

#[command("glScale{f,d}", listed)]
fn scale<T: Scalar>(cx: &mut Context, x: T, y: T, z: T) -> Result {
    let top = &mut cx.state.matrix_stack_mut()?.top;
    top.x_axis *= x.to_f32();
    top.y_axis *= y.to_f32();
    top.z_axis *= z.to_f32();
    Ok(())
}

#[command("glRotate{f,d}", listed)]
fn rotate<T: Scalar>(cx: &mut Context, degrees: T, x: T, y: T, z: T) -> Result {
    // Programs do pass a zero axis, and drivers then leave the matrix alone.
    let axis = Vec3A::from(vector(x, y, z));
    if !axis.length_squared().is_normal() {
        return cx.state.matrix_stack().map(drop);
    }
    let axis = axis * axis.length_recip();
    let (sin, cos) = degrees.to_f32().to_radians().sin_cos();
    let top = &mut cx.state.matrix_stack_mut()?.top;
    // Rodrigues' formula, applied to the matrix's own columns.
    let (along, across) = (top.x_axis * axis.x + top.y_axis * axis.y + top.z_axis * axis.z, axis * sin);
    let (along, [x, y, z]) = (along * (1.0 - cos), [top.x_axis, top.y_axis, top.z_axis]);
    top.x_axis = x * cos + along * axis.x + (y * across.z - z * across.y);
    top.y_axis = y * cos + along * axis.y + (z * across.x - x * across.z);
    top.z_axis = z * cos + along * axis.z + (x * across.y - y * across.x);
    Ok(())
}

#[command("glOrtho", listed)]
fn ortho(cx: &mut Context, left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64) -> Result {
    ensure!(left != right && bottom != top && near != far, InvalidValue, "the volume is flat");
    multiply(cx, DMat4::orthographic_rh_gl(left, right, bottom, top, near, far).as_mat4())
}

#[command("glFrustum", listed)]
fn frustum(cx: &mut Context, left: f64, right: f64, bottom: f64, top: f64, near: f64, far: f64) -> Result {
    ensure!(left != right && bottom != top && near != far, InvalidValue, "the volume is flat");
    ensure!(near > 0.0 && far > 0.0, InvalidValue, "near and far must be positive");
    let size = DVec3::new(right - left, top - bottom, far - near);
    let shear = (DVec3::new(right + left, top + bottom, -far - near) / size).extend(-1.0);
    let scale = 2.0 * near / size;
    multiply(
        cx,
        DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, shear, DVec4::NEG_Z * scale.z * far).as_mat4(),
    )
}

#[derive(Clone, Copy)]
struct ClipPlane(usize);

impl Arg for ClipPlane {
    type Raw = u32;

    unsafe fn from_raw(name: u32) -> Result<Self> {
        numbered("clip plane", name, gl::CLIP_PLANE0, CLIP_PLANES).map(Self)
    }
}

/// Carries a plane from object space into eye space.
pub fn eye_plane(cx: &Context, plane: Vec4) -> Vec4 {
    inverse(cx.state.modelview()).transpose() * plane
}

#[command("glClipPlane", listed)]
fn clip_plane(cx: &mut Context, plane: ClipPlane, equation: [f64; 4]) {
    cx.state.transform_mut().clip_planes[plane.0] = eye_plane(cx, vec4(equation).into());
}

#[command("glGetClipPlane")]
fn get_clip_plane(cx: &mut Context, plane: ClipPlane, out: Out<f64>) {
    out.reply(cx.state.transform().clip_planes[plane.0]);
}

#[command("glClipControl", listed)]
fn clip_control(cx: &mut Context, origin: ClipOrigin, depth: DepthMode) {
    let transform = cx.state.transform_mut();
    (transform.origin, transform.depth) = (origin, depth);
}

#[command("glViewport", listed)]
fn viewport(cx: &mut Context, x: i32, y: i32, width: Count, height: Count) {
    let [width, height] = [width, height].map(|side| (side.0 as u32).min(cx.device.capabilities().limits.target_size));
    cx.state.set(|state| &mut state.viewport_mut().rect, Rect { x, y, width, height });
    // A program answers a resize with this call, and expects the next frame to fit.
    cx.follow_windows();
}

#[command("glDepthRange", listed)]
fn depth_range(cx: &mut Context, near: f64, far: f64) {
    cx.state.viewport_mut().depth = [near, far].map(|depth| depth.clamp(0.0, 1.0));
}

#[command("glDepthRangef", listed)]
fn depth_range_single(cx: &mut Context, near: f32, far: f32) {
    depth_range(cx, near.into(), far.into());
}
