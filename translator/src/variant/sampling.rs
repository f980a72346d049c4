//! Turns an OpenGL texture lookup into a Vulkan one.

use super::borders;
use crate::fixed::call;
use crate::flat::{Builder, Level, Node, Term, Terms};
use crate::interface::{
    Border, DepthChannel, Key, SamplerBinding, SamplerKey, SamplerUnit, ShaderWrap, Stage, TextureTarget,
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
}

/// Carries out a [`Node::Sample`] of a stage whose samplers have these keys.
pub fn look_up_for(builder: &mut Builder, stage: &StageCode, key: &Key, keys: &[SamplerKey], node: Node) -> [Term; 4] {
    let Node::Sample { sampler, coordinate, reference, level } = node else { unreachable!("{node:?} is no lookup") };
    let SamplerBinding { target, scalar, unit, .. } = stage.samplers()[usize::from(sampler)];
    let coordinate = builder.unpack(coordinate);
    let (target, key) = match unit {
        SamplerUnit::Fixed(unit) if stage.follows_fixed_units => {
            (key.fragment.units[usize::from(unit)].target, keys[usize::from(unit)])
        }
        _ => (target, keys[usize::from(sampler)]),
    };
    Lookup { unit, target, scalar, key, coordinate, reference, level }.run(builder)
}

/// Samples the texture that is enabled on a fixed-function unit.
pub fn look_up_unit(builder: &mut Builder, key: &Key, unit: usize, coordinate: [Term; 4]) -> [Term; 4] {
    let target = key.fragment.units[unit].target;
    // A cube map's coordinate is a direction, which q does not change.
    let coordinate =
        if target == TextureTarget::Cube { coordinate.into() } else { call(builder, "projected", &[&coordinate]) };
    let can_compare = !matches!(target, TextureTarget::Cube | TextureTarget::D3);
    let component = Sampler { dimension: target, shadow: true }.reference_component();
    let reference = can_compare.then(|| coordinate[usize::from(component)]);
    let (key, unit) = (key.samplers[Stage::Fragment][unit], SamplerUnit::Fixed(unit as u8));
    Lookup { unit, target, scalar: Scalar::Float, key, coordinate, reference, level: Level::Implicit }.run(builder)
}

/// A texel of one of the images that belong to no unit. The place is in pixels for the destination alone.
pub fn look_up_pixel(builder: &mut Builder, unit: SamplerUnit, place: [Term; 4]) -> [Term; 4] {
    let (key, level) = (SamplerKey::default(), Level::Exact(Term::ZERO));
    let target = if unit == SamplerUnit::Destination { TextureTarget::Rectangle } else { TextureTarget::D2 };
    Lookup { unit, target, scalar: Scalar::Float, key, coordinate: place.into(), reference: None, level }.run(builder)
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
        builder.components(Node::Size { sampler })
    }

    fn run(mut self, builder: &mut Builder) -> [Term; 4] {
        self.coordinate.truncate(self.target.coordinates().into());
        self.normalize(builder);
        if self.key.bound_target(self.target) != self.target {
            (self.coordinate, self.level) = borders::onto_face(builder, &self.coordinate, self.level);
            self.target = self.key.bound_target(self.target);
        }
        let texel = match self.key.border {
            // Integers are never filtered, so no border is blended in.
            _ if self.scalar != Scalar::Float => self.sample(builder, self.coordinate.clone(), self.level),
            Border::Texels => self.sample_sheet(builder),
            Border::Color => self.sample_with_border_color(builder),
            _ if self.key.wrap.contains(&ShaderWrap::Clamp) => self.sample_clamped(builder),
            Border::Sampler | Border::Faces => self.sample(builder, self.coordinate.clone(), self.level),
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
        builder.components(Node::Sample { sampler, coordinate, reference, level })
    }

    fn clamped_reference(&self, builder: &mut Builder) -> Option<Term> {
        self.reference.filter(|_| self.compares()).map(|depth| builder.saturate(depth))
    }

    fn footprint(&self, builder: &mut Builder) -> borders::Footprint {
        let (sampler, coordinate) = (self.sampler(builder) as u8, self.coordinate[..self.axes()].into());
        borders::Footprint { sampler, key: self.key, coordinate, level: self.level }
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
