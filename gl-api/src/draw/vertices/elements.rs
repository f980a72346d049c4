//! Which elements of the arrays a draw uses.

use std::cell::OnceCell;
use std::ops::Range;

use vk_backend::Recorder;

use crate::boundary::gl_enum;
use crate::error::Result;
use crate::objects::Watched;

gl_enum!(pub enum IndexType, "index type" { U8 = UNSIGNED_BYTE, U16 = UNSIGNED_SHORT, U32 = UNSIGNED_INT });

impl IndexType {
    pub fn size(self) -> usize {
        1 << self as usize
    }

    pub fn greatest(self) -> u32 {
        u32::MAX >> (32 - 8 * self.size())
    }
}

/// Indices as the application stores them, at any alignment.
#[derive(Clone, Copy)]
pub struct IndexSlice<'a> {
    pub ty: IndexType,
    pub bytes: &'a [u8],
}

/// Runs an expression with `$values` bound to an iterator over the indices, compiled once for each type.
macro_rules! with_values {
    ($slice:expr, $values:ident => $body:expr) => {
        match $slice.ty {
            IndexType::U8 => {
                let $values = $slice.bytes.iter().copied();
                $body
            }
            IndexType::U16 => {
                let $values = $slice.bytes.as_chunks().0.iter().map(|&bytes| u16::from_ne_bytes(bytes));
                $body
            }
            IndexType::U32 => {
                let $values = $slice.bytes.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes));
                $body
            }
        }
    };
}

#[allow(clippy::useless_conversion, reason = "one of the three index types is already u32")]
impl IndexSlice<'_> {
    pub fn len(self) -> usize {
        self.bytes.len() >> self.ty as usize
    }

    pub fn range(self, indices: Range<usize>) -> Self {
        Self { bytes: &self.bytes[indices.start * self.ty.size()..indices.end * self.ty.size()], ..self }
    }

    #[inline]
    fn get(self, place: usize) -> u32 {
        with_values!(self, values => { values }.nth(place).map_or(0, u32::from))
    }

    /// The least and the greatest index.
    #[inline]
    pub fn bounds(self) -> (u32, u32) {
        // The vectors that every x86 has cannot compare unsigned numbers, which makes this eight times as slow.
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wide(indices: IndexSlice) -> (u32, u32) {
                indices.scan()
            }
            // SAFETY: the CPU has the feature.
            return unsafe { wide(self) };
        }
        self.scan()
    }

    #[inline(always)]
    fn scan(self) -> (u32, u32) {
        with_values!(self, values => {
            let first = values.clone().next().unwrap_or(0);
            let (mut least, mut greatest) = (first, first);
            for value in values {
                (least, greatest) = (least.min(value), greatest.max(value));
            }
            (least.into(), greatest.into())
        })
    }

    /// Appends each index plus `offset`.
    pub fn append_to(self, offset: u32, out: &mut Vec<u32>) {
        with_values!(self, values => out.extend(values.map(|value| u32::from(value).wrapping_add(offset))));
    }

    /// The places of the runs that `restart` divides it into.
    pub fn runs_between(self, restart: u32) -> impl Iterator<Item = Range<usize>> {
        let run = move |start: usize| {
            start..self.range(start..self.len()).position(restart).map_or(self.len(), |at| start + at)
        };
        std::iter::successors(Some(run(0)), move |last| (last.end < self.len()).then(|| run(last.end + 1)))
    }

    fn position(self, index: u32) -> Option<usize> {
        with_values!(self, values => { values }.position(|value| u32::from(value) == index))
    }
}

/// The contents of a buffer of indices, for as long as they do not change.
pub struct ElementBuffer {
    pub store: Watched,
    copy: OnceCell<vk_backend::Buffer>,
}

impl ElementBuffer {
    pub fn new(store: Watched) -> Self {
        Self { store, copy: OnceCell::new() }
    }

    /// The device's copy, if it has one by now. Otherwise the draw stages `needed` bytes.
    #[inline]
    pub fn device_copy(&self, recorder: &mut Recorder, needed: usize) -> Result<Option<&vk_backend::Buffer>> {
        match self.copy.get() {
            Some(copy) => Ok(Some(copy)),
            None => Ok(self.store.device_copy(recorder, needed)?.map(|copy| self.copy.get_or_init(|| copy))),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Elements<'a> {
    Range {
        first: u32,
        count: usize,
    },
    Indexed {
        indices: IndexSlice<'a>,
        base_vertex: i32,
        /// The buffer that holds the indices, and their offset in it.
        home: Option<(&'a ElementBuffer, usize)>,
    },
}

impl Elements<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Range { count, .. } => count,
            Self::Indexed { indices, .. } => indices.len(),
        }
    }

    pub fn range(self, range: Range<usize>) -> Self {
        match self {
            Self::Range { first, .. } => Self::Range { first: first + range.start as u32, count: range.len() },
            Self::Indexed { indices, base_vertex, home } => Self::Indexed {
                home: home.map(|(store, offset)| (store, offset + range.start * indices.ty.size())),
                indices: indices.range(range),
                base_vertex,
            },
        }
    }

    /// The number of the element that is drawn at `place`.
    #[inline]
    pub fn get(self, place: usize) -> u32 {
        match self {
            Self::Range { first, .. } => first.wrapping_add(place as u32),
            Self::Indexed { indices, base_vertex, .. } => indices.get(place).wrapping_add_signed(base_vertex),
        }
    }

    /// The elements from the least used to the greatest, unless a base vertex takes some out of range.
    pub fn span(self) -> Option<Range<usize>> {
        match self {
            Self::Range { first, count } => Some(first as usize..(first as usize).checked_add(count)?),
            Self::Indexed { indices, base_vertex, .. } => {
                let (least, greatest) = indices.bounds();
                let end = (greatest.checked_add_signed(base_vertex)? as usize).checked_add(1)?;
                Some(least.checked_add_signed(base_vertex)? as usize..end)
            }
        }
    }

    /// Appends each element's number plus `offset`.
    pub fn append_to(self, offset: u32, out: &mut Vec<u32>) {
        match self {
            Self::Range { first, count } => {
                out.extend((0..count as u32).map(|i| first.wrapping_add(i).wrapping_add(offset)))
            }
            Self::Indexed { indices, base_vertex, .. } => {
                indices.append_to(offset.wrapping_add_signed(base_vertex), out)
            }
        }
    }
}
