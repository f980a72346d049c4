//! Scenes with one pair of shaders each, so that a GPU compiler's report on a scene is a report on that pair.
//!
//! Each draws patches of a curved surface from buffers, every patch with its own matrix and colour. The small form has
//! thousands of tiny draws, which arbvk merges, and the large form a few big ones, which it does not.

use std::ptr::{null, without_provenance};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::Result;
use client::api::*;
use client::objects::{buffer, uniform_location, use_program};
use glam::{Vec3, vec3};

use crate::common::*;

/// The counts are of squares along a patch's side, but for the last, which is of programs in a frame.
pub const SHADING: &[Workload] = &[
    ("fixed-function", SIDES, fixed_function),
    ("lit-glsl", SIDES, lit_glsl),
    ("multitexture", SIDES, multitexture),
    ("assembly", SIDES, assembly),
    ("new-programs", [1, 4], new_programs),
];

const SIDES: [usize; 2] = [2, 32];
const SQUARES_IN_A_FRAME: usize = 8192;

/// Binds a patch's positions, normals and two sets of texture coordinates, and returns what draws it in a cell.
fn patch(side: usize) -> impl Fn(&Cell, u32) {
    let vertex = |at: usize| {
        let [s, t] = [at % (side + 1), at / (side + 1)].map(|step| step as f32 / side as f32);
        let (x, y) = (s - 0.5, t - 0.5);
        [vec3(x, y, -x * x - y * y), vec3(2.0 * x, 2.0 * y, 1.0).normalize(), vec3(s, t, 0.0)]
    };
    let square = |at: usize| [0, 1, side + 2, 0, side + 2, side + 1].map(|corner| (at + at / side + corner) as u16);
    buffer(GL_ARRAY_BUFFER, &Vec::from_iter((0..(side + 1).pow(2)).map(vertex)), GL_STATIC_DRAW);
    buffer(GL_ELEMENT_ARRAY_BUFFER, &Vec::from_iter((0..side * side).map(square)), GL_STATIC_DRAW);
    let (stride, field) = (size_of::<[Vec3; 3]>() as i32, |index| without_provenance(index * size_of::<Vec3>()));
    // SAFETY: the pointers are offsets into the bound buffer.
    unsafe {
        glVertexPointer(3, GL_FLOAT, stride, field(0));
        glNormalPointer(GL_FLOAT, stride, field(1));
        for unit in [GL_TEXTURE1, GL_TEXTURE0] {
            glClientActiveTexture(unit);
            glTexCoordPointer(2, GL_FLOAT, stride, field(2));
            glEnableClientState(GL_TEXTURE_COORD_ARRAY);
        }
    }
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    glEnable(GL_DEPTH_TEST);
    use_pixel_coordinates();
    // SAFETY: the bound element buffer has this many indices, and each names a vertex.
    let draw = move || unsafe { glDrawElements(GL_TRIANGLES, (6 * side * side) as i32, GL_UNSIGNED_SHORT, null()) };
    move |cell, frame| placed(cell, frame, draw)
}

/// Draws a frame's patches, each after `tint` has been given its colour.
fn patches(side: usize, tint: impl Fn([f32; 3]) + 'static) -> Result<Frame> {
    let (draw, cells) = (patch(side), cells(SQUARES_IN_A_FRAME / (side * side)));
    Ok(Box::new(move |frame| {
        for cell in &cells {
            tint(cell.color);
            draw(cell, frame);
        }
    }))
}

fn set_color([red, green, blue]: [f32; 3]) {
    glColor3f(red, green, blue);
}

fn place_two_lights() {
    for (light, position) in [(GL_LIGHT0, [0.3, 0.5, 1.0, 0.0]), (GL_LIGHT1, [100.0, 50.0, 300.0, 1.0])] {
        for (name, value) in [(GL_POSITION, position), (GL_DIFFUSE, [0.5; 4]), (GL_SPECULAR, [0.3; 4])] {
            // SAFETY: each of these has four values.
            unsafe { glLightfv(light, name, value.as_ptr()) };
        }
        glEnable(light);
    }
}

/// Two lights at each vertex, and a texture.
fn fixed_function(side: usize) -> Result<Frame> {
    enable_lighting();
    place_two_lights();
    texture(64, 0);
    glEnable(GL_TEXTURE_2D);
    patches(side, set_color)
}

/// A texture, a light map and fog, with no lighting.
fn multitexture(side: usize) -> Result<Frame> {
    for (seed, unit) in [GL_TEXTURE1, GL_TEXTURE0].into_iter().enumerate() {
        glActiveTexture(unit);
        texture(64, seed);
        glEnable(GL_TEXTURE_2D);
    }
    glEnable(GL_FOG);
    glFogi(GL_FOG_MODE, GL_LINEAR as i32);
    glFogf(GL_FOG_END, 400.0);
    patches(side, set_color)
}

const VERTEX_SHADER: &str = "
    varying vec3 normal, place;
    void main() {
        normal = gl_NormalMatrix * gl_Normal;
        place = (gl_ModelViewMatrix * gl_Vertex).xyz /* salt */;
        gl_TexCoord[0] = gl_MultiTexCoord0;
        gl_Position = ftransform();
    }";
const FRAGMENT_SHADER: &str = "
    uniform sampler2D picture;
    uniform vec3 tint;
    varying vec3 normal, place;
    void main() {
        vec3 facing = normalize(normal), surface = tint * texture2D(picture, gl_TexCoord[0].st).rgb;
        vec3 sum = 0.2 * surface /* salt */;
        for (int i = 0; i < 2; i++) {
            vec3 towards = normalize(gl_LightSource[i].position.xyz - place * gl_LightSource[i].position.w);
            float gloss = pow(max(reflect(-towards, facing).z, 0.0), 16.0);
            sum += surface * gl_LightSource[i].diffuse.rgb * max(dot(facing, towards), 0.0);
            sum += gl_LightSource[i].specular.rgb * gloss;
        }
        gl_FragColor = vec4(sum, 1.0);
    }";

/// Two lights at each pixel.
fn lit_glsl(side: usize) -> Result<Frame> {
    place_two_lights();
    texture(64, 0);
    let tint = uniform_location(use_program(VERTEX_SHADER, FRAGMENT_SHADER)?, "tint");
    patches(side, move |[red, green, blue]| glUniform3f(tint, red, green, blue))
}

/// Compiles, links and draws once with programs like [`lit_glsl`]'s, of which no cache has seen either stage.
fn new_programs(count: usize) -> Result<Frame> {
    place_two_lights();
    texture(64, 0);
    let (draw, cells) = (patch(SIDES[1]), cells(count));
    let mut salt = SystemTime::now().duration_since(UNIX_EPOCH)?.subsec_micros();
    Ok(Box::new(move |frame| {
        for cell in &cells {
            salt += 1;
            // Too small to show, but enough to make the machine code new.
            let term = format!("+ {salt}.0e-10");
            let [vertex, fragment] = [VERTEX_SHADER, FRAGMENT_SHADER].map(|text| text.replace("/* salt */", &term));
            let program = use_disposable_program(&vertex, &fragment);
            glUniform3f(uniform_location(program, "tint"), cell.color[0], cell.color[1], cell.color[2]);
            draw(cell, frame);
            glFinish();
            glDeleteProgram(program);
        }
    }))
}

const VERTEX_PROGRAM: &str = "!!ARBvp1.0
    PARAM matrix[4] = { state.matrix.mvp };
    PARAM rotation[4] = { state.matrix.modelview.invtrans };
    TEMP normal, light;
    DP4 result.position.x, matrix[0], vertex.position;
    DP4 result.position.y, matrix[1], vertex.position;
    DP4 result.position.z, matrix[2], vertex.position;
    DP4 result.position.w, matrix[3], vertex.position;
    DP3 normal.x, rotation[0], vertex.normal;
    DP3 normal.y, rotation[1], vertex.normal;
    DP3 normal.z, rotation[2], vertex.normal;
    DP3 normal.w, normal, normal;
    RSQ normal.w, normal.w;
    MUL normal.xyz, normal, normal.w;
    DP3 light.x, normal, state.light[0].position;
    DP3 light.y, normal, state.light[0].half;
    MOV light.w, 16.0;
    LIT light, light;
    MAD result.color, program.local[0], light.y, 0.1;
    MUL result.color.secondary, state.light[0].specular, light.z;
    MOV result.texcoord[0], vertex.texcoord[0];
    END";
const FRAGMENT_PROGRAM: &str = "!!ARBfp1.0
    TEMP texel;
    TEX texel, fragment.texcoord[0], texture[0], 2D;
    MAD texel, texel, fragment.color, fragment.color.secondary;
    MUL_SAT result.color, texel, {1.0, 0.9, 0.8, 1.0};
    END";

/// A light at each vertex and a texture, in ARB assembly.
fn assembly(side: usize) -> Result<Frame> {
    place_two_lights();
    texture(64, 0);
    use_assembly(VERTEX_PROGRAM, FRAGMENT_PROGRAM)?;
    patches(side, |[red, green, blue]| glProgramLocalParameter4fARB(GL_VERTEX_PROGRAM_ARB, 0, red, green, blue, 1.0))
}
