//! Computes the values that shaders read from records, and knows which state each comes from.

use glam::{Mat3A, Mat4, Vec3, Vec4, Vec4Swizzles};
use translator::{
    Block, BlockKind, Blocks, LightField, LightTerm, MaterialField, MatrixForm, MatrixName, PerHalf, SamplerField,
    Stage, Value, Vec4Bits,
};

use crate::objects::{DrawTarget, Readers};
use crate::state::{Dirty, Light, State};

/// The blocks of a variant that are not empty.
pub struct Plan {
    pub blocks: Vec<PlannedBlock>,
    /// All their sources together.
    pub sources: Dirty,
    /// The room that they may need together.
    pub size: usize,
}

pub struct PlannedBlock {
    /// The first stage of its half.
    pub stage: Stage,
    /// Its place among the half's four indices.
    pub place: usize,
    pub sources: Dirty,
    /// The kind of uniforms that it holds.
    pub reader: Readers,
    pub block: Block,
}

impl Plan {
    /// `programmable` says which halves are not fixed function. Each block may need `padding` to align it.
    pub fn new(halves: PerHalf<Blocks>, programmable: PerHalf<bool>, padding: usize) -> Self {
        let mut blocks = Vec::new();
        for (half, half_blocks) in halves {
            let stage = half.first_stage();
            for (place, block) in half_blocks.into_iter().enumerate().filter(|(_, block)| block.size > 0) {
                let reader = match stage {
                    _ if place == BlockKind::Arrays as usize => Readers::UNIFORM_ARRAYS,
                    Stage::Fragment => Readers::FRAGMENT_UNIFORMS,
                    _ => Readers::UNIFORMS,
                };
                let mut sources: Dirty = block.values.iter().map(|&value| sources(value, reader.into())).collect();
                // Fixed function applies colour material itself. A program sees it through the material.
                if programmable[stage] && sources.contains(Dirty::MATERIAL) {
                    sources |= Dirty::CURRENT;
                }
                blocks.push(PlannedBlock { stage, place, sources, reader, block });
            }
        }
        Self {
            sources: blocks.iter().map(|planned| planned.sources).collect(),
            size: blocks.iter().map(|planned| planned.block.size as usize + padding).sum(),
            blocks,
        }
    }
}

fn sources(value: Value, uniforms: Dirty) -> Dirty {
    // Whether colours are clamped depends on these.
    let clamping = Dirty::ALPHA_TEST | Dirty::FRAMEBUFFER;
    match value {
        Value::Matrix(name, _) | Value::MatrixColumn(name, ..) => match name {
            MatrixName::ModelView => Dirty::MODELVIEW,
            MatrixName::Projection => Dirty::PROJECTION,
            MatrixName::ModelViewProjection => Dirty::MODELVIEW | Dirty::PROJECTION,
            MatrixName::Texture(_) => Dirty::TEXTURE_MATRIX,
            MatrixName::Program(_) => Dirty::PROGRAM_MATRIX,
        },
        Value::NormalMatrix | Value::NormalScale => Dirty::MODELVIEW,
        Value::Current(_) | Value::Saturated(_) => Dirty::CURRENT,
        Value::Light(..) | Value::LightModelAmbient => Dirty::LIGHTING,
        // While no program is in use, a change that fixed function cannot see dirties nothing.
        Value::Material(..) | Value::LightProduct(..) | Value::SceneColor(_) => {
            Dirty::LIGHTING | Dirty::MATERIAL | Dirty::PROGRAM
        }
        Value::ClipPlane(_) => Dirty::TRANSFORM,
        Value::ClipSpacePlane(_) => Dirty::TRANSFORM | Dirty::PROJECTION,
        Value::EyePlane(..) | Value::ObjectPlane(..) => Dirty::TEX_GEN,
        Value::FogColor => Dirty::FOG | clamping,
        Value::FogIndex | Value::FogParameters | Value::FogFactors => Dirty::FOG,
        Value::IndexMask => Dirty::BLEND,
        Value::PointSize | Value::PointAttenuation => Dirty::POINT,
        Value::DepthRange | Value::Viewport => Dirty::VIEWPORT,
        Value::EnvColor(_) => Dirty::ENV_COLOR | clamping,
        Value::BumpMatrix(_) => Dirty::ENV_COLOR,
        Value::AlphaReference => clamping,
        Value::PolygonStipple => Dirty::POLYGON,
        Value::PrimitiveNumbering => Numbering::SOURCE,
        Value::PolygonOffset => Dirty::POLYGON | Dirty::FRAMEBUFFER,
        Value::FramebufferHeight => Dirty::FRAMEBUFFER,
        Value::Line => Dirty::LINE,
        Value::Sampler(..) => Dirty::TEXTURES,
        Value::Uniforms { .. } | Value::Buffer { .. } => uniforms | Dirty::PROGRAM,
        Value::Env { .. } | Value::Local { .. } => Dirty::PARAMETERS | Dirty::PROGRAM,
        Value::Constant(_) => Dirty::empty(),
    }
}

/// See [`Value::PrimitiveNumbering`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Numbering {
    pub first: u32,
    pub shift: u32,
}

impl Numbering {
    /// It is no state, so it borrows the bit of some that seldom reaches a record.
    pub const SOURCE: Dirty = Dirty::POLYGON;
}

/// Everything that values are computed from.
pub struct Values<'a> {
    pub state: &'a State,
    pub target: &'a DrawTarget,
    pub numbering: Numbering,
    /// A property of the texture at a binding.
    pub sampler: &'a dyn Fn(usize, SamplerField) -> [f32; 4],
}

impl Values<'_> {
    /// Fills `out`, which has the block's size and may be memory that is slow to read.
    #[inline]
    pub fn write(&self, (stage, reader): (Stage, Readers), block: &Block, mut out: &mut [Vec4Bits]) {
        let programs = self.state.programs();
        for &value in &block.values {
            let (here, rest) = std::mem::take(&mut out).split_at_mut(value.size() as usize);
            out = rest;
            match value {
                Value::Matrix(name, form) => {
                    here.copy_from_slice(&bytemuck::cast::<_, [Vec4Bits; 4]>(self.matrix(name, form)))
                }
                Value::MatrixColumn(name, form, column) => {
                    here[0] = bytemuck::cast(self.matrix(name, form).col(column.into()))
                }
                Value::NormalMatrix => here.copy_from_slice(&self.normal_matrix().map(bytemuck::cast)),
                Value::PolygonStipple => here.copy_from_slice(self.state.polygon_stipple().0.as_chunks().0),
                Value::PrimitiveNumbering => here[0] = [self.numbering.first, self.numbering.shift, 0, 0],
                Value::Uniforms { start, .. } => programs.read_uniforms(start as usize, here),
                Value::Buffer { block, start, .. } => {
                    self.state.read_uniform_buffer(
                        reader,
                        programs.block_binding(block as usize),
                        start as usize,
                        here,
                    );
                }
                Value::Env { start, .. } => programs.read_environment(stage, start as usize, here),
                Value::Local { start, .. } => programs.read_locals(stage, start as usize, here),
                _ => here[0] = bytemuck::cast(self.vector(value)),
            }
        }
    }

    #[inline]
    fn matrix(&self, name: MatrixName, form: MatrixForm) -> Mat4 {
        let matrix = self.state.matrices().get(name);
        match form {
            MatrixForm::Plain => matrix,
            MatrixForm::Transpose => matrix.transpose(),
            MatrixForm::Inverse => inverse(matrix),
            MatrixForm::InverseTranspose => inverse(matrix).transpose(),
        }
    }

    #[inline]
    fn normal_matrix(&self) -> [Vec4; 3] {
        let modelview = self.state.modelview();
        // Only in a projective matrix does the last column affect this part of the inverse.
        if modelview.row(3) != Vec4::W && modelview.determinant() != 0.0 {
            let inverse = modelview.inverse();
            return [0, 1, 2].map(|row| inverse.row(row).with_w(0.0));
        }
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_mat4(modelview);
        let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
        // Programs flatten objects with a zero scale, and still light them.
        let scale = Some(x.dot(cofactors[0]).recip()).filter(|scale| scale.is_finite()).unwrap_or(1.0);
        cofactors.map(|column| (column * scale).extend(0.0))
    }

    fn vector(&self, value: Value) -> Vec4 {
        let state = self.state;
        let (lighting, fog, point) = (state.lighting(), state.fog(), state.point());
        match value {
            Value::NormalScale => {
                Vec4::X * Some(self.normal_matrix()[2].length_recip()).filter(|scale| scale.is_finite()).unwrap_or(1.0)
            }
            Value::Current(slot) => state.current().attributes[slot.index()].into(),
            Value::Saturated(slot) => self.vector(Value::Current(slot)).max(Vec4::ZERO).min(Vec4::ONE),
            Value::Light(index, field) => light_field(&lighting.lights[usize::from(index)], field),
            Value::Material(face, field) => state.material(face as usize).field(field),
            Value::LightProduct(index, face, term) => {
                let color = state.material(face as usize).color(term);
                (lighting.lights[usize::from(index)].colors[term as usize] * color).with_w(color.w)
            }
            Value::LightModelAmbient => lighting.model_ambient,
            Value::SceneColor(face) => {
                let material = state.material(face as usize);
                let color = material.field(MaterialField::Emission)
                    + material.color(LightTerm::Ambient) * lighting.model_ambient;
                color.with_w(material.color(LightTerm::Diffuse).w)
            }
            Value::ClipPlane(index) => state.transform().clip_planes[usize::from(index)],
            Value::ClipSpacePlane(index) => {
                self.matrix(MatrixName::Projection, MatrixForm::InverseTranspose) * self.vector(Value::ClipPlane(index))
            }
            Value::EyePlane(unit, axis) => state.tex_gen()[usize::from(unit)].eye_planes[usize::from(axis)],
            Value::ObjectPlane(unit, axis) => state.tex_gen()[usize::from(unit)].object_planes[usize::from(axis)],
            Value::FogColor => self.clamped(fog.color),
            Value::FogIndex => Vec4::X * fog.index,
            Value::IndexMask => Vec4::X * f32::from(state.blend().index_mask as u8),
            Value::FogParameters => {
                Vec4::new(fog.density, fog.start, fog.end, (fog.end - fog.start).recip().min(f32::MAX))
            }
            Value::FogFactors => Value::fog_factors(fog.density, fog.start, fog.end).into(),
            Value::PointSize => Vec4::new(point.size, point.min_size, point.max_size, point.fade_threshold),
            Value::PointAttenuation => point.attenuation.extend(1.0),
            Value::DepthRange => {
                let [near, far] = state.viewport().depth.map(|z| z as f32);
                Vec4::new(near, far, far - near, 1.0)
            }
            Value::EnvColor(unit) => self.clamped(state.env_colors()[usize::from(unit)]),
            Value::BumpMatrix(unit) => state.bump_matrices()[usize::from(unit)].to_cols_array().into(),
            Value::AlphaReference => self.clamped(Vec4::X * state.alpha().reference),
            Value::Viewport => {
                let rect = state.viewport().rect;
                let (width, height) = (rect.width as f32 / 2.0, rect.height as f32 / 2.0);
                Vec4::new(width, height, rect.x as f32 + width, rect.y as f32 + height)
            }
            Value::FramebufferHeight => Vec4::X * self.target.size[1] as f32,
            Value::PolygonOffset => {
                // Two steps of the buffer, as on the device. Depths pass through floats, which have 24 bits near 1.
                let resolution = 2.0 * 0.5f32.powi(self.target.depth_bits.min(24).into());
                let (polygon, limit) = (state.polygon(), |clamp: f32, none| if clamp == 0.0 { none } else { clamp });
                let [least, greatest] =
                    [limit(polygon.offset_clamp.min(0.0), f32::MIN), limit(polygon.offset_clamp.max(0.0), f32::MAX)];
                Vec4::new(polygon.offset_factor, polygon.offset_units * resolution, least, greatest)
            }
            Value::Line => {
                let line = state.line();
                Vec4::new(line.width, line.stipple.factor.into(), line.stipple.pattern.into(), 0.0)
            }
            Value::Sampler(binding, field) => (self.sampler)(binding.into(), field).into(),
            Value::Constant(bits) => bytemuck::cast(bits),
            Value::Matrix(..)
            | Value::MatrixColumn(..)
            | Value::NormalMatrix
            | Value::PolygonStipple
            | Value::PrimitiveNumbering
            | Value::Uniforms { .. }
            | Value::Buffer { .. }
            | Value::Env { .. }
            | Value::Local { .. } => unreachable!("`write` handles matrices, and the values that are not one vector"),
        }
    }

    fn clamped(&self, color: Vec4) -> Vec4 {
        let clamps = self.state.alpha().clamp_fragment_color.applies(self.target.float_color);
        if clamps { color.clamp(Vec4::ZERO, Vec4::ONE) } else { color }
    }
}

fn light_field(light: &Light, field: LightField) -> Vec4 {
    let direction = || light.position.xyz().normalize_or_zero();
    let cutoff = || light.spot_cutoff.to_radians().cos();
    match field {
        LightField::Color(term) => light.colors[term as usize],
        LightField::Position => light.position,
        LightField::Direction => direction().extend(0.0),
        LightField::HalfVector => (direction() + Vec3::Z).normalize_or_zero().extend(1.0),
        LightField::SpotDirection => light.spot_direction.extend(cutoff()),
        LightField::UnitSpotDirection => light.spot_direction.normalize_or_zero().extend(cutoff()),
        LightField::SpotCutoff => Vec4::X * light.spot_cutoff,
        LightField::Attenuation => light.attenuation.extend(light.spot_exponent),
    }
}

/// The inverse, or the identity where there is none: GL leaves that undefined, but it must not poison a frame.
pub fn inverse(matrix: Mat4) -> Mat4 {
    Some(matrix.inverse()).filter(Mat4::is_finite).unwrap_or_default()
}
