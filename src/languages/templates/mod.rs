//! Templates. Where their code is a programming language's, it is written out for that language to
//! read. The rest becomes marks, which the rules in `frameworks::templates` follow:
//!
//! | Label | Says |
//! |---|---|
//! | `include` | Another template is rendered here |
//! | `define`, `block` | A named part is defined, or rendered |
//! | `tag`, `attribute` | A name that a component or a directive may have |
//! | `function` | A filter, a pipe, a tag or a function that the application may register |
//! | `member` | A path from a variable, as `shelf.books[].title()`. `?` is a value that is not known |
//! | `url` or `route`, with `verb` | A link or a form. With `data`, a URL for a script to use |
//! | `page` | The template's own route |

mod angular;
mod blade;
mod erb;
mod expressions;
mod go;
mod html;
mod jinja;
mod links;
mod razor;

pub(super) use angular::translate_inline as inline_angular;
pub(super) use blade::translate as blade;

use super::text::{SEMANTICS, syntax};
use super::{Language, csharp, javascript, ruby};
use crate::extract::Syntax;
use crate::model::path;

pub static TWIG: Language = Language::new("twig", &["twig"], &TWIG_SYNTAX, &SEMANTICS);
pub static RAZOR: Language = Language::new(
    "razor",
    &["cshtml", "razor"],
    &RAZOR_SYNTAX,
    csharp::CSHARP.semantics,
);
pub static ERB: Language = Language {
    has_path: is_erb_view,
    ..Language::new("erb", &[], &ERB_SYNTAX, ruby::RUBY.semantics)
};
/// One that none of the next three claims has only links.
pub static HTML: Language = Language {
    has_path: is_html_template,
    ..Language::new("html", &[], &HTML_SYNTAX, &SEMANTICS)
};
pub static ANGULAR: Language = Language {
    claims: |file, text| is_html_template(file) && is_angular(file, text),
    ..Language::new(
        "angular",
        &[],
        &ANGULAR_SYNTAX,
        javascript::TYPESCRIPT.semantics,
    )
};
pub static GO_TEMPLATE: Language = Language {
    claims: |file, text| is_html_template(file) && go::is_written_in(text),
    ..Language::new("gotemplate", &[], &GO_SYNTAX, &SEMANTICS)
};
pub static JINJA: Language = Language {
    claims: |file, text| is_html_template(file) && (text.contains("{%") || text.contains("{{")),
    ..Language::new("jinja", &[], &JINJA_SYNTAX, &SEMANTICS)
};

static TWIG_SYNTAX: Syntax = Syntax {
    translate: jinja::translate,
    ..syntax("php")
};
static RAZOR_SYNTAX: Syntax = Syntax {
    translate: razor::translate,
    ..syntax("dotnet")
};
static ERB_SYNTAX: Syntax = Syntax {
    translate: erb::translate,
    ..syntax("ruby")
};
static HTML_SYNTAX: Syntax = Syntax {
    translate: jinja::translate,
    ..syntax("text")
};
static ANGULAR_SYNTAX: Syntax = Syntax {
    translate: angular::translate,
    ..syntax("javascript")
};
static GO_SYNTAX: Syntax = Syntax {
    translate: go::translate,
    ..syntax("go")
};
static JINJA_SYNTAX: Syntax = Syntax {
    translate: jinja::translate,
    ..syntax("python")
};

const TEMPLATE_FOLDERS: [&str; 8] = [
    "templates",
    "template",
    "views",
    "layouts",
    "partials",
    "jinja2",
    "tmpl",
    "ui",
];
const ENGINE_EXTENSIONS: [&str; 6] = ["gohtml", "gotmpl", "tmpl", "jinja", "jinja2", "njk"];

fn lies_in(file: &str, folders: &[&str]) -> bool {
    path::ancestors(file).any(|folder| folders.contains(&path::file_name(folder)))
}

/// Elsewhere ERB makes settings, whose values may be secrets.
fn is_erb_view(file: &str) -> bool {
    file.ends_with(".html.erb") || (file.ends_with(".erb") && lies_in(file, &["views"]))
}

/// Other HTML is mostly generated, and `settings.yaml.tmpl` may hold secrets.
fn is_html_template(file: &str) -> bool {
    match path::file_name(file).rsplit_once('.') {
        Some((_, "html")) => lies_in(file, &TEMPLATE_FOLDERS) || is_beside_components(file),
        Some((name, "j2")) => name.ends_with(".html"),
        Some((name, extension)) => {
            ENGINE_EXTENSIONS.contains(&extension)
                && (!name.contains('.')
                    || name.ends_with(".html")
                    || name.ends_with(".page")
                    || name.ends_with(".layout"))
        }
        None => false,
    }
}

fn is_beside_components(file: &str) -> bool {
    let is_sources = |folder: &str| {
        ["src/app", "src/lib"]
            .iter()
            .any(|end| folder.ends_with(end))
    };
    file.ends_with(".component.html")
        || file.ends_with(".ng.html")
        || path::ancestors(file).any(is_sources)
}

fn is_angular(file: &str, text: &str) -> bool {
    file.ends_with(".component.html")
        || (is_beside_components(file) && !text.contains("{%") && !go::is_written_in(text))
}
