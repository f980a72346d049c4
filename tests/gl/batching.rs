//! Counters that hold the draw path's speed, and the pictures that merging must not change.

use arbvk_tests::*;

use crate::geometry::*;

/// Draws a white tile at each of 1024 places, which together cover the framebuffer.
fn draw_tiles(tile: impl Fn()) {
    for index in 0..1024 {
        glPushMatrix();
        glTranslatef((index % 32 * 2) as f32, (index / 32 * 2) as f32, 0.0);
        tile();
        glPopMatrix();
    }
}

fn assert_merged(tile: impl Fn()) {
    // On a GPU a draw also ends where its records outgrow a uniform buffer.
    let most = if device_has("slow_buffer_binding") { 2 } else { 4 };
    // Draws go unmerged while a GPU's driver compiles the merging variant in the background.
    let is_merged = |_| {
        glFinish();
        clear_to(BLACK);
        count("draws", || draw_tiles(&tile)) <= most
    };
    draw_tiles(&tile);
    assert!((0..1000).any(is_merged));
    assert_all(WHITE);
    for counter in ["waits", "allocations", "pipelines", "descriptor_sets", "barriers"] {
        glFinish();
        // On a GPU, one barrier orders the pass after the last frame's.
        let expected = counter == "barriers" && !device_has("draining_barriers");
        assert_eq!(count(counter, || draw_tiles(&tile)), expected.into(), "{counter}");
    }
}

#[test]
fn small_objects_with_their_own_matrices_become_one_draw() {
    // SAFETY: the array outlives the draws, which stay within it.
    run(|| unsafe {
        use_pixel_coordinates();
        let points = square(0.0, 0.0, 2.0);
        assert_merged(|| immediate(GL_QUADS, &points));
        let listed = list(|| immediate(GL_QUADS, &points));
        assert_merged(|| glCallList(listed));
        glVertexPointer(2, GL_FLOAT, 0, points.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        assert_merged(|| glDrawArrays(GL_TRIANGLE_FAN, 0, 4));
    });
}

#[test]
fn a_repeated_draw_from_buffers_follows_every_change() {
    // SAFETY: the pointers are offsets into the buffers, and the updates are as long as they say.
    run(|| unsafe {
        use_pixel_coordinates();
        buffer(GL_ARRAY_BUFFER, &[0.0, 8.0, 16.0].map(|x| square(x, 0.0, 8.0)), GL_STATIC_DRAW);
        buffer(GL_ELEMENT_ARRAY_BUFFER, &[0u8, 1, 2, 3, 4, 5, 6, 7], GL_STATIC_DRAW);
        glVertexPointer(2, GL_FLOAT, 0, std::ptr::null());
        glEnableClientState(GL_VERTEX_ARRAY);
        let assert_draws_at = |offset: usize, base_vertex, x| {
            for colour in [RED, BLUE, GREEN] {
                clear_to(BLACK);
                set_colour(colour);
                glDrawElementsBaseVertex(GL_QUADS, 4, GL_UNSIGNED_BYTE, offset as *const _, base_vertex);
                assert_rect(x, 0, 8, 8, colour);
            }
        };
        assert_draws_at(0, 0, 0);
        assert_draws_at(4, 0, 8);
        assert_draws_at(4, 4, 16);
        glBufferSubData(GL_ARRAY_BUFFER, 64, 32, square(24.0, 0.0, 8.0).as_ptr().cast());
        assert_draws_at(4, 4, 24);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 4, 4, [0u8, 1, 2, 3].as_ptr().cast());
        assert_draws_at(4, 4, 8);
    });
}

#[test]
fn small_objects_with_their_own_uniforms_become_one_draw() {
    run(|| {
        use_pixel_coordinates();
        let vertex = "uniform vec2 at; uniform float grey; void main() {
            gl_Position = gl_ProjectionMatrix * (gl_Vertex + vec4(at, 0, 0)); gl_FrontColor = vec4(grey); }";
        let program = use_program(vertex, "void main() { gl_FragColor = gl_Color; }").unwrap();
        let draws = count_again("draws", || {
            for index in 0..SIZE {
                glUniform2f(uniform_location(program, "at"), index as f32, 0.0);
                glUniform1f(uniform_location(program, "grey"), index as f32 * 4.0 / 255.0);
                immediate(GL_QUADS, &square(0.0, 0.0, 1.0));
            }
        });
        assert_eq!(draws, 1);
        (0..SIZE).for_each(|index| assert_pixel(index, 0, [index as u8 * 4; 4]));
    });
}

#[test]
fn state_that_comes_back_to_what_it_was_ends_no_batch() {
    run(|| {
        use_pixel_coordinates();
        let [used, unused] = [WHITE, RED].map(|colour| texture_2d(1, 1, &[colour], GL_NEAREST));
        glEnable(GL_TEXTURE_2D);
        assert_merged(|| {
            glPushAttrib(GL_ENABLE_BIT | GL_COLOR_BUFFER_BIT);
            glEnable(GL_BLEND);
            glBlendFunc(GL_ZERO, GL_ZERO);
            glPopAttrib();
            glBindTexture(GL_TEXTURE_2D, unused);
            glBindTexture(GL_TEXTURE_2D, used);
            glFogf(GL_FOG_DENSITY, 0.5);
            immediate(GL_QUADS, &square(0.0, 0.0, 2.0));
        });
    });
}

#[test]
fn a_large_draw_is_whole_though_lavapipe_gets_it_in_parts() {
    // SAFETY: the array outlives the draws, which stay within it.
    run(|| unsafe {
        const LAYERS: usize = 12;
        use_pixel_coordinates();
        let pixels = (0..SIZE * SIZE).map(|pixel| [(pixel % SIZE) as f32 + 0.5, (pixel / SIZE) as f32 + 0.5]);
        let points = Vec::from_iter(pixels).repeat(LAYERS);
        let indices = Vec::from_iter(0..points.len() as u32);
        glVertexPointer(2, GL_FLOAT, 0, points.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, GL_ONE);
        set_colour([10; 4]);
        let prompts = count("prompts", || {
            glDrawArrays(GL_POINTS, 0, points.len() as i32);
            glDrawElements(GL_POINTS, points.len() as i32, GL_UNSIGNED_INT, indices.as_ptr().cast());
        });
        assert_all([20 * LAYERS as u8; 4]);
        let is_prompted = device_has("timestamps") && device_has("serial_vertex_shading");
        assert!(if is_prompted { (8..=12).contains(&prompts) } else { prompts == 0 }, "{prompts} prompts");
    });
}

/// Multipass programs draw the same surface in different ways under `GL_EQUAL`.
#[test]
fn depths_are_equal_however_a_surface_is_drawn() {
    // SAFETY: the array outlives the draws, which stay within it.
    run(|| unsafe {
        let mut next = random(7);
        let points: Vec<[f32; 3]> = (0..300).map(|_| [next(), next(), next()].map(|it| it * 2.0 - 1.0)).collect();
        let one_by_one = || {
            glBegin(GL_TRIANGLE_STRIP);
            points.iter().for_each(|&[x, y, z]| glVertex3f(x, y, z));
            glEnd();
        };
        glMatrixMode(GL_PROJECTION);
        glFrustum(-0.4, 0.4, -0.4, 0.4, 0.7, 9.0);
        glMatrixMode(GL_MODELVIEW);
        glTranslatef(0.1, 0.0, -3.1);
        glRotatef(33.0, 1.0, 2.0, 3.0);
        glVertexPointer(3, GL_FLOAT, 0, points.as_ptr().cast());
        glEnableClientState(GL_VERTEX_ARRAY);
        glEnable(GL_DEPTH_TEST);
        let expected = picture(one_by_one);
        glDepthFunc(GL_EQUAL);

        let listed = list(one_by_one);
        let program =
            link(&[(GL_VERTEX_SHADER, "void main() { gl_Position = ftransform(); gl_FrontColor = gl_Color; }")]);
        for program in [0, program.unwrap()] {
            glUseProgram(program);
            let ways: [&dyn Fn(); 4] =
                [&one_by_one, &|| glDrawArrays(GL_TRIANGLE_STRIP, 0, 300), &|| glCallList(listed), &|| {
                    glCallList(listed)
                }];
            for draw in ways {
                glClear(GL_COLOR_BUFFER_BIT);
                draw();
                assert_eq!(Picture::read(0, 0, SIZE, SIZE).difference(&expected, 0), 0.0);
            }
        }
    });
}

#[test]
fn small_meshes_among_large_ones_are_drawn_in_place_and_a_run_of_them_still_merges() {
    run(|| {
        buffer(GL_ARRAY_BUFFER, &[[0f32; 2]; 300], GL_STATIC_DRAW);
        glEnableClientState(GL_VERTEX_ARRAY);
        // SAFETY: the pointer is an offset in the bound buffer.
        unsafe { glVertexPointer(2, GL_FLOAT, 0, std::ptr::null()) };
        let draw = |counts: &[i32]| counts.iter().for_each(|&count| glDrawArrays(GL_TRIANGLES, 0, count));
        assert_eq!(count("draws", || draw(&[300, 3, 3, 300])), 4);
        assert_eq!(count("draws", || draw(&[3; 100])), 1 + small_draws_left_in_place());
    });
}

fn small_draws_left_in_place() -> u64 {
    if device_has("slow_draws") { 3 } else { 16 }
}

#[test]
fn small_lists_among_large_ones_are_drawn_in_place_too() {
    run(|| {
        use_pixel_coordinates();
        let row = |y: f32, squares: u8| {
            let corners = Vec::from_iter((0..squares).flat_map(|x| square(2.0 * f32::from(x), y, 1.0)));
            list(|| immediate(GL_QUADS, &corners))
        };
        let (large, small) = (row(0.0, 30), row(4.0, 1));
        let mixed = || [large, small, small, large].into_iter().for_each(glCallList);
        mixed();
        assert_eq!(count_again("staged_bytes", mixed), 0);
        clear_to(CLEAR);
        mixed();
        [(58, 0), (0, 4)].into_iter().for_each(|(x, y)| assert_pixel(x, y, WHITE));
        assert_eq!(count("draws", || (0..100).for_each(|_| glCallList(small))), 1 + small_draws_left_in_place());
    });
}
