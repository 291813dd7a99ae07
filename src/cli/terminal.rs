//! Standard output and error: colour, glyphs and questions.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::model::{Error, ErrorType, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// Writes with or without colour. Styles are left out, not stripped, so that source text passes
/// unchanged.
pub struct Terminal {
    choice: ColorChoice,
    colors_output: bool,
}

impl Terminal {
    pub fn new(no_color: bool, color: bool) -> Terminal {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let choice = match variable("FORCE_COLOR").as_deref() {
            _ if no_color => ColorChoice::Never,
            _ if color => ColorChoice::Always,
            _ if variable("NO_COLOR").is_some() => ColorChoice::Never,
            Some("0" | "false") => ColorChoice::Never,
            Some(_) => ColorChoice::Always,
            None => ColorChoice::Auto,
        };
        Terminal {
            choice,
            colors_output: has_color(choice, io::stdout()),
        }
    }

    pub fn has_color(&self) -> bool {
        self.colors_output
    }

    pub fn paint(&self, style: Style, text: impl Display) -> String {
        paint(self.colors_output, style, text)
    }

    /// Prints a result, with a final line end. Empty text prints nothing.
    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        let text = text.as_ref();
        if text.is_empty() {
            return Ok(());
        }
        let line_end = if text.ends_with('\n') { "" } else { "\n" };
        let mut output = AutoStream::always(io::stdout().lock());
        match write!(output, "{text}{line_end}").and_then(|()| output.flush()) {
            // A reader such as `head` has had enough.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(|cause| failure("write the output", cause)),
        }
    }

    pub fn print_json(&self, value: &impl Serialize) -> Result<()> {
        self.print(
            serde_json::to_string_pretty(value).map_err(|cause| failure("write JSON", cause))?,
        )
    }

    pub fn print_success(&self, text: impl Display) -> Result<()> {
        self.print(format!(
            "{} {text}",
            self.paint(GOOD, if has_unicode() { "✓" } else { "[ok]" })
        ))
    }

    /// Prints help or a usage error as the parser has styled it.
    pub fn print_usage(&self, usage: &clap::Error) -> Result<()> {
        let text = usage.render();
        let styled = |has_color| {
            if has_color {
                text.ansi().to_string()
            } else {
                text.to_string()
            }
        };
        if usage.use_stderr() {
            self.note(styled(has_color(self.choice, io::stderr())).trim_end());
            return Ok(());
        }
        self.print(styled(self.colors_output))
    }

    /// Writes a line to standard error. If that fails there is nowhere left to say so.
    pub fn note(&self, text: impl Display) {
        let _ = writeln!(AutoStream::always(io::stderr().lock()), "{text}");
    }

    pub fn warn(&self, text: impl Display) {
        self.note(format_args!(
            "{} {text}",
            paint(has_color(self.choice, io::stderr()), WARNING, "warning:")
        ));
    }

    pub fn error(&self, text: impl Display) {
        self.note(format_args!(
            "{} {text}",
            paint(has_color(self.choice, io::stderr()), ERROR, "error:")
        ));
    }

    /// Asks on standard input. Anything but yes, the end of input included, means no.
    pub fn confirm(&self, question: &str) -> Result<bool> {
        self.print(format!("{question} [y/N]"))?;
        let mut answer = String::new();
        io::stdin()
            .lock()
            .read_line(&mut answer)
            .map_err(|cause| failure("read the answer", cause))?;
        Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
    }
}

/// Whether a person is there to answer a question.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Whether to draw with more than ASCII. The Linux console and Windows' old one lack the glyphs.
pub fn has_unicode() -> bool {
    let is = |name, value: &str| std::env::var_os(name).is_some_and(|found| found == value);
    let is_old_console =
        is("TERM", "linux") || (cfg!(windows) && std::env::var_os("WT_SESSION").is_none());
    !is("CODEGRAPH_ASCII", "1") && (is("CODEGRAPH_UNICODE", "1") || !is_old_console)
}

fn has_color<S: anstream::stream::RawStream + IsTerminal>(choice: ColorChoice, stream: S) -> bool {
    match choice {
        ColorChoice::Auto => {
            IsTerminal::is_terminal(&stream) && AutoStream::choice(&stream) != ColorChoice::Never
        }
        chosen => chosen != ColorChoice::Never,
    }
}

fn paint(has_color: bool, style: Style, text: impl Display) -> String {
    if has_color {
        format!("{style}{text}{style:#}")
    } else {
        text.to_string()
    }
}

pub fn failure(step: &str, cause: impl Display) -> Error {
    Error::new(ErrorType::Internal, format!("cannot {step}: {cause}"))
}
