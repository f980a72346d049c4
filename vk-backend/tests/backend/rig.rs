//! A validated device and a recorder, with shorthand for what every test does.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use arbvk_vk_backend::*;
use parking_lot::Mutex;
use shaders::passes::{self, Shader};

pub type Pixel = [u8; 4];
pub const CLEAR: Pixel = [0; 4];
pub const RED: Pixel = [255, 0, 0, 255];
pub const GREEN: Pixel = [0, 255, 0, 255];
pub const BLUE: Pixel = [0, 0, 255, 255];
pub const WHITE: Pixel = [255; 4];

pub struct Rig {
    pub device: Device,
    pub recorder: Recorder,
    /// Draws its second attribute.
    pub flat: Program,
    /// Draws its texture, stretched over the target.
    pub textured: Program,
    /// Writes no colour.
    pub colorless: Program,
}

/// Runs `test` with all of the device's features and with none, each as on a software driver and as on a GPU.
pub fn every_way(test: impl Fn(&mut Rig) -> Result<()>) {
    let ways = [Quirks::empty(), Quirks::SOFTWARE_TUNING]
        .map(|quirks| [Features::empty(), Features::all()].map(|features| Disabled { features, quirks }));
    for disabled in ways.into_iter().flatten() {
        with_options(Options { disabled, ..Options::default() }, &test);
    }
}

pub fn with_options(options: Options, test: impl FnOnce(&mut Rig) -> Result<()>) {
    // The validation layer finds devices in an unlocked table, so opening or closing one crashes calls on another.
    static ONE_DEVICE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_DEVICE_AT_A_TIME.lock();
    // Only the first test installs it.
    let _ = log::set_logger(&Printer).map(|()| log::set_max_level(log::LevelFilter::Warn));
    let device = Device::new(&Options { validation: true, ..options }).unwrap();
    as_far_as_possible(|| test(&mut Rig::new(&device)).unwrap());
    assert_eq!(device.validation_messages(), 0, "the validation layer complained");
    assert_eq!(device.memory_used(), 0, "memory outlived its objects");
}

static HAS_READ: AtomicBool = AtomicBool::new(false);

/// Notes that the test is about to judge what the device has made.
pub fn note_reading() {
    HAS_READ.store(true, Relaxed);
}

/// Under `cargo xtask test --gpu` nothing is drawn, so a test that fails after a reading is only cut short.
fn as_far_as_possible(test: impl FnOnce()) {
    HAS_READ.store(false, Relaxed);
    match panic::catch_unwind(AssertUnwindSafe(test)) {
        Err(_) if HAS_READ.load(Relaxed) && std::env::var_os("ARBVK_TEST_BLIND").is_some() => {
            println!("this test was cut short")
        }
        outcome => outcome.unwrap_or_else(|failure| panic::resume_unwind(failure)),
    }
}

struct Printer;

impl log::Log for Printer {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        eprintln!("{}", record.args());
    }

    fn flush(&self) {}
}

pub fn floats(pixel: Pixel) -> [f32; 4] {
    pixel.map(|channel| f32::from(channel) / 255.0)
}

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> Rect {
    Rect { x, y, width, height }
}

pub fn clear_to(pixel: Pixel) -> Clear {
    Clear { colors: [Some(Color::Float(floats(pixel))); MAX_COLOR_ATTACHMENTS], ..Clear::default() }
}

/// The attributes of `fill.vert` for the flat program.
pub fn flat_attributes(pixel: Pixel) -> [[f32; 4]; 2] {
    [[0.0; 4], floats(pixel)]
}

impl Rig {
    pub fn new(device: &Device) -> Self {
        let program = |fragment: &Shader, samplers| {
            let layout = ResourceLayout {
                textures: samplers,
                written_colors: fragment.writes_color().into(),
                ..ResourceLayout::default()
            };
            let shaders = Shaders::new(
                [(Stage::Vertex, passes::FILL.spirv()), (Stage::Fragment, fragment.spirv())].into(),
                layout,
            );
            // SAFETY: the helper passes follow the interface, and are drawn with their two attributes.
            unsafe { Program::new(device, &shaders) }.unwrap()
        };
        let mut recorder = Recorder::new(device).unwrap();
        let attributes =
            [(0, VertexScalar::Float32), (1, VertexScalar::Uint32)].map(|(location, scalar)| VertexAttribute {
                location,
                binding: 0,
                format: VertexFormat::new(scalar, 4),
                offset: u32::from(location) * 16,
            });
        recorder.set_vertex_layout(&attributes, &[VertexBinding::default()]);
        recorder.set_topology(Topology::Triangles);
        recorder.set_viewport(&Viewport { rect: rect(0, 0, 16, 16), depth: [0.0, 1.0] });
        let (flat, textured) = (program(&passes::CLEAR_COLOR, 0), program(&passes::BLIT_COLOR, 1));
        Self { device: device.clone(), recorder, flat, textured, colorless: program(&passes::NOTHING, 0) }
    }

    pub fn image(&self, format: Format, size: [u32; 2]) -> Image {
        Image::new(&self.device, &ImageDesc::d2(format, size)).unwrap()
    }

    pub fn multisampled(&self, format: Format, size: [u32; 2]) -> Image {
        Image::new(&self.device, &ImageDesc { samples: 4, ..ImageDesc::d2(format, size) }).unwrap()
    }

    pub fn depth_stencil(&self, size: [u32; 2]) -> Image {
        self.image(self.device.capabilities().depth_stencil_format(), size)
    }

    /// An image of `rows`, first row first.
    pub fn picture<const N: usize>(&mut self, rows: &[[Pixel; N]]) -> Image {
        let image = self.image(Format::Rgba8, [N as u32, rows.len() as u32]);
        self.upload(&image, image.region(0), rows.as_flattened().as_flattened());
        image
    }

    pub fn upload(&mut self, image: &Image, region: Region, bytes: &[u8]) {
        let staged = self.recorder.stage_bytes(bytes).unwrap();
        self.recorder.upload(image, region, Aspects::COLOR, staged).unwrap();
    }

    /// Makes a new colour image the target.
    pub fn canvas(&mut self, size: [u32; 2]) -> Image {
        let image = self.image(Format::Rgba8, size);
        self.aim(&image);
        image
    }

    pub fn aim(&mut self, image: &Image) {
        self.recorder.set_target(&Target::of(&Attachment::new(image)));
    }

    /// Makes new colour and depth-stencil images the target.
    pub fn deep_canvas(&mut self, size: [u32; 2]) -> (Image, Image) {
        let (color, depth) = (self.image(Format::Rgba8, size), self.depth_stencil(size));
        let depth_stencil = Some(Attachment::new(&depth));
        self.recorder.set_target(&Target { depth_stencil, ..Target::of(&Attachment::new(&color)) });
        (color, depth)
    }

    pub fn paint(&mut self, pixel: Pixel) -> Result<()> {
        self.recorder.set_program(&self.flat);
        self.draw(flat_attributes(pixel))
    }

    pub fn paint_nothing(&mut self) -> Result<()> {
        self.recorder.set_program(&self.colorless);
        self.draw(Default::default())
    }

    /// Draws `image` pixel for pixel.
    pub fn paint_image(&mut self, image: &Image) -> Result<()> {
        let (view, sampler) =
            (ImageView::new(image, &ViewDesc::default())?, Sampler::new(&self.device, &Default::default())?);
        self.paint_texture(&view, &sampler)
    }

    pub fn paint_texture(&mut self, view: &ImageView, sampler: &Sampler) -> Result<()> {
        self.recorder.set_program(&self.textured);
        self.recorder.set_textures(&[(view, sampler)]);
        let [width, height, _] = view.image().desc().size.map(|side| side as f32);
        self.draw([[1.0 / width, 1.0 / height, 0.0, 0.0], [1.0; 4]])
    }

    fn draw(&mut self, attributes: [[f32; 4]; 2]) -> Result<()> {
        let staged = self.recorder.stage_bytes(bytemuck::bytes_of(&attributes))?;
        self.recorder.set_vertex_buffers(&[Source::Staged(staged)]);
        self.recorder.draw(0..3, 1)
    }

    /// Waits for a query's result.
    pub fn result(&mut self, query: &Query) -> u64 {
        note_reading();
        self.recorder.query_result(query, true).unwrap().unwrap()
    }

    pub fn pixels(&mut self, image: &Image) -> Vec<Pixel> {
        self.level(image, 0)
    }

    pub fn level(&mut self, image: &Image, level: u32) -> Vec<Pixel> {
        note_reading();
        self.recorder.read(image, image.region(level), Aspects::COLOR).unwrap().as_chunks().0.to_vec()
    }

    pub fn stencil(&mut self, image: &Image) -> Vec<u8> {
        note_reading();
        self.recorder.read(image, image.region(0), Aspects::STENCIL).unwrap().to_vec()
    }

    /// In hundredths.
    pub fn depths(&mut self, image: &Image) -> Vec<u32> {
        note_reading();
        let is_float = image.desc().format.info().encoding == Encoding::Float;
        let bytes = self.recorder.read(image, image.region(0), Aspects::DEPTH).unwrap();
        let depth = |bits: u32| if is_float { f32::from_bits(bits) } else { (bits & 0xff_ffff) as f32 / 16_777_215.0 };
        bytes.as_chunks().0.iter().map(|&word| (depth(u32::from_ne_bytes(word)) * 100.0).round() as u32).collect()
    }
}
