//! Decodes the blocks of ASTC's LDR profile (Khronos Data Format Specification, "ASTC Compressed Texture Image Formats").
//!
//! A block has up to four *partitions*, each with two colours, and a coarse grid of weights that mix them. The colours
//! are read from the low end of its 128 bits, and the weights backwards from the high end.

mod sequence;

use arrayvec::ArrayVec;
use sequence::{Bits, Range, Sequence};

/// What a block that breaks the rules, or needs the HDR profile, decodes to.
const ERROR_COLOR: [u8; 4] = [255, 0, 255, 255];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Astc {
    /// The width and height of a block.
    pub size: [u8; 2],
    pub is_srgb: bool,
}

type Endpoints = [[i32; 4]; 2];

struct Grid {
    size: [u32; 2],
    range: Range,
    /// With two, one channel has weights of its own.
    planes: u32,
}

impl Astc {
    /// Appends the texels of a block, by rows.
    pub(super) fn decode(self, block: u128, texels: &mut Vec<[u8; 4]>) {
        let end = texels.len() + usize::from(self.size[0]) * usize::from(self.size[1]);
        let flat = if block & 0x1ff == 0x1fc { flat_color(block) } else { self.mix(block, texels).and(None) };
        texels.resize(end, flat.unwrap_or(ERROR_COLOR));
    }

    /// Appends nothing for an invalid block.
    fn mix(self, block: u128, texels: &mut Vec<[u8; 4]>) -> Option<()> {
        let (mut low, [width, height]) = (Bits(block), self.size.map(u32::from));
        let grid = Grid::of_mode(low.take(11)).filter(|grid| grid.size[0] <= width && grid.size[1] <= height)?;
        let count = Some(grid.size[0] * grid.size[1] * grid.planes).filter(|&count| count <= 64)?;
        let mut end = 128 - Some(grid.range.length(count)).filter(|length| (24..=96).contains(length))?;
        let mut take_from_end = |count| {
            end -= count;
            Bits(block >> end).take(count)
        };
        let partitions = Some(low.take(2) + 1).filter(|&partitions| partitions < 4 || grid.planes == 1)?;
        let (start, seed, least_class) = if partitions == 1 { (17, 0, 0) } else { (29, low.take(10), low.take(2)) };
        let fields = low.take(4) | if least_class == 0 { 0 } else { take_from_end(3 * partitions - 4) << 4 };
        let modes = (0..partitions).map(|at| match least_class {
            0 => fields,
            _ => (least_class - 1 + (fields >> at & 1)) << 2 | fields >> (partitions + 2 * at) & 3,
        });
        let lone_channel = (grid.planes == 2).then(|| take_from_end(2) as usize);

        let length = |mode: u32| 2 * (mode / 4 + 1);
        let total = Some(modes.clone().map(length).sum()).filter(|&total| total <= 18)?;
        let mut values = Range::widest(total, end.checked_sub(start)?)?.colors(low.0, total).into_iter().map(i32::from);
        let mut read =
            |mode| std::array::from_fn(|at| if at < length(mode) as usize { values.next().unwrap_or(0) } else { 0 });
        let colors: ArrayVec<_, 4> = modes.map(|mode| endpoints(mode, read(mode))).collect();

        let (weights, pattern) = (grid.range.weights(block.reverse_bits(), count), Pattern::new(seed, partitions));
        let scale = if width * height < 31 { 2 } else { 1 };
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let [usual, lone] = grid.weights_at(&weights, [x, y], [width, height]);
            texels.push(colors[pattern.partition(scale * x, scale * y)].map_or(ERROR_COLOR, |[first, second]| {
                std::array::from_fn(|at| {
                    self.between(first[at], second[at], if lone_channel == Some(at) { lone } else { usual })
                })
            }));
        }
        Some(())
    }

    fn between(self, first: i32, second: i32, weight: i32) -> u8 {
        let [first, second] = [first, second].map(|value| value << 8 | if self.is_srgb { 0x80 } else { value });
        ((first * (64 - weight) + second * weight + 32) >> 14) as u8
    }
}

/// The one colour of a "void-extent" block.
fn flat_color(block: u128) -> Option<[u8; 4]> {
    let mut bits = Bits(block >> 9);
    let (is_ldr, extent) = (bits.take(3) == 0b110, [(); 4].map(|()| bits.take(13)));
    let is_valid = extent == [0x1fff; 4] || (extent[0] < extent[1] && extent[2] < extent[3]);
    (is_ldr && is_valid).then(|| [(); 4].map(|()| (bits.take(16) >> 8) as u8))
}

impl Grid {
    fn of_mode(mode: u32) -> Option<Self> {
        let (low, middle, a, b, mut top) = (mode & 3, mode >> 2 & 3, mode >> 5 & 3, mode >> 7 & 3, mode >> 9);
        let size = match (low, middle, b) {
            (0, 0, _) => return None,
            (0, _, 0) => [12, a + 2],
            (0, _, 1) => [a + 2, 12],
            (0, _, 2) => [a + 6, std::mem::take(&mut top) + 6],
            (0, ..) => *[[6, 10], [10, 6]].get(a as usize)?,
            (_, 0, _) => [b + 4, a + 2],
            (_, 1, _) => [b + 8, a + 2],
            (_, 2, _) => [a + 2, b + 8],
            (.., 0 | 1) => [a + 2, b + 6],
            _ => [b, a + 2],
        };
        let precision = if low == 0 { middle } else { low } << 1 | mode >> 4 & 1;
        Some(Self { size, range: Range::numbered(precision - 2 + 6 * (top & 1)), planes: 1 + top / 2 })
    }

    /// Each plane's weight for a texel, from the four points of the grid around it.
    fn weights_at(&self, weights: &Sequence, texel: [u32; 2], block: [u32; 2]) -> [i32; 2] {
        let [x, y] = [0, 1].map(|axis| {
            let step = (1024 + block[axis] / 2) / (block[axis] - 1);
            (step * texel[axis] * (self.size[axis] - 1) + 32) >> 6
        });
        let (first, across, down) = (x / 16 + y / 16 * self.size[0], x % 16, y % 16);
        let both = (across * down + 8) >> 4;
        let shares =
            [(0, 16 + both - across - down), (1, across - both), (self.size[0], down - both), (self.size[0] + 1, both)];
        [0, self.planes - 1].map(|plane| {
            let at = |offset: u32| weights.get(((first + offset) * self.planes + plane) as usize).copied().unwrap_or(0);
            (shares.iter().map(|&(offset, share)| u32::from(at(offset)) * share).sum::<u32>() as i32 + 8) >> 4
        })
    }
}

/// Which partition each texel is in: the one whose ramp, of a slope and start that the seed gives, is highest there.
struct Pattern(ArrayVec<[u32; 3], 4>);

impl Pattern {
    fn new(seed: u32, partitions: u32) -> Self {
        let mut hash = seed + 1024 * (partitions - 1);
        hash = (hash ^ hash >> 15).wrapping_mul(0xeede_0891);
        hash = (hash ^ hash >> 5).wrapping_mul(0x1_0001);
        hash ^= hash >> 7;
        hash ^= hash >> 3;
        hash ^= hash << 6;
        hash ^= hash >> 17;
        let mut shifts = [if partitions == 3 { 6 } else { 5 }, if seed & 2 == 0 { 5 } else { 4 }];
        shifts.rotate_left(seed as usize & 1);
        let ramp = |at: u32| {
            let [across, down] = [0, 1].map(|axis| (hash >> (8 * at + 4 * axis) & 15).pow(2) >> shifts[axis as usize]);
            [across, down, hash >> (14 - 4 * at)]
        };
        Self((0..partitions).map(ramp).collect())
    }

    fn partition(&self, x: u32, y: u32) -> usize {
        let heights = self.0.iter().map(|[across, down, start]| (across * x + down * y + start) & 63);
        heights.enumerate().rev().max_by_key(|&(_, height)| height).map_or(0, |(at, _)| at)
    }
}

/// The two colours of a partition, unless its mode is one of the HDR profile's.
fn endpoints(mode: u32, values: [i32; 8]) -> Option<Endpoints> {
    let direct = [0, 1].map(|end| [0, 2, 4, 6].map(|at| values[at + end]));
    // The second of each pair gives its top bit to the first, and the rest of it is a signed difference.
    let base: [i32; 4] = std::array::from_fn(|at| direct[0][at] >> 1 | direct[1][at] & 0x80);
    let moved = [base, std::array::from_fn(|at| base[at] + ((direct[1][at] >> 1 & 63) ^ 32) - 32)];
    let grey = |[luminance, alpha, ..]: [i32; 4]| [luminance, luminance, luminance, alpha];
    let [red, green, blue, scale, first_alpha, second_alpha, ..] = values;
    let ends = match mode {
        0 | 4 => direct.map(grey),
        1 => {
            let first = values[0] >> 2 | values[1] & 0xc0;
            [[first; 4], [first + (values[1] & 63); 4]]
        }
        5 => moved.map(grey),
        6 | 10 => [
            [(red * scale) >> 8, (green * scale) >> 8, (blue * scale) >> 8, first_alpha],
            [red, green, blue, second_alpha],
        ],
        8 | 12 => in_order(direct),
        9 | 13 => in_order(moved),
        _ => return None,
    };
    let has_alpha = matches!(mode, 4 | 5 | 10..);
    Some(ends.map(|[red, green, blue, alpha]| {
        [red, green, blue, if has_alpha { alpha } else { 255 }].map(|channel| channel.clamp(0, 255))
    }))
}

/// Colours that come brighter first have had red and green stretched away from blue, for precision near grey.
fn in_order([first, second]: Endpoints) -> Endpoints {
    if second[..3].iter().sum::<i32>() >= first[..3].iter().sum() {
        return [first, second];
    }
    [second, first].map(|[red, green, blue, alpha]| [(red + blue) >> 1, (green + blue) >> 1, blue, alpha])
}
