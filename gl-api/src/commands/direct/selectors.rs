//! The ways to name what a command acts on. Each holds arguments as they came, and checks them when it is used.
//!
//! An object that does not exist yet is made, as binding its name would.

use translator::TextureTarget;
use translator::limits::{COMBINED_SAMPLERS, TEXTURE_COORDS};

use super::{Selector, lend};
use crate::commands::prelude::*;
use crate::commands::programs::assembly;
pub use crate::commands::vertices::sgis_multitexture::arb_unit;
use crate::context::Unbound;
use crate::objects::{self, ImageTarget};
use crate::state::{MatrixMode, ProgramInUse, State, TextureBinding};

/// Defines selectors, each by its fields and the body of [`Selector::around`].
macro_rules! selectors {
    (|$cx:ident, $command:ident| $($(#[$doc:meta])* $name:ident($($field:ident: $ty:ty),+) $body:block)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name($(pub $ty),+);

        impl Selector for $name {
            #[inline]
            fn around<R>(self, $cx: &mut Context, $command: impl FnOnce(&mut Context) -> Result<R>) -> Result<R> {
                let Self($($field),+) = self;
                $body
            }
        }
    )*};
}

selectors! {
    |cx, command|

    Unit(name: u32) {
        let unit = numbered("texture unit", name, gl::TEXTURE0, COMBINED_SAMPLERS)?;
        lend(cx, |state| &mut state.texture_units_mut().active, unit, command)
    }

    ClientUnit(name: u32) {
        let unit = numbered("set of texture coordinates", name, gl::TEXTURE0, TEXTURE_COORDS)?;
        lend(cx, State::client_unit_mut, unit, command)
    }

    /// A matrix mode, or a unit for its texture matrix.
    Matrix(name: u32) {
        let unit = (gl::TEXTURE0..=gl::TEXTURE31).contains(&name).then_some(Unit(name));
        let mode = if unit.is_some() { MatrixMode::Texture } else { MatrixMode::from_gl(name)? };
        unit.around(cx, |cx| lend(cx, State::matrix_mode_mut, mode, command))
    }

    /// The target may be a face or a proxy.
    Texture(name: u32, target: u32) {
        let (target, binding) = texture(cx, name, target)?;
        lend(cx, |state| state.texture_units_mut().binding_mut(target), binding, command)
    }

    /// A buffer, for `GL_COPY_READ_BUFFER`.
    Read(name: u32) {
        let buffer = cx.buffer_to_bind(name)?;
        lend(cx, |state| &mut state.transfer_buffers_mut().copy_read, buffer, command)
    }

    /// A buffer, for `GL_COPY_WRITE_BUFFER`.
    Written(name: u32) {
        let buffer = cx.buffer_to_bind(name)?;
        lend(cx, |state| &mut state.transfer_buffers_mut().copy_write, buffer, command)
    }

    /// The buffer that an array lies in, or 0, and where.
    Source(name: u32, offset: usize) {
        let buffer = cx.buffer_to_bind(name)?;
        ensure!(name == 0 || offset.cast_signed() >= 0, InvalidValue, "the offset is negative");
        lend(cx, State::array_buffer_mut, buffer, command)
    }

    VertexArray(name: u32) {
        ensure!(name != 0, InvalidOperation, "that is not a vertex array's name");
        let before = cx.state.arrays().bound.name;
        let bind = |cx: &mut Context, name| cx.state.unnoticed(|state| cx.vertex_arrays.bind(state, name));
        bind(cx, name)?;
        let result = command(cx);
        bind(cx, before).and(result)
    }

    Program(name: u32) {
        if name != 0 && name == cx.state.programs().name_in_use() {
            return command(cx);
        }
        lend(cx, |state| &mut state.programs_mut().glsl, Some(program(cx, name)?), command)
    }

    Assembly(name: u32, target: u32) {
        let program = assembly::to_bind(cx, assembly::Target::from_gl(target)?, name)?;
        let stage = program.stage;
        lend(cx, |state| &mut state.programs_mut().assembly.targets[stage].bound, program, command)
    }

    Renderbuffer(name: u32) {
        let create = || objects::Renderbuffer::new(name);
        let object = (name != 0).then(|| cx.shared.renderbuffers.lock().get_or_create(name, create)).transpose()?;
        lend(cx, |state| &mut state.framebuffers_mut().renderbuffer, object, command)
    }

    /// For drawing and reading alike. 0 is the window's.
    Framebuffer(name: u32) {
        let create = || objects::Framebuffer::new(name, cx.api);
        let object = (name != 0).then(|| cx.shared.framebuffers.lock().get_or_create(name, create)).transpose()?;
        lend(cx, |state| &mut state.framebuffers_mut().draw_object, object.clone(), |cx| {
            lend(cx, |state| &mut state.framebuffers_mut().read_object, object, command)
        })
    }
}

/// Which program is bound is no property of the one that is named.
pub fn assembly_to_query(name: u32, target: u32, property: u32) -> Option<Assembly> {
    (property != gl::PROGRAM_BINDING_ARB).then_some(Assembly(name, target))
}

fn texture(cx: &mut Context, name: u32, target: u32) -> Result<(TextureTarget, Option<TextureBinding>)> {
    let of_image = |_| ImageTarget::from_gl(target).map(|image| (image.target, image.is_proxy));
    let (target, is_proxy) = TextureTarget::from_gl(target).map(|target| (target, false)).or_else(of_image)?;
    if name == 0 {
        return Ok((target, None));
    }
    ensure!(!is_proxy, InvalidOperation, "a texture with a name is no proxy");
    Ok((target, cx.texture_to_bind(name, target, Unbound::Created)?.map(TextureBinding::new)))
}

fn program(cx: &Context, name: u32) -> Result<ProgramInUse> {
    let mut objects = cx.shared.glsl.lock();
    let program = objects.program(name)?;
    Ok(ProgramInUse::new(name, program.linked()?.clone(), program.usage()))
}
