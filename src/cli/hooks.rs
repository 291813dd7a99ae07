//! Our blocks in git hooks: those that sync the index where files cannot be watched, and the one
//! that refreshes the map.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::model::{Error, ErrorType, Result};
use crate::questions::map;

const SHEBANG: &str = "#!/bin/sh\n";

/// The hooks that a block goes in, and the lines around it.
struct Kind {
    names: &'static [&'static str],
    begin: &'static str,
    end: &'static str,
}

const SYNC: Kind = Kind {
    names: &["post-commit", "post-merge", "post-checkout"],
    begin: "# >>> codegraph sync hook >>>",
    end: "# <<< codegraph sync hook <<<",
};
const MAP: Kind = Kind {
    names: &["pre-commit"],
    begin: "# >>> codegraph map hook >>>",
    end: "# <<< codegraph map hook <<<",
};

/// The hooks of the repository that holds a project.
pub struct Hooks {
    folder: PathBuf,
    /// The project's path from the top of the work tree, where git runs hooks.
    prefix: String,
}

impl Hooks {
    /// Nothing outside a repository, or without git. Git knows about worktrees and
    /// `core.hooksPath`.
    pub fn of(root: &Path) -> Option<Hooks> {
        let arguments = ["rev-parse", "--git-path", "hooks", "--show-prefix"];
        let output = Command::new("git")
            .args(arguments)
            .current_dir(root)
            .output()
            .ok()?;
        if !output.status.success() {
            return None;
        }
        let text = String::from_utf8(output.stdout).ok()?;
        let mut lines = text.lines();
        Some(Hooks {
            folder: root.join(lines.next()?),
            prefix: lines.next().unwrap_or_default().to_owned(),
        })
    }

    /// Returns the hooks in other languages, which are left alone.
    pub fn add_sync(&self) -> Result<Vec<PathBuf>> {
        self.add(
            &SYNC,
            &format!(
                "(codegraph sync --quiet{} >/dev/null 2>&1 &)",
                self.argument()
            ),
        )
    }

    /// `program` is a shell's words for CodeGraph. The block never stops a commit. Returns the
    /// hook.
    pub fn add_map(&self, program: &str) -> Result<PathBuf> {
        let (file, project) = match self.argument() {
            root if root.is_empty() => (format!(" {}", map::FILE), root),
            folder => (format!("{folder}{}", map::FILE), format!(" --path{folder}")),
        };
        let refresh = format!(
            "{program} map --write{project} >/dev/null && git --literal-pathspecs add{file}"
        );
        match self
            .add(
                &MAP,
                &format!("if [ -f{file} ]; then {refresh} || true; fi"),
            )?
            .first()
        {
            None => Ok(self.folder.join(MAP.names[0])),
            Some(other) => Err(Error::new(
                ErrorType::InvalidPath,
                format!("{} is not a shell script", other.display()),
            )
            .with_action(format!(
                "Have it run `codegraph map --write` and `git add {}`.",
                map::FILE
            ))),
        }
    }

    /// Adds our block to each hook, keeping what is there.
    fn add(&self, kind: &Kind, command: &str) -> Result<Vec<PathBuf>> {
        fs::create_dir_all(&self.folder)
            .map_err(|cause| Error::io("create", &self.folder, cause))?;
        let mut skipped = Vec::new();
        for path in kind.names.iter().map(|name| self.folder.join(name)) {
            let old = read(&path)?
                .filter(|script| !script.is_empty())
                .unwrap_or_else(|| SHEBANG.into());
            let script = self.without_block(kind, &old).unwrap_or(old);
            let Some(start) = shell_start(&script) else {
                skipped.push(path);
                continue;
            };
            // First in the script, since the user's part may end in `exit` or `exec`.
            let block = format!("{}\n{command}\n{}\n", kind.begin, kind.end);
            write(
                &path,
                &[&script[..start], block.as_bytes(), &script[start..]].concat(),
            )?;
            make_executable(&path)?;
        }
        Ok(skipped)
    }

    /// Takes our block out of each hook, and deletes a hook that held nothing else. Says whether
    /// there was any.
    pub fn remove(&self) -> Result<bool> {
        let mut found = false;
        let hooks = [&SYNC, &MAP]
            .into_iter()
            .flat_map(|kind| kind.names.iter().map(move |name| (kind, name)));
        for (kind, path) in hooks.map(|(kind, name)| (kind, self.folder.join(name))) {
            let Some(rest) = read(&path)?.and_then(|script| self.without_block(kind, &script))
            else {
                continue;
            };
            found = true;
            if rest.trim_ascii().is_empty() || rest.trim_ascii() == SHEBANG.trim_end().as_bytes() {
                fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?;
            } else {
                write(&path, &rest)?;
            }
        }
        Ok(found)
    }

    fn argument(&self) -> String {
        if self.prefix.is_empty() {
            String::new()
        } else {
            format!(" './{}'", self.prefix.replace('\'', r"'\''"))
        }
    }

    /// The script without this project's block, if it has one. A repository may hold several
    /// projects.
    fn without_block(&self, kind: &Kind, script: &[u8]) -> Option<Vec<u8>> {
        let lines: Vec<&[u8]> = script.split_inclusive(|&byte| byte == b'\n').collect();
        let is = |at: usize, marker: &str| lines[at].trim_ascii() == marker.as_bytes();
        (0..lines.len())
            .filter(|&at| is(at, kind.begin))
            .find_map(|begin| {
                let end = (begin..lines.len()).find(|&at| is(at, kind.end))?;
                let block = String::from_utf8_lossy(&lines[begin..end].concat()).into_owned();
                let is_ours = if self.prefix.is_empty() {
                    !block.contains(" './")
                } else {
                    block.contains(&self.argument())
                };
                is_ours.then(|| [lines[..begin].concat(), lines[end + 1..].concat()].concat())
            })
    }
}

/// Where the commands of a shell script start. Nothing if it is another kind of program.
fn shell_start(script: &[u8]) -> Option<usize> {
    if !script.starts_with(b"#!") {
        return (!script.contains(&0)).then_some(0);
    }
    let end = memchr::memchr(b'\n', script)?;
    let first_line = String::from_utf8_lossy(&script[..end]);
    let mut words = first_line.split(['/', ' ', '\t', '\r']);
    words
        .any(|word| matches!(word, "sh" | "bash" | "dash" | "zsh" | "ksh"))
        .then_some(end + 1)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(script) => Ok(Some(script)),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(cause) => Err(Error::io("read", path, cause)),
    }
}

fn write(path: &Path, script: &[u8]) -> Result<()> {
    fs::write(path, script).map_err(|cause| Error::io("write", path, cause))
}

#[cfg(unix)]
fn make_executable(path: &Path) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let change = || {
        fs::set_permissions(
            path,
            PermissionsExt::from_mode(fs::metadata(path)?.permissions().mode() | 0o111),
        )
    };
    change().map_err(|cause| Error::io("make executable", path, cause))
}

#[cfg(not(unix))]
fn make_executable(_path: &Path) -> Result<()> {
    Ok(())
}
