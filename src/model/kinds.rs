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
    /// The rule that inferred an edge which no scope, import or type proves.
    Rule as "kebab-case" {
        /// From an interface's or base's method to one that implements it.
        InterfaceImpl,
        /// From a call with a URL to the route that it matches.
        HttpRequest,
        /// From a link or a navigation call to its page.
        Navigation,
        /// From a page to the function that loads its data.
        PageLoad,
        /// To what a framework imports without being told.
        AutoImport,
        /// From a function that is named after a hook to that hook.
        Hook,
        /// From what runs a stored callback to the functions that were registered there.
        Callback,
        /// From what emits an event to those that listen for it on the same emitter.
        EventEmitter,
        /// From `setState` to the component's `render`.
        ReactRender,
        /// From a tag to the native component that it stands for.
        JsxRender,
        SwiftObjcBridge,
        /// From JavaScript to a method of one of React Native's modules.
        RnNativeModule,
        /// From native code that sends an event to JavaScript that listens for it.
        RnEventChannel,
        /// From a native component to its classes on each platform.
        FabricNativeImpl,
        /// From JavaScript to a function or a view of one of Expo's modules.
        ExpoModuleExtract,
        /// From Spring's `@Value` to the key that it reads.
        SpringValue,
    }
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
