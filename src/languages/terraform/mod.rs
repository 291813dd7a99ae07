//! Terraform and OpenTofu. A folder is a module, in which each block is looked up by its address,
//! as `var.region` is.

mod reshape;

use super::{Language, queries};
use crate::extract::{Grammar, Syntax};
use crate::model::path;
use crate::resolve::{Located, Probe, Semantics, Stubs};

pub static TERRAFORM: Language =
    Language::new("terraform", &["tf", "tfvars", "tofu"], &SYNTAX, &SEMANTICS);

static GRAMMAR: Grammar =
    Grammar::new(tree_sitter_hcl::LANGUAGE, &[queries!("terraform/code.scm")]);

static SYNTAX: Syntax = Syntax {
    package_of: Some(|file_path, _| namespace(path::parent(file_path))),
    import_name: |specifier| {
        if specifier.starts_with(WHOLE_FOLDER) {
            ""
        } else {
            specifier
        }
    },
    reshape: Some(reshape::reshape),
    ..Syntax::new(&GRAMMAR, "terraform")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    locate,
    ..Semantics::new(&STUBS)
};

/// Put before a module's source, it asks for all that the folder declares and not for its main
/// file.
const WHOLE_FOLDER: &str = "<folder>";

fn namespace(folder: &str) -> String {
    format!("/{folder}")
}

fn locate(probe: &mut Probe, from: &str, specifier: &str) -> Located {
    let source = specifier.trim_start_matches(WHOLE_FOLDER);
    let is_local = matches!(source.split('/').next(), Some("." | ".."));
    if !is_local {
        return Located::External;
    }
    let Some(folder) = path::join(path::parent(from), source) else {
        return Located::External;
    };
    if source != specifier {
        return Located::Namespace(namespace(&folder));
    }
    let mut files = ["main.tf", "main.tofu", "variables.tf", "outputs.tf"].into_iter();
    files
        .find_map(|name| probe.file(&path::join(&folder, name)?))
        .map_or(Located::Unknown, Located::File)
}
