//! The closed vocabularies of the graph. Their order and spelling are public.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, FromRepr, IntoStaticStr, VariantArray};

/// Declares an enum that converts to and from its snake-case name and its stored number.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident as $case:literal { $($(#[$variant_doc:meta])* $variant:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[derive(Display, EnumString, FromRepr, IntoStaticStr, VariantArray)]
        #[serde(rename_all = $case)]
        #[strum(serialize_all = $case)]
        #[repr(u8)]
        pub enum $name { $($(#[$variant_doc])* $variant),* }

        impl $name {
            pub fn as_str(self) -> &'static str {
                self.into()
            }
        }
    };
}

vocabulary! {
    /// What a node stands for.
    NodeKind as "snake_case" {
        File, Module, Class, Struct, Interface, Trait, Protocol, Function, Method, Property, Field, Variable,
        Constant, Enum, EnumMember, TypeAlias, Namespace, Parameter, Import, Export, Route, Component, Union,
    }
}

impl NodeKind {
    /// Whether it declares a type that has members.
    pub fn is_class_like(self) -> bool {
        use NodeKind::*;
        matches!(
            self,
            Class | Struct | Interface | Trait | Protocol | Enum | Union
        )
    }

    /// Whether it only describes what other types provide.
    pub fn is_contract(self) -> bool {
        matches!(
            self,
            NodeKind::Interface | NodeKind::Trait | NodeKind::Protocol
        )
    }

    pub fn is_callable(self) -> bool {
        matches!(self, NodeKind::Function | NodeKind::Method)
    }
}

vocabulary! {
    /// How one node relates to another.
    EdgeKind as "snake_case" {
        Contains, Calls, Imports, Exports, Extends, Implements, References, TypeOf, Returns, Instantiates,
        Overrides, Decorates, Navigates,
    }
}

vocabulary! {
    Visibility as "snake_case" { Public, Private, Protected, Internal }
}

vocabulary! {
    /// Why a use has no certain target.
    Doubt as "snake_case" {
        /// `x.name()`, where the type of `x` is unknown. Only a member of that name can be meant.
        UnknownReceiver,
        /// `name()`, where no definition was found but one of the project's may be meant.
        UnknownName,
        /// Several definitions fit.
        SeveralTargets,
    }
}
