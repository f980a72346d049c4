//! Renderbuffer objects: images that are only drawn to and copied from.

use std::sync::Arc;

use parking_lot::Mutex;
use vk_backend::{Capabilities, Device, Format, Image, ImageDesc};

use super::surface::Surface;
use crate::error::{Error, Result, ensure};
use crate::format::{InternalFormat, Storage};

#[derive(Debug)]
pub struct Renderbuffer {
    pub name: u32,
    pub allocation: Mutex<Option<Allocation>>,
}

impl Renderbuffer {
    pub fn new(name: u32) -> Arc<Self> {
        Arc::new(Self { name, allocation: None.into() })
    }

    pub fn surface(&self) -> Option<Surface> {
        self.allocation.lock().as_ref()?.surface.clone()
    }

    /// Whether it has a size, in a colour format that is accepted but cannot be drawn to.
    pub fn is_unsupported(&self) -> bool {
        self.allocation.lock().as_ref().is_some_and(|it| it.surface.is_none() && !it.size.contains(&0))
    }

    /// Makes `image`, which already has the contents, hold them from now on.
    pub fn move_to(&self, image: &Image) {
        if let Some(allocation) = &mut *self.allocation.lock() {
            allocation.surface = Some(Surface::new(image, allocation.storage.internal));
        }
    }
}

/// What `glRenderbufferStorage` made.
#[derive(Clone, Debug)]
pub struct Allocation {
    pub storage: Storage,
    pub size: [u32; 2],
    pub samples: u32,
    /// None if the size is zero, or the format cannot be drawn to.
    pub surface: Option<Surface>,
}

/// A bit for each number of samples that the usual colour and depth formats both allow.
fn usual_sample_counts(device: &Capabilities) -> u32 {
    device.format(Format::Rgba8).sample_counts & device.format(device.depth_stencil_format()).sample_counts
}

/// `GL_MAX_SAMPLES`.
pub fn max_samples(device: &Capabilities) -> u32 {
    1 << usual_sample_counts(device).max(1).ilog2()
}

/// The numbers of samples that an image of `format` can have, ascending. Only those that the usual formats share are
/// used, so that the same request gives attachments that go together.
pub fn sample_counts(device: &Capabilities, format: Format) -> impl DoubleEndedIterator<Item = u32> + Clone {
    let counts = usual_sample_counts(device) & device.format(format).sample_counts;
    (1..u32::BITS).map(|bit| 1 << bit).filter(move |count| counts & count != 0)
}

/// `GL_MAX_INTEGER_SAMPLES`.
pub fn max_integer_samples(device: &Capabilities) -> u32 {
    sample_counts(device, Format::Rgba32I).last().unwrap_or(1)
}

impl Allocation {
    pub fn new(device: &Device, internal: &'static InternalFormat, size: [u32; 2], samples: u32) -> Result<Self> {
        let capabilities = device.capabilities();
        ensure!(
            size.iter().all(|&side| side <= capabilities.limits.target_size),
            InvalidValue,
            "the size is too large"
        );
        let Some(format) = internal.rendered_format(capabilities) else {
            let storage = Storage { internal, device: internal.sampled_format(capabilities) };
            return Ok(Self { storage, size, samples, surface: None });
        };
        let samples = if samples == 0 { 0 } else { round_up_samples(capabilities, format, samples)? };
        let description = ImageDesc { samples: samples.max(1), ..ImageDesc::d2(format, size) };
        let image = (!size.contains(&0)).then(|| Image::for_drawing(device, &description)).transpose()?;
        let surface = image.map(|image| Surface::new(&image, internal));
        Ok(Self { storage: Storage { internal, device: format }, size, samples, surface })
    }
}

pub fn round_up_samples(device: &Capabilities, format: Format, requested: u32) -> Result<u32> {
    let count = sample_counts(device, format).find(|&count| count >= requested);
    count.ok_or(Error::invalid_operation("the format cannot have that many samples"))
}
