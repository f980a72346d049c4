//! Derives enum values, command names and their availability from Khronos's `gl.xml`, and sets how the library is linked.

mod catalog;
mod names;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use roxmltree::{Document, Node};

fn main() {
    let xml = String::from_utf8_lossy(khronos_api::GL_XML);
    let registry = Document::parse(&xml).expect("gl.xml is well formed");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for (file, code) in [
        ("enums.rs", enums(&registry)),
        ("commands.rs", commands(&registry)),
        ("names.rs", names::code(&registry)),
        ("catalog.rs", catalog::code(&registry)),
        ("winsys_enums.rs", winsys_enums()),
    ] {
        fs::write(Path::new(&out).join(file), code).expect("OUT_DIR is writable");
    }

    // libglvnd's dlopen finds a preloaded library by its soname, whatever LD_LIBRARY_PATH has become.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libGLX_arbvk.so.0");
    // Thread destructors and driver threads outlive libglvnd's dlclose.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // The bounds of the table of commands would otherwise be exported.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,start-stop-visibility=hidden");
    println!("cargo::rerun-if-changed=build");
}

fn children<'a>(node: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// An enum's name and value, if that has 32 bits and holds for desktop OpenGL.
fn named_value<'a>(item: Node<'a, 'a>) -> Option<(&'a str, u32)> {
    let text = item.attribute("value").filter(|_| matches!(item.attribute("api"), None | Some("gl")))?;
    let value = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16));
    item.attribute("name").zip(value.ok())
}

/// The name of a command's prototype or parameter.
fn name_of<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    children(node, "name").next()?.text()
}

/// Each command's name and definition.
fn definitions<'a>(registry: &'a Document) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
    children(registry.root_element(), "commands")
        .flat_map(|group| children(group, "command"))
        .filter_map(|command| Some((name_of(children(command, "proto").next()?)?, command)))
}

/// The command that this one is another name for.
fn original<'a>(command: Node<'a, 'a>) -> Option<&'a str> {
    children(command, "alias").next()?.attribute("name")
}

fn enums(registry: &Document) -> String {
    let mut code = String::new();
    for item in children(registry.root_element(), "enums").flat_map(|group| children(group, "enum")) {
        let Some((name, value)) = named_value(item) else { continue };
        let short = name.trim_start_matches("GL_");
        let prefix = if short.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
        writeln!(code, "pub const {prefix}{short}: u32 = {value:#x};").unwrap();
    }
    code
}

fn commands(registry: &Document) -> String {
    let mut aliases: Vec<_> =
        definitions(registry).filter_map(|(name, command)| Some((name, original(command)?))).collect();
    aliases.sort_unstable();

    let stubs = Vec::from_iter((0..names::commands(registry).len()).map(|number| format!("stub::<{number}>")));
    format!(
        "static ALIASES: [(&str, &str); {}] = {aliases:?};\nstatic STUBS: [extern \"C\" fn() -> usize; {}] = [{}];\n",
        aliases.len(),
        stubs.len(),
        stubs.join(", "),
    )
}

/// GLX's and EGL's constants under their own names, and the names of those that can be attributes.
fn winsys_enums() -> String {
    let (mut code, mut names) = (String::new(), BTreeMap::new());
    for xml in [khronos_api::GLX_XML, khronos_api::EGL_XML].map(String::from_utf8_lossy) {
        let registry = Document::parse(&xml).expect("the registry is well formed");
        for item in children(registry.root_element(), "enums").flat_map(|group| children(group, "enum")) {
            let (Some(name), Some(text)) = (item.attribute("name"), item.attribute("value")) else { continue };
            let text = text.trim_start_matches("EGL_CAST(EGLint,").trim_end_matches(')');
            if let Ok(value) = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i32::from_str_radix(hex, 16))
            {
                writeln!(code, "pub const {name}: i32 = {value};").unwrap();
                let group = item.parent().expect("an enum is in a group");
                let is_bit = group.attribute("type") == Some("bitmask");
                if group.attribute("group") == Some("GLXAttribute") || (value > 0xff && !is_bit) {
                    // A few values are shared between the two.
                    let known: &mut String = names.entry(value).or_default();
                    if !known.contains(&name[..3]) {
                        *known = if known.is_empty() { name.to_owned() } else { format!("{known} or {name}") };
                    }
                }
            }
        }
    }
    writeln!(code, "static NAMES: [(i32, &str); {}] = {:?};", names.len(), Vec::from_iter(&names)).unwrap();
    code
}
