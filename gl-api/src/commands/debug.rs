//! Debug output and object labels.

use std::ffi::c_char;

use super::prelude::*;
use crate::context::debug::{
    Callback, Filter, Kind, MAX_GROUP_DEPTH, MAX_LABEL_LENGTH, MAX_MESSAGE_LENGTH, Message, Severity, Source,
};

fn any_or<E: GlEnum>(name: u32) -> Result<Option<E>> {
    (name != gl::DONT_CARE).then(|| E::from_gl(name)).transpose()
}

#[command("glDebugMessageControl")]
fn message_control(
    cx: &mut Context,
    source: u32,
    kind: u32,
    severity: u32,
    count: Count,
    ids: In<u32>,
    wanted: bool,
) -> Result {
    let filter = Filter { source: any_or(source)?, kind: any_or(kind)?, severity: any_or(severity)?, id: None };
    if count.0 == 0 {
        cx.errors.debug.control(filter, wanted);
    }
    let names_ids = filter.source.is_some() && filter.kind.is_some() && filter.severity.is_none();
    ensure!(count.0 == 0 || names_ids, InvalidOperation, "ids need a source and a type, and no severity");
    ids.read(count.0)?.iter().for_each(|&id| cx.errors.debug.control(Filter { id: Some(id), ..filter }, wanted));
    Ok(())
}

fn application_message(source: Source, kind: Kind, id: u32, severity: Severity, text: &[u8]) -> Result<Message> {
    ensure!(
        matches!(source, Source::Application | Source::ThirdParty),
        InvalidEnum,
        "that source is not the application's"
    );
    ensure!(text.len() < MAX_MESSAGE_LENGTH, InvalidValue, "the message is too long");
    Ok(Message { source, kind, id, severity, text: text.into() })
}

#[command("glDebugMessageInsert")]
fn message_insert(
    cx: &mut Context,
    source: Source,
    kind: Kind,
    id: u32,
    severity: Severity,
    length: i32,
    text: In<c_char>,
) -> Result {
    ensure!(length < MAX_MESSAGE_LENGTH as i32, InvalidValue, "the message is too long");
    cx.errors.debug.send(application_message(source, kind, id, severity, text.text(length)?)?);
    Ok(())
}

struct CallbackPointer(Option<Callback>);

impl Arg for CallbackPointer {
    type Raw = Option<Callback>;

    unsafe fn from_raw(raw: Self::Raw) -> Result<Self> {
        Ok(Self(raw))
    }
}

#[command("glDebugMessageCallback")]
fn message_callback(cx: &mut Context, callback: CallbackPointer, user_parameter: usize) {
    (cx.errors.debug.callback, cx.errors.debug.user_parameter) = (callback.0, user_parameter);
}

#[command("glGetDebugMessageLog")]
fn get_message_log(
    cx: &mut Context,
    count: u32,
    capacity: i32,
    sources: Out<u32>,
    kinds: Out<u32>,
    ids: Out<u32>,
    severities: Out<u32>,
    lengths: Out<i32>,
    text: Out<c_char>,
) -> Result<u32> {
    let capacity = if text.is_null() { usize::MAX } else { Count::new(capacity)?.0 };
    let (mut fetched, mut used) = (0, 0);
    while fetched < count as usize
        && let Some(message) = cx.errors.debug.log.pop_front_if(|message| message.text.len() < capacity - used)
    {
        sources.fill_from(fetched, [message.source.to_gl()]);
        kinds.fill_from(fetched, [message.kind.to_gl()]);
        ids.fill_from(fetched, [message.id]);
        severities.fill_from(fetched, [message.severity.to_gl()]);
        lengths.fill_from(fetched, [message.text.len() as i32 + 1]);
        text.fill_from(used, message.text.iter().chain(&[0]).map(|&byte| byte as c_char));
        (fetched, used) = (fetched + 1, used + message.text.len() + 1);
    }
    Ok(fetched as u32)
}

#[command("glPushDebugGroup")]
fn push_group(cx: &mut Context, source: Source, id: u32, length: i32, text: In<c_char>) -> Result {
    ensure!(length < MAX_MESSAGE_LENGTH as i32, InvalidValue, "the message is too long");
    let message = application_message(source, Kind::PushGroup, id, Severity::Notification, text.text(length)?)?;
    ensure!(cx.errors.debug.group_depth() < MAX_GROUP_DEPTH, StackOverflow, "the stack of debug groups is full");
    cx.errors.debug.push_group(message);
    Ok(())
}

#[command("glPopDebugGroup")]
fn pop_group(cx: &mut Context) -> Result {
    ensure!(cx.errors.debug.pop_group(), StackUnderflow, "no debug group is open");
    Ok(())
}

/// Runs `access` on the label of an object, which must exist.
fn with_label<R>(cx: &mut Context, namespace: u32, name: usize, access: impl FnOnce(&mut Vec<u8>) -> R) -> Result<R> {
    let (shared, name) = (&cx.shared, u32::try_from(name).unwrap_or(0));
    match namespace {
        gl::BUFFER => shared.buffers.lock().label(name).map(access),
        gl::TEXTURE => shared.textures.lock().label(name).map(access),
        gl::SAMPLER => shared.samplers.lock().label(name).map(access),
        gl::RENDERBUFFER => shared.renderbuffers.lock().label(name).map(access),
        gl::FRAMEBUFFER => shared.framebuffers.lock().label(name).map(access),
        gl::DISPLAY_LIST => shared.lists.lock().reserved_label(name).map(access),
        gl::SYNC_FENCE => shared.syncs.lock().label(name).map(access),
        gl::QUERY => cx.queries.names.reserved_label(name).map(access),
        gl::VERTEX_ARRAY => cx.vertex_arrays.0.reserved_label(name).map(access),
        gl::TRANSFORM_FEEDBACK => cx.state.captures_mut().others.reserved_label(name).map(access),
        gl::SHADER | gl::PROGRAM => shared.glsl.lock().label(name, namespace == gl::PROGRAM).map(access),
        _ => return Err(Error::invalid_enum("kind of object", namespace)),
    }
    .ok_or(Error::invalid_value("there is no such object"))
}

#[command("glObjectLabel")]
fn object_label(cx: &mut Context, namespace: u32, name: u32, length: i32, text: In<c_char>) -> Result {
    set_label(cx, namespace, name as usize, length, text)
}

#[command("glObjectPtrLabel")]
fn object_pointer_label(cx: &mut Context, sync: usize, length: i32, text: In<c_char>) -> Result {
    set_label(cx, gl::SYNC_FENCE, sync, length, text)
}

fn set_label(cx: &mut Context, namespace: u32, name: usize, length: i32, text: In<c_char>) -> Result {
    let text = if text.is_null() { &[] } else { text.text(length.min(MAX_LABEL_LENGTH as i32))? };
    ensure!(text.len() < MAX_LABEL_LENGTH, InvalidValue, "the label is too long");
    with_label(cx, namespace, name, |label| *label = text.into())
}

#[command("glGetObjectLabel")]
fn get_object_label(
    cx: &mut Context,
    namespace: u32,
    name: u32,
    capacity: Count,
    length: Out<i32>,
    out: Out<c_char>,
) -> Result {
    get_label(cx, namespace, name as usize, capacity, length, out)
}

#[command("glGetObjectPtrLabel")]
fn get_object_pointer_label(
    cx: &mut Context,
    sync: usize,
    capacity: Count,
    length: Out<i32>,
    out: Out<c_char>,
) -> Result {
    get_label(cx, gl::SYNC_FENCE, sync, capacity, length, out)
}

fn get_label(
    cx: &mut Context,
    namespace: u32,
    name: usize,
    capacity: Count,
    length: Out<i32>,
    out: Out<c_char>,
) -> Result {
    // With no room given, the answer is the whole label's length.
    let capacity = if out.is_null() { usize::MAX } else { capacity.0 };
    with_label(cx, namespace, name, |label| length.set(out.text(label, capacity)))
}
