//! Conversions that only move channels, or that give a byte for each: nearly all that programs send and read.

use arrayvec::ArrayVec;

use super::component::{Component, with_type};
use super::{Channel, Encoding, Layout, Rgba, Scalar};
use crate::boundary::Scalar as _;

/// Where a channel of the destination comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pick {
    Word(usize),
    Zero,
    One,
    /// Padding, which takes whatever is quickest.
    Any,
}

/// A rearrangement of the channels of each pixel, which are words of one type.
#[derive(Debug)]
pub struct Shuffle {
    scalar: Scalar,
    source_channels: usize,
    picks: ArrayVec<Pick, 4>,
    is_copy: bool,
    kernel: Option<Kernel>,
}

type Kernel = fn(&[u8], &mut [u8]);

const OPAQUE: u32 = 0xff00_0000;

/// The common shuffles of bytes, each with the source's pixel size and a loop that the compiler can vectorise.
const KERNELS: &[(usize, &[Pick], Kernel)] = {
    use Pick::{One, Word};
    &[
        (4, &[Word(2), Word(1), Word(0), Word(3)], |from, to| words(from, to, swap_red_and_blue)),
        (4, &[Word(0), Word(1), Word(2), One], |from, to| words(from, to, |word| word | OPAQUE)),
        (4, &[Word(2), Word(1), Word(0), One], |from, to| words(from, to, |word| swap_red_and_blue(word) | OPAQUE)),
        (3, &[Word(0), Word(1), Word(2), One], |from, to| widen(from, to, |word| word | OPAQUE)),
        (3, &[Word(2), Word(1), Word(0), One], |from, to| widen(from, to, |word| word.swap_bytes() >> 8 | OPAQUE)),
        (4, &[Word(0), Word(1), Word(2)], |from, to| narrow(from, to, |word| word)),
        (4, &[Word(2), Word(1), Word(0)], |from, to| narrow(from, to, |word| word.swap_bytes() >> 8)),
    ]
};

impl Shuffle {
    /// The shuffle from one layout to the other, if both have a word of the same type for each channel.
    pub fn between(source: Layout, destination: Layout) -> Option<Self> {
        let ((scalar, from), (other, to)) = (word_channels(source)?, word_channels(destination)?);
        let pick = |channel: &Channel| match from.iter().position(|source| source.supplies(channel.component())) {
            _ if *channel == Channel::Padding => Pick::Any,
            Some(position) => Pick::Word(position),
            None if *channel == Channel::Alpha => Pick::One,
            None => Pick::Zero,
        };
        let picks: ArrayVec<Pick, 4> = to.iter().map(pick).collect();
        let serves = |offered: &[Pick]| {
            offered.len() == picks.len()
                && picks.iter().zip(offered).all(|(pick, offer)| pick == offer || *pick == Pick::Any)
        };
        let is_copy = serves(&[0, 1, 2, 3].map(Pick::Word)[..from.len()]);
        let kernel = KERNELS.iter().find(|(bytes, offered, _)| *bytes == from.len() && serves(offered));
        let kernel = kernel.filter(|_| scalar == Scalar::U8).map(|entry| entry.2);
        (scalar == other).then_some(Self { scalar, source_channels: from.len(), picks, is_copy, kernel })
    }

    pub fn is_copy(&self) -> bool {
        self.is_copy
    }

    pub fn apply(&self, source: &[u8], destination: &mut [u8]) {
        match self.kernel {
            _ if self.is_copy => destination.copy_from_slice(source),
            Some(kernel) => kernel(source, destination),
            None => with_type!(self.scalar, |T| {
                self.apply_to::<{ size_of::<T>() }>(bytemuck::cast(T::quantize(1.0)), source, destination)
            }),
        }
    }

    fn apply_to<const BYTES: usize>(&self, one: [u8; BYTES], source: &[u8], destination: &mut [u8]) {
        let (source, destination) = (source.as_chunks().0, destination.as_chunks_mut().0);
        match self.picks.len() {
            1 => self.pick::<BYTES, 1>(one, source, destination),
            2 => self.pick::<BYTES, 2>(one, source, destination),
            3 => self.pick::<BYTES, 3>(one, source, destination),
            _ => self.pick::<BYTES, 4>(one, source, destination),
        }
    }

    /// Writes whole pixels in order, since the destination may be memory that is slow to write in parts.
    fn pick<const BYTES: usize, const CHANNELS: usize>(
        &self,
        one: [u8; BYTES],
        source: &[[u8; BYTES]],
        destination: &mut [[u8; BYTES]],
    ) {
        let picks: [_; CHANNELS] = std::array::from_fn(|channel| match self.picks[channel] {
            Pick::Word(position) => (position, one),
            Pick::Zero => (usize::MAX, [0; BYTES]),
            Pick::One | Pick::Any => (usize::MAX, one),
        });
        for (to, from) in destination.as_chunks_mut().0.iter_mut().zip(source.chunks_exact(self.source_channels)) {
            *to = picks.map(|(position, constant)| from.get(position).copied().unwrap_or(constant));
        }
    }
}

/// A shuffle, and then a function of each component, which for bytes is a table.
pub struct Lookup {
    shuffle: Shuffle,
    /// For each value, what it becomes in each byte of the destination.
    table: [[u8; 4]; 256],
    /// The destination may be memory that is slow to read.
    shuffled: Vec<u8>,
}

impl Lookup {
    /// Making the table costs as much as converting so many pixels without it.
    pub const COST: usize = 256;

    /// Each component of what `change` returns must depend on the same one of its argument alone.
    pub fn between(source: Layout, destination: Layout, change: impl Fn(Rgba) -> Rgba) -> Option<Self> {
        let shuffle = Shuffle::between(source, destination).filter(|shuffle| shuffle.scalar == Scalar::U8)?;
        let mut table = [[0; 4]; 256];
        for (value, entry) in (0..=u8::MAX).zip(&mut table) {
            destination.encode_colors(&[change([value.normalized(); 4])], entry);
        }
        Some(Self { shuffle, table, shuffled: Vec::new() })
    }

    pub fn apply(&mut self, source: &[u8], destination: &mut [u8]) {
        self.shuffled.resize(destination.len(), 0);
        self.shuffle.apply(source, &mut self.shuffled);
        match self.shuffle.picks.len() {
            1 => self.look_up::<1>(destination),
            2 => self.look_up::<2>(destination),
            3 => self.look_up::<3>(destination),
            _ => self.look_up::<4>(destination),
        }
    }

    fn look_up<const BYTES: usize>(&self, destination: &mut [u8]) {
        for (to, from) in destination.as_chunks_mut::<BYTES>().0.iter_mut().zip(self.shuffled.as_chunks::<BYTES>().0) {
            *to = std::array::from_fn(|position| self.table[usize::from(from[position])][position]);
        }
    }
}

/// From pixels packed in 16 bits, as emulators and old games keep them, to four bytes.
pub struct Expansion {
    /// For each byte: the shift and mask of its field, and the factor and offset, in 64ths, that stretch it.
    bytes: [[u16; 4]; 4],
}

impl Expansion {
    pub fn between(source: Layout, destination: Layout) -> Option<Self> {
        let (Encoding::Packed(packing), (Scalar::U8, channels)) = (source.encoding, word_channels(destination)?) else {
            return None;
        };
        let bytes = channels.into_inner().ok().filter(|_| source.pixel_bytes() == 2)?.map(|channel| {
            let position = source.content.channels().iter().position(|source| source.supplies(channel.component()));
            // These offsets make each value round to the nearest.
            match position.map(|position| packing.fields()[position]) {
                Some((shift, 31)) => [shift as u16, 31, 527, 23],
                Some((shift, 63)) => [shift as u16, 63, 259, 33],
                Some((shift, max)) => [shift, max, 255 * 64 / max, 0].map(|number| number as u16),
                // Alpha is the only channel that a packed pixel can lack.
                None => [0, 0, 0, 255 * 64],
            }
        });
        Some(Self { bytes })
    }

    pub fn apply(&self, source: &[u8], destination: &mut [u8]) {
        for (to, from) in destination.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
            let word = u16::from_ne_bytes(*from);
            let [first, second, third, fourth] =
                self.bytes.map(|[shift, mask, factor, offset]| ((word >> shift & mask) * factor + offset) >> 6);
            *to = (u32::from(first | second << 8) | u32::from(third | fourth << 8) << 16).to_le_bytes();
        }
    }
}

/// The type of a pixel's words, and the channel of each in memory order.
fn word_channels(layout: Layout) -> Option<(Scalar, ArrayVec<Channel, 4>)> {
    let mut channels: ArrayVec<Channel, 4> = layout.content.channels().iter().copied().collect();
    let scalar = match layout.encoding {
        Encoding::Scalars(scalar) => scalar,
        Encoding::Packed(packing) if packing.widths == [8; 4] => {
            if packing.reversed != cfg!(target_endian = "little") {
                channels.reverse();
            }
            Scalar::U8
        }
        _ => return None,
    };
    (!channels.is_empty()).then_some((scalar, channels))
}

#[inline(always)]
fn swap_red_and_blue(word: u32) -> u32 {
    word & 0xff00_ff00 | (word & 0x00ff_00ff).rotate_left(16)
}

#[inline(always)]
fn words(source: &[u8], destination: &mut [u8], map: impl Fn(u32) -> u32) {
    for (to, from) in destination.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
        *to = map(u32::from_le_bytes(*from)).to_le_bytes();
    }
}

/// Three bytes a pixel to four. `map` finds anything in its top byte, which lets four pixels be loaded as words.
#[inline(always)]
fn widen(source: &[u8], destination: &mut [u8], map: impl Fn(u32) -> u32) {
    let ((groups, rest), (wide_groups, wide_rest)) = (source.as_chunks::<12>(), destination.as_chunks_mut::<16>());
    for (to, from) in wide_groups.iter_mut().zip(groups) {
        let word = |at: usize| u32::from_le_bytes([from[at], from[at + 1], from[at + 2], from[at + 3]]);
        *to = bytemuck::cast([word(0), word(3), word(6), word(8) >> 8].map(|word| map(word).to_le_bytes()));
    }
    for (to, &[first, second, third]) in wide_rest.as_chunks_mut().0.iter_mut().zip(rest.as_chunks().0) {
        *to = map(u32::from_le_bytes([first, second, third, 0])).to_le_bytes();
    }
}

/// Four bytes a pixel to three, the low three of what `map` returns.
#[inline(always)]
fn narrow(source: &[u8], destination: &mut [u8], map: impl Fn(u32) -> u32) {
    for (to, from) in destination.as_chunks_mut::<3>().0.iter_mut().zip(source.as_chunks().0) {
        to.copy_from_slice(&map(u32::from_le_bytes(*from)).to_le_bytes()[..3]);
    }
}
