//! The two tools that write. Neither needs an index to start with.

use serde_json::Value;

use crate::index::Run;
use crate::model::{Error, ErrorType, Result};
use crate::project::{IndexFolder, Project, Site};
use crate::questions::lessons::{AddLesson, ListLessons};
use crate::questions::{Page, parse};
use crate::reply;
use crate::reply::text::{self, count};

pub fn lessons(arguments: &Value, site: &Site) -> Result<String> {
    let Some(text) = arguments["add"].as_str() else {
        let filter: ListLessons = parse(arguments)?;
        let listing = site.survey_if(true, |survey| {
            filter.run(&site.root, survey, Page::default())
        })?;
        return Ok(reply::lessons::list(&listing, 0, text::BUDGET));
    };
    let about = arguments["about"]
        .as_str()
        .unwrap_or_default()
        .split(',')
        .map(str::trim);
    let lesson = AddLesson {
        text: vec![text.to_owned()],
        category: arguments["category"].as_str().map(str::to_owned),
        about: about
            .filter(|one| !one.is_empty())
            .map(str::to_owned)
            .collect(),
    };
    let added = site.survey_if(!lesson.about.is_empty(), |survey| {
        lesson.run(&site.root, survey)
    })?;
    Ok(reply::lessons::added(&added.lesson, added.duplicate))
}

pub fn index(arguments: &Value, site: &Site) -> Result<String> {
    let result = match &site.project {
        Some(project) if arguments["force"] != true => {
            let changed = project.sync(Run::default(), None)?.files_changed();
            return Ok(format!(
                "The index of {} is current: {} taken in.",
                site.root.display(),
                count(changed, "changed file")
            ));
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
    ]))
}
