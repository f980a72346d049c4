//! Decodes the blocks of ETC2 and EAC (OpenGL 4.3, appendix C.1). A block is a big-endian word, and runs by columns.

use super::blocks::Texels;
use super::{Channel, Content, Encoding, Layout, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Etc {
    Opaque,
    /// Colours of which any may be transparent black.
    Punched,
    /// A block of alpha, and then one of colours.
    Alpha,
    /// One or two channels of eleven bits.
    Channels {
        count: u8,
        signed: bool,
    },
}

/// By table, the small and the large step from a base colour.
const STEPS: [[i32; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
/// How far the painted colours of the T and H modes lie from their base.
const DISTANCES: [i32; 8] = [3, 6, 11, 16, 23, 32, 41, 64];
/// By table, the four steps of a channel upwards. Each step downwards is one longer.
const CHANNEL_STEPS: [[i32; 4]; 16] = [
    [2, 5, 8, 14],
    [2, 6, 9, 12],
    [1, 4, 7, 12],
    [1, 3, 5, 12],
    [2, 5, 7, 11],
    [2, 6, 8, 10],
    [3, 6, 7, 10],
    [2, 4, 7, 10],
    [1, 5, 7, 9],
    [1, 4, 7, 9],
    [1, 3, 7, 9],
    [1, 4, 6, 9],
    [2, 3, 6, 9],
    [0, 1, 2, 9],
    [3, 5, 7, 8],
    [2, 4, 6, 8],
];

type Rgb = [i32; 3];

impl Etc {
    /// The layout of decoded texels, if their channels are wider than a byte.
    pub(super) fn wide_layout(self) -> Option<Layout> {
        let Self::Channels { count, signed } = self else { return None };
        let content = Content::Color(&[Channel::Red, Channel::Green][..count.into()]);
        Some(Layout { content, encoding: Encoding::Scalars(if signed { Scalar::I16 } else { Scalar::U16 }) })
    }

    /// Each texel is RGBA, or the start of it is in the [wide layout](Self::wide_layout).
    pub(super) fn decode(self, halves: &[[u8; 8]]) -> Texels {
        let [first, last] = [halves[0], halves[halves.len() - 1]].map(|half| Block(u64::from_be_bytes(half)));
        let by_columns = match self {
            Self::Opaque | Self::Punched => first.colors(self == Self::Punched),
            Self::Alpha => {
                let mut texels = last.colors(false);
                (0..).zip(&mut texels).for_each(|(at, texel)| texel[3] = first.alpha(at));
                texels
            }
            Self::Channels { signed, .. } => {
                std::array::from_fn(|at| bytemuck::cast([first, last].map(|block| block.wide(at as u32, signed))))
            }
        };
        std::array::from_fn(|at| by_columns[at % 4 * 4 + at / 4])
    }
}

#[derive(Clone, Copy)]
struct Block(u64);

impl Block {
    /// The field of `count` bits whose lowest is `low`.
    fn bits(self, low: u32, count: u32) -> i32 {
        (self.0 >> low & ((1 << count) - 1)) as i32
    }

    /// A channel that lies in several fields, most significant first, widened to eight bits.
    fn channel(self, fields: &[(u32, u32)]) -> i32 {
        let join = |(value, width), &(low, count)| (value << count | self.bits(low, count), width + count);
        let (value, width) = fields.iter().fold((0, 0), join);
        widened(value, width)
    }

    fn colors(self, is_punched: bool) -> Texels {
        let flag = self.bits(33, 1) == 1;
        if !flag && !is_punched {
            return self.halves([60, 56].map(|red| [0, 8, 16].map(|gap| self.channel(&[(red - gap, 4)]))), false);
        }
        let first = [59, 51, 43].map(|low| self.bits(low, 5));
        let second: Rgb = std::array::from_fn(|at| first[at] + (self.bits(56 - 8 * at as u32, 3) ^ 4) - 4);
        // A difference that overflows selects one of the modes that ETC2 added.
        match second.iter().position(|channel| !(0..32).contains(channel)) {
            None => self.halves([first, second].map(|base| base.map(|channel| widened(channel, 5))), !flag),
            Some(0) => self.painted(!flag, |_| self.t_palette()),
            Some(1) => self.painted(!flag, |_| self.h_palette()),
            Some(_) => self.planar(),
        }
    }

    fn halves(self, bases: [Rgb; 2], has_holes: bool) -> Texels {
        let palettes = [0, 1].map(|half| {
            let [small, large] = STEPS[self.bits(37 - 3 * half as u32, 3) as usize];
            [if has_holes { 0 } else { small }, large, -small, -large].map(|step| moved(bases[half], step))
        });
        let is_flipped = self.bits(32, 1) == 1;
        self.painted(has_holes, |at| palettes[if is_flipped { at % 4 / 2 } else { at / 8 }])
    }

    fn t_palette(self) -> [Rgb; 4] {
        let lone = [self.channel(&[(59, 2), (56, 2)]), self.channel(&[(52, 4)]), self.channel(&[(48, 4)])];
        let base = [44, 40, 36].map(|low| self.channel(&[(low, 4)]));
        let distance = DISTANCES[(self.bits(34, 2) << 1 | self.bits(32, 1)) as usize];
        [lone, moved(base, distance), base, moved(base, -distance)]
    }

    fn h_palette(self) -> [Rgb; 4] {
        let first = [self.channel(&[(59, 4)]), self.channel(&[(56, 3), (52, 1)]), self.channel(&[(51, 1), (47, 3)])];
        let second = [43, 39, 35].map(|low| self.channel(&[(low, 4)]));
        let distance =
            DISTANCES[(self.bits(34, 1) << 2 | self.bits(32, 1) << 1) as usize | usize::from(first >= second)];
        [moved(first, distance), moved(first, -distance), moved(second, distance), moved(second, -distance)]
    }

    fn painted(self, has_holes: bool, palette_at: impl Fn(usize) -> [Rgb; 4]) -> Texels {
        std::array::from_fn(|at| match self.bits(16 + at as u32, 1) << 1 | self.bits(at as u32, 1) {
            2 if has_holes => [0; 4],
            code => opaque(palette_at(at)[code as usize]),
        })
    }

    fn planar(self) -> Texels {
        let origin =
            [self.channel(&[(57, 6)]), self.channel(&[(56, 1), (49, 6)]), self.channel(&[(48, 1), (43, 2), (39, 3)])];
        let across = [self.channel(&[(34, 5), (32, 1)]), self.channel(&[(25, 7)]), self.channel(&[(19, 6)])];
        let down = [(13, 6), (6, 7), (0, 6)].map(|field| self.channel(&[field]));
        std::array::from_fn(|at| {
            let (x, y) = (at as i32 / 4, at as i32 % 4);
            opaque(
                [0, 1, 2]
                    .map(|it| (x * (across[it] - origin[it]) + y * (down[it] - origin[it]) + 4 * origin[it] + 2) >> 2),
            )
        })
    }

    fn channel_step(self, at: u32) -> i32 {
        let code = self.bits(45 - 3 * at, 3) as usize;
        let step = CHANNEL_STEPS[self.bits(48, 4) as usize][code % 4];
        if code < 4 { -1 - step } else { step }
    }

    fn alpha(self, at: u32) -> u8 {
        (self.bits(56, 8) + self.bits(52, 4) * self.channel_step(at)).clamp(0, 255) as u8
    }

    /// Eleven bits, widened to sixteen.
    fn wide(self, at: u32, signed: bool) -> u16 {
        let step = (8 * self.bits(52, 4)).max(1) * self.channel_step(at);
        if signed {
            let value = (8 * i32::from(self.bits(56, 8) as i8).max(-127) + step).clamp(-1023, 1023);
            (value.signum() * (value.abs() << 5 | value.abs() >> 5)) as u16
        } else {
            let value = (8 * self.bits(56, 8) + 4 + step).clamp(0, 2047);
            (value << 5 | value >> 6) as u16
        }
    }
}

fn widened(value: i32, width: u32) -> i32 {
    value << (8 - width) | value >> (2 * width - 8)
}

fn moved(color: Rgb, step: i32) -> Rgb {
    color.map(|channel| channel + step)
}

fn opaque([red, green, blue]: Rgb) -> [u8; 4] {
    [red, green, blue, 255].map(|channel| channel.clamp(0, 255) as u8)
}
