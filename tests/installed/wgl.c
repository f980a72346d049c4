/* A Windows program that draws with ARB shader objects, in two contexts that share them. */

#include "wgl_context.h"

static const char *VERTEX = "varying vec2 place; void main() { place = gl_Vertex.xy * 0.5 + 0.5; gl_Position = ftransform(); }";
static const char *FRAGMENT = "uniform sampler2D image; uniform vec3 tint; varying vec2 place;"
                              "void main() { gl_FragColor = vec4(texture2D(image, place).rgb * tint, 1.0); }";

/* The bottom row comes first. */
static const DWORD TEXELS[4] = {0x0000ff, 0xffffff, 0xff0000, 0x00ff00};

static GLhandleARB link_program(void) {
    PFNGLCREATEPROGRAMOBJECTARBPROC create_program = FIND("glCreateProgramObjectARB");
    PFNGLCREATESHADEROBJECTARBPROC create_shader = FIND("glCreateShaderObjectARB");
    PFNGLSHADERSOURCEARBPROC set_source = FIND("glShaderSourceARB");
    PFNGLCOMPILESHADERARBPROC compile = FIND("glCompileShaderARB");
    PFNGLATTACHOBJECTARBPROC attach = FIND("glAttachObjectARB");
    PFNGLLINKPROGRAMARBPROC link = FIND("glLinkProgramARB");

    REQUIRE(strstr((const char *)glGetString(GL_EXTENSIONS), "GL_ARB_shader_objects"));
    const GLhandleARB program = create_program();
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        const GLhandleARB shader = create_shader(is_fragment ? GL_FRAGMENT_SHADER_ARB : GL_VERTEX_SHADER_ARB);
        set_source(shader, 1, is_fragment ? &FRAGMENT : &VERTEX, NULL);
        compile(shader);
        attach(program, shader);
    }
    link(program);
    return program;
}

static void show(const char *where, GLhandleARB program, GLuint texture, float red, float green, const DWORD expected[4]) {
    PFNGLUSEPROGRAMOBJECTARBPROC use = FIND("glUseProgramObjectARB");
    PFNGLGETUNIFORMLOCATIONARBPROC locate = FIND("glGetUniformLocationARB");
    PFNGLUNIFORM3FARBPROC set_uniform = FIND("glUniform3fARB");
    static DWORD pixels[SIDE][SIDE];

    use(program);
    set_uniform(locate(program, "tint"), red, green, 1);
    glBindTexture(GL_TEXTURE_2D, texture);
    glRectd(-1, -1, 1, 1);
    glReadPixels(0, 0, SIDE, SIDE, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
    expect_in_memory(where, pixels[SIDE - 1], -(int)sizeof pixels[0], expected);
    REQUIRE(glGetError() == GL_NO_ERROR && SwapBuffers(wglGetCurrentDC()));
    expect_on_screen(where, WindowFromDC(wglGetCurrentDC()), expected);
}

int main(void) {
    GLuint texture;

    open_context();
    const GLhandleARB program = link_program();
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 2, 2, 0, GL_BGRA, GL_UNSIGNED_BYTE, TEXELS);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    /* 0.2 of 255 is 0x33. */
    show("a window", program, texture, 0.2, 0.4, (DWORD[]){0x330000, 0x006600, 0x0000ff, 0x3366ff});

    ShowWindow(WindowFromDC(wglGetCurrentDC()), SW_HIDE);
    HDC surface = with_pixel_format(open_window());
    HGLRC sharing = wglCreateContext(surface);
    REQUIRE(wglShareLists(wglGetCurrentContext(), sharing) && wglMakeCurrent(surface, sharing));
    show("a second window", program, texture, 0.6, 0.8, (DWORD[]){0x990000, 0x00cc00, 0x0000ff, 0x99ccff});
    show("its next frame", program, texture, 0.8, 0.2, (DWORD[]){0xcc0000, 0x003300, 0x0000ff, 0xcc33ff});
    return 0;
}
