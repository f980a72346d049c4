//! Blits, resolves and stencil writes.

use arbvk_vk_backend::*;

use crate::rig::*;

fn blit(rig: &mut Rig, src: &Image, dst: &Image, adjust: impl FnOnce(Blit<'_>) -> Blit<'_>) -> Result<()> {
    rig.recorder.blit(&adjust(Blit::new(&Attachment::new(src), &Attachment::new(dst))))
}

#[test]
fn colour_is_flipped_scaled_scissored_and_swizzled() {
    every_way(|rig| {
        let (src, dst) = (rig.picture(&[[RED, GREEN]]), rig.image(Format::Bgra8, [4, 1]));
        let (swizzle, scissor) = ([Swizzle::B, Swizzle::G, Swizzle::R, Swizzle::One], Some(rect(1, 0, 9, 9)));
        blit(rig, &src, &dst, |blit| Blit { dst_corners: [4, 0, 0, 1], swizzle, scissor, ..blit })?;
        assert_eq!(rig.pixels(&dst), [CLEAR, GREEN, RED, RED]);
        Ok(())
    });
}

#[test]
fn pixels_without_a_source_are_left_alone() {
    every_way(|rig| {
        let src = rig.picture(&[[RED, GREEN]]);
        let cases = [
            ([-1, 0, 3, 1], [BLUE, RED, GREEN, BLUE]),
            ([2, 0, -2, 1], [GREEN, RED, BLUE, BLUE]),
            ([1, 0, 1, 1], [BLUE; 4]),
            ([i32::MIN, 0, i32::MAX, 1], [BLUE; 4]),
        ];
        for (src_corners, expected) in cases {
            let dst = rig.picture(&[[BLUE; 4]]);
            blit(rig, &src, &dst, |blit| Blit { src_corners, ..blit })?;
            assert_eq!(rig.pixels(&dst), expected, "from {src_corners:?}");
        }
        Ok(())
    });
}

#[test]
fn an_image_flips_onto_itself() {
    every_way(|rig| {
        let image = rig.picture(&[[RED], [GREEN], [BLUE]]);
        blit(rig, &image, &image, |blit| Blit { src_corners: [0, 3, 1, 0], ..blit })?;
        assert_eq!(rig.pixels(&image), [BLUE, GREEN, RED]);
        Ok(())
    });
}

#[test]
fn srgb_is_converted_only_on_request() {
    every_way(|rig| {
        let (src, dst) = (rig.picture(&[[[55; 4]]]), rig.image(Format::Rgba8Srgb, [1, 1]));
        for (srgb, expected) in [(false, 55), (true, 128)] {
            rig.recorder.blit(&Blit::new(&Attachment::new(&src), &Attachment { srgb, ..Attachment::new(&dst) }))?;
            assert!(rig.pixels(&dst)[0][0].abs_diff(expected) <= 1);
        }
        Ok(())
    });
}

#[test]
fn colour_goes_into_and_out_of_samples() {
    every_way(|rig| {
        let (src, samples) = (rig.picture(&[[[200; 4], RED]]), rig.multisampled(Format::Rgba8, [2, 1]));
        blit(rig, &src, &samples, |blit| blit)?;
        rig.aim(&samples);
        rig.recorder.set_raster(&Raster { sample_mask: 0b0101, ..Raster::default() });
        rig.recorder.set_scissor(Some(rect(0, 0, 1, 1)));
        rig.paint(CLEAR)?;
        assert_eq!(rig.pixels(&samples), [[100; 4], RED]);
        blit(rig, &samples, &src, |blit| Blit { src_corners: [2, 0, 0, 1], ..blit })?;
        assert_eq!(rig.pixels(&src), [RED, [100; 4]]);
        Ok(())
    });
}

#[test]
fn depth_and_stencil_go_into_and_out_of_samples() {
    every_way(|rig| {
        let (_, src) = rig.deep_canvas([2, 1]);
        let samples = rig.multisampled(src.desc().format, [2, 1]);
        rig.recorder.clear(&Clear { depth: Some(0.25), stencil: Some(0xa5), ..Clear::default() })?;
        rig.recorder.clear(&Clear {
            depth: Some(0.75),
            stencil: Some(3),
            scissor: Some(rect(1, 0, 1, 1)),
            ..Clear::default()
        })?;
        blit(rig, &src, &samples, |blit| Blit { src_corners: [2, 0, 0, 1], ..blit })?;
        assert_eq!((rig.depths(&samples), rig.stencil(&samples)), (vec![75, 25], vec![3, 0xa5]));
        blit(rig, &samples, &src, |blit| Blit { aspects: Aspects::STENCIL, ..blit })?;
        assert_eq!((rig.depths(&src), rig.stencil(&src)), (vec![25, 75], vec![3, 0xa5]));
        Ok(())
    });
}

#[test]
fn stencil_writes_are_clipped_and_masked() {
    every_way(|rig| {
        let image = rig.depth_stencil([2, 2]);
        let dst = Attachment::new(&image);
        rig.recorder.write_stencil(&dst, rect(-1, -1, 3, 2), &[9, 9, 9, 9, 0x12, 0x34], 0xff, None)?;
        rig.recorder.write_stencil(&dst, rect(0, 0, 2, 2), &[0xab; 4], 0x0f, Some(rect(1, 0, 1, 2)))?;
        assert_eq!(rig.stencil(&image), [0x12, 0x3b, 0, 0x0b]);
        Ok(())
    });
}
