//! Vertex attribute slots.

use super::record::{Face, MaterialField};

/// One of the 32 places where a vertex attribute can arrive. Each reaches the pipeline as four scalars.
///
/// Slots 0 to 15 are the conventional attributes and 16 to 31 the generic ones. Generic attribute 0 is the
/// position, which leaves slot 16 for the vertex's number. Sets of slots are `u32` masks of [`Slot::bit`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(u8);

impl Slot {
    /// The number of slots.
    pub const COUNT: usize = 32;
    /// `glVertex`, and generic attribute 0.
    pub const POSITION: Self = Self(0);
    /// `glNormal`.
    pub const NORMAL: Self = Self(1);
    /// `glColor`.
    pub const COLOR: Self = Self(2);
    /// `glSecondaryColor`.
    pub const SECONDARY_COLOR: Self = Self(3);
    /// `glFogCoord`, in x.
    pub const FOG_COORD: Self = Self(4);
    /// Where a pixel rectangle's corner lies in its image, from 0 to 1: see [`PixelSource`](super::PixelSource).
    pub const IMAGE_COORD: Self = Self(5);
    /// The instance's number, in x, under [`RasterKey::instance_is_input`](super::RasterKey::instance_is_input).
    /// Pixel rectangles have no instances, so the two share a slot.
    pub const INSTANCE: Self = Self::IMAGE_COORD;
    /// `glEdgeFlag`, which shaders never read.
    pub const EDGE_FLAG: Self = Self(6);
    /// `glIndex`, in x, which is read only [in colour-index mode](super::RasterKey::is_indexed).
    pub const INDEX: Self = Self(7);

    /// `gl_VertexID`, as an integer in x, for vertices that are copied and so numbered anew. Among a key's
    /// [constant inputs](super::Key::constant_inputs) it is the device's own number.
    pub const VERTEX_ID: Self = Self(16);

    const FIRST_MATERIAL: u8 = Self::generic(1).0;

    /// `glMultiTexCoord` for `unit`, below 8.
    pub const fn tex_coord(unit: usize) -> Self {
        assert!(unit < 8);
        Self(8 + unit as u8)
    }

    /// `glVertexAttrib` for `index`, below 16. Index 0 is [`Slot::POSITION`].
    pub const fn generic(index: usize) -> Self {
        assert!(index < 16);
        if index == 0 { Self::POSITION } else { Self(16 + index as u8) }
    }

    /// `glMaterial` between vertices. Fixed function has no generic attributes, so it borrows their slots.
    #[inline]
    pub const fn material(face: Face, field: MaterialField) -> Self {
        Self(Self::FIRST_MATERIAL + (face as usize * MaterialField::COUNT + field.index()) as u8)
    }

    /// The set of all the [material](Self::material) slots of a face.
    #[inline]
    pub const fn materials(face: Face) -> u32 {
        ((1 << MaterialField::COUNT) - 1) << (Self::FIRST_MATERIAL as usize + face as usize * MaterialField::COUNT)
    }

    /// The face's number and the field's [index](MaterialField::index), for a slot that [`Self::material`] gave.
    #[inline]
    pub const fn material_indices(self) -> [usize; 2] {
        let place = (self.0 - Self::FIRST_MATERIAL) as usize;
        if place < MaterialField::COUNT { [0, place] } else { [1, place - MaterialField::COUNT] }
    }

    /// The conventional attribute that this one overlaps on NVIDIA's drivers, or else itself.
    pub const fn aliased(self) -> Self {
        match self.0 {
            18 => Self::NORMAL,
            19 => Self::COLOR,
            20 => Self::SECONDARY_COLOR,
            21 => Self::FOG_COORD,
            24.. => Self::tex_coord(self.0 as usize - 24),
            _ => self,
        }
    }

    /// GLSL's name for a conventional attribute.
    pub fn glsl_name(self) -> Option<String> {
        Some(match self {
            Self::POSITION => "gl_Vertex".into(),
            Self::NORMAL => "gl_Normal".into(),
            Self::COLOR => "gl_Color".into(),
            Self::SECONDARY_COLOR => "gl_SecondaryColor".into(),
            Self::FOG_COORD => "gl_FogCoord".into(),
            Self(index @ 8..16) => format!("gl_MultiTexCoord{}", index - 8),
            _ => return None,
        })
    }

    /// The slot numbered `index`, below [`Slot::COUNT`].
    pub const fn from_index(index: usize) -> Self {
        assert!(index < Self::COUNT);
        Self(index as u8)
    }

    /// This slot's number, below [`Slot::COUNT`].
    #[inline]
    pub const fn index(self) -> usize {
        // The mask lets callers index arrays without a bounds check.
        self.0 as usize % Self::COUNT
    }

    /// The set of just this slot.
    #[inline]
    pub const fn bit(self) -> u32 {
        1 << self.index()
    }

    /// The slots in a set, in ascending order.
    pub fn each(mut set: u32) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = (set != 0).then(|| Self(set.trailing_zeros() as u8))?;
            set &= set - 1;
            Some(lowest)
        })
    }
}

impl MaterialField {
    /// The number of fields.
    pub const COUNT: usize = 6;

    /// A number below [`Self::COUNT`], in the order of their slots.
    #[inline]
    pub const fn index(self) -> usize {
        match self {
            Self::Color(term) => term as usize,
            Self::Emission => 3,
            Self::Shininess => 4,
            Self::Indexes => 5,
        }
    }
}
