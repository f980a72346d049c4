//! Renderbuffer objects: images that are only drawn to and copied from.

use std::sync::Arc;

use parking_lot::Mutex;
use vk_backend::{Aspects, Blit, Capabilities, Device, Format, Image, ImageDesc, Recorder};

use super::surface::Surface;
use crate::error::{Error, Result, ensure};
use crate::format::{InternalFormat, Storage};
use crate::gl;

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

    /// Where its stencil is, which may be apart from the rest.
    pub fn stencil(&self) -> Option<Surface> {
        let allocation = self.allocation.lock();
        allocation.as_ref().and_then(|it| it.lodging.clone().or_else(|| it.surface.clone()))
    }

    pub fn is_lodged(&self) -> bool {
        self.allocation.lock().as_ref().is_some_and(|it| it.lodging.is_some())
    }

    /// Moves its stencil into the image of a depth texture or, without one, back into its own.
    pub fn move_stencil(&self, recorder: &mut Recorder, depth: Option<&Surface>) -> Result {
        let lodging = depth.map(|depth| Surface { format: InternalFormat::known(gl::STENCIL_INDEX8), ..depth.clone() });
        let Some((from, to)) = self.stencil().zip(lodging.clone().or_else(|| self.surface())) else { return Ok(()) };
        let (from, to) = (from.attachment(false), to.attachment(false));
        if from != to {
            recorder.blit(&Blit { aspects: Aspects::STENCIL, ..Blit::new(&from, &to) })?;
        }
        self.allocation.lock().iter_mut().for_each(|allocation| allocation.lodging.clone_from(&lodging));
        Ok(())
    }

    /// Whether it has a size, in a colour format that is accepted but cannot be drawn to.
    pub fn is_unsupported(&self) -> bool {
        self.allocation.lock().as_ref().is_some_and(|it| it.surface.is_none() && !it.size.contains(&0))
    }

    /// Makes `image`, which already has the contents, hold them from now on.
    pub fn move_to(&self, image: &Image) {
        if let Some(allocation) = &mut *self.allocation.lock() {
            (allocation.surface, allocation.lodging) = (Some(Surface::new(image, allocation.storage.internal)), None);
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
    /// The depth texture's image that has the stencil, since the two were drawn to together.
    lodging: Option<Surface>,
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
            return Ok(Self { storage, size, samples, surface: None, lodging: None });
        };
        let samples = if samples == 0 { 0 } else { round_up_samples(capabilities, format, samples)? };
        let description = ImageDesc { samples: samples.max(1), ..ImageDesc::d2(format, size) };
        let image = (!size.contains(&0)).then(|| Image::for_drawing(device, &description)).transpose()?;
        let surface = image.map(|image| Surface::new(&image, internal));
        Ok(Self { storage: Storage { internal, device: format }, size, samples, surface, lodging: None })
    }
}

pub fn round_up_samples(device: &Capabilities, format: Format, requested: u32) -> Result<u32> {
    let count = sample_counts(device, format).find(|&count| count >= requested);
    count.ok_or(Error::invalid_operation("the format cannot have that many samples"))
}
