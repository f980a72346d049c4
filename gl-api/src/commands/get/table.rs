//! The one table of `glGet`: every name, and its value.
//!
//! No row says which versions have it. Dispatch has already refused a name that the context lacks.

use translator::limits::{self};
use translator::{Slot, ati};
use vk_backend::Features;

use super::{attached, fragment_color, textures};
use crate::api::Profile;
use crate::commands::control::switch_state;
use crate::commands::lists::ListMode;
use crate::commands::prelude::*;
use crate::commands::vertices::sgis_multitexture;
use crate::context::debug::{MAX_GROUP_DEPTH, MAX_LABEL_LENGTH, MAX_LOGGED_MESSAGES, MAX_MESSAGE_LENGTH};
use crate::context::{ATTRIBUTE_STACK_DEPTH, LIST_NESTING};
use crate::draw::NAME_STACK_DEPTH;
use crate::format::{MAX_MAP_LENGTH, PixelStore};
use crate::objects::{Buffer, MAP_ALIGNMENT, max_color_attachments, max_samples, shader_limits};
use crate::state::FramebufferTarget::{Draw, Read};
use crate::state::{
    HintTarget, MATRIX_STACK_DEPTH, MAX_EVAL_ORDER, MAX_EXPONENT, MAX_LINE_WIDTH, MAX_POINT_SIZE, PROGRAM_MATRICES,
    UNIFORM_BUFFER_ALIGNMENT,
};

pub fn value(cx: &mut Context, name: u32) -> Result<Value> {
    let (state, device, unknown) = (&cx.state, cx.device.capabilities(), Error::invalid_enum("state name", name));
    let current = |slot: Slot| state.current().attributes[slot.index()];
    let array = |slot: Slot| &state.arrays().bound.arrays[slot.index()];
    let active_coords = || Slot::tex_coord(state.arrays().active_unit);
    let front = || &state.stencil().faces[if state.stencil().back_is_active { 2 } else { 0 }];
    let back = || &state.stencil().faces[1];
    let store =
        || if PixelStore::is_for_packing(name) { state.pixel_stores().pack } else { state.pixel_stores().unpack };
    let framebuffer = |target| state.framebuffers().object(target).map_or(0, |object| object.name).into();
    Ok(match name {
        // The context.
        gl::MAJOR_VERSION => cx.api.row.version[0].into(),
        gl::MINOR_VERSION => cx.api.row.version[1].into(),
        gl::NUM_EXTENSIONS => cx.api.identity.extension_names.len().into(),
        gl::CONTEXT_PROFILE_MASK if cx.api.row.profile == Profile::Core => gl::CONTEXT_CORE_PROFILE_BIT.into(),
        gl::CONTEXT_PROFILE_MASK => gl::CONTEXT_COMPATIBILITY_PROFILE_BIT.into(),
        gl::CONTEXT_FLAGS => cx.flags.bits().into(),
        gl::RESET_NOTIFICATION_STRATEGY if cx.flags.is_lost_on_reset => gl::LOSE_CONTEXT_ON_RESET.into(),
        gl::RESET_NOTIFICATION_STRATEGY => gl::NO_RESET_NOTIFICATION.into(),

        // Current values.
        gl::CURRENT_COLOR => Normalized(current(Slot::COLOR)).into(),
        gl::CURRENT_SECONDARY_COLOR => Normalized(current(Slot::SECONDARY_COLOR)).into(),
        gl::CURRENT_NORMAL => Normalized(glam::Vec3::from_slice(&current(Slot::NORMAL))).into(),
        gl::CURRENT_TEXTURE_COORDS => current(Slot::tex_coord(state.coordinate_unit()?)).into(),
        gl::CURRENT_FOG_COORD => current(Slot::FOG_COORD)[0].into(),
        gl::CURRENT_INDEX => current(Slot::INDEX)[0].into(),
        gl::EDGE_FLAG => (current(Slot::EDGE_FLAG)[0] != 0.0).into(),
        gl::CURRENT_RASTER_POSITION => state.raster_position().window.into(),
        gl::CURRENT_RASTER_POSITION_VALID => state.raster_position().valid.into(),
        gl::CURRENT_RASTER_DISTANCE => state.raster_position().distance.into(),
        gl::CURRENT_RASTER_COLOR => Normalized(state.raster_position().color).into(),
        gl::CURRENT_RASTER_SECONDARY_COLOR => Normalized(state.raster_position().secondary_color).into(),
        gl::CURRENT_RASTER_INDEX => state.raster_position().index.into(),
        gl::CURRENT_RASTER_TEXTURE_COORDS => state.raster_position().tex_coords[state.coordinate_unit()?].into(),

        // Transformation and lighting.
        gl::MATRIX_MODE => (*state.matrix_mode()).into(),
        gl::MODELVIEW_MATRIX => state.matrices().modelview.top.into(),
        gl::PROJECTION_MATRIX => state.matrices().projection.top.into(),
        gl::TEXTURE_MATRIX => state.matrices().texture[state.coordinate_unit()?].top.into(),
        gl::TRANSPOSE_MODELVIEW_MATRIX => state.matrices().modelview.top.transpose().into(),
        gl::TRANSPOSE_PROJECTION_MATRIX => state.matrices().projection.top.transpose().into(),
        gl::TRANSPOSE_TEXTURE_MATRIX => state.matrices().texture[state.coordinate_unit()?].top.transpose().into(),
        gl::MODELVIEW_STACK_DEPTH => state.matrices().modelview.depth().into(),
        gl::PROJECTION_STACK_DEPTH => state.matrices().projection.depth().into(),
        gl::TEXTURE_STACK_DEPTH => state.matrices().texture[state.coordinate_unit()?].depth().into(),
        gl::COLOR_MATRIX => state.matrices().color.top.into(),
        gl::TRANSPOSE_COLOR_MATRIX => state.matrices().color.top.transpose().into(),
        gl::COLOR_MATRIX_STACK_DEPTH => state.matrices().color.depth().into(),
        gl::CURRENT_MATRIX_ARB => cx.state.matrix_stack()?.top.into(),
        gl::TRANSPOSE_CURRENT_MATRIX_ARB => cx.state.matrix_stack()?.top.transpose().into(),
        gl::CURRENT_MATRIX_STACK_DEPTH_ARB => cx.state.matrix_stack()?.depth().into(),
        gl::VIEWPORT => rectangle(state.viewport().rect),
        gl::DEPTH_RANGE => Normalized(state.viewport().depth).into(),
        gl::SHADE_MODEL => state.lighting().shade_model.into(),
        gl::CLIP_ORIGIN => state.transform().origin.into(),
        gl::CLIP_DEPTH_MODE => state.transform().depth.into(),
        gl::PROVOKING_VERTEX => state.lighting().provoking.into(),
        gl::QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION if cx.api.row.profile == Profile::Compatibility => true.into(),
        gl::COLOR_MATERIAL_FACE => state.lighting().color_material_faces.into(),
        gl::COLOR_MATERIAL_PARAMETER => state.lighting().color_material.into(),
        gl::LIGHT_MODEL_AMBIENT => Normalized(state.lighting().model_ambient).into(),
        gl::LIGHT_MODEL_LOCAL_VIEWER => state.lighting().local_viewer.into(),
        gl::LIGHT_MODEL_TWO_SIDE => state.lighting().two_side.into(),
        gl::LIGHT_MODEL_COLOR_CONTROL => state.lighting().color_control.into(),
        gl::CLAMP_VERTEX_COLOR => state.lighting().clamp_vertex_color.into(),

        // Arrays and buffers.
        gl::CLIENT_ACTIVE_TEXTURE => (gl::TEXTURE0 + state.arrays().active_unit as u32).into(),
        gl::VERTEX_ARRAY_BINDING => state.arrays().bound.name.into(),
        gl::ARRAY_BUFFER_BINDING => Buffer::name_of(&state.arrays().array_buffer).into(),
        gl::ELEMENT_ARRAY_BUFFER_BINDING => Buffer::name_of(&state.arrays().bound.elements).into(),
        gl::PIXEL_PACK_BUFFER_BINDING => Buffer::name_of(&state.transfer_buffers().pixel_pack).into(),
        gl::PIXEL_UNPACK_BUFFER_BINDING => Buffer::name_of(&state.transfer_buffers().pixel_unpack).into(),
        gl::QUERY_BUFFER_BINDING => Buffer::name_of(&state.transfer_buffers().query).into(),
        gl::COPY_READ_BUFFER => Buffer::name_of(&state.transfer_buffers().copy_read).into(),
        gl::COPY_WRITE_BUFFER => Buffer::name_of(&state.transfer_buffers().copy_write).into(),
        gl::TEXTURE_BUFFER => Buffer::name_of(&state.transfer_buffers().texture).into(),
        gl::TRANSFORM_FEEDBACK_BUFFER_BINDING => Buffer::name_of(&state.transfer_buffers().capture).into(),
        gl::TRANSFORM_FEEDBACK_BINDING => state.captures().bound.name.into(),
        gl::TRANSFORM_FEEDBACK_BUFFER_ACTIVE => state.captures().bound.session.is_some().into(),
        gl::TRANSFORM_FEEDBACK_BUFFER_PAUSED => {
            state.captures().bound.session.as_ref().is_some_and(|it| it.is_paused).into()
        }
        gl::MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS => limits::CAPTURED_INTERLEAVED.into(),
        gl::MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS => limits::CAPTURED_SEPARATE.into(),
        gl::MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS => limits::CAPTURE_BUFFERS.into(),
        gl::UNIFORM_BUFFER_BINDING => Buffer::name_of(&state.transfer_buffers().uniform).into(),
        gl::UNIFORM_BUFFER_OFFSET_ALIGNMENT => UNIFORM_BUFFER_ALIGNMENT.into(),
        gl::MAX_VERTEX_UNIFORM_BLOCKS | gl::MAX_GEOMETRY_UNIFORM_BLOCKS | gl::MAX_FRAGMENT_UNIFORM_BLOCKS => {
            limits::STAGE_UNIFORM_BLOCKS.into()
        }
        gl::MAX_COMBINED_UNIFORM_BLOCKS => (3 * limits::STAGE_UNIFORM_BLOCKS).into(),
        gl::MAX_UNIFORM_BLOCK_SIZE => limits::UNIFORM_BLOCK_BYTES.into(),
        gl::MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS
        | gl::MAX_COMBINED_GEOMETRY_UNIFORM_COMPONENTS
        | gl::MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS => {
            (limits::UNIFORM_COMPONENTS + limits::STAGE_UNIFORM_BLOCKS * limits::UNIFORM_BLOCK_BYTES / 4).into()
        }
        gl::MAX_UNIFORM_BUFFER_BINDINGS => limits::UNIFORM_BUFFER_BINDINGS.into(),
        gl::PRIMITIVE_RESTART_INDEX | gl::PRIMITIVE_RESTART_INDEX_NV => state.arrays().restart_index.into(),
        gl::ARRAY_ELEMENT_LOCK_FIRST_EXT => state.arrays().locked[0].into(),
        gl::ARRAY_ELEMENT_LOCK_COUNT_EXT => state.arrays().locked[1].into(),
        gl::VERTEX_ARRAY_COUNT_EXT
        | gl::NORMAL_ARRAY_COUNT_EXT
        | gl::COLOR_ARRAY_COUNT_EXT
        | gl::INDEX_ARRAY_COUNT_EXT
        | gl::TEXTURE_COORD_ARRAY_COUNT_EXT
        | gl::EDGE_FLAG_ARRAY_COUNT_EXT => 0.into(),
        gl::VERTEX_ARRAY_SIZE => array(Slot::POSITION).format.reported_count().into(),
        gl::VERTEX_ARRAY_TYPE => array(Slot::POSITION).format.ty.into(),
        gl::VERTEX_ARRAY_STRIDE => array(Slot::POSITION).stride.into(),
        gl::VERTEX_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::POSITION).buffer).into(),
        gl::NORMAL_ARRAY_TYPE => array(Slot::NORMAL).format.ty.into(),
        gl::NORMAL_ARRAY_STRIDE => array(Slot::NORMAL).stride.into(),
        gl::NORMAL_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::NORMAL).buffer).into(),
        gl::COLOR_ARRAY_SIZE => array(Slot::COLOR).format.reported_count().into(),
        gl::COLOR_ARRAY_TYPE => array(Slot::COLOR).format.ty.into(),
        gl::COLOR_ARRAY_STRIDE => array(Slot::COLOR).stride.into(),
        gl::COLOR_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::COLOR).buffer).into(),
        gl::SECONDARY_COLOR_ARRAY_SIZE => array(Slot::SECONDARY_COLOR).format.reported_count().into(),
        gl::SECONDARY_COLOR_ARRAY_TYPE => array(Slot::SECONDARY_COLOR).format.ty.into(),
        gl::SECONDARY_COLOR_ARRAY_STRIDE => array(Slot::SECONDARY_COLOR).stride.into(),
        gl::SECONDARY_COLOR_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::SECONDARY_COLOR).buffer).into(),
        gl::TEXTURE_COORD_ARRAY_SIZE => array(active_coords()).format.reported_count().into(),
        gl::TEXTURE_COORD_ARRAY_TYPE => array(active_coords()).format.ty.into(),
        gl::TEXTURE_COORD_ARRAY_STRIDE => array(active_coords()).stride.into(),
        gl::TEXTURE_COORD_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(active_coords()).buffer).into(),
        gl::FOG_COORD_ARRAY_TYPE => array(Slot::FOG_COORD).format.ty.into(),
        gl::FOG_COORD_ARRAY_STRIDE => array(Slot::FOG_COORD).stride.into(),
        gl::FOG_COORD_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::FOG_COORD).buffer).into(),
        gl::INDEX_ARRAY_TYPE => array(Slot::INDEX).format.ty.into(),
        gl::INDEX_ARRAY_STRIDE => array(Slot::INDEX).stride.into(),
        gl::INDEX_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::INDEX).buffer).into(),
        gl::EDGE_FLAG_ARRAY_STRIDE => array(Slot::EDGE_FLAG).stride.into(),
        gl::EDGE_FLAG_ARRAY_BUFFER_BINDING => Buffer::name_of(&array(Slot::EDGE_FLAG).buffer).into(),

        // Lists, stacks, render modes and evaluators.
        gl::LIST_BASE => (*state.list_base()).into(),
        gl::LIST_INDEX => cx.compiler.as_ref().map_or(0, |compiler| compiler.name).into(),
        gl::LIST_MODE => match &cx.compiler {
            Some(compiler) if compiler.executes => ListMode::CompileAndExecute.into(),
            Some(_) => ListMode::Compile.into(),
            None => 0.into(),
        },
        gl::ATTRIB_STACK_DEPTH => cx.stacks.server.len().into(),
        gl::CLIENT_ATTRIB_STACK_DEPTH => cx.stacks.client.len().into(),
        gl::RENDER_MODE => (*state.render_mode()).into(),
        gl::NAME_STACK_DEPTH => cx.renderer.cpu.selection().names().len().into(),
        gl::SELECTION_BUFFER_SIZE => cx.renderer.cpu.selection().output.size.into(),
        gl::FEEDBACK_BUFFER_SIZE => cx.renderer.cpu.feedback().output.size.into(),
        gl::FEEDBACK_BUFFER_TYPE => cx.renderer.cpu.feedback().ty.into(),
        gl::MAP1_GRID_DOMAIN => state.grids().curve.domain.into(),
        gl::MAP1_GRID_SEGMENTS => state.grids().curve.segments.into(),
        gl::MAP2_GRID_DOMAIN => Value::list(state.grids().patch.iter().flat_map(|axis| axis.domain)),
        gl::MAP2_GRID_SEGMENTS => state.grids().patch.map(|axis| axis.segments).into(),

        // Rasterization and fog.
        gl::POINT_SIZE => state.point().size.into(),
        gl::POINT_SIZE_MIN => state.point().min_size.into(),
        gl::POINT_SIZE_MAX => state.point().max_size.into(),
        gl::POINT_FADE_THRESHOLD_SIZE => state.point().fade_threshold.into(),
        gl::POINT_DISTANCE_ATTENUATION => state.point().attenuation.into(),
        gl::POINT_SPRITE_COORD_ORIGIN => state.point().origin.into(),
        gl::POINT_SIZE_RANGE | gl::ALIASED_POINT_SIZE_RANGE => {
            size_range(device.limits.point_size, MAX_POINT_SIZE).into()
        }
        gl::LINE_WIDTH_RANGE | gl::ALIASED_LINE_WIDTH_RANGE => {
            size_range(device.limits.line_width, MAX_LINE_WIDTH).into()
        }
        gl::POINT_SIZE_GRANULARITY | gl::LINE_WIDTH_GRANULARITY => 0.125.into(),
        gl::LINE_WIDTH => state.line().width.into(),
        gl::LINE_STIPPLE_PATTERN => state.line().stipple.pattern.into(),
        gl::LINE_STIPPLE_REPEAT => state.line().stipple.factor.into(),
        gl::CULL_FACE_MODE => state.polygon().cull.into(),
        gl::FRONT_FACE => state.polygon().front.into(),
        gl::POLYGON_MODE => state.polygon().modes.map(GlEnum::to_gl).into(),
        gl::POLYGON_OFFSET_FACTOR => state.polygon().offset_factor.into(),
        gl::POLYGON_OFFSET_UNITS => state.polygon().offset_units.into(),
        gl::POLYGON_OFFSET_CLAMP => state.polygon().offset_clamp.into(),
        gl::SAMPLE_COVERAGE_VALUE => state.multisample().coverage.into(),
        gl::SAMPLE_COVERAGE_INVERT => state.multisample().invert.into(),
        gl::SUBPIXEL_BITS => device.limits.subpixel_bits.into(),
        gl::MAX_VIEWPORT_DIMS => [device.limits.target_size; 2].into(),
        gl::FOG_MODE => state.fog().mode.into(),
        gl::FOG_COLOR => fragment_color(cx, state.fog().color.to_array()),
        gl::FOG_DENSITY => state.fog().density.into(),
        gl::FOG_START => state.fog().start.into(),
        gl::FOG_END => state.fog().end.into(),
        gl::FOG_INDEX => state.fog().index.into(),
        gl::FOG_COORD_SRC => state.fog().coordinate_source.into(),
        gl::FOG_DISTANCE_MODE_NV => state.fog().distance_mode.into(),

        // Operations on fragments.
        gl::SCISSOR_BOX => rectangle(*state.scissor()),
        gl::ALPHA_TEST_FUNC => state.alpha().test.into(),
        gl::ALPHA_TEST_REF => fragment_color(cx, [state.alpha().reference]),
        gl::CLAMP_FRAGMENT_COLOR => state.alpha().clamp_fragment_color.into(),
        gl::DEPTH_FUNC => state.depth().test.into(),
        gl::DEPTH_WRITEMASK => state.depth().write.into(),
        gl::DEPTH_BOUNDS_EXT => Normalized(state.depth().bounds).into(),
        gl::DEPTH_CLEAR_VALUE => Normalized(state.depth().clear).into(),
        gl::STENCIL_FUNC => front().test.into(),
        gl::STENCIL_REF => front().reference.clamp(0, 255).into(),
        gl::STENCIL_VALUE_MASK => front().value_mask.into(),
        gl::STENCIL_WRITEMASK => front().write_mask.into(),
        gl::STENCIL_FAIL => front().fail.into(),
        gl::STENCIL_PASS_DEPTH_FAIL => front().depth_fail.into(),
        gl::STENCIL_PASS_DEPTH_PASS => front().pass.into(),
        gl::STENCIL_BACK_FUNC => back().test.into(),
        gl::STENCIL_BACK_REF => back().reference.clamp(0, 255).into(),
        gl::STENCIL_BACK_VALUE_MASK => back().value_mask.into(),
        gl::STENCIL_BACK_WRITEMASK => back().write_mask.into(),
        gl::STENCIL_BACK_FAIL => back().fail.into(),
        gl::STENCIL_BACK_PASS_DEPTH_FAIL => back().depth_fail.into(),
        gl::STENCIL_BACK_PASS_DEPTH_PASS => back().pass.into(),
        gl::STENCIL_CLEAR_VALUE => state.stencil().clear.into(),
        gl::ACTIVE_STENCIL_FACE_EXT => if state.stencil().back_is_active { gl::BACK } else { gl::FRONT }.into(),
        gl::MAX_DUAL_SOURCE_DRAW_BUFFERS => device.has(Features::DUAL_SOURCE_BLEND).into(),
        gl::BLEND_COLOR => fragment_color(cx, state.blend().constant),
        gl::LOGIC_OP_MODE => state.blend().logic_op.into(),
        gl::INDEX_WRITEMASK => state.blend().index_mask.into(),
        gl::COLOR_CLEAR_VALUE => fragment_color(cx, state.clear_color().color),
        gl::INDEX_CLEAR_VALUE => state.clear_color().index.into(),

        // Pixel transfer.
        gl::PACK_SWAP_BYTES | gl::UNPACK_SWAP_BYTES => store().swap_bytes.into(),
        gl::PACK_LSB_FIRST | gl::UNPACK_LSB_FIRST => store().lsb_first.into(),
        gl::PACK_ROW_LENGTH | gl::UNPACK_ROW_LENGTH => store().row_length.into(),
        gl::PACK_IMAGE_HEIGHT | gl::UNPACK_IMAGE_HEIGHT => store().image_height.into(),
        gl::PACK_SKIP_PIXELS | gl::UNPACK_SKIP_PIXELS => store().skip_pixels.into(),
        gl::PACK_SKIP_ROWS | gl::UNPACK_SKIP_ROWS => store().skip_rows.into(),
        gl::PACK_SKIP_IMAGES | gl::UNPACK_SKIP_IMAGES => store().skip_images.into(),
        gl::PACK_ALIGNMENT | gl::UNPACK_ALIGNMENT => store().alignment.into(),
        gl::MAP_COLOR => state.pixel_modes().transfer.map_color.into(),
        gl::MAP_STENCIL => state.pixel_modes().transfer.map_stencil.into(),
        gl::INDEX_SHIFT => state.pixel_modes().transfer.index_shift.into(),
        gl::INDEX_OFFSET => state.pixel_modes().transfer.index_offset.into(),
        gl::ZOOM_X => state.pixel_modes().zoom[0].into(),
        gl::ZOOM_Y => state.pixel_modes().zoom[1].into(),
        gl::PIXEL_MAP_I_TO_I_SIZE..=gl::PIXEL_MAP_A_TO_A_SIZE => {
            state.pixel_maps().0[(name - gl::PIXEL_MAP_I_TO_I_SIZE) as usize].len().into()
        }
        gl::MAX_PIXEL_MAP_TABLE => MAX_MAP_LENGTH.into(),
        gl::CLAMP_READ_COLOR => state.clamp_read_color().0.into(),
        gl::ACCUM_CLEAR_VALUE => Normalized(*state.clear_accum()).into(),
        gl::IMPLEMENTATION_COLOR_READ_FORMAT => attached::read_format(cx)[0].into(),
        gl::IMPLEMENTATION_COLOR_READ_TYPE => attached::read_format(cx)[1].into(),

        // Framebuffers.
        gl::DRAW_FRAMEBUFFER_BINDING => framebuffer(Draw),
        gl::READ_FRAMEBUFFER_BINDING => framebuffer(Read),
        gl::RENDERBUFFER_BINDING => state.framebuffers().renderbuffer.as_ref().map_or(0, |bound| bound.name).into(),
        gl::READ_BUFFER => state.framebuffers().selection(Read).read.into(),
        gl::DRAW_BUFFER => state.framebuffers().selection(Draw).draw[0].into(),
        gl::DRAW_BUFFER0..=gl::DRAW_BUFFER7 => {
            state.framebuffers().selection(Draw).draw[(name - gl::DRAW_BUFFER0) as usize].into()
        }
        gl::MAX_DRAW_BUFFERS | gl::MAX_COLOR_ATTACHMENTS => max_color_attachments(device).into(),
        gl::MAX_RENDERBUFFER_SIZE => device.limits.target_size.into(),
        gl::MAX_SAMPLES | gl::MAX_COLOR_TEXTURE_SAMPLES | gl::MAX_DEPTH_TEXTURE_SAMPLES => max_samples(device).into(),
        gl::MAX_INTEGER_SAMPLES => crate::objects::max_integer_samples(device).into(),
        gl::MAX_SAMPLE_MASK_WORDS => 1.into(),
        gl::RGBA_INTEGER_MODE_EXT => attached::has_integer_color(cx).into(),
        gl::RGBA_MODE => (!state.is_indexed()).into(),
        gl::INDEX_MODE => (*state.is_indexed()).into(),
        gl::STEREO => attached::window(cx).is_some_and(|format| format.is_stereo).into(),
        gl::INDEX_BITS => if *state.is_indexed() { u8::BITS } else { 0 }.into(),
        gl::AUX_BUFFERS => attached::window(cx).map_or(0, |format| format.aux_buffers).into(),
        gl::DOUBLEBUFFER => attached::window(cx).is_some_and(|format| format.double_buffered).into(),
        gl::ACCUM_RED_BITS..=gl::ACCUM_ALPHA_BITS => attached::window(cx).map_or(0, |format| format.accum_bits).into(),
        gl::RED_BITS..=gl::STENCIL_BITS => attached::bits(cx).attachment_sizes()[(name - gl::RED_BITS) as usize].into(),
        gl::SAMPLES => attached::samples(cx).into(),
        gl::SAMPLE_BUFFERS => attached::samples(cx).min(1).into(),
        gl::RGBA_FLOAT_MODE_ARB => attached::has_float_color(cx).into(),
        gl::RGBA_SIGNED_COMPONENTS_EXT => attached::signed_channels(cx).unwrap_or_default().into(),
        gl::FRAMEBUFFER_SRGB_CAPABLE_EXT => attached::has_srgb_color(cx).into(),

        // Shaders and programs.
        gl::CURRENT_PROGRAM => state.programs().name_in_use().into(),
        gl::MAX_VERTEX_UNIFORM_COMPONENTS | gl::MAX_FRAGMENT_UNIFORM_COMPONENTS => limits::UNIFORM_COMPONENTS.into(),
        gl::MAX_VERTEX_UNIFORM_VECTORS | gl::MAX_FRAGMENT_UNIFORM_VECTORS => (limits::UNIFORM_COMPONENTS / 4).into(),
        gl::MAX_GEOMETRY_UNIFORM_COMPONENTS => limits::UNIFORM_COMPONENTS.into(),
        gl::MAX_VERTEX_VARYING_COMPONENTS_ARB => shader_limits(device).vertex_components().into(),
        gl::MAX_GEOMETRY_VARYING_COMPONENTS_ARB => shader_limits(device).varying_floats().into(),
        gl::MAX_GEOMETRY_OUTPUT_VERTICES => limits::GEOMETRY_VERTICES.into(),
        gl::MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS => limits::GEOMETRY_TOTAL_OUTPUTS.into(),
        gl::MAX_VERTEX_OUTPUT_COMPONENTS
        | gl::MAX_GEOMETRY_INPUT_COMPONENTS
        | gl::MAX_GEOMETRY_OUTPUT_COMPONENTS
        | gl::MAX_FRAGMENT_INPUT_COMPONENTS => shader_limits(device).vertex_components().into(),
        gl::MAX_VARYING_FLOATS => shader_limits(device).varying_floats().into(),
        gl::MAX_VARYING_VECTORS => (shader_limits(device).varying_floats() / 4).into(),
        gl::SHADER_COMPILER => true.into(),
        gl::NUM_PROGRAM_BINARY_FORMATS => 1.into(),
        gl::PROGRAM_BINARY_FORMATS => crate::commands::programs::PROGRAM_BINARY_FORMAT.into(),
        gl::NUM_SHADER_BINARY_FORMATS => 0.into(),
        gl::SHADER_BINARY_FORMATS => Value::list::<u32>([]),
        gl::PROGRAM_ERROR_POSITION_ARB => state.programs().assembly.error_position.into(),
        gl::NUM_FRAGMENT_REGISTERS_ATI => ati::REGISTERS.into(),
        gl::NUM_FRAGMENT_CONSTANTS_ATI => ati::CONSTANTS.into(),
        gl::NUM_PASSES_ATI => ati::PASSES.into(),
        gl::NUM_INSTRUCTIONS_PER_PASS_ATI => ati::INSTRUCTIONS_PER_PASS.into(),
        gl::NUM_INSTRUCTIONS_TOTAL_ATI => (ati::PASSES * ati::INSTRUCTIONS_PER_PASS).into(),
        gl::NUM_INPUT_INTERPOLATOR_COMPONENTS_ATI | gl::NUM_LOOPBACK_COMPONENTS_ATI => 3.into(),
        gl::COLOR_ALPHA_PAIRING_ATI => true.into(),

        // Debug output.
        gl::MAX_DEBUG_MESSAGE_LENGTH => MAX_MESSAGE_LENGTH.into(),
        gl::MAX_DEBUG_LOGGED_MESSAGES => MAX_LOGGED_MESSAGES.into(),
        gl::MAX_DEBUG_GROUP_STACK_DEPTH => MAX_GROUP_DEPTH.into(),
        gl::MAX_LABEL_LENGTH => MAX_LABEL_LENGTH.into(),
        gl::DEBUG_GROUP_STACK_DEPTH => cx.errors.debug.group_depth().into(),
        gl::DEBUG_LOGGED_MESSAGES => cx.errors.debug.log.len().into(),
        gl::DEBUG_NEXT_LOGGED_MESSAGE_LENGTH => {
            cx.errors.debug.log.front().map_or(0, |message| message.text.len() + 1).into()
        }

        // Memory, in kilobytes. Nothing is evicted, and there is no second pool.
        gl::GPU_MEMORY_INFO_DEDICATED_VIDMEM_NVX | gl::GPU_MEMORY_INFO_TOTAL_AVAILABLE_MEMORY_NVX => {
            (device.info.memory_size / 1024).into()
        }
        gl::GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX => free_kilobytes(cx).into(),
        gl::GPU_MEMORY_INFO_EVICTION_COUNT_NVX | gl::GPU_MEMORY_INFO_EVICTED_MEMORY_NVX => 0.into(),
        gl::VBO_FREE_MEMORY_ATI..=gl::RENDERBUFFER_FREE_MEMORY_ATI => {
            [free_kilobytes(cx), free_kilobytes(cx), 0.0, 0.0].into()
        }

        // Queries and syncs. The device never waits for a sync: one queue keeps all contexts in order.
        gl::MAX_SERVER_WAIT_TIMEOUT => i64::MAX.cast_unsigned().into(),
        gl::TIMESTAMP => timestamp(cx).ok_or(unknown)?.into(),

        // Limits of the vertex stage and of lists.
        gl::MAX_LIGHTS => limits::LIGHTS.into(),
        gl::MAX_CLIP_PLANES => limits::CLIP_PLANES.into(),
        gl::MAX_TEXTURE_UNITS | gl::MAX_TEXTURE_COORDS => limits::TEXTURE_COORDS.into(),
        gl::MAX_VERTEX_ATTRIBS => limits::VERTEX_ATTRIBUTES.into(),
        gl::MAX_MODELVIEW_STACK_DEPTH
        | gl::MAX_PROJECTION_STACK_DEPTH
        | gl::MAX_TEXTURE_STACK_DEPTH
        | gl::MAX_COLOR_MATRIX_STACK_DEPTH
        | gl::MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB => MATRIX_STACK_DEPTH.into(),
        gl::MAX_PROGRAM_MATRICES_ARB => PROGRAM_MATRICES.into(),
        gl::MAX_ATTRIB_STACK_DEPTH | gl::MAX_CLIENT_ATTRIB_STACK_DEPTH => ATTRIBUTE_STACK_DEPTH.into(),
        gl::MAX_NAME_STACK_DEPTH => NAME_STACK_DEPTH.into(),
        gl::MAX_LIST_NESTING => (LIST_NESTING as usize).into(),
        gl::MAX_EVAL_ORDER => MAX_EVAL_ORDER.into(),
        gl::MAX_SHININESS_NV | gl::MAX_SPOT_EXPONENT_NV => (MAX_EXPONENT as usize).into(),
        gl::MIN_MAP_BUFFER_ALIGNMENT => MAP_ALIGNMENT.into(),
        // Only advice: no size of draw is slower than smaller ones.
        gl::MAX_ELEMENT_INDEX => u64::from(u32::MAX).into(),
        gl::MAX_ELEMENTS_VERTICES | gl::MAX_ELEMENTS_INDICES => (1 << 20).into(),

        // Switches, blending, hints and the factors of pixel transfer have lists of their own.
        _ => textures::value(cx, name)
            .or_else(|| switch_state(cx, name).map(Value::from))
            .or_else(|| state.blend().value(name, 0))
            .or_else(|| sgis_multitexture::value(cx, name))
            .or_else(|| Some(state.hints()[HintTarget::from_gl(name).ok()? as usize].into()))
            .or_else(|| Some((*{ state.pixel_modes().transfer }.factor_mut(name)?).into()))
            .ok_or(unknown)?,
    })
}

fn rectangle(rect: vk_backend::Rect) -> Value {
    [rect.x, rect.y, rect.width as i32, rect.height as i32].into()
}

/// A device with only the size 1 gets emulation, which has no limit of its own.
fn size_range([_, device]: [f32; 2], most: f32) -> [f32; 2] {
    [1.0, if device > 1.0 { device.min(most) } else { most }]
}

/// What other processes hold is not counted.
fn free_kilobytes(cx: &Context) -> f64 {
    (cx.device.capabilities().info.memory_size.saturating_sub(cx.device.memory_used()) / 1024) as f64
}

fn timestamp(cx: &mut Context) -> Option<u64> {
    let recorder = cx.recorder().ok()?;
    let now = recorder.timestamp().ok()?;
    recorder.query_result(&now, true).ok()?
}

/// Strict mode would refuse a name that no version or extension of ours has.
#[test]
fn the_widest_context_has_every_name() {
    let mut cx = Context::for_test(crate::api::Row::WIDEST);
    let answered: Vec<_> = (0..=0xffff).filter(|&name| value(&mut cx, name).is_ok()).collect();
    let lacking: Vec<_> = answered.iter().filter(|&&name| !cx.api.available.has_enum(name)).collect();
    assert!(answered.len() > 400 && lacking.is_empty(), "{lacking:x?}");
}
