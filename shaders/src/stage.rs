//! The programmable stages, the halves of a pipeline that they lie in, and arrays with an element for each.

use std::fmt;
use std::ops::{Deref, Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A programmable stage. They are ordered as the pipeline runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each primitive, and emits others in its place.
    Geometry,
    /// Runs for each fragment.
    Fragment,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; Self::COUNT] = [Self::Vertex, Self::Geometry, Self::Fragment];
    /// The number of stages.
    pub const COUNT: usize = 3;

    /// Its name in messages and in the names of files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Geometry => "geometry",
            Self::Fragment => "fragment",
        }
    }

    /// Whether it works on vertices and primitives.
    pub const fn precedes_rasterization(self) -> bool {
        (self as usize) < Self::Fragment as usize
    }

    /// The half of a pipeline that it lies in.
    #[inline]
    pub const fn half(self) -> Half {
        if self.precedes_rasterization() { Half::BeforeRasterization } else { Half::Fragment }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The stages on one side of the rasterizer. They share their blocks of records, and Vulkan compiles them together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Half {
    /// The vertex and the geometry stage.
    BeforeRasterization,
    /// The fragment stage.
    Fragment,
}

impl Half {
    /// Both halves, in order.
    pub const ALL: [Self; Self::COUNT] = [Self::BeforeRasterization, Self::Fragment];
    /// The number of halves.
    pub const COUNT: usize = 2;

    /// The stage that it has in every pipeline.
    pub const fn first_stage(self) -> Stage {
        match self {
            Self::BeforeRasterization => Stage::Vertex,
            Self::Fragment => Stage::Fragment,
        }
    }
}

macro_rules! array_for_each {
    ($name:ident, $key:ident) => {
        #[doc = concat!("A `T` for each [`", stringify!($key), "`], which indexes it.")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[repr(transparent)]
        pub struct $name<T>([T; $key::COUNT]);

        impl<T> $name<T> {
            /// Calls `make` for each index, in order.
            #[inline]
            pub fn from_fn(make: impl FnMut($key) -> T) -> Self {
                Self($key::ALL.map(make))
            }

            /// Calls `change` on each element, in order.
            #[inline]
            pub fn map<U>(self, change: impl FnMut(T) -> U) -> $name<U> {
                $name(self.0.map(change))
            }

            /// A reference to each element.
            #[inline]
            pub fn each_ref(&self) -> $name<&T> {
                $name(self.0.each_ref())
            }

            /// Each index with its element, in order.
            #[inline]
            pub fn iter(&self) -> impl DoubleEndedIterator<Item = ($key, &T)> {
                $key::ALL.into_iter().zip(&self.0)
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

        impl<T, const N: usize> $name<[T; N]> {
            /// All the arrays, one after another.
            #[inline]
            pub fn as_flattened(&self) -> &[T] {
                self.0.as_flattened()
            }
        }

        impl<T: Deref> $name<Option<T>> {
            /// What each element that is present points to.
            #[inline]
            pub fn as_deref(&self) -> $name<Option<&T::Target>> {
                self.each_ref().map(Option::as_deref)
            }
        }

        /// Elements that are not named get the default.
        impl<T: Default, const N: usize> From<[($key, T); N]> for $name<T> {
            #[inline]
            fn from(named: [($key, T); N]) -> Self {
                let mut all = Self::default();
                named.into_iter().for_each(|(index, value)| all[index] = value);
                all
            }
        }

        impl<T> IntoIterator for $name<T> {
            type Item = ($key, T);
            type IntoIter =
                std::iter::Zip<std::array::IntoIter<$key, { $key::COUNT }>, std::array::IntoIter<T, { $key::COUNT }>>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                $key::ALL.into_iter().zip(self.0)
            }
        }

        impl<T> Index<$key> for $name<T> {
            type Output = T;

            #[inline]
            fn index(&self, index: $key) -> &T {
                &self.0[index as usize]
            }
        }

        impl<T> IndexMut<$key> for $name<T> {
            #[inline]
            fn index_mut(&mut self, index: $key) -> &mut T {
                &mut self.0[index as usize]
            }
        }
    };
}

array_for_each!(PerStage, Stage);
array_for_each!(PerHalf, Half);

/// The element of the half that a stage lies in.
impl<T> Index<Stage> for PerHalf<T> {
    type Output = T;

    #[inline]
    fn index(&self, stage: Stage) -> &T {
        &self[stage.half()]
    }
}
