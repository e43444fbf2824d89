//! Headless Chromium, on local files only.

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

const FLAGS: [&str; 7] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Chromium(PathBuf);

impl Chromium {
    /// Without one, this says that `test` was skipped, or in CI fails.
    pub fn find(test: &str) -> Option<Chromium> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let names = ["chromium", "chromium-browser", "chromium.exe"];
        let mut on_path =
            std::env::split_paths(&path).flat_map(|folder| names.map(|name| folder.join(name)));
        let found = std::env::var_os("CHROMIUM")
            .map(PathBuf::from)
            .or_else(|| on_path.find(|it| it.is_file()));
        if found.is_none() {
            assert!(std::env::var_os("CI").is_none(), "CI needs Chromium");
            // `eprintln!` would be captured, and a test that passes shows nothing captured.
            let notice = format!("SKIPPED {test}: put chromium on PATH, or name it in CHROMIUM\n");
            std::io::stderr().write_all(notice.as_bytes()).unwrap();
        }
        found.map(Chromium)
    }

    /// The number of pages that `html` prints to on this paper.
    pub fn pages(&self, html: &str, paper: &str) -> usize {
        let sized =
            html.replace("</head>", &format!("<style>@page {{ size: {paper} }}</style></head>"));
        let (folder, _) = self.open(&sized, &["--print-to-pdf=page.pdf", "--no-pdf-header-footer"]);
        let pdf = std::fs::read(folder.path().join("page.pdf")).unwrap();
        String::from_utf8_lossy(&pdf).matches("/MediaBox").count()
    }

    /// What overflows in each page on a screen so many pixels wide.
    pub fn overflows(&self, pages: &[String], width: usize) -> Vec<Vec<String>> {
        let pages = serde_json::to_string(pages).unwrap().replace('<', "\\u003c");
        let script =
            format!("const pages = {pages}, width = {width};\n{}", include_str!("overflows.js"));
        let harness = format!("<!DOCTYPE html><meta charset=utf-8><body><script>{script}</script>");
        let (_, document) = self.open(&harness, &["--dump-dom", "--hide-scrollbars"]);
        let report =
            document.split("<output>").nth(1).and_then(|rest| rest.split("</output>").next());
        serde_json::from_str(report.expect("Chromium measured nothing")).unwrap()
    }

    fn open(&self, html: &str, task: &[&str]) -> (tempfile::TempDir, String) {
        let folder = tempfile::tempdir().unwrap();
        let page = folder.path().join("page.html");
        std::fs::write(&page, html).unwrap();
        let mut command = Command::new(&self.0);
        command.args(FLAGS).args(task).current_dir(folder.path());
        command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
        // Chromium won't start its sandbox as root.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
            command.arg("--no-sandbox");
        }
        let output = command.arg(format!("file://{}", page.display())).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        (folder, String::from_utf8(output.stdout).unwrap())
    }
}
