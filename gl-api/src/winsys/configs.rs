//! The pixel formats on offer, and matching configs against an attribute list.

use profiles::Number;
use vk_backend::Capabilities;

use super::device;
use crate::objects::PixelFormat;
use crate::settings;

/// `GLX_DONT_CARE` and `EGL_DONT_CARE`.
pub const DONT_CARE: i32 = -1;

/// Every format that the device can draw to. The first suits most programs, and goes to the screen's default visual.
pub fn pixel_formats(capabilities: &Capabilities) -> Vec<PixelFormat> {
    let mut formats = Vec::new();
    for (samples, accum_bits) in [(0, 0), (0, 16), (2, 0), (4, 0), (8, 0)] {
        for double_buffered in [true, false] {
            for (depth_bits, stencil_bits) in [(24, 8), (16, 0), (0, 0)] {
                for alpha_bits in [8, 0] {
                    formats.push(PixelFormat {
                        alpha_bits,
                        depth_bits,
                        stencil_bits,
                        accum_bits,
                        samples,
                        double_buffered,
                        is_srgb_capable: true,
                    });
                }
            }
        }
    }
    let needs_depth = settings::get().always_depth_buffer;
    formats.retain(|format| can_draw_to(format, capabilities) && (format.depth_bits > 0 || !needs_depth));
    formats
}

fn can_draw_to(format: &PixelFormat, capabilities: &Capabilities) -> bool {
    let mut images = [PixelFormat::COLOR].into_iter().chain(format.depth_stencil(capabilities));
    images.all(|image| capabilities.format(image).sample_counts & u32::from(format.samples.max(1)) != 0)
}

/// The format that a window gets, which has the user's choice of samples if there is one.
pub fn window_format(asked: PixelFormat) -> PixelFormat {
    let (Some(Number(most)), Some(device)) = (settings::get().samples, device::capabilities()) else { return asked };
    let counts = [16, 8, 4, 2, 0].into_iter().filter(|&samples| u32::from(samples) <= most);
    let mut formats = counts.map(|samples| PixelFormat { samples, ..asked });
    formats.find(|format| can_draw_to(format, device)).unwrap_or(asked)
}

/// How a config's value must stand to the one asked for.
#[derive(Clone, Copy)]
pub enum Rule {
    AtLeast,
    Exact,
    Mask,
    Ignored,
}

/// An attribute, the value that is meant when a list leaves it out, and its rule.
pub type Criterion = (i32, i32, Rule);

/// What a program wants of a config.
pub struct Wish(Vec<Criterion>);

impl Wish {
    pub fn new(defaults: &[Criterion]) -> Self {
        Self(defaults.to_vec())
    }

    /// False if `attribute` is not one to choose by.
    pub fn set(&mut self, attribute: i32, value: i32) -> bool {
        self.0.iter_mut().find(|(name, ..)| *name == attribute).map(|(_, wanted, _)| *wanted = value).is_some()
    }

    pub fn get(&self, attribute: i32) -> i32 {
        self.0.iter().find(|(name, ..)| *name == attribute).map_or(DONT_CARE, |(_, wanted, _)| *wanted)
    }

    /// Whether a config with these values will do. Naming one by its `id` attribute overrides all else.
    pub fn accepts(&self, id: i32, value_of: impl Fn(i32) -> i32) -> bool {
        if self.get(id) != DONT_CARE {
            return value_of(id) == self.get(id);
        }
        self.0.iter().filter(|(_, wanted, _)| *wanted != DONT_CARE).all(|&(attribute, wanted, rule)| match rule {
            Rule::AtLeast => value_of(attribute) >= wanted,
            Rule::Exact => value_of(attribute) == wanted,
            Rule::Mask => value_of(attribute) & wanted == wanted,
            Rule::Ignored => true,
        })
    }
}
