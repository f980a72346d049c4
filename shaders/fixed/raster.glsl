// Point sizes, stipple, antialiasing, depth and alpha (OpenGL 2.1, sections 3.3 to 3.5, 4.1.3 and 4.1.4).

// `point` is (size, minimum, maximum).
float pointSize(vec3 point, float scale) {
    return clamp(point.x * scale, point.y, point.z);
}

// The distance is to the eye plane, not to the eye: Mesa's reading, and the one that piglit holds drivers to.
float pointAttenuation(vec3 factors, vec3 eye) {
    float range = abs(eye.z);
    return inversesqrt(factors.x + (factors.y + factors.z * range) * range);
}

// The size that is drawn, and the factor of alpha that makes up for any excess.
vec2 fadedPoint(float size, float threshold) {
    float ratio = size / threshold;
    return size < threshold ? vec2(threshold, ratio * ratio) : vec2(size, 1.0);
}

// The size of the square that is rasterized: at least a pixel, and with room for a smooth edge.
float squareSize(float size, bool antialiased, bool aliased) {
    return antialiased ? size + 1.0 : max(aliased ? floor(size + 0.5) : size, 1.0);
}

// An aliased point of odd size is centred on the pixel that it falls in, and one of even size on the nearest corner.
// Vulkan leaves it where it is, so that one at whole coordinates would have pixel centres on its edges, and take the
// pixel before. The nudge keeps rounding from doing the same. `viewport` is (half width, half height).
vec4 onPixels(vec4 position, float size, vec2 viewport) {
    float odd = fract(0.5 * size);
    vec2 seen = position.xy / position.w;
    vec2 centre = floor((seen + 1.0) * viewport + (0.5 + 1.0 / 512.0 - odd)) + odd;
    vec2 moved = clamp(centre / viewport - 1.0, -1.0, 1.0) * position.w;
    return vec4(max(abs(seen.x), abs(seen.y)) <= 1.0 ? moved : position.xy, position.zw);
}

float pointCoverage(vec2 coordinate, float square) {
    return clamp((0.5 - length(coordinate - 0.5)) * square, 0.0, 1.0);
}

// How much of a pixel lies to the left of an edge, negated if the edge runs downwards. Summed round a polygon, that
// leaves the area inside it.
float sweptArea(vec4 edge, vec2 centre) {
    vec4 ends = edge - centre.xyxy + 0.5;
    vec2 run = ends.zw - ends.xy;
    vec2 y = clamp(ends.yw, 0.0, 1.0);
    vec2 x = ends.x + (y - ends.y) * (run.y == 0.0 ? 0.0 : run.x / run.y);
    // The mean of x, held within the pixel.
    vec2 held = clamp(x, 0.0, 1.0);
    float integral = 0.5 * (held.y - held.x) * (held.y + held.x) + (max(x.y, 1.0) - max(x.x, 1.0));
    return (y.y - y.x) * (abs(x.y - x.x) < 1e-3 ? held.x : integral / (x.y - x.x));
}

// What rounding leaves of a pixel outside the polygon is no fragment.
float polygonCoverage(float area) {
    return abs(area) < 1e-4 ? 0.0 : min(abs(area), 1.0);
}

// The stipple counter at either side of a pixel of a smooth line. `place` is what lineCoord() returns, interpolated,
// and `inverseW` undoes its perspective.
vec2 lineSpan(vec4 place, float inverseW) {
    return clamp(place.x * inverseW + vec2(-0.5, 0.5), 0.0, place.z) + place.w;
}

// `drawn` is 0 or 1 for each of the two steps of the stipple that the pixel spans.
float lineCoverage(vec4 place, float inverseW, float width, vec2 drawn) {
    vec2 span = lineSpan(place, inverseW);
    float between = min(floor(span.x) + 1.0, span.y);
    float across = clamp(0.5 * width + 0.5 - abs(place.y * inverseW), 0.0, min(width, 1.0));
    return across * dot(vec2(between - span.x, span.y - between), drawn);
}

int stippleBit(float counter, float factor) {
    return int(mod(floor((floor(counter) + 0.5) / factor), 16.0));
}

// Which bit of the pattern a fragment of an aliased line takes. `line` is (width, stipple factor).
int lineStippleBit(vec4 place, float inverseW, vec2 line) {
    // The nudge keeps rounding from moving a pixel centre that lies exactly on a step.
    return stippleBit(max(place.x * inverseW, 0.0) + place.w + 1.0 / 256.0, line.y);
}

ivec2 smoothStippleBits(vec4 place, float inverseW, vec2 line) {
    float first = floor(lineSpan(place, inverseW).x);
    return ivec2(stippleBit(first, line.y), stippleBit(first + 1.0, line.y));
}

// `range` is (near, far).
float windowDepth(float clipZ, float inverseW, vec2 range) {
    return mix(range.x, range.y, 0.5 * clipZ * inverseW + 0.5);
}

// `offset` is (factor, units in window depth, least, greatest).
float withOffset(float depth, vec2 slopes, vec4 offset) {
    return depth + clamp(max(abs(slopes.x), abs(slopes.y)) * offset.x + offset.y, offset.z, offset.w);
}

float withinDepthRange(float depth, vec2 range) {
    return clamp(depth, min(range.x, range.y), max(range.x, range.y));
}

int uncoveredSamples(float alpha, float samples) {
    return int((1.0 - clamp(alpha, 0.0, 1.0)) * samples + 0.5);
}

// The alpha test compares at the precision of the colour buffer, so that a nearly exact 1.0 still equals 1.0.
float eightBits(float alpha) {
    return floor(alpha * 255.0 + 0.5);
}
