//! One fragment, from its varyings to the colours and depth that are written.

use smallvec::smallvec;

use super::piece::record;
use super::sampling::{look_up_for, look_up_pixel, look_up_unit};
use super::varyings::Varyings;
use crate::fixed::{self, call, has_bit};
use crate::flat::{Builder, Node, Outputs, Pin, Port, Table, Term, Terms};
use crate::interface::{
    AlphaTest, Face, FogMode, Key, PieceKey, PieceShape, PixelSource, SamplerUnit, Slot, Stage, Value,
};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{Scalar, expand};
use crate::stage::StageCode;

/// Writes `FragData` for each draw buffer that gets a colour, and perhaps `Depth` and `SampleMask`.
pub fn process_fragment(builder: &mut Builder, stage: Option<&StageCode>, key: &Key, varyings: &Varyings) {
    let pixel = (key.pixels != PixelSource::Off).then(|| {
        let texel = varyings.vector(builder, Port::Attribute(Slot::IMAGE_COORD));
        look_up_pixel(builder, SamplerUnit::PixelImage, texel)
    });
    let depth = match key.pixels {
        PixelSource::Depth => pixel.map(|texel| texel[0]),
        _ => key.raster.clamp_depth.then(|| unclipped_depth(builder, key, varyings)),
    };
    let mut fragment = Fragment { builder, key, varyings, pixel, depth, discarded: Term::FALSE };
    let mut results = fragment.shade(stage);
    let fog = stage.filter(|stage| !stage.follows_fixed_units).map_or(key.fragment.fog, |stage| stage.fog);
    let mut outputs = fragment.colors(&results, fog);
    if let Some(depth) = results.remove(&Port::Depth).map(|depth| depth[0]).or(depth) {
        outputs.insert(Port::Depth, fragment.clamp_depth(depth));
    }
    // Nothing that follows applies to a colour of integers.
    let is_integer = |_: &Port, terms: &mut Terms| !fragment.builder.code().are_floats(terms);
    let integers: Outputs = outputs.extract_if(.., is_integer).collect();
    let alpha = outputs.get(&Port::FragData(0)).map_or(Term::ONE, |color| color[3]);
    if key.raster.draw_buffer_scalar(0) == Scalar::Float && !key.raster.is_indexed {
        fragment.test_alpha(alpha);
    }
    if key.raster.alpha_to_one {
        replace_alpha(fragment.builder, alpha, key.raster.coverage_samples, &mut outputs);
    }
    fragment.apply_masks();
    if key.raster.logic_op != 0 {
        super::logic_op::apply(fragment.builder, key.raster.logic_op, &mut outputs);
    }
    outputs.extend(integers);
    outputs.retain(|port, _| !matches!(*port, Port::FragData(n) if has_bit(key.raster.absent_draw_buffers, n.into())));
    // Discarding once, at the end, leaves every lookup its derivatives.
    fragment.builder.discard_if(fragment.discarded);
    fragment.builder.write_outputs(&outputs);
}

/// The window depth of a fragment that the near and far planes have not clipped.
fn unclipped_depth(builder: &mut Builder, key: &Key, varyings: &Varyings) -> Term {
    let (z, inverse_w) = (varyings.input(builder, Port::UnclippedDepth.pin(0)), builder.input(Port::FragCoord.pin(3)));
    let range = builder.read(Value::DepthRange);
    let depth = call(builder, "windowDepth", &[&[z], &[inverse_w], &range])[0];
    if !key.raster.offset_depth {
        return depth;
    }
    let slopes = [Op::DerivativeX, Op::DerivativeY].map(|op| builder.apply(op, &[depth]));
    let offset = builder.read(Value::PolygonOffset);
    call(builder, "withOffset", &[&[depth], &slopes, &offset])[0]
}

/// Makes every alpha 1, after turning `alpha` into coverage of this many `samples`, if there are any.
fn replace_alpha(builder: &mut Builder, alpha: Term, samples: u8, outputs: &mut Outputs) {
    let colors = outputs.iter_mut().filter(|(port, _)| matches!(port, Port::FragData(_)));
    colors.for_each(|(_, color)| color[3] = Term::ONE);
    if samples > 0 {
        let uncovered = call(builder, "uncoveredSamples", &[&[alpha], &[Term::float(samples.into())]])[0];
        let all = Term::int(u32::MAX >> (32 - samples.min(31)));
        outputs.insert(Port::SampleMask, smallvec![builder.apply(Op::IntShiftRight, &[all, uncovered])]);
    }
}

fn is_smooth_line(piece: PieceKey) -> bool {
    piece.shape == PieceShape::LineQuad && piece.line_smooth
}

struct Fragment<'a> {
    builder: &'a mut Builder,
    key: &'a Key,
    varyings: &'a Varyings<'a>,
    /// The texel of a pixel rectangle.
    pixel: Option<[Term; 4]>,
    /// The depth, if it is not the rasterizer's.
    depth: Option<Term>,
    discarded: Term,
}

impl Fragment<'_> {
    fn shade(&mut self, stage: Option<&StageCode>) -> Outputs {
        let Self { key, varyings, pixel, depth, .. } = *self;
        let input = |builder: &mut Builder, pin: Pin| match (pixel, key.pixels, pin.port, pin.component) {
            (Some(texel), PixelSource::Color, Port::Color(Face::Front), i) => texel[i as usize],
            (_, _, Port::FragCoord, 2) if let Some(depth) = depth => depth,
            _ => varyings.input(builder, pin),
        };
        if let Some(stage) = stage {
            let look_up =
                |builder: &mut Builder, node| look_up_for(builder, stage, key, &key.samplers[Stage::Fragment], node);
            return self.builder.inline(&stage.code, input, look_up);
        }
        if key.raster.is_indexed {
            let red = input(self.builder, Port::Color(Face::Front).pin(0));
            let index =
                if key.pixels == PixelSource::Color { call(self.builder, "eightBits", &[&[red]])[0] } else { red };
            return Outputs::from([(Port::FragColor, smallvec![index; 4])]);
        }
        let color = fixed::shade_fragment(
            self.builder,
            key,
            |builder, port| std::array::from_fn(|i| input(builder, port.pin(i))),
            |builder, unit, coordinate| look_up_unit(builder, key, unit, coordinate),
        );
        Outputs::from([(Port::FragColor, color)])
    }

    /// The final colour of each draw buffer.
    fn colors(&mut self, results: &Outputs, fog: FogMode) -> Outputs {
        let raster = self.key.raster;
        let depth = self.varyings.input(self.builder, Port::FogCoord.pin(0));
        let coverage = self.coverage();
        let second = results.get(&Port::SecondSource).filter(|color| self.builder.code().are_floats(color));
        let finish = |buffer| {
            let output = if raster.broadcast { 0 } else { buffer };
            let mut color = results.get(&Port::FragData(output)).or(results.get(&Port::FragColor))?.clone();
            let (given, wanted) = (self.builder.code().scalar(color[0]), raster.draw_buffer_scalar(buffer));
            // A colour of another type than its buffer is undefined. Integers keep their bits, and the rest is not written.
            if given.is_integer() != wanted.is_integer() {
                return None;
            }
            if given.is_integer() {
                color.iter_mut().for_each(|term| *term = expand::convert(self.builder, given, wanted, *term));
                return Some((Port::FragData(buffer), color));
            }
            if raster.is_indexed {
                let mut index = fixed::fog_index(self.builder, fog, color[0], depth);
                if coverage != Term::ONE && !raster.points.fade {
                    index = call(self.builder, "coveredIndex", &[&[index], &[coverage]])[0];
                }
                return Some((Port::FragData(buffer), call(self.builder, "storedIndex", &[&[index]])));
            }
            // Otherwise writing it clamps it.
            let is_used_first = raster.float_target || fog != FogMode::Off || coverage != Term::ONE;
            if is_used_first && !raster.unclamped_fragment_color {
                color.iter_mut().for_each(|term| *term = self.builder.saturate(*term));
            }
            let mut color = fixed::fog(self.builder, fog, color, depth);
            color[3] = self.builder.apply(Op::Multiply, &[color[3], coverage]);
            Some((Port::FragData(buffer), color))
        };
        (0..=raster.extra_draw_buffers)
            .filter_map(finish)
            .chain(second.map(|color| (Port::SecondSource, color.clone())))
            .collect()
    }

    fn clamp_depth(&mut self, depth: Term) -> Terms {
        if !self.key.raster.clamp_depth {
            return smallvec![self.builder.saturate(depth)];
        }
        let range = self.builder.read(Value::DepthRange);
        call(self.builder, "withinDepthRange", &[&[depth], &range])
    }

    /// How much of the pixel an antialiased primitive or a faded point covers.
    fn coverage(&mut self) -> Term {
        let piece = self.key.piece;
        let coverage = if self.key.raster.points.enabled && self.key.raster.points.smooth {
            let [place, size] =
                [Port::PointCoord, Port::PointSize].map(|port| self.varyings.vector(self.builder, port));
            call(self.builder, "pointCoverage", &[&place, &size])[0]
        } else if is_smooth_line(piece) {
            self.line_coverage()
        } else if piece.shape == PieceShape::Triangle {
            self.polygon_coverage()
        } else {
            Term::ONE
        };
        self.discard_if(Op::LessEqual, [coverage, Term::ZERO]);
        if self.varyings.len(Port::PointFade) == 0 {
            return coverage;
        }
        let fade = self.varyings.input(self.builder, Port::PointFade.pin(0));
        self.builder.apply(Op::Multiply, &[coverage, fade])
    }

    /// Sums the areas that the polygon's edges sweep out of the pixel.
    fn polygon_coverage(&mut self) -> Term {
        let [start, end, ..] = self.varyings.vector(self.builder, Port::Outline);
        let builder = &mut *self.builder;
        let [start, end] = [start, end].map(|index| builder.apply(Op::FloatToInt, &[index]));
        let centre = [0, 1].map(|axis| builder.input(Port::FragCoord.pin(axis)));
        let cells = builder.local([Scalar::Int, Scalar::Float]);
        builder.store(cells.start, start);
        builder.forget(cells.clone());
        builder.begin_loop();
        let [index, area] = [0, 1].map(|cell| builder.load(cells.start + cell));
        let is_past = builder.apply(Op::IntLessEqual, &[end, index]);
        builder.break_if(is_past);
        let edge: [Term; 4] = builder.components(record(index, Scalar::Float));
        let swept = call(builder, "sweptArea", &[&edge, &centre])[0];
        let next = [builder.apply(Op::IntAdd, &[index, Term::int(1)]), builder.apply(Op::Add, &[area, swept])];
        builder.store_all(cells.clone(), &next);
        builder.end_loop();
        let area = builder.load(cells.start + 1);
        call(builder, "polygonCoverage", &[&[area]])[0]
    }

    /// A pixel spans two steps of the stipple, and each counts for its share if it is drawn.
    fn line_coverage(&mut self) -> Term {
        let mut drawn = [Term::ONE; 2];
        if self.key.piece.line_stipple {
            let bits = self.call_on_line("smoothStippleBits", &[]);
            drawn = [0, 1].map(|step| {
                let is_set = self.line_stipple(bits[step]);
                self.builder.apply(Op::IntToFloat, &[is_set])
            });
        }
        self.call_on_line("lineCoverage", &drawn)[0]
    }

    /// A bit of the line stipple, as 0 or 1.
    fn line_stipple(&mut self, index: Term) -> Term {
        let [_, _, pattern, _] = self.builder.read(Value::Line);
        let pattern = self.builder.apply(Op::FloatToInt, &[pattern]);
        self.bit(pattern, index)
    }

    fn call_on_line(&mut self, function: &str, more: &[Term]) -> Terms {
        let place = self.varyings.vector(self.builder, Port::LineCoord);
        let inverse_w = self.builder.input(Port::FragCoord.pin(3));
        let line = self.builder.read(Value::Line);
        call(self.builder, function, &[&place, &[inverse_w], &line, more])
    }

    fn discard_if(&mut self, op: Op, operands: [Term; 2]) {
        let condition = self.builder.apply(op, &operands);
        self.discarded = self.builder.apply(Op::BoolOr, &[self.discarded, condition]);
    }

    fn test_alpha(&mut self, mut alpha: Term) {
        let raster = self.key.raster;
        if raster.alpha_test == AlphaTest::Always {
            return;
        }
        let [mut reference, ..] = self.builder.read(Value::AlphaReference);
        if !raster.unclamped_fragment_color {
            alpha = self.builder.saturate(alpha);
        }
        if !raster.float_target {
            [alpha, reference] = [alpha, reference].map(|term| call(self.builder, "eightBits", &[&[term]])[0]);
        }
        match raster.alpha_test {
            AlphaTest::Always => {}
            AlphaTest::Never => self.discarded = Term::TRUE,
            AlphaTest::Less => self.discard_if(Op::LessEqual, [reference, alpha]),
            AlphaTest::LessEqual => self.discard_if(Op::Less, [reference, alpha]),
            AlphaTest::Greater => self.discard_if(Op::LessEqual, [alpha, reference]),
            AlphaTest::GreaterEqual => self.discard_if(Op::Less, [alpha, reference]),
            AlphaTest::NotEqual => self.discard_if(Op::Equal, [alpha, reference]),
            AlphaTest::Equal => {
                self.discard_if(Op::Less, [alpha, reference]);
                self.discard_if(Op::Less, [reference, alpha]);
            }
        }
    }

    /// Bitmaps, stipples, and the clipping that the device does not do.
    fn apply_masks(&mut self) {
        let Key { raster, piece, pixels, .. } = *self.key;
        if let (Some(texel), PixelSource::Bitmap) = (self.pixel, pixels) {
            self.discard_if(Op::Equal, [texel[0], Term::ZERO]);
        }
        for plane in (0..self.varyings.len(Port::ClipDistances)).filter(|_| raster.clip_by_discard) {
            let distance = self.varyings.input(self.builder, Port::ClipDistances.pin(plane));
            self.discard_if(Op::Less, [distance, Term::ZERO]);
        }
        if raster.polygon_stipple {
            let [x, y] = [0, 1].map(|axis| {
                let position = self.builder.input(Port::FragCoord.pin(axis));
                let pixel = self.builder.apply(Op::FloatToInt, &[position]);
                self.builder.apply(Op::IntAnd, &[pixel, Term::int(31)])
            });
            let row = self.polygon_stipple_row(y);
            let bit = self.bit(row, x);
            self.discard_if(Op::IntEqual, [bit, Term::int(0)]);
        }
        if piece.line_stipple
            && matches!(piece.shape, PieceShape::Line | PieceShape::LineQuad)
            && !is_smooth_line(piece)
        {
            let index = self.call_on_line("lineStippleBit", &[])[0];
            let bit = self.line_stipple(index);
            self.discard_if(Op::IntEqual, [bit, Term::int(0)]);
        }
    }

    fn polygon_stipple_row(&mut self, y: Term) -> Term {
        let builder = &mut *self.builder;
        let table = builder.table(Table::from_iter([Value::PolygonStipple]));
        let index = Some(builder.apply(Op::IntShiftRight, &[y, Term::int(2)]));
        let rows: [Term; 4] = builder.components(Node::Read { table, row: 0, index, scalar: Scalar::Int });
        let lane = builder.apply(Op::IntAnd, &[y, Term::int(3)]);
        builder.pick(Scalar::Int, &rows, lane)
    }

    fn bit(&mut self, bits: Term, index: Term) -> Term {
        let shifted = self.builder.apply(Op::IntShiftRight, &[bits, index]);
        self.builder.apply(Op::IntAnd, &[shifted, Term::int(1)])
    }
}
