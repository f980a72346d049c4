//! Adds expressions to the unit, folding those whose operands are all constant.

use smallvec::SmallVec;

use super::{Checker, Contains, Operand};
use crate::diagnostics::Location;
use crate::front::glsl::dialect::Needs;
use crate::front::glsl::limit;
use crate::front::glsl::report::Checked;
use crate::ir::expand;
use crate::ir::scalar::Folder;
use crate::ir::{BinaryOp, Constant, Expr, ExprKind, Handle, List, Shape, Type, Version, Word};

impl Checker<'_> {
    /// Adds an expression whose types are known to be right. `operands` are the ones that `kind` refers to.
    pub(super) fn node(&mut self, kind: ExprKind, ty: Type, operands: &[Operand], at: Location) -> Checked<Operand> {
        if !matches!(kind, ExprKind::Index { .. }) {
            operands.iter().try_for_each(|operand| self.require_sized(operand.ty, operand.at))?;
        }
        let (result, depth) = match self.fold(kind, ty, operands) {
            Some(constant) => (ExprKind::Constant(constant), 1),
            None => (kind, 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0)),
        };
        let total = self.reach_depth(depth);
        self.report.within(limit::DEPTH, total as usize, at)?;
        self.report.within(limit::FOLDING, self.folded, at)?;
        let contains = operands.iter().map(|operand| operand.contains).collect();
        let expr = self.shader.exprs.push(Expr { kind: result, ty });
        let precision = if self.dialect.is_es() { self.infer_precision(expr, kind, operands) } else { None };
        Ok(Operand { expr, ty, at, root: None, depth, precision, contains, is_whole: false })
    }

    /// Adds an expression that has a list of operands.
    pub(super) fn node_of(
        &mut self,
        kind: impl FnOnce(List<Handle<Expr>>) -> ExprKind,
        ty: Type,
        operands: &[Operand],
        at: Location,
    ) -> Checked<Operand> {
        let list = self.shader.arguments.push(operands.iter().map(|operand| operand.expr));
        self.node(kind(list), ty, operands, at)
    }

    pub fn literal(&mut self, shape: Shape, words: &[Word], at: Location) -> Checked<Operand> {
        let constant = self.shader.words.push(words.iter().copied());
        self.node(ExprKind::Constant(constant), Type::Basic(shape), &[], at)
    }

    /// The value of `operand`, if it is known.
    pub(super) fn constant(&self, operand: Operand) -> Option<Constant> {
        match self.shader.exprs[operand.expr].kind {
            ExprKind::Constant(constant) => Some(constant),
            _ => None,
        }
    }

    /// The value of `operand`, where the language wants a constant expression.
    pub(super) fn constant_expression(&mut self, operand: Operand) -> Option<Constant> {
        let constant = self.constant(operand)?;
        if operand.contains.contains(Contains::NOISE) {
            self.report.tolerate(operand.at, "noise cannot be part of a constant expression");
        } else if operand.contains.contains(Contains::COMMA) && self.dialect.version == Version::Es300 {
            self.report.tolerate(operand.at, "the comma operator cannot be part of a constant expression");
        } else if operand.contains.contains(Contains::BUILTIN_CALL) {
            self.require(Needs::V120_OR_ES, "a function call in a constant expression", operand.at);
        }
        Some(constant)
    }

    fn fold(&mut self, kind: ExprKind, ty: Type, operands: &[Operand]) -> Option<Constant> {
        let constants: SmallVec<[Constant; 4]> =
            operands.iter().map(|&operand| self.constant(operand)).collect::<Option<_>>()?;
        let (types, pool) = (&self.shader.types, &mut self.shader.words);
        let size = types.components(ty) as usize;
        let value = |i: usize| Some(expand::Operand { shape: operands[i].ty.shape()?, terms: &pool[constants[i]] });
        let values = || (0..operands.len()).map(value).collect::<Option<SmallVec<[_; 4]>>>();
        let result = match (kind, ty) {
            (ExprKind::Index { .. }, _) => return Some(constants[0].part(pool[constants[1]][0] as usize * size, size)),
            (ExprKind::Member { member, .. }, _) => {
                let Type::Struct(structure) = operands[0].ty else { return None };
                return Some(constants[0].part(types[structure].members[member as usize].offset as usize, size));
            }
            (ExprKind::Conditional { .. }, _) => {
                return Some(constants[if pool[constants[0]][0] != 0 { 1 } else { 2 }]);
            }
            (ExprKind::Sequence(..), _) => return Some(constants[1]),
            (ExprKind::Construct(_), Type::Basic(shape)) => expand::construct(&mut Folder, shape, &values()?),
            (ExprKind::Construct(_), _) => {
                self.folded += size;
                let words: Vec<Word> = constants.iter().flat_map(|&constant| &pool[constant]).copied().collect();
                return Some(pool.push(words));
            }
            (ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), ..), _) => {
                self.folded += constants[0].len();
                let [a, b] = [0, 1].map(|i| &pool[constants[i]]);
                expand::equality(&mut Folder, op, types.scalars(operands[0].ty), a, b)
            }
            (ExprKind::Binary(op, ..), _) => expand::binary(&mut Folder, op, value(0)?, value(1)?),
            (ExprKind::Unary(op, _), _) => expand::unary(&mut Folder, op, value(0)?),
            (ExprKind::Convert(_), Type::Basic(shape)) => expand::convert_all(&mut Folder, shape.scalar, value(0)?),
            (ExprKind::Swizzle { swizzle, .. }, _) => {
                swizzle.components().iter().map(|&i| pool[constants[0]][usize::from(i)]).collect()
            }
            (ExprKind::Math(function, _), _) => expand::math(&mut Folder, function, &values()?),
            _ => return None,
        };
        Some(pool.push(result))
    }
}
