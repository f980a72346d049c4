//! State that each texture unit or program matrix has, reached by an index.

use std::ffi::c_void;

use translator::limits::{COMBINED_SAMPLERS, TEXTURE_COORDS};

use super::Selector;
use super::selectors::{ClientUnit, Matrix, Unit};
use crate::api::Profile;
use crate::commands::prelude::*;
use crate::commands::vertices::turn_client_state;
use crate::commands::{control, get};
use crate::state::PROGRAM_MATRICES;

/// What the index of some state counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    Units,
    ClientUnits,
    ProgramMatrices,
}

impl Indexed {
    pub fn of(cx: &Context, name: u32) -> Option<Self> {
        Some(match name {
            _ if cx.api.row.profile != Profile::Compatibility => return None,
            _ if Switch::find(name).is_some_and(|(switch, _)| switch.is_per_unit()) => Self::Units,
            gl::CURRENT_RASTER_TEXTURE_COORDS
            | gl::CURRENT_TEXTURE_COORDS
            | gl::TEXTURE_MATRIX
            | gl::TRANSPOSE_TEXTURE_MATRIX
            | gl::TEXTURE_STACK_DEPTH
            | gl::TEXTURE_BINDING_1D..=gl::TEXTURE_BINDING_3D
            | gl::TEXTURE_BINDING_1D_ARRAY
            | gl::TEXTURE_BINDING_2D_ARRAY
            | gl::TEXTURE_BINDING_CUBE_MAP
            | gl::TEXTURE_BINDING_RECTANGLE
            | gl::TEXTURE_BINDING_2D_MULTISAMPLE
            | gl::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY
            | gl::TEXTURE_BINDING_BUFFER..=gl::TEXTURE_BUFFER_FORMAT_ARB
            | gl::CURRENT_MATRIX_ARB
            | gl::CURRENT_MATRIX_STACK_DEPTH_ARB => Self::Units,
            gl::TEXTURE_COORD_ARRAY
            | gl::TEXTURE_COORD_ARRAY_SIZE..=gl::TEXTURE_COORD_ARRAY_COUNT_EXT
            | gl::TEXTURE_COORD_ARRAY_BUFFER_BINDING => Self::ClientUnits,
            gl::PROGRAM_MATRIX_EXT..=gl::PROGRAM_MATRIX_STACK_DEPTH_EXT => Self::ProgramMatrices,
            _ => return None,
        })
    }

    /// Runs `command` with the one at `index` selected.
    pub fn at<R>(self, cx: &mut Context, index: u32, command: impl FnOnce(&mut Context) -> Result<R>) -> Result<R> {
        let count = match self {
            Self::ClientUnits => TEXTURE_COORDS,
            Self::Units => COMBINED_SAMPLERS,
            Self::ProgramMatrices => PROGRAM_MATRICES,
        };
        ensure!((index as usize) < count, InvalidValue, "the index is too large");
        match self {
            Self::Units => Unit(gl::TEXTURE0 + index).around(cx, command),
            Self::ClientUnits => ClientUnit(gl::TEXTURE0 + index).around(cx, command),
            Self::ProgramMatrices => Matrix(gl::MATRIX0_ARB + index).around(cx, command),
        }
    }

    pub fn value(self, cx: &mut Context, name: u32, index: u32) -> Result<Value> {
        let name = match name {
            gl::PROGRAM_MATRIX_EXT => gl::CURRENT_MATRIX_ARB,
            gl::TRANSPOSE_PROGRAM_MATRIX_EXT => gl::TRANSPOSE_CURRENT_MATRIX_ARB,
            gl::PROGRAM_MATRIX_STACK_DEPTH_EXT => gl::CURRENT_MATRIX_STACK_DEPTH_ARB,
            _ => name,
        };
        self.at(cx, index, |cx| get::value(cx, name))
    }
}

/// `glEnablei` for all but blending.
pub fn turn(cx: &mut Context, name: u32, index: u32, on: bool) -> Result {
    let indexed = Indexed::of(cx, name).filter(|_| Switch::find(name).is_some());
    indexed.ok_or(Error::invalid_enum("indexed capability", name))?.at(cx, index, |cx| control::turn(cx, name, on))
}

/// `glIsEnabledi` for all but blending.
pub fn is_on(cx: &mut Context, name: u32, index: u32) -> Result<bool> {
    let unknown = Error::invalid_enum("indexed capability", name);
    Indexed::of(cx, name).ok_or(unknown)?.at(cx, index, |cx| control::switch_state(cx, name).ok_or(unknown))
}

pub(super) fn turn_coordinates(cx: &mut Context, name: u32, index: u32, on: bool) -> Result {
    ensure!(name == gl::TEXTURE_COORD_ARRAY, InvalidEnum, "only the arrays of texture coordinates have an index");
    Indexed::ClientUnits.at(cx, index, |cx| turn_client_state(cx, name, on))
}

#[command("glEnableClientStateIndexedEXT", "glEnableClientStateiEXT")]
fn enable_coordinates(cx: &mut Context, name: u32, index: u32) -> Result {
    turn_coordinates(cx, name, index, true)
}

#[command("glDisableClientStateIndexedEXT", "glDisableClientStateiEXT")]
fn disable_coordinates(cx: &mut Context, name: u32, index: u32) -> Result {
    turn_coordinates(cx, name, index, false)
}

#[command("glGetPointerIndexedvEXT", "glGetPointeri_vEXT")]
pub(super) fn get_pointer(cx: &mut Context, name: u32, index: u32, out: Out<*mut c_void>) -> Result {
    ensure!(name == gl::TEXTURE_COORD_ARRAY_POINTER, InvalidEnum, "only texture coordinates have an indexed pointer");
    Indexed::ClientUnits.at(cx, index, |cx| get::get_pointer(cx, name, out))
}
