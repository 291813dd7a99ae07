//! `#if` conditions. Where several definitions share a name, the default is Linux with every
//! feature on.

const DEFINED: [&str; 13] = [
    "__linux__",
    "__linux",
    "__unix__",
    "__GNUC__",
    "__GNUC_MINOR__",
    "__x86_64__",
    "__STDC__",
    "__STDC_VERSION__",
    "__KERNEL__",
    "__BYTE_ORDER__",
    "__SIZEOF_INT128__",
    "__GLIBC__",
    "__LP64__",
];
const FEATURE_WORDS: [&str; 6] = ["CONFIG", "HAVE", "HAS", "ENABLE", "ENABLED", "WITH"];

pub fn is_predefined(name: &str) -> bool {
    // `CONFIG_H` guards a header.
    let is_feature = name.split('_').any(|word| FEATURE_WORDS.contains(&word))
        && (name.starts_with("HAVE_") || !name.trim_end_matches('_').ends_with("_H"));
    is_feature || DEFINED.contains(&name) || name.starts_with("__has_")
}

/// Files for Windows are left out by the build system, and known only by their paths.
pub fn condition_of_file(file_path: &str, _text: &str) -> Option<String> {
    let is_windows = |word: &str| {
        ["win32", "windows", "win", "w32"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    };
    file_path
        .split(['/', '_', '-', '.'])
        .any(is_windows)
        .then(|| "#ifdef _WIN32".to_owned())
}
