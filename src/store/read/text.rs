//! Full-text search. Callers give phrases, never FTS5 syntax, so a user's text stays text.

use rusqlite::params;
use rustc_hash::FxHashSet;

use crate::model::{FileId, Node, NodeKey, Result, words};
use crate::store::{Occurrences, Reader};

/// A part of a symbol that text search knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Name,
    /// Its qualifier, path, signature and doc.
    About,
    Body,
}

/// Words that must follow each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phrase {
    words: Vec<String>,
    open_ended: bool,
}

impl Phrase {
    /// Gives nothing for a text without words.
    pub fn exact(text: &str) -> Option<Phrase> {
        let words = words::for_query(text);
        (!words.is_empty()).then_some(Phrase {
            words,
            open_ended: false,
        })
    }

    /// As [`Phrase::exact`], but the last word may go on.
    pub fn prefix(text: &str) -> Option<Phrase> {
        Phrase::exact(text).map(|phrase| Phrase {
            open_ended: true,
            ..phrase
        })
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Where it first occurs among words that [`words::for_query`] gave.
    pub fn find_in(&self, text: &[String]) -> Option<usize> {
        let (last, leading) = self.words.split_last()?;
        text.windows(self.words.len()).position(|window| {
            let end = &window[leading.len()];
            window.starts_with(leading)
                && if self.open_ended {
                    end.starts_with(last)
                } else {
                    end == last
                }
        })
    }
}

/// Words are letters and digits, so they need no escaping.
fn any_of(phrases: &[Phrase]) -> String {
    let quote = |phrase: &Phrase| {
        format!(
            "\"{}\"{}",
            phrase.words.join(" "),
            if phrase.open_ended { "*" } else { "" }
        )
    };
    phrases.iter().map(quote).collect::<Vec<_>>().join(" OR ")
}

impl Reader<'_> {
    /// The nodes that have any of the phrases in a column.
    pub fn nodes_with_phrase(&self, column: Column, phrases: &[Phrase]) -> Result<Vec<Node>> {
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        let column = match column {
            Column::Name => "names",
            Column::About => "about",
            Column::Body => "body",
        };
        let expression = format!("{column}: ({})", any_of(phrases));
        self.nodes_where(
            "s.key IN (SELECT rowid FROM words WHERE words MATCH ?)",
            [expression],
        )
    }

    /// The nodes that have any of the phrases in their name.
    pub fn keys_named_with(&self, phrases: &[Phrase]) -> Result<Vec<NodeKey>> {
        let sql = "SELECT rowid FROM words WHERE words MATCH ?";
        let expression = format!("names: ({})", any_of(phrases));
        self.rows(sql, [expression], |row| row.get(0).map(NodeKey))
    }

    /// Every node that has any of the phrases, in no order.
    pub fn occurrences(&self, phrases: &[Phrase]) -> Result<Vec<(NodeKey, Occurrences)>> {
        let sql = "SELECT words.rowid, occurrences(words), sz
             FROM words CROSS JOIN words_docsize ON id = words.rowid WHERE words MATCH ?";
        self.rows(sql, [any_of(phrases)], |row| {
            let occurrences = Occurrences::read(row.get(1)?, row.get_ref(2)?.as_blob()?);
            Ok((NodeKey(row.get(0)?), occurrences))
        })
    }

    /// The files that have a text's words in a row.
    pub fn files_with_phrase(&self, phrase: &Phrase) -> Result<FxHashSet<FileId>> {
        let sql = "SELECT rowid FROM words WHERE words MATCH ?";
        self.gather(sql, [any_of(std::slice::from_ref(phrase))], |row| {
            Ok(NodeKey(row.get(0)?).file())
        })
    }

    /// How many nodes have any of the phrases.
    pub fn count_with_phrases(&self, phrases: &[Phrase]) -> Result<usize> {
        let sql = "SELECT count(*) FROM words WHERE words MATCH ?";
        let count = self.row(sql, [any_of(phrases)], |row| row.get::<_, u32>(0))?;
        Ok(count.unwrap_or(0) as usize)
    }

    /// Some of the nodes that have a text's words in a row.
    pub fn keys_with_words(&self, text: &str, limit: usize) -> Result<Vec<NodeKey>> {
        let Some(phrase) = Phrase::exact(text) else {
            return Ok(Vec::new());
        };
        let sql = "SELECT rowid FROM words WHERE words MATCH ? LIMIT ?";
        self.rows(
            sql,
            params![any_of(&[phrase]), super::limit(limit)],
            |row| row.get(0).map(NodeKey),
        )
    }

    /// How many nodes a search looks through.
    pub fn searchable_count(&self) -> Result<u32> {
        let sql = "SELECT coalesce(sum(node_count), 0) FROM sources";
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_row([], |row| row.get(0))?)
    }

    /// Every node that has any of the phrases, with its BM25 score, in no order. Higher is better.
    /// `weights` are those of the name, the about and the body.
    pub fn text_scores(
        &self,
        phrases: &[Phrase],
        weights: [f64; 3],
    ) -> Result<Vec<(NodeKey, f64)>> {
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        let [name, about, body] = weights;
        let sql = "SELECT rowid, -bm25(words, ?, ?, ?) FROM words WHERE words MATCH ?";
        self.rows(sql, params![name, about, body, any_of(phrases)], |row| {
            Ok((NodeKey(row.get(0)?), row.get(1)?))
        })
    }
}
