//! Current attributes that come as four components in one word.

use translator::Slot;

use super::immediate::{multi_tex_coord, vertex_attrib};
use crate::commands::prelude::*;
use crate::draw::unpack_word;

gl_enum!(enum Packing, "packed type" { Signed = INT_2_10_10_10_REV, Unsigned = UNSIGNED_INT_2_10_10_10_REV });

impl Packing {
    /// The first `N` components, with the rest from (0, 0, 0, 1).
    fn unpack<const N: usize>(self, cx: &Context, [word]: [u32; 1], is_normalized: bool) -> [f32; 4] {
        let all = unpack_word(word, self == Self::Signed, is_normalized, cx.api.signed_words_lack_zero());
        vec4::<f32, N>(std::array::from_fn(|index| all[index]))
    }
}

#[command("glVertexP{2,3,4}ui{,v}", anywhere, captures)]
fn vertex<const N: usize>(cx: &mut Context, packing: Packing, word: [u32; 1]) {
    cx.attribute(Slot::POSITION, packing.unpack::<N>(cx, word, false));
}

#[command("glNormalP3ui{,v}", anywhere, captures)]
fn normal(cx: &mut Context, packing: Packing, word: [u32; 1]) {
    cx.attribute(Slot::NORMAL, packing.unpack::<3>(cx, word, true));
}

#[command("glColorP{3,4}ui{,v}", anywhere, captures)]
fn color<const N: usize>(cx: &mut Context, packing: Packing, word: [u32; 1]) {
    cx.attribute(Slot::COLOR, packing.unpack::<N>(cx, word, true));
}

#[command("glSecondaryColorP3ui{,v}", anywhere, captures)]
fn secondary_color(cx: &mut Context, packing: Packing, word: [u32; 1]) {
    cx.attribute(Slot::SECONDARY_COLOR, packing.unpack::<3>(cx, word, true));
}

#[command("glTexCoordP{1,2,3,4}ui{,v}", anywhere, captures)]
fn tex_coord<const N: usize>(cx: &mut Context, packing: Packing, word: [u32; 1]) {
    cx.attribute(Slot::tex_coord(0), packing.unpack::<N>(cx, word, false));
}

#[command("glMultiTexCoordP{1,2,3,4}ui{,v}", anywhere, captures)]
fn unit_tex_coord<const N: usize>(cx: &mut Context, unit: u32, packing: Packing, word: [u32; 1]) -> Result {
    multi_tex_coord(cx, unit, packing.unpack::<N>(cx, word, false))
}

#[command("glVertexAttribP{1,2,3,4}ui{,v}", anywhere, captures)]
fn attribute<const N: usize>(
    cx: &mut Context,
    index: u32,
    packing: Packing,
    normalized: bool,
    word: [u32; 1],
) -> Result {
    vertex_attrib(cx, index, packing.unpack::<N>(cx, word, normalized))
}
