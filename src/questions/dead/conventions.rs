//! What runtimes and frameworks call by its name or its place, as their models say.

use crate::languages;
use crate::libraries::{self, Convention, Model};
use crate::model::{Result, path};
use crate::query::survey::{Definition, Survey};
use crate::scan;

pub struct Conventions {
    /// The project's own. Indexing reports those with a fault.
    own: Vec<Model>,
}

impl Conventions {
    pub fn load(survey: &Survey) -> Conventions {
        let read =
            |file: &String| Model::parse(file, &scan::read_inside(survey.root, file).ok()??).ok();
        Conventions {
            own: survey.config.models.iter().filter_map(read).collect(),
        }
    }

    pub fn cover(&self, survey: &Survey, definition: &Definition) -> Result<bool> {
        let family = languages::by_name(&definition.language).map_or("", |it| it.family());
        let ours = libraries::built_in(family).iter().map(|model| &**model);
        let file = &definition.file_path;
        let fits = |rule: &&Convention| {
            rule.names.has(&definition.name)
                && (rule.files.is_empty() || rule.files.has(path::file_name(file)))
                && (rule.folders.is_empty()
                    || path::parent(file).split('/').any(|it| rule.folders.has(it)))
        };
        for rule in ours
            .chain(&self.own)
            .flat_map(|model| &model.conventions)
            .filter(fits)
        {
            let has_one = |text: String| rule.imports.iter().any(|it| text.contains(it));
            if rule.imports.is_empty() || survey.text(file)?.is_some_and(has_one) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
