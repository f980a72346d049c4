//! GLX 1.4 as a libglvnd vendor (`glvnd/libglxabi.h`). All of it happens in the client: the server sees no GLX request.

mod config;
mod context;
mod display;
mod drawable;
mod fb_config;
mod font;
mod glvnd;
mod queries;
mod sgi;
mod texture;
mod video_sync;

use std::ffi::c_int;
use std::ptr;

use super::abi::{Address, EntryPoint, Name, Vendor};
use super::x11::xlib::Display;
use crate::context::registry;

const ABI_MAJOR_VERSION: u32 = 1;

type Attributes = super::abi::AttributeList<c_int, 0>;

/// The required members of `__GLXapiImports`. libglvnd has zeroed the rest.
#[repr(C)]
struct Imports {
    is_screen_supported: Address,
    get_proc_address: Address,
    get_dispatch_address: Address,
    set_dispatch_index: Address,
}

#[unsafe(no_mangle)]
extern "C" fn __glx_Main(version: u32, exports: &'static glvnd::Exports, _: Vendor, imports: &mut Imports) -> c_int {
    let _aligned = vk_backend::host::AlignedStack::here();
    crate::logging::start();
    if version >> 16 != ABI_MAJOR_VERSION {
        log::error!("this libglvnd's GLX interface ({version:#x}) is unknown, so the program gets the system's OpenGL");
        return 0;
    }
    glvnd::start(exports);
    *imports = Imports {
        // Declining would hand the program to another vendor. Where something is missing, the user is told instead.
        is_screen_supported: (|_: Display, _: c_int| true).reentrant_address(),
        get_proc_address: proc_address.reentrant_address(),
        get_dispatch_address: dispatch_address.reentrant_address(),
        set_dispatch_index: glvnd::set_dispatch_index.reentrant_address(),
    };
    1
}

fn dispatch_address(name: Name) -> Address {
    glvnd::dispatch_address(name.as_str()).or_else(|| sgi::function(name.as_str())).unwrap_or(ptr::null())
}

fn proc_address(name: Name) -> Address {
    match name.as_str() {
        "glXChooseFBConfig" => config::choose_fb_config.address(),
        "glXChooseVisual" => config::choose_visual.address(),
        "glXGetConfig" => config::get_config.address(),
        "glXGetFBConfigAttrib" => config::get_fb_config_attrib.address(),
        "glXGetFBConfigs" => config::get_fb_configs.address(),
        "glXGetVisualFromFBConfig" => config::get_visual_from_fb_config.address(),

        "glXCopyContext" => context::copy_context.address(),
        "glXCreateContext" => context::create_context.address(),
        "glXCreateContextAttribsARB" => context::create_context_attribs.address(),
        "glXCreateNewContext" => context::create_new_context.address(),
        "glXDestroyContext" => context::destroy_context.address(),
        "glXIsDirect" => context::is_direct.address(),
        "glXMakeContextCurrent" => context::make_context_current.reentrant_address(),
        "glXMakeCurrent" => context::make_current.reentrant_address(),
        "glXQueryContext" => context::query_context.address(),
        "glXWaitGL" => super::contexts::wait_for_gl.address(),
        "glXWaitX" => context::wait_x.address(),

        "glXCreateGLXPixmap" => drawable::create_glx_pixmap.address(),
        "glXCreatePbuffer" => drawable::create_pbuffer.address(),
        "glXCreatePixmap" => drawable::create_pixmap.address(),
        "glXCreateWindow" => drawable::create_window.address(),
        "glXDestroyGLXPixmap" | "glXDestroyPixmap" => drawable::destroy_pixmap.address(),
        "glXDestroyPbuffer" => drawable::destroy_pbuffer.address(),
        "glXDestroyWindow" => drawable::destroy_window.address(),
        "glXGetSelectedEvent" => drawable::get_selected_event.address(),
        "glXQueryDrawable" => drawable::query_drawable.address(),
        "glXSelectEvent" => drawable::select_event.address(),
        "glXSwapBuffers" => drawable::swap_buffers.address(),
        "glXGetSwapIntervalMESA" => drawable::get_swap_interval_mesa.address(),
        "glXSwapIntervalEXT" => drawable::swap_interval_ext.address(),
        "glXSwapIntervalMESA" => drawable::swap_interval_mesa.address(),
        "glXSwapIntervalSGI" => drawable::swap_interval_sgi.address(),
        "glXCopySubBufferMESA" => drawable::copy_sub_buffer.address(),

        "glXBindTexImageEXT" => texture::bind_tex_image.address(),
        "glXReleaseTexImageEXT" => texture::release_tex_image.address(),
        "glXGetVideoSyncSGI" => video_sync::get_video_sync.address(),
        "glXWaitVideoSyncSGI" => video_sync::wait_video_sync.address(),
        "glXUseXFont" => font::use_x_font.address(),

        "glXGetClientString" => queries::get_client_string.address(),
        "glXQueryExtensionsString" => queries::query_extensions_string.address(),
        "glXQueryServerString" => queries::query_server_string.address(),
        "glXQueryCurrentRendererIntegerMESA" => queries::current_renderer_integer.address(),
        "glXQueryCurrentRendererStringMESA" => queries::current_renderer_string.address(),
        "glXQueryRendererIntegerMESA" => queries::renderer_integer.address(),
        "glXQueryRendererStringMESA" => queries::renderer_string.address(),

        name if let Some(function) = sgi::function(name) => function,
        name if name.starts_with("glXGetCurrent") => glvnd::own_function(name),
        name if name.starts_with("glX") => ptr::null(),
        name => registry::entry_point(name),
    }
}
