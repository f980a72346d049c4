//! A shader file, and diagnostics shown against its text.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Result};
use translator::{Diagnostic, Severity, Stage};

pub struct Source {
    name: String,
    pub stage: Stage,
    pub bytes: Vec<u8>,
}

impl Source {
    pub fn read(path: &Path, stage: Option<Stage>) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
        let stage = stage.or_else(|| stage_named(path));
        let stage = stage.with_context(|| {
            format!("the name {name} does not give a stage: put --vertex, --geometry or --fragment before it")
        })?;
        Ok(Self { name, stage, bytes })
    }

    /// Whether it starts with an assembly header or ends with `END`, but for blank lines, comments and directives.
    pub fn is_assembly(&self) -> bool {
        let text = self.printable();
        let code = text.trim_start_matches('\u{FEFF}').lines().filter_map(|line| line.split('#').next());
        let words = code.flat_map(|line| line.split([' ', '\t', ';'])).filter(|word| !word.is_empty());
        self.stage != Stage::Geometry
            && (words.clone().next().is_some_and(|first| first.starts_with("!!")) || { words }.next_back()
                == Some("END"))
    }

    /// Prints a diagnostic with the line that it concerns.
    pub fn show(&self, diagnostic: &Diagnostic) -> io::Result<()> {
        let (text, mut stderr) = (self.printable(), io::stderr());
        let renderer = if stderr.is_terminal() { Renderer::styled() } else { Renderer::plain() };
        let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let snippet = diagnostic.location.map(|at| {
            let start = text.floor_char_boundary(at.offset as usize);
            Snippet::source(&text).path(&self.name).annotation(AnnotationKind::Primary.span(start..start))
        });
        let group = Group::with_title(level.primary_title(&diagnostic.message)).elements(snippet);
        writeln!(stderr, "{}\n", renderer.render(&[group]))
    }

    /// The source as text of the same length, so that offsets hold, with the line ends that GLSL sees.
    fn printable(&self) -> String {
        let chunks =
            self.bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|_| '?')));
        chunks.collect::<String>().replace("\r\n", " \n").replace("\n\r", "\n ").replace('\r', "\n")
    }
}

/// The stage that any of a file's extensions gives, as in `water.frag.glsl`.
fn stage_named(path: &Path) -> Option<Stage> {
    path.file_name()?.to_string_lossy().to_lowercase().split('.').skip(1).find_map(|extension| match extension {
        "vert" | "vs" | "vsh" | "vp" => Some(Stage::Vertex),
        "geom" | "gs" | "gsh" => Some(Stage::Geometry),
        "frag" | "fs" | "fsh" | "fp" => Some(Stage::Fragment),
        _ => None,
    })
}
