//! Uploads, readback and copies, and the promise that new images are zero.

use arbvk_vk_backend::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::rig::*;

fn shaped(rig: &Rig, kind: ImageKind, format: Format, size: [u32; 3], levels: u32) -> Result<Image> {
    Image::new(&rig.device, &ImageDesc { kind, format, size, levels, samples: 1 })
}

/// Leaves ones in memory that the next images will be given.
fn soil(rig: &mut Rig) -> Result<()> {
    rig.canvas([256, 256]);
    rig.recorder.clear(&clear_to(WHITE))?;
    rig.recorder.set_target(&Target::default());
    rig.recorder.finish()
}

#[test]
fn every_format_starts_as_zero_and_keeps_its_bytes() {
    every_way(|rig| {
        let capabilities = rig.device.capabilities().clone();
        for &format in Format::ALL.iter().filter(|&&format| !capabilities.format(format).uses.is_empty()) {
            soil(rig)?;
            let image = shaped(rig, ImageKind::Cube, format, [8, 8, 6], 4)?;
            for aspect in format.aspects() {
                let face = Region { level: 1, offset: [0, 0, 2], size: [4, 4, 1] };
                // The top byte of a 24-bit depth is undefined, and a float depth must lie between 0 and 1.
                let significant = |index: usize| aspect != Aspects::DEPTH || index % 4 != 3;
                let size = format.transfer_size(aspect, face.size) as usize;
                let bytes: Vec<_> = (0..size).map(|i| if significant(i) { 0x81 + (i % 59) as u8 } else { 0 }).collect();
                let staged = rig.recorder.stage_bytes(&bytes)?;
                rig.recorder.upload(&image, face, aspect, staged)?;
                note_reading();
                let read = rig.recorder.read(&image, image.region(1), aspect)?;
                for (index, &byte) in read.iter().enumerate().filter(|&(index, _)| significant(index)) {
                    let expected = if index / size == 2 { bytes[index % size] } else { 0 };
                    assert_eq!(byte, expected, "byte {index} of {format:?} {aspect:?}");
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_partial_write_leaves_zeros_round_it() {
    every_way(|rig| {
        soil(rig)?;
        let volume = shaped(rig, ImageKind::D3, Format::Rgba8, [2, 1, 3], 1)?;
        rig.upload(&volume, Region { level: 0, offset: [1, 0, 0], size: [1, 1, 1] }, &RED);
        rig.recorder.set_target(&Target::of(&Attachment { layer: 2, ..Attachment::new(&volume) }));
        rig.recorder.clear(&clear_to(GREEN))?;
        assert_eq!(rig.pixels(&volume), [CLEAR, RED, CLEAR, CLEAR, GREEN, GREEN]);

        let (_, depth) = rig.deep_canvas([1, 1]);
        rig.recorder.clear(&Clear { depth: Some(1.0), ..Clear::default() })?;
        assert_eq!(rig.stencil(&depth), [0]);
        Ok(())
    });
}

#[test]
fn a_later_read_holds_the_texels_of_its_time() {
    every_way(|rig| {
        let image = rig.picture(&[[RED]]);
        let early = rig.recorder.read_later(&image, image.region(0), Aspects::COLOR)?;
        assert_eq!(rig.recorder.counters().waits, 0);
        rig.upload(&image, image.region(0), &GREEN);
        assert_eq!(rig.pixels(&image), [GREEN]);
        let allocations = rig.recorder.counters().allocations;
        assert_eq!(rig.pixels(&image), [GREEN]);
        assert_eq!((early.wait()?, rig.recorder.counters().allocations), (&RED[..], allocations));
        Ok(())
    });
}

#[test]
fn copies_cross_between_slices_and_layers() {
    every_way(|rig| {
        let volume = shaped(rig, ImageKind::D3, Format::Rgba8, [1, 1, 2], 1)?;
        let array = shaped(rig, ImageKind::D2Array, Format::Rgba8Srgb, [1, 1, 3], 1)?;
        rig.upload(&volume, volume.region(0), [RED, GREEN].as_flattened());
        for slice in 0..2 {
            rig.recorder.copy(
                &volume,
                Region { level: 0, offset: [0, 0, slice], size: [1; 3] },
                &array,
                0,
                [0, 0, slice + 1],
            )?;
        }
        assert_eq!(rig.pixels(&array), [CLEAR, RED, GREEN]);
        Ok(())
    });
}

#[test]
fn any_sequence_of_overlapping_copies_acts_like_memmove() {
    with_options(Options::default(), |rig| {
        let rig = std::cell::RefCell::new(rig);
        let moves = prop::collection::vec((0..8u32, 0..8u32, 0..=8u32), 1..8);
        let config = Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new(config).run(&moves, |moves| {
            let rig = &mut **rig.borrow_mut();
            let mut model: [Pixel; 16] = std::array::from_fn(|index| [index as u8; 4]);
            let image = rig.picture(&[model]);
            for (from, to, count) in moves {
                let region = Region { level: 0, offset: [from, 0, 0], size: [count, 1, 1] };
                rig.recorder.copy(&image, region, &image, 0, [to, 0, 0])?;
                model.copy_within(from as usize..(from + count) as usize, to as usize);
            }
            prop_assert_eq!(rig.pixels(&image), model);
            Ok(())
        });
        outcome.unwrap();
        Ok(())
    });
}

#[test]
fn mipmaps_average_each_layer_or_the_volume() {
    every_way(|rig| {
        let texels = [[0; 4], [40; 4], [80; 4], [120; 4]];
        let array = shaped(rig, ImageKind::D2Array, Format::Rgba8, [2, 1, 2], 2)?;
        let volume = shaped(rig, ImageKind::D3, Format::Rgba8, [2, 1, 2], 2)?;
        for image in [&array, &volume] {
            rig.upload(image, image.region(0), texels.as_flattened());
            rig.recorder.generate_mipmaps(image, 0..2, 1..2)?;
        }
        assert_eq!((rig.level(&array, 1), rig.level(&volume, 1)), (vec![CLEAR, [100; 4]], vec![[60; 4]]));
        Ok(())
    });
}
