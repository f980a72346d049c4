//! Keeps small bitmaps and pixel rectangles side by side in shared images, so that a run of them is one draw.

use rustc_hash::FxHashMap;
use vk_backend::{Aspects, Device, Format, Image, ImageDesc, ImageView, Recorder, Region, Staged, ViewDesc};

use super::{Ahead, Surface};
use crate::error::Result;
use crate::format::{Conversion, Extent, Layout, Pixels, Transfer};

const PAGE_SIZE: [u32; 2] = [1024, 512];
/// Anything larger gets an image of its own.
const MAX_SIDE: u32 = 128;

pub fn fits_atlas(size: Extent) -> bool {
    size.iter().all(|&side| side <= MAX_SIDE)
}

/// An image, and the corner of something in it.
pub type Placed<'a> = (&'a ImageView, [u32; 2]);

/// The images that a context keeps for drawing pixel rectangles.
#[derive(Default)]
pub struct PixelImages {
    pub glyphs: GlyphAtlas,
    pub colors: ColorAtlas,
    /// What the last rectangle too large for an atlas was drawn from.
    pub scratch: Option<(Surface, ImageView)>,
}

/// An image that is filled in rows.
struct Page {
    view: ImageView,
    next: [u32; 2],
    row_height: u32,
}

impl Page {
    fn new(device: &Device, format: Format) -> Result<Self> {
        Ok(Self { view: plain_view(device, format, PAGE_SIZE)?, next: [0; 2], row_height: 0 })
    }

    /// Moves to the next row if need be, and says whether there is then room.
    fn make_room(&mut self, [width, height, _]: Extent) -> bool {
        if self.next[0] + width > PAGE_SIZE[0] {
            self.next = [0, self.next[1] + std::mem::take(&mut self.row_height)];
        }
        self.next[1] + height <= PAGE_SIZE[1]
    }

    /// Puts texels where [`Self::make_room`] found room. The open pass goes on, unless this starts the page afresh.
    fn add(&mut self, recorder: &mut Recorder, texels: Staged, size: Extent) -> Result<Placed<'_>> {
        let corner @ [x, y] = self.next;
        let upload = if corner == [0; 2] { Recorder::upload } else { Recorder::upload_to_unused };
        upload(recorder, self.view.image(), Region { level: 0, offset: [x, y, 0], size }, Aspects::COLOR, texels)?;
        self.next[0] += size[0];
        self.row_height = self.row_height.max(size[1]);
        Ok((&self.view, corner))
    }
}

/// Bitmaps, found again by their bits. When the page is full, a new one replaces it.
#[derive(Default)]
pub struct GlyphAtlas {
    page: Option<Page>,
    corners: FxHashMap<Box<[u8]>, [u32; 2]>,
    /// The key of the bitmap in hand.
    key: Vec<u8>,
}

impl GlyphAtlas {
    pub fn find(&mut self, bitmap: &Pixels<&[u8]>) -> Option<Placed<'_>> {
        self.key.clear();
        bitmap.bitmap_key(&mut self.key);
        Some((&self.page.as_ref()?.view, *self.corners.get(&self.key[..])?))
    }

    /// Adds a bitmap that [fits](fits_atlas), and that [`Self::find`] has just missed.
    pub fn insert(&mut self, Ahead(recorder): Ahead, bitmap: &Pixels<&[u8]>) -> Result<Placed<'_>> {
        if self.page.take_if(|page| !page.make_room(bitmap.size())).is_some() {
            self.corners.clear();
        }
        let page = made(&mut self.page, recorder.device(), Format::R8)?;
        let coverage = stage_coverage(recorder, bitmap)?;
        let placed = page.add(recorder, coverage, bitmap.size())?;
        self.corners.insert(self.key[..].into(), placed.1);
        Ok(placed)
    }
}

/// Rectangles of 8-bit colours, each drawn once. When the page is full, it is filled again.
#[derive(Default)]
pub struct ColorAtlas(Option<Page>);

impl ColorAtlas {
    /// Makes room for a rectangle that [fits](fits_atlas). If that means writing over the earlier ones, their draws must
    /// be recorded first, which is what `flush` is for.
    pub fn make_room(&mut self, size: Extent, flush: impl FnOnce() -> Result) -> Result<Room<'_>> {
        if let Some(page) = &mut self.0
            && !page.make_room(size)
        {
            flush()?;
            (page.next, page.row_height) = ([0; 2], 0);
        }
        Ok(Room(&mut self.0))
    }
}

/// The place in a [`ColorAtlas`] for one rectangle.
pub struct Room<'a>(&'a mut Option<Page>);

impl<'a> Room<'a> {
    pub fn fill(self, Ahead(recorder): Ahead, pixels: Pixels<&[u8]>, transfer: Transfer) -> Result<Placed<'a>> {
        let (page, size) = (made(self.0, recorder.device(), Format::Rgba8)?, pixels.size());
        let conversion = Conversion { transfer: Some(transfer), ..Default::default() };
        let convert = |bytes: &mut [u8]| conversion.run(pixels, Pixels::tight(bytes, Layout::RGBA8, size));
        let texels = recorder.stage_texels(Format::Rgba8.transfer_size(Aspects::COLOR, size) as usize, convert)?;
        page.add(recorder, texels, size)
    }
}

fn made<'a>(page: &'a mut Option<Page>, device: &Device, format: Format) -> Result<&'a mut Page> {
    Ok(match page {
        Some(page) => page,
        None => page.insert(Page::new(device, format)?),
    })
}

/// An image that holds just one bitmap.
pub fn lone_bitmap(recorder: &mut Recorder, bitmap: &Pixels<&[u8]>) -> Result<ImageView> {
    let [width, height, _] = bitmap.size();
    let (view, coverage) =
        (plain_view(recorder.device(), Format::R8, [width, height])?, stage_coverage(recorder, bitmap)?);
    recorder.upload(view.image(), view.image().region(0), Aspects::COLOR, coverage)?;
    Ok(view)
}

/// A new 2D image of one level, seen as it is.
pub fn plain_view(device: &Device, format: Format, size: [u32; 2]) -> Result<ImageView> {
    Ok(ImageView::new(&Image::new(device, &ImageDesc::d2(format, size))?, &ViewDesc::default())?)
}

fn stage_coverage(recorder: &mut Recorder, bitmap: &Pixels<&[u8]>) -> Result<Staged> {
    let write = |bytes: &mut [u8]| {
        let mut scratch = Vec::new();
        for (index, row) in bytes.chunks_exact_mut(bitmap.size()[0] as usize).enumerate() {
            row.iter_mut().zip(bitmap.row(index, &mut scratch)).for_each(|(texel, bit)| *texel = bit * 0xff);
        }
    };
    Ok(recorder.stage_texels(Format::R8.transfer_size(Aspects::COLOR, bitmap.size()) as usize, write)?)
}
