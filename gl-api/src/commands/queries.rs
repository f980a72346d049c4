//! Queries, and drawing that depends on one.

use vk_backend::{Features, QueryKind};

use super::prelude::*;
use crate::objects::{QueryObject, QueryTarget};

fn check_supported(cx: &Context, target: QueryTarget) -> Result {
    let is_timer = matches!(target, QueryTarget::TimeElapsed | QueryTarget::Timestamp);
    ensure!(!is_timer || cx.device.capabilities().has(Features::TIMESTAMPS), InvalidEnum, "the device has no timer");
    Ok(())
}

fn kind_of(cx: &Context, target: QueryTarget) -> Result<QueryKind> {
    check_supported(cx, target)?;
    target.kind().ok_or(Error::invalid_enum("target to begin or end", target.to_gl()))
}

/// Checks that `name` may take a new measurement of `target`.
fn check_reusable(cx: &Context, name: u32, target: QueryTarget) -> Result {
    ensure!(name != 0, InvalidOperation, "the name is zero");
    cx.check_generated(|| cx.queries.names.is_used(name))?;
    ensure!(
        !cx.api.is_strictly_es() || cx.queries.names.is_used(name),
        InvalidOperation,
        "the name was never generated"
    );
    ensure!(!cx.queries.is_active(name), InvalidOperation, "the query is active");
    let matches = cx.queries.names.get(name).is_none_or(|query| query.target == target);
    ensure!(matches, InvalidOperation, "the query was first used with another target");
    Ok(())
}

#[command("glGenQueries")]
fn gen_queries(cx: &mut Context, Count(count): Count, out: Out<u32>) -> Result {
    out.fill(cx.queries.names.reserve(count)?);
    Ok(())
}

#[command("glDeleteQueries")]
fn delete_queries(cx: &mut Context, Count(count): Count, names: In<u32>) -> Result {
    for &name in names.read(count)?.iter() {
        if let Some(query) = cx.queries.names.get(name).filter(|_| cx.queries.is_active(name)) {
            end_query(cx, query.target)?;
        }
        cx.queries.names.remove(name);
    }
    Ok(())
}

#[command("glIsQuery")]
fn is_query(cx: &mut Context, name: u32) -> bool {
    cx.queries.names.get(name).is_some()
}

#[command("glBeginQuery", listed)]
fn begin_query(cx: &mut Context, target: QueryTarget, name: u32) -> Result {
    let kind = kind_of(cx, target)?;
    ensure!(*cx.queries.active_mut(kind) == 0, InvalidOperation, "such a query is already active");
    check_reusable(cx, name, target)?;
    let measurement = cx.recorder()?.begin_query(kind)?;
    cx.queries.names.insert(name, QueryObject { target, measurement });
    *cx.queries.active_mut(kind) = name;
    cx.state.captures_mut().counts_generated |= kind == QueryKind::PrimitivesGenerated;
    Ok(())
}

#[command("glEndQuery", listed)]
fn end_query(cx: &mut Context, target: QueryTarget) -> Result {
    let kind = kind_of(cx, target)?;
    ensure!(cx.queries.current(target).is_some(), InvalidOperation, "no query of that target is active");
    let recorder = cx.renderer.recorder()?;
    *cx.queries.active_mut(kind) = 0;
    cx.state.captures_mut().counts_generated &= kind != QueryKind::PrimitivesGenerated;
    Ok(recorder.end_query(kind)?)
}

#[command("glQueryCounter", listed)]
fn query_counter(cx: &mut Context, name: u32, target: QueryTarget) -> Result {
    check_supported(cx, target)?;
    ensure!(target == QueryTarget::Timestamp, InvalidEnum, "the target is not GL_TIMESTAMP");
    check_reusable(cx, name, target)?;
    let measurement = cx.recorder()?.timestamp()?;
    cx.queries.names.insert(name, QueryObject { target, measurement });
    Ok(())
}

#[command("glGetQueryiv")]
fn get_query(cx: &mut Context, target: QueryTarget, parameter: u32, out: Out<i32>) -> Result {
    check_supported(cx, target)?;
    let capabilities = cx.device.capabilities();
    out.reply(match (parameter, target) {
        (gl::CURRENT_QUERY, _) => cx.queries.current(target).unwrap_or(0),
        // No bits is GL's way of saying that a count cannot be relied on.
        (gl::QUERY_COUNTER_BITS, QueryTarget::SamplesPassed) if !capabilities.has(Features::PRECISE_OCCLUSION) => 0,
        (gl::QUERY_COUNTER_BITS, QueryTarget::TimeElapsed | QueryTarget::Timestamp) => {
            capabilities.limits.timestamp_bits
        }
        (gl::QUERY_COUNTER_BITS, _) if target.is_boolean() => 1,
        (gl::QUERY_COUNTER_BITS, _) => u64::BITS,
        _ => return Err(Error::invalid_enum("parameter of a query target", parameter)),
    });
    Ok(())
}

/// Declares a reader of query objects. A result too large for its type saturates.
macro_rules! object_queries {
    ($($command:tt, $function:ident, $ty:ty;)*) => {$(
        #[command($command)]
        fn $function(cx: &mut Context, name: u32, question: Question, out: Out<$ty>) -> Result {
            let Some(value) = query_object(cx, name, question)? else { return Ok(()) };
            deliver(cx, out, value.try_into().unwrap_or(<$ty>::MAX))
        }
    )*};
}

object_queries! {
    "glGetQueryObjectiv", get_query_i32, i32;
    "glGetQueryObjectuiv", get_query_u32, u32;
    "glGetQueryObjecti64v", get_query_i64, i64;
    "glGetQueryObjectui64v", get_query_u64, u64;
}

/// Writes to the program's memory or, while a query buffer is bound, to that offset in it.
fn deliver<T: bytemuck::Pod>(cx: &mut Context, out: Out<T>, value: T) -> Result {
    let Some(buffer) = &cx.state.transfer_buffers().query else {
        out.set(value);
        return Ok(());
    };
    let store = buffer.store()?;
    let fits = out.address().checked_add(size_of::<T>()).is_some_and(|end| end <= store.size());
    ensure!(fits, InvalidOperation, "the result goes past the end of the query buffer");
    store.overwrite(&mut cx.renderer, out.address(), bytemuck::bytes_of(&value))
}

gl_enum!(enum Question, "parameter of a query" {
    Result = QUERY_RESULT,
    ResultIfAvailable = QUERY_RESULT_NO_WAIT,
    IsAvailable = QUERY_RESULT_AVAILABLE,
});

/// `None` if there is no answer yet.
fn query_object(cx: &mut Context, name: u32, question: Question) -> Result<Option<u64>> {
    let query = cx.queries.names.get(name).cloned().ok_or(Error::invalid_operation("the name is not a query's"))?;
    ensure!(!cx.queries.is_active(name), InvalidOperation, "the query is active");
    // A GPU would fill a buffer after the draws that it counts, so programs expect a result there.
    let wait = question == Question::Result || cx.state.transfer_buffers().query.is_some();
    let result = match cx.recorder()?.query_result(&query.measurement, wait) {
        // Programs poll in loops, which must end.
        Err(vk_backend::Error::DeviceLost) => Some(0),
        result => result?,
    };
    Ok(match question {
        Question::IsAvailable => Some(result.is_some().into()),
        _ if query.target.is_boolean() => result.map(|value| value.min(1)),
        _ => result,
    })
}

gl_enum!(enum Patience, "mode of conditional rendering" {
    Wait = QUERY_WAIT,
    NoWait = QUERY_NO_WAIT,
    WaitByRegion = QUERY_BY_REGION_WAIT,
    NoWaitByRegion = QUERY_BY_REGION_NO_WAIT,
});

/// The host decides, so that what is left out costs it nothing either.
#[command("glBeginConditionalRender", listed)]
fn begin_conditional_render(cx: &mut Context, name: u32, patience: Patience) -> Result {
    ensure!(cx.state.condition().is_none(), InvalidOperation, "conditional rendering has already begun");
    let query = cx.queries.names.get(name).cloned().ok_or(Error::invalid_value("the name is not a query's"))?;
    let is_usable = query.target.kind() == Some(QueryKind::Occlusion) && !cx.queries.is_active(name);
    ensure!(is_usable, InvalidOperation, "the query is active, or does not count samples");
    let samples = match patience {
        Patience::Wait | Patience::WaitByRegion => cx.recorder()?.query_result(&query.measurement, true)?,
        Patience::NoWait | Patience::NoWaitByRegion => query.measurement.result_if_ready(),
    };
    *cx.state.condition_mut() = Some(samples != Some(0));
    Ok(())
}

#[command("glEndConditionalRender", listed)]
fn end_conditional_render(cx: &mut Context) -> Result {
    cx.state.condition_mut().take().map(drop).ok_or(Error::invalid_operation("conditional rendering has not begun"))
}
