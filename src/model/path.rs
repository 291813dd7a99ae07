//! Project paths: relative to the root, with `/` on every platform. The root itself is the empty
//! path.

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder that holds a path.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The file name up to its first dot, a leading one aside.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.bytes()
        .skip(1)
        .position(|byte| byte == b'.')
        .map_or(name, |dot| &name[..=dot])
}

/// The folders around a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| {
        (!folder.is_empty()).then(|| parent(folder))
    })
}

/// Follows a relative path from a folder. Gives nothing if it leaves the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = String::with_capacity(folder.len() + relative.len() + 16);
    joined.push_str(folder);
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ => {
                if !joined.is_empty() {
                    joined.push('/');
                }
                joined.push_str(part);
            }
        }
    }
    Some(joined)
}

/// Whether a path is the folder or lies under it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether a file is a test or serves tests, by its name or by a folder on its path.
pub fn is_test(path: &str) -> bool {
    is_test_name(file_name(path)) || parent(path).split('/').any(is_test_folder)
}

fn is_test_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    lower.starts_with("test_")
        || lower.starts_with("test.")
        || lower.starts_with("tests.")
        || [".test.", ".spec.", ".cy.", ".e2e."]
            .iter()
            .any(|mark| lower.contains(mark))
        || ["IT.java", "IT.kt"].iter().any(|end| {
            name.strip_suffix(end)
                .is_some_and(|it| it.ends_with(char::is_lowercase))
        })
        || ends_in_word(
            without_extension(&lower),
            &['.', '_', '-'],
            &["test", "tests", "spec", "specs"],
        )
        || ["Test", "Tests", "TestCase", "Tester", "Spec", "Specs"]
            .iter()
            .any(|end| without_extension(name).ends_with(end))
}

fn is_test_folder(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: [&str; 21] = [
        "test", "tests", "__tests__", "spec", "specs", "e2e", "testing", "testlib", "testdata", "testutil", "testutils",
        "test-util", "test-utils", "test_util", "test_utils", "fake", "fakes", "mock", "mocks", "__mocks__", "stubs",
    ];
    let lower = name.to_ascii_lowercase();
    NAMES.contains(&lower.as_str())
        || ["Test", "Tests", "Spec"]
            .iter()
            .any(|end| name.ends_with(end))
        || ends_in_word(&lower, &['-', '_'], &["test", "tests", "testing"])
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(rest, _)| rest)
}

fn ends_in_word(text: &str, separators: &[char], words: &[&str]) -> bool {
    text.rsplit_once(separators)
        .is_some_and(|(_, last)| words.contains(&last))
}

#[cfg(test)]
mod tests {
    use super::is_test;

    #[test]
    fn tells_tests_from_product_code() {
        let tests = "test_a.py Test.js a.test.ts a.spec.d.ts a_test.go a-SPECS.rb CartTest.java CartTestCase.php \
            tests/a.py a/__mocks__/b.js src/androidTest/A.kt unit-tests/a.c App.Tests/A.cs";
        let others = "contest.py latest.ts testament.go src/attest/a.rs inspect.py Contests.java protests/a.c tests";
        assert_eq!(
            tests
                .split(' ')
                .filter(|path| !is_test(path))
                .collect::<Vec<_>>(),
            [""; 0]
        );
        assert_eq!(
            others
                .split(' ')
                .filter(|path| is_test(path))
                .collect::<Vec<_>>(),
            [""; 0]
        );
    }
}
