//! Slips on the command line, and odd files and pipes: each gets a quick, clear end and costs nothing.

use crate::fixtures::Folder;
use crate::repository::assert_refused;

#[test]
fn training_never_writes_over_what_it_reads() {
    let folder = Folder::with_clone();
    folder.write("data.jsonl", "{}");
    for arguments in [
        "train data.jsonl -o ./data.jsonl",
        "train data.jsonl -o src/A.java",
        "eval data.jsonl --details src/../data.jsonl",
        "eval other.jsonl --model data.jsonl --details data.jsonl",
        "train-astnn data.jsonl -o data.jsonl",
        "train-astnn other.jsonl --validation data.jsonl -o data.jsonl",
        "train-astnn data.jsonl -o own --checkpoint ./own",
    ] {
        assert_refused(folder.run(arguments), "will not write over");
    }
}

#[test]
fn training_options_that_would_do_nothing_are_refused() {
    let folder = Folder::new();
    assert_refused(folder.run("eval pairs.jsonl --preset toma"), "--cross-validate");
    assert_refused(folder.run("train pairs.jsonl -o own --depth 0"), "--depth");
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_huge_file_is_neither_a_model_nor_the_settings() {
    let folder = Folder::with_clone();
    let pipe = |name| std::process::Command::new("mkfifo").arg(folder.path().join(name)).status().unwrap();
    assert!(pipe("pipe").success());
    assert_refused(folder.run("eval-astnn groups.jsonl --model pipe"), "not a regular file");
    folder.write("huge", &include_bytes!("../../models/astnn.model")[..64]);
    std::fs::File::options().write(true).open(folder.path().join("huge")).unwrap().set_len(1 << 26).unwrap();
    assert_refused(folder.run("compare src/A.java src/B.java --model huge"), "larger than the limit");
    assert!(pipe("twinlens.toml").success());
    assert_refused(folder.run("scan"), "twinlens.toml: not a regular file");
}

#[test]
fn messages_into_a_closed_pipe_leave_the_status_as_it_is() {
    let folder = Folder::with_clone();
    folder.write("src/Binary.java", [0; 100]);
    for (arguments, status) in [("submissions src", 2), ("scan", 2), ("scan missing", 2)] {
        let (_, closed) = std::io::pipe().unwrap();
        let ended = folder.command(arguments).stdout(closed.try_clone().unwrap()).stderr(closed).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{arguments}");
    }
}
