//! Large meshes, in as little memory as the application's own copy takes.
//!
//! Their vertices are trimmed and welded while the list is compiled, and go to the device at once.

use rustc_hash::FxHashMap;
use vk_backend::{Buffer, Device};

use crate::draw::vertices::{PADDING, PIECE_VERTICES, Trimmed, Vec4};
use crate::error::Result;
use crate::fallible;

pub struct Compact {
    pub buffer: Buffer,
    /// The same floats, for selection and outlines. Empty if the host can read the buffer itself.
    copy: Vec<f32>,
    offsets: Vec<u8>,
    numbers: Vec<u16>,
}

impl Compact {
    /// `data` has packed vertices with `slots`.
    pub fn new(device: &Device, slots: u32, data: Vec<Vec4>) -> Result<Self> {
        let (width, mut distinct) = (slots.count_ones() as usize, 0);
        let (count, offsets) = (data.len() / width, trimmed_offsets(&data, width));
        let numbers =
            (count <= PIECE_VERTICES).then(|| number_vertices(&data, width, |_| distinct += 1)).transpose()?;
        let numbers = numbers.filter(|_| distinct < count).unwrap_or_default();

        // Vertices only shrink, so they can be moved down in place.
        let (mut floats, mut kept, stride) = (data.into_flattened(), 0, usize::from(offsets[width]));
        for vertex in 0..count {
            if numbers.get(vertex).is_some_and(|&number| usize::from(number) < kept) {
                continue;
            }
            for (place, &offset) in offsets[..width].iter().enumerate() {
                let from = 4 * (vertex * width + place);
                floats.copy_within(from..from + 4, kept * stride + usize::from(offset));
            }
            kept += 1;
        }
        floats.truncate(kept * stride);
        let buffer = Buffer::new(device, bytemuck::cast_slice(&floats))?;
        let copy = if buffer.contents().is_some() { Vec::new() } else { fallible::copy(&floats)? };
        Ok(Self { buffer, copy, offsets, numbers })
    }

    #[inline]
    pub fn vertices(&self, slots: u32) -> Trimmed<'_> {
        let data = self.buffer.contents().map_or(&self.copy[..], bytemuck::cast_slice);
        Trimmed { slots, offsets: &self.offsets, data, numbers: &self.numbers }
    }
}

/// [`Trimmed::offsets`] for the least of each attribute that loses nothing.
fn trimmed_offsets(data: &[Vec4], width: usize) -> Vec<u8> {
    let size = |place: usize| {
        let differences = data[place..].iter().step_by(width).fold([0; 4], |bits: [u32; 4], value| {
            std::array::from_fn(|index| bits[index] | value[index].to_bits() ^ PADDING[index].to_bits())
        });
        differences.iter().rposition(|&bits| bits != 0).unwrap_or(0) as u8 + 1
    };
    let ends = (0..width).scan(0, |end, place| {
        *end += size(place);
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}

/// Numbers up to a piece of packed vertices, equal ones alike. `new` is given each that takes the next number.
pub fn number_vertices<'a>(data: &'a [Vec4], width: usize, mut new: impl FnMut(&'a [Vec4])) -> Result<Vec<u16>> {
    let mut numbers = FxHashMap::<&[u8], u16>::default();
    numbers.try_reserve(data.len() / width)?;
    fallible::collect(data.chunks_exact(width).map(|vertex| {
        let next = numbers.len() as u16;
        *numbers.entry(bytemuck::cast_slice(vertex)).or_insert_with(|| {
            new(vertex);
            next
        })
    }))
}
