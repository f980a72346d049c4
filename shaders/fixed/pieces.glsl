// Polygon modes, wide lines and large points, built from a primitive's clip positions.
//
// Everything stays homogeneous, so that the results hold for corners behind the eye too.
// `viewport` is (half width, half height) in pixels.

// Twice the signed area, up to a positive factor: positive for counter-clockwise corners.
float winding(vec4 a, vec4 b, vec4 c) {
    return dot(a.xyw, cross(b.xyw, c.xyw));
}

// OpenGL 2.1, section 3.5.5. `offset` is as for withOffset(), and `depthRange` is far minus near.
vec4 offsetDepth(vec4 position, vec4 a, vec4 b, vec4 c, vec2 viewport, vec4 offset, float depthRange) {
    vec3 plane = a.z * cross(b.xyw, c.xyw) + b.z * cross(c.xyw, a.xyw) + c.z * cross(a.xyw, b.xyw);
    float area = winding(a, b, c);
    vec2 slopes = area == 0.0 ? vec2(0.0) : abs(plane.xy / (area * viewport));
    float inWindow = clamp(max(slopes.x, slopes.y) * 0.5 * abs(depthRange) * offset.x + offset.y, offset.z, offset.w);
    position.z += (depthRange == 0.0 ? 0.0 : 2.0 * inWindow / depthRange) * position.w;
    return position;
}

float weighted(vec4 values, vec4 weights) {
    return dot(values, weights);
}

vec4 withinDepthPlanes(vec4 position) {
    return vec4(position.xy, max(min(position.z, position.w), -position.w), position.w);
}

vec4 movedByPixels(vec4 position, vec2 pixels, vec2 viewport) {
    return vec4(position.xy + pixels / viewport * position.w, position.zw);
}

// `corner` is 0 or 1 each way.
vec4 hullCorner(vec4 position, vec2 corner, vec2 viewport) {
    return movedByPixels(position, corner - 0.5, viewport);
}

// A point is drawn whole or not at all, according to where its centre is.
vec4 pointCorner(vec4 centre, vec2 coordinate, float square, vec2 viewport) {
    bool outside = max(abs(centre.x), abs(centre.y)) > centre.w;
    return outside ? vec4(2.0, 2.0, 2.0, -1.0) : movedByPixels(centre, (coordinate - 0.5) * square, viewport);
}

// How much of the way from `end` to `other` is outside a plane, unless all of it is. Distances are negative outside.
float shareOutside(float end, float other) {
    return end < 0.0 && other > 0.0 ? end / (end - other) : 0.0;
}

// How much to cut off an end that is behind the eye. The cut is just out of view, since in the eye's plane a corner
// would have no finite place on the screen.
float shareBehindEye(vec4 end, vec4 other) {
    vec4 from = vec4(end.xy, -end.xy) + 2.0 * end.w;
    vec4 to = vec4(other.xy, -other.xy) + 2.0 * other.w;
    float sideways = max(shareOutside(from.x, to.x), shareOutside(from.z, to.z));
    float upright = max(shareOutside(from.y, to.y), shareOutside(from.w, to.w));
    return end.w < 0.0 ? max(shareOutside(end.w, other.w), max(sideways, upright)) : 0.0;
}

// The direction in which a line's pixels are counted: its own if it is antialiased, or else its major axis.
vec2 lineAxis(vec4 a, vec4 b, vec2 viewport, bool antialiased) {
    vec2 run = (b.xy * a.w - a.xy * b.w) * viewport;
    if (antialiased) {
        return unit(vec3(run, 0.0)).xy;
    }
    return abs(run.x) >= abs(run.y) ? vec2(sign(run.x), 0.0) : vec2(0.0, sign(run.y));
}

// How far a corner of a line's quad lies from the line's end, along and across its axis. `corner` is 0 or 1 each way.
vec2 lineReach(vec2 corner, float width, bool antialiased) {
    if (antialiased) {
        return (corner - 0.5) * vec2(1.0, width + 1.0);
    }
    // The step back makes a line that joins pixel centres draw its first pixel and not its last, in any direction.
    return vec2(-1.0 / 16.0, (corner.y - 0.5) * max(floor(width + 0.5), 1.0));
}

vec4 lineCorner(vec4 end, vec2 axis, vec2 reach, vec2 viewport) {
    return movedByPixels(end, reach.x * axis + reach.y * vec2(-axis.y, axis.x), viewport);
}

// The distance in pixels along the axis from `a` to `position`, times the latter's w.
float alongLine(vec4 position, vec4 a, vec2 axis, vec2 viewport) {
    return dot((position.xy - a.xy / a.w * position.w) * viewport, axis);
}

// (along, across, length, stipple counter at a). The first two are multiplied by w, so that they interpolate
// without perspective once the fragment stage divides by it.
vec4 lineCoord(vec4 position, vec4 a, vec4 b, vec2 axis, vec2 reach, vec2 viewport, float counter) {
    float span = alongLine(b, a, axis, viewport) / b.w;
    return vec4(alongLine(position, a, axis, viewport), reach.y * position.w, a.w * b.w > 0.0 ? span : 1e9, counter);
}
