//! Slow paths that a program could avoid. Each is reported once in a process: in the log, and as a performance message.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

macro_rules! slow_paths {
    ($($name:ident: $advice:literal,)*) => {
        /// The number of each is the id of its debug message, so new ones go last.
        #[derive(Clone, Copy)]
        pub enum SlowPath {
            $($name,)*
        }

        const ADVICE: &[&str] = &[$($advice),*];
    };
}

slow_paths! {
    PixelConversion: "pixels are converted one by one; use 8-bit RGBA or BGRA, or the image's own format",
    Compression: "a texture is compressed on the CPU; upload it compressed, or choose an uncompressed internal format",
    VertexConversion: "a vertex array is converted at each draw; use floats, shorts or four bytes, aligned to their size",
    CpuVertices: "selection and feedback transform vertices on the CPU; draw only what can be hit",
    EmulatedPrimitives: "points, lines or outlines are assembled in a shader; avoid wide, smooth and stippled lines, \
        and glPolygonMode on anything but triangles",
    Wait: "the program waited for the device; avoid glFinish, reading pixels and asking for a query's result at once",
    UploadInPass: "a render pass ended to update an image that it uses; update textures before the draws of a frame",
    CopyInPass: "a render pass ended for a copy, a blit or mipmaps; draw to textures through a framebuffer object",
    Feedback: "a render pass ended so that a draw could sample the image being drawn to; alternate between two images",
    ProvokingVertex: "a render pass ended for a change of provoking vertex; keep to one convention",
    LatePipeline: "a pipeline was built after start-up, which can cause a hitch; keep the cache on, and draw once with \
        each program and state while loading",
    PresentByReadback: "frames are read back and sent to the display server, since the device cannot present to this drawable; \
        use a local display with DRI3",
    EmulatedLogicOp: "the device has no logic operations, so each draw, and each primitive that overlaps \
        another, copies part of the colour buffer; use blending",
}

static TAKEN: AtomicU32 = AtomicU32::new(0);
/// Those that debug output has not had yet.
static UNSENT: AtomicU32 = AtomicU32::new(0);

impl SlowPath {
    #[inline]
    pub fn report(self) {
        if TAKEN.load(Relaxed) >> self as u32 & 1 == 0 {
            self.report_first();
        }
    }

    #[cold]
    fn report_first(self) {
        let bit = 1 << self as u32;
        if TAKEN.fetch_or(bit, Relaxed) & bit == 0 {
            log::info!("slow: {}", ADVICE[self as usize]);
            UNSENT.fetch_or(bit, Relaxed);
        }
    }
}

/// The id and text of each slow path that has been reported since the last call.
pub fn take_unsent() -> impl Iterator<Item = (u32, &'static str)> {
    let unsent = UNSENT.swap(0, Relaxed);
    (0..).zip(ADVICE.iter().copied()).filter(move |(id, _)| unsent >> id & 1 != 0)
}
