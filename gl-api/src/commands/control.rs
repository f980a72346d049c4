//! Switches, hints, flushing and counters.

use std::ffi::c_char;

use vk_backend::{Capabilities, Disabled, MAX_COLOR_ATTACHMENTS};

use super::direct::indexed;
use super::prelude::*;
use super::vertices::{client_switch_slot, turn_client_state};
use crate::state::{Hint, HintTarget};

const NO_SUCH_UNIT: Error = Error::invalid_operation("the active texture unit has no such switch");

#[inline]
pub(super) fn turn(cx: &mut Context, name: u32, on: bool) -> Result {
    match Switch::find(name) {
        // The core profile and OpenGL ES have these names, but only as targets.
        Some((
            Switch::Texture1d | Switch::Texture2d | Switch::Texture3d | Switch::TextureCube | Switch::TextureRectangle,
            _,
        )) if cx.api.is_strictly_core() || cx.api.is_strictly_es() => Err(Error::invalid_enum("capability", name)),
        Some((switch, place)) => {
            let bits = switch.bits(place, cx.state.texture_units().active).ok_or(NO_SUCH_UNIT)?;
            cx.state.turn(switch, bits, on);
            Ok(())
        }
        None if cx.errors.debug.turn(name, on) => Ok(()),
        // `EXT_vertex_array` enables its arrays here.
        None => turn_client_state(cx, name, on),
    }
}

/// Whether a capability is on, if `name` is one.
pub fn switch_state(cx: &Context, name: u32) -> Option<bool> {
    if let Some((switch, place)) = Switch::find(name) {
        let bits = switch.bits(place, cx.state.texture_units().active).unwrap_or(0);
        // Of several bits, the first answers.
        return Some(cx.state.enables().mask(switch) & bits & bits.wrapping_neg() != 0);
    }
    let arrays = cx.state.arrays();
    (client_switch_slot(cx, name).map(|slot| arrays.bound.enabled & slot.bit() != 0))
        .or(matches!(name, gl::PRIMITIVE_RESTART | gl::PRIMITIVE_RESTART_NV).then_some(arrays.restart))
        .or((name == gl::PRIMITIVE_RESTART_FIXED_INDEX).then_some(arrays.restarts_at_greatest))
        .or(cx.errors.debug.switch_state(name))
}

#[command("glEnable", listed)]
fn enable(cx: &mut Context, name: u32) -> Result {
    turn(cx, name, true)
}

#[command("glDisable", listed)]
fn disable(cx: &mut Context, name: u32) -> Result {
    turn(cx, name, false)
}

#[command("glIsEnabled")]
fn is_enabled(cx: &mut Context, name: u32) -> Result<bool> {
    switch_state(cx, name).ok_or(Error::invalid_enum("capability", name))
}

pub(super) fn draw_buffer(index: u32) -> Result<usize> {
    ensure!((index as usize) < MAX_COLOR_ATTACHMENTS, InvalidValue, "there is no such draw buffer");
    Ok(index as usize)
}

/// Blending is the only switch that each draw buffer has.
fn turn_indexed(cx: &mut Context, name: u32, index: u32, on: bool) -> Result {
    match name {
        gl::BLEND => draw_buffer(index).map(|buffer| cx.state.turn(Switch::Blend, 1 << buffer, on)),
        _ => indexed::turn(cx, name, index, on),
    }
}

#[command("glEnablei", listed)]
fn enable_indexed(cx: &mut Context, name: u32, index: u32) -> Result {
    turn_indexed(cx, name, index, true)
}

#[command("glDisablei", listed)]
fn disable_indexed(cx: &mut Context, name: u32, index: u32) -> Result {
    turn_indexed(cx, name, index, false)
}

#[command("glIsEnabledi")]
pub(super) fn is_enabled_indexed(cx: &mut Context, name: u32, index: u32) -> Result<bool> {
    match name {
        gl::BLEND => Ok(cx.state.enables().mask(Switch::Blend) >> draw_buffer(index)? & 1 != 0),
        _ => indexed::is_on(cx, name, index),
    }
}

#[command("glHint", listed)]
fn hint(cx: &mut Context, target: HintTarget, hint: Hint) {
    cx.state.hints_mut()[target as usize] = hint;
}

#[command("glFlush")]
fn flush(cx: &mut Context) -> Result {
    cx.flush()
}

#[command("glFinish")]
fn finish(cx: &mut Context) -> Result {
    cx.finish()
}

/// How often something costly has happened in this context. Tests hold speed with it. The name of an optional
/// feature or of a quirk gives 1 if it is in force.
#[command("glGetCounterARBVK")]
fn get_counter(cx: &mut Context, name: In<c_char>) -> Result<u64> {
    let counters = cx.recorder()?.counters();
    Ok(match name.text(-1)? {
        b"draws" => counters.draws,
        b"array_lookups" => cx.renderer.array_lookups(),
        b"prompts" => counters.prompts,
        b"pipelines" => counters.pipelines_built,
        b"compiles" => counters.compiles,
        b"compiler_backlog" => cx.device.compiler_backlog() as u64,
        b"unoptimised_binds" => counters.unoptimised_binds,
        b"record_binds" => counters.record_binds,
        b"resolves_in_pass" => counters.resolves_in_pass,
        b"loads_saved" => counters.loads_saved,
        b"stores_saved" => counters.stores_saved,
        b"pipeline_binds" => counters.pipeline_binds,
        b"descriptor_sets" => counters.descriptor_sets_written,
        b"variants" => crate::draw::variant_counters().made,
        b"variants_held" => crate::draw::variant_counters().held,
        b"variant_lookups" => crate::draw::variant_counters().lookups,
        b"passes" => counters.passes,
        b"barriers" => counters.barriers,
        b"submits" => counters.submits,
        b"delegated_submits" => counters.delegated_submits,
        b"waits" => counters.waits,
        b"staged_bytes" => counters.staged_bytes,
        b"allocations" => counters.allocations,
        name => {
            is_in_force(cx.device.capabilities(), name).ok_or(Error::invalid_value("there is no such counter"))?.into()
        }
    })
}

fn is_in_force(device: &Capabilities, name: &[u8]) -> Option<bool> {
    let (_, named) = Disabled::names().find(|(known, _)| known.as_bytes().eq_ignore_ascii_case(name))?;
    Some(device.has(named.features) && device.has_quirk(named.quirks))
}
