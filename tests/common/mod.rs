//! Runs the real binary in a folder of its own, with its own data folder.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Sandbox(tempfile::TempDir);

/// What a run left behind.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    /// A folder with these files, each a name and a text.
    pub fn with(files: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox(tempfile::tempdir().unwrap());
        for (name, text) in files {
            std::fs::create_dir_all(sandbox.path(name).parent().unwrap()).unwrap();
            std::fs::write(sandbox.path(name), text).unwrap();
        }
        sandbox
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        command.args(arguments).current_dir(self.0.path());
        command.env("SANDTABLE_DATA", self.path("data")).env("COLUMNS", "100");
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs to the end, with `input` piped in.
    pub fn run(&self, arguments: &[&str], input: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(input).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let ran = Ran { code: output.status.code().unwrap(), out, err };
        assert!(ran.code <= 2 && !ran.err.contains("panicked"), "{}{}", ran.out, ran.err);
        ran
    }
}
