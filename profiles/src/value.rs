//! The types that settings have. Every layer gives a value as text, so each type has one parser.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

use etcetera::BaseStrategy;

use crate::spelling::unknown_name;

/// What a setting's text looks like, for help and completion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// `true` or `false`.
    Switch,
    /// One of these words.
    Word(&'static [&'static str]),
    /// A whole number from the first to the second.
    Number(u32, u32),
    /// A number from the first to the second, which may have a fraction.
    Decimal(&'static str, &'static str),
    /// Any text.
    Text,
    /// A file or directory.
    Path,
    /// Names, parted by commas or spaces.
    List,
}

pub(crate) trait Value: Sized {
    const FORM: Form;
    /// What a flag means when it is given without a value, if it may be.
    const BARE: Option<&'static str> = None;

    /// Relative paths start from `base`.
    fn parse(text: &OsStr, base: &Path) -> Result<Self, String>;
    /// Text that parses to this value.
    fn show(&self) -> OsString;
}

fn unicode(text: &OsStr) -> Result<&str, String> {
    text.to_str().ok_or_else(|| "the value is not UTF-8".into())
}

/// Finds `text` among `rows` of spellings. A message names only the first of each row.
fn word<T: Copy>(text: &OsStr, rows: &[(T, &[&str])]) -> Result<T, String> {
    let text = unicode(text)?.trim();
    let found = rows.iter().find(|(_, spellings)| spellings.iter().any(|word| word.eq_ignore_ascii_case(text)));
    found.map(|(value, _)| *value).ok_or_else(|| {
        let words: Vec<_> = rows.iter().map(|(_, spellings)| spellings[0]).collect();
        unknown_name(text, &format!("one of {}", words.join(", ")), words)
    })
}

impl Value for bool {
    const FORM: Form = Form::Switch;
    const BARE: Option<&'static str> = Some("true");

    fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
        word(text, &[(true, &["true", "1", "on", "yes"]), (false, &["false", "0", "off", "no", ""])])
    }

    fn show(&self) -> OsString {
        self.to_string().into()
    }
}

/// Declares an enum with the spellings of each value, the usual one first.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, bare: $bare:expr, {
        $($(#[$meaning:meta])* $value:ident = $word:literal $(| $other:literal)*,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$meaning])* $value,)*
        }

        impl Value for $name {
            const FORM: Form = Form::Word(&[$($word),*]);
            const BARE: Option<&'static str> = $bare;

            fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
                word(text, &[$((Self::$value, &[$word $(, $other)*])),*])
            }

            fn show(&self) -> OsString {
                match self { $(Self::$value => $word,)* }.into()
            }
        }
    };
}

words!(
    /// When a frame is shown.
    Vsync, bare: None, {
    /// As the program asks.
    Program = "program" | "",
    /// At the display's next refresh.
    On = "on" | "true" | "1" | "yes",
    /// At once.
    Off = "off" | "false" | "0" | "no",
    /// At the next refresh, or at once if it is late.
    Adaptive = "adaptive" | "-1",
});

words!(
    /// How the two eyes of a stereo window are shown.
    Stereo, bare: None, {
    /// The left eye alone.
    Left = "left" | "",
    /// The left eye's red with the right eye's green and blue.
    Anaglyph = "anaglyph",
    /// Each squeezed into one half of the window.
    SideBySide = "side-by-side" | "side_by_side",
    /// Stereo is not offered.
    Off = "off" | "false" | "0" | "no",
});

words!(
    /// A version of the shading language.
    GlslVersion, bare: None, {
    /// GLSL 1.10.
    V110 = "110" | "1.10" | "1.1" | "",
    /// GLSL 1.20.
    V120 = "120" | "1.20" | "1.2",
    /// GLSL 1.30.
    V130 = "130" | "1.30" | "1.3",
    /// GLSL 1.40.
    V140 = "140" | "1.40" | "1.4",
    /// GLSL 1.50.
    V150 = "150" | "1.50" | "1.5",
    /// GLSL 3.30.
    V330 = "330" | "3.30" | "3.3",
});

words!(
    /// The newest OpenGL that programs are offered.
    MaxGlVersion, bare: None, {
    /// Whichever the device allows.
    Newest = "newest" | "",
    /// OpenGL 2.0.
    V20 = "2.0" | "2",
    /// OpenGL 2.1.
    V21 = "2.1",
    /// OpenGL 3.0.
    V30 = "3.0" | "3",
    /// OpenGL 3.1.
    V31 = "3.1",
    /// OpenGL 3.2.
    V32 = "3.2",
    /// OpenGL 3.3.
    V33 = "3.3",
});

impl MaxGlVersion {
    /// Major and minor, if there is a limit.
    pub fn limit(self) -> Option<[u8; 2]> {
        Some(match self {
            Self::Newest => return None,
            Self::V20 => [2, 0],
            Self::V21 => [2, 1],
            Self::V30 => [3, 0],
            Self::V31 => [3, 1],
            Self::V32 => [3, 2],
            Self::V33 => [3, 3],
        })
    }
}

words!(
    /// How much is printed. Each level includes those before it.
    LogLevel, bare: Some("info"), {
    /// Nothing.
    Off = "off",
    /// What stops arbvk from working.
    Error = "error",
    /// What the user should mend.
    Warn = "warn" | "0" | "false" | "",
    /// GL errors, settings in force and slow paths, once each.
    Info = "info" | "1" | "true" | "on",
    /// Every repeat.
    Debug = "debug" | "trace",
});

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number<const MIN: u32, const MAX: u32>(pub u32);

impl<const MIN: u32, const MAX: u32> Value for Number<MIN, MAX> {
    const FORM: Form = Form::Number(MIN, MAX);

    fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
        let text = unicode(text)?.trim();
        let number = text.parse().ok().filter(|number| (MIN..=MAX).contains(number));
        number.map(Self).ok_or_else(|| format!("`{text}` is not a whole number from {MIN} to {MAX}"))
    }

    fn show(&self) -> OsString {
        self.0.to_string().into()
    }
}

/// A display's gamma correction, in the range and the sense of `xgamma`: above 1 is brighter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gamma {
    thousandths: u16,
}

impl Gamma {
    /// The number that was given.
    pub fn get(self) -> f32 {
        f32::from(self.thousandths) / 1000.0
    }
}

impl Value for Gamma {
    const FORM: Form = Form::Decimal("0.1", "10");

    fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
        let text = unicode(text)?.trim();
        let number = text.parse::<f32>().ok().filter(|number| (0.1..=10.0).contains(number));
        let number = number.ok_or_else(|| format!("`{text}` is not a number from 0.1 to 10"))?;
        Ok(Self { thousandths: (1000.0 * number).round() as u16 })
    }

    fn show(&self) -> OsString {
        self.get().to_string().into()
    }
}

impl Value for String {
    const FORM: Form = Form::Text;

    fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
        unicode(text).map(Self::from)
    }

    fn show(&self) -> OsString {
        self.into()
    }
}

impl Value for Vec<String> {
    const FORM: Form = Form::List;

    fn parse(text: &OsStr, _: &Path) -> Result<Self, String> {
        Ok(unicode(text)?.split(',').flat_map(str::split_whitespace).map(String::from).collect())
    }

    fn show(&self) -> OsString {
        self.join(",").into()
    }
}

/// Made absolute at once, since programs change directory.
impl Value for PathBuf {
    const FORM: Form = Form::Path;

    fn parse(text: &OsStr, base: &Path) -> Result<Self, String> {
        let path = match Path::new(text).strip_prefix("~") {
            Ok(rest) => env::home_dir().ok_or("there is no home directory")?.join(rest),
            Err(_) => base.join(text),
        };
        path::absolute(path).map_err(|error| error.to_string())
    }

    fn show(&self) -> OsString {
        self.into()
    }
}

/// Empty text is `None`, so that a later layer can take back what an earlier one set.
impl<T: Value> Value for Option<T> {
    const FORM: Form = T::FORM;

    fn parse(text: &OsStr, base: &Path) -> Result<Self, String> {
        (!text.is_empty()).then(|| T::parse(text, base)).transpose()
    }

    fn show(&self) -> OsString {
        self.as_ref().map(T::show).unwrap_or_default()
    }
}

/// Where the cache is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CacheDir {
    /// `arbvk` under the XDG cache directory.
    Standard,
    /// The user's choice, or nowhere.
    Chosen(Option<PathBuf>),
}

impl CacheDir {
    const STANDARD: &str = "standard";

    /// The directory, unless there is to be no cache.
    pub fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Standard => Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("arbvk")),
            Self::Chosen(path) => path.clone(),
        }
    }
}

impl Value for CacheDir {
    const FORM: Form = Form::Path;

    fn parse(text: &OsStr, base: &Path) -> Result<Self, String> {
        if text == Self::STANDARD { Ok(Self::Standard) } else { Value::parse(text, base).map(Self::Chosen) }
    }

    fn show(&self) -> OsString {
        if let Self::Chosen(path) = self { path.show() } else { Self::STANDARD.into() }
    }
}
