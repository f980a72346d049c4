//! Every setting, declared once. Its row gives the field, the key in files, the variable, the flag, the help and the docs.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::value::{CacheDir, Form, Gamma, GlslVersion, LogLevel, MaxGlVersion, Number, Stereo, Value, Vsync};

/// What there is to know about one setting.
#[derive(Debug)]
pub struct Declaration {
    /// The key in profile files.
    pub name: &'static str,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// What its text looks like.
    pub form: Form,
    /// What its flag means without a value, if it may be given so.
    pub bare: Option<&'static str>,
    doc_comment: &'static str,
    parse: fn(&mut Settings, &OsStr, &Path) -> Result<(), String>,
    show: fn(&Settings) -> OsString,
}

impl Declaration {
    /// The setting with this name, in any letter case and with hyphens or underscores.
    pub fn find(name: &str) -> Option<&'static Self> {
        let name = name.to_lowercase().replace('-', "_");
        DECLARATIONS.iter().find(|declaration| declaration.name == name)
    }

    /// What it does.
    pub fn description(&self) -> &'static str {
        self.doc_comment.trim()
    }

    /// Its environment variable.
    pub fn variable(&self) -> String {
        format!("{VARIABLE_PREFIX}{}", self.name.to_uppercase())
    }

    /// Its flag, without the leading hyphens.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Its value in `settings`, as text that parses to it.
    pub fn show(&self, settings: &Settings) -> OsString {
        (self.show)(settings)
    }

    /// Sets it from text, or says what is wrong and changes nothing. Relative paths start from `base`.
    pub fn parse(&self, settings: &mut Settings, text: &OsStr, base: &Path) -> Result<(), String> {
        if text.as_encoded_bytes().contains(&0) {
            return Err("the value holds a NUL character".into());
        }
        (self.parse)(settings, text, base)
    }
}

pub(crate) const VARIABLE_PREFIX: &str = "ARBVK_";

macro_rules! settings {
    ($($group:literal { $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $default:expr,)+ })+) => {
        /// The value of every setting.
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct Settings {
            $($($(#[doc = $doc])+ pub $name: $type,)+)+
        }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($name: $default,)+)+ }
            }
        }

        /// Every setting, group by group.
        pub const DECLARATIONS: &[Declaration] = &[$($(Declaration {
            name: stringify!($name),
            group: $group,
            form: <$type>::FORM,
            bare: <$type>::BARE,
            doc_comment: concat!($($doc),+),
            parse: |settings, text, base| Value::parse(text, base).map(|value| settings.$name = value),
            show: |settings| settings.$name.show(),
        },)+)+];
    };
}

// Users' files hold these names and values. Add to them, but never rename or remove one.
settings! {
    "What the program is told" {
        /// The `GL_VENDOR` string.
        gl_vendor: Option<String> = None,
        /// The `GL_RENDERER` string.
        gl_renderer: Option<String> = None,
        /// The `GL_VERSION` string. What arbvk can do stays the same.
        gl_version: Option<String> = None,
        /// Be a driver of this OpenGL version: in its strings, its commands, its extensions and its shading language.
        max_gl_version: MaxGlVersion = MaxGlVersion::Newest,
        /// Extensions to hide from the extension string and from shaders. A final `*` matches any ending.
        hide_extensions: Vec<String> = Vec::new(),
        /// Leave extensions published after this year out of the extension string.
        extension_max_year: Option<Number<1990, 9999>> = None,
        /// Drop the newest extensions until the string, with its terminator, fits in this many bytes.
        extension_max_length: Option<Number<1, 1_000_000>> = None,
    }
    "Behaviour" {
        /// Accept only what is specified, not all that drivers have let through. An extension that is hidden or missing then stops working.
        strict: bool = false,
        /// The version of GLSL source that has no `#version`.
        glsl_version: GlslVersion = GlslVersion::V110,
        /// Make `GL_CLAMP` act as `GL_CLAMP_TO_EDGE`, which removes dark seams from skies and menus.
        clamp_to_edge: bool = false,
        /// Make generic attributes overlap the named ones as on NVIDIA's drivers: 2 is the normal, 3 the colour, 4 the
        /// secondary colour, 5 the fog coordinate and 8 to 15 the texture coordinates.
        alias_attributes: bool = false,
        /// Offer only visuals and configs that have a depth buffer.
        always_depth_buffer: bool = false,
        /// Give a compatibility context to a program that asks for a core one.
        always_compatibility: bool = false,
    }
    "Picture" {
        /// Whether frames wait for the display. With `adaptive`, late ones do not.
        vsync: Vsync = Vsync::Program,
        /// The most buffer swaps in a second, for each window.
        frame_limit: Option<Number<1, 10_000>> = None,
        /// The anisotropy of every texture with linear filtering and mipmaps, as far as the device goes.
        anisotropy: Option<Number<1, 16>> = None,
        /// The samples in each pixel of a window, as far as the device goes. 1 turns multisampling off.
        samples: Option<Number<1, 16>> = None,
        /// How a window with quad-buffered stereo is shown. `anaglyph` is for red and cyan glasses, and `off` offers no stereo.
        stereo: Stereo = Stereo::Left,
        /// Brighten windows as `xgamma` would, or below 1 darken them. It is for games whose brightness control sets X's
        /// gamma ramps, which XWayland ignores. What the program reads back stays as it was drawn.
        gamma: Option<Gamma> = None,
    }
    "Device" {
        /// The Vulkan device: part of its name, its number in `arbvk info`, or `software`. If none matches, the program
        /// gets no OpenGL. By default a GPU comes before a software device.
        device: Option<String> = None,
        /// Use none of Vulkan's optional features.
        baseline: bool = false,
        /// Optional features and driver quirks to do without, as `arbvk info` names them.
        disable: Vec<String> = Vec::new(),
        /// Show frames through a Vulkan swapchain where the device can. Off, they are read back and sent to the display
        /// server, which is slower.
        swapchain: bool = true,
        /// Show frames through memory shared with the X server where a swapchain would be slower, or cannot be had.
        shared_frames: bool = true,
        /// Gather small draws into large ones. Turn it off only to see whether a wrong picture comes from that.
        merge_draws: bool = true,
        /// Turn on the Khronos validation layer.
        validate: bool = false,
        /// Where compiled pipelines are kept: `standard` is `arbvk` under the XDG cache directory, and empty is nowhere.
        cache_dir: CacheDir = CacheDir::Standard,
    }
    "Diagnosis" {
        /// How much to print. `info` adds the settings in force, GL errors, and slow paths that take much time, once each.
        log: LogLevel = LogLevel::Warn,
        /// Append the log to this file, in place of standard error.
        log_file: Option<PathBuf> = None,
        /// Have `arbvk run` write a page about the run to this file, to attach to a bug report. The program runs more slowly.
        report: Option<PathBuf> = None,
        /// Show the frame rate, frame times, draws and pipeline compiles in a corner of each window.
        hud: bool = false,
        /// Write each shader and assembly program to this directory, named by the hash of its source.
        dump_shaders: Option<PathBuf> = None,
        /// Where a file in this directory has the name of a shader's dump, compile that in its place.
        replace_shaders: Option<PathBuf> = None,
    }
    "Testing" {
        /// End the process after this many frames.
        frames: Option<Number<1, 1_000_000_000>> = None,
        /// Save the last frame as this PNG file. Without `frames`, the first frame is the last.
        screenshot: Option<PathBuf> = None,
        /// Compare the last frame with this PNG file. If they differ, save a picture of where beside it and end with status 4.
        expect: Option<PathBuf> = None,
        /// How far each of a pixel's colours may be from the expected one, out of 255.
        tolerance: Number<0, 255> = Number(5),
        /// End the process with status 3 at its first GL error. `arbvk run` also fails if a shader failed unnoticed, or if nothing used arbvk.
        fail_on_error: bool = false,
        /// Commands whose errors `fail_on_error` lets through. A final `*` matches any ending.
        allow_errors: Vec<String> = Vec::new(),
    }
}

impl Settings {
    /// The frame, counted from 1, that ends the process.
    pub fn last_frame(&self) -> Option<u32> {
        self.frames.map(|Number(count)| count).or(self.screenshot.as_ref().or(self.expect.as_ref()).map(|_| 1))
    }
}
