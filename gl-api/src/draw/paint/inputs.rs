//! Gives the device the vertex inputs of a draw that is not streamed.

use arrayvec::ArrayVec;
use translator::Slot;
use vk_backend::{MAX_VERTEX_INPUTS, Recorder, Source, VertexAttribute, VertexBinding};

use crate::draw::vertices::{InputTypes, Vec4};
use crate::error::Result;

pub type PerInput<T> = ArrayVec<T, MAX_VERTEX_INPUTS>;

/// What the chosen variant fetches.
#[must_use]
pub struct Inputs<'a> {
    pub all: u32,
    pub types: InputTypes,
    /// Those that no array supplies. There are some only while the variant that reads them from records is compiled.
    pub repeated: u32,
    pub current: &'a [Vec4; Slot::COUNT],
}

impl Inputs<'_> {
    /// `attributes` are those of the arrays, in the order of their slots.
    #[inline]
    pub fn bind(
        self,
        recorder: &mut Recorder,
        attributes: &[VertexAttribute],
        bindings: &[VertexBinding],
        sources: &[Source],
    ) -> Result {
        if self.repeated != 0 {
            return self.bind_with_repeated(recorder, attributes, bindings, sources);
        }
        recorder.set_vertex_layout(attributes, bindings);
        recorder.set_vertex_buffers(sources);
        Ok(())
    }

    /// Adds one binding whose stride is zero, which gives every vertex the current values.
    #[cold]
    fn bind_with_repeated(
        self,
        recorder: &mut Recorder,
        attributes: &[VertexAttribute],
        bindings: &[VertexBinding],
        sources: &[Source],
    ) -> Result {
        let (mut supplied, binding) = (attributes.iter(), bindings.len() as u8);
        let attribute = |(location, slot): (u8, Slot)| {
            let offset = (slot.index() * size_of::<Vec4>()) as u32;
            let of_array = if self.repeated & slot.bit() == 0 { supplied.next() } else { None };
            of_array.map_or(VertexAttribute { location, binding, format: self.types.words(slot, 4), offset }, |&it| {
                VertexAttribute { location, ..it }
            })
        };
        let attributes: PerInput<_> = (0..).zip(Slot::each(self.all)).map(attribute).collect();
        let bindings: PerInput<_> = bindings.iter().copied().chain([VertexBinding { stride: 0, divisor: 0 }]).collect();
        let current = Source::Staged(recorder.stage_bytes(bytemuck::bytes_of(self.current))?);
        let sources: PerInput<_> = sources.iter().copied().chain([current]).collect();
        Self { repeated: 0, ..self }.bind(recorder, &attributes, &bindings, &sources)
    }
}
