// The parts of a texture lookup that a Vulkan sampler cannot do. Lone coordinates and sizes are along one axis.

vec4 projected(vec4 coordinate) {
    return coordinate * (1.0 / coordinate.q);
}

// The derivative of a coordinate that selects this level of detail.
float levelAsGradient(float level, float size) {
    return exp2(level) / size;
}

float levelOfDetail(vec3 dx, vec3 dy, vec3 size) {
    return 0.5 * log2(max(max(dot(dx * size, dx * size), dot(dy * size, dy * size)), 1e-20));
}

// The limits are the bias, the least and the greatest level of detail, and the last level.
float limitedDetail(float detail, vec4 limits) {
    return clamp(detail + limits.x, limits.y, limits.z);
}

float nearestLevel(float detail, vec4 limits) {
    return min(ceil(detail - 0.5), limits.w);
}

// Two levels, and the weight of the second.
vec3 levelPair(float detail, vec4 limits) {
    return vec3(min(floor(detail) + vec2(0.0, 1.0), limits.w), fract(detail));
}

// The half allows for an inexact exp2.
vec3 shifted(vec3 size, float level) {
    return floor((size + 0.5) * exp2(-level));
}

vec3 levelSize(vec3 size, float level) {
    return max(shifted(size, level), 1.0);
}

// How much of a lookup falls inside the image, and not on its border. `linear` is 0 or 1.
float insideBorder(float coordinate, float size, float linear) {
    float filtered = clamp(min(coordinate, 1.0 - coordinate) * size + 0.5, 0.0, 1.0);
    return mix(float(coordinate >= 0.0 && coordinate < 1.0), filtered, linear);
}

float insideClamped(float coordinate, float size, float linear) {
    return mix(1.0, clamp(min(coordinate, 1.0 - coordinate) * size + 0.5, 0.5, 1.0), linear);
}

float insideMirrored(float coordinate, float size, float linear) {
    return mix(1.0, clamp((1.0 - abs(coordinate)) * size + 0.5, 0.5, 1.0), linear);
}

float insideMirroredBorder(float coordinate, float size, float linear) {
    return mix(float(abs(coordinate) < 1.0), clamp((1.0 - abs(coordinate)) * size + 0.5, 0.0, 1.0), linear);
}

// The border is a depth, then the results for a reference that is less, equal and greater.
float comparedBorder(float reference, vec4 border) {
    return dot(border.yzw, vec3(reference < border.x, reference == border.x, reference > border.x));
}

float mirrored(float coordinate) {
    return 1.0 - abs(mod(coordinate, 2.0) - 1.0);
}

// The mirror has no border, so a lookup stays half a texel from it.
float mirroredOnce(float coordinate, float size) {
    return max(abs(coordinate), 0.5 / size);
}

// Where to interpolate, in texels from the outer edge of the border. At a texel's centre that gives the texel.
float placeInLevel(float coordinate, float size, float reach, float linear) {
    float nearest = clamp(floor(coordinate * size), -ceil(reach), size - 1.0 + ceil(reach)) + 0.5;
    return 1.0 + mix(nearest, clamp(coordinate * size, -reach, size + reach), linear);
}

// As SamplerKey::sheet_column.
float sheetColumn(vec3 size, float level) {
    return 2.0 * (size.x - shifted(size, level).x) + 3.0 * level;
}

// The unit vector to the centre of the face of a cube that a direction meets.
vec3 majorAxis(vec3 direction) {
    vec3 size = abs(direction);
    float z = float(size.z >= max(size.x, size.y));
    float y = (1.0 - z) * float(size.y >= size.x);
    return vec3(1.0 - y - z, y, z) * (1.0 - 2.0 * vec3(lessThan(direction, vec3(0.0))));
}

float faceNumber(vec3 axis) {
    return dot(abs(axis), vec3(0.0, 2.0, 4.0)) + float(axis.x + axis.y + axis.z < 0.0);
}

// OpenGL 2.1, table 3.19.
vec2 onFace(vec3 axis, vec3 direction) {
    vec3 s = vec3(abs(axis.y) + axis.z, 0.0, -axis.x);
    vec3 t = vec3(0.0, abs(axis.y) - 1.0, axis.y);
    return vec2(dot(s, direction), dot(t, direction)) * (0.5 / dot(axis, direction)) + 0.5;
}

vec2 gradientOnFace(vec3 axis, vec3 direction, vec3 gradient, float bias) {
    return (onFace(axis, direction + gradient) - onFace(axis, direction)) * exp2(bias);
}
