//! Pixel formats and the conversions between them. Pure functions of bytes: no context, no device objects.
//!
//! | Module | Job |
//! |---|---|
//! | `internal`, `table`, `storage` | The internal formats, and the device formats that hold them |
//! | `client`, `pixels` | What `format`, `type` and the pixel store modes say about client memory |
//! | `es` | Which of those OpenGL ES lets go together |
//! | `layout`, `integers`, `component`, `small_float` | Codecs of pixels |
//! | `compression`, `blocks`, `etc`, `astc` | Codecs of compressed images, and of their blocks |
//! | `bits` | Texels as buffer textures and `glCopyImageSubData` see them |
//! | `imaging` | Colour tables, convolution and statistics |
//! | `halve` | The next mipmap level |
//! | `convert`, `recast`, `shuffle`, `transfer` | From one layout to another, through pixel transfer |
//!
//! Calls only `boundary` and the vocabulary below it.

mod astc;
mod bits;
mod blocks;
mod client;
mod component;
mod compression;
mod convert;
pub mod es;
mod etc;
mod halve;
pub mod imaging;
mod integers;
mod internal;
mod layout;
mod pixels;
mod recast;
mod shuffle;
mod small_float;
mod storage;
mod table;
#[cfg(test)]
mod tests;
mod transfer;

pub use component::Rgba;
use component::Scalar;
pub use compression::Compression;
pub use convert::Conversion;
pub use internal::{BaseFormat, InternalFormat, Precision};
use layout::{Channel, Packing};
pub use layout::{Content, Encoding, Layout};
pub use pixels::{Extent, PixelStore, Pixels, Placement};
pub use storage::{Bits, Storage, swizzled};
pub use table::general_compressed_formats;
pub use transfer::{MAX_MAP_LENGTH, PixelMaps, Transfer, TransferModes};
