//! Random changes of state, and random mistakes.

use arbvk_tests::*;

use super::dice::Dice;
use crate::geometry::{set_light, set_material};

/// No colour sum: llvmpipe adds the current secondary colour to lit vertices too, and does not clamp before fog.
const SWITCHES: &[u32] = &[
    GL_ALPHA_TEST,
    GL_BLEND,
    GL_CLIP_PLANE1,
    GL_COLOR_MATERIAL,
    GL_CULL_FACE,
    GL_DEPTH_TEST,
    GL_FOG,
    GL_LIGHT0,
    GL_LIGHT2,
    GL_LIGHTING,
    GL_NORMALIZE,
    GL_POLYGON_OFFSET_FILL,
    GL_POLYGON_STIPPLE,
    GL_SCISSOR_TEST,
    GL_STENCIL_TEST,
    GL_TEXTURE_2D,
    GL_TEXTURE_2D,
    GL_TEXTURE_GEN_S,
];
/// No test of equality, which rounding would decide.
const TESTS: &[u32] = &[GL_LESS, GL_LEQUAL, GL_GREATER, GL_ALWAYS];
const FACES: &[u32] = &[GL_FRONT, GL_BACK, GL_FRONT_AND_BACK];
const FACTORS: &[u32] = &[GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_COLOR, GL_ONE_MINUS_DST_ALPHA];
const MATERIAL_COLOURS: &[u32] = &[GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE];

pub fn change(dice: &mut Dice) {
    match dice.below(8) {
        0 | 1 => glEnable(dice.pick(SWITCHES)),
        2 => glDisable(dice.pick(SWITCHES)),
        3 | 4 => change_transform(dice),
        5 => change_shading(dice),
        6 => change_texturing(dice),
        _ => change_fragments(dice),
    }
}

/// llvmpipe loses some changes of colour and material that come between vertices that it has queued.
pub fn settle_llvmpipe() {
    if get_string(GL_RENDERER).starts_with("llvmpipe") {
        glFlush();
        get_floats::<4>(GL_CURRENT_COLOR);
    }
}

pub fn change_material(dice: &mut Dice) {
    settle_llvmpipe();
    set_material(dice.pick(FACES), dice.pick(MATERIAL_COLOURS), dice.vector(0.0, 1.0));
    settle_llvmpipe();
}

/// Keeps all vertices in front of the eye: implementations differ in the fog of a primitive that passes it.
pub fn place_scene() {
    const DISTANCE: f32 = 1.5;
    for (matrix, z) in [(GL_PROJECTION, DISTANCE), (GL_MODELVIEW, -DISTANCE)] {
        glMatrixMode(matrix);
        glLoadIdentity();
        glTranslatef(0.0, 0.0, z);
    }
    glFogf(GL_FOG_END, 2.0 * DISTANCE);
}

fn change_transform(dice: &mut Dice) {
    let [x, y, z] = dice.vector(-0.3, 0.3);
    match dice.below(7) {
        0 => place_scene(),
        1 => glTranslatef(x, y, z / 4.0),
        2 => glRotatef(dice.between(0.0, 360.0), x, y, 2.0),
        3 => glScalef(1.0 + x, 1.0 + y, 1.0),
        4 if get_integer(GL_MODELVIEW_STACK_DEPTH) < 8 => glPushMatrix(),
        5 => glPopMatrix(),
        // SAFETY: a plane has four coefficients.
        _ => unsafe { glClipPlane(GL_CLIP_PLANE1, [x, y, z, 0.2].map(f64::from).as_ptr()) },
    }
}

fn change_shading(dice: &mut Dice) {
    let light = dice.pick(&[GL_LIGHT0, GL_LIGHT2]);
    match dice.below(10) {
        0 => set_light(light, dice.pick(&[GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR]), dice.vector(0.0, 1.0)),
        1 => {
            set_light(light, GL_POSITION, [dice.between(-2.0, 2.0), dice.between(-2.0, 2.0), 3.0, dice.below(2) as f32])
        }
        2 => glLightModeli(dice.pick(&[GL_LIGHT_MODEL_TWO_SIDE, GL_LIGHT_MODEL_LOCAL_VIEWER]), dice.below(2) as i32),
        3 => glShadeModel(dice.pick(&[GL_FLAT, GL_SMOOTH])),
        4 => glMaterialf(dice.pick(FACES), GL_SHININESS, dice.between(1.0, 9.0)),
        5 => glFogi(GL_FOG_MODE, dice.pick(&[GL_LINEAR, GL_EXP, GL_EXP2]) as i32),
        6 => {
            settle_llvmpipe();
            glColorMaterial(dice.pick(FACES), dice.pick(MATERIAL_COLOURS));
        }
        7 => glFogf(GL_FOG_DENSITY, dice.between(0.1, 0.8)),
        8 => {
            // llvmpipe's attenuated highlight is too dark at a shininess of 0.
            glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, 2.0);
            glLightf(light, dice.pick(&[GL_LINEAR_ATTENUATION, GL_QUADRATIC_ATTENUATION]), dice.between(0.0, 0.1));
        }
        _ => change_material(dice),
    }
}

fn change_texturing(dice: &mut Dice) {
    match dice.below(4) {
        0 => glActiveTexture(dice.pick(&[GL_TEXTURE0, GL_TEXTURE0, GL_TEXTURE1])),
        1 => glTexEnvi(
            GL_TEXTURE_ENV,
            GL_TEXTURE_ENV_MODE,
            dice.pick(&[GL_MODULATE, GL_REPLACE, GL_BLEND, GL_ADD]) as i32,
        ),
        2 => glTexGeni(GL_S, GL_TEXTURE_GEN_MODE, dice.pick(&[GL_OBJECT_LINEAR, GL_EYE_LINEAR]) as i32),
        _ => glBindTexture(GL_TEXTURE_2D, dice.below(4) as u32),
    }
}

fn change_fragments(dice: &mut Dice) {
    let [x, y, width, height] = [0, 0, 30, 30].map(|least| least + dice.below(24) as i32);
    match dice.below(16) {
        0 => glBlendFunc(dice.pick(FACTORS), dice.pick(FACTORS)),
        1 => glDepthFunc(dice.pick(TESTS)),
        2 => glAlphaFunc(dice.pick(TESTS), dice.between(0.3, 0.7)),
        3 => glStencilFunc(dice.pick(TESTS), dice.below(3) as i32, 0xff),
        4 => glStencilOp(GL_KEEP, dice.pick(&[GL_KEEP, GL_DECR]), dice.pick(&[GL_INCR, GL_REPLACE, GL_ZERO])),
        5 => glColorMask(1, dice.flip().into(), 1, dice.flip().into()),
        6 => glScissor(x, y, width, height),
        7 => glViewport(x / 4, y / 4, width + 8, height + 8),
        8 => glFrontFace(dice.pick(&[GL_CW, GL_CCW])),
        9 => glBlendEquation(dice.pick(&[GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT, GL_MAX])),
        10 => glDepthMask(dice.flip().into()),
        11 => glPolygonOffset(dice.between(-1.0, 1.0), 1.0),
        12 => glPointSize(dice.pick(&[1.0, 2.0, 3.0])),
        // SAFETY: a stipple has 128 bytes.
        13 => unsafe { glPolygonStipple(dice.vector::<128>(0.0, 256.0).map(|byte| byte as u8).as_ptr()) },
        14 if get_integer(GL_ATTRIB_STACK_DEPTH) < 8 => glPushAttrib(dice.below(1 << 20) as u32),
        _ => glPopAttrib(),
    }
}

/// Makes one call that must be refused, and so change nothing.
pub fn make_mistake(dice: &mut Dice) {
    let nonsense = 0x7000 + dice.below(64) as u32;
    match dice.below(16) {
        0 => glEnable(nonsense),
        1 => glBlendFunc(GL_ONE, nonsense),
        2 => glBegin(nonsense),
        3 => glEnd(),
        4 => glDrawArrays(GL_TRIANGLES, 0, -3),
        5 => glViewport(0, 0, -1, 5),
        6 => glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 100.0),
        7 => glBindTexture(nonsense, 1),
        8 => glClear(1),
        9 => glEndList(),
        10 => glUseProgram(nonsense),
        11 => glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, i32::MAX, i32::MAX, 0),
        12 => glCopyPixels(0, 0, -1, 1, GL_COLOR),
        13 => glPolygonMode(GL_FRONT, nonsense),
        14 => glBindBuffer(GL_ARRAY_BUFFER + nonsense, 1),
        _ => {
            glBegin(GL_LINES);
            glLoadIdentity();
            glEnd();
        }
    }
}
