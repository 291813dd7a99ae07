//! The command line as a standalone binary, for machines without Node.

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = std::env::args_os().skip(1);
    ExitCode::from(codegraph::cli::run(
        arguments,
        codegraph::project::IndexFolder::native(),
        codegraph::agents::Program::Binary,
    ))
}
