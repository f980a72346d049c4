//! EGL 1.5 as a libglvnd vendor (`glvnd/libeglabi.h`), for OpenGL and OpenGL ES on X11, Wayland, or no window system.

mod config;
mod context;
mod device;
mod display;
mod error;
mod glvnd;
mod objects;
mod platform;
mod surface;
mod sync;
mod texture;

use std::ffi::{CStr, c_int};
use std::ptr;

use super::abi::{Address, AttributeList, EntryPoint, Name, Vendor};
use super::enums::*;
use crate::context::registry;

const ABI_MAJOR_VERSION: u32 = 0;

/// A list of `EGLint` or, in the functions that EGL 1.5 added, of `EGLAttrib`.
type Attributes<T = i32> = AttributeList<T, EGL_NONE>;

/// `EGLint` or `EGLAttrib`.
pub trait Word: Copy + TryInto<i32> + From<i16> {}
impl Word for i32 {}
impl Word for isize {}

/// The members of `__EGLapiImports` that we fill. libglvnd has zeroed the rest.
#[repr(C)]
struct Imports {
    get_platform_display: Address,
    supports_api: Address,
    get_vendor_string: Address,
    get_proc_address: Address,
    get_dispatch_address: Address,
    set_dispatch_index: Address,
}

/// Must not start Vulkan: a Vulkan driver may be what is starting EGL.
#[unsafe(no_mangle)]
extern "C" fn __egl_Main(version: u32, exports: &'static glvnd::Exports, _: Vendor, imports: &mut Imports) -> c_int {
    let _aligned = vk_backend::host::AlignedStack::here();
    crate::logging::start();
    if version >> 16 != ABI_MAJOR_VERSION {
        log::error!("this libglvnd's EGL interface ({version:#x}) is unknown, so arbvk cannot serve EGL");
        return 0;
    }
    glvnd::start(exports);
    *imports = Imports {
        get_platform_display: display::get_platform_display.address(),
        supports_api: (|api: i32| matches!(api, EGL_OPENGL_API | EGL_OPENGL_ES_API)).reentrant_address(),
        get_vendor_string: vendor_string.reentrant_address(),
        get_proc_address: proc_address.reentrant_address(),
        get_dispatch_address: glvnd::dispatch_address.reentrant_address(),
        set_dispatch_index: glvnd::set_dispatch_index.reentrant_address(),
    };
    1
}

fn vendor_string(name: c_int) -> Option<&'static CStr> {
    const PLATFORM_EXTENSIONS: c_int = 0;
    (name == PLATFORM_EXTENSIONS).then_some(platform::EXTENSIONS)
}

fn proc_address(name: Name) -> Address {
    match name.as_str() {
        "eglGetError" => error::get_error.reentrant_address(),
        "eglInitialize" => display::initialize.address(),
        "eglQueryString" => display::query_string.reentrant_address(),
        "eglTerminate" => display::terminate.address(),

        "eglChooseConfig" => config::choose_config.address(),
        "eglGetConfigAttrib" => config::get_config_attrib.address(),
        "eglGetConfigs" => config::get_configs.address(),

        "eglCreateContext" => context::create_context.address(),
        "eglCreateImage" => context::create_image.address(),
        "eglDestroyContext" => context::destroy_context.address(),
        "eglDestroyImage" => context::destroy_image.address(),
        "eglMakeCurrent" => context::make_current.reentrant_address(),
        "eglQueryContext" => context::query_context.address(),
        "eglReleaseThread" => context::release_thread.reentrant_address(),
        "eglWaitClient" | "eglWaitGL" => context::wait_client.address(),
        "eglWaitNative" => context::wait_native.address(),

        "eglBindTexImage" => texture::bind_tex_image.address(),
        "eglReleaseTexImage" => texture::release_tex_image.address(),

        "eglCopyBuffers" => surface::copy_buffers.address(),
        "eglCreatePbufferFromClientBuffer" => surface::create_pbuffer_from_client_buffer.address(),
        "eglCreatePbufferSurface" => surface::create_pbuffer_surface.address(),
        "eglCreatePixmapSurface" => surface::create_pixmap_surface::<i32>.address(),
        "eglCreatePlatformPixmapSurface" => surface::create_platform_pixmap_surface::<isize>.address(),
        "eglCreatePlatformPixmapSurfaceEXT" => surface::create_platform_pixmap_surface::<i32>.address(),
        "eglCreatePlatformWindowSurface" => surface::create_platform_window_surface::<isize>.address(),
        "eglCreatePlatformWindowSurfaceEXT" => surface::create_platform_window_surface::<i32>.address(),
        "eglCreateWindowSurface" => surface::create_window_surface::<i32>.address(),
        "eglDestroySurface" => surface::destroy_surface.address(),
        "eglQuerySurface" => surface::query_surface.address(),
        "eglSurfaceAttrib" => surface::surface_attrib.address(),
        "eglSwapBuffers" => surface::swap_buffers.address(),
        "eglSwapBuffersWithDamageEXT" | "eglSwapBuffersWithDamageKHR" => surface::swap_with_damage.address(),
        "eglSwapInterval" => surface::swap_interval.address(),

        "eglClientWaitSync" | "eglClientWaitSyncKHR" => sync::client_wait_sync.address(),
        "eglCreateSync" => sync::create_sync::<isize>.address(),
        "eglCreateSyncKHR" => sync::create_sync_khr.address(),
        "eglDestroySync" | "eglDestroySyncKHR" => sync::destroy_sync.address(),
        "eglGetSyncAttrib" => sync::get_sync_attrib::<isize>.address(),
        "eglGetSyncAttribKHR" => sync::get_sync_attrib::<i32>.address(),
        "eglWaitSync" | "eglWaitSyncKHR" => sync::wait_sync.address(),

        "eglQueryDeviceAttribEXT" => device::query_device_attrib.address(),
        "eglQueryDeviceStringEXT" => device::query_device_string.address(),
        "eglQueryDevicesEXT" => device::query_devices.address(),
        "eglQueryDisplayAttribEXT" => device::query_display_attrib.address(),

        name if name.starts_with("gl") => registry::entry_point(name),
        _ => ptr::null(),
    }
}
