//! Parsing alone: finds a tree's files, reads them and parses them with tree-sitter on every core,
//! and keeps nothing. `bench/speed.js` builds and times it.
//!
//! With `--compare`, it also runs our own parser, and fails where the two differ.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use clap::Parser;
use codegraph::scan::{self, Survey, Tree};
use codegraph::{extract, languages};
use codegraph_parser::STEP_LIMIT;

#[derive(Parser)]
struct Arguments {
    tree: PathBuf,
    #[arg(long)]
    compare: bool,
}

#[expect(clippy::print_stdout)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Arguments { tree, compare } = Arguments::parse();
    let files = Survey::take(&tree, Path::new(""), &Tree::default(), None)?.suspects;
    let [next, parsed, different] = [0; 3].map(AtomicUsize::new);
    let work = || {
        while let Some((path, language)) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            // An index skips the same files: those that are too large, binary or unreadable.
            let text = scan::read_inside(&tree, path).ok().flatten();
            let Some(text) = text.filter(|text| !scan::is_binary(text)) else {
                continue;
            };
            parsed.fetch_add(1, Ordering::Relaxed);
            let syntax = languages::refine(language, path, &text).syntax;
            let Some(code) = extract::grammars_text(syntax, path, &text) else {
                continue;
            };
            let parser = syntax.grammar.parser();
            if !compare {
                parser.parse_recovering(&code, &mut STEP_LIMIT.clone());
            } else if let Some(how) = parser.disagreement(&code) {
                eprintln!("{path}: {how}");
                different.fetch_add(1, Ordering::Relaxed);
            }
        }
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    println!("{}", parsed.into_inner());
    match different.into_inner() {
        0 => Ok(()),
        count => Err(format!("the parsers differ on {count} files").into()),
    }
}
