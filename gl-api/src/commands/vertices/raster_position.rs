//! Setting the raster position.

use glam::Vec4;
use translator::Slot;

use crate::commands::prelude::*;
use crate::state::{FogCoordinate, RasterPosition, RenderMode};

#[command("glRasterPos{2,3,4}{s,i,f,d}{,v}", listed)]
fn raster_pos<T: Scalar, const N: usize>(cx: &mut Context, position: [T; N]) -> Result {
    match cx.renderer.raster_position(&mut cx.state, vec4(position))? {
        Some(position) => set(cx, position),
        None => cx.state.raster_position_mut().valid = false,
    }
    Ok(())
}

#[command("glWindowPos{2,3}{s,i,f,d}{,v}", "glWindowPos{4}{s,i,f,d}{,v}MESA", listed)]
fn window_pos<T: Scalar, const N: usize>(cx: &mut Context, position: [T; N]) {
    let [x, y, z, w] = vec4(position);
    let [near, far] = cx.state.viewport().depth.map(|depth| depth as f32);
    let current = |slot: Slot| cx.state.current().attributes[slot.index()];
    let color = |slot| current(slot).map(|channel| channel.clamp(0.0, 1.0));
    let position = RasterPosition {
        valid: true,
        window: Vec4::new(x, y, near + z.clamp(0.0, 1.0) * (far - near), w),
        distance: if cx.state.fog().coordinate_source == FogCoordinate::Attribute {
            current(Slot::FOG_COORD)[0]
        } else {
            0.0
        },
        color: color(Slot::COLOR),
        secondary_color: color(Slot::SECONDARY_COLOR),
        index: current(Slot::INDEX)[0],
        tex_coords: std::array::from_fn(|unit| current(Slot::tex_coord(unit))),
    };
    set(cx, position);
}

fn set(cx: &mut Context, position: RasterPosition) {
    if *cx.state.render_mode() == RenderMode::Select {
        cx.renderer.cpu.selection_mut().hit(position.window.z);
    }
    *cx.state.raster_position_mut() = position;
}
