//! Which OpenGL a context is: its profile, its version and its extensions, and so its commands and enums.
//!
//! Every profile and version runs the same commands. They differ in what they withhold: `glBegin` and `GL_QUADS` in a
//! core profile, say, or `GL_RGBA8UI` before OpenGL 3.0. An [`Api`] works that out once from `gl.xml`, as a set of bits.
//! Calls only the vocabulary.

pub mod catalog;
pub mod ceiling;
pub mod extensions;
mod identity;
#[cfg(test)]
mod tests;
pub mod usage;

use catalog::{FIRST_COMMAND, ITEMS, Prototype};
use extensions::Extension;
pub use identity::Identity;
use parking_lot::Mutex;
use vk_backend::Capabilities;

use crate::error::{Error, Result};
use crate::fork::PerProcess;
use crate::settings;

/// Major and minor.
pub type Version = [u8; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Profile {
    /// Desktop OpenGL with nothing removed, as every version before 3.1 is.
    Compatibility,
    Core,
    /// OpenGL ES, from 2.0 on.
    Es,
}

impl Profile {
    /// The newest version that the device and the user's settings allow, if any.
    pub fn newest(self, device: &Capabilities) -> Option<Row> {
        let limits = [ceiling::of(device).map(|(version, _)| version), settings::get().max_gl_version.limit()];
        let version = limits.into_iter().flatten().fold(Row::WIDEST.version, Ord::min);
        let version = match self {
            Self::Compatibility => version,
            Self::Core => Some(version).filter(|&version| version >= [3, 0])?,
            Self::Es if version >= [3, 0] => Row::WIDEST_ES.version,
            Self::Es => [2, 0],
        };
        Some(Row { profile: self, version })
    }
}

/// One version of one profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub profile: Profile,
    pub version: Version,
}

impl Row {
    /// The row that has all of desktop OpenGL that arbvk offers.
    pub const WIDEST: Self = Self { profile: Profile::Compatibility, version: [3, 3] };
    /// OpenGL ES has a few commands and formats that desktop OpenGL lacks.
    pub const WIDEST_ES: Self = Self { profile: Profile::Es, version: [3, 0] };
}

impl std::fmt::Display for Row {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [major, minor] = self.version;
        match self.profile {
            Profile::Compatibility => write!(formatter, "OpenGL {major}.{minor}"),
            Profile::Core => write!(formatter, "OpenGL {major}.{minor} core"),
            Profile::Es => write!(formatter, "OpenGL ES {major}.{minor}"),
        }
    }
}

pub struct Api {
    pub row: Row,
    pub identity: Identity,
    pub available: Availability,
    /// Whether calls go unchecked. A lenient compatibility context lets programs try anything, and a command that the
    /// device cannot carry out fails by itself.
    pub is_widest: bool,
    advertised: Vec<Extension>,
}

impl std::fmt::Debug for Api {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.row.fmt(formatter)
    }
}

impl Api {
    /// A process has one device, and programs keep pointers to the strings after their context has gone.
    pub fn of(row: Row, device: &Capabilities) -> &'static Self {
        static MADE: PerProcess<Mutex<Vec<&'static Api>>> = PerProcess::new();
        let mut made = MADE.lock();
        made.iter().copied().find(|api| api.row == row).unwrap_or_else(|| {
            let api = Box::leak(Box::new(Self::new(row, device)));
            made.push(api);
            api
        })
    }

    fn new(row: Row, device: &Capabilities) -> Self {
        let advertised = extensions::advertised(row, device);
        // Programs use extensions without looking for them, so one that is not advertised still works as far as it can.
        let strict = settings::get().strict;
        let is_usable = |extension: &Extension| {
            if strict { advertised.iter().any(|it| it.name == extension.name) } else { extension.from <= row.version }
        };
        let is_lowered = settings::get().max_gl_version.limit().is_some();
        Self {
            row,
            identity: Identity::new(row, device, &advertised),
            available: Availability::new(row, is_usable),
            is_widest: row.profile == Profile::Compatibility && !strict && !is_lowered,
            advertised,
        }
    }

    /// Whether programs are told of the extension.
    pub fn advertises(&self, name: &str) -> bool {
        self.extensions().any(|advertised| advertised == name)
    }

    /// The names of the extensions that programs are told of.
    pub fn extensions(&self) -> impl Iterator<Item = &'static str> {
        self.advertised.iter().map(|extension| extension.name)
    }

    #[inline]
    pub fn is_es(&self) -> bool {
        self.row.profile == Profile::Es
    }

    /// Whether the rules hold by which OpenGL ES refuses what desktop OpenGL does.
    #[inline]
    pub fn is_strictly_es(&self) -> bool {
        self.is_es() && settings::get().strict
    }

    /// Whether the rules hold by which the core profile refuses what works elsewhere. Drivers let most of it through.
    pub fn is_strictly_core(&self) -> bool {
        self.row.profile == Profile::Core && settings::get().strict
    }

    /// OpenGL 3.3 spreads signed values evenly from -1 to 1, which leaves none for 0. Hardware, ES and later versions do
    /// not, and programs follow them. The rules differ visibly only in a field of two bits, so only packed vertices in
    /// strict mode keep the old one.
    pub fn signed_words_lack_zero(&self) -> bool {
        !self.is_es() && settings::get().strict
    }

    /// Whether a shader may ask for one of the translator's extensions.
    pub fn has_glsl_extension(&self, name: &str) -> bool {
        let is_held_back = || extensions::all().any(|it| it.name == name && it.from > self.row.version);
        self.advertises(name) || (self.row.profile != Profile::Es && !extensions::is_hidden(name) && !is_held_back())
    }
}

/// The commands and enums that a context has.
///
/// It withholds only what some other version or extension has. A value that none has is left for the command to refuse.
pub struct Availability {
    withheld: [u32; ITEMS.div_ceil(32)],
}

impl Availability {
    /// What `row` has, with those of its extensions that are usable.
    pub fn new(row: Row, is_usable: impl Fn(&Extension) -> bool) -> Self {
        let mut items: Vec<_> = catalog::of_versions(row).collect();
        for extension in extensions::all() {
            for (profile, added) in extension.additions.into_iter().enumerate() {
                let is_here = profile == row.profile as usize && is_usable(&extension);
                items.extend(added.into_iter().flatten().map(|&item| (item, is_here)));
            }
        }
        let mut withheld = [0; _];
        items.iter().for_each(|&(item, _)| withheld[item as usize / 32] |= 1 << (item % 32));
        for (item, _) in items.into_iter().filter(|&(_, is_here)| is_here) {
            withheld[item as usize / 32] &= !(1 << (item % 32));
        }
        Self { withheld }
    }

    fn has(&self, item: u32) -> bool {
        self.withheld[item as usize / 32] & 1 << (item % 32) == 0
    }

    pub fn has_command(&self, command: Prototype) -> bool {
        self.has(command.item)
    }

    #[inline]
    pub fn has_enum(&self, value: u32) -> bool {
        value >= FIRST_COMMAND || self.has(value)
    }

    /// Whether pixels can be integers. ARB_texture_rg names some integer formats, but leaves their use to later.
    pub fn has_integer_pixels(&self) -> bool {
        self.has_enum(crate::gl::RGBA_INTEGER)
    }

    /// Fails with `GL_INVALID_ENUM`.
    #[inline]
    pub fn check_enum(&self, value: u32) -> Result {
        if self.has_enum(value) { Ok(()) } else { Err(Error::invalid_enum("enum in this context", value)) }
    }
}
