//! The results, as Markdown tables and an SVG chart. A ratio is the peer's figure over arbvk's.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::implementations::Implementation;
use super::measure::{Row, Sample};

pub fn heading(implementations: &[Implementation], title: &str, unit: &str) {
    let peers = implementations[1..].iter().map(|peer| format!(" {:>11} |  ratio |", format!("{}{unit}", peer.name())));
    println!("| {title:<30} | {:>11} |{}", format!("arbvk{unit}"), String::from_iter(peers));
    println!("|---|--:|{}", "--:|--:|".repeat(implementations.len() - 1));
}

/// Prints a row as soon as it is measured, and hands it back.
pub fn row(row: Row) -> Row {
    print_line(&row.workload, &Vec::from_iter(row.samples.iter().map(|sample| sample.frame_ms)), 3);
    row
}

pub fn print_line(label: &str, figures: &[f64], decimals: usize) {
    let peers = figures[1..].iter().map(|figure| format!(" {figure:>11.decimals$} | {:>5.2}x |", figure / figures[0]));
    println!("| {label:<30} | {:>11.decimals$} |{}", figures[0], String::from_iter(peers));
}

/// Geometric means over all workloads.
pub fn summary(implementations: &[Implementation], rows: &[Row]) {
    let means = |figure: fn(&Sample) -> f64| {
        let mean =
            |index: usize| rows.iter().map(|row| figure(&row.samples[index]).ln()).sum::<f64>() / rows.len() as f64;
        Vec::from_iter((0..implementations.len()).map(|index| mean(index).exp()))
    };
    if !rows.is_empty() {
        print_line("geometric mean", &means(|sample| sample.frame_ms), 3);
        print_line("start to first frame", &means(|sample| sample.start_ms), 3);
        print_line("peak memory, in MB", &means(|sample| sample.peak_megabytes), 3);
    }
}

/// One bar for each workload, against the first peer.
pub fn chart(path: &Path, peer: Implementation, rows: &[Row]) -> Result<()> {
    const LEFT: f64 = 190.0;
    const LONGEST_BAR: f64 = 480.0;
    const PITCH: usize = 18;
    let ratios: Vec<f64> = rows.iter().map(|row| row.samples[1].frame_ms / row.samples[0].frame_ms).collect();
    let scale = LONGEST_BAR / ratios.iter().copied().fold(1.0, f64::max);
    let bars = rows.iter().zip(ratios).enumerate().map(|(index, (row, ratio))| {
        let (y, width, name) = (36 + PITCH * index, ratio * scale, &row.workload);
        format!(
            r##"<g transform="translate({LEFT} {y})"><text x="-8" y="11" text-anchor="end">{name}</text><rect width="{width:.1}" height="14" fill="#3b82c4"/><text x="{:.1}" y="11">{ratio:.1}x</text></g>"##,
            width + 5.0
        )
    });
    let (height, parity) = (44 + PITCH * rows.len(), LEFT + scale);
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="730" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        format!(
            r#"<text x="{LEFT}" y="20" font-size="14">{}'s time over arbvk's; the line marks equal speed</text>"#,
            peer.name()
        ),
    ];
    lines.extend(bars);
    lines.push(format!(r#"<path d="M{parity:.1} 30V{height}" stroke="black"/></svg>"#));
    Ok(fs::write(path, lines.join("\n") + "\n")?)
}
