//! Generates the bindings in `src/api.rs` from Khronos's registries.

use std::collections::HashSet;
use std::path::Path;
use std::{env, fs};

use roxmltree::{Document, Node};

/// A registry, with the part of it to bind and the Rust type of its constants.
struct Registry {
    api: &'static str,
    xml: &'static [u8],
    last_version: &'static str,
    constant_type: &'static str,
}

const REGISTRIES: [Registry; 3] = [
    Registry { api: "gl", xml: khronos_api::GL_XML, last_version: "3.3", constant_type: "u32" },
    Registry { api: "glx", xml: khronos_api::GLX_XML, last_version: "1.4", constant_type: "i32" },
    Registry { api: "egl", xml: khronos_api::EGL_XML, last_version: "1.5", constant_type: "i32" },
];

/// Rust types, each with the C types that it stands for. A command that uses any other type is left out.
const TYPES: &[(&str, &[&str])] = &[
    ("c_void", &["void", "GLvoid"]),
    ("c_char", &["char", "GLchar", "GLcharARB"]),
    ("i8", &["GLbyte"]),
    ("u8", &["GLubyte", "GLboolean"]),
    ("i16", &["GLshort"]),
    ("u16", &["GLushort", "GLhalfNV"]),
    ("i32", &["int", "Bool", "GLint", "GLsizei", "GLfixed", "EGLint", "EGLenum", "EGLBoolean"]),
    ("u32", &["unsigned int", "GLuint", "GLenum", "GLbitfield", "GLhandleARB"]),
    ("i64", &["GLint64", "GLint64EXT"]),
    ("u64", &["GLuint64", "GLuint64EXT", "EGLTime", "EGLTimeKHR"]),
    ("f32", &["GLfloat", "GLclampf"]),
    ("f64", &["GLdouble", "GLclampd"]),
    ("isize", &["GLintptr", "GLsizeiptr", "GLintptrARB", "GLsizeiptrARB", "EGLAttrib"]),
    ("usize", &["EGLNativeWindowType", "EGLNativePixmapType"]),
    ("c_ulong", &["unsigned long", "Window", "Pixmap", "Font", "GLXDrawable", "GLXWindow", "GLXPixmap", "GLXPbuffer"]),
    ("c_ulong", &["GLXPbufferSGIX"]),
    ("Display", &["Display"]),
    ("XVisualInfo", &["XVisualInfo"]),
    ("DebugCallback", &["GLDEBUGPROC", "GLDEBUGPROCARB"]),
    ("Handle", &["GLsync", "GLXContext", "GLXFBConfig", "__GLXextFuncPtr", "EGLNativeDisplayType", "EGLDeviceEXT"]),
    ("Handle", &["EGLDisplay", "EGLConfig", "EGLContext", "EGLSurface", "EGLSync", "EGLImage", "EGLClientBuffer"]),
    ("Handle", &["GLXFBConfigSGIX", "EGLSyncKHR"]),
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let bindings: String = REGISTRIES.iter().map(bindings).collect();
    let directory = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&directory).join("bindings.rs"), bindings).expect("OUT_DIR is writable");
}

fn bindings(registry: &Registry) -> String {
    let document = Document::parse(str::from_utf8(registry.xml).expect("UTF-8")).expect("well-formed XML");
    let root = document.root_element();
    let wanted = wanted_names(registry, root);
    let constants = children(root, "enums").flat_map(|group| children(group, "enum"));
    let constants = constants
        .filter(|node| node.attribute("api").is_none_or(|api| api == registry.api))
        .filter_map(|node| constant(node, registry.constant_type));
    let commands = children(root, "commands").flat_map(|group| children(group, "command")).filter_map(command);
    constants.chain(commands).filter(|(name, _)| wanted.contains(name)).map(|(_, code)| code).collect()
}

/// Everything in the versions up to the last, and in any extension, those of OpenGL ES included.
fn wanted_names<'a>(registry: &Registry, root: Node<'a, '_>) -> HashSet<&'a str> {
    let versions = children(root, "feature")
        .filter(|node| node.attribute("api") == Some(registry.api))
        .filter(|node| node.attribute("number") <= Some(registry.last_version));
    let is_bound = |api| api == registry.api || api == "gles2";
    let extensions = children(root, "extensions")
        .flat_map(|group| children(group, "extension"))
        .filter(|node| node.attribute("supported").is_some_and(|apis| apis.split('|').any(is_bound)));
    versions.chain(extensions).flat_map(|node| node.descendants()).filter_map(|node| node.attribute("name")).collect()
}

fn constant<'a>(node: Node<'a, '_>, usual_type: &str) -> Option<(&'a str, String)> {
    let (name, value) = (node.attribute("name")?, node.attribute("value")?);
    let value = value.trim_start_matches("EGL_CAST(EGLint,").trim_end_matches(')');
    let value: i128 = match value.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok()?,
        None => value.parse().ok()?,
    };
    let rust_type = match name {
        "GL_TRUE" | "GL_FALSE" => "u8",
        _ if value > u32::MAX.into() => "u64",
        _ => usual_type,
    };
    Some((name, format!("pub const {name}: {rust_type} = {value}_i128 as {rust_type};\n")))
}

fn command<'a>(node: Node<'a, '_>) -> Option<(&'a str, String)> {
    let (name, result) = declaration(children(node, "proto").next()?)?;
    let result = if result == "c_void" { "()".to_owned() } else { result };
    let parameters: Vec<_> = children(node, "param").map(declaration).collect::<Option<_>>()?;
    let takes_pointer = parameters.iter().any(|(_, ty)| ty.starts_with('*') || ty == "Handle");
    let list: String = parameters.iter().map(|(name, ty)| format!("r#{name}: {ty}, ")).collect();
    let safety = if takes_pointer { "unsafe" } else { "" };
    Some((name, format!("bind!({name}({list}) -> {result}; {safety});\n")))
}

/// The name and Rust type in a C declaration.
fn declaration<'a>(node: Node<'a, '_>) -> Option<(&'a str, String)> {
    let name = children(node, "name").next()?.text()?;
    let text: String =
        node.children().filter(|part| !part.has_tag_name("name")).filter_map(|part| part.text()).collect();
    let base = text.split(['*', '[']).next()?.replace("const", "");
    let (rust_type, _) = TYPES.iter().find(|(_, c_types)| c_types.contains(&base.trim()))?;
    let pointer = if text.contains("const") { "*const " } else { "*mut " };
    Some((name, pointer.repeat(text.matches(['*', '[']).count()) + rust_type))
}

fn children<'a, 'input>(node: Node<'a, 'input>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}
