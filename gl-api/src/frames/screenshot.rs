//! Saves a frame as a PNG file, and compares it with one.

use std::error::Error;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use vk_backend::{Aspects, Image, Recorder};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Opaque, as a window is, with its top row first.
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
}

impl Picture {
    /// `image` is BGRA with its bottom row first.
    pub fn of_frame(recorder: &mut Recorder, image: &Image) -> Result<Self> {
        let [width, height, _] = image.desc().size;
        let (pixels, _) = recorder.read(image, image.region(0), Aspects::COLOR)?.as_chunks();
        let rows = pixels.chunks(width as usize).rev();
        Ok(Self {
            size: [width, height],
            pixels: rows.flatten().map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(fs::write(path, file)?)
    }

    /// How it differs from the PNG file at `path`, if it does. A picture of where is then saved beside that file.
    pub fn difference(&self, path: &Path, tolerance: u32) -> Result<Option<String>> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info()?;
        let ((width, height), channels) = (reader.info().size(), reader.output_color_type().0.samples());
        if [width, height] != self.size {
            return Ok(Some(format!("it is {} by {}, and not {width} by {height}", self.size[0], self.size[1])));
        }
        let mut expected = vec![0; self.pixels.len() * channels];
        reader.next_frame(&mut expected)?;

        let distance = |(actual, expected): (&[u8; 3], &[u8])| {
            let of_channel =
                |channel: usize| actual[channel].abs_diff(expected[if channels < 3 { 0 } else { channel }]);
            u32::from(of_channel(0).max(of_channel(1)).max(of_channel(2)))
        };
        let distances = Vec::from_iter(self.pixels.iter().zip(expected.chunks(channels)).map(distance));
        let Some(greatest) = distances.iter().max().filter(|&&greatest| greatest > tolerance) else { return Ok(None) };
        let marked = |(pixel, &distance): (&[u8; 3], &u32)| {
            if distance > tolerance { [255, 0, 0] } else { [pixel[1] / 4 + 176; 3] }
        };
        let marks = Self { size: self.size, pixels: self.pixels.iter().zip(&distances).map(marked).collect() };
        let (count, path) =
            (distances.iter().filter(|&&distance| distance > tolerance).count(), path.with_extension("difference.png"));
        let place = match marks.save(&path) {
            Ok(()) => format!("They are red in {}", path.display()),
            Err(error) => format!("They cannot be shown in {}: {error}", path.display()),
        };
        Ok(Some(format!("{count} pixels are off by more than {tolerance}, and at most by {greatest}. {place}")))
    }
}
