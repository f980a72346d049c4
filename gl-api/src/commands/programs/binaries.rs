//! Program binaries.
//!
//! A program has no one compiled form, since its code depends on the state that it is drawn with. So a binary holds
//! what the program was linked from, and loading it links again. The pipeline cache on disk saves the driver's time.

use std::sync::Arc;

use translator::Linked;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::objects::{check_relinkable, compile, finish_link, link};
use crate::commands::prelude::*;
use crate::objects::{Executable, Recipe};
use crate::refusal::Refusals;

/// The one binary format: "aVK1". No OpenGL enum has this value.
pub const PROGRAM_BINARY_FORMAT: u32 = 0x6156_4B31;

/// A checksum, and then the recipe as MessagePack.
pub fn binary(executable: &Executable) -> Vec<u8> {
    let recipe = rmp_serde::to_vec(&executable.recipe).expect("a recipe is plain data");
    [&checksum(&recipe)[..], &recipe].concat()
}

fn checksum(bytes: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(bytes, PROGRAM_BINARY_FORMAT.into()).to_le_bytes()
}

#[command("glGetProgramBinary")]
fn get_binary(cx: &mut Context, name: u32, room: Count, length: Out<i32>, format: Out<u32>, out: Out<u8>) -> Result {
    let bytes = binary(cx.shared.glsl.lock().program(name)?.linked()?);
    if bytes.len() > room.0 {
        length.set(0);
        return Err(Error::invalid_operation("the binary is larger than the room for it"));
    }
    length.set(bytes.len() as i32);
    format.set(PROGRAM_BINARY_FORMAT);
    out.fill(bytes);
    Ok(())
}

#[command("glProgramBinary")]
fn load_binary(cx: &mut Context, name: u32, format: u32, data: In<u8>, length: Count) -> Result {
    check_relinkable(cx, name)?;
    let is_known = format == PROGRAM_BINARY_FORMAT;
    let recipe = if is_known { data.bytes(length.0)?.split_first_chunk() } else { None };
    let recipe = recipe.filter(|(sum, recipe)| **sum == checksum(recipe));
    let recipe: Recipe = recipe.and_then(|(_, recipe)| rmp_serde::from_slice(recipe).ok()).unwrap_or_default();
    let shaders: Option<Vec<Arc<_>>> = recipe.sources.iter().map(|source| compile(cx, source).shader).collect();
    let linked = match shaders.filter(|shaders| !shaders.is_empty()) {
        Some(shaders) => link(cx, &shaders, &recipe),
        None => Linked::failure("the binary is damaged, or was made for another driver or other settings"),
    };
    // Programs expect a binary to fail, and go on to link from source. So that is no refusal to report.
    finish_link(cx, name, (linked, recipe), Refusals::default())?;
    if is_known { Ok(()) } else { Err(Error::invalid_enum("program binary format", format)) }
}

#[command("glProgramParameteri")]
fn set_parameter(cx: &mut Context, name: u32, parameter: u32, value: i32) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let program = objects.program(name)?;
    if parameter != gl::PROGRAM_BINARY_RETRIEVABLE_HINT {
        cx.api.available.check_enum(parameter)?;
        return super::geometry::set_parameter(&mut program.bindings.geometry, parameter, value.cast_unsigned());
    }
    ensure!(matches!(value, 0 | 1), InvalidValue, "the value is not a boolean");
    program.wants_binary = value == 1;
    Ok(())
}
