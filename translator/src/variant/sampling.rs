//! Turns an OpenGL texture lookup into a Vulkan one.

use super::borders;
use crate::fixed::call;
use crate::flat::{Builder, Level, Node, Term, Terms};
use crate::interface::{
    Border, DepthChannel, Filters, Key, SamplerBinding, SamplerField, SamplerKey, SamplerUnit, ShaderWrap, Stage,
    TextureTarget, Value,
};
use crate::ir::scalar::{Alu, Op};
use crate::ir::{Sampler, Scalar};
use crate::stage::StageCode;

/// A lookup as OpenGL defines it.
struct Lookup {
    unit: SamplerUnit,
    target: TextureTarget,
    scalar: Scalar,
    key: SamplerKey,
    /// The axes, then the layer. It may have components to spare.
    coordinate: Terms,
    reference: Option<Term>,
    level: Level,
    offset: [i8; 3],
}

/// Carries out a [`Node::Sample`] or a [`Node::Size`] of a stage whose samplers have these keys.
pub fn look_up_for(builder: &mut Builder, stage: &StageCode, key: &Key, keys: &[SamplerKey], node: Node) -> [Term; 4] {
    let (Node::Sample { sampler, .. } | Node::Size { sampler }) = node else { unreachable!("{node:?} is no lookup") };
    let SamplerBinding { target, scalar, unit, shadow } = stage.samplers()[usize::from(sampler)];
    let (target, mut key) = match unit {
        SamplerUnit::Fixed(unit) if stage.follows_fixed_units => {
            (key.fragment.units[usize::from(unit)].target, keys[usize::from(unit)])
        }
        _ => (target, keys[usize::from(sampler)]),
    };
    // With a depth texture mode of `GL_ALPHA`, the one float would always be zero.
    let as_alpha =
        SamplerKey::comparing([DepthChannel::Zero, DepthChannel::Zero, DepthChannel::Zero, DepthChannel::Result]);
    if stage.code.traits.has_scalar_comparisons && key.compare == as_alpha {
        key.compare = SamplerKey::comparing([DepthChannel::Result; 4]);
    }
    let texture =
        Lookup { scalar: key.bound_scalar(scalar), key, ..Lookup::new(unit, target, Terms::new(), Level::Implicit) };
    match node {
        Node::Sample { coordinate, reference, level, offset, .. } => {
            let texel =
                Lookup { coordinate: builder.unpack(coordinate), reference, level, offset, ..texture }.run(builder);
            let recast = if scalar == Scalar::Int { Op::UintToInt } else { Op::IntToUint };
            if key.bound_scalar(scalar) == scalar { texel } else { texel.map(|bits| builder.apply(recast, &[bits])) }
        }
        // The binding must be the one that the stage's comparisons use.
        _ => Lookup { target: key.bound_target(target), reference: shadow.then_some(Term::ZERO), ..texture }
            .measure(builder),
    }
}

/// Samples the texture that is enabled on a fixed-function unit.
pub fn look_up_unit(builder: &mut Builder, key: &Key, unit: usize, coordinate: [Term; 4]) -> [Term; 4] {
    let target = key.fragment.units[unit].target;
    // A cube map's coordinate is a direction, which q does not change.
    let coordinate =
        if target == TextureTarget::Cube { coordinate.into() } else { call(builder, "projected", &[&coordinate]) };
    let component = Sampler::plain(target).reference_component();
    let reference = (target != TextureTarget::D3).then(|| coordinate[usize::from(component)]);
    let (key, unit) = (key.samplers[Stage::Fragment][unit], SamplerUnit::Fixed(unit as u8));
    Lookup { key, reference, ..Lookup::new(unit, target, coordinate, Level::Implicit) }.run(builder)
}

/// A texel of one of the images that belong to no unit. The place is in pixels for the destination alone.
pub fn look_up_pixel(builder: &mut Builder, unit: SamplerUnit, place: [Term; 4]) -> [Term; 4] {
    let target = if unit == SamplerUnit::Destination { TextureTarget::Rectangle } else { TextureTarget::D2 };
    Lookup::new(unit, target, place.into(), Level::Exact(Term::ZERO)).run(builder)
}

fn divide(builder: &mut Builder, terms: &mut [Term], divisors: &[Term]) {
    terms.iter_mut().zip(divisors).for_each(|(term, &divisor)| *term = builder.apply(Op::Divide, &[*term, divisor]));
}

fn map_gradients(builder: &mut Builder, level: Level, change: impl Fn(&mut Builder, Terms) -> Term) -> Level {
    let Level::Gradient(x, y) = level else { return level };
    let [x, y] = [x, y].map(|gradient| change(builder, builder.unpack(gradient)));
    Level::Gradient(x, y)
}

impl Lookup {
    fn new(unit: SamplerUnit, target: TextureTarget, coordinate: Terms, level: Level) -> Self {
        Self {
            unit,
            target,
            scalar: Scalar::Float,
            key: SamplerKey::default(),
            coordinate,
            reference: None,
            level,
            offset: [0; 3],
        }
    }

    fn axes(&self) -> usize {
        self.target.axes().into()
    }

    fn compares(&self) -> bool {
        self.reference.is_some() && self.key.compare != 0
    }

    fn sampler(&self, builder: &mut Builder) -> u16 {
        builder.sampler(SamplerBinding {
            target: self.target,
            shadow: self.compares(),
            scalar: self.scalar,
            unit: self.unit,
        })
    }

    /// Only as many components as the image has axes may be used.
    fn size(&self, builder: &mut Builder) -> [Term; 3] {
        let sampler = self.sampler(builder);
        builder.components(Node::Size { sampler }).map(|side| builder.apply(Op::IntToFloat, &[side]))
    }

    /// The size that the texture has for OpenGL, where that is not its image's.
    fn given_size(&self, builder: &mut Builder) -> [Term; 4] {
        let sampler = self.sampler(builder) as u8;
        builder.read(Value::Sampler(sampler, SamplerField::Size))
    }

    fn is_in_rows(&self) -> bool {
        self.target == TextureTarget::Buffer && self.key.border != Border::Host
    }

    fn measure(&self, builder: &mut Builder) -> [Term; 4] {
        // naga cannot ask for the layers of a multisampled image.
        let is_given = self.target == TextureTarget::MultisampleArray && self.key.border != Border::Host;
        let [width, height, depth] = if is_given || self.key.border == Border::Texels || self.is_in_rows() {
            let size = self.given_size(builder);
            [0, 1, 2].map(|axis| builder.apply(Op::FloatToInt, &[size[axis]]))
        } else {
            let sampler = self.sampler(builder);
            builder.components(Node::Size { sampler })
        };
        if self.is_in_rows() {
            let in_rows = builder.apply(Op::IntMultiply, &[height, Term::int(TextureTarget::BUFFER_ROW)]);
            return [builder.apply(Op::IntAdd, &[in_rows, width]); 4];
        }
        [width, if self.target == TextureTarget::D1Array { depth } else { height }, depth, depth]
    }

    fn fetch(mut self, builder: &mut Builder, mut level: Term) -> [Term; 4] {
        let mut row = Term::int(0);
        if self.is_in_rows() {
            row = builder.apply(Op::IntShiftRight, &[self.coordinate[0], Term::int(TextureTarget::BUFFER_ROW.ilog2())]);
            self.coordinate[0] =
                builder.apply(Op::IntAnd, &[self.coordinate[0], Term::int(TextureTarget::BUFFER_ROW - 1)]);
        } else if self.key.border == Border::Texels {
            let (size, number) = (self.given_size(builder), builder.apply(Op::IntToFloat, &[level]));
            let column = call(builder, "sheetColumn", &[&size, &[number]])[0];
            let column = builder.apply(Op::FloatToInt, &[column]);
            (self.coordinate[0], level) = (builder.apply(Op::IntAdd, &[self.coordinate[0], column]), Term::int(0));
            for at in self.coordinate.iter_mut().take(self.target.axes().into()) {
                *at = builder.apply(Op::IntAdd, &[*at, Term::int(1)]);
            }
        }
        let (sampler, coordinate) = (self.sampler(builder), self.widen(builder, self.coordinate.clone(), row));
        builder.components(Node::Sample {
            sampler,
            coordinate,
            reference: None,
            level: Level::Texel(level),
            offset: [0; 3],
        })
    }

    fn run(mut self, builder: &mut Builder) -> [Term; 4] {
        self.coordinate.truncate(self.target.coordinates().into());
        if let Level::Texel(level) = self.level {
            return self.fetch(builder, level);
        }
        self.normalize(builder);
        if self.key.bound_target(self.target) != self.target {
            (self.coordinate, self.level) = borders::onto_face(builder, &self.coordinate, self.level);
            self.target = self.key.bound_target(self.target);
        }
        let texel = match self.key.border {
            Border::Texels => self.sample_sheet(builder),
            Border::Color => self.sample_with_border_color(builder),
            _ if self.key.wrap.contains(&ShaderWrap::Clamp) => self.sample_clamped(builder),
            Border::Sampler | Border::Faces | Border::Host => self.sample(builder, self.coordinate.clone(), self.level),
        };
        if self.compares() { std::array::from_fn(|channel| self.compared_channel(channel, texel[0])) } else { texel }
    }

    /// Makes a rectangle's coordinate and gradients run from 0 to 1.
    fn normalize(&mut self, builder: &mut Builder) {
        if self.target != TextureTarget::Rectangle {
            return;
        }
        let size = self.size(builder);
        divide(builder, &mut self.coordinate, &size);
        self.level = map_gradients(builder, self.level, |builder, mut terms| {
            divide(builder, &mut terms, &size);
            builder.vector(&terms)
        });
    }

    /// One lookup by the device.
    fn sample(&self, builder: &mut Builder, coordinate: Terms, level: Level) -> [Term; 4] {
        let sampler = self.sampler(builder);
        let coordinate = self.widen(builder, coordinate, Term::float(0.5));
        let (reference, level) = (self.clamped_reference(builder), self.vulkan_level(builder, level));
        // A place in a sheet already has the offset.
        let offset = if self.key.border == Border::Texels { [0; 3] } else { self.offset };
        builder.components(Node::Sample { sampler, coordinate, reference, level, offset })
    }

    fn clamped_reference(&self, builder: &mut Builder) -> Option<Term> {
        let is_clamped = !self.key.filters.contains(Filters::FLOAT_DEPTH);
        self.reference.filter(|_| self.compares()).map(|depth| if is_clamped { builder.saturate(depth) } else { depth })
    }

    fn footprint(&self, builder: &mut Builder) -> borders::Footprint {
        let (sampler, coordinate) = (self.sampler(builder) as u8, self.coordinate[..self.axes()].into());
        borders::Footprint { sampler, key: self.key, coordinate, level: self.level, offset: self.offset }
    }

    fn sample_with_border_color(&self, builder: &mut Builder) -> [Term; 4] {
        let texel = self.sample(builder, self.coordinate.clone(), self.level);
        let reference = self.clamped_reference(builder);
        self.footprint(builder).blend_border(builder, texel, reference)
    }

    fn sample_clamped(&self, builder: &mut Builder) -> [Term; 4] {
        self.footprint(builder).clamp(builder, |builder, axes, level| self.sample(builder, self.in_layer(axes), level))
    }

    /// A coordinate with these axes, and the lookup's own layer if it has one.
    fn in_layer(&self, mut axes: Terms) -> Terms {
        axes.extend(self.coordinate[self.axes()..].iter().copied());
        axes
    }

    fn sample_sheet(&self, builder: &mut Builder) -> [Term; 4] {
        let size = self.size(builder);
        self.footprint(builder).filter_sheet(builder, |builder, mut texel| {
            divide(builder, &mut texel, &size);
            self.sample(builder, self.in_layer(texel), Level::Exact(Term::ZERO))
        })
    }

    /// A vector for an image that has two axes where the texture has one.
    fn widen(&self, builder: &mut Builder, mut terms: Terms, t: Term) -> Term {
        if self.axes() == 1 {
            terms.insert(1, t);
        }
        builder.vector(&terms)
    }

    fn vulkan_level(&self, builder: &mut Builder, level: Level) -> Level {
        match level {
            // naga can compare only at a whole level.
            Level::Exact(level) if self.compares() && level != Term::ZERO => {
                let [width, height, _] = self.size(builder);
                let [s, t] = [width, height].map(|size| call(builder, "levelAsGradient", &[&[level], &[size]])[0]);
                Level::Gradient(builder.vector(&[s, Term::ZERO]), builder.vector(&[Term::ZERO, t]))
            }
            level => map_gradients(builder, level, |builder, terms| self.widen(builder, terms, Term::ZERO)),
        }
    }

    fn compared_channel(&self, channel: usize, result: Term) -> Term {
        match self.key.compare >> (2 * channel) & 3 {
            code if code == DepthChannel::Zero as u8 => Term::ZERO,
            code if code == DepthChannel::One as u8 => Term::ONE,
            _ => result,
        }
    }
}
