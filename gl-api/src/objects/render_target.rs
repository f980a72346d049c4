//! A complete framebuffer as commands see it, whether it is a drawable's or a framebuffer object.

use translator::limits::DRAW_BUFFERS;
use vk_backend::{BlendFactor, ScalarType, Target};

use super::surface::Surface;
use crate::format::{BaseFormat, Bits, Content};
use crate::gl;

/// The place of a drawable's left back buffer in [`Surfaces::colors`]: see [`ColorBuffer::ALL`](super::ColorBuffer::ALL).
pub const BACK: usize = 1;

/// The colour buffers that `glDrawBuffers` and `glReadBuffer` chose, by their GL names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferSelection {
    pub draw: [u32; DRAW_BUFFERS],
    pub read: u32,
}

impl BufferSelection {
    pub const FIRST_ATTACHMENT: Self = Self::only(gl::COLOR_ATTACHMENT0);

    pub const fn only(name: u32) -> Self {
        let mut draw = [gl::NONE; DRAW_BUFFERS];
        draw[0] = name;
        Self { draw, read: name }
    }

    /// The places in [`Surfaces::colors`] that a name stands for, whether or not they hold an image.
    pub fn places(name: u32) -> impl Iterator<Item = usize> {
        let (first, step, count) = match name {
            gl::FRONT_LEFT => (0, 1, 1),
            gl::BACK_LEFT => (1, 1, 1),
            gl::FRONT_RIGHT => (2, 1, 1),
            gl::BACK_RIGHT => (3, 1, 1),
            gl::FRONT => (0, 2, 2),
            gl::BACK => (1, 2, 2),
            gl::LEFT => (0, 1, 2),
            gl::RIGHT => (2, 1, 2),
            gl::FRONT_AND_BACK => (0, 1, 4),
            gl::AUX0..=gl::AUX3 => (4 + (name - gl::AUX0) as usize, 1, 1),
            _ => match name.wrapping_sub(gl::COLOR_ATTACHMENT0) as usize {
                index @ ..DRAW_BUFFERS => (index, 1, 1),
                _ => (0, 1, 0),
            },
        };
        (0..count).map(move |index| first + index * step)
    }

    pub fn reads_from(&self, place: usize) -> bool {
        Self::places(self.read).next() == Some(place)
    }

    pub fn draws_to(&self, place: usize) -> bool {
        self.draw.iter().any(|&name| Self::places(name).any(|named| named == place))
    }

    /// Whether one eye's buffer is drawn to without the other's, or each from an output of its own.
    pub fn tells_eyes_apart(&self) -> bool {
        self.draw.iter().any(|name| matches!(*name, gl::FRONT_LEFT..=gl::BACK_RIGHT | gl::LEFT | gl::RIGHT))
    }
}

#[derive(Clone, Debug)]
pub struct Surfaces {
    pub colors: [Option<Surface>; DRAW_BUFFERS],
    pub depth: Option<Surface>,
    pub stencil: Option<Surface>,
    pub selection: BufferSelection,
}

impl Surfaces {
    pub fn all(&self) -> impl Iterator<Item = &Surface> {
        self.colors.iter().chain([&self.depth, &self.stencil]).flatten()
    }

    /// The area that every image covers.
    pub fn size(&self) -> [u32; 2] {
        self.all().map(Surface::size).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or([1; 2])
    }

    pub fn samples(&self) -> u32 {
        self.all().next().map_or(0, Surface::samples)
    }

    pub fn read_color(&self) -> Option<&Surface> {
        self.named(self.selection.read).next()
    }

    /// The colour buffers that a name stands for.
    fn named(&self, name: u32) -> impl Iterator<Item = &Surface> {
        BufferSelection::places(name).filter_map(|place| self.colors[place].as_ref())
    }

    /// The depth and the stencil buffer, if there are both and they lie apart.
    pub fn separate_depth_stencil(&self) -> Option<(&Surface, &Surface)> {
        let (depth, stencil) = self.depth.as_ref().zip(self.stencil.as_ref())?;
        (depth.attachment(false) != stencil.attachment(false)).then_some((depth, stencil))
    }

    /// The image to read such pixels from.
    pub fn holding(&self, content: Content) -> Option<&Surface> {
        match content {
            Content::Color(_) | Content::Integer(_) | Content::ColorIndex => self.read_color(),
            Content::Depth => self.depth.as_ref(),
            Content::Stencil => self.stencil.as_ref(),
            Content::DepthStencil => self.stencil.as_ref().and(self.depth.as_ref()),
        }
    }

    /// Whether the first colour output goes to several buffers, such as the front and the back.
    fn is_broadcast(&self) -> bool {
        self.named(self.selection.draw[0]).count() > 1
    }

    /// The image that each colour output is written to.
    pub fn draw_colors(&self) -> [Option<&Surface>; DRAW_BUFFERS] {
        if self.is_broadcast() {
            let mut buffers = self.named(self.selection.draw[0]);
            return std::array::from_fn(|_| buffers.next());
        }
        self.selection.draw.map(|name| self.named(name).next())
    }

    pub fn has_float_color(&self) -> bool {
        self.colors.iter().flatten().any(|surface| surface.format.is_float())
    }

    /// What `GL_RED_BITS` and its kin report.
    pub fn bits(&self) -> Bits {
        let bits = |surface: Option<&Surface>| surface.map(|surface| surface.storage().bits()).unwrap_or_default();
        Bits {
            color: bits(self.draw_colors()[0].or(self.colors.iter().flatten().next())).rendered(),
            depth: bits(self.depth.as_ref()).depth,
            stencil: bits(self.stencil.as_ref()).stencil,
            ..Bits::default()
        }
    }

    /// With `srgb`, writes to sRGB images are encoded and blending is linear.
    pub fn draw_target(&self, srgb: bool) -> DrawTarget {
        let (colors, size, bits) = (self.draw_colors(), self.size(), self.bits());
        let depth_stencil = self.depth.as_ref().or(self.stencil.as_ref());
        let target = Target {
            colors: colors.map(|surface| Some(surface?.layered_attachment(srgb))),
            depth_stencil: depth_stencil.map(|surface| surface.layered_attachment(false)),
            bare_size: size,
        };
        let last_color = colors.iter().rposition(Option::is_some).unwrap_or(0);
        let holding = |scalar: Option<ScalarType>| {
            let held =
                target.colors[..=last_color].iter().map(|it| Some(it.as_ref()?.image.desc().format.scalar_type()));
            held.rfold(0, |bits, held| bits << 1 | u8::from(held == scalar))
        };
        DrawTarget {
            last_color: last_color as u8,
            absent_colors: holding(None),
            integer_colors: [ScalarType::Signed, ScalarType::Unsigned].map(|scalar| holding(Some(scalar))),
            is_layered: target.layers() > 1,
            target,
            size,
            samples: self.samples().max(1),
            depth_bits: bits.depth,
            stencil_bits: bits.stencil,
            float_color: self.has_float_color(),
            signed_color: colors.iter().flatten().any(|surface| surface.format.is_signed_fixed()),
            broadcast: self.is_broadcast(),
            formats: colors.map(|surface| Some(surface?.format.base)),
        }
    }
}

/// A complete framebuffer, as drawing sees it.
#[derive(Clone, Default, PartialEq)]
pub struct DrawTarget {
    /// Colour attachment `i` is draw buffer `i`.
    pub target: Target,
    /// The last draw buffer that has an image, or 0.
    pub last_color: u8,
    /// A bit for each draw buffer up to that one which has none.
    pub absent_colors: u8,
    /// A bit for each that holds signed integers, and for each that holds unsigned ones.
    pub integer_colors: [u8; 2],
    pub is_layered: bool,
    pub size: [u32; 2],
    /// 1 without multisampling.
    pub samples: u32,
    /// What GL reports. With 0 the test is off, even if the image has the aspect.
    pub depth_bits: u8,
    pub stencil_bits: u8,
    /// Whether some colour buffer holds floats.
    pub float_color: bool,
    /// Whether some draw buffer holds fixed point that can be negative.
    pub signed_color: bool,
    /// Whether draw buffer 0 is every attachment, as for `GL_FRONT_AND_BACK`.
    pub broadcast: bool,
    formats: [Option<BaseFormat>; DRAW_BUFFERS],
}

impl DrawTarget {
    /// Whether eight bits a channel are all that the colour buffers can keep.
    pub fn has_byte_colors(&self) -> bool {
        !self.signed_color
            && self.target.colors.iter().flatten().all(|color| color.image.desc().format.info().color_bits[0] <= 8)
    }

    /// Whether the first draw buffer holds integers, whose alpha has no say in coverage.
    pub fn starts_with_integers(&self) -> bool {
        self.integer_colors.iter().any(|bits| bits & 1 != 0)
    }

    /// A bit for each attachment whose format has no alpha, so that its image may hold anything there.
    pub fn opaque(&self) -> u8 {
        use BaseFormat::{Luminance, Red, Rg, Rgb};
        self.formats[..=self.last_color.into()]
            .iter()
            .rfold(0, |bits, format| bits << 1 | u8::from(matches!(format, Some(Luminance | Red | Rg | Rgb))))
    }

    /// The factor to give the device. Intensity is kept in red alone, where the factors of colour find it.
    pub fn blend_factor(&self, slot: usize, factor: BlendFactor) -> BlendFactor {
        match (self.formats[slot], factor) {
            (Some(BaseFormat::Intensity), BlendFactor::DstAlpha) => BlendFactor::DstColor,
            (Some(BaseFormat::Intensity), BlendFactor::OneMinusDstAlpha) => BlendFactor::OneMinusDstColor,
            _ => factor,
        }
    }

    /// The write masks of the attachments, given those of the draw buffers. An alpha that GL does not see is written
    /// along with the colour, since whole pixels are the fastest to write.
    pub fn write_masks(&self, masks: [u8; DRAW_BUFFERS]) -> [u8; DRAW_BUFFERS] {
        let mut written = [0xf; DRAW_BUFFERS];
        for (index, format) in self.formats[..=self.last_color.into()].iter().enumerate() {
            written[index] = match (format, masks[if self.broadcast { 0 } else { index }]) {
                (Some(BaseFormat::Rgb), mask) if mask & 0b0111 == 0b0111 => 0b1111,
                (Some(BaseFormat::Rgb), mask) => mask & 0b0111,
                (_, mask) => mask,
            };
        }
        written
    }
}
