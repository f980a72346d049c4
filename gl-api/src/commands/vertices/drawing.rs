//! Drawing from vertex arrays.

use std::iter::Zip;

use translator::Slot;

use super::generic_arrays::check_vertex_array;
use super::immediate::primitive_restart;
use crate::commands::prelude::*;
use crate::draw::{Elements, IndexSlice, IndexType, Mode};

#[inline]
fn draw(cx: &mut Context, mode: Mode, elements: Elements, instances: u32) -> Result {
    check_vertex_array(cx)?;
    if cx.is_compiling() {
        return compile(cx, mode, elements, instances);
    }
    cx.renderer.draw_arrays(&mut cx.state, mode, elements, instances)
}

/// Lists hold what the arrays contain now.
#[cold]
fn compile(cx: &mut Context, mode: Mode, elements: Elements, instances: u32) -> Result {
    ensure!(instances == 1, InvalidOperation, "a display list cannot hold an instanced draw");
    let views = cx.renderer.arrays(&mut cx.state)?;
    // Which other arrays are read is not known until the list is called.
    let (slots, count) = (views.supplied, mode.usable(views.available(elements, Slot::POSITION.bit())));
    if slots & Slot::POSITION.bit() == 0 || count == 0 {
        // It draws nothing, but is still an error between glBegin and glEnd.
        return cx.record(|_| Ok(()));
    }
    let Some(compiler) = &mut cx.compiler else { return Ok(()) };
    for piece in mode.pieces(count).map(|piece| elements.range(piece)) {
        let pack = |data: &mut _| views.pack(slots, piece, 0, &cx.state.current().attributes, data);
        compiler.arrays(mode, slots, piece.len(), pack);
    }
    if compiler.executes { cx.renderer.draw_arrays(&mut cx.state, mode, elements, 1) } else { Ok(()) }
}

#[command("glDrawArrays", captures)]
fn draw_arrays(cx: &mut Context, mode: Mode, first: Count, count: Count) -> Result {
    draw(cx, mode, Elements::Range { first: first.0 as u32, count: count.0 }, 1)
}

#[command("glDrawArraysInstanced")]
fn draw_arrays_instanced(cx: &mut Context, mode: Mode, first: Count, count: Count, instances: Count) -> Result {
    draw(cx, mode, Elements::Range { first: first.0 as u32, count: count.0 }, instances.0 as u32)
}

#[command("glDrawElementsInstancedBaseVertex")]
#[inline]
fn draw_indexed(
    cx: &mut Context,
    mode: Mode,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
    instances: Count,
    base_vertex: i32,
) -> Result {
    let is_refused = cx.state.captures().bound.running().is_some_and(|session| session.is_exact);
    ensure!(!is_refused, InvalidOperation, "OpenGL ES captures no indexed draws");
    let size = count.0.saturating_mul(ty.size());
    let buffer = cx.renderer.take_indices(&mut cx.state)?;
    let home = buffer.as_ref().map(|buffer| (buffer, indices.address()));
    let bytes = match home {
        // Reading past a buffer's end is undefined, not an error. Programs that give the count in bytes expect the
        // indices that exist to be drawn.
        Some((buffer, offset)) => {
            // SAFETY: the store is valid on the host, so a draw writes nothing to it.
            let rest = unsafe { buffer.store.bytes_unlocked() }.get(offset..).unwrap_or_default();
            rest.get(..size).unwrap_or(if cx.settings.strict { &[] } else { rest })
        }
        None if indices.is_null() => &[],
        None => indices.bytes(size)?,
    };
    let indices = IndexSlice { ty, bytes };
    let (elements, instances) = (Elements::Indexed { indices, base_vertex, home }, instances.0 as u32);
    match cx.state.arrays().restart_among(ty.greatest()) {
        None => draw(cx, mode, elements, instances)?,
        Some(restart) if cx.is_compiling() => {
            indices.runs_between(restart).try_for_each(|run| draw(cx, mode, elements.range(run), instances))?;
        }
        Some(restart) => {
            check_vertex_array(cx)?;
            cx.renderer.draw_restarting(&mut cx.state, (mode, elements, instances), (indices, restart))?;
        }
    }
    cx.renderer.return_indices(buffer);
    Ok(())
}

#[command("glDrawElements", captures)]
fn draw_elements(cx: &mut Context, mode: Mode, count: Count, ty: IndexType, indices: In<u8>) -> Result {
    draw_indexed(cx, mode, count, ty, indices, Count(1), 0)
}

#[command("glDrawElementsBaseVertex", captures)]
fn draw_elements_base(cx: &mut Context, mode: Mode, count: Count, ty: IndexType, indices: In<u8>, base: i32) -> Result {
    draw_indexed(cx, mode, count, ty, indices, Count(1), base)
}

#[command("glDrawElementsInstanced")]
fn draw_elements_instanced(
    cx: &mut Context,
    mode: Mode,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
    instances: Count,
) -> Result {
    draw_indexed(cx, mode, count, ty, indices, instances, 0)
}

fn from_instance(cx: &mut Context, base_instance: u32, draw: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.renderer.set_base_instance(base_instance);
    let drawn = draw(cx);
    cx.renderer.set_base_instance(0);
    drawn
}

#[command("glDrawArraysInstancedBaseInstance")]
fn draw_arrays_from_instance(
    cx: &mut Context,
    mode: Mode,
    first: Count,
    count: Count,
    instances: Count,
    base: u32,
) -> Result {
    from_instance(cx, base, |cx| draw_arrays_instanced(cx, mode, first, count, instances))
}

#[command("glDrawElementsInstancedBaseInstance")]
fn draw_elements_from_instance(
    cx: &mut Context,
    mode: Mode,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
    instances: Count,
    base: u32,
) -> Result {
    draw_indexed_from_instance(cx, mode, count, ty, indices, instances, 0, base)
}

#[command("glDrawElementsInstancedBaseVertexBaseInstance")]
fn draw_indexed_from_instance(
    cx: &mut Context,
    mode: Mode,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
    instances: Count,
    base_vertex: i32,
    base_instance: u32,
) -> Result {
    from_instance(cx, base_instance, |cx| draw_indexed(cx, mode, count, ty, indices, instances, base_vertex))
}

#[command("glDrawRangeElements", captures)]
fn draw_range(
    cx: &mut Context,
    mode: Mode,
    start: u32,
    end: u32,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
) -> Result {
    draw_range_base(cx, mode, start, end, count, ty, indices, 0)
}

/// The range goes unused: programs get it wrong in both directions, and finding it is quick.
#[command("glDrawRangeElementsBaseVertex", captures)]
fn draw_range_base(
    cx: &mut Context,
    mode: Mode,
    start: u32,
    end: u32,
    count: Count,
    ty: IndexType,
    indices: In<u8>,
    base: i32,
) -> Result {
    if end < start {
        return cx.fail_or_record(Error::invalid_value("the range ends before it starts"));
    }
    draw_indexed(cx, mode, count, ty, indices, Count(1), base)
}

/// Reads an array of counts, all of which must be valid before anything is drawn.
fn counts(array: In<i32>, length: Count) -> Result<Vec<Count>> {
    fallible::try_collect(array.read(length.0)?.iter().map(|&count| Count::new(count)))
}

/// Makes each of several draws, or none if their arguments had a mistake.
fn draw_each<T>(
    cx: &mut Context,
    draws: Result<impl IntoIterator<Item = T>>,
    draw: impl Fn(&mut Context, T) -> Result,
) -> Result {
    match draws {
        Ok(draws) => draws.into_iter().try_for_each(|arguments| draw(cx, arguments)),
        Err(error) => cx.fail_or_record(error),
    }
}

fn zip<A: IntoIterator, B: IntoIterator>(a: Result<A>, b: Result<B>) -> Result<Zip<A::IntoIter, B::IntoIter>> {
    Ok(a?.into_iter().zip(b?))
}

#[command("glMultiDrawArrays", captures)]
fn multi_draw_arrays(cx: &mut Context, mode: Mode, firsts: In<i32>, lengths: In<i32>, draws: Count) -> Result {
    let ranges = zip(counts(firsts, draws), counts(lengths, draws));
    draw_each(cx, ranges, |cx, (first, count)| draw_arrays(cx, mode, first, count))
}

#[command("glMultiDrawElements", captures)]
fn multi_draw_elements(
    cx: &mut Context,
    mode: Mode,
    lengths: In<i32>,
    ty: IndexType,
    lists: In<In<u8>>,
    draws: Count,
) -> Result {
    let lists = zip(counts(lengths, draws), lists.pointers(draws.0));
    draw_each(cx, lists, |cx, (count, indices)| draw_elements(cx, mode, count, ty, indices))
}

#[command("glMultiDrawElementsBaseVertex", captures)]
fn multi_draw_elements_base(
    cx: &mut Context,
    mode: Mode,
    lengths: In<i32>,
    ty: IndexType,
    lists: In<In<u8>>,
    draws: Count,
    bases: In<i32>,
) -> Result {
    let lists = zip(
        zip(counts(lengths, draws), lists.pointers(draws.0)),
        bases.read(draws.0).and_then(|bases| fallible::copy(&bases)),
    );
    draw_each(cx, lists, |cx, ((count, indices), base)| draw_elements_base(cx, mode, count, ty, indices, base))
}

/// Reads an array of modes that are `stride` bytes apart.
fn strided_modes(modes: In<u8>, stride: Count, draws: Count) -> Result<Vec<Mode>> {
    let mode =
        |draw: usize| Mode::from_gl(bytemuck::pod_read_unaligned(modes.at(draw * stride.0).bytes(size_of::<u32>())?));
    fallible::try_collect((0..draws.0).map(mode))
}

#[command("glMultiModeDrawArraysIBM", captures)]
fn multi_mode_draw_arrays(
    cx: &mut Context,
    modes: In<u8>,
    firsts: In<i32>,
    lengths: In<i32>,
    draws: Count,
    stride: Count,
) -> Result {
    let ranges = zip(zip(counts(firsts, draws), counts(lengths, draws)), strided_modes(modes, stride, draws));
    draw_each(cx, ranges, |cx, ((first, count), mode)| draw_arrays(cx, mode, first, count))
}

#[command("glMultiModeDrawElementsIBM", captures)]
fn multi_mode_draw_elements(
    cx: &mut Context,
    modes: In<u8>,
    lengths: In<i32>,
    ty: IndexType,
    lists: In<In<u8>>,
    draws: Count,
    stride: Count,
) -> Result {
    let lists = zip(zip(counts(lengths, draws), lists.pointers(draws.0)), strided_modes(modes, stride, draws));
    draw_each(cx, lists, |cx, ((count, indices), mode)| draw_elements(cx, mode, count, ty, indices))
}

#[command("glArrayElement", anywhere)]
fn array_element(cx: &mut Context, element: i32) -> Result {
    let arrays = cx.state.arrays();
    if arrays.restart && arrays.restart_index == element as u32 {
        let restart = |cx: &mut Context| if cx.renderer.is_in_primitive() { primitive_restart(cx) } else { Ok(()) };
        return cx.record_anywhere(restart);
    }
    let Ok(element) = usize::try_from(element) else {
        return cx.fail_or_record(Error::invalid_value("the element is negative"));
    };
    let supplied = cx.renderer.arrays(&mut cx.state)?.supplied;
    // The position comes last, since it makes the vertex.
    for slot in Slot::each(supplied & !Slot::POSITION.bit()).chain(Slot::each(supplied & Slot::POSITION.bit())) {
        let value = cx.renderer.resolved_arrays()[slot].element(element);
        cx.attribute(slot, value);
    }
    Ok(())
}
