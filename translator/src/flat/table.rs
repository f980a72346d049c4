//! Tables: runs of values that must lie together in a record.

use smallvec::SmallVec;

use crate::interface::{BlockKind, Value};

/// Values that lie one after another, so that a shader can index them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Table(SmallVec<[Value; 1]>);

impl Table {
    pub fn values(&self) -> &[Value] {
        &self.0
    }

    pub fn values_mut(&mut self) -> &mut [Value] {
        &mut self.0
    }

    /// The size in `vec4`s.
    pub fn size(&self) -> u32 {
        self.0.iter().map(|value| value.size()).sum()
    }

    /// Appends `value`, joining it to what precedes it where one copy can then fill both.
    pub fn push(&mut self, value: Value) {
        use Value::{Buffer, Env, Local, MatrixColumn, Uniforms};
        match (self.0.as_mut_slice(), value) {
            ([.., Uniforms { start, len }], Uniforms { start: next, len: more })
            | ([.., Env { start, len }], Env { start: next, len: more })
            | ([.., Local { start, len }], Local { start: next, len: more })
                if *start + *len == next =>
            {
                *len += more;
            }
            ([.., Buffer { block, start, len }], Buffer { block: other, start: next, len: more })
                if (*block, *start + *len) == (other, next) =>
            {
                *len += more;
            }
            (values, MatrixColumn(name, form, 3))
                if values.ends_with(&[0, 1, 2].map(|i| MatrixColumn(name, form, i))) =>
            {
                self.0.truncate(self.0.len() - 3);
                self.0.push(Value::Matrix(name, form));
            }
            _ => self.0.push(value),
        }
    }
}

impl FromIterator<Value> for Table {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut table = Self::default();
        values.into_iter().for_each(|value| table.push(value));
        table
    }
}

/// The block that a table of these values belongs in.
pub fn block_kind(values: &[Value]) -> BlockKind {
    /// Up to four matrices are cheap enough to copy along with every small change.
    const SMALL: u32 = 16;
    let is_parameter = |value: &Value| {
        matches!(value, Value::Uniforms { .. } | Value::Buffer { .. } | Value::Env { .. } | Value::Local { .. })
    };
    match values {
        _ if values.iter().any(is_parameter) => match values.iter().map(|value| value.size()).sum::<u32>() {
            ..=SMALL => BlockKind::Uniforms,
            _ => BlockKind::Arrays,
        },
        [Value::EnvColor(_)] => BlockKind::Uniforms,
        [Value::Matrix(..) | Value::MatrixColumn(..) | Value::NormalMatrix | Value::NormalScale, ..]
        | [Value::Current(_) | Value::Saturated(_)] => BlockKind::Transform,
        _ => BlockKind::State,
    }
}
