//! GL errors, each with the rule that was broken.

use std::fmt;

use crate::gl;
use crate::names::Named;

pub type Result<T = ()> = std::result::Result<T, Error>;

/// What `glGetError` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Code {
    InvalidEnum = gl::INVALID_ENUM,
    InvalidValue = gl::INVALID_VALUE,
    InvalidOperation = gl::INVALID_OPERATION,
    StackOverflow = gl::STACK_OVERFLOW,
    StackUnderflow = gl::STACK_UNDERFLOW,
    TableTooLarge = gl::TABLE_TOO_LARGE,
    OutOfMemory = gl::OUT_OF_MEMORY,
    InvalidFramebufferOperation = gl::INVALID_FRAMEBUFFER_OPERATION,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    /// A sentence naming the argument and its rule or, with `bad_enum`, what the enum should have been.
    rule: &'static str,
    bad_enum: Option<u32>,
}

impl Error {
    /// The backend has logged this. GL has no other code that leaves the context's state undefined.
    pub const DEVICE_LOST: Self = Self::new(Code::OutOfMemory, "the Vulkan device was lost");
    pub const OUT_OF_MEMORY: Self = Self::new(Code::OutOfMemory, "there is not enough memory");

    pub const fn new(code: Code, rule: &'static str) -> Self {
        Self { code, rule, bad_enum: None }
    }

    /// Reads as "`value` is not a valid `what`".
    pub const fn invalid_enum(what: &'static str, value: u32) -> Self {
        Self { code: Code::InvalidEnum, rule: what, bad_enum: Some(value) }
    }

    pub const fn invalid_value(rule: &'static str) -> Self {
        Self::new(Code::InvalidValue, rule)
    }

    pub const fn invalid_operation(rule: &'static str) -> Self {
        Self::new(Code::InvalidOperation, rule)
    }

    /// The same complaint under the code that a particular command prescribes.
    pub const fn with_code(self, code: Code) -> Self {
        Self { code, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bad_enum.map(|value| (value, Named::of_enum(value))) {
            None => f.write_str(self.rule),
            Some((_, Some(it))) if it.is_old() => write!(f, "{} is not a valid {}", it.name, self.rule),
            Some((_, Some(Named { name, origin }))) => write!(f, "{name}, of {origin}, is not a valid {}", self.rule),
            Some((value, None)) => write!(f, "{value:#06x} is not a valid {}", self.rule),
        }
    }
}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::OUT_OF_MEMORY
    }
}

impl From<vk_backend::Error> for Error {
    fn from(error: vk_backend::Error) -> Self {
        use vk_backend::Error as Backend;
        let (code, rule) = match error {
            Backend::OutOfMemory => return Self::new(Code::OutOfMemory, "the device is out of memory"),
            Backend::DeviceLost => return Self::DEVICE_LOST,
            Backend::Driver(_) => (Code::OutOfMemory, "the Vulkan device failed"),
            Backend::WindowLost => (Code::InvalidFramebufferOperation, "the window is gone"),
            Backend::NoDevice(_) | Backend::Unsupported(_) | Backend::Misuse(_) => {
                (Code::InvalidOperation, "the Vulkan backend refused a command")
            }
        };
        crate::logging::warn_once(rule, &error.to_string());
        Self::new(code, rule)
    }
}

/// Returns an error unless the condition holds: `ensure!(width > 0.0, InvalidValue, "width is not positive")`.
macro_rules! ensure {
    ($condition:expr, $code:ident, $rule:expr) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::Error::new($crate::error::Code::$code, $rule));
        }
    };
}
pub(crate) use ensure;
