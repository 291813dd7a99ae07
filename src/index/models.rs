//! The project's own models, which `codegraph.json` names.

use std::sync::Arc;

use crate::extract::extract;
use crate::languages;
use crate::libraries::{Fault, Model};
use crate::model::{Problem, ProblemCode, Severity};
use crate::resolve::Libraries;
use crate::scan::Manifests;

/// A model with a fault is left out, and reported among the manifests' problems.
pub(super) fn libraries(manifests: &mut Manifests) -> Libraries {
    let mut own = Vec::new();
    for path in &manifests.models {
        let read = match manifests.texts.get(path) {
            Some(text) => read(path, text),
            None => Err(Fault {
                line: 1,
                message: "the file cannot be read".to_owned(),
            }),
        };
        match read {
            Ok(model) => own.push(model),
            Err(Fault { line, message }) => {
                let message = format!("the model is ignored: {message}");
                let problem =
                    Problem::new(Severity::Warning, ProblemCode::BadConfig, path, message);
                manifests.problems.push(Problem {
                    line: u32::try_from(line).ok(),
                    ..problem
                });
            }
        }
    }
    Libraries::new(languages::notation(), own)
}

pub fn check_models(manifests: &mut Manifests) {
    libraries(manifests);
}

fn read(path: &str, text: &str) -> Result<(&'static str, Arc<Model>), Fault> {
    let model = Model::parse(path, text)?;
    let Some(name) = &model.language else {
        return Err(Fault::at(
            text,
            0,
            r#"it needs a language, as in `language = "python"`"#,
        ));
    };
    let language = languages::by_name(&name.get_ref().to_ascii_lowercase()).ok_or_else(|| {
        Fault::at(
            text,
            name.span().start,
            format!("{:?} is not a supported language", name.get_ref()),
        )
    })?;
    if !model.defines.is_empty() {
        let offset = text.find("[[defines]]").unwrap_or_default();
        return Err(Fault::at(
            text,
            offset,
            "only a built-in model can have `defines`",
        ));
    }
    check_declarations(&model, text)?;
    Ok((language.family(), Arc::new(model)))
}

fn check_declarations(model: &Model, text: &str) -> Result<(), Fault> {
    let Some(declarations) = &model.declarations else {
        return Ok(());
    };
    let problems = extract(languages::notation(), "", declarations.get_ref()).problems;
    let Some(problem) = problems.first() else {
        return Ok(());
    };
    // TOML drops a line end that follows the opening quotes.
    let span = declarations.span();
    let lines = |text: &str| text.matches('\n').count();
    let dropped = lines(&text[span.clone()]).saturating_sub(lines(declarations.get_ref()));
    let start = Fault::at(
        text,
        span.start,
        "its declarations are not valid TypeScript",
    );
    Err(Fault {
        line: start.line + dropped + problem.line.unwrap_or(1) as usize - 1,
        ..start
    })
}

#[cfg(test)]
mod tests {
    use crate::libraries::Model;
    use crate::model::resources;

    #[test]
    fn every_built_in_model_is_sound() {
        for (path, text) in resources::under("models") {
            let checked =
                Model::parse(path, text).and_then(|it| super::check_declarations(&it, text));
            if let Err(fault) = checked {
                panic!("{path}:{}: {}", fault.line, fault.message);
            }
        }
    }
}
