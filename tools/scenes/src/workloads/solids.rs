//! A few small meshes of different sizes, as a scene has.

use std::f32::consts::TAU;

use client::api::*;
use glam::{Vec2, Vec3};

use crate::common::Cell;

/// The prisms have from 18 to 72 vertices, and from 8 to 44 triangles.
const SIDES: [u16; 4] = [3, 4, 6, 12];

pub const STRIDE: i32 = size_of::<[Vec3; 2]>() as i32;

/// A prism of about size 1, with flat faces.
pub struct Solid {
    /// Positions with their normals: four for each wall, and then those of each end.
    pub vertices: Vec<[Vec3; 2]>,
    /// Triangles.
    pub indices: Vec<u16>,
    /// The same surface. A triangle has its last corner twice.
    quads: Vec<[u16; 4]>,
}

pub fn solids() -> [Solid; SIDES.len()] {
    SIDES.map(Solid::new)
}

/// The one of `things` that is drawn in `cell`.
pub fn chosen<'a, T>(things: &'a [T], cell: &Cell) -> &'a T {
    &things[cell.index % things.len()]
}

impl Solid {
    fn new(sides: u16) -> Self {
        let outwards = move |step: f32| Vec2::from_angle(TAU * step / f32::from(sides));
        let corner = move |step: u16, z: f32| (0.7 * outwards((step % sides).into())).extend(z);
        let wall = |side: u16| {
            let normal = outwards(f32::from(side) + 0.5).extend(0.0);
            [(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)].map(|(step, z)| [corner(side + step, z), normal])
        };
        let top = (0..sides).map(|step| [corner(step, 0.5), Vec3::Z]);
        let bottom = (0..sides).rev().map(|step| [corner(step, -0.5), Vec3::NEG_Z]);
        let faces = (0..sides).map(|side| (4 * side, 4)).chain([(4 * sides, sides), (5 * sides, sides)]);
        let fan = |(first, count): (u16, u16)| (2..count).flat_map(move |last| [first, first + last - 1, first + last]);
        let quads = |(first, count): (u16, u16)| {
            (2..count).step_by(2).map(move |at| [0, at - 1, at, (at + 1).min(count - 1)].map(|step| first + step))
        };
        Self {
            vertices: (0..sides).flat_map(wall).chain(top).chain(bottom).collect(),
            indices: faces.clone().flat_map(fan).collect(),
            quads: faces.flat_map(quads).collect(),
        }
    }

    /// As quads alone: Mesa 22 crashes when it selects from a list of several modes.
    pub fn draw_immediate(&self, size: f32) {
        glBegin(GL_QUADS);
        for &index in self.quads.as_flattened() {
            let [position, normal] = self.vertices[usize::from(index)];
            glNormal3f(normal.x, normal.y, normal.z);
            glVertex3f(size * position.x, size * position.y, size * position.z);
        }
        glEnd();
    }

    /// From client memory, through the conventional arrays, which the caller enables.
    pub fn draw_arrays(&self) {
        // SAFETY: the pointers are into `vertices`, and every index names a vertex.
        unsafe {
            glVertexPointer(3, GL_FLOAT, STRIDE, self.vertices.as_ptr().cast());
            glNormalPointer(GL_FLOAT, STRIDE, self.vertices.as_ptr().cast::<Vec3>().add(1).cast());
            glDrawElements(GL_TRIANGLES, self.indices.len() as i32, GL_UNSIGNED_SHORT, self.indices.as_ptr().cast());
        }
    }
}
