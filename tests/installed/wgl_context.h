/* An OpenGL context on Windows, which must be arbvk's. */

#include "window.h"

#include <GL/gl.h>
#include <GL/glext.h>
#include <string.h>

#define FIND(name) (void *)wglGetProcAddress(name)

static inline HDC with_pixel_format(HWND window) {
    const DWORD flags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format, .nVersion = 1, .dwFlags = flags, .cColorBits = 24, .cDepthBits = 16};
    HDC surface = GetDC(window);
    REQUIRE(SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format));
    return surface;
}

static inline void open_context(void) {
    HDC surface = with_pixel_format(open_window());
    REQUIRE(wglMakeCurrent(surface, wglCreateContext(surface)));
    REQUIRE(strstr((const char *)glGetString(GL_RENDERER), "arbvk"));
}
