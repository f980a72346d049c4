//! The state of ARB_imaging, and the way of an image through it (OpenGL 2.1, figure 3.7).

use std::sync::Arc;

use glam::{Mat4, Vec4};
use rustc_hash::FxHashMap;

use super::{State, Switch};
use crate::boundary::gl_enum;
use crate::error::Result;
use crate::format::imaging::{self, Border, Colors, ScaleAndBias, Table};
use crate::format::{Conversion, Extent, InternalFormat, Pixels, Transfer};
use crate::gl;
use crate::objects::Palette;

gl_enum!(pub enum FilterTarget, "convolution target" { Line = CONVOLUTION_1D, Plane = CONVOLUTION_2D, Separable = SEPARABLE_2D });
gl_enum!(#[derive(Default)] pub enum BorderMode, "border mode" {
    #[default]
    Reduce = REDUCE,
    Constant = CONSTANT_BORDER,
    Replicate = REPLICATE_BORDER,
});

/// What `GL_PIXEL_MODE_BIT` saves.
#[derive(Clone, Copy, Default)]
pub struct ImagingModes {
    /// What is done to the entries of each colour table as they are given.
    pub tables: [ScaleAndBias; 3],
    pub filters: [FilterModes; 3],
}

#[derive(Clone, Copy, Default)]
pub struct FilterModes {
    pub factors: ScaleAndBias,
    pub border: BorderMode,
    pub border_color: Vec4,
}

#[derive(Default)]
pub struct Imaging {
    /// Before convolution, after it, and after the colour matrix.
    pub tables: [Table; 3],
    /// By [`FilterTarget`]. The separable one has its row here.
    pub filters: [Table; 3],
    pub separable_column: Table,
    pub histogram: Statistics<Vec<[u32; 4]>>,
    pub minmax: Statistics<Extremes>,
    pub shared_palette: Option<Arc<Palette>>,
    /// What each proxy target of a table, a palette or the histogram last accepted.
    pub proxies: FxHashMap<u32, Shape>,
}

/// What queries report of a table.
#[derive(Clone, Copy)]
pub struct Shape {
    /// `None` if a proxy refused it.
    pub format: Option<&'static InternalFormat>,
    pub width: u32,
    pub is_sink: bool,
}

pub struct Statistics<T> {
    pub format: &'static InternalFormat,
    /// Whether pixels go no further.
    pub is_sink: bool,
    pub values: T,
}

impl<T: Default> Default for Statistics<T> {
    fn default() -> Self {
        Self { format: InternalFormat::known(gl::RGBA), is_sink: false, values: T::default() }
    }
}

/// The least and the greatest of each channel.
#[derive(Clone, Copy)]
pub struct Extremes(pub [Vec4; 2]);

impl Default for Extremes {
    fn default() -> Self {
        Self([Vec4::MAX, Vec4::MIN])
    }
}

/// A filter that is in force.
struct Filter<'a> {
    table: &'a Table,
    /// A separable filter's second pass. It was given as a row.
    column: Option<&'a Table>,
    border: Border,
}

impl Filter<'_> {
    fn size(&self) -> Extent {
        let [width, height, _] = self.table.colors.size;
        [width, self.column.map_or(height, |column| column.colors.size[0]), 1]
    }

    fn apply(&self, colors: Colors) -> Result<Colors> {
        let colors = self.table.convolve(&self.border.surround(colors, self.size())?)?;
        let Some(mut column) = self.column.cloned() else { return Ok(colors) };
        column.colors.size.swap(0, 1);
        column.convolve(&colors)
    }
}

impl State {
    /// Whether colours must go through [`Self::run_imaging`]. They are then past pixel transfer too.
    #[inline]
    pub fn is_imaging(&self) -> bool {
        [Switch::ColorTable, Switch::Convolution, Switch::Histogram, Switch::Minmax]
            .into_iter()
            .any(|it| self.is_on(it))
            || self.matrices.color.top != Mat4::IDENTITY
            || self.pixel_modes.transfer.after_matrix != ScaleAndBias::default()
    }

    /// The palette that stands in for every texture's own, if one does. It may be the initial one.
    pub fn overriding_palette(&self) -> Option<&Option<Arc<Palette>>> {
        self.is_on(Switch::SharedPalette).then_some(&self.imaging.shared_palette)
    }

    pub fn set_shared_palette(&mut self, palette: Option<Arc<Palette>>) {
        self.imaging.shared_palette = palette;
        self.dirty |= super::Dirty::TEXTURES;
    }

    /// The filter for a command of so many dimensions, if there is one.
    fn filter(&self, dimensions: usize) -> Option<Filter<'_>> {
        let targets: &[_] = match dimensions {
            1 => &[FilterTarget::Line],
            2 => &[FilterTarget::Plane, FilterTarget::Separable],
            _ => &[],
        };
        let target = *targets.iter().find(|&&it| self.enables.mask(Switch::Convolution) >> it as u16 & 1 != 0)?;
        let (table, modes) =
            (&self.imaging.filters[target as usize], self.pixel_modes.imaging.filters[target as usize]);
        let column = (target == FilterTarget::Separable).then_some(&self.imaging.separable_column);
        let border = match modes.border {
            BorderMode::Reduce => Border::Reduce,
            BorderMode::Constant => Border::Constant(modes.border_color),
            BorderMode::Replicate => Border::Replicate,
        };
        (!table.is_empty() && !column.is_some_and(Table::is_empty)).then_some(Filter { table, column, border })
    }

    /// The size that convolution leaves of an image of colours.
    pub fn size_after_imaging(&self, size: Extent, dimensions: usize) -> Extent {
        self.filter(dimensions).map_or(size, |filter| filter.border.size_after(size, filter.size()))
    }

    /// Takes pixels through pixel transfer and all that follows it but the last clamping. `None` if none are left.
    pub fn run_imaging(&mut self, pixels: Pixels<&[u8]>, dimensions: usize) -> Result<Option<Colors>> {
        let transfer = Transfer { passes_colors: false, ..self.pixel_transfer() };
        let mut colors = Colors::of(pixels, Conversion { transfer: Some(transfer), ..Conversion::default() })?;
        let look_up = |table: usize, colors: &mut Colors| {
            if self.enables.mask(Switch::ColorTable) >> table & 1 != 0 {
                self.imaging.tables[table].look_up(&mut colors.values);
            }
        };
        look_up(0, &mut colors);
        if let Some(filter) = self.filter(dimensions) {
            colors = filter.apply(colors)?;
            transfer.modes.after_convolution.apply(&mut colors.values);
        }
        look_up(1, &mut colors);
        colors.values.iter_mut().for_each(|color| *color = self.matrices.color.top * *color);
        transfer.modes.after_matrix.apply(&mut colors.values);
        look_up(2, &mut colors);

        if self.is_on(Switch::Histogram) {
            imaging::count(&mut self.imaging.histogram.values, &colors.values);
            if self.imaging.histogram.is_sink {
                return Ok(None);
            }
        }
        if self.is_on(Switch::Minmax) {
            let Extremes([least, greatest]) = &mut self.imaging.minmax.values;
            colors.values.iter().for_each(|&color| (*least, *greatest) = (least.min(color), greatest.max(color)));
            if self.imaging.minmax.is_sink {
                return Ok(None);
            }
        }
        Ok(Some(colors).filter(|colors| !colors.values.is_empty()))
    }
}
