//! Display lists: merged geometry, and commands whose arguments are already checked.

mod compiler;
mod recording;

pub use compiler::Compiler;

use super::{Context, VertexCall};
use crate::draw::Mesh;
use crate::error::{Result, ensure};

/// `GL_MAX_LIST_NESTING`.
pub const LIST_NESTING: u32 = 64;

pub(super) type Recorded = Box<dyn Fn(&mut Context) -> Result + Send + Sync>;
/// Adds to what a recorded command does.
type Wrapper = Box<dyn FnOnce(Recorded) -> Recorded + Send>;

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

    /// If memory has run out, the name keeps the list that it had.
    pub fn end_list(&mut self, compiler: Compiler) -> Result {
        let name = compiler.name;
        self.store_list(name, List { nodes: compiler.finish()?.into() })
    }

    /// Runs a list. Like GL, ignores names without one and calls that nest too deeply.
    pub fn call_list(&mut self, name: u32) {
        let Some(list) = self.list(name).filter(|_| self.list_depth < LIST_NESTING) else {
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
        self.state.note_unusual(mesh.unusual_slots);
        self.renderer.draw_mesh(&mut self.state, mesh)
    }
}
