//! Embeds `queries/` and `models/`, and derives the version of an index's contents.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use xxhash_rust::xxh3::Xxh3Default;

/// Read at run time in a development build, so that editing them compiles nothing.
const RESOURCES: &[&str] = &["models", "queries"];

/// All else that decides what an index holds. The lock file stands for the grammars.
const INDEXER: &[&str] = &[
    "Cargo.lock",
    "src/extract",
    "src/frameworks",
    "src/index",
    "src/languages",
    "src/libraries",
    "src/model",
    "src/parser",
    "src/resolve",
    "src/scan",
    "src/store",
];

fn main() {
    #[cfg(feature = "node")]
    napi_build::setup();

    let embedded = if cfg!(feature = "dev") {
        Vec::new()
    } else {
        watched_files(RESOURCES)
    };
    let mut table = String::from("&[");
    for file in &embedded {
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{file}\"))");
        writeln!(table, "({file:?}, {text}),").expect("a string takes any text");
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(folder.join("resources.rs"), table + "]").expect("OUT_DIR is writable");

    let version = digest(&[watched_files(INDEXER), embedded].concat());
    fs::write(folder.join("version.rs"), version.to_string()).expect("OUT_DIR is writable");
}

/// The files at and under the paths, sorted. Cargo runs this script again when any changes.
fn watched_files(paths: &[&str]) -> Vec<String> {
    let mut files = Vec::new();
    for path in paths.iter().filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
        for entry in walkdir::WalkDir::new(path) {
            let entry = entry.expect("the sources are readable");
            if entry.file_type().is_file() && !entry.file_name().to_string_lossy().starts_with('.')
            {
                files.push(entry.path().to_string_lossy().replace('\\', "/"));
            }
        }
    }
    files.sort();
    files
}

/// It fits a signed 32-bit number, and a checkout with CRLF gives the same.
fn digest(files: &[String]) -> u32 {
    let mut digest = Xxh3Default::new();
    for file in files {
        let mut bytes = fs::read(file).expect("the sources are readable");
        bytes.retain(|&byte| byte != b'\r');
        digest.update(file.as_bytes());
        digest.update(&bytes);
    }
    (digest.digest() >> 33) as u32
}
