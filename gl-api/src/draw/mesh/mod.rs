//! The geometry of a display list: a run of primitives with nothing between them.
//!
//! A mesh holds at most a piece's worth of vertices, unless one primitive that cannot be cut has more. So whatever is
//! done to a mesh takes little memory and little time, however large its list is.

mod compact;

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use compact::{Compact, number_vertices};
use translator::Slot;
use vk_backend::{Buffer, Device};

use super::vertices::{Class, Mode, Order, PIECE_VERTICES, Packed, Trimmed, Vec4};
use crate::error::Result;
use crate::fallible;
use crate::state::{PLAIN_SLOTS, is_plain};

/// A mesh of up to this many distinct vertices may join the stream; a larger one is drawn from device memory.
const STREAMED_VERTICES: usize = 64;
/// A mesh of this many vertices is [compacted](Compact), even in a small list.
const COMPACTED_VERTICES: usize = 2048;

/// Every other mode has the order of one of these.
const ORDERED_APART: [Mode; 2] = [Mode::Triangles, Mode::Quads];

pub struct Mesh {
    pub slots: u32,
    /// Those of them that are [material slots](Slot::material), and not generic attributes.
    pub material_slots: u32,
    pub class: Class,
    /// The slots that have a value which is not [plain](is_plain).
    pub unusual_slots: u32,
    /// Whether it has only triangles, and no edge flags.
    pub only_triangles: bool,
    /// How many draws the runs make.
    pub draws: u32,
    count: usize,
    vertices: Vertices,
    runs: Vec<Run>,
    /// Lists that are compiled every frame and called once are not worth welding.
    drawn_before: AtomicBool,
    welded: OnceLock<Welded>,
}

enum Vertices {
    Packed(Vec<Vec4>),
    Compact(Box<Compact>),
}

/// Draws in a row with the same mode and number of vertices.
struct Run {
    mode: Mode,
    length: usize,
    repeats: u32,
}

/// The mesh as one list of points, lines or triangles, with equal vertices made one.
pub struct Welded {
    /// The orders that it was made for, of [`ORDERED_APART`].
    orders: [Order; 2],
    /// The number of indices, or of vertices if there are none.
    pub length: u32,
    /// Only a small mesh has this.
    pub in_memory: Option<InMemory>,
    /// A small mesh gets this when it is first drawn in place.
    on_device: OnceLock<OnDevice>,
}

pub struct InMemory {
    pub data: Vec<Vec4>,
    pub count: usize,
    pub indices: Vec<u32>,
}

pub struct OnDevice {
    pub vertices: Buffer,
    /// With their offset in the buffer.
    pub indices: Option<(Buffer, usize)>,
}

impl InMemory {
    #[cold]
    fn upload(&self, device: &Device) -> Result<OnDevice> {
        let parts: [&[u8]; 2] = [bytemuck::cast_slice(&self.data), bytemuck::cast_slice(&self.indices)];
        let buffer = Buffer::new(device, &parts.concat())?;
        Ok(OnDevice { vertices: buffer.clone(), indices: Some((buffer, parts[0].len())) })
    }
}

impl Welded {
    fn large(orders: [Order; 2], length: usize, on_device: OnDevice) -> Self {
        Self { orders, length: length as u32, in_memory: None, on_device: on_device.into() }
    }

    #[inline]
    pub fn on_device(&self, device: &Device) -> Result<&OnDevice> {
        match (self.on_device.get(), &self.in_memory) {
            (Some(uploaded), _) => Ok(uploaded),
            (None, Some(small)) => small.upload(device).map(|uploaded| self.on_device.get_or_init(|| uploaded)),
            (None, None) => unreachable!("a large mesh is on the device from the start"),
        }
    }
}

impl Mesh {
    pub fn new(slots: u32, material_slots: u32, class: Class) -> Self {
        Self {
            slots,
            material_slots,
            class,
            unusual_slots: 0,
            only_triangles: slots & Slot::EDGE_FLAG.bit() == 0,
            draws: 0,
            count: 0,
            vertices: Vertices::Packed(Vec::new()),
            runs: Vec::new(),
            drawn_before: AtomicBool::new(false),
            welded: OnceLock::new(),
        }
    }

    pub fn has_room_for(&self, vertices: usize) -> bool {
        self.count + vertices <= PIECE_VERTICES
    }

    /// Adds the first `count` vertices of `data`, which must make whole primitives and have the mesh's slots and class.
    /// If they are more than a piece, `data` is left empty.
    pub fn add(&mut self, mode: Mode, data: &mut Vec<Vec4>, count: usize) -> Result {
        let (Vertices::Packed(own), width) = (&mut self.vertices, self.slots.count_ones() as usize) else {
            unreachable!("a mesh is compacted only when it is finished")
        };
        let start = own.len();
        if count > PIECE_VERTICES {
            *own = std::mem::take(data);
        } else {
            fallible::reserve(own, count * width)?;
            own.extend_from_slice(&data[..count * width]);
        }
        let added = Packed { slots: self.slots, data: &own[start..], count };
        for slot in Slot::each(self.slots & PLAIN_SLOTS & !self.unusual_slots) {
            let mut values = added.data.iter().skip(added.place(slot).unwrap_or(0)).step_by(width);
            self.unusual_slots |= if values.all(|&value| is_plain(slot, value.into())) { 0 } else { slot.bit() };
        }
        self.count += count;
        self.only_triangles &= mode.is_triangles();
        match self.runs.last_mut().filter(|last| last.mode == mode) {
            // A program sees a change of material only at the next `glBegin`.
            Some(last) if mode.is_separate() && self.material_slots == 0 => {
                last.length += count;
                return Ok(());
            }
            Some(last) if last.length == count => last.repeats += 1,
            _ => fallible::push(&mut self.runs, Run { mode, length: count, repeats: 1 })?,
        }
        self.draws += 1;
        Ok(())
    }

    /// Makes the mesh as small as is worth while, once all its primitives are in it.
    pub fn finish(mut self, device: &Device, is_in_large_list: bool) -> Result<Self> {
        let Vertices::Packed(data) = &mut self.vertices else { return Ok(self) };
        self.runs.shrink_to_fit();
        if self.count >= COMPACTED_VERTICES || (is_in_large_list && self.count > STREAMED_VERTICES) {
            self.vertices = Vertices::Compact(Box::new(Compact::new(device, self.slots, std::mem::take(data))?));
        } else {
            data.shrink_to_fit();
        }
        Ok(self)
    }

    /// Each draw's mode, and its range of the vertices.
    #[inline]
    pub fn primitives(&self) -> impl Iterator<Item = (Mode, Range<usize>)> {
        let draws = self.runs.iter().flat_map(|run| std::iter::repeat_n(run, run.repeats as usize));
        draws.scan(0, |end, run| Some((run.mode, std::mem::replace(end, *end + run.length)..*end)))
    }

    /// The vertices, unless they have been compacted.
    #[inline]
    pub fn packed(&self) -> Option<Packed<'_>> {
        let Vertices::Packed(data) = &self.vertices else { return None };
        Some(Packed { slots: self.slots, data, count: self.count })
    }

    /// The vertices, in `room` if they have been compacted.
    #[inline]
    pub fn unpacked<'a>(&'a self, room: &'a mut Vec<Vec4>) -> Result<Packed<'a>> {
        self.packed().map_or_else(|| self.trimmed().unpack(room), Ok)
    }

    #[inline]
    pub fn trimmed(&self) -> Trimmed<'_> {
        match &self.vertices {
            Vertices::Packed(data) => Packed { slots: self.slots, data, count: self.count }.into(),
            Vertices::Compact(compact) => compact.vertices(self.slots),
        }
    }

    /// The welded form for the given order of each mode, if there is one or it is time to make one.
    #[inline]
    pub fn welded(&self, device: &Device, order: impl Fn(Mode) -> Order + Copy) -> Result<Option<&Welded>> {
        let is_due = || matches!(self.vertices, Vertices::Compact(_)) || self.drawn_before.swap(true, Relaxed);
        if self.welded.get().is_none() && is_due() {
            let welded = self.weld(device, order)?;
            self.welded.get_or_init(|| welded);
        }
        Ok(self.welded.get().filter(|welded| welded.orders == ORDERED_APART.map(order)))
    }

    #[cold]
    fn weld(&self, device: &Device, order: impl Fn(Mode) -> Order + Copy) -> Result<Welded> {
        let orders = ORDERED_APART.map(order);
        let data = match &self.vertices {
            Vertices::Packed(data) => data,
            Vertices::Compact(compact) => {
                let (trimmed, vertices) = (compact.vertices(self.slots), compact.buffer.clone());
                let is_listed = |run: &Run| run.mode.is_list() && order(run.mode) != Order::LastToFirst;
                if trimmed.numbers.is_empty() && self.runs.iter().all(is_listed) {
                    return Ok(Welded::large(orders, self.count, OnDevice { vertices, indices: None }));
                }
                let list = self.list(order, |vertex| trimmed.number(vertex) as u32)?;
                let indices = Some((Buffer::new(device, bytemuck::cast_slice(&list))?, 0));
                return Ok(Welded::large(orders, list.len(), OnDevice { vertices, indices }));
            }
        };
        let (width, mut distinct) = (self.slots.count_ones() as usize, fallible::with_capacity(data.len())?);
        let numbers = number_vertices(data, width, |vertex| distinct.extend_from_slice(vertex))?;
        let indices = self.list(order, |vertex| numbers[vertex].into())?;
        let (length, mut mesh) = (indices.len(), InMemory { count: distinct.len() / width, data: distinct, indices });
        if mesh.count > STREAMED_VERTICES {
            return Ok(Welded::large(orders, length, mesh.upload(device)?));
        }
        mesh.data.shrink_to_fit();
        Ok(Welded { orders, length: length as u32, in_memory: Some(mesh), on_device: OnceLock::new() })
    }

    fn list(&self, order: impl Fn(Mode) -> Order, number: impl Fn(usize) -> u32) -> Result<Vec<u32>> {
        // No mode makes more than one primitive for each vertex.
        let mut indices = fallible::with_capacity(self.count * (self.class as usize + 1))?;
        for (mode, range) in self.primitives() {
            mode.append_list(range.len(), order(mode), |vertex| number(range.start + vertex), &mut indices);
        }
        indices.shrink_to_fit();
        Ok(indices)
    }
}
