//! The one table of differences between drivers, and what arbvk does about each.
//!
//! A GPU that follows the Vulkan specification needs none of them. Code asks for a quirk by name, never for a driver.

use ash::vk;

use crate::features::Features;

/// What the table may know about a driver.
#[derive(Clone, Debug)]
pub(crate) struct Driver {
    /// For messages.
    pub name: String,
    /// Zero if it does not say.
    pub id: vk::DriverId,
    pub version: u32,
    pub is_software: bool,
}

impl Driver {
    fn is_software(&self) -> bool {
        self.is_software
    }

    fn is_lavapipe(&self) -> bool {
        self.is_software && self.id == vk::DriverId::MESA_LLVMPIPE
    }

    fn is_lavapipe_22(&self) -> bool {
        self.is_lavapipe() && vk::api_version_major(self.version) < 23
    }

    fn is_swiftshader(&self) -> bool {
        self.id == vk::DriverId::GOOGLE_SWIFTSHADER
    }
}

/// One row of the table.
pub struct Quirk {
    /// Its bit.
    pub flag: Quirks,
    /// What the driver does.
    pub symptom: &'static str,
    /// What arbvk does about it.
    pub remedy: &'static str,
    /// How that is known.
    pub source: &'static str,
    applies: fn(&Driver) -> bool,
    /// Features that are better done without.
    withheld: Features,
}

macro_rules! quirks {
    ($($name:ident {
        on: $applies:expr,
        symptom: $symptom:literal,
        remedy: $remedy:literal,
        source: $source:literal,
        $(withholds: $withheld:ident,)?
    })*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name,)* }

        bitflags::bitflags! {
            /// Ways in which a driver is wrong or slow.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Quirks: u32 {
                $(#[doc = $symptom] const $name = 1 << Bit::$name as u32;)*
            }
        }

        impl Quirk {
            /// Every row.
            pub const ALL: &[Self] = &[$(Self {
                flag: Quirks::$name,
                symptom: $symptom,
                remedy: $remedy,
                source: $source,
                applies: $applies,
                withheld: Features::empty()$(.union(Features::$withheld))?,
            },)*];
        }
    };
}

quirks! {
    SLOW_BUFFER_BINDING {
        on: Driver::is_software,
        symptom: "Binding a buffer at a new offset costs five times as much as a push constant.",
        remedy: "Shaders find their records by index, in one storage buffer.",
        source: "Measured on lavapipe 22 and 26.",
    }
    SLOW_FRAGMENT_RECORDS {
        on: Driver::is_lavapipe_22,
        symptom: "A fragment shader reads a storage buffer once for each pixel, even where all read the same.",
        remedy: "The vertex stage reads the fragment stage's values, and passes them on.",
        source: "Measured on lavapipe 22.",
    }
    UNSKIPPED_BRANCHES {
        on: Driver::is_lavapipe_22,
        symptom: "A texture lookup in a branch costs as much where no pixel takes the branch.",
        remedy: "Mipmaps under GL_CLAMP are sampled once with gradients, not again in a branch near the edge.",
        source: "Measured on lavapipe 22.",
    }
    DRAINING_BARRIERS {
        on: Driver::is_software,
        symptom: "Any barrier waits for all earlier work, and image layouts make no difference.",
        remedy: "Images keep one layout, and there is a barrier only between two uses that conflict.",
        source: "handle_pipeline_barrier in lavapipe's lvp_execute.c.",
    }
    COMPILES_AT_DRAW {
        on: Driver::is_software,
        symptom: "Shaders become machine code only when they are drawn, so compiling them ahead gains nothing.",
        remedy: "Pipelines are built whole.",
        source: "generate_variant in llvmpipe's lp_state_fs.c.",
        withholds: PIPELINE_LIBRARIES,
    }
    SERIAL_VERTEX_SHADING {
        on: Driver::is_lavapipe,
        symptom: "A pass's vertices are all shaded on one thread, while the rasterizers wait.",
        remedy: "A timestamp every 9000 vertices makes it hand over what it has.",
        source: "Measured on lavapipe 22 and 26.",
    }
    SLOW_DRAWS {
        on: Driver::is_software,
        symptom: "Starting a draw takes as long as shading some sixty vertices.",
        remedy: "Small draws are merged more eagerly.",
        source: "Measured on lavapipe 22 and 26.",
    }
    COMPETES_FOR_CPU {
        on: Driver::is_software,
        symptom: "Drawing takes the program's own cores and memory, and cannot start before a submission.",
        remedy: "Work is submitted at 4 MB instead of 16, and no second thread records it.",
        source: "Measured on lavapipe 26.",
    }
    SLOW_BLITS {
        on: Driver::is_software,
        symptom: "A blit compiles a shader, runs it on every pixel, and waits.",
        remedy: "Mipmaps of 8-bit images are averaged on the host, and frames are flipped by copying rows.",
        source: "Measured on lavapipe 26.",
    }
    SLOW_LONG_LINE_DRAWS {
        on: Driver::is_lavapipe,
        symptom: "The time for wide lines grows with the square of a draw's size.",
        remedy: "Emulated primitives are drawn 384 corners at a time.",
        source: "Measured on lavapipe.",
    }
    PRESENTS_BY_HAND {
        on: Driver::is_software,
        symptom: "Presenting finishes the whole frame first, knows no refresh, and without DRI3 sends it through X's socket.",
        remedy: "A thread presents, each frame just once. Without DRI3, frames go by MIT-SHM.",
        source: "Measured on lavapipe 22 and 26.",
    }
    CHURNS_HEAP {
        on: Driver::is_software,
        symptom: "Megabytes are allocated and freed in each frame, which glibc hands back and faults in again.",
        remedy: "A larger block is freed once, after which glibc keeps them.",
        source: "Measured on lavapipe: a tenth of a frame's time.",
    }
    WRONG_DEPTH_BORDER {
        on: Driver::is_lavapipe_22,
        symptom: "A depth image gets the wrong custom border colour, unless the sampler compares.",
        remedy: "The shader blends that border in.",
        source: "Seen on lavapipe 22.3.",
    }
    STATIC_DEPTH_CLAMP {
        on: Driver::is_lavapipe_22,
        symptom: "When depth clamping is dynamic state, turning it on leaves depth clipping on too.",
        remedy: "The rules of rasterization are built into pipelines.",
        source: "Seen in arbvk's tests of depth clamping on lavapipe 22.3; 26.1 passes them.",
        withholds: DYNAMIC_RASTER,
    }
    DOUBLED_DEPTH_BIAS {
        on: |driver| driver.is_lavapipe() && vk::api_version_major(driver.version) < 26,
        symptom: "A unit of depth bias is two steps of a fixed-point buffer for filled polygons.",
        remedy: "The units of polygon offset are not doubled a second time.",
        source: "lp_state_setup.c in llvmpipe. Measured on lavapipe 22.3; 26.2 takes one step.",
    }
    DOUBLED_OUTLINE_BIAS {
        on: Driver::is_lavapipe,
        symptom: "A unit of depth bias is two steps of a fixed-point buffer for the outlines of polygons.",
        remedy: "The units of polygon offset are not doubled a second time.",
        source: "Measured on lavapipe 22.3 and 26.2.",
    }
    SHORT_DASHES {
        on: Driver::is_lavapipe,
        symptom: "A line stipple loses the first pixel of some dashes.",
        remedy: "The fragment stage stipples, unless the CPU would have to run a vertex program to count the pixels.",
        source: "Seen in arbvk's tests of stippled lines.",
    }
    SHARED_THREADS {
        on: Driver::is_swiftshader,
        symptom: "All devices share one pool of threads, which a forked child waits for and does not have.",
        remedy: "A child whose parent has made a context gets none, and is told why.",
        source: "Seen as a hang in the child's first draw.",
    }
    FLAT_OUTLINES {
        on: Driver::is_swiftshader,
        symptom: "Each edge of a flat-shaded outline has its own provoking vertex, not the polygon's.",
        remedy: "Polygon modes are emulated.",
        source: "Seen in piglit's tests of flat shading.",
        withholds: POLYGON_MODE,
    }
}

impl Quirks {
    /// Those that only make a software driver faster. Without them it is driven as a GPU is.
    pub const SOFTWARE_TUNING: Self = Self::SLOW_BUFFER_BINDING
        .union(Self::SLOW_FRAGMENT_RECORDS)
        .union(Self::UNSKIPPED_BRANCHES)
        .union(Self::DRAINING_BARRIERS)
        .union(Self::COMPILES_AT_DRAW)
        .union(Self::SERIAL_VERTEX_SHADING)
        .union(Self::SLOW_DRAWS)
        .union(Self::COMPETES_FOR_CPU)
        .union(Self::SLOW_BLITS)
        .union(Self::SLOW_LONG_LINE_DRAWS);

    pub(crate) fn of(driver: &Driver) -> Self {
        Quirk::ALL.iter().filter(|quirk| (quirk.applies)(driver)).map(|quirk| quirk.flag).collect()
    }

    /// The features that a driver with these quirks offers, and that are not to be used.
    pub fn withheld(self) -> Features {
        Quirk::ALL.iter().filter(|quirk| self.contains(quirk.flag)).map(|quirk| quirk.withheld).collect()
    }
}

/// Features and quirks that a user has asked to do without.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Disabled {
    /// `Features::all()` is the Vulkan 1.1 baseline.
    pub features: Features,
    /// The driver is treated as if it did not have these.
    pub quirks: Quirks,
}

impl Disabled {
    /// Every name that can be disabled, in upper case, with what it stands for.
    pub fn names() -> impl Iterator<Item = (&'static str, Self)> {
        let features = Features::all().iter_names().map(|(name, features)| (name, Self::from(features)));
        let quirks = Quirks::all().iter_names().chain([("SOFTWARE_TUNING", Quirks::SOFTWARE_TUNING)]);
        features.chain(quirks.map(|(name, quirks)| (name, Self::from(quirks))))
    }

    /// What these names stand for, in any letter case, and the names that stand for nothing.
    pub fn from_names(names: &[String]) -> (Self, Vec<&str>) {
        let (mut all, mut unknown) = (Self::default(), Vec::new());
        for name in names {
            match Self::names().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                Some((_, one)) => all = Self { features: all.features | one.features, quirks: all.quirks | one.quirks },
                None => unknown.push(name.as_str()),
            }
        }
        (all, unknown)
    }
}

impl From<Features> for Disabled {
    fn from(features: Features) -> Self {
        Self { features, ..Self::default() }
    }
}

impl From<Quirks> for Disabled {
    fn from(quirks: Quirks) -> Self {
        Self { quirks, ..Self::default() }
    }
}
