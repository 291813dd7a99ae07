//! The two tools that write. Neither needs an index to start with.

use super::arguments::Arguments;
use super::tools::Reply;
use crate::agents::lessons::add;
use crate::index::Run;
use crate::model::{Error, ErrorType, Result};
use crate::project::{IndexFolder, Project, Site};
use crate::query::lessons::{self, Filter};
use crate::reply;
use crate::reply::text::{self, count};

pub fn lessons(arguments: &Arguments, site: &Site) -> Result<Reply> {
    let (category, about) = (arguments.text("category"), arguments.text("about"));
    let Some(text) = arguments.text("add") else {
        let filter = Filter {
            words: arguments.text("query"),
            category,
            about,
            limit: None,
        };
        let listing = site.survey_if(true, |survey| lessons::list(&site.root, survey, filter))?;
        return Ok(reply::lessons::list(&listing, text::BUDGET).into());
    };
    let about = about
        .iter()
        .flat_map(|about| about.split(','))
        .map(str::trim)
        .filter(|one| !one.is_empty());
    let about = Vec::from_iter(about.map(str::to_owned));
    let added = site.survey_if(!about.is_empty(), |survey| {
        add(&site.root, survey, text, category, &about)
    })?;
    Ok(reply::lessons::added(&added.lesson, added.duplicate).into())
}

pub fn index(arguments: &Arguments, site: &Site) -> Result<Reply> {
    let result = match &site.project {
        Some(project) if !arguments.flag("force") => {
            let changed = project.sync(Run::default(), None)?.files_changed();
            return Ok(format!(
                "The index of {} is current: {} taken in.",
                site.root.display(),
                count(changed, "changed file")
            )
            .into());
        }
        Some(project) => project.index_all(Run::default())?,
        None => {
            let index_dir = site.index_dir.clone();
            Project::without_index(&site.root, &IndexFolder::new(move |_| index_dir.clone()))?
                .index_all(Run::default())?
        }
    };
    let problems = text::labelled("Problems", text::list(&result.errors, 3));
    if !result.success {
        return Err(Error::new(
            ErrorType::Internal,
            format!("no file could be indexed. {problems}"),
        ));
    }
    let counts = [
        (result.files_indexed, "file"),
        (result.nodes_created, "node"),
        (result.edges_created, "edge"),
    ];
    let counts = counts.map(|(number, noun)| count(number, noun)).join(", ");
    Ok(text::lines_of([
        format!("Indexed {}: {counts}.", site.root.display()),
        problems,
    ])
    .into())
}
