//! The numbers of a program's attributes, uniforms and colours: choosing them before a link, and asking afterwards.

use std::ffi::c_char;

use translator::limits::VERTEX_ATTRIBUTES;
use translator::{ColorPlace, Program};

use crate::commands::prelude::*;
use crate::objects::shader_limits;

fn own_name(name: In<c_char>) -> Result<String> {
    let name = String::from_utf8_lossy(name.text(-1)?);
    ensure!(!name.starts_with("gl_"), InvalidOperation, "names that start with gl_ are reserved");
    Ok(name.into_owned())
}

#[command("glBindAttribLocation")]
fn bind_attrib_location(cx: &mut Context, program: u32, index: u32, name: In<c_char>) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let (program, name) = (objects.program(program)?, own_name(name)?);
    ensure!((index as usize) < VERTEX_ATTRIBUTES, InvalidValue, "the index is not below GL_MAX_VERTEX_ATTRIBS");
    program.bindings.attributes.insert(name, index);
    Ok(())
}

#[command("glBindFragDataLocation")]
fn bind_color(cx: &mut Context, program: u32, location: u32, name: In<c_char>) -> Result {
    bind_indexed_color(cx, program, location, 0, name)
}

#[command("glBindFragDataLocationIndexed")]
fn bind_indexed_color(cx: &mut Context, program: u32, location: u32, index: u32, name: In<c_char>) -> Result {
    let (mut objects, limits) = (cx.shared.glsl.lock(), shader_limits(cx.device.capabilities()));
    let (program, name) = (objects.program(program)?, own_name(name)?);
    ensure!(index <= 1, InvalidValue, "the index is neither 0 nor 1");
    let buffers = if index == 0 { limits.draw_buffers } else { limits.has_second_source.into() };
    ensure!((location as usize) < buffers, InvalidValue, "there is no such draw buffer for this index");
    program.bindings.colors.insert(name, ColorPlace { location, index });
    Ok(())
}

#[command("glGetFragDataLocation")]
fn get_color_location(cx: &mut Context, program: u32, name: In<c_char>) -> Result<Location> {
    locate(cx, program, name, |program, name| Some(program.color_place(name)?.location))
}

#[command("glGetFragDataIndex")]
fn get_color_index(cx: &mut Context, program: u32, name: In<c_char>) -> Result<Location> {
    locate(cx, program, name, |program, name| Some(program.color_place(name)?.index))
}

#[command("glGetUniformLocation")]
fn get_uniform_location(cx: &mut Context, program: u32, name: In<c_char>) -> Result<Location> {
    locate(cx, program, name, Program::uniform_location)
}

#[command("glGetAttribLocation")]
fn get_attrib_location(cx: &mut Context, program: u32, name: In<c_char>) -> Result<Location> {
    locate(cx, program, name, Program::attribute_location)
}

/// A location, which is -1 to C where there is none.
struct Location(Option<u32>);

impl Returned for Location {
    type Raw = i32;
    const ON_ERROR: i32 = -1;

    fn into_raw(self) -> i32 {
        self.0.map_or(-1, u32::cast_signed)
    }
}

fn locate(cx: &Context, program: u32, name: In<c_char>, find: fn(&Program, &str) -> Option<u32>) -> Result<Location> {
    let mut objects = cx.shared.glsl.lock();
    let program = &objects.program(program)?.linked()?.program;
    Ok(Location(str::from_utf8(name.text(-1)?).ok().and_then(|name| find(program, name))))
}
