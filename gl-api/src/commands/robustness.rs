//! ARB_robustness, but for the queries that take a `bufSize`. Each of those is beside the query that it bounds.

use super::prelude::*;

/// A lost device stays lost, and Vulkan does not say whose fault it was.
#[command("glGetGraphicsResetStatusARB")]
fn get_reset_status(cx: &mut Context) -> u32 {
    if cx.flags.is_lost_on_reset && cx.device.is_lost() { gl::UNKNOWN_CONTEXT_RESET } else { gl::NO_ERROR }
}
