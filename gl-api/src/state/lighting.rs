//! Lights and materials.

use glam::{Vec3, Vec4};
use translator::limits::LIGHTS;
use translator::{ColorMaterial, Face, LightTerm, MaterialField, Slot};

use super::{Dirty, State, Switch};
use crate::boundary::{gl_enum, gl_names};

/// The greatest shininess and spot exponent.
pub const MAX_EXPONENT: f32 = 128.0;

gl_enum!(pub enum Faces, "face" { Front = FRONT, Back = BACK, Both = FRONT_AND_BACK });

impl Faces {
    /// Indices into arrays that hold the front and then the back.
    pub fn indices(self) -> std::ops::Range<usize> {
        match self {
            Self::Front => 0..1,
            Self::Back => 1..2,
            Self::Both => 0..2,
        }
    }
}

gl_enum!(pub enum ShadeModel, "shade model" { Flat = FLAT, Smooth = SMOOTH });
gl_enum!(pub enum ColorControl, "colour control" { Single = SINGLE_COLOR, Separate = SEPARATE_SPECULAR_COLOR });
gl_enum!(pub enum Provoking, "provoking vertex" { First = FIRST_VERTEX_CONVENTION, Last = LAST_VERTEX_CONVENTION });
gl_enum!(pub enum Clamping, "clamping mode" { Never = FALSE, Always = TRUE, FixedOnly = FIXED_ONLY });

gl_names!(ColorMaterial, "material colour" {
    Emission = EMISSION,
    Ambient = AMBIENT,
    Diffuse = DIFFUSE,
    Specular = SPECULAR,
    AmbientAndDiffuse = AMBIENT_AND_DIFFUSE,
} unnamed Off);

impl Clamping {
    pub fn applies(self, float_target: bool) -> bool {
        self == Self::Always || (self == Self::FixedOnly && !float_target)
    }
}

const BLACK: Vec4 = Vec4::W;
const DIM_GREY: Vec4 = Vec4::new(0.2, 0.2, 0.2, 1.0);

/// A light, in eye space.
#[derive(Clone, Copy, PartialEq)]
pub struct Light {
    /// Indexed by [`LightTerm`].
    pub colors: [Vec4; 3],
    pub position: Vec4,
    pub spot_direction: Vec3,
    pub spot_exponent: f32,
    pub spot_cutoff: f32,
    /// Constant, linear and quadratic.
    pub attenuation: Vec3,
}

#[derive(Clone)]
pub struct Lighting {
    pub lights: [Light; LIGHTS],
    pub model_ambient: Vec4,
    pub local_viewer: bool,
    pub two_side: bool,
    pub color_control: ColorControl,
    pub color_material_faces: Faces,
    pub color_material: ColorMaterial,
    pub shade_model: ShadeModel,
    pub provoking: Provoking,
    pub clamp_vertex_color: Clamping,
}

impl Default for Lighting {
    fn default() -> Self {
        let light = |index| {
            let color = if index == 0 { Vec4::ONE } else { BLACK };
            Light {
                colors: [BLACK, color, color],
                position: Vec4::Z,
                spot_direction: Vec3::NEG_Z,
                spot_exponent: 0.0,
                spot_cutoff: 180.0,
                attenuation: Vec3::X,
            }
        };
        Self {
            lights: std::array::from_fn(light),
            model_ambient: DIM_GREY,
            local_viewer: false,
            two_side: false,
            color_control: ColorControl::Single,
            color_material_faces: Faces::Both,
            color_material: ColorMaterial::AmbientAndDiffuse,
            shade_model: ShadeModel::Smooth,
            provoking: Provoking::Last,
            clamp_vertex_color: Clamping::Always,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    /// By [`MaterialField::index`].
    fields: [Vec4; MaterialField::COUNT],
}

impl Default for Material {
    fn default() -> Self {
        let fields = [DIM_GREY, Vec4::new(0.8, 0.8, 0.8, 1.0), BLACK, BLACK, Vec4::W, Vec4::new(0.0, 1.0, 1.0, 1.0)];
        Self { fields }
    }
}

impl Material {
    pub fn color(&self, term: LightTerm) -> Vec4 {
        self.field(MaterialField::Color(term))
    }

    #[inline]
    pub fn field(&self, field: MaterialField) -> Vec4 {
        self.fields[field.index()]
    }

    fn set_color(&mut self, property: ColorMaterial, color: Vec4) {
        let [ambient, diffuse, specular, emission, ..] = &mut self.fields;
        match property {
            ColorMaterial::Off => {}
            ColorMaterial::Emission => *emission = color,
            ColorMaterial::Ambient => *ambient = color,
            ColorMaterial::Diffuse => *diffuse = color,
            ColorMaterial::Specular => *specular = color,
            ColorMaterial::AmbientAndDiffuse => (*ambient, *diffuse) = (color, color),
        }
    }
}

/// The [material slots](Slot::material) of one property of both faces.
pub const fn both_faces(field: MaterialField) -> u32 {
    Slot::material(Face::Front, field).bit() | Slot::material(Face::Back, field).bit()
}

impl State {
    /// The material of the front (0) or the back (1), following the current colour where it does.
    #[inline]
    pub fn material(&self, face: usize) -> Material {
        let mut material = self.stored_materials[face];
        if self.is_on(Switch::ColorMaterial) && self.lighting.color_material_faces.indices().contains(&face) {
            material.set_color(self.lighting.color_material, self.current.attributes[Slot::COLOR.index()].into());
        }
        material
    }

    /// The stored value of the property that a [material slot](Slot::material) stands for.
    #[inline]
    pub fn material_value(&self, slot: Slot) -> Vec4 {
        let [face, field] = slot.material_indices();
        self.stored_materials[face].fields[field]
    }

    /// Stores a value for each of some material slots, and returns those that it changed.
    #[inline]
    pub fn set_material_values(&mut self, slots: u32, value: Vec4) -> u32 {
        let changed = Slot::each(slots).fold(0, |changed, slot| {
            let [face, field] = slot.material_indices();
            let old = std::mem::replace(&mut self.stored_materials[face].fields[field], value);
            changed | if old == value { 0 } else { slot.bit() }
        });
        // What fixed function takes from the vertices is in no record, and neither is an unlit back.
        let unread = self.material_inputs | if self.lighting.two_side { 0 } else { Slot::materials(Face::Back) };
        if changed & !unread != 0 || (changed != 0 && self.programs.any_in_use(&self.enables)) {
            self.dirty |= Dirty::MATERIAL;
        }
        self.note_materials(changed);
        changed
    }

    /// Notes that some material slots may no longer have their initial values.
    #[inline]
    pub fn note_materials(&mut self, slots: u32) {
        if slots & both_faces(MaterialField::Color(LightTerm::Specular)) != 0 {
            self.note_specular_material();
        }
    }

    /// Has fixed-function lighting take these material slots from the vertices, which must then have them.
    #[inline]
    pub fn use_material_inputs(&mut self, slots: u32) {
        if slots != self.material_inputs {
            *self.material_inputs_mut() = slots;
        }
    }

    #[inline]
    pub fn has_vertex_program(&self) -> bool {
        self.programs.any_in_use(&self.enables)
            && self.programs.stages(&self.enables).is_ok_and(|it| it[translator::Stage::Vertex].is_some())
    }

    /// The material slots that fixed-function lighting could read.
    #[inline]
    pub fn lit_material_slots(&self) -> u32 {
        if !self.is_on(Switch::Lighting) || self.has_vertex_program() {
            return 0;
        }
        Slot::materials(Face::Front) | if self.lighting.two_side { Slot::materials(Face::Back) } else { 0 }
    }

    /// Stores the colours that materials are following, before they stop. Doing so at each `glColor` would be slow.
    pub fn commit_color_material(&mut self) {
        if self.is_on(Switch::ColorMaterial) {
            self.stored_materials = [self.material(0), self.material(1)];
        }
    }

    pub fn note_specular_material(&mut self) {
        if !self.history.specular_material {
            self.history_mut().specular_material = true;
        }
    }
}
