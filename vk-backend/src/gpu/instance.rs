//! Loading Vulkan, validation messages, and finding devices.

use std::env;
use std::ffi::{CStr, OsString, c_void};
use std::sync::atomic::{AtomicU64, Ordering};

use ash::{ext, khr, vk};

use crate::capabilities::{DeviceInfo, DeviceKind};
use crate::error::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const SURFACE_EXTENSIONS: [&CStr; 3] = [khr::surface::NAME, khr::xcb_surface::NAME, khr::wayland_surface::NAME];
/// With one of these the user has chosen a GPU, and the loader or a driver's layer has put that one first.
const ORDERING_VARIABLES: [&str; 4] =
    ["DRI_PRIME", "MESA_VK_DEVICE_SELECT", "VK_LOADER_DEVICE_SELECT", "__NV_PRIME_RENDER_OFFLOAD"];

/// A Vulkan instance.
pub(crate) struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
    extensions: Vec<&'static CStr>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Boxed, because the messenger holds its address.
    validation_messages: Box<AtomicU64>,
}

/// A physical device that meets the floor: Vulkan 1.1 and a graphics queue.
pub(crate) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub queue_family: u32,
    pub timestamp_bits: u32,
}

impl Instance {
    pub fn new(validation: bool) -> Result<Self> {
        // SAFETY: the system's Vulkan loader is sound to load, and `entry` outlives all that is made from it.
        let entry = unsafe { ash::Entry::load() }.map_err(|cause| {
            Error::NoDevice(format!("cannot load Vulkan ({cause}); install its loader (Debian: libvulkan1)"))
        })?;
        // SAFETY: no precondition.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
        let mut extensions = SURFACE_EXTENSIONS.to_vec();
        extensions.retain(|&name| offered.iter().any(|offer| offer.extension_name_as_c_str() == Ok(name)));
        if validation {
            extensions.extend([ext::debug_utils::NAME, ext::validation_features::NAME]);
        }
        let raw = create_instance(&entry, &extensions, validation)?;
        let mut instance = Self { raw, entry, extensions, messenger: None, validation_messages: Box::default() };
        if validation {
            instance.messenger = Some(instance.create_messenger()?);
        }
        Ok(instance)
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.contains(&name)
    }

    /// The commands of `VK_KHR_surface`.
    pub fn surfaces(&self) -> khr::surface::Instance {
        khr::surface::Instance::new(&self.entry, &self.raw)
    }

    pub fn validation_messages(&self) -> u64 {
        self.validation_messages.load(Ordering::Relaxed)
    }

    /// The usable devices, the user's choice or else the best first. Never empty.
    pub fn adapters(&self) -> Result<Vec<Adapter>> {
        // SAFETY: the instance is live.
        let devices = unsafe { self.raw.enumerate_physical_devices() }.map_err(|cause| no_driver(&cause))?;
        let mut adapters: Vec<_> = devices.into_iter().filter_map(|device| self.adapter(device)).collect();
        order(&mut adapters, |adapter| adapter.info.kind, |name| env::var_os(name));
        if adapters.is_empty() { Err(no_driver(&"no device can draw with Vulkan 1.1")) } else { Ok(adapters) }
    }

    fn adapter(&self, raw: vk::PhysicalDevice) -> Option<Adapter> {
        // SAFETY: `raw` was enumerated from this instance.
        let (properties, families, memory) = unsafe {
            (
                self.raw.get_physical_device_properties(raw),
                self.raw.get_physical_device_queue_family_properties(raw),
                self.raw.get_physical_device_memory_properties(raw),
            )
        };
        let family = families.iter().position(|family| family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
        let info = describe(&properties, &memory);
        if properties.api_version < vk::API_VERSION_1_1 {
            log::warn!("{} is passed over: its driver has only Vulkan 1.0, and arbvk needs 1.1", info.name);
            return None;
        }
        Some(Adapter {
            raw,
            info,
            properties,
            queue_family: family as u32,
            timestamp_bits: families[family].timestamp_valid_bits,
        })
    }

    fn create_messenger(&self) -> Result<vk::DebugUtilsMessengerEXT> {
        use vk::DebugUtilsMessageSeverityFlagsEXT as Severity;
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::ERROR | Severity::WARNING)
            .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
            .pfn_user_callback(Some(report))
            .user_data((&raw const *self.validation_messages).cast_mut().cast());
        // SAFETY: the extension is enabled, and the counter outlives the messenger.
        Ok(unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) }?)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold the instance, so the messenger is its only child.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn create_instance(entry: &ash::Entry, extensions: &[&CStr], validation: bool) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().engine_name(c"arbvk").api_version(vk::API_VERSION_1_1);
    let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let layers = [VALIDATION_LAYER.as_ptr()];
    let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
    let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
    let mut info =
        vk::InstanceCreateInfo::default().application_info(&application).enabled_extension_names(&extensions);
    if validation {
        info = info.enabled_layer_names(&layers).push_next(&mut checks);
    }
    // SAFETY: all that `info` points to lives until the call returns.
    unsafe { entry.create_instance(&info, None) }.map_err(|cause| match cause {
        vk::Result::ERROR_LAYER_NOT_PRESENT if validation => Error::NoDevice(
            "the Vulkan validation layer is missing; install it (Debian: vulkan-validationlayers)".into(),
        ),
        _ => no_driver(&cause),
    })
}

fn no_driver(cause: &dyn std::fmt::Debug) -> Error {
    Error::NoDevice(format!(
        "no Vulkan driver works ({cause:?}); install your GPU's, or lavapipe (Debian: mesa-vulkan-drivers)"
    ))
}

fn describe(properties: &vk::PhysicalDeviceProperties, memory: &vk::PhysicalDeviceMemoryProperties) -> DeviceInfo {
    let version = properties.api_version;
    let heaps = memory.memory_heaps_as_slice().iter();
    let local_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    DeviceInfo {
        name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
        kind: match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
            vk::PhysicalDeviceType::CPU => DeviceKind::Software,
            _ => DeviceKind::Other,
        },
        vendor_id: properties.vendor_id,
        device_id: properties.device_id,
        api_version: [vk::api_version_major(version), vk::api_version_minor(version), vk::api_version_patch(version)],
        memory_size: local_heaps.map(|heap| heap.size).max().unwrap_or(0),
    }
}

/// Puts the best kind of device first, unless a variable says that the loader's order is the user's choice.
fn order<T>(devices: &mut [T], kind: impl Fn(&T) -> DeviceKind, variable: impl Fn(&str) -> Option<OsString>) {
    if ORDERING_VARIABLES.into_iter().filter_map(variable).all(|value| value.is_empty()) {
        // Stable, so that the loader's order decides among equals.
        devices.sort_by_key(kind);
    }
}

/// Picks the best adapter that matches `wanted`: an index, `software`, or part of a name.
pub(crate) fn choose(mut adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter> {
    let wanted = wanted.unwrap_or_default().trim().to_lowercase();
    let index = wanted.parse().ok().filter(|&index| index < adapters.len()).or_else(|| {
        adapters.iter().position(|Adapter { info, .. }| match wanted.as_str() {
            "software" => info.kind == DeviceKind::Software,
            part => info.name.to_lowercase().contains(part),
        })
    });
    let Some(index) = index else {
        let names: Vec<_> = adapters.iter().enumerate().map(|(i, each)| format!("{i}: {}", each.info.name)).collect();
        return Err(Error::NoDevice(format!("no Vulkan device matches '{wanted}'; choose from {}", names.join(", "))));
    };
    Ok(adapters.swap_remove(index))
}

unsafe extern "system" fn report(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    counter: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the user pointer is the instance's counter.
    let (message, counter) = unsafe { ((*data).message_as_c_str(), &*counter.cast::<AtomicU64>()) };
    counter.fetch_add(1, Ordering::Relaxed);
    log::error!("{}", message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}

#[test]
fn a_gpu_that_the_user_has_chosen_stays_first() {
    use DeviceKind::{Discrete, Integrated, Software};
    let first = |set: &str, value: &str| {
        let mut devices = [Integrated, Software, Discrete];
        order(&mut devices, |&kind| kind, |name| (name == set).then(|| value.into()));
        devices[0]
    };
    assert_eq!([first("HOME", "/"), first("DRI_PRIME", "")], [Discrete; 2]);
    assert_eq!([first("DRI_PRIME", "0"), first("MESA_VK_DEVICE_SELECT", "8086:9a49")], [Integrated; 2]);
}
