//! What every entry point does around its command. `#[command]` calls it.
//!
//! How much it does depends on the command's [`Rate`], which `gl-api/macros/src/rates.rs` gives.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use vk_backend::host::with_quiet_floats;

use super::Context;
use super::current::{self, Loan, Place};
use super::registry::Command;
use crate::api::Api;
use crate::api::catalog::Prototype;
use crate::boundary::{Outcome, RawOutcome, Returned};
use crate::error::{Error, Result, ensure};

/// How often programs call a command.
pub type Rate = u8;
/// For each vertex. The command only stores values, and takes no lock, so nothing is done for it.
pub const EACH_VERTEX: Rate = 2;
/// For each object. The context is taken from its place, and debug messages are delivered afterwards. Keeping the
/// floating-point flags would cost a tenth of a small draw, so the command must shelter what arithmetic could raise one.
pub const EACH_OBJECT: Rate = 1;
/// Less often. The program's floating-point flags are kept too.
pub const SELDOM: Rate = 0;

/// One call of a command, as far as its availability goes.
#[derive(Clone, Copy)]
pub struct Call {
    name: &'static str,
    command: &'static Command,
    /// The arguments that are enums, and then zeros. No command has more.
    enums: [u32; 4],
}

impl Call {
    /// The name and the prototype come as constants, not through `command`, so all this comes down to a choice of registers.
    #[inline(always)]
    pub fn new(name: &'static str, prototype: Prototype, command: &'static Command, arguments: &[u32]) -> Self {
        let at = |index: usize| prototype.enums.get(index).map_or(0, |&place| arguments[place]);
        Self { name, command, enums: [at(0), at(1), at(2), at(3)] }
    }

    /// A C argument, if its type is the one that enums have.
    #[inline(always)]
    pub fn argument(raw: impl Any) -> u32 {
        (&raw as &dyn Any).downcast_ref().copied().unwrap_or(0)
    }

    #[inline(always)]
    fn place(self) -> &'static Place {
        let [first, second, third, fourth] = self.enums;
        match current::quick_place() {
            Some(place) => place,
            None => checked_place(self.command, first, second, third, fourth),
        }
    }
}

/// The place of this thread's context. If that lacks the command or one of the enums, this raises the error and gives
/// a place with no context, where the call does nothing.
#[cold]
#[inline(never)]
extern "C" fn checked_place(
    command: &'static Command,
    first: u32,
    second: u32,
    third: u32,
    fourth: u32,
) -> &'static Place {
    if crate::report::is_wanted() {
        crate::api::usage::note(command.name, command.prototype, [first, second, third, fourth]);
    }
    let place = current::place();
    let api = Loan::<false>::new(place).map(|mut loan| loan.context().api);
    let Some(available) = api.filter(|api| !api.is_widest).map(|api| &api.available) else { return place };
    if !available.has_command(command.prototype) {
        refuse(command.name, Error::invalid_operation("this context does not have the command"), false);
    } else if let Err(error) = [first, second, third, fourth].into_iter().try_for_each(|it| available.check_enum(it)) {
        refuse(command.name, error, command.is_listed);
    } else {
        return place;
    }
    current::nowhere()
}

/// Raises an error in place of running a command. If that `is_listed`, a display list keeps the error for later.
#[cold]
#[inline(never)]
pub(super) fn refuse(name: &'static str, error: Error, is_listed: bool) {
    guarded::<SELDOM, ()>(name, current::place, |cx| if is_listed { cx.fail_or_record(error) } else { Err(error) });
}

/// Runs a command that takes effect at once, even while a display list is being compiled.
#[inline(always)]
pub fn unlisted<const ANYWHERE: bool, const RATE: Rate, A, O: Outcome>(
    call: Call,
    arguments: impl FnOnce(&'static Api) -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) -> RawOutcome<O> {
    guarded::<RATE, _>(call.name, || call.place(), |cx| execute::<ANYWHERE, _, _>(cx, arguments, command))
}

/// Runs a command that display lists record. A mistake in its arguments is raised when the list is called.
#[inline(always)]
pub fn listed<const ANYWHERE: bool, const RATE: Rate, A: Clone + Send + Sync + 'static, O: Outcome<Value = ()>>(
    call: Call,
    arguments: impl FnOnce(&'static Api) -> Result<A>,
    command: impl Fn(&mut Context, A) -> O + Send + Sync + 'static,
) {
    guarded::<RATE, _>(
        call.name,
        || call.place(),
        |cx| {
            if cx.is_compiling() {
                record::<ANYWHERE, RATE, _, _>(cx, call.name, arguments(cx.api), command);
                return Ok(());
            }
            execute::<ANYWHERE, _, _>(cx, arguments, command)
        },
    );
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
        keeping_flags::<RATE, _>(|| execute::<ANYWHERE, _, _>(cx, |_| arguments.clone(), &command))
    });
    if let Err(error) = cx.record_named(name, recorded) {
        cx.errors.raise(name, error);
    }
}

/// Runs a command that records itself. Mistakes that keep it from getting that far are recorded in its place.
#[inline(always)]
pub fn captures<const ANYWHERE: bool, const RATE: Rate, A, O: Outcome<Value = ()>>(
    call: Call,
    arguments: impl FnOnce(&'static Api) -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) {
    guarded::<RATE, _>(
        call.name,
        || call.place(),
        |cx| match check_placement::<ANYWHERE>(cx).and_then(|()| arguments(cx.api)) {
            Ok(arguments) => command(cx, arguments).into_result(),
            Err(error) => cx.fail_or_record(error),
        },
    );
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
    arguments: impl FnOnce(&'static Api) -> Result<A>,
    command: impl FnOnce(&mut Context, A) -> O,
) -> Result<O::Value> {
    check_placement::<ANYWHERE>(cx)?;
    let arguments = arguments(cx.api)?;
    command(cx, arguments).into_result()
}

#[inline(always)]
fn keeping_flags<const RATE: Rate, R>(work: impl FnOnce() -> R) -> R {
    if RATE == SELDOM { with_quiet_floats(work) } else { work() }
}

#[inline(always)]
fn guarded<const RATE: Rate, R: Returned>(
    name: &'static str,
    place: impl FnOnce() -> &'static Place,
    body: impl FnOnce(&mut Context) -> Result<R>,
) -> R::Raw {
    let (value, has_messages) = if RATE == EACH_VERTEX {
        on_loan::<false, _>(name, place(), body)
    } else {
        keeping_flags::<RATE, _>(
            #[inline(always)]
            || on_loan::<true, _>(name, place(), body),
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
    place: &'static Place,
    body: impl FnOnce(&mut Context) -> Result<R>,
) -> (R::Raw, bool) {
    let Some(mut loan) = Loan::<TAKES>::new(place) else { return (R::ON_ERROR, false) };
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
    current::release_after(
        |cx| cx.errors.debug.take_deliveries(),
        |deliveries, unborrowed| deliveries.into_iter().for_each(|delivery| delivery.make(unborrowed)),
    );
}

#[test]
fn a_panic_is_an_error_and_the_next_command_runs() {
    let context = current::Home::new(Context::for_test(crate::api::Row::WIDEST));
    // SAFETY: the context outlives its time as the current one, and only these commands use it.
    unsafe { current::set(Some(&context)) };
    assert_eq!(guarded::<SELDOM, u32>("glFirst", current::place, |_| panic!("a fault")), 0);
    assert_eq!(guarded::<SELDOM, _>("glSecond", current::place, |cx| cx.finish().map(|()| 7u32)), 7);
    assert_eq!(current::with(|cx| cx.errors.take()), Some(Some(crate::error::Code::OutOfMemory)));
    // SAFETY: there is no context to vouch for.
    unsafe { current::set(None) };
}
