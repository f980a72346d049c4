//! The pixel formats on offer, and matching configs against an attribute list.

use profiles::{Number, Stereo};
use vk_backend::Capabilities;

use super::{device, enums, refusals};
use crate::objects::PixelFormat;
use crate::settings;

/// `GLX_DONT_CARE` and `EGL_DONT_CARE`.
pub const DONT_CARE: i32 = -1;

/// The usual formats that the device can draw to. The first suits most programs, and goes to the screen's default visual.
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
                        is_indexed: false,
                        is_stereo: false,
                        aux_buffers: 0,
                        is_srgb_capable: true,
                    });
                }
            }
        }
    }
    let needs_depth = settings::get().always_depth_buffer;
    formats.retain(|format| format.is_drawable(capabilities) && (format.depth_bits > 0 || !needs_depth));
    formats
}

/// The formats with 32-bit depth, auxiliary buffers or stereo, which only a program that asks for those should get.
///
/// A buffer costs nothing until it is used, and more than was asked for will do. So each of these has all that it can,
/// which keeps the list short.
pub fn rare_formats(capabilities: &Capabilities) -> Vec<PixelFormat> {
    let usual = pixel_formats(capabilities);
    let mut formats = Vec::new();
    for is_stereo in [false, true].into_iter().filter(|&stereo| !stereo || settings::get().stereo != Stereo::Off) {
        for depth_bits in [24, 32] {
            formats.extend(usual.iter().filter(|format| format.stencil_bits > 0).filter_map(|&format| {
                let rare = PixelFormat { depth_bits, is_stereo, aux_buffers: PixelFormat::MAX_AUX_BUFFERS, ..format };
                [rare, PixelFormat { stencil_bits: 0, ..rare }].into_iter().find(|it| it.is_drawable(capabilities))
            }));
        }
    }
    formats
}

/// The formats of colour-index mode. Samples of indices could not be averaged.
pub fn indexed_formats(capabilities: &Capabilities) -> Vec<PixelFormat> {
    let plain =
        pixel_formats(capabilities).into_iter().filter(|it| [it.alpha_bits, it.accum_bits, it.samples] == [0; 3]);
    plain.map(|format| PixelFormat { is_indexed: true, is_srgb_capable: false, ..format }).collect()
}

/// The format that a window gets, which has the user's choice of samples if there is one.
pub fn window_format(asked: PixelFormat) -> PixelFormat {
    let (Some(Number(most)), Some(device)) = (settings::get().samples, device::capabilities()) else { return asked };
    let counts = [16, 8, 4, 2, 0].into_iter().filter(|&samples| u32::from(samples) <= most && !asked.is_indexed);
    let mut formats = counts.map(|samples| PixelFormat { samples, ..asked });
    formats.find(|format| format.is_drawable(device)).unwrap_or(asked)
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

    /// The configs that will do, given the `value_of` each attribute. Naming one by its `id` overrides all else.
    /// If there is none, the user is told why `what` was refused.
    pub fn select<'a, C>(
        &self,
        what: &str,
        configs: &'a [C],
        id: i32,
        value_of: impl Fn(&C, i32) -> Option<i32>,
    ) -> Vec<&'a C> {
        let is_named = self.get(id) != DONT_CARE;
        let counts = |&&(attribute, wanted, rule): &&Criterion| match rule {
            _ if is_named => attribute == id,
            Rule::AtLeast | Rule::Mask => wanted != 0 && wanted != DONT_CARE,
            Rule::Exact => wanted != DONT_CARE,
            Rule::Ignored => false,
        };
        let meets = |config: &C, &(attribute, wanted, rule): &Criterion| {
            rule.holds(value_of(config, attribute).unwrap_or(0), wanted)
        };
        let mut left: Vec<_> = configs.iter().collect();
        for criterion in self.0.iter().filter(counts) {
            left.retain(|config| meets(config, criterion));
            if left.is_empty() {
                let is_met_alone = |criterion: &&Criterion| configs.iter().any(|config| meets(config, criterion));
                let (&(attribute, wanted, rule), rest) = match self.0.iter().filter(counts).find(|it| !is_met_alone(it))
                {
                    Some(unmet) => (unmet, ""),
                    None => (criterion, " together with the other attributes"),
                };
                refusals::report(
                    what,
                    format_args!("none has {} {}{rest}", enums::name_of(attribute), rule.show(wanted)),
                );
                break;
            }
        }
        left
    }
}

impl Rule {
    fn holds(self, value: i32, wanted: i32) -> bool {
        match self {
            Self::AtLeast => value >= wanted,
            Self::Exact => value == wanted,
            Self::Mask => value & wanted == wanted,
            Self::Ignored => true,
        }
    }

    fn show(self, wanted: i32) -> String {
        match self {
            Self::AtLeast => format!(">= {wanted}"),
            Self::Mask => format!("with the bits {wanted:#x}"),
            _ if wanted > 0xff => format!("= {}", enums::name_of(wanted)),
            _ => format!("= {wanted}"),
        }
    }
}
