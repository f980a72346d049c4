//! The state of vertices, arrays, matrices, lighting and lists.

use std::ffi::c_void;

use translator::{Slot, limits};

use crate::commands::lists::ListMode;
use crate::commands::prelude::*;
use crate::context::{ATTRIBUTE_STACK_DEPTH, LIST_NESTING};
use crate::draw::NAME_STACK_DEPTH;
use crate::objects::{Buffer, MAP_ALIGNMENT};
use crate::state::{INDEX_SLOT, MATRIX_STACK_DEPTH, MAX_EVAL_ORDER, MAX_EXPONENT, PROGRAM_MATRICES};

/// Refuses the names that need texture coordinates, if the active unit has none.
pub fn check_active_unit(cx: &mut Context, name: u32) -> Result {
    match name {
        gl::CURRENT_TEXTURE_COORDS
        | gl::CURRENT_RASTER_TEXTURE_COORDS
        | gl::TEXTURE_MATRIX
        | gl::TRANSPOSE_TEXTURE_MATRIX
        | gl::TEXTURE_STACK_DEPTH => cx.state.coordinate_unit().map(drop),
        gl::CURRENT_MATRIX_ARB | gl::TRANSPOSE_CURRENT_MATRIX_ARB | gl::CURRENT_MATRIX_STACK_DEPTH_ARB => {
            cx.state.matrix_stack().map(drop)
        }
        _ => Ok(()),
    }
}

pub fn current(cx: &mut Context, name: u32) -> Option<Value> {
    let (attribute, raster) = (|slot: Slot| cx.state.current().attributes[slot.index()], cx.state.raster_position());
    Some(match name {
        gl::CURRENT_COLOR => Normalized(attribute(Slot::COLOR)).into(),
        gl::CURRENT_SECONDARY_COLOR => Normalized(attribute(Slot::SECONDARY_COLOR)).into(),
        gl::CURRENT_NORMAL => Normalized(glam::Vec3::from_slice(&attribute(Slot::NORMAL))).into(),
        gl::CURRENT_TEXTURE_COORDS => attribute(Slot::tex_coord(cx.state.coordinate_unit().ok()?)).into(),
        gl::CURRENT_FOG_COORD => attribute(Slot::FOG_COORD)[0].into(),
        gl::CURRENT_INDEX => attribute(INDEX_SLOT)[0].into(),
        gl::EDGE_FLAG => (attribute(Slot::EDGE_FLAG)[0] != 0.0).into(),
        gl::CURRENT_RASTER_POSITION => raster.window.into(),
        gl::CURRENT_RASTER_POSITION_VALID => raster.valid.into(),
        gl::CURRENT_RASTER_DISTANCE => raster.distance.into(),
        gl::CURRENT_RASTER_COLOR => Normalized(raster.color).into(),
        gl::CURRENT_RASTER_SECONDARY_COLOR => Normalized(raster.secondary_color).into(),
        gl::CURRENT_RASTER_INDEX => raster.index.into(),
        gl::CURRENT_RASTER_TEXTURE_COORDS => raster.tex_coords[cx.state.coordinate_unit().ok()?].into(),
        _ => return None,
    })
}

pub fn transform(cx: &mut Context, name: u32) -> Option<Value> {
    let (matrices, lighting, viewport) = (cx.state.matrices(), cx.state.lighting(), cx.state.viewport());
    Some(match name {
        gl::MATRIX_MODE => (*cx.state.matrix_mode()).into(),
        gl::MODELVIEW_MATRIX => matrices.modelview.top.into(),
        gl::PROJECTION_MATRIX => matrices.projection.top.into(),
        gl::TEXTURE_MATRIX => matrices.texture[cx.state.coordinate_unit().ok()?].top.into(),
        gl::TRANSPOSE_MODELVIEW_MATRIX => matrices.modelview.top.transpose().into(),
        gl::TRANSPOSE_PROJECTION_MATRIX => matrices.projection.top.transpose().into(),
        gl::TRANSPOSE_TEXTURE_MATRIX => matrices.texture[cx.state.coordinate_unit().ok()?].top.transpose().into(),
        gl::MODELVIEW_STACK_DEPTH => matrices.modelview.depth().into(),
        gl::PROJECTION_STACK_DEPTH => matrices.projection.depth().into(),
        gl::TEXTURE_STACK_DEPTH => matrices.texture[cx.state.coordinate_unit().ok()?].depth().into(),
        gl::CURRENT_MATRIX_ARB => cx.state.matrix_stack().ok()?.top.into(),
        gl::TRANSPOSE_CURRENT_MATRIX_ARB => cx.state.matrix_stack().ok()?.top.transpose().into(),
        gl::CURRENT_MATRIX_STACK_DEPTH_ARB => cx.state.matrix_stack().ok()?.depth().into(),
        gl::VIEWPORT => super::rectangle(viewport.rect),
        gl::DEPTH_RANGE => Normalized(viewport.depth).into(),
        gl::SHADE_MODEL => lighting.shade_model.into(),
        gl::PROVOKING_VERTEX => lighting.provoking.into(),
        gl::QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION => true.into(),
        gl::COLOR_MATERIAL_FACE => lighting.color_material_faces.into(),
        gl::COLOR_MATERIAL_PARAMETER => lighting.color_material.into(),
        gl::LIGHT_MODEL_AMBIENT => Normalized(lighting.model_ambient).into(),
        gl::LIGHT_MODEL_LOCAL_VIEWER => lighting.local_viewer.into(),
        gl::LIGHT_MODEL_TWO_SIDE => lighting.two_side.into(),
        gl::LIGHT_MODEL_COLOR_CONTROL => lighting.color_control.into(),
        gl::CLAMP_VERTEX_COLOR => lighting.clamp_vertex_color.into(),
        _ => return None,
    })
}

/// The names of each conventional array's size, type, stride, buffer and pointer.
fn array_names(cx: &Context) -> [(Slot, [u32; 5]); 8] {
    use gl::*;
    /// Matches nothing.
    const ABSENT: u32 = 0;
    [
        (
            Slot::POSITION,
            [
                VERTEX_ARRAY_SIZE,
                VERTEX_ARRAY_TYPE,
                VERTEX_ARRAY_STRIDE,
                VERTEX_ARRAY_BUFFER_BINDING,
                VERTEX_ARRAY_POINTER,
            ],
        ),
        (
            Slot::NORMAL,
            [ABSENT, NORMAL_ARRAY_TYPE, NORMAL_ARRAY_STRIDE, NORMAL_ARRAY_BUFFER_BINDING, NORMAL_ARRAY_POINTER],
        ),
        (
            Slot::COLOR,
            [COLOR_ARRAY_SIZE, COLOR_ARRAY_TYPE, COLOR_ARRAY_STRIDE, COLOR_ARRAY_BUFFER_BINDING, COLOR_ARRAY_POINTER],
        ),
        (
            Slot::SECONDARY_COLOR,
            [
                SECONDARY_COLOR_ARRAY_SIZE,
                SECONDARY_COLOR_ARRAY_TYPE,
                SECONDARY_COLOR_ARRAY_STRIDE,
                SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
                SECONDARY_COLOR_ARRAY_POINTER,
            ],
        ),
        (
            Slot::tex_coord(cx.state.arrays().active_unit),
            [
                TEXTURE_COORD_ARRAY_SIZE,
                TEXTURE_COORD_ARRAY_TYPE,
                TEXTURE_COORD_ARRAY_STRIDE,
                TEXTURE_COORD_ARRAY_BUFFER_BINDING,
                TEXTURE_COORD_ARRAY_POINTER,
            ],
        ),
        (
            Slot::FOG_COORD,
            [
                ABSENT,
                FOG_COORD_ARRAY_TYPE,
                FOG_COORD_ARRAY_STRIDE,
                FOG_COORD_ARRAY_BUFFER_BINDING,
                FOG_COORD_ARRAY_POINTER,
            ],
        ),
        (INDEX_SLOT, [ABSENT, INDEX_ARRAY_TYPE, INDEX_ARRAY_STRIDE, INDEX_ARRAY_BUFFER_BINDING, INDEX_ARRAY_POINTER]),
        (
            Slot::EDGE_FLAG,
            [ABSENT, ABSENT, EDGE_FLAG_ARRAY_STRIDE, EDGE_FLAG_ARRAY_BUFFER_BINDING, EDGE_FLAG_ARRAY_POINTER],
        ),
    ]
}

/// The array that a name is about, and the name's place in [`array_names`].
fn array_property(cx: &Context, name: u32) -> Option<(&crate::state::Array, usize)> {
    let place = |names: [u32; 5]| names.iter().position(|&known| known == name && name != 0);
    array_names(cx)
        .into_iter()
        .find_map(|(slot, names)| Some((&cx.state.arrays().bound.arrays[slot.index()], place(names)?)))
}

pub fn arrays(cx: &mut Context, name: u32) -> Option<Value> {
    let (arrays, buffers) = (cx.state.arrays(), cx.state.transfer_buffers());
    Some(match name {
        gl::CLIENT_ACTIVE_TEXTURE => (gl::TEXTURE0 + arrays.active_unit as u32).into(),
        gl::VERTEX_ARRAY_BINDING => arrays.bound.name.into(),
        gl::ARRAY_BUFFER_BINDING => Buffer::name_of(&arrays.array_buffer).into(),
        gl::ELEMENT_ARRAY_BUFFER_BINDING => Buffer::name_of(&arrays.bound.elements).into(),
        gl::PIXEL_PACK_BUFFER_BINDING => Buffer::name_of(&buffers.pixel_pack).into(),
        gl::PIXEL_UNPACK_BUFFER_BINDING => Buffer::name_of(&buffers.pixel_unpack).into(),
        gl::COPY_READ_BUFFER => Buffer::name_of(&buffers.copy_read).into(),
        gl::COPY_WRITE_BUFFER => Buffer::name_of(&buffers.copy_write).into(),
        gl::PRIMITIVE_RESTART_INDEX_NV => arrays.restart_index.into(),
        gl::ARRAY_ELEMENT_LOCK_FIRST_EXT => arrays.locked[0].into(),
        gl::ARRAY_ELEMENT_LOCK_COUNT_EXT => arrays.locked[1].into(),
        gl::VERTEX_ARRAY_COUNT_EXT
        | gl::NORMAL_ARRAY_COUNT_EXT
        | gl::COLOR_ARRAY_COUNT_EXT
        | gl::INDEX_ARRAY_COUNT_EXT
        | gl::TEXTURE_COORD_ARRAY_COUNT_EXT
        | gl::EDGE_FLAG_ARRAY_COUNT_EXT => 0.into(),
        _ => match array_property(cx, name)? {
            (array, 0) => array.format.reported_count().into(),
            (array, 1) => array.format.ty.into(),
            (array, 2) => array.stride.into(),
            (array, 3) => Buffer::name_of(&array.buffer).into(),
            _ => return None,
        },
    })
}

#[command("glGetPointerv")]
fn get_pointer(cx: &mut Context, name: u32, out: Out<*mut c_void>) -> Result {
    let address = match (name, array_property(cx, name)) {
        (_, Some((array, 4))) => array.pointer,
        (gl::SELECTION_BUFFER_POINTER, _) => cx.renderer.cpu.selection().output.address(),
        (gl::FEEDBACK_BUFFER_POINTER, _) => cx.renderer.cpu.feedback().output.address(),
        (gl::DEBUG_CALLBACK_FUNCTION, _) => cx.errors.debug.callback.map_or(0, |callback| callback as usize),
        (gl::DEBUG_CALLBACK_USER_PARAM, _) => cx.errors.debug.user_parameter,
        _ => return Err(Error::invalid_enum("pointer name", name)),
    };
    out.set(address as *mut c_void);
    Ok(())
}

pub fn modes(cx: &mut Context, name: u32) -> Option<Value> {
    let (grids, cpu) = (cx.state.grids(), &cx.renderer.cpu);
    Some(match name {
        gl::LIST_BASE => (*cx.state.list_base()).into(),
        gl::LIST_INDEX => cx.compiler.as_ref().map_or(0, |compiler| compiler.name).into(),
        gl::LIST_MODE => match &cx.compiler {
            Some(compiler) if compiler.executes => ListMode::CompileAndExecute.into(),
            Some(_) => ListMode::Compile.into(),
            None => 0.into(),
        },
        gl::ATTRIB_STACK_DEPTH => cx.stacks.server.len().into(),
        gl::CLIENT_ATTRIB_STACK_DEPTH => cx.stacks.client.len().into(),
        gl::RENDER_MODE => (*cx.state.render_mode()).into(),
        gl::NAME_STACK_DEPTH => cpu.selection().names().len().into(),
        gl::SELECTION_BUFFER_SIZE => cpu.selection().output.size.into(),
        gl::FEEDBACK_BUFFER_SIZE => cpu.feedback().output.size.into(),
        gl::FEEDBACK_BUFFER_TYPE => cpu.feedback().ty.into(),
        gl::MAP1_GRID_DOMAIN => grids.curve.domain.into(),
        gl::MAP1_GRID_SEGMENTS => grids.curve.segments.into(),
        gl::MAP2_GRID_DOMAIN => Value::list(grids.patch.iter().flat_map(|axis| axis.domain)),
        gl::MAP2_GRID_SEGMENTS => grids.patch.map(|axis| axis.segments).into(),
        _ => return None,
    })
}

pub fn limits(_: &mut Context, name: u32) -> Option<Value> {
    Some(Value::from(match name {
        gl::MAX_LIGHTS => limits::LIGHTS,
        gl::MAX_CLIP_PLANES => limits::CLIP_PLANES,
        gl::MAX_TEXTURE_UNITS | gl::MAX_TEXTURE_COORDS => limits::TEXTURE_COORDS,
        gl::MAX_VERTEX_ATTRIBS => limits::VERTEX_ATTRIBUTES,
        gl::MAX_MODELVIEW_STACK_DEPTH
        | gl::MAX_PROJECTION_STACK_DEPTH
        | gl::MAX_TEXTURE_STACK_DEPTH
        | gl::MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB => MATRIX_STACK_DEPTH,
        gl::MAX_PROGRAM_MATRICES_ARB => PROGRAM_MATRICES,
        gl::MAX_ATTRIB_STACK_DEPTH | gl::MAX_CLIENT_ATTRIB_STACK_DEPTH => ATTRIBUTE_STACK_DEPTH,
        gl::MAX_NAME_STACK_DEPTH => NAME_STACK_DEPTH,
        gl::MAX_LIST_NESTING => LIST_NESTING as usize,
        gl::MAX_EVAL_ORDER => MAX_EVAL_ORDER,
        gl::MAX_SHININESS_NV | gl::MAX_SPOT_EXPONENT_NV => MAX_EXPONENT as usize,
        gl::MIN_MAP_BUFFER_ALIGNMENT => MAP_ALIGNMENT,
        // Only advice: no size of draw is slower than smaller ones.
        gl::MAX_ELEMENTS_VERTICES | gl::MAX_ELEMENTS_INDICES => 1 << 20,
        _ => return None,
    }))
}
