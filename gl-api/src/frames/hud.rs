//! Lays the HUD over a copy of each frame, so that the program's own images never hold it.

use std::time::Instant;

use parking_lot::Mutex;
use vk_backend::{Aspects, Attachment, Blit, Image, ImageDesc, Recorder, Region, Result};

use super::panel::{self, Panel, Work};
use crate::settings;

/// What all contexts have done since any window's last frame.
static WORK: Mutex<Work> = Mutex::new(Work { gl_draws: 0, vulkan_draws: 0, pipelines: 0, compiles: 0 });

pub fn add_work(work: Work) {
    if settings::get().hud {
        *WORK.lock() += work;
    }
}

/// One window's HUD.
pub struct Hud {
    panel: Panel,
    pixels: Vec<[u8; 4]>,
    last_frame: Instant,
    images: Option<Images>,
}

struct Images {
    /// The frame with the panel in its top left corner.
    composed: Image,
    /// What the panel hides. It is as much of the panel's size as fits.
    covered: Image,
}

impl Hud {
    pub fn if_wanted() -> Option<Self> {
        settings::get().hud.then(|| Self {
            panel: Panel::default(),
            pixels: vec![[0; 4]; panel::SIZE[0] * panel::SIZE[1]],
            last_frame: Instant::now(),
            images: None,
        })
    }

    /// The image to show in place of `frame`.
    pub fn compose(&mut self, recorder: &mut Recorder, frame: &Image) -> Result<Image> {
        let previous = std::mem::replace(&mut self.last_frame, Instant::now());
        self.panel.add_frame(self.last_frame - previous, std::mem::take(&mut WORK.lock()));
        self.panel.paint(&mut self.pixels);

        let images = match self.images.take().filter(|images| images.composed.desc().size == frame.desc().size) {
            Some(images) => self.images.insert(images),
            None => self.images.insert(Images::new(recorder, frame)?),
        };
        let (Images { composed, covered }, corner) = (&*images, images.corner());
        copy_into(recorder, frame, composed, [0; 3])?;
        recorder.copy(composed, corner, covered, 0, [0; 3])?;

        let [width, height, _] = corner.size.map(|side| side as usize);
        let rows = self.pixels.chunks(panel::SIZE[0]).skip(panel::SIZE[1] - height);
        let staged = recorder.stage_texels(width * height * 4, |bytes| {
            bytes
                .chunks_mut(width * 4)
                .zip(rows)
                .for_each(|(out, row)| out.copy_from_slice(row[..width].as_flattened()));
        })?;
        recorder.upload(composed, corner, Aspects::COLOR, staged)?;
        Ok(composed.clone())
    }

    /// Takes the panel out of an image of what the window shows.
    pub fn erase(&self, recorder: &mut Recorder, shown: &Image) -> Result<()> {
        let images = self.images.as_ref().filter(|images| images.composed.desc().size == shown.desc().size);
        images.map_or(Ok(()), |images| copy_into(recorder, &images.covered, shown, images.corner().offset))
    }
}

impl Images {
    fn new(recorder: &Recorder, frame: &Image) -> Result<Self> {
        let ImageDesc { format, size: [width, height, _], .. } = *frame.desc();
        let image = |size| Image::new(recorder.device(), &ImageDesc::d2(format, size));
        let visible = [width.min(panel::SIZE[0] as u32), height.min(panel::SIZE[1] as u32)];
        Ok(Self { composed: image([width, height])?, covered: image(visible)? })
    }

    fn corner(&self) -> Region {
        let size = self.covered.desc().size;
        Region { level: 0, offset: [0, self.composed.desc().size[1] - size[1], 0], size }
    }
}

/// Copies all of `from`. Either image may be multisampled.
fn copy_into(recorder: &mut Recorder, from: &Image, to: &Image, offset: [u32; 3]) -> Result<()> {
    let [[width, height, _], [x, y, _]] = [from.desc().size, offset].map(|values| values.map(u32::cast_signed));
    let (source, target) = (Attachment::new(from), Attachment::new(to));
    recorder.blit(&Blit { dst_corners: [x, y, x + width, y + height], ..Blit::new(&source, &target) })
}
