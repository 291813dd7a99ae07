//! Runs the command line for `js/cli.js`.

use std::convert::Infallible;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use napi::threadsafe_function::ThreadsafeFunctionCallMode::NonBlocking;
use napi_derive::napi;
use quick_cache::sync::Cache;

use super::bridge::{Callback, Code, guarded, spawn, throwing};
use crate::agents::Program;
use crate::project::{IndexFolder, index_folder_name};

/// Where Node, the package and this addon are, so that the installer can copy them.
#[napi(object)]
pub struct Package {
    pub node: String,
    pub root: String,
    pub addon: String,
}

/// Returns at once, and later calls `exit` with the status.
///
/// `index_folder` can run only on the JavaScript thread, and the server needs it from others. So
/// the command gets a thread of its own, which leaves that one free to answer.
#[napi]
pub fn run_cli(
    arguments: Vec<String>,
    package: Package,
    index_folder: Callback<String, String>,
    exit: Callback<u32>,
) -> napi::Result<(), Code> {
    // A server asks about the same root at every call, and need not wake that thread each time.
    let known = Cache::<PathBuf, PathBuf>::new(64);
    let folder = IndexFolder::new(move |root| {
        let usual = root.join(index_folder_name(root));
        let Ok(folder) =
            known.get_or_insert_with(&usual, || Ok::<_, Infallible>(locate(&index_folder, root)));
        folder
    });
    let program = Program::Package {
        node: package.node.into(),
        root: package.root.into(),
        addon: package.addon.into(),
    };
    throwing(|| {
        spawn(move || {
            let outcome = guarded(|| {
                Ok(crate::cli::run(
                    arguments.into_iter().map(OsString::from),
                    folder,
                    program,
                ))
            });
            // The panic hook has printed the cause. Node will not flush Rust's buffer, and nobody
            // is left to tell if that fails.
            let _ = std::io::stdout().flush();
            exit.call(outcome.map_or(1, u32::from), NonBlocking);
        })
    })
}

/// Panics if the host's function throws: any other folder would be the wrong one.
fn locate(index_folder: &Callback<String, String>, root: &Path) -> PathBuf {
    let (sender, receiver) = mpsc::channel();
    index_folder.call_with_return_value(
        root.to_string_lossy().into_owned(),
        NonBlocking,
        move |folder, _| {
            sender
                .send(folder.map_err(|error| error.to_string()))
                .expect("the caller waits");
            Ok(())
        },
    );
    match receiver
        .recv()
        .unwrap_or_else(|_| Err("Node is exiting".to_owned()))
    {
        Ok(folder) => PathBuf::from(folder),
        Err(cause) => panic!(
            "cannot locate the index folder of {}: {cause}",
            root.display()
        ),
    }
}
