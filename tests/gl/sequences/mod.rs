//! Seeded sequences of GL calls, valid and invalid. Each must give the same picture and errors with draws merged, with
//! draws kept apart, and on llvmpipe.
//!
//! `cargo xtask test sequences --seeds 100..200` plays other sequences, and `--minutes 60` plays on for an hour.

mod dice;
mod drawing;
mod images;
mod state;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, panic};

use arbvk_tests::*;
use dice::Dice;
use drawing::Scene;

const CALLS: usize = 160;
/// The sequences that one process plays, and all that are played by default.
const BATCH: u32 = 6;
/// The share of the pixels that may differ from llvmpipe's by more than a shifted edge: slivers, and where lines cross.
const LLVMPIPE_MAY_DIFFER: f64 = 0.015;
const OUTPUT: &str = "ARBVK_TEST_OUTPUT";
const WAYS: [&str; 3] = ["merged", "apart", "llvmpipe"];

fn seeds() -> Range<u32> {
    let chosen = env::var("ARBVK_TEST_SEEDS").unwrap_or("0..".into());
    let (start, end) = chosen.split_once("..").expect("seeds are START..END or START..");
    let start = start.parse().unwrap();
    match end {
        "" if endurance().is_some() => start..u32::MAX,
        "" => start..start + BATCH,
        end => start..end.parse().unwrap(),
    }
}

/// Plays a sequence in a new context, and saves its picture and errors.
fn play(seed: u32, way: &str) {
    let _context = Pbuffer::new(Format::new(SIZE, SIZE)).unwrap();
    assert_renderer();
    let (mut dice, mut scene, mut errors) = (Dice::new(seed), Scene::new(), String::new());
    state::place_scene();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for call in 0..CALLS {
        match dice.below(20) {
            0 => state::make_mistake(&mut dice),
            1..10 => state::change(&mut dice),
            _ => scene.act(&mut dice),
        }
        match glGetError() {
            GL_NO_ERROR => {}
            error => errors += &format!("{call}:{error:#x} "),
        }
    }
    let [picture_file, error_file] = files(Path::new(&env::var_os(OUTPUT).unwrap()), seed, way);
    Picture::read(0, 0, SIZE, SIZE).save(&picture_file).unwrap();
    fs::write(error_file, errors).unwrap();
}

fn files(folder: &Path, seed: u32, way: &str) -> [PathBuf; 2] {
    ["png", "txt"].map(|kind| folder.join(format!("{seed}-{way}.{kind}")))
}

/// The share of the pixels of `picture` whose colour `other` has neither there nor next to there.
///
/// Devices snap vertices to as few as 16 places within a pixel, so that any edge may move by one pixel.
fn difference_beyond_edges(picture: &Picture, other: &Picture) -> f64 {
    let near = |at: i32| (at - 1).max(0)..(at + 2).min(SIZE);
    let is_alike = |a: Rgba, b: Rgba| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 12);
    let is_found = |x, y| near(y).any(|row| near(x).any(|column| is_alike(picture.at(x, y), other.at(column, row))));
    (0..SIZE * SIZE).filter(|at| !is_found(at % SIZE, at / SIZE)).count() as f64 / f64::from(SIZE * SIZE)
}

fn fault(folder: &Path, seed: u32) -> Option<String> {
    let [pictures, errors] = [0, 1].map(|kind| WAYS.map(|way| files(folder, seed, way)[kind].clone()));
    if !errors.iter().all(|file| file.exists()) {
        return Some("it was not played to its end".into());
    }
    let errors = errors.map(|file| fs::read_to_string(file).unwrap());
    if errors.iter().any(|list| *list != errors[0]) {
        return Some(format!("the errors are {errors:?} for {WAYS:?}"));
    }
    if is_blind() {
        return None;
    }
    let [merged, apart, llvmpipe] = pictures.map(|file| Picture::load(&file).unwrap());
    let from_apart = merged.difference(&apart, 1);
    let from_llvmpipe = difference_beyond_edges(&merged, &llvmpipe).max(difference_beyond_edges(&llvmpipe, &merged));
    (from_apart > 0.0 || from_llvmpipe > LLVMPIPE_MAY_DIFFER)
        .then(|| format!("{from_apart:.4} differs unmerged, {from_llvmpipe:.3} on llvmpipe"))
}

/// Plays `seeds` in each way, and describes what went wrong.
fn faults_in(seeds: Range<u32>) -> Vec<String> {
    let (scratch, mut faults) = (Scratch::new(), Vec::new());
    let tests = [Test::new(), Test::new().env("ARBVK_MERGE_DRAWS", "0"), Test::new().on_llvmpipe()];
    for (test, way) in tests.into_iter().zip(WAYS) {
        let test = test.env(OUTPUT, scratch.join("")).longer_by(endurance().unwrap_or_default());
        // A long run goes on after a crash.
        if panic::catch_unwind(|| test.run_without_context(|| seeds.clone().for_each(|seed| play(seed, way)))).is_err()
        {
            faults.push(format!("seeds {seeds:?}: the {way} process failed"));
        }
    }
    for seed in seeds.filter(|_| !is_body_process()) {
        let Some(fault) = fault(&scratch.join(""), seed) else { continue };
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR"));
        for way in WAYS {
            let _ = fs::copy(&files(&scratch.join(""), seed, way)[0], &files(kept, seed, way)[0]);
        }
        faults.push(format!("seed {seed}: {fault}; its pictures are in {}", kept.display()));
    }
    faults.into_iter().inspect(|fault| println!("{fault}")).collect()
}

#[test]
fn merging_changes_nothing_and_llvmpipe_agrees() {
    let (started, seeds, mut faults) = (Instant::now(), seeds(), Vec::new());
    let mut next = seeds.start;
    while next < seeds.end && endurance().is_none_or(|time| started.elapsed() < time) {
        let batch = next..seeds.end.min(next.saturating_add(BATCH));
        next = batch.end;
        faults.extend(faults_in(batch));
    }
    println!("played seeds {:?}", seeds.start..next);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
