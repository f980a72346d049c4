//! The cache of shader variants keeps what is in rotation, however much that is, and lets the rest go.

use arbvk_tests::*;

use crate::geometry::immediate;

/// Chooses the variant for the current state. Drawing nothing spares the driver a compilation.
fn choose_variant() {
    immediate(GL_QUADS, &[]);
}

/// Sets fixed-function state that has a different key for each number below 7,168.
fn use_key(number: u32) {
    let switches = (0..6).map(|plane| GL_CLIP_PLANE0 + plane).chain([GL_FOG, GL_COLOR_SUM, GL_POLYGON_STIPPLE]);
    for (bit, switch) in switches.enumerate() {
        if number >> bit & 1 == 1 { glEnable(switch) } else { glDisable(switch) }
    }
    glShadeModel(if number >> 9 & 1 == 1 { GL_FLAT } else { GL_SMOOTH });
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_LESS + (number >> 10), 0.5);
    choose_variant();
}

fn new_program(number: usize) -> u32 {
    let program = generate(glGenProgramsARB);
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, program);
    load_assembly(GL_FRAGMENT_PROGRAM_ARB, &format!("!!ARBfp1.0 MOV result.color, {number}; END"));
    program
}

#[test]
fn thousands_of_programs_in_rotation_are_each_translated_once() {
    run(|| {
        let programs: Vec<_> = (0..3000).map(new_program).collect();
        glEnable(GL_FRAGMENT_PROGRAM_ARB);
        let rotate = || {
            for &program in &programs {
                glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, program);
                choose_variant();
            }
        };
        assert_eq!(count("variants", rotate), 3000);
        assert_eq!(count("variant_lookups", rotate), 0);
    });
}

#[test]
fn the_variants_of_deleted_programs_go() {
    run(|| {
        glEnable(GL_FRAGMENT_PROGRAM_ARB);
        for number in 0..500 {
            let program = new_program(number);
            choose_variant();
            // SAFETY: there is one name.
            unsafe { glDeleteProgramsARB(1, &program) };
        }
        assert_eq!(counter("variants"), 500);
        assert!(counter("variants_held") < 32);
    });
}

#[test]
fn new_keys_push_out_only_the_least_recently_used() {
    run(|| {
        let made = count("variants", || (1..6000).flat_map(|number| [0, number]).for_each(use_key));
        assert_eq!(made, 6000);
        assert!(counter("variants_held") < 2700);
        assert_eq!(count("variants", || (4000..6000).for_each(use_key)), 0);
    });
}

#[test]
fn a_rotation_of_keys_that_does_not_fit_makes_room_for_itself() {
    run(|| {
        let made = [(); 3].map(|()| count("variants", || (0..3200).for_each(use_key)));
        assert!(made[0] == 3200 && made[1] < 1600 && made[2] == 0, "{made:?}");
    });
}

#[test]
fn merged_draws_and_changes_of_state_find_their_variants_by_shortcuts() {
    run(|| {
        let frame = || {
            for number in 0..2 {
                use_key(number);
                for step in 0..64 {
                    glLoadIdentity();
                    glTranslatef(step as f32 / 64.0, 0.0, 0.0);
                    glRectf(0.0, 0.0, 0.01, 0.01);
                }
            }
        };
        assert_eq!(count_again("variant_lookups", frame), 0);
    });
}
