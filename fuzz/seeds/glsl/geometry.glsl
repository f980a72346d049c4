#version 150
in vec4 corner;
out Trail { vec4 steps[18]; float ages[]; } trail;
void main() {
    for (int i = 0; i < 18; i++) trail.steps[i] = corner * float(i + gl_VertexID);
    trail.ages[1] = corner.w;
}
@#version 150
flat in int kind;
out vec4 colour;
void main() { colour = vec4(kind + gl_PrimitiveID); }
@#version 150
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
uniform int chosen;
in Trail { vec4 steps[18]; float ages[]; } trails[];
flat out int kind;
void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = trails[i].steps[chosen] * trails[i].ages[1];
        kind = gl_PrimitiveID = gl_PrimitiveIDIn;
        EmitVertex();
    }
    EndPrimitive();
}
