//! A folder as a git repository.

use std::process::Command;

use crate::fixtures::{FETCH, Folder, Ran, TOTAL, WRAP, class};

impl Folder {
    /// On `main`, with the clones `A.total` and `B.total`, and with `C.wrap` and `D.fetch`.
    pub fn repository() -> Folder {
        let folder = Folder::new();
        folder.git("init -q -b main");
        for (name, method) in [("A", TOTAL), ("B", TOTAL), ("C", WRAP), ("D", FETCH)] {
            folder.class(name, method);
        }
        folder.commit();
        folder
    }

    pub fn class(&self, name: &str, members: &str) {
        self.write(&format!("src/{name}.java"), class(name, members));
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path().join(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        std::fs::remove_file(self.path().join(path)).unwrap();
    }

    /// Must succeed. The user's own configuration plays no part.
    pub fn git(&self, arguments: &str) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
        git.env("GIT_CONFIG_GLOBAL", self.path().join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
        let output = git.args(arguments.split_whitespace()).current_dir(self.path()).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q -m Work");
    }

    pub fn run_in(&self, subfolder: &str, arguments: &str) -> Ran {
        let output = self.command(arguments).current_dir(self.path().join(subfolder)).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { status: output.status.code().unwrap(), out, err }
    }

    /// The path of each diagnostic, having checked that `--fail` agrees.
    pub fn failing(&self, subfolder: &str, arguments: &str) -> Vec<String> {
        let ran = self.run_in(subfolder, &format!("scan {arguments} --fail --format gitlab"));
        let mut issues: Vec<serde_json::Value> = serde_json::from_str(&ran.out).expect(&ran.err);
        issues.retain(|issue| !issue["check_name"].as_str().unwrap().ends_with("drift"));
        assert_eq!(ran.status, i32::from(!issues.is_empty()), "{}", ran.err);
        issues.iter().map(|issue| issue["location"]["path"].as_str().unwrap().to_owned()).collect()
    }
}

#[track_caller]
pub fn assert_refused(ran: Ran, words: &str) {
    assert_eq!((ran.status, ran.out.as_str()), (2, ""), "{}", ran.err);
    assert!(ran.err.contains(words), "{}", ran.err);
}
