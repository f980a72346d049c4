//! What the user's settings do to shader source on its way to the translator: its options, dumps and replacements.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::LazyLock;

use profiles::GlslVersion;
use translator::{GLSL_EXTENSIONS, Options, Stage, Version};
use xxhash_rust::xxh3::xxh3_64;

use crate::api::Profile;
use crate::context::Context;
use crate::objects::shader_limits;
use crate::{logging, settings};

pub static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    let settings = settings::get();
    Options {
        strict: settings.strict,
        default_version: match settings.glsl_version {
            GlslVersion::V110 => Version::V110,
            GlslVersion::V120 => Version::V120,
            GlslVersion::V130 => Version::V130,
            GlslVersion::V140 => Version::V140,
            GlslVersion::V150 => Version::V150,
            GlslVersion::V330 => Version::V330,
        },
        aliased_attributes: settings.alias_attributes,
        ..Options::default()
    }
});

/// The options for GLSL, whose extensions depend on the context, and its limits on the device.
pub fn glsl_options(cx: &Context) -> Options {
    let extensions = GLSL_EXTENSIONS.iter().filter(|(name, _)| cx.api.has_glsl_extension(name)).map(|row| row.1);
    let newest_version = match cx.api.row.version {
        [2, _] if cx.api.row.profile == Profile::Es => Version::Es100,
        _ if cx.api.row.profile == Profile::Es => Version::Es300,
        [..3, _] => Version::V120,
        [3, 0] => Version::V130,
        [3, 1] => Version::V140,
        [3, 2] => Version::V150,
        _ => Version::V330,
    };
    Options {
        extensions: extensions.collect(),
        api_extensions: cx.api.extensions().collect(),
        newest_version,
        compatibility: cx.api.row.profile == Profile::Compatibility,
        limits: shader_limits(cx.device.capabilities()),
        ..OPTIONS.clone()
    }
}

#[derive(Clone, Copy)]
pub enum Language {
    Glsl,
    Assembly,
}

/// The name of a source's dump, and of its replacement. Users keep files under these names.
pub fn file_name(language: Language, stage: Stage, source: &[&[u8]]) -> String {
    let ending = match (language, stage) {
        (Language::Glsl, Stage::Vertex) => "vert",
        (Language::Glsl, Stage::Fragment) => "frag",
        (_, Stage::Geometry) => "geom",
        (Language::Assembly, Stage::Vertex) => "vp",
        (Language::Assembly, Stage::Fragment) => "fp",
    };
    format!("{:016x}.{ending}", xxh3_64(&source.concat()))
}

/// Dumps the strings of a source if the user asked for that, and returns the user's replacement if there is one.
pub fn exchange(language: Language, stage: Stage, source: &[&[u8]]) -> Option<Vec<u8>> {
    let settings = settings::get();
    let name = || file_name(language, stage, source);
    if let Some(directory) = &settings.dump_shaders
        && let Err(error) = dump(directory, &name(), source)
    {
        logging::warn_once("dump_shaders", &format!("cannot write to {}: {error}", directory.display()));
    }
    let directory = settings.replace_shaders.as_ref()?;
    let path = directory.join(name());
    match fs::read(&path) {
        Ok(replacement) => {
            log::info!("a shader is replaced by {}", path.display());
            return Some(replacement);
        }
        Err(error) if error.kind() == ErrorKind::NotFound && directory.is_dir() => {}
        Err(error) => logging::warn_once("replace_shaders", &format!("cannot read {}: {error}", path.display())),
    }
    None
}

/// Leaves a file that exists alone: the user may have edited it.
fn dump(directory: &Path, name: &str, source: &[&[u8]]) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    match File::create_new(directory.join(name)) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        file => file?.write_all(&source.concat()),
    }
}
