//! ARB_imaging, and the palettes of EXT_paletted_texture, which are given as its colour tables are.
//!
//! While any of it is in force, every command that transfers colours first makes them [`Imaged`], or reads them
//! through [`ReadSource::find_imaged`]. What comes out is floats that need no more pixel transfer.

mod filters;
mod statistics;
mod tables;

use vk_backend::{Format, Image, ImageDesc, Rect};

use super::memory::{ClientImage, Destination, pack};
use super::read::ReadSource;
use crate::commands::prelude::*;
use crate::format::imaging::{Colors, kept};
use crate::format::{BaseFormat, Content, Conversion, Extent, InternalFormat, Layout, Pixels};
use crate::objects::Surface;
use crate::state::Shape;

/// The most entries of a colour table, a palette or a histogram.
const MAX_TABLE_WIDTH: u32 = 1 << 16;

#[inline]
fn applies(cx: &Context, content: Content) -> bool {
    cx.state.is_imaging() && content.is_color() && !content.is_integer()
}

/// The size that an image has after imaging. Convolution may make it smaller.
#[inline]
pub fn imaged_size(cx: &Context, content: Content, size: Extent, dimensions: usize) -> Extent {
    if applies(cx, content) { cx.state.size_after_imaging(size, dimensions) } else { size }
}

/// A command's image, after any imaging.
pub struct Imaged<'a> {
    pub size: Extent,
    untouched: Option<Pixels<&'a [u8]>>,
    colors: Option<Colors>,
}

impl<'a> Imaged<'a> {
    pub fn untouched(image: ClientImage, pixels: Option<Pixels<&'a [u8]>>) -> Self {
        Self { size: image.size, untouched: pixels, colors: None }
    }

    /// The command's `dimensions` choose the filter.
    #[inline]
    pub fn new(
        cx: &mut Context,
        image: ClientImage,
        pixels: Option<Pixels<&'a [u8]>>,
        dimensions: usize,
    ) -> Result<Self> {
        if !applies(cx, image.layout.content) {
            return Ok(Self::untouched(image, pixels));
        }
        let colors = pixels.map(|pixels| cx.state.run_imaging(pixels, dimensions)).transpose()?.flatten();
        Ok(Self { size: cx.state.size_after_imaging(image.size, dimensions), untouched: None, colors })
    }

    /// `None` if the command had none, or none are left.
    pub fn pixels(&self) -> Option<Pixels<&[u8]>> {
        self.colors.as_ref().map(Colors::pixels).or(self.untouched)
    }
}

impl ReadSource {
    /// Like [`Self::find`], but after imaging, which leaves its result in an image of its own.
    pub fn find_imaged(cx: &mut Context, content: Content, rect: Rect, dimensions: usize) -> Result<Option<Self>> {
        let source = Self::find(cx, content, rect)?;
        let Some(source) = source.as_ref().filter(|_| applies(cx, content)) else { return Ok(source) };
        // The filter takes the edge of the framebuffer for the image's. What it makes of pixels beyond is undefined.
        let pixels = source.fetch(cx, content)?;
        let Some(mut colors) = cx.state.run_imaging(pixels.view(), dimensions)? else { return Ok(None) };
        if !source.surface.format.is_float() {
            colors.clamp();
        }
        let size = [colors.size[0], colors.size[1]];
        let image = Image::new(&cx.device, &ImageDesc::d2(Format::Rgba32F, size))?;
        let surface = Surface::new(&image, InternalFormat::known(gl::RGBA32F));
        surface.write(cx.recorder()?, [0; 3], colors.pixels(), None)?;
        Ok(Some(Self { surface, area: Rect::of_size(size), offset: source.offset }))
    }
}

/// The format of a table. Only a palette's may be a number of components.
fn table_format(cx: &Context, name: u32, is_palette: bool) -> Result<&'static InternalFormat> {
    let format = InternalFormat::for_texture(cx.api, name)?;
    let is_plain = format.base.is_color()
        && !matches!(format.base, BaseFormat::Red | BaseFormat::Rg)
        && !format.is_integer()
        && format.index_bits().is_none();
    if is_plain && (name > 4 || is_palette) { Ok(format) } else { Err(Error::invalid_enum("format of a table", name)) }
}

/// The client's side of a table.
fn client_image(cx: &Context, (format, kind): (u32, u32), sizes: &[i32]) -> Result<ClientImage> {
    let image = ClientImage::new(cx, format, kind, sizes)?;
    ensure!(matches!(image.layout.content, Content::Color(_)), InvalidEnum, "a table holds only colours");
    Ok(image)
}

/// What a command was given for a table, with no pixel transfer. A null pointer gives black.
fn given_colors(pixels: Option<Pixels<&[u8]>>, size: Extent) -> Result<Colors> {
    pixels.map_or_else(|| Colors::black(size), |pixels| Colors::of(pixels, Conversion::default()))
}

/// A rectangle of the read buffer, with no pixel transfer. What lies outside is black.
fn copied_colors(cx: &mut Context, [x, y]: [i32; 2], size: Extent) -> Result<Colors> {
    let (mut colors, content) = (Colors::black(size)?, Layout::RGBA8.content);
    if let Some(source) = ReadSource::find(cx, content, Rect { x, y, width: size[0], height: size[1] })? {
        let pixels = source.fetch(cx, content)?;
        Conversion::default().run(pixels.view(), colors.pixels_mut().crop(source.offset, source.size()));
    }
    Ok(colors)
}

fn pack_colors(cx: &mut Context, colors: &Colors, client: (u32, u32), out: Destination) -> Result {
    let image = client_image(cx, client, &[colors.size[0] as i32, colors.size[1] as i32])?;
    pack(cx, out, image, |_, pixels| {
        Conversion::default().run(colors.pixels(), pixels);
        Ok(())
    })
}

/// The bits of red, green, blue, alpha, luminance or intensity, as `which` counts them, in a table of `bits` each.
fn component_bits(shape: Shape, which: u32, bits: u32) -> Value {
    let has = shape.format.filter(|_| shape.width > 0).is_some_and(|format| {
        let lanes = kept(format.base, glam::Vec4::ONE);
        match which {
            0..3 => lanes.y > 0.0,
            3 => lanes.w > 0.0,
            4 => matches!(format.base, BaseFormat::Luminance | BaseFormat::LuminanceAlpha),
            _ => format.base == BaseFormat::Intensity,
        }
    });
    (u32::from(has) * bits).into()
}

/// What a proxy target last accepted.
fn proxy_shape(cx: &Context, target: u32) -> Shape {
    let initial = Shape { format: Some(InternalFormat::known(gl::RGBA)), width: 0, is_sink: false };
    cx.state.imaging().proxies.get(&target).copied().unwrap_or(initial)
}

/// Notes the shape for a proxy target, or that it would be refused.
fn set_proxy(cx: &mut Context, target: u32, shape: Shape) {
    let refused = Shape { format: None, width: 0, is_sink: false };
    cx.state.imaging_mut().proxies.insert(target, if shape.width <= MAX_TABLE_WIDTH { shape } else { refused });
}

fn check_width(width: u32, is_proxy: bool) -> Result {
    ensure!(width == 0 || width.is_power_of_two(), InvalidValue, "the width is not a power of two");
    ensure!(is_proxy || width <= MAX_TABLE_WIDTH, TableTooLarge, "the table is too wide");
    Ok(())
}
