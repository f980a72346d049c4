//! `arbvk run`: runs a program that has arbvk as its libglvnd vendor.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::ErrorKind;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use profiles::Choices;

use crate::flags::Flags;
use crate::installation::{Libraries, REQUIREMENTS, Requirement};
use crate::supervise::{self, Supervisor};

/// For the user, who must show a container this directory.
const DIRECTORY: &str = "ARBVK_DIRECTORY";
const EGL_VENDOR_FILES: &str = "__EGL_VENDOR_LIBRARY_FILENAMES";
const EGL_VENDOR_DIRECTORIES: &str = "__EGL_VENDOR_LIBRARY_DIRS";
const SYSTEM_EGL_VENDOR_DIRECTORIES: &str = "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d";

/// Runs a program, and every process that it starts, on arbvk. Exits as the program does.
#[derive(clap::Args)]
pub struct Args {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    #[command(flatten)]
    flags: Flags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (program, arguments) = args.command.split_first().expect("clap requires a command");
    let mut command = Command::new(program);
    pass_on(&args.flags, command.args(arguments))?;
    select_arbvk(&mut command)?;

    let words: Vec<_> = args.command.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let settings = args.flags.over(Choices::load(&profiles::names_of_command(&words))).settings;
    // A container can be shown only what exists. The library reports one that cannot be made.
    let _ = settings.dump_shaders.as_ref().map(fs::create_dir_all);
    let error = if supervise::is_needed(&settings) {
        let supervisor = Supervisor::new(&settings)?;
        match supervisor.wait(&mut command) {
            Ok(status) => return supervisor.judge(&words, status, &settings).map(ExitCode::from),
            Err(error) => error,
        }
    } else {
        command.exec()
    };
    eprintln!("arbvk: cannot run {}: {error}", program.display());
    // The statuses that a shell gives.
    Ok(ExitCode::from(if error.kind() == ErrorKind::NotFound { 127 } else { 126 }))
}

/// Gives `command` this process's variables and flags as variables, with their paths made absolute.
///
/// Profiles are left to each process, which knows its own name.
pub fn pass_on(flags: &Flags, command: &mut Command) -> Result<()> {
    let mut choices = Choices::default();
    choices.read_variables(env::vars_os());
    let choices = flags.over(choices);
    ensure!(choices.mistakes.is_empty(), "{}", choices.mistakes.join("; "));
    command.envs(choices.made().map(|(setting, value, _)| (setting.variable(), value)));
    Ok(())
}

/// Makes arbvk the GL of `command` and its descendants.
pub fn select_arbvk(command: &mut Command) -> Result<()> {
    REQUIREMENTS.iter().try_for_each(Requirement::check)?;
    let directory = Libraries::find()?.directory;
    command.env(DIRECTORY, directory.path());
    // Each process reports a file that it cannot read.
    if let Some(original) = profiles::user_file()
        && let Ok(text) = fs::read(&original)
    {
        let copy = directory.keep_profiles(&original, &text).context("cannot copy the profiles")?;
        command.envs([profiles::naming_copy(&copy, &original)]);
    }

    // libglvnd asks for the library by its soname. Any one of these finds it, and launch scripts overwrite some.
    command.env("LD_PRELOAD", prepend([directory.library()], "LD_PRELOAD"));
    command.env("LD_LIBRARY_PATH", prepend(directory.search_path(), "LD_LIBRARY_PATH"));
    if let Some(audit) = directory.audit() {
        command.env("LD_AUDIT", prepend([audit], "LD_AUDIT")).env(env!("LIBRARY_VARIABLE"), directory.library());
        // Valgrind would report glibc's own tidying at exit, which frees an audit library's records wrongly.
        let options = env::var_os("VALGRIND_OPTS").unwrap_or_default();
        command.env("VALGRIND_OPTS", [OsStr::new("--run-libc-freeres=no"), &options].join(OsStr::new(" ")));
    }
    // AddressSanitizer refuses to start behind a preloaded library, lest that replace `malloc`. Ours replaces nothing.
    command.env("ASAN_OPTIONS", prepend(["verify_asan_link_order=0".into()], "ASAN_OPTIONS"));

    // lavapipe can blend signed fixed point, and says so only when asked.
    command.env("LVP_SNORM_BLEND", env::var_os("LVP_SNORM_BLEND").unwrap_or("true".into()));
    command.env("__GLX_VENDOR_LIBRARY_NAME", "arbvk");
    for (name, _) in env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"__GLX_FORCE_VENDOR_LIBRARY_") {
            command.env_remove(name);
        }
    }
    command.env(EGL_VENDOR_FILES, join([directory.egl_manifest()].into_iter().chain(other_egl_vendors())));
    Ok(())
}

/// The EGL vendors to keep behind arbvk, since NVIDIA's Vulkan driver starts its own through libglvnd.
///
/// Mesa's Vulkan drivers do not, and its vendor is slow to load and offers devices that are not arbvk.
fn other_egl_vendors() -> Vec<PathBuf> {
    let mut manifests: Vec<PathBuf> = match env::var_os(EGL_VENDOR_FILES) {
        Some(files) => env::split_paths(&files).collect(),
        None => {
            let directories = env::var_os(EGL_VENDOR_DIRECTORIES).unwrap_or(SYSTEM_EGL_VENDOR_DIRECTORIES.into());
            env::split_paths(&directories).flat_map(|directory| manifests_in(&directory)).collect()
        }
    };
    manifests.retain(|path| fs::read_to_string(path).is_ok_and(|text| !text.contains("libEGL_mesa")));
    manifests
}

fn manifests_in(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension() == Some("json".as_ref()));
    paths.sort();
    paths
}

/// The list in `variable` with `paths` first. A launcher that runs under another does not repeat them.
fn prepend(paths: impl IntoIterator<Item = PathBuf>, variable: &str) -> OsString {
    let paths = Vec::from_iter(paths);
    let inherited = env::var_os(variable).filter(|value| !value.is_empty());
    let others = inherited.iter().flat_map(env::split_paths).filter(|path| !paths.contains(path));
    join(paths.iter().cloned().chain(others))
}

fn join(paths: impl Iterator<Item = PathBuf>) -> OsString {
    paths.map(PathBuf::into_os_string).collect::<Vec<_>>().join(OsStr::new(":"))
}
