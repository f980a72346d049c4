//! The forms that EXT_direct_state_access gives a command.
//!
//! Such a form takes an object or a unit ahead of the command's own arguments, and acts as if that were bound or
//! active. So it is the same function, run inside one of the *selectors* of `commands/direct` in `gl-api`.

use crate::names;

/// Commands whose direct forms are alike.
pub struct Family {
    /// Patterns of names, without `gl`.
    commands: &'static [&'static str],
    /// The direct form's name, given the command's without its suffix.
    rename: fn(&str) -> String,
    /// The selector, made of the added parameters `p0`, `p1` and `p2`, and the command's `first`, `second` and `last`.
    pub selector: &'static str,
    /// How many parameters come ahead of the command's.
    pub added: usize,
    /// The enums that stand for the command's first parameters, which the direct form lacks.
    pub implied: &'static [&'static str],
}

const fn family(commands: &'static [&'static str], rename: fn(&str) -> String, selector: &'static str) -> Family {
    Family { commands, rename, selector, added: 1, implied: &[] }
}

const OF_TEXTURES: &str = "{,Get}TexParameter{f,i,Ii,Iui}v TexParameter{f,i} GetTexLevelParameter{f,i}v TexBuffer \
    {,Compressed}TexImage{1,2,3}D CopyTexImage{1,2}D {,Copy,Compressed}TexSubImage{1,2,3}D Get{,Compressed}TexImage";
const OF_UNITS: &str = "BindTexture TexEnv{f,i}{,v} TexGen{f,i,d}{,v} GetTexEnv{f,i}v GetTexGen{f,i,d}v";
const OF_STORAGE: &str = "TexBufferRange TexStorage{1,2,3}D TexStorage{2,3}DMultisample";
const OF_MATRICES: &str = "{Load,Mult}{,Transpose}Matrix{f,d} {Push,Pop}Matrix LoadIdentity Frustum Ortho \
    {Rotate,Scale,Translate}{f,d}";
const OF_BUFFERS: &str = "Buffer{Data,SubData,Storage} {Map,Unmap}Buffer {Map,FlushMapped}BufferRange \
    GetBuffer{Parameteriv,Pointerv,SubData}";
const OF_UNIFORMS: &str = "Uniform{1,2,3,4}{f,i,ui}{,v} UniformMatrix{2,3,4}{,x2,x3,x4}fv";
const OF_ASSEMBLY: &str = "{,Get}ProgramStringARB ProgramLocalParameter4{f,d}{,v}ARB ProgramLocalParameters4fvEXT \
    GetProgramLocalParameter{f,d}vARB";
const OF_RENDERBUFFERS: &str = "RenderbufferStorage{,Multisample} GetRenderbufferParameteriv";
const OF_ATTACHMENTS: &str =
    "FramebufferTexture{,1D,2D,3D,Layer,FaceARB} FramebufferRenderbuffer GetFramebufferAttachmentParameteriv";
const OF_ARRAYS: &str = "{Vertex,Color,EdgeFlag,Index,Normal,TexCoord,FogCoord,SecondaryColor,VertexAttrib}Pointer \
    VertexAttribIPointer";

fn named(name: &str, object: &str) -> String {
    name.replacen(object, &format!("Named{object}"), 1)
}

const FAMILIES: &[Family] = &[
    family(&[OF_TEXTURES, OF_STORAGE], |name| name.replace("Tex", "Texture"), "Texture(p0, first)"),
    family(&[OF_TEXTURES, OF_UNITS], |name| name.replace("Tex", "MultiTex"), "Unit(p0)"),
    family(&["GenerateMipmap"], |_| "GenerateTextureMipmap".into(), "Texture(p0, first)"),
    family(&["GenerateMipmap"], |_| "GenerateMultiTexMipmap".into(), "Unit(p0)"),
    family(&["TexCoordPointer"], |_| "MultiTexCoordPointer".into(), "ClientUnit(p0)"),
    family(&["TexCoordPointer"], |_| "MultiTexCoordPointerSGIS".into(), "ClientUnit(arb_unit(p0))"),
    family(&["TexCoordPointer"], |_| "MTexCoordPointerSGIS".into(), "ClientUnit(arb_unit(p0))"),
    family(&[OF_MATRICES], |name| format!("Matrix{}", name.replace("Matrix", "")), "Matrix(p0)"),
    family(&[OF_UNIFORMS], |name| format!("Program{name}"), "Program(p0)"),
    family(&[OF_ASSEMBLY], |name| named(name, "Program"), "Assembly(p0, first)"),
    family(&["GetProgramivARB"], |name| named(name, "Program"), "assembly_to_query(p0, first, second)"),
    Family { implied: &["COPY_WRITE_BUFFER"], ..family(&[OF_BUFFERS], |name| named(name, "Buffer"), "Written(p0)") },
    Family {
        added: 2,
        implied: &["COPY_READ_BUFFER", "COPY_WRITE_BUFFER"],
        ..family(&["CopyBufferSubData"], |name| named(name, "Copy"), "(Read(p0), Written(p1))")
    },
    Family {
        implied: &["RENDERBUFFER"],
        ..family(&[OF_RENDERBUFFERS], |name| named(name, "Renderbuffer"), "Renderbuffer(p0)")
    },
    Family {
        implied: &["FRAMEBUFFER"],
        ..family(&[OF_ATTACHMENTS], |name| named(name, "Framebuffer"), "Framebuffer(p0)")
    },
    family(&["CheckFramebufferStatus"], |name| named(name, "Framebuffer"), "Framebuffer(p0)"),
    family(&["DrawBuffer{,s} ReadBuffer"], |name| format!("Framebuffer{name}"), "Framebuffer(p0)"),
    Family {
        added: 2,
        ..family(
            &[OF_ARRAYS],
            |name| format!("VertexArray{}", name.replace("Pointer", "Offset")),
            "(VertexArray(p0), Source(p1, last))",
        )
    },
    Family {
        added: 3,
        ..family(
            &["TexCoordPointer"],
            |_| "VertexArrayMultiTexCoordOffset".into(),
            "(VertexArray(p0), (Source(p1, last), ClientUnit(p2)))",
        )
    },
    family(
        &["{Enable,Disable}VertexAttribArray"],
        |name| name.replace("AttribArray", "ArrayAttrib"),
        "VertexArray(p0)",
    ),
    family(&["VertexAttribDivisor"], |name| format!("VertexArray{name}"), "VertexArray(p0)"),
];

/// The name and the family of each direct form of a command.
pub fn forms(command: &str) -> impl Iterator<Item = (String, &'static Family)> {
    let name = command.trim_start_matches("gl");
    let has_command = move |family: &&Family| {
        let mut patterns = family.commands.iter().flat_map(|patterns| patterns.split_whitespace());
        patterns.any(|pattern| names::matches(pattern, name))
    };
    FAMILIES.iter().filter(has_command).map(|family| {
        let direct = (family.rename)(name.trim_end_matches("ARB").trim_end_matches("EXT"));
        (format!("gl{direct}{}", if direct.ends_with("SGIS") { "" } else { "EXT" }), family)
    })
}

#[test]
fn a_command_has_a_form_for_each_way_to_name_its_object() {
    let names = |command| Vec::from_iter(forms(command).map(|(name, _)| name));
    assert_eq!(names("glCopyTexImage2D"), ["glCopyTextureImage2DEXT", "glCopyMultiTexImage2DEXT"]);
    assert_eq!(names("glLoadTransposeMatrixf"), ["glMatrixLoadTransposefEXT"]);
    assert_eq!(names("glProgramStringARB"), ["glNamedProgramStringEXT"]);
    assert!(names("glTexImage2DMultisample").is_empty());
}
