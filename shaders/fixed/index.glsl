// Colour-index mode (OpenGL 2.1, sections 2.14.5, 2.14.6, 3.10 and 3.11). An index has eight bits.

float lightIntensity(vec3 color) {
    return dot(color, vec3(0.30, 0.59, 0.11));
}

// `indexes` are the material's ambient, diffuse and specular ones.
float litIndex(vec3 indexes, vec3 diffuseLight, vec3 specularLight) {
    float specular = min(lightIntensity(specularLight), 1.0);
    float diffuse = lightIntensity(diffuseLight) * (1.0 - specular);
    return min(indexes.x + diffuse * (indexes.y - indexes.x) + specular * (indexes.z - indexes.x), indexes.z);
}

// Masks the integer part, and keeps the fraction.
float maskedIndex(float index) {
    return mod(index, 256.0);
}

float foggedIndex(float index, float fogIndex, float visibility) {
    return index + (1.0 - clamp(visibility, 0.0, 1.0)) * fogIndex;
}

// Coverage replaces the low four bits, so that an antialiased edge runs through a ramp of sixteen colours.
float coveredIndex(float index, float coverage) {
    return 16.0 * floor((index + 0.5) / 16.0) + floor(15.0 * coverage + 0.5);
}

// The buffer holds the index in each of its bytes.
vec4 storedIndex(float index) {
    return vec4(maskedIndex(floor(index + 0.5)) / 255.0);
}
