/* The little of a C library that audit.c needs, for x86 in both word sizes. */

#if defined __x86_64__
enum { READ = 0, CLOSE = 3, EXECVE = 59, OPENAT = 257, READLINKAT = 267 };
#else
enum { READ = 3, CLOSE = 6, EXECVE = 11, OPENAT = 295, READLINKAT = 305 };
#endif
enum { AT_FDCWD = -100, O_CLOEXEC = 02000000, PATH_MAX = 4096 };

typedef unsigned long word;

static long system_call(long number, long a, long b, long c, long d) {
#if defined __x86_64__
    register long fourth __asm__("r10") = d;
    __asm__ volatile("syscall" : "+a"(number) : "D"(a), "S"(b), "d"(c), "r"(fourth) : "rcx", "r11", "memory");
#else
    __asm__ volatile("int $0x80" : "+a"(number) : "b"(a), "c"(b), "d"(c), "S"(d) : "memory");
#endif
    return number;
}

/* What follows `prefix` in `text`, or null if it starts otherwise. */
static const char *after(const char *text, const char *prefix) {
    while (*prefix)
        if (*text++ != *prefix++) return 0;
    return text;
}

static const char *file_name(const char *path) {
    const char *name = path;
    while (*path)
        if (*path++ == '/') name = path;
    return name;
}

/* Copies what fits before `end`, terminates it, and returns the terminator's place. */
static char *append(char *to, const char *end, const char *text) {
    while (*text && to + 1 < end) *to++ = *text++;
    *to = 0;
    return to;
}

/* Whether the file holds `text`, whose first letter must not come again in it. */
static int file_holds(const char *path, const char *text) {
    long file = system_call(OPENAT, AT_FDCWD, (long)path, O_CLOEXEC, 0), length;
    if (file < 0) return 0;
    char bytes[2048];
    const char *wanted = text;
    while (*wanted && (length = system_call(READ, file, (long)bytes, sizeof bytes, 0)) > 0)
        for (long at = 0; *wanted && at < length; at++)
            wanted = bytes[at] == *wanted ? wanted + 1 : text + (bytes[at] == *text);
    system_call(CLOSE, file, 0, 0, 0);
    return !*wanted;
}

/* The starts of the structures in <elf.h> and <link.h>. */
enum { LA_SER_ORIG = 1, LA_ACT_CONSISTENT = 0, DT_FLAGS = 30, DF_STATIC_TLS = 0x10, PT_TLS = 7 };

struct elf_header {
    char identity[24];
    word entry, segments, sections;
    unsigned flags;
    unsigned short size, segment_size, segment_count;
};

struct segment {
    unsigned type;
    word offset, address, physical_address, file_size, memory_size;
};

struct link_map {
    const struct elf_header *base;
    const char *name;
    const struct { word tag, value; } *dynamic;
};
