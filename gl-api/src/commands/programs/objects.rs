//! Making, compiling, linking and deleting shaders and programs.

use std::ffi::c_char;
use std::sync::Arc;

use translator::{Compiled, Linked, Shader, Stage};

use super::source::{self, Language};
use crate::api::Profile;
use crate::commands::prelude::*;
use crate::objects::{Executable, GlslObject, GlslObjects, ProgramObject, Recipe, ShaderObject, ShaderSource};
use crate::refusal::Refusals;
use crate::state::ProgramInUse;

gl_names!(Stage, "shader type" { Vertex = VERTEX_SHADER, Geometry = GEOMETRY_SHADER, Fragment = FRAGMENT_SHADER });

#[command("glCreateShader")]
fn create_shader(cx: &mut Context, stage: Stage) -> Result<u32> {
    cx.shared.glsl.lock().create(GlslObject::Shader(ShaderObject::new(stage)))
}

#[command("glCreateProgram")]
fn create_program(cx: &mut Context) -> Result<u32> {
    cx.shared.glsl.lock().create(GlslObject::Program(ProgramObject::default()))
}

#[command("glIsShader")]
fn is_shader(cx: &mut Context, name: u32) -> bool {
    cx.shared.glsl.lock().shader(name).is_ok()
}

#[command("glIsProgram")]
fn is_program(cx: &mut Context, name: u32) -> bool {
    let mut objects = cx.shared.glsl.lock();
    objects.collect();
    objects.program(name).is_ok()
}

#[command("glDeleteShader")]
fn delete_shader(cx: &mut Context, name: u32) -> Result {
    delete(cx, name, |objects| objects.shader(name).map(drop))
}

#[command("glDeleteProgram")]
fn delete_program(cx: &mut Context, name: u32) -> Result {
    delete(cx, name, |objects| objects.program(name).map(drop))
}

#[command("glDeleteObjectARB")]
fn delete_object(cx: &mut Context, name: u32) -> Result {
    delete(cx, name, |_| Ok(()))
}

fn delete(cx: &Context, name: u32, check_kind: impl FnOnce(&mut GlslObjects) -> Result) -> Result {
    if name == 0 {
        return Ok(());
    }
    let mut objects = cx.shared.glsl.lock();
    check_kind(&mut objects)?;
    objects.delete(name)
}

#[command("glAttachShader")]
fn attach_shader(cx: &mut Context, program: u32, shader: u32) -> Result {
    let mut objects = cx.shared.glsl.lock();
    if cx.api.is_strictly_es() {
        let (attached, stage) = (objects.program(program)?.attached().to_vec(), objects.shader(shader)?.stage);
        let is_second = attached.into_iter().any(|other| objects.shader(other).is_ok_and(|other| other.stage == stage));
        ensure!(!is_second, InvalidOperation, "the program has a shader of that type already");
    }
    objects.attach(program, shader)
}

#[command("glDetachShader")]
fn detach_shader(cx: &mut Context, program: u32, shader: u32) -> Result {
    cx.shared.glsl.lock().detach(program, shader)
}

#[command("glShaderSource")]
fn shader_source(
    cx: &mut Context,
    name: u32,
    Count(count): Count,
    strings: In<In<c_char>>,
    lengths: In<i32>,
) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let shader = objects.shader(name)?;
    let lengths = if lengths.is_null() { Default::default() } else { lengths.read(count)? };
    let copy = |(i, string): (usize, In<c_char>)| fallible::copy(string.text(lengths.get(i).copied().unwrap_or(-1))?);
    shader.sources = fallible::try_collect(strings.pointers(count)?.enumerate().map(copy))?;
    Ok(())
}

pub fn compile(cx: &Context, ShaderSource { stage, strings }: &ShaderSource) -> Compiled {
    let strings: Vec<_> = strings.iter().map(Vec::as_slice).collect();
    match source::exchange(Language::Glsl, *stage, &strings) {
        Some(replacement) => translator::compile(*stage, &[&replacement], &source::glsl_options(cx)),
        None => translator::compile(*stage, &strings, &source::glsl_options(cx)),
    }
}

#[command("glCompileShader")]
fn compile_shader(cx: &mut Context, name: u32) -> Result {
    // Other threads draw on while this one compiles.
    let source = cx.shared.glsl.lock().shader(name)?.source_to_compile()?;
    let Compiled { shader: compiled, diagnostics } = compile(cx, &source);
    let log = diagnostics.to_string();
    let refusals = compiled.is_none().then(|| {
        let strings: Vec<_> = source.strings.iter().map(Vec::as_slice).collect();
        let file = source::file_name(Language::Glsl, source.stage, &strings);
        Refusals::of(&format!("shader {name} ({file}) did not compile:\n{log}"))
    });
    let mut objects = cx.shared.glsl.lock();
    let shader = objects.shader(name)?;
    (shader.compiled, shader.log) = (compiled.map(|compiled| (compiled, source)), log);
    shader.refusals = refusals.unwrap_or_default();
    Ok(())
}

pub fn check_relinkable(cx: &Context, name: u32) -> Result {
    let is_capturing = cx.shared.glsl.lock().program(name)?.executable.as_ref().is_some_and(|it| it.captures.is_held());
    ensure!(!is_capturing, InvalidOperation, "transform feedback is capturing from the program");
    Ok(())
}

#[command("glLinkProgram")]
fn link_program(cx: &mut Context, name: u32) -> Result {
    check_relinkable(cx, name)?;
    let mut objects = cx.shared.glsl.lock();
    let (attached, bindings) = objects.program(name).map(|it| (it.attached().to_vec(), it.bindings.clone()))?;
    let (mut compiled, mut failure, mut refusals) = (Vec::new(), None, Refusals::default());
    for shader in attached {
        let object = objects.shader(shader)?;
        // A program that asks only whether the link worked learns of its shaders too.
        refusals.add(&object.refusals);
        compiled.extend(object.compiled.clone());
        if object.compiled.is_none() {
            failure.get_or_insert(format!("the {} shader {shader} has not been compiled successfully", object.stage));
        }
    }
    drop(objects);
    if compiled.is_empty() && cx.api.row.profile != Profile::Compatibility {
        failure.get_or_insert("no shader is attached".into());
    }
    let (shaders, sources): (Vec<_>, _) = compiled.into_iter().unzip();
    let recipe = Recipe { sources, bindings };
    let linked = failure.map_or_else(|| link(cx, &shaders, &recipe), Linked::failure);
    if linked.program.is_none() {
        refusals.add(&Refusals::of(&format!("the program {name} did not link:\n{}", linked.diagnostics)));
    }
    finish_link(cx, name, (linked, recipe), refusals)
}

pub fn link(cx: &Context, shaders: &[Arc<Shader>], recipe: &Recipe) -> Linked {
    let shaders: Vec<_> = shaders.iter().map(|shader| &**shader).collect();
    translator::link(&shaders, &recipe.bindings, &source::glsl_options(cx))
}

/// Gives a program the outcome of a link.
pub fn finish_link(cx: &mut Context, name: u32, (linked, recipe): (Linked, Recipe), refusals: Refusals) -> Result {
    linked.program.iter().for_each(|linked| cx.renderer.foresee(&cx.state, linked));
    let executable = linked.program.map(|linked| Arc::new(Executable::new(linked, recipe)));
    // After a failure, the program in use draws as it did before.
    if let Some(executable) = executable.as_ref().filter(|_| cx.state.programs().name_in_use() == name) {
        cx.state.programs_mut().glsl.iter_mut().for_each(|in_use| in_use.executable = executable.clone());
    }
    let mut objects = cx.shared.glsl.lock();
    let program = objects.program(name)?;
    (program.executable, program.log) = (executable, linked.diagnostics.to_string());
    (program.refusals, program.validated, program.wanted_binary) = (refusals, false, program.wants_binary);
    Ok(())
}

#[command("glUseProgram", listed)]
fn use_program(cx: &mut Context, name: u32) -> Result {
    cx.state.captures().check_not_running()?;
    // Binding again is how a context sees what others did to a program. With no others, there is nothing to see.
    let is_alone = Arc::strong_count(&cx.shared) == 1;
    let mut objects = cx.shared.glsl.lock();
    let program = (name != 0).then(|| objects.program(name)).transpose()?;
    let executable = program.as_ref().map(|program| program.linked()).transpose()?;
    if cx.state.programs().name_in_use() == name && (is_alone || name == 0) {
        return Ok(());
    }
    let in_use = program.as_ref().zip(executable);
    cx.state.programs_mut().glsl =
        in_use.map(|(program, executable)| ProgramInUse::new(name, executable.clone(), program.usage()));
    objects.collect();
    Ok(())
}

#[command("glValidateProgram")]
fn validate_program(cx: &mut Context, name: u32) -> Result {
    let mut objects = cx.shared.glsl.lock();
    let program = objects.program(name)?;
    match program.executable.as_ref().map(|executable| executable.contested_unit()) {
        // The log says why the link failed.
        None => program.validated = false,
        Some(None) => (program.validated, program.log) = (true, String::new()),
        Some(Some(unit)) => {
            program.validated = false;
            program.log = format!("error: samplers of two types read texture unit {unit}\n");
        }
    }
    Ok(())
}

/// The compiler holds nothing between compiles.
#[command("glReleaseShaderCompiler")]
fn release_shader_compiler(_: &mut Context) {}

#[command("glShaderBinary")]
fn shader_binary(
    _: &mut Context,
    _count: Count,
    _names: In<u32>,
    format: u32,
    _data: In<u8>,
    _length: Count,
) -> Result {
    Err(Error::invalid_enum("shader binary format", format))
}
