//! The folders of dependencies and build output, which are left out even when committed.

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
