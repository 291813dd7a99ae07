//! The file that a template's name means.

use crate::frameworks::call::Call;
use crate::frameworks::reader::Reader;
use crate::model::{Doubt, EdgeKind, Rule, path};
use crate::resolve::{Def, Possible, UNKNOWN_TEXT};

/// More templates of one name than this are not read.
const NAMESAKE_LIMIT: usize = 16;

impl<'a> Reader<'_, 'a> {
    /// The nearest files whose paths end in a name and the first of the endings that any has. An
    /// ending that closes with a dot stands for all that go on from it.
    pub(super) fn templates_named(&mut self, name: &str, endings: &[&str]) -> Vec<Def<'a>> {
        let (from, name) = (self.path(), name.trim_start_matches(['/', '~']));
        if name.is_empty() || name.contains(UNKNOWN_TEXT) {
            return Vec::new();
        }
        let like: Vec<String> = self
            .inspector
            .probe()
            .files_like(path::file_name(name))
            .map(|it| it.1.to_owned())
            .collect();
        self.inspector.spend(like.len());
        let distance =
            |file: &str| path::ancestors(from).position(|folder| path::is_within(file, folder));
        for ending in endings {
            let wanted = format!("/{name}{ending}");
            let fits = |file: &&String| match ending.ends_with('.') {
                true => format!("/{file}").contains(&wanted) && file.ends_with(".erb"),
                false => format!("/{file}").ends_with(&wanted),
            };
            let mut files: Vec<&String> =
                like.iter().filter(fits).filter(|&it| it != from).collect();
            // A loader looks from the top of a folder of templates, so `form.html` is not
            // `shop/form.html`.
            let is_at_top = |file: &&String| {
                let above = format!("/{file}")
                    .rfind(&wanted)
                    .map_or("", |end| &file[..end.saturating_sub(1)]);
                matches!(
                    path::file_name(above),
                    "templates" | "views" | "jinja2" | "Views"
                )
            };
            if files.iter().any(is_at_top) {
                files.retain(is_at_top);
            }
            if let Some(least) = files.iter().map(|file| distance(file)).min() {
                files.retain(|file| distance(file) == least);
                let files = files.into_iter().take(NAMESAKE_LIMIT);
                return files.filter_map(|file| self.file_at(file)).collect();
            }
        }
        Vec::new()
    }

    fn file_at(&mut self, file: &str) -> Option<Def<'a>> {
        let up = "../".repeat(self.path().matches('/').count());
        self.inspector.file_beside(&format!("{up}{file}"))
    }

    /// Links a call to the template of a name, which it gives if there is just one.
    pub(super) fn render(
        &mut self,
        call: &Call<'a>,
        name: &str,
        endings: &[&str],
    ) -> Option<Def<'a>> {
        let templates = self.templates_named(name, endings);
        self.render_one_of(call, &templates)
    }

    pub(super) fn render_one_of(
        &mut self,
        call: &Call<'a>,
        templates: &[Def<'a>],
    ) -> Option<Def<'a>> {
        if let &[template] = templates {
            self.link(call, EdgeKind::Calls, template, Rule::TemplateRender);
            return Some(template);
        }
        for &template in templates {
            let (source, name) = (
                self.inspector.node_around(call.from),
                path::file_name(self.inspector.path(template)),
            );
            let possible = Possible::new(
                source,
                name,
                EdgeKind::Calls,
                Doubt::SeveralTargets,
                call.at,
            );
            self.resolution.possible.push(Possible {
                target: template.node(),
                ..possible
            });
        }
        None
    }
}
