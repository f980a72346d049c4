//! Safe shorthand for the queries and objects that nearly every GL program needs.

use std::ffi::{CStr, CString};
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use bytemuck::Pod;

use crate::api::*;

pub fn get_string(name: u32) -> String {
    let text = glGetString(name);
    assert!(!text.is_null(), "glGetString({name:#x}) returned null");
    // SAFETY: GL returns a static C string.
    unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy().into_owned()
}

pub fn is_es() -> bool {
    get_string(GL_VERSION).starts_with("OpenGL ES")
}

/// A new name from `glGenTextures` or one of its like.
pub fn generate(generator: unsafe fn(i32, *mut u32)) -> u32 {
    let mut name = 0;
    // SAFETY: there is room for the one name asked for.
    unsafe { generator(1, &mut name) };
    name
}

/// A new 2D texture, left bound, with one level and the same `filter` both ways. The unpack state must be the initial one.
pub fn texture_2d(width: i32, height: i32, texels: &[[u8; 4]], filter: u32) -> u32 {
    assert_eq!(texels.len(), (width * height) as usize);
    let texture = generate(glGenTextures);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter as i32);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter as i32);
    let texels = texels.as_ptr().cast();
    // SAFETY: the slice's length was checked above.
    unsafe { glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA as i32, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels) };
    texture
}

/// A new buffer object holding `data`, left bound to `target`.
pub fn buffer<T: Pod>(target: u32, data: &[T], usage: u32) -> u32 {
    let buffer = generate(glGenBuffers);
    glBindBuffer(target, buffer);
    // SAFETY: the size is the slice's own.
    unsafe { glBufferData(target, size_of_val(data) as isize, data.as_ptr().cast(), usage) };
    buffer
}

/// A compiled shader object, or its info log.
pub fn compile(stage: u32, source: &str) -> Result<u32> {
    let shader = glCreateShaderObjectARB(stage);
    // SAFETY: one string is passed, with its length.
    unsafe { glShaderSourceARB(shader, 1, &source.as_ptr().cast(), &(source.len() as i32)) };
    glCompileShaderARB(shader);
    ensure!(object_parameter(shader, GL_OBJECT_COMPILE_STATUS_ARB) != 0, "{}", info_log(shader));
    Ok(shader)
}

/// A linked program object made of `(stage, source)` pairs, or the info log of what failed.
pub fn link(sources: &[(u32, &str)]) -> Result<u32> {
    link_into(glCreateProgramObjectARB(), sources)
}

/// The same, with outputs for transform feedback to capture.
pub fn link_capturing(sources: &[(u32, &str)], varyings: &[&CStr], separately: bool) -> Result<u32> {
    let (program, names) = (glCreateProgram(), Vec::from_iter(varyings.iter().map(|name| name.as_ptr())));
    let mode = if separately { GL_SEPARATE_ATTRIBS } else { GL_INTERLEAVED_ATTRIBS };
    // SAFETY: the names are C strings, and the count is theirs.
    unsafe { glTransformFeedbackVaryings(program, names.len() as i32, names.as_ptr(), mode) };
    link_into(program, sources)
}

fn link_into(program: u32, sources: &[(u32, &str)]) -> Result<u32> {
    for &(stage, source) in sources {
        glAttachObjectARB(program, compile(stage, source)?);
    }
    glLinkProgramARB(program);
    ensure!(object_parameter(program, GL_OBJECT_LINK_STATUS_ARB) != 0, "{}", info_log(program));
    Ok(program)
}

/// Links a vertex and a fragment shader, and puts the program in use.
pub fn use_program(vertex: &str, fragment: &str) -> Result<u32> {
    let program = link(&[(GL_VERTEX_SHADER_ARB, vertex), (GL_FRAGMENT_SHADER_ARB, fragment)])?;
    glUseProgramObjectARB(program);
    Ok(program)
}

/// OpenGL ES has no query that takes both shaders and programs.
fn by_kind<F>([for_both, for_shader, for_program]: [F; 3], object: u32) -> F {
    match is_es() {
        false => for_both,
        true if glIsShader(object) == GL_TRUE => for_shader,
        true => for_program,
    }
}

pub fn object_parameter(object: u32, name: u32) -> i32 {
    let mut value = 0;
    // SAFETY: every object parameter is one integer.
    unsafe { by_kind([glGetObjectParameterivARB, glGetShaderiv, glGetProgramiv], object)(object, name, &mut value) };
    value
}

pub fn info_log(object: u32) -> String {
    let mut log = vec![0u8; object_parameter(object, GL_OBJECT_INFO_LOG_LENGTH_ARB).max(1) as usize];
    let get = by_kind([glGetInfoLogARB, glGetShaderInfoLog, glGetProgramInfoLog], object);
    // SAFETY: the size is the buffer's own.
    unsafe { get(object, log.len() as i32, null_mut(), log.as_mut_ptr().cast()) };
    CStr::from_bytes_until_nul(&log).expect("the log is terminated").to_string_lossy().into_owned()
}

pub fn uniform_location(program: u32, name: &str) -> i32 {
    let name = CString::new(name).expect("names hold no NUL");
    // SAFETY: the name is a C string.
    unsafe { glGetUniformLocationARB(program, name.as_ptr()) }
}

pub fn attribute_location(program: u32, name: &str) -> i32 {
    let name = CString::new(name).expect("names hold no NUL");
    // SAFETY: the name is a C string.
    unsafe { glGetAttribLocationARB(program, name.as_ptr()) }
}

/// A new display list of `commands`.
pub fn list(commands: impl FnOnce()) -> u32 {
    let name = glGenLists(1);
    glNewList(name, GL_COMPILE);
    commands();
    glEndList();
    name
}

/// Gives `text` to the assembly program that is bound to `target`.
pub fn load_assembly(target: u32, text: &str) {
    // SAFETY: the length is the text's.
    unsafe { glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, text.len() as i32, text.as_ptr().cast()) };
}
