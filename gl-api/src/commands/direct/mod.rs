//! EXT_direct_state_access: commands that name their object or unit, and leave every binding as it was.
//!
//! `glTextureImage2DEXT(7, GL_TEXTURE_2D, ...)` is `glTexImage2D(GL_TEXTURE_2D, ...)` while texture 7 stands in for the
//! bound one. So nearly all such commands are made by `#[command]` from the declarations of the ordinary ones, by the
//! table in `gl-api/macros/src/direct.rs`. `selectors` does the standing in. `indexed` and `vertex_arrays` have the few
//! commands that no ordinary one is like.

pub mod indexed;
pub mod selectors;
mod vertex_arrays;

use super::prelude::*;
use crate::state::State;

/// Says what a command acts on, in place of a binding.
pub trait Selector: Copy + Send + Sync + 'static {
    /// Runs `command` with this selected, and then selects again what was.
    fn around<R>(self, cx: &mut Context, command: impl FnOnce(&mut Context) -> Result<R>) -> Result<R>;

    /// The same for a command that records itself. A display list selects when it is called.
    #[inline]
    fn around_recording(self, cx: &mut Context, command: impl FnOnce(&mut Context) -> Result) -> Result {
        if !cx.is_compiling() {
            return self.around(cx, command);
        }
        cx.recording_within(Box::new(move |inner| Box::new(move |cx| self.around(cx, &inner))), command)
    }
}

impl<Outer: Selector, Inner: Selector> Selector for (Outer, Inner) {
    fn around<R>(self, cx: &mut Context, command: impl FnOnce(&mut Context) -> Result<R>) -> Result<R> {
        self.0.around(cx, |cx| self.1.around(cx, command))
    }
}

/// `None` leaves the choice to the bindings.
impl<S: Selector> Selector for Option<S> {
    fn around<R>(self, cx: &mut Context, command: impl FnOnce(&mut Context) -> Result<R>) -> Result<R> {
        match self {
            Some(selector) => selector.around(cx, command),
            None => command(cx),
        }
    }
}

/// Runs `command` with `value` in some place of the state. No draw can see that, so it dirties nothing.
#[inline]
fn lend<T, R>(
    cx: &mut Context,
    place: impl Fn(&mut State) -> &mut T,
    value: T,
    command: impl FnOnce(&mut Context) -> Result<R>,
) -> Result<R> {
    let before = cx.state.unnoticed(|state| std::mem::replace(place(state), value));
    let result = command(cx);
    cx.state.unnoticed(|state| *place(state) = before);
    result
}

#[command("glGetFramebufferParameterivEXT")]
fn get_framebuffer_parameter(cx: &mut Context, framebuffer: u32, name: u32, out: Out<i32>) -> Result {
    selectors::Framebuffer(framebuffer).around(cx, |cx| match name {
        gl::DRAW_BUFFER | gl::READ_BUFFER | gl::DRAW_BUFFER0..=gl::DRAW_BUFFER15 => super::get::get(cx, name, out),
        _ => Err(Error::invalid_enum("framebuffer parameter", name)),
    })
}
