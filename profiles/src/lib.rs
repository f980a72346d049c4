//! arbvk's settings, and the layers that choose them for a program: built-in profiles, the user's file, the
//! environment and the command line. The library and the `arbvk` command both read them here. It knows neither GL nor
//! Vulkan, and prints nothing.
//!
//! ```
//! use arbvk_profiles::{Choices, Vsync};
//!
//! let mut choices = Choices::default();
//! choices.read_file("profiles.toml".as_ref(), "[[profile]]\nprograms = ['quake.exe']\nvsync = 'off'", &["Quake.EXE"]);
//! assert_eq!(choices.settings.vsync, Vsync::Off);
//! assert_eq!(choices.origin("vsync").to_string(), "profiles.toml:3");
//! ```
//!
//! Each module calls only those below it:
//!
//! | Module | Owns |
//! |---|---|
//! | `choices` | Stacking the layers, and where each value came from |
//! | `file`, `user_file` | The TOML format; finding the user's file |
//! | `settings` | The one declaration of each setting |
//! | `value` | The types of settings, from text and back |
//! | `program`, `spelling` | The names that a process goes by; the nearest valid name |
//! | [`outcome`] | What the library tells a launcher that waits for it |

#![warn(missing_docs)]

mod choices;
mod file;
pub mod outcome;
mod program;
mod settings;
mod spelling;
mod user_file;
mod value;

pub use choices::{Choices, Origin};
pub use program::{names_of_command, this_program};
pub use settings::{DECLARATIONS, Declaration, Settings};
pub use spelling::unknown_name;
pub use user_file::{naming_copy, user_file};
pub use value::{CacheDir, Form, Gamma, GlslVersion, LogLevel, MaxGlVersion, Number, Stereo, Vsync};
