//! The histogram, and the least and greatest values.

use super::super::memory::{Destination, pack};
use super::{check_width, client_image, component_bits, pack_colors, proxy_shape, set_proxy, table_format};
use crate::commands::prelude::*;
use crate::format::imaging::{Colors, kept, write_counts};
use crate::format::{BaseFormat, InternalFormat};
use crate::state::{Extremes, Shape, Statistics};

gl_enum!(enum Histogram, "histogram target" { Real = HISTOGRAM });
gl_enum!(enum Minmax, "minmax target" { Real = MINMAX });

fn statistics_format(cx: &Context, name: u32) -> Result<&'static InternalFormat> {
    let format = table_format(cx, name, false)?;
    ensure!(format.base != BaseFormat::Intensity, InvalidEnum, "intensity has no statistics");
    Ok(format)
}

#[command("glHistogram", captures)]
fn histogram(cx: &mut Context, target: u32, width: Count, internal: u32, is_sink: bool) -> Result {
    let format = statistics_format(cx, internal);
    if target == gl::PROXY_HISTOGRAM {
        let shape = Shape { format: Some(format?), width: width.0 as u32, is_sink };
        return check_width(shape.width, true).map(|()| set_proxy(cx, target, shape));
    }
    cx.record(move |cx| {
        Histogram::from_gl(target).and(check_width(width.0 as u32, false))?;
        cx.state.imaging_mut().histogram = Statistics { format: format?, is_sink, values: vec![[0; 4]; width.0] };
        Ok(())
    })
}

#[command("glResetHistogram", listed)]
fn reset_histogram(cx: &mut Context, _: Histogram) {
    cx.state.imaging_mut().histogram.values.fill([0; 4]);
}

#[command("glGetHistogram")]
fn get_histogram(cx: &mut Context, target: Histogram, reset: bool, format: u32, kind: u32, out: Out<u8>) -> Result {
    get_bounded_histogram(cx, target, reset, format, kind, i32::MAX, out)
}

#[command("glGetnHistogramARB")]
fn get_bounded_histogram(
    cx: &mut Context,
    target: Histogram,
    reset: bool,
    format: u32,
    kind: u32,
    room: i32,
    out: Out<u8>,
) -> Result {
    let image = client_image(cx, (format, kind), &[cx.state.imaging().histogram.values.len() as i32])?;
    pack(cx, Destination::bounded(out, room), image, |cx, pixels| {
        let histogram = &cx.state.imaging().histogram;
        write_counts(&histogram.values, histogram.format.base, pixels);
        Ok(())
    })?;
    if reset {
        reset_histogram(cx, target);
    }
    Ok(())
}

#[command("glGetHistogramParameter{f,i}v")]
fn get_histogram_parameter<T: Queried>(cx: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    let Statistics { format, is_sink, ref values } = cx.state.imaging().histogram;
    let shape = match target {
        gl::PROXY_HISTOGRAM => proxy_shape(cx, target),
        _ => Histogram::from_gl(target).map(|_| Shape { format: Some(format), width: values.len() as u32, is_sink })?,
    };
    out.reply(match name {
        gl::HISTOGRAM_WIDTH => shape.width.into(),
        gl::HISTOGRAM_FORMAT => shape.format.map_or(0, |format| format.name).into(),
        gl::HISTOGRAM_RED_SIZE..=gl::HISTOGRAM_LUMINANCE_SIZE => {
            component_bits(shape, name - gl::HISTOGRAM_RED_SIZE, 32)
        }
        gl::HISTOGRAM_SINK => shape.is_sink.into(),
        _ => return Err(Error::invalid_enum("parameter name", name)),
    });
    Ok(())
}

#[command("glMinmax", listed)]
fn minmax(cx: &mut Context, _: Minmax, internal: u32, is_sink: bool) -> Result {
    let format = statistics_format(cx, internal)?;
    cx.state.imaging_mut().minmax = Statistics { format, is_sink, values: Extremes::default() };
    Ok(())
}

#[command("glResetMinmax", listed)]
fn reset_minmax(cx: &mut Context, _: Minmax) {
    cx.state.imaging_mut().minmax.values = Extremes::default();
}

#[command("glGetMinmax")]
fn get_minmax(cx: &mut Context, target: Minmax, reset: bool, format: u32, kind: u32, out: Out<u8>) -> Result {
    get_bounded_minmax(cx, target, reset, format, kind, i32::MAX, out)
}

#[command("glGetnMinmaxARB")]
fn get_bounded_minmax(
    cx: &mut Context,
    target: Minmax,
    reset: bool,
    format: u32,
    kind: u32,
    room: i32,
    out: Out<u8>,
) -> Result {
    let minmax = &cx.state.imaging().minmax;
    let colors =
        Colors { size: [2, 1, 1], values: minmax.values.0.map(|color| kept(minmax.format.base, color)).into() };
    pack_colors(cx, &colors, (format, kind), Destination::bounded(out, room))?;
    if reset {
        reset_minmax(cx, target);
    }
    Ok(())
}

#[command("glGetMinmaxParameter{f,i}v")]
fn get_minmax_parameter<T: Queried>(cx: &mut Context, _: Minmax, name: u32, out: Out<T>) -> Result {
    let minmax = &cx.state.imaging().minmax;
    out.reply(match name {
        gl::MINMAX_FORMAT => Value::from(minmax.format.name),
        gl::MINMAX_SINK => minmax.is_sink.into(),
        _ => return Err(Error::invalid_enum("parameter name", name)),
    });
    Ok(())
}
