//! ARB_robustness, but for the queries that take a `bufSize`. Each of those is beside the query that it bounds.

use super::prelude::*;

/// A lost device stays lost, and Vulkan does not say whose fault it was.
#[command("glGetGraphicsResetStatusARB")]
fn get_reset_status(cx: &mut Context) -> u32 {
    if cx.flags.is_lost_on_reset && cx.device.is_lost() { gl::UNKNOWN_CONTEXT_RESET } else { gl::NO_ERROR }
}

/// The extension has these commands whether or not there is anything for them to read.
const NO_IMAGING: Result = Err(Error::invalid_operation("there is no ARB_imaging"));

#[command("glGetnColorTableARB", "glGetnConvolutionFilterARB")]
fn get_table(_: &mut Context, _target: u32, _format: u32, _kind: u32, _room: i32, _: Out<u8>) -> Result {
    NO_IMAGING
}

#[command("glGetnHistogramARB", "glGetnMinmaxARB")]
fn get_statistics(
    _: &mut Context,
    _target: u32,
    _reset: bool,
    _format: u32,
    _kind: u32,
    _room: i32,
    _: Out<u8>,
) -> Result {
    NO_IMAGING
}

#[command("glGetnSeparableFilterARB")]
fn get_separable_filter(
    _: &mut Context,
    _target: u32,
    _format: u32,
    _kind: u32,
    _row_room: i32,
    _row: Out<u8>,
    _column_room: i32,
    _column: Out<u8>,
    _span: Out<u8>,
) -> Result {
    NO_IMAGING
}
