//! The Vulkan device itself: choosing and opening it, its memory, its queue and the lifetime of its handles.
//!
//! Calls only `host` and the crate's plain data modules.

pub(crate) mod buffer;
pub(crate) mod commands;
pub(crate) mod features;
pub(crate) mod instance;
pub(crate) mod memory;
pub(crate) mod owned;
mod probe;
pub(crate) mod queue;
pub(crate) mod roles;
mod sheltered;
mod slabs;

use std::ops::Deref;
use std::process;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ash::{ext, khr, vk};
use parking_lot::Mutex;

use crate::capabilities::{Capabilities, Features};
use crate::error::{Error, Result};
use crate::quirks::{Disabled, Quirks};
use features::{Offer, Traits};
use instance::{Adapter, Instance};
use memory::Heap;

/// An open device. Everything made from it holds it, so it is destroyed last.
pub(crate) struct Gpu {
    pub capabilities: Capabilities,
    pub traits: Traits,
    pub extensions: Extensions,
    pub adapter: Adapter,
    /// Vulkan requires calls on a queue to be serialized.
    pub queue: Mutex<vk::Queue>,
    /// Live samplers with a custom border colour, which devices ration.
    pub custom_borders: AtomicU32,
    /// Counts dropped views and samplers, which tells the caches keyed by them when they have gone stale.
    pub textures_dropped: AtomicU64,
    lost: AtomicBool,
    // Dropped in this order.
    heap: Heap,
    pub raw: LogicalDevice,
    pub instance: Instance,
}

/// The commands of device extensions. Each may be called only if its feature is in use.
pub(crate) struct Extensions {
    pub swapchain: khr::swapchain::Device,
    pub lines: ext::line_rasterization::Device,
    pub dynamic_state: ext::extended_dynamic_state::Device,
    pub dynamic_state_2: ext::extended_dynamic_state2::Device,
    pub dynamic_state_3: ext::extended_dynamic_state3::Device,
    pub capture: ext::transform_feedback::Device,
    pub rendering: khr::dynamic_rendering::Device,
    pub dynamic_vertex_layout: ext::vertex_input_dynamic_state::Device,
}

/// A device that has been looked at, and not opened.
pub(crate) struct Unopened {
    pub capabilities: Capabilities,
    offer: Offer,
    adapter: Adapter,
    instance: Instance,
}

impl Unopened {
    /// Finds what `adapter` can do without what is `disabled`.
    pub fn new(instance: Instance, adapter: Adapter, disabled: Disabled) -> Result<Self> {
        let offer = Offer::query(&instance, &adapter)?;
        let quirks = Quirks::of(&offer.driver) - disabled.quirks;
        let features = (offer.features - disabled.features - quirks.withheld()).coherent();
        let capabilities = probe::capabilities(&instance, &adapter, &offer, features, quirks);
        Ok(Self { capabilities, offer, adapter, instance })
    }
}

impl Gpu {
    pub fn open(Unopened { capabilities, offer, adapter, instance }: Unopened, memory_limit: u64) -> Result<Arc<Self>> {
        static FIRST_OPENER: OnceLock<u32> = OnceLock::new();
        if *FIRST_OPENER.get_or_init(process::id) != process::id() && capabilities.has_quirk(Quirks::SHARED_THREADS) {
            let name = &capabilities.info.name;
            return Err(Error::NoDevice(format!("{name} cannot draw in a process that was forked after using it")));
        }
        let raw = LogicalDevice(offer.create_device(&instance, &adapter, capabilities.features)?);
        let extensions = Extensions {
            swapchain: khr::swapchain::Device::new(&instance.raw, &raw),
            lines: ext::line_rasterization::Device::new(&instance.raw, &raw),
            dynamic_state: ext::extended_dynamic_state::Device::new(&instance.raw, &raw),
            dynamic_state_2: ext::extended_dynamic_state2::Device::new(&instance.raw, &raw),
            dynamic_state_3: ext::extended_dynamic_state3::Device::new(&instance.raw, &raw),
            capture: ext::transform_feedback::Device::new(&instance.raw, &raw),
            rendering: khr::dynamic_rendering::Device::new(&instance.raw, &raw),
            dynamic_vertex_layout: ext::vertex_input_dynamic_state::Device::new(&instance.raw, &raw),
        };
        Ok(Arc::new(Self {
            capabilities,
            traits: offer.traits,
            extensions,
            // SAFETY: the device was created with one queue of this family.
            queue: Mutex::new(unsafe { raw.get_device_queue(adapter.queue_family, 0) }),
            custom_borders: AtomicU32::new(0),
            textures_dropped: AtomicU64::new(0),
            lost: AtomicBool::new(false),
            heap: Heap::new(&instance, &adapter, &raw, memory_limit)?,
            adapter,
            raw,
            instance,
        }))
    }

    #[inline]
    pub fn has(&self, features: Features) -> bool {
        self.capabilities.has(features)
    }

    #[inline]
    pub fn has_quirk(&self, quirk: Quirks) -> bool {
        self.capabilities.has_quirk(quirk)
    }

    /// Gives the device up for good, saying why the first time.
    pub fn lose(&self, cause: &Error) {
        if !self.lost.swap(true, Ordering::AcqRel) {
            log::error!("{} can no longer draw: {cause}", self.capabilities.info.name);
        }
    }

    pub fn check_alive(&self) -> Result<()> {
        if self.lost.load(Ordering::Acquire) { Err(Error::DeviceLost) } else { Ok(()) }
    }

    /// Converts a failure, noting the loss of the device if that is what it reports.
    pub fn failure(&self, result: vk::Result) -> Error {
        let error = Error::from(result);
        if error == Error::DeviceLost {
            self.lose(&error);
        }
        error
    }

    /// Waits for everything that has reached the queue.
    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue's lock is held.
        unsafe { self.raw.queue_wait_idle(*self.queue.lock()) }.map_err(|result| self.failure(result))
    }
}

/// Destroys the device when dropped.
pub(crate) struct LogicalDevice(ash::Device);

impl Deref for LogicalDevice {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for LogicalDevice {
    fn drop(&mut self) {
        // SAFETY: every child object holds the `Gpu`, so none is left.
        unsafe { self.0.destroy_device(None) }
    }
}
