//! The layout of a program's geometry stage: what it was linked with, and the parameters of ARB_geometry_shader4.

use translator::limits::GEOMETRY_VERTICES;
use translator::{GeometryLayout, Primitive};

use crate::commands::prelude::*;
use crate::objects::ProgramObject;

const INPUTS: [(u32, Primitive); 5] = [
    (gl::POINTS, Primitive::Point),
    (gl::LINES, Primitive::Line),
    (gl::LINES_ADJACENCY, Primitive::LineWithAdjacency),
    (gl::TRIANGLES, Primitive::Triangle),
    (gl::TRIANGLES_ADJACENCY, Primitive::TriangleWithAdjacency),
];

const OUTPUTS: [(u32, Primitive); 3] =
    [(gl::POINTS, Primitive::Point), (gl::LINE_STRIP, Primitive::Line), (gl::TRIANGLE_STRIP, Primitive::Triangle)];

/// The rows of `glProgramParameteri` that concern it.
pub fn set_parameter(layout: &mut GeometryLayout, parameter: u32, value: u32) -> Result {
    let named = |table: &[(u32, Primitive)]| {
        let row = table.iter().find(|row| row.0 == value);
        row.map(|row| row.1).ok_or(Error::invalid_value("a geometry shader cannot have that type of primitive"))
    };
    match parameter {
        gl::GEOMETRY_INPUT_TYPE_ARB => layout.input = named(&INPUTS)?,
        gl::GEOMETRY_OUTPUT_TYPE_ARB => layout.output = named(&OUTPUTS)?,
        gl::GEOMETRY_VERTICES_OUT_ARB => {
            ensure!(value as usize <= GEOMETRY_VERTICES, InvalidValue, "the number of vertices is out of range");
            layout.max_vertices = value;
        }
        _ => return Err(Error::invalid_enum("program parameter", parameter)),
    }
    Ok(())
}

/// The rows of `glGetProgram` that concern it. The extension's give what was last set, and OpenGL 3.2's what was linked.
pub fn parameter(program: &ProgramObject, parameter: u32) -> Result<Value> {
    let linked = || program.linked()?.geometry.ok_or(Error::invalid_operation("the program has no geometry shader"));
    let name =
        |table: &[(u32, Primitive)], primitive| table.iter().find(|row| row.1 == primitive).map_or(0, |row| row.0);
    let set = program.bindings.geometry;
    Ok(match parameter {
        gl::GEOMETRY_VERTICES_OUT => linked()?.max_vertices,
        gl::GEOMETRY_INPUT_TYPE => name(&INPUTS, linked()?.input),
        gl::GEOMETRY_OUTPUT_TYPE => name(&OUTPUTS, linked()?.output),
        gl::GEOMETRY_VERTICES_OUT_ARB => set.max_vertices,
        gl::GEOMETRY_INPUT_TYPE_ARB => name(&INPUTS, set.input),
        gl::GEOMETRY_OUTPUT_TYPE_ARB => name(&OUTPUTS, set.output),
        _ => return Err(Error::invalid_enum("program parameter", parameter)),
    }
    .into())
}
