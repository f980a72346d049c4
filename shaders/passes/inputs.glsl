// What fill.vert gives every fragment shader of a helper pass.

layout(location = 0) flat in vec4 mapping;
// Floats come as their bits, so that integers need not pass through floats.
layout(location = 1) flat in uvec4 operand;

// Where this fragment lies in the source, in texels, or from 0 to 1 in a colour blit.
vec2 source_position() {
    return gl_FragCoord.xy * mapping.xy + mapping.zw;
}
