//! Colour tables and palettes.

use std::sync::Arc;

use translator::TextureTarget;

use super::super::memory::{Destination, extent, unpack};
use super::{
    check_width, client_image, component_bits, copied_colors, given_colors, pack_colors, proxy_shape, set_proxy,
    table_format,
};
use crate::commands::prelude::*;
use crate::format::imaging::{Colors, Table};
use crate::format::{Extent, InternalFormat, Pixels};
use crate::objects::Palette;
use crate::state::Shape;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// One of the three of pixel transfer.
    Table(usize),
    /// The bound texture's.
    Palette(TextureTarget),
    SharedPalette,
}

impl Target {
    /// With whether the name is that of its proxy.
    fn named(name: u32) -> Result<(Self, bool)> {
        use TextureTarget::{Cube, D1, D2, D3};
        Ok(match name {
            gl::COLOR_TABLE..=gl::POST_COLOR_MATRIX_COLOR_TABLE => {
                (Self::Table((name - gl::COLOR_TABLE) as usize), false)
            }
            gl::PROXY_COLOR_TABLE..=gl::PROXY_POST_COLOR_MATRIX_COLOR_TABLE => {
                (Self::Table((name - gl::PROXY_COLOR_TABLE) as usize), true)
            }
            gl::SHARED_TEXTURE_PALETTE_EXT => (Self::SharedPalette, false),
            gl::TEXTURE_1D | gl::PROXY_TEXTURE_1D => (Self::Palette(D1), name != gl::TEXTURE_1D),
            gl::TEXTURE_2D | gl::PROXY_TEXTURE_2D => (Self::Palette(D2), name != gl::TEXTURE_2D),
            gl::TEXTURE_3D | gl::PROXY_TEXTURE_3D => (Self::Palette(D3), name != gl::TEXTURE_3D),
            gl::TEXTURE_CUBE_MAP | gl::PROXY_TEXTURE_CUBE_MAP => (Self::Palette(Cube), name != gl::TEXTURE_CUBE_MAP),
            _ => return Err(Error::invalid_enum("colour table", name)),
        })
    }

    fn real(name: u32) -> Result<Self> {
        let (target, is_proxy) = Self::named(name)?;
        if is_proxy { Err(Error::invalid_enum("colour table", name)) } else { Ok(target) }
    }

    fn is_palette(self) -> bool {
        !matches!(self, Self::Table(_))
    }

    fn get(self, cx: &Context) -> Table {
        let of = |palette: &Option<Arc<Palette>>| palette.as_ref().map(|it| it.table.clone()).unwrap_or_default();
        match self {
            Self::Table(index) => cx.state.imaging().tables[index].clone(),
            Self::Palette(target) => of(&cx.state.texture_units().current(target).read().palette),
            Self::SharedPalette => of(&cx.state.imaging().shared_palette),
        }
    }

    /// Games set the same palette again before each texture, which then changes nothing.
    fn set(self, cx: &mut Context, table: Table) {
        let palette = |table: Table| (!table.is_empty()).then(|| Palette::new(table));
        match self {
            _ if self.get(cx) == table => {}
            Self::Table(index) => cx.state.imaging_mut().tables[index] = table,
            Self::Palette(target) => cx.set_palette(target, palette(table)),
            Self::SharedPalette => cx.state.set_shared_palette(palette(table)),
        }
    }

    /// The entries that it makes of some colours. A palette's come as a texture's would, and a table has its own factors.
    fn entries(self, cx: &mut Context, pixels: Option<Pixels<&[u8]>>, size: Extent) -> Result<Colors> {
        let mut colors = match (self, pixels) {
            (Self::Table(index), _) => {
                let mut colors = given_colors(pixels, size)?;
                cx.state.pixel_modes().imaging.tables[index].apply(&mut colors.values);
                colors
            }
            // No filter applies, which is what no dimensions say.
            (_, Some(pixels)) => cx.state.run_imaging(pixels, 0)?.map_or_else(|| Colors::black(size), Ok)?,
            (_, None) => Colors::black(size)?,
        };
        colors.clamp();
        Ok(colors)
    }

    fn specify(
        self,
        cx: &mut Context,
        format: &'static InternalFormat,
        pixels: Option<Pixels<&[u8]>>,
        size: Extent,
    ) -> Result {
        let entries = self.entries(cx, pixels, size)?;
        self.set(cx, Table::new(format, entries));
        Ok(())
    }

    /// A palette ignores entries past its end.
    fn replace(self, cx: &mut Context, start: usize, pixels: Option<Pixels<&[u8]>>, size: Extent) -> Result {
        let Table { format, mut colors } = self.get(cx);
        let fits = start + size[0] as usize <= colors.values.len();
        ensure!(fits || self.is_palette(), InvalidValue, "the entries go past the end of the table");
        if pixels.is_some() {
            let new = self.entries(cx, pixels, size)?.values;
            colors.values.iter_mut().skip(start).zip(new).for_each(|(entry, new)| *entry = new);
        }
        self.set(cx, Table::new(format, colors));
        Ok(())
    }
}

#[command("glColorTable", captures)]
fn color_table(cx: &mut Context, name: u32, internal: u32, width: i32, format: u32, kind: u32, data: In<u8>) -> Result {
    let checked = Target::named(name).and_then(|(target, is_proxy)| {
        let (image, internal) =
            (client_image(cx, (format, kind), &[width])?, table_format(cx, internal, target.is_palette())?);
        check_width(image.size[0], is_proxy).map(|()| (target, internal, image))
    });
    if Target::named(name).is_ok_and(|(_, is_proxy)| is_proxy) {
        let shape =
            checked.map(|(_, format, image)| Shape { format: Some(format), width: image.size[0], is_sink: false });
        return shape.map(|shape| set_proxy(cx, name, shape));
    }
    let checked = checked.map(|(target, internal, image)| {
        (image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| target.specify(cx, internal, pixels, image.size))
    });
    unpack(cx, data, checked)
}

#[command("glColorSubTable", captures)]
fn color_sub_table(
    cx: &mut Context,
    name: u32,
    start: Count,
    count: i32,
    format: u32,
    kind: u32,
    data: In<u8>,
) -> Result {
    let checked = Target::real(name).and_then(|target| {
        let image = client_image(cx, (format, kind), &[count])?;
        Ok((image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| {
            target.replace(cx, start.0, pixels, image.size)
        }))
    });
    unpack(cx, data, checked)
}

#[command("glCopyColorTable", listed)]
fn copy_color_table(cx: &mut Context, name: u32, internal: u32, x: i32, y: i32, width: i32) -> Result {
    let (target, size) = (Target::real(name)?, extent(&[width])?);
    let format = table_format(cx, internal, false)?;
    check_width(size[0], false)?;
    let colors = copied_colors(cx, [x, y], size)?;
    target.specify(cx, format, (width > 0).then(|| colors.pixels()), size)
}

#[command("glCopyColorSubTable", listed)]
fn copy_color_sub_table(cx: &mut Context, name: u32, start: Count, x: i32, y: i32, width: i32) -> Result {
    let (target, size) = (Target::real(name)?, extent(&[width])?);
    ensure!(size[0] <= super::MAX_TABLE_WIDTH, InvalidValue, "the entries go past the end of the table");
    let colors = copied_colors(cx, [x, y], size)?;
    target.replace(cx, start.0, (width > 0).then(|| colors.pixels()), size)
}

#[command("glColorTableParameter{f,i}v", listed)]
fn table_parameter(cx: &mut Context, name: u32, setting: Setting) -> Result {
    let table = numbered("colour table", name, gl::COLOR_TABLE, 3)?;
    let which = numbered("parameter name", setting.name, gl::COLOR_TABLE_SCALE, 2)?;
    cx.state.pixel_modes_mut().imaging.tables[table].0[which] = setting.vector();
    Ok(())
}

#[command("glGetColorTable")]
fn get_table(cx: &mut Context, name: u32, format: u32, kind: u32, out: Out<u8>) -> Result {
    pack_colors(cx, &Target::real(name)?.get(cx).colors, (format, kind), out.into())
}

#[command("glGetnColorTableARB")]
fn get_bounded_table(cx: &mut Context, name: u32, format: u32, kind: u32, room: i32, out: Out<u8>) -> Result {
    pack_colors(cx, &Target::real(name)?.get(cx).colors, (format, kind), Destination::bounded(out, room))
}

#[command("glGetColorTableParameter{f,i}v")]
fn get_table_parameter<T: Queried>(cx: &mut Context, target_name: u32, name: u32, out: Out<T>) -> Result {
    let (target, is_proxy) = Target::named(target_name)?;
    let Table { format, colors } = target.get(cx);
    let own = Shape { format: Some(format), width: colors.size[0], is_sink: false };
    let shape = if is_proxy { proxy_shape(cx, target_name) } else { own };
    out.reply(match (name, target) {
        (gl::COLOR_TABLE_SCALE | gl::COLOR_TABLE_BIAS, Target::Table(index)) if !is_proxy => {
            cx.state.pixel_modes().imaging.tables[index].0[(name - gl::COLOR_TABLE_SCALE) as usize].into()
        }
        (gl::COLOR_TABLE_FORMAT, _) => shape.format.map_or(0, |format| format.name).into(),
        (gl::COLOR_TABLE_WIDTH, _) => shape.width.into(),
        (gl::COLOR_TABLE_RED_SIZE..=gl::COLOR_TABLE_INTENSITY_SIZE, _) => {
            component_bits(shape, name - gl::COLOR_TABLE_RED_SIZE, if target.is_palette() { 8 } else { 32 })
        }
        _ => return Err(Error::invalid_enum("parameter name", name)),
    });
    Ok(())
}
