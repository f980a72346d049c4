//! Profile files, layers and mistakes, and the page that describes them.

use std::ffi::OsString;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use arbvk_profiles::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const VERSION_1: &str = include_str!("files/version-1.toml");

fn read(source: &str, program: &str) -> Choices {
    let mut choices = Choices::built_in(&[program]);
    choices.read_file(Path::new("/conf/p.toml"), source, &[program]);
    choices
}

fn variables<const N: usize>(pairs: [(&str, &str); N]) -> [(OsString, OsString); N] {
    pairs.map(|(name, value)| (name.into(), value.into()))
}

#[test]
fn a_file_of_version_1_keeps_its_meaning() {
    let game = read(VERSION_1, r"C:\Old Games\GAME.EXE");
    assert_eq!(game.mistakes, [""; 0]);
    let made: Vec<_> = game.made().map(|(setting, value, _)| format!("{}={}", setting.name, value.display())).collect();
    assert_eq!(
        made.join("|"),
        "gl_vendor=NVIDIA Corporation|gl_renderer=GeForce4 Ti 4200/AGP/SSE2|gl_version=1.5.3|\
         hide_extensions=GL_ARB_vertex_buffer_object,GL_NV_*|extension_max_year=2003|extension_max_length=2048|\
         strict=true|glsl_version=120|clamp_to_edge=true|alias_attributes=true|always_depth_buffer=true|vsync=off|\
         frame_limit=144|anisotropy=8|samples=4|device=software|baseline=true|disable=wide_lines|validate=true|\
         cache_dir=/var/cache/games|log=debug|log_file=/tmp/game.log|hud=true|dump_shaders=/conf/dumps|\
         replace_shaders=/opt/mods|frames=100|screenshot=/tmp/game.png|fail_on_error=true"
    );
    let editor = Settings { vsync: Vsync::Adaptive, cache_dir: CacheDir::Chosen(None), ..Settings::default() };
    assert_eq!(read(VERSION_1, "/usr/bin/editor").settings, editor);
}

#[test]
fn a_file_reads_the_same_as_people_save_it() {
    let spellings = [
        VERSION_1.replace("version = 1\n", ""),
        VERSION_1.replace('\n', "\r\n"),
        format!("\u{feff}{VERSION_1}"),
        VERSION_1.replace("[[profile]]", "[[Profile]]").replace("programs", "PROGRAMS").replace("vsync", "VSync"),
        VERSION_1.replace("frame_limit", "frame-limit").replace("\"off\"", "false").replace("= 120", "= 1.20"),
    ];
    for source in spellings {
        let choices = read(&source, "game.x86");
        assert_eq!((choices.settings, choices.mistakes), (read(VERSION_1, "game.x86").settings, vec![]));
    }
}

#[test]
fn an_interpreter_also_goes_by_its_script() {
    let scripts = [
        ("python x.py y.py", Some("x.py")),
        ("/usr/bin/python3.11 -u -W ignore -X dev ./x.py", Some("./x.py")),
        ("pypy3 -m game.main", Some("game.main")),
        ("python3 -c pass x.py", None),
        ("java -Xmx1g -cp lib.jar @options -jar x.jar", Some("x.jar")),
        ("java --add-opens a/b=c org.game.Main", Some("org.game.Main")),
        ("wine64 x.exe", Some("x.exe")),
        ("wine-stable start /unix x.exe", Some("x.exe")),
        ("dotnet exec x.dll", Some("x.dll")),
        ("luajit-2.1 -l lib x.lua", Some("x.lua")),
        ("perl5.36 -w -I lib x.pl", Some("x.pl")),
        ("love game/", Some("game")),
        ("python", None),
        ("pythonic-editor x.py", None),
        ("viewer viewperf", None),
    ];
    for (command, script) in scripts {
        let words: Vec<_> = command.split(' ').collect();
        assert_eq!(names_of_command(&words), Vec::from_iter([words[0]].into_iter().chain(script)), "{command}");
    }
}

#[test]
fn each_layer_overrides_the_one_before_and_is_named() {
    let vsync = |choices: &Choices| (choices.settings.vsync, choices.origin("vsync").to_string());
    assert_eq!(vsync(&read("", "other")), (Vsync::Program, "default".into()));
    assert!(matches!(vsync(&read("", "viewperf")), (Vsync::Off, origin) if origin.starts_with("built in: it is")));
    let mut choices = read("\nvsync = 'on'", "viewperf");
    assert_eq!(vsync(&choices), (Vsync::On, "/conf/p.toml:2".into()));
    choices.read_variables(variables([("ARBVK_VSYNC", "adaptive")]));
    assert_eq!(vsync(&choices), (Vsync::Adaptive, "ARBVK_VSYNC".into()));
    choices.read_flag(Declaration::find("vsync").unwrap(), "program".as_ref());
    assert_eq!(vsync(&choices), (Vsync::Program, "--vsync".into()));
}

#[test]
fn a_mistake_gets_its_line_and_the_nearest_name_and_costs_only_that_line() {
    let source = "vsinc = 'on'\nhud = true\n[[profile]]\nprograms = 'other'\nvsync = 'adaptiv'\nsamples = 99\n\
        max_year = 2003\ngl_vendor = ['a']\n[[profile]]\nprogram = 'game'\nstrict = true\n[game]\nhud = false";
    let choices = read(source, "game");
    assert_eq!(choices.settings, Settings { hud: true, ..Settings::default() });
    assert_eq!(
        choices.mistakes,
        [
            "/conf/p.toml:1: `vsinc` is not a setting; the nearest is `vsync`",
            "/conf/p.toml:5: vsync: `adaptiv` is not one of program, on, off, adaptive; the nearest is `adaptive`",
            "/conf/p.toml:6: samples: `99` is not a whole number from 1 to 16",
            "/conf/p.toml:7: `max_year` is not a setting; the nearest is `extension_max_year`",
            "/conf/p.toml:8: gl_vendor: the value cannot be this array",
            "/conf/p.toml:9: this profile is not used: it needs `programs = [\"NAME\"]`",
            "/conf/p.toml:10: `program` is not a setting; the nearest is `programs`",
            "/conf/p.toml:12: `[game]` is not used: write `[[profile]]`, then `programs = [\"NAME\"]`",
        ]
    );
}

#[test]
fn a_file_that_is_not_toml_or_is_of_a_later_version_is_left_out() {
    for (source, cause) in [
        ("hud = true\nvsync = off", "quoted"),
        ("hud = true\nvsync\u{a0}= 1", r"vsync\u{a0}="),
        ("hud = true\nversion = 2", "reads version 1"),
    ] {
        let Choices { settings, mistakes, .. } = read(source, "game");
        assert_eq!((settings, mistakes.len()), (Settings::default(), 1));
        assert!(mistakes[0].starts_with("/conf/p.toml:2: ") && mistakes[0].contains(cause), "{mistakes:?}");
    }
}

#[test]
fn a_mistyped_variable_is_reported_and_a_strangers_is_not() {
    let mut choices = Choices::default();
    choices.read_variables(variables([("ARBVK_STRIKT", "1"), ("ARBVK_HUD", "ture"), ("ARBVK_TEST_BODY", "1")]));
    assert_eq!(
        choices.mistakes,
        [
            "ARBVK_STRIKT is not a setting; the nearest is ARBVK_STRICT",
            "ARBVK_HUD: `ture` is not one of true, false; the nearest is `true`"
        ]
    );
}

#[test]
fn every_value_survives_being_passed_on_as_a_variable() {
    for settings in [Settings::default(), read(VERSION_1, "game.x86").settings, read(VERSION_1, "editor").settings] {
        let mut choices = read(VERSION_1, "game.x86");
        choices.read_variables(DECLARATIONS.iter().map(|setting| (setting.variable().into(), setting.show(&settings))));
        assert_eq!((choices.settings, choices.mistakes), (settings, vec![]));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damage_to_a_file_is_reported_at_a_line_in_it(at in 0..VERSION_1.len(), cut in 0..20usize, text in r#"[\[\]"'=.\na1é]{0,4}"#) {
        let source = [&VERSION_1[..at], &text, &VERSION_1[(at + cut).min(VERSION_1.len())..]].concat();
        for mistake in read(&source, "game.x86").mistakes {
            let line: usize = mistake.split(':').nth(1).unwrap().parse().unwrap();
            prop_assert!((1..=source.split('\n').count()).contains(&line), "{mistake}");
        }
    }
}

fn settings_tables() -> String {
    let mut tables = String::new();
    for group in DECLARATIONS.chunk_by(|a, b| a.group == b.group) {
        writeln!(tables, "\n### {}\n\n| Setting | Value | Default | Effect |\n|---|---|---|---|", group[0].group)
            .unwrap();
        for setting in group {
            let form = match setting.form {
                Form::Word(words) => format!("`{}`", words.join("`, `")),
                Form::Number(least, most) => format!("{least} to {most}"),
                Form::Decimal(least, most) => format!("{least} to {most}"),
                other => format!("{other:?}").to_lowercase(),
            };
            let default = setting.show(&Settings::default());
            let default = if default.is_empty() { "none".into() } else { format!("`{}`", default.display()) };
            writeln!(tables, "| `{}` | {form} | {default} | {} |", setting.name, setting.description()).unwrap();
        }
    }
    tables
}

fn built_in_table() -> String {
    let mut table = String::from("\n| Programs | Symptom | Settings |\n|---|---|---|\n");
    let lists = include_str!("../src/built_in.toml").lines().filter_map(|line| line.strip_prefix("programs = "));
    for programs in lists.map(|list| list.split('"').skip(1).step_by(2).collect::<Vec<_>>()) {
        let choices = Choices::built_in(&programs[..1]);
        assert_eq!(choices.mistakes, [""; 0]);
        let Some((.., Origin::BuiltIn(symptom))) = choices.made().next() else { panic!("{programs:?} get nothing") };
        assert!(!symptom.is_empty(), "{programs:?} have no symptom");
        let made: Vec<_> =
            choices.made().map(|(setting, value, _)| format!("`{} = {value:?}`", setting.name)).collect();
        writeln!(table, "| `{}` | {symptom} | {} |", programs.join("`, `"), made.join(", ")).unwrap();
    }
    table
}

/// `UPDATE_DOCS=1 cargo test -p arbvk-profiles` writes the page's tables again.
#[test]
fn the_docs_are_not_stale() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/profiles.md");
    let page = fs::read_to_string(&path).unwrap();
    let mut fresh = page.clone();
    for (source, table) in [("settings.rs", settings_tables()), ("built_in.toml", built_in_table())] {
        let (_, rest) = fresh.split_once(&format!("<!-- From profiles/src/{source} -->\n")).unwrap();
        let start = fresh.len() - rest.len();
        fresh.replace_range(start..start + rest.find("\n<!-- End -->").unwrap(), &table);
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, fresh).unwrap();
    }
    assert!(page == fresh, "docs/profiles.md is stale: run `UPDATE_DOCS=1 cargo test -p arbvk-profiles`");
}
