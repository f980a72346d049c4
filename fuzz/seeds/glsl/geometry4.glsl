varying float sides[2];
void main() { gl_Position = ftransform(); gl_TexCoord[1] = gl_Color; sides[1] = gl_Normal.x; }
@varying vec2 place;
void main() { gl_FragColor = place.xyxy * gl_Color; }
@#version 150 compatibility
#extension GL_ARB_geometry_shader4 : enable
layout(max_vertices = 6) out;
varying in float sides[gl_VerticesIn][2];
varying in float gl_ClipDistanceIn[][2];
varying out vec2 place;
void main() {
    for (int i = 0; i < gl_VerticesIn; i++) {
        float own[2] = i > 0 ? sides[i] : gl_ClipDistanceIn[gl_PrimitiveIDIn];
        place = vec2(own[0], own[1]);
        gl_FrontColor = gl_TexCoordIn[i][1];
        gl_Position = gl_PositionIn[i];
        EmitVertex();
    }
}
