//! Writes the name of every enum and command, with the version or extension that it is from, for messages.
//!
//! They share one string, since a table of thousands of pointers would be relocated in every process that loads the library.

use std::collections::BTreeMap;

use roxmltree::Document;

use super::{children, definitions, named_value};

/// For each name, how well known its origin is, with 0 the best, and that origin.
fn origins<'a>(registry: &'a Document) -> BTreeMap<&'a str, (u8, String)> {
    let root = registry.root_element();
    let versions = children(root, "feature").filter_map(|feature| {
        let number = feature.attribute("number")?;
        Some(match feature.attribute("api")? {
            // What came after OpenGL 3.3 is here, if at all, as an extension.
            "gl" => (feature, if number <= "3.3" { 0 } else { 2 }, format!("OpenGL {number}")),
            "gles1" | "gles2" => (feature, 5, format!("OpenGL ES {number}")),
            _ => return None,
        })
    });
    let extensions =
        children(root, "extensions").flat_map(|group| children(group, "extension")).filter_map(|extension| {
            let name = extension.attribute("name")?;
            let rank = match name.split('_').nth(1)? {
                "ARB" | "KHR" => 1,
                "EXT" | "OES" => 3,
                _ => 4,
            };
            Some((extension, rank, name.to_owned()))
        });
    let mut origins = BTreeMap::<_, (u8, String)>::new();
    for (source, rank, origin) in versions.chain(extensions) {
        for name in children(source, "require").flat_map(|block| block.children()).filter_map(|it| it.attribute("name"))
        {
            if origins.get(name).is_none_or(|known| rank < known.0) {
                origins.insert(name, (rank, origin.clone()));
            }
        }
    }
    origins
}

/// Every command's name, in order.
pub fn commands<'a>(registry: &'a Document) -> Vec<&'a str> {
    let mut names = Vec::from_iter(definitions(registry).map(|(name, _)| name));
    names.sort_unstable();
    names
}

pub fn code(registry: &Document) -> String {
    let (origins, mut text) = (origins(registry), String::new());
    let mut add = |name: &str| {
        let start = text.len();
        text += &format!("{name} {}\n", origins.get(name).map_or("no extension", |(_, origin)| origin));
        start
    };
    let mut by_value = BTreeMap::new();
    let enums = children(registry.root_element(), "enums").flat_map(|group| children(group, "enum"));
    // Small values and bits have many names, none of which would help a reader.
    for (name, value) in enums.filter_map(named_value).filter(|(name, value)| *value > 0xff && !name.contains("_BIT")) {
        let rank = origins.get(name).map_or(u8::MAX, |(rank, _)| *rank);
        let best = by_value.entry(value).or_insert((rank, name));
        if rank < best.0 {
            *best = (rank, name);
        }
    }
    let enums = Vec::from_iter(by_value.into_iter().map(|(value, (_, name))| (value, add(name))));
    let commands = Vec::from_iter(commands(registry).into_iter().map(add));
    format!(
        "static ENUMS: [(u32, u32); {}] = {enums:?};\nstatic COMMANDS: [u32; {}] = {commands:?};\nstatic TEXT: &str = {text:?};\n",
        enums.len(),
        commands.len(),
    )
}
