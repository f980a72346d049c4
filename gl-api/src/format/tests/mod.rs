//! Seeded properties of the codecs, and values from the specifications.

mod compressed;

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::api::{Availability, Row};
use crate::error::Code;
use crate::gl;

const COLOR_FORMATS: [u32; 12] = [
    gl::RGBA,
    gl::BGRA,
    gl::ABGR_EXT,
    gl::RGB,
    gl::BGR,
    gl::RG,
    gl::RED,
    gl::GREEN,
    gl::BLUE,
    gl::ALPHA,
    gl::LUMINANCE,
    gl::LUMINANCE_ALPHA,
];

/// The types whose every bit pattern is a value of its own that a float can hold.
const EXACT_TYPES: [u32; 14] = [
    gl::UNSIGNED_BYTE,
    gl::UNSIGNED_SHORT,
    gl::UNSIGNED_BYTE_3_3_2,
    gl::UNSIGNED_BYTE_2_3_3_REV,
    gl::UNSIGNED_SHORT_5_6_5,
    gl::UNSIGNED_SHORT_5_6_5_REV,
    gl::UNSIGNED_SHORT_4_4_4_4,
    gl::UNSIGNED_SHORT_4_4_4_4_REV,
    gl::UNSIGNED_SHORT_5_5_5_1,
    gl::UNSIGNED_SHORT_1_5_5_5_REV,
    gl::UNSIGNED_INT_8_8_8_8,
    gl::UNSIGNED_INT_8_8_8_8_REV,
    gl::UNSIGNED_INT_10_10_10_2,
    gl::UNSIGNED_INT_2_10_10_10_REV,
];

const WORD_TYPES: [u32; 8] =
    [gl::UNSIGNED_BYTE, gl::BYTE, gl::UNSIGNED_SHORT, gl::SHORT, gl::UNSIGNED_INT, gl::INT, gl::HALF_FLOAT, gl::FLOAT];

fn of_client(format: u32, kind: u32) -> crate::error::Result<Layout> {
    static AVAILABLE: LazyLock<Availability> =
        LazyLock::new(|| Availability::new(Row { version: [3, 3], ..Row::WIDEST }, |_| true));
    Layout::of_client(&AVAILABLE, format, kind)
}

fn layout(format: u32, kind: u32) -> Layout {
    of_client(format, kind).unwrap()
}

fn color_layouts(kinds: &[u32]) -> impl Strategy<Value = Layout> + use<> {
    let pairs = COLOR_FORMATS.iter().flat_map(|&format| kinds.iter().map(move |&kind| of_client(format, kind)));
    select(pairs.flatten().collect::<Vec<_>>())
}

fn stores() -> impl Strategy<Value = PixelStore> {
    (any::<[bool; 2]>(), [0..4u32, 0..4, 0..4], select(vec![1, 2, 4, 8])).prop_map(|(flags, skips, alignment)| {
        PixelStore {
            swap_bytes: flags[0],
            lsb_first: flags[1],
            row_length: 13,
            image_height: 9,
            skip_pixels: skips[0],
            skip_rows: skips[1],
            skip_images: skips[2],
            alignment,
        }
    })
}

fn convert_with(conversion: Conversion, bytes: &[u8], from: Layout, to: Layout) -> Vec<u8> {
    let size = [(bytes.len() / from.pixel_bytes()) as u32, 1, 1];
    let mut converted = Pixels::zeroed(to, size).unwrap();
    conversion.run(Pixels::tight(bytes, from, size), converted.view_mut());
    converted.bytes().to_vec()
}

fn convert(bytes: &[u8], from: Layout, to: Layout) -> Vec<u8> {
    convert_with(Conversion::default(), bytes, from, to)
}

/// Converts through the codecs of single pixels, as no shortcut does.
fn convert_slowly(bytes: &[u8], from: Layout, to: Layout, clamp: bool) -> Vec<Rgba> {
    let mut colors = vec![[0.0; 4]; bytes.len() / from.pixel_bytes()];
    let mut converted = vec![0; colors.len() * to.pixel_bytes()];
    if !colors.is_empty() {
        from.decode_colors(&bytes[..colors.len() * from.pixel_bytes()], &mut colors);
        colors.as_flattened_mut().iter_mut().filter(|_| clamp).for_each(|value| *value = value.clamp(0.0, 1.0));
        to.encode_colors(&colors, &mut converted);
    }
    colors_in(&converted, to)
}

fn colors_in(bytes: &[u8], layout: Layout) -> Vec<Rgba> {
    let mut colors = vec![[0.0; 4]; bytes.len() / layout.pixel_bytes()];
    if !colors.is_empty() {
        layout.decode_colors(bytes, &mut colors);
    }
    colors
}

fn color_of(word: impl bytemuck::Pod, from: Layout) -> Rgba {
    bytemuck::pod_read_unaligned(&convert(bytemuck::bytes_of(&word), from, Layout::RGBA32F))
}

fn through_blocks(compression: Compression, texels: &Pixels<Vec<u8>>) -> Pixels<Vec<u8>> {
    let mut blocks = vec![0; compression.image_bytes(texels.size()) as usize];
    let mut decoded = Pixels::zeroed(texels.layout(), texels.size()).unwrap();
    compression.encode(texels.view(), &mut blocks);
    compression.decode(&blocks, decoded.view_mut()).unwrap();
    decoded
}

const S3TC: [(Compression, texpresso::Format); 3] = [
    (Compression::Dxt1Alpha, texpresso::Format::Bc1),
    (Compression::Dxt3, texpresso::Format::Bc2),
    (Compression::Dxt5, texpresso::Format::Bc3),
];

fn largest_difference(a: &[u8], b: &[u8]) -> u8 {
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(21), cases: 2000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn unsigned_colors_survive_floats(layout in color_layouts(&EXACT_TYPES), bytes in vec(any::<u8>(), 48)) {
        prop_assert_eq!(convert(&convert(&bytes, layout, Layout::RGBA32F), Layout::RGBA32F, layout), bytes);
    }

    #[test]
    fn shortcuts_agree_with_the_general_path(
        from in prop_oneof![color_layouts(&EXACT_TYPES), color_layouts(&WORD_TYPES)],
        to in prop_oneof![color_layouts(&[gl::UNSIGNED_INT_8_8_8_8, gl::UNSIGNED_INT_8_8_8_8_REV]), color_layouts(&WORD_TYPES)],
        bytes in vec(any::<u8>(), 1..100),
        start in 0..2usize,
        clamp: bool,
    ) {
        let bytes = &bytes[start..];
        let expected = convert_slowly(bytes, from, to, clamp);
        let found = colors_in(&convert_with(Conversion { clamp, ..Default::default() }, bytes, from, to), to);
        // Moving a 32-bit integer keeps the bits that a float drops.
        let agree = |(found, expected): (&f32, &f32)| found == expected || (found - expected).abs() < 1e-7 || expected.is_nan();
        prop_assert!(found.as_flattened().iter().zip(expected.as_flattened()).all(agree), "{found:?}, not {expected:?}");
    }

    #[test]
    fn depth_and_stencil_survive_floats(words in vec(any::<u32>(), 8)) {
        let fixed = layout(gl::DEPTH_STENCIL, gl::UNSIGNED_INT_24_8);
        let float = layout(gl::DEPTH_STENCIL, gl::FLOAT_32_UNSIGNED_INT_24_8_REV);
        let bytes: &[u8] = bytemuck::cast_slice(&words);
        prop_assert_eq!(convert(&convert(bytes, fixed, float), float, fixed), bytes);
    }

    #[test]
    fn small_floats_encode_what_they_decode(word: u32, kind in select(vec![gl::UNSIGNED_INT_5_9_9_9_REV, gl::UNSIGNED_INT_10F_11F_11F_REV])) {
        let layout = layout(gl::RGB, kind);
        let color = color_of(word, layout);
        prop_assume!(!color.iter().any(|value| value.is_nan()));
        let again: u32 = bytemuck::pod_read_unaligned(&convert(bytemuck::bytes_of(&color), Layout::RGBA32F, layout));
        prop_assert_eq!(color_of(again, layout), color);
    }

    #[test]
    fn packing_then_unpacking_stays_within_the_span_and_loses_nothing(
        store in stores(),
        layout in prop_oneof![color_layouts(&EXACT_TYPES), Just(Layout::BITMAP)],
        size in [1..10u32, 1..6, 1..3],
        bytes in vec(any::<u8>(), 720),
    ) {
        let original = Pixels::tight(&bytes[..], layout, size).to_owned().unwrap();
        let placement = store.locate(layout, size).unwrap();
        let mut memory = vec![0; placement.span.len()];
        Conversion::default().run(original.view(), placement.over(&mut memory[..]));
        let unpacked = placement.over(&memory[..]).to_owned().unwrap();
        prop_assert_eq!(unpacked.bytes(), original.bytes());
    }

    #[test]
    fn channel_compression_stays_within_half_a_step(size in [1..10u32, 1..10, 1..3], bytes in vec(any::<u8>(), 324)) {
        let texels = Pixels::tight(&bytes[..], layout(gl::RG, gl::UNSIGNED_BYTE), size).to_owned().unwrap();
        let decoded = through_blocks(Compression::Channels { count: 2, signed: false }, &texels);
        prop_assert!(largest_difference(decoded.bytes(), texels.bytes()) <= 19);
    }

    #[test]
    fn s3tc_keeps_a_flat_color(size in [1..10u32, 1..10, 1..3], color: [u8; 4]) {
        let texels = Pixels::tight(color.repeat(162), Layout::RGBA8, size).to_owned().unwrap();
        let decoded = through_blocks(Compression::Dxt5, &texels);
        prop_assert!(largest_difference(decoded.bytes(), texels.bytes()) <= 4);
    }

    #[test]
    fn s3tc_decodes_as_another_decoder_does((ours, theirs) in select(&S3TC), bytes: [u8; 16]) {
        let block = &bytes[..ours.block_bytes()];
        let mut decoded = Pixels::zeroed(Layout::RGBA8, [4, 4, 1]).unwrap();
        ours.decode(block, decoded.view_mut()).unwrap();
        prop_assert!(largest_difference(decoded.bytes(), theirs.decompress_block(block).as_flattened()) <= 1);
    }

    #[test]
    fn s3tc_keeps_two_colors_and_holes(
        (compression, _) in select(&S3TC),
        colors: [[u8; 3]; 2],
        size in [1..10u32, 1..10, 1..3],
        picks in vec(0..3usize, 200),
    ) {
        let [first, second] = colors.map(|[red, green, blue]| [red, green, blue, 0xff]);
        let hole = if compression == Compression::Dxt1Alpha { [0; 4] } else { [first[0], first[1], first[2], 0] };
        let count = size.iter().product::<u32>() as usize;
        let texels: Vec<u8> = picks[..count].iter().flat_map(|&pick| [first, second, hole][pick]).collect();
        let decoded = through_blocks(compression, &Pixels::tight(texels.clone(), Layout::RGBA8, size));
        // Half a step of five bits, and a little for rounding.
        prop_assert!(largest_difference(decoded.bytes(), &texels) <= 6);
    }
}

#[test]
fn packed_types_order_their_fields_as_specified() {
    assert_eq!(color_of(0xf800u16, layout(gl::RGB, gl::UNSIGNED_SHORT_5_6_5)), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(color_of(0xc0u8, layout(gl::RGB, gl::UNSIGNED_BYTE_2_3_3_REV)), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(color_of(0x801fu16, layout(gl::BGRA, gl::UNSIGNED_SHORT_1_5_5_5_REV)), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(color_of(0x3c0u32, layout(gl::RGB, gl::UNSIGNED_INT_10F_11F_11F_REV)), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(color_of(16 << 27 | 256u32 << 9, layout(gl::RGB, gl::UNSIGNED_INT_5_9_9_9_REV)), [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(color_of([-128i8, 0, 127], layout(gl::RGB, gl::BYTE)), [-1.0, 0.0, 1.0, 1.0]);
}

#[test]
fn every_short_becomes_the_nearest_byte() {
    let shorts = Vec::from_iter(0..=u16::MAX);
    let [from, to] = [gl::UNSIGNED_SHORT, gl::UNSIGNED_BYTE].map(|kind| layout(gl::LUMINANCE, kind));
    let nearest = shorts.iter().map(|&short| (f64::from(short) / 257.0).round() as u8);
    assert!(convert(bytemuck::cast_slice(&shorts), from, to).into_iter().eq(nearest));
}

#[test]
fn mismatched_formats_and_types_get_their_errors() {
    let code = |format, kind| of_client(format, kind).unwrap_err().code;
    assert_eq!(code(gl::RGBA, gl::UNSIGNED_SHORT_5_6_5), Code::InvalidOperation);
    assert_eq!(code(gl::DEPTH_COMPONENT, gl::UNSIGNED_INT_24_8), Code::InvalidOperation);
    assert_eq!(code(gl::DEPTH_STENCIL, gl::UNSIGNED_INT), Code::InvalidEnum);
    assert_eq!(code(gl::RGB, gl::BITMAP), Code::InvalidEnum);
}

#[test]
fn the_span_ends_with_the_last_pixel_and_refuses_overflow() {
    let rgb = layout(gl::RGB, gl::UNSIGNED_BYTE);
    let store = PixelStore { skip_rows: 1, ..Default::default() };
    assert_eq!(store.locate(rgb, [3, 2, 1]).unwrap().span, 12..33);
    assert!(store.locate(Layout::RGBA32F, [i32::MAX as u32; 3]).is_none());
}

#[test]
fn color_indices_are_shifted_and_looked_up() {
    let modes = TransferModes { index_shift: 1, index_offset: 1, ..Default::default() };
    let mut maps = PixelMaps::default();
    maps.0[PixelMaps::INDEX_TO_COLOR] = vec![0.0, 0.2, 0.0, 1.0];
    let conversion = Conversion {
        transfer: Some(Transfer { modes: &modes, maps: &maps, passes_colors: false }),
        ..Default::default()
    };
    let colors = convert_with(conversion, &[0, 1], layout(gl::COLOR_INDEX, gl::UNSIGNED_BYTE), Layout::RGBA8);
    assert_eq!(colors, [51, 0, 0, 0, 255, 0, 0, 0]);
}

#[test]
fn halving_averages_squares_and_then_pairs() {
    let bytes = [0, 9, 4, 9, 8, 9, 12, 9, 100, 0, 100, 0, 200, 0, 200, 0];
    let halved = Pixels::tight(&bytes[..], layout(gl::RG, gl::UNSIGNED_BYTE), [2, 4, 1]).halve().unwrap();
    assert_eq!(halved.bytes(), [6, 9, 150, 0]);
    assert_eq!(halved.view().halve().unwrap().bytes(), [78, 5]);
}

#[test]
fn no_internal_format_is_listed_twice() {
    let names: std::collections::HashSet<_> = table::FORMATS.iter().map(|format| format.name).collect();
    assert_eq!(names.len(), table::FORMATS.len());
}

#[test]
fn one_of_the_widest_contexts_has_every_format() {
    let rows = [Row::WIDEST, Row::WIDEST_ES].map(|row| Availability::new(row, |_| true));
    let is_lacking = |format: &&InternalFormat| !rows.iter().any(|row| row.has_enum(format.comes_with));
    let lacking: Vec<_> = table::FORMATS.iter().filter(is_lacking).collect();
    assert!(lacking.is_empty(), "{lacking:x?}");
}
