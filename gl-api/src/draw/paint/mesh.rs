//! Draws the meshes of display lists.

use vk_backend::{IndexType, Source};

use super::{Painter, check_primitive, list_topology};
use crate::draw::mesh::{InMemory, Mesh, OnDevice, Welded};
use crate::draw::vertices::{Packed, Vec4};
use crate::error::Result;
use crate::state::State;

impl Painter {
    /// `room` is for the vertices, if they must be unpacked.
    #[inline]
    pub fn draw_mesh(&mut self, state: &State, mesh: &Mesh, room: &mut Vec<Vec4>) -> Result {
        if self.prepare_mesh(state, mesh)?
            && let Some(welded) = mesh.welded(self.batch.device(), |mode| self.setup.order(state, mode))?
        {
            return self.draw_welded(state, mesh, welded);
        }
        let vertices = mesh.unpacked(room)?;
        let drawn = mesh.primitives().try_for_each(|(mode, range)| {
            check_primitive(state, mode)?;
            self.draw_packed(state, mode, vertices.range(range))
        });
        crate::fallible::release_excess(room);
        drawn
    }

    #[inline]
    fn draw_welded(&mut self, state: &State, mesh: &Mesh, welded: &Welded) -> Result {
        let (inputs, topology) = (self.batch.inputs(), list_topology(mesh.class));
        if let Some(InMemory { data, count, indices }) = self.route_welded(mesh, welded) {
            let vertices = Packed { slots: mesh.slots, data, count: *count };
            self.open_stream(state, topology, 0)?.append_indexed(state, vertices, indices, inputs);
            return Ok(());
        }
        let OnDevice { vertices, indices } = welded.on_device(self.batch.device())?;
        let recorder = self.bind_trimmed(state, mesh.trimmed(), |_| Ok(Source::Buffer(vertices, 0)))?;
        recorder.set_topology(topology);
        let Some((buffer, offset)) = indices else { return Ok(recorder.draw(0..welded.length, 1)?) };
        recorder.set_index_buffer(Source::Buffer(buffer, *offset), IndexType::U32);
        Ok(recorder.draw_indexed(0..welded.length, 0, 1)?)
    }
}
