//! A flag for each setting.

use std::ffi::OsString;
use std::path::Path;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Command, Error, ValueHint};
use profiles::{Choices, DECLARATIONS, Declaration, Form, Settings};

/// The settings given on the command line.
pub struct Flags(Vec<(&'static Declaration, OsString)>);

impl Flags {
    pub fn over(&self, mut choices: Choices) -> Choices {
        self.0.iter().for_each(|(setting, text)| choices.read_flag(setting, text));
        choices
    }
}

fn flag(setting: &'static Declaration) -> Arg {
    let (placeholder, values) = match setting.form {
        Form::Switch => ("SWITCH", String::new()),
        Form::Word(words) => ("WORD", format!(" [{}; default: {}]", words.join(", "), default_of(setting))),
        Form::Number(least, most) => ("N", format!(" [{least} to {most}]")),
        Form::Decimal(least, most) => ("X", format!(" [{least} to {most}]")),
        Form::Text => ("TEXT", String::new()),
        Form::Path => ("PATH", String::new()),
        Form::List => ("NAME,...", String::new()),
    };
    let check = |text: OsString| setting.parse(&mut Settings::default(), &text, Path::new("")).map(|()| text);
    let flag = Arg::new(setting.name)
        .long(&*setting.flag().leak())
        .overrides_with(setting.name)
        .value_name(placeholder)
        .value_parser(OsStringValueParser::new().try_map(check))
        .value_hint(if setting.form == Form::Path { ValueHint::AnyPath } else { ValueHint::Other })
        .help_heading(setting.group)
        .help(format!("{}{values}", setting.description()));
    match setting.bare {
        // Without the equals sign, the program's name would be taken for the value.
        Some(meaning) => flag.num_args(0..=1).require_equals(true).default_missing_value(meaning),
        None => flag,
    }
}

fn default_of(setting: &Declaration) -> String {
    setting.show(&Settings::default()).display().to_string()
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(DECLARATIONS.iter().map(flag)).after_help(
            "Each of these flags is also a key in profiles and a variable: --frame-limit is frame_limit and \
             ARBVK_FRAME_LIMIT. Your profiles are in ~/.config/arbvk/profiles.toml.",
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let given = |setting: &'static Declaration| Some((setting, matches.get_one::<OsString>(setting.name)?.clone()));
        Ok(Self(DECLARATIONS.iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|more| self.0.extend(more.0))
    }
}
