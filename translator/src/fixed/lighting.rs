//! Fixed-function lighting.

use super::{call, has_bit};
use crate::flat::{Builder, Term, Terms};
use crate::interface::limits::LIGHTS;
use crate::interface::{ColorMaterial, Face, LightField, LightTerm, LightingKey, MaterialField, Slot, Value};
use crate::ir::scalar::{Alu, Op};

/// One vertex to be lit.
pub struct Lighting<'a> {
    pub key: &'a LightingKey,
    pub eye: &'a [Term],
    pub normal: &'a [Term],
    pub attribute: &'a dyn Fn(&mut Builder, Slot) -> [Term; 4],
}

impl Lighting<'_> {
    /// The primary and the secondary colour of a face.
    pub fn colors(&self, builder: &mut Builder, face: Face) -> [Terms; 2] {
        let normal = self.normal(builder, face);
        let (scene, alpha) = self.scene_color(builder, face);
        let mut sums = [scene, Terms::from_elem(Term::ZERO, 3)];
        for light in (0..LIGHTS).filter(|&light| has_bit(self.key.lights, light)) {
            let ray = self.ray(builder, light);
            let [ambient, diffuse, specular] = [LightTerm::Ambient, LightTerm::Diffuse, LightTerm::Specular]
                .map(|term| self.product(builder, light, face, term));
            sums[0] = call(builder, "addDiffuse", &[&sums[0], &ray, &normal, &ambient, &diffuse]);
            if !self.key.matte {
                let halfway = self.half_vector(builder, light, &ray);
                let shininess = self.material(builder, face, MaterialField::Shininess);
                let sum = &mut sums[usize::from(self.key.separate_specular)];
                *sum = call(builder, "addSpecular", &[sum, &ray, &normal, &halfway, &specular, &shininess]);
            }
        }
        sums[0].push(alpha);
        sums[1].push(Term::ZERO);
        sums
    }

    /// The colour index of a face.
    pub fn index(&self, builder: &mut Builder, face: Face) -> Term {
        let (normal, black) = (self.normal(builder, face), Terms::from_elem(Term::ZERO, 3));
        let [shininess, indexes] =
            [MaterialField::Shininess, MaterialField::Indexes].map(|field| self.material(builder, face, field));
        let mut sums = [black.clone(), black.clone()];
        for light in (0..LIGHTS).filter(|&light| has_bit(self.key.lights, light)) {
            let ray = self.ray(builder, light);
            let halfway = self.half_vector(builder, light, &ray);
            let [diffuse, specular] = [LightTerm::Diffuse, LightTerm::Specular]
                .map(|term| builder.read(Value::Light(light as u8, LightField::Color(term))));
            sums[0] = call(builder, "addDiffuse", &[&sums[0], &ray, &normal, &black, &diffuse]);
            sums[1] = call(builder, "addSpecular", &[&sums[1], &ray, &normal, &halfway, &specular, &shininess]);
        }
        call(builder, "litIndex", &[&indexes, &sums[0], &sums[1]])[0]
    }

    fn normal(&self, builder: &mut Builder, face: Face) -> Terms {
        let turn = |&term| if face == Face::Back { builder.apply(Op::Negate, &[term]) } else { term };
        self.normal.iter().map(turn).collect()
    }

    /// The attribute that gives a property of the material, if it differs between vertices.
    fn source(&self, face: Face, field: MaterialField) -> Option<Slot> {
        use {ColorMaterial as Mode, LightTerm::*, MaterialField::*};
        match (self.key.color_material[face as usize], field) {
            (Mode::Emission, Emission)
            | (Mode::Ambient | Mode::AmbientAndDiffuse, Color(Ambient))
            | (Mode::Diffuse | Mode::AmbientAndDiffuse, Color(Diffuse))
            | (Mode::Specular, Color(Specular)) => Some(Slot::COLOR),
            _ => Some(Slot::material(face, field)).filter(|slot| self.key.material_inputs.bits() & slot.bit() != 0),
        }
    }

    fn material(&self, builder: &mut Builder, face: Face, field: MaterialField) -> [Term; 4] {
        match self.source(face, field) {
            Some(slot) => (self.attribute)(builder, slot),
            None => builder.read(Value::Material(face, field)),
        }
    }

    /// The colour before any light is added, and the alpha.
    ///
    /// This reads nothing from the record that the vertex brings, so that `glColor` leaves the record as it is.
    fn scene_color(&self, builder: &mut Builder, face: Face) -> (Terms, Term) {
        let fields = [
            MaterialField::Emission,
            MaterialField::Color(LightTerm::Ambient),
            MaterialField::Color(LightTerm::Diffuse),
        ];
        if fields.iter().all(|&field| self.source(face, field).is_none()) {
            let scene = builder.read(Value::SceneColor(face));
            return (scene[..3].into(), scene[3]);
        }
        let [emission, ambient, diffuse] = fields.map(|field| self.material(builder, face, field));
        let model = builder.read(Value::LightModelAmbient);
        (call(builder, "sceneColor", &[&emission, &ambient, &model]), diffuse[3])
    }

    fn product(&self, builder: &mut Builder, light: usize, face: Face, term: LightTerm) -> Terms {
        if self.source(face, MaterialField::Color(term)).is_none() {
            return builder.read(Value::LightProduct(light as u8, face, term)).into();
        }
        let light = builder.read(Value::Light(light as u8, LightField::Color(term)));
        let material = self.material(builder, face, MaterialField::Color(term));
        call(builder, "modulate", &[&light, &material])
    }

    fn ray(&self, builder: &mut Builder, light: usize) -> Terms {
        let [position, direction, spot, attenuation] =
            [LightField::Position, LightField::Direction, LightField::UnitSpotDirection, LightField::Attenuation]
                .map(|field| builder.read(Value::Light(light as u8, field)));
        let mut ray = match has_bit(self.key.positional, light) {
            true => call(builder, "positionalRay", &[&position, self.eye]),
            false => call(builder, "directionalRay", &[&direction]),
        };
        if has_bit(self.key.positional & self.key.attenuated, light) {
            ray = call(builder, "attenuatedRay", &[&ray, &position, self.eye, &attenuation]);
        }
        if has_bit(self.key.spot, light) {
            ray = call(builder, "spotRay", &[&ray, &spot, &attenuation[3..]]);
        }
        ray
    }

    fn half_vector(&self, builder: &mut Builder, light: usize, ray: &[Term]) -> Terms {
        if self.key.local_viewer || has_bit(self.key.positional, light) {
            return call(builder, "halfVector", &[ray, self.eye, &[Term::bool(self.key.local_viewer)]]);
        }
        builder.read(Value::Light(light as u8, LightField::HalfVector)).into()
    }
}
