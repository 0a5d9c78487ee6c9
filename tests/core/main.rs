//! Tests of detection through the library, and of the commands through the real binary.

mod beginning;
mod blocks;
mod compare;
mod detection;
mod files;
mod finder;
mod fixtures;
mod lexer;
mod loners;
mod oracle;
mod quiet;
mod scan;
mod settings;
mod similarity;
mod train;
