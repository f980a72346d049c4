//! A place for files that run inside the user's programs, which no other user may be able to change.

use std::env;
use std::ffi::CString;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

const OTHERS_WRITE: u32 = 0o022;
const OTHERS_ENTER: u32 = 0o001;

pub struct PrivateDirectory(PathBuf);

impl PrivateDirectory {
    /// Runs `fill` on each place in turn until it succeeds: one may be full, read-only or, after `su`, another user's.
    pub fn first_that_takes<T>(fill: impl Fn(&Self) -> io::Result<T>) -> Result<T> {
        let chosen = ["XDG_RUNTIME_DIR", "TMPDIR"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        let places = chosen
            .chain(["/tmp", "/var/tmp", "/dev/shm"].map(PathBuf::from))
            .chain(env::home_dir().map(|home| home.join(".cache")));
        let mut reasons = String::new();
        for place in places {
            match Self::open(&place).and_then(|directory| Ok(fill(&directory)?)) {
                Ok(filled) => return Ok(filled),
                Err(error) => reasons += &format!("\n  {}: {error}", place.display()),
            }
        }
        bail!("there is no place for arbvk's files; set XDG_RUNTIME_DIR to a writable directory of your own{reasons}")
    }

    fn open(place: &Path) -> Result<Self> {
        // Without links, what is checked here is what programs will open.
        let place = place.canonicalize()?;
        let is_literal = !place.as_os_str().as_encoded_bytes().iter().any(|byte| b" :;$".contains(byte));
        ensure!(is_literal, "the dynamic linker cannot take a space or any of :;$ in a path");
        ensure!(allows_code(&place)?, "it is mounted noexec");
        // In a user namespace, the system's directories belong to some other number than 0.
        let trusted = [user(), 0, fs::metadata("/")?.uid()];
        for ancestor in place.ancestors() {
            let metadata = fs::metadata(ancestor)?;
            // In a sticky directory such as /tmp, others can add files but not replace ours.
            let is_closed = metadata.mode() & OTHERS_WRITE == 0 || metadata.mode() & libc::S_ISVTX != 0;
            ensure!(is_closed && trusted.contains(&metadata.uid()), "another user can change {}", ancestor.display());
        }
        ensure!(children_can_reach(&place), "a child that gives up root's rights could not reach it");
        let path = place.join(format!("arbvk-{}", user()));
        make_directory(&path, 0o755)?;
        Ok(Self(path))
    }

    /// The directory `name` in this one, made if need be, with the permissions `mode`.
    pub fn child(&self, name: &str, mode: u32) -> io::Result<Self> {
        let path = self.0.join(name);
        make_directory(&path, mode).map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Makes `name` a file that holds `contents` and has the permissions `mode`, whatever an earlier run or an accident
    /// has left there.
    pub fn write(&self, name: &str, contents: &[u8], mode: u32) -> io::Result<PathBuf> {
        let path = self.0.join(name);
        if file_with_mode(&path, mode).is_none() || fs::read(&path)? != contents {
            self.replace(&path, mode, |draft| draft.write_all(contents))?;
        }
        Ok(path)
    }

    /// Makes `name` a copy of `original`. A copy with its size and time is trusted, so that a launch reads neither.
    pub fn copy(&self, name: &str, original: &Path, mode: u32) -> io::Result<()> {
        let (path, metadata) = (self.0.join(name), fs::metadata(original)?);
        let (size, time) = (metadata.len(), metadata.modified()?);
        if file_with_mode(&path, mode).is_some_and(|copy| copy.len() == size && copy.modified().ok() == Some(time)) {
            return Ok(());
        }
        self.replace(&path, mode, |draft| {
            io::copy(&mut File::open(original)?, draft)?;
            draft.set_modified(time)
        })
    }

    /// By renaming, so that a launcher running at the same time never sees half a file.
    fn replace(&self, path: &Path, mode: u32, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(&self.0)?;
        fill(draft.as_file_mut())?;
        draft.as_file().set_permissions(Permissions::from_mode(mode))?;
        draft.persist(path)?;
        Ok(())
    }

    /// Like [`Self::write`], for a symbolic link.
    pub fn link(&self, name: &str, target: &Path) -> io::Result<()> {
        let path = self.0.join(name);
        if fs::read_link(&path).ok().as_deref() != Some(target) {
            tempfile::Builder::new().make_in(&self.0, |draft| symlink(target, draft))?.persist(path)?;
        }
        Ok(())
    }
}

fn file_with_mode(path: &Path, mode: u32) -> Option<Metadata> {
    fs::symlink_metadata(path).ok().filter(|metadata| metadata.is_file() && metadata.mode() & 0o777 == mode)
}

/// Whether every process under the launcher can enter `directory`. Root's may have become any other user.
fn children_can_reach(directory: &Path) -> bool {
    let is_open = |path: &Path| fs::metadata(path).is_ok_and(|metadata| metadata.mode() & OTHERS_ENTER != 0);
    user() != 0 || directory.ancestors().all(is_open)
}

fn user() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

fn make_directory(path: &Path, mode: u32) -> io::Result<()> {
    let made = fs::DirBuilder::new().mode(mode).create(path);
    let metadata = fs::symlink_metadata(path).map_err(|missing| made.err().unwrap_or(missing))?;
    if !metadata.is_dir() || metadata.uid() != user() || metadata.mode() & OTHERS_WRITE != 0 {
        return Err(io::Error::other(format!("another user can change {}", path.display())));
    }
    // The umask may have taken some away.
    if metadata.mode() & 0o777 == mode { Ok(()) } else { fs::set_permissions(path, Permissions::from_mode(mode)) }
}

fn allows_code(directory: &Path) -> io::Result<bool> {
    let (path, mut status) = (CString::new(directory.as_os_str().as_encoded_bytes())?, MaybeUninit::uninit());
    // SAFETY: the path is a C string, and the status is read only once the call has filled it.
    unsafe {
        if libc::statvfs(path.as_ptr(), status.as_mut_ptr()) != 0 {
            return Err(io::Error::last_os_error());
        }
        Ok(status.assume_init().f_flag & libc::ST_NOEXEC == 0)
    }
}
