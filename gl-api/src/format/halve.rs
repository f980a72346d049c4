//! A box filter for images of bytes.

use super::Pixels;
use crate::error::Result;

impl Pixels<&[u8]> {
    /// The next mipmap level of a flat image that [has byte channels](super::Layout::has_byte_channels).
    pub fn halve(&self) -> Result<Pixels<Vec<u8>>> {
        let [width, height, _] = self.size();
        let mut halved = Pixels::zeroed(self.layout(), [(width / 2).max(1), (height / 2).max(1), 1])?;
        let (mut lower, mut upper, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        let add_across =
            [add_across::<1>, add_across::<2>, add_across::<3>, add_across::<4>][self.layout().pixel_bytes() - 1];
        for y in 0..halved.row_count() {
            let rows =
                self.row(2 * y, &mut lower).iter().zip(self.row((2 * y + 1).min(height as usize - 1), &mut upper));
            sums.clear();
            sums.extend(rows.map(|(&lower, &upper)| u16::from(lower) + u16::from(upper)));
            if width == 1 {
                sums.extend_from_within(..);
            }
            halved.write_row(y, &mut Vec::new(), |row| add_across(&sums, row));
        }
        Ok(halved)
    }
}

/// Averages neighbours in `sums`, each of which is the sum of two rows.
fn add_across<const CHANNELS: usize>(sums: &[u16], row: &mut [u8]) {
    let pairs = sums.as_chunks::<CHANNELS>().0.as_chunks::<2>().0;
    for (pixel, [left, right]) in row.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(pairs) {
        for channel in 0..CHANNELS {
            pixel[channel] = ((left[channel] + right[channel] + 2) / 4) as u8;
        }
    }
}
