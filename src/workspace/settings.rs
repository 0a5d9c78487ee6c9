//! The settings. Each is declared once, and gives the flag, the TOML key and the JSON schema.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::java::Lines;

pub const SETTINGS_FILE: &str = "twinlens.toml";

macro_rules! settings {
    ($($(#[doc = $doc:literal])+ #[arg($($flag:tt)*)] $name:ident: $type:ident $(<$item:ident>)? = $default:expr;)+) => {
        /// The settings of twinlens, as in `twinlens.toml`.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Settings {
            $($(#[doc = $doc])+ pub $name: $type $(<$item>)?,)+
        }

        impl Default for Settings {
            fn default() -> Settings {
                Settings { $($name: $default,)+ }
            }
        }

        /// Settings from flags or from the editor, which win over `twinlens.toml`.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, clap::Args)]
        #[serde(default, rename_all = "kebab-case")]
        #[command(next_help_heading = "Settings", about = None, long_about = None)]
        pub struct Overrides {
            $($(#[doc = $doc])+ #[arg($($flag)*)] pub $name: Option<$type $(<$item>)?>,)+
        }

        impl Settings {
            pub fn overridden(self, overrides: &Overrides) -> Settings {
                Settings { $($name: overrides.$name.clone().unwrap_or(self.$name),)+ }
            }
        }

        const KEYS: &[&str] = &[$(stringify!($name)),+];
    };
}

settings! {
    /// Globs, relative to the project's root. If any are given, only files that match one are read.
    #[arg(long, value_name = "GLOB")]
    include: Vec<String> = Vec::new();
    /// Globs, relative to the project's root, of files and folders to leave out.
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String> = Vec::new();
    /// The fewest tokens in a method's body for it to be compared.
    #[arg(long, value_name = "N")]
    min_tokens: usize = 40;
    /// The probability, from 0 to 1, at which two methods count as clones.
    #[arg(long, value_name = "P")]
    threshold: f64 = 0.55;
    /// A model made by `twinlens train`, in place of the built-in one.
    #[arg(long, value_name = "FILE")]
    model: String = String::new();
    /// The encoding of files that have no byte-order mark, such as "windows-1252" or "Shift_JIS".
    #[arg(long, value_name = "NAME")]
    encoding: String = "UTF-8".to_owned();
    /// Report clones among tests.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    tests: bool = false;
    /// Report the overloads that Java forces, one for each primitive or array type.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    overloads: bool = false;
    /// Report clones in generated code and build output.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    generated: bool = false;
    /// Report blocks of statements copied between methods that are otherwise different.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    fragments: bool = true;
    /// A file made by `twinlens scan --write-baseline`. Only duplication that is new since then is reported.
    #[arg(long, value_name = "FILE")]
    baseline: String = String::new();
    /// The severity of diagnostics in the editor.
    #[arg(skip)]
    severity: Severity = Severity::Auto;
    /// In the editor, raise diagnostics only for clones that uncommitted work adds. The others keep their lens.
    #[arg(skip)]
    only_new: bool = false;
    /// In the editor, say when a method that is being typed looks like the start of an existing one.
    #[arg(skip)]
    already_exists: bool = true;
    /// Report a change to a method that its close twins did not get, in the editor and with `scan --since`.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    drift: bool = true;
    /// How similar, from 0 to 1, two copies must still be to be listed as diverged.
    #[arg(long, value_name = "SHARE")]
    diverged_similarity: f64 = 0.7;
    /// Groups of methods that are meant to be alike.
    #[arg(skip)]
    accept: Vec<Acceptance> = Vec::new();
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Information for a clone that is already committed, and a warning for one that uncommitted work adds.
    Auto,
    Error,
    Warning,
    Information,
    Hint,
}

/// Methods that are not reported as clones of each other. A new copy still is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// Why they stay as they are.
    pub reason: String,
    /// Each as PATH#NAME, with the path relative to the project's root: "src/A.java#A.parse(String)".
    pub methods: Vec<String>,
}

impl Acceptance {
    pub(super) fn paths_and_names(&self) -> impl Iterator<Item = Result<(PathBuf, String)>> {
        self.methods.iter().map(|method| match method.rsplit_once('#') {
            Some((path, name)) => Ok((PathBuf::from(path), name.to_owned())),
            None => {
                Err(anyhow!("the accepted method {method:?} should look like \"src/A.java#A.parse(String)\""))
            }
        })
    }
}

impl Settings {
    /// Reads the text of a `twinlens.toml`. An error starts with its line number.
    pub fn parse(text: &str) -> Result<Settings> {
        toml::from_str(text).map_err(|error| {
            let bytes = error.span().unwrap_or_default();
            let line = Lines::new(text).line_of(bytes.start as u32);
            let key = text.get(bytes).unwrap_or_default();
            match Settings::check_spelling(key) {
                Err(advice) if error.message().starts_with("unknown field") => anyhow!("{line}: {advice}"),
                _ => anyhow!("{line}: {}", error.message()),
            }
        })
    }

    /// Fails for a key that is nearly, but not quite, that of a setting.
    pub fn check_spelling(key: &str) -> Result<()> {
        let known = KEYS.iter().chain(&["reason", "methods"]).map(|known| known.replace('_', "-"));
        let scored = known.map(|known| (strsim::jaro_winkler(key, &known), known));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((0.8..1.0, nearest)) => Err(anyhow!("unknown setting `{key}`; did you mean `{nearest}`?")),
            _ => Ok(()),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            (0.0..=1.0).contains(&self.threshold),
            "threshold must be from 0 to 1, not {}",
            self.threshold
        );
        ensure!(
            (0.0..=1.0).contains(&self.diverged_similarity),
            "diverged-similarity must be from 0 to 1, not {}",
            self.diverged_similarity
        );
        ensure!(self.min_tokens >= 10, "min-tokens must be at least 10, not {}", self.min_tokens);
        Ok(())
    }

    pub fn json_schema() -> schemars::Schema {
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Settings>()
    }
}
