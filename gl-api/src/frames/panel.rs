//! The HUD's figures, and their picture.

use std::collections::VecDeque;
use std::ops::AddAssign;
use std::time::Duration;

use font8x8::legacy::BASIC_LEGACY;

/// Blue, green, red, alpha.
type Pixel = [u8; 4];

const BACKGROUND: Pixel = [28, 22, 20, 255];
const TEXT: Pixel = [235, 235, 235, 255];
const RULE: Pixel = [90, 80, 76, 255];
const ON_TIME: Pixel = [110, 205, 90, 255];
const LATE: Pixel = [70, 190, 240, 255];
const COMPILING: Pixel = [80, 80, 245, 255];

const MARGIN: usize = 6;
const GLYPH: usize = 8;
const LINE: usize = 12;
const LINES: usize = 4;
const COLUMNS: usize = 22;
/// The graph has a column for each frame.
const GRAPH: [usize; 2] = [COLUMNS * GLYPH, 40];
pub const SIZE: [usize; 2] = [GRAPH[0] + 2 * MARGIN, LINES * LINE + GRAPH[1] + 2 * MARGIN];

/// The graph is ruled at 60 frames a second, and is twice as high.
const RULED_TIME: Duration = Duration::from_micros(16_667);
/// The figures are means over this long, so that they can be read.
const PERIOD: Duration = Duration::from_millis(500);

/// What went into a frame.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub gl_draws: u64,
    pub vulkan_draws: u64,
    /// Those drawn with for the first time, and those of them that the frame waited for.
    pub pipelines: u64,
    pub compiles: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.gl_draws += other.gl_draws;
        self.vulkan_draws += other.vulkan_draws;
        self.pipelines += other.pipelines;
        self.compiles += other.compiles;
    }
}

#[derive(Clone, Copy, Default)]
struct Totals {
    frames: u32,
    time: Duration,
    work: Work,
}

#[derive(Default)]
pub struct Panel {
    /// Each recent frame's time and colour.
    bars: VecDeque<(Duration, Pixel)>,
    open_period: Totals,
    last_period: Option<Totals>,
    pipelines: u64,
}

impl Panel {
    pub fn add_frame(&mut self, time: Duration, work: Work) {
        if self.bars.len() == GRAPH[0] {
            self.bars.pop_front();
        }
        let by_time = if time > RULED_TIME * 5 / 4 { LATE } else { ON_TIME };
        self.bars.push_back((time, if work.compiles > 0 { COMPILING } else { by_time }));
        self.pipelines += work.pipelines;

        let totals = &mut self.open_period;
        (totals.frames, totals.time) = (totals.frames + 1, totals.time + time);
        totals.work += work;
        if totals.time >= PERIOD {
            self.last_period = Some(std::mem::take(totals));
        }
    }

    fn lines(&self) -> [String; LINES] {
        let Totals { frames, time, work } = self.last_period.unwrap_or(self.open_period);
        let each = |total: f64| total / f64::from(frames.max(1));
        let seconds = each(time.as_secs_f64());
        [
            format!("{:<11}{:>8.1} ms", format!("{:.0} fps", seconds.max(1e-5).recip()), seconds * 1e3),
            format!("GL draws{:>14.0}", each(work.gl_draws as f64)),
            format!("Vulkan draws{:>10.0}", each(work.vulkan_draws as f64)),
            format!("Pipelines{:>13}", self.pipelines),
        ]
    }

    /// Paints the panel, bottom row first.
    pub fn paint(&self, pixels: &mut [Pixel]) {
        pixels.fill(BACKGROUND);
        let mut put = |x: usize, y: usize, color| pixels[(MARGIN + y) * SIZE[0] + MARGIN + x] = color;
        (0..GRAPH[0]).for_each(|x| put(x, GRAPH[1] / 2, RULE));
        for (x, &(time, color)) in (0..GRAPH[0]).rev().zip(self.bars.iter().rev()) {
            let height = time.div_duration_f32(2 * RULED_TIME) * GRAPH[1] as f32;
            (0..(height as usize).clamp(1, GRAPH[1])).for_each(|y| put(x, y, color));
        }
        for (line, text) in self.lines().iter().rev().enumerate() {
            for (column, character) in text.bytes().take(COLUMNS).enumerate() {
                for (row, bits) in BASIC_LEGACY[usize::from(character)].into_iter().enumerate() {
                    let y = GRAPH[1] + (line + 1) * LINE - 1 - row;
                    (0..GLYPH).filter(|x| bits >> x & 1 != 0).for_each(|x| put(column * GLYPH + x, y, TEXT));
                }
            }
        }
    }
}

#[test]
fn the_figures_are_means_over_the_last_period() {
    let mut panel = Panel::default();
    panel.add_frame(PERIOD, Work { gl_draws: 1, vulkan_draws: 1, pipelines: 7, compiles: 0 });
    for frame in 0..30 {
        panel.add_frame(
            Duration::from_millis(20),
            Work { gl_draws: 2000, vulkan_draws: 3, pipelines: frame / 29, compiles: 0 },
        );
    }
    let expected =
        ["50 fps         20.0 ms", "GL draws          2000", "Vulkan draws         3", "Pipelines            8"];
    assert_eq!(panel.lines(), expected);
}
