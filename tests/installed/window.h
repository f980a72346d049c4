/* What the Windows programs share: a window, and checks of pixels. A colour is 0xRRGGBB, and y grows downwards. */

#include <windows.h>

#include "require.h"

enum { SIDE = 64, NEAR_EDGE = SIDE / 4, FAR_EDGE = SIDE * 3 / 4 };

#define SUCCEED(call) REQUIRE(SUCCEEDED(call))

/* The middles of a picture's quarters: top left, top right, bottom left and bottom right. */
static const POINT QUARTERS[4] = {{NEAR_EDGE, NEAR_EDGE}, {FAR_EDGE, NEAR_EDGE}, {NEAR_EDGE, FAR_EDGE}, {FAR_EDGE, FAR_EDGE}};

static inline void handle_messages(void) {
    for (MSG message; PeekMessageA(&message, NULL, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
}

static inline HWND open_window(void) {
    const WNDCLASSA kind = {.style = CS_OWNDC, .lpfnWndProc = DefWindowProcA, .lpszClassName = "test"};
    RegisterClassA(&kind);
    HWND window = CreateWindowA("test", "test", WS_POPUP | WS_VISIBLE, 32, 32, SIDE, SIDE, NULL, NULL, NULL, NULL);
    REQUIRE(window);
    handle_messages();
    return window;
}

/* Allows for rounding. */
static inline int is_close(DWORD seen, DWORD expected) {
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(seen >> shift & 255) - (int)(expected >> shift & 255)) > 1) return 0;
    return 1;
}

static inline void expect_colour(const char *where, int quarter, DWORD seen, DWORD expected) {
    if (is_close(seen, expected)) return;
    fprintf(stderr, "%s: quarter %d is %06lx, not %06lx\n", where, quarter, seen & 0xffffff, expected);
    exit(1);
}

/* Checks rows of 32-bit pixels. */
static inline void expect_in_memory(const char *where, const void *top_row, int pitch, const DWORD expected[4]) {
    for (int i = 0; i < 4; i++) {
        const DWORD *row = (const DWORD *)((const char *)top_row + QUARTERS[i].y * pitch);
        expect_colour(where, i, row[QUARTERS[i].x], expected[i]);
    }
}

/* Checks what the X server shows, which may take a while to get there. */
static inline void expect_on_screen(const char *where, HWND window, const DWORD expected[4]) {
    const DWORD start = GetTickCount();
    HDC screen = GetDC(NULL);
    for (int i = 0; i < 4; i++) {
        POINT point = QUARTERS[i];
        DWORD seen;
        ClientToScreen(window, &point);
        do {
            Sleep(10);
            const COLORREF pixel = GetPixel(screen, point.x, point.y);
            seen = GetRValue(pixel) << 16 | GetGValue(pixel) << 8 | GetBValue(pixel);
        } while (!is_close(seen, expected[i]) && GetTickCount() - start < 30000);
        expect_colour(where, i, seen, expected[i]);
    }
    ReleaseDC(NULL, screen);
}
