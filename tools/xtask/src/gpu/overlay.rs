//! Gives this process a private view of the system, in which newer libraries hide the installed ones.
//!
//! `LD_LIBRARY_PATH` would not do: the drivers need their release's C library, and that needs its own dynamic linker.

use std::ffi::{CString, c_int};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{fs, io, ptr};

use anyhow::{Context, Result};

use crate::workspace::is_root;

pub fn lay_over(newer: &Path, system: &Path) -> Result<()> {
    enter_namespace()
        .and_then(|()| mount(newer, system))
        .context("--gpu needs a mount namespace: run it as root, or allow user namespaces (Linux 5.11 or later)")
}

fn enter_namespace() -> io::Result<()> {
    // SAFETY: these take no pointers.
    let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
    // SAFETY: as above.
    let unshare = |flags| checked(unsafe { libc::unshare(flags) });
    if is_root() {
        return unshare(libc::CLONE_NEWNS);
    }
    // The user stays who they are. Only this process gains the right to mount, and its children do not inherit that.
    unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))
}

fn mount(newer: &Path, system: &Path) -> io::Result<()> {
    // By its descriptor, since a comma in its path would be read as syntax.
    let newer = fs::File::open(newer)?;
    let options = CString::new(format!("lowerdir=/proc/self/fd/{}:{}", newer.as_raw_fd(), system.display()))?;
    let (system, overlay) = (CString::new(system.as_os_str().as_encoded_bytes())?, c"overlay".as_ptr());
    // SAFETY: each pointer is a C string, or null where the call ignores it.
    unsafe {
        // Otherwise the mount would spread to the rest of the system.
        checked(libc::mount(ptr::null(), c"/".as_ptr(), ptr::null(), libc::MS_REC | libc::MS_SLAVE, ptr::null()))?;
        checked(libc::mount(overlay, system.as_ptr(), overlay, libc::MS_RDONLY, options.as_ptr().cast()))
    }
}

fn checked(status: c_int) -> io::Result<()> {
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
