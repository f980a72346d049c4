//! Stacks the layers of settings, and remembers where each value came from.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fmt, io};

use crate::file::{self, Entry, Profile};
use crate::settings::{DECLARATIONS, Declaration, Settings, VARIABLE_PREFIX};
use crate::spelling::nearest;
use crate::user_file;

const BUILT_IN: &str = include_str!("built_in.toml");

/// An unknown variable this like a setting's is taken for a slip. Others belong to scripts and tests.
const LIKELY_SLIP: f64 = 0.7;

/// Where a value came from, weakest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Nothing set it.
    Default,
    /// A profile that comes with arbvk, and the symptom that it treats.
    BuiltIn(String),
    /// A file, and the line in it.
    File(PathBuf, usize),
    /// An environment variable.
    Variable(String),
    /// A flag of the `arbvk` command.
    Flag(String),
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::BuiltIn(symptom) => write!(f, "built in: {symptom}"),
            Self::File(path, line) => write!(f, "{}:{line}", path.display()),
            Self::Variable(name) => f.write_str(name),
            Self::Flag(name) => write!(f, "--{name}"),
        }
    }
}

/// The settings in force for a program.
#[derive(Debug, Default)]
pub struct Choices {
    /// The values.
    pub settings: Settings,
    /// What was left out, each with its place and cause.
    pub mistakes: Vec<String>,
    /// What has been set, in order.
    origins: Vec<(&'static str, Origin)>,
}

impl Choices {
    /// Every layer below the command line, for a program that goes by any of these names or paths.
    pub fn load(program: &[&str]) -> Self {
        let mut choices = Self::built_in(program);
        match user_file::read() {
            Some((path, Ok(source))) => choices.read_file(&path, &source, program),
            Some((path, Err(error))) if error.kind() == io::ErrorKind::InvalidData => {
                choices.mistakes.push(format!("{}: nothing in the file is used; save it as UTF-8", path.display()));
            }
            Some((path, Err(error))) => choices.mistakes.push(format!("{}: {error}", path.display())),
            None => {}
        }
        choices.read_variables(env::vars_os());
        choices
    }

    /// The built-in profiles alone.
    pub fn built_in(program: &[&str]) -> Self {
        let mut choices = Self::default();
        let origin = |profile: &Profile, _| Origin::BuiltIn(profile.symptom.clone());
        choices.read_profiles(Path::new("built_in.toml"), BUILT_IN, program, origin);
        choices
    }

    /// Adds the text of a profile file as a layer. Relative paths in it start from its directory.
    pub fn read_file(&mut self, path: &Path, source: &str, program: &[&str]) {
        self.read_profiles(path, source, program, |_, line| Origin::File(path.into(), line));
    }

    fn read_profiles(
        &mut self,
        path: &Path,
        source: &str,
        program: &[&str],
        origin: impl Fn(&Profile, usize) -> Origin,
    ) {
        let file = file::parse(source);
        let located = |(line, message)| format!("{}: {message}", Origin::File(path.into(), line));
        self.mistakes.extend(file.mistakes.into_iter().map(located));
        for profile in file.profiles.iter().filter(|profile| profile.matches(program)) {
            for Entry { setting, text, line } in &profile.entries {
                self.set(setting, text.as_ref(), path.parent().unwrap_or(path), origin(profile, *line));
            }
        }
    }

    /// Adds an environment as a layer.
    pub fn read_variables(&mut self, variables: impl IntoIterator<Item = (OsString, OsString)>) {
        for (variable, text) in variables {
            let Some(name) = variable.to_str().and_then(|variable| variable.strip_prefix(VARIABLE_PREFIX)) else {
                continue;
            };
            if let Some(setting) = Declaration::find(name).filter(|setting| *setting.variable() == variable) {
                self.set(setting, &text, Path::new(""), Origin::Variable(setting.variable()));
            } else if let Some((near, LIKELY_SLIP..)) = nearest(name, DECLARATIONS.iter().map(|setting| setting.name)) {
                let near = near.to_uppercase();
                self.mistakes
                    .push(format!("{VARIABLE_PREFIX}{name} is not a setting; the nearest is {VARIABLE_PREFIX}{near}"));
            }
        }
    }

    /// Adds the value of a flag.
    pub fn read_flag(&mut self, setting: &Declaration, text: &OsStr) {
        self.set(setting, text, Path::new(""), Origin::Flag(setting.flag()));
    }

    fn set(&mut self, setting: &Declaration, text: &OsStr, base: &Path, origin: Origin) {
        match setting.parse(&mut self.settings, text, base) {
            Ok(()) => self.origins.push((setting.name, origin)),
            Err(message) => self.mistakes.push(format!("{origin}: {message}")),
        }
    }

    /// Where the setting with this name got its value.
    pub fn origin(&self, name: &str) -> &Origin {
        self.origins.iter().rfind(|(set, _)| *set == name).map_or(&Origin::Default, |(_, origin)| origin)
    }

    /// The settings that some layer has set, with their values as text.
    pub fn made(&self) -> impl Iterator<Item = (&'static Declaration, OsString, &Origin)> {
        let is_set = |setting: &&Declaration| *self.origin(setting.name) != Origin::Default;
        DECLARATIONS
            .iter()
            .filter(is_set)
            .map(|setting| (setting, setting.show(&self.settings), self.origin(setting.name)))
    }
}
