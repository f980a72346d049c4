// One bit of a stencil blit: the fragments that survive set it. A texel of SAMPLER times UNIT is the stencil value.

layout(set = 1, binding = 0) uniform SAMPLER source;

layout(push_constant) uniform Constants {
    layout(offset = 16) uint bit;
};

void main() {
    uint value = uint(float(texelFetch(source, ivec2(source_position()), int(operand.x)).r) * UNIT + 0.5);
    if ((value & bit) == 0u) {
        discard;
    }
}
