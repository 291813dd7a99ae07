//! Lessons as a list, and as the notes that end another reply.

use super::text::{self, count, lines_of, paragraphs};
use crate::query::lessons::{self, Lesson, Listed, Listing, Notes};
use crate::query::survey::Definition;

const MAX_NOTES: usize = 3;
/// A line that was written by hand may be of any length.
const MAX_CHARACTERS: usize = 500;

fn quote(lesson: &Lesson, vanished: &[String]) -> String {
    let anchor = |anchor: &String| {
        if vanished.contains(anchor) {
            format!("{anchor} [vanished]")
        } else {
            anchor.clone()
        }
    };
    let about = text::list(lesson.about.iter().map(anchor), 8);
    let about = if about.is_empty() {
        about
    } else {
        format!(" (about: {about})")
    };
    format!(
        "[{}] {}{about}",
        lesson.category,
        text::one_line(&lesson.text, MAX_CHARACTERS)
    )
}

pub fn list(
    Listing {
        lessons,
        total,
        kept,
    }: &Listing,
    offset: usize,
    budget: usize,
) -> String {
    let heading = match (total, kept) {
        (_, 0) => "This project has no lessons yet.".to_owned(),
        (0, _) => format!("No lesson matches. The project has {kept}."),
        _ => count(*total, "lesson") + ":",
    };
    let lines = lessons
        .iter()
        .map(|Listed { lesson, vanished }| format!("{} {}", lesson.id, quote(lesson, vanished)));
    let rest = total.saturating_sub(offset).saturating_sub(lessons.len());
    let more = (rest > 0).then(|| format!("+{rest} more; give words to look for."));
    text::fit(
        lines_of([heading].into_iter().chain(lines).chain(more)),
        budget,
        "Give words to look for.",
    )
}

pub fn added(lesson: &Lesson, is_duplicate: bool) -> String {
    let outcome = if is_duplicate {
        "Not added, as it is a duplicate of a lesson in"
    } else {
        "Added to"
    };
    format!(
        "{outcome} {}:\n{} {}",
        lesson.file,
        lesson.id,
        quote(lesson, &[])
    )
}

pub fn removed(lesson: &Lesson) -> String {
    format!(
        "Removed from {}:\n{} {}",
        lesson.file,
        lesson.id,
        quote(lesson, &[])
    )
}

/// The lessons about what a reply shows, within a third of its budget. They are quoted, since
/// anyone may have written them.
pub fn notes(notes: &Notes, shown: &[&Definition], budget: usize) -> String {
    let found = match notes {
        Ok(all) => lessons::concerning(all, shown),
        Err(error) => {
            return text::fit(
                format!("Project notes are not shown: {}.", error.message),
                budget / 3,
                "",
            );
        }
    };
    let render = |most: usize| {
        let quotes = found[..most]
            .iter()
            .map(|lesson| format!("> {}", quote(lesson, &[])));
        let more =
            (found.len() > most).then(|| format!("+{} more in `lessons`", found.len() - most));
        lines_of(
            ["Project notes:".to_owned()]
                .into_iter()
                .chain(quotes)
                .chain(more),
        )
    };
    (1..=found.len().min(MAX_NOTES))
        .rev()
        .map(render)
        .find(|text| text.len() < budget / 3)
        .unwrap_or_default()
}

/// A reply in the room that its notes leave, then the notes.
pub fn ending_with(notes: String, budget: usize, reply: impl FnOnce(usize) -> String) -> String {
    paragraphs([reply(room_beside(&notes, budget)), notes])
}

pub fn room_beside(notes: &str, budget: usize) -> usize {
    if notes.is_empty() {
        budget
    } else {
        budget.saturating_sub(notes.len() + 2)
    }
}
