//! The matrix stacks.

use glam::Mat4;
use translator::MatrixName;
use translator::limits::TEXTURE_COORDS;

use super::{Dirty, State};
use crate::boundary::{Arg, GlEnum};
use crate::error::{Error, Result, ensure};
use crate::gl;

/// `GL_MAX_PROGRAM_MATRICES_ARB`.
pub const PROGRAM_MATRICES: usize = translator::Resources::MATRICES;
/// The depth of every stack.
pub const MATRIX_STACK_DEPTH: usize = 64;

#[derive(Clone, Default)]
pub struct MatrixStack {
    pub top: Mat4,
    below: Vec<Mat4>,
}

impl MatrixStack {
    pub fn depth(&self) -> usize {
        self.below.len() + 1
    }

    pub fn push(&mut self) -> Result {
        ensure!(self.depth() < MATRIX_STACK_DEPTH, StackOverflow, "the matrix stack is full");
        self.below.push(self.top);
        Ok(())
    }

    pub fn pop(&mut self) -> Result {
        ensure!(self.depth() > 1, StackUnderflow, "the matrix stack has only one matrix");
        self.top = self.below.pop().unwrap_or_default();
        Ok(())
    }
}

/// What `glMatrixMode` selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatrixMode {
    #[default]
    ModelView,
    Projection,
    Texture,
    Color,
    Program(u8),
}

impl GlEnum for MatrixMode {
    fn from_gl(name: u32) -> Result<Self> {
        Ok(match (name, name.wrapping_sub(gl::MATRIX0_ARB) as usize) {
            (gl::MODELVIEW, _) => Self::ModelView,
            (gl::PROJECTION, _) => Self::Projection,
            (gl::TEXTURE, _) => Self::Texture,
            (gl::COLOR, _) => Self::Color,
            (_, index @ ..PROGRAM_MATRICES) => Self::Program(index as u8),
            _ => return Err(Error::invalid_enum("matrix mode", name)),
        })
    }

    fn to_gl(self) -> u32 {
        match self {
            Self::ModelView => gl::MODELVIEW,
            Self::Projection => gl::PROJECTION,
            Self::Texture => gl::TEXTURE,
            Self::Color => gl::COLOR,
            Self::Program(index) => gl::MATRIX0_ARB + u32::from(index),
        }
    }
}

impl Arg for MatrixMode {
    type Raw = u32;

    unsafe fn from_raw(name: u32) -> Result<Self> {
        Self::from_gl(name)
    }
}

#[derive(Default)]
pub struct Matrices {
    pub modelview: MatrixStack,
    pub projection: MatrixStack,
    pub texture: [MatrixStack; TEXTURE_COORDS],
    pub color: MatrixStack,
    pub program: [MatrixStack; PROGRAM_MATRICES],
}

impl Matrices {
    #[inline]
    pub fn get(&self, name: MatrixName) -> Mat4 {
        match name {
            MatrixName::ModelView => self.modelview.top,
            MatrixName::Projection => self.projection.top,
            MatrixName::ModelViewProjection => self.projection.top * self.modelview.top,
            MatrixName::Texture(unit) => self.texture[usize::from(unit)].top,
            MatrixName::Program(index) => self.program[usize::from(index)].top,
        }
    }

    /// The stack that matrix commands act on, and what changing its top dirties.
    #[inline]
    pub(super) fn select(&mut self, mode: MatrixMode, unit: usize) -> Result<(&mut MatrixStack, Dirty)> {
        Ok(match mode {
            MatrixMode::ModelView => (&mut self.modelview, Dirty::MODELVIEW),
            MatrixMode::Projection => (&mut self.projection, Dirty::PROJECTION),
            MatrixMode::Color => (&mut self.color, Dirty::empty()),
            MatrixMode::Program(index) => (&mut self.program[usize::from(index)], Dirty::PROGRAM_MATRIX),
            MatrixMode::Texture => {
                ensure!(unit < TEXTURE_COORDS, InvalidOperation, "the active texture unit has no matrix");
                (&mut self.texture[unit], Dirty::TEXTURE_MATRIX)
            }
        })
    }
}

impl State {
    #[inline]
    pub fn matrices(&self) -> &Matrices {
        &self.matrices
    }

    /// The stack that `glMatrixMode` selects, for a change that leaves its top as it is.
    #[inline]
    pub fn matrix_stack(&mut self) -> Result<&mut MatrixStack> {
        Ok(self.matrices.select(self.matrix_mode, self.texture_units.active)?.0)
    }

    /// The stack that `glMatrixMode` selects, for a change to its top.
    #[inline]
    pub fn matrix_stack_mut(&mut self) -> Result<&mut MatrixStack> {
        let (stack, dirty) = self.matrices.select(self.matrix_mode, self.texture_units.active)?;
        self.dirty |= dirty;
        Ok(stack)
    }

    pub fn modelview(&self) -> Mat4 {
        self.matrices.modelview.top
    }
}
