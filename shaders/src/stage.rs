//! The programmable stages, and arrays with an element for each.

use std::fmt;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A programmable stage. They are ordered as the pipeline runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each fragment.
    Fragment,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; Self::COUNT] = [Self::Vertex, Self::Fragment];
    /// The number of stages.
    pub const COUNT: usize = 2;

    /// Its name in messages and in the names of files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        }
    }

    /// Whether it works on vertices and primitives.
    pub const fn precedes_rasterization(self) -> bool {
        (self as usize) < Self::Fragment as usize
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A `T` for each [`Stage`], which indexes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(transparent)]
pub struct PerStage<T>([T; Stage::COUNT]);

impl<T> PerStage<T> {
    /// Calls `make` for each stage, in order.
    #[inline]
    pub fn from_fn(make: impl FnMut(Stage) -> T) -> Self {
        Self(Stage::ALL.map(make))
    }

    /// Calls `change` on each element, in order.
    #[inline]
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> PerStage<U> {
        PerStage(self.0.map(change))
    }

    /// A reference to each element.
    #[inline]
    pub fn each_ref(&self) -> PerStage<&T> {
        PerStage(self.0.each_ref())
    }

    /// Each stage with its element, in order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Stage, &T)> {
        Stage::ALL.into_iter().zip(&self.0)
    }

    /// The elements, in order.
    #[inline]
    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    /// The elements, in order.
    #[inline]
    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }
}

impl<T, const N: usize> PerStage<[T; N]> {
    /// All the stages' arrays, one after another.
    #[inline]
    pub fn as_flattened(&self) -> &[T] {
        self.0.as_flattened()
    }
}

impl<T: Deref> PerStage<Option<T>> {
    /// What each element that is present points to.
    #[inline]
    pub fn as_deref(&self) -> PerStage<Option<&T::Target>> {
        self.each_ref().map(Option::as_deref)
    }
}

/// Stages that are not named get the default.
impl<T: Default, const N: usize> From<[(Stage, T); N]> for PerStage<T> {
    #[inline]
    fn from(named: [(Stage, T); N]) -> Self {
        let mut all = Self::default();
        named.into_iter().for_each(|(stage, value)| all[stage] = value);
        all
    }
}

impl<T> IntoIterator for PerStage<T> {
    type Item = (Stage, T);
    type IntoIter =
        std::iter::Zip<std::array::IntoIter<Stage, { Stage::COUNT }>, std::array::IntoIter<T, { Stage::COUNT }>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        Stage::ALL.into_iter().zip(self.0)
    }
}

impl<T> Index<Stage> for PerStage<T> {
    type Output = T;

    #[inline]
    fn index(&self, stage: Stage) -> &T {
        &self.0[stage as usize]
    }
}

impl<T> IndexMut<Stage> for PerStage<T> {
    #[inline]
    fn index_mut(&mut self, stage: Stage) -> &mut T {
        &mut self.0[stage as usize]
    }
}
