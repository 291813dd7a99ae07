//! The arguments of `lessons add` and `lessons list`. Unlike a [`super::Question`], they need no
//! index, and use one where there is one.

use std::path::Path;

use clap::Args;
use serde::{Deserialize, Deserializer};
use ts_rs::TS;

use super::Page;
use super::arguments::words;
use crate::agents::lessons::{self as file, Added};
use crate::model::Result;
use crate::query::lessons::{self, Filter, Listing};
use crate::query::survey::Survey;

#[derive(Args, Deserialize, TS)]
#[ts(rename = "AddLessonArguments", optional_fields)]
pub struct AddLesson {
    /// One line, of at most 500 characters
    #[arg(required = true)]
    #[serde(deserialize_with = "words")]
    #[ts(as = "String")]
    pub text: Vec<String>,
    /// Up to 20 letters, digits, _ or - [default: GENERAL]
    #[arg(short, long)]
    pub category: Option<String>,
    /// What it concerns. It may be given several times
    #[arg(short, long, value_name = "FILE|SYMBOL")]
    #[serde(default, deserialize_with = "one_or_several")]
    #[ts(type = "string | readonly string[]")]
    pub about: Vec<String>,
}

impl AddLesson {
    pub fn run(&self, root: &Path, survey: Option<&Survey>) -> Result<Added> {
        file::add(
            root,
            survey,
            &self.text.join(" "),
            self.category.as_deref(),
            &self.about,
        )
    }
}

#[derive(Args, Deserialize, TS)]
#[ts(rename = "LessonsArguments", optional_fields)]
pub struct ListLessons {
    /// Only those that have all these words
    #[arg(value_name = "WORDS")]
    #[serde(default, deserialize_with = "words")]
    #[ts(as = "String")]
    pub query: Vec<String>,
    /// Only those of this category
    #[arg(short, long)]
    pub category: Option<String>,
    /// Only those that concern this
    #[arg(short, long, value_name = "FILE|SYMBOL")]
    pub about: Option<String>,
}

impl ListLessons {
    pub fn run(&self, root: &Path, survey: Option<&Survey>, page: Page) -> Result<Listing> {
        let words = self.query.join(" ");
        let filter = Filter {
            words: Some(&words),
            category: self.category.as_deref(),
            about: self.about.as_deref(),
            limit: page.limit,
            offset: page.offset(),
        };
        lessons::list(root, survey, filter)
    }
}

fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Given {
        One(String),
        Several(Vec<String>),
    }
    Ok(match Given::deserialize(deserializer)? {
        Given::One(one) => vec![one],
        Given::Several(several) => several,
    })
}
