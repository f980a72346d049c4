//! Legacy OpenGL shaders and fixed function to SPIR-V for Vulkan 1.1.
//!
//! [`compile`] checks one GLSL shader, and [`link()`] joins shaders into a [`Program`]. [`specialize`] makes a *variant*:
//! its stages under the fixed state in a [`Key`]. All are pure functions, and mistakes in the source are reported by the
//! first two: `specialize` cannot fail.
//!
//! ```
//! use arbvk_translator::{Key, Options, Slot, Stage, compile, link, specialize};
//!
//! let source = b"uniform vec4 tint; void main() { gl_FragColor = tint * gl_Color; }";
//! let shader = compile(Stage::Fragment, &[source], &Options::default()).shader.unwrap();
//! let program = link(&[&shader], &Default::default(), &Options::default()).program.unwrap();
//! assert_eq!(program.uniform_location("tint"), Some(0));
//!
//! // The program has no vertex stage, so fixed function supplies what the fragment stage reads.
//! let (signature, code) = specialize(program.stages.as_deref(), &Key::default());
//! assert_eq!(signature.inputs, [Slot::POSITION, Slot::COLOR]);
//! assert!(!code.spirv()[Stage::Vertex].is_empty());
//! ```
//!
//! Each module calls only those below it:
//!
//! | Module | Owns |
//! |---|---|
//! | `interpret` | The vertex stage on the CPU |
//! | `variant` | Stages and a key to the shaders of one pipeline |
//! | `spirv`, `placement` | Flat code to SPIR-V through naga; where values lie in blocks |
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
mod placement;
mod spirv;
mod stage;
mod symbols;
mod variant;

pub use diagnostics::{Diagnostic, Diagnostics, Location, Severity};
pub use front::assembly::{Assembled, Resources, assemble, ati};
pub use front::glsl::{Compiled, EXTENSIONS as GLSL_EXTENSIONS, Options, compile};
pub use interface::*;
pub use interpret::{GroupOutputs, LANES, Lanes, TextureReader, VertexInterpreter, Wanted};
pub use ir::{Extensions, Shader, Version};
pub use link::{Linked, Program, link, link_assembly};
pub use stage::StageCode;
pub use variant::{VariantCode, specialize};
