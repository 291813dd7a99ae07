//! Parsing alone, which no index can beat: finds a tree's files, reads them and parses them on
//! every core, and keeps nothing. `bench/speed.js` builds and times it.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use codegraph::scan::{self, Survey, Tree};
use codegraph::{extract, languages};

#[expect(clippy::print_stdout)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: parse TREE")?);
    let files = Survey::take(&root, Path::new(""), &Tree::default(), None)?.suspects;
    let (next, parsed) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        while let Some((path, language)) = files.get(next.fetch_add(1, Ordering::Relaxed)) {
            // An index skips the same files: those that are too large, binary or unreadable.
            let Ok(Some(text)) = scan::read_inside(&root, path) else {
                continue;
            };
            if !scan::is_binary(&text)
                && extract::parse_only(languages::refine(language, path, &text).syntax, path, &text)
            {
                parsed.fetch_add(1, Ordering::Relaxed);
            }
        }
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    println!("{}", parsed.into_inner());
    Ok(())
}
