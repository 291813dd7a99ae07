//! A project's files in a few groups, each a folder: as fine as a limit allows.

use std::collections::BTreeMap;

use super::standing::Role;
use crate::model::path;

pub struct Group<'f> {
    pub folder: &'f str,
    /// Those under it that no other group has.
    pub files: Vec<(&'f str, Role)>,
}

impl<'f> Group<'f> {
    /// That of the files that matter most in it.
    pub fn role(&self) -> Role {
        self.files
            .iter()
            .map(|(_, role)| *role)
            .min()
            .unwrap_or(Role::Product)
    }

    /// Its own files, and each folder in it.
    fn parts(&self) -> Vec<Group<'f>> {
        let start = self.folder.len() + usize::from(!self.folder.is_empty());
        let mut parts: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for &(file, role) in &self.files {
            let end = file
                .get(start..)
                .and_then(|rest| rest.find('/'))
                .map_or(self.folder.len(), |at| start + at);
            parts.entry(&file[..end]).or_default().push((file, role));
        }
        parts
            .into_iter()
            .map(|(folder, files)| Group { folder, files })
            .collect()
    }

    /// Goes down to the deepest folder that holds all its files.
    fn narrowed(self) -> Group<'f> {
        let holds_all = |folder: &&str| {
            self.files
                .iter()
                .all(|(file, _)| path::is_within(file, folder))
        };
        let folder = self
            .files
            .first()
            .and_then(|&(first, _)| path::ancestors(first).find(holds_all));
        Group {
            folder: folder.unwrap_or(self.folder),
            ..self
        }
    }
}

/// The folders that lie `depth` levels below `base`, by path.
pub fn at_depth<'f>(base: &'f str, files: Vec<(&'f str, Role)>, depth: usize) -> Vec<Group<'f>> {
    (0..depth).fold(
        vec![Group {
            folder: base,
            files,
        }],
        |groups, _| groups.iter().flat_map(Group::parts).collect(),
    )
}

/// The top folders, with the product's largest split further while there are no more than `most`.
/// By path.
pub fn up_to<'f>(files: Vec<(&'f str, Role)>, most: usize) -> Vec<Group<'f>> {
    let split = |group: &Group<'f>| Vec::from_iter(group.parts().into_iter().map(Group::narrowed));
    let mut open = split(&Group { folder: "", files }.narrowed());
    let mut settled = Vec::new();
    while let Some(largest) = (0..open.len()).max_by_key(|&at| open[at].files.len()) {
        let group = open.swap_remove(largest);
        let mut parts = split(&group);
        let room = most.saturating_sub(settled.len() + open.len());
        if group.role() != Role::Product || parts.len() < 2 || room < 2 {
            settled.push(group);
        } else if parts.len() <= room {
            open.extend(parts);
        } else {
            // Its largest folders get groups of their own, and it keeps the rest.
            parts.sort_by_key(|part| {
                (
                    part.folder == group.folder,
                    std::cmp::Reverse(part.files.len()),
                )
            });
            let files = parts
                .split_off(room - 1)
                .into_iter()
                .flat_map(|part| part.files)
                .collect();
            settled.extend(parts.into_iter().chain([Group { files, ..group }]));
        }
    }
    settled.sort_by_key(|group| group.folder);
    settled
}

/// `shop/`, or `./` for the root.
pub fn label(folder: &str) -> String {
    format!("{}/", if folder.is_empty() { "." } else { folder })
}
