//! Build constraints. Where files for several platforms define one name, the default is 64-bit
//! Linux.

use crate::model::path;

const DEFAULT_TAGS: [&str; 5] = ["linux", "unix", "amd64", "gc", "cgo"];
const PLATFORMS: &str = "aix android darwin dragonfly freebsd illumos ios js netbsd openbsd plan9 solaris wasip1 windows zos \
    386 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x wasm";

/// The platform in a file's name, or its `//go:build` line, if that leaves it out of the default
/// build.
pub fn condition_of_file(file_path: &str, text: &str) -> Option<String> {
    let words = path::stem(file_path)
        .trim_end_matches("_test")
        .split('_')
        .skip(1);
    let endings = words
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
        .take(2)
        .take_while(|word| is_platform(word) || DEFAULT_TAGS.contains(word));
    if let Some(platform) = endings.filter(|word| is_platform(word)).last() {
        return Some(platform.to_owned());
    }
    let heading = || {
        text.lines()
            .take_while(|line| !line.starts_with("package "))
    };
    if let Some(line) = heading().find_map(|line| line.strip_prefix("//go:build ")) {
        return (!holds(line, 0)).then(|| line.trim().to_owned());
    }
    // The older form has a space for "or" and a comma for "and", and every line must hold.
    let mut lines = heading().filter_map(|line| line.strip_prefix("// +build "));
    let failing = lines.find(|line| {
        !line
            .split_whitespace()
            .any(|all| all.split(',').all(|tag| holds(tag, 0)))
    })?;
    Some(failing.trim().to_owned())
}

fn is_platform(word: &str) -> bool {
    PLATFORMS
        .split_ascii_whitespace()
        .any(|platform| platform == word)
}

fn holds(constraint: &str, depth: u32) -> bool {
    let constraint = constraint.trim();
    let split = |operator: &str| {
        let mut open = 0;
        constraint.char_indices().find_map(|(at, character)| {
            open += i32::from(character == '(') - i32::from(character == ')');
            (open == 0 && constraint[at..].starts_with(operator))
                .then(|| (&constraint[..at], &constraint[at + 2..]))
        })
    };
    if depth > 64 {
        true
    } else if let Some((one, other)) = split("||") {
        holds(one, depth + 1) || holds(other, depth + 1)
    } else if let Some((one, other)) = split("&&") {
        holds(one, depth + 1) && holds(other, depth + 1)
    } else if let Some(negated) = constraint.strip_prefix('!') {
        !holds(negated, depth + 1)
    } else if let Some(inner) = constraint
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        holds(inner, depth + 1)
    } else {
        DEFAULT_TAGS.contains(&constraint) || constraint.starts_with("go1.")
    }
}
