//! Which vertex inputs a variant reads as integers.

use translator::{Scalar, Slot};
use vk_backend::{VertexFormat, VertexScalar};

/// Two sets of slots. All others are floats.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct InputTypes {
    signed: u32,
    unsigned: u32,
}

impl InputTypes {
    pub fn new(slots: &[Slot], scalars: &[Scalar]) -> Self {
        let those =
            |wanted| slots.iter().zip(scalars).filter(|(_, it)| **it == wanted).map(|(slot, _)| slot.bit()).sum();
        Self { signed: those(Scalar::Int), unsigned: those(Scalar::Uint) }
    }

    /// The format of `count` words that are already what the shader reads.
    #[inline]
    pub fn words(self, slot: Slot, count: u8) -> VertexFormat {
        let scalar = match (self.signed & slot.bit(), self.unsigned & slot.bit()) {
            (0, 0) => VertexScalar::Float32,
            (_, 0) => VertexScalar::Sint32,
            _ => VertexScalar::Uint32,
        };
        VertexFormat::new(scalar, count)
    }

    /// The format by which the shader can fetch an array that is `stored` so. Vulkan wants their types to agree.
    #[inline]
    pub fn fetching(self, slot: Slot, stored: VertexFormat) -> Option<VertexFormat> {
        use VertexScalar::*;
        let words = self.words(slot, stored.count);
        match (stored.scalar, words.scalar) {
            (Float32 | Sint32 | Uint32, _) => Some(words),
            (Sint8 | Sint16, Sint32) | (Uint8 | Uint16, Uint32) => Some(stored),
            (Sint8 | Sint16 | Uint8 | Uint16, _) | (_, Sint32 | Uint32) => None,
            _ => Some(stored),
        }
    }
}
