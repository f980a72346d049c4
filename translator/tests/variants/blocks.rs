//! Uniform blocks and a fragment shader's own colours.

use super::*;

const BLOCK: &str = "#version 150 compatibility
    struct S { int i; vec2 v; mat2x3 m; };
    layout(std140, row_major) uniform B { float a; vec3 b; bool c; S s[3]; layout(column_major) mat3 d; uint e[2]; } x[2];";

/// What `expression` reads if each word of block n holds the float 1000 n plus its own number, and how many rows that takes.
fn read(expression: &str) -> (f32, u32) {
    let source = format!("{BLOCK} void main() {{ int one = int(gl_Vertex.x); gl_Position = vec4({expression}); }}");
    let program = program(&source, "");
    valid_variant(Some(&program), &Key::default());
    let mut interpreter =
        VertexInterpreter::new(program.stages[Stage::Vertex].as_deref(), &Key::default(), Wanted::Position);
    let mut rows = 0;
    interpreter.set_values(|block, out| {
        let words = block.values.iter().flat_map(|&value| {
            let Value::Buffer { block, start, len } = value else { panic!("{value:?}") };
            (4 * start..4 * (start + len)).map(move |word| ((1000 * block + word) as f32).to_bits())
        });
        out.as_flattened_mut().iter_mut().zip(words).for_each(|(out, word)| *out = word);
        rows += block.size;
    });
    (interpreter.run(&[[1.0; 4]; Slot::COUNT]).position[0], rows)
}

#[test]
fn members_lie_as_std140_says() {
    let program = program(&format!("{BLOCK} void main() {{}}"), "");
    let member = |name| program.uniforms[program.uniform_index(name).unwrap() as usize].member.unwrap();
    let offsets =
        ["B.a", "B.b", "B.c", "B.s[0].i", "B.s[0].v", "B.s[2].m", "B.d", "B.e[0]"].map(|name| member(name).offset);
    assert_eq!(offsets, [0, 16, 28, 32, 40, 176, 224, 272]);
    assert_eq!(
        (member("B.s[1].m").is_row_major, member("B.d").is_row_major, member("B.e").array_stride),
        (true, false, 16)
    );
    let blocks = Vec::from_iter(program.blocks.iter().map(|block| (block.name.as_str(), block.size)));
    assert_eq!(blocks, [("B[0]", 304), ("B[1]", 304)]);
}

#[test]
fn a_shader_asks_for_only_the_rows_that_it_can_reach() {
    assert_eq!(read("x[1].b.y"), (1005.0, 1));
    assert_eq!(read("x[0].s[one].v.y"), (27.0, 12));
    assert_eq!(read("x[0].s[2].m[one].z"), (53.0, 1));
    assert_eq!(read("x[1].s[one].m[one][one] - x[1].s[one].v.x"), (7.0, 12));
    assert_eq!(read("x[0].d[one].z"), (62.0, 3));
    assert_eq!(read("float(x[0].e[one] == 0x42900000u && x[0].c)"), (1.0, 3));
}

#[test]
fn stages_must_agree_on_a_block() {
    let source = |block: &str| format!("#version 140\n{block} void main() {{}}");
    let log = |other| try_link(&[&source("uniform B { mat2 m; };")], &[&source(other)], &[]).err().unwrap_or_default();
    assert_eq!(log("uniform B { mat2 m; };"), "");
    assert!(log("layout(row_major) uniform B { mat2 m; };").contains("different members or layouts"));
    assert!(log("uniform C { mat2 m; };").contains("not in that block"));
    assert!(log("uniform C { vec4 big[4097]; };").contains("the limit is 65536"));
}

#[test]
fn colours_get_places_and_suit_their_buffers() {
    let fragment = "#version 330
        layout(location = 1) out ivec2 a; out vec3 b[2]; out float c; layout(location = 0, index = 1) out vec4 d;
        void main() { a = ivec2(1); b[1] = vec3(1); c = 1.0; d = vec4(1); }";
    let program = program("", fragment);
    let places =
        ["a", "b[1]", "c", "d"].map(|name| program.color_place(name).map(|it| (it.location, it.index)).unwrap());
    assert_eq!(places, [(1, 0), (3, 0), (0, 0), (0, 1)]);
    for (integer_draw_buffers, written) in
        [([0b10, 0], 0b1111), ([0, 0b10], 0b1111), ([0, 0], 0b1101), ([0b11, 0], 0b1110)]
    {
        let raster = RasterKey { extra_draw_buffers: 3, integer_draw_buffers, ..RasterKey::default() };
        assert_eq!(valid_variant(Some(&program), &Key { raster, ..Key::default() }).layout.written_colors, written);
    }
    let overlapping = fragment.replace("out float c", "layout(location = 1) out float c");
    assert!(try_link(&[], &[&overlapping], &[]).unwrap_err().contains("overlaps"));
}
