// Texture environments in the form of GL_COMBINE (OpenGL 2.1, table 3.24), with those of
// ATI_texture_env_combine3 and NV_texture_env_combine4, and the colour sum.

vec4 oneMinus(vec4 a) { return 1.0 - a; }

vec4 replace(vec4 a) { return a; }
vec4 modulate(vec4 a, vec4 b) { return a * b; }
vec4 add(vec4 a, vec4 b) { return a + b; }
vec4 addSigned(vec4 a, vec4 b) { return a + b - 0.5; }
vec4 interpolate(vec4 a, vec4 b, vec4 c) { return mix(b, a, c); }
vec4 subtract(vec4 a, vec4 b) { return a - b; }
vec4 dot3(vec3 a, vec3 b) { return vec4(4.0 * dot(a - 0.5, b - 0.5)); }

vec4 modulateAdd(vec4 a, vec4 b, vec4 c) { return a * c + b; }
vec4 modulateSignedAdd(vec4 a, vec4 b, vec4 c) { return a * c + b - 0.5; }
vec4 modulateSubtract(vec4 a, vec4 b, vec4 c) { return a * c - b; }

vec4 addProducts(vec4 a, vec4 b, vec4 c, vec4 d) { return a * b + c * d; }
vec4 addProductsSigned(vec4 a, vec4 b, vec4 c, vec4 d) { return a * b + c * d - 0.5; }

vec4 colorSum(vec4 primary, vec3 secondary) {
    return vec4(primary.rgb + secondary, primary.a);
}

// The coordinate is still homogeneous. The matrix has its rows in xy and zw.
vec4 bumped(vec4 coordinate, vec2 offset, vec4 matrix) {
    return vec4(coordinate.st + vec2(dot(matrix.xy, offset), dot(matrix.zw, offset)) * coordinate.q, coordinate.pq);
}
