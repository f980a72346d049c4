//! Solids in vertex array objects, and the shaders that light them.

use std::ptr::{null, without_provenance};

use anyhow::Result;
use client::api::*;
use client::objects::{buffer, generate, uniform_location, use_program};
use glam::{Mat4, Quat, Vec3, Vec4};

use crate::common::*;
use crate::solids::{STRIDE, Solid};

/// What a thing's shader knows of it. It has the layout of two `std140` members.
pub type Placement = [Vec4; 5];

pub fn placement(cell: &Cell, frame: u32) -> Placement {
    let rotation = Quat::from_axis_angle(AXIS, degrees(cell, frame).to_radians());
    let model = Mat4::from_scale_rotation_translation(Vec3::splat(0.6 * cell.size), rotation, cell.centre.extend(0.0));
    [model.x_axis, model.y_axis, model.z_axis, model.w_axis, Vec3::from(cell.color).extend(1.0)]
}

pub struct Mesh {
    array: u32,
    indices: i32,
}

impl Mesh {
    /// Its vertex array object is left bound.
    pub fn new(solid: &Solid) -> Self {
        let array = generate(glGenVertexArrays);
        glBindVertexArray(array);
        buffer(GL_ARRAY_BUFFER, &solid.vertices, GL_STATIC_DRAW);
        buffer(GL_ELEMENT_ARRAY_BUFFER, &solid.indices, GL_STATIC_DRAW);
        float_attribute(0, 3, STRIDE, 0);
        float_attribute(1, 3, STRIDE, size_of::<Vec3>());
        Self { array, indices: solid.indices.len() as i32 }
    }

    pub fn bind(&self) {
        glBindVertexArray(self.array);
    }

    /// It must be bound.
    pub fn draw(&self) {
        // SAFETY: the indices are in the bound buffer.
        unsafe { glDrawElements(GL_TRIANGLES, self.indices, GL_UNSIGNED_SHORT, null()) };
    }

    /// It must be bound.
    pub fn draw_instances(&self, instances: usize) {
        // SAFETY: the indices are in the bound buffer.
        unsafe { glDrawElementsInstanced(GL_TRIANGLES, self.indices, GL_UNSIGNED_SHORT, null(), instances as i32) };
    }
}

/// Enables an attribute of floats in the bound buffer.
pub fn float_attribute(index: u32, size: i32, stride: i32, offset: usize) {
    // SAFETY: the pointer is an offset in the bound buffer.
    unsafe { glVertexAttribPointer(index, size, GL_FLOAT, GL_FALSE, stride, without_provenance(offset)) };
    glEnableVertexAttribArray(index);
}

/// Sets the program's `projection`, so that one unit is a pixel.
pub fn set_projection(program: u32) {
    let projection =
        Mat4::from_scale((2.0 / FRAME).extend(-1.0 / 200.0)) * Mat4::from_translation((-FRAME / 2.0).extend(0.0));
    // SAFETY: there is one matrix.
    unsafe { glUniformMatrix4fv(uniform_location(program, "projection"), 1, GL_FALSE, projection.as_ref().as_ptr()) };
}

pub const LIT: &str = "#version 330
    in vec3 facing;
    in vec4 albedo;
    out vec4 color;
    void main() { color = albedo * (0.3 + 0.7 * max(normalize(facing).z, 0.0)); }";

/// Uses a program that draws solids. `declarations` must declare `mat4 model` and `vec4 tint`.
pub fn use_solid_program(declarations: &str, fragment: &str) -> Result<u32> {
    let vertex = format!(
        "#version 330
        layout(location = 0) in vec3 position;
        layout(location = 1) in vec3 normal;
        uniform mat4 projection;
        {declarations}
        out vec3 facing;
        out vec4 albedo;
        void main() {{
            gl_Position = projection * (model * vec4(position, 1.0));
            facing = mat3(model) * normal;
            albedo = tint;
        }}"
    );
    let program = use_program(&vertex, fragment)?;
    set_projection(program);
    [GL_DEPTH_TEST, GL_CULL_FACE].into_iter().for_each(glEnable);
    Ok(program)
}

/// A program that takes each thing's placement from single uniforms, and what sets them.
pub fn use_placed_by_uniforms(fragment: &str) -> Result<(u32, impl Fn(&Placement) + use<>)> {
    let program = use_solid_program("uniform mat4 model; uniform vec4 tint;", fragment)?;
    let [model, tint] = ["model", "tint"].map(|name| uniform_location(program, name));
    // SAFETY: a placement is one matrix and then one vector.
    let place = move |placement: &Placement| unsafe {
        glUniformMatrix4fv(model, 1, GL_FALSE, placement.as_ptr().cast());
        glUniform4fv(tint, 1, placement[4].as_ref().as_ptr());
    };
    Ok((program, place))
}

/// Replaces the start of the buffer that is bound to `target`.
pub fn update<T>(target: u32, data: &[T]) {
    // SAFETY: the size is the slice's own.
    unsafe { glBufferSubData(target, 0, size_of_val(data) as isize, data.as_ptr().cast()) };
}
