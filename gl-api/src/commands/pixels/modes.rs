//! Pixel store, transfer, maps and zoom, colour clamping, and the polygon stipple, which is unpacked like a bitmap.

use super::memory::{ClientImage, Destination, pack, pack_bytes, unpack, unpack_bytes};
use crate::commands::prelude::*;
use crate::format::{Conversion, Layout, MAX_MAP_LENGTH, PixelMaps, PixelStore, Pixels};
use crate::state::{Clamping, PolygonStipple};

#[command("glPixelStore{f,i}")]
fn pixel_store<T: Scalar>(cx: &mut Context, name: u32, value: T) -> Result {
    let stores = cx.state.pixel_stores_mut();
    let store = if PixelStore::is_for_packing(name) { &mut stores.pack } else { &mut stores.unpack };
    let count =
        || u32::try_from(value.to_f64().round() as i32).map_err(|_| Error::invalid_value("the value is negative"));
    match name {
        gl::PACK_SWAP_BYTES | gl::UNPACK_SWAP_BYTES => store.swap_bytes = value.to_f64() != 0.0,
        gl::PACK_LSB_FIRST | gl::UNPACK_LSB_FIRST => store.lsb_first = value.to_f64() != 0.0,
        gl::PACK_ROW_LENGTH | gl::UNPACK_ROW_LENGTH => store.row_length = count()?,
        gl::PACK_IMAGE_HEIGHT | gl::UNPACK_IMAGE_HEIGHT => store.image_height = count()?,
        gl::PACK_SKIP_PIXELS | gl::UNPACK_SKIP_PIXELS => store.skip_pixels = count()?,
        gl::PACK_SKIP_ROWS | gl::UNPACK_SKIP_ROWS => store.skip_rows = count()?,
        gl::PACK_SKIP_IMAGES | gl::UNPACK_SKIP_IMAGES => store.skip_images = count()?,
        gl::PACK_ALIGNMENT | gl::UNPACK_ALIGNMENT => {
            ensure!(matches!(count()?, 1 | 2 | 4 | 8), InvalidValue, "the alignment is not 1, 2, 4 or 8");
            store.alignment = count()?;
        }
        _ => return Err(Error::invalid_enum("pixel store mode", name)),
    }
    Ok(())
}

#[command("glPixelTransfer{f,i}", listed)]
fn pixel_transfer<T: Scalar>(cx: &mut Context, name: u32, value: T) -> Result {
    let modes = &mut cx.state.pixel_modes_mut().transfer;
    let (float, integer) = (value.to_f32(), value.to_f64().round() as i32);
    match name {
        gl::MAP_COLOR => modes.map_color = float != 0.0,
        gl::MAP_STENCIL => modes.map_stencil = float != 0.0,
        gl::INDEX_SHIFT => modes.index_shift = integer,
        gl::INDEX_OFFSET => modes.index_offset = integer,
        _ => *modes.factor_mut(name).ok_or(Error::invalid_enum("pixel transfer mode", name))? = float,
    }
    Ok(())
}

#[command("glPixelZoom", listed)]
fn pixel_zoom(cx: &mut Context, x: f32, y: f32) {
    cx.state.pixel_modes_mut().zoom = [x, y];
}

fn map_index(name: u32) -> Result<usize> {
    let is_map = (gl::PIXEL_MAP_I_TO_I..=gl::PIXEL_MAP_A_TO_A).contains(&name);
    if is_map { Ok((name - gl::PIXEL_MAP_I_TO_I) as usize) } else { Err(Error::invalid_enum("pixel map", name)) }
}

#[command("glPixelMap{f,ui,us}v", captures)]
fn pixel_map<T: Scalar>(cx: &mut Context, name: u32, length: i32, values: In<u8>) -> Result {
    let checked = map_index(name).and_then(|map| {
        let length = length as usize;
        ensure!((1..=MAX_MAP_LENGTH).contains(&length), InvalidValue, "the map is empty or too long");
        ensure!(
            map >= PixelMaps::COLOR_TO_COLOR || length.is_power_of_two(),
            InvalidValue,
            "the size is not a power of two"
        );
        let entry = move |value: T| {
            if map < PixelMaps::INDEX_TO_COLOR { value.to_f32() } else { value.normalized().clamp(0.0, 1.0) }
        };
        Ok((length * size_of::<T>(), move |cx: &mut Context, bytes: Option<&[u8]>| {
            if let Some(bytes) = bytes {
                cx.state.pixel_maps_mut().0[map] = bytemuck::pod_collect_to_vec(bytes).into_iter().map(entry).collect();
            }
            Ok(())
        }))
    });
    unpack_bytes(cx, values, checked)
}

#[command("glGetPixelMap{f,ui,us}v")]
fn get_pixel_map<T: Scalar>(cx: &mut Context, name: u32, out: Out<u8>) -> Result {
    read_pixel_map::<T>(cx, name, out.into())
}

#[command("glGetnPixelMap{f,ui,us}vARB")]
fn get_bounded_pixel_map<T: Scalar>(cx: &mut Context, name: u32, room: i32, out: Out<u8>) -> Result {
    read_pixel_map::<T>(cx, name, Destination::bounded(out, room))
}

fn read_pixel_map<T: Scalar>(cx: &mut Context, name: u32, out: Destination) -> Result {
    let map = map_index(name)?;
    let length = cx.state.pixel_maps().0[map].len() * size_of::<T>();
    let one = if map < PixelMaps::INDEX_TO_COLOR { 1.0 } else { f64::from(u32::MAX >> (32 - 8 * size_of::<T>())) };
    pack_bytes(cx, out, 0..length, size_of::<T>(), |cx, bytes| {
        for (word, &entry) in bytes.chunks_exact_mut(size_of::<T>()).zip(&cx.state.pixel_maps().0[map]) {
            let integer = (f64::from(entry) * one).round() as u32;
            match word.len() {
                2 => word.copy_from_slice(&(integer as u16).to_ne_bytes()),
                _ => word.copy_from_slice(&if T::IS_INTEGER { integer.to_ne_bytes() } else { entry.to_ne_bytes() }),
            }
        }
        Ok(())
    })
}

#[command("glClampColor", listed)]
fn clamp_color(cx: &mut Context, target: u32, clamping: Clamping) -> Result {
    cx.state.set_clamping(target, clamping)
}

const STIPPLE: ClientImage = ClientImage { layout: Layout::BITMAP, size: [32, 32, 1], is_volume: false };

#[command("glPolygonStipple", captures)]
fn polygon_stipple(cx: &mut Context, mask: In<u8>) -> Result {
    let command = |cx: &mut Context, pattern: Option<Pixels<&[u8]>>| {
        if let Some(pattern) = pattern {
            let mut scratch = Vec::new();
            let row = |y| pattern.row(y, &mut scratch).iter().rfold(0, |word, &bit| word << 1 | u32::from(bit));
            *cx.state.polygon_stipple_mut() = PolygonStipple(std::array::from_fn(row));
        }
        Ok(())
    };
    unpack(cx, mask, Ok((STIPPLE, command)))
}

#[command("glGetPolygonStipple")]
fn get_polygon_stipple(cx: &mut Context, out: Out<u8>) -> Result {
    read_polygon_stipple(cx, out.into())
}

#[command("glGetnPolygonStippleARB")]
fn get_bounded_polygon_stipple(cx: &mut Context, room: i32, out: Out<u8>) -> Result {
    read_polygon_stipple(cx, Destination::bounded(out, room))
}

fn read_polygon_stipple(cx: &mut Context, out: Destination) -> Result {
    pack(cx, out, STIPPLE, |cx, pixels| {
        let rows = cx.state.polygon_stipple().0.map(|word| word.reverse_bits().to_be_bytes());
        Conversion::default().run(Pixels::tight(rows.as_flattened(), STIPPLE.layout, STIPPLE.size), pixels);
        Ok(())
    })
}
