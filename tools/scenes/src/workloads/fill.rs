//! Workloads bound by pixels or by the compiler, with few vertices.

use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Result, ensure};
use client::api::*;
use client::objects::{generate, uniform_location, use_program};
use glam::{Vec2, vec2};

use crate::common::*;

/// Blends `layers` rectangles over the whole frame.
fn layers(layers: usize) -> Frame {
    let size = vec2(WIDTH as f32, HEIGHT as f32);
    use_pixel_coordinates();
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    Box::new(move |frame| {
        for layer in 0..layers {
            let [red, green, blue] = color(layer + frame as usize);
            glColor4f(red, green, blue, 0.5);
            quad(0.5 * size, size + 4.0 * layer as f32);
        }
    })
}

/// Textured, fogged and blended layers.
pub fn fixed_function(count: usize) -> Result<Frame> {
    texture(256, 0);
    glEnable(GL_TEXTURE_2D);
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR as i32);
    glFogf(GL_FOG_END, 200.0);
    glTranslatef(0.0, 0.0, -40.0);
    Ok(layers(count))
}

const VERTEX_SHADER: &str = "
    varying vec2 place;
    void main() { place = gl_MultiTexCoord0.st; gl_FrontColor = gl_Color; gl_Position = ftransform(); }";
const FRAGMENT_SHADER: &str = "
    uniform sampler2D bumps;
    uniform vec3 lamp;
    varying vec2 place;
    void main() {
        vec4 texel = texture2D(bumps, place);
        vec3 normal = normalize(texel.xyz - vec3(0.6, 0.6, 0.0));
        vec3 towards = normalize(lamp - vec3(place, 0.0));
        float gloss = pow(max(reflect(-towards, normal).z, 0.0), 16.0);
        gl_FragColor = vec4(gl_Color.rgb * max(dot(normal, towards), 0.0) + GLOSS * gloss, gl_Color.a);
    }";

/// Layers with per-pixel lighting from a normal map.
pub fn glsl(count: usize) -> Result<Frame> {
    texture(256, 0);
    let program = use_program(VERTEX_SHADER, &FRAGMENT_SHADER.replace("GLOSS", "0.5"))?;
    glUniform3fARB(uniform_location(program, "lamp"), 0.5, 0.5, 1.0);
    Ok(layers(count))
}

/// Compiles, links and draws with programs that no cache has seen.
pub fn compile(count: usize) -> Result<Frame> {
    let cells = cells(count);
    // Too small to show, but enough to make the machine code new in each run.
    let mut salt = SystemTime::now().duration_since(UNIX_EPOCH)?.subsec_micros();
    texture(64, 0);
    use_pixel_coordinates();
    Ok(Box::new(move |_| {
        for cell in &cells {
            salt = (salt + 1) % 1_000_000;
            let gloss = format!("(0.5 + {}.0 / 65536.0 + {}.0 / 1.0e8 * place.x)", salt % 100, salt / 100);
            let program = use_disposable_program(VERTEX_SHADER, &FRAGMENT_SHADER.replace("GLOSS", &gloss));
            glUniform3fARB(uniform_location(program, "lamp"), 0.5, 0.5, 1.0);
            quad(cell.centre, Vec2::splat(0.5 * cell.size));
            glDeleteObjectARB(program);
        }
    }))
}

/// Draws into one texture through a framebuffer object and then with it, over and over.
pub fn render_to_texture(count: usize) -> Result<Frame> {
    const SIDE: i32 = 128;
    let (parts, cells, target) = (cells(20), cells(count), texture(SIDE as usize, 0));
    let framebuffer = generate(glGenFramebuffersEXT);
    glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2DEXT(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
    ensure!(glCheckFramebufferStatusEXT(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE, "the framebuffer is incomplete");
    glBindFramebufferEXT(GL_FRAMEBUFFER, 0);
    use_pixel_coordinates();
    Ok(Box::new(move |frame| {
        for cell in &cells {
            glBindFramebufferEXT(GL_FRAMEBUFFER, framebuffer);
            glViewport(0, 0, SIDE, SIDE);
            glDisable(GL_TEXTURE_2D);
            glClear(GL_COLOR_BUFFER_BIT);
            for part in &parts {
                let [red, green, blue] = color(part.index + cell.index + frame as usize);
                glColor3f(red, green, blue);
                quad(part.centre, Vec2::splat(0.8 * part.size));
            }
            glBindFramebufferEXT(GL_FRAMEBUFFER, 0);
            glViewport(0, 0, WIDTH, HEIGHT);
            glEnable(GL_TEXTURE_2D);
            glColor3f(1.0, 1.0, 1.0);
            quad(cell.centre, Vec2::splat(0.9 * cell.size));
        }
    }))
}
