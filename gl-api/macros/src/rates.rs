//! How often programs call each command, which decides how much its entry point may cost.
//!
//! `context/dispatch.rs` in `gl-api` says what each rate leaves out. A command that is not named here gets everything.

/// Commands by their names without `gl`. A `*` stands for any ending.
const EACH_VERTEX: &str = "Color3* Color4* EdgeFlag EdgeFlagv FogCoordd* FogCoordf* MTexCoord* MultiTexCoord* Normal3* \
    SecondaryColor3* TexCoord1* TexCoord2* TexCoord3* TexCoord4* Vertex2* Vertex3* Vertex4* VertexAttrib1* \
    VertexAttrib2* VertexAttrib3* VertexAttrib4* VertexAttribI1* VertexAttribI2* VertexAttribI3* \
    VertexAttribI4*";

const EACH_OBJECT: &[&str] = &[
    // Drawing.
    "ArrayElement Begin CallList* DrawArrays* DrawElements* DrawRangeElements* End MultiDraw* Rect*",
    // Arrays.
    "BindBuffer* BindVertexArray BufferSubData ClientActiveTexture ColorPointer FlushMappedBufferRange MapBufferRange \
        NormalPointer TexCoordPointer UnmapBuffer VertexAttribIPointer VertexAttribPointer VertexPointer",
    // Matrices.
    "LoadIdentity LoadMatrix* MatrixMode MultMatrix* PopMatrix PushMatrix Rotate* Scale* Translate*",
    // Programs.
    "BindProgramARB ProgramEnvParameter* ProgramLocalParameter* Uniform* UseProgram",
    // Other state.
    "ActiveTexture AlphaFunc BindSampler BindTexture BlendEquation* BlendFunc* ColorMask CullFace DepthFunc DepthMask \
        Disable* Enable* FrontFace GetError ListBase LockArraysEXT Material* PolygonMode Scissor SelectTextureSGIS \
        ShadeModel StencilFunc* StencilMask* StencilOp* UnlockArraysEXT",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    EachVertex,
    EachObject,
    Seldom,
}

impl Rate {
    pub fn of(command: &str) -> Self {
        let name = command.trim_start_matches("gl");
        let matches =
            |pattern: &str| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start));
        let is_in = |patterns: &str| patterns.split_whitespace().any(matches);
        match () {
            () if is_in(EACH_VERTEX) => Self::EachVertex,
            () if EACH_OBJECT.iter().copied().any(is_in) => Self::EachObject,
            () => Self::Seldom,
        }
    }

    /// Its name in `dispatch`.
    pub fn constant(self) -> &'static str {
        match self {
            Self::EachVertex => "EACH_VERTEX",
            Self::EachObject => "EACH_OBJECT",
            Self::Seldom => "SELDOM",
        }
    }

    /// Whether an entry point that takes such numbers must look for unmasked floating-point exceptions itself.
    pub fn looks_for_traps(self, scalar: Option<&str>) -> bool {
        // Of a vertex's values, only a double can be too large or too small for a float.
        self == Self::EachObject || (self == Self::EachVertex && scalar == Some("f64"))
    }
}

#[test]
fn a_name_matches_whole_unless_it_has_a_star() {
    let names = ["glVertex3fv", "glVertexPointer", "glEnd", "glEndList", "glEdgeFlagPointer"];
    assert_eq!(names.map(Rate::of), [Rate::EachVertex, Rate::EachObject, Rate::EachObject, Rate::Seldom, Rate::Seldom]);
}
