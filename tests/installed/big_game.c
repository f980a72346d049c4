/* A 32-bit game that holds 1.5 GB of its own, and then loads and draws 500 MB of textures and buffers.
 *
 * On Linux it keeps to 3 GB, prints what it has mapped beyond its data, and fails if that is much. */

#include <stddef.h>

#ifdef _WIN32
#include "wgl_context.h"
#else
#include "egl_context.h"
#include <sys/resource.h>
#endif

enum { MB = 1 << 20, HELD_MB = 1536, TEXTURE_MB = 300, BUFFER_MB = 200 };
/* Each is given in turn, until the total is reached. */
static const int TEXTURE_SIDES[] = {2048, 1024, 1024, 512, 512, 512, 512, 256, 256, 256, 256};
static const int BUFFER_SIZES[] = {12 * MB, 3 * MB, MB, MB, MB, MB, MB / 2, MB / 4, MB / 8, MB / 8};
#define IN_TURN(list, turn) list[(turn) % (sizeof list / sizeof *list)]

struct Vertex {
    GLfloat position[2];
    GLuint colour;
    GLubyte rest[52];
};

static PFNGLBINDBUFFERPROC bind_buffer;
static PFNGLBUFFERDATAPROC buffer_data;
static GLuint textures, buffers;
/* Where the game prepares what it loads. */
static GLuint scratch[2048 * 2048];

#ifdef _WIN32
/* Wine reserves most of the address space in advance, so its size says nothing. */
static void measure(const char *stage, int data_mb, int allowed_mb) {}
#else
static int mapped_mb(const char *field) {
    char status[4096] = {0};
    FILE *file = fopen("/proc/self/status", "r");
    REQUIRE(file && fread(status, 1, sizeof status - 1, file) && !fclose(file));
    return atoi(strstr(status, field) + strlen(field)) / 1024;
}

/* Prints the peak so far. What the first picture took is the driver's for the most part, and counts as given. */
static void measure(const char *stage, int data_mb, int allowed_mb) {
    static int given_mb;
    const int beyond_mb = mapped_mb("VmPeak:") - HELD_MB - (int)sizeof scratch / MB - data_mb - given_mb;
    printf("%s: %d MB beyond the data\n", stage, beyond_mb);
    REQUIRE(beyond_mb <= allowed_mb);
    if (!given_mb) given_mb = beyond_mb;
}
#endif

/* Each object has a colour of its own. */
static GLuint colour_of(GLuint name) { return name * 0x030507 & 0xffffff; }

static void expect_colour_of(GLuint name) {
    GLuint pixel = 0;
    glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    REQUIRE(glGetError() == GL_NO_ERROR);
    REQUIRE((pixel & 0xffffff) == colour_of(name));
}

static int load_texture(GLuint name, int side) {
    int bytes = 0;
    for (int i = 0; i < side * side; i++) scratch[i] = colour_of(name);
    glBindTexture(GL_TEXTURE_2D, name);
    for (int level = 0; side; level++, side /= 2) {
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, scratch);
        bytes += 4 * side * side;
    }
    REQUIRE(glGetError() == GL_NO_ERROR);
    return bytes;
}

/* Only its last triangle is in view. */
static int load_buffer(GLuint name, int bytes) {
    struct Vertex *last = (struct Vertex *)scratch + bytes / sizeof *last / 3 * 3 - 3;
    memset(scratch, 0, bytes);
    for (int i = 0; i < 3; i++) last[i] = (struct Vertex){{i == 1 ? 3 : -1, i == 2 ? 3 : -1}, colour_of(name)};
    bind_buffer(GL_ARRAY_BUFFER, name);
    buffer_data(GL_ARRAY_BUFFER, bytes, scratch, GL_STATIC_DRAW);
    REQUIRE(glGetError() == GL_NO_ERROR);
    return bytes;
}

/* Reading a pixel waits, so a frame that does not is the one that piles up work. */
static void draw_everything(int is_checked) {
    glEnable(GL_TEXTURE_2D);
    glColor3f(1, 1, 1);
    for (GLuint name = 1; name <= textures; name++) {
        glBindTexture(GL_TEXTURE_2D, name);
        glRectf(-1, -1, 1, 1);
        if (is_checked) expect_colour_of(name);
    }
    glDisable(GL_TEXTURE_2D);
    for (GLuint name = 1; name <= buffers; name++) {
        bind_buffer(GL_ARRAY_BUFFER, name);
        glVertexPointer(2, GL_FLOAT, sizeof(struct Vertex), NULL);
        glColorPointer(4, GL_UNSIGNED_BYTE, sizeof(struct Vertex), (void *)offsetof(struct Vertex, colour));
        glDrawArrays(GL_TRIANGLES, 0, IN_TURN(BUFFER_SIZES, name) / sizeof(struct Vertex) / 3 * 3);
        if (is_checked) expect_colour_of(name);
    }
}

int main(void) {
#ifndef _WIN32
    REQUIRE(!setrlimit(RLIMIT_AS, &(struct rlimit){3072u * MB, 3072u * MB}));
#endif
    int loaded = 0;
    for (int held = 0; held < HELD_MB; held += 8) REQUIRE(malloc(8 * MB - 4096));
    open_context();
    bind_buffer = FIND("glBindBuffer");
    buffer_data = FIND("glBufferData");
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    load_texture(++textures, 1);
    draw_everything(1);
    measure("A first picture", 0, 450);

    while (loaded < TEXTURE_MB * MB) textures++, loaded += load_texture(textures, IN_TURN(TEXTURE_SIDES, textures));
    draw_everything(0);
    measure("Textures", loaded / MB, 80);
    while (loaded < (TEXTURE_MB + BUFFER_MB) * MB) buffers++, loaded += load_buffer(buffers, IN_TURN(BUFFER_SIZES, buffers));
    for (int frame = 0; frame < 8; frame++) draw_everything(frame == 7);
    measure("Textures and buffers", loaded / MB, 160);
    return 0;
}
