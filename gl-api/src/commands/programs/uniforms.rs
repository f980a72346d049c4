//! Setting and reading uniforms.

use std::array::from_fn;

use translator::{ElementType, Scalar as Component};

use crate::commands::prelude::*;
use crate::state::{UniformEditor, locate_uniform};

/// A type that uniforms are set from.
trait Given: Scalar {
    const COMPONENT: Component;
}

impl Given for f32 {
    const COMPONENT: Component = Component::Float;
}

impl Given for i32 {
    const COMPONENT: Component = Component::Int;
}

impl Given for u32 {
    const COMPONENT: Component = Component::Uint;
}

#[command("glUniform1{f,i,ui}", listed)]
fn uniform_1<T: Given>(cx: &mut Context, location: i32, x: T) -> Result {
    set_one(cx, location, [[x]])
}

#[command("glUniform2{f,i,ui}", listed)]
fn uniform_2<T: Given>(cx: &mut Context, location: i32, x: T, y: T) -> Result {
    set_one(cx, location, [[x, y]])
}

#[command("glUniform3{f,i,ui}", listed)]
fn uniform_3<T: Given>(cx: &mut Context, location: i32, x: T, y: T, z: T) -> Result {
    set_one(cx, location, [[x, y, z]])
}

#[command("glUniform4{f,i,ui}", listed)]
fn uniform_4<T: Given>(cx: &mut Context, location: i32, x: T, y: T, z: T, w: T) -> Result {
    set_one(cx, location, [[x, y, z, w]])
}

#[command("glUniform{1,2,3,4}{f,i,ui}v", captures)]
fn uniform_vectors<const N: usize, T: Given>(cx: &mut Context, location: i32, count: i32, values: In<T>) -> Result {
    set_from_memory::<T, 1, N>(cx, location, count, false, values)
}

/// Declares the commands for matrices with this many columns. Their names give the number of rows, `N`.
macro_rules! matrix_commands {
    ($($function:ident, $columns:literal: $($name:tt),+;)*) => {$(
        #[command($($name),+, captures)]
        fn $function<const N: usize>(cx: &mut Context, at: i32, count: i32, transpose: bool, values: In<f32>) -> Result {
            set_from_memory::<f32, $columns, N>(cx, at, count, transpose, values)
        }
    )*};
}

matrix_commands! {
    two_columns, 2: "glUniformMatrix{2}fv", "glUniformMatrix2x{3,4}fv";
    three_columns, 3: "glUniformMatrix{3}fv", "glUniformMatrix3x{2,4}fv";
    four_columns, 4: "glUniformMatrix{4}fv", "glUniformMatrix4x{2,3}fv";
}

/// The uniform at `location`, if it is of exactly this type. Most calls then have nothing else to check.
#[inline(always)]
fn matching<T: Given, const COLUMNS: usize, const ROWS: usize>(
    cx: &mut Context,
    location: i32,
) -> Option<UniformEditor<'_>> {
    let ty = ElementType::Numeric { scalar: T::COMPONENT, columns: COLUMNS as u8, rows: ROWS as u8 };
    cx.state.uniform_mut(location).ok()?.filter(|editor| editor.uniform.ty == ty)
}

#[inline(always)]
fn set_one<T: Given, const ROWS: usize>(cx: &mut Context, location: i32, value: [[T; ROWS]; 1]) -> Result {
    let Some(editor) = matching::<T, 1, ROWS>(cx, location) else { return set(cx, location, 1, |_| value) };
    editor.store([value].into_iter(), bytemuck::cast);
    Ok(())
}

#[inline(always)]
fn set_from_memory<T: Given, const COLUMNS: usize, const ROWS: usize>(
    cx: &mut Context,
    location: i32,
    count: i32,
    transpose: bool,
    values: In<T>,
) -> Result {
    let is_usual = count == 1 && !transpose && !cx.is_compiling();
    let Some(editor) = matching::<T, COLUMNS, ROWS>(cx, location).filter(|_| is_usual) else {
        return set_any_from_memory::<T, COLUMNS, ROWS>(cx, location, count, transpose, values);
    };
    let values = values.read(COLUMNS * ROWS)?;
    let columns: [[T; ROWS]; COLUMNS] = from_fn(|column| from_fn(|row| values[column * ROWS + row]));
    editor.store([columns].into_iter(), bytemuck::cast);
    Ok(())
}

#[inline(never)]
fn set_any_from_memory<T: Given, const COLUMNS: usize, const ROWS: usize>(
    cx: &mut Context,
    location: i32,
    count: i32,
    transpose: bool,
    values: In<T>,
) -> Result {
    let is_refused = transpose && cx.api.is_strictly_es() && cx.api.row.version < [3, 0];
    ensure!(!is_refused, InvalidValue, "OpenGL ES 2.0 does not transpose matrices");
    let set_all = move |cx: &mut Context, values: &[T]| {
        ensure!(count >= 0, InvalidValue, "the count is negative");
        set::<T, COLUMNS, ROWS>(cx, location, count as usize, |element| {
            let values = &values[element * COLUMNS * ROWS..][..COLUMNS * ROWS];
            let place = |column, row| if transpose { row * COLUMNS + column } else { column * ROWS + row };
            from_fn(|column| from_fn(|row| values[place(column, row)]))
        })
    };
    let elements = count.max(0) as usize;
    if cx.is_compiling() {
        // Which uniform is meant, and so its length, is not known until the list is called.
        return cx.capture::<Vec<T>>(&values.read(elements.saturating_mul(COLUMNS * ROWS))?, set_all);
    }
    // Programs pass counts that run past the uniform's end, and past their own array's.
    let remaining = cx.state.uniform_mut(location).ok().flatten().map_or(0, |found| found.uniform.remaining as usize);
    set_all(cx, &values.read(elements.min(remaining) * COLUMNS * ROWS)?)
}

/// Sets `count` elements, or as many as the uniform has. `element` gives each one's columns.
#[inline(never)]
fn set<T: Given, const COLUMNS: usize, const ROWS: usize>(
    cx: &mut Context,
    location: i32,
    count: usize,
    element: impl Fn(usize) -> [[T; ROWS]; COLUMNS],
) -> Result {
    let Some(editor) = cx.state.uniform_mut(location)? else { return Ok(()) };
    let uniform = editor.uniform;
    ensure!(count <= 1 || uniform.in_array, InvalidOperation, "the count is over 1, and the uniform is not an array");
    let elements = 0..count.min(uniform.remaining as usize);
    let bits = bytemuck::cast::<T, u32>;
    let values = || elements.clone().map(&element);
    match uniform.ty {
        ElementType::Numeric { scalar, columns, rows } => {
            let fits = (usize::from(columns), usize::from(rows)) == (COLUMNS, ROWS);
            ensure!(fits, InvalidOperation, "the command's size is not the uniform's");
            if scalar == Component::Bool {
                editor.store(values(), |value| (value.to_f32() != 0.0).into());
            } else {
                ensure!(T::COMPONENT == scalar, InvalidOperation, "the type is not the uniform's");
                editor.store(values(), bits);
            }
        }
        ElementType::Sampler { .. } => {
            ensure!(
                T::COMPONENT == Component::Int && ROWS == 1,
                InvalidOperation,
                "samplers are set with glUniform1i or glUniform1iv"
            );
            let is_unit = |value: [[T; ROWS]; COLUMNS]| (bits(value[0][0]) as usize) < cx.texture_units;
            ensure!(values().all(is_unit), InvalidValue, "there is no such texture unit");
            editor.store(values(), bits);
        }
    }
    Ok(())
}

#[command("glGetUniform{f,i,ui}v")]
fn get_uniform<T: Queried>(cx: &mut Context, program: u32, location: i32, out: Out<T>) -> Result {
    get_bounded_uniform(cx, program, location, i32::MAX, out)
}

#[command("glGetnUniform{f,i,ui,d}vARB")]
fn get_bounded_uniform<T: Queried>(cx: &mut Context, program: u32, location: i32, room: i32, out: Out<T>) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let executable = objects.program(program)?.linked()?;
    let uniform = locate_uniform(executable, location)?;
    let (scalar, rows) = match uniform.ty {
        ElementType::Numeric { scalar, rows, .. } => (scalar, rows),
        ElementType::Sampler { .. } => (Component::Int, 1),
    };
    let entries = uniform.offset..uniform.offset + uniform.ty.columns();
    out.check_room(entries.len() * usize::from(rows), room)?;
    let words = entries.flat_map(|entry| executable.uniforms.get(entry as usize).into_iter().take(rows.into()));
    out.reply(match scalar {
        Component::Float => Value::list(words.map(f32::from_bits)),
        Component::Uint => Value::list(words),
        Component::Int | Component::Bool => Value::list(words.map(u32::cast_signed)),
    });
    Ok(())
}
