//! `arbvk run`: the program gets arbvk or the user learns why not, and nothing else about the program changes.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use arbvk_tests::*;
use tempfile::{TempDir, tempdir_in};

const LIBRARY: &str = "libarbvk_gl.so";

fn arbvk(arguments: &[&str]) -> Output {
    isolated(launcher()).args(arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

/// A directory with the launcher and nothing else, whose path the dynamic linker would split.
fn awkward_installation() -> TempDir {
    let directory = tempfile::Builder::new().prefix("old games: $1 ").tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(launcher(), directory.path().join("arbvk")).unwrap();
    directory
}

#[track_caller]
fn assert_refuses(command: &mut Command, reason: &str) {
    let output = command.args(["run", "--", "echo", "started"]).output().unwrap();
    assert_eq!((output.status.code(), text(&output.stdout)), (Some(1), ""));
    assert!(text(&output.stderr).contains(reason), "{}", text(&output.stderr));
}

#[test]
fn the_exit_status_and_signal_are_the_programs() {
    assert_eq!(arbvk(&["run", "--", "sh", "-c", "exit 42"]).status.code(), Some(42));
    assert_eq!(arbvk(&["run", "--", "sh", "-c", "kill -TERM $$"]).status.signal(), Some(15));
}

#[test]
fn a_program_that_cannot_start_gives_a_shells_status() {
    let missing = arbvk(&["run", "--", "no-such-program"]);
    assert_eq!(missing.status.code(), Some(127));
    assert!(text(&missing.stderr).contains("no-such-program"));
    assert_eq!(arbvk(&["run", "--", "/"]).status.code(), Some(126));
}

#[test]
fn arguments_arrive_unchanged_and_nothing_is_printed() {
    let output = arbvk(&["run", "printf", "[%s]", "a b", "", "$HOME", "--strict", "--"]);
    assert_eq!((text(&output.stdout), text(&output.stderr)), ("[a b][][$HOME][--strict][--]", ""));
}

#[test]
fn strict_reaches_the_program() {
    assert_eq!(text(&arbvk(&["run", "--strict", "--", "printenv", "ARBVK_STRICT"]).stdout), "true\n");
}

#[test]
fn the_users_library_path_is_kept() {
    let mut command = isolated(launcher());
    command.args(["run", "printenv", "LD_LIBRARY_PATH"]).env("LD_LIBRARY_PATH", "/opt/game");
    assert!(text(&command.output().unwrap().stdout).ends_with(":/opt/game\n"));
}

#[test]
fn a_launch_script_may_overwrite_the_linker_variables() {
    let scripts = [
        r#"LD_AUDIT= LD_LIBRARY_PATH=/opt/game "$@""#,
        r#"LD_AUDIT= LD_PRELOAD= "$@""#,
        r#"LD_LIBRARY_PATH=/opt/game LD_PRELOAD=libm.so.6 "$@""#,
        r#"unset __EGL_VENDOR_LIBRARY_FILENAMES; __GLX_VENDOR_LIBRARY_NAME=mesa "$@""#,
    ];
    for script in scripts {
        Test::new().through_script(script).run(assert_renderer);
        Test::new().through_script(script).run_in_window(|_| assert_renderer());
    }
}

/// Runs a shell script under the launcher, in a directory that holds `files`. Returns what it prints, with no errors.
#[track_caller]
fn script_output(files: &[(&str, &str)], script: &str) -> String {
    let directory = tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    files.iter().for_each(|(name, contents)| fs::write(directory.path().join(name), contents).unwrap());
    let output = isolated(launcher()).args(["run", "sh", "-ec", script]).current_dir(&directory).output().unwrap();
    assert_eq!(text(&output.stderr), "");
    text(&output.stdout).into()
}

#[test]
fn a_programs_own_libgl_gives_way_however_it_is_found() {
    /// Prints a vendor's name from the library that it is linked to, or from the one that it is told to open.
    const GAME: &str = r#"
        #include <dlfcn.h>
        #include <stdio.h>
        int main(int count, char **arguments) {
            void *gl = count > 1 ? dlopen(arguments[1], RTLD_NOW) : 0;
            void *(*open)(void *) = dlsym(dlopen("libX11.so.6", RTLD_NOW), "XOpenDisplay");
            char *(*query)(void *, int) = dlsym(gl, "glXGetClientString");
            puts(query(open(0), 1));
        }"#;
    let server = Xvfb::start().unwrap();
    let script = format!(
        r#"export DISPLAY={}; mkdir lib
        cc -shared -fPIC gl.c -Wl,-soname,libGL.so.1 -o lib/libGL.so.1.5.0
        ln -s libGL.so.1.5.0 lib/libGL.so.1; ln -s libGL.so.1 lib/libGL.so
        cc game.c -o opens
        cc game.c -o linked -Wl,--no-as-needed,--disable-new-dtags,-rpath,'$ORIGIN/lib' lib/libGL.so.1
        LD_AUDIT= ./linked
        ./linked; ./opens "$PWD/lib/libGL.so.1"; ./opens lib/libGL.so.1.5.0
        LD_LIBRARY_PATH=lib ./opens libGL.so.1; LD_LIBRARY_PATH=lib ./opens libGL.so; LD_PRELOAD=lib/libGL.so.1 ./opens"#,
        server.display
    );
    let files = [("game.c", GAME), ("gl.c", r#"char *glXGetClientString() { return "own"; }"#)];
    assert_eq!(script_output(&files, &script), "own\n".to_owned() + &"arbvk\n".repeat(6));
}

#[test]
fn a_program_may_unload_libglvnd_and_load_it_elsewhere() {
    /// Prints a vendor's name from GLX and from EGL, twice. Nothing can be read where a library was.
    const PROGRAM: &str = r#"
        #define _GNU_SOURCE
        #include <dlfcn.h>
        #include <link.h>
        #include <stdio.h>
        #include <sys/mman.h>
        typedef void *(*Function)();
        #define FIND(name) ((Function)dlsym(library, #name))
        void unload(void *library) {
            struct link_map *map;
            dlinfo(library, RTLD_DI_LINKMAP, &map);
            void *start = (void *)map->l_addr;
            dlclose(library);
            if (mmap(start, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) != start) puts("loaded");
        }
        int main() {
            void *library = dlopen("libX11.so.6", RTLD_NOW), *screen = FIND(XOpenDisplay)(NULL), *none = NULL;
            for (int round = 0; round < 2; round++) {
                library = dlopen("libGLX.so.0", RTLD_NOW);
                FIND(glXGetClientString)(screen, 1);
                puts(((Function)FIND(glXGetProcAddress)("glXQueryRendererStringMESA"))(screen, 0, 0, 0x8183));
                unload(library);
                library = dlopen("libEGL.so.1", RTLD_NOW);
                void *display = FIND(eglGetDisplay)(none);
                FIND(eglInitialize)(display, none, none);
                void *context = FIND(eglCreateContext)(display, none, none, (int[]){0x3098, 2, 0x3038});
                FIND(eglMakeCurrent)(display, none, none, context);
                puts(((Function)FIND(eglGetProcAddress)("glGetString"))(0x1f00));
                FIND(eglMakeCurrent)(display, none, none, none);
                FIND(eglTerminate)(display);
                unload(library);
            }
        }"#;
    let server = Xvfb::start().unwrap();
    let script = format!("cc main.c -o main; DISPLAY={} ./main", server.display);
    assert_eq!(script_output(&[("main.c", PROGRAM)], &script), "arbvk\n".repeat(4));
}

#[test]
fn a_program_whose_library_has_much_thread_local_storage_still_starts() {
    const LIBRARY: &str =
        r#"__thread char room[100000] __attribute__((tls_model("initial-exec"))); int use() { return room[9]; }"#;
    const PROGRAM: &str =
        "int use(), puts(const char *); int main(int count, char **words) { puts(words[1]); return use(); }";
    let script = "cc -shared -fPIC room.c -o room.so; cc main.c ./room.so -o main; ./main 'an argument'";
    assert_eq!(script_output(&[("room.c", LIBRARY), ("main.c", PROGRAM)], script), "an argument\n");
}

/// Only root can change its user. For anyone else, the child stays who it is.
#[test]
fn a_child_that_gives_up_root_gets_arbvk_and_is_heard() {
    let (installation, server) = (awkward_installation(), Xvfb::start().unwrap());
    fs::hard_link(launcher().with_file_name(LIBRARY), installation.path().join(LIBRARY)).unwrap();
    let (runtime, temporary) = (open_directory(), open_directory());
    for closed in [&runtime, &installation] {
        fs::set_permissions(closed, fs::Permissions::from_mode(0o700)).unwrap();
    }
    let mut command = isolated("sh");
    command.args(["-c", r#"umask 077; exec "$@""#, "sh"]).arg(installation.path().join("arbvk"));
    command.args(["run", "--fail-on-error", "--cache-dir=", "--"]);
    // SAFETY: `geteuid` has no preconditions.
    if unsafe { libc::geteuid() } == 0 {
        command.args(["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]);
    }
    command.env("XDG_RUNTIME_DIR", runtime.path()).env("TMPDIR", temporary.path()).env("DISPLAY", &server.display);
    let output = command.args(["glxinfo", "-B"]).output().unwrap();
    assert!(output.status.success() && text(&output.stdout).contains("renderer string: arbvk"), "{output:?}");
}

#[test]
fn another_vendor_in_the_environment_gives_way() {
    let test = Test::new().env("__GLX_VENDOR_LIBRARY_NAME", "mesa").env("__GLX_FORCE_VENDOR_LIBRARY_0", "mesa");
    test.run_in_window(|_| assert_renderer());
}

#[test]
fn it_runs_from_a_path_with_spaces_and_colons() {
    let directory = (!is_body_process()).then(awkward_installation);
    let path = directory.as_ref().map_or(Path::new(""), TempDir::path);
    directory.iter().for_each(|_| symlink(launcher().with_file_name(LIBRARY), path.join(LIBRARY)).unwrap());
    let temporary = (!is_body_process()).then(open_directory);
    let test = Test::new().env("TMPDIR", temporary.as_ref().map_or(path, TempDir::path));
    test.launched_by(path.join("arbvk")).env("XDG_RUNTIME_DIR", path).run_in_window(|_| assert_renderer());
}

#[test]
fn a_missing_or_broken_library_stops_the_launch() {
    let directory = awkward_installation();
    assert_refuses(&mut isolated(directory.path().join("arbvk")), "libarbvk_gl.so is missing");
    fs::write(directory.path().join(LIBRARY), "not a library").unwrap();
    assert_refuses(&mut isolated(directory.path().join("arbvk")), "does not load");
}

#[test]
fn a_broken_vulkan_loader_is_named_with_its_package() {
    let directory = tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(directory.path().join("libvulkan.so.1"), "").unwrap();
    assert_refuses(isolated(launcher()).env("LD_LIBRARY_PATH", directory.path()), "libvulkan1");
}

/// The EGL manifest that programs get, with `runtime` as `XDG_RUNTIME_DIR`.
fn manifest_with(runtime: &Path) -> PathBuf {
    let mut command = isolated(launcher());
    command.env("XDG_RUNTIME_DIR", runtime).args(["run", "printenv", "__EGL_VENDOR_LIBRARY_FILENAMES"]);
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    text(&output.stdout).trim().split(':').next().unwrap().into()
}

/// A directory that the launcher will use, whoever runs it.
fn open_directory() -> TempDir {
    let directory = tempdir_in("/tmp").unwrap();
    fs::set_permissions(&directory, fs::Permissions::from_mode(0o755)).unwrap();
    directory
}

#[test]
fn a_runtime_directory_that_is_unusable_or_that_others_can_change_is_passed_over() {
    for unusable in ["/proc", "/nonexistent", "/etc/passwd", ""] {
        assert!(manifest_with(Path::new(unusable)).exists());
    }
    // The directory of this installation, the user's, and the runtime directory itself.
    for level in 1..=3 {
        let runtime = open_directory();
        let manifest = manifest_with(runtime.path());
        assert!(manifest.starts_with(&runtime));
        fs::set_permissions(manifest.ancestors().nth(level).unwrap(), fs::Permissions::from_mode(0o777)).unwrap();
        assert!(!manifest_with(runtime.path()).starts_with(&runtime));
    }
    // Only root can give a directory away.
    let runtime = open_directory();
    let is_given_away = chown(&runtime, Some(12345), None).is_ok();
    assert_eq!(manifest_with(runtime.path()).starts_with(&runtime), !is_given_away);
}

#[test]
fn damaged_files_are_made_again() {
    let runtime = open_directory();
    let manifest = manifest_with(runtime.path());
    for path in [manifest.clone(), manifest.with_file_name("libGLX_arbvk.so.0")] {
        let right = fs::read(&path).unwrap();
        for damage in [&[][..], &right[..20]] {
            fs::remove_file(&path).and_then(|()| fs::write(&path, damage)).unwrap();
            assert_eq!(manifest_with(runtime.path()), manifest);
            assert!(fs::read(&path).unwrap() == right);
        }
    }
}

#[test]
fn an_upgrade_of_the_same_size_replaces_the_copy_of_the_library() {
    let (installation, runtime) = (awkward_installation(), open_directory());
    let (mut command, library) = (isolated(installation.path().join("arbvk")), installation.path().join(LIBRARY));
    let size = fs::copy(launcher().with_file_name(LIBRARY), &library).unwrap();
    let mut first = isolated(installation.path().join("arbvk"));
    assert!(first.env("XDG_RUNTIME_DIR", runtime.path()).args(["run", "true"]).status().unwrap().success());
    fs::File::create(&library).unwrap().set_len(size).unwrap();
    assert_refuses(command.env("XDG_RUNTIME_DIR", runtime.path()), "does not load");
}

#[test]
fn without_a_vulkan_driver_the_program_gets_no_gl_and_the_user_gets_advice() {
    let server = (!is_body_process()).then(|| Xvfb::start().unwrap());
    let test = Test::new().env("VK_ICD_FILENAMES", "/nonexistent").env("VK_DRIVER_FILES", "/nonexistent");
    let test = test.env("DISPLAY", server.as_ref().map_or("", |server| &server.display));
    test.expect_output("mesa-vulkan-drivers").run_without_context(|| {
        assert!(Pbuffer::new(Format::new(1, 1)).is_err());
        assert!(
            Window::new(c"test", Format::new(1, 1)).is_err_and(|error| error.to_string().contains("no GLX visual"))
        );
    });
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_32_bit_child_is_stopped_when_it_starts_gl_and_not_before() {
    /// With an argument it calls the vendor library, as libglvnd would. Otherwise it exits with 7.
    const PROGRAM: &str = "
        .globl _start
        _start: cmpl $1, (%esp); je 1f; call __glx_Main@PLT
        1: mov $1, %eax; mov $7, %ebx; int $0x80
        .section .note.GNU-stack, \"\", @progbits\n";
    let directory = tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::write(directory.path().join("game.s"), PROGRAM).unwrap();
    let script = r#"cd "$1" && cc -m32 -nostdlib -no-pie game.s -o game -L"$(echo "$LD_LIBRARY_PATH" | cut -d: -f2)" \
        -l:libGLX_arbvk.so.0 && export LD_LIBRARY_PATH=/opt/game LD_PRELOAD= && { ./game; echo $?; ./game gl; echo $?; }"#;
    let output = arbvk(&["run", "sh", "-c", script, "sh", directory.path().to_str().unwrap()]);
    assert_eq!(text(&output.stdout), "7\n1\n", "{}", text(&output.stderr));
    assert!(text(&output.stderr).starts_with("arbvk: this is a 32-bit program"), "{}", text(&output.stderr));
}
