//! The indexed files as a tree, a list, or by language. Programs parse the list's
//! `- path (language, 9 symbols)`.

use std::collections::BTreeMap;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;
use ts_rs::TS;

use crate::model::FileRecord;
use crate::query::files::Listing;
use crate::query::lookup::abbreviate;
use crate::questions::Page;
use crate::reply::text::{self, count, lines_of};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "FilesLayout")]
pub enum Layout {
    #[default]
    Tree,
    Flat,
    Grouped,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub layout: Layout,
    pub has_metadata: bool,
    /// How many levels of a tree to show.
    pub max_depth: Option<usize>,
}

pub fn render(listing: &Listing, options: Options, page: Page) -> String {
    let budget = page.budget_or(text::BUDGET);
    if listing.files.is_empty() {
        return nothing(listing);
    }
    let files = &Vec::from_iter(page.of(&listing.files, usize::MAX).cloned());
    let heading = count(listing.files.len(), "file");
    let entry = |file: &FileRecord| format!("- {}{}", file.path, metadata(file, options));
    let text = match options.layout {
        Layout::Flat => lines_of([heading].into_iter().chain(files.iter().map(entry))),
        Layout::Grouped => {
            let mut languages: BTreeMap<&str, Vec<&FileRecord>> = BTreeMap::new();
            files
                .iter()
                .for_each(|file| languages.entry(&file.language).or_default().push(file));
            let mut languages = Vec::from_iter(languages);
            languages.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
            let groups = languages.into_iter().map(|(language, files)| {
                lines_of(
                    [format!("**{language}** ({})", files.len())]
                        .into_iter()
                        .chain(files.into_iter().map(entry)),
                )
            });
            lines_of([heading].into_iter().chain(groups))
        }
        Layout::Tree => {
            // A shallower tree of the whole says more than the start of a deep one.
            let deepest = files
                .iter()
                .map(|file| file.path.split('/').count())
                .max()
                .unwrap_or(1);
            let wanted = options
                .max_depth
                .map_or(deepest, |depth| depth.clamp(1, deepest));
            let render = |depth| {
                let note = if depth < wanted {
                    format!(", to depth {depth}; give `path` to see more")
                } else {
                    String::new()
                };
                let mut lines = vec![heading.clone() + &note];
                tree(files, 0, 0, depth, options, &mut lines);
                lines.join("\n")
            };
            (2..=wanted)
                .rev()
                .map(render)
                .find(|text| text.len() < budget)
                .unwrap_or_else(|| render(1))
        }
    };
    let more = page.more(listing.files.len(), usize::MAX);
    text::fit(lines_of([text, more]), budget, "Give `path` or `pattern`.")
}

pub fn nothing(listing: &Listing) -> String {
    match listing.total {
        0 => "The index holds no files. `codegraph index` says why.".to_owned(),
        total => format!(
            "None of the {total} indexed files matches `{}`.",
            abbreviate(&listing.asked.join("` and `"))
        ),
    }
}

/// `files` share their first `start` bytes, which are `level` folders.
fn tree(
    files: &[FileRecord],
    start: usize,
    level: usize,
    depth: usize,
    options: Options,
    lines: &mut Vec<String>,
) {
    fn folder(file: &FileRecord, start: usize) -> Option<&str> {
        file.path[start..].split_once('/').map(|(folder, _)| folder)
    }
    let indent = "  ".repeat(level);
    for group in
        files.chunk_by(|a, b| folder(a, start).is_some() && folder(a, start) == folder(b, start))
    {
        match folder(&group[0], start) {
            None => lines.push(format!(
                "{indent}{}{}",
                &group[0].path[start..],
                metadata(&group[0], options)
            )),
            Some(name) if level + 1 == depth => {
                lines.push(format!("{indent}{name}/ ({})", count(group.len(), "file")))
            }
            Some(name) => {
                lines.push(format!("{indent}{name}/"));
                tree(
                    group,
                    start + name.len() + 1,
                    level + 1,
                    depth,
                    options,
                    lines,
                );
            }
        }
    }
}

fn metadata(file: &FileRecord, options: Options) -> String {
    if options.has_metadata {
        format!(" ({}, {} symbols)", file.language, file.node_count)
    } else {
        String::new()
    }
}
