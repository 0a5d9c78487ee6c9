//! Asking git runs none of a repository's programs, and fetches nothing.

use twinlens::workspace::Repository;

use crate::fixtures::{Folder, TOTAL, WRAP, class};
use crate::repository::assert_refused;

#[test]
fn many_files_are_read_at_a_commit() {
    let folder = Folder::repository();
    let names: Vec<String> = (0..200).map(|number| format!("many/[{number}].java")).collect();
    names.iter().for_each(|name| folder.write(name, name));
    folder.commit();
    let repository = Repository::around(&dunce::canonicalize(folder.path()).unwrap().join("src")).unwrap();
    let head = repository.head().unwrap().unwrap();
    for count in [2, 200] {
        let asked = ["absent.java", "src"].into_iter().chain(names[..count].iter().map(String::as_str));
        let files: Vec<_> = asked.map(|name| repository.root().join(name)).collect();
        let expected =
            [None, None].into_iter().chain(names[..count].iter().map(|name| Some(name.clone().into_bytes())));
        assert_eq!(repository.read_at(&head, &files).unwrap(), expected.collect::<Vec<_>>());
    }
}

#[cfg(unix)]
#[test]
fn the_programs_that_a_repository_names_do_not_run() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::repository();
    let program = folder.path().join(".git/hooks/post-index-change");
    folder.write(".git/hooks/post-index-change", "#!/bin/sh\n: > ran\ncat\n");
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    folder.write(".gitattributes", "*.java filter=own diff=own\n");
    for key in ["core.fsmonitor", "core.pager", "filter.own.clean", "diff.own.textconv", "diff.external"] {
        folder.git(&format!("config {key} {}", program.display()));
    }
    folder.git("config filter.own.required true");
    // With an index this old, git trusts no file's time, and reads each through its filter.
    let index = std::fs::File::options().write(true).open(folder.path().join(".git/index")).unwrap();
    index.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1)).unwrap();
    folder.class("D", WRAP);
    assert_eq!(folder.failing("", "--since HEAD"), ["src/D.java"]);
    assert!(!folder.path().join("ran").exists());
    folder.git("-c core.fsmonitor= diff-index HEAD");
    assert!(folder.path().join("ran").exists(), "plain git runs the filter");
}

#[test]
fn a_partial_clone_is_not_filled_in() {
    let folder = Folder::repository();
    folder.git("config uploadpack.allowFilter true");
    folder.write("src/B.java", class("B", &format!("int field;{TOTAL}")));
    folder.commit();
    folder.git("clone -q --no-local --filter=blob:none . partial");
    let ran = folder.run_in("partial", "scan --since HEAD~1");
    let advice = ran.err.split('`').nth(1).expect(&ran.err).replacen("git", "-C partial", 1);
    assert_refused(ran, "partial clone");
    folder.git(&advice);
    assert!(folder.failing("partial", "--since HEAD~1").is_empty());
}
