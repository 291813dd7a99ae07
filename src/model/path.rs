//! Project paths: relative to the root, with `/` on every platform. The root itself is the empty path.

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
    name.bytes().skip(1).position(|byte| byte == b'.').map_or(name, |dot| &name[..=dot])
}

/// The folders around a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// Follows a relative path from a folder. Gives nothing if it leaves the project.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut joined = folder.to_owned();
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
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
