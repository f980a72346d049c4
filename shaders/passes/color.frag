// A colour blit.

layout(set = 1, binding = 0) uniform sampler2D source;

layout(location = 0) out vec4 color;

void main() {
    color = textureLod(source, source_position(), 0.0) * uintBitsToFloat(operand);
}
