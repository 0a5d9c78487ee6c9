//! Line charts by epoch, two to a row, as one SVG: [`svg`].

use std::fmt::{Error, Write};

const COLOURS: [&str; 2] = ["#d95f02", "#1b6ca8"];
/// The size of a panel, and of the plot in it.
const PANEL: [f32; 2] = [360.0, 220.0];
const PLOT: [f32; 2] = [280.0, 150.0];

pub struct Panel {
    pub title: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub series: usize,
    pub is_dashed: bool,
    pub values: Vec<f32>,
}

pub fn svg(panels: &[Panel], series: [&str; 2]) -> Result<String, Error> {
    let (width, height) = (2.0 * PANEL[0], panels.len().div_ceil(2) as f32 * PANEL[1] + 30.0);
    let mut out = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">"#
    );
    write!(out, "\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/><text x=\"55\" y=\"20\">By epoch: ")?;
    for (name, colour) in series.iter().zip(COLOURS) {
        write!(out, r#"<tspan fill="{colour}" font-weight="bold">{name}</tspan>, "#)?;
    }
    writeln!(out, "dashed on training pairs and solid on validation pairs</text>")?;
    for (at, panel) in panels.iter().enumerate() {
        let (x, y) = ((at % 2) as f32 * PANEL[0] + 55.0, (at / 2) as f32 * PANEL[1] + 65.0);
        writeln!(
            out,
            r#"<g transform="translate({x} {y})"><text y="-14" font-weight="bold">{}</text>"#,
            panel.title
        )?;
        plot(&mut out, &panel.lines)?;
        writeln!(out, "</g>")?;
    }
    Ok(out + "</svg>\n")
}

fn plot(out: &mut String, lines: &[Line]) -> Result<(), Error> {
    let values = || lines.iter().flat_map(|line| &line.values).copied();
    let (least, most) = (values().fold(f32::MAX, f32::min), values().fold(f32::MIN, f32::max));
    let epochs = lines.iter().map(|line| line.values.len()).max().unwrap_or(0);
    let x = |epoch: usize| PLOT[0] * epoch as f32 / (epochs.max(2) - 1) as f32;
    let y = |value: f32| PLOT[1] * (most - value) / (most - least).max(1e-6);
    for value in [least, least.midpoint(most), most] {
        write!(out, r##"<path d="M0 {:.1}h{}" stroke="#ddd"/>"##, y(value), PLOT[0])?;
        writeln!(out, r#"<text x="-8" y="{:.1}" text-anchor="end">{value:.3}</text>"#, y(value) + 4.0)?;
    }
    for epoch in 0..epochs {
        writeln!(
            out,
            r#"<text x="{:.1}" y="{}" text-anchor="middle">{}</text>"#,
            x(epoch),
            PLOT[1] + 18.0,
            epoch + 1
        )?;
    }
    for Line { series, is_dashed, values } in lines {
        let points: Vec<_> =
            values.iter().enumerate().map(|(at, &value)| format!("{:.1},{:.1}", x(at), y(value))).collect();
        let (colour, dashes) = (COLOURS[*series], if *is_dashed { "5 4" } else { "none" });
        writeln!(
            out,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>"#,
            points.join(" ")
        )?;
    }
    Ok(())
}
