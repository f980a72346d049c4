//! Legacy OpenGL shaders and fixed function to SPIR-V for Vulkan 1.1.
//!
//! [`compile`] checks one GLSL shader, [`link()`] joins shaders into a [`Program`], and [`emit`] makes the SPIR-V for
//! drawing with its stages under the fixed state in a [`Key`]. All are pure functions, and mistakes in the source are
//! reported by the first two: `emit` cannot fail.
//!
//! ```
//! use arbvk_translator::{Key, Options, Slot, Stage, compile, emit, link};
//!
//! let source = b"uniform vec4 tint; void main() { gl_FragColor = tint * gl_Color; }";
//! let shader = compile(Stage::Fragment, &[source], &Options::default()).shader.unwrap();
//! let program = link(&[&shader], &[], &Options::default()).program.unwrap();
//! assert_eq!(program.uniform_location("tint"), Some(0));
//!
//! // The program has no vertex stage, so fixed function supplies what the fragment stage reads.
//! let variant = emit(None, program.fragment.as_deref(), &Key::default());
//! assert_eq!(variant.inputs, [Slot::POSITION, Slot::COLOR]);
//! ```
//!
//! Each module calls only those below it:
//!
//! | Module | Owns |
//! |---|---|
//! | `interpret` | The vertex stage on the CPU |
//! | `variant` | Two stages and a key to one pair of shaders |
//! | `spirv`, `plan` | Flat code to SPIR-V through naga; the layout of records |
//! | `fixed` | Fixed function, from the GLSL in `shaders/fixed` |
//! | `link`, `stage` | Units to a program |
//! | `lower`, `symbols` | The typed tree to flat code; names across units |
//! | `flat` | Scalar code, and its optimisation |
//! | `front` | Source text to the typed tree |
//! | `ir` | The typed tree, and the meaning of its operations |
//! | `interface`, `diagnostics` | What callers pass in and get back |

#![warn(missing_docs)]

mod diagnostics;
mod fixed;
mod flat;
mod front;
mod interface;
mod interpret;
mod ir;
mod link;
mod lower;
mod plan;
mod spirv;
mod stage;
mod symbols;
mod variant;

pub use diagnostics::{Diagnostic, Diagnostics, Location, Severity};
pub use front::assembly::{Assembled, Resources, assemble, ati};
pub use front::glsl::{Compiled, EXTENSIONS as GLSL_EXTENSIONS, Options, compile};
pub use interface::*;
pub use interpret::{GroupOutputs, LANES, Lanes, TextureReader, VertexInterpreter, Wanted};
pub use ir::{Extensions, Shader, Stage, Version};
pub use link::{Linked, Program, link, link_assembly};
pub use stage::StageCode;
pub use variant::emit;
