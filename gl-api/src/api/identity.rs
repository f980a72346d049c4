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
    /// What old programs copy into a buffer of fixed size.
    pub extensions: CString,
    /// What `glGetStringi` lists, which has no such limit.
    pub extension_names: Vec<CString>,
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
            extension_names: published(extensions).map(|extension| text(None, extension.name)).collect(),
        }
    }
}

fn version_string(Row { profile, version: [major, minor] }: Row) -> String {
    let prefix = if profile == Profile::Es { "OpenGL ES " } else { "" };
    let suffix = match profile {
        Profile::Core if [major, minor] >= [3, 2] => " (Core Profile)",
        Profile::Compatibility if [major, minor] >= [3, 2] => " (Compatibility Profile)",
        _ => "",
    };
    format!("{prefix}{major}.{minor}{suffix} arbvk {}", env!("CARGO_PKG_VERSION"))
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

fn published(extensions: &[Extension]) -> impl Iterator<Item = &Extension> {
    let last_year = settings::get().extension_max_year.map_or(u32::MAX, |Number(year)| year);
    extensions.iter().filter(move |extension| u32::from(extension.year) <= last_year)
}

fn extension_string(extensions: &[Extension]) -> String {
    /// With the terminator.
    const USUAL_BUFFER: u32 = 4096;
    let length = |extensions: &[&Extension]| extensions.iter().map(|it| it.name.len() + 1).sum::<usize>();
    let chosen = settings::get().extension_max_length.map(|Number(length)| length);
    let mut listed: Vec<_> = published(extensions).collect();
    while length(&listed) >= chosen.unwrap_or(USUAL_BUFFER) as usize && !listed.is_empty() {
        // A program that wants one which came with OpenGL 3 knows `glGetStringi`.
        listed.remove(listed.iter().rposition(|it| it.from >= [3, 0]).unwrap_or(listed.len() - 1));
    }
    // Old programs look for a name followed by a space.
    listed.iter().flat_map(|extension| [extension.name, " "]).collect()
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
