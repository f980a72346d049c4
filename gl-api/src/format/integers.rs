//! The codec of integer colours. They pass through `i64`, which holds every value of every format exactly.

use super::layout::{load_word, store_word};
use super::{Channel, Encoding, Layout};

pub type Integers = [i64; 4];

/// Where one channel lies in a pixel.
struct Field {
    channel: Channel,
    /// The bytes of its word.
    word: std::ops::Range<usize>,
    shift: u32,
    mask: u32,
    /// The value of its sign bit, or 0.
    sign: i64,
}

impl Layout {
    fn fields(self) -> impl Iterator<Item = Field> {
        let bytes = self.word_bytes();
        self.content.channels().iter().enumerate().map(move |(position, &channel)| match self.encoding {
            Encoding::Packed(packing) => {
                let (shift, mask) = packing.fields()[position];
                Field { channel, word: 0..bytes, shift, mask, sign: 0 }
            }
            encoding => {
                let is_signed = matches!(encoding, Encoding::Scalars(scalar) if !scalar.is_unsigned());
                let (word, bits) = (position * bytes..(position + 1) * bytes, 8 * bytes);
                Field {
                    channel,
                    word,
                    shift: 0,
                    mask: u32::MAX >> (32 - bits),
                    sign: i64::from(is_signed) << (bits - 1),
                }
            }
        })
    }

    pub fn decode_integers(self, row: &[u8], colors: &mut [Integers]) {
        colors.fill([0, 0, 0, 1]);
        for field in self.fields().filter(|field| field.channel != Channel::Padding) {
            for (pixel, color) in row.chunks_exact(self.pixel_bytes()).zip(&mut *colors) {
                let bits = i64::from(load_word(&pixel[field.word.clone()]) >> field.shift & field.mask);
                color[field.channel.component()] = (bits ^ field.sign) - field.sign;
                if field.channel == Channel::Luminance {
                    (color[1], color[2]) = (color[0], color[0]);
                }
            }
        }
    }

    /// Clamps each value to what its field holds.
    pub fn encode_integers(self, colors: &[Integers], row: &mut [u8]) {
        let fields: arrayvec::ArrayVec<_, 4> = self.fields().collect();
        for (pixel, color) in row.chunks_exact_mut(self.pixel_bytes()).zip(colors) {
            // Built apart, since the row may be memory that is slow to read.
            let mut built = [0; 16];
            for field in &fields {
                let value = color[field.channel.component()].clamp(-field.sign, i64::from(field.mask) - field.sign);
                let word = &mut built[field.word.clone()];
                store_word(load_word(word) | (value as u32 & field.mask) << field.shift, word);
            }
            pixel.copy_from_slice(&built[..pixel.len()]);
        }
    }
}
