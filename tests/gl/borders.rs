//! Wrap modes under every pair of filters, with a border colour and with border texels.

use arbvk_tests::*;

use crate::images::*;

type Color = [f32; 4];

const BORDER_COLOR: Color = [0.1, 0.9, 0.4, 0.7];
const MIN_FILTERS: [u32; 6] = [
    GL_NEAREST,
    GL_LINEAR,
    GL_NEAREST_MIPMAP_NEAREST,
    GL_LINEAR_MIPMAP_NEAREST,
    GL_NEAREST_MIPMAP_LINEAR,
    GL_LINEAR_MIPMAP_LINEAR,
];

/// A mipmapped 2D texture, sampled as section 3.8.8 of the specification says.
#[derive(Clone, Copy, Debug)]
struct Model {
    size: [i32; 2],
    border: i32,
    wrap: [u32; 2],
    min_filter: u32,
    mag_filter: u32,
}

impl Model {
    fn level_size(self, level: i32) -> [i32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    /// Neighbours and border texels differ widely. Levels differ a little, since devices round the level of detail.
    fn texel(self, level: i32, [i, j]: [i32; 2]) -> Color {
        let [width, height] = self.level_size(level);
        match ((0..width).contains(&i) && (0..height).contains(&j), self.border) {
            (false, 0) => BORDER_COLOR,
            (inside, _) => [(i + 1) as f32 / 8.0, (j + 1) as f32 / 8.0, level as f32 / 8.0, f32::from(inside)],
        }
    }

    fn specify(self) {
        for level in 0..=self.size[0].max(self.size[1]).ilog2() as i32 {
            let [width, height] = self.level_size(level).map(|side| side + 2 * self.border);
            let place = |at: i32| [at % width - self.border, at / width - self.border];
            let texels: Vec<_> = (0..width * height).map(|at| self.texel(level, place(at))).collect();
            // SAFETY: there is a texel for every place.
            unsafe {
                glTexImage2D(GL_TEXTURE_2D, level, 4, width, height, self.border, GL_RGBA, GL_FLOAT, pointer(&texels))
            };
        }
        let names = [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER];
        for (name, value) in names.into_iter().zip([self.wrap[0], self.wrap[1], self.min_filter, self.mag_filter]) {
            set(GL_TEXTURE_2D, name, value);
        }
        // SAFETY: the colour has four components.
        unsafe { glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, BORDER_COLOR.as_ptr()) };
    }

    /// Two texels along an axis, and the weight of the second.
    fn taps(wrap: u32, at: f32, side: i32, is_linear: bool) -> ([i32; 2], f32) {
        let at = match wrap {
            GL_CLAMP => at.clamp(0.0, 1.0),
            GL_MIRROR_CLAMP_EXT => at.abs().clamp(0.5 / side as f32, 1.0),
            GL_MIRROR_CLAMP_TO_EDGE_EXT | GL_MIRROR_CLAMP_TO_BORDER_EXT => at.abs().max(0.5 / side as f32),
            _ => at,
        };
        let u = side as f32 * at - if is_linear { 0.5 } else { 0.0 };
        let wrapped = |index: i32| match wrap {
            GL_REPEAT => index.rem_euclid(side),
            GL_MIRRORED_REPEAT => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
            GL_CLAMP_TO_BORDER | GL_MIRROR_CLAMP_TO_BORDER_EXT => index.clamp(-1, side),
            GL_CLAMP | GL_MIRROR_CLAMP_EXT if is_linear => index,
            _ => index.clamp(0, side - 1),
        };
        ([0, 1].map(|step| wrapped(u.floor() as i32 + step)), if is_linear { u - u.floor() } else { 0.0 })
    }

    fn sample_level(self, level: i32, at: [f32; 2], is_linear: bool) -> Color {
        let [(columns, across), (rows, up)] =
            [0, 1].map(|axis| Self::taps(self.wrap[axis], at[axis], self.level_size(level)[axis], is_linear));
        mix(rows.map(|row| mix(columns.map(|column| self.texel(level, [column, row])), across)), up)
    }

    fn sample(self, at: [f32; 2], detail: f32) -> Color {
        let is_linear = [GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR].contains(&self.min_filter);
        match self.min_filter {
            _ if detail <= 0.0 => self.sample_level(0, at, self.mag_filter == GL_LINEAR),
            GL_NEAREST | GL_LINEAR => self.sample_level(0, at, is_linear),
            GL_NEAREST_MIPMAP_NEAREST | GL_LINEAR_MIPMAP_NEAREST => {
                self.sample_level(detail.round() as i32, at, is_linear)
            }
            _ => mix([0, 1].map(|step| self.sample_level(detail as i32 + step, at, is_linear)), detail.fract()),
        }
    }

    /// Draws the texture and its surroundings magnified, then minified by a bias, and checks every pixel.
    fn check(self) {
        const SPAN: f32 = 2.0;
        const START: f32 = -0.497;
        self.specify();
        glMatrixMode(GL_TEXTURE);
        glLoadIdentity();
        glTranslatef(START, START, 0.0);
        glScalef(SPAN, SPAN, 1.0);
        let unbiased = (SPAN * self.size[0].max(self.size[1]) as f32 / SIZE as f32).log2();
        for detail in [-1.0, 1.25] {
            glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, detail - unbiased);
            draw_texture();
            for (index, found) in (0..).zip(Picture::read(0, 0, SIZE, SIZE).pixels) {
                let at = [index % SIZE, index / SIZE].map(|pixel| START + SPAN * (pixel as f32 + 0.5) / SIZE as f32);
                let expected = self.sample(at, detail).map(|channel| (channel * 255.0).round() as u8);
                let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 4);
                assert!(is_close, "{self:x?} at {at:?}, detail {detail}: {found:?}, not {expected:?}");
            }
        }
    }
}

fn mix([from, to]: [Color; 2], weight: f32) -> Color {
    std::array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * weight)
}

fn with_every_filter_pair(model: Model) {
    for min_filter in MIN_FILTERS {
        [GL_NEAREST, GL_LINEAR].into_iter().for_each(|mag_filter| Model { min_filter, mag_filter, ..model }.check());
    }
}

const TILE: Model =
    Model { size: [4, 4], border: 1, wrap: [GL_CLAMP; 2], min_filter: GL_LINEAR, mag_filter: GL_LINEAR };

#[test]
fn border_texels_are_sampled_under_every_pair_of_filters() {
    run(|| with_every_filter_pair(Model { size: [6, 3], wrap: [GL_CLAMP, GL_CLAMP_TO_BORDER], ..TILE }));
}

#[test]
fn the_other_axis_wraps_past_its_border_texels() {
    run(|| {
        for wrap in
            [[GL_REPEAT, GL_CLAMP], [GL_CLAMP, GL_MIRRORED_REPEAT], [GL_CLAMP_TO_EDGE, GL_CLAMP], [GL_REPEAT; 2]]
        {
            Model { size: [2, 5], wrap, min_filter: GL_LINEAR_MIPMAP_LINEAR, ..TILE }.check();
        }
    });
}

#[test]
fn the_border_color_is_sampled_under_every_pair_of_filters() {
    run(|| with_every_filter_pair(Model { border: 0, wrap: [GL_CLAMP, GL_CLAMP_TO_BORDER], ..TILE }));
}

#[test]
fn a_texture_is_mirrored_once_and_then_clamped() {
    Test::new().env("ARBVK_BASELINE", "0").run(|| {
        assert!(advertises("GL_EXT_texture_mirror_clamp"));
        for (border, other) in [(0, GL_MIRROR_CLAMP_EXT), (1, GL_MIRROR_CLAMP_TO_EDGE_EXT)] {
            let model = Model { border, wrap: [GL_MIRROR_CLAMP_TO_BORDER_EXT, other], ..TILE };
            Model { min_filter: GL_LINEAR_MIPMAP_LINEAR, ..model }.check();
            Model { min_filter: GL_NEAREST, mag_filter: GL_NEAREST, ..model }.check();
        }
    });
}

fn bind_clamped(target: u32) -> u32 {
    let texture = bind_new(target);
    [GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R].into_iter().for_each(|name| set(target, name, GL_CLAMP));
    set(target, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    texture
}

/// Specifies a square of one colour in a border of another.
fn frame(target: u32, side: i32, inside: Rgba, border: Rgba) {
    let color = |at: i32| {
        if [at % (side + 2), at / (side + 2)].iter().all(|at| (1..=side).contains(at)) { inside } else { border }
    };
    let texels: Vec<_> = (0..(side + 2).pow(2)).map(color).collect();
    // SAFETY: there is a texel for every place.
    unsafe { glTexImage2D(target, 0, 4, side + 2, side + 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&texels)) };
}

const PURPLE: Rgba = [128, 0, 128, 255];

#[test]
fn lines_and_volumes_have_border_texels() {
    // SAFETY: the pointers cover the images.
    run(|| unsafe {
        bind_clamped(GL_TEXTURE_1D);
        glTexImage1D(GL_TEXTURE_1D, 0, 4, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&[BLUE, RED, BLACK]));
        bind_clamped(GL_TEXTURE_3D);
        let slices = [[BLUE; 9], [RED; 9], [BLACK; 9]];
        glTexImage3D(GL_TEXTURE_3D, 0, 4, 3, 3, 3, 1, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&slices));
        for (at, expected) in [(-1.0, PURPLE), (0.5, RED), (1.0, [128, 0, 0, 255])] {
            for target in [GL_TEXTURE_1D, GL_TEXTURE_3D] {
                draw_at(target, [at; 3]);
                assert_all(expected);
            }
        }
    });
}

#[test]
fn cube_faces_with_borders_lie_as_those_without() {
    // SAFETY: the pointers cover the images.
    run(|| unsafe {
        let [plain, bordered] = [0, 1].map(|border| {
            let (texture, side) = (bind_clamped(GL_TEXTURE_CUBE_MAP), 2 + 2 * border);
            for face in 0..6 {
                let (target, texels) =
                    (GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, QUARTERS.map(|[r, g, b, _]| [r, g, b, 40 * face as u8]));
                glTexImage2D(target, 0, 4, side, side, border, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&[CLEAR; 16]));
                glTexSubImage2D(target, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, pointer(&texels));
            }
            texture
        });
        let seen = |texture, direction| {
            glBindTexture(GL_TEXTURE_CUBE_MAP, texture);
            draw_at(GL_TEXTURE_CUBE_MAP, direction);
            read_pixel(0, 0)
        };
        for (axis, signs) in (0..3).flat_map(|axis| (0..8).map(move |signs| (axis, signs))) {
            let direction =
                [0, 1, 2].map(|at| if at == axis { 2.0 } else { 1.0 } * if signs >> at & 1 == 0 { 1.0 } else { -1.0 });
            assert_eq!(seen(bordered, direction), seen(plain, direction), "towards {direction:?}");
        }
        glBindTexture(GL_TEXTURE_CUBE_MAP, bordered);
        frame(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 2, RED, BLUE);
        draw_at(GL_TEXTURE_CUBE_MAP, [0.999, -1.0, 0.0]);
        assert_all(PURPLE);
    });
}

#[test]
fn generated_mipmaps_have_borders() {
    run(|| {
        bind_clamped(GL_TEXTURE_2D);
        set(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, 1);
        frame(GL_TEXTURE_2D, 4, RED, BLUE);
        assert_eq!(texels(GL_TEXTURE_2D, 2), [BLUE, BLUE, BLUE, BLUE, RED, BLUE, BLUE, BLUE, BLUE]);
    });
}

#[test]
fn a_texture_with_a_border_shows_what_was_drawn_to_it() {
    run(|| {
        let texture = bind_clamped(GL_TEXTURE_2D);
        frame(GL_TEXTURE_2D, 2, GREEN, BLUE);
        let framebuffer = render_to(texture, 0);
        glEnable(GL_TEXTURE_2D);
        glTexCoord2f(0.0, 0.5);
        for (color, expected) in [(BLUE, BLUE), (RED, PURPLE)] {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            clear_to(color);
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glRectf(-1.0, -1.0, 1.0, 1.0);
            assert_all(expected);
        }
    });
}

#[test]
fn a_comparison_takes_in_the_border_when_magnifying() {
    // SAFETY: the pointers cover the image and the colour.
    run(|| unsafe {
        bind_clamped(GL_TEXTURE_2D);
        glTexImage2D(
            GL_TEXTURE_2D,
            0,
            GL_DEPTH_COMPONENT as i32,
            1,
            1,
            0,
            GL_DEPTH_COMPONENT,
            GL_FLOAT,
            pointer(&[0.25f32]),
        );
        glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, [0.75; 4].as_ptr());
        set(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
        for (depth, expected) in [(0.1, WHITE), (0.5, [128, 128, 128, 255]), (0.9, BLACK)] {
            draw_at(GL_TEXTURE_2D, [2.0, 0.5, depth]);
            assert_all(expected);
        }
    });
}

#[test]
fn a_cube_map_has_a_border_color_unless_it_is_seamless() {
    let body = || {
        bind_clamped(GL_TEXTURE_CUBE_MAP);
        (0..6).for_each(|face| fill_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 2, RED));
        // SAFETY: the colour has four components.
        unsafe { glTexParameterfv(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BORDER_COLOR, [0.0, 0.0, 1.0, 1.0].as_ptr()) };
        for (wrap, min_filter) in [(GL_CLAMP, GL_NEAREST), (GL_CLAMP, GL_LINEAR), (GL_CLAMP_TO_BORDER, GL_LINEAR)] {
            set(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, wrap);
            set(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, min_filter);
            for (direction, expected) in [([0.999, -1.0, 0.0], PURPLE), ([0.0, 0.0, 1.0], RED)] {
                draw_at(GL_TEXTURE_CUBE_MAP, direction);
                assert_all(expected);
            }
        }
        glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
        draw_at(GL_TEXTURE_CUBE_MAP, [0.999, -1.0, 0.0]);
        assert_all(RED);
    };
    run(body);
    Test::new().env("ARBVK_DISABLE", "custom_border_color").run(body);
}

#[test]
fn the_level_of_detail_ignores_clamping() {
    let body = || {
        for min_filter in [GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR] {
            Model { border: 0, min_filter, ..TILE }.check();
        }
    };
    run(body);
    Test::new().env("ARBVK_DISABLE", "unskipped_branches").run(body);
}

#[test]
fn anisotropy_leaves_a_nearest_filter_nearest() {
    run(|| {
        texture_2d(2, 2, &QUARTERS, GL_NEAREST);
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 16.0);
        for min_filter in [GL_NEAREST, GL_LINEAR] {
            set(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter);
            draw_texture();
            assert_quarters(0, 0, SIZE, QUARTERS);
        }
    });
}
