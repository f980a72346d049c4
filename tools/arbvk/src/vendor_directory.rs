//! The directory through which the dynamic linker and libglvnd find the library.
//!
//! The library's own path will not do: `LD_PRELOAD` cannot hold a space or a colon, the file is not named by its
//! soname, and a 32-bit process needs a different file. So each processor platform has a directory, which the linker
//! picks where a path says `$PLATFORM`. No link leads out of it, so that a container needs nothing else:
//!
//! ```text
//! egl.json
//! libGLX_arbvk.so.0           a copy of the library
//! profiles-HASH.toml          a copy of the user's profiles
//! x86_64/libGLX_arbvk.so.0    a link to that
//! x86_64/audit.so             see linker/audit.c
//! i686/libGLX_arbvk.so.0      the 32-bit library, or else the guard: see linker/guard_i386.S
//! i686/audit.so
//! ```

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::private_directory::PrivateDirectory;

pub const SONAME: &str = "libGLX_arbvk.so.0";
const EGL_MANIFEST: &str = "egl.json";
const AUDIT: &str = "audit.so";
/// The permissions of a file that a child needs even after it has become another user.
const OPEN: u32 = 0o644;

const HAS_PLATFORMS: bool = cfg!(target_arch = "x86_64");
/// Stops a 32-bit program when it starts GL.
const GUARD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/guard_i386.so"));
const NATIVE_AUDIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/audit_x86_64.so"));
const I386_AUDIT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/audit_i386.so"));

/// What glibc may expand `$PLATFORM` to in an x86-64 process, and in a 32-bit one.
const NATIVE_PLATFORMS: [&str; 3] = ["x86_64", "haswell", "xeon_phi"];
const I386_PLATFORMS: [&str; 2] = ["i686", "i586"];

/// Where a library comes from.
pub enum Source {
    File(PathBuf),
    /// Bytes inside this executable, with a name that tells them from others.
    Carried(&'static [u8], &'static str),
}

impl Source {
    fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Carried(_, name) => Path::new(name),
        }
    }

    fn put_in(&self, directory: &PrivateDirectory) -> io::Result<()> {
        match self {
            Self::File(path) => directory.copy(SONAME, path, OPEN),
            Self::Carried(bytes, _) => directory.write(SONAME, bytes, OPEN).map(drop),
        }
    }
}

pub struct VendorDirectory(PrivateDirectory);

impl VendorDirectory {
    /// Makes the directory for `library` and its 32-bit twin, or mends what an earlier run left.
    pub fn prepare(library: &Source, i686: Option<PathBuf>) -> Result<Self> {
        let i686 = i686.map_or(Source::Carried(GUARD, "guard"), Source::File);
        let name = name_for((library.name(), i686.name(), GUARD, NATIVE_AUDIT));
        PrivateDirectory::first_that_takes(|parent| {
            let directory = parent.child(&name, 0o755)?;
            directory.write(EGL_MANIFEST, include_bytes!("egl_vendor.json"), OPEN)?;
            library.put_in(&directory)?;
            if HAS_PLATFORMS {
                add_platforms(&directory, &i686)?;
            }
            Ok(Self(directory))
        })
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Keeps the text of the profile file at `original`, for this user's eyes only. Returns the path of the copy.
    pub fn keep_profiles(&self, original: &Path, text: &[u8]) -> io::Result<PathBuf> {
        self.0.write(&format!("profiles-{}.toml", name_for(original)), text, 0o600)
    }

    /// The library for this process.
    pub fn native_library(&self) -> PathBuf {
        self.path().join(SONAME)
    }

    /// The library for any process, as the linker takes it.
    pub fn library(&self) -> PathBuf {
        if HAS_PLATFORMS { self.path().join("$PLATFORM").join(SONAME) } else { self.native_library() }
    }

    pub fn audit(&self) -> Option<PathBuf> {
        HAS_PLATFORMS.then(|| self.path().join("$PLATFORM").join(AUDIT))
    }

    /// For `LD_LIBRARY_PATH`. The linker passes over a library of the wrong word size.
    pub fn search_path(&self) -> Vec<PathBuf> {
        [self.path().into()].into_iter().chain(HAS_PLATFORMS.then(|| self.path().join(I386_PLATFORMS[0]))).collect()
    }

    pub fn egl_manifest(&self) -> PathBuf {
        self.path().join(EGL_MANIFEST)
    }
}

fn name_for(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn add_platforms(directory: &PrivateDirectory, i686: &Source) -> io::Result<()> {
    for name in NATIVE_PLATFORMS {
        let platform = directory.child(name, 0o755)?;
        platform.link(SONAME, &Path::new("..").join(SONAME))?;
        platform.write(AUDIT, NATIVE_AUDIT, OPEN)?;
    }
    for name in I386_PLATFORMS {
        let platform = directory.child(name, 0o755)?;
        match I386_PLATFORMS[0] {
            first if name == first => i686.put_in(&platform)?,
            first => platform.link(SONAME, &Path::new("..").join(first).join(SONAME))?,
        }
        platform.write(AUDIT, I386_AUDIT, OPEN)?;
    }
    Ok(())
}
