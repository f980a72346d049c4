//! Keeps our arithmetic, and the driver's, from the application's floating-point flags and traps.
//!
//! Delphi, Free Pascal and Fortran make a division by zero end the program, and numerical code tests the flags that it
//! leaves. Compilers assume that nobody does either, so no way of writing the arithmetic is safe from that.

use std::ffi::c_int;
use std::ptr;

/// Room for any architecture's `fenv_t`.
type RawEnvironment = [u64; 8];

#[link(name = "m")]
unsafe extern "C" {
    fn fegetenv(environment: *mut RawEnvironment) -> c_int;
    fn fesetenv(environment: *const RawEnvironment) -> c_int;
}

/// All of a thread's floating-point settings and flags, which return when this is dropped.
pub(super) struct Environment(RawEnvironment);

impl Environment {
    /// Gives the thread C's default ones meanwhile.
    pub fn set_aside() -> Self {
        const FE_DFL_ENV: *const RawEnvironment = ptr::without_provenance(usize::MAX);
        let mut saved = RawEnvironment::default();
        // SAFETY: there is room for the environment, and the default one is what Rust expects.
        unsafe {
            fegetenv(&mut saved);
            fesetenv(FE_DFL_ENV);
        }
        Self(saved)
    }
}

impl Drop for Environment {
    fn drop(&mut self) {
        // SAFETY: this is what `fegetenv` wrote.
        unsafe { fesetenv(&self.0) };
    }
}

/// Runs `work` with no trap and with rounding to nearest, and leaves the thread's flags as they were.
///
/// It costs a few nanoseconds, unless the thread [has traps](traps_floats).
#[inline(always)]
pub fn with_quiet_floats<R>(work: impl FnOnce() -> R) -> R {
    /// The compiler moves arithmetic past a change of settings, but not out of a call.
    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        std::hint::black_box(work)()
    }
    let _restored = arch::SetAside::new();
    apart(work)
}

/// Whether this thread has unmasked an exception, as `feenableexcept` and language runtimes do it. Nearly free on x86.
#[inline(always)]
pub fn traps_floats() -> bool {
    arch::traps()
}

/// x86 has two sets of controls. Ordinary code uses SSE's; C's functions set both, and the x87's is far quicker to read.
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod arch {
    use std::arch::asm;
    use std::mem::MaybeUninit;

    use super::Environment;

    const X87_MASKS: u16 = 0x3f;
    const SSE_FLAGS: u32 = 0x3f;
    const SSE_DEFAULT: u32 = 0x1f80;

    #[inline(always)]
    pub fn traps() -> bool {
        let mut control = MaybeUninit::<u16>::uninit();
        // SAFETY: the instruction writes those two bytes, and does nothing else.
        let control = unsafe {
            asm!("fnstcw [{}]", in(reg) control.as_mut_ptr(), options(nostack, preserves_flags));
            control.assume_init()
        };
        !control & X87_MASKS != 0
    }

    /// 32-bit libraries, such as C's and the driver, compute on the x87 too, and so raise its flags.
    const USES_X87: bool = cfg!(target_arch = "x86");

    #[inline(always)]
    fn x87_flags() -> u8 {
        let status: u16;
        // SAFETY: the instruction writes that register, and does nothing else.
        unsafe { asm!("fnstsw ax", out("ax") status, options(nostack, preserves_flags)) };
        status as u8
    }

    #[cold]
    fn set_x87_flags(flags: u8) {
        let mut environment = [0u32; 7];
        let place = environment.as_mut_ptr();
        // SAFETY: the environment takes 28 bytes, and goes back as it came but for the flags, which are its fifth.
        unsafe { asm!("fnstenv [{0}]", "mov [{0} + 4], {1}", "fldenv [{0}]", in(reg) place, in(reg_byte) flags) };
    }

    /// Saving the x87's side takes a hundred cycles, so it is saved only where it could trap.
    pub struct SetAside {
        sse: u32,
        x87: u8,
        _whole: Option<Environment>,
    }

    impl SetAside {
        #[inline]
        pub fn new() -> Self {
            let mut sse = 0;
            // SAFETY: the instruction writes those four bytes, and does nothing else.
            unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut sse, options(nostack, preserves_flags)) };
            let is_unusual = sse & !SSE_FLAGS != SSE_DEFAULT || traps();
            Self { sse, x87: if USES_X87 { x87_flags() } else { 0 }, _whole: is_unusual.then(Environment::set_aside) }
        }
    }

    impl Drop for SetAside {
        #[inline]
        fn drop(&mut self) {
            // SAFETY: these are the settings that the thread came with.
            unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const self.sse, options(nostack, readonly)) };
            if USES_X87 && x87_flags() != self.x87 {
                set_x87_flags(self.x87);
            }
        }
    }
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
mod arch {
    use super::Environment;

    pub fn traps() -> bool {
        #[link(name = "m")]
        unsafe extern "C" {
            safe fn fegetexcept() -> std::ffi::c_int;
        }
        fegetexcept() > 0
    }

    pub struct SetAside {
        _whole: Environment,
    }

    impl SetAside {
        pub fn new() -> Self {
            Self { _whole: Environment::set_aside() }
        }
    }
}
