//! Finds the arbvk library, and checks the system libraries that it cannot work without.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use libloading::Library;

use crate::vendor_directory::{SONAME, Source, VendorDirectory};

const LIBRARY_FILE: &str = "libarbvk_gl.so";

/// A system library, with the packages that hold it.
pub struct Requirement {
    pub what: &'static str,
    soname: &'static str,
    debian: &'static str,
    fedora: &'static str,
    arch: &'static str,
}

pub const REQUIREMENTS: [Requirement; 2] = [
    Requirement {
        what: "libglvnd",
        soname: "libGLdispatch.so.0",
        debian: "libgl1 libegl1",
        fedora: "libglvnd-glx libglvnd-egl",
        arch: "libglvnd",
    },
    Requirement {
        what: "the Vulkan loader",
        soname: "libvulkan.so.1",
        debian: "libvulkan1",
        fedora: "vulkan-loader",
        arch: "vulkan-icd-loader",
    },
];

/// What programs with X11 windows need besides.
pub const X11: Requirement = Requirement {
    what: "Xlib's bridge to XCB",
    soname: "libX11-xcb.so.1",
    debian: "libx11-xcb1",
    fedora: "libX11-xcb",
    arch: "libx11",
};

impl Requirement {
    pub fn check(&self) -> Result<()> {
        let Self { what, soname, debian, fedora, arch } = self;
        load(Path::new(soname)).map(drop).with_context(|| {
            format!(
                "install {what} (Debian and Ubuntu: {debian}; Fedora: {fedora}; Arch: {arch}), which failed to load"
            )
        })
    }
}

/// The files of the library.
pub struct Libraries {
    pub native: PathBuf,
    /// For 32-bit x86 programs.
    pub i686: Option<PathBuf>,
    /// Where programs find them.
    pub directory: VendorDirectory,
}

impl Libraries {
    /// Finds the library inside this executable (`cargo install`), beside it (`cargo build`) or under its prefix (packages).
    pub fn find() -> Result<Self> {
        let executable = env::current_exe().context("cannot find this executable")?;
        let packaged = |architecture: &str| {
            let path = executable.ancestors().nth(2)?.join(format!("lib/{architecture}-linux-gnu/{SONAME}"));
            path.exists().then_some(path)
        };
        let beside = executable.with_file_name(LIBRARY_FILE);
        let source = match packaged(env::consts::ARCH) {
            _ if !bundle::LIBRARY.is_empty() => Source::Carried(bundle::LIBRARY, bundle::ID),
            _ if beside.exists() => Source::File(beside),
            Some(path) => Source::File(path),
            None => bail!(
                "{} is missing; `cargo build --release` makes it, and a package's bin and lib must stay together",
                beside.display()
            ),
        };
        let i686 = packaged("i386");
        let directory = VendorDirectory::prepare(&source, i686.clone())?;
        check_loads(&directory.native_library())?;
        let native = if let Source::File(path) = source { path } else { directory.native_library() };
        Ok(Self { native, i686, directory })
    }
}

/// libglvnd would answer a library that does not load by quietly using the system's GL.
fn check_loads(path: &Path) -> Result<()> {
    let library = load(path)
        .context("the arbvk library does not load; build it again on this system, and keep it off noexec mounts")?;
    for entry in ["__glx_Main", "__egl_Main"] {
        // SAFETY: the symbol is only looked up, never used.
        unsafe { library.get::<*const ()>(entry.as_bytes()) }
            .context("the arbvk library is damaged; build it again")?;
    }
    Ok(())
}

fn load(path: &Path) -> Result<Library> {
    // SAFETY: these are the libraries that the launched program loads next; their initialisers need nothing from us.
    Ok(unsafe { Library::new(path) }?)
}
