//! Transform feedback.

use translator::Primitive;
use vk_backend::CaptureCursor;

use super::buffer_ranges::fetch_uniform_buffers;
use super::generic_arrays::check_vertex_array;
use crate::commands::prelude::*;
use crate::draw::Mode;
use crate::state::{Progress, Session};

gl_enum!(enum Captured, "primitive type to capture" { Points = POINTS, Lines = LINES, Triangles = TRIANGLES });
gl_enum!(enum ObjectTarget, "transform feedback target" { TransformFeedback = TRANSFORM_FEEDBACK });

const INACTIVE: Error = Error::invalid_operation("transform feedback is not active");

#[command("glBeginTransformFeedback", listed)]
fn begin(cx: &mut Context, captured: Captured) -> Result {
    let object = &cx.state.captures().bound;
    ensure!(object.session.is_none(), InvalidOperation, "transform feedback is already active");
    let executable = cx.state.programs().executable().filter(|it| !it.program.capture.strides.is_empty());
    let executable = executable.ok_or(Error::invalid_operation("no program with varyings to capture is in use"))?;
    let needed = &object.buffers[..executable.program.capture.strides.len()];
    ensure!(needed.iter().all(|it| it.buffer.is_some()), InvalidOperation, "a binding point to write has no buffer");
    let primitive = match captured {
        Captured::Points => Primitive::Point,
        Captured::Lines => Primitive::Line,
        Captured::Triangles => Primitive::Triangle,
    };
    let (stride, is_measured) = (4 * executable.program.capture.strides[0], executable.geometry.is_some());
    let progress = Progress { primitive, stride, is_measured, primitives: 0, cursor: None };
    let mut session = Session {
        executable: executable.clone(),
        _usage: executable.captures.clone(),
        is_paused: false,
        is_exact: cx.api.is_strictly_es(),
        progress,
    };
    let object = &mut cx.state.captures_mut().bound;
    session.progress.cursor = object.spare_cursor.take().map(CaptureCursor::rewound);
    object.session = Some(session);
    Ok(())
}

#[command("glEndTransformFeedback", listed)]
fn end(cx: &mut Context) -> Result {
    let object = &mut cx.state.captures_mut().bound;
    let earlier = object.recorded.replace(object.session.take().ok_or(INACTIVE)?.progress);
    object.spare_cursor = earlier.and_then(|progress| progress.cursor);
    publish(cx)
}

/// Fetches what was captured to wherever the host reads it without asking first.
fn publish(cx: &mut Context) -> Result {
    let ranges = cx.state.captures().bound.buffers.iter();
    let mut mapped = ranges.filter(|range| range.buffer.as_ref().is_some_and(|it| it.mapping().is_some()));
    mapped.try_for_each(|range| range.bring_to_host(&mut cx.renderer))?;
    fetch_uniform_buffers(cx)
}

#[command("glPauseTransformFeedback", listed)]
fn pause(cx: &mut Context) -> Result {
    let session = cx.state.captures_mut().bound.session.as_mut().ok_or(INACTIVE)?;
    ensure!(!std::mem::replace(&mut session.is_paused, true), InvalidOperation, "transform feedback is already paused");
    publish(cx)
}

#[command("glResumeTransformFeedback", listed)]
fn resume(cx: &mut Context) -> Result {
    let in_use = cx.state.programs().executable().map(std::sync::Arc::as_ptr);
    let session = cx.state.captures_mut().bound.session.as_mut().ok_or(INACTIVE)?;
    ensure!(session.is_paused, InvalidOperation, "transform feedback is not paused");
    let is_same = in_use == Some(std::sync::Arc::as_ptr(&session.executable));
    ensure!(is_same, InvalidOperation, "transform feedback began with another program");
    session.is_paused = false;
    Ok(())
}

#[command("glGenTransformFeedbacks")]
fn gen_objects(cx: &mut Context, Count(count): Count, names: Out<u32>) -> Result {
    names.fill(cx.state.captures_mut().others.reserve(count)?);
    Ok(())
}

#[command("glIsTransformFeedback")]
fn is_object(cx: &mut Context, name: u32) -> bool {
    name != 0 && cx.state.captures().get(name).is_some()
}

#[command("glBindTransformFeedback", listed)]
fn bind_object(cx: &mut Context, _target: ObjectTarget, name: u32) -> Result {
    let captures = cx.state.captures_mut();
    captures.check_not_running()?;
    ensure!(name == 0 || captures.others.is_used(name), InvalidOperation, "the name has not been generated");
    captures.bind(name)
}

#[command("glDeleteTransformFeedbacks")]
fn delete_objects(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    let (captures, names) = (cx.state.captures_mut(), names.read(count)?);
    let names = names.iter().copied().filter(|&name| name != 0);
    let is_active = |name| captures.get(name).is_some_and(|object| object.session.is_some());
    ensure!(!names.clone().any(is_active), InvalidOperation, "one of the objects is active");
    for name in names {
        if name == captures.bound.name {
            captures.bind(0)?;
        }
        captures.others.remove(name);
    }
    Ok(())
}

#[command("glDrawTransformFeedback", listed)]
fn draw_captured(cx: &mut Context, mode: Mode, name: u32) -> Result {
    let object = cx.state.captures().get(name).ok_or(Error::invalid_value("the name is not an object's"))?;
    let recorded = object.recorded.clone().ok_or(Error::invalid_operation("the object has never ended a capture"))?;
    check_vertex_array(cx)?;
    cx.renderer.draw_captured(&mut cx.state, mode, &recorded)
}
