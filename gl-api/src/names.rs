//! What `gl.xml` calls each enum and command, for messages.

include!(concat!(env!("OUT_DIR"), "/names.rs"));

#[derive(Clone, Copy)]
pub struct Named {
    pub name: &'static str,
    /// The version or the extension that brought it.
    pub origin: &'static str,
}

impl Named {
    fn at(offset: u32) -> Self {
        let (name, origin) =
            TEXT[offset as usize..].lines().next().and_then(|line| line.split_once(' ')).unwrap_or_default();
        Self { name, origin }
    }

    pub fn of_enum(value: u32) -> Option<Self> {
        ENUMS.binary_search_by_key(&value, |(value, _)| *value).ok().map(|index| Self::at(ENUMS[index].1))
    }

    /// The command with a number that [`number_of_command`] gave.
    pub fn of_command(number: usize) -> Self {
        Self::at(COMMANDS[number])
    }

    /// Whether every context of desktop OpenGL has had it, so that its origin goes without saying.
    pub fn is_old(self) -> bool {
        self.origin.starts_with("OpenGL 1") || self.origin.starts_with("OpenGL 2")
    }
}

pub fn number_of_command(name: &str) -> Option<usize> {
    COMMANDS
        .binary_search_by(|&offset| TEXT[offset as usize..].bytes().take_while(|&byte| byte != b' ').cmp(name.bytes()))
        .ok()
}
