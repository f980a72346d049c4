// A depth blit. SAMPLER may be multisampled, and then the operand names a sample. Otherwise it is level 0.

layout(set = 1, binding = 0) uniform SAMPLER source;

void main() {
    gl_FragDepth = texelFetch(source, ivec2(source_position()), int(operand.x)).r;
}
