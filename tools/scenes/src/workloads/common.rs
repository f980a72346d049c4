//! What several workloads share: the frame, a layout for many things, colours and textures.

use anyhow::{Result, ensure};
use client::Format;
use client::api::*;
use client::objects::{compile, generate, load_assembly, texture_2d};
use glam::{Vec2, Vec3, vec2};

pub const WIDTH: i32 = 400;
pub const HEIGHT: i32 = 300;
pub const FRAME: Vec2 = vec2(WIDTH as f32, HEIGHT as f32);
pub const FORMAT: Format = Format::new(WIDTH, HEIGHT);

/// Draws the frame with the given number into cleared buffers.
pub type Frame = Box<dyn FnMut(u32)>;

/// A name, how many of its things a small and a large frame have, and what sets it up.
pub type Workload = (&'static str, [usize; 2], fn(usize) -> Result<Frame>);

/// Makes one unit a pixel, with as much room in depth.
pub fn use_pixel_coordinates() {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0.0, WIDTH.into(), 0.0, HEIGHT.into(), -200.0, 200.0);
    glMatrixMode(GL_MODELVIEW);
}

/// One of many things spread evenly over the frame.
#[derive(Clone, Copy)]
pub struct Cell {
    pub index: usize,
    pub centre: Vec2,
    /// The side of the cell, in pixels.
    pub size: f32,
    pub color: [f32; 3],
}

pub fn cells(count: usize) -> Vec<Cell> {
    let columns = (count as f32 * WIDTH as f32 / HEIGHT as f32).sqrt().ceil() as usize;
    let size = WIDTH as f32 / columns as f32;
    let cell = |index: usize| {
        // The small offsets keep edges off pixel centres, where implementations break ties differently.
        let centre = size * vec2((index % columns) as f32 + 0.5, (index / columns) as f32 + 0.5) + vec2(0.13, 0.21);
        Cell { index, centre, size, color: color(index) }
    };
    (0..count).map(cell).collect()
}

pub fn color(index: usize) -> [f32; 3] {
    [37, 59, 83].map(|step| 0.3 + 0.7 * (index * step % 101) as f32 / 100.0)
}

/// A square of smooth waves, different for each `seed`.
pub fn texels(side: usize, seed: usize) -> Vec<[u8; 4]> {
    let texel = |at: usize| {
        let [x, y] = [at % side, at / side].map(|value| std::f32::consts::TAU * value as f32 / side as f32);
        let wave = |phase: f32| (170.0 + 80.0 * (phase + seed as f32).sin()) as u8;
        [wave(x), wave(y), wave(x + y), wave(x - y)]
    };
    (0..side * side).map(texel).collect()
}

/// A new texture of [`texels`], left bound.
pub fn texture(side: usize, seed: usize) -> u32 {
    texture_2d(side as i32, side as i32, &texels(side, seed), GL_LINEAR)
}

pub const CORNERS: [Vec2; 4] = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];

/// A textured rectangle in immediate mode.
pub fn quad(centre: Vec2, size: Vec2) {
    glBegin(GL_QUADS);
    for corner in CORNERS {
        let position = centre + size * (corner - 0.5);
        glTexCoord2f(corner.x, corner.y);
        glVertex2f(position.x, position.y);
    }
    glEnd();
}

/// One light on coloured materials, with depth testing and culling.
pub fn enable_lighting() {
    for capability in [GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE, GL_DEPTH_TEST, GL_CULL_FACE] {
        glEnable(capability);
    }
}

/// What things turn about.
pub const AXIS: Vec3 = Vec3::new(0.6, 0.8, 0.0);

pub fn degrees(cell: &Cell, frame: u32) -> f32 {
    ((7 * cell.index as u32 + 3 * frame) % 360) as f32
}

/// Calls `draw` with the modelview matrix set for a thing of size 1 in `cell`.
pub fn placed(cell: &Cell, frame: u32, draw: impl FnOnce()) {
    glPushMatrix();
    glTranslatef(cell.centre.x, cell.centre.y, 0.0);
    glRotatef(degrees(cell, frame), AXIS.x, AXIS.y, AXIS.z);
    glScalef(0.6 * cell.size, 0.6 * cell.size, 0.6 * cell.size);
    draw();
    glPopMatrix();
}

/// Loads and enables a pair of ARB assembly programs.
pub fn use_assembly(vertex: &str, fragment: &str) -> Result<()> {
    for (target, source) in [(GL_VERTEX_PROGRAM_ARB, vertex), (GL_FRAGMENT_PROGRAM_ARB, fragment)] {
        glBindProgramARB(target, generate(glGenProgramsARB));
        load_assembly(target, source);
        ensure!(glGetError() == GL_NO_ERROR, "an assembly program was refused");
        glEnable(target);
    }
    Ok(())
}

/// Links a program and puts it in use. Deleting it deletes its shaders too.
pub fn use_disposable_program(vertex: &str, fragment: &str) -> u32 {
    let program = glCreateProgramObjectARB();
    for (stage, source) in [(GL_VERTEX_SHADER_ARB, vertex), (GL_FRAGMENT_SHADER_ARB, fragment)] {
        let shader = compile(stage, source).expect("the shader is valid");
        glAttachObjectARB(program, shader);
        glDeleteObjectARB(shader);
    }
    glLinkProgramARB(program);
    glUseProgramObjectARB(program);
    program
}
