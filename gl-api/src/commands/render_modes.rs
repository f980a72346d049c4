//! Selection and feedback.

use super::prelude::*;
use crate::draw::{FeedbackType, NAME_STACK_DEPTH, Output};
use crate::state::RenderMode;

#[command("glRenderMode")]
fn render_mode(cx: &mut Context, mode: RenderMode) -> Result<i32> {
    let cpu = &mut cx.renderer.cpu;
    ensure!(
        mode != RenderMode::Select || cpu.selection().output.is_set(),
        InvalidOperation,
        "there is no selection buffer"
    );
    ensure!(
        mode != RenderMode::Feedback || cpu.feedback().output.is_set(),
        InvalidOperation,
        "there is no feedback buffer"
    );
    let count = match std::mem::replace(cx.state.render_mode_mut(), mode) {
        RenderMode::Render => Some(0),
        RenderMode::Select => cpu.selection_mut().finish(),
        RenderMode::Feedback => cpu.feedback_mut().output.rewind(),
    };
    Ok(count.map_or(-1, |count| count as i32))
}

#[command("glSelectBuffer")]
fn select_buffer(cx: &mut Context, size: Count, buffer: Out<u32>) -> Result {
    ensure!(*cx.state.render_mode() != RenderMode::Select, InvalidOperation, "selection is under way");
    cx.renderer.cpu.selection_mut().output = Output::new(buffer, size.0);
    Ok(())
}

/// Changes the name stack, which is ignored outside selection.
fn edit_names(cx: &mut Context, edit: impl FnOnce(&mut Vec<u32>) -> Result) -> Result {
    if *cx.state.render_mode() == RenderMode::Select {
        edit(cx.renderer.cpu.selection_mut().names_mut())
    } else {
        Ok(())
    }
}

#[command("glInitNames", listed)]
fn init_names(cx: &mut Context) -> Result {
    edit_names(cx, |names| {
        names.clear();
        Ok(())
    })
}

#[command("glPushName", listed)]
fn push_name(cx: &mut Context, name: u32) -> Result {
    edit_names(cx, |names| {
        ensure!(names.len() < NAME_STACK_DEPTH, StackOverflow, "the name stack is full");
        names.push(name);
        Ok(())
    })
}

#[command("glPopName", listed)]
fn pop_name(cx: &mut Context) -> Result {
    edit_names(cx, |names| names.pop().map(drop).ok_or(Error::new(Code::StackUnderflow, "the name stack is empty")))
}

#[command("glLoadName", listed)]
fn load_name(cx: &mut Context, name: u32) -> Result {
    edit_names(cx, |names| {
        names.last_mut().map(|top| *top = name).ok_or(Error::invalid_operation("the name stack is empty"))
    })
}

#[command("glFeedbackBuffer")]
fn feedback_buffer(cx: &mut Context, size: Count, ty: FeedbackType, buffer: Out<f32>) -> Result {
    ensure!(*cx.state.render_mode() != RenderMode::Feedback, InvalidOperation, "feedback is under way");
    ensure!(size.0 == 0 || !buffer.is_null(), InvalidValue, "the buffer is null");
    let feedback = cx.renderer.cpu.feedback_mut();
    (feedback.output, feedback.ty) = (Output::new(buffer, size.0), ty);
    Ok(())
}

#[command("glPassThrough", listed)]
fn pass_through(cx: &mut Context, token: f32) {
    if *cx.state.render_mode() == RenderMode::Feedback {
        cx.renderer.cpu.feedback_mut().write(&[gl::PASS_THROUGH_TOKEN as f32, token]);
    }
}
