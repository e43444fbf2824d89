//! Runs the examples on a page of the manual, in a folder of its own that holds a copy of examples/.
//!
//! - A `console` fence holds `$ sandtable …` commands, each followed by all that it prints. After
//!   one that reads lines, each `> line` is piped to it, and is followed by its own output. A line
//!   `…` stands for any lines.
//! - A `rules` or `csv` fence is written to a file, which `name=FILE` names. Rules must pass `check`
//!   and `test`, unless the next `console` fence shows what one of those says about them.
//! - Other fences are not run.

use crate::common::Sandbox;
use std::fs;
use std::io::{Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// What is wrong with the page's examples. With `bless`, wrong outputs are rewritten instead.
pub fn run_examples(page: &Path, bless: bool) -> Vec<String> {
    let text = read(page);
    let lines: Vec<&str> = text.lines().collect();
    let fences = fences(&lines);
    let folder = &Sandbox::with(&[]);
    copy(&root().join("examples"), &folder.path("examples"));

    let (mut faults, mut rewrites) = (Vec::new(), Vec::new());
    let mut report = |line, fault| faults.push(format!("{}:{line}: {fault}", page.display()));
    for (position, Fence { language, name, body }) in fences.iter().enumerate() {
        if ["rules", "csv"].contains(language) {
            let name = name.map_or(format!("line-{}.{language}", body.start), str::to_owned);
            fs::write(folder.path(&name), lines[body.clone()].join("\n") + "\n").unwrap();
            if *language == "rules" && !is_reported(&name, &fences[position..], &lines) {
                let fault =
                    ["check", "test"].iter().find_map(|verb| failure(folder, &[verb, &name]));
                fault.into_iter().for_each(|fault| report(body.start, fault));
            }
        } else if *language == "console" {
            for example in examples(&lines, body.clone()) {
                let before = bless.then(|| snapshot(folder));
                let printed = example.run(folder, example.typed.len());
                if fits(&example.expected(&lines), &printed) {
                    continue;
                }
                match before {
                    Some(before) => rewrites.extend(example.outputs(&before, &lines)),
                    None => {
                        report(example.shown[0].start, format!("prints\n{}", printed.join("\n")))
                    }
                }
            }
        }
    }
    if !rewrites.is_empty() {
        let mut lines: Vec<String> = lines.iter().map(|line| (*line).to_owned()).collect();
        for (place, output) in rewrites.into_iter().rev() {
            lines.splice(place, output);
        }
        fs::write(page, lines.join("\n") + "\n").unwrap();
    }
    faults
}

struct Fence<'a> {
    language: &'a str,
    name: Option<&'a str>,
    body: Range<usize>,
}

fn fences<'a>(lines: &[&'a str]) -> Vec<Fence<'a>> {
    let marks: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].starts_with("```")).collect();
    let fence = |ends: &[usize]| {
        let mut words = lines[ends[0]].trim_start_matches('`').split_whitespace();
        let language = words.next().unwrap_or_default();
        let name = words.find_map(|word| word.strip_prefix("name="));
        Fence { language, name, body: ends[0] + 1..ends[1] }
    };
    marks.chunks(2).map(fence).collect()
}

fn is_reported(file: &str, later: &[Fence], lines: &[&str]) -> bool {
    let console = later.iter().find(|fence| fence.language == "console");
    console.into_iter().flat_map(|fence| &lines[fence.body.clone()]).any(|line| {
        let words: Vec<&str> = line.split(' ').collect();
        matches!(words[..], ["$", _, "check" | "test", ..]) && words.contains(&file)
    })
}

/// One run of the program.
struct Example<'a> {
    command: &'a str,
    typed: Vec<&'a str>,
    /// Where the page shows the command's own output, and then that of each typed line.
    shown: Vec<Range<usize>>,
}

fn examples<'a>(lines: &[&'a str], body: Range<usize>) -> Vec<Example<'a>> {
    let mut examples: Vec<Example> = Vec::new();
    for at in body {
        let command = lines[at].strip_prefix("$ ");
        examples.extend(command.map(|command| Example { command, typed: vec![], shown: vec![] }));
        let example = examples.last_mut().expect("a console fence starts with `$ `");
        let typed = lines[at].strip_prefix("> ");
        example.typed.extend(typed);
        match command.or(typed) {
            Some(_) => example.shown.push(at + 1..at + 1),
            None => example.shown.last_mut().unwrap().end = at + 1,
        }
    }
    examples
}

impl Example<'_> {
    fn expected<'a>(&self, lines: &[&'a str]) -> Vec<&'a str> {
        self.shown.iter().flat_map(|place| &lines[place.clone()]).copied().collect()
    }

    /// What it prints when given only the first `typed` lines.
    fn run(&self, folder: &Sandbox, typed: usize) -> Vec<String> {
        let words = shlex::split(self.command).expect("a command's quotes come in pairs");
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words[0], "sandtable", "other programs belong in an `sh` fence");
        let input: String = self.typed[..typed].iter().map(|line| format!("{line}\n")).collect();
        on_screen(folder, &words[1..], &input)
            .lines()
            .map(|line| line.trim_end().to_owned())
            .collect()
    }

    /// The outputs that the page has wrong. Each line's own is what it adds to those before it.
    fn outputs(&self, folder: &Sandbox, lines: &[&str]) -> Vec<(Range<usize>, Vec<String>)> {
        let mut seen = 0;
        let outputs = self.shown.iter().enumerate().filter_map(|(typed, place)| {
            let output: Vec<_> = self.run(&snapshot(folder), typed).drain(..).skip(seen).collect();
            seen += output.len();
            (!fits(&lines[place.clone()], &output)).then(|| (place.clone(), output))
        });
        outputs.collect()
    }
}

fn fits(expected: &[&str], printed: &[String]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "…" => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => {
            printed.first().is_some_and(|first| first == line.trim_end())
                && fits(rest, &printed[1..])
        }
    }
}

/// What the command printed, if it failed.
pub fn failure(folder: &Sandbox, words: &[&str]) -> Option<String> {
    let ran = folder.run(words, "");
    (ran.code != 0)
        .then(|| format!("`sandtable {}` fails\n{}{}", words.join(" "), ran.err, ran.out))
}

/// Both streams go to one file, so that they keep the order that a terminal would show.
fn on_screen(folder: &Sandbox, words: &[&str], input: &str) -> String {
    let (mut typed, mut screen) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
    typed.write_all(input.as_bytes()).unwrap();
    typed.rewind().unwrap();
    let mut command = folder.command(words);
    command.stdin(typed).stdout(screen.try_clone().unwrap()).stderr(screen.try_clone().unwrap());
    assert!(matches!(command.status().unwrap().code(), Some(0..=2)), "{words:?} crashed");
    screen.rewind().unwrap();
    std::io::read_to_string(screen).unwrap()
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let files = tree(folder).filter(|file| file.extension().is_some_and(|end| end == extension));
    files.collect()
}

fn tree(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

fn copy(from: &Path, to: &Path) {
    for file in tree(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(file, copy).unwrap();
    }
}

fn snapshot(folder: &Sandbox) -> Sandbox {
    let snapshot = Sandbox::with(&[]);
    copy(&folder.path(""), &snapshot.path(""));
    snapshot
}
