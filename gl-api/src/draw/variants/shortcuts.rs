//! Finding a variant again without the process's lock, and without hashing a whole key.

use std::hash::Hasher;
use std::sync::{Arc, Weak};

use arrayvec::ArrayVec;
use rustc_hash::{FxHashMap, FxHasher};
use translator::Key;

use super::{Variant, cache, ids};
use crate::objects::Stages;

/// How many variants with the same stages and the same [sketch](Key::sketch) are remembered.
const WAYS: usize = 8;

/// The variants that one owner has asked for. It keeps none of them alive.
#[derive(Default)]
pub struct Shortcuts(FxHashMap<u64, ArrayVec<Weak<Variant>, WAYS>>);

impl Shortcuts {
    pub fn variant(&mut self, stages: &Stages, key: &Key) -> Arc<Variant> {
        let mut hasher = FxHasher::default();
        ids(stages).values().for_each(|&id| hasher.write_u64(id as u64));
        key.sketch(&mut hasher);
        let sketch = hasher.finish();
        let mut alike = self.0.get(&sketch).into_iter().flatten().filter_map(Weak::upgrade);
        match alike.find(|variant| variant.is_for(stages, key)) {
            Some(variant) => cache::touched(variant),
            None => self.learn(sketch, Variant::get(stages, key)),
        }
    }

    #[cold]
    fn learn(&mut self, sketch: u64, variant: Arc<Variant>) -> Arc<Variant> {
        let is_alive = |variant: &mut Weak<Variant>| variant.strong_count() > 0;
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, alike| {
                alike.retain(is_alive);
                !alike.is_empty()
            });
            self.0.reserve(self.0.len());
        }
        let alike = self.0.entry(sketch).or_default();
        alike.retain(is_alive);
        alike.truncate(WAYS - 1);
        alike.insert(0, Arc::downgrade(&variant));
        variant
    }
}
