//! The names of attributes, results, parameters and GL state.

use super::Resources;
use super::build::Term;
use super::mnemonic::Dialect;
use super::output::Output;
use super::program::Parser;
use super::scan::Parsed;
use crate::diagnostics::Location;
use crate::interface::limits::{CLIP_PLANES, DRAW_BUFFERS, LIGHTS, TEXTURE_COORDS, VERTEX_ATTRIBUTES};
use crate::interface::{Face, LightField, LightTerm, MaterialField, MatrixForm, MatrixName, Value};
use crate::ir::{Builtin, Stage, Storage};

const FACES: &[(&str, Face)] = &[("front", Face::Front), ("back", Face::Back)];
const IS_SECONDARY: &[(&str, bool)] = &[("primary", false), ("secondary", true)];
const TERMS: &[(&str, LightTerm)] =
    &[("ambient", LightTerm::Ambient), ("diffuse", LightTerm::Diffuse), ("specular", LightTerm::Specular)];

impl<'a> Parser<'a> {
    /// The word that starts an attribute in this stage.
    pub fn attribute_word(&self) -> &'static str {
        if self.stage == Stage::Vertex { "vertex" } else { "fragment" }
    }

    /// Passes `word.`.
    fn prefix(&mut self, word: &str) -> Parsed {
        self.scan.choice(&[(word, ())])?;
        self.scan.expect(".")
    }

    fn tex_coord_set(&mut self) -> Parsed<usize> {
        self.scan.optional_index(TEXTURE_COORDS, "the number of a texture unit")
    }

    fn is_secondary(&mut self) -> bool {
        self.scan.optional_member(IS_SECONDARY) == Some(true)
    }

    fn face(&mut self) -> Face {
        self.scan.optional_member(FACES).unwrap_or(Face::Front)
    }

    pub fn attribute(&mut self) -> Parsed<Term<'a>> {
        let at = self.scan.location();
        self.prefix(self.attribute_word())?;
        let (build, member_at, member) = (self.build, self.scan.location(), self.scan.word());
        let input = |builtin, rows| build.builtin(builtin, Storage::Attribute, rows);
        let varying = |builtin, rows| build.builtin(builtin, Storage::Varying, rows);
        let extended = |x| build.vec4(&[x, build.constant([0.0, 0.0, 0.0, 1.0]).swizzle(&[1, 2, 3])]);
        // Each has the index of the generic attribute that may share its storage.
        let (index, value) = match (self.stage, member) {
            (Stage::Vertex, "attrib") => {
                let generic =
                    |index| if index == 0 { input(Builtin::Vertex, 4) } else { build.generic_attribute(index as u8) };
                if let Some(index) = self.optional_relative_index()? {
                    return Ok(chosen(index, VERTEX_ATTRIBUTES, generic));
                }
                let index = self.scan.index(VERTEX_ATTRIBUTES, "the number of an attribute")?;
                return self.note_attribute(index, true, at).map(|()| generic(index));
            }
            (Stage::Vertex, "position") => (0, input(Builtin::Vertex, 4)),
            (Stage::Vertex, "normal") => (2, build.vec4(&[input(Builtin::Normal, 3), build.float(1.0)])),
            (Stage::Vertex, "color") if self.is_secondary() => (4, input(Builtin::SecondaryColor, 4)),
            (Stage::Vertex, "color") => (3, input(Builtin::Color, 4)),
            (Stage::Vertex, "fogcoord") => (5, extended(input(Builtin::FogCoord, 1))),
            (Stage::Fragment, "position") => (0, build.builtin(Builtin::FragCoord, Storage::Input, 4)),
            (Stage::Fragment, "color") if self.is_secondary() => (4, varying(Builtin::VaryingSecondaryColor, 4)),
            (Stage::Fragment, "color") => (3, varying(Builtin::VaryingColor, 4)),
            (Stage::Fragment, "fogcoord") => (5, extended(varying(Builtin::FogFragCoord, 1))),
            (Stage::Fragment, "facing") if self.options.dialect == Dialect::Nv40 => {
                (1, extended(build.is_front_facing().select(build.float(1.0), build.float(-1.0))))
            }
            (stage, "texcoord") => {
                let of_set = |set| match stage {
                    Stage::Vertex => input(Builtin::MultiTexCoord(set as u8), 4),
                    _ => build.tex_coord(set),
                };
                if let Some(index) = self.optional_relative_index()? {
                    return Ok(chosen(index, TEXTURE_COORDS, of_set));
                }
                self.tex_coord_set().map(|set| (8 + set, of_set(set)))?
            }
            _ => return self.unknown(self.attribute_word(), member, member_at),
        };
        self.note_attribute(index, false, at).map(|()| value)
    }

    fn note_attribute(&mut self, index: usize, generic: bool, at: Location) -> Parsed {
        if self.attributes[usize::from(!generic)] & (1 << index) != 0 {
            let message = format_args!("`vertex.attrib[{index}]` and the attribute that it may alias are both bound");
            self.scan.tolerate(at, message)?;
        }
        self.attributes[usize::from(generic)] |= 1 << index;
        self.used.attributes = (self.attributes[0] | self.attributes[1]).count_ones() as usize;
        Ok(())
    }

    fn unknown<T>(&mut self, owner: &str, member: &str, at: Location) -> Parsed<T> {
        self.scan.fail(at, format_args!("`{owner}` has no member `{member}` here"))
    }

    pub fn result(&mut self) -> Parsed<Output> {
        self.prefix("result")?;
        let (at, member) = (self.scan.location(), self.scan.word());
        Ok(match (self.stage, member) {
            (Stage::Vertex, "position") if self.options.position_invariant => {
                return self.scan.fail(at, "a position-invariant program has no `result.position`");
            }
            (Stage::Vertex, "position") => Output::Whole(Builtin::Position, Storage::Output),
            (Stage::Vertex, "color") => match (self.face(), self.is_secondary()) {
                (face, false) => Output::Whole(Builtin::FaceColor(face), Storage::Varying),
                (face, true) => Output::Whole(Builtin::FaceSecondaryColor(face), Storage::Varying),
            },
            (Stage::Vertex, "fogcoord") => Output::Lane(Builtin::FogFragCoord, Storage::Varying, 0),
            (Stage::Vertex, "pointsize") => Output::Lane(Builtin::PointSize, Storage::Output, 0),
            (Stage::Vertex, "texcoord") => Output::TexCoord(self.tex_coord_set()?),
            (Stage::Vertex, "clip") if self.options.dialect != Dialect::Arb => {
                Output::ClipDistance(self.scan.index(CLIP_PLANES, "the number of a clip plane")?)
            }
            (Stage::Fragment, "color") if self.options.draw_buffers => {
                Output::DrawBuffer(self.scan.optional_index(DRAW_BUFFERS, "the number of a draw buffer")?)
            }
            (Stage::Fragment, "color") => Output::Whole(Builtin::FragColor, Storage::Output),
            (Stage::Fragment, "depth") => Output::Lane(Builtin::FragDepth, Storage::Output, 2),
            _ => return self.unknown("result", member, at),
        })
    }

    /// Reads one binding, and adds its values: exactly one, unless `several` allows ranges and whole matrices.
    pub fn parameters(&mut self, several: bool, values: &mut Vec<Value>) -> Parsed {
        match self.scan.peek_word() {
            "program" => {
                self.prefix("program")?;
                let is_env = self.scan.choice(&[("env", true), ("local", false)])?;
                let limit = if is_env { Resources::ENV_PARAMETERS } else { Resources::LOCAL_PARAMETERS };
                let starts = self.scan.range(limit, "the number of a parameter", several)?.map(|index| index as u32);
                values.extend(
                    starts.map(
                        |start| if is_env { Value::Env { start, len: 1 } } else { Value::Local { start, len: 1 } },
                    ),
                );
            }
            "state" => {
                self.prefix("state")?;
                if self.scan.eat_word("matrix") {
                    return self.matrix_rows(several, values);
                }
                values.push(self.state()?);
            }
            _ => values.push(Value::Constant(self.constant()?.map(f32::to_bits))),
        }
        Ok(())
    }

    fn constant(&mut self) -> Parsed<[f32; 4]> {
        if !self.scan.eat("{") {
            return Ok([self.scan.float()?; 4]);
        }
        let mut vector = [self.scan.float()?, 0.0, 0.0, 1.0];
        for component in &mut vector[1..] {
            if self.scan.eat(",") {
                *component = self.scan.float()?;
            }
        }
        self.scan.expect("}").map(|()| vector)
    }

    fn matrix_rows(&mut self, several: bool, values: &mut Vec<Value>) -> Parsed {
        self.scan.expect(".")?;
        let name = match (self.scan.location(), self.scan.word()) {
            (_, "modelview") => {
                self.scan.optional_index(1, "the number of a modelview matrix").map(|_| MatrixName::ModelView)?
            }
            (_, "projection") => MatrixName::Projection,
            (_, "mvp") => MatrixName::ModelViewProjection,
            (_, "texture") => MatrixName::Texture(self.tex_coord_set()? as u8),
            (_, "program") => {
                MatrixName::Program(self.scan.index(Resources::MATRICES, "the number of a matrix")? as u8)
            }
            (at, member) => return self.unknown("state.matrix", member, at),
        };
        // A row is a column of the transpose.
        let forms = [
            ("inverse", MatrixForm::InverseTranspose),
            ("transpose", MatrixForm::Plain),
            ("invtrans", MatrixForm::Inverse),
        ];
        let form = self.scan.optional_member(&forms).unwrap_or(MatrixForm::Transpose);
        let rows = match self.scan.optional_member(&[("row", ())]) {
            Some(()) => self.scan.range(4, "the number of a row", several)?,
            None if several => 0..=3,
            None => return self.scan.expected("`.row`, since only an array can hold a whole matrix"),
        };
        values.extend(rows.map(|row| Value::MatrixColumn(name, form, row as u8)));
        Ok(())
    }

    fn state(&mut self) -> Parsed<Value> {
        let (at, member) = (self.scan.location(), self.scan.word());
        let stage = match member {
            "texgen" | "clip" | "point" => Stage::Vertex,
            "texenv" | "depth" => Stage::Fragment,
            _ => self.stage,
        };
        if stage != self.stage {
            self.scan.tolerate(at, format_args!("`state.{member}` is not for this kind of program"))?;
        }
        match member {
            "material" => self.material(),
            "light" => self.light(),
            "lightmodel" if self.scan.optional_member(&[("ambient", ())]).is_some() => Ok(Value::LightModelAmbient),
            "lightmodel" => {
                let face = self.face();
                self.scan.member(&[("scenecolor", Value::SceneColor(face))])
            }
            "lightprod" => Ok(Value::LightProduct(self.light_number()?, self.face(), self.scan.member(TERMS)?)),
            "texgen" => {
                let (unit, is_eye) =
                    (self.tex_coord_set()? as u8, self.scan.member(&[("eye", true), ("object", false)])?);
                let axis = self.scan.member(&[("s", 0), ("t", 1), ("r", 2), ("q", 3)])?;
                Ok(if is_eye { Value::EyePlane(unit, axis) } else { Value::ObjectPlane(unit, axis) })
            }
            "texenv" => {
                let unit = self.tex_coord_set()? as u8;
                self.scan.member(&[("color", Value::EnvColor(unit))])
            }
            "clip" => {
                let plane = self.scan.index(CLIP_PLANES, "the number of a clip plane")? as u8;
                self.scan.member(&[("plane", Value::ClipPlane(plane))])
            }
            "fog" => self.scan.member(&[("color", Value::FogColor), ("params", Value::FogParameters)]),
            "point" => self.scan.member(&[("size", Value::PointSize), ("attenuation", Value::PointAttenuation)]),
            "depth" => self.scan.member(&[("range", Value::DepthRange)]),
            _ => self.unknown("state", member, at),
        }
    }

    fn material(&mut self) -> Parsed<Value> {
        let face = self.face();
        let field = match self.scan.optional_member(TERMS) {
            Some(term) => MaterialField::Color(term),
            None => {
                self.scan.member(&[("emission", MaterialField::Emission), ("shininess", MaterialField::Shininess)])?
            }
        };
        Ok(Value::Material(face, field))
    }

    fn light_number(&mut self) -> Parsed<u8> {
        Ok(self.scan.index(LIGHTS, "the number of a light")? as u8)
    }

    fn light(&mut self) -> Parsed<Value> {
        let light = self.light_number()?;
        let field = if let Some(term) = self.scan.optional_member(TERMS) {
            LightField::Color(term)
        } else if self.scan.optional_member(&[("spot", ())]).is_some() {
            self.scan.member(&[("direction", LightField::SpotDirection)])?
        } else {
            let fields = [
                ("position", LightField::Position),
                ("attenuation", LightField::Attenuation),
                ("half", LightField::HalfVector),
            ];
            self.scan.member(&fields)?
        };
        Ok(Value::Light(light, field))
    }
}

/// The one of `count` attributes that `index` names, or else the first.
fn chosen<'a>(index: Term<'a>, count: usize, attribute: impl Fn(usize) -> Term<'a>) -> Term<'a> {
    (1..count).fold(attribute(0), |others, number| index.is_index(number).select(attribute(number), others))
}
