//! What programs are told about this implementation, after the user's settings.

use std::ffi::CString;

use profiles::Number;
use vk_backend::Capabilities;

use super::extensions::Extension;
use super::{Profile, Row};
use crate::settings;

pub struct Identity {
    pub vendor: CString,
    pub renderer: CString,
    pub version: CString,
    pub shading_language: CString,
    pub extensions: CString,
}

impl Identity {
    pub(super) fn new(row: Row, device: &Capabilities, extensions: &[Extension]) -> Self {
        let settings = settings::get();
        let text = |chosen: Option<&str>, own: &str| CString::new(chosen.unwrap_or(own)).unwrap_or_default();
        Self {
            vendor: text(settings.gl_vendor.as_deref(), "arbvk"),
            renderer: text(settings.gl_renderer.as_deref(), &format!("arbvk ({})", device.info.name)),
            version: text(settings.gl_version.as_deref(), &version_string(row)),
            shading_language: text(None, &shading_language_string(row)),
            extensions: text(None, &extension_string(extensions)),
        }
    }
}

fn version_string(Row { profile, version: [major, minor] }: Row) -> String {
    let prefix = if profile == Profile::Es { "OpenGL ES " } else { "" };
    format!("{prefix}{major}.{minor} arbvk {}", env!("CARGO_PKG_VERSION"))
}

/// GLSL took the numbers of its API at OpenGL 3.3 and OpenGL ES 3.0.
fn shading_language_string(row: Row) -> String {
    match (row.profile, row.version) {
        (Profile::Es, [2, _]) => "OpenGL ES GLSL ES 1.00".into(),
        (Profile::Es, [major, minor]) => format!("OpenGL ES GLSL ES {major}.{minor}0"),
        (_, [..2, _]) => "1.00".into(),
        (_, [2, minor]) => format!("1.{}0", minor + 1),
        (_, [3, minor @ ..3]) => format!("1.{}0", minor + 3),
        (_, [major, minor]) => format!("{major}.{minor}0"),
    }
}

fn extension_string(extensions: &[Extension]) -> String {
    let settings = settings::get();
    let [last_year, room] = [
        settings.extension_max_year.map_or(u32::MAX, |Number(year)| year),
        settings.extension_max_length.map_or(u32::MAX, |Number(length)| length - 1),
    ];
    let mut string = String::new();
    for extension in extensions {
        if u32::from(extension.year) > last_year || string.len() + extension.name.len() + 1 > room as usize {
            break;
        }
        // Old programs look for a name followed by a space.
        string.extend([extension.name, " "]);
    }
    string
}

#[test]
fn each_row_names_its_shading_language() {
    let of = |profile, version| shading_language_string(Row { profile, version });
    let desktop = [[2, 0], [2, 1], [3, 0], [3, 2], [3, 3]].map(|version| of(Profile::Compatibility, version));
    assert_eq!(desktop, ["1.10", "1.20", "1.30", "1.50", "3.30"]);
    assert_eq!(
        [of(Profile::Es, [2, 0]), of(Profile::Es, [3, 0])],
        ["OpenGL ES GLSL ES 1.00", "OpenGL ES GLSL ES 3.00"]
    );
}
