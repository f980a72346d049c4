//! Which contexts can be had: the rules that GLX_ARB_create_context and EGL_KHR_create_context share.

use super::{device, refusals};
use crate::api::{Profile, Row};
use crate::context::ContextFlags;

// GLX and EGL give these bits the same values.
pub const DEBUG: i32 = 1;
pub const FORWARD_COMPATIBLE: i32 = 2;
pub const ROBUST_ACCESS: i32 = 4;
pub const ALL_FLAGS: i32 = DEBUG | FORWARD_COMPATIBLE | ROBUST_ACCESS;
pub const CORE_PROFILE: i32 = 1;
pub const COMPATIBILITY_PROFILE: i32 = 2;
/// Only GLX asks for OpenGL ES in this way.
pub const ES_PROFILE: i32 = 4;

/// The last minor version of OpenGL 1, 2, 3 and 4.
const LAST_MINOR_VERSIONS: &[i32] = &[5, 1, 3, 6];
const LAST_ES_MINOR_VERSIONS: &[i32] = &[1, 0, 2];

pub struct Request {
    pub version: [i32; 2],
    pub flags: i32,
    pub profile: i32,
    pub is_es: bool,
    pub is_lost_on_reset: bool,
}

pub enum Refusal {
    /// No such OpenGL was ever specified.
    Undefined,
    /// It exists, but arbvk does not offer it. Programs fall back to an older one.
    Unsupported,
}

impl Default for Request {
    fn default() -> Self {
        Self { version: [1, 0], flags: 0, profile: CORE_PROFILE, is_es: false, is_lost_on_reset: false }
    }
}

impl Request {
    /// Profiles began with OpenGL 3.2. Before that, only a forward-compatible context left anything out.
    fn profile(&self) -> Profile {
        let is_core =
            if self.version >= [3, 2] { self.profile == CORE_PROFILE } else { self.flags & FORWARD_COMPATIBLE != 0 };
        match (self.is_es, is_core) {
            (true, _) => Profile::Es,
            (false, true) => Profile::Core,
            (false, false) => Profile::Compatibility,
        }
    }

    /// The newest version of the profile, since each can stand in for those before it.
    pub fn row(&self) -> Result<Row, Refusal> {
        let [major, minor] = self.version;
        let last_minors = if self.is_es { LAST_ES_MINOR_VERSIONS } else { LAST_MINOR_VERSIONS };
        let exists = (1..).zip(last_minors).any(|(number, &last)| major == number && (0..=last).contains(&minor));
        if !exists || (self.flags & FORWARD_COMPATIBLE != 0 && major < 3 && !self.is_es) {
            self.refuse(if exists {
                "only 3.0 and later can be forward-compatible"
            } else {
                "there is no such version"
            });
            return Err(Refusal::Undefined);
        }
        if self.is_es && major == 1 {
            self.refuse("arbvk offers OpenGL ES from 2.0 on");
            return Err(Refusal::Unsupported);
        }
        let is_overruled = |&profile: &Profile| profile == Profile::Core && crate::settings::get().always_compatibility;
        let profile = Some(self.profile()).filter(|profile| !is_overruled(profile)).unwrap_or(Profile::Compatibility);
        let newest = device::capabilities().and_then(|device| profile.newest(device));
        crate::report::note(
            crate::report::Topic::Context,
            format_args!("asked for {}", Row { profile, version: self.version.map(|part| part as u8) }),
        );
        newest.filter(|row| self.version <= row.version.map(i32::from)).ok_or_else(|| {
            // Without a core profile, the user still wants to know how far OpenGL goes.
            match newest.or_else(|| Profile::Compatibility.newest(device::capabilities()?)) {
                Some(Row { version: [major, minor], .. }) => {
                    self.refuse(&format!("the newest on offer is {major}.{minor}"))
                }
                None => self.refuse("there is no Vulkan device"),
            }
            Refusal::Unsupported
        })
    }

    pub fn refuse(&self, reason: &str) {
        let ([major, minor], es) = (self.version, if self.is_es { "ES " } else { "" });
        refusals::report(&format!("a context for OpenGL {es}{major}.{minor}"), reason);
    }

    /// Whether the context can share objects with one that has these flags. Says why not.
    pub fn can_share_with(&self, other: ContextFlags) -> bool {
        let agrees = other.is_lost_on_reset == self.is_lost_on_reset;
        if !agrees {
            self.refuse("its reset notification strategy differs from that of the context to share with");
        }
        agrees
    }

    pub fn flags(&self) -> ContextFlags {
        let [is_debug, is_forward_compatible, is_robust] =
            [DEBUG, FORWARD_COMPATIBLE, ROBUST_ACCESS].map(|bit| self.flags & bit != 0);
        ContextFlags {
            is_debug,
            is_forward_compatible,
            is_robust,
            is_lost_on_reset: self.is_lost_on_reset,
            ..ContextFlags::default()
        }
    }
}
