//! Specifying the conventional vertex arrays.

use translator::Slot;
use translator::limits::TEXTURE_COORDS;

use crate::api::Profile;
use crate::commands::prelude::*;
use crate::state::ArrayType::{self, *};
use crate::state::{ArrayFormat, COLOR_SLOTS};

/// What one kind of array accepts.
pub(super) struct Rules {
    pub counts: std::ops::RangeInclusive<i32>,
    pub types: &'static [ArrayType],
    pub normalized: bool,
}

const COORDINATE_TYPES: &[ArrayType] = &[Float, Short, Int, Double, Half, Packed, UnsignedPacked];
pub(super) const COLOR_TYPES: &[ArrayType] =
    &[Float, UnsignedByte, Byte, Short, UnsignedShort, Int, UnsignedInt, Double, Half, Packed, UnsignedPacked];

impl Rules {
    const COLOR: Self = Self { counts: 3..=4, types: COLOR_TYPES, normalized: true };

    #[inline(always)]
    pub fn format(&self, count: i32, ty: ArrayType) -> Result<ArrayFormat> {
        if !self.types.contains(&ty) {
            return Err(Error::invalid_enum("type for this array", ty.to_gl()));
        }
        let bgra = count == gl::BGRA as i32 && self.types == COLOR_TYPES;
        ensure!(bgra || self.counts.contains(&count), InvalidValue, "this array cannot have that size");
        let may_be_bgra = (ty == UnsignedByte || ty.is_packed()) && self.normalized;
        ensure!(!bgra || may_be_bgra, InvalidOperation, "GL_BGRA needs normalised bytes or a packed type");
        ensure!(!ty.is_packed() || count >= *self.counts.end(), InvalidOperation, "a packed type has four components");
        let count = if bgra { 4 } else { count as u8 };
        Ok(ArrayFormat { ty, count, normalized: self.normalized, bgra, is_integer: false, lacks_zero: false })
    }
}

#[inline]
pub(super) fn set_array(cx: &mut Context, slot: Slot, format: ArrayFormat, stride: Count, pointer: usize) {
    let format = ArrayFormat { lacks_zero: format.ty == Packed && cx.api.signed_words_lack_zero(), ..format };
    let home = cx.home_of(slot).bit();
    let is_plain = if home & COLOR_SLOTS != 0 { format.is_unit_range() } else { format.count <= 2 };
    cx.state.note_unusual(if is_plain { 0 } else { home });
    let (arrays, stride) = (cx.state.arrays(), stride.0 as u32);
    let old = &arrays.bound.arrays[slot.index()];
    let same_buffer = old.buffer == arrays.array_buffer;
    // Programs set the same arrays again for each object.
    if same_buffer && (old.format, old.stride, old.pointer) == (format, stride, pointer) {
        return;
    }
    let arrays = cx.state.arrays_mut();
    let array = &mut arrays.bound.arrays[slot.index()];
    (array.format, array.stride, array.pointer) = (format, stride, pointer);
    if !same_buffer {
        array.buffer.clone_from(&arrays.array_buffer);
    }
}

#[command("glVertexPointer")]
fn vertex_pointer(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    let format = Rules { counts: 2..=4, types: COORDINATE_TYPES, normalized: false }.format(count, ty)?;
    set_array(cx, Slot::POSITION, format, stride, pointer);
    Ok(())
}

#[command("glNormalPointer")]
fn normal_pointer(cx: &mut Context, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    let format = Rules {
        counts: 3..=3,
        types: &[Float, Byte, Short, Int, Double, Half, Packed, UnsignedPacked],
        normalized: true,
    }
    .format(3, ty)?;
    set_array(cx, Slot::NORMAL, format, stride, pointer);
    Ok(())
}

#[command("glColorPointer")]
fn color_pointer(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    set_array(cx, Slot::COLOR, Rules::COLOR.format(count, ty)?, stride, pointer);
    Ok(())
}

#[command("glSecondaryColorPointer")]
fn secondary_color_pointer(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    set_array(cx, Slot::SECONDARY_COLOR, Rules::COLOR.format(count, ty)?, stride, pointer);
    Ok(())
}

#[command("glTexCoordPointer")]
fn tex_coord_pointer(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    let format = Rules { counts: 1..=4, types: COORDINATE_TYPES, normalized: false }.format(count, ty)?;
    set_array(cx, Slot::tex_coord(cx.state.arrays().active_unit), format, stride, pointer);
    Ok(())
}

#[command("glFogCoordPointer")]
fn fog_coord_pointer(cx: &mut Context, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    let format = Rules { counts: 1..=1, types: &[Float, Double, Half], normalized: false }.format(1, ty)?;
    set_array(cx, Slot::FOG_COORD, format, stride, pointer);
    Ok(())
}

#[command("glIndexPointer")]
fn index_pointer(cx: &mut Context, ty: ArrayType, stride: Count, pointer: usize) -> Result {
    let format =
        Rules { counts: 1..=1, types: &[UnsignedByte, Short, Int, Float, Double], normalized: false }.format(1, ty)?;
    set_array(cx, Slot::INDEX, format, stride, pointer);
    Ok(())
}

#[command("glEdgeFlagPointer")]
fn edge_flag_pointer(cx: &mut Context, stride: Count, pointer: usize) {
    set_array(cx, Slot::EDGE_FLAG, ArrayFormat { ty: UnsignedByte, ..ArrayFormat::floats(1) }, stride, pointer);
}

// `EXT_vertex_array` has a count of elements as well, which is only a hint.

#[command("glVertexPointerEXT")]
fn vertex_pointer_ext(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, _: Count, pointer: usize) -> Result {
    vertex_pointer(cx, count, ty, stride, pointer)
}

#[command("glNormalPointerEXT")]
fn normal_pointer_ext(cx: &mut Context, ty: ArrayType, stride: Count, _: Count, pointer: usize) -> Result {
    normal_pointer(cx, ty, stride, pointer)
}

#[command("glColorPointerEXT")]
fn color_pointer_ext(cx: &mut Context, count: i32, ty: ArrayType, stride: Count, _: Count, pointer: usize) -> Result {
    color_pointer(cx, count, ty, stride, pointer)
}

#[command("glTexCoordPointerEXT")]
fn tex_coord_pointer_ext(
    cx: &mut Context,
    count: i32,
    ty: ArrayType,
    stride: Count,
    _: Count,
    pointer: usize,
) -> Result {
    tex_coord_pointer(cx, count, ty, stride, pointer)
}

#[command("glIndexPointerEXT")]
fn index_pointer_ext(cx: &mut Context, ty: ArrayType, stride: Count, _: Count, pointer: usize) -> Result {
    index_pointer(cx, ty, stride, pointer)
}

#[command("glEdgeFlagPointerEXT")]
fn edge_flag_pointer_ext(cx: &mut Context, stride: Count, _: Count, pointer: usize) {
    edge_flag_pointer(cx, stride, pointer);
}

#[command("glInterleavedArrays")]
fn interleaved_arrays(cx: &mut Context, layout: u32, stride: Count, pointer: usize) -> Result {
    const RGBA8: Option<ArrayFormat> =
        Some(ArrayFormat { ty: UnsignedByte, normalized: true, ..ArrayFormat::floats(4) });
    let floats = |count| Some(ArrayFormat::floats(count));
    let formats = match layout {
        gl::V2F => [None, None, None, floats(2)],
        gl::V3F => [None, None, None, floats(3)],
        gl::C4UB_V2F => [None, RGBA8, None, floats(2)],
        gl::C4UB_V3F => [None, RGBA8, None, floats(3)],
        gl::C3F_V3F => [None, floats(3), None, floats(3)],
        gl::N3F_V3F => [None, None, floats(3), floats(3)],
        gl::C4F_N3F_V3F => [None, floats(4), floats(3), floats(3)],
        gl::T2F_V3F => [floats(2), None, None, floats(3)],
        gl::T4F_V4F => [floats(4), None, None, floats(4)],
        gl::T2F_C4UB_V3F => [floats(2), RGBA8, None, floats(3)],
        gl::T2F_C3F_V3F => [floats(2), floats(3), None, floats(3)],
        gl::T2F_N3F_V3F => [floats(2), None, floats(3), floats(3)],
        gl::T2F_C4F_N3F_V3F => [floats(2), floats(4), floats(3), floats(3)],
        gl::T4F_C4F_N3F_V4F => [floats(4), floats(4), floats(3), floats(4)],
        _ => return Err(Error::invalid_enum("interleaved layout", layout)),
    };
    let stride = if stride.0 == 0 { Count(formats.iter().flatten().map(|format| format.size()).sum()) } else { stride };
    for slot in [Slot::EDGE_FLAG, Slot::INDEX, Slot::SECONDARY_COLOR, Slot::FOG_COORD] {
        turn_array(cx, slot, false);
    }
    let slots = [Slot::tex_coord(cx.state.arrays().active_unit), Slot::COLOR, Slot::NORMAL, Slot::POSITION];
    let mut pointer = pointer;
    for (slot, format) in slots.into_iter().zip(formats) {
        turn_array(cx, slot, format.is_some());
        if let Some(format) = format {
            set_array(cx, slot, format, stride, pointer);
            pointer = pointer.wrapping_add(format.size());
        }
    }
    Ok(())
}

#[command("glClientActiveTexture")]
fn client_active_texture(cx: &mut Context, unit: u32) -> Result {
    let index = numbered("set of texture coordinates", unit, gl::TEXTURE0, TEXTURE_COORDS)?;
    *cx.state.client_unit_mut() = index;
    Ok(())
}

/// The array that a name of `glEnableClientState` stands for.
pub fn client_switch_slot(cx: &Context, name: u32) -> Option<Slot> {
    Some(match name {
        _ if cx.api.row.profile != Profile::Compatibility => return None,
        gl::VERTEX_ARRAY => Slot::POSITION,
        gl::NORMAL_ARRAY => Slot::NORMAL,
        gl::COLOR_ARRAY => Slot::COLOR,
        gl::SECONDARY_COLOR_ARRAY => Slot::SECONDARY_COLOR,
        gl::TEXTURE_COORD_ARRAY => Slot::tex_coord(cx.state.arrays().active_unit),
        gl::FOG_COORD_ARRAY => Slot::FOG_COORD,
        gl::INDEX_ARRAY => Slot::INDEX,
        gl::EDGE_FLAG_ARRAY => Slot::EDGE_FLAG,
        _ => return None,
    })
}

pub(super) fn turn_array(cx: &mut Context, slot: Slot, on: bool) {
    if (cx.state.arrays().bound.enabled & slot.bit() != 0) != on {
        cx.state.arrays_mut().bound.enabled ^= slot.bit();
    }
}

pub fn turn_client_state(cx: &mut Context, name: u32, on: bool) -> Result {
    match client_switch_slot(cx, name) {
        Some(slot) => turn_array(cx, slot, on),
        None if matches!(name, gl::PRIMITIVE_RESTART | gl::PRIMITIVE_RESTART_NV) => cx.state.arrays_mut().restart = on,
        None if name == gl::PRIMITIVE_RESTART_FIXED_INDEX => cx.state.arrays_mut().restarts_at_greatest = on,
        None => return Err(Error::invalid_enum("capability", name)),
    }
    Ok(())
}

#[command("glEnableClientState")]
fn enable_client_state(cx: &mut Context, name: u32) -> Result {
    turn_client_state(cx, name, true)
}

#[command("glDisableClientState")]
fn disable_client_state(cx: &mut Context, name: u32) -> Result {
    turn_client_state(cx, name, false)
}

#[command("glPrimitiveRestartIndex", "glPrimitiveRestartIndexNV")]
fn primitive_restart_index(cx: &mut Context, index: u32) {
    cx.state.arrays_mut().restart_index = index;
}

/// Locking promises that the arrays will not change. Reading them afresh at each draw is then just as right.
#[command("glLockArraysEXT")]
fn lock_arrays(cx: &mut Context, first: Count, count: Count) -> Result {
    ensure!(count.0 > 0, InvalidValue, "the count is zero");
    ensure!(cx.state.arrays().locked[1] == 0, InvalidOperation, "the arrays are already locked");
    *cx.state.locked_range_mut() = [first.0 as u32, count.0 as u32];
    Ok(())
}

#[command("glUnlockArraysEXT")]
fn unlock_arrays(cx: &mut Context) -> Result {
    ensure!(cx.state.arrays().locked[1] != 0, InvalidOperation, "the arrays are not locked");
    *cx.state.locked_range_mut() = [0; 2];
    Ok(())
}
