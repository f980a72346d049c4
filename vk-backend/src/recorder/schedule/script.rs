//! A submission's commands as data, so that any thread can give them to the driver.

use ash::vk;

use super::command::CommandList;
use super::framebuffer::PassFrame;
use crate::gpu::commands::CommandBuffer;
use crate::gpu::roles::{Scope, Transitions};
use crate::pipeline::Workshop;

type Transfer = Box<dyn Fn(&ash::Device, vk::CommandBuffer) + Send>;

enum Step {
    Barrier(Scope, Scope),
    Transition(Transitions),
    Transfer(Transfer),
    /// A whole pass, with the next so many of the commands that passes have.
    Pass(Box<PassFrame>, u32),
}

#[derive(Default)]
pub(crate) struct Script {
    steps: Vec<Step>,
}

impl Script {
    /// As [`CommandBuffer::barrier`].
    pub fn barrier(&mut self, before: Scope, after: Scope) {
        self.steps.push(Step::Barrier(before, after));
    }

    /// As [`CommandBuffer::transition`], and empties them. False if there is none.
    pub fn transition(&mut self, transitions: &mut Transitions) -> bool {
        let is_needed = !transitions.is_empty();
        if is_needed {
            self.steps.push(Step::Transition(std::mem::take(transitions)));
        }
        is_needed
    }

    /// Has `command` called later, with a command buffer that is recording outside a pass.
    pub fn record(&mut self, command: impl Fn(&ash::Device, vk::CommandBuffer) + Send + 'static) {
        self.steps.push(Step::Transfer(Box::new(command)));
    }

    /// # Safety
    /// The next `commands` of the list that this is replayed with were made for `frame`, and the submission keeps alive all
    /// that either refers to.
    pub unsafe fn pass(&mut self, frame: PassFrame, commands: u32) {
        self.steps.push(Step::Pass(Box::new(frame), commands));
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// Carries out every step in `buffer`, which has begun. `commands` are those of all the passes.
    pub fn replay(&self, commands: &CommandList, buffer: &mut CommandBuffer, workshop: &Workshop) {
        let mut rest = commands.reader();
        for step in &self.steps {
            match *step {
                Step::Barrier(before, after) => buffer.barrier(before, after),
                Step::Transition(ref transitions) => buffer.transition(transitions),
                Step::Transfer(ref command) => command(&workshop.gpu.raw, buffer.raw()),
                // SAFETY: the promise made for the step, and no other pass is open.
                Step::Pass(ref frame, commands) => unsafe {
                    frame.begin(buffer);
                    rest.replay(commands, buffer, &workshop.layouts);
                    frame.end(buffer);
                },
            }
        }
    }
}
