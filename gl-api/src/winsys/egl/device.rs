//! EGL_EXT_device_base. There is one EGL device: the Vulkan device in use.

use std::ffi::CStr;
use std::ptr;

use super::display::{Handle, Session, answer, list};
use super::error::{Error, Result, require};
use crate::boundary::Out;
use crate::winsys::device;
use crate::winsys::enums::*;

fn handle() -> Option<Handle> {
    /// Its address is the handle, which so stays valid in a forked child.
    static MARKER: u8 = 0;
    device::capabilities().map(|_| ptr::from_ref(&MARKER).addr())
}

pub fn query_devices(room: i32, array: Out<Handle>, count: Out<i32>) -> Result {
    list(handle().as_slice(), array, room, count)
}

pub fn query_display_attrib(display: Handle, name: i32, value: Out<Handle>) -> Result {
    Session::of(display)?;
    answer(handle().filter(|_| name == EGL_DEVICE_EXT), value)
}

/// Only further extensions give a device attributes.
pub fn query_device_attrib(device: Handle, _name: i32, _value: Out<isize>) -> Result {
    require(Some(device) == handle(), EGL_BAD_DEVICE_EXT).and(Err(Error(EGL_BAD_ATTRIBUTE)))
}

pub fn query_device_string(device: Handle, name: i32) -> Result<Option<&'static CStr>> {
    require(Some(device) == handle(), EGL_BAD_DEVICE_EXT)?;
    require(name == EGL_EXTENSIONS, EGL_BAD_PARAMETER)?;
    Ok(Some(c""))
}
