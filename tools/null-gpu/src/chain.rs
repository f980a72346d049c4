//! Taking a place in the loader's chain of layers.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute_copy;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};

use ash::vk::{self, Handle};

/// A function of the next layer or the driver.
pub struct Next(AtomicPtr<c_void>);

impl Next {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    /// # Safety
    /// It has been set, and `F` is its type.
    pub unsafe fn get<F>(&self) -> F {
        // SAFETY: as the caller promises.
        unsafe { transmute_copy(&self.0.load(Relaxed)) }
    }
}

static INSTANCE: AtomicU64 = AtomicU64::new(0);
static INSTANCE_PROC_ADDRESS: Next = Next::new();
static DEVICE_PROC_ADDRESS: Next = Next::new();

pub type Function = *mut c_void;
/// Where the next layer's function is to be kept, and the one that stands in for it.
pub type Hook = (&'static Next, Function);
type GetProcAddress<T> = unsafe extern "system" fn(T, *const c_char) -> Function;

/// Opaque pointers that are only passed on.
pub type Passed = *const c_void;

/// What a test has put in one of the exported numbers, unless that is 0.
pub fn failure(result: i32) -> Option<vk::Result> {
    (result != 0).then(|| vk::Result::from_raw(result))
}

pub trait Layer {
    /// `None` leaves the function of this name alone.
    fn hook(name: &[u8]) -> Option<Hook>;
}

/// Defines a [`Layer::hook`]. Each body may call `$next`, the function that it stands in for.
macro_rules! hooks {
    ($($name:literal($($argument:ident: $type:ty),*) $(-> $result:ty)?, $next:ident => $body:block)*) => {
        pub fn hook(name: &[u8]) -> Option<$crate::chain::Hook> {
            match name {
                $($name => {
                    static NEXT: $crate::chain::Next = $crate::chain::Next::new();
                    extern "system" fn hook($($argument: $type),*) $(-> $result)? {
                        // SAFETY: this is the command's signature, and it was stored when it was looked up.
                        let $next = unsafe { NEXT.get::<extern "system" fn($($type),*) $(-> $result)?>() };
                        $body
                    }
                    Some((&NEXT, hook as $crate::chain::Function))
                })*
                _ => None,
            }
        }
    };
}
pub(crate) use hooks;

/// The start of `VkLayerInstanceCreateInfo` and of `VkLayerDeviceCreateInfo`.
#[repr(C)]
struct LoaderInfo {
    kind: vk::StructureType,
    next: *mut LoaderInfo,
    function: u32,
    link: *const Link,
}

/// The start of `VkLayerInstanceLink`, and `VkLayerDeviceLink`.
#[repr(C)]
struct Link {
    next: *const Link,
    instance_proc_address: Function,
    /// In a device's link only.
    device_proc_address: Function,
}

/// Takes this layer's link off the loader's list.
///
/// # Safety
/// `chain` is the `pNext` of a create info from the loader, which has put a link of this `kind` in it.
unsafe fn take_link<'a>(chain: *const c_void, kind: vk::StructureType) -> &'a Link {
    const LAYER_LINK_INFO: u32 = 0;
    let mut info = chain.cast_mut().cast::<LoaderInfo>();
    // SAFETY: as the caller promises. Every structure starts with a type and a next pointer.
    unsafe {
        while (*info).kind != kind || (*info).function != LAYER_LINK_INFO {
            info = (*info).next;
        }
        let link = &*(*info).link;
        (*info).link = link.next;
        link
    }
}

unsafe extern "system" fn create_instance(
    info: &vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    instance: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: the loader calls with its chain in place, and the arguments go on unchanged.
    unsafe {
        let link = take_link(info.p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO);
        INSTANCE_PROC_ADDRESS.0.store(link.instance_proc_address, Relaxed);
        let create =
            INSTANCE_PROC_ADDRESS.get::<GetProcAddress<_>>()(vk::Instance::null(), c"vkCreateInstance".as_ptr());
        let result = transmute_copy::<_, vk::PFN_vkCreateInstance>(&create)(info, allocator, instance);
        if result == vk::Result::SUCCESS {
            INSTANCE.store((*instance).as_raw(), Relaxed);
        }
        result
    }
}

unsafe extern "system" fn create_device(
    gpu: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    // SAFETY: the loader calls with its chain in place, and the arguments go on unchanged.
    unsafe {
        let link = take_link(info.p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO);
        DEVICE_PROC_ADDRESS.0.store(link.device_proc_address, Relaxed);
        let look_up = transmute_copy::<_, GetProcAddress<_>>(&link.instance_proc_address);
        let create = look_up(vk::Instance::from_raw(INSTANCE.load(Relaxed)), c"vkCreateDevice".as_ptr());
        transmute_copy::<_, vk::PFN_vkCreateDevice>(&create)(gpu, info, allocator, device)
    }
}

fn hooked<L: Layer>(name: &CStr, next: Function) -> Function {
    let Some((slot, ours)) = L::hook(name.to_bytes()).filter(|_| !next.is_null()) else { return next };
    slot.0.store(next, Relaxed);
    ours
}

pub unsafe extern "system" fn device_proc_address<L: Layer>(device: vk::Device, name: *const c_char) -> Function {
    // SAFETY: the name is a C string, and a device exists only after `create_device`.
    let (name, next) = unsafe { (CStr::from_ptr(name), DEVICE_PROC_ADDRESS.get::<GetProcAddress<_>>()(device, name)) };
    if name == c"vkGetDeviceProcAddr" { device_proc_address::<L> as Function } else { hooked::<L>(name, next) }
}

pub unsafe extern "system" fn instance_proc_address<L: Layer>(instance: vk::Instance, name: *const c_char) -> Function {
    // SAFETY: the name is a C string, and the next layer's function is null until `create_instance` sets it.
    let (text, next) = unsafe { (CStr::from_ptr(name), INSTANCE_PROC_ADDRESS.get::<Option<GetProcAddress<_>>>()) };
    match text.to_bytes() {
        b"vkGetInstanceProcAddr" => instance_proc_address::<L> as Function,
        b"vkCreateInstance" => create_instance as Function,
        b"vkCreateDevice" => create_device as Function,
        _ => {
            // SAFETY: the arguments go on unchanged.
            let next = next.map_or(ptr::null_mut(), |next| unsafe { next(instance, name) });
            // A device's functions are hooked when they are looked up for that device.
            let is_instance_level =
                text.to_bytes().starts_with(b"vkGetPhysicalDevice") || text == c"vkCreateXcbSurfaceKHR";
            if is_instance_level { hooked::<L>(text, next) } else { next }
        }
    }
}
