//! Code lenses: one above each method with a twin, and above each copied block.

use gen_lsp_types::{CodeLens, Location, Range};

use super::commands;
use super::view::OpenFile;
use crate::clones::{CopiedBlock, MAX_TWINS, Twin};
use crate::index::Index;
use crate::report::wording;

/// In the order of the file.
pub fn lenses(file: &OpenFile) -> Vec<CodeLens> {
    let view = &file.view;
    let methods = file.methods().map(|(method, twins)| {
        let locations = twins.iter().map(|twin| view.method(twin.id).location()).collect();
        lens(file, view.name_range(method.id), title(view.index(), twins), locations)
    });
    let blocks = blocks(file).map(|block| {
        let locations = block.copies.iter().map(|copy| view.block(copy).location()).collect();
        lens(file, file.first_line(&block.place), wording::block_message(view.index(), block), locations)
    });
    let mut all: Vec<CodeLens> = methods.chain(blocks).collect();
    all.sort_by_key(|lens| lens.range);
    all
}

/// The blocks that have a lens. Of those that start on one line, the flagged one, or else the longest.
pub fn blocks<'a>(file: &OpenFile<'a>) -> impl Iterator<Item = &'a CopiedBlock> + use<'a> {
    let by_line = file.findings.blocks.chunk_by(|a, b| a.place.lines.start == b.place.lines.start);
    by_line.filter_map(|same| same.iter().max_by_key(|block| (block.diagnostic, block.place.tokens.len())))
}

/// "3 twins: Text.pad (Text.java:41), 91% similar", where the one named is the best.
fn title(index: &Index, twins: &[Twin]) -> String {
    let count = match twins.len() {
        count @ ..MAX_TWINS => wording::counted(count, "twin"),
        count => format!("{count}+ twins"),
    };
    format!(
        "{count}: {}, {}% similar",
        wording::method(index, twins[0].id),
        twins[0].score.similarity.percent()
    )
}

fn lens(file: &OpenFile, range: Range, title: String, locations: Vec<Location>) -> CodeLens {
    let command = if file.view.capabilities.shows_twins {
        commands::show_twins(title, file.uri, range.start, &locations)
    } else {
        commands::go_to_twin(title, &locations[0])
    };
    CodeLens { range, command: Some(command), data: None }
}
