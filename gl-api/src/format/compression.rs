//! The block-compressed formats, both ways: S3TC, and RGTC with its LATC and 3dc twins.
//! ETC2 and ASTC are only decoded.

use std::ops::Range;

use super::astc::Astc;
use super::blocks::{self, ColorCoding, Texels};
use super::etc::Etc;
use super::{Conversion, Extent, Pixels};
use crate::error::Result;
use crate::slow::SlowPath;

const ALPHA: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Dxt1,
    /// DXT1 whose fourth colour may be transparent.
    Dxt1Alpha,
    Dxt3,
    Dxt5,
    /// One or two channels, each coded by itself.
    Channels {
        count: u8,
        signed: bool,
    },
    Etc(Etc),
    Astc(Astc),
}

impl Compression {
    pub fn block_bytes(self) -> usize {
        match self {
            Self::Dxt1 | Self::Dxt1Alpha | Self::Channels { count: 1, .. } => 8,
            Self::Etc(Etc::Opaque | Etc::Punched | Etc::Channels { count: 1, .. }) => 8,
            _ => 16,
        }
    }

    /// Whether [`Self::encode`] works. No driver compresses to ETC2 or ASTC, which take a search.
    pub fn can_encode(self) -> bool {
        !matches!(self, Self::Etc(_) | Self::Astc(_))
    }

    /// The texels of one block.
    pub fn block_size(self) -> Extent {
        let [width, height] = if let Self::Astc(astc) = self { astc.size } else { [4, 4] };
        [width.into(), height.into(), 1]
    }

    /// The size of an image in blocks.
    pub fn blocks(self, size: Extent) -> Extent {
        std::array::from_fn(|axis| size[axis].div_ceil(self.block_size()[axis]))
    }

    /// Whether a box of an image of `whole` texels splits no block.
    pub fn has_whole_blocks(self, offset: Extent, size: Extent, whole: Extent) -> bool {
        (0..2).all(|axis| {
            let (side, end) = (self.block_size()[axis], offset[axis] + size[axis]);
            offset[axis].is_multiple_of(side) && (end.is_multiple_of(side) || end == whole[axis])
        })
    }

    pub fn image_bytes(self, size: Extent) -> u64 {
        self.blocks(size).iter().fold(self.block_bytes() as u64, |bytes, &count| bytes.saturating_mul(count.into()))
    }

    /// Decodes `blocks` into `texels`, which have a byte for each channel, and four for S3TC. EAC's may be anything.
    pub fn decode(self, blocks: &[u8], mut texels: Pixels<&mut [u8]>) -> Result {
        if let Self::Etc(etc) = self
            && let Some(layout) = etc.wide_layout().filter(|&layout| layout != texels.layout())
        {
            let mut wide = Pixels::zeroed(layout, texels.size())?;
            self.decode(blocks, wide.view_mut())?;
            Conversion::default().run(wide.view(), texels);
            return Ok(());
        }
        let (size, texel_bytes) = (texels.size(), texels.layout().pixel_bytes());
        let (mut decoded, [width, height, _]) = (Vec::new(), self.block_size().map(|side| side as usize));
        for (strip, rows) in blocks.chunks_exact(self.strip_bytes(size)).zip(self.strips(size)) {
            decoded.clear();
            match self {
                Self::Astc(astc) => {
                    strip.as_chunks().0.iter().for_each(|&block| astc.decode(u128::from_le_bytes(block), &mut decoded));
                }
                _ => strip.chunks_exact(self.block_bytes()).for_each(|block| decoded.extend(self.decode_block(block))),
            }
            for (line, index) in rows.enumerate() {
                let line = decoded.chunks_exact(width * height).flat_map(|block| &block[line * width..][..width]);
                texels.write_row(index, &mut Vec::new(), |row| match texel_bytes {
                    4 => row.as_chunks_mut().0.iter_mut().zip(line).for_each(|(to, from)| *to = *from),
                    _ => row
                        .chunks_exact_mut(texel_bytes)
                        .zip(line)
                        .for_each(|(to, from)| to.copy_from_slice(&from[..texel_bytes])),
                });
            }
        }
        Ok(())
    }

    /// The inverse of [`Self::decode`]. Blocks that overhang the image repeat its edge.
    pub fn encode(self, texels: Pixels<&[u8]>, blocks: &mut [u8]) {
        let _timer = SlowPath::Compression.timed();
        let (size, texel_bytes) = (texels.size(), texels.layout().pixel_bytes());
        let mut scratch: [Vec<u8>; 4] = Default::default();
        for (strip, mut rows) in blocks.chunks_exact_mut(self.strip_bytes(size)).zip(self.strips(size)) {
            let last = rows.end - 1;
            let rows = scratch.each_mut().map(|scratch| texels.row(rows.next().unwrap_or(last), scratch));
            for (column, block) in strip.chunks_exact_mut(self.block_bytes()).enumerate() {
                let texel = |index: usize| {
                    let bytes = &rows[index / 4][(4 * column + index % 4).min(size[0] as usize - 1) * texel_bytes..];
                    bytes.first_chunk().copied().unwrap_or_else(|| [bytes[0], bytes[texel_bytes - 1], 0, 0])
                };
                self.encode_block(&std::array::from_fn(texel), block.as_chunks_mut().0);
            }
        }
    }

    /// The rows that each row of blocks covers, counted through all layers.
    fn strips(self, size: Extent) -> impl Iterator<Item = Range<usize>> {
        let ([_, height, depth], side) = (size.map(|length| length as usize), self.block_size()[1] as usize);
        (0..depth).flat_map(move |z| {
            (0..height).step_by(side).map(move |y| z * height + y..z * height + height.min(y + side))
        })
    }

    /// The length of one row of blocks.
    fn strip_bytes(self, size: Extent) -> usize {
        self.blocks(size)[0].max(1) as usize * self.block_bytes()
    }

    fn color_coding(self) -> ColorCoding {
        match self {
            Self::Dxt1 => ColorCoding::OrBlack,
            Self::Dxt1Alpha => ColorCoding::OrTransparent,
            _ => ColorCoding::FourColors,
        }
    }

    fn decode_block(self, block: &[u8]) -> Texels {
        let halves = block.as_chunks().0;
        let mut texels = match self {
            Self::Etc(etc) => return etc.decode(halves),
            Self::Channels { .. } => Texels::default(),
            _ => blocks::decode_colors(halves[halves.len() - 1], self.color_coding()),
        };
        let mut set =
            |channel: usize, values| texels.iter_mut().zip(values).for_each(|(texel, value)| texel[channel] = value);
        match self {
            Self::Dxt1 | Self::Dxt1Alpha | Self::Etc(_) | Self::Astc(_) => {}
            Self::Dxt3 => set(ALPHA, blocks::decode_nibbles(halves[0])),
            Self::Dxt5 => set(ALPHA, blocks::decode_channel(halves[0], false)),
            Self::Channels { signed, .. } => {
                (0..).zip(halves).for_each(|(channel, &half)| set(channel, blocks::decode_channel(half, signed)));
            }
        }
        texels
    }

    fn encode_block(self, texels: &Texels, halves: &mut [[u8; 8]]) {
        let channel = |channel: usize| texels.map(|texel| texel[channel]);
        for (index, half) in halves.iter_mut().enumerate() {
            *half = match (self, index) {
                (Self::Channels { signed, .. }, _) => blocks::encode_channel(channel(index), signed),
                (Self::Dxt3, 0) => blocks::encode_nibbles(channel(ALPHA)),
                (Self::Dxt5, 0) => blocks::encode_channel(channel(ALPHA), false),
                _ => blocks::encode_colors(texels, self.color_coding()),
            };
        }
    }
}
