/* An OpenGL context on Linux, with no display, which must be arbvk's. */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <string.h>

#include "require.h"

#define FIND(name) (void *)eglGetProcAddress(name)

static inline void open_context(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count;

    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    REQUIRE(eglChooseConfig(display, wanted, &config, 1, &count) && count == 1);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    REQUIRE(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)));
    REQUIRE(strstr((const char *)glGetString(GL_RENDERER), "arbvk"));
}
