//! Looks colour indices up in a window's colormap, for XWayland. It keeps colormaps, but shows pixels as they are.

use std::io::IoSlice;

use x11rb::connection::{Connection as _, RequestConnection};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::xcb_ffi::XCBConnection;

use super::extension_request;

const GET_OUTPUT_INFO: u8 = 9;
const GET_SCREEN_RESOURCES_CURRENT: u8 = 25;

/// XWayland has an extension of its name since version 23.1. Before that it gave the name to its outputs.
pub fn is_ignored(xcb: &XCBConnection) -> bool {
    const NAME: &str = "XWAYLAND";
    let is_named = |info: Vec<u8>| info.windows(NAME.len()).any(|bytes| bytes == NAME.as_bytes());
    matches!(xcb.extension_information(NAME), Ok(Some(_))) || first_output(xcb).is_some_and(is_named)
}

/// RandR's description of the first output, which ends with its name.
fn first_output(xcb: &XCBConnection) -> Option<Vec<u8>> {
    let opcode = xcb.extension_information("RANDR").ok()??.major_opcode;
    let ask = |request, arguments: &[u32]| {
        let request = extension_request(opcode, request, arguments);
        Some(xcb.send_request_with_reply::<u8>(&[IoSlice::new(&request)], Vec::new()).ok()?.raw_reply().ok()?.to_vec())
    };
    let resources = ask(GET_SCREEN_RESOURCES_CURRENT, &[xcb.setup().roots.first()?.root])?;
    let word = |index: usize| Some(u32::from_ne_bytes(*resources.as_chunks().0.get(index)?));
    // The outputs follow eight words of header, and the controllers.
    let (timestamp, [controllers, _]) = (word(3)?, bytemuck::cast::<_, [u16; 2]>(word(4)?));
    ask(GET_OUTPUT_INFO, &[word(8 + usize::from(controllers))?, timestamp])
}

/// Replaces each BGRA pixel, which holds an index in every byte, by its colour. `None` if the window has no colormap.
pub fn apply(xcb: &XCBConnection, window: u32, pixels: &mut [u8]) -> Option<()> {
    let colormap = xcb.get_window_attributes(window).ok()?.reply().ok()?.colormap;
    let entries: [u32; 256] = std::array::from_fn(|index| index as u32 * 0x01_01_01);
    let colors = xcb.query_colors(colormap, &entries).ok()?.reply().ok()?.colors;
    let table: Vec<_> =
        colors.iter().map(|it| [it.blue, it.green, it.red, 0].map(|level| (level >> 8) as u8)).collect();
    pixels
        .as_chunks_mut()
        .0
        .iter_mut()
        .try_for_each(|pixel| table.get(usize::from(pixel[0])).map(|color| *pixel = *color))
}
