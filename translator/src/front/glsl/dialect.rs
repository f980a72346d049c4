//! Which language a unit is written in, and whether that has a given feature.

use std::fmt::Display;

use super::Options;
use super::report::Report;
use crate::diagnostics::Location;
use crate::ir::{Extensions, Stage, Version};

/// Each extension's name, in `#extension` and as a macro.
pub const EXTENSIONS: [(&str, Extensions); 22] = [
    ("GL_ARB_texture_rectangle", Extensions::TEXTURE_RECTANGLE),
    ("GL_ARB_draw_buffers", Extensions::DRAW_BUFFERS),
    ("GL_ARB_shader_texture_lod", Extensions::SHADER_TEXTURE_LOD),
    ("GL_EXT_texture_array", Extensions::TEXTURE_ARRAY),
    ("GL_ARB_draw_instanced", Extensions::DRAW_INSTANCED),
    ("GL_ARB_fragment_coord_conventions", Extensions::FRAGMENT_COORD_CONVENTIONS),
    ("GL_EXT_gpu_shader4", Extensions::GPU_SHADER4),
    ("GL_ARB_compatibility", Extensions::COMPATIBILITY),
    ("GL_ARB_uniform_buffer_object", Extensions::UNIFORM_BUFFER_OBJECT),
    ("GL_ARB_texture_multisample", Extensions::TEXTURE_MULTISAMPLE),
    ("GL_ARB_explicit_attrib_location", Extensions::EXPLICIT_ATTRIB_LOCATION),
    ("GL_ARB_shader_bit_encoding", Extensions::SHADER_BIT_ENCODING),
    ("GL_ARB_shading_language_packing", Extensions::PACKING),
    ("GL_ARB_shading_language_420pack", Extensions::PACK_420),
    ("GL_ARB_geometry_shader4", Extensions::GEOMETRY_SHADER4),
    ("GL_EXT_geometry_shader4", Extensions::GEOMETRY_SHADER4),
    ("GL_OES_standard_derivatives", Extensions::ES_DERIVATIVES),
    ("GL_OES_texture_3D", Extensions::ES_TEXTURE_3D),
    ("GL_EXT_frag_depth", Extensions::ES_FRAG_DEPTH),
    ("GL_EXT_shader_texture_lod", Extensions::ES_TEXTURE_LOD),
    ("GL_EXT_draw_buffers", Extensions::ES_DRAW_BUFFERS),
    ("GL_EXT_draw_instanced", Extensions::ES_DRAW_INSTANCED),
];

/// Where a feature is to be had: from some version on, or with any one of some extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    desktop: Option<Version>,
    es: Option<Version>,
    extensions: Extensions,
    /// Whether the core profile lacks it.
    is_legacy: bool,
    /// Whether GLSL ES 3.00 lacks it, though 1.00 has it.
    ends_with_es100: bool,
}

impl Needs {
    pub const NOTHING: Self = Self::since(Version::V110).and_es(Version::Es100);
    pub const DESKTOP: Self = Self::since(Version::V110);
    /// What only the compatibility profile keeps.
    pub const LEGACY: Self = Self { is_legacy: true, ..Self::DESKTOP };
    /// What GLSL ES 3.00 removed, and desktop GLSL only deprecates.
    pub const NOT_ES300: Self = Self { ends_with_es100: true, ..Self::NOTHING };
    pub const V120: Self = Self::since(Version::V120).and_es(Version::Es300);
    /// Implicit conversions, which ES never has.
    pub const CONVERSIONS: Self = Self::since(Version::V120);
    pub const V120_OR_ES: Self = Self::V120.and_es(Version::Es100);
    pub const V130: Self = Self::since(Version::V130).and_es(Version::Es300);
    pub const V130_OR_ES: Self = Self::V130.and_es(Version::Es100);
    /// What EXT_gpu_shader4 brought and GLSL 1.30 kept.
    pub const SHADER4: Self = Self::V130.or(Extensions::GPU_SHADER4);
    pub const V140: Self = Self::since(Version::V140).and_es(Version::Es300);
    pub const V150: Self = Self::since(Version::V150);
    pub const GEOMETRY: Self = Self::V150.or(Extensions::GEOMETRY_SHADER4);
    pub const V330: Self = Self::since(Version::V330).and_es(Version::Es300);
    pub const ES: Self = Self::CG.and_es(Version::Es100);
    pub const PACK_420: Self = Self::extension(Extensions::PACK_420);
    /// In no GLSL. NVIDIA compiled GLSL with its Cg compiler, whose names showed through.
    pub const CG: Self = Self::extension(Extensions::empty());

    /// From this desktop version on, and not in ES.
    pub const fn since(version: Version) -> Self {
        Self { desktop: Some(version), ..Self::CG }
    }

    pub const fn extension(extensions: Extensions) -> Self {
        Self { desktop: None, es: None, extensions, is_legacy: false, ends_with_es100: false }
    }

    pub const fn and_es(self, version: Version) -> Self {
        Self { es: Some(version), ..self }
    }

    /// Also with any of these extensions.
    pub const fn or(self, extensions: Extensions) -> Self {
        Self { extensions: self.extensions.union(extensions), ..self }
    }
}

/// What the directives of a unit chose.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub version: Version,
    /// The newest version that could be asked for.
    newest: Version,
    /// Whether the features that GLSL 1.40 removed are there.
    pub is_compatibility: bool,
    /// The extensions that could be asked for.
    pub available: Extensions,
    pub enabled: Extensions,
    /// The enabled extensions whose use draws a warning.
    pub warned: Extensions,
    /// `#pragma STDGL invariant(all)`.
    pub all_invariant: bool,
}

impl Dialect {
    /// The dialect of a `#version` that names no profile.
    pub fn new(version: Version, options: &Options) -> Self {
        let available = options.extensions & if version.is_es() { Extensions::ES } else { !Extensions::ES };
        // These two are older than the rule that an extension must be asked for.
        let enabled = available & (Extensions::TEXTURE_RECTANGLE | Extensions::DRAW_BUFFERS);
        let is_compatibility = version < Version::V140 || (version == Version::V140 && options.compatibility);
        let (newest, warned) = (options.newest_version, Extensions::empty());
        Self { version, newest, is_compatibility, available, enabled, warned, all_invariant: false }
    }

    /// The dialect of source without a `#version`, which has the context's profile.
    pub fn unstated(stage: Stage, options: &Options) -> Self {
        if options.newest_version.is_es() {
            return Self::new(Version::Es100, options);
        }
        // Conformance suites count on a geometry shader being of the first version that has them.
        let oldest = if stage == Stage::Geometry { Version::V150 } else { Version::Es100 };
        let mut dialect = Self::new(options.default_version.max(oldest).min(options.newest_version), options);
        dialect.is_compatibility |= options.compatibility;
        dialect
    }

    pub fn is_es(&self) -> bool {
        self.version.is_es()
    }

    /// Whether a geometry shader is written for ARB_geometry_shader4, as one before GLSL 1.50 must be.
    pub fn has_linked_layout(&self) -> bool {
        let usable = if self.version < Version::V150 { self.available } else { self.enabled };
        usable.contains(Extensions::GEOMETRY_SHADER4)
    }

    /// Whether the version itself has a feature, without any extension.
    pub fn has_natively(&self, needs: Needs) -> bool {
        let first = if self.is_es() { needs.es } else { needs.desktop };
        let is_removed =
            (needs.is_legacy && !self.is_compatibility && !self.enabled.contains(Extensions::COMPATIBILITY))
                || (needs.ends_with_es100 && self.version == Version::Es300);
        first.is_some_and(|first| first <= self.version) && !is_removed
    }

    pub fn has(&self, needs: Needs) -> bool {
        self.has_natively(needs) || self.enabled.intersects(needs.extensions)
    }

    /// Reports the use of `what` if this dialect lacks it. That is an error if no directive could have provided it.
    pub fn require(&self, needs: Needs, what: impl Display, at: Location, report: &mut Report) {
        if self.has_natively(needs) {
            return;
        }
        let name =
            |set: Extensions| EXTENSIONS.iter().find(|row| (set & needs.extensions).contains(row.1)).map(|row| row.0);
        if let Some(name) = name(self.enabled) {
            if self.warned.contains(self.enabled & needs.extensions) {
                report.warn(at, format_args!("{what} uses {name}"));
            }
            return;
        }
        let number = self.version.number();
        match (needs.desktop, needs.es) {
            _ if needs == Needs::CG => report.tolerate(at, format_args!("{what} is Cg, not GLSL")),
            (Some(_), _) | (_, Some(_)) if self.is_es() && name(self.available).is_none() => {
                report.tolerate(at, format_args!("{what} is not part of GLSL ES {}.00", number / 100));
            }
            _ if needs.is_legacy => report.tolerate(at, format_args!("{what} needs the compatibility profile")),
            (Some(first), _) if first <= self.newest && !self.is_es() => {
                report.tolerate(at, format_args!("{what} needs `#version {}`", first.number()));
            }
            _ if let Some(name) = name(self.available) => {
                report.tolerate(at, format_args!("{what} needs `#extension {name} : enable`"));
            }
            (_, Some(Version::Es100)) => report.tolerate(at, format_args!("{what} needs `#version 100`")),
            (Some(first), _) => {
                report.error(at, format_args!("{what} needs `#version {}`, which is not available", first.number()));
            }
            (None, _) => {
                let name = name(Extensions::all()).unwrap_or("GLSL ES 3.00");
                report.error(at, format_args!("{what} needs {name}, which is not available"));
            }
        }
    }
}
