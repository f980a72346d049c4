//! Reads vertex arrays on the CPU.

use std::ops::Range;
use std::sync::Arc;

use half::f16;
use translator::Slot;
use vk_backend::{VertexFormat, VertexScalar};

use super::{Elements, Vec4};
use crate::boundary::{Scalar, vec4, vec4_integer, vec4_normalized};
use crate::error::Result;
use crate::fallible;
use crate::objects::DataStore;
use crate::state::{Array, ArrayFormat, ArrayType, Attributes, VertexArray};

/// An enabled array, resolved to memory.
pub struct ArrayView {
    pub format: ArrayFormat,
    pub stride: usize,
    pub divisor: u32,
    /// The buffer that holds it, kept alive for `address`.
    pub store: Option<Arc<DataStore>>,
    pub address: usize,
    /// How many elements there are. Client memory has as many as the application asks for.
    pub len: usize,
}

impl ArrayView {
    fn new(array: &Array, store: Option<Arc<DataStore>>) -> Self {
        let size = array.format.size();
        let stride = if array.stride == 0 { size } else { array.stride as usize };
        let (address, len) = match &store {
            Some(store) => {
                let offset = array.pointer.min(store.size());
                let room = (store.size() - offset).checked_sub(size);
                (store.address().expose_provenance() + offset, room.map_or(0, |room| room / stride + 1))
            }
            // An address in the first page is an offset left over from a buffer that was deleted or never bound.
            None if array.pointer < 4096 => (0, 0),
            None => (array.pointer, usize::MAX),
        };
        Self { format: array.format, stride, divisor: array.divisor, store, address, len }
    }

    /// The bytes from the start of the first of some elements to `width` bytes into the last.
    ///
    /// # Safety
    /// The draw must use both ends, `elements` must not be empty or end after `len`, and `width` must not reach beyond
    /// an enabled array that is interleaved with this one.
    pub unsafe fn bytes(&self, elements: &Range<usize>, width: usize) -> &[u8] {
        let start = self.address + elements.start * self.stride;
        // SAFETY: the application vouches for the elements that it draws, and `len` bounds a buffer's.
        unsafe { std::slice::from_raw_parts(start as *const u8, (elements.len() - 1) * self.stride + width) }
    }

    /// The same format in Vulkan's terms, if it has one.
    pub fn device_format(&self) -> Option<VertexFormat> {
        use VertexScalar::*;
        let pick = |normalized, scaled| if self.format.normalized { normalized } else { scaled };
        let scalar = match self.format.ty {
            ty if self.format.is_integer => match ty {
                ArrayType::UnsignedByte => Uint8,
                ArrayType::Byte => Sint8,
                ArrayType::UnsignedShort => Uint16,
                ArrayType::Short => Sint16,
                ArrayType::UnsignedInt => Uint32,
                _ => Sint32,
            },
            ty if ty.is_packed() => {
                let is_plain =
                    self.format.normalized && !self.format.bgra && !(ty == ArrayType::Packed && has_no_zero());
                return is_plain
                    .then_some(VertexFormat::new(if ty == ArrayType::Packed { Snorm10 } else { Unorm10 }, 4));
            }
            ArrayType::Float => Float32,
            ArrayType::UnsignedByte if self.format.bgra => Bgra8,
            ArrayType::UnsignedByte => pick(Unorm8, Uscaled8),
            ArrayType::Byte => pick(Snorm8, Sscaled8),
            ArrayType::UnsignedShort => pick(Unorm16, Uscaled16),
            ArrayType::Short => pick(Snorm16, Sscaled16),
            ArrayType::Half => Float16,
            _ => return None,
        };
        Some(VertexFormat::new(scalar, self.format.count))
    }

    pub fn element(&self, element: usize) -> Vec4 {
        let mut value = Vec4::default();
        self.fetch(std::iter::once(element), std::iter::once(&mut value));
        value
    }

    /// Converts the given elements into `out`. Those beyond a buffer's end read as (0, 0, 0, 1).
    #[inline]
    pub fn fetch<'a>(&self, elements: impl Iterator<Item = usize>, out: impl Iterator<Item = &'a mut Vec4>) {
        let pairs = elements.zip(out);
        match self.format.ty {
            ArrayType::Float => self.fetch_as::<f32>(pairs),
            ArrayType::UnsignedByte if self.format.bgra => {
                self.convert(pairs, |[blue, green, red, alpha]: [u8; 4]| vec4_normalized([red, green, blue, alpha]));
            }
            ArrayType::UnsignedByte => self.fetch_as::<u8>(pairs),
            ArrayType::Byte => self.fetch_as::<i8>(pairs),
            ArrayType::UnsignedShort => self.fetch_as::<u16>(pairs),
            ArrayType::Short => self.fetch_as::<i16>(pairs),
            ArrayType::UnsignedInt => self.fetch_as::<u32>(pairs),
            ArrayType::Int => self.fetch_as::<i32>(pairs),
            ArrayType::Half => self.fetch_as::<f16>(pairs),
            ArrayType::Double => self.fetch_as::<f64>(pairs),
            ArrayType::Fixed => self.fetch_as::<Fixed>(pairs),
            ty @ (ArrayType::Packed | ArrayType::UnsignedPacked) => self.convert(pairs, |word| {
                let [x, y, z, w] = unpack_word(word, ty == ArrayType::Packed, self.format.normalized);
                if self.format.bgra { [z, y, x, w] } else { [x, y, z, w] }
            }),
        }
    }

    #[inline]
    fn fetch_as<'a, T: Scalar>(&self, pairs: impl Iterator<Item = (usize, &'a mut Vec4)>) {
        match (self.format.count, T::IS_INTEGER && self.format.normalized) {
            (count, _) if T::IS_INTEGER && self.format.is_integer => match count {
                1 => self.convert(pairs, vec4_integer::<T, 1>),
                2 => self.convert(pairs, vec4_integer::<T, 2>),
                3 => self.convert(pairs, vec4_integer::<T, 3>),
                _ => self.convert(pairs, vec4_integer::<T, 4>),
            },
            (1, false) => self.convert(pairs, vec4::<T, 1>),
            (2, false) => self.convert(pairs, vec4::<T, 2>),
            (3, false) => self.convert(pairs, vec4::<T, 3>),
            (_, false) => self.convert(pairs, vec4::<T, 4>),
            (1, true) => self.convert(pairs, vec4_normalized::<T, 1>),
            (2, true) => self.convert(pairs, vec4_normalized::<T, 2>),
            (3, true) => self.convert(pairs, vec4_normalized::<T, 3>),
            (_, true) => self.convert(pairs, vec4_normalized::<T, 4>),
        }
    }

    #[inline]
    fn convert<'a, E: bytemuck::Pod>(
        &self,
        pairs: impl Iterator<Item = (usize, &'a mut Vec4)>,
        to_vec4: impl Fn(E) -> Vec4,
    ) {
        let (address, stride, len) = (self.address, self.stride, self.len);
        pairs.for_each(|(element, out)| {
            let pointer = address.wrapping_add(element.wrapping_mul(stride)) as *const E;
            // SAFETY: `E` is the array's format. The application vouches for the elements that it draws from its own
            // memory, and `len` bounds a buffer's.
            *out = if element < len { to_vec4(unsafe { pointer.read_unaligned() }) } else { [0.0, 0.0, 0.0, 1.0] };
        });
    }
}

/// OpenGL 3.3 spreads signed values evenly from -1 to 1, which leaves none for 0. Hardware and later versions do not, and
/// programs follow them. The two rules differ visibly only in a field of two bits, and only strict mode keeps the old one.
fn has_no_zero() -> bool {
    crate::settings::get().strict
}

/// The components of a word that has three of ten bits and one of two, lowest first.
pub fn unpack_word(word: u32, is_signed: bool, is_normalized: bool) -> Vec4 {
    [(0, 10), (10, 10), (20, 10), (30, 2)].map(|(shift, bits)| {
        let topmost = word << (32 - shift - bits);
        let value =
            if is_signed { (topmost.cast_signed() >> (32 - bits)) as f32 } else { (topmost >> (32 - bits)) as f32 };
        let greatest = ((1 << (bits - u32::from(is_signed))) - 1) as f32;
        match is_normalized {
            true if is_signed && has_no_zero() => (2.0 * value + 1.0) / (2.0 * greatest + 1.0),
            true => (value / greatest).max(-1.0),
            false => value,
        }
    })
}

/// A 16.16 number.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
struct Fixed(i32);

impl Scalar for Fixed {
    const IS_INTEGER: bool = false;

    fn to_f32(self) -> f32 {
        self.to_f64() as f32
    }

    fn to_f64(self) -> f64 {
        f64::from(self.0) / 65536.0
    }

    fn normalized(self) -> f32 {
        self.to_f32()
    }
}

/// All enabled arrays.
#[derive(Default)]
pub struct ArrayViews {
    /// The slots that have an array.
    pub supplied: u32,
    /// Those of them that step by instance.
    pub instanced: u32,
    /// Those of them that the application can change unannounced: in its own memory, or in a mapping.
    pub client: u32,
    /// Those of them whose buffer the device has written, so that the host's bytes are out of date.
    pub on_device: u32,
    /// The element that those which step by instance start with, in the draw at hand.
    pub base_instance: usize,
    /// The least length of those that step by vertex.
    shortest: usize,
    views: [Option<ArrayView>; Slot::COUNT],
}

impl std::ops::Index<Slot> for ArrayViews {
    type Output = ArrayView;

    /// The slot must be supplied.
    #[inline]
    fn index(&self, slot: Slot) -> &ArrayView {
        self.get(slot).expect("the slot has an array")
    }
}

impl ArrayViews {
    pub fn resolve(&mut self, arrays: &VertexArray) -> Result {
        let supplied = arrays.supplied();
        Slot::each(self.supplied & !supplied).for_each(|slot| self.views[slot.index()] = None);
        (self.supplied, self.instanced, self.client, self.on_device, self.shortest) = (supplied, 0, 0, 0, usize::MAX);
        let mut last = (None, Slot::POSITION);
        for slot in Slot::each(supplied) {
            let array = arrays.source(slot);
            // Arrays mostly share a buffer, and asking that takes its lock.
            let store = match &array.buffer {
                Some(buffer) if last.0 == Some(Arc::as_ptr(buffer)) => self[last.1].store.clone(),
                buffer => buffer.as_ref().map(|buffer| buffer.store_to_draw()).transpose()?,
            };
            last = (array.buffer.as_ref().map(Arc::as_ptr), slot);
            let view = ArrayView::new(array, store);
            self.instanced |= u32::from(view.divisor != 0) << slot.index();
            self.client |= u32::from(view.store.as_deref().is_none_or(DataStore::is_volatile)) << slot.index();
            self.on_device |=
                u32::from(view.store.as_deref().is_some_and(DataStore::is_ahead_on_device)) << slot.index();
            self.shortest = self.shortest.min(if view.divisor == 0 { view.len } else { usize::MAX });
            self.views[slot.index()] = Some(view);
        }
        Ok(())
    }

    #[inline]
    pub fn get(&self, slot: Slot) -> Option<&ArrayView> {
        self.views[slot.index()].as_ref()
    }

    /// The arrays among a set of slots.
    pub fn among(&self, slots: u32) -> impl Iterator<Item = (Slot, &ArrayView)> {
        Slot::each(slots & self.supplied).filter_map(|slot| Some((slot, self.get(slot)?)))
    }

    /// Whether every array has all that a draw needs, as far as that shows without reading its indices.
    #[inline]
    pub fn cover(&self, elements: Elements, instances: u32) -> bool {
        let end =
            if let Elements::Range { first, count } = elements { count.saturating_add(first as usize) } else { 0 };
        end <= self.shortest && (instances == 1 || self.instanced == 0)
    }

    /// How many of a draw's elements to draw: a range stops at the end of the shortest array among `slots`.
    pub fn available(&self, elements: Elements, slots: u32) -> usize {
        let Elements::Range { first, count } = elements else { return elements.len() };
        self.least(slots & !self.instanced, |view| view.len).saturating_sub(first as usize).min(count)
    }

    /// The same for instances.
    pub fn available_instances(&self, instances: u32, slots: u32) -> u32 {
        let least = self.least(slots & self.instanced, |view| {
            view.len.saturating_sub(self.base_instance).max(1).saturating_mul(view.divisor as usize)
        });
        least.min(instances as usize) as u32
    }

    /// The least `length` of the arrays among `slots`. Programs leave arrays enabled whose buffer is gone, so one with no
    /// elements at all is passed over, unless it is the positions or there is no other.
    fn least(&self, slots: u32, length: impl Fn(&ArrayView) -> usize) -> usize {
        let counted = self.among(slots).filter(|(slot, view)| view.len > 0 || *slot == Slot::POSITION);
        let least = counted.map(|(_, view)| length(view)).min();
        least.or_else(|| self.among(slots).next().map(|(_, view)| length(view))).unwrap_or(usize::MAX)
    }

    /// Appends a draw's elements, one after another, as packed vertices with `slots`.
    pub fn pack(
        &self,
        slots: u32,
        elements: Elements,
        instance: u32,
        current: &Attributes,
        out: &mut Vec<Vec4>,
    ) -> Result {
        self.gather(slots, (0..elements.len()).map(|place| elements.get(place) as usize), instance, current, out)
    }

    /// Appends the given elements as packed vertices with `slots`.
    pub fn gather(
        &self,
        slots: u32,
        elements: impl ExactSizeIterator<Item = usize> + Clone,
        instance: u32,
        current: &Attributes,
        out: &mut Vec<Vec4>,
    ) -> Result {
        let (start, width) = (out.len(), slots.count_ones() as usize);
        fallible::reserve(out, elements.len().saturating_mul(width))?;
        out.resize(start + elements.len() * width, [0.0; 4]);
        for (column, slot) in Slot::each(slots).enumerate() {
            let targets = out[start..].chunks_exact_mut(width).map(|vertex| &mut vertex[column]);
            let mut constant = current[slot.index()];
            match self.get(slot) {
                Some(view) if view.divisor == 0 => {
                    view.fetch(elements.clone(), targets);
                    continue;
                }
                Some(view) => constant = view.element(self.base_instance + (instance / view.divisor) as usize),
                None if slot == Slot::VERTEX_ID => {
                    elements
                        .clone()
                        .zip(targets)
                        .for_each(|(element, target)| target[0] = f32::from_bits(element as u32));
                    continue;
                }
                None => {}
            }
            targets.for_each(|target| *target = constant);
        }
        Ok(())
    }
}
