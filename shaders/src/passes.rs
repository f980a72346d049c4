//! The backend's helper passes: Vulkan GLSL from `passes/`, and the SPIR-V that `cargo xtask shaders` made of it.
//!
//! The SPIR-V is committed, so that building needs no shader compiler. It embeds its source, which shows when it is
//! stale.

/// One shader of a helper pass.
pub struct Shader {
    /// The stem of its file in `passes/compiled`.
    pub name: &'static str,
    /// Its file in `passes`, whose extension tells the stage.
    pub file: &'static str,
    defines: &'static [&'static str],
    body: &'static str,
    compiled: &'static [u8],
}

impl Shader {
    /// Whether it is a vertex shader rather than a fragment shader.
    pub fn is_vertex(&self) -> bool {
        self.file.ends_with(".vert")
    }

    /// Whether it has a colour output.
    pub fn writes_color(&self) -> bool {
        !self.is_vertex() && self.body.contains("layout(location = 0) out ")
    }

    /// The whole text that is compiled.
    pub fn source(&self) -> String {
        let defines: String = self.defines.iter().flat_map(|define| ["#define ", define, "\n"]).collect();
        let inputs = if self.is_vertex() { "" } else { include_str!("../passes/inputs.glsl") };
        format!("#version 450\n{defines}{inputs}#line 1\n{}", self.body)
    }

    /// The compiled module.
    pub fn spirv(&self) -> Vec<u32> {
        self.compiled.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
    }
}

macro_rules! shaders {
    ($($(#[$doc:meta])* $constant:ident = $name:literal from $file:literal $(, $define:literal)*;)*) => {
        $($(#[$doc])*
        pub static $constant: Shader = Shader {
            name: $name,
            file: $file,
            defines: &[$($define),*],
            body: include_str!(concat!("../passes/", $file)),
            compiled: include_bytes!(concat!("../passes/compiled/", $name, ".spv")),
        };)*

        /// Every shader.
        pub static ALL: &[&Shader] = &[$(&$constant),*];
    };
}

shaders! {
    /// The vertex stage of every pass.
    FILL = "fill" from "fill.vert";
    /// Writes no output.
    NOTHING = "nothing" from "nothing.frag";
    /// Writes one colour.
    CLEAR_COLOR = "clear" from "clear.frag", "COLOR vec4", "FROM_BITS uintBitsToFloat";
    /// Writes one colour of signed integers.
    CLEAR_SIGNED = "clear_signed" from "clear.frag", "COLOR ivec4", "FROM_BITS ivec4";
    /// Writes one colour of unsigned integers.
    CLEAR_UNSIGNED = "clear_unsigned" from "clear.frag", "COLOR uvec4", "FROM_BITS uvec4";
    /// Copies colour, with a scale and a bias.
    BLIT_COLOR = "color" from "color.frag";
    /// Copies colour, raised to a power.
    GAMMA = "gamma" from "gamma.frag";
    /// Copies the colours that indices stand for.
    PALETTE = "palette" from "palette.frag";
    /// Copies signed integers.
    BLIT_SIGNED = "signed" from "integer.frag", "SAMPLER isampler2D", "COLOR ivec4", "LEAST ~operand";
    /// Copies unsigned integers.
    BLIT_UNSIGNED = "unsigned" from "integer.frag", "SAMPLER usampler2D", "COLOR uvec4", "LEAST 0";
    /// Copies depth.
    BLIT_DEPTH = "depth" from "depth.frag", "SAMPLER sampler2D";
    /// Copies one sample's depth.
    BLIT_DEPTH_MULTISAMPLED = "depth_multisampled" from "depth.frag", "SAMPLER sampler2DMS";
    /// Tests one bit of stencil.
    BLIT_STENCIL = "stencil" from "stencil.frag", "SAMPLER usampler2D", "UNIT 1.0";
    /// Tests one bit of one sample's stencil.
    BLIT_STENCIL_MULTISAMPLED = "stencil_multisampled" from "stencil.frag", "SAMPLER usampler2DMS", "UNIT 1.0";
    /// Tests one bit of an 8-bit colour image.
    WRITE_STENCIL = "stencil_from_color" from "stencil.frag", "SAMPLER sampler2D", "UNIT 255.0";
}

#[cfg(test)]
mod tests {
    #[test]
    fn compiled_passes_are_up_to_date() {
        for shader in super::ALL {
            let source = shader.source() + "\0";
            let embedded = shader.compiled.windows(source.len()).any(|window| window == source.as_bytes());
            assert!(embedded, "{} is stale: run `cargo xtask shaders`", shader.name);
        }
    }
}
