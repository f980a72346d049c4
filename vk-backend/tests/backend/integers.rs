//! Clears and blits of integer formats, with values that a float would round or take for NaN.

use arbvk_vk_backend::*;

use crate::rig::*;

const AWKWARD: [u32; 4] = [0x0100_0001, 0x7fa0_0001, 0xffff_fffe, 1];

fn texels<T: bytemuck::Pod>(rig: &mut Rig, image: &Image) -> Result<Vec<T>> {
    note_reading();
    Ok(bytemuck::pod_collect_to_vec(rig.recorder.read(image, image.region(0), Aspects::COLOR)?))
}

fn clear(rig: &mut Rig, image: &Image, color: Color, clear: Clear) -> Result<()> {
    rig.recorder.set_target(&Target::of(&Attachment::new(image)));
    rig.recorder.clear(&Clear { colors: [Some(color); _], ..clear })
}

#[test]
fn whole_scissored_and_masked_clears_keep_every_bit() {
    every_way(|rig| {
        let signed = |values: [u32; 4]| Color::Signed(values.map(u32::cast_signed));
        for (format, color) in [(Format::Rgba32U, Color::Unsigned as fn(_) -> _), (Format::Rgba32I, signed)] {
            let (image, only) = (rig.image(format, [3, 1]), |x| Some(rect(x, 0, 1, 1)));
            let inverse = AWKWARD.map(|value| !value);
            clear(rig, &image, color(inverse), Clear::default())?;
            clear(rig, &image, color(AWKWARD), Clear { scissor: only(1), ..Clear::default() })?;
            clear(
                rig,
                &image,
                color(AWKWARD),
                Clear { scissor: only(2), write_masks: [0b0111; _], ..Clear::default() },
            )?;
            let masked = [AWKWARD[0], AWKWARD[1], AWKWARD[2], inverse[3]];
            assert_eq!(texels::<[u32; 4]>(rig, &image)?, [inverse, AWKWARD, masked]);
        }
        Ok(())
    });
}

#[test]
fn a_clear_and_a_blit_clamp_to_a_narrower_format() {
    every_way(|rig| {
        let color = Color::Signed([-129, 128, -5, i32::MIN]);
        let [wide, cleared, blitted] =
            [Format::Rgba32I, Format::Rgba8I, Format::Rgba8I].map(|it| rig.image(it, [1, 1]));
        clear(rig, &wide, color, Clear::default())?;
        clear(rig, &cleared, color, Clear::default())?;
        rig.recorder.blit(&Blit::new(&Attachment::new(&wide), &Attachment::new(&blitted)))?;
        for image in [cleared, blitted] {
            assert_eq!(texels::<i8>(rig, &image)?, [-128, 127, -5, -128]);
        }
        Ok(())
    });
}

#[test]
fn a_flipped_blit_of_multisampled_integers_keeps_every_bit() {
    every_way(|rig| {
        let (src, dst) = (rig.multisampled(Format::Rgba32U, [2, 1]), rig.image(Format::Rgba32U, [2, 1]));
        clear(rig, &src, Color::Unsigned(AWKWARD), Clear { scissor: Some(rect(0, 0, 1, 1)), ..Clear::default() })?;
        let (from, to) = (Attachment::new(&src), Attachment::new(&dst));
        rig.recorder.blit(&Blit::new(&from, &to))?;
        assert_eq!(texels::<[u32; 4]>(rig, &dst)?, [AWKWARD, [0; 4]]);
        rig.recorder.blit(&Blit { dst_corners: [2, 0, 0, 1], filter: Filter::Linear, ..Blit::new(&from, &to) })?;
        assert_eq!(texels::<[u32; 4]>(rig, &dst)?, [[0; 4], AWKWARD]);
        Ok(())
    });
}

#[test]
fn nothing_converts_between_types() {
    every_way(|rig| {
        let [signed, unsigned] = [Format::R8I, Format::R8U].map(|format| rig.image(format, [1, 1]));
        let blitted = rig.recorder.blit(&Blit::new(&Attachment::new(&signed), &Attachment::new(&unsigned)));
        assert!(matches!(blitted, Err(Error::Misuse(_))));
        assert!(matches!(clear(rig, &signed, Color::Float([1.0; 4]), Clear::default()), Err(Error::Misuse(_))));
        Ok(())
    });
}
