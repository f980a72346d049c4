// Vertex positions, normals and generated texture coordinates (OpenGL 2.1, sections 2.11.2 to 2.11.4).

vec4 transform(mat4 matrix, vec4 vector) {
    return matrix * vector;
}

// The normal matrix arrives as three padded columns.
vec3 eyeNormal(mat3x4 normalMatrix, vec3 normal) {
    return (normalMatrix * normal).xyz;
}

vec3 rescaled(vec3 normal, float scale) {
    return normal * scale;
}

// Unlike normalize(), this keeps a zero vector, as programs that give no normals need.
vec3 unit(vec3 vector) {
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

float planeDistance(vec4 plane, vec4 point) {
    return dot(plane, point);
}

// To the near and to the far plane.
vec2 depthDistances(vec4 position) {
    return position.w + vec2(position.z, -position.z);
}

float eyeDistance(vec3 eye) {
    return length(eye);
}

vec3 reflectionMap(vec3 eye, vec3 normal) {
    return reflect(unit(eye), normal);
}

vec2 sphereMap(vec3 eye, vec3 normal) {
    return 0.5 * unit(reflectionMap(eye, normal) + vec3(0.0, 0.0, 1.0)).xy + 0.5;
}

// Vulkan clips depth to [0, w] where OpenGL clips it to [-w, w].
vec4 vulkanPosition(vec4 position) {
    return vec4(position.xy, (position.z + position.w) * 0.5, position.w);
}

// The reverse, for GL_ZERO_TO_ONE.
vec4 signedPosition(vec4 position) {
    return vec4(position.xy, 2.0 * position.z - position.w, position.w);
}
