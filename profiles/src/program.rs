//! The names that profiles are matched by.

use std::{env, fs};

/// A program that runs another, which its first argument that is not an option names.
struct Interpreter {
    /// The letters that its file's name starts with: `python` also stands for `python3.11`.
    names: &'static [&'static str],
    /// Options whose value is the next argument.
    with_value: &'static [&'static str],
    /// Options that give the code itself, so that there is no script.
    with_code: &'static [&'static str],
}

const INTERPRETERS: &[Interpreter] = &[
    Interpreter {
        names: &["python", "pypy", "ipython"],
        with_value: &["-W", "-X", "-Q", "--check-hash-based-pycs"],
        with_code: &["-c"],
    },
    Interpreter {
        names: &["java", "javaw"],
        with_value: &[
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--patch-module",
            "--limit-modules",
            "--enable-native-access",
            "--source",
        ],
        with_code: &[],
    },
    Interpreter { names: &["perl"], with_value: &["-I"], with_code: &["-e", "-E"] },
    Interpreter { names: &["ruby"], with_value: &["-I", "-r", "-C", "-E"], with_code: &["-e"] },
    Interpreter { names: &["lua", "luajit"], with_value: &["-l", "-e", "-j"], with_code: &[] },
    Interpreter {
        names: &["node", "nodejs"],
        with_value: &["-r", "--require", "--import"],
        with_code: &["-e", "--eval", "-p"],
    },
    Interpreter { names: &["php"], with_value: &["-c", "-d"], with_code: &["-r"] },
    Interpreter { names: &["tclsh", "wish"], with_value: &["-encoding"], with_code: &[] },
    Interpreter { names: &["guile"], with_value: &["-L", "-e", "-l"], with_code: &["-c"] },
    Interpreter { names: &["julia"], with_value: &["-t", "-p", "-J", "-L"], with_code: &["-e", "-E"] },
    Interpreter {
        names: &["mono", "dotnet"],
        with_value: &["--config", "--runtimeconfig", "--depsfile"],
        with_code: &[],
    },
    Interpreter { names: &["wine", "love", "racket", "ocamlrun", "box"], with_value: &[], with_code: &[] },
];

/// Words that come before the script and are not options, as in `dotnet exec` and `wine start /unix`.
const SUBCOMMANDS: [&str; 4] = ["exec", "start", "/unix", "/wait"];

/// The paths that this process goes by: those of [`names_of_command`], and its executable.
///
/// Under Wine the executable is Wine's loader, which rewrites the command to the Windows path of the `.exe`.
pub fn this_program() -> Vec<String> {
    let arguments: Vec<String> = match fs::read("/proc/self/cmdline") {
        Ok(line) => line.split(|&byte| byte == 0).map(|word| String::from_utf8_lossy(word).into()).collect(),
        // A container may have no `/proc`.
        Err(_) => env::args_os().map(|word| word.to_string_lossy().into()).collect(),
    };
    let executable = env::current_exe().map(|path| path.display().to_string());
    names_of_command(&arguments).into_iter().map(String::from).chain(executable).collect()
}

/// A command's first word and, if that is an interpreter, the script, module, class or jar that it runs.
pub fn names_of_command(command: &[impl AsRef<str>]) -> Vec<&str> {
    let mut words = command.iter().map(AsRef::as_ref);
    let Some(program) = words.next() else { return Vec::new() };
    let name = name_of(program);
    let letters = name.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default();
    let interpreter = INTERPRETERS.iter().find(|interpreter| interpreter.names.contains(&letters));
    [program].into_iter().chain(interpreter.and_then(|interpreter| interpreter.script(words))).collect()
}

impl Interpreter {
    fn script<'a>(&self, mut arguments: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        loop {
            match arguments.next()? {
                word if self.with_code.contains(&word) => return None,
                word if self.with_value.contains(&word) => _ = arguments.next(),
                // Java reads more options from `@file`.
                word if word.starts_with(['-', '@']) || SUBCOMMANDS.contains(&word) => {}
                word => return Some(word.trim_end_matches('/')).filter(|script| !script.is_empty()),
            }
        }
    }
}

/// The last part of a Unix or Windows path, in lower case.
pub(crate) fn name_of(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).trim().to_lowercase()
}
