//! Expands a pattern such as `glColor{3,4}{f,ub}{,v}` into command names.

/// One command name, and what its suffixes say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variant {
    pub name: String,
    pub count: Option<usize>,
    pub scalar: Option<&'static str>,
    pub by_value: bool,
}

const SCALARS: [(&str, &str); 8] =
    [("b", "i8"), ("s", "i16"), ("i", "i32"), ("ub", "u8"), ("us", "u16"), ("ui", "u32"), ("f", "f32"), ("d", "f64")];

pub fn expand(pattern: &str) -> Vec<Variant> {
    let mut variants = vec![Variant::default()];
    for (index, piece) in pattern.split(['{', '}']).enumerate() {
        let in_braces = index % 2 == 1;
        if in_braces {
            let choices = |variant: Variant| piece.split(',').map(move |choice| variant.choose(choice, piece));
            variants = variants.into_iter().flat_map(choices).collect();
        } else {
            variants.iter_mut().for_each(|variant| variant.name += piece);
        }
    }
    variants
}

/// Whether `name` is among those that `pattern` expands to.
pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('{') else { return pattern == name };
    let (Some(name), Some((choices, rest))) = (name.strip_prefix(start), rest.split_once('}')) else { return false };
    choices.split(',').any(|choice| name.strip_prefix(choice).is_some_and(|name| matches(rest, name)))
}

impl Variant {
    fn choose(&self, choice: &str, group: &str) -> Self {
        let scalar = SCALARS.iter().find(|(suffix, _)| *suffix == choice).map(|(_, scalar)| *scalar);
        Self {
            name: format!("{}{choice}", self.name),
            count: choice.parse().ok().or(self.count),
            scalar: scalar.or(self.scalar),
            by_value: self.by_value || (group == ",v" && choice.is_empty()),
        }
    }
}

#[test]
fn suffixes_set_count_type_and_passing() {
    let variants = expand("glColor{3,4}{f,ub}{,v}EXT");
    let variant = |name: &str, count, scalar, by_value| Variant {
        name: name.into(),
        count: Some(count),
        scalar: Some(scalar),
        by_value,
    };
    assert_eq!(variants.len(), 8);
    assert_eq!(variants[0], variant("glColor3fEXT", 3, "f32", true));
    assert_eq!(variants[7], variant("glColor4ubvEXT", 4, "u8", false));
}
