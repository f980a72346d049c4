/* A Windows program that uses DirectDraw: blits and Direct3D 7 in a window, then a palette on the whole screen. */

#define INITGUID
#include "window.h"

#include <d3d.h>
#include <ddraw.h>

static IDirectDraw7 *draw;

/* The primary surface has no size of its own. */
static IDirectDrawSurface7 *create_surface(DWORD capabilities, DWORD side) {
    const DWORD fields = DDSD_CAPS | (side ? DDSD_WIDTH | DDSD_HEIGHT : 0);
    DDSURFACEDESC2 wanted = {.dwSize = sizeof wanted, .dwFlags = fields, .dwWidth = side, .dwHeight = side, .ddsCaps = {capabilities}};
    IDirectDrawSurface7 *surface;
    SUCCEED(IDirectDraw7_CreateSurface(draw, &wanted, &surface, NULL));
    return surface;
}

static DDSURFACEDESC2 lock(IDirectDrawSurface7 *surface) {
    DDSURFACEDESC2 locked = {.dwSize = sizeof locked};
    SUCCEED(IDirectDrawSurface7_Lock(surface, NULL, &locked, DDLOCK_WAIT, NULL));
    return locked;
}

/* Stretches a sprite over `target`. Its top half is red and green, and its bottom half is keyed out. */
static void blit_sprite(IDirectDrawSurface7 *target) {
    IDirectDrawSurface7 *sprite = create_surface(DDSCAPS_OFFSCREENPLAIN | DDSCAPS_VIDEOMEMORY, 8);
    const DDSURFACEDESC2 locked = lock(sprite);
    for (int y = 0; y < 8; y++) {
        DWORD *row = (DWORD *)((char *)locked.lpSurface + y * locked.lPitch);
        for (int x = 0; x < 8; x++) row[x] = y >= 4 ? 0xff00ff : x >= 4 ? 0x00ff00 : 0xff0000;
    }
    SUCCEED(IDirectDrawSurface7_Unlock(sprite, NULL));
    SUCCEED(IDirectDrawSurface7_SetColorKey(sprite, DDCKEY_SRCBLT, (&(DDCOLORKEY){0xff00ff, 0xff00ff})));
    SUCCEED(IDirectDrawSurface7_Blt(target, NULL, sprite, NULL, DDBLT_KEYSRC | DDBLT_WAIT, NULL));
}

/* Adds a colour to the bottom right quarter. */
static void add_with_direct3d(IDirectDrawSurface7 *target, DWORD colour) {
    IDirect3D7 *direct3d;
    IDirect3DDevice7 *device;
    D3DTLVERTEX corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = (D3DTLVERTEX){.sx = SIDE / 2 * (1 + i % 2), .sy = SIDE / 2 * (1 + i / 2), .rhw = 1, .color = colour};
    SUCCEED(IDirectDraw7_QueryInterface(draw, &IID_IDirect3D7, (void **)&direct3d));
    SUCCEED(IDirect3D7_CreateDevice(direct3d, &IID_IDirect3DHALDevice, target, &device));
    SUCCEED(IDirect3DDevice7_SetRenderState(device, D3DRENDERSTATE_ALPHABLENDENABLE, TRUE));
    SUCCEED(IDirect3DDevice7_SetRenderState(device, D3DRENDERSTATE_DESTBLEND, D3DBLEND_ONE));
    SUCCEED(IDirect3DDevice7_BeginScene(device));
    SUCCEED(IDirect3DDevice7_DrawPrimitive(device, D3DPT_TRIANGLESTRIP, D3DFVF_TLVERTEX, corners, 4, 0));
    SUCCEED(IDirect3DDevice7_EndScene(device));
    IDirect3DDevice7_Release(device);
    IDirect3D7_Release(direct3d);
}

static void in_a_window(HWND window) {
    const DWORD expected[4] = {0xff0000, 0x00ff00, 0x102030, 0x504030 + 0x102030};
    DDBLTFX fill = {.dwSize = sizeof fill, .dwFillColor = 0x102030};
    IDirectDrawClipper *clipper;
    RECT place;

    SUCCEED(IDirectDraw7_SetCooperativeLevel(draw, window, DDSCL_NORMAL));
    IDirectDrawSurface7 *primary = create_surface(DDSCAPS_PRIMARYSURFACE, 0);
    IDirectDrawSurface7 *back = create_surface(DDSCAPS_OFFSCREENPLAIN | DDSCAPS_3DDEVICE | DDSCAPS_VIDEOMEMORY, SIDE);
    SUCCEED(IDirectDraw7_CreateClipper(draw, 0, &clipper, NULL));
    SUCCEED(IDirectDrawClipper_SetHWnd(clipper, 0, window));
    SUCCEED(IDirectDrawSurface7_SetClipper(primary, clipper));

    SUCCEED(IDirectDrawSurface7_Blt(back, NULL, NULL, NULL, DDBLT_COLORFILL | DDBLT_WAIT, &fill));
    blit_sprite(back);
    add_with_direct3d(back, 0xff504030);
    GetWindowRect(window, &place);
    SUCCEED(IDirectDrawSurface7_Blt(primary, &place, back, NULL, DDBLT_WAIT, NULL));
    expect_on_screen("the window", window, expected);
    const DDSURFACEDESC2 locked = lock(back);
    expect_in_memory("the back surface", locked.lpSurface, locked.lPitch, expected);
    SUCCEED(IDirectDrawSurface7_Unlock(back, NULL));
    IDirectDrawSurface7_Release(primary);
}

static void with_a_palette(HWND window) {
    PALETTEENTRY entries[256] = {[1] = {0x80, 0x10, 0x20}, {0x30, 0x90, 0x40}, {0x50, 0x60, 0xa0}, {0xb0, 0xc0, 0x70}};
    IDirectDrawPalette *palette;

    SUCCEED(IDirectDraw7_SetCooperativeLevel(draw, window, DDSCL_EXCLUSIVE | DDSCL_FULLSCREEN));
    SUCCEED(IDirectDraw7_SetDisplayMode(draw, GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN), 8, 0, 0));
    IDirectDrawSurface7 *primary = create_surface(DDSCAPS_PRIMARYSURFACE, 0);
    SUCCEED(IDirectDraw7_CreatePalette(draw, DDPCAPS_8BIT | DDPCAPS_ALLOW256, entries, &palette, NULL));
    SUCCEED(IDirectDrawSurface7_SetPalette(primary, palette));
    handle_messages();
    const DDSURFACEDESC2 locked = lock(primary);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) ((BYTE *)locked.lpSurface)[y * locked.lPitch + x] = 1 + x / (SIDE / 2) + y / (SIDE / 2) * 2;
    SUCCEED(IDirectDrawSurface7_Unlock(primary, NULL));
    expect_on_screen("the whole screen", window, (DWORD[]){0x801020, 0x309040, 0x5060a0, 0xb0c070});
}

int main(void) {
    void (*const ways[2])(HWND) = {in_a_window, with_a_palette};
    for (int i = 0; i < 2; i++) {
        HWND window = open_window();
        SUCCEED(DirectDrawCreateEx(NULL, (void **)&draw, &IID_IDirectDraw7, NULL));
        ways[i](window);
        IDirectDraw7_Release(draw);
        DestroyWindow(window);
    }
    return 0;
}
