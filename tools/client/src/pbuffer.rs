use std::ptr::{null, null_mut};

use anyhow::{Result, ensure};

use crate::Format;
use crate::api::*;

/// An EGL pbuffer with its context. It needs no display server.
pub struct Pbuffer {
    pub display: Handle,
    pub config: Handle,
    pub surface: Handle,
    pub context: Handle,
}

// SAFETY: EGL handles may be used from any thread.
unsafe impl Send for Pbuffer {}
// SAFETY: as above; EGL locks inside.
unsafe impl Sync for Pbuffer {}

impl Pbuffer {
    /// Makes the pbuffer, and its context current.
    pub fn new(format: Format) -> Result<Self> {
        Self::create(format, null_mut())
    }

    /// Like [`Self::new`], with a context that shares objects with this one.
    pub fn sharing(&self, format: Format) -> Result<Self> {
        Self::create(format, self.context)
    }

    fn create(format: Format, share: Handle) -> Result<Self> {
        let (api, api_bit, major_version) = match format.is_es {
            true => (EGL_OPENGL_ES_API, EGL_OPENGL_ES2_BIT, 2),
            false => (EGL_OPENGL_API, EGL_OPENGL_BIT, 1),
        };
        let version = [EGL_CONTEXT_MAJOR_VERSION, major_version, EGL_NONE];
        let wanted = [
            [EGL_SURFACE_TYPE, EGL_PBUFFER_BIT],
            [EGL_RENDERABLE_TYPE, api_bit],
            [EGL_BUFFER_SIZE, 24 + format.alpha_bits],
            [EGL_ALPHA_SIZE, format.alpha_bits],
            [EGL_DEPTH_SIZE, format.depth_bits],
            [EGL_STENCIL_SIZE, format.stencil_bits],
            [EGL_SAMPLES, format.samples],
            [EGL_NONE, 0],
        ];
        let size = [EGL_WIDTH, format.width, EGL_HEIGHT, format.height, EGL_NONE];
        // SAFETY: the attribute lists end in `EGL_NONE`, and results go to locals of the stated size.
        let pbuffer = unsafe {
            let display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, null_mut(), null());
            ensure!(eglInitialize(display, null_mut(), null_mut()) != 0, "EGL does not start: {:#x}", eglGetError());
            let (mut configs, mut count) = ([null_mut(); 256], 0);
            eglChooseConfig(display, wanted.as_ptr().cast(), configs.as_mut_ptr(), configs.len() as i32, &mut count);
            let config = configs[..count as usize].iter().copied().find(|&config| {
                let mut red = 0;
                eglGetConfigAttrib(display, config, EGL_RED_SIZE, &mut red);
                red == 8
            });
            let Some(config) = config else { anyhow::bail!("no EGL config has {format:?}") };
            eglBindAPI(api);
            let surface = eglCreatePbufferSurface(display, config, size.as_ptr());
            Self { display, config, surface, context: eglCreateContext(display, config, share, version.as_ptr()) }
        };
        pbuffer.make_current()?;
        Ok(pbuffer)
    }

    pub fn make_current(&self) -> Result<()> {
        // SAFETY: the handles are alive until `self` is dropped.
        let made = unsafe { eglMakeCurrent(self.display, self.surface, self.surface, self.context) };
        ensure!(made != 0 && !self.context.is_null(), "cannot make an EGL context current: {:#x}", eglGetError());
        Ok(())
    }
}

impl Drop for Pbuffer {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and are not used again.
        unsafe {
            if eglGetCurrentContext() == self.context {
                eglMakeCurrent(self.display, null_mut(), null_mut(), null_mut());
            }
            eglDestroyContext(self.display, self.context);
            eglDestroySurface(self.display, self.surface);
        }
    }
}
