//! The arrays of generic attributes, and vertex array objects.

use std::ffi::c_void;

use translator::Slot;
use translator::limits::VERTEX_ATTRIBUTES;

use super::arrays::{COLOR_TYPES, Rules, set_array, turn_array};
use crate::api::Profile;
use crate::commands::prelude::*;
use crate::objects::Buffer;
use crate::state::ArrayType::{self, *};
use crate::state::{ArrayFormat, GENERIC_ZERO_SLOT};

/// A generic attribute's index, as the slot of its array.
#[derive(Clone, Copy)]
pub struct GenericArray(Slot);

impl Arg for GenericArray {
    type Raw = u32;

    unsafe fn from_raw(index: u32) -> Result<Self> {
        Self::new(index)
    }
}

impl GenericArray {
    #[inline]
    pub fn new(index: u32) -> Result<Self> {
        ensure!((index as usize) < VERTEX_ATTRIBUTES, InvalidValue, "the attribute index is too large");
        Ok(Self(Slot::from_index(GENERIC_ZERO_SLOT.index() + index as usize)))
    }
}

/// The core profile has no default vertex array, though drivers let programs use one.
#[inline]
pub(super) fn check_vertex_array(cx: &Context) -> Result {
    ensure!(
        cx.state.arrays().bound.name != 0 || !cx.api.is_strictly_core(),
        InvalidOperation,
        "no vertex array is bound"
    );
    Ok(())
}

#[inline]
fn set_generic(cx: &mut Context, array: GenericArray, format: ArrayFormat, stride: Count, pointer: usize) -> Result {
    check_vertex_array(cx)?;
    let is_in_buffer = cx.state.arrays().array_buffer.is_some() || pointer == 0;
    let needs_buffer = || cx.api.is_strictly_core() || (cx.api.is_strictly_es() && cx.state.arrays().bound.name != 0);
    ensure!(is_in_buffer || !needs_buffer(), InvalidOperation, "no array buffer is bound");
    set_array(cx, array.0, format, stride, pointer);
    Ok(())
}

#[command("glVertexAttribPointer")]
fn vertex_attrib_pointer(
    cx: &mut Context,
    array: GenericArray,
    count: i32,
    ty: u32,
    normalized: bool,
    stride: Count,
    pointer: usize,
) -> Result {
    let ty = if ty == gl::HALF_FLOAT_OES && cx.api.is_es() { Half } else { ArrayType::from_gl(ty)? };
    ensure!(count <= 4 || !cx.api.is_strictly_es(), InvalidValue, "this array cannot have that size");
    let types = if ty == Fixed { &[Fixed] } else { COLOR_TYPES };
    set_generic(cx, array, Rules { counts: 1..=4, types, normalized }.format(count, ty)?, stride, pointer)
}

#[command("glVertexAttribIPointer")]
fn integer_attrib_pointer(
    cx: &mut Context,
    array: GenericArray,
    count: i32,
    ty: ArrayType,
    stride: Count,
    pointer: usize,
) -> Result {
    let types = &[Int, UnsignedInt, Short, UnsignedShort, Byte, UnsignedByte];
    let format = Rules { counts: 1..=4, types, normalized: false }.format(count, ty)?;
    set_generic(cx, array, ArrayFormat { is_integer: true, ..format }, stride, pointer)
}

#[command("glEnableVertexAttribArray")]
fn enable_vertex_attrib_array(cx: &mut Context, array: GenericArray) -> Result {
    check_vertex_array(cx).map(|()| turn_array(cx, array.0, true))
}

#[command("glDisableVertexAttribArray")]
fn disable_vertex_attrib_array(cx: &mut Context, array: GenericArray) -> Result {
    check_vertex_array(cx).map(|()| turn_array(cx, array.0, false))
}

#[command("glVertexAttribDivisor")]
fn vertex_attrib_divisor(cx: &mut Context, array: GenericArray, divisor: u32) -> Result {
    check_vertex_array(cx).map(|()| cx.state.arrays_mut().bound.arrays[array.0.index()].divisor = divisor)
}

/// `as_current` reads the bits of a current value.
fn attribute_value(
    cx: &Context,
    GenericArray(slot): GenericArray,
    name: u32,
    as_current: fn([f32; 4]) -> Value,
) -> Result<Value> {
    let arrays = &cx.state.arrays().bound;
    let array = &arrays.arrays[slot.index()];
    Ok(match name {
        gl::VERTEX_ATTRIB_ARRAY_ENABLED => Value::from(arrays.enabled & slot.bit() != 0),
        gl::VERTEX_ATTRIB_ARRAY_SIZE => array.format.reported_count().into(),
        gl::VERTEX_ATTRIB_ARRAY_STRIDE => array.stride.into(),
        gl::VERTEX_ATTRIB_ARRAY_TYPE if array.format.ty == Half && !cx.api.available.has_enum(gl::HALF_FLOAT) => {
            gl::HALF_FLOAT_OES.into()
        }
        gl::VERTEX_ATTRIB_ARRAY_TYPE => array.format.ty.into(),
        gl::VERTEX_ATTRIB_ARRAY_NORMALIZED => array.format.normalized.into(),
        gl::VERTEX_ATTRIB_ARRAY_INTEGER => array.format.is_integer.into(),
        gl::VERTEX_ATTRIB_ARRAY_DIVISOR => array.divisor.into(),
        gl::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING => Buffer::name_of(&array.buffer).into(),
        gl::CURRENT_VERTEX_ATTRIB => {
            let is_zero = slot == GENERIC_ZERO_SLOT;
            let is_position = is_zero && cx.api.row.profile == Profile::Compatibility;
            ensure!(!is_position, InvalidOperation, "attribute 0 has no current value");
            as_current(cx.state.current().attributes[if is_zero { Slot::POSITION } else { cx.home_of(slot) }.index()])
        }
        _ => return Err(Error::invalid_enum("attribute property", name)),
    })
}

#[command("glGetVertexAttrib{i,f,d}v")]
pub fn get_vertex_attrib<T: Queried>(cx: &mut Context, array: GenericArray, name: u32, out: Out<T>) -> Result {
    attribute_value(cx, array, name, Value::from).map(|value| out.reply(value))
}

#[command("glGetVertexAttribIiv")]
fn get_signed_attrib(cx: &mut Context, array: GenericArray, name: u32, out: Out<i32>) -> Result {
    attribute_value(cx, array, name, |bits| bytemuck::cast::<_, [i32; 4]>(bits).into()).map(|value| out.reply(value))
}

#[command("glGetVertexAttribIuiv")]
fn get_unsigned_attrib(cx: &mut Context, array: GenericArray, name: u32, out: Out<u32>) -> Result {
    attribute_value(cx, array, name, |bits| bits.map(f32::to_bits).into()).map(|value| out.reply(value))
}

#[command("glGetVertexAttribPointerv")]
pub fn get_vertex_attrib_pointer(cx: &mut Context, array: GenericArray, name: u32, out: Out<*mut c_void>) -> Result {
    if name != gl::VERTEX_ATTRIB_ARRAY_POINTER {
        return Err(Error::invalid_enum("attribute pointer", name));
    }
    out.set(cx.state.arrays().bound.arrays[array.0.index()].pointer as *mut c_void);
    Ok(())
}

#[command("glGenVertexArrays")]
fn gen_vertex_arrays(cx: &mut Context, count: Count, names: Out<u32>) -> Result {
    names.fill(cx.vertex_arrays.0.reserve(count.0)?);
    Ok(())
}

#[command("glBindVertexArray")]
pub(super) fn bind_vertex_array(cx: &mut Context, name: u32) -> Result {
    cx.vertex_arrays.bind(&mut cx.state, name)
}

#[command("glDeleteVertexArrays")]
fn delete_vertex_arrays(cx: &mut Context, count: Count, names: In<u32>) -> Result {
    for &name in names.read(count.0)?.iter().filter(|&&name| name != 0) {
        if cx.state.arrays().bound.name == name {
            bind_vertex_array(cx, 0)?;
        }
        cx.vertex_arrays.0.remove(name);
    }
    Ok(())
}

#[command("glIsVertexArray")]
fn is_vertex_array(cx: &mut Context, name: u32) -> bool {
    name != 0 && (cx.state.arrays().bound.name == name || cx.vertex_arrays.0.get(name).is_some())
}
