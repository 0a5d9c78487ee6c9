//! The fuzz targets, for `scripts/fuzz`. `FUZZ_TARGET` chooses `java`, `model` or `baseline`.

#![no_main]

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use twinlens::clones::beginning::Draft;
use twinlens::clones::divergence::{Ground, Piece, Search};
use twinlens::clones::{Difference, Excerpt, Model};
use twinlens::index::Change;
use twinlens::similarity::FEATURE_NAMES;
use twinlens::workspace::{Baseline, Project, Settings};

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match TARGET.as_str() {
    "java" => java(&String::from_utf8_lossy(bytes)),
    "model" => model(bytes),
    "baseline" => baseline(&String::from_utf8_lossy(bytes)),
    other => panic!("no fuzz target {other:?}"),
});

/// The lexer and the method finder, and then all that is done with what they find.
fn java(text: &str) {
    static MODEL: LazyLock<Model> = LazyLock::new(|| Model::shipped().unwrap());
    let project =
        Project::new(PathBuf::from("/"), Settings { min_tokens: 10, ..Settings::default() }).unwrap();
    let Ok(source) = project.source(Path::new("/A.java"), text) else { return };
    if let [first, .., last] = &source.java.methods[..] {
        let difference = Difference::between(Excerpt::of(first, text), Excerpt::of(last, text));
        for (at, side) in difference.sides.iter().enumerate() {
            assert_eq!(
                difference.rows().iter().filter(|row| row.lines[at].is_some()).count(),
                side.lines.len()
            );
            for line in &side.lines {
                assert_eq!(side.pieces(line).map(|(text, _)| text).collect::<String>(), line.text);
            }
        }
    }
    let mut detector = twinlens::clones::Detector::new(MODEL.clone(), project.policy().unwrap());
    detector.update([Change::Put(source)]);
    let survey = detector.survey(|| ());
    let ground = Ground { detector: &detector, survey: &survey, least: 0.3, texts: &|_| Some(text.into()) };
    Search::run(&ground, &|pair: [&Piece; 2], signs| detector.divergence(pair, signs));
    let index = detector.index();
    for id in index.methods().take(3) {
        let method = index.method(id);
        detector.beginning(Draft {
            file: id.file,
            method,
            indexed: Some(id),
            typed: method.code.body().len() / 2,
        });
    }
}

/// With the checksum made right, since chance would never get past it.
fn model(bytes: &[u8]) {
    const HEADER: usize = 17;
    let _ = Model::from_bytes(bytes);
    let Some(body) = bytes.get(HEADER + 8..) else { return };
    let checksum = xxhash_rust::xxh3::xxh3_64(body).to_le_bytes();
    if let Ok(model) = Model::from_bytes(&[&bytes[..HEADER], &checksum, body].concat()) {
        assert!((0.0..=1.001).contains(&model.forest().predict(&[0.5; FEATURE_NAMES.len()]).0));
    }
}

/// Whatever is read is written again as something that reads.
fn baseline(text: &str) {
    let Ok(baseline) = Baseline::parse(text) else { return };
    let mut written = Vec::new();
    baseline.write(&mut written).unwrap();
    Baseline::parse(str::from_utf8(&written).unwrap()).unwrap();
}
