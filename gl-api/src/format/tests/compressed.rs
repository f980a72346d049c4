//! The decoders of ETC2 and ASTC, against another's.

use texture2ddecoder as other;

use super::super::astc::Astc;
use super::super::etc::Etc;
use super::*;

fn decoded(compression: Compression, block: &[u8], layout: Layout) -> Vec<u8> {
    let mut texels = Pixels::zeroed(layout, compression.block_size()).unwrap();
    compression.decode(&block[..compression.block_bytes()], texels.view_mut()).unwrap();
    texels.bytes().to_vec()
}

/// The other decoder's texels are words of BGRA.
fn decoded_by(count: usize, decode: impl FnOnce(&mut [u32])) -> Vec<[u8; 4]> {
    let mut words = vec![0; count];
    decode(&mut words);
    words.into_iter().map(u32::to_le_bytes).map(|[blue, green, red, alpha]| [red, green, blue, alpha]).collect()
}

type Decoder = fn(&[u8], &mut [u32]);

const ETC_COLORS: [(Etc, Decoder); 3] = [
    (Etc::Opaque, other::decode_etc2_rgb_block),
    (Etc::Punched, other::decode_etc2_rgba1_block),
    (Etc::Alpha, other::decode_etc2_rgba8_block),
];

const ASTC_SIZES: [[u8; 2]; 6] = [[4, 4], [5, 4], [6, 6], [8, 5], [10, 8], [12, 12]];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4096, failure_persistence: None, ..Default::default() })]

    #[test]
    fn etc2_decodes_as_another_decoder_does((etc, theirs) in select(&ETC_COLORS), block: [u8; 16]) {
        let mut expected = decoded_by(16, |words| theirs(&block, words));
        if etc == Etc::Punched {
            // The other decoder leaves a colour in its holes.
            expected.iter_mut().filter(|texel| texel[3] == 0).for_each(|hole| *hole = [0; 4]);
        }
        prop_assert_eq!(decoded(Compression::Etc(etc), &block, Layout::RGBA8), expected.as_flattened());
    }

    /// Eleven bits are coded as alpha is, in eighths, unless the multiplier is 0.
    #[test]
    fn eac_refines_what_another_decoder_makes_of_alpha(mut block: [u8; 8], signed: bool) {
        block[1] |= 0x10;
        let expected = decoded_by(16, |words| other::decode_etc2_a8_block(&block, words));
        block[0] ^= if signed { 0x80 } else { 0 };
        let ours = decoded(Compression::Etc(Etc::Channels { count: 1, signed }), &block, Layout::RGBA32F);
        for ([red, ..], [.., alpha]) in bytemuck::pod_collect_to_vec::<_, Rgba>(&ours).into_iter().zip(expected) {
            let byte = if signed { red * 128.0 + 128.0 } else { red * 256.0 - 0.5 };
            prop_assert!((byte - f32::from(alpha)).abs() < 1.2);
        }
    }

    /// Few random blocks are valid, and the other decoder takes no others.
    #[test]
    fn astc_decodes_as_another_decoder_does(size in select(&ASTC_SIZES), block: [u8; 16]) {
        let ours = decoded(Compression::Astc(Astc { size, is_srgb: false }), &block, Layout::RGBA8);
        if !ours.as_chunks().0.contains(&[255, 0, 255, 255]) {
            let [width, height] = size.map(usize::from);
            let expected = decoded_by(width * height, |words| other::decode_astc_block(&block, width, height, words));
            let differing = ours.as_chunks::<4>().0.iter().zip(&expected).filter(|(a, b)| largest_difference(*a, *b) > 1);
            prop_assert_eq!(differing.count(), 0);
        }
    }
}

#[test]
fn an_astc_block_of_one_colour_fills_its_texels() {
    let block = (0xffff_0000_8000_4000_u128 << 64 | 0xffff_ffff_ffff_fdfc).to_le_bytes();
    let compression = Compression::Astc(Astc { size: [10, 5], is_srgb: true });
    assert_eq!(decoded(compression, &block, Layout::RGBA8), [0x40, 0x80, 0, 0xff].repeat(50));
    assert_eq!(decoded(compression, &[0; 16], Layout::RGBA8), [255, 0, 255, 255].repeat(50));
}
