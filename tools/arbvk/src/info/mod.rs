//! `arbvk info`: the installation, the devices, and what the chosen one does natively.

mod features;
pub mod probe;

use std::fmt::Write as _;
use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use profiles::{Choices, Settings};
use vk_backend::{Device, DeviceInfo, DeviceKind, Disabled, Features, Options, Quirk};

use crate::flags::Flags;
use crate::installation::{Libraries, REQUIREMENTS, X11};

/// Describes the installation and the Vulkan devices, and names each problem with its remedy. Fails if there is one.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    flags: Flags,
}

#[derive(Default)]
struct Report {
    text: String,
    problems: Vec<String>,
}

impl Report {
    fn heading(&mut self, heading: &str) {
        let _ = writeln!(self.text, "\n{heading}");
    }

    fn row(&mut self, name: &str, value: impl std::fmt::Display) {
        let _ = writeln!(self.text, "  {name:<24} {value}");
    }

    fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.inspect_err(|error| self.problems.push(format!("{error:#}"))).ok()
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Choices { settings, mistakes, .. } = args.flags.over(Choices::load(&[]));
    let mut report = Report::default();
    installation(&mut report, &settings);
    devices(&mut report, &settings);
    if report.problems.is_empty()
        && mistakes.is_empty()
        && let Some(strings) = report.check(probe::ask(&args.flags))
    {
        report.heading("What programs get");
        strings.lines().filter_map(|line| line.split_once('\t')).for_each(|(name, value)| report.row(name, value));
    }
    let problems = [report.problems, mistakes].concat();
    let verdict = if problems.is_empty() {
        "No problems found.".into()
    } else {
        format!("Problems\n  {}", problems.join("\n  "))
    };
    writeln!(stdout(), "arbvk {}\n{}\n{verdict}", env!("CARGO_PKG_VERSION"), report.text)?;
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn installation(report: &mut Report, settings: &Settings) {
    report.heading("Installation");
    if let Some(Libraries { native, i686, .. }) = report.check(Libraries::find()) {
        report.row("Library", native.display());
        if cfg!(target_arch = "x86_64") {
            let none = "none, so 32-bit programs are stopped when they start GL".into();
            report.row("32-bit library", i686.map_or(none, |path| path.display().to_string()));
        }
    }
    let has_x11 = std::env::var_os("DISPLAY").is_some();
    for requirement in REQUIREMENTS.iter().chain(has_x11.then_some(&X11)) {
        let found = report.check(requirement.check()).is_some();
        report.row(requirement.what, if found { "found" } else { "missing" });
    }
    if let Some(path) = profiles::user_file() {
        report.row("Profiles", format_args!("{}{}", path.display(), if path.exists() { "" } else { " (absent)" }));
    }
    report.row("Cache", settings.cache_dir.path().map_or("off".into(), |path| path.display().to_string()));
}

fn devices(report: &mut Report, settings: &Settings) {
    let Some(list) = report.check(Device::list().map_err(Into::into)) else { return };
    let options = Options { device: settings.device.clone(), ..Options::default() };
    let device = report.check(Device::new(&options).map_err(Into::into));
    let chosen = device.as_ref().and_then(|device| list.iter().position(|info| *info == device.capabilities().info));

    report.heading("Vulkan devices");
    for (index, info) in list.iter().enumerate() {
        report.row(&format!("{index}{}", if chosen == Some(index) { " (chosen)" } else { "" }), describe(info));
    }
    if list.iter().all(|info| info.kind == DeviceKind::Software) {
        report.row("", "There is no GPU here. If this machine has one, install its Vulkan driver.");
    }

    let Some(device) = device else { return };
    let (disabled, unknown) = Disabled::from_names(&settings.disable);
    for name in unknown {
        let known = Disabled::names().map(|(name, _)| name);
        report.check::<()>(Err(anyhow!(
            "disable: {}",
            profiles::unknown_name(name, "an optional feature or a quirk", known)
        )));
    }
    let quirks = device.capabilities().quirks;
    report.heading("Optional features");
    for (name, feature) in Features::all().iter_names() {
        let state = match features::without(feature) {
            instead if quirks.withheld().contains(feature) => format!("withheld by a quirk: {instead}"),
            instead if !device.capabilities().has(feature) => format!("absent: {instead}"),
            instead if settings.baseline || disabled.features.contains(feature) => format!("turned off: {instead}"),
            _ => "native".into(),
        };
        report.row(&name.to_lowercase(), state);
    }

    report.heading("Driver quirks");
    for Quirk { flag, symptom, remedy, source, .. } in Quirk::ALL.iter().filter(|quirk| quirks.contains(quirk.flag)) {
        flag.iter_names().for_each(|(name, _)| report.row(&name.to_lowercase(), symptom));
        report.row("", if disabled.quirks.contains(*flag) { "The remedy is turned off." } else { remedy });
        report.row("", format_args!("Source: {source}"));
    }
    if quirks.is_empty() {
        report.row("", "none");
    }
}

fn describe(DeviceInfo { name, kind, api_version: [major, minor, patch], memory_size, .. }: &DeviceInfo) -> String {
    let kind = match kind {
        DeviceKind::Discrete => "discrete GPU",
        DeviceKind::Integrated => "integrated GPU",
        DeviceKind::Other => "other GPU",
        DeviceKind::Software => "software",
    };
    format!("{name}: {kind}, Vulkan {major}.{minor}.{patch}, {} MiB", memory_size >> 20)
}
