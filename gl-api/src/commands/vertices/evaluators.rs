//! Evaluators: vertices from Bézier curves and patches.

use arrayvec::ArrayVec;
use glam::{Vec4, Vec4Swizzles};
use translator::Slot;
use vk_backend::PolygonMode;

use crate::commands::prelude::*;
use crate::context::VertexCall;
use crate::draw::Mode;
use crate::state::{GridAxis, MAX_EVAL_ORDER, Map, map_kind};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Curve,
    Patch,
}

#[derive(Clone, Copy)]
struct MapTarget {
    shape: Shape,
    kind: usize,
}

impl Arg for MapTarget {
    type Raw = u32;

    unsafe fn from_raw(name: u32) -> Result<Self> {
        match name {
            gl::MAP1_COLOR_4..=gl::MAP1_VERTEX_4 => {
                Ok(Self { shape: Shape::Curve, kind: (name - gl::MAP1_COLOR_4) as usize })
            }
            gl::MAP2_COLOR_4..=gl::MAP2_VERTEX_4 => {
                Ok(Self { shape: Shape::Patch, kind: (name - gl::MAP2_COLOR_4) as usize })
            }
            _ => Err(Error::invalid_enum("map", name)),
        }
    }
}

/// One direction of a map, as the application gives it.
struct Axis<T> {
    domain: [T; 2],
    stride: Count,
    order: Count,
}

fn read_map<T: Scalar>(target: MapTarget, shape: Shape, u: Axis<T>, v: Option<Axis<T>>, points: In<T>) -> Result<Map> {
    ensure!(target.shape == shape, InvalidEnum, "the map has another number of dimensions");
    let components = map_kind::COMPONENTS[target.kind];
    let (mut orders, mut strides, mut domains) = ([1; 2], [0; 2], [[0.0, 1.0]; 2]);
    for (index, axis) in [Some(u), v].into_iter().flatten().enumerate() {
        (orders[index], strides[index], domains[index]) = (axis.order.0, axis.stride.0, axis.domain.map(T::to_f32));
        ensure!(domains[index][0] != domains[index][1], InvalidValue, "the domain is empty");
        ensure!((1..=MAX_EVAL_ORDER).contains(&axis.order.0), InvalidValue, "the order is out of range");
        ensure!(axis.stride.0 >= components, InvalidValue, "the stride is less than one point");
    }
    let point = |index: usize| {
        let (start, mut point) = (points.at(index / orders[1] * strides[0] + index % orders[1] * strides[1]), Vec4::W);
        start.read(components)?.iter().enumerate().for_each(|(component, value)| point[component] = value.to_f32());
        Ok(point)
    };
    Ok(Map { orders, domains, points: (0..orders[0] * orders[1]).map(point).collect::<Result<_>>()? })
}

fn set_map(cx: &mut Context, target: MapTarget, map: Result<Map>) -> Result {
    let set = move |cx: &mut Context| {
        let map = map.clone()?;
        ensure!(cx.state.texture_units().active == 0, InvalidOperation, "maps need texture unit 0 to be active");
        cx.state.maps_mut().0[target.shape as usize][target.kind] = map;
        Ok(())
    };
    cx.record(set)
}

#[command("glMap1{f,d}", captures)]
fn map_1<T: Scalar>(
    cx: &mut Context,
    target: MapTarget,
    from: T,
    to: T,
    stride: Count,
    order: Count,
    points: In<T>,
) -> Result {
    set_map(cx, target, read_map(target, Shape::Curve, Axis { domain: [from, to], stride, order }, None, points))
}

#[command("glMap2{f,d}", captures)]
fn map_2<T: Scalar>(
    cx: &mut Context,
    target: MapTarget,
    u_from: T,
    u_to: T,
    u_stride: Count,
    u_order: Count,
    v_from: T,
    v_to: T,
    v_stride: Count,
    v_order: Count,
    points: In<T>,
) -> Result {
    let u = Axis { domain: [u_from, u_to], stride: u_stride, order: u_order };
    let v = Axis { domain: [v_from, v_to], stride: v_stride, order: v_order };
    set_map(cx, target, read_map(target, Shape::Patch, u, Some(v), points))
}

#[command("glGetMap{i,f,d}v")]
fn get_map<T: Queried>(cx: &mut Context, target: MapTarget, name: u32, out: Out<T>) -> Result {
    get_bounded_map(cx, target, name, i32::MAX, out)
}

#[command("glGetnMap{i,f,d}vARB")]
fn get_bounded_map<T: Queried>(cx: &mut Context, target: MapTarget, name: u32, room: i32, out: Out<T>) -> Result {
    let (map, axes) = (&cx.state.maps().0[target.shape as usize][target.kind], target.shape as usize + 1);
    let count = match name {
        gl::ORDER => axes,
        gl::DOMAIN => 2 * axes,
        gl::COEFF => map.points.len() * map_kind::COMPONENTS[target.kind],
        _ => 0,
    };
    out.check_room(count, room)?;
    match name {
        gl::ORDER => out.reply(Value::list(map.orders[..axes].iter().map(|&order| order as u32))),
        gl::DOMAIN => out.reply(Value::list(map.domains[..axes].concat())),
        gl::COEFF => {
            let components = map_kind::COMPONENTS[target.kind];
            for (index, point) in map.points.iter().enumerate() {
                out.fill_from(index * components, Value::from(*point).convert().take(components));
            }
        }
        _ => return Err(Error::invalid_enum("map property", name)),
    }
    Ok(())
}

fn grid_axis<T: Scalar>(segments: i32, from: T, to: T) -> Result<GridAxis> {
    ensure!(segments > 0, InvalidValue, "a grid needs at least one segment");
    Ok(GridAxis { segments, domain: [from.to_f32(), to.to_f32()] })
}

#[command("glMapGrid1{f,d}", listed)]
fn map_grid_1<T: Scalar>(cx: &mut Context, segments: i32, from: T, to: T) -> Result {
    cx.state.grids_mut().curve = grid_axis(segments, from, to)?;
    Ok(())
}

#[command("glMapGrid2{f,d}", listed)]
fn map_grid_2<T: Scalar>(cx: &mut Context, columns: i32, u_from: T, u_to: T, rows: i32, v_from: T, v_to: T) -> Result {
    cx.state.grids_mut().patch = [grid_axis(columns, u_from, u_to)?, grid_axis(rows, v_from, v_to)?];
    Ok(())
}

fn enabled_maps(cx: &Context, shape: Shape) -> u16 {
    cx.state.enables().mask(if shape == Shape::Curve { Switch::Map1 } else { Switch::Map2 })
}

/// Makes one vertex, and leaves the current values as they were.
fn evaluate(cx: &mut Context, shape: Shape, coordinate: [f32; 2]) {
    let (enabled, maps) = (enabled_maps(cx, shape), &cx.state.maps().0[shape as usize]);
    let value_of = |kind: usize| (enabled >> kind & 1 != 0).then(|| maps[kind].evaluate(coordinate));
    let Some([position, along_u, along_v]) = value_of(map_kind::VERTEX_4).or_else(|| value_of(map_kind::VERTEX_3))
    else {
        return;
    };
    let normal = if shape == Shape::Patch && cx.state.is_on(Switch::AutoNormal) {
        let [along_u, along_v] = [along_u, along_v].map(|slope| slope.xyz() * position.w - position.xyz() * slope.w);
        Some([along_u.cross(along_v).normalize_or_zero().extend(1.0); 3])
    } else {
        value_of(map_kind::NORMAL)
    };
    let values = [
        (Slot::NORMAL, normal),
        (Slot::COLOR, value_of(map_kind::COLOR)),
        (Slot::INDEX, value_of(map_kind::INDEX)),
        (Slot::tex_coord(0), map_kind::TEX_COORDS.rev().find_map(value_of)),
    ];

    let mut saved = ArrayVec::<_, 4>::new();
    for (slot, [value, ..]) in values.into_iter().filter_map(|(slot, value)| Some((slot, value?))) {
        saved.push((slot, Vec4::from(cx.state.current().attributes[slot.index()])));
        cx.state.set_attribute(slot, value);
    }
    cx.attribute(Slot::POSITION, position.into());
    saved.into_iter().for_each(|(slot, value)| cx.state.set_attribute(slot, value));
}

#[command("glEvalCoord{1,2}{f,d}{,v}", listed, anywhere)]
fn eval_coord<T: Scalar, const N: usize>(cx: &mut Context, coordinate: [T; N]) {
    let [u, v, ..] = vec4(coordinate);
    evaluate(cx, if N == 1 { Shape::Curve } else { Shape::Patch }, [u, v]);
}

#[command("glEvalPoint1", listed, anywhere)]
fn eval_point_1(cx: &mut Context, step: i32) {
    evaluate(cx, Shape::Curve, [cx.state.grids().curve.at(step), 0.0]);
}

#[command("glEvalPoint2", listed, anywhere)]
fn eval_point_2(cx: &mut Context, column: i32, row: i32) {
    let [u, v] = cx.state.grids().patch;
    evaluate(cx, Shape::Patch, [u.at(column), v.at(row)]);
}

fn primitive(cx: &mut Context, mode: Mode, vertices: impl FnOnce(&mut Context)) -> Result {
    cx.issue(VertexCall::Begin(mode))?;
    vertices(cx);
    cx.issue(VertexCall::End)
}

fn patch_primitive(cx: &mut Context, mode: Mode, steps: impl Iterator<Item = (i32, i32)>) -> Result {
    primitive(cx, mode, |cx| steps.for_each(|(column, row)| eval_point_2(cx, column, row)))
}

#[command("glEvalMesh1", listed)]
fn eval_mesh_1(cx: &mut Context, style: PolygonMode, first: i32, last: i32) -> Result {
    ensure!(style != PolygonMode::Fill, InvalidEnum, "a curve cannot be filled");
    let mode = if style == PolygonMode::Point { Mode::Points } else { Mode::LineStrip };
    primitive(cx, mode, |cx| (first..=last).for_each(|step| eval_point_1(cx, step)))
}

#[command("glEvalMesh2", listed)]
fn eval_mesh_2(cx: &mut Context, style: PolygonMode, left: i32, right: i32, bottom: i32, top: i32) -> Result {
    let along_row = |row| (left..=right).map(move |column| (column, row));
    match style {
        PolygonMode::Point => patch_primitive(cx, Mode::Points, (bottom..=top).flat_map(along_row)),
        PolygonMode::Fill => (bottom..top).try_for_each(|row| {
            patch_primitive(cx, Mode::QuadStrip, (left..=right).flat_map(|column| [(column, row), (column, row + 1)]))
        }),
        PolygonMode::Line => {
            (bottom..=top).try_for_each(|row| patch_primitive(cx, Mode::LineStrip, along_row(row)))?;
            (left..=right)
                .try_for_each(|column| patch_primitive(cx, Mode::LineStrip, (bottom..=top).map(|row| (column, row))))
        }
    }
}
