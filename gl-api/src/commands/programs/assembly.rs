//! ARB_vertex_program and ARB_fragment_program, with EXT_gpu_program_parameters.

use std::ffi::CString;
use std::sync::Arc;

use translator::{Resources, Severity, Stage};

use super::source::{self, Language, OPTIONS};
use crate::commands::prelude::*;
use crate::objects::{AssemblyProgram, Loaded};
use crate::state::{AssemblyTarget, Bank};

gl_enum!(pub enum Target, "program target" { Vertex = VERTEX_PROGRAM_ARB, Fragment = FRAGMENT_PROGRAM_ARB });
gl_enum!(enum Format, "program format" { Ascii = PROGRAM_FORMAT_ASCII_ARB });

impl Target {
    fn stage(self) -> Stage {
        if self == Self::Vertex { Stage::Vertex } else { Stage::Fragment }
    }

    fn of(self, cx: &Context) -> &AssemblyTarget {
        &cx.state.programs().assembly.targets[self.stage()]
    }
}

#[command("glGenProgramsARB")]
fn gen_programs(cx: &mut Context, count: Count, names: Out<u32>) -> Result {
    names.fill(cx.shared.assembly_programs.lock().reserve(count.0)?);
    Ok(())
}

#[command("glDeleteProgramsARB")]
fn delete_programs(cx: &mut Context, count: Count, names: In<u32>) -> Result {
    for &name in names.read(count.0)?.iter() {
        let Some(program) = cx.shared.assembly_programs.lock().remove(name) else { continue };
        let target = &mut cx.state.programs_mut().assembly.targets[program.stage];
        if Arc::ptr_eq(&target.bound, &program) {
            target.bound = target.default.clone();
        }
    }
    Ok(())
}

#[command("glIsProgramARB")]
fn is_program(cx: &mut Context, name: u32) -> bool {
    cx.shared.assembly_programs.lock().get(name).is_some()
}

/// The program that binding `name` gives, which that may create.
#[inline]
pub fn to_bind(cx: &Context, target: Target, name: u32) -> Result<Arc<AssemblyProgram>> {
    let stage = target.stage();
    let program = match name {
        0 => target.of(cx).default.clone(),
        _ => cx.shared.assembly_programs.lock().get_or_create(name, || AssemblyProgram::new(name, stage))?,
    };
    ensure!(program.stage == stage, InvalidOperation, "the program belongs to the other target");
    Ok(program)
}

#[command("glBindProgramARB", listed)]
fn bind_program(cx: &mut Context, target: Target, name: u32) -> Result {
    let (stage, program) = (target.stage(), to_bind(cx, target, name)?);
    if !Arc::ptr_eq(&target.of(cx).bound, &program) || target.of(cx).generation != program.generation() {
        let target = &mut cx.state.programs_mut().assembly.targets[stage];
        (target.generation, target.bound) = (program.generation(), program);
    }
    Ok(())
}

#[command("glProgramStringARB", captures)]
fn program_string(cx: &mut Context, target: Target, _format: Format, length: Count, text: In<u8>) -> Result {
    cx.capture::<Vec<u8>>(text.bytes(length.0)?, move |cx, source| load(cx, target, source))
}

fn load(cx: &mut Context, target: Target, source: &[u8]) -> Result {
    let replacement = source::exchange(Language::Assembly, target.stage(), &[source]);
    let assembled = translator::assemble(target.stage(), replacement.as_deref().unwrap_or(source), OPTIONS.strict);
    let (code, log) = match assembled.shader.as_ref().map(|shader| translator::link_assembly(shader, &OPTIONS)) {
        Some(Err(log)) => (None, log),
        linked => (linked.and_then(|linked| linked.ok()), assembled.diagnostics),
    };
    let assembly = &mut cx.state.programs_mut().assembly;
    let error = log.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    // An error in the program as a whole is reported at its end.
    assembly.error_position =
        error.map_or(-1, |error| error.location.map_or(source.len() as i32, |at| at.offset as i32));
    assembly.error_string = CString::new(log.to_string()).unwrap_or_default();
    let Some(code) = code else {
        // Under `fail_on_error` the GL error ends the process, before the program can print the reason.
        let level = if cx.settings.fail_on_error { log::Level::Error } else { log::Level::Info };
        let name = source::file_name(Language::Assembly, target.stage(), &[source]);
        let text = format_args!("program {name} was refused:\n{log}");
        log::log!(level, "{text}");
        crate::report::note(crate::report::Topic::Shader, text);
        return Err(Error::invalid_operation("the program has an error: see GL_PROGRAM_ERROR_STRING_ARB"));
    };
    let loaded = Loaded { source: fallible::copy(source)?, resources: assembled.resources, code: Some(Arc::new(code)) };
    *target.of(cx).bound.loaded.lock() = loaded;
    target.of(cx).bound.note_change();
    Ok(())
}

#[command("glGetProgramStringARB")]
fn get_program_string(cx: &mut Context, target: Target, name: u32, out: Out<u8>) -> Result {
    if name != gl::PROGRAM_STRING_ARB {
        return Err(Error::invalid_enum("program string name", name));
    }
    out.fill(target.of(cx).bound.loaded.lock().source.iter().copied());
    Ok(())
}

#[command("glGetProgramivARB")]
fn get_program(cx: &mut Context, target: Target, name: u32, out: Out<i32>) -> Result {
    let program = &target.of(cx).bound;
    let loaded = program.loaded.lock();
    let value = match name {
        gl::PROGRAM_LENGTH_ARB => loaded.source.len(),
        gl::PROGRAM_FORMAT_ARB => gl::PROGRAM_FORMAT_ASCII_ARB as usize,
        gl::PROGRAM_BINDING_ARB => program.name as usize,
        gl::PROGRAM_UNDER_NATIVE_LIMITS_ARB => loaded.code.is_some().into(),
        gl::MAX_PROGRAM_ENV_PARAMETERS_ARB => Resources::ENV_PARAMETERS,
        gl::MAX_PROGRAM_LOCAL_PARAMETERS_ARB => Resources::LOCAL_PARAMETERS,
        gl::MAX_PROGRAM_EXEC_INSTRUCTIONS_NV => Resources::EXECUTED_INSTRUCTIONS,
        gl::MAX_PROGRAM_CALL_DEPTH_NV => Resources::CALL_DEPTH,
        gl::MAX_PROGRAM_IF_DEPTH_NV if target == Target::Fragment => Resources::IF_DEPTH,
        gl::MAX_PROGRAM_LOOP_DEPTH_NV if target == Target::Fragment => Resources::LOOP_DEPTH,
        gl::MAX_PROGRAM_LOOP_COUNT_NV if target == Target::Fragment => Resources::LOOP_COUNT,
        _ => count(name, &loaded.resources, target).ok_or(Error::invalid_enum("program parameter name", name))?,
    };
    out.set(value as i32);
    Ok(())
}

/// The count or limit that `name` asks for. Native figures are the same as the others.
fn count(name: u32, used: &Resources, target: Target) -> Option<usize> {
    let limits = &Resources::limits(target.stage());
    // Five resources have a run of four names each: used, limit, natively used and native limit.
    let general =
        |it: &Resources| [it.instructions, it.temporaries, it.parameters, it.attributes, it.address_registers];
    // The three of fragment programs have four runs of three: used, natively used, limit and native limit.
    let fragment = |it: &Resources| [it.alu_instructions, it.texture_instructions, it.texture_indirections];
    match name {
        gl::PROGRAM_INSTRUCTIONS_ARB..=gl::MAX_PROGRAM_NATIVE_ADDRESS_REGISTERS_ARB => {
            let place = (name - gl::PROGRAM_INSTRUCTIONS_ARB) as usize;
            Some(general([used, limits][place % 2])[place / 4])
        }
        gl::PROGRAM_ALU_INSTRUCTIONS_ARB..=gl::MAX_PROGRAM_NATIVE_TEX_INDIRECTIONS_ARB
            if target == Target::Fragment =>
        {
            let place = (name - gl::PROGRAM_ALU_INSTRUCTIONS_ARB) as usize;
            Some(fragment([used, limits][place / 6])[place % 3])
        }
        _ => None,
    }
}

/// Checks that a bank has `count` parameters from `first` on.
#[inline]
fn check_range(bank: Bank, first: u32, count: usize) -> Result {
    let limit = if bank == Bank::Local { Resources::LOCAL_PARAMETERS } else { Resources::ENV_PARAMETERS };
    ensure!((first as usize).saturating_add(count) <= limit, InvalidValue, "there is no parameter with that index");
    Ok(())
}

#[inline]
fn set(cx: &mut Context, target: Target, bank: Bank, first: u32, values: &[[f32; 4]]) -> Result {
    check_range(bank, first, values.len())
        .map(|()| cx.state.set_parameters(target.stage(), bank, first as usize, values))
}

fn set_several(cx: &mut Context, target: Target, bank: Bank, first: u32, count: Count, values: In<[f32; 4]>) -> Result {
    // The count is checked before it says how much to read.
    if let Err(error) = check_range(bank, first, count.0) {
        return cx.fail_or_record(error);
    }
    cx.capture::<Vec<_>>(&values.read(count.0)?, move |cx, values| set(cx, target, bank, first, values))
}

fn get<T: From<f32>>(cx: &Context, target: Target, bank: Bank, index: u32, out: Out<T>) -> Result {
    check_range(bank, index, 1)?;
    out.fill(cx.state.parameters(target.stage(), bank).get(index as usize).map(|word| f32::from_bits(word).into()));
    Ok(())
}

#[command("glProgramEnvParameter4{f,d}{,v}ARB", listed)]
fn set_environment<T: Scalar>(cx: &mut Context, target: Target, index: u32, value: [T; 4]) -> Result {
    set(cx, target, Bank::Environment, index, &[vec4(value)])
}

#[command("glProgramLocalParameter4{f,d}{,v}ARB", listed)]
fn set_local<T: Scalar>(cx: &mut Context, target: Target, index: u32, value: [T; 4]) -> Result {
    set(cx, target, Bank::Local, index, &[vec4(value)])
}

#[command("glProgramEnvParameters4fvEXT", captures)]
fn set_environments(cx: &mut Context, target: Target, first: u32, count: Count, values: In<[f32; 4]>) -> Result {
    set_several(cx, target, Bank::Environment, first, count, values)
}

#[command("glProgramLocalParameters4fvEXT", captures)]
fn set_locals(cx: &mut Context, target: Target, first: u32, count: Count, values: In<[f32; 4]>) -> Result {
    set_several(cx, target, Bank::Local, first, count, values)
}

#[command("glGetProgramEnvParameter{f,d}vARB")]
fn get_environment<T: From<f32>>(cx: &mut Context, target: Target, index: u32, out: Out<T>) -> Result {
    get(cx, target, Bank::Environment, index, out)
}

#[command("glGetProgramLocalParameter{f,d}vARB")]
fn get_local<T: From<f32>>(cx: &mut Context, target: Target, index: u32, out: Out<T>) -> Result {
    get(cx, target, Bank::Local, index, out)
}
