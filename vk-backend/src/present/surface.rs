//! A window as Vulkan sees it, and the choice of a swapchain for it.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use ash::{khr, vk};

use crate::error::{Error, Result};
use crate::format::Format;
use crate::gpu::Gpu;
use crate::gpu::owned::Owned;

pub(super) const CANNOT_PRESENT: Error = Error::Unsupported("presenting to this window");

/// A window, by its window system's own handles.
#[derive(Clone, Copy, Debug)]
pub enum Window {
    /// An X11 window.
    Xcb {
        /// An `xcb_connection_t`.
        connection: NonNull<c_void>,
        /// The window's id.
        window: u32,
    },
    /// A Wayland surface.
    Wayland {
        /// A `wl_display`.
        display: NonNull<c_void>,
        /// A `wl_surface`.
        surface: NonNull<c_void>,
        /// Whether the compositor is to blend the window by its images' alpha.
        is_translucent: bool,
    },
}

/// What a swapchain is made for. When it changes, so does the swapchain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Request {
    pub format: Format,
    pub size: [u32; 2],
    /// The sign of the swap interval.
    pub pacing: i32,
}

pub(super) struct Surface {
    pub is_wayland: bool,
    is_translucent: bool,
    raw: Owned<vk::SurfaceKHR>,
    formats: Vec<vk::SurfaceFormatKHR>,
    modes: Vec<vk::PresentModeKHR>,
}

impl Surface {
    /// # Safety
    /// As for [`Swapchain::new`](super::Swapchain::new).
    pub unsafe fn new(gpu: &Arc<Gpu>, window: Window) -> Result<Self> {
        // SAFETY: the caller's promise.
        let raw = Owned::new(gpu, unsafe { create(gpu, window) }.ok_or(CANNOT_PRESENT)?)?;
        let (surfaces, device) = (gpu.instance.surfaces(), gpu.adapter.raw);
        // SAFETY: the surface and the device share an instance, and support is known before the rest is asked.
        unsafe {
            if !surfaces.get_physical_device_surface_support(device, gpu.adapter.queue_family, raw.raw())? {
                return Err(CANNOT_PRESENT);
            }
            let formats = surfaces.get_physical_device_surface_formats(device, raw.raw())?;
            let modes = surfaces.get_physical_device_surface_present_modes(device, raw.raw())?;
            let is_wayland = matches!(window, Window::Wayland { .. });
            let is_translucent = matches!(window, Window::Wayland { is_translucent: true, .. });
            let surface = Self { is_wayland, is_translucent, raw, formats, modes };
            let writable = surface.capabilities()?.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST);
            if writable && !surface.formats.is_empty() { Ok(surface) } else { Err(CANNOT_PRESENT) }
        }
    }

    pub fn gpu(&self) -> &Arc<Gpu> {
        self.raw.gpu()
    }

    fn capabilities(&self) -> Result<vk::SurfaceCapabilitiesKHR> {
        let gpu = self.gpu();
        // SAFETY: the device supports the surface.
        Ok(unsafe {
            gpu.instance.surfaces().get_physical_device_surface_capabilities(gpu.adapter.raw, self.raw.raw())
        }?)
    }

    /// The swapchain that best meets `request` now, or `None` while the window has no pixel.
    pub fn plan(&self, request: &Request) -> Result<Option<vk::SwapchainCreateInfoKHR<'static>>> {
        let capabilities = self.capabilities()?;
        let (least, most) = (capabilities.min_image_extent, capabilities.max_image_extent);
        let extent = match capabilities.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => vk::Extent2D {
                width: request.size[0].max(least.width).min(most.width),
                height: request.size[1].max(least.height).min(most.height),
            },
            current => current,
        };
        let most_images = if capabilities.max_image_count == 0 { u32::MAX } else { capabilities.max_image_count };
        let upright = capabilities.supported_transforms.contains(vk::SurfaceTransformFlagsKHR::IDENTITY);
        let format = self.format(request.format);
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.raw.raw())
            .min_image_count(capabilities.min_image_count.max(3).min(most_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(if upright {
                vk::SurfaceTransformFlagsKHR::IDENTITY
            } else {
                capabilities.current_transform
            })
            .composite_alpha(self.alpha(capabilities.supported_composite_alpha))
            .present_mode(self.mode(request.pacing))
            .clipped(true);
        Ok((extent.width > 0 && extent.height > 0).then_some(info))
    }

    /// The image's own format, or else one on the same curve, so that a blit leaves the values as they are.
    fn format(&self, source: Format) -> vk::SurfaceFormatKHR {
        let is_srgb = source.info().encoding == crate::format::Encoding::Srgb;
        let wanted = [source, Format::Bgra8Srgb.viewed(is_srgb), Format::Rgba8Srgb.viewed(is_srgb), source.linear()];
        let offered = |format: Format| {
            let wanted =
                vk::SurfaceFormatKHR { format: format.to_vk(), color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR };
            self.formats.contains(&wanted).then_some(wanted)
        };
        wanted.into_iter().find_map(offered).unwrap_or(self.formats[0])
    }

    fn alpha(&self, offered: vk::CompositeAlphaFlagsKHR) -> vk::CompositeAlphaFlagsKHR {
        const BLENDED: vk::CompositeAlphaFlagsKHR = vk::CompositeAlphaFlagsKHR::PRE_MULTIPLIED;
        // The lowest bit is opaque where that is offered. On X11 the window's visual decides what is.
        let lowest = vk::CompositeAlphaFlagsKHR::from_raw(1 << offered.as_raw().trailing_zeros());
        if self.is_translucent && offered.contains(BLENDED) { BLENDED } else { lowest }
    }

    fn mode(&self, pacing: i32) -> vk::PresentModeKHR {
        let wanted: &[_] = match pacing {
            // FIFO blocks while the window is hidden, holding the queue. IMMEDIATE asks the compositor to tear.
            _ if self.is_wayland => &[vk::PresentModeKHR::MAILBOX],
            0 => &[vk::PresentModeKHR::IMMEDIATE, vk::PresentModeKHR::MAILBOX],
            ..0 => &[vk::PresentModeKHR::FIFO_RELAXED],
            _ => &[],
        };
        wanted.iter().copied().find(|mode| self.modes.contains(mode)).unwrap_or(vk::PresentModeKHR::FIFO)
    }
}

/// `None` if the driver does not know this window system.
///
/// # Safety
/// The window's handles are valid.
unsafe fn create(gpu: &Gpu, window: Window) -> Option<Result<vk::SurfaceKHR, vk::Result>> {
    let (entry, instance) = (&gpu.instance.entry, &gpu.instance.raw);
    let knows = |extension| gpu.traits.has_swapchain && gpu.instance.has_extension(extension);
    match window {
        Window::Xcb { connection, window } => knows(khr::xcb_surface::NAME).then(|| {
            let info = vk::XcbSurfaceCreateInfoKHR::default().connection(connection.as_ptr()).window(window);
            // SAFETY: the extension is enabled, and the caller vouches for the handles.
            unsafe { khr::xcb_surface::Instance::new(entry, instance).create_xcb_surface(&info, None) }
        }),
        Window::Wayland { display, surface, .. } => knows(khr::wayland_surface::NAME).then(|| {
            let info = vk::WaylandSurfaceCreateInfoKHR::default().display(display.as_ptr()).surface(surface.as_ptr());
            // SAFETY: as above.
            unsafe { khr::wayland_surface::Instance::new(entry, instance).create_wayland_surface(&info, None) }
        }),
    }
}
