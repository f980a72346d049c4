//! Takes processed vertices through flat shading, clipping, culling and polygon modes, to selection or feedback.

use std::ops::Range;

use glam::{Vec3, Vec4};
use vk_backend::{Cull, PolygonMode};

use super::clip::{self, ClipVertex};
use super::processed::{Processed, in_lane};
use super::{Feedback, Selection};
use crate::draw::setup::{culled, keys};
use crate::draw::vertices::{Mode, Order, Trimmed, turns_clockwise};
use crate::gl;
use crate::state::{Provoking, RenderMode, ShadeModel, State, Winding};

/// The way from clip space to the window.
#[derive(Clone, Copy, Default)]
pub struct Window {
    half: Vec4,
    middle: Vec4,
    depths: [f32; 2],
}

impl Window {
    pub fn new(state: &State) -> Self {
        let (rect, [near, far]) = (state.viewport().rect, state.viewport().depth.map(|z| z as f32));
        let half = Vec3::new(rect.width as f32, rect.height as f32, far - near).extend(0.0) / 2.0;
        Self {
            half: half.with_y(half.y * state.transform().y_direction()),
            middle: Vec4::new(rect.x as f32, rect.y as f32, near, 0.0) + half,
            depths: [near.min(far), near.max(far)],
        }
    }

    /// Window x, y and z, and clip w.
    #[inline(always)]
    pub fn locate(&self, clip: Vec4) -> Vec4 {
        let window = clip / if clip.w == 0.0 { 1.0 } else { clip.w } * self.half + self.middle;
        let [least, greatest] = self.depths;
        let depth = if window.z > least { window.z } else { least };
        Vec4::new(window.x, window.y, if depth < greatest { depth } else { greatest }, clip.w)
    }
}

/// All the state that acts on processed vertices. Draws that are waiting keep it when the state moves on.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub planes: u16,
    is_selecting: bool,
    window: Window,
    order: Order,
    is_flat: bool,
    is_two_sided: bool,
    is_front_clockwise: bool,
    /// How the front and the back are reported. `None` is culled.
    modes: [Option<PolygonMode>; 2],
}

impl Rules {
    pub fn new(state: &State, fixed_vertex: bool) -> Self {
        let (lighting, is_selecting) = (state.lighting(), *state.render_mode() == RenderMode::Select);
        // Selection ignores the polygon mode.
        let modes = if is_selecting { [PolygonMode::Fill; 2] } else { state.polygon().modes };
        let mode = |face: usize, cull| (culled(state) != cull && culled(state) != Cull::Both).then_some(modes[face]);
        Self {
            planes: clip::planes(state),
            is_selecting,
            window: Window::new(state),
            order: if lighting.provoking == Provoking::First { Order::First } else { Order::Last },
            is_flat: lighting.shade_model == ShadeModel::Flat,
            is_two_sided: !is_selecting && keys::vertex_outputs(state, fixed_vertex, false).two_sided,
            is_front_clockwise: state.polygon().front == Winding::Clockwise,
            modes: [mode(0, Cull::Front), mode(1, Cull::Back)],
        }
    }

    /// Whether edge flags matter.
    pub fn has_outlines(&self) -> bool {
        self.modes.into_iter().flatten().any(|mode| mode != PolygonMode::Fill)
    }
}

/// A vertex as it is reported.
trait Corner {
    fn position(&self) -> Vec4;
    fn color(&self, face: usize) -> [f32; 4];
    fn tex_coord(&self) -> [f32; 4];
}

impl Corner for &ClipVertex {
    fn position(&self) -> Vec4 {
        self.position
    }

    fn color(&self, face: usize) -> [f32; 4] {
        self.color[face].into()
    }

    fn tex_coord(&self) -> [f32; 4] {
        self.tex_coord.into()
    }
}

/// A vertex that needs no clipping, with the colours of the vertex `shade`.
struct Unclipped<'a> {
    processed: &'a Processed,
    vertex: usize,
    shade: usize,
}

impl Corner for Unclipped<'_> {
    #[inline(always)]
    fn position(&self) -> Vec4 {
        in_lane(&self.processed.outputs(self.vertex).position, self.vertex).into()
    }

    #[inline(always)]
    fn color(&self, face: usize) -> [f32; 4] {
        in_lane(&self.processed.outputs(self.shade).color[face], self.shade)
    }

    #[inline(always)]
    fn tex_coord(&self) -> [f32; 4] {
        in_lane(&self.processed.outputs(self.vertex).tex_coord, self.vertex)
    }
}

/// Where primitives go in place of the rasterizer.
pub struct Sink<'a> {
    pub rules: &'a Rules,
    pub processed: &'a Processed,
    pub selection: &'a mut Selection,
    pub feedback: &'a mut Feedback,
    /// Room to clip in.
    pub polygon: &'a mut Vec<ClipVertex>,
}

impl Sink<'_> {
    /// Reports the primitives that a range of `vertices` makes.
    #[inline]
    pub fn assemble(&mut self, mode: Mode, range: Range<usize>, vertices: &Trimmed) {
        let (processed, number) = (self.processed, |corner: usize| vertices.number(range.start + corner));
        mode.for_each_primitive(
            range.len(),
            self.rules.order,
            #[inline(always)]
            |corners, provoking| {
                let codes = corners.iter().map(|&corner| processed.outcode(number(corner)));
                let (all, any) = codes.fold((u32::MAX, 0), |(all, any), code| (all & code, any | code));
                if all == 0 {
                    self.primitive(mode, corners, provoking, any, number);
                }
            },
        );
    }

    /// `crossed` are the planes that cut it.
    #[inline(never)]
    fn primitive(
        &mut self,
        mode: Mode,
        corners: &[usize],
        provoking: usize,
        crossed: u32,
        number: impl Fn(usize) -> usize,
    ) {
        let (rules, processed) = (self.rules, self.processed);
        let with_shade = |&corner: &usize| (number(corner), number(if rules.is_flat { provoking } else { corner }));
        let token = match corners.len() {
            1 => gl::POINT_TOKEN,
            2 => line_token(corners[0] == 0 || mode == Mode::Lines),
            _ => gl::POLYGON_TOKEN,
        };
        if crossed == 0 && !(token == gl::POLYGON_TOKEN && rules.has_outlines()) {
            let unclipped =
                corners.iter().map(with_shade).map(|(vertex, shade)| Unclipped { processed, vertex, shade });
            if let Some((face, _)) = self.face(token, unclipped.clone()) {
                self.emit(token, unclipped, face);
            }
            return;
        }
        let mut polygon = std::mem::take(self.polygon);
        polygon.clear();
        polygon.extend(corners.iter().map(with_shade).map(|(vertex, shade)| processed.to_clip(vertex, shade)));
        polygon.iter_mut().for_each(|vertex| vertex.starts_edge |= !mode.has_edge_flags());
        clip::clip(&mut polygon, crossed);
        self.clipped(token, &polygon);
        *self.polygon = polygon;
    }

    /// Which colours a primitive shows, and its mode, unless it is culled.
    #[inline(always)]
    fn face(&self, token: u32, corners: impl Iterator<Item = impl Corner>) -> Option<(usize, PolygonMode)> {
        let Rules { modes, is_two_sided, is_front_clockwise, .. } = *self.rules;
        if token != gl::POLYGON_TOKEN {
            return Some((0, PolygonMode::Fill));
        }
        let is_back = (is_two_sided || modes[0] != modes[1])
            && turns_clockwise(corners.map(|corner| corner.position())) != is_front_clockwise;
        Some((usize::from(is_back && is_two_sided), modes[usize::from(is_back)]?))
    }

    fn clipped(&mut self, token: u32, corners: &[ClipVertex]) {
        let Some((face, mode)) = self.face(token, corners.iter()).filter(|_| !corners.is_empty()) else { return };
        if mode == PolygonMode::Fill {
            return self.emit(token, corners.iter(), face);
        }
        let edges = corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(start, _)| start.starts_edge);
        for (place, (start, end)) in edges.enumerate() {
            match mode {
                PolygonMode::Line => self.emit(line_token(place == 0), [start, end].into_iter(), face),
                _ => self.emit(gl::POINT_TOKEN, [start].into_iter(), face),
            }
        }
    }

    #[inline(always)]
    fn emit(&mut self, token: u32, corners: impl ExactSizeIterator<Item = impl Corner>, face: usize) {
        let window = &self.rules.window;
        if self.rules.is_selecting {
            return corners.for_each(|corner| self.selection.hit(window.locate(corner.position()).z));
        }
        self.feedback.write(&[token as f32]);
        if token == gl::POLYGON_TOKEN {
            self.feedback.write(&[corners.len() as u32 as f32]);
        }
        for corner in corners {
            self.feedback.vertex(window.locate(corner.position()), || corner.color(face), || corner.tex_coord());
        }
    }
}

fn line_token(restarts_stipple: bool) -> u32 {
    if restarts_stipple { gl::LINE_RESET_TOKEN } else { gl::LINE_TOKEN }
}
