//! The settings in force for this process, as each part needs them. The `profiles` crate declares and reads them.

use std::sync::LazyLock;

use profiles::Choices;
pub use profiles::Settings;
use vk_backend::{Disabled, Features};

pub fn get() -> &'static Settings {
    &choices().settings
}

/// The paths that this process goes by.
pub fn program() -> &'static [String] {
    static PROGRAM: LazyLock<Vec<String>> = LazyLock::new(profiles::this_program);
    &PROGRAM
}

pub fn choices() -> &'static Choices {
    static CHOICES: LazyLock<Choices> = LazyLock::new(|| {
        let program: Vec<_> = program().iter().map(String::as_str).collect();
        if is_setuid() { Choices::built_in(&program) } else { Choices::load(&program) }
    });
    &CHOICES
}

/// Settings and the environment name files to write, which must not be written with another user's rights.
pub fn is_setuid() -> bool {
    // SAFETY: `getauxval` has no preconditions.
    unsafe { libc::getauxval(libc::AT_SECURE) != 0 }
}

/// Whether an entry of a list, which may end in `*`, stands for `name`.
pub fn stands_for(pattern: &str, name: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(start) => name.get(..start.len()).is_some_and(|actual| actual.eq_ignore_ascii_case(start)),
        None => name.eq_ignore_ascii_case(pattern),
    }
}

/// Warns about a name in a list that only the library can check.
pub fn report_unknown<'a>(setting: &str, name: &str, what: &str, known: impl IntoIterator<Item = &'a str>) {
    log::warn!("{}: {}", choices().origin(setting), profiles::unknown_name(name, what, known));
}

pub fn device_options() -> vk_backend::Options {
    let settings = get();
    let (named, unknown) = Disabled::from_names(&settings.disable);
    for name in unknown {
        report_unknown("disable", name, "an optional feature or a quirk", Disabled::names().map(|(name, _)| name));
    }
    vk_backend::Options {
        device: settings.device.clone(),
        disabled: if settings.baseline { Disabled { features: Features::all(), ..named } } else { named },
        validation: settings.validate,
        cache_dir: settings.cache_dir.path().filter(|_| !is_setuid()),
        program: program().join(" "),
        ..Default::default()
    }
}
