//! Display lists: merged geometry, and commands whose arguments are already checked.

mod compiler;

use std::sync::Arc;

pub use compiler::Compiler;

use super::{Context, VertexCall, dispatch};
use crate::draw::Mesh;
use crate::error::{Error, Result, ensure};

/// `GL_MAX_LIST_NESTING`.
pub const LIST_NESTING: u32 = 64;

pub(super) type Recorded = Box<dyn Fn(&mut Context) -> Result + Send + Sync>;

pub struct List {
    nodes: Box<[Node]>,
}

enum Node {
    Command(&'static str, Recorded),
    Mesh(Box<Mesh>),
    /// Current values, and the vertices that depend on what is current when the list is called.
    Calls(Box<[VertexCall]>),
}

impl Context {
    #[inline]
    pub fn is_compiling(&self) -> bool {
        self.compiler.is_some()
    }

    /// Adds a command to the list being compiled, if there is one, and runs it unless the mode is `GL_COMPILE`. This is
    /// for commands that must copy client memory first; the others are declared `listed`. It allocates.
    pub fn record(&mut self, command: impl Fn(&mut Context) -> Result + Send + Sync + 'static) -> Result {
        let checked = move |cx: &mut Context| dispatch::captured(cx, &command);
        self.record_anywhere(checked)
    }

    /// Like [`Self::record`], for a command that is legal between `glBegin` and `glEnd`.
    pub fn record_anywhere(&mut self, command: impl Fn(&mut Context) -> Result + Send + Sync + 'static) -> Result {
        self.record_named("a command in a display list", Box::new(command))
    }

    /// Raises an error now or, while compiling, when the list is called.
    #[cold]
    pub fn fail_or_record(&mut self, error: Error) -> Result {
        self.record_anywhere(move |_| Err(error))
    }

    #[inline(never)]
    pub(super) fn record_named(&mut self, name: &'static str, command: Recorded) -> Result {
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

    /// If memory has run out, the name keeps the list that it had.
    pub fn end_list(&mut self, compiler: Compiler) -> Result {
        let name = compiler.name;
        let list = Arc::new(List { nodes: compiler.finish()?.into() });
        let mut lists = self.shared.lists.lock();
        lists.make_room_for_object().map(|()| lists.insert(name, list))
    }

    /// Runs a list. Like GL, ignores names without one and calls that nest too deeply.
    pub fn call_list(&mut self, name: u32) {
        let Some(list) = self.shared.lists.lock().get(name).filter(|_| self.list_depth < LIST_NESTING).cloned() else {
            return;
        };
        self.list_depth += 1;
        for node in &list.nodes {
            match node {
                Node::Command(name, command) => self.run_raising(name, command),
                Node::Mesh(mesh) => self.run_raising("glCallList", |cx| cx.draw_mesh(mesh)),
                Node::Calls(calls) => {
                    calls.iter().for_each(|&call| self.run_raising("glCallList", |cx| cx.execute(call)))
                }
            }
        }
        self.list_depth -= 1;
    }

    #[inline(always)]
    fn run_raising(&mut self, name: &'static str, command: impl FnOnce(&mut Self) -> Result) {
        if let Err(error) = command(self) {
            self.errors.raise(name, error);
        }
    }

    #[inline]
    fn draw_mesh(&mut self, mesh: &Mesh) -> Result {
        ensure!(!self.renderer.is_in_primitive(), InvalidOperation, "the list draws between glBegin and glEnd");
        self.state.note_deep_coords(mesh.deep_coords);
        self.renderer.draw_mesh(&mut self.state, mesh)
    }
}
