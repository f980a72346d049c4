//! ASTC's sequences of bounded integers, and what they stand for as weights and as colours.
//!
//! A range has 1, 3 or 5 times a power of two values. Each value's low bits are kept as they are. The *digits* above
//! them, in base 3 or 5, are packed five or three to a group, and the group's bits are spread between the values.

use arrayvec::ArrayVec;

/// Reads fields from the lowest bit on, and zeros after the last.
pub struct Bits(pub u128);

impl Bits {
    pub fn take(&mut self, count: u32) -> u32 {
        let field = self.0 as u32 & ((1 << count) - 1);
        self.0 >>= count;
        field
    }
}

#[derive(Clone, Copy)]
pub struct Range {
    base: u32,
    bits: u32,
}

/// The most values in a sequence, rounded up to whole groups.
pub type Sequence = ArrayVec<u8, 66>;

impl Range {
    /// The ranges of 2, 3, 4, 5, 6, 8, 10, 12, 16 and so on to 256 values.
    pub fn numbered(number: u32) -> Self {
        let (base, bits) = match number % 3 {
            _ if number == 0 => (1, 1),
            0 => (5, number / 3 - 1),
            1 => (3, number / 3),
            _ => (1, number / 3 + 2),
        };
        Self { base, bits }
    }

    /// The widest range of colours in which `count` values fit in `room` bits.
    pub fn widest(count: u32, room: u32) -> Option<Self> {
        (4..=20).rev().map(Self::numbered).find(|range| range.length(count) <= room)
    }

    /// The bits that `count` values take.
    pub fn length(self, count: u32) -> u32 {
        count * self.bits
            + match self.base {
                3 => (8 * count).div_ceil(5),
                5 => (7 * count).div_ceil(3),
                _ => 0,
            }
    }

    /// Gives `meaning` the digit and the low bits of each value at the start of `stream`.
    fn decode(self, stream: u128, count: u32, meaning: impl Fn(u32, u32) -> u32) -> Sequence {
        let mut stream = Bits(stream & ((1 << self.length(count)) - 1));
        let shares: &[u32] = match self.base {
            3 => &[2, 2, 1, 2, 1],
            5 => &[3, 2, 2],
            _ => &[0],
        };
        let mut values = Sequence::new();
        while values.len() < count as usize {
            let (mut lows, mut group, mut filled) = ([0; 5], 0, 0);
            for (low, &share) in lows.iter_mut().zip(shares) {
                *low = stream.take(self.bits);
                group |= stream.take(share) << filled;
                filled += share;
            }
            let digits = if self.base == 3 { trits(group) } else { quints(group) };
            values.extend((0..shares.len()).map(|at| meaning(digits[at], lows[at]) as u8));
        }
        values
    }

    /// From 0 to 255.
    pub fn colors(self, stream: u128, count: u32) -> Sequence {
        const TRITS: [Spread; 6] = [
            (204, b"........."),
            (93, b"b...b.bb."),
            (44, b"cb...cbcb"),
            (22, b"dcb...dcb"),
            (11, b"edcb...ed"),
            (5, b"fedcb...f"),
        ];
        const QUINTS: [Spread; 5] =
            [(113, b"........."), (54, b"b....bb.."), (26, b"cb....cbc"), (13, b"dcb....dc"), (6, b"edcb....e")];
        self.decode(stream, count, |digit, low| match self.base {
            3 => spread(TRITS[self.bits as usize - 1], digit, low),
            5 => spread(QUINTS[self.bits as usize - 1], digit, low),
            _ => repeated(low, self.bits, 8),
        })
    }

    /// From 0 to 64.
    pub fn weights(self, stream: u128, count: u32) -> Sequence {
        const TRITS: [Spread; 3] = [(50, b"......."), (23, b"b...b.b"), (11, b"cb...cb")];
        const QUINTS: [Spread; 2] = [(28, b"......."), (13, b"b....b.")];
        self.decode(stream, count, |digit, low| {
            let weight = match (self.base, self.bits) {
                (1, _) => repeated(low, self.bits, 6),
                (_, 0) => return digit * 64 / (self.base - 1),
                (3, _) => spread(TRITS[self.bits as usize - 1], digit, low),
                _ => spread(QUINTS[self.bits as usize - 1], digit, low),
            };
            weight + u32::from(weight > 32)
        })
    }
}

/// What a digit is worth, and where the low bits go, with `b` for bit 1. Bit 0 mirrors the value.
type Spread = (u32, &'static [u8]);

fn spread((step, places): Spread, digit: u32, low: u32) -> u32 {
    let placed =
        places.iter().fold(0, |all, &place| all << 1 | if place == b'.' { 0 } else { low >> (place - b'a') & 1 });
    let mirror = (low & 1) * ((1 << places.len()) - 1);
    mirror & 1 << (places.len() - 2) | ((digit * step + placed) ^ mirror) >> 2
}

fn repeated(value: u32, bits: u32, width: u32) -> u32 {
    let copies = width.div_ceil(bits);
    (0..copies).fold(0, |all, _| all << bits | value) >> (copies * bits - width)
}

fn trits(group: u32) -> [u32; 5] {
    let (rest, fourth, fifth) = match (group >> 2 & 7, group >> 5 & 3) {
        (7, _) => (group >> 5 << 2 | group & 3, 2, 2),
        (_, 3) => (group & 31, group >> 7, 2),
        (_, fourth) => (group & 31, fourth, group >> 7),
    };
    match (rest & 3, rest >> 2 & 3) {
        (3, middle) => [middle.min(2), rest >> 4, 2, fourth, fifth],
        (low, 3) => [low, 2, 2, fourth, fifth],
        (low, middle) => [low, middle, rest >> 4, fourth, fifth],
    }
}

fn quints(group: u32) -> [u32; 5] {
    let (middle, top) = (group >> 3 & 3, group >> 5);
    let (low, third) = match (group & 7, top) {
        (6, 0) => return [4, 4, middle, 0, 0],
        (7, 0) => return [4, 4, 4, 0, 0],
        (6.., _) => ((top ^ 3) << 1 | group & 1, 4),
        (low, _) => (low, top),
    };
    if low == 5 { [middle, 4, third, 0, 0] } else { [low, middle, third, 0, 0] }
}
