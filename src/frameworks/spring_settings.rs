//! Spring's `@Value("${server.port}")`, which reads a key of its module's settings.

use super::call::Call;
use super::reader::Reader;
use crate::model::{EdgeKind, Rule};

const FILES: [&str; 6] = [
    "application.properties",
    "application.yml",
    "application.yaml",
    "bootstrap.properties",
    "bootstrap.yml",
    "bootstrap.yaml",
];

pub fn visit<'a>(reader: &mut Reader<'_, 'a>, call: &Call<'a>) {
    if call.name != "Value" {
        return;
    }
    let Some((_, inside)) = reader.path().rsplit_once("src/") else {
        return;
    };
    let Some(text) = reader.text(call.argument(0, &["value"])) else {
        return;
    };
    // A test sees its own settings, and else the module's.
    let own = inside.split('/').next().unwrap_or_default();
    let sources = "../".repeat(inside.matches('/').count());
    for key in text
        .split("${")
        .skip(1)
        .filter_map(|rest| rest.split([':', '}']).next())
    {
        let mut files = [own, "main"]
            .into_iter()
            .flat_map(|set| FILES.map(|name| format!("{sources}{set}/resources/{name}")));
        let found = files.find_map(|relative| {
            let file = reader.inspector.file_beside(&relative)?;
            reader.inspector.exported_definition(file, key)
        });
        found
            .into_iter()
            .for_each(|key| reader.link(call, EdgeKind::References, key, Rule::SpringValue));
    }
}
