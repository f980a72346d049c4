//! Appends draws to the stream.

use glam::Vec4;
use translator::{Face, MatrixName, Slot};
use vk_backend::Topology;

use super::{Painter, list_topology};
use crate::draw::setup::faces_back;
use crate::draw::stream::Stream;
use crate::draw::vertices::{Class, Mode, Order, PIECE_VERTICES, Packed};
use crate::error::Result;
use crate::fallible;
use crate::state::{State, Switch};

/// Draws are cut into pieces well before this, if their mode allows.
pub(super) const LONG_VERTICES: usize = 4 * PIECE_VERTICES;
/// More than the indices, corners and clip distances that any way of drawing keeps for a vertex, with room to grow.
const BYTES_BESIDE_VERTEX: usize = 128;

/// Lists, with their neighbours only for a geometry shader, except that a stipple must run along a strip.
#[inline]
pub(super) fn stream_topology(state: &State, mode: Mode) -> Topology {
    let has_geometry = || state.programs().geometry().is_some();
    match mode {
        Mode::LineStrip | Mode::LineLoop if state.is_on(Switch::LineStipple) => Topology::LineStrip,
        Mode::LinesAdjacency | Mode::LineStripAdjacency if has_geometry() => Topology::LinesAdjacency,
        Mode::TrianglesAdjacency | Mode::TriangleStripAdjacency if has_geometry() => Topology::TrianglesAdjacency,
        _ => list_topology(mode.class()),
    }
}

/// Appends the indices of `count` vertices in the topology that [`stream_topology`] gave.
#[inline]
pub(super) fn append_indices(
    (mode, topology, order): (Mode, Topology, Order),
    count: usize,
    vertex: impl Fn(usize) -> u32,
    out: &mut Vec<u32>,
) {
    match topology {
        Topology::LineStrip => mode.append_strip(count, vertex, out),
        Topology::LinesAdjacency | Topology::TrianglesAdjacency => mode.append_with_adjacency(count, &vertex, out),
        _ => mode.append_list(count, order, vertex, out),
    }
}

impl Stream {
    /// Appends vertices, and returns the number of the first.
    #[inline]
    pub(super) fn append_vertices(&mut self, state: &State, vertices: Packed, inputs: u32) -> u32 {
        vertices.append_as(inputs, &state.current().attributes, &mut self.vertices);
        self.vertex_count += vertices.count as u32;
        self.vertex_count - vertices.count as u32
    }

    /// Appends vertices with indices that count from the first of them, or restart.
    #[inline]
    pub(super) fn append_indexed(&mut self, state: &State, vertices: Packed, indices: &[u32], inputs: u32) {
        let first = self.append_vertices(state, vertices, inputs);
        self.indices.extend(indices.iter().map(|index| index.saturating_add(first)));
    }
}

impl Painter {
    /// Draws packed vertices in whatever way the state demands.
    #[inline]
    pub fn draw_packed(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        if vertices.count > LONG_VERTICES {
            return self.stream_long(state, mode, vertices.count, |it| it.draw_as_treated(state, mode, vertices));
        }
        self.draw_as_treated(state, mode, vertices)
    }

    #[inline]
    fn draw_as_treated(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        if !self.prepare_whole(state, mode.class(), false)? {
            self.draw_pieces(state, &self.treatments(state, mode.class(), false), mode, vertices)
        } else if self.stages_packed(state, mode, vertices) {
            self.number_primitives(mode).and_then(|()| self.draw_staged(state, mode, vertices))
        } else {
            self.stream_packed(state, mode, vertices)
        }
    }

    #[inline]
    pub(super) fn stream_packed(&mut self, state: &State, mode: Mode, vertices: Packed) -> Result {
        let (topology, order, inputs) =
            (stream_topology(state, mode), self.setup.order(state, mode), self.batch.inputs());
        self.number_primitives(mode)?;
        let stream = self.open_stream(state, topology, 0)?;
        let first = stream.append_vertices(state, vertices, inputs);
        append_indices((mode, topology, order), vertices.count, |i| first + i as u32, &mut stream.indices);
        Ok(())
    }

    /// Whether the device can fetch all that drawing `class` reads.
    pub fn has_inputs_for(&mut self, state: &State, class: Class) -> Result<bool> {
        let inputs = self.inputs(state, class)? & !Slot::EDGE_FLAG.bit();
        Ok(inputs.count_ones() <= self.batch.device().capabilities().limits.vertex_attributes)
    }

    /// Draws vertices that bring some of the back's material. With the front's and many textures, that may be more
    /// inputs than the device has. Each primitive then takes only the material of the face that it shows.
    #[inline(never)]
    pub fn draw_with_back_materials(&mut self, state: &mut State, mode: Mode, vertices: Packed) -> Result {
        if self.has_inputs_for(state, mode.class())? {
            return self.draw_packed(state, mode, vertices);
        }
        let (materials, transform) = (*state.material_inputs(), state.matrices().get(MatrixName::ModelViewProjection));
        fallible::ensure_room(2 * size_of_val(vertices.data))?;
        let (mut data, mut result) = (Vec::new(), Ok(()));
        mode.for_each_primitive(vertices.count, self.setup.order(state, mode), |corners, _| {
            let position = |&corner: &usize| transform * Vec4::from(vertices.data[corner * vertices.width()]);
            let is_back = corners.len() > 2 && faces_back(state, corners.iter().map(position));
            state.use_material_inputs(materials & Slot::materials(if is_back { Face::Back } else { Face::Front }));
            self.invalidate(state.dirty());
            let (whole, corners) = mode.alone(corners);
            data.clear();
            data.extend(corners.iter().flat_map(|&corner| vertices.range(corner..corner + 1).data));
            let alone = Packed { data: &data, count: corners.len(), ..vertices };
            result = result.and_then(|()| self.draw_packed(state, whole, alone));
        });
        state.use_material_inputs(materials);
        result
    }

    /// Runs `draw`, which copies `count` vertices at once since its mode cannot be cut, if there is room for that.
    #[cold]
    pub(super) fn stream_long(
        &mut self,
        state: &State,
        mode: Mode,
        count: usize,
        draw: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let bytes = self.inputs(state, mode.class())?.count_ones() as usize * size_of::<Vec4>() + BYTES_BESIDE_VERTEX;
        fallible::ensure_room(count.saturating_mul(bytes))?;
        let drawn = draw(self).and_then(|()| self.batch.flushed().map(drop));
        let stream = &mut self.batch.stream;
        stream.clear();
        fallible::release_excess(&mut stream.vertices);
        fallible::release_excess(&mut stream.indices);
        fallible::release_excess(&mut self.scratch);
        drawn
    }
}
