//! Borders that no Vulkan sampler has. What a lookup takes from them depends on the level and the filter in force, so
//! the shader works those out as OpenGL 2.1 does in sections 3.8.8 and 3.8.9.

use crate::fixed::call;
use crate::flat::{Builder, Level, Term, Terms};
use crate::interface::{Filters, SamplerField, SamplerKey, Scalar, ShaderWrap, Value};
use crate::ir::scalar::{Alu, Op};

/// Where a lookup falls in a texture that is not a cube map.
pub struct Footprint {
    pub sampler: u8,
    pub key: SamplerKey,
    /// The axes alone.
    pub coordinate: Terms,
    pub level: Level,
    pub offset: [i8; 3],
}

/// How one lookup is filtered.
struct Filtering {
    /// 1 where the filter is linear within a level, and 0 where it is nearest.
    linear: Term,
    levels: [Term; 2],
    /// The weight of the second level.
    blend: Term,
}

impl Footprint {
    /// Mixes the border colour into `texel`, which was clamped to the edge.
    pub fn blend_border(&self, builder: &mut Builder, texel: [Term; 4], reference: Option<Term>) -> [Term; 4] {
        let filters = self.key.filters;
        if filters.contains(Filters::MIN_LINEAR) && filters.intersects(Filters::MIPMAPS) {
            return self.blended(builder, filters, texel, reference);
        }
        // Only the base level is filtered linearly, so most lookups are plainly too far inside to need more work.
        // Derivatives must be taken before that branch, where the builder then finds them.
        gradients(builder, &self.coordinate, self.level);
        let inside = self.inside(builder, Term::ZERO, Term::ONE);
        let is_near_edge = builder.apply(Op::Less, &[inside, Term::ONE]);
        replace_if(builder, is_near_edge, texel, |builder| {
            self.blended(builder, filters - Filters::MIPMAPS, texel, reference)
        })
    }

    /// `GL_CLAMP` with a sampler that clamps to the border, given a way to sample at a coordinate and a level.
    ///
    /// The level of detail must follow the coordinate as it was before clamping. Gradients of our own are dear, so they
    /// are used only where clamping has changed the device's.
    pub fn clamp(&self, builder: &mut Builder, sample: impl Fn(&mut Builder, Terms, Level) -> [Term; 4]) -> [Term; 4] {
        let clamp = |(&at, wrap)| if wrap == ShaderWrap::Clamp { builder.saturate(at) } else { at };
        let clamped: Terms = self.coordinate.iter().zip(self.key.wrap).map(clamp).collect();
        let bias = match (self.level, self.key.filters.intersects(Filters::MIPMAPS)) {
            (Level::Implicit, true) => Term::ZERO,
            (Level::Bias(bias), true) => bias,
            _ => return sample(builder, clamped, self.level),
        };
        let [given, seen] = [&self.coordinate, &clamped].map(|coordinate| gradients(builder, coordinate, self.level));
        let with_gradients = |builder: &mut Builder| {
            let scale = builder.apply(Op::Exp2, &[bias]);
            let [x, y] = given.each_ref().map(|gradient| {
                let scaled: Terms = gradient.iter().map(|&step| builder.apply(Op::Multiply, &[step, scale])).collect();
                builder.vector(&scaled)
            });
            sample(builder, clamped.clone(), Level::Gradient(x, y))
        };
        if self.key.filters.contains(Filters::OWN_GRADIENTS) {
            return with_gradients(builder);
        }
        let agree = given.iter().flatten().zip(seen.iter().flatten()).fold(Term::TRUE, |agree, (&given, &seen)| {
            let is_same = builder.apply(Op::Equal, &[given, seen]);
            builder.apply(Op::BoolAnd, &[agree, is_same])
        });
        let differ = builder.apply(Op::BoolNot, &[agree]);
        let texel = sample(builder, clamped.clone(), self.level);
        replace_if(builder, differ, texel, with_gradients)
    }

    fn blended(&self, builder: &mut Builder, filters: Filters, texel: [Term; 4], reference: Option<Term>) -> [Term; 4] {
        let Filtering { linear, levels, blend } = self.filtering(builder, filters);
        let [first, second] = levels.map(|level| self.inside(builder, level, linear));
        let inside = builder.apply(Op::Mix, &[first, second, blend]);
        let mut border = self.read(builder, SamplerField::BorderColor);
        let scalar = builder.code().scalar(texel[0]);
        if scalar != Scalar::Float {
            let high = self.read(builder, SamplerField::BorderHigh);
            border = std::array::from_fn(|channel| joined(builder, scalar, [border[channel], high[channel]]));
        }
        if let Some(reference) = reference {
            border = [call(builder, "comparedBorder", &[&[reference], &border])[0]; 4];
        }
        mix(builder, border, texel, inside)
    }

    /// Filters a sheet, given a way to interpolate it at a place in texels.
    pub fn filter_sheet(&self, builder: &mut Builder, sample: impl Fn(&mut Builder, Terms) -> [Term; 4]) -> [Term; 4] {
        let Filtering { linear, levels, blend } = self.filtering(builder, self.key.filters);
        let [first, second] = levels.map(|level| {
            let place = self.place_in_sheet(builder, level, linear);
            sample(builder, place)
        });
        mix(builder, first, second, blend)
    }

    fn read(&self, builder: &mut Builder, field: SamplerField) -> [Term; 4] {
        builder.read(Value::Sampler(self.sampler, field))
    }

    /// What is not used here is pruned, so filters that agree cost no level of detail.
    fn filtering(&self, builder: &mut Builder, filters: Filters) -> Filtering {
        let (unbiased, limits) = (self.unbiased_detail(builder), self.read(builder, SamplerField::Levels));
        let detail = call(builder, "limitedDetail", &[&[unbiased], &limits])[0];
        let [magnified, minified] = [Filters::MAG_LINEAR, Filters::MIN_LINEAR]
            .map(|flag| if filters.contains(flag) { Term::ONE } else { Term::ZERO });
        let minifies = builder.apply(Op::Less, &[Term::ZERO, detail]);
        let linear = builder.select(minifies, minified, magnified);
        if filters.contains(Filters::MIP_LINEAR) {
            let pair = call(builder, "levelPair", &[&[detail], &limits]);
            return Filtering { linear, levels: [pair[0], pair[1]], blend: pair[2] };
        }
        let is_mipmapped = filters.contains(Filters::MIP_NEAREST);
        let level = if is_mipmapped { call(builder, "nearestLevel", &[&[detail], &limits])[0] } else { Term::ZERO };
        Filtering { linear, levels: [level; 2], blend: Term::ZERO }
    }

    fn unbiased_detail(&self, builder: &mut Builder) -> Term {
        if let Level::Exact(detail) = self.level {
            return detail;
        }
        let [x, y] = gradients(builder, &self.coordinate, self.level).map(|mut gradient| {
            gradient.resize(3, Term::ZERO);
            gradient
        });
        let size = self.read(builder, SamplerField::Size);
        let detail = call(builder, "levelOfDetail", &[&x, &y, &size])[0];
        if let Level::Bias(bias) = self.level { builder.apply(Op::Add, &[detail, bias]) } else { detail }
    }

    /// The coordinate, the wrap mode and the size of a level, for each axis.
    fn axes(&self, builder: &mut Builder, level: Term) -> Vec<(Term, ShaderWrap, Term)> {
        let base = self.read(builder, SamplerField::Size);
        let size = if level == Term::ZERO { base.into() } else { call(builder, "levelSize", &[&base, &[level]]) };
        let along = |axis: usize| {
            let (mut at, wrap, size) = (self.coordinate[axis], self.key.wrap[axis], size[axis]);
            if self.offset[axis] != 0 {
                let step = builder.apply(Op::Divide, &[Term::float(self.offset[axis].into()), size]);
                at = builder.apply(Op::Add, &[at, step]);
            }
            (at, wrap, size)
        };
        (0..self.coordinate.len()).map(along).collect()
    }

    /// How much of a lookup in one level misses the border.
    fn inside(&self, builder: &mut Builder, level: Term, linear: Term) -> Term {
        self.axes(builder, level).into_iter().fold(Term::ONE, |inside, (at, wrap, size)| {
            let function = match wrap {
                ShaderWrap::Clamp => "insideClamped",
                ShaderWrap::MirrorClamp => "insideMirrored",
                ShaderWrap::ClampToBorder => "insideBorder",
                ShaderWrap::MirrorClampToBorder => "insideMirroredBorder",
                _ => return inside,
            };
            let share = call(builder, function, &[&[at], &[size], &[linear]])[0];
            builder.apply(Op::Multiply, &[inside, share])
        })
    }

    fn place_in_sheet(&self, builder: &mut Builder, level: Term, linear: Term) -> Terms {
        let axes = self.axes(builder, level);
        let along_axis = |(at, wrap, size)| {
            // How far past the image a lookup may be centred, in texels.
            let (at, reach) = match wrap {
                ShaderWrap::Repeat => (builder.apply(Op::Fract, &[at]), 0.0),
                ShaderWrap::MirroredRepeat => (call(builder, "mirrored", &[&[at]])[0], -0.5),
                ShaderWrap::Off | ShaderWrap::ClampToEdge => (at, -0.5),
                ShaderWrap::Clamp => (at, 0.0),
                ShaderWrap::ClampToBorder => (at, 0.5),
                ShaderWrap::MirrorClamp => (call(builder, "mirroredOnce", &[&[at], &[size]])[0], 0.0),
                ShaderWrap::MirrorClampToBorder => (call(builder, "mirroredOnce", &[&[at], &[size]])[0], 0.5),
                ShaderWrap::MirrorClampToEdge => (builder.apply(Op::Abs, &[at]), -0.5),
            };
            call(builder, "placeInLevel", &[&[at], &[size], &[Term::float(reach)], &[linear]])[0]
        };
        let mut place: Terms = axes.into_iter().map(along_axis).collect();
        if level != Term::ZERO {
            let size = self.read(builder, SamplerField::Size);
            let column = call(builder, "sheetColumn", &[&size, &[level]])[0];
            place[0] = builder.apply(Op::Add, &[place[0], column]);
        }
        place
    }
}

/// Turns a lookup in a cube map into one in an array of its faces.
pub fn onto_face(builder: &mut Builder, direction: &[Term], level: Level) -> (Terms, Level) {
    let axis = call(builder, "majorAxis", &[direction]);
    let mut coordinate = call(builder, "onFace", &[&axis, direction]);
    coordinate.push(call(builder, "faceNumber", &[&axis])[0]);
    if let Level::Exact(_) = level {
        return (coordinate, level);
    }
    // The face's own coordinates jump where a neighbouring pixel sees another face.
    let bias = if let Level::Bias(bias) = level { bias } else { Term::ZERO };
    let [x, y] = gradients(builder, direction, level).map(|gradient| {
        let on_face = call(builder, "gradientOnFace", &[&axis, direction, &gradient, &[bias]]);
        builder.vector(&on_face)
    });
    (coordinate, Level::Gradient(x, y))
}

fn gradients(builder: &mut Builder, coordinate: &[Term], level: Level) -> [Terms; 2] {
    match level {
        Level::Gradient(x, y) => [x, y].map(|gradient| builder.unpack(gradient)),
        _ => {
            [Op::DerivativeX, Op::DerivativeY].map(|op| coordinate.iter().map(|&at| builder.apply(op, &[at])).collect())
        }
    }
}

/// `texel`, or what `other` computes in a branch that is taken where `condition` holds.
fn replace_if(
    builder: &mut Builder,
    condition: Term,
    texel: [Term; 4],
    other: impl FnOnce(&mut Builder) -> [Term; 4],
) -> [Term; 4] {
    let result = builder.local([builder.code().scalar(texel[0]); 4]);
    builder.store_all(result.clone(), &texel);
    builder.begin_if(condition);
    let other = other(builder);
    builder.store_all(result.clone(), &other);
    builder.end_if();
    let result = builder.load_all(result);
    std::array::from_fn(|channel| result[channel])
}

/// The integer whose low and high 16 bits these floats are.
fn joined(builder: &mut Builder, scalar: Scalar, halves: [Term; 2]) -> Term {
    let [low, high] = halves.map(|half| builder.apply(Op::FloatToInt, &[half]));
    let high = builder.apply(Op::IntMultiply, &[high, Term::int(1 << 16)]);
    let whole = builder.apply(Op::IntAdd, &[high, low]);
    if scalar == Scalar::Uint { builder.apply(Op::IntToUint, &[whole]) } else { whole }
}

fn mix(builder: &mut Builder, from: [Term; 4], to: [Term; 4], weight: Term) -> [Term; 4] {
    let scalar = builder.code().scalar(from[0]);
    if scalar != Scalar::Float {
        // Integers are never filtered, so the weight is 0 or 1.
        let is_first = builder.apply(Op::Less, &[weight, Term::float(0.5)]);
        return std::array::from_fn(|channel| {
            builder.apply(Op::Select(scalar), &[is_first, from[channel], to[channel]])
        });
    }
    std::array::from_fn(|channel| builder.apply(Op::Mix, &[from[channel], to[channel], weight]))
}
