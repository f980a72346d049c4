//! Finds the user's profile file.
//!
//! A process in a container, or under a script that gives it a home of its own, cannot see that file. So the launcher
//! leaves a copy where all its processes can, and names it in a variable.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use etcetera::BaseStrategy;

/// The path of the copy, which has no colon, then a colon and the path of the original.
const COPY_VARIABLE: &str = "__ARBVK_PROFILES";

/// The user's profile file, which need not exist.
pub fn user_file() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.config_dir().join("arbvk/profiles.toml"))
}

/// The variable, and its value, that has processes with no profile file of their own read `copy` as `original`.
pub fn naming_copy(copy: &Path, original: &Path) -> (&'static str, OsString) {
    (COPY_VARIABLE, [copy.as_os_str(), original.as_os_str()].join(OsStr::new(":")))
}

/// The path that the user knows the file by, and its text.
pub(crate) fn read() -> Option<(PathBuf, io::Result<String>)> {
    let own = user_file().map(|path| (fs::read_to_string(&path), path));
    match own {
        Some((Err(error), _)) if matches!(error.kind(), NotFound | NotADirectory) => read_copy(),
        Some((text, path)) => Some((path, text)),
        None => read_copy(),
    }
}

fn read_copy() -> Option<(PathBuf, io::Result<String>)> {
    let value = env::var_os(COPY_VARIABLE)?;
    let mut paths = value.as_bytes().splitn(2, |&byte| byte == b':').map(OsStr::from_bytes);
    match fs::read_to_string(paths.next()?) {
        // The process has become another user, whose profiles these are not.
        Err(error) if error.kind() == PermissionDenied => None,
        text => Some((paths.next()?.into(), text)),
    }
}
