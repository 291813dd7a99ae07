//! The uses between folders, or between files.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::find::{Arrow, Omitted, Picture, Shape};
use crate::model::{Result, path};
use crate::query::files;
use crate::query::folders::{self, Group};
use crate::query::lookup::normalize_path;
use crate::query::standing::Role;
use crate::query::survey::Survey;
use crate::store::FileLink;

/// How many folders to aim at when no depth is given.
const USUAL_FOLDERS: usize = 16;

/// A shape, and the files that it stands for.
type Place<'f> = (Shape, Vec<&'f str>);

/// The files directly in a folder that was asked for are each drawn, as are those of a project with
/// one folder.
pub fn folders(
    survey: &Survey,
    given: Option<&str>,
    depth: Option<usize>,
    limit: usize,
) -> Result<Picture> {
    let records = files::in_folder(survey, given)?;
    let files = Vec::from_iter(
        records
            .iter()
            .map(|file| (file.path.as_str(), survey.role_of_file(&file.path))),
    );
    let base = given
        .map(|given| normalize_path(survey.root, given))
        .unwrap_or_default();
    let groups = match depth {
        Some(depth) => folders::at_depth(&base, files, depth),
        None => folders::up_to(files, USUAL_FOLDERS.min(limit)),
    };
    let is_alone = groups.len() == 1;
    let mut places = Vec::new();
    for group in groups {
        if is_alone && depth.is_none() || !base.is_empty() && group.folder == base {
            places.extend(
                group
                    .files
                    .into_iter()
                    .map(|(path, role)| file(path, role, &base)),
            );
        } else {
            places.push(folder(&group, &base));
        }
    }
    let links = survey.reader.file_links()?;
    let mut weights: FxHashMap<&str, usize> = FxHashMap::default();
    links
        .iter()
        .for_each(|link| *weights.entry(&link.target).or_default() += usize::from(link.proven > 0));
    let weight = |files: &[&str]| {
        files
            .iter()
            .filter_map(|file| weights.get(file))
            .sum::<usize>()
    };
    places.sort_by_cached_key(|(shape, files)| (shape.role, Reverse(weight(files))));
    let title = if base.is_empty() {
        "Dependencies".to_owned()
    } else {
        format!("Dependencies in {base}/")
    };
    Ok(draw(title, places, &links, limit))
}

/// The files that one uses and those that use it, nearest first.
pub fn around(survey: &Survey, focus: &str, depth: usize, limit: usize) -> Result<Picture> {
    let links = survey.reader.file_links()?;
    let mut found = vec![focus];
    let mut seen = FxHashSet::from_iter([focus]);
    let (mut users, mut used) = (seen.clone(), seen.clone());
    for _ in 0..depth {
        let inward = links
            .iter()
            .filter(|link| users.contains(link.target.as_str()))
            .map(|link| (&*link.source, link.proven));
        let outward = links
            .iter()
            .filter(|link| used.contains(link.source.as_str()))
            .map(|link| (&*link.target, link.proven));
        let (inward, outward) = (Vec::from_iter(inward), Vec::from_iter(outward));
        users.extend(inward.iter().map(|(file, _)| *file));
        used.extend(outward.iter().map(|(file, _)| *file));
        let mut level = [inward, outward].concat();
        level.sort_by_cached_key(|&(file, proven)| (survey.role_of_file(file), Reverse(proven)));
        found.extend(
            level
                .into_iter()
                .map(|(file, _)| file)
                .filter(|file| seen.insert(file)),
        );
    }
    let mut places = Vec::from_iter(
        found
            .into_iter()
            .map(|path| file(path, survey.role_of_file(path), "")),
    );
    places[0].0.is_focus = true;
    Ok(draw(
        format!("Dependencies of {focus}"),
        places,
        &links,
        limit,
    ))
}

fn within<'p>(path: &'p str, base: &str) -> &'p str {
    if path::is_within(path, base) {
        path[base.len()..].trim_start_matches('/')
    } else {
        path
    }
}

fn file<'f>(path: &'f str, role: Role, base: &str) -> Place<'f> {
    let (label, place) = (within(path, base).to_owned(), path.to_owned());
    (
        Shape {
            id: None,
            label,
            kind: "file",
            place,
            detail: String::new(),
            role,
            is_focus: false,
        },
        vec![path],
    )
}

fn folder<'f>(group: &Group<'f>, base: &str) -> Place<'f> {
    let shape = Shape {
        id: None,
        label: folders::label(within(group.folder, base)),
        kind: "folder",
        place: folders::label(group.folder),
        detail: format!(
            "{} file{}",
            group.files.len(),
            if group.files.len() == 1 { "" } else { "s" }
        ),
        role: group.role(),
        is_focus: false,
    };
    (shape, group.files.iter().map(|(path, _)| *path).collect())
}

/// The first places, and the sum of the links between each two.
fn draw(title: String, places: Vec<Place>, links: &[FileLink], limit: usize) -> Picture {
    let holders = places
        .iter()
        .enumerate()
        .flat_map(|(at, (_, files))| files.iter().map(move |file| (*file, at)));
    let holders = FxHashMap::from_iter(holders);
    let mut arrows = BTreeMap::new();
    let role = |at: usize| places[at].0.role;
    for link in links {
        let ends = holders
            .get(link.source.as_str())
            .zip(holders.get(link.target.as_str()));
        let Some((&source, &target)) = ends.filter(|(source, target)| source != target) else {
            continue;
        };
        // The product does not depend on its tests, though one of them overrides a method of its.
        if link.proven == 0
            && role(source) == Role::Product
            && matches!(role(target), Role::Test | Role::Example)
        {
            continue;
        }
        let arrow = arrows.entry((source, target)).or_insert(Arrow {
            source,
            target,
            count: 0,
            inferred: true,
        });
        arrow.count += (link.proven + link.inferred) as usize;
        arrow.inferred &= link.proven == 0;
    }
    let (edges, cut): (Vec<_>, Vec<_>) = arrows
        .into_values()
        .partition(|arrow| arrow.source.max(arrow.target) < limit);
    let omitted = Omitted {
        nodes: places.len().saturating_sub(limit),
        edges: cut.len(),
        possible: 0,
    };
    Picture {
        title,
        nodes: places
            .into_iter()
            .take(limit)
            .map(|(shape, _)| shape)
            .collect(),
        edges,
        omitted,
    }
}
