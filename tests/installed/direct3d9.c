/* A Windows program that draws each quarter of its window with another part of Direct3D 9. */

#define COBJMACROS
#include "window.h"

#include <d3d9.h>
#include <string.h>

struct Vertex {
    float position[3], normal[3];
    DWORD colour;
    float texel[2];
};
enum { LAYOUT = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1 };

static IDirect3DDevice9 *device;
static IDirect3DVertexBuffer9 *corners;

static void set(D3DRENDERSTATETYPE state, DWORD value) {
    SUCCEED(IDirect3DDevice9_SetRenderState(device, state, value));
}

/* Streams the corners through one buffer, as games do. */
static void draw_quarter(int quarter, float depth, DWORD colour) {
    struct Vertex *mapped;
    SUCCEED(IDirect3DVertexBuffer9_Lock(corners, 0, 0, (void **)&mapped, D3DLOCK_DISCARD));
    for (int i = 0; i < 4; i++)
        mapped[i] = (struct Vertex){{quarter % 2 + i % 2 - 1, 1 - quarter / 2 - i / 2, depth}, {0, 0, -1}, colour, {i % 2, i / 2}};
    SUCCEED(IDirect3DVertexBuffer9_Unlock(corners));
    SUCCEED(IDirect3DDevice9_DrawPrimitive(device, D3DPT_TRIANGLESTRIP, 0, 2));
}

/* A yellow compressed texture, times the vertices' colour. */
static DWORD textured(int quarter) {
    const WORD yellow_block[4] = {0xffe0, 0, 0, 0};
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    SUCCEED(IDirect3DDevice9_CreateTexture(device, 4, 4, 1, 0, D3DFMT_DXT1, D3DPOOL_MANAGED, &texture, NULL));
    SUCCEED(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0));
    memcpy(locked.pBits, yellow_block, sizeof yellow_block);
    SUCCEED(IDirect3DTexture9_UnlockRect(texture, 0));
    SUCCEED(IDirect3DDevice9_SetTexture(device, 0, (IDirect3DBaseTexture9 *)texture));
    draw_quarter(quarter, 0.5, 0xff4080c0);
    SUCCEED(IDirect3DDevice9_SetTexture(device, 0, NULL));
    return 0x408000;
}

/* Red, then green behind it, then blue in front with an alpha of 0.2. */
static DWORD layered(int quarter) {
    draw_quarter(quarter, 0.5, 0xffff0000);
    draw_quarter(quarter, 0.75, 0xff00ff00);
    set(D3DRS_ALPHABLENDENABLE, TRUE);
    set(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    set(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    draw_quarter(quarter, 0.25, 0x330000ff);
    set(D3DRS_ALPHABLENDENABLE, FALSE);
    return 0xcc0033;
}

/* Cyan, under a white light that meets it at a cosine of 0.6. */
static DWORD lit(int quarter) {
    const D3DLIGHT9 light = {.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {1, 1, 1, 1}, .Direction = {0.8, 0, 0.6}};
    SUCCEED(IDirect3DDevice9_SetLight(device, 0, &light));
    SUCCEED(IDirect3DDevice9_LightEnable(device, 0, TRUE));
    set(D3DRS_LIGHTING, TRUE);
    draw_quarter(quarter, 0.5, 0xff00ffff);
    set(D3DRS_LIGHTING, FALSE);
    return 0x009999;
}

/* The product of a constant of each stage. */
static DWORD shaded(int quarter) {
    static const DWORD vertex_code[] = {
        D3DVS_VERSION(2, 0),
        0x0200001f, 0x80000000, 0x900f0000, /* dcl_position v0 */
        0x02000001, 0xc00f0000, 0x90e40000, /* mov oPos, v0 */
        0x02000001, 0xd00f0000, 0xa0e40000, /* mov oD0, c0 */
        D3DVS_END(),
    };
    static const DWORD pixel_code[] = {
        D3DPS_VERSION(2, 0),
        0x0200001f, 0x80000000, 0x900f0000,             /* dcl v0 */
        0x03000005, 0x800f0000, 0x90e40000, 0xa0e40000, /* mul r0, v0, c0 */
        0x02000001, 0x800f0800, 0x80e40000,             /* mov oC0, r0 */
        D3DPS_END(),
    };
    IDirect3DVertexShader9 *vertex;
    IDirect3DPixelShader9 *pixel;
    SUCCEED(IDirect3DDevice9_CreateVertexShader(device, vertex_code, &vertex));
    SUCCEED(IDirect3DDevice9_CreatePixelShader(device, pixel_code, &pixel));
    SUCCEED(IDirect3DDevice9_SetVertexShader(device, vertex));
    SUCCEED(IDirect3DDevice9_SetPixelShader(device, pixel));
    SUCCEED(IDirect3DDevice9_SetVertexShaderConstantF(device, 0, ((float[]){0.8, 0.4, 1, 1}), 1));
    SUCCEED(IDirect3DDevice9_SetPixelShaderConstantF(device, 0, ((float[]){0.5, 0.5, 0.8, 1}), 1));
    draw_quarter(quarter, 0.5, 0);
    return 0x6633cc;
}

static void expect_in_back_buffer(const DWORD expected[4]) {
    IDirect3DSurface9 *target, *copy;
    D3DLOCKED_RECT locked;
    SUCCEED(IDirect3DDevice9_GetRenderTarget(device, 0, &target));
    SUCCEED(IDirect3DDevice9_CreateOffscreenPlainSurface(device, SIDE, SIDE, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM, &copy, NULL));
    SUCCEED(IDirect3DDevice9_GetRenderTargetData(device, target, copy));
    SUCCEED(IDirect3DSurface9_LockRect(copy, &locked, NULL, D3DLOCK_READONLY));
    expect_in_memory("the back buffer", locked.pBits, locked.Pitch, expected);
}

int main(void) {
    DWORD (*const parts[4])(int) = {textured, layered, lit, shaded};
    DWORD expected[4];
    HWND window = open_window();
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    D3DPRESENT_PARAMETERS chain = {
        .BackBufferFormat = D3DFMT_X8R8G8B8,
        .SwapEffect = D3DSWAPEFFECT_DISCARD,
        .Windowed = TRUE,
        .EnableAutoDepthStencil = TRUE,
        .AutoDepthStencilFormat = D3DFMT_D24S8,
    };

    REQUIRE(direct3d);
    SUCCEED(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING, &chain, &device));
    const DWORD usage = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY;
    SUCCEED(IDirect3DDevice9_CreateVertexBuffer(device, 4 * sizeof(struct Vertex), usage, LAYOUT, D3DPOOL_DEFAULT, &corners, NULL));
    SUCCEED(IDirect3DDevice9_SetStreamSource(device, 0, corners, 0, sizeof(struct Vertex)));
    SUCCEED(IDirect3DDevice9_SetFVF(device, LAYOUT));
    set(D3DRS_LIGHTING, FALSE);
    SUCCEED(IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
    SUCCEED(IDirect3DDevice9_BeginScene(device));
    for (int quarter = 0; quarter < 4; quarter++) expected[quarter] = parts[quarter](quarter);
    SUCCEED(IDirect3DDevice9_EndScene(device));
    expect_in_back_buffer(expected);
    SUCCEED(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL));
    expect_on_screen("the window", window, expected);
    return 0;
}
