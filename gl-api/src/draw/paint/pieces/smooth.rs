//! Polygons under `GL_POLYGON_SMOOTH`, whose fragments take the share of their pixel that they cover as alpha.
//!
//! A polygon is drawn as its *hull*: the area that it sweeps when it is moved by up to half a pixel each way, which
//! holds the centre of every pixel that it touches. The fragment stage measures the coverage against its *outline*.

use glam::{Vec2, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::places::to_window;
use crate::state::State;

type Corners<T> = SmallVec<[T; 12]>;

/// The corners of a pixel, counter-clockwise from the upper right, as [`translator::PieceShape::Triangle`] numbers them.
const PIXEL_CORNERS: [u32; 4] = [3, 2, 0, 1];

/// Each corner of the hull: a vertex, and the corner of a pixel that it moves to. `position` is in clip space.
pub fn hull(corners: &[usize], is_clockwise: bool, position: impl Fn(usize) -> Vec4) -> Corners<(usize, u32)> {
    // An edge moves to the corner of a pixel that lies furthest out from it.
    let outermost = |(&from, &to): (&usize, &usize)| {
        let (a, b) = (position(from), position(to));
        let inwards = (b.xy() * a.w - a.xy() * b.w).perp();
        let out = if is_clockwise { inwards } else { -inwards };
        let quadrant = usize::from(out.x < 0.0) ^ if out.y < 0.0 { 3 } else { 0 };
        (out != Vec2::ZERO).then_some((from, quadrant))
    };
    let edges: Corners<_> = corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(outermost).collect();
    let (mut hull, mut quadrant) = (Corners::new(), edges.last().map_or(0, |edge| edge.1));
    for (vertex, next) in edges {
        hull.push((vertex, PIXEL_CORNERS[quadrant]));
        if next ^ quadrant == 2 {
            hull.push((vertex, PIXEL_CORNERS[(quadrant + if is_clockwise { 3 } else { 1 }) % 4]));
        }
        if std::mem::replace(&mut quadrant, next) != next {
            hull.push((vertex, PIXEL_CORNERS[next]));
        }
    }
    hull
}

/// Appends the edges of a polygon in clip space, each as its two ends in the window.
pub fn append_outline(state: &State, corners: impl Iterator<Item = Vec4>, out: &mut Vec<Vec4>) {
    // Cutting it off well out of view leaves no corner behind the eye, or too far away to be precise.
    let planes = [Vec4::X, Vec4::NEG_X, Vec4::Y, Vec4::NEG_Y].map(|side| side.with_w(2.0));
    let visible = planes.into_iter().fold(corners.collect(), |corners: Corners<_>, plane| {
        let mut inside = Corners::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (start, end) = (plane.dot(from), plane.dot(to));
            inside.extend((start >= 0.0).then_some(from));
            inside.extend(((start >= 0.0) != (end >= 0.0)).then(|| from.lerp(to, start / (start - end))));
        }
        inside
    });
    let window: Corners<_> = visible.into_iter().map(|it| to_window(state, it)).filter(|it| it.is_finite()).collect();
    out.extend(window.iter().zip(window.iter().cycle().skip(1)).map(|(&from, &to)| Vec4::from((from, to))));
}
