//! The folders of dependencies and build output, which are left out even when committed.

use crate::model::path;

/// Whether a folder of this name is left out at any depth.
#[rustfmt::skip]
pub fn is_skipped_folder(name: &str) -> bool {
    matches!(
        name,
        "node_modules" | "bower_components" | "jspm_packages" | "web_modules" | ".yarn" | ".pnpm-store" | ".next"
        | ".nuxt" | ".svelte-kit" | ".turbo" | ".vite" | ".parcel-cache" | ".angular" | ".docusaurus"
        | "storybook-static" | ".vinxi" | ".nitro" | "out-tsc" | ".vercel" | ".netlify" | ".wrangler" | "dist"
        | "build" | "out" | ".output" | "coverage" | ".nyc_output" | "__pycache__" | "__pypackages__" | ".venv"
        | "venv" | ".pixi" | ".pdm-build" | ".mypy_cache" | ".pytest_cache" | ".ruff_cache" | ".tox" | ".nox"
        | ".hypothesis" | ".ipynb_checkpoints" | ".eggs" | "target" | ".gradle" | "obj" | "vendor" | ".build"
        | "Pods" | "Carthage" | "DerivedData" | ".swiftpm" | ".dart_tool" | ".pub-cache" | ".cxx"
        | ".externalNativeBuild" | "vcpkg_installed" | ".bloop" | ".metals" | "lua_modules" | ".luarocks"
        | "__history" | "__recovery" | ".cache"
    ) || name.ends_with(".egg-info") || name.starts_with("cmake-build-") || name.starts_with("bazel-")
}

/// Whether the folder at a project path is left out, by its name or its place.
pub(super) fn is_skipped(folder: &str) -> bool {
    let name = path::file_name(folder);
    let holder = path::parent(folder);
    (is_skipped_folder(name) && !(name == "build" && is_in_jvm_sources(holder)))
        || (path::file_name(holder) == "res" && is_android_resources(name))
}

/// Under `src/main/java/` and its like, `build` is a package.
fn is_in_jvm_sources(folder: &str) -> bool {
    let parts: Vec<_> = folder.split('/').collect();
    parts
        .windows(3)
        .any(|parts| matches!(parts, ["src", _, "java" | "kotlin" | "scala"]))
}

/// A kind of resource, with any qualifiers, as in `values-night`.
#[rustfmt::skip]
fn is_android_resources(name: &str) -> bool {
    matches!(
        name.split_once('-').map_or(name, |(kind, _)| kind),
        "anim" | "animator" | "color" | "drawable" | "font" | "layout" | "menu" | "mipmap" | "navigation"
        | "transition" | "values" | "xml"
    )
}
