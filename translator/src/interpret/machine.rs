//! Runs steps for a group of vertices.
//!
//! Arithmetic has no effects, so it runs in every lane, even one that a branch has switched off. Only stores, lookups
//! and control flow look at which lanes are active.

use std::sync::Arc;

use super::steps::{Detail, Lookup, Register, Step, Steps};
use super::{LANES, Lanes, ORIGIN, TextureReader};
use crate::interface::{Scalar, Slot, Vec4Bits};
use crate::ir::Word;
use crate::ir::scalar::Op;

/// The bound on one group's loop iterations, so that a shader that never ends cannot hang the program.
const MAX_ITERATIONS: u32 = 1 << 20;

/// Groups of up to this many vertices use only as many lanes.
const FEW_LANES: usize = 4;

/// A bit for each lane.
type Mask = u32;

/// A table, since SSE2 cannot shift each lane by its own amount.
const LANE_BITS: [Mask; LANES] = {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        (bits[lane], lane) = (1 << lane, lane + 1);
    }
    bits
};

#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Words([Word; LANES]);

/// What steps read, besides registers and cells.
pub struct Sources<'a> {
    /// How many lanes have a vertex.
    pub count: usize,
    pub fetch: &'a mut dyn FnMut(Slot, usize, &mut [f32]),
    pub values: &'a [Vec<Vec4Bits>; 4],
    pub textures: &'a [Option<Arc<dyn TextureReader>>],
    pub instance: u32,
}

#[derive(Debug)]
pub struct Machine {
    registers: Vec<Words>,
    cells: Vec<Words>,
    /// In how many lanes the results of the uniform steps are up to date.
    uniform_lanes: usize,
    /// For each open branch, the lanes that wait for its other arm or for its end.
    waiting: Vec<Mask>,
    /// For each open loop, the lanes that have left it.
    broken: Vec<Mask>,
}

impl Machine {
    pub fn new(steps: &Steps) -> Self {
        let mut registers = vec![Words([0; LANES]); steps.registers()];
        steps.constants.iter().for_each(|(&word, &register)| registers[register as usize].0.fill(word));
        Self { registers, cells: Vec::new(), uniform_lanes: 0, waiting: Vec::new(), broken: Vec::new() }
    }

    pub fn forget_values(&mut self) {
        self.uniform_lanes = 0;
    }

    #[inline]
    pub fn floats(&self, register: Register) -> &Lanes {
        bytemuck::cast_ref(&self.registers[register as usize].0)
    }

    pub fn run(&mut self, steps: &Steps, sources: &mut Sources) {
        self.cells.clear();
        self.cells.extend(steps.cells.iter().map(|&initial| Words([initial; LANES])));
        if sources.count <= FEW_LANES {
            self.run_in::<FEW_LANES>(steps, sources)
        } else {
            self.run_in::<LANES>(steps, sources)
        }
    }

    fn run_in<const N: usize>(&mut self, steps: &Steps, sources: &mut Sources) {
        if self.uniform_lanes < N {
            self.execute::<N>(&steps.uniform, &steps.lookups, Mask::MAX >> (LANES - N), sources);
            self.uniform_lanes = N;
        }
        self.execute::<N>(&steps.varying, &steps.lookups, Mask::MAX >> (LANES - sources.count), sources);
    }

    fn execute<const N: usize>(&mut self, steps: &[Step], lookups: &[Lookup], mut active: Mask, sources: &mut Sources) {
        let (mut at, mut iterations) = (0, 0);
        while let Some(step) = steps.get(at) {
            at += 1;
            let skip = match *step {
                Step::Op { op, operands, out } => {
                    self.operate::<N>(op, operands, out, active);
                    continue;
                }
                Step::MultiplyAdd { operands, out } => {
                    let (out, operands) = self.split(operands, out);
                    in_all_lanes::<N>(out, operands, |[a, b, c]| Op::Add.fold([Op::Multiply.fold([a, b, 0]), c, 0]));
                    continue;
                }
                Step::If { condition, skip } => {
                    let taken = self.lanes_where::<N>(condition);
                    self.waiting.push(active & !taken);
                    active &= taken;
                    skip
                }
                Step::Else { skip } => {
                    self.waiting.last_mut().into_iter().for_each(|waiting| std::mem::swap(waiting, &mut active));
                    skip
                }
                Step::BreakIf { condition, skip } => {
                    let leaving = active & self.lanes_where::<N>(condition);
                    self.broken.last_mut().into_iter().for_each(|broken| *broken |= leaving);
                    active &= !leaving;
                    skip
                }
                _ => {
                    match *step {
                        Step::EndIf => active |= self.waiting.pop().unwrap_or(0),
                        Step::Loop => self.broken.push(0),
                        Step::EndLoop { first } if active != 0 && iterations < MAX_ITERATIONS => {
                            (at, iterations) = (first as usize, iterations + 1);
                        }
                        Step::EndLoop { .. } => active |= self.broken.pop().unwrap_or(0),
                        _ => self.transfer::<N>(*step, lookups, active, sources),
                    }
                    continue;
                }
            };
            if active == 0 {
                at = skip as usize;
            }
        }
    }

    fn lanes_where<const N: usize>(&self, condition: Register) -> Mask {
        self.registers[condition as usize].0[..N]
            .iter()
            .zip(LANE_BITS)
            .fold(0, |mask, (&word, bit)| mask | if word != 0 { bit } else { 0 })
    }

    /// A step's result and its operands.
    #[inline(always)]
    fn split(&mut self, [a, b, c]: [Register; 3], out: Register) -> (&mut [Word; LANES], [&[Word; LANES]; 3]) {
        let (earlier, later) = self.registers.split_at_mut(out as usize);
        (&mut later[0].0, [&earlier[a as usize].0, &earlier[b as usize].0, &earlier[c as usize].0])
    }

    #[inline(always)]
    fn operate<const N: usize>(&mut self, op: Op, operands: [Register; 3], out: Register, active: Mask) {
        let (out, [a, b, c]) = self.split(operands, out);
        // Naming an operation lets it compile to SIMD instructions.
        macro_rules! specialise {
            ($($name:ident)*) => {
                match op {
                    $(Op::$name => in_all_lanes::<N>(out, [a, b, c], |words| Op::$name.fold(words)),)*
                    Op::Select(_) => in_all_lanes::<N>(out, [a, b, c], |words| Op::Select(Scalar::Int).fold(words)),
                    _ => in_some_lanes(op, out, [a, b, c], active),
                }
            };
        }
        specialise!(
            Add Subtract Multiply Divide Negate Abs Min Max Clamp Mix Sqrt InverseSqrt Less LessEqual Equal IntAdd
            IntSubtract IntMultiply IntClamp IntLess IntLessEqual IntEqual BoolNot BoolAnd BoolOr FloatToInt IntToFloat
        );
    }

    /// Does a step that moves words into or out of registers.
    #[inline(always)]
    fn transfer<const N: usize>(&mut self, step: Step, lookups: &[Lookup], active: Mask, sources: &mut Sources) {
        let Self { registers, cells, .. } = self;
        // An index is clamped before it is used, but not in a lane that is switched off.
        let place = |registers: &[Words], first: u32, index: Register, lane: usize| {
            first.wrapping_add(registers[index as usize].0[lane]) as usize
        };
        match step {
            Step::Input { slot, component, out } => {
                let lanes = bytemuck::cast_slice_mut(&mut registers[out as usize].0[..sources.count]);
                (sources.fetch)(slot, component.into(), lanes);
            }
            Step::Instance { out } => registers[out as usize].0[..N].fill(sources.instance),
            Step::Read { block, row, index: None, out } => {
                let vector = sources.values[usize::from(block)][row as usize];
                registers[out as usize..].iter_mut().zip(vector).for_each(|(lanes, word)| lanes.0[..N].fill(word));
            }
            Step::Read { block, row, index: Some(index), out } => {
                let rows = &sources.values[usize::from(block)];
                let (earlier, [x, y, z, w, ..]) = registers.split_at_mut(out as usize) else { return };
                for lane in 0..N {
                    let vector = rows.get(place(earlier, row, index, lane)).copied().unwrap_or_default();
                    [x.0[lane], y.0[lane], z.0[lane], w.0[lane]] = vector;
                }
            }
            Step::Load { cell, index: None, out } => registers[out as usize] = cells[cell as usize],
            Step::Load { cell, index: Some(index), out } => each(active).for_each(|lane| {
                registers[out as usize].0[lane] = cells[place(registers, cell, index, lane)].0[lane];
            }),
            Step::Store { cell, index: None, value } => {
                let (to, from) = (&mut cells[cell as usize].0, &registers[value as usize].0);
                for lane in 0..N {
                    to[lane] = if active & LANE_BITS[lane] != 0 { from[lane] } else { to[lane] };
                }
            }
            Step::Store { cell, index: Some(index), value } => each(active).for_each(|lane| {
                cells[place(registers, cell, index, lane)].0[lane] = registers[value as usize].0[lane];
            }),
            Step::Size { sampler, out } => self.look_up(sources, sampler, out, active, |_, texture, _| {
                let [width, height, depth] = texture.size();
                [width, height, depth, 0]
            }),
            Step::Sample { lookup, out } => {
                let lookup = &lookups[lookup as usize];
                self.look_up(sources, lookup.sampler, out, active, |it, texture, lane| {
                    it.sample(texture, lookup, lane)
                });
            }
            _ => {}
        }
    }

    #[cold]
    fn look_up(
        &mut self,
        sources: &Sources,
        sampler: u16,
        out: Register,
        active: Mask,
        read: impl Fn(&Self, &dyn TextureReader, usize) -> [Word; 4],
    ) {
        let texture = sources.textures.get(usize::from(sampler)).and_then(Option::as_deref);
        for lane in each(active) {
            let vector = texture.map_or(ORIGIN.map(f32::to_bits), |texture| read(self, texture, lane));
            self.registers[out as usize..].iter_mut().zip(vector).for_each(|(lanes, it)| lanes.0[lane] = it);
        }
    }

    fn sample(&self, texture: &dyn TextureReader, lookup: &Lookup, lane: usize) -> [Word; 4] {
        let float = |register| self.floats(register)[lane];
        let texels = |gradient: [Register; 3]| {
            gradient
                .iter()
                .zip(texture.size())
                .fold(0.0, |length, (&step, side)| (float(step) * side as f32).hypot(length))
        };
        let detail = match lookup.detail {
            Detail::Exact(detail) => float(detail),
            Detail::Gradients([x, y]) => texels(x).max(texels(y)).log2(),
            Detail::Texel(level) => {
                let integer = |register: Register| self.registers[register as usize].0[lane].cast_signed();
                return texture.fetch(lookup.coordinate.map(integer), integer(level));
            }
        };
        texture.sample(lookup.coordinate.map(float), lookup.offset, detail, lookup.reference.map(float))
    }
}

fn each(mut lanes: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES)?;
        lanes &= lanes - 1;
        Some(lowest)
    })
}

/// A function of its own, so that the compiler knows that `out` is none of the operands.
#[inline]
fn in_all_lanes<const N: usize>(
    out: &mut [Word; LANES],
    [a, b, c]: [&[Word; LANES]; 3],
    op: impl Fn([Word; 3]) -> Word,
) {
    for lane in 0..N {
        out[lane] = op([a[lane], b[lane], c[lane]]);
    }
}

#[inline(never)]
fn in_some_lanes(op: Op, out: &mut [Word; LANES], [a, b, c]: [&[Word; LANES]; 3], active: Mask) {
    each(active).for_each(|lane| out[lane] = op.fold([a[lane], b[lane], c[lane]]));
}
