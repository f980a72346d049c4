//! Debug output (`KHR_debug`): which messages are wanted, and where they go.

use std::collections::VecDeque;
use std::ffi::c_char;

use super::current::Unborrowed;
use crate::boundary::{GlEnum, gl_enum};
use crate::gl;

pub const MAX_MESSAGE_LENGTH: usize = 4096;
pub const MAX_LOGGED_MESSAGES: usize = 64;
pub const MAX_GROUP_DEPTH: usize = 64;
pub const MAX_LABEL_LENGTH: usize = 256;
/// The callback hears of no more than this from one call. A display list can fail any number of times.
const MAX_DELIVERIES: usize = 4096;

gl_enum!(pub enum Source, "message source" {
    Api = DEBUG_SOURCE_API,
    WindowSystem = DEBUG_SOURCE_WINDOW_SYSTEM,
    ShaderCompiler = DEBUG_SOURCE_SHADER_COMPILER,
    ThirdParty = DEBUG_SOURCE_THIRD_PARTY,
    Application = DEBUG_SOURCE_APPLICATION,
    Other = DEBUG_SOURCE_OTHER,
});

gl_enum!(pub enum Kind, "message type" {
    Error = DEBUG_TYPE_ERROR,
    Deprecated = DEBUG_TYPE_DEPRECATED_BEHAVIOR,
    Undefined = DEBUG_TYPE_UNDEFINED_BEHAVIOR,
    Portability = DEBUG_TYPE_PORTABILITY,
    Performance = DEBUG_TYPE_PERFORMANCE,
    Other = DEBUG_TYPE_OTHER,
    Marker = DEBUG_TYPE_MARKER,
    PushGroup = DEBUG_TYPE_PUSH_GROUP,
    PopGroup = DEBUG_TYPE_POP_GROUP,
});

gl_enum!(pub enum Severity, "message severity" {
    High = DEBUG_SEVERITY_HIGH,
    Medium = DEBUG_SEVERITY_MEDIUM,
    Low = DEBUG_SEVERITY_LOW,
    Notification = DEBUG_SEVERITY_NOTIFICATION,
});

pub type Callback = unsafe extern "C" fn(u32, u32, u32, u32, i32, *const c_char, usize);

#[derive(Clone)]
pub struct Message {
    pub source: Source,
    pub kind: Kind,
    pub id: u32,
    pub severity: Severity,
    pub text: Vec<u8>,
}

/// A message on its way to the program's callback.
pub struct Delivery {
    callback: Callback,
    user_parameter: usize,
    message: Message,
}

impl Delivery {
    /// The callback may call GL, so it must not run while anything borrows the context.
    pub(super) fn make(self, _: &Unborrowed) {
        let Message { source, kind, id, severity, mut text } = self.message;
        let (source, kind, severity, length) = (source.to_gl(), kind.to_gl(), severity.to_gl(), text.len() as i32);
        text.push(0);
        // SAFETY: the application gave a function of this type, and the text is terminated.
        unsafe { (self.callback)(source, kind, id, severity, length, text.as_ptr().cast(), self.user_parameter) };
    }
}

/// The messages that a call of `glDebugMessageControl` is about. `None` matches any.
#[derive(Clone, Copy, PartialEq)]
pub struct Filter {
    pub source: Option<Source>,
    pub kind: Option<Kind>,
    pub severity: Option<Severity>,
    pub id: Option<u32>,
}

impl Filter {
    fn matches(&self, message: &Message) -> bool {
        self.source.is_none_or(|source| source == message.source)
            && self.kind.is_none_or(|kind| kind == message.kind)
            && self.severity.is_none_or(|severity| severity == message.severity)
            && self.id.is_none_or(|id| id == message.id)
    }
}

/// Whether the messages of each filter are wanted. The last that matches decides.
type Rules = Vec<(Filter, bool)>;

#[derive(Default)]
pub struct Debug {
    pub enabled: bool,
    /// Messages are always delivered at the end of the call that causes them.
    synchronous: bool,
    pub callback: Option<Callback>,
    pub user_parameter: usize,
    pub log: VecDeque<Message>,
    deliveries: Vec<Delivery>,
    rules: Rules,
    /// Each open group's message, and the rules outside it.
    groups: Vec<(Message, Rules)>,
}

impl Debug {
    /// Sets a switch of debug output, and says whether `name` is one.
    pub fn turn(&mut self, name: u32, on: bool) -> bool {
        match name {
            gl::DEBUG_OUTPUT => self.enabled = on,
            gl::DEBUG_OUTPUT_SYNCHRONOUS => self.synchronous = on,
            _ => return false,
        }
        true
    }

    pub fn switch_state(&self, name: u32) -> Option<bool> {
        match name {
            gl::DEBUG_OUTPUT => Some(self.enabled),
            gl::DEBUG_OUTPUT_SYNCHRONOUS => Some(self.synchronous),
            _ => None,
        }
    }

    pub fn control(&mut self, filter: Filter, wanted: bool) {
        self.rules.retain(|(earlier, _)| *earlier != filter);
        self.rules.push((filter, wanted));
    }

    pub fn send(&mut self, mut message: Message) {
        let rule = self.rules.iter().rfind(|(filter, _)| filter.matches(&message));
        if !self.enabled || !rule.map_or(message.severity != Severity::Low, |(_, wanted)| *wanted) {
            return;
        }
        message.text.truncate(MAX_MESSAGE_LENGTH - 1);
        if let Some(callback) = self.callback {
            if self.deliveries.len() < MAX_DELIVERIES {
                self.deliveries.push(Delivery { callback, user_parameter: self.user_parameter, message });
            }
        } else if self.log.len() < MAX_LOGGED_MESSAGES {
            self.log.push_back(message);
        }
    }

    #[inline(always)]
    pub fn has_deliveries(&self) -> bool {
        !self.deliveries.is_empty()
    }

    pub(super) fn take_deliveries(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.deliveries)
    }

    /// Counts the default group too.
    pub fn group_depth(&self) -> usize {
        self.groups.len() + 1
    }

    pub fn push_group(&mut self, message: Message) {
        self.groups.push((message.clone(), self.rules.clone()));
        self.send(message);
    }

    /// Says whether there was a group to pop.
    pub fn pop_group(&mut self) -> bool {
        let Some((message, rules)) = self.groups.pop() else { return false };
        self.rules = rules;
        self.send(Message { kind: Kind::PopGroup, ..message });
        true
    }
}
