//! A Vulkan 1.1 renderer for streams of small draws.
//!
//! It offers what a legacy graphics API needs, and knows nothing of any such API: sticky state, staged geometry,
//! images that are always ready for any use, and work that happens in the order given. It owns memory, pipelines,
//! render passes, barriers, submission and presentation. No Vulkan type is public.
//!
//! ```
//! use arbvk_vk_backend::*;
//!
//! let device = Device::new(&Options::default())?;
//! let image = Image::new(&device, &ImageDesc::d2(Format::Rgba8, [1, 1]))?;
//! let mut recorder = Recorder::new(&device)?;
//! recorder.set_target(&Target::of(&Attachment::new(&image)));
//! recorder.clear(&Clear { colors: [Some(Color::Float([1.0, 0.0, 0.0, 1.0])); 8], ..Clear::default() })?;
//! assert_eq!(recorder.read(&image, image.region(0), Aspects::COLOR)?, [255, 0, 0, 255]);
//! # Ok::<(), Error>(())
//! ```
//!
//! # Contract
//! - No optional Vulkan feature is required. [`Capabilities`] says which are present, and callers emulate the rest.
//! - Arguments are checked here, and a broken rule is an [`Error::Misuse`]. Only shaders and window handles are taken
//!   on trust, in `unsafe` calls.
//! - Running out of memory and losing the device are [`Error`]s, never panics or hangs.
//! - A [`Recorder`] belongs to one thread at a time. Everything else is shared freely; one recorder sees another's
//!   writes once that one has flushed.
//!
//! Modules import downwards only: `present`, `recorder`, `resource`, `device`, `pipeline` and `sampling`, `gpu`, `host`, and
//! the plain data in `capabilities`, `quirks`, `features`, `format`, `state`, `counters`, `identity` and `error`.
#![warn(missing_docs)]

mod capabilities;
mod counters;
mod device;
mod error;
mod features;
mod format;
mod gpu;
pub mod host;
mod identity;
mod pipeline;
mod present;
mod quirks;
mod recorder;
mod resource;
mod sampling;
mod state;

pub use capabilities::{Capabilities, DeviceInfo, DeviceKind, Features, FormatSupport, FormatUses, Limits};
pub use counters::{Counters, PassBreak};
pub use device::{Candidate, Device, Options};
pub use error::{Error, Result};
pub use format::{Aspects, Color, Encoding, Format, FormatInfo, ScalarType, VertexFormat, VertexScalar};
pub use gpu::queue::Fence;
pub use pipeline::shaders::Shaders;
pub use present::Swapchain;
pub use present::surface::Window;
pub use quirks::{Disabled, Quirk, Quirks};
pub use recorder::Recorder;
pub use recorder::drawing::capture::{Capture, CaptureCursor};
pub use recorder::drawing::state::Source;
pub use recorder::query::{Query, QueryKind};
pub use recorder::rings::staging::Staged;
pub use recorder::transfers::blit::{Blit, Mix};
pub use recorder::transfers::readback::Readback;
pub use resource::buffer::{Buffer, Contention, MappedBuffer, WritableBuffer};
pub use resource::image::{Image, ImageDesc, ImageKind, Region};
pub use resource::program::Program;
pub use resource::target::{Attachment, Target};
pub use resource::view::{ImageView, Sampler, ViewDesc};
pub use sampling::SamplerDesc;
pub use shaders::layout::{ResourceLayout, Route};
pub use shaders::{Half, PerHalf, PerStage, Primitive, Stage};
pub use state::*;
