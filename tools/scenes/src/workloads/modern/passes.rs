//! Frames in which one pass makes what the next one reads.

use std::ptr::null;

use anyhow::{Result, ensure};
use client::api::*;
use client::objects::{buffer, generate, link, link_capturing, uniform_location, use_program};
use glam::{Vec2, Vec4};

use super::meshes::*;
use crate::common::*;
use crate::solids::{chosen, solids};

const EMITTERS: usize = 10;
const LIGHTS: usize = 24;

const PASS_ON: &str = "#version 330
    layout(location = 0) in vec4 state;
    out vec4 particle;
    void main() { particle = state; }";

/// A particle is a position and a velocity. One that leaves the frame is dropped, and another starts opposite.
const STEP: &str = "#version 330
    layout(points) in;
    layout(points, max_vertices = 1) out;
    in vec4 particle[];
    out vec4 next;
    void main() {
        next = vec4(particle[0].xy + particle[0].zw, particle[0].zw);
        if (next.y > 300.0) next.y -= 300.0;
        if (next.x >= 0.0) EmitVertex();
    }";

const BILLBOARDS: &str = "#version 330
    layout(points) in;
    layout(triangle_strip, max_vertices = 4) out;
    uniform mat4 projection;
    in vec4 particle[];
    out float speed;
    void main() {
        for (int corner = 0; corner < 4; corner++) {
            gl_Position = projection * vec4(particle[0].xy + 2.0 * vec2(corner & 1, corner >> 1), 0.0, 1.0);
            speed = particle[0].w;
            EmitVertex();
        }
    }";

/// The device moves each emitter's particles from one buffer to another, and draws as many as it wrote.
pub fn captured_particles(count: usize) -> Result<Frame> {
    let stepping = link_capturing(&[(GL_VERTEX_SHADER, PASS_ON), (GL_GEOMETRY_SHADER, STEP)], &[c"next"], false)?;
    let fragment =
        "#version 330\n in float speed; out vec4 color; void main() { color = vec4(1, 0.25 * speed, 0, 1); }";
    let drawing =
        link(&[(GL_VERTEX_SHADER, PASS_ON), (GL_GEOMETRY_SHADER, BILLBOARDS), (GL_FRAGMENT_SHADER, fragment)])?;
    glUseProgram(drawing);
    set_projection(drawing);
    let particle = |cell: &Cell| Vec4::new(cell.centre.x, cell.centre.y, 0.0, (1 + cell.index % 4) as f32);
    let particles = Vec::from_iter(cells(count).iter().map(particle));
    let side = |particles: &[Vec4]| {
        let (array, capture) = (generate(glGenVertexArrays), generate(glGenTransformFeedbacks));
        glBindVertexArray(array);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, capture);
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_ARRAY_BUFFER, particles, GL_DYNAMIC_COPY));
        float_attribute(0, 4, 0, 0);
        (array, capture)
    };
    let emitters =
        Vec::from_iter(particles.chunks(count / EMITTERS).map(|particles| [(); 2].map(|()| side(particles))));
    Ok(Box::new(move |frame| {
        let (old, new) = (frame as usize % 2, 1 - frame as usize % 2);
        glUseProgram(stepping);
        glEnable(GL_RASTERIZER_DISCARD);
        for sides in &emitters {
            glBindVertexArray(sides[old].0);
            glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, sides[new].1);
            glBeginTransformFeedback(GL_POINTS);
            match frame {
                0 => glDrawArrays(GL_POINTS, 0, (count / EMITTERS) as i32),
                _ => glDrawTransformFeedback(GL_POINTS, sides[old].1),
            }
            glEndTransformFeedback();
        }
        glDisable(GL_RASTERIZER_DISCARD);
        glUseProgram(drawing);
        for sides in &emitters {
            glBindVertexArray(sides[new].0);
            glDrawTransformFeedback(GL_POINTS, sides[new].1);
        }
    }))
}

const SURFACES: &str = "#version 330
    in vec3 facing;
    in vec4 albedo;
    layout(location = 0) out vec4 color;
    layout(location = 1) out vec4 normal;
    void main() { color = albedo; normal = vec4(normalize(facing), 0.0); }";

const LIGHT_QUAD: &str = "#version 330
    uniform mat4 projection;
    uniform vec3 light;
    void main() {
        vec2 corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
        gl_Position = projection * vec4(light.xy + light.z * corner, 0.0, 1.0);
    }";

const LIGHTING: &str = "#version 330
    uniform sampler2D colors, normals;
    uniform vec3 light;
    out vec4 color;
    void main() {
        ivec2 pixel = ivec2(gl_FragCoord.xy);
        vec2 towards = (light.xy - gl_FragCoord.xy) / light.z;
        float facing = max(dot(texelFetch(normals, pixel, 0).xyz, normalize(vec3(towards, 0.5))), 0.0);
        color = texelFetch(colors, pixel, 0) * facing * max(1.0 - length(towards), 0.0);
    }";

/// A framebuffer with colours at unit 0, normals at unit 1, and depth.
fn surface_buffer() -> Result<u32> {
    let framebuffer = generate(glGenFramebuffers);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    let images = [
        (GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA),
        (GL_COLOR_ATTACHMENT1, GL_RGBA16F, GL_RGBA),
        (GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT),
    ];
    for (unit, (attachment, format, layout)) in (GL_TEXTURE0..).zip(images) {
        let texture = generate(glGenTextures);
        glActiveTexture(unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST as i32);
        // SAFETY: no texels are passed.
        unsafe { glTexImage2D(GL_TEXTURE_2D, 0, format as i32, WIDTH, HEIGHT, 0, layout, GL_FLOAT, null()) };
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    }
    // SAFETY: there are two names.
    unsafe { glDrawBuffers(2, [GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1].as_ptr()) };
    ensure!(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "the framebuffer is incomplete");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    Ok(framebuffer)
}

/// Solids are drawn to textures, and each light then adds to the part of the frame that it reaches.
pub fn deferred_shading(count: usize) -> Result<Frame> {
    let lighting = use_program(LIGHT_QUAD, LIGHTING)?;
    set_projection(lighting);
    glUniform1i(uniform_location(lighting, "normals"), 1);
    let (light, no_arrays) = (uniform_location(lighting, "light"), generate(glGenVertexArrays));
    let (surfaces, place) = use_placed_by_uniforms(SURFACES)?;
    let (framebuffer, meshes) = (surface_buffer()?, solids().each_ref().map(Mesh::new));
    let (cells, lights) = (cells(count), cells(LIGHTS));
    glBlendFunc(GL_ONE, GL_ONE);
    Ok(Box::new(move |frame| {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(surfaces);
        glEnable(GL_DEPTH_TEST);
        glDisable(GL_BLEND);
        for cell in &cells {
            place(&placement(cell, frame));
            chosen(&meshes, cell).bind();
            chosen(&meshes, cell).draw();
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(lighting);
        glDisable(GL_DEPTH_TEST);
        glEnable(GL_BLEND);
        glBindVertexArray(no_arrays);
        for Cell { centre: Vec2 { x, y }, size, .. } in lights.iter().copied() {
            glUniform3f(light, x, y, 0.7 * size);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
    }))
}
