//! Tries arbvk as a program would, in a process of its own.

use std::env;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::process::{Command, ExitCode};

use anyhow::{Result, ensure};
use client::api::{GL_EXTENSIONS, GL_RENDERER, GL_VENDOR, GL_VERSION, Handle, proc_address};
use client::objects::get_string;
use client::{Format, Pbuffer};

use crate::flags::Flags;
use crate::run::{pass_on, select_arbvk};

/// What [`run`] prints under `arbvk run`.
pub fn ask(flags: &Flags) -> Result<String> {
    let mut command = Command::new(env::current_exe()?);
    pass_on(flags, command.arg("probe"))?;
    select_arbvk(&mut command)?;
    let output = command.output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "a test program got no OpenGL ({}): {}", output.status, complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// Makes contexts, and prints their strings as names and values parted by tabs.
pub fn run() -> Result<ExitCode> {
    let _context = Pbuffer::new(Format::new(1, 1))?;
    let [vendor, renderer, version, extensions] = [GL_VENDOR, GL_RENDERER, GL_VERSION, GL_EXTENSIONS].map(get_string);
    println!("GL_VENDOR\t{vendor}\nGL_RENDERER\t{renderer}\nGL_VERSION\t{version}");
    println!("GL_EXTENSIONS\t{} names in {} bytes", extensions.split_whitespace().count(), extensions.len());
    // SAFETY: this is the function's signature, libglvnd never returns null for it, and it gives a C string.
    let limit = unsafe {
        CStr::from_ptr(transmute::<Handle, extern "C" fn() -> *const c_char>(proc_address("glGetVersionLimitARBVK"))())
    };
    if !limit.is_empty() {
        println!("Held back because\t{}", limit.to_string_lossy());
    }
    let _es_context = Pbuffer::new(Format { is_es: true, ..Format::new(1, 1) })?;
    println!("GL_VERSION in ES\t{}", get_string(GL_VERSION));
    Ok(ExitCode::SUCCESS)
}
