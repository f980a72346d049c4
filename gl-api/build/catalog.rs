//! Writes which commands and enums each version and extension has. `src/api/catalog.rs` describes the result.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use roxmltree::{Document, Node};

use super::{children, definitions, name_of, named_value, original};

/// Items below this number are enum values. Commands follow.
const FIRST_COMMAND: u32 = 1 << 16;
/// The first version of something that a profile does not have.
const NEVER: [u8; 2] = [u8::MAX; 2];

/// Commands that the registry lacks, each with the one that it stands for. Every context has arbvk's own.
const UNREGISTERED_COMMANDS: [(&str, &str); 3] = [
    ("glGetVersionLimitARBVK", "glGetVersionLimitARBVK"),
    ("glBlendEquationSeparateATI", "glBlendEquationSeparate"),
    ("glGetCounterARBVK", "glGetCounterARBVK"),
];
/// Extensions that the registry lacks, and what they add.
const UNREGISTERED_EXTENSIONS: [(&str, &str); 9] = [
    ("GL_ATI_blend_equation_separate", "GL_EXT_blend_equation_separate"),
    ("GL_ATI_texture_compression_3dc", "[Some(&[]), None, None]"),
    ("GL_OES_EGL_sync", "[None, None, Some(&[])]"),
    ("GL_EXT_frag_depth", "[None, None, Some(&[])]"),
    ("GL_OES_depth_texture_cube_map", "[None, None, Some(&[])]"),
    ("GL_EXT_texture_edge_clamp", "GL_SGIS_texture_edge_clamp"),
    ("GL_EXT_texture_rectangle", "GL_ARB_texture_rectangle"),
    ("GL_SGIS_multitexture", "[Some(&[]), None, None]"),
    ("GL_SUN_multi_draw_arrays", "GL_EXT_multi_draw_arrays"),
];

/// Enums that drivers give with an extension, though the registry lists them only under the version that took it in.
const OMISSIONS: [(&str, &[&str]); 4] = [
    ("GL_ARB_map_buffer_range", &["GL_BUFFER_ACCESS_FLAGS", "GL_BUFFER_MAP_LENGTH", "GL_BUFFER_MAP_OFFSET"]),
    ("GL_EXT_texture_format_BGRA8888", &["GL_BGRA8_EXT"]),
    ("GL_EXT_map_buffer_range", &["GL_BUFFER_ACCESS_FLAGS", "GL_BUFFER_MAP_LENGTH", "GL_BUFFER_MAP_OFFSET"]),
    ("GL_ARB_texture_rg", &["GL_COMPRESSED_RED", "GL_COMPRESSED_RG"]),
];

/// Extensions that the registry keeps from the core profile, though drivers offer them there and programs look for them.
const ALSO_IN_CORE: &str = "GL_ARB_draw_buffers GL_ARB_half_float_pixel GL_ARB_shader_texture_lod \
    GL_ARB_texture_float GL_ARB_texture_rectangle GL_ATI_texture_mirror_once GL_EXT_framebuffer_blit \
    GL_EXT_framebuffer_multisample GL_EXT_framebuffer_multisample_blit_scaled GL_EXT_framebuffer_sRGB \
    GL_EXT_packed_depth_stencil GL_EXT_packed_float GL_EXT_provoking_vertex GL_EXT_texture_array \
    GL_EXT_texture_compression_dxt1 GL_EXT_texture_compression_rgtc GL_EXT_texture_filter_anisotropic \
    GL_EXT_texture_integer GL_EXT_texture_sRGB GL_EXT_texture_shared_exponent GL_EXT_texture_snorm \
    GL_EXT_texture_swizzle GL_NV_texture_barrier";

/// Extensions that the registry allows in the core profile, though most of what they add is gone from it.
const NOT_IN_CORE: [&str; 2] = ["GL_ARB_imaging", "GL_EXT_direct_state_access"];

/// What drivers answer in OpenGL ES too, and programs that were ported from the desktop go on asking.
const ALSO_IN_ES: [&str; 1] = ["GL_MAX_CLIP_PLANES"];

/// What `gl.xml` calls a profile in its `api`, `profile` and `supported` attributes.
struct Profile {
    api: &'static str,
    name: &'static str,
    support: &'static str,
}

/// In the order of `api::Profile`.
const PROFILES: [Profile; 3] = [
    Profile { api: "gl", name: "compatibility", support: "gl" },
    Profile { api: "gl", name: "core", support: "glcore" },
    Profile { api: "gles2", name: "common", support: "gles2" },
];

impl Profile {
    /// The names in those `require` or `remove` blocks of a version or extension that concern this profile.
    fn names<'a>(&'a self, source: Node<'a, 'a>, tag: &'a str) -> impl Iterator<Item = &'a str> {
        children(source, tag)
            .filter(|block| block.attribute("api").is_none_or(|api| api == self.api))
            .filter(|block| block.attribute("profile").is_none_or(|name| name == self.name))
            .flat_map(|block| block.children())
            .filter_map(|item| item.attribute("name"))
    }
}

/// The item that each name of an enum or a command stands for.
type Items<'a> = BTreeMap<&'a str, u32>;

pub fn code(registry: &Document) -> String {
    // Bits share their values with enums, and no argument of the type GLenum holds them.
    let mut items: Items = children(registry.root_element(), "enums")
        .filter(|group| group.attribute("type") != Some("bitmask"))
        .flat_map(|group| children(group, "enum"))
        .filter_map(named_value)
        .filter(|&(_, value)| value < FIRST_COMMAND)
        .collect();
    let commands = commands(registry, &mut items);
    let (versions, extensions) = (versions(registry, &items), extensions(registry, &items));
    format!("pub const FIRST_COMMAND: u32 = {FIRST_COMMAND};\n{commands}{versions}{extensions}")
}

/// Numbers the commands. Aliases share an entry point, and so a number.
fn commands<'a>(registry: &'a Document, items: &mut Items<'a>) -> String {
    let unregistered = UNREGISTERED_COMMANDS.into_iter().chain(sgis_multitexture(registry));
    let unregistered = unregistered.map(|(name, original)| (name, original, Vec::new()));
    let registered =
        definitions(registry).map(|(name, node)| (name, original(node).unwrap_or(name), enum_parameters(node)));
    let (mut code, mut numbers) = (String::new(), BTreeMap::new());
    for (name, original, enums) in registered.chain(unregistered) {
        let next = FIRST_COMMAND + numbers.len() as u32;
        let item = *numbers.entry(original).or_insert(next);
        items.insert(name, item);
        writeln!(code, "pub const {name}: super::Prototype = super::Prototype {{ item: {item}, enums: &{enums:?} }};")
            .unwrap();
    }
    let count = FIRST_COMMAND as usize + numbers.len();
    format!(
        "pub const ITEMS: usize = {count};\n#[allow(dead_code, non_upper_case_globals)] pub mod commands {{\n{code}}}\n"
    )
}

/// The commands of SGIS_multitexture, which the registry has withdrawn. Each is wherever the ARB's form is.
fn sgis_multitexture<'a>(registry: &'a Document) -> impl Iterator<Item = (&'a str, &'a str)> {
    let endings =
        definitions(registry).filter_map(|(name, _)| name.strip_prefix("glMultiTexCoord")?.strip_suffix("ARB"));
    let coordinates =
        endings.chain(["Pointer"]).flat_map(|end| ["MultiTexCoord", "MTexCoord"].map(|it| it.to_owned() + end));
    let names = coordinates.chain(["SelectTexture".into(), "SelectTextureCoordSet".into()]);
    names.map(|name| (&*format!("gl{name}SGIS").leak(), "glClientActiveTexture"))
}

/// The places of the parameters that take one enum.
fn enum_parameters(command: Node) -> Vec<usize> {
    let takes_enum = |parameter: Node| {
        children(parameter, "ptype").any(|ty| ty.text() == Some("GLenum") && ty.tail() == Some(" "))
            // GL_TEXTURE0 + 33 is a unit, and also the value of another enum.
            && parameter.attribute("group") != Some("TextureUnit")
            // The error for these depends on the command, so the table of formats checks them.
            && name_of(parameter).is_some_and(|name| !name.eq_ignore_ascii_case("internalformat"))
    };
    children(command, "param").enumerate().filter(|&(_, parameter)| takes_enum(parameter)).map(|(at, _)| at).collect()
}

fn versions(registry: &Document, items: &Items) -> String {
    let mut first = BTreeMap::new();
    for (index, profile) in PROFILES.iter().enumerate() {
        // By name, since a value can lose one name and keep another, as GL_CLIP_PLANE0 and GL_CLIP_DISTANCE0 do.
        let mut names = BTreeMap::new();
        names.extend(ALSO_IN_ES.into_iter().filter(|_| profile.api == "gles2").map(|name| (name, [2, 0])));
        for feature in children(registry.root_element(), "feature") {
            let Some(&[major, b'.', minor]) = feature.attribute("number").map(str::as_bytes) else { continue };
            if feature.attribute("api") == Some(profile.api) {
                for name in profile.names(feature, "require") {
                    names.entry(name).or_insert([major - b'0', minor - b'0']);
                }
                for name in profile.names(feature, "remove") {
                    names.remove(name);
                }
            }
        }
        for (&item, version) in names.into_iter().filter_map(|(name, version)| Some((items.get(name)?, version))) {
            let first = &mut first.entry(item).or_insert([NEVER; 3])[index];
            *first = version.min(*first);
        }
    }
    let rows = Vec::from_iter(first);
    format!("static FIRST_VERSIONS: [(u32, [Version; 3]); {}] = {rows:?};\n", rows.len())
}

fn extensions(registry: &Document, items: &Items) -> String {
    let mut code = String::new();
    for extension in children(registry.root_element(), "extensions").flat_map(|group| children(group, "extension")) {
        let (Some(name), Some(supported)) = (extension.attribute("name"), extension.attribute("supported")) else {
            continue;
        };
        let supported = if ALSO_IN_CORE.split(' ').any(|it| it == name) {
            "gl|glcore|".to_owned() + supported
        } else if NOT_IN_CORE.contains(&name) {
            "gl".into()
        } else {
            supported.into()
        };
        let omitted = OMISSIONS.iter().filter(|row| row.0 == name).flat_map(|row| row.1.iter().copied());
        let added = PROFILES.each_ref().map(|profile| {
            let added: BTreeSet<_> =
                profile.names(extension, "require").chain(omitted.clone()).filter_map(|name| items.get(name)).collect();
            match supported.split('|').any(|support| support == profile.support) {
                true => format!("Some(&{:?})", Vec::from_iter(added)),
                false => "None".into(),
            }
        });
        writeln!(code, "pub const {name}: super::Additions = [{}];", added.join(", ")).unwrap();
    }
    for (name, added) in UNREGISTERED_EXTENSIONS {
        writeln!(code, "pub const {name}: super::Additions = {added};").unwrap();
    }
    format!("#[allow(dead_code, non_upper_case_globals)] pub mod extensions {{\n{code}}}\n")
}
