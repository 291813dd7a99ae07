//! The TypeScript declarations of the questions, which `npm run generate` saves.

use std::any::TypeId;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use ts_rs::{Config, TS, TypeVisitor};

use super::{Question, schema};
use crate::model::{Edge, EdgeKind, Node, NodeKind};
use crate::query::search::SearchResult;

/// The types that `index.d.ts` declares, as the original's API fixes them.
macro_rules! declared_in_index {
    ($($name:ident),*) => {$(
        impl TS for $name {
            type WithoutGenerics = Self;
            type OptionInnerType = Self;

            fn name(_: &Config) -> String {
                stringify!($name).to_owned()
            }

            fn inline(config: &Config) -> String {
                Self::name(config)
            }
        }
    )*};
}

declared_in_index!(Edge, EdgeKind, Node, NodeKind, SearchResult);

#[derive(Default)]
pub struct Declarations {
    seen: FxHashSet<TypeId>,
    /// By name, since ts-rs visits them in an order that differs from build to build.
    types: BTreeMap<String, String>,
    /// The members of the interface `Questions`.
    members: Vec<String>,
}

fn config() -> Config {
    Config::new().with_large_int("number")
}

impl Declarations {
    /// A type, and all that it refers to.
    pub fn add<T: TS + 'static + ?Sized>(&mut self) {
        if !self.seen.insert(TypeId::of::<T>()) {
            return;
        }
        // Only a derived type has a path, and a declaration.
        if T::output_path().is_some() {
            let docs = T::docs().unwrap_or_default();
            let declaration = format!("{docs}export {}", T::decl(&config()));
            let namesake = self.types.insert(T::ident(&config()), declaration);
            assert!(
                namesake.is_none(),
                "two types are named {}",
                T::ident(&config())
            );
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }

    pub fn question<Q: Question>(&mut self, name: &str) {
        self.add::<Q>();
        self.add::<Q::Answer>();
        let schema = schema::<Q>();
        let required = schema["required"].as_array().into_iter().flatten();
        let required = String::from_iter(required.map(|name| format!(" | {name}")));
        self.members.push(format!(
            "/** {}. */\n{name}: Question<{}, {}, {}>;",
            format_args!("`limit`: {}", Q::LIMIT.help()),
            Q::name(&config()),
            if required.is_empty() {
                "never"
            } else {
                &required
            },
            Q::Answer::name(&config()),
        ));
    }

    pub fn finish(self) -> String {
        format!(
            "/** The questions, by name. */\nexport interface Questions {{\n{}\n}}\n\n{}\n",
            self.members.join("\n"),
            Vec::from_iter(self.types.into_values()).join("\n\n"),
        )
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        self.add::<T>();
    }
}
