//! Checks rows of availability against the specifications' own tables, and against `gl.xml` read in another way.

use std::collections::BTreeSet;

use super::Profile::{Compatibility, Core, Es};
use super::catalog::commands::*;
use super::*;
use crate::gl;

const ROWS: [(Profile, Version); 6] = [
    (Compatibility, [1, 5]),
    (Compatibility, [2, 1]),
    (Compatibility, [3, 3]),
    (Core, [3, 3]),
    (Es, [2, 0]),
    (Es, [3, 0]),
];

fn bare((profile, version): (Profile, Version)) -> Availability {
    Availability::new(Row { profile, version }, |_| false)
}

/// An `x` for each of [`ROWS`] that has something.
fn marks(has: impl Fn(&Availability) -> bool) -> String {
    ROWS.iter().map(|&row| if has(&bare(row)) { 'x' } else { '-' }).collect()
}

#[test]
fn each_row_has_the_commands_of_its_specification() {
    let expected = [
        (glDrawArrays, "xxxxxx"),
        (glBegin, "xxx---"),
        (glPolygonMode, "xxxx--"),
        (glUseProgram, "-xxxxx"),
        (glUseProgramObjectARB, "-xxxxx"),
        (glBindVertexArray, "--xx-x"),
        (glClearDepthf, "----xx"),
        (glInvalidateFramebuffer, "-----x"),
        (glProgramStringARB, "------"),
        (glGetCounterARBVK, "xxxxxx"),
    ];
    for (index, (command, rows)) in expected.into_iter().enumerate() {
        assert_eq!(marks(|available| available.has_command(command)), rows, "command {index}");
    }
}

#[test]
fn each_row_has_the_enums_of_its_specification() {
    let expected = [
        (gl::TRIANGLES, "xxxxxx"),
        (gl::QUADS, "xxx---"),
        (gl::QUAD_STRIP, "xxx---"),
        (gl::CLAMP, "xxx---"),
        (gl::LIGHT0, "xxx---"),
        (gl::LUMINANCE, "xxx-xx"),
        (gl::CLIP_DISTANCE0, "xxxx--"),
        (gl::TEXTURE_3D, "xxxx-x"),
        (gl::RGBA8UI, "--xx-x"),
        (gl::GEOMETRY_SHADER, "--xx--"),
        (gl::COMPRESSED_RGB8_ETC2, "-----x"),
    ];
    for (value, rows) in expected {
        assert_eq!(marks(|available| available.has_enum(value)), rows, "{value:#x}");
    }
}

#[test]
fn an_extension_adds_only_to_the_profiles_that_it_is_written_for() {
    let with = |profile, name| Availability::new(Row { profile, version: [3, 3] }, |extension| extension.name == name);
    assert!(with(Compatibility, "GL_ARB_vertex_program").has_command(glProgramStringARB));
    assert!(!with(Core, "GL_ARB_vertex_program").has_command(glProgramStringARB));
    assert!(with(Core, "GL_KHR_debug").has_enum(gl::DEBUG_OUTPUT));
    // KHR_debug labels display lists only where there are any.
    assert_eq!([Compatibility, Core].map(|it| with(it, "GL_KHR_debug").has_enum(gl::DISPLAY_LIST)), [true, false]);
}

/// Plays the versions forward one by one, where the catalog keeps only the first version of each item.
#[test]
fn every_enum_of_a_row_is_as_the_registry_has_it() {
    let xml = String::from_utf8_lossy(khronos_api::GL_XML);
    let registry = roxmltree::Document::parse(&xml).unwrap();
    let values: Vec<_> = (registry.descendants().filter(|node| node.has_tag_name("enum")))
        .filter(|node| node.parent().unwrap().attribute("type") != Some("bitmask"))
        .filter_map(|node| {
            let value = u16::from_str_radix(node.attribute("value")?.strip_prefix("0x")?, 16).ok()?;
            Some((node.attribute("name")?, u32::from(value))).filter(|_| value > 1)
        })
        .collect();
    let play = |api: &str, profile: &str, last: &str| -> BTreeSet<u32> {
        let mut names = BTreeSet::new();
        let blocks = (registry.descendants().filter(|node| node.has_tag_name("feature")))
            .filter(|feature| feature.attribute("api") == Some(api) && feature.attribute("number") <= Some(last))
            .flat_map(|feature| feature.children())
            .filter(|block| block.attribute("profile").is_none_or(|only| only == profile));
        for block in blocks {
            for name in block.children().filter_map(|item| item.attribute("name")) {
                _ = if block.has_tag_name("remove") { names.remove(name) } else { names.insert(name) };
            }
        }
        values.iter().filter(|(name, _)| names.contains(name)).map(|&(_, value)| value).collect()
    };
    let every = &play("gl", "compatibility", "4.6") | &play("gles2", "common", "3.2");
    assert!(every.len() > 1500);
    for row @ (profile, [major, minor]) in ROWS {
        let (api, name) = [("gl", "compatibility"), ("gl", "core"), ("gles2", "common")][profile as usize];
        let available = bare(row);
        let had: BTreeSet<_> = every.iter().copied().filter(|&value| available.has_enum(value)).collect();
        let mut listed = play(api, name, &format!("{major}.{minor}"));
        listed.extend((profile == Es).then_some(gl::MAX_CLIP_PLANES));
        let wrong = &had ^ &listed;
        assert!(wrong.is_empty(), "{row:?}: {wrong:x?}");
    }
}
