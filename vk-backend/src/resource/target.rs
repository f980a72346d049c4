//! What draws write to.

use ash::vk;

use super::image::{Image, Region};
use crate::capabilities::{Capabilities, FormatUses};
use crate::error::{Error, Result, require};
use crate::format::{Aspects, Format};
use crate::pipeline::render_pass::TargetFormats;
use crate::state::{MAX_COLOR_ATTACHMENTS, Rect};

/// One 2D picture within an image, or a run of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The image.
    pub image: Image,
    /// Its mipmap level.
    pub level: u32,
    /// Its slice, layer or face.
    pub layer: u32,
    /// How many there are from that one on. Only draws and clears reach beyond the first.
    pub layers: u32,
    /// Whether to convert on reads and writes, if the image's format is sRGB.
    pub srgb: bool,
}

impl Attachment {
    /// The first layer of the first level, without conversion.
    pub fn new(image: &Image) -> Self {
        Self { image: image.clone(), level: 0, layer: 0, layers: 1, srgb: false }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        let [width, height, _] = self.image.desc().level_size(self.level);
        [width, height]
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::of_size(self.size())
    }

    pub(crate) fn format(&self) -> Format {
        self.image.desc().format.viewed(self.srgb)
    }

    pub(crate) fn samples(&self) -> u32 {
        self.image.desc().samples
    }

    /// `rect`, which lies within the bounds, as a region of the image.
    pub(crate) fn region(&self, rect: Rect) -> Region {
        Region {
            level: self.level,
            offset: [rect.x as u32, rect.y as u32, self.layer],
            size: [rect.width, rect.height, self.layers],
        }
    }

    pub(crate) fn view(&self) -> Result<vk::ImageView> {
        self.image.attachment_view(self.level, self.layer..self.layer + self.layers, self.srgb)
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.image.check(&self.region(self.bounds()))
    }
}

/// The attachments that draws write to. They must agree in samples, and draws cover their intersection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// By the location of the fragment stage's output.
    pub colors: [Option<Attachment>; MAX_COLOR_ATTACHMENTS],
    /// Depth, with or without stencil.
    pub depth_stencil: Option<Attachment>,
    /// The size when there is no attachment.
    pub bare_size: [u32; 2],
}

impl Target {
    /// A target of just `attachment`, as colour 0 or as depth and stencil.
    pub fn of(attachment: &Attachment) -> Self {
        let mut target = Self::default();
        let is_color = attachment.image.aspects() == Aspects::COLOR;
        *(if is_color { &mut target.colors[0] } else { &mut target.depth_stencil }) = Some(attachment.clone());
        target
    }

    /// The colours that are present, then depth and stencil.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.colors.iter().chain([&self.depth_stencil]).flatten()
    }

    pub(crate) fn bounds(&self) -> Rect {
        let least = self.attachments().map(Attachment::size).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);
        Rect::of_size(least.unwrap_or(self.bare_size))
    }

    /// How many layers every attachment has.
    pub fn layers(&self) -> u32 {
        self.attachments().map(|attachment| attachment.layers).min().unwrap_or(1)
    }

    /// Checks that Vulkan can draw to this, and sums it up for pipelines.
    pub(crate) fn formats(&self, capabilities: &Capabilities) -> Result<TargetFormats> {
        let samples = self.attachments().next().map_or(1, Attachment::samples);
        for attachment in self.attachments() {
            attachment.check()?;
            require(attachment.samples() == samples, "attachments differ in samples")?;
            if !capabilities.format(attachment.image.desc().format).uses.contains(FormatUses::ATTACH) {
                return Err(Error::Unsupported("drawing to that format"));
            }
        }
        let is_color = |attachment: &Attachment| attachment.image.aspects() == Aspects::COLOR;
        let placed = self.colors.iter().flatten().all(is_color) && !self.depth_stencil.iter().any(is_color);
        require(placed, "an attachment's format does not suit its place")?;
        let formats = TargetFormats {
            colors: self.colors.each_ref().map(|color| color.as_ref().map(Attachment::format)),
            depth_stencil: self.depth_stencil.as_ref().map(Attachment::format),
            samples: samples as u8,
        };
        let (limits, bounds) = (&capabilities.limits, self.bounds());
        let fits = formats.color_slots() <= limits.color_attachments as usize
            && bounds.width.max(bounds.height) <= limits.target_size;
        if fits { Ok(formats) } else { Err(Error::Unsupported("so large a target")) }
    }
}
