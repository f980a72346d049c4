//! Making, binding and querying GLX contexts.

use std::ffi::c_ulong;
use std::sync::Arc;

use super::display::{Error, GlxDisplay, Request, Result, Xid, serve};
use super::fb_config::{self, Config};
use super::{Attributes, config, drawable};
use crate::api::Profile;
use crate::boundary::Out;
use crate::context::{ContextFlags, current};
use crate::objects::Drawable;
use crate::winsys::contexts::{self, Claim, Drawables, Handle, Origin, SharedContext};
use crate::winsys::enums::*;
use crate::winsys::request::{self, Refusal};
use crate::winsys::x11::xlib::{Display, VisualInfo};
use crate::winsys::{calls, device, refusals};

/// Every context is direct, whatever the program asks.
type Direct = i32;

const LAST_INDEXED_VERSION: [u8; 2] = [2, 1];

fn find(handle: Handle) -> Result<(Arc<SharedContext>, &'static Config)> {
    let context = contexts::find(handle).ok_or(Error::GlxContext)?;
    let config = Config::find(context.origin.config).ok_or(Error::GlxContext)?;
    Ok((context, config))
}

fn create(display: &GlxDisplay, config: &Config, share: Handle, wanted: request::Request) -> Result<Handle> {
    let is_indexed = config.format.is_indexed;
    if is_indexed && (wanted.is_es || wanted.version > LAST_INDEXED_VERSION.map(i32::from)) {
        wanted.refuse("colour-index mode ends with OpenGL 2.1");
        return Err(Error::Match);
    }
    let mut row = wanted.row().map_err(|refusal| match refusal {
        Refusal::Undefined | Refusal::Unsupported if wanted.is_es => Error::GlxProfile,
        Refusal::Undefined => Error::Match,
        Refusal::Unsupported => Error::GlxConfig,
    })?;
    if is_indexed {
        row.version = row.version.min(LAST_INDEXED_VERSION);
    }
    let share = (share != 0).then(|| find(share)).transpose()?;
    if share.as_ref().is_some_and(|(other, _)| !wanted.can_share_with(other.flags)) {
        return Err(Error::Match);
    }
    let origin = Origin { display: display.xlib.address(), config: config.handle() };
    let flags = ContextFlags { has_linear_drawables: wanted.is_es, is_indexed, ..wanted.flags() };
    contexts::create(origin, share.as_ref().map(|(context, _)| &**context), row, flags).ok_or(Error::Alloc)
}

fn render_type_of(config: &Config) -> i32 {
    if config.format.is_indexed { GLX_COLOR_INDEX_TYPE } else { GLX_RGBA_TYPE }
}

fn check_render_type(config: &Config, render_type: i32) -> Result {
    if render_type == render_type_of(config) {
        return Ok(());
    }
    refusals::report("a context", format_args!("its config is not for GLX_RENDER_TYPE = {}", name_of(render_type)));
    Err(if matches!(render_type, GLX_RGBA_TYPE | GLX_COLOR_INDEX_TYPE) {
        Error::Match
    } else {
        Error::Value(render_type)
    })
}

pub fn create_context(xlib: Display, visual: &VisualInfo, share: Handle, _: Direct) -> Handle {
    serve(xlib, Request::CreateContext, |display| {
        // A program that never asked whether its visual supports GL still gets the usual buffers.
        let config = display.config_of_visual(visual.screen, visual.id).or(display.configs(visual.screen).first());
        create(display, config.ok_or(Error::Value(visual.id as i32))?, share, Default::default())
    })
}

pub fn create_new_context(
    xlib: Display,
    config: fb_config::Handle,
    render_type: i32,
    share: Handle,
    _: Direct,
) -> Handle {
    serve(xlib, Request::CreateNewContext, |display| {
        let config = Config::find(config).ok_or(Error::GlxConfig)?;
        check_render_type(config, render_type)?;
        create(display, config, share, Default::default())
    })
}

pub fn create_context_attribs(
    xlib: Display,
    config: fb_config::Handle,
    share: Handle,
    _: Direct,
    attributes: Attributes,
) -> Handle {
    serve(xlib, Request::CreateContextAttribs, |display| {
        let config = Config::find(config).ok_or(Error::GlxConfig)?;
        let (mut wanted, mut render_type) = (request::Request::default(), GLX_RGBA_TYPE);
        for (name, value) in attributes.pairs() {
            match name {
                GLX_CONTEXT_MAJOR_VERSION_ARB => wanted.version[0] = value,
                GLX_CONTEXT_MINOR_VERSION_ARB => wanted.version[1] = value,
                GLX_CONTEXT_PROFILE_MASK_ARB => wanted.profile = value,
                GLX_CONTEXT_FLAGS_ARB if value & !request::ALL_FLAGS == 0 => wanted.flags = value,
                GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB
                    if matches!(value, GLX_NO_RESET_NOTIFICATION_ARB | GLX_LOSE_CONTEXT_ON_RESET_ARB) =>
                {
                    wanted.is_lost_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
                }
                GLX_RENDER_TYPE => render_type = value,
                GLX_SCREEN if value as usize == config.screen => {}
                _ => {
                    refusals::context_attribute(name, value);
                    return Err(Error::Value(name));
                }
            }
        }
        check_render_type(config, render_type)?;
        wanted.is_es = wanted.profile == request::ES_PROFILE;
        if !wanted.is_es && !matches!(wanted.profile, request::CORE_PROFILE | request::COMPATIBILITY_PROFILE) {
            refusals::context_attribute(GLX_CONTEXT_PROFILE_MASK_ARB, wanted.profile);
            return Err(Error::GlxProfile);
        }
        create(display, config, share, wanted)
    })
}

pub fn destroy_context(xlib: Display, context: Handle) {
    contexts::destroy(context);
    // An exit may have interrupted Xlib, and then the server's answer would never be read.
    if !device::is_exiting() {
        GlxDisplay::of(xlib).inspect(|display| display.forget_destroyed_windows());
    }
}

pub fn copy_context(xlib: Display, source: Handle, target: Handle, mask: c_ulong) {
    serve(xlib, Request::CopyContext, |_| {
        let ((source, _), (target, _)) = (find(source)?, find(target)?);
        let mut target = Claim::new(target).ok_or(Error::Access)?;
        let mut copy_from = |source: &mut _| target.context().copy_from(source, mask as u32);
        let copied = match contexts::current_context() {
            Some(own) if Arc::ptr_eq(&own, &source) => current::with(copy_from),
            _ => Claim::new(source).map(|mut source| copy_from(source.context())),
        };
        copied.ok_or(Error::Access)
    });
}

pub fn make_current(xlib: Option<Display>, drawable: Xid, context: Handle) -> bool {
    make_context_current(xlib, drawable, drawable, context)
}

/// The display is null when a thread releases a context whose display has closed.
pub fn make_context_current(xlib: Option<Display>, draw: Xid, read: Xid, context: Handle) -> bool {
    let Some(xlib) = xlib.filter(|_| context != 0) else {
        // A program that releases its context on the way out must not hear of a failure.
        calls::enter(contexts::release);
        return true;
    };
    calls::enter(|| bind(xlib, draw, read, context)).unwrap_or(false)
}

fn bind(xlib: Display, draw: Xid, read: Xid, context: Handle) -> bool {
    serve(xlib, Request::MakeCurrent, |display| {
        let (context, config) = find(context)?;
        let drawables = match [draw, read] {
            [0, 0] if context.row.version >= [3, 0] || context.row.profile == Profile::Es => None,
            [0, _] | [_, 0] => return Err(Error::Match),
            ids => {
                let [draw, read] = ids.map(|id| drawable::to_bind(display, id, config));
                Some(Drawables { draw: draw?, read: read? })
            }
        };
        let has_same_mode = |drawable: &Arc<Drawable>| drawable.format.is_indexed == config.format.is_indexed;
        if drawables.as_ref().is_some_and(|Drawables { draw, read }| !has_same_mode(draw) || !has_same_mode(read)) {
            return Err(Error::Match);
        }
        if contexts::make_current(context, drawables) { Ok(true) } else { Err(Error::Access) }
    })
}

pub fn is_direct(_: Display, _: Handle) -> bool {
    true
}

pub fn query_context(xlib: Display, context: Handle, name: i32, value: Out<i32>) -> i32 {
    let status = serve(xlib, Request::QueryContext, |_| {
        let (_, config) = find(context)?;
        let found = match name {
            GLX_RENDER_TYPE => Some(render_type_of(config)),
            GLX_FBCONFIG_ID | GLX_SCREEN | GLX_VISUAL_ID => config.attribute(name),
            _ => None,
        };
        Ok(Some(config::answer(found, value)))
    });
    status.unwrap_or(GLX_BAD_CONTEXT)
}

pub fn wait_x() {
    GlxDisplay::current().inspect(|display| display.connection.sync());
    contexts::wait_for_window_system();
}
