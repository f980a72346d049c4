//! A box of pixels in host memory, and the pixel store modes that locate one in client memory.

use std::ops::Range;

use super::{Encoding, Layout};
use crate::error::{Error, Result};
use crate::{fallible, gl};

/// Width, height and depth in pixels.
pub type Extent = [u32; 3];

/// One direction of the state that `glPixelStore` sets. Counts are never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelStore {
    pub swap_bytes: bool,
    pub lsb_first: bool,
    pub row_length: u32,
    pub image_height: u32,
    pub skip_pixels: u32,
    pub skip_rows: u32,
    pub skip_images: u32,
    pub alignment: u32,
}

impl Default for PixelStore {
    fn default() -> Self {
        Self { alignment: 4, ..Self::TIGHT }
    }
}

impl PixelStore {
    const TIGHT: Self = Self {
        swap_bytes: false,
        lsb_first: false,
        row_length: 0,
        image_height: 0,
        skip_pixels: 0,
        skip_rows: 0,
        skip_images: 0,
        alignment: 1,
    };

    /// Whether a mode's name is one of the `GL_PACK_` ones.
    pub fn is_for_packing(name: u32) -> bool {
        matches!(name, gl::PACK_SWAP_BYTES..=gl::PACK_ALIGNMENT | gl::PACK_SKIP_IMAGES | gl::PACK_IMAGE_HEIGHT)
    }

    /// The modes that apply to an image of one or two dimensions.
    pub fn planar(self) -> Self {
        Self { image_height: 0, skip_images: 0, ..self }
    }

    /// Finds the pixels of an image relative to the client's pointer, or nothing if an address overflows.
    pub fn locate(&self, layout: Layout, size: Extent) -> Option<Placement> {
        let or = |length: u32, default: u32| u128::from(if length == 0 { default } else { length });
        let bits = if layout.encoding == Encoding::Bitmap { 1 } else { layout.pixel_bytes() as u128 * 8 };
        let row_stride = (or(self.row_length, size[0]) * bits).div_ceil(8).next_multiple_of(self.alignment.into());
        let image_stride = row_stride * or(self.image_height, size[1]);
        let first_bit = u128::from(self.skip_pixels) * bits;
        let start =
            u128::from(self.skip_images) * image_stride + u128::from(self.skip_rows) * row_stride + first_bit / 8;
        let span = match size.map(u128::from) {
            [0, _, _] | [_, 0, _] | [_, _, 0] => 0..0,
            [width, height, depth] => {
                let last_row = start + (depth - 1) * image_stride + (height - 1) * row_stride;
                start..last_row + (first_bit % 8 + width * bits).div_ceil(8)
            }
        };
        let address = |bytes: u128| isize::try_from(bytes).ok().map(|bytes| bytes as usize);
        let shape = Shape {
            layout,
            size,
            row_stride: address(row_stride)?,
            image_stride: address(image_stride)?,
            first_bit: (first_bit % 8) as usize,
            lsb_first: self.lsb_first,
            swap_bytes: self.swap_bytes && layout.word_bytes() > 1,
        };
        Some(Placement { shape, span: address(span.start)?..address(span.end)? })
    }
}

/// Where an image lies relative to a client's pointer.
#[derive(Clone, Debug)]
pub struct Placement {
    shape: Shape,
    /// From the image's first byte to just past its last.
    pub span: Range<usize>,
}

impl Placement {
    /// The image, given the bytes of its span.
    pub fn over<B>(&self, bytes: B) -> Pixels<B> {
        Pixels { bytes, start: 0, shape: self.shape }
    }
}

#[derive(Clone, Copy, Debug)]
struct Shape {
    layout: Layout,
    size: Extent,
    row_stride: usize,
    image_stride: usize,
    /// Where a bitmap's rows start within their first byte.
    first_bit: usize,
    lsb_first: bool,
    swap_bytes: bool,
}

impl Shape {
    fn is_bitmap(&self) -> bool {
        self.layout.encoding == Encoding::Bitmap
    }

    /// The byte and the mask of each pixel in a row of a bitmap.
    fn bits(&self) -> impl Iterator<Item = (usize, u8)> {
        let lsb_first = self.lsb_first;
        (self.first_bit..self.first_bit + self.size[0] as usize)
            .map(move |bit| (bit / 8, if lsb_first { 1 << (bit % 8) } else { 0x80 >> (bit % 8) }))
    }

    fn swap(&self, row: &mut [u8]) {
        match self.layout.word_bytes() {
            2 => row.as_chunks_mut().0.iter_mut().for_each(|word| *word = u16::from_be_bytes(*word).to_le_bytes()),
            _ => row.as_chunks_mut().0.iter_mut().for_each(|word| *word = u32::from_be_bytes(*word).to_le_bytes()),
        }
    }
}

/// A box of pixels in the bytes `B`. Rows run upwards, as everywhere in GL.
#[derive(Clone, Copy, Debug)]
pub struct Pixels<B> {
    bytes: B,
    start: usize,
    shape: Shape,
}

impl<B> Pixels<B> {
    /// Pixels with no gaps between them.
    pub fn tight(bytes: B, layout: Layout, size: Extent) -> Self {
        PixelStore::TIGHT.locate(layout, size).expect("an image in memory has an addressable size").over(bytes)
    }

    pub fn layout(&self) -> Layout {
        self.shape.layout
    }

    pub fn size(&self) -> Extent {
        self.shape.size
    }

    /// The part of `size` that starts at `offset`.
    pub fn crop(mut self, offset: Extent, size: Extent) -> Self {
        let [x, y, z] = offset.map(|at| at as usize);
        let shape = &mut self.shape;
        let bit = shape.first_bit + if shape.is_bitmap() { x } else { x * shape.layout.pixel_bytes() * 8 };
        self.start += z * shape.image_stride + y * shape.row_stride + bit / 8;
        shape.first_bit = bit % 8;
        shape.size = size;
        self
    }

    /// Takes each row of a flat image as an image of its own, as the layers of a 1D array texture are.
    pub fn rows_as_layers(mut self) -> Self {
        let [width, height, _] = self.shape.size;
        self.shape.size = [width, 1, height];
        self.shape.image_stride = self.shape.row_stride;
        self
    }

    /// Whether each row starts where the one before ends.
    pub fn is_continuous(&self) -> bool {
        let Shape { size: [_, height, depth], row_stride, image_stride, .. } = self.shape;
        !self.shape.is_bitmap()
            && row_stride == self.plain_row_bytes()
            && (depth == 1 || image_stride == row_stride * height as usize)
    }

    /// Takes [continuous](Self::is_continuous) pixels, of which there are `count`, as one row.
    pub fn joined(mut self, count: u32) -> Self {
        self.shape.size = [count, 1, 1];
        self
    }

    /// The number of rows in all the images together.
    pub fn row_count(&self) -> usize {
        let [width, height, depth] = self.shape.size.map(|length| length as usize);
        if width == 0 { 0 } else { height * depth }
    }

    /// The length of a row as the codecs see it.
    fn plain_row_bytes(&self) -> usize {
        self.shape.size[0] as usize * self.shape.layout.pixel_bytes()
    }

    fn row_range(&self, index: usize) -> Range<usize> {
        let shape = &self.shape;
        let [width, height, _] = shape.size.map(|length| length as usize);
        let start = self.start + index / height * shape.image_stride + index % height * shape.row_stride;
        start..start + if shape.is_bitmap() { (shape.first_bit + width).div_ceil(8) } else { self.plain_row_bytes() }
    }
}

impl<B: AsRef<[u8]>> Pixels<B> {
    pub fn view(&self) -> Pixels<&[u8]> {
        Pixels { bytes: self.bytes.as_ref(), start: self.start, shape: self.shape }
    }

    /// A row in the machine's byte order, with a bitmap widened to a byte a pixel.
    pub fn row<'a>(&'a self, index: usize, scratch: &'a mut Vec<u8>) -> &'a [u8] {
        let row = &self.bytes.as_ref()[self.row_range(index)];
        scratch.clear();
        if self.shape.is_bitmap() {
            scratch.extend(self.shape.bits().map(|(byte, mask)| u8::from(row[byte] & mask != 0)));
        } else if self.shape.swap_bytes {
            scratch.extend_from_slice(row);
            self.shape.swap(scratch);
        } else {
            return row;
        }
        scratch
    }

    /// Appends bytes that are equal only for equal bitmaps, without the cost of unpacking them.
    pub fn bitmap_key(&self, key: &mut Vec<u8>) {
        key.extend(self.shape.size[0].to_ne_bytes());
        key.extend([self.shape.first_bit as u8, self.shape.lsb_first.into()]);
        for index in 0..self.row_count() {
            key.extend(self.bytes.as_ref()[self.row_range(index)].iter().copied());
        }
    }

    /// A tight copy, as a display list keeps it.
    pub fn to_owned(&self) -> Result<Pixels<Vec<u8>>> {
        let mut copy = Pixels::zeroed(self.layout(), self.size())?;
        let (mut read, mut written) = (Vec::new(), Vec::new());
        for index in 0..self.row_count() {
            copy.write_row(index, &mut written, |row| row.copy_from_slice(self.row(index, &mut read)));
        }
        Ok(copy)
    }
}

impl<B: AsMut<[u8]>> Pixels<B> {
    pub fn view_mut(&mut self) -> Pixels<&mut [u8]> {
        Pixels { bytes: self.bytes.as_mut(), start: self.start, shape: self.shape }
    }

    /// Lets `write` change a row in the form that [`Self::row`] gives.
    pub fn write_row(&mut self, index: usize, scratch: &mut Vec<u8>, write: impl FnOnce(&mut [u8])) {
        let (range, length) = (self.row_range(index), self.plain_row_bytes());
        let row = &mut self.bytes.as_mut()[range];
        if self.shape.is_bitmap() {
            scratch.resize(length, 0);
            write(scratch);
            for ((byte, mask), &set) in self.shape.bits().zip(scratch.iter()) {
                row[byte] = if set != 0 { row[byte] | mask } else { row[byte] & !mask };
            }
        } else if self.shape.swap_bytes {
            // Swapped first too, since depth and stencil are written one after the other into the same words.
            self.shape.swap(row);
            write(row);
            self.shape.swap(row);
        } else {
            write(row);
        }
    }
}

impl Pixels<Vec<u8>> {
    pub fn zeroed(layout: Layout, size: Extent) -> Result<Self> {
        let mut pixels = PixelStore::TIGHT.locate(layout, size).ok_or(Error::OUT_OF_MEMORY)?.over(Vec::new());
        pixels.bytes = fallible::zeroed(pixels.shape.image_stride * size[2] as usize)?;
        Ok(pixels)
    }

    /// The bytes of an image that has not been cropped.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
