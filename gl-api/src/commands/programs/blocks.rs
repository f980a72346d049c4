//! Uniform blocks: their binding points, and where their members lie.

use std::ffi::c_char;
use std::sync::Arc;

use translator::limits::UNIFORM_BUFFER_BINDINGS;
use translator::{BlockMember, Stage, Uniform, UniformBlock};

use super::queries::{listed_name, type_name};
use crate::commands::prelude::*;
use crate::objects::Executable;

/// A program that has not been linked successfully has no active uniforms or blocks.
fn executable(cx: &Context, program: u32) -> Result<Option<Arc<Executable>>> {
    Ok(cx.shared.glsl.lock().program(program)?.executable.clone())
}

fn with_block<R>(
    cx: &Context,
    program: u32,
    index: u32,
    ask: impl FnOnce(&Executable, &UniformBlock) -> R,
) -> Result<R> {
    let found = executable(cx, program)?.and_then(|it| Some(ask(&it, it.program.blocks.get(index as usize)?)));
    found.ok_or(Error::invalid_value("the program does not have that many active uniform blocks"))
}

fn uniform(executable: Option<&Executable>, index: u32) -> Result<&Uniform> {
    let found = executable.and_then(|it| it.program.uniforms.get(index as usize));
    found.ok_or(Error::invalid_value("the program does not have that many active uniforms"))
}

#[command("glUniformBlockBinding", listed)]
fn bind_block(cx: &mut Context, program: u32, index: u32, binding: u32) -> Result {
    let is_changed = with_block(cx, program, index, |executable, _| {
        ensure!((binding as usize) < UNIFORM_BUFFER_BINDINGS, InvalidValue, "there is no such binding point");
        Ok(executable.bind_block(index as usize, binding as usize))
    })??;
    if is_changed && cx.state.programs().name_in_use() == program {
        // The block now reads another range, just as if that had been bound.
        cx.state.uniform_buffers_mut();
    }
    Ok(())
}

/// An index, which is `GL_INVALID_INDEX` to C where there is none.
struct Index(Option<usize>);

impl Returned for Index {
    type Raw = u32;
    const ON_ERROR: u32 = gl::INVALID_INDEX;

    fn into_raw(self) -> u32 {
        self.0.map_or(gl::INVALID_INDEX, |index| index as u32)
    }
}

#[command("glGetUniformBlockIndex")]
fn get_block_index(cx: &mut Context, program: u32, name: In<c_char>) -> Result<Index> {
    let (executable, name) = (executable(cx, program)?, name.text(-1)?);
    let is_named = |block: &UniformBlock| matches!(block.name.as_bytes().strip_prefix(name), Some(b"" | b"[0]"));
    Ok(Index(executable.and_then(|it| it.program.blocks.iter().position(is_named))))
}

#[command("glGetActiveUniformBlockName")]
fn get_block_name(
    cx: &mut Context,
    program: u32,
    index: u32,
    Count(capacity): Count,
    length: Out<i32>,
    out: Out<c_char>,
) -> Result {
    with_block(cx, program, index, |_, block| length.set(out.text(block.name.as_bytes(), capacity)))
}

#[command("glGetActiveUniformBlockiv")]
fn get_block(cx: &mut Context, program: u32, index: u32, parameter: u32, out: Out<i32>) -> Result {
    with_block(cx, program, index, |executable, block| {
        out.set(match parameter {
            gl::UNIFORM_BLOCK_BINDING => executable.block_binding(index as usize) as i32,
            gl::UNIFORM_BLOCK_DATA_SIZE => block.size as i32,
            gl::UNIFORM_BLOCK_NAME_LENGTH => block.name.len() as i32 + 1,
            gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS => block.uniforms.len() as i32,
            gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES => {
                out.fill(block.uniforms.clone().map(u32::cast_signed));
                return Ok(());
            }
            gl::UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER => block.read_by[Stage::Vertex].into(),
            gl::UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER => block.read_by[Stage::Geometry].into(),
            gl::UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER => block.read_by[Stage::Fragment].into(),
            _ => return Err(Error::invalid_enum("uniform block parameter", parameter)),
        });
        Ok(())
    })?
}

#[command("glGetUniformIndices")]
fn get_uniform_indices(
    cx: &mut Context,
    program: u32,
    Count(count): Count,
    names: In<In<c_char>>,
    out: Out<u32>,
) -> Result {
    let executable = executable(cx, program)?;
    let find = |name: &[u8]| executable.as_ref()?.program.uniform_index(str::from_utf8(name).ok()?);
    let indices = names.pointers(count)?.map(|name| Ok(find(name.text(-1)?).unwrap_or(gl::INVALID_INDEX)));
    fallible::try_collect(indices).map(|indices| out.fill(indices))
}

#[command("glGetActiveUniformName")]
fn get_uniform_name(
    cx: &mut Context,
    program: u32,
    index: u32,
    Count(capacity): Count,
    length: Out<i32>,
    out: Out<c_char>,
) -> Result {
    let name = uniform(executable(cx, program)?.as_deref(), index).map(|it| listed_name(&it.name, it.array_len))?;
    length.set(out.text(name.as_bytes(), capacity));
    Ok(())
}

#[command("glGetActiveUniformsiv")]
fn get_uniforms(
    cx: &mut Context,
    program: u32,
    Count(count): Count,
    indices: In<u32>,
    parameter: u32,
    out: Out<i32>,
) -> Result {
    let (executable, indices) = (executable(cx, program)?, indices.read(count)?);
    let values = indices.iter().map(|&index| uniform_parameter(uniform(executable.as_deref(), index)?, parameter));
    fallible::try_collect(values).map(|values| out.fill(values))
}

fn uniform_parameter(uniform: &Uniform, parameter: u32) -> Result<i32> {
    let in_block = |field: fn(BlockMember) -> u32| uniform.member.map_or(-1, |member| field(member) as i32);
    Ok(match parameter {
        gl::UNIFORM_TYPE => type_name(uniform.ty) as i32,
        gl::UNIFORM_SIZE => uniform.array_len.unwrap_or(1) as i32,
        gl::UNIFORM_NAME_LENGTH => listed_name(&uniform.name, uniform.array_len).len() as i32 + 1,
        gl::UNIFORM_BLOCK_INDEX => in_block(|member| member.block),
        gl::UNIFORM_OFFSET => in_block(|member| member.offset),
        gl::UNIFORM_ARRAY_STRIDE => in_block(|member| member.array_stride),
        gl::UNIFORM_MATRIX_STRIDE => in_block(|member| member.matrix_stride),
        gl::UNIFORM_IS_ROW_MAJOR => uniform.member.is_some_and(|member| member.is_row_major).into(),
        _ => return Err(Error::invalid_enum("uniform parameter", parameter)),
    })
}
