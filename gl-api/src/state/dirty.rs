//! Which parts of the state have changed since the last draw.

use crate::objects::Readers;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Dirty: u32 {
        const CURRENT = 1 << 0;
        const MODELVIEW = 1 << 1;
        const PROJECTION = 1 << 2;
        const TEXTURE_MATRIX = 1 << 3;
        const PROGRAM_MATRIX = 1 << 4;
        const MATERIAL = 1 << 5;
        /// The program's single uniforms, but for samplers. Those in uniform blocks count, here and below.
        const UNIFORMS = Readers::UNIFORMS.bits();
        /// The program's large arrays of uniforms.
        const UNIFORM_ARRAYS = Readers::UNIFORM_ARRAYS.bits();
        /// The parameters of assembly programs.
        const PARAMETERS = 1 << 8;
        const ENV_COLOR = 1 << 9;

        const LIGHTING = 1 << 10;
        const TRANSFORM = 1 << 11;
        const TEX_GEN = 1 << 12;
        const TEX_ENV = 1 << 13;
        const FOG = 1 << 14;
        const POINT = 1 << 15;
        const LINE = 1 << 16;
        const POLYGON = 1 << 17;
        const MULTISAMPLE = 1 << 18;
        const ALPHA_TEST = 1 << 19;
        const BLEND = 1 << 20;
        const DEPTH_STENCIL = 1 << 21;
        /// The viewport, the depth range and the scissor.
        const VIEWPORT = 1 << 22;
        /// What any unit would sample: bindings, enables, images, parameters and the values of sampler uniforms.
        const TEXTURES = Readers::TEXTURES.bits();
        /// Which programs are in use, or their code.
        const PROGRAM = 1 << 24;
        /// Where drawing goes: the binding, its attachments and their images, and the draw buffers.
        const FRAMEBUFFER = 1 << 25;
        /// The vertex arrays, or the contents of any buffer.
        const ARRAYS = Readers::ARRAYS.bits();
        /// Those of `UNIFORMS` that the fragment stage reads.
        const FRAGMENT_UNIFORMS = Readers::FRAGMENT_UNIFORMS.bits();
    }
}

impl From<Readers> for Dirty {
    #[inline]
    fn from(readers: Readers) -> Self {
        Self::from_bits_retain(readers.bits())
    }
}

impl super::State {
    /// What has changed since the last [`Self::take_dirty`].
    #[inline]
    pub fn dirty(&self) -> Dirty {
        self.dirty
    }

    #[inline]
    pub fn take_dirty(&mut self) -> Dirty {
        std::mem::take(&mut self.dirty) | self.volatile_readers.take().into()
    }

    /// Makes a change that is undone before the next draw, and so dirties nothing.
    #[inline]
    pub fn unnoticed<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let (dirty, result) = (self.dirty, change(self));
        self.dirty = dirty;
        result
    }

    /// Sets what `place` reaches through an editor. Programs set the same values before each draw, which dirties nothing.
    #[inline]
    pub fn set<T: Copy + PartialEq>(&mut self, place: impl FnOnce(&mut Self) -> &mut T, value: T) {
        let dirty = self.dirty;
        if std::mem::replace(place(self), value) == value {
            self.dirty = dirty;
        }
    }

    /// For the context, when something outside the state has changed. Commands use an editor, which does this for them.
    #[inline]
    pub fn invalidate(&mut self, dirty: Dirty) {
        self.dirty |= dirty;
    }
}
