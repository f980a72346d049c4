//! Builds the small libraries in `src/linker`, which `arbvk run` gives to the dynamic linker. They exist for x86 only.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// The variable from which the audit library learns arbvk's path.
const LIBRARY_VARIABLE: &str = "__ARBVK_LIBRARY";

fn main() {
    println!("cargo::rerun-if-changed=src/linker");
    println!("cargo::rustc-env=LIBRARY_VARIABLE={LIBRARY_VARIABLE}");
    let define = format!("-DLIBRARY_VARIABLE=\"{LIBRARY_VARIABLE}\"");
    for (name, word_size) in [("audit_x86_64.so", "-m64"), ("audit_i386.so", "-m32")] {
        build(name, "audit.c", &[word_size, &define, "-O2", "-fPIC", "-ffreestanding", "-fno-stack-protector"]);
    }
    build("guard_i386.so", "guard_i386.S", &["-m32", "-Wl,-soname,libGLX_arbvk.so.0"]);
}

fn build(name: &str, source: &str, flags: &[&str]) {
    let library = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name);
    if env::var("CARGO_CFG_TARGET_ARCH").as_deref() != Ok("x86_64") {
        return fs::write(library, []).expect("OUT_DIR is writable");
    }
    let mut compiler = Command::new(env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
    compiler.args(flags).args(["-nostdlib", "-shared", "-Wl,-z,defs"]).arg(Path::new("src/linker").join(source));
    let status = compiler.arg("-o").arg(library).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "the C compiler failed on {source}: {status:?}");
}
