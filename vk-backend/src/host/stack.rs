//! Aligns the stack for our SSE code.
//!
//! Rust takes a 32-bit x86 stack to be aligned to 16 bytes, as GCC has kept it since about 2006. Older programs, and some
//! languages' runtimes, keep only 4.

/// A function that holds one of these aligns its frame, and so those of all that it calls.
///
/// Compilers do that for a variable that needs more than they take the stack to have. Elsewhere it is nothing.
#[cfg_attr(target_arch = "x86", repr(align(32)))]
pub struct AlignedStack {
    #[cfg(target_arch = "x86")]
    _byte: u8,
}

impl AlignedStack {
    /// It must be kept in a variable of the function that the application calls.
    #[inline(always)]
    pub fn here() -> Self {
        Self {
            #[cfg(target_arch = "x86")]
            _byte: 0,
        }
    }
}

/// Keeps the variable from being optimised away, and the function from ending in a jump that leaves its frame.
#[cfg(target_arch = "x86")]
impl Drop for AlignedStack {
    #[inline(always)]
    fn drop(&mut self) {
        std::hint::black_box(self);
    }
}
