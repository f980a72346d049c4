//! Conversions between pixels that have a machine word for each channel, such as 16-bit luminance or RGB floats.
//!
//! The type changes first, in one loop over all of a row's components, and then the channels are put in order.

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::component::{Component, Scalar, clamped, with_type};
use super::shuffle::Shuffle;
use super::{Encoding, Layout};
use crate::boundary::Scalar as _;

pub struct Recast {
    from: Scalar,
    to: Scalar,
    clamp: bool,
    shuffle: Shuffle,
    floats: Vec<f32>,
    /// The source's channels in the destination's type.
    retyped: Vec<u8>,
}

impl Recast {
    /// With `clamp`, values are limited to [0, 1].
    pub fn between(source: Layout, destination: Layout, clamp: bool) -> Option<Self> {
        let (Encoding::Scalars(from), Encoding::Scalars(to)) = (source.encoding, destination.encoding) else {
            return None;
        };
        let shuffle = Shuffle::between(Layout { encoding: destination.encoding, ..source }, destination)?;
        let clamp = clamp && !from.is_unsigned() && !to.is_unsigned();
        Some(Self { from, to, clamp, shuffle, floats: Vec::new(), retyped: Vec::new() })
    }

    pub fn apply(&mut self, source: &[u8], destination: &mut [u8]) {
        if self.from == self.to && !self.clamp {
            return self.shuffle.apply(source, destination);
        }
        if self.shuffle.is_copy() {
            return self.retype(source, destination);
        }
        let mut retyped = std::mem::take(&mut self.retyped);
        retyped.resize(source.len() / self.from.bytes() * self.to.bytes(), 0);
        self.retype(source, &mut retyped);
        self.shuffle.apply(&retyped, destination);
        self.retyped = retyped;
    }

    fn retype(&mut self, source: &[u8], destination: &mut [u8]) {
        match (self.from, self.to) {
            (Scalar::U8, Scalar::U16) => return map(source, destination, |value: u8| u16::from(value) * 257),
            // The nearest to a 257th.
            (Scalar::U16, Scalar::U8) => {
                return map(source, destination, |value: u16| {
                    let raised = value.saturating_add(128);
                    ((raised - (raised >> 8)) >> 8) as u8
                });
            }
            _ => self.floats.resize(source.len() / self.from.bytes(), 0.0),
        }
        let floats = &mut self.floats[..];
        match (self.from, bytemuck::try_cast_slice::<_, f16>(source)) {
            (Scalar::F16, Ok(halves)) => halves.convert_to_f32_slice(floats),
            _ => with_type!(self.from, |T| map(source, bytemuck::cast_slice_mut(floats), T::normalized)),
        }
        if self.clamp {
            floats.iter_mut().for_each(|value| *value = clamped(*value, 0.0));
        }
        match (self.to, bytemuck::try_cast_slice_mut::<_, f16>(destination)) {
            (Scalar::F16, Ok(halves)) => {
                floats.iter_mut().for_each(|value| *value = super::component::within_half(*value));
                halves.convert_from_f32_slice(floats);
            }
            _ => with_type!(self.to, |T| map(bytemuck::cast_slice(floats), destination, T::quantize)),
        }
    }
}

/// Converts words at any alignment.
#[inline(always)]
fn map<A: bytemuck::Pod, B: bytemuck::Pod>(source: &[u8], destination: &mut [u8], convert: impl Fn(A) -> B) {
    for (to, from) in destination.chunks_exact_mut(size_of::<B>()).zip(source.chunks_exact(size_of::<A>())) {
        to.copy_from_slice(bytemuck::bytes_of(&convert(bytemuck::pod_read_unaligned(from))));
    }
}
