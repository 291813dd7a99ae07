//! `#if` conditions. Where several definitions share a name, the default is Linux with every
//! feature on.

const DEFINED: [&str; 7] = [
    "__linux__",
    "__unix__",
    "__GNUC__",
    "__x86_64__",
    "__STDC__",
    "__KERNEL__",
    "1",
];
const FEATURE_WORDS: [&str; 6] = ["CONFIG", "HAVE", "HAS", "ENABLE", "ENABLED", "WITH"];

/// Takes the line of an `#if` or its like. Only its first name is judged, which is right for nearly
/// all of them.
pub fn is_off_by_default(line: &str) -> bool {
    let mut words = line
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty());
    let (directive, name) = (
        words.next().unwrap_or_default(),
        words.find(|&word| word != "defined").unwrap_or_default(),
    );
    let is_negated = directive.ends_with("ndef")
        || line
            .split(name)
            .next()
            .is_some_and(|before| before.contains('!'));
    let is_defined =
        DEFINED.contains(&name) || name.split('_').any(|word| FEATURE_WORDS.contains(&word));
    is_defined == is_negated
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
