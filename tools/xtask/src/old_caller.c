/* Draws a lit, turned square from each alignment of the stack that an old 32-bit compiler could leave. */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <string.h>

static __attribute__((noinline)) int draws(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE};
    const GLfloat green[] = {0, 1, 0, 1};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    EGLConfig config;
    EGLint count;
    GLubyte pixel[4] = {0};

    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, wanted, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, EGL_NO_CONTEXT, NULL))) return 0;
    glEnable(GL_LIGHTING);
    glMaterialfv(GL_FRONT, GL_EMISSION, green);
    glPushMatrix();
    glRotatef(30, 0, 0, 1);
    glScaled(0.5, 0.5, 1);
    glBegin(GL_QUADS);
    for (int corner = 0; corner < 4; corner++) glVertex2f(corner == 1 || corner == 2 ? 1 : -1, corner < 2 ? -1 : 1);
    glEnd();
    glPopMatrix();
    glReadPixels(4, 4, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] < 20 && pixel[1] == 255 && strstr((const char *)glGetString(GL_RENDERER), "arbvk");
}

int main(void) {
    for (int offset = 0; offset < 16; offset += 4) {
        __asm__ volatile("sub %0, %%esp" : : "r"(offset) : "memory");
        int is_drawn = draws();
        __asm__ volatile("add %0, %%esp" : : "r"(offset) : "memory");
        if (!is_drawn) return fprintf(stderr, "nothing was drawn at offset %d\n", offset), 1;
    }
    return 0;
}
