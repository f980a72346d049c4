//! The attribute stacks.

use std::sync::Arc;

use super::framebuffers::is_selectable;
use super::prelude::*;
use crate::context::{ATTRIBUTE_STACK_DEPTH, ClientFrame};
use crate::state::FramebufferTarget::{Draw, Read};
use crate::state::{Arrays, VertexArray};

const UNDERFLOW: Error = Error::new(Code::StackUnderflow, "the attribute stack is empty");

#[command("glPushAttrib", listed)]
fn push_attrib(cx: &mut Context, groups: u32) -> Result {
    ensure!(cx.stacks.server.len() < ATTRIBUTE_STACK_DEPTH, StackOverflow, "the attribute stack is full");
    let mut frame = cx.stacks.spare.pop().unwrap_or_default();
    cx.state.save(groups, &mut frame.state);
    let framebuffers = cx.state.framebuffers();
    frame.draw_buffers = (groups & gl::COLOR_BUFFER_BIT != 0).then(|| framebuffers.selection(Draw).draw);
    frame.read_buffer = (groups & gl::PIXEL_MODE_BIT != 0).then(|| framebuffers.selection(Read).read);
    cx.stacks.server.push(frame);
    Ok(())
}

#[command("glPopAttrib", listed)]
fn pop_attrib(cx: &mut Context) -> Result {
    let mut frame = cx.stacks.server.pop().ok_or(UNDERFLOW)?;
    let has_textures = frame.state.texture_units().is_some();
    cx.state.restore(&mut frame.state);
    if has_textures {
        let units = cx.state.texture_units_mut();
        units.unbind_textures(|texture| texture.is_deleted());
        units.unbind_samplers(|sampler| {
            !cx.shared.samplers.lock().get(sampler.name).is_some_and(|named| Arc::ptr_eq(named, sampler))
        });
    }
    for (texture, parameters) in frame.textures.drain(..) {
        cx.restore_texture_parameters(&texture, parameters);
    }
    // Another framebuffer may be bound by now, to which the names mean nothing.
    let draw = frame.draw_buffers.filter(|names| *names != cx.state.framebuffers().selection(Draw).draw);
    if let Some(names) = draw.filter(|names| names.iter().all(|&name| is_selectable(cx, Draw, name))) {
        cx.state.framebuffers_mut().select(Draw, |selection| selection.draw = names);
    }
    let read = frame.read_buffer.filter(|&name| name != cx.state.framebuffers().selection(Read).read);
    if let Some(name) = read.filter(|&name| is_selectable(cx, Read, name)) {
        cx.state.framebuffers_mut().select(Read, |selection| selection.read = name);
    }
    cx.stacks.spare.push(frame);
    Ok(())
}

#[command("glPushClientAttrib")]
fn push_client_attrib(cx: &mut Context, groups: u32) -> Result {
    ensure!(cx.stacks.client.len() < ATTRIBUTE_STACK_DEPTH, StackOverflow, "the attribute stack is full");
    let state = &cx.state;
    cx.stacks.client.push(ClientFrame {
        arrays: (groups & gl::CLIENT_VERTEX_ARRAY_BIT != 0).then(|| state.arrays().clone()),
        pixel_stores: (groups & gl::CLIENT_PIXEL_STORE_BIT != 0)
            .then(|| (*state.pixel_stores(), state.transfer_buffers().clone())),
    });
    Ok(())
}

#[command("glPopClientAttrib")]
fn pop_client_attrib(cx: &mut Context) -> Result {
    let frame = cx.stacks.client.pop().ok_or(UNDERFLOW)?;
    if let Some(mut arrays) = frame.arrays {
        if cx.stacks.revives_vertex_arrays {
            super::vertices::bind_any_vertex_array(cx, arrays.bound.name)?;
        }
        // Otherwise a vertex array object that was deleted meanwhile stays so.
        if cx.vertex_arrays.bind(&mut cx.state, arrays.bound.name).is_err() {
            std::mem::swap(&mut arrays.bound, &mut cx.state.arrays_mut().bound);
        }
        *cx.state.arrays_mut() = arrays;
    }
    if let Some((stores, saved)) = frame.pixel_stores {
        *cx.state.pixel_stores_mut() = stores;
        let buffers = cx.state.transfer_buffers_mut();
        (buffers.pixel_pack, buffers.pixel_unpack) = (saved.pixel_pack, saved.pixel_unpack);
    }
    Ok(())
}

#[command("glClientAttribDefaultEXT")]
fn client_attrib_default(cx: &mut Context, groups: u32) {
    if groups & gl::CLIENT_VERTEX_ARRAY_BIT != 0 {
        let arrays = cx.state.arrays_mut();
        *arrays = Arrays { bound: Box::new(VertexArray::new(arrays.bound.name)), ..Arrays::default() };
    }
    if groups & gl::CLIENT_PIXEL_STORE_BIT != 0 {
        *cx.state.pixel_stores_mut() = Default::default();
        let buffers = cx.state.transfer_buffers_mut();
        (buffers.pixel_pack, buffers.pixel_unpack) = (None, None);
    }
}

#[command("glPushClientAttribDefaultEXT")]
fn push_client_attrib_default(cx: &mut Context, groups: u32) -> Result {
    push_client_attrib(cx, groups).map(|()| client_attrib_default(cx, groups))
}
