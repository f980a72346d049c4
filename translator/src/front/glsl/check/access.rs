//! Indexing, members and swizzles, and which of them may be assigned to.

use arrayvec::ArrayVec;

use super::scope::Home;
use super::{Checker, Identifier, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::report::Checked;
use crate::ir::{ExprKind, Scalar, Shape, Stage, Storage, Swizzle, Type, Word};

impl Checker<'_> {
    /// `base[index]`.
    pub fn index(&mut self, base: Operand, index: Operand, at: Location) -> Checked<Operand> {
        let Some((element, length)) = self.shader.types.element(base.ty) else {
            return self.report.fail(at, format_args!("{} cannot be indexed", self.type_name(base.ty)));
        };
        let index = self.count(index, "an index")?;
        let known = self.constant(index).map(|constant| self.shader.words[constant][0].cast_signed());
        match known {
            Some(position) => self.note_constant_index(base, position, length, index.at)?,
            None if length.is_none() => self.size_for_dynamic_index(base, index.at)?,
            None if self.whole_variable(base).is_some_and(|home| self.is_uniform_block(home)) => {
                return self.report.fail(index.at, "an array of uniform blocks takes only a constant index");
            }
            None if self.shader.types.has_sampler(element) && self.dialect.has(Needs::V130) => {
                self.report.tolerate(index.at, "an array of samplers takes only a constant index");
            }
            None => {}
        }
        let node = match self.shader.exprs[base.expr].kind {
            // Indexing the swizzle's pattern instead leaves a plain component, which can be assigned to.
            ExprKind::Swizzle { base: vector, swizzle } => {
                let pattern: ArrayVec<Word, 4> = swizzle.components().iter().map(|&lane| lane.into()).collect();
                let pattern = self.literal(Shape::vector(Scalar::Int, pattern.len() as u8), &pattern, at)?;
                let lane = self.index(pattern, index, at)?;
                self.node(ExprKind::Index { base: vector, index: lane.expr }, element, &[base, lane], base.at)?
            }
            _ => self.node(ExprKind::Index { base: base.expr, index: index.expr }, element, &[base, index], base.at)?,
        };
        Ok(Operand { root: base.root, ..node })
    }

    /// The variable that `operand` is the whole of.
    fn whole_variable(&self, operand: Operand) -> Option<Home> {
        match self.shader.exprs[operand.expr].kind {
            ExprKind::Global(global) => Some(Home::Global(global)),
            ExprKind::Local(local) => Some(Home::Local(local)),
            _ => None,
        }
    }

    pub(super) fn most_elements(&self, home: Home) -> Option<u32> {
        self.builtin_at(home)?.most_elements()
    }

    fn note_constant_index(&mut self, base: Operand, position: i32, length: Option<u32>, at: Location) -> Checked {
        let home = self.whole_variable(base);
        let length = length.or_else(|| self.most_elements(home?));
        if position < 0 || length.is_some_and(|length| position.cast_unsigned() >= length) {
            let ty = self.type_name(base.ty);
            return self.report.fail(at, format_args!("the index {position} is out of range for {ty}"));
        }
        if let (Some(home), Type::Array(array)) = (home, base.ty) {
            let used = position.cast_unsigned() + 1;
            if length.is_none() {
                self.check_array_size(self.shader.types[array].element, used, at)?;
            }
            let used_length = self.record(home).used_length;
            *used_length = used.max(*used_length);
        }
        Ok(())
    }

    fn size_for_dynamic_index(&mut self, base: Operand, at: Location) -> Checked {
        match self.whole_variable(base) {
            Some(home) if let Some(most) = self.most_elements(home) => {
                let message = format!(
                    "`{}` must be redeclared with a size before it takes a variable index",
                    self.record(home).name
                );
                self.report.tolerate(at, message);
                let sized = self.shader.types.array(self.array_element(base.ty), Some(most));
                let record = self.record(home);
                (*record.ty, *record.used_length) = (sized, most);
                self.shader.exprs[base.expr].ty = sized;
                Ok(())
            }
            _ => self.report.fail(at, "an array must be declared with a size before it takes a variable index"),
        }
    }

    /// `base.field`.
    pub fn field(&mut self, base: Operand, field: Identifier) -> Checked<Operand> {
        let text = self.text(field);
        match base.ty {
            Type::Basic(shape) if !shape.is_matrix() => return self.swizzle(base, shape, text, field.at),
            Type::Struct(structure) => {
                let members = &self.shader.types[structure].members;
                if let Some(index) = members.iter().position(|member| &*member.name == text) {
                    let (kind, ty) = (ExprKind::Member { base: base.expr, member: index as u32 }, members[index].ty);
                    if let Some(member) = self.varying_member(base, index)? {
                        return Ok(member);
                    }
                    return Ok(Operand { root: base.root, ..self.node(kind, ty, &[base], base.at)? });
                }
            }
            _ => {}
        }
        self.report.fail(field.at, format_args!("{} has no member `{text}`", self.type_name(base.ty)))
    }

    fn swizzle(&mut self, base: Operand, shape: Shape, letters: &str, at: Location) -> Checked<Operand> {
        let in_set = |set: &str| -> Option<ArrayVec<u8, 4>> {
            letters.chars().take(4).map(|letter| set.find(letter).map(|lane| lane as u8)).collect()
        };
        let lanes = ["xyzw", "rgba", "stpq"].into_iter().find_map(in_set).filter(|_| letters.len() <= 4);
        let Some(lanes) = lanes else {
            let rule = "a swizzle is up to four letters from one of `xyzw`, `rgba` and `stpq`";
            return self.report.fail(at, format_args!("`{shape}` has no member `{letters}`: {rule}"));
        };
        if lanes.iter().any(|&lane| lane >= shape.rows) {
            return self.report.fail(at, format_args!("`.{letters}` names a component that `{shape}` does not have"));
        }
        if shape.is_vector() {
            return self.select(base, Swizzle::new(&lanes), base.at);
        }
        if !self.dialect.has(Needs::PACK_420) {
            self.report.tolerate(at, format_args!("`{shape}` is not a vector, and cannot be swizzled"));
        }
        match lanes.len() {
            1 => Ok(base),
            rows => self.reshape(base, shape, Shape::vector(shape.scalar, rows as u8)),
        }
    }

    /// Components of a vector.
    pub(super) fn select(&mut self, vector: Operand, swizzle: Swizzle, at: Location) -> Checked<Operand> {
        let lanes = swizzle.components();
        let scalar = vector.ty.shape().map_or(Scalar::Float, |shape| shape.scalar);
        let kind = match self.shader.exprs[vector.expr].kind {
            ExprKind::Swizzle { base, swizzle: inner } => ExprKind::Swizzle { base, swizzle: inner.select(lanes) },
            _ => ExprKind::Swizzle { base: vector.expr, swizzle },
        };
        let node = self.node(kind, Type::Basic(Shape::vector(scalar, lanes.len() as u8)), &[vector], at)?;
        let repeats = (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]));
        Ok(Operand { root: vector.root.filter(|_| !repeats), ..node })
    }

    /// `base.method()`.
    pub fn method(&mut self, base: Operand, method: Identifier) -> Checked<Operand> {
        let (Some((_, length)), "length") = (self.shader.types.element(base.ty), self.text(method)) else {
            return self.report.fail(method.at, "the only method is `length()`, of an array");
        };
        match base.ty {
            Type::Array(_) => self.require(Needs::V120, "`length()`", method.at),
            _ => self.require(Needs::PACK_420, "`length()` of a vector or a matrix", method.at),
        }
        self.require_sized(base.ty, base.at)?;
        self.literal(Shape::INT, &[length.unwrap_or(0)], base.at)
    }

    /// Checks that `target` may be assigned to, and notes that it is.
    pub(super) fn write(&mut self, target: Operand) -> Checked {
        let at = target.at;
        let Some(variable) = target.root else {
            let reason = match self.shader.exprs[target.expr].kind {
                ExprKind::Constant(_) => "it is constant",
                ExprKind::Swizzle { .. } => "it repeats a component or is not part of a variable",
                _ => "it is not a variable or a part of one",
            };
            return self.report.fail(at, format_args!("this cannot be assigned to: {reason}"));
        };
        if variable.read_only {
            let message = format!("`{}` cannot be assigned to: it is `const`", self.record(variable.home).name);
            return self.report.fail(at, message);
        }
        if self.shader.types.has_sampler(target.ty) {
            return self.report.fail(at, "a sampler cannot be assigned to");
        }
        let Home::Global(global) = variable.home else { return Ok(()) };
        let global = &mut self.shader.globals[global];
        global.written = true;
        let kind = match (global.storage, self.shader.stage) {
            (Storage::Block, _) => return self.report.fail(at, "what a uniform block holds cannot be assigned to"),
            (Storage::Uniform, _) => "a uniform",
            (Storage::Attribute, _) => "an attribute",
            (Storage::Input | Storage::PerVertex, _) | (Storage::Varying, Stage::Fragment) => "an input",
            _ => return Ok(()),
        };
        let message = format!("`{}` cannot be assigned to: it is {kind}", global.name);
        if self.shader.types.has_sampler(global.ty) {
            return self.report.fail(at, message);
        }
        self.report.tolerate(at, message);
        Ok(())
    }
}
