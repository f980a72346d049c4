/* Steers the dynamic linker to libglvnd and to arbvk, in every process under `arbvk run`. See rtld-audit(7).
 *
 * Launch scripts overwrite LD_PRELOAD and LD_LIBRARY_PATH, and programs bring a libGL.so.1 of their own. Either would
 * give the program another OpenGL without a word. Scripts leave LD_AUDIT alone, and it sees every search.
 *
 * This is C with no C library, so that a 64-bit compiler with nothing else installed can build it for 32-bit
 * processes too, and so that no process has to load a second C library.
 */
#include "bare.h"

/* arbvk's path, copied because programs overwrite their environment to set their title. */
static char library[PATH_MAX];
/* Null once the program has begun to run. */
static char **arguments;
static char **environment;

static const char *variable(const char *name_and_equals) {
    for (char **entry = environment; *entry; entry++)
        if (after(*entry, name_and_equals)) return after(*entry, name_and_equals);
    return "";
}

__attribute__((constructor)) static void start(int count, char **argv, char **envp) {
    arguments = count ? argv : 0;
    environment = envp;
    append(library, library + sizeof library, variable(LIBRARY_VARIABLE "="));
}

/* Version 2 is glibc 2.35's. Before it, auditing slowed every call between libraries, such as each glVertex. */
unsigned la_version(unsigned version) {
    return version >= 2 && *library ? 2 : 0;
}

/* The name under which libglvnd has this library, if it does. Chromium's ANGLE is libEGL.so, and is left alone. */
static const char *name_in_libglvnd(const char *name) {
    return after(name, "libGL.so") ? "libGL.so.1" : after(name, "libEGL.so.1") ? "libEGL.so.1" : 0;
}

/* Called with the name that was asked for, then with each path that is tried for it. Null passes over that path. */
const char *la_objsearch(const char *path, struct link_map **asker, unsigned step) {
    const char *name = file_name(path), *soname = name_in_libglvnd(name);
    if (soname) {
        if (name != path && file_holds(path, "libGLdispatch.so")) return path;
        return step == LA_SER_ORIG ? soname : 0;
    }
    /* Scripts such as prime-run name a vendor of their own. NVIDIA's EGL has to stay, for its Vulkan driver. */
    const char *wanted_by = file_name((*asker)->name);
    int is_vendor = (after(name, "libGLX_") && after(wanted_by, "libGLX.so")) || after(name, "libEGL_mesa.so");
    return name == path && (is_vendor || after(name, "libGLX_arbvk.so")) ? library : path;
}

/* Static thread-local storage.
 *
 * With any audit library, glibc sizes each thread's storage before it has seen the program's libraries. One that needs
 * much, as jemalloc and the sanitizers do, would stop the program with "cannot allocate memory in static TLS block".
 * So such a process starts again with that much more reserved. None of its code has run yet.
 */
#define RESERVE "glibc.rtld.optional_static_tls="
/* glibc's own value for that setting. */
enum { USUAL_RESERVE = 512 };

static word static_storage(const struct link_map *object) {
    word flags = 0;
    for (int at = 0; object->dynamic && object->dynamic[at].tag; at++)
        if (object->dynamic[at].tag == DT_FLAGS) flags = object->dynamic[at].value;
    /* The executable, which has no name here, has been counted by glibc. */
    if (!*object->name || !object->base || !(flags & DF_STATIC_TLS)) return 0;
    const char *segments = (const char *)object->base + object->base->segments;
    for (int at = 0; at < object->base->segment_count; at++) {
        const struct segment *segment = (const void *)(segments + at * object->base->segment_size);
        if (segment->type == PT_TLS) return segment->memory_size;
    }
    return 0;
}

static word reserved(const char *tunables) {
    word size = USUAL_RESERVE;
    for (; *tunables; tunables++) {
        const char *digit = after(tunables, RESERVE);
        if (digit)
            for (size = 0; *digit >= '0' && *digit <= '9'; digit++) size = 10 * size + *digit - '0';
    }
    return size;
}

static void start_again(const char *tunables, word reserve) {
    static char executable[PATH_MAX], entry[PATH_MAX];
    char digits[24], *first = digits + sizeof digits - 1, *end = entry + sizeof entry, *at = entry;
    for (*first = 0; reserve; reserve /= 10) *--first = '0' + reserve % 10;
    const char *parts[] = {"GLIBC_TUNABLES=", tunables, *tunables ? ":" : "", RESERVE, first};
    for (word part = 0; part < sizeof parts / sizeof *parts; part++) at = append(at, end, parts[part]);
    /* Cut short, it would start again for ever. */
    if (at + 1 == end) return;

    word count = 0, kept = 0;
    while (environment[count]) count++;
    char *variables[count + 2];
    for (char **old = environment; *old; old++)
        if (!after(*old, parts[0])) variables[kept++] = *old;
    variables[kept++] = entry;
    variables[kept] = 0;
    system_call(READLINKAT, AT_FDCWD, (long)"/proc/self/exe", (long)executable, sizeof executable - 1);
    /* Run as a command, the linker has taken its own arguments off the list. */
    if (!after(file_name(executable), "ld-linux"))
        system_call(EXECVE, (long)executable, (long)arguments, (long)variables, 0);
}

unsigned la_objopen(struct link_map *object, long namespace, word *cookie) {
    static word needed;
    if (!arguments) return 0;
    const char *tunables = variable("GLIBC_TUNABLES=");
    needed += static_storage(object);
    if (needed > reserved(tunables)) start_again(tunables, needed + USUAL_RESERVE);
    return 0;
}

void la_activity(word *cookie, unsigned activity) {
    if (activity == LA_ACT_CONSISTENT) arguments = 0;
}
