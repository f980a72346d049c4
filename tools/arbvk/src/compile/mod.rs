//! `arbvk compile`: compiles and links shader files without a GL context, and shows what they become.

mod interface;
mod source;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use translator::{Diagnostics, Key, Options, PerStage, Program, Signature, Slot, Stage, VariantCode, Version};

use interface::Interface;
use source::Source;

/// Compiles and links shaders as a program would, and prints their attributes, uniforms and outputs. Fails if they have errors.
#[derive(clap::Args)]
pub struct Args {
    /// GLSL or ARB assembly, named *.vert, *.vs, *.vsh, *.vp or *.geom, *.gs, *.gsh or *.frag, *.fs, *.fsh, *.fp
    #[arg(required_unless_present_any = ["vertex", "geometry", "fragment"])]
    files: Vec<PathBuf>,
    /// A vertex shader with any name
    #[arg(long, value_name = "FILE")]
    vertex: Vec<PathBuf>,
    /// A geometry shader with any name
    #[arg(long, value_name = "FILE")]
    geometry: Vec<PathBuf>,
    /// A fragment shader with any name
    #[arg(long, value_name = "FILE")]
    fragment: Vec<PathBuf>,
    /// Accept only the shading language exactly as specified
    #[arg(long)]
    strict: bool,
    /// Compile as an OpenGL ES 3.0 context does, in which a shader without a #version is GLSL ES 1.00
    #[arg(long)]
    es: bool,
    /// Check each file by itself, and print nothing but diagnostics
    #[arg(long, conflicts_with_all = ["json", "spirv"])]
    no_link: bool,
    /// Print JSON rather than tables
    #[arg(long)]
    json: bool,
    /// Write vertex.spv, fragment.spv and any geometry.spv, for GL's initial state, into this directory
    #[arg(long, value_name = "DIRECTORY")]
    spirv: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let files = [
        (&args.files, None),
        (&args.vertex, Some(Stage::Vertex)),
        (&args.geometry, Some(Stage::Geometry)),
        (&args.fragment, Some(Stage::Fragment)),
    ];
    let sources = files.into_iter().flat_map(|(paths, stage)| paths.iter().map(move |path| Source::read(path, stage)));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    let newest_version = if args.es { Version::Es300 } else { Version::V330 };
    let options = Options { strict: args.strict, newest_version, ..Options::default() };
    let Some(units) = Units::compile(&sources, &options)? else {
        return Ok(ExitCode::FAILURE);
    };
    if args.no_link {
        return Ok(ExitCode::SUCCESS);
    }
    let Some((program, (signature, code))) = units.link(&sources, &options)? else {
        return Ok(ExitCode::FAILURE);
    };
    if let Some(directory) = &args.spirv {
        write_spirv(directory, &code).with_context(|| format!("cannot write to {}", directory.display()))?;
    }
    let interface = Interface::new(program.as_ref(), &signature);
    let text = if args.json { serde_json::to_string_pretty(&interface)? + "\n" } else { interface.to_string() };
    io::stdout().write_all(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// The GLSL program, if there is one, and the variant for the initial state.
type Linked = (Option<Program>, (Signature, VariantCode));

/// The compiled files.
#[derive(Default)]
struct Units {
    glsl: Vec<std::sync::Arc<translator::Shader>>,
    assembly: PerStage<Vec<translator::Shader>>,
}

impl Units {
    /// Prints every file's diagnostics, and returns `None` if any has errors.
    fn compile(sources: &[Source], options: &Options) -> Result<Option<Self>> {
        let (mut units, mut failed) = (Self::default(), false);
        for (unit, source) in (0..).zip(sources) {
            let diagnostics = if source.is_assembly() {
                let assembled = translator::assemble(source.stage, &source.bytes, options.strict);
                units.assembly[source.stage].extend(assembled.shader);
                assembled.diagnostics
            } else {
                let compiled =
                    translator::compile(source.stage, &[&source.bytes], &Options { unit, ..options.clone() });
                units.glsl.extend(compiled.shader);
                compiled.diagnostics
            };
            diagnostics.iter().try_for_each(|diagnostic| source.show(diagnostic))?;
            failed |= diagnostics.has_errors();
        }
        Ok((!failed).then_some(units))
    }

    /// Prints the link's diagnostics, and returns `None` if there are errors. Assembly alone makes no [`Program`].
    fn link(&self, sources: &[Source], options: &Options) -> Result<Option<Linked>> {
        let mut program = None;
        if !self.glsl.is_empty() {
            let linked = translator::link(
                &self.glsl.iter().map(|shader| &**shader).collect::<Vec<_>>(),
                &Default::default(),
                options,
            );
            show_link_log(&linked.diagnostics, sources)?;
            let Some(linked) = linked.program else { return Ok(None) };
            program = Some(linked);
        }
        let mut stages = program.as_ref().map(|it| it.stages.clone()).unwrap_or_default();
        for (stage, assembly) in stages.values_mut().zip(self.assembly.values()) {
            match (&stage, &assembly[..]) {
                (_, []) => {}
                (None, [shader]) => match translator::link_assembly(shader, options) {
                    Ok(code) => *stage = Some(code.into()),
                    Err(diagnostics) => {
                        show_link_log(&diagnostics, sources)?;
                        return Ok(None);
                    }
                },
                _ => {
                    bail!("an assembly program is a whole stage, and cannot be linked with another file of that stage")
                }
            }
        }
        // `gl_VertexID` is then the device's own number, and no attribute.
        let key = Key { constant_inputs: Slot::VERTEX_ID.bit(), ..Key::default() };
        Ok(Some((program, translator::specialize(stages.as_deref(), &key))))
    }
}

fn show_link_log(diagnostics: &Diagnostics, sources: &[Source]) -> io::Result<()> {
    diagnostics.iter().try_for_each(|diagnostic| match diagnostic.location {
        Some(at) => sources[at.unit as usize].show(diagnostic),
        None => writeln!(io::stderr(), "{diagnostic}\n"),
    })
}

fn write_spirv(directory: &Path, code: &VariantCode) -> io::Result<()> {
    fs::create_dir_all(directory)?;
    let write =
        |(stage, words): (_, Vec<u32>)| fs::write(directory.join(format!("{stage}.spv")), bytemuck::cast_slice(&words));
    code.spirv().into_iter().filter(|(_, words)| !words.is_empty()).try_for_each(write)
}
