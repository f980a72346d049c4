//! What every entry point does around its command. `#[command]` calls it.
//!
//! How much it does depends on the command's [`Rate`], which `gl-api/macros/src/rates.rs` gives.

use std::panic::{AssertUnwindSafe, catch_unwind};

use vk_backend::host::with_quiet_floats;

use super::Context;
use super::current::{self, Loan};
use super::debug::Delivery;
use crate::boundary::{Outcome, RawOutcome, Returned};
use crate::error::{Result, ensure};

/// How often programs call a command.
pub type Rate = u8;
/// For each vertex. The command only stores values, and takes no lock, so nothing is done for it.
pub const EACH_VERTEX: Rate = 2;
/// For each object. The context is taken from its place, and debug messages are delivered afterwards. Keeping the
/// floating-point flags would cost a tenth of a small draw, so the command must shelter what arithmetic could raise one.
pub const EACH_OBJECT: Rate = 1;
/// Less often. The program's floating-point flags are kept too.
pub const SELDOM: Rate = 0;

/// Runs a command that takes effect at once, even while a display list is being compiled.
#[inline(always)]
pub fn unlisted<const ANYWHERE: bool, const RATE: Rate, A, O: Outcome>(
    name: &'static str,
    arguments: impl FnOnce() -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) -> RawOutcome<O> {
    guarded::<RATE, _>(name, |cx| execute::<ANYWHERE, _, _>(cx, arguments, command))
}

/// Runs a command that display lists record. A mistake in its arguments is raised when the list is called.
#[inline(always)]
pub fn listed<const ANYWHERE: bool, const RATE: Rate, A: Clone + Send + Sync + 'static, O: Outcome<Value = ()>>(
    name: &'static str,
    arguments: impl FnOnce() -> Result<A>,
    command: impl Fn(&mut Context, A) -> O + Send + Sync + 'static,
) {
    guarded::<RATE, _>(name, |cx| {
        if cx.is_compiling() {
            record::<ANYWHERE, RATE, _, _>(cx, name, arguments(), command);
            return Ok(());
        }
        execute::<ANYWHERE, _, _>(cx, arguments, command)
    });
}

#[cold]
#[inline(never)]
fn record<const ANYWHERE: bool, const RATE: Rate, A: Clone + Send + Sync + 'static, O: Outcome<Value = ()>>(
    cx: &mut Context,
    name: &'static str,
    arguments: Result<A>,
    command: impl Fn(&mut Context, A) -> O + Send + Sync + 'static,
) {
    let recorded = Box::new(move |cx: &mut Context| {
        keeping_flags::<RATE, _>(|| execute::<ANYWHERE, _, _>(cx, || arguments.clone(), &command))
    });
    if let Err(error) = cx.record_named(name, recorded) {
        cx.errors.raise(name, error);
    }
}

/// Runs a command that records itself. Mistakes that keep it from getting that far are recorded in its place.
#[inline(always)]
pub fn captures<const ANYWHERE: bool, const RATE: Rate, A, O: Outcome<Value = ()>>(
    name: &'static str,
    arguments: impl FnOnce() -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) {
    guarded::<RATE, _>(name, |cx| match check_placement::<ANYWHERE>(cx).and_then(|()| arguments()) {
        Ok(arguments) => command(cx, arguments).into_result(),
        Err(error) => cx.fail_or_record(error),
    });
}

/// Runs what a command that records itself has put in a list.
#[inline(always)]
pub(super) fn captured(cx: &mut Context, command: impl FnOnce(&mut Context) -> Result) -> Result {
    check_placement::<false>(cx)?;
    with_quiet_floats(|| command(cx))
}

#[inline(always)]
fn check_placement<const ANYWHERE: bool>(cx: &Context) -> Result {
    let allowed = ANYWHERE || !cx.renderer.is_in_primitive();
    ensure!(allowed, InvalidOperation, "it is not allowed between glBegin and glEnd");
    Ok(())
}

#[inline(always)]
fn execute<const ANYWHERE: bool, A, O: Outcome>(
    cx: &mut Context,
    arguments: impl FnOnce() -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) -> Result<O::Value> {
    check_placement::<ANYWHERE>(cx)?;
    command(cx, arguments()?).into_result()
}

#[inline(always)]
fn keeping_flags<const RATE: Rate, R>(work: impl FnOnce() -> R) -> R {
    if RATE == SELDOM { with_quiet_floats(work) } else { work() }
}

#[inline(always)]
fn guarded<const RATE: Rate, R: Returned>(name: &'static str, body: impl FnOnce(&mut Context) -> Result<R>) -> R::Raw {
    let (value, has_messages) = if RATE == EACH_VERTEX {
        on_loan::<false, _>(name, body)
    } else {
        keeping_flags::<RATE, _>(
            #[inline(always)]
            || on_loan::<true, _>(name, body),
        )
    };
    if has_messages {
        deliver_messages();
    }
    value
}

/// The command's value, and whether debug messages are waiting.
#[inline(always)]
fn on_loan<const TAKES: bool, R: Returned>(
    name: &'static str,
    body: impl FnOnce(&mut Context) -> Result<R>,
) -> (R::Raw, bool) {
    let Some(mut loan) = Loan::<TAKES>::new() else { return (R::ON_ERROR, false) };
    let cx = loan.context();
    // Only the raw value leaves the closure. A whole `Result` would pass through memory, and stall every call.
    let run = || match body(cx) {
        Ok(value) => (value.into_raw(), TAKES && cx.errors.debug.has_deliveries()),
        Err(error) => {
            cx.errors.raise(name, error);
            (R::ON_ERROR, true)
        }
    };
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
        cx.recover(name);
        (R::ON_ERROR, true)
    })
}

/// Calls the program's debug callback for each waiting message. The context is free meanwhile, since the callback may
/// call GL, or exit.
#[cold]
#[inline(never)]
pub extern "C" fn deliver_messages() {
    current::with(|cx| cx.errors.debug.take_deliveries()).into_iter().flatten().for_each(Delivery::make);
}

#[test]
fn a_panic_is_an_error_and_the_next_command_runs() {
    let device = vk_backend::Device::new(&Default::default()).unwrap();
    let mut context = Context::new(&device, Default::default()).unwrap();
    // SAFETY: the context outlives its time as the current one, and only these commands use it.
    unsafe { current::set(Some((&mut *context).into())) };
    assert_eq!(guarded::<SELDOM, u32>("glFirst", |_| panic!("a fault")), 0);
    assert_eq!(guarded::<SELDOM, _>("glSecond", |cx| cx.finish().map(|()| 7u32)), 7);
    // SAFETY: there is no context to vouch for.
    unsafe { current::set(None) };
    assert_eq!(context.errors.take(), Some(crate::error::Code::OutOfMemory));
}
