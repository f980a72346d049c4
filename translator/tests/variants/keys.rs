//! Whatever the key, a variant is valid.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRng};

use super::*;

const VERTEX: &str = "
    #extension GL_ARB_draw_instanced : enable
    attribute mat2 basis;
    uniform sampler2D height;
    uniform int lights;
    uniform struct Bone { mat4 matrix; bool fixedInPlace; } bones[24];
    centroid varying vec3 normal;
    varying float weights[3];
    void main() {
        Bone bone = bones[gl_InstanceIDARB];
        gl_Position = bone.fixedInPlace ? ftransform() : gl_ProjectionMatrix * bone.matrix * gl_Vertex;
        gl_ClipVertex = gl_Vertex + texture2D(height, basis * gl_MultiTexCoord1.st);
        for (int i = 0; i < lights; i++) {
            gl_FrontColor += gl_LightSource[i].diffuse * gl_TextureMatrix[i][i][i];
            weights[i] = gl_LightSource[i].spotExponent;
        }
        gl_BackColor = gl_Color;
        gl_PointSize = gl_Point.size;
        gl_TexCoord[2] = gl_MultiTexCoord2;
        normal = gl_NormalMatrix * gl_Normal;
    }";

const FRAGMENT: &str = "
    #extension GL_ARB_shader_texture_lod : enable
    #extension GL_EXT_texture_array : enable
    uniform sampler1DShadow line;
    uniform sampler2DRect rectangle;
    uniform sampler2DArrayShadow layers;
    uniform samplerCube skies[2];
    uniform int sky;
    centroid varying vec3 normal;
    varying float weights[3];
    const bool odd[3] = bool[](false, true, false);
    void main() {
        while (weights[sky] < gl_FragCoord.x) if (odd[sky]) discard;
        gl_FragData[sky] = gl_Color * shadow1DLod(line, normal, 1.5) + shadow1D(line, normal, 1.0);
        gl_FragData[1] = texture2DRectGradARB(rectangle, gl_PointCoord, dFdx(normal.xy), dFdy(normal.xy));
        gl_FragData[2] = textureCube(skies[sky], normal) * shadow2DArray(layers, gl_TexCoord[2]);
        if (gl_FrontFacing) gl_FragDepth = 1.0 / 0.0;
    }";

const THREE_STAGES: [&str; 3] = [
    "#version 150 compatibility
    out Corner { vec3 normal; flat ivec2 tag; float weights[2]; } corner;
    uniform sampler2D height;
    void main() {
        gl_Position = ftransform() + texture(height, gl_MultiTexCoord0.st);
        gl_ClipDistance[1] = gl_Vertex.x;
        gl_FrontColor = gl_Color;
        corner.normal = gl_Normal;
        corner.tag = ivec2(gl_VertexID, 7);
        corner.weights[1] = gl_FogCoord;
    }",
    "#version 150 compatibility
    layout(triangles_adjacency) in;
    layout(triangle_strip, max_vertices = 8) out;
    in Corner { vec3 normal; flat ivec2 tag; float weights[2]; } corners[];
    uniform sampler2D height;
    uniform int count;
    noperspective centroid out vec3 normal;
    flat out uint tag;
    void main() {
        for (int i = 0; i < count; i++) {
            gl_Position = gl_ProjectionMatrix * gl_in[i].gl_Position + texture(height, corners[i].normal.xy);
            gl_ClipDistance[1] = gl_in[i].gl_ClipDistance[1];
            gl_FrontColor = gl_BackColor = gl_in[0].gl_FrontColor;
            gl_TexCoord[1] = vec4(corners[5].weights[i]);
            gl_PointSize = 2.0;
            gl_Layer = gl_PrimitiveID = gl_PrimitiveIDIn;
            normal = corners[i].normal;
            tag = uint(corners[i].tag.x + corners[i].tag.y);
            EmitVertex();
            if (tag == 3u) { EndPrimitive(); EmitVertex(); }
        }
    }",
    "#version 150 compatibility
    noperspective centroid in vec3 normal;
    flat in uint tag;
    uniform vec4 tint;
    void main() { gl_FragColor = tint * gl_Color + vec4(normal, tag) * gl_ClipDistance[1] * gl_PrimitiveID; }",
];

struct Dice(TestRng);

impl Dice {
    fn byte(&mut self) -> u8 {
        self.0.next_u32() as u8
    }

    fn flag(&mut self) -> bool {
        self.byte() & 1 == 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.byte()) % choices.len()]
    }

    fn vertex(&mut self) -> FixedVertexKey {
        use {ColorMaterial::*, FogSource::*, TexGen::*};
        let materials = [ColorMaterial::Off, Emission, Ambient, Diffuse, Specular, AmbientAndDiffuse];
        let [lights, positional, spot, attenuated, texture_matrices] = [(); 5].map(|()| self.byte());
        let [enabled, local_viewer, separate_specular, matte, point_attenuation] = [(); 5].map(|()| self.flag());
        let color_material = [(); 2].map(|()| self.pick(&materials));
        let modes = [TexGen::Off, ObjectLinear, EyeLinear, SphereMap, ReflectionMap, NormalMap];
        FixedVertexKey {
            lighting: LightingKey {
                enabled,
                lights,
                positional,
                spot,
                attenuated,
                color_material,
                material_inputs: MaterialSlots::new(u32::from(self.byte()) << 19),
                local_viewer,
                separate_specular,
                matte,
            },
            normals: self.pick(&[Normals::Unchanged, Normals::Rescale, Normals::Normalize]),
            tex_gen: [[(); 4]; 8].map(|unit| unit.map(|()| self.pick(&modes))),
            texture_matrices,
            fog_source: self.pick(&[EyePlaneAbsolute, EyePlane, EyeRadial, Coordinate]),
            point_attenuation,
        }
    }

    fn combiner(&mut self) -> Combiner {
        use {CombineOp::*, CombineOperand::*, CombineSource::*};
        let core = self.pick(&[Replace, Modulate, Add, AddSigned, Interpolate, Subtract, Dot3Rgb, Dot3Rgba]);
        let extended = self.pick(&[ModulateAdd, ModulateSignedAdd, ModulateSubtract, AddProducts, AddProductsSigned]);
        Combiner {
            op: self.pick(&[core, extended]),
            sources: [(); 4]
                .map(|()| self.pick(&[Previous, Previous, Primary, Constant, Zero, One, Texture, Texture1])),
            operands: [(); 4].map(|()| self.pick(&[Color, OneMinusColor, Alpha, OneMinusAlpha])),
            shift: self.byte() % 3,
        }
    }

    fn fragment(&mut self) -> FixedFragmentKey {
        use TextureTarget::*;
        let units = [(); 8].map(|()| UnitKey {
            enabled: self.flag(),
            target: self.pick(&[D1, D2, D3, Cube, Rectangle, D1Array, D2Array]),
            rgb: self.combiner(),
            alpha: self.combiner(),
        });
        let fog = self.pick(&[FogMode::Off, FogMode::Linear, FogMode::Exp, FogMode::Exp2]);
        FixedFragmentKey { units, color_sum: self.flag(), fog }
    }

    fn raster(&mut self) -> RasterKey {
        use AlphaTest::*;
        let [enabled, program_size, lower_left_origin, smooth, fade, aliased] = [(); 6].map(|()| self.flag());
        RasterKey {
            broadcast: self.flag(),
            is_indexed: self.byte() < 32,
            clip_planes: self.byte(),
            depth: self.pick(&[ClipDepth::Signed, ClipDepth::Converted, ClipDepth::Unsigned]),
            flips_y: self.flag(),
            is_layered: self.flag(),
            clip_by_discard: self.flag(),
            clip_depth_by_distance: self.flag(),
            instance_is_input: self.flag(),
            flat_shading: self.flag(),
            two_sided: self.flag(),
            unclamped_vertex_color: self.flag(),
            unclamped_fragment_color: self.flag(),
            float_target: self.flag(),
            alpha_test: self.pick(&[Always, Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual]),
            polygon_stipple: self.flag(),
            extra_draw_buffers: self.byte() % 8,
            integer_draw_buffers: [(); 2].map(|()| self.byte() & self.byte() & self.byte()),
            absent_draw_buffers: self.byte() & self.byte(),
            logic_op: if self.flag() { RasterKey::combining(self.byte() % 16) } else { 0 },
            alpha_to_one: self.flag(),
            coverage_samples: self.pick(&[0, 4, 32]),
            clamp_depth: self.flag(),
            offset_depth: self.flag(),
            points: PointKey {
                enabled,
                program_size,
                coord_replace: self.byte(),
                lower_left_origin,
                smooth,
                fade,
                aliased,
            },
        }
    }

    fn sampler(&mut self) -> SamplerKey {
        use ShaderWrap::*;
        let channels = [DepthChannel::Result, DepthChannel::Zero, DepthChannel::One, DepthChannel::Result];
        SamplerKey {
            compare: self.pick(&[0, SamplerKey::comparing(channels)]),
            wrap: [(); 3].map(|()| self.pick(&[Off, Clamp, ClampToBorder, ClampToEdge, Repeat, MirroredRepeat])),
            border: self.pick(&[Border::Sampler, Border::Color, Border::Texels, Border::Faces]),
            filters: Filters::from_bits_truncate(self.byte()),
        }
    }

    fn key(&mut self) -> Key {
        let shape = self.pick(&[
            PieceShape::Point,
            PieceShape::Line,
            PieceShape::PointQuad,
            PieceShape::LineQuad,
            PieceShape::Triangle,
        ]);
        let shape = self.pick(&[PieceShape::Off, shape, shape]);
        let [polygon, clockwise_front, clipped, within_depth, offset, line_stipple, line_smooth] =
            [(); 7].map(|()| self.flag());
        let samplers = PerStage::from_fn(|_| [(); 16].map(|()| self.sampler()));
        let pixels = self.pick(&[PixelSource::Bitmap, PixelSource::Color, PixelSource::Depth]);
        Key {
            constant_inputs: self.0.next_u32() & self.0.next_u32(),
            plain_inputs: self.0.next_u32(),
            vertex: self.vertex(),
            fragment: self.fragment(),
            raster: self.raster(),
            samplers,
            piece: PieceKey {
                shape,
                polygon,
                clockwise_front,
                clipped,
                within_depth,
                offset,
                line_stipple,
                line_smooth,
            },
            pixels: if shape == PieceShape::Off && self.flag() { pixels } else { PixelSource::Off },
            capture: Capture::Off,
            per_vertex_records: false,
            gl_clip_space: self.flag(),
            shared_blocks: self.byte() & 0xf,
            record_limits: self
                .pick(&[(0, 0), (8, 1024), (16, 4096), (16, 8)].map(|(pushed, bound)| RecordLimits { pushed, bound })),
            slow_fragment_records: self.flag(),
        }
    }
}

/// Per-vertex records change the code alone.
fn check(program: Option<&Program>, key: Key) {
    let [pushed, merged] = [false, key.piece.shape == PieceShape::Off].map(|per_vertex_records| {
        let variant = valid_variant(program, &Key { per_vertex_records, ..key });
        (variant.inputs, variant.samplers, variant.blocks, variant.hoists_uniforms)
    });
    assert_eq!(pushed, merged);
}

#[test]
fn fog_and_the_alpha_test_can_do_without_fragment_records() {
    let mut key = Key::default();
    (key.fragment.fog, key.raster.alpha_test) = (FogMode::Linear, AlphaTest::Greater);
    let reads_records = |slow_fragment_records| {
        valid_variant(None, &Key { slow_fragment_records, ..key }).blocks[Stage::Fragment]
            .iter()
            .any(|block| block.size > 0)
    };
    assert_eq!([false, true].map(reads_records), [true, false]);
}

fn keys() -> impl Strategy<Value = Key> {
    Just(()).prop_perturb(|(), rng| Dice(rng).key())
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn fixed_function_is_valid(key in keys()) {
        check(None, key);
    }

    #[test]
    fn programs_are_valid_with_and_without_each_stage(key in keys(), which in 0..3usize) {
        static PROGRAMS: LazyLock<[Program; 3]> =
            LazyLock::new(|| [program(VERTEX, FRAGMENT), program(VERTEX, ""), program("", FRAGMENT)]);
        check(Some(&PROGRAMS[which]), key);
    }

    #[test]
    fn geometry_stages_are_valid_before_a_shader_and_before_fixed_function(key in keys(), which in 0..2usize) {
        static PROGRAMS: LazyLock<[Program; 2]> = LazyLock::new(|| {
            [2, 3].map(|count| link_units(Stage::ALL.into_iter().zip(THREE_STAGES).take(count), &[]).unwrap())
        });
        // Pieces and pixel rectangles are never drawn with a geometry stage.
        let key = Key { piece: PieceKey::default(), pixels: PixelSource::Off, ..key };
        prop_assert_eq!(valid_variant(Some(&PROGRAMS[which]), &key).layout.emits, Some(Primitive::Triangle));
    }
}
