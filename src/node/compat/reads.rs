//! Plain lists, from which JavaScript builds the answers of the compatibility methods.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::frameworks;
use crate::model::{NodeKind, Result};
use crate::node::bridge::{Count, to_json};
use crate::node::reads::about;
use crate::store::{Column, Phrase, PossibleUse, Reader};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CompatRead {
    NodesByIds { ids: Vec<String> },
    NodesWithNamePrefix { prefix: String },
    NodesWithNamePart { text: String },
    NodesWithNameWord { word: String },
    HasText { word: String },
    UnreferencedNodes { kinds: Vec<NodeKind> },
    MostDependedOn { limit: Count },
    FileLinks {},
    Frameworks {},
    GeneratedPaths {},
    LanguagesWithExports {},
    PossibleNames {},
    PossibleFrom { id: String },
    PossibleInFile { path: String },
}

impl CompatRead {
    pub fn answer(self, reader: &Reader) -> Result<String> {
        match self {
            CompatRead::NodesByIds { ids } => to_json(reader.nodes_by_ids(&ids)?),
            CompatRead::NodesWithNamePrefix { prefix } => {
                to_json(reader.nodes_with_name_prefix(&prefix)?)
            }
            CompatRead::NodesWithNamePart { text } => {
                let text = text.to_lowercase();
                to_json(
                    reader.nodes(
                        reader.keys_whose_name(|name| name.to_lowercase().contains(&text))?,
                    )?,
                )
            }
            CompatRead::NodesWithNameWord { word } => {
                to_json(reader.nodes_with_phrase(Column::Name, Phrase::exact(&word).as_slice())?)
            }
            CompatRead::HasText { word } => to_json(
                !reader
                    .text_scores(Phrase::prefix(&word).as_slice(), [1.0; 3])?
                    .is_empty(),
            ),
            CompatRead::UnreferencedNodes { kinds } => to_json(reader.unreferenced_nodes(&kinds)?),
            CompatRead::MostDependedOn { limit } => to_json(reader.most_depended_on(limit.0)?),
            CompatRead::FileLinks {} => to_json(reader.file_links()?),
            CompatRead::Frameworks {} => {
                let (imports, files) =
                    (reader.nodes_of_kinds(&[NodeKind::Import])?, reader.files()?);
                let modules = Vec::from_iter(imports.iter().map(|import| import.name.as_str()));
                let paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
                to_json(frameworks::detected(&modules, &paths))
            }
            CompatRead::GeneratedPaths {} => to_json(reader.generated_paths()?),
            CompatRead::LanguagesWithExports {} => to_json(reader.languages_with_exports()?),
            CompatRead::PossibleNames {} => to_json(reader.possible_names()?),
            CompatRead::PossibleFrom { id } => about(reader, &id, |node| {
                Ok(references(reader.possible_uses_from(node.key)?))
            }),
            CompatRead::PossibleInFile { path } => {
                to_json(references(reader.possible_uses_in_file(&path)?))
            }
        }
    }
}

/// Possible uses in the shape of `UnresolvedReference`.
fn references(uses: Vec<PossibleUse>) -> Vec<Value> {
    let reference = |found: PossibleUse| {
        json!({
            "fromNodeId": found.source,
            "referenceName": found.name,
            "referenceKind": found.kind,
            "line": found.at.line,
            "column": found.at.column,
            "filePath": found.file_path,
            "language": found.language,
        })
    };
    uses.into_iter().map(reference).collect()
}
