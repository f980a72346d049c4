//! Moves pixels from one layout to another by the shortest way that gives GL's result.

use super::recast::Recast;
use super::shuffle::{Expansion, Lookup, Shuffle};
use super::{Channel, Content, Encoding, Layout, Pixels, Transfer};
use crate::slow::SlowPath;

/// Starting a row costs as much as copying hundreds of pixels, so an image of up to this many is taken as one row.
const MAX_JOINED: u32 = 128 * 128;

/// What happens to pixels between being decoded and being encoded.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conversion<'a> {
    /// Colour indices need this: they have no colour without the maps.
    pub transfer: Option<Transfer<'a>>,
    /// Whether colours and depths are clamped to [0, 1] even where the destination could hold more.
    pub clamp: bool,
    /// Whether luminance is the sum of red, green and blue, as `glReadPixels` has it, rather than red alone.
    pub sum_luminance: bool,
}

impl Conversion<'_> {
    /// Writes what `source` and `destination`, of equal size, have in common: colour, or depth, stencil or both.
    pub fn run(&self, source: Pixels<&[u8]>, destination: Pixels<&mut [u8]>) {
        let count = source.size().into_iter().try_fold(1, u32::checked_mul).filter(|&count| count <= MAX_JOINED);
        match count.filter(|_| source.is_continuous() && destination.is_continuous()) {
            Some(count) => self.run_by_rows(source.joined(count), destination.joined(count)),
            None => self.run_by_rows(source, destination),
        }
    }

    fn run_by_rows(&self, source: Pixels<&[u8]>, mut destination: Pixels<&mut [u8]>) {
        let (from, to) = (source.layout(), destination.layout());
        let width = source.size()[0] as usize;
        let mut rows = |convert: &mut dyn FnMut(&[u8], &mut [u8])| {
            let (mut read, mut written) = (Vec::new(), Vec::new());
            for index in 0..source.row_count() {
                destination.write_row(index, &mut written, |row| convert(source.row(index, &mut read), row));
            }
        };
        if self.is_copy(from, to) {
            return rows(&mut |source, destination| destination.copy_from_slice(source));
        }
        if to.content == Content::ColorIndex {
            return rows(&mut self.indices(from, to, width));
        }
        // Pixel transfer and clamping pass integers by, and no command converts between them and other colours.
        if from.content.is_integer() || to.content.is_integer() {
            debug_assert_eq!(from.content.is_integer(), to.content.is_integer());
            let mut colors = vec![[0; 4]; width];
            return rows(&mut |source, destination| {
                from.decode_integers(source, &mut colors);
                to.encode_integers(&colors, destination);
            });
        }
        if !self.changes(from.content) && !self.sums_luminance(to) {
            if let Some(mut recast) = Recast::between(from, to, self.clamp) {
                return rows(&mut |source, destination| recast.apply(source, destination));
            }
            if let Some(shuffle) = Shuffle::between(from, to) {
                return rows(&mut |source, destination| shuffle.apply(source, destination));
            }
            if let Some(expansion) = Expansion::between(from, to) {
                return rows(&mut |source, destination| expansion.apply(source, destination));
            }
        }
        if let Some(transfer) = self.transfer
            && !self.sums_luminance(to)
            && width * source.row_count() > Lookup::COST
            && let Some(mut lookup) = Lookup::between(from, to, |color| transfer.color(color))
        {
            return rows(&mut |source, destination| lookup.apply(source, destination));
        }
        if from.content.is_color() {
            let _timer = SlowPath::PixelConversion.timed();
            rows(&mut self.colors(from, to, width));
        }
        if from.content.has_depth() && to.content.has_depth() {
            rows(&mut self.depths(from, to, width));
        }
        if from.content.has_stencil() && to.content.has_stencil() {
            rows(&mut self.indices(from, to, width));
        }
    }

    fn changes(&self, content: Content) -> bool {
        self.transfer.is_some_and(|transfer| transfer.changes(content))
    }

    fn is_copy(&self, from: Layout, to: Layout) -> bool {
        let within_unit_range = match from.encoding {
            Encoding::Scalars(scalar) => scalar.is_unsigned(),
            encoding => matches!(encoding, Encoding::Packed(_) | Encoding::Depth24),
        };
        from == to && !self.changes(from.content) && (within_unit_range || from.content.is_integer() || !self.clamp)
    }

    fn sums_luminance(&self, to: Layout) -> bool {
        self.sum_luminance && to.content.channels().contains(&Channel::Luminance)
    }

    fn colors(&self, from: Layout, to: Layout, width: usize) -> impl FnMut(&[u8], &mut [u8]) {
        let (mut colors, mut indices) = (vec![[0.0; 4]; width], Vec::new());
        let transfer = self.transfer.filter(|_| self.changes(from.content));
        let (clamp, sum) = (self.clamp, self.sums_luminance(to));
        let limit = move |value: f32| if clamp { value.clamp(0.0, 1.0) } else { value };
        move |source, destination| {
            match transfer {
                Some(transfer) if from.content == Content::ColorIndex => {
                    indices.resize(width, 0);
                    from.decode_indices(source, &mut indices);
                    colors.iter_mut().zip(&indices).for_each(|(color, &index)| *color = transfer.color_of_index(index));
                }
                Some(transfer) => {
                    from.decode_colors(source, &mut colors);
                    colors.iter_mut().for_each(|color| *color = transfer.color(*color));
                }
                None => from.decode_colors(source, &mut colors),
            }
            if clamp {
                colors.as_flattened_mut().iter_mut().for_each(|value| *value = limit(*value));
            }
            if sum {
                colors.iter_mut().for_each(|color| color[0] = limit(color[0] + color[1] + color[2]));
            }
            to.encode_colors(&colors, destination);
        }
    }

    fn depths(&self, from: Layout, to: Layout, width: usize) -> impl FnMut(&[u8], &mut [u8]) {
        let mut depths = vec![0.0; width];
        move |source, destination| {
            from.decode_depths(source, &mut depths);
            if let Some(transfer) = self.transfer.filter(|transfer| transfer.changes(Content::Depth)) {
                depths.iter_mut().for_each(|depth| *depth = transfer.depth(*depth));
            }
            if self.clamp {
                depths.iter_mut().for_each(|depth| *depth = depth.clamp(0.0, 1.0));
            }
            to.encode_depths(&depths, destination);
        }
    }

    /// Stencil indices, or colour indices that stay so.
    fn indices(&self, from: Layout, to: Layout, width: usize) -> impl FnMut(&[u8], &mut [u8]) {
        let mut indices = vec![0; width];
        move |source, destination| {
            from.decode_indices(source, &mut indices);
            if let Some(transfer) = self.transfer {
                let apply = if to.content == Content::ColorIndex { Transfer::index } else { Transfer::stencil };
                indices.iter_mut().for_each(|index| *index = apply(&transfer, *index));
            }
            to.encode_indices(&indices, destination);
        }
    }
}
