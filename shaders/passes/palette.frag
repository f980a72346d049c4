// Gives each texel of indices its colour from a palette of 256 entries a row. The operand masks the index.

layout(set = 1, binding = 0) uniform sampler2D source;
layout(set = 1, binding = 1) uniform sampler2D palette;

layout(location = 0) out vec4 color;

void main() {
    uvec2 bytes = uvec2(texelFetch(source, ivec2(source_position()), 0).rg * 255.0 + 0.5);
    color = texelFetch(palette, ivec2(bytes & operand.xy), 0);
}
