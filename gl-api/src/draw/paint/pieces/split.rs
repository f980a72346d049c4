//! Breaks primitives into pieces, in the order in which OpenGL draws them, and ends a run where it must.

use glam::Vec4;
use vk_backend::{Cull, Features};

use super::cuts::{self, Segment};
use super::overlap::Footprint;
use super::places::{self, Places, Planes, SIDES, to_window};
use super::run::Run;
use super::smooth;
use crate::draw::setup::{Technique, Treatment, faces_back, logic_op};
use crate::draw::vertices::{Class, Mode, Order, Packed, turns_clockwise};
use crate::state::{State, Switch};

/// Bounds the records that a run takes, but for those of its last primitive.
const MAX_PIECES: usize = 8192;
/// Polygons that are not cut join a run of clipped pieces until it is this long. That makes them dearer, but a mesh with
/// many cuts does not change pipelines at each.
const MIN_CLIPPED_PIECES: usize = 64;

/// What a draw calls for, besides its pieces.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The line stipple runs on from one piece to the next.
    stipple_counter: bool,
    /// The pieces of a run must not overlap.
    turns: bool,
    pub places: bool,
}

impl Needs {
    pub fn new(state: &State, features: Features, treatment: Treatment, mode: Mode) -> Self {
        let stipple_counter = state.is_on(Switch::LineStipple) && !matches!(mode, Mode::Points | Mode::Lines);
        let turns = logic_op::may_read_destination(state, features);
        Self { stipple_counter, turns, places: stipple_counter || turns || treatment.source == Class::Polygons }
    }
}

pub struct Splitter<'a, Draw> {
    state: &'a State,
    needs: Needs,
    places: &'a Places,
    treatments: &'a [Treatment],
    run: &'a mut Run,
    /// The run's.
    treatment: Treatment,
    stipple_counter: f32,
    draw: Draw,
}

impl<'a, Draw: FnMut(Treatment, &mut Run)> Splitter<'a, Draw> {
    pub fn new(
        state: &'a State,
        needs: Needs,
        places: &'a Places,
        treatments: &'a [Treatment],
        run: &'a mut Run,
        draw: Draw,
    ) -> Self {
        Self { state, needs, places, treatments, run, treatment: treatments[0], stipple_counter: 0.0, draw }
    }

    /// Gives every piece to `draw`. `list` is room to work in.
    pub fn split(mut self, (mode, order): (Mode, Order), vertices: Packed, list: &mut Vec<u32>) {
        // Primitives that keep their shape are listed as the device would have had them, for equal depths and colours.
        list.clear();
        if self.treatments.iter().any(|&treatment| keeps_primitives(treatment)) {
            mode.append_list(vertices.count, order, |vertex| vertex as u32, list);
        }
        let (current, mut listed) = (&self.state.current().attributes, 0..0);
        mode.for_each_primitive(vertices.count, order, |corners, provoking| {
            listed =
                listed.end..listed.end + if let 3.. = corners.len() { 3 * (corners.len() - 2) } else { corners.len() };
            let Some((treatment, cuts)) = self.pass_for(corners) else { return };
            self.continue_with(treatment, cuts != 0);
            if corners.len() > 2 || corners[0] == 0 || mode == Mode::Lines {
                self.stipple_counter = 0.0;
            }
            match *corners {
                _ if keeps_primitives(treatment) => self.add_list(&list[listed.clone()]),
                _ if treatment.technique == Technique::Smoothed => self.add_smoothed(corners, provoking),
                [a] => self.add([a; 3], provoking),
                [a, b] => self.add([a, b, b], provoking),
                _ => self.add_outline(corners, provoking, cuts, |corner| vertices.starts_edge(mode, corner, current)),
            }
        });
        self.end_run();
    }

    /// How a primitive is drawn, if at all, and the planes that add edges to its outline.
    ///
    /// The sides of the view add none. Those edges would frame the viewport, and Mesa's and NVIDIA's drivers omit them.
    #[inline]
    fn pass_for(&self, corners: &[usize]) -> Option<(Treatment, Planes)> {
        if corners.len() < 3 {
            return Some((self.treatments[0], 0));
        }
        let outside = corners.iter().map(|&corner| self.places.outside[corner]);
        let (any, all) = outside.fold((0, Planes::MAX), |(any, all), planes| (any | planes, all & planes));
        let is_back = || faces_back(self.state, corners.iter().map(|&corner| self.places.positions[corner]));
        let treatment = match *self.treatments {
            _ if all != 0 => return None,
            [treatment @ Treatment { cull: Cull::None, .. }] => treatment,
            [treatment] if treatment.cull == Cull::Both || is_back() == (treatment.cull == Cull::Back) => return None,
            [treatment] => treatment,
            _ => self.treatments[usize::from(is_back())],
        };
        Some((treatment, if treatment.shape == Class::Polygons { 0 } else { any & !SIDES }))
    }

    #[inline]
    fn continue_with(&mut self, treatment: Treatment, is_cut: bool) {
        let stays_clipped =
            self.treatment.is_clipped && self.treatment == treatment.clipped() && self.run.pieces < MIN_CLIPPED_PIECES;
        let treatment = if is_cut || stays_clipped { treatment.clipped() } else { treatment };
        if treatment != self.treatment || self.run.pieces >= MAX_PIECES {
            self.end_run();
            self.treatment = treatment;
        }
    }

    fn end_run(&mut self) {
        if self.run.pieces > 0 {
            (self.draw)(self.treatment, self.run);
            self.run.clear();
        }
    }

    #[inline]
    fn add_outline(&mut self, corners: &[usize], provoking: usize, cuts: Planes, starts_edge: impl Fn(usize) -> bool) {
        let wrapped = |place: usize| corners[if place < corners.len() { place } else { place - corners.len() }];
        for (place, &a) in corners.iter().enumerate().filter(|&(_, &corner)| starts_edge(corner)) {
            // The corner furthest round is the least likely to lie on the edge's own line.
            let (b, c) = (wrapped(place + 1), wrapped(place + 1 + corners.len() / 2));
            match self.treatment.is_clipped {
                true => self.add_clipped(Segment::edge(a, b), cuts, [c, provoking]),
                false => self.add([a, b, c], provoking),
            }
        }
        for plane in places::each(cuts) {
            cuts::for_each_chord(self.places, corners, plane, |chord, inside| {
                self.add_clipped(chord, cuts & !(1 << plane), [inside, provoking]);
            });
        }
    }

    fn add_smoothed(&mut self, corners: &[usize], provoking: usize) {
        let (state, run, position) = (self.state, &mut *self.run, |corner: usize| self.places.positions[corner]);
        let positions = corners.iter().map(|&corner| position(corner));
        let is_clockwise = turns_clockwise(positions.clone());
        let (hull, start) = (smooth::hull(corners, is_clockwise, position), run.outlines.len() as u32);
        smooth::append_outline(state, positions, &mut run.outlines);
        for pair in hull.windows(2).skip(1) {
            let [a, b, c] = [hull[0], pair[0], pair[1]];
            run.numbers.extend([a.0, b.0, c.0, provoking].map(|vertex| vertex as u32));
            run.hulls.push(([a.1, b.1, c.1], start..run.outlines.len() as u32));
            run.pieces += 1;
        }
    }

    fn add_list(&mut self, numbers: &[u32]) {
        for piece in numbers.chunks(self.treatment.shape as usize + 1) {
            self.begin_piece(|places| [0, 1, 2].map(|corner| places.positions[piece[corner % piece.len()] as usize]));
            self.run.numbers.extend(piece);
        }
    }

    /// Adds the point `a` or the line from `a` to `b`, of a polygon that goes on to `c`.
    #[inline]
    fn add(&mut self, [a, b, c]: [usize; 3], provoking: usize) {
        self.begin_piece(|places| [a, b, b].map(|vertex| places.positions[vertex]));
        let numbers = [a as u32, b as u32, c as u32, provoking as u32];
        match (self.treatment.technique, self.treatment.shape) {
            (Technique::Listed, Class::Points) => self.run.numbers.push(numbers[0]),
            (Technique::Listed, _) => self.run.numbers.extend_from_slice(&numbers[..2]),
            _ => self.run.numbers.extend_from_slice(&numbers),
        }
    }

    /// Adds what `planes` leave of a segment, or the point at which that starts.
    fn add_clipped(&mut self, segment: Segment, planes: Planes, third_and_provoking: [usize; 2]) {
        let Some(segment) = segment.trimmed(self.places, planes) else { return };
        self.begin_piece(|places| {
            let [start, end] = segment.positions(places);
            [start, end, end]
        });
        self.run.numbers.extend(segment.vertices.into_iter().chain(third_and_provoking).map(|vertex| vertex as u32));
        self.run.weights.push(segment.ends);
    }

    /// Makes room for a piece. `corners` gives its first two in clip space, and its third if it is a triangle.
    #[inline]
    fn begin_piece(&mut self, corners: impl Fn(&Places) -> [Vec4; 3]) {
        if self.needs.turns {
            self.take_turn(corners(self.places));
        }
        if self.treatment.is_assembled() {
            self.run.stipple_counters.push(self.stipple_counter);
            if self.needs.stipple_counter {
                self.count_stipple(corners(self.places));
            }
        }
        self.run.pieces += 1;
    }

    #[cold]
    fn take_turn(&mut self, corners: [Vec4; 3]) {
        let corners = if self.treatment.shape == Class::Points { [corners[0]; 3] } else { corners };
        let footprint = Footprint::new(self.state, self.treatment.shape, corners);
        if !self.run.covered.has_room_for(&footprint) {
            self.end_run();
        }
        self.run.covered.add(footprint);
    }

    /// An aliased line counts its pixels, and a smooth one the steps of a pixel's length that it is divided into.
    fn count_stipple(&mut self, [start, end, _]: [Vec4; 3]) {
        let way = to_window(self.state, end) - to_window(self.state, start);
        let steps = match self.state.is_on(Switch::LineSmooth) {
            true => (way.length() - 1.0 / 256.0).ceil(),
            false => way.abs().max_element().round(),
        };
        if steps.is_finite() {
            let period = 16.0 * f32::from(self.state.line().stipple.factor);
            self.stipple_counter = (self.stipple_counter + steps) % period;
        }
    }
}

fn keeps_primitives(treatment: Treatment) -> bool {
    treatment.technique == Technique::Listed && treatment.shape == treatment.source
}
