//! ERB, as Ruby.

use super::html::{Page, find};
use super::links::{self, Spelling};
use crate::extract::Translation;
use crate::languages::ruby::RUBY;

const SPELLING: Spelling = Spelling {
    by_name: &["_path"],
    has_base: false,
};

pub fn translate(_: &str, text: &str) -> Option<Translation> {
    let (mut out, mut page) = (Translation::default(), Page::new(text));
    out.host = Some(RUBY.syntax);
    out.hide_the_rest();
    // In a lambda, its variables are locals.
    out.write("-> do\n", 0);
    let mut start = find(text, 0, "<%");
    while start < text.len() {
        let end = find(text, start + 2, "%>");
        let code = text[start + 2..end].trim_start_matches(['=', '-']);
        if !code.starts_with(['#', '%']) {
            let first = end - code.len();
            out.copy(text, first..first + code.trim_end_matches('-').len());
            out.write("\n", end);
        }
        page.mask(start..(end + 2).min(text.len()));
        start = find(text, end, "<%");
    }
    out.write("end\n", text.len());
    links::mark(&page, &page.tags(0..text.len()), &SPELLING, &mut out);
    Some(out)
}
