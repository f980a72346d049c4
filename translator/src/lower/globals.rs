//! A whole stage: its inputs, uniforms and outputs around `main`.

use std::ops::Range;

use super::buffer::BufferMap;
use super::place::{Place, Root, UniformScalar};
use super::{Lowered, Lowerer};
use crate::diagnostics::Diagnostics;
use crate::flat::{Builder, Code, Interpolation, Node, Outputs, Pin, Port, Term, Terms, Traits};
use crate::interface::{Face, MatrixForm, MatrixName, Slot, Value};
use crate::ir::expand::{self, Operand};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{self, BinaryOp, Builtin, Scalar, Shading, Shape, Stage, Storage, Type};
use crate::symbols::{Callee, Symbol, Symbols};

/// Added to a texture unit to name the sampler of an assembly program. GLSL's are named by their uniform entry.
pub const FIXED_UNIT: u32 = 1 << 30;

/// The home of the output that is blended as the second source. The others have their draw buffers.
pub const SECOND_SOURCE: u32 = 1 << 8;

/// What became of a stage.
pub struct Lowering {
    pub code: Code,
    /// For each symbol, one more than the highest element that code which can run names: 0 if it names none, and
    /// `u32::MAX` for the whole variable or an index that is not constant.
    pub reached: Vec<u32>,
}

/// The flat code of a stage, or `None` and the reason in `diagnostics`.
///
/// `homes` has a number for each symbol: a uniform's first entry in storage, a uniform block's index, a colour's draw buffer, or the number in the [`Port::Named`]
/// of an attribute or varying.
pub fn lower_stage(symbols: &Symbols, main: Callee, homes: &[u32], diagnostics: &mut Diagnostics) -> Option<Lowering> {
    let mut builder = Builder::default();
    let mut lowerer = Lowerer::new(symbols, &mut builder);
    match lowerer.stage(main, homes) {
        Ok(()) => {
            Some(Lowering { reached: lowerer.reached, code: Code { traits: traits(symbols), ..builder.finish() } })
        }
        Err(failure) => {
            failure.report(symbols.units[0].stage, diagnostics);
            None
        }
    }
}

/// All but the layout of a geometry stage, which the linker knows.
fn traits(symbols: &Symbols) -> Traits {
    let mut colors = [None; 2];
    let globals = symbols.units.iter().flat_map(|unit| unit.globals.values());
    for global in globals.filter(|it| it.storage == Storage::Varying && (it.shading.is_some() || it.centroid)) {
        if let Some(color) = global.builtin.and_then(Builtin::color_index) {
            colors[color] = Some(interpolation(global));
        }
    }
    let has_invariant_varyings = symbols.units.iter().any(|unit| has_invariant_varyings(unit));
    let has_scalar_comparisons =
        symbols.units.iter().any(|unit| unit.version >= ir::Version::V130 || unit.version.is_es());
    Traits { has_invariant_varyings, colors, geometry: None, has_scalar_comparisons }
}

fn interpolation(global: &ir::Global) -> Interpolation {
    match (global.shading.unwrap_or_default(), global.centroid) {
        (Shading::Flat, _) => Interpolation::Flat,
        (Shading::Smooth, false) => Interpolation::Smooth,
        (Shading::Smooth, true) => Interpolation::Centroid,
        (Shading::NoPerspective, false) => Interpolation::Linear,
        (Shading::NoPerspective, true) => Interpolation::LinearCentroid,
    }
}

/// The position does not count, since it is invariant in every variant.
fn has_invariant_varyings(unit: &ir::Shader) -> bool {
    unit.stage.precedes_rasterization()
        && unit.globals.values().any(|global| global.invariant && global.builtin != Some(Builtin::Position))
}

/// The clip position of a vertex. Every kind of vertex stage gets it here, so that all agree to the bit.
pub fn transform_position(builder: &mut Builder, vertex: [Term; 4]) -> Terms {
    let matrix = builder.rows(Value::Matrix(MatrixName::ModelViewProjection, MatrixForm::Plain));
    let matrix = Operand { shape: Shape::matrix(4, 4), terms: &matrix };
    expand::binary(builder, BinaryOp::Multiply, matrix, Operand { shape: Shape::vec(4), terms: &vertex })
}

impl<'a> Lowerer<'a, '_> {
    fn stage(&mut self, main: Callee, homes: &'a [u32]) -> Lowered<()> {
        self.homes = homes;
        let globals = &self.symbols.globals;
        for (symbol, &home) in globals.iter().zip(homes) {
            let needed = symbol.used && symbol.global.storage != Storage::Const || symbol.computed.is_some();
            self.spend(if needed { symbol.components() as usize } else { 0 })?;
            let root = if needed { self.root(symbol, home) } else { Root::Cells(0..0) };
            self.roots.push(root);
        }
        for (index, symbol) in globals.iter().enumerate() {
            if let (Some((unit, initializer)), Root::Cells(cells)) = (symbol.computed, self.roots[index].clone()) {
                self.frame.unit = unit;
                let terms = ir::with_stack(self.unit().depth, || self.value(initializer))?;
                self.builder.store_all(cells, &terms);
            }
        }
        self.inline(main, &[])?;
        self.spend(0)?;
        if self.unit().stage != Stage::Geometry {
            self.write_outputs();
        }
        Ok(())
    }

    /// Writes what the output variables hold at this point.
    pub(super) fn write_outputs(&mut self) {
        let mut outputs = Outputs::new();
        for (index, symbol) in self.symbols.globals.iter().enumerate() {
            if let Root::Cells(cells) = self.roots[index].clone()
                && symbol.written
                && !self.is_input(symbol)
            {
                self.add_outputs(symbol, self.homes[index], cells, &mut outputs);
            }
        }
        // From GLSL 1.30 on, the planes of a stage that says nothing of clipping apply to its position as it is.
        let says_nothing = !outputs.contains_key(&Port::ClipVertex) && !outputs.contains_key(&Port::WrittenDistances);
        if says_nothing
            && self.unit().version >= ir::Version::V130
            && let Some(position) = outputs.get(&Port::Position).cloned()
        {
            outputs.insert(Port::ClipVertex, position);
        }
        self.builder.write_outputs(&outputs);
    }

    fn is_input(&self, symbol: &Symbol) -> bool {
        match symbol.global.storage {
            Storage::Attribute | Storage::Input | Storage::PerVertex => true,
            Storage::Varying => self.unit().stage == Stage::Fragment,
            _ => false,
        }
    }

    fn root(&mut self, symbol: &Symbol<'a>, home: u32) -> Root<'a> {
        if let Some(layout) = &symbol.global.block {
            return Root::Buffer(BufferMap::new(layout, home).into());
        }
        let uniform = (symbol.global.storage == Storage::Uniform).then(|| self.uniform_root(symbol, home));
        let uniform = match uniform {
            Some(root) if !symbol.written => return root,
            copied => copied,
        };
        let initial = |i: usize| symbol.constant.map_or_else(|| default_word(symbol, i), |words| words[i]);
        let cells =
            self.builder.global(symbol.scalars().into_iter().enumerate().map(|(i, scalar)| (scalar, initial(i))));
        let contents = match (uniform, symbol.global.builtin) {
            (Some(root), _) => self.read(&Place::whole(root, cells.len() as u32)),
            (_, Some(Builtin::FragCoord)) => self.frag_coord().into(),
            (_, Some(Builtin::FragDepth)) => Terms::from_elem(self.builder.input(Port::FragCoord.pin(2)), 1),
            (_, Some(Builtin::FragData)) => {
                // Every assignment then leaves a store, which tells the buffers that are written.
                self.builder.forget(cells.clone());
                Terms::new()
            }
            _ if symbol.global.storage == Storage::PerVertex => self.vertex_inputs(symbol, home),
            _ if self.is_input(symbol) => {
                let typed = |(i, scalar)| Some(Pin { scalar, ..pin(symbol, home, i)? });
                symbol.scalars().into_iter().enumerate().filter_map(typed).map(|pin| self.builder.input(pin)).collect()
            }
            _ => Terms::new(),
        };
        self.builder.store_all(cells.clone(), &contents);
        Root::Cells(cells)
    }

    fn vertex_inputs(&mut self, symbol: &Symbol, home: u32) -> Terms {
        let (element, vertices) = symbol.elements();
        let typed = |(i, scalar)| Some(Pin { scalar, ..pin(symbol, home, i)? });
        let pins = Vec::from_iter(symbol.types.scalars(element).into_iter().enumerate().filter_map(typed));
        let inputs = (0..vertices.unwrap_or(1)).flat_map(|vertex| pins.iter().map(move |&pin| (pin, vertex as u8)));
        inputs.map(|(pin, vertex)| self.builder.pure(Node::VertexInput(pin, vertex))).collect()
    }

    fn uniform_root(&self, symbol: &Symbol<'a>, start: u32) -> Root<'a> {
        match (symbol.global.builtin, symbol.global.slot) {
            (Some(Builtin::Parameters(values)), _) => return Root::Parameters(&self.unit().parameters[values]),
            (Some(builtin), _) => return Root::State(builtin),
            (None, Some(unit)) => {
                return Root::Temporary(Terms::from_elem(Term::int(FIXED_UNIT + u32::from(unit)), 1), Type::INT);
            }
            (None, None) => {}
        }
        let (mut layout, mut len) = (Vec::new(), 0);
        symbol.for_each_leaf(|leaf| match leaf {
            Type::Basic(Shape { scalar, columns, rows }) => {
                for row in len..len + u32::from(columns) {
                    layout.extend((0..rows).map(|component| UniformScalar::Number { row, component, scalar }));
                }
                len += u32::from(columns);
            }
            Type::Sampler(ty) => {
                layout.push(UniformScalar::Sampler { name: start + len, ty });
                len += 1;
            }
            _ => unreachable!("{leaf:?} is not a leaf"),
        });
        Root::Uniform(Value::Uniforms { start, len }, layout.into())
    }

    fn frag_coord(&mut self) -> [Term; 4] {
        let layout = self.symbols.units.iter().find_map(|unit| unit.frag_coord_layout).unwrap_or_default();
        let [mut x, mut y, z, w] = std::array::from_fn(|i| self.builder.input(Port::FragCoord.pin(i)));
        if layout.origin_upper_left {
            let [height, ..] = self.builder.read(Value::FramebufferHeight);
            y = self.builder.apply(Op::Subtract, &[height, y]);
        }
        if layout.pixel_center_integer {
            [x, y] = [x, y].map(|term| self.builder.apply(Op::Subtract, &[term, Term::float(0.5)]));
        }
        [x, y, z, w]
    }

    fn add_outputs(&mut self, symbol: &Symbol, home: u32, cells: Range<u32>, outputs: &mut Outputs) {
        if let (None, Storage::Output, Some(shape)) =
            (symbol.global.builtin, symbol.global.storage, symbol.elements().0.shape())
        {
            return self.add_colors(shape, home, cells, outputs);
        }
        for (i, cell) in cells.clone().enumerate() {
            let Some(Pin { port, .. }) = pin(symbol, home, i) else { return };
            if !matches!(port, Port::FragData(_)) || self.is_vector_stored(&cells, i as u32 / 4) {
                outputs.entry(port).or_default().push(self.builder.load(cell));
            }
        }
    }

    /// A fragment shader's own output, with each element filled up to four components.
    fn add_colors(&mut self, shape: Shape, home: u32, cells: Range<u32>, outputs: &mut Outputs) {
        let one = if shape.scalar == Scalar::Float { 1f32.to_bits() } else { 1 };
        for (buffer, given) in (home..).zip(self.builder.load_all(cells).chunks(shape.rows.into())) {
            let rest = [0, 0, 0, one].into_iter().skip(given.len()).map(|word| Term::Constant(shape.scalar, word));
            let port = if buffer == SECOND_SOURCE { Port::SecondSource } else { Port::FragData(buffer as u8) };
            outputs.insert(port, given.iter().copied().chain(rest).collect());
        }
    }

    /// Whether anything may have been stored to one `vec4` of an array.
    fn is_vector_stored(&self, cells: &Range<u32>, element: u32) -> bool {
        self.builder.code().nodes.iter().any(|node| {
            matches!(node, Node::Store(to, _) if cells.contains(&to.cell)
                && (to.index.is_some() || (to.cell - cells.start) / 4 == element))
        })
    }
}

/// Programs that write only part of a coordinate or colour count on the (0, 0, 0, 1) that old hardware left there.
fn default_word(symbol: &Symbol, component: usize) -> ir::Word {
    use Builtin::{FaceColor, Position, TexCoord};
    let is_homogeneous = matches!(symbol.global.builtin, Some(Position | TexCoord | FaceColor(_)));
    if is_homogeneous && component % 4 == 3 { 1f32.to_bits() } else { 0 }
}

/// The input or output that a scalar of a variable stands for.
pub fn pin(symbol: &Symbol, home: u32, component: usize) -> Option<Pin> {
    let global = symbol.global;
    let (element, lane) = ((component / 4) as u8, component % 4);
    let interpolation = interpolation(global);
    Some(match (global.builtin, global.storage, global.slot) {
        (Some(Builtin::TexCoord), ..) => Port::TexCoord(element).pin(lane),
        (Some(Builtin::FragData), ..) => Port::FragData(element).pin(lane),
        (Some(builtin), ..) => port(builtin)?.pin(component),
        (None, Storage::Attribute, Some(index)) => Port::Attribute(Slot::generic(index.into())).pin(component),
        (None, Storage::Attribute, None) => {
            let rows = usize::from(symbol.elements().0.shape()?.rows);
            Port::Named(home, interpolation).pin(component / rows * 4 + component % rows)
        }
        (None, Storage::Varying | Storage::PerVertex, _) => Port::Named(home, interpolation).pin(component),
        _ => return None,
    })
}

fn port(builtin: Builtin) -> Option<Port> {
    Some(match builtin {
        Builtin::Vertex => Port::Attribute(Slot::POSITION),
        Builtin::Normal => Port::Attribute(Slot::NORMAL),
        Builtin::Color => Port::Attribute(Slot::COLOR),
        Builtin::SecondaryColor => Port::Attribute(Slot::SECONDARY_COLOR),
        Builtin::FogCoord => Port::Attribute(Slot::FOG_COORD),
        Builtin::MultiTexCoord(unit) => Port::Attribute(Slot::tex_coord(unit.into())),
        Builtin::VertexId => Port::VertexId,
        Builtin::InstanceId => Port::InstanceId,
        Builtin::Position => Port::Position,
        Builtin::PointSize => Port::PointSize,
        Builtin::ClipVertex => Port::ClipVertex,
        Builtin::ClipDistance => Port::WrittenDistances,
        Builtin::PrimitiveIdIn | Builtin::PrimitiveId => Port::PrimitiveId,
        Builtin::Layer => Port::Layer,
        Builtin::FaceColor(face) => Port::Color(face),
        Builtin::FaceSecondaryColor(face) => Port::SecondaryColor(face),
        Builtin::VaryingColor => Port::Color(Face::Front),
        Builtin::VaryingSecondaryColor => Port::SecondaryColor(Face::Front),
        Builtin::FogFragCoord => Port::FogCoord,
        Builtin::FrontFacing => Port::FrontFacing,
        Builtin::PointCoord => Port::PointCoord,
        Builtin::FragColor => Port::FragColor,
        Builtin::FragDepth => Port::Depth,
        _ => return None,
    })
}
