// One triangle that covers the viewport, and hands two constant attributes to every fragment.

layout(location = 0) in vec4 in_mapping;
layout(location = 1) in uvec4 in_operand;

layout(location = 0) flat out vec4 mapping;
layout(location = 1) flat out uvec4 operand;

void main() {
    mapping = in_mapping;
    operand = in_operand;
    gl_Position = vec4(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
