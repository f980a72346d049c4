#version 330 compatibility
#extension GL_ARB_shading_language_420pack : enable
#extension GL_ARB_shading_language_packing : enable
struct Joint { mat3x2 turn; uint flags; };
layout(std140, row_major, binding = 1) uniform Pose { Joint joints[4]; bool mirrored; } pose[2];
layout(location = 1) in uvec2 packed_in[2];
void main() {
    uint bits = (packed_in[0].x >> 3u & 3u) ^ ~pose[1].joints[gl_VertexID % 4].flags;
    vec2 place = {1, unpackHalf2x16(bits).y};
    switch (bits) {
    case 0u: place = pose[0].joints[bits].turn[gl_InstanceID];
    default: if (pose[0].mirrored) break;
    case 2u: place.x = modf(place.y, place.y);
    }
    gl_Position = inverse(mat4(place.x)) * gl_Vertex;
}
@#version 330
uniform Paint { vec4 tint; ivec2 steps[3]; };
layout(location = 0, index = 1) out vec4 weight;
out vec3 colour;
out uvec2 marks[2];
void main() {
    colour = mix(tint.rgb, tanh(tint.bgr), isnan(tint.rgb));
    marks[1] = uvec2(clamp(steps[int(gl_FragCoord.x)], -1, 1)) | floatBitsToUint(tint.xy);
    weight = roundEven(tint);
}
