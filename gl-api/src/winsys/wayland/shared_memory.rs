//! Shows frames through `wl_shm`, for devices that cannot present to Wayland.

use std::fs::File;
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use wayland_client::globals::{GlobalListContents, registry_queue_init};
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_shm::{Format, WlShm};
use wayland_client::protocol::wl_shm_pool::WlShmPool;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};

use super::Outcome;
use crate::winsys::present;

/// Buffers that the compositor may hold before a swap waits for one.
const MAX_HELD: usize = 3;

pub struct SharedMemory {
    queue: EventQueue<Buffers>,
    buffers: Buffers,
    shm: WlShm,
    format: Format,
}

#[derive(Default)]
struct Buffers {
    held: Vec<Buffer>,
    idle: Vec<Buffer>,
}

struct Buffer {
    proxy: WlBuffer,
    memory: File,
    size: [i32; 2],
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.proxy.destroy();
    }
}

impl SharedMemory {
    pub fn new(connection: &Connection, is_translucent: bool) -> Outcome<Self> {
        let (globals, queue) = registry_queue_init(connection)?;
        let shm = globals.bind(&queue.handle(), 1..=1, ())?;
        let format = if is_translucent { Format::Argb8888 } else { Format::Xrgb8888 };
        Ok(Self { queue, buffers: Buffers::default(), shm, format })
    }

    /// Commits a frame of BGRA `pixels`, top row first.
    pub fn show(&mut self, surface: &WlSurface, size: [i32; 2], pixels: &[u8]) -> Outcome {
        self.queue.dispatch_pending(&mut self.buffers)?;
        while self.buffers.held.len() >= MAX_HELD {
            self.queue.blocking_dispatch(&mut self.buffers)?;
        }
        self.buffers.idle.retain(|buffer| buffer.size == size);
        let buffer = self.buffers.idle.pop().map_or_else(|| self.new_buffer(size), Ok)?;
        buffer.memory.write_all_at(pixels, 0)?;
        surface.attach(Some(&buffer.proxy), 0, 0);
        surface.damage(0, 0, i32::MAX, i32::MAX);
        surface.commit();
        self.buffers.held.push(buffer);
        Ok(self.queue.flush()?)
    }

    fn new_buffer(&self, [width, height]: [i32; 2]) -> Outcome<Buffer> {
        let (stride, handle) = (4 * width, &self.queue.handle());
        let bytes = stride.checked_mul(height).ok_or("the window is too large")?;
        let memory = present::shareable_memory(bytes as usize)?;
        let pool = self.shm.create_pool(memory.as_fd(), bytes, handle, ());
        let proxy = pool.create_buffer(0, width, height, stride, self.format, handle, ());
        pool.destroy();
        Ok(Buffer { proxy, memory, size: [width, height] })
    }
}

type Event<P> = <P as Proxy>::Event;
type Queue = QueueHandle<Buffers>;

delegate_noop!(Buffers: ignore WlShm);
delegate_noop!(Buffers: WlShmPool);

impl Dispatch<WlRegistry, GlobalListContents> for Buffers {
    fn event(_: &mut Self, _: &WlRegistry, _: Event<WlRegistry>, _: &GlobalListContents, _: &Connection, _: &Queue) {}
}

/// A buffer's only event is its release.
impl Dispatch<WlBuffer, ()> for Buffers {
    fn event(buffers: &mut Self, released: &WlBuffer, _: Event<WlBuffer>, _: &(), _: &Connection, _: &Queue) {
        buffers.idle.extend(buffers.held.extract_if(.., |buffer| buffer.proxy == *released));
    }
}
