//! Slow paths that a program could avoid, and what each costs it.
//!
//! Debug output, which a developer reads, has each the first time that it is taken. The log, which a player reads, has it
//! only once it has taken a noticeable share of a second.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::report::{self, Topic};

const PERIOD: Duration = Duration::from_secs(1);
const NOTICEABLE_PERCENT: u64 = 5;
/// What ending a render pass early is taken to cost. Most of that is the device's time, which is not measured.
pub const PASS_BREAK: Duration = Duration::from_micros(50);

struct Words {
    /// What the time goes to.
    activity: &'static str,
    for_players: &'static str,
    for_developers: &'static str,
}

macro_rules! slow_paths {
    ($($name:ident: $activity:literal, $for_players:literal, $for_developers:literal;)*) => {
        /// The number of each is the id of its debug message, so new ones go last.
        #[derive(Clone, Copy)]
        pub enum SlowPath {
            $($name,)*
        }

        const WORDS: &[Words] =
            &[$(Words { activity: $activity, for_players: $for_players, for_developers: $for_developers }),*];
    };
}

slow_paths! {
    PixelConversion: "converting pictures to another format", "Try 32-bit colour and textures",
        "pixels are converted one by one; use 8-bit RGBA or BGRA, or the image's own format";
    Compression: "compressing textures", "Turn texture compression off",
        "a texture is compressed on the CPU; upload it compressed, or choose an uncompressed internal format";
    VertexConversion: "converting vertices", "Try less detail in models",
        "a vertex array is converted at each draw; use floats, shorts or four bytes, aligned to their size";
    CpuVertices: "finding what is under the pointer", "Turn highlighting under the pointer off",
        "selection and feedback transform vertices on the CPU; draw only what can be hit";
    EmulatedPrimitives: "building wide, smooth or dashed lines and points", "Turn smooth lines and wireframe off",
        "points, lines or outlines are assembled in a shader; avoid wide, smooth and stippled lines, \
        and glPolygonMode on anything but triangles";
    Wait: "waiting for the picture to be drawn", "Try a smaller window, or turn off options such as \"reduce input lag\"",
        "the program waited for the device; avoid glFinish, reading pixels and asking for a query's result at once";
    UploadInPass: "changing textures in the middle of a frame, by estimate", "Turn dynamic lights or animated textures off",
        "a render pass ended to update an image that it uses; update textures before the draws of a frame";
    CopyInPass: "copying parts of the screen, by estimate", "Turn effects such as bloom and reflections off",
        "a render pass ended for a copy, a blit or mipmaps; draw to textures through a framebuffer object";
    Feedback: "copying a picture that is both read and drawn to, by estimate", "Turn post-processing off",
        "a render pass ended so that a draw could sample the image being drawn to; alternate between two images";
    ProvokingVertex: "switching between two ways of flat shading, by estimate", "No option is known to help",
        "a render pass ended for a change of provoking vertex; keep to one convention";
    LatePipeline: "compiling shaders in the middle of play", "It passes, and the next run takes them from the cache",
        "a pipeline was built after start-up, which can cause a hitch; keep the cache on, and draw once with \
        each program and state while loading";
    PresentByReadback: "copying frames to the display", "Use a local display with DRI3, or a smaller window",
        "frames are read back and sent to the display server, since the device cannot present to this drawable; \
        use a local display with DRI3";
    EmulatedLogicOp: "drawing in XOR or a like mode, by estimate", "Choose another style of selection or rubber band",
        "the device has no logic operations, so each draw, and each primitive that overlaps \
        another, copies part of the colour buffer; use blending";
}

static TAKEN: AtomicU32 = AtomicU32::new(0);
/// Those that debug output has not had yet.
static UNSENT: AtomicU32 = AtomicU32::new(0);
/// The nanoseconds that each has taken in this period.
static SPENT: [AtomicU64; WORDS.len()] = [const { AtomicU64::new(0) }; _];
/// When the period began, and the paths that the log has had.
static REVIEW: Mutex<(Option<Instant>, u32)> = Mutex::new((None, 0));

#[inline]
fn is_watched() -> bool {
    log::max_level() >= log::Level::Info || report::is_wanted()
}

/// Charges a slow path with the time for which it lives.
#[must_use]
pub struct Timer(SlowPath, Option<Instant>);

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        self.1.inspect(|start| self.0.charge(start.elapsed()));
    }
}

impl SlowPath {
    /// Notes that it is taken.
    #[inline]
    pub fn report(self) {
        let bit = 1 << self as u32;
        if TAKEN.load(Relaxed) & bit == 0 && TAKEN.fetch_or(bit, Relaxed) & bit == 0 {
            UNSENT.fetch_or(bit, Relaxed);
        }
    }

    #[inline]
    pub fn timed(self) -> Timer {
        self.report();
        Timer(self, is_watched().then(Instant::now))
    }

    pub fn charge(self, time: Duration) {
        if !time.is_zero() {
            self.report();
            SPENT[self as usize].fetch_add(time.as_nanos() as u64, Relaxed);
        }
    }
}

/// Accounts for the period so far, if it is over or `is_last`. What loading costs before the first call is left out.
pub fn review(is_last: bool) {
    let Some(mut review) = is_watched().then(|| REVIEW.try_lock()).flatten() else { return };
    let ((start, logged), now) = (&mut *review, Instant::now());
    let period = start.map(|start| now - start);
    if period.is_some_and(|period| period < PERIOD && !is_last) {
        return;
    }
    *start = Some(now);
    let mut spent = Vec::from_iter((0..).zip(&SPENT).map(|(path, spent)| (spent.swap(0, Relaxed) / 1000, path)));
    let Some(period) = period else { return };
    spent.sort_unstable_by(|first, second| second.cmp(first));
    for (micros, path) in spent.into_iter().take_while(|&(micros, _)| micros > 0) {
        let Words { activity, for_players, for_developers } = WORDS[path];
        let text = format_args!("{activity}. {for_players}. For the program's authors: {for_developers}");
        report::add(Topic::Slow, micros, text);
        let percent = (100 * micros / period.max(PERIOD).as_micros() as u64).min(100);
        if percent >= NOTICEABLE_PERCENT && *logged >> path & 1 == 0 {
            *logged |= 1 << path;
            log::info!("slow: {percent}% of the time goes to {text}");
        }
    }
    report::add(Topic::Time, period.as_micros() as u64, "");
    report::flush();
}

/// The id and text of each slow path that has been reported since the last call.
pub fn take_unsent() -> impl Iterator<Item = (u32, &'static str)> {
    let unsent = UNSENT.swap(0, Relaxed);
    (0..).zip(WORDS.iter().map(|words| words.for_developers)).filter(move |(id, _)| unsent >> id & 1 != 0)
}
