// A blit of integers. The operand is the most that the destination holds, and LEAST the least.

layout(set = 1, binding = 0) uniform SAMPLER source;

layout(location = 0) out COLOR color;

void main() {
    color = clamp(textureLod(source, source_position(), 0.0), COLOR(LEAST), COLOR(operand));
}
