//! `twinlens completions` and `twinlens man`, both from the definitions of the flags.

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;

use super::output::write_plain;

const EXIT_STATUS: &str = ".SH \"EXIT STATUS\"\n\
    0 when done, 1 for findings with \\fB\\-\\-fail\\fR, and 2 for an error or a file that could not be read.\n";

pub fn completions(shell: clap_complete::Shell, mut command: Command) -> Result<()> {
    // The generator panics if a write fails, as it does into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "twinlens", &mut script);
    write_plain(|out| Ok(out.write_all(&script)?))
}

/// One page, with a section for each command.
pub fn man(command: Command) -> Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    write_plain(|out| {
        page.render_title(out)?;
        page.render_name_section(out)?;
        page.render_synopsis_section(out)?;
        page.render_options_section(out)?;
        for command in command.get_subcommands().filter(|command| !command.is_hide_set()) {
            let (section, mut roff) = (Man::new(command.clone()), Vec::new());
            section.render_synopsis_section(&mut roff)?;
            section.render_description_section(&mut roff)?;
            section.render_options_section(&mut roff)?;
            writeln!(out, ".SH \"TWINLENS {}\"", command.get_name().to_uppercase())?;
            for line in String::from_utf8(roff)?.lines() {
                writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
            }
        }
        Ok(out.write_all(EXIT_STATUS.as_bytes())?)
    })
}
