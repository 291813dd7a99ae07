//! The words that search finds each symbol by.

use std::cmp::Reverse;

use crate::extract::Symbol;
use crate::model::{NodeKind, words};

/// For each symbol: its name; its qualifier, path, signature and doc; and its body.
pub(super) fn search_text(file_path: &str, text: &str, symbols: &[Symbol]) -> Vec<[String; 3]> {
    let mut path_words = String::new();
    words::for_index(file_path, &mut path_words);
    let columns = symbols.iter().zip(bodies(text, symbols)).map(|(symbol, body)| {
        let (mut names, mut about) = (String::new(), String::new());
        words::for_index(&symbol.name, &mut names);
        if symbol.kind == NodeKind::Import {
            return [names, about, String::new()];
        }
        // A file's qualifier is part of its path.
        if symbol.kind != NodeKind::File {
            words::for_index(&symbol.qualifier, &mut about);
        }
        about.push_str(&path_words);
        [&symbol.signature, &symbol.docstring]
            .into_iter()
            .flatten()
            .for_each(|text| words::for_index(text, &mut about));
        [names, about, body]
    });
    columns.collect()
}

/// Gives each stretch of the text to the innermost symbol around it, so that no word is stored twice.
fn bodies(text: &str, symbols: &[Symbol]) -> Vec<String> {
    let mut bodies = vec![String::new(); symbols.len()];
    let mut cursor = 0;
    let mut give = |owner: usize, until: usize| {
        if let Some(stretch) = text.get(cursor..until.min(text.len())) {
            words::for_index(stretch, &mut bodies[owner]);
            cursor += stretch.len();
        }
    };
    let mut order: Vec<usize> = (1..symbols.len()).collect();
    order.sort_by_key(|&index| (symbols[index].bytes.start, Reverse(symbols[index].bytes.end)));
    let mut open: Vec<usize> = Vec::new();
    for next in order.into_iter().map(Some).chain([None]) {
        let start = next.map_or(usize::MAX, |next| symbols[next].bytes.start);
        while let Some(ended) = open.pop_if(|last| symbols[*last].bytes.end <= start) {
            give(ended, symbols[ended].bytes.end);
        }
        give(open.last().copied().unwrap_or(0), start);
        open.extend(next);
    }
    bodies
}
