//! `cargo xtask dist`. The tarball and the Debian package hold the same tree:
//!
//! ```text
//! bin/arbvk
//! lib/x86_64-linux-gnu/libGLX_arbvk.so.0    and lib/i386-linux-gnu/, on request
//! share/arbvk/egl_vendor.json               outside libglvnd's directories, so that installing selects nothing
//! share/{man,doc,bash-completion,zsh,fish}
//! ```

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::cross::Architecture;
use crate::packages;
use crate::workspace::{self, output, succeed};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const BUILT_LIBRARY: &str = "libarbvk_gl.so";
const SONAME: &str = "libGLX_arbvk.so.0";

const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "share/bash-completion/completions/arbvk"),
    ("zsh", "share/zsh/vendor-completions/_arbvk"),
    ("fish", "share/fish/vendor_completions.d/arbvk.fish"),
];

/// Makes a relocatable tarball and a Debian package in target/dist.
#[derive(clap::Args, Clone, Copy)]
pub struct Args {
    /// Add the library for 32-bit x86 programs
    #[arg(long)]
    pub i686: bool,
    /// Make the packages for 64-bit Arm, on another kind of machine
    #[arg(long, conflicts_with = "i686")]
    pub aarch64: bool,
    /// Package the debug build, to try the packaging quickly
    #[arg(long)]
    pub debug: bool,
}

pub struct Packages {
    pub tarball: PathBuf,
    pub deb: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let Packages { tarball, deb } = make(args)?;
    println!("{}\n{}", tarball.display(), deb.display());
    Ok(())
}

impl Args {
    /// What the command is built for.
    fn architecture(self) -> Architecture {
        if self.aarch64 { Architecture::AARCH64 } else { Architecture::NATIVE }
    }
}

/// Builds the command and the libraries, and puts them in their places in `tree`.
pub fn add_programs(args: Args, tree: &Path) -> Result<()> {
    packages::install(&[&["binutils"]])?;
    let architecture = args.architecture();
    let built = match architecture == Architecture::NATIVE {
        true => workspace::build(!args.debug)?,
        false => architecture.build(&["arbvk", "arbvk-gl"], !args.debug)?,
    };
    strip(architecture, &built.join("arbvk"), &tree.join("bin/arbvk"))?;
    strip(architecture, &built.join(BUILT_LIBRARY), &tree.join(library(architecture)))?;
    if args.i686 {
        let built = Architecture::I686.build(&["arbvk-gl"], !args.debug)?;
        strip(Architecture::I686, &built.join(BUILT_LIBRARY), &tree.join(library(Architecture::I686)))?;
    }
    Ok(())
}

pub fn make(args: Args) -> Result<Packages> {
    packages::install(&[&["dpkg-dev"]])?;
    let architecture = args.architecture();
    let directory = workspace::target()?.join("dist");
    if directory.exists() {
        fs::remove_dir_all(&directory)?;
    }
    let name = format!("arbvk-{VERSION}-{}-linux", architecture.0);
    let tree = directory.join(&name);
    add_programs(args, &tree)?;
    // The native command writes the manual pages.
    let native = workspace::build(architecture == Architecture::NATIVE && !args.debug)?;
    add_shared_files(&native.join("arbvk"), &tree)?;
    // Whatever the builder's umask is.
    succeed(Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(&tree))?;

    let tarball = directory.join(format!("{name}.tar.gz"));
    succeed(
        Command::new("tar").args(["--owner=0", "--group=0", "-czf"]).arg(&tarball).arg(&name).current_dir(&directory),
    )?;
    Ok(Packages { tarball, deb: make_deb(architecture, &tree, &directory)? })
}

fn library(architecture: Architecture) -> String {
    format!("lib/{}/{SONAME}", architecture.directory())
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().expect("the path is in the tree"))?;
    fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Keeps the symbol table, so that backtraces have names.
fn strip(architecture: Architecture, from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().expect("the path is in the tree"))?;
    succeed(Command::new(architecture.tool("strip")).args(["--strip-debug", "-o"]).arg(to).arg(from))
}

fn add_shared_files(command: &Path, tree: &Path) -> Result<()> {
    let arbvk = || Command::new(command);
    for (shell, path) in COMPLETIONS {
        write(&tree.join(path), output(arbvk().args(["completions", shell]))?)?;
    }
    let pages = tree.join("share/man/man1");
    fs::create_dir_all(&pages)?;
    succeed(arbvk().arg("man-pages").arg(&pages))?;
    succeed(Command::new("gzip").args(["-9", "--no-name", "--recursive"]).arg(&pages))?;

    let (root, docs) = (workspace::root(), tree.join("share/doc/arbvk"));
    write(&tree.join("share/arbvk/egl_vendor.json"), fs::read(root.join("tools/arbvk/src/egl_vendor.json"))?)?;
    let licences = [fs::read(root.join("LICENSE-MIT"))?, fs::read(root.join("LICENSE-APACHE"))?];
    write(
        &docs.join("copyright"),
        [b"arbvk is under either of these licences.\n\n", &licences.join(&b'\n')[..]].concat(),
    )?;
    succeed(Command::new("cp").arg("-R").arg(root.join("docs/.")).arg(docs))
}

/// Takes the tree for its own.
fn make_deb(built_for: Architecture, tree: &Path, directory: &Path) -> Result<PathBuf> {
    let package = directory.join("debian/arbvk");
    let usr = package.join("usr");
    // dpkg-shlibdeps runs only beside this file.
    write(&directory.join("debian/control"), "")?;
    write(&package.join("DEBIAN/triggers"), "activate-noawait ldconfig\n")?;
    fs::rename(tree, &usr)?;

    let mut ask = Command::new("dpkg-architecture");
    ask.args(["--query", "DEB_HOST_ARCH"]);
    let architecture = output(ask.args(["--host-type", &built_for.directory()]).env("CC", built_for.tool("gcc")))?;
    let architecture = architecture.trim();
    let mut query = Command::new("dpkg-shlibdeps");
    query.arg("-O").args([usr.join("bin/arbvk"), usr.join(library(built_for))]).current_dir(directory);
    let linked = output(query.env("DEB_HOST_ARCH", architecture).arg(format!("-l/usr/{}/lib", built_for.directory())))?;
    let linked = linked.trim().trim_start_matches("shlibs:Depends=");
    // These name the cross compiler's copies of the libraries.
    let linked = linked.replace(&format!(":{architecture}"), "").replace(&format!("-{architecture}-cross"), "");
    let size = output(Command::new("du").args(["-sk", "."]).current_dir(&usr))?;
    let size = size.split_whitespace().next().unwrap_or("0");
    // The libraries after `linked` are loaded at run time, where dpkg-shlibdeps cannot see them.
    let control = format!(
        "Package: arbvk\nVersion: {VERSION}\nArchitecture: {architecture}\nMaintainer: The arbvk developers\n\
         Installed-Size: {size}\nSection: graphics\nPriority: optional\n\
         Depends: {linked}, libgl1, libegl1, libvulkan1, libx11-6, libx11-xcb1, libxcb1\n\
         Recommends: mesa-vulkan-drivers | vulkan-icd\nSuggests: vulkan-validationlayers\n\
         Description: OpenGL 3.3 on Vulkan\n \
         Runs unmodified legacy OpenGL programs on any Vulkan 1.1 driver.\n \
         Only programs started with `arbvk run` are affected.\n"
    );
    write(&package.join("DEBIAN/control"), control)?;
    succeed(Command::new("chmod").args(["-R", "u=rwX,go=rX"]).arg(&package))?;

    let deb = directory.join(format!("arbvk_{VERSION}_{architecture}.deb"));
    output(Command::new("dpkg-deb").args(["--root-owner-group", "--build"]).arg(&package).arg(&deb))?;
    fs::remove_dir_all(directory.join("debian"))?;
    Ok(deb)
}
