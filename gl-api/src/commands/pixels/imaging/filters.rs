//! Convolution filters.

use super::super::memory::{ClientImage, Destination, extent, unpack};
use super::{client_image, copied_colors, given_colors, pack_colors, table_format};
use crate::commands::prelude::*;
use crate::format::imaging::{Colors, Table};
use crate::format::{Extent, InternalFormat, Pixels};
use crate::state::FilterTarget::{self, Line, Plane, Separable};
use crate::state::Imaging;

/// `GL_MAX_CONVOLUTION_WIDTH` and `GL_MAX_CONVOLUTION_HEIGHT`.
const MAX_FILTER_SIDE: u32 = 31;

/// A filter, or the column of the separable one, whose arguments have been checked.
#[derive(Clone, Copy)]
struct Part {
    target: FilterTarget,
    is_column: bool,
    format: &'static InternalFormat,
    size: Extent,
}

impl Part {
    /// `target` is the only one that the command takes.
    fn new(cx: &Context, (name, target): (u32, FilterTarget), internal: u32, sizes: &[i32]) -> Result<Self> {
        ensure!(name == target.to_gl(), InvalidEnum, "the command is not for that filter");
        let (format, size) = (table_format(cx, internal, false)?, extent(sizes)?);
        ensure!(size.iter().all(|&side| side <= MAX_FILTER_SIDE), InvalidValue, "the filter is too large");
        Ok(Self { target, is_column: false, format, size })
    }

    fn store(self, cx: &mut Context, mut colors: Colors) {
        cx.state.pixel_modes().imaging.filters[self.target as usize].factors.apply(&mut colors.values);
        let Imaging { filters, separable_column, .. } = &mut **cx.state.imaging_mut();
        *if self.is_column { separable_column } else { &mut filters[self.target as usize] } =
            Table::new(self.format, colors);
    }

    fn copy(self, cx: &mut Context, corner: [i32; 2]) -> Result {
        copied_colors(cx, corner, self.size).map(|colors| self.store(cx, colors))
    }
}

fn specify(cx: &mut Context, part: Result<Part>, client: (u32, u32), data: In<u8>) -> Result {
    let checked = part.and_then(|part| {
        let image = ClientImage { size: part.size, ..client_image(cx, client, &[])? };
        Ok((image, move |cx: &mut Context, pixels: Option<Pixels<&[u8]>>| {
            given_colors(pixels, part.size).map(|colors| part.store(cx, colors))
        }))
    });
    unpack(cx, data, checked)
}

#[command("glConvolutionFilter1D", captures)]
fn filter_1d(cx: &mut Context, target: u32, internal: u32, width: i32, format: u32, kind: u32, data: In<u8>) -> Result {
    specify(cx, Part::new(cx, (target, Line), internal, &[width]), (format, kind), data)
}

#[command("glConvolutionFilter2D", captures)]
fn filter_2d(
    cx: &mut Context,
    target: u32,
    internal: u32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    data: In<u8>,
) -> Result {
    specify(cx, Part::new(cx, (target, Plane), internal, &[width, height]), (format, kind), data)
}

#[command("glSeparableFilter2D", captures)]
fn separable_filter(
    cx: &mut Context,
    target: u32,
    internal: u32,
    width: i32,
    height: i32,
    format: u32,
    kind: u32,
    row: In<u8>,
    column: In<u8>,
) -> Result {
    let whole = Part::new(cx, (target, Separable), internal, &[width, height]);
    [(false, row), (true, column)].into_iter().try_for_each(|(is_column, data)| {
        let part = whole.map(|whole| Part { is_column, size: [whole.size[usize::from(is_column)], 1, 1], ..whole });
        specify(cx, part, (format, kind), data)
    })
}

#[command("glCopyConvolutionFilter1D", listed)]
fn copy_filter_1d(cx: &mut Context, target: u32, internal: u32, x: i32, y: i32, width: i32) -> Result {
    Part::new(cx, (target, Line), internal, &[width])?.copy(cx, [x, y])
}

#[command("glCopyConvolutionFilter2D", listed)]
fn copy_filter_2d(cx: &mut Context, target: u32, internal: u32, x: i32, y: i32, width: i32, height: i32) -> Result {
    Part::new(cx, (target, Plane), internal, &[width, height])?.copy(cx, [x, y])
}

#[command("glConvolutionParameter{f,i}{,v}", listed)]
fn filter_parameter(cx: &mut Context, target: FilterTarget, setting: Setting) -> Result {
    let modes = &mut cx.state.pixel_modes_mut().imaging.filters[target as usize];
    match setting.name {
        gl::CONVOLUTION_BORDER_MODE => modes.border = setting.to_enum()?,
        gl::CONVOLUTION_BORDER_COLOR => modes.border_color = setting.color().into(),
        gl::CONVOLUTION_FILTER_SCALE => modes.factors.0[0] = setting.vector(),
        gl::CONVOLUTION_FILTER_BIAS => modes.factors.0[1] = setting.vector(),
        _ => return Err(setting.unknown()),
    }
    Ok(())
}

#[command("glGetConvolutionParameter{f,i}v")]
fn get_filter_parameter<T: Queried>(cx: &mut Context, target: FilterTarget, name: u32, out: Out<T>) -> Result {
    let (modes, imaging) = (cx.state.pixel_modes().imaging.filters[target as usize], cx.state.imaging());
    let filter = &imaging.filters[target as usize];
    out.reply(match name {
        gl::CONVOLUTION_BORDER_MODE => Value::from(modes.border),
        gl::CONVOLUTION_BORDER_COLOR => Normalized(modes.border_color).into(),
        gl::CONVOLUTION_FILTER_SCALE => modes.factors.0[0].into(),
        gl::CONVOLUTION_FILTER_BIAS => modes.factors.0[1].into(),
        gl::CONVOLUTION_FORMAT => filter.format.name.into(),
        gl::CONVOLUTION_WIDTH => filter.colors.size[0].into(),
        gl::CONVOLUTION_HEIGHT if target == Separable => imaging.separable_column.colors.size[0].into(),
        gl::CONVOLUTION_HEIGHT => filter.colors.size[1].into(),
        gl::MAX_CONVOLUTION_WIDTH | gl::MAX_CONVOLUTION_HEIGHT => MAX_FILTER_SIDE.into(),
        _ => return Err(Error::invalid_enum("parameter name", name)),
    });
    Ok(())
}

#[command("glGetConvolutionFilter")]
fn get_filter(cx: &mut Context, target: FilterTarget, format: u32, kind: u32, out: Out<u8>) -> Result {
    get_bounded_filter(cx, target, format, kind, i32::MAX, out)
}

#[command("glGetnConvolutionFilterARB")]
fn get_bounded_filter(
    cx: &mut Context,
    target: FilterTarget,
    format: u32,
    kind: u32,
    room: i32,
    out: Out<u8>,
) -> Result {
    ensure!(target != Separable, InvalidEnum, "the command is not for that filter");
    let colors = cx.state.imaging().filters[target as usize].colors.clone();
    pack_colors(cx, &colors, (format, kind), Destination::bounded(out, room))
}

#[command("glGetSeparableFilter")]
fn get_separable(
    cx: &mut Context,
    target: FilterTarget,
    format: u32,
    kind: u32,
    row: Out<u8>,
    column: Out<u8>,
    span: Out<u8>,
) -> Result {
    get_bounded_separable(cx, target, format, kind, i32::MAX, row, i32::MAX, column, span)
}

#[command("glGetnSeparableFilterARB")]
fn get_bounded_separable(
    cx: &mut Context,
    target: FilterTarget,
    format: u32,
    kind: u32,
    row_room: i32,
    row: Out<u8>,
    column_room: i32,
    column: Out<u8>,
    _span: Out<u8>,
) -> Result {
    ensure!(target == Separable, InvalidEnum, "the command is not for that filter");
    let imaging = cx.state.imaging();
    let [across, up] = [&imaging.filters[target as usize], &imaging.separable_column].map(|part| part.colors.clone());
    pack_colors(cx, &across, (format, kind), Destination::bounded(row, row_room))?;
    pack_colors(cx, &up, (format, kind), Destination::bounded(column, column_room))
}
