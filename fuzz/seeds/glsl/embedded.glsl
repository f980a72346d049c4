#version 100
struct Fade { mediump float start; lowp vec2 ends[2]; };
uniform Fade fade;
attribute vec4 corner;
invariant varying mediump vec3 place;
void main() { place = corner.xyz * fade.start; gl_Position = corner; }
@#version 100
#extension GL_OES_standard_derivatives : enable
#extension GL_OES_texture_3D : enable
#extension GL_EXT_shader_texture_lod : warn
#extension GL_EXT_frag_depth : require
precision mediump float;
uniform lowp sampler3D cloud;
uniform sampler2D ramp;
invariant varying vec3 place;
highp float depth(const in float z) { precision highp float; float wide = z; return wide * wide; }
void main() {
    gl_FragColor = texture3D(cloud, place) * texture2DGradEXT(ramp, place.xy, dFdx(place.xy), dFdy(place.xy));
    gl_FragDepthEXT = depth(place.z);
}
