//! Finds entry points by name.

use std::ffi::c_void;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::dispatch;
use crate::api::catalog::Prototype;
use crate::api::{Availability, Row};
use crate::error::Error;
use crate::names::{self, Named};

include!(concat!(env!("OUT_DIR"), "/commands.rs"));

/// One entry point, as `#[command]` registers it.
pub struct Command {
    pub name: &'static str,
    pub entry: *const (),
    pub prototype: Prototype,
    /// Whether display lists record it.
    pub is_listed: bool,
    #[cfg(test)]
    pub parameter_sizes: &'static [usize],
}

// SAFETY: `entry` is the address of a function.
unsafe impl Sync for Command {}

#[linkme::distributed_slice]
pub static COMMANDS: [Command];

static BY_NAME: LazyLock<FxHashMap<&str, &Command>> =
    LazyLock::new(|| COMMANDS.iter().map(|command| (command.name, command)).collect());

/// The entry point of a GL command. One that arbvk lacks gets a function that says so, since libglvnd would make it
/// do nothing at all. So does one that is written, but belongs to a version that arbvk does not offer yet.
pub fn entry_point(name: &str) -> *const c_void {
    // Each is large for the stack of a small thread.
    static OFFERED: LazyLock<Vec<Availability>> =
        LazyLock::new(|| [Row::WIDEST, Row::WIDEST_ES].iter().map(|&row| Availability::new(row, |_| true)).collect());
    let is_offered = |command: &&Command| OFFERED.iter().any(|row| row.has_command(command.prototype));
    match implementation(name).filter(is_offered) {
        Some(command) => command.entry.cast(),
        None => names::number_of_command(name).map_or(unknown as _, |number| STUBS[number] as _),
    }
}

pub fn implementation(name: &str) -> Option<&'static Command> {
    let aliased = || ALIASES.binary_search_by_key(&name, |(alias, _)| alias).ok().map(|index| ALIASES[index].1);
    BY_NAME.get(name).or_else(|| BY_NAME.get(aliased()?)).copied()
}

extern "C" fn stub<const NUMBER: usize>() -> usize {
    lacking_known(NUMBER)
}

extern "C" fn unknown() -> usize {
    let _aligned = vk_backend::host::AlignedStack::here();
    lacking(Named { name: "a command", origin: "no extension that Khronos lists" })
}

#[inline(never)]
extern "C" fn lacking_known(number: usize) -> usize {
    let _aligned = vk_backend::host::AlignedStack::here();
    lacking(Named::of_command(number))
}

fn lacking(Named { name, origin }: Named) -> usize {
    crate::logging::warn_once(name, &format!("arbvk does not have this command, which is from {origin}"));
    dispatch::refuse(name, Error::invalid_operation("arbvk does not have this command"), false);
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    /// EXT_direct_state_access has some commands only beside the extensions that their comment names.
    fn extends_what_we_have(comment: &str) -> bool {
        let is_named = |name: &str| comment.split(' ').any(|word| name.ends_with(word) && word.contains('_'));
        !comment.starts_with("Extend")
            || comment.contains("EXT_texture_buffer_object")
            || crate::api::extensions::all().any(|extension| is_named(extension.name))
    }

    /// The commands that `gl.xml` requires of desktop OpenGL up to 3.3, of ES up to 3.0, and of our extensions.
    fn promised_commands<'a>(registry: &'a roxmltree::Document) -> Vec<&'a str> {
        let is_promised = |node: &roxmltree::Node| match (node.tag_name().name(), node.attribute("name")) {
            ("feature", _) => matches!(
                (node.attribute("api"), node.attribute("number").map(str::as_bytes)),
                (Some("gl"), Some([..b'4', ..])) | (Some("gles2"), Some([.., b'0']))
            ),
            ("extension", Some(name)) => crate::api::extensions::all().any(|extension| extension.name == name),
            _ => false,
        };
        (registry.descendants().filter(is_promised))
            .flat_map(|promised| promised.children())
            .filter(|require| matches!(require.attribute("api"), None | Some("gl" | "gles2")))
            .filter(|require| require.attribute("comment").is_none_or(extends_what_we_have))
            .flat_map(|require| require.children())
            .filter(|item| item.has_tag_name("command"))
            .filter_map(|command| command.attribute("name"))
            .collect()
    }

    #[test]
    fn every_promised_command_is_implemented() {
        let xml = String::from_utf8_lossy(khronos_api::GL_XML);
        let registry = roxmltree::Document::parse(&xml).unwrap();
        let promised = promised_commands(&registry);
        assert!(promised.len() > 800);
        let missing: Vec<_> = promised.into_iter().filter(|name| implementation(name).is_none()).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }

    /// A wrong count or class of parameters would corrupt arguments without any other sign.
    #[test]
    fn every_command_has_the_parameters_of_its_prototype() {
        let xml = String::from_utf8_lossy(khronos_api::GL_XML);
        let registry = roxmltree::Document::parse(&xml).unwrap();
        let text = |node: roxmltree::Node| -> String {
            node.descendants()
                .filter(|part| part.is_text() && !part.parent().unwrap().has_tag_name("name"))
                .filter_map(|part| part.text())
                .collect()
        };
        let size = |ty: String| match ty.trim().trim_start_matches("const ") {
            ty if ty.contains(['*', '[']) || ty.contains("ptr") || ty.contains("PROC") || ty == "GLsync" => {
                size_of::<usize>()
            }
            "GLboolean" | "GLbyte" | "GLubyte" => 1,
            "GLshort" | "GLushort" => 2,
            "GLdouble" | "GLclampd" | "GLuint64" | "GLint64" => 8,
            _ => 4,
        };
        let mut checked = 0;
        for prototype in registry.descendants().filter(|node| node.has_tag_name("proto")) {
            let name = prototype.children().find(|part| part.has_tag_name("name")).unwrap().text().unwrap();
            if let Some(command) = implementation(name) {
                let parameters = prototype.next_siblings().filter(|node| node.has_tag_name("param"));
                assert_eq!(command.parameter_sizes, parameters.map(text).map(size).collect::<Vec<_>>(), "{name}");
                assert!(command.prototype.enums.len() <= 4, "{name}");
                checked += 1;
            }
        }
        assert!(checked > 1000);
    }

    #[test]
    fn no_command_is_kept_back() {
        let kept: Vec<_> =
            COMMANDS.iter().filter(|it| entry_point(it.name) != it.entry.cast()).map(|it| it.name).collect();
        assert!(kept.is_empty(), "{kept:?}");
    }

    #[test]
    fn no_command_is_declared_twice() {
        assert_eq!(BY_NAME.len(), COMMANDS.len());
    }
}
