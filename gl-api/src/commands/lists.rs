//! Display lists.

use super::prelude::*;
use crate::context::Compiler;

gl_enum!(pub enum ListMode, "list mode" { Compile = COMPILE, CompileAndExecute = COMPILE_AND_EXECUTE });

#[command("glGenLists")]
fn gen_lists(cx: &mut Context, count: Count) -> Result<u32> {
    cx.shared.lists.lock().reserve_run(count.0)
}

#[command("glIsList")]
fn is_list(cx: &mut Context, name: u32) -> bool {
    cx.shared.lists.lock().is_used(name)
}

#[command("glDeleteLists")]
fn delete_lists(cx: &mut Context, first: u32, count: Count) {
    cx.remove_lists(first..first.saturating_add(count.0 as u32));
}

#[command("glNewList")]
fn new_list(cx: &mut Context, name: u32, mode: ListMode) -> Result {
    ensure!(name != 0, InvalidValue, "0 is not a list's name");
    ensure!(!cx.is_compiling(), InvalidOperation, "the last glNewList has had no glEndList");
    cx.compiler = Some(Box::new(Compiler::new(name, mode == ListMode::CompileAndExecute, &cx.device)));
    Ok(())
}

#[command("glEndList")]
fn end_list(cx: &mut Context) -> Result {
    let compiler = cx.compiler.take().ok_or(Error::invalid_operation("there was no glNewList"))?;
    cx.end_list(*compiler)
}

#[command("glListBase", listed)]
fn list_base(cx: &mut Context, base: u32) {
    *cx.state.list_base_mut() = base;
}

#[command("glCallList", listed, anywhere)]
fn call_list(cx: &mut Context, name: u32) {
    cx.call_list(name);
}

type ReadOffset = fn(&[u8]) -> u32;

/// How `glCallLists` stores each offset: its size, and how to read it.
fn offset_format(ty: u32) -> Result<(usize, ReadOffset)> {
    use bytemuck::pod_read_unaligned as read;
    let big_endian = |bytes: &[u8]| bytes.iter().fold(0, |offset, &byte| offset << 8 | u32::from(byte));
    Ok(match ty {
        gl::UNSIGNED_BYTE => (1, big_endian),
        gl::BYTE => (1, |bytes| read::<i8>(bytes) as u32),
        gl::UNSIGNED_SHORT => (2, |bytes| read::<u16>(bytes).into()),
        gl::SHORT => (2, |bytes| read::<i16>(bytes) as u32),
        gl::UNSIGNED_INT | gl::INT => (4, read),
        gl::FLOAT => (4, |bytes| read::<f32>(bytes) as i32 as u32),
        gl::_2_BYTES => (2, big_endian),
        gl::_3_BYTES => (3, big_endian),
        gl::_4_BYTES => (4, big_endian),
        _ => return Err(Error::invalid_enum("type of list offset", ty)),
    })
}

#[command("glCallLists", anywhere, captures)]
fn call_lists(cx: &mut Context, count: Count, ty: u32, offsets: In<u8>) -> Result {
    let (size, read) = match offset_format(ty) {
        Ok(format) => format,
        Err(error) => return cx.fail_or_record(error),
    };
    let count = if offsets.is_null() { 0 } else { count.0 };
    cx.capture_placed::<true, Vec<u8>>(offsets.bytes(count.saturating_mul(size))?, move |cx, offsets| {
        let base = *cx.state.list_base();
        offsets.chunks_exact(size).for_each(|offset| cx.call_list(base.wrapping_add(read(offset))));
        Ok(())
    })
}
