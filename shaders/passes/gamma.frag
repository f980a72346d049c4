// A colour blit that raises each channel to a power.

layout(set = 1, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;

void main() {
    color = pow(texelFetch(source, ivec2(source_position()), 0), uintBitsToFloat(operand));
}
