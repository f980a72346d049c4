/* What a 32-bit process loads in place of the 64-bit library.
 *
 * libglvnd calls one of these two functions when the program first uses GLX or EGL. Returning failure would give the
 * program the system's GL without a word, so they explain and exit. Programs that use no GL are not disturbed.
 * It needs no C library, so a 64-bit compiler can build it with nothing else installed.
 */
    .intel_syntax noprefix
    .globl __glx_Main, __egl_Main
    .type __glx_Main, @function
    .type __egl_Main, @function

    .text
__glx_Main:
__egl_Main:
    call .Lexplain                  /* pushes the address of the message */
.Lmessage:
    .ascii "arbvk: this is a 32-bit program, and this installation has no 32-bit library. "
    .ascii "Install a package made by `cargo xtask dist --i686`, "
    .ascii "or start the program without `arbvk run` to get the system's OpenGL.\n"
.Lexplain:
    mov eax, 4                      /* write(2, message, length) */
    mov ebx, 2
    pop ecx
    mov edx, OFFSET .Lexplain - .Lmessage
    int 0x80
    mov eax, 252                    /* exit_group(1) */
    mov ebx, 1
    int 0x80

    .section .note.GNU-stack, "", @progbits
