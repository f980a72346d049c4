//! The one way by which a command enters a display list.
//!
//! | The command's arguments | Declared | Comes through |
//! |---|---|---|
//! | Own their data | `listed` | Dispatch, with no code in the command |
//! | Point to an array or an image | `captures` | [`Context::capture`] |
//! | Point to something that it reads at once into a value | `captures` | [`Context::record`] |
//!
//! All end in [`Context::compile`], as do the calls of immediate mode.

use super::{Compiler, Recorded, Wrapper};
use crate::context::{Context, dispatch};
use crate::error::{Error, Result, ensure};
use crate::fallible;
use crate::format::Pixels;
use crate::objects::MAX_IMAGE_BYTES;

/// A list's copy of the program's memory, which will have changed by the time that the list is called.
pub trait Kept: Send + Sync + Sized + 'static {
    /// What a command sees, whether in the program's memory or in the copy.
    type View<'a>;

    fn copy(view: Self::View<'_>) -> Result<Self>;
    fn view(&self) -> Self::View<'_>;
}

impl<T: Copy + Send + Sync + 'static> Kept for Vec<T> {
    type View<'a> = &'a [T];

    fn copy(view: &[T]) -> Result<Self> {
        fallible::copy(view)
    }

    fn view(&self) -> &[T] {
        self
    }
}

impl Kept for Pixels<Vec<u8>> {
    type View<'a> = Pixels<&'a [u8]>;

    fn copy(view: Pixels<&[u8]>) -> Result<Self> {
        let pixel = view.layout().pixel_bytes() as u64;
        let bytes = view.size().iter().fold(pixel, |bytes, &side| bytes.saturating_mul(side.into()));
        ensure!(bytes <= MAX_IMAGE_BYTES, OutOfMemory, "the image is too large for a display list");
        view.to_owned()
    }

    fn view(&self) -> Pixels<&[u8]> {
        Pixels::view(self)
    }
}

impl<K: Kept> Kept for Option<K> {
    type View<'a> = Option<K::View<'a>>;

    fn copy(view: Self::View<'_>) -> Result<Self> {
        view.map(K::copy).transpose()
    }

    fn view(&self) -> Self::View<'_> {
        self.as_ref().map(K::view)
    }
}

impl Context {
    /// Runs a command on the program's memory. While a list is being compiled, records it with a copy of that memory.
    #[inline(always)]
    pub fn capture<K: Kept>(
        &mut self,
        memory: K::View<'_>,
        command: impl Fn(&mut Context, K::View<'_>) -> Result + Send + Sync + 'static,
    ) -> Result {
        self.capture_placed::<false, K>(memory, command)
    }

    /// Like [`Self::capture`], for a command that may be legal `ANYWHERE`, even between `glBegin` and `glEnd`.
    #[inline(always)]
    pub fn capture_placed<const ANYWHERE: bool, K: Kept>(
        &mut self,
        memory: K::View<'_>,
        command: impl Fn(&mut Context, K::View<'_>) -> Result + Send + Sync + 'static,
    ) -> Result {
        if !self.is_compiling() {
            return command(self, memory);
        }
        std::hint::cold_path();
        let copy = K::copy(memory)?;
        let command = move |cx: &mut Context| command(cx, copy.view());
        if ANYWHERE { self.record_anywhere(command) } else { self.record(command) }
    }

    /// Adds a command to the list being compiled, if there is one, and runs it unless the mode is `GL_COMPILE`. It allocates.
    pub fn record(&mut self, command: impl Fn(&mut Context) -> Result + Send + Sync + 'static) -> Result {
        let checked = move |cx: &mut Context| dispatch::captured(cx, &command);
        self.record_anywhere(checked)
    }

    /// Like [`Self::record`], for a command that is legal between `glBegin` and `glEnd`.
    pub fn record_anywhere(&mut self, command: impl Fn(&mut Context) -> Result + Send + Sync + 'static) -> Result {
        self.record_named("a command in a display list", Box::new(command))
    }

    /// Lets `command` record itself, and puts what it records inside `wrapper`.
    pub fn recording_within(&mut self, wrapper: Wrapper, command: impl FnOnce(&mut Context) -> Result) -> Result {
        let set = |cx: &mut Context, wrapper| cx.compiler.as_mut().map(|compiler| compiler.wrapper = wrapper);
        set(self, Some(wrapper));
        let result = command(self);
        set(self, None);
        result
    }

    /// Raises an error now or, while compiling, when the list is called.
    #[cold]
    pub fn fail_or_record(&mut self, error: Error) -> Result {
        self.record_anywhere(move |_| Err(error))
    }

    #[inline(never)]
    pub(in crate::context) fn record_named(&mut self, name: &'static str, mut command: Recorded) -> Result {
        if let Some(wrapper) = self.compiler.as_mut().and_then(|compiler| compiler.wrapper.take()) {
            command = wrapper(command);
        }
        self.compile(command, |cx, command| command(cx), |compiler, command| compiler.command(name, command))
    }

    /// Runs something if the list's mode says so, out of the compiler's sight, and then adds it to the list.
    pub fn compile<T>(
        &mut self,
        item: T,
        run: impl FnOnce(&mut Self, &T) -> Result,
        add: impl FnOnce(&mut Compiler, T),
    ) -> Result {
        let Some(mut compiler) = self.compiler.take() else { return run(self, &item) };
        let result = if compiler.executes { run(self, &item) } else { Ok(()) };
        add(&mut compiler, item);
        self.compiler = Some(compiler);
        result
    }
}
