//! Parts of variables, and reading and writing them.

use std::ops::Range;
use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::buffer::BufferMap;
use super::state::{StateScalar, state_scalar};
use super::{Lowered, Lowerer};
use crate::flat::{Address, Node, Table, Term, Terms};
use crate::interface::Value;
use crate::ir::scalar::{Alu, Op};
use crate::ir::{Builtin, Expr, ExprKind, Global, Handle, Sampler, Scalar, Type};

/// Where a whole variable lives. Each is seen as a run of scalars.
#[derive(Clone, Debug)]
pub enum Root<'a> {
    Cells(Range<u32>),
    /// A range of uniform storage, and where in it each scalar lies.
    Uniform(Value, Rc<[UniformScalar]>),
    Buffer(Rc<BufferMap>),
    State(Builtin),
    /// An assembly program's array of one-`vec4` values.
    Parameters(&'a [Value]),
    /// The result of an expression.
    Temporary(Terms, Type),
}

#[derive(Clone, Copy, Debug)]
pub enum UniformScalar {
    Number { row: u32, component: u8, scalar: Scalar },
    Sampler { name: u32, ty: Sampler },
}

/// An index that is not known, already clamped to its array.
#[derive(Clone, Copy, Debug)]
pub struct Subscript {
    pub index: Term,
    pub count: u32,
    pub stride: u32,
    /// The array's first scalar, with the subscripts before this one at zero.
    pub origin: u32,
}

/// Some of a root's scalars.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    root: Root<'a>,
    /// The first scalar, with every subscript at zero.
    offset: u32,
    len: u32,
    pub subscripts: SmallVec<[Subscript; 1]>,
    /// A swizzle of those scalars.
    lanes: Option<SmallVec<[u8; 4]>>,
    /// An index that is not known, into the vector that the fields above describe.
    pick: Option<(Term, Scalar)>,
}

impl<'a> Place<'a> {
    pub fn whole(root: Root<'a>, len: u32) -> Self {
        Self { root, offset: 0, len, subscripts: SmallVec::new(), lanes: None, pick: None }
    }

    fn offsets(&self) -> impl Iterator<Item = u32> {
        let count = self.lanes.as_ref().map_or(self.len, |lanes| lanes.len() as u32);
        (0..count).map(|i| self.offset + self.lanes.as_ref().map_or(i, |lanes| lanes[i as usize].into()))
    }

    fn swizzle(&mut self, lanes: &[u8]) {
        let through = |&lane: &u8| self.lanes.as_ref().map_or(lane, |outer| outer[usize::from(lane)]);
        self.lanes = Some(lanes.iter().map(through).collect());
    }
}

impl<'a> Lowerer<'a, '_> {
    /// Evaluates the indices in `handle`. What is not a place is evaluated into a temporary one.
    pub(super) fn place(&mut self, handle: Handle<Expr>) -> Lowered<Place<'a>> {
        let unit = self.unit();
        let Expr { kind, ty } = unit.exprs[handle];
        let len = unit.types.components(ty);
        let whole = |root| Place::whole(root, len);
        Ok(match kind {
            ExprKind::Global(global) => self.global(global, len, u32::MAX),
            ExprKind::Local(local) => whole(Root::Cells(self.frame.locals[local.index()].clone())),
            ExprKind::Member { base, member } => {
                let Type::Struct(structure) = unit.exprs[base].ty else { unreachable!("only structures have members") };
                let place = self.place(base)?;
                Place { offset: place.offset + unit.types[structure].members[member as usize].offset, len, ..place }
            }
            ExprKind::Swizzle { base, swizzle } => {
                let mut place = self.place(base)?;
                match place.pick {
                    None => place.swizzle(swizzle.components()),
                    Some(_) if len == 1 => {}
                    Some(_) => place = whole(Root::Temporary(smallvec![self.read(&place)[0]; len as usize], ty)),
                }
                place
            }
            ExprKind::Index { base, index } => {
                let mut place = match (unit.exprs[base].kind, unit.exprs[index].kind) {
                    (ExprKind::Global(global), ExprKind::Constant(index)) => {
                        self.global(global, unit.types.components(unit.exprs[base].ty), unit.words[index][0] + 1)
                    }
                    _ => self.place(base)?,
                };
                let index = self.value(index)?[0];
                self.index(&mut place, unit.exprs[base].ty, index);
                place
            }
            _ => whole(Root::Temporary(self.value(handle)?, ty)),
        })
    }

    fn global(&mut self, global: Handle<Global>, len: u32, reach: u32) -> Place<'a> {
        let symbol = self.symbols.symbol_of(self.frame.unit, global);
        self.reached[symbol] = self.reached[symbol].max(reach);
        Place::whole(self.roots[symbol].clone(), len)
    }

    /// Narrows a place of type `ty` to one element. An index out of range takes the nearest.
    fn index(&mut self, place: &mut Place, ty: Type, index: Term) {
        let types = &self.unit().types;
        let (element, count) = types.element(ty).expect("the type can be indexed");
        let stride = types.components(element);
        // The linker has sized an unsized array for all its indices, which are constant.
        let index = count.map_or(index, |n| self.builder.apply(Op::IntClamp, &[index, Term::int(0), Term::int(n - 1)]));
        match (ty.shape().filter(|shape| shape.is_vector()), index.known()) {
            (Some(_), Some(lane)) => place.swizzle(&[lane as u8]),
            (Some(vector), None) => place.pick = Some((index, vector.scalar)),
            (None, known) => {
                place.len = stride;
                place.offset += known.unwrap_or(0) * stride;
                if let (None, Some(count @ 2..)) = (known, count) {
                    place.subscripts.push(Subscript { index, count, stride, origin: place.offset });
                }
            }
        }
    }

    pub(super) fn read(&mut self, place: &Place<'a>) -> Terms {
        let terms = self.read_lanes(place);
        let Some((index, scalar)) = place.pick else { return terms };
        smallvec![self.builder.pick(scalar, &terms, index)]
    }

    pub(super) fn write(&mut self, place: &Place<'a>, terms: &[Term]) {
        let Root::Cells(cells) = &place.root else { unreachable!("whatever is written has cells") };
        let mut terms = Terms::from(terms);
        if let Some((index, scalar)) = place.pick {
            let old = self.read_lanes(place);
            let replace = |(lane, &old)| {
                let is_lane = self.builder.apply(Op::IntEqual, &[index, Term::int(lane)]);
                self.builder.apply(Op::Select(scalar), &[is_lane, terms[0], old])
            };
            terms = (0..).zip(&old).map(replace).collect();
        }
        let index = self.displacement(place, |subscript| subscript.stride);
        for (offset, term) in place.offsets().zip(terms) {
            self.builder.store(Address { cell: cells.start + offset, index }, term);
        }
        if index.is_some() {
            self.builder.forget(cells.clone());
        }
    }

    /// The sum of each subscript times its `stride`, unless there are none.
    fn displacement(&mut self, place: &Place, mut stride: impl FnMut(Subscript) -> u32) -> Option<Term> {
        place.subscripts.iter().fold(None, |sum, &subscript| {
            let step = self.builder.apply(Op::IntMultiply, &[subscript.index, Term::int(stride(subscript))]);
            Some(self.builder.apply(Op::IntAdd, &[sum.unwrap_or(Term::int(0)), step]))
        })
    }

    fn read_lanes(&mut self, place: &Place<'a>) -> Terms {
        let offsets = place.offsets();
        match &place.root {
            Root::Cells(cells) => self.read_cells(place, cells.start),
            Root::Temporary(terms, _) if place.subscripts.is_empty() => offsets.map(|i| terms[i as usize]).collect(),
            Root::Temporary(terms, ty) => {
                let cells = self.spill(terms, *ty);
                self.read_cells(place, cells.start)
            }
            Root::Uniform(range, layout) => offsets.map(|i| self.read_uniform(place, *range, layout, i)).collect(),
            Root::Buffer(map) => offsets.map(|i| self.read_buffer(place, map, i)).collect(),
            Root::State(builtin) => offsets.map(|i| self.read_state(place, *builtin, i)).collect(),
            Root::Parameters(values) if place.subscripts.is_empty() => {
                offsets.map(|i| self.builder.read(values[i as usize / 4])[i as usize % 4]).collect()
            }
            Root::Parameters(values) => {
                self.builder.add_work(values.len() / 16);
                let table = self.builder.table(values.iter().copied().collect());
                let index = self.displacement(place, |_| 1);
                let row = self.builder.components::<4>(Node::Read { table, row: 0, index, scalar: Scalar::Float });
                offsets.map(|i| row[i as usize]).collect()
            }
        }
    }

    fn read_cells(&mut self, place: &Place, first: u32) -> Terms {
        let index = self.displacement(place, |subscript| subscript.stride);
        if index.is_some() {
            // Pruning will visit every cell that this can read.
            self.builder.add_work(self.builder.code().variable(first).len() / 16);
        }
        place.offsets().map(|offset| self.builder.load(Address { cell: first + offset, index })).collect()
    }

    /// Puts a value in a variable, so that it can be indexed.
    fn spill(&mut self, terms: &Terms, ty: Type) -> Range<u32> {
        let scalars = self.scalars(ty);
        let Some(words) = terms.iter().map(|term| term.known()).collect::<Option<Vec<_>>>() else {
            let cells = self.builder.local(scalars);
            self.builder.store_all(cells.clone(), terms);
            return cells;
        };
        self.spilled.entry(terms.clone()).or_insert_with(|| self.builder.global(scalars.into_iter().zip(words))).clone()
    }

    fn read_uniform(&mut self, place: &Place, range: Value, layout: &[UniformScalar], offset: u32) -> Term {
        let row_at = |offset: u32| match layout[offset as usize] {
            UniformScalar::Number { row, .. } | UniformScalar::Sampler { name: row, .. } => row,
        };
        let index = self.displacement(place, |subscript| row_at(offset + subscript.stride) - row_at(offset));
        match layout[offset as usize] {
            UniformScalar::Number { row, component, scalar } => {
                let table = self.builder.table(Table::from_iter([range]));
                let stored = if scalar == Scalar::Bool { Scalar::Int } else { scalar };
                let vector = self.builder.pure(Node::Read { table, row, index, scalar: stored });
                let term = self.builder.pure(Node::Component(vector, component));
                crate::ir::expand::convert(self.builder, stored, scalar, term)
            }
            UniformScalar::Sampler { name, ty } => {
                let Some(index) = index else { return Term::int(name) };
                for candidate in candidates(place, offset).into_iter().map(|offset| (row_at(offset), ty)) {
                    self.builder.add_work(self.indexed_samplers.len());
                    if self.builder.work() < super::MAX_WORK && !self.indexed_samplers.contains(&candidate) {
                        self.indexed_samplers.push(candidate);
                    }
                }
                self.builder.apply(Op::IntAdd, &[index, Term::int(name)])
            }
        }
    }

    fn read_state(&mut self, place: &Place, builtin: Builtin, offset: u32) -> Term {
        let StateScalar { value, row, component } = state_scalar(builtin, offset);
        if place.subscripts.is_empty() {
            return self.builder.row(value, row)[component];
        }
        // The table holds just the field that is read, of each element.
        let mut values: Vec<_> =
            candidates(place, offset).into_iter().map(|i| state_scalar(builtin, i).value).collect();
        values.dedup();
        let table = self.builder.table(values.into_iter().collect());
        let index = self.displacement(place, |subscript| {
            let next = state_scalar(builtin, offset + subscript.stride);
            if next.value == value { 1 } else { value.size() }
        });
        self.builder.components::<4>(Node::Read { table, row, index, scalar: Scalar::Float })[component]
    }
}

/// In ascending order, every offset that the subscripts can move `offset` to.
fn candidates(place: &Place, offset: u32) -> Vec<u32> {
    place.subscripts.iter().fold(vec![offset], |offsets, &Subscript { count, stride, .. }| {
        offsets.into_iter().flat_map(|offset| (0..count).map(move |i| offset + i * stride)).collect()
    })
}
