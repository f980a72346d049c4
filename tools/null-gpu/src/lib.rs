//! Two Vulkan layers that make a software driver stand for a GPU: an infinitely fast one, and a faulty one.
//!
//! A manifest chooses between them by the entry points that it names. A process may use only one, and every instance
//! and device in it must come from one driver.

mod chain;
mod display;
mod faulty;
mod null;

use std::ffi::c_char;

use ash::vk;

macro_rules! entry_points {
    ($($export:ident($handle:ty) = $function:ident for $layer:ty;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $export(handle: $handle, name: *const c_char) -> chain::Function {
            // SAFETY: the arguments are the loader's.
            unsafe { chain::$function::<$layer>(handle, name) }
        }
    )*};
}

entry_points! {
    instance_proc_address(vk::Instance) = instance_proc_address for null::Null;
    device_proc_address(vk::Device) = device_proc_address for null::Null;
    faulty_instance_proc_address(vk::Instance) = instance_proc_address for faulty::Faulty;
    faulty_device_proc_address(vk::Device) = device_proc_address for faulty::Faulty;
}
