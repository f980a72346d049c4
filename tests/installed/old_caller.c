/* Draws a lit, turned square from each alignment of the stack that an old 32-bit compiler could leave. */

#include "egl_context.h"

static __attribute__((noinline)) int draws(void) {
    const GLfloat green[] = {0, 1, 0, 1};
    GLubyte pixel[4] = {0};

    open_context();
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
    return pixel[0] < 20 && pixel[1] == 255;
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
