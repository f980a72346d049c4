//! The switches and queries of a vertex array object that is named.

use std::ffi::c_void;

use super::Selector;
use super::indexed::{self, Indexed};
use super::selectors::VertexArray;
use crate::commands::get;
use crate::commands::prelude::*;
use crate::commands::vertices::generic_arrays::{GenericArray, get_vertex_attrib, get_vertex_attrib_pointer};
use crate::commands::vertices::turn_client_state;

/// A unit's name stands for its array of texture coordinates.
fn turn(cx: &mut Context, object: u32, name: u32, on: bool) -> Result {
    VertexArray(object).around(cx, |cx| match name {
        gl::TEXTURE0..=gl::TEXTURE7 => indexed::turn_coordinates(cx, gl::TEXTURE_COORD_ARRAY, name - gl::TEXTURE0, on),
        _ => turn_client_state(cx, name, on),
    })
}

#[command("glEnableVertexArrayEXT")]
fn enable(cx: &mut Context, object: u32, name: u32) -> Result {
    turn(cx, object, name, true)
}

#[command("glDisableVertexArrayEXT")]
fn disable(cx: &mut Context, object: u32, name: u32) -> Result {
    turn(cx, object, name, false)
}

fn is_pointer(name: u32) -> bool {
    matches!(
        name,
        gl::VERTEX_ARRAY_POINTER
            ..=gl::EDGE_FLAG_ARRAY_POINTER | gl::FOG_COORD_ARRAY_POINTER | gl::SECONDARY_COLOR_ARRAY_POINTER
    )
}

#[command("glGetVertexArrayIntegervEXT")]
fn get_integer(cx: &mut Context, object: u32, name: u32, out: Out<i32>) -> Result {
    VertexArray(object).around(cx, |cx| match name {
        _ if is_pointer(name) => get::pointer(cx, name).map(|address| out.set(address as i32)),
        gl::VERTEX_ARRAY..=gl::EDGE_FLAG_ARRAY_COUNT_EXT
        | gl::FOG_COORD_ARRAY_TYPE..=gl::FOG_COORD_ARRAY
        | gl::SECONDARY_COLOR_ARRAY_SIZE..=gl::SECONDARY_COLOR_ARRAY
        | gl::ARRAY_BUFFER_BINDING..=gl::FOG_COORD_ARRAY_BUFFER_BINDING
        | gl::CLIENT_ACTIVE_TEXTURE => get::get(cx, name, out),
        _ => Err(Error::invalid_enum("vertex array property", name)),
    })
}

#[command("glGetVertexArrayPointervEXT")]
fn get_pointer(cx: &mut Context, object: u32, name: u32, out: Out<*mut c_void>) -> Result {
    ensure!(is_pointer(name), InvalidEnum, "that is no array's pointer");
    VertexArray(object).around(cx, |cx| get::get_pointer(cx, name, out))
}

#[command("glGetVertexArrayIntegeri_vEXT")]
fn get_indexed_integer(cx: &mut Context, object: u32, index: u32, name: u32, out: Out<i32>) -> Result {
    VertexArray(object).around(cx, |cx| match Indexed::of(cx, name) {
        Some(units @ Indexed::ClientUnits) => units.value(cx, name, index).map(|value| out.reply(value)),
        _ if name == gl::CURRENT_VERTEX_ATTRIB => Err(Error::invalid_enum("vertex array property", name)),
        _ => get_vertex_attrib(cx, GenericArray::new(index)?, name, out),
    })
}

#[command("glGetVertexArrayPointeri_vEXT")]
fn get_indexed_pointer(cx: &mut Context, object: u32, index: u32, name: u32, out: Out<*mut c_void>) -> Result {
    VertexArray(object).around(cx, |cx| match name {
        gl::VERTEX_ATTRIB_ARRAY_POINTER => get_vertex_attrib_pointer(cx, GenericArray::new(index)?, name, out),
        _ => indexed::get_pointer(cx, name, index, out),
    })
}
