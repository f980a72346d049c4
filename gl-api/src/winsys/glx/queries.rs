//! GLX's strings, and GLX_MESA_query_renderer.

use std::ffi::{CStr, c_uint};

use vk_backend::{Capabilities, DeviceKind};

use crate::api::{Api, Profile};
use crate::boundary::Out;
use crate::winsys::enums::*;
use crate::winsys::x11::xlib::Display;
use crate::winsys::{device, request};

const EXTENSIONS: &CStr = c"GLX_ARB_create_context GLX_ARB_create_context_profile GLX_ARB_create_context_robustness \
    GLX_ARB_framebuffer_sRGB GLX_ARB_get_proc_address GLX_ARB_multisample GLX_EXT_buffer_age \
    GLX_EXT_create_context_es2_profile GLX_EXT_create_context_es_profile GLX_EXT_framebuffer_sRGB \
    GLX_EXT_swap_control GLX_EXT_swap_control_tear GLX_EXT_texture_from_pixmap GLX_EXT_visual_info \
    GLX_EXT_visual_rating GLX_MESA_copy_sub_buffer GLX_MESA_query_renderer GLX_MESA_swap_control GLX_SGIX_fbconfig \
    GLX_SGIX_pbuffer GLX_SGI_make_current_read GLX_SGI_swap_control GLX_SGI_video_sync ";

pub fn get_client_string(_: Display, name: i32) -> Option<&'static CStr> {
    match name {
        GLX_VENDOR => Some(c"arbvk"),
        GLX_VERSION => Some(c"1.4"),
        GLX_EXTENSIONS => Some(EXTENSIONS),
        _ => None,
    }
}

/// The server's part of GLX is played here too.
pub fn query_server_string(xlib: Display, _screen: i32, name: i32) -> Option<&'static CStr> {
    get_client_string(xlib, name)
}

pub fn query_extensions_string(_: Display, _screen: i32) -> Option<&'static CStr> {
    Some(EXTENSIONS)
}

pub fn renderer_integer(_: Display, _screen: i32, renderer: i32, name: i32, values: Out<c_uint>) -> bool {
    renderer == 0 && current_renderer_integer(name, values)
}

pub fn renderer_string(_: Display, _screen: i32, renderer: i32, name: i32) -> Option<&'static CStr> {
    current_renderer_string(name).filter(|_| renderer == 0)
}

pub fn current_renderer_integer(name: i32, values: Out<c_uint>) -> bool {
    let Some(device @ Capabilities { info, .. }) = device::capabilities() else { return false };
    let newest = |profile: Profile| {
        let row = profile.newest(device).filter(|row| profile != Profile::Core || row.version >= [3, 2]);
        row.map_or([0; 2], |row| row.version.map(c_uint::from))
    };
    match name {
        GLX_RENDERER_VENDOR_ID_MESA => values.set(info.vendor_id),
        GLX_RENDERER_DEVICE_ID_MESA => values.set(info.device_id),
        GLX_RENDERER_VERSION_MESA => {
            values.fill(env!("CARGO_PKG_VERSION").splitn(3, '.').map(|number| number.parse().unwrap_or(0)));
        }
        GLX_RENDERER_ACCELERATED_MESA => values.set((info.kind != DeviceKind::Software).into()),
        GLX_RENDERER_VIDEO_MEMORY_MESA => values.set((info.memory_size >> 20) as c_uint),
        GLX_RENDERER_UNIFIED_MEMORY_ARCHITECTURE_MESA => values.set((info.kind != DeviceKind::Discrete).into()),
        GLX_RENDERER_PREFERRED_PROFILE_MESA => values.set(request::COMPATIBILITY_PROFILE as c_uint),
        GLX_RENDERER_OPENGL_COMPATIBILITY_PROFILE_VERSION_MESA => values.fill(newest(Profile::Compatibility)),
        GLX_RENDERER_OPENGL_CORE_PROFILE_VERSION_MESA => values.fill(newest(Profile::Core)),
        GLX_RENDERER_OPENGL_ES2_PROFILE_VERSION_MESA => values.fill(newest(Profile::Es)),
        GLX_RENDERER_OPENGL_ES_PROFILE_VERSION_MESA => values.fill([0, 0]),
        _ => return false,
    }
    true
}

pub fn current_renderer_string(name: i32) -> Option<&'static CStr> {
    let device = device::capabilities()?;
    let identity = &Api::of(Profile::Compatibility.newest(device)?, device).identity;
    match name {
        GLX_RENDERER_VENDOR_ID_MESA => Some(&identity.vendor),
        GLX_RENDERER_DEVICE_ID_MESA => Some(&identity.renderer),
        _ => None,
    }
}
