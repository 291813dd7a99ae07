//! A progress bar on standard error, when that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal::has_unicode;
use crate::index::{IndexProgress, Phase, Run};

/// Runs some indexing under a bar, which is gone when it ends.
pub fn with_bar<T>(is_quiet: bool, work: impl FnOnce(Run) -> T) -> T {
    let bar = if is_quiet {
        ProgressBar::hidden()
    } else {
        ProgressBar::no_length()
    };
    if bar.is_hidden() {
        return work(Run::default());
    }
    let style = |template| {
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        style.progress_chars(if has_unicode() { "█░" } else { "#-" })
    };
    let (measured, open_ended) = (
        style("{prefix:9} {bar:28} {pos}/{len} {wide_msg}"),
        style("{prefix:9} {elapsed}"),
    );
    let show = |progress: &IndexProgress| {
        let phase = match progress.phase {
            Phase::Scanning => "Scanning",
            Phase::Parsing => "Parsing",
            Phase::Resolving => "Resolving",
            Phase::Linking => "Linking",
        };
        if bar.prefix() != phase {
            bar.set_prefix(phase);
            bar.set_style(if progress.total > 0 {
                measured.clone()
            } else {
                open_ended.clone()
            });
            bar.set_length(progress.total as u64);
        }
        bar.set_position(progress.current as u64);
        bar.set_message(progress.current_file.clone().unwrap_or_default());
    };
    let outcome = work(Run {
        progress: Some(&show),
        cancel: None,
    });
    bar.finish_and_clear();
    outcome
}
