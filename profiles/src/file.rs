//! The format of profile files: settings for every program, then `[[profile]]` tables for the programs that they name.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::program::name_of;
use crate::settings::{DECLARATIONS, Declaration, Settings};
use crate::spelling::unknown_name;
use crate::value::Form;

/// The newest version of the format. A file without a `version` is of version 1.
const VERSION: &str = "1";

const TOP_KEYS: [&str; 2] = ["version", "profile"];
const PROFILE_KEYS: [&str; 2] = ["programs", "symptom"];

#[derive(Default)]
pub struct File {
    /// The settings for every program come first.
    pub profiles: Vec<Profile>,
    /// Lines, and what is wrong on them.
    pub mistakes: Vec<(usize, String)>,
}

#[derive(Default)]
pub struct Profile {
    /// `None` for every program.
    programs: Option<Vec<String>>,
    pub symptom: String,
    pub entries: Vec<Entry>,
}

/// A setting, with text that is known to parse.
pub struct Entry {
    pub setting: &'static Declaration,
    pub text: String,
    pub line: usize,
}

impl Profile {
    pub fn matches(&self, paths: &[&str]) -> bool {
        self.programs.as_ref().is_none_or(|names| paths.iter().any(|path| names.contains(&name_of(path))))
    }
}

/// A mistake costs only its own line, unless it leaves in doubt what the other lines mean.
pub fn parse(source: &str) -> File {
    let line_ends = source.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut reader = Reader { line_ends, file: File::default() };
    match DeTable::parse(source) {
        Ok(top) => reader.top(top.get_ref()),
        Err(error) => {
            let offset = error.span().map_or(0, |span| span.start);
            // With escapes, since the cause may be a character that cannot be seen.
            let line = source.split('\n').nth(reader.line(offset) - 1).unwrap_or_default();
            let shown: String = line.chars().take(80).collect();
            reader.mistake(offset, format!("{} in {shown:?}; nothing in the file is used", error.message()));
        }
    }
    reader.file.mistakes.sort();
    reader.file
}

type Item<'a> = Spanned<DeValue<'a>>;

struct Reader {
    line_ends: Vec<usize>,
    file: File,
}

impl Reader {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn mistake(&mut self, offset: usize, message: String) {
        self.file.mistakes.push((self.line(offset), message));
    }

    fn top(&mut self, table: &DeTable) {
        if let Some(version) = get(table, "version").filter(|version| scalar(version).as_deref() != Some(VERSION)) {
            let message = format!(
                "this arbvk reads version {VERSION} of the format, so nothing in the file is used \
                 (`gl_version` sets the GL version string)"
            );
            return self.mistake(version.span().start, message);
        }
        let entries = self.entries(table, &TOP_KEYS);
        self.file.profiles.push(Profile { entries, ..Profile::default() });
        for item in get(table, "profile").map_or(&[][..], one_or_many) {
            match item.get_ref().as_table() {
                Some(table) => self.profile(table, item.span().start),
                None => self.mistake(item.span().start, "a profile is a table that starts with `[[profile]]`".into()),
            }
        }
    }

    fn profile(&mut self, table: &DeTable, offset: usize) {
        let entries = self.entries(table, &PROFILE_KEYS);
        let name = |item: &Item| item.get_ref().as_str().map(name_of);
        let programs = get(table, "programs").and_then(|names| one_or_many(names).iter().map(name).collect());
        if programs.is_none() {
            return self.mistake(offset, "this profile is not used: it needs `programs = [\"NAME\"]`".into());
        }
        let symptom = get(table, "symptom").and_then(scalar).unwrap_or_default();
        self.file.profiles.push(Profile { programs, symptom, entries });
    }

    /// The settings in a table, which may also hold `other_keys`.
    fn entries(&mut self, table: &DeTable, other_keys: &[&str]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (key, item) in table {
            let (name, offset) = (key.get_ref(), key.span().start);
            if other_keys.iter().any(|other| other.eq_ignore_ascii_case(name)) {
                continue;
            }
            match read_setting(name, item, other_keys) {
                Ok((setting, text)) => entries.push(Entry { setting, text, line: self.line(offset) }),
                Err(message) => self.mistake(offset, message),
            }
        }
        entries.sort_by_key(|entry| entry.line);
        entries
    }
}

fn read_setting(name: &str, item: &Item, other_keys: &[&str]) -> Result<(&'static Declaration, String), String> {
    let Some(setting) = Declaration::find(name) else {
        if item.get_ref().is_table() {
            return Err(format!("`[{name}]` is not used: write `[[profile]]`, then `programs = [\"NAME\"]`"));
        }
        let names = DECLARATIONS.iter().map(|setting| setting.name);
        return Err(unknown_name(name, "a setting", names.chain(other_keys.iter().copied())));
    };
    let items = if setting.form == Form::List { one_or_many(item) } else { std::slice::from_ref(item) };
    let texts: Option<Vec<_>> = items.iter().map(scalar).collect();
    let text =
        texts.ok_or_else(|| format!("{name}: the value cannot be this {}", item.get_ref().type_str()))?.join(",");
    let checked = setting.parse(&mut Settings::default(), text.as_ref(), Path::new("/"));
    checked.map(|()| (setting, text)).map_err(|message| format!("{name}: {message}"))
}

fn get<'a>(table: &'a DeTable, key: &str) -> Option<&'a Item<'a>> {
    table.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key)).map(|(_, item)| item)
}

fn one_or_many<'a>(item: &'a Item) -> &'a [Item<'a>] {
    item.get_ref().as_array().map_or(std::slice::from_ref(item), |array| array)
}

/// A single value, as the environment would give it.
fn scalar(item: &Item) -> Option<String> {
    match item.get_ref() {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Boolean(switch) => Some(switch.to_string()),
        DeValue::Integer(number) => Some(i128::from_str_radix(number.as_str(), number.radix()).ok()?.to_string()),
        DeValue::Float(number) => Some(number.as_str().into()),
        _ => None,
    }
}
