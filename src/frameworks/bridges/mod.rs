//! Calls between the languages of a mobile application. Each side knows the other only by names in
//! strings, so the two meet on a channel made of those names.

pub mod android;
pub mod events;
pub mod expo;
pub mod ios;
pub mod script;
pub mod selectors;

use super::channel::Channel;

/// React Native and Expo keep their modules apart.
#[derive(Clone, Copy, PartialEq)]
enum Host {
    ReactNative,
    Expo,
}

impl Host {
    fn channel(self, names: [&str; 3]) -> Channel {
        Channel::named(&names).and(if self == Host::Expo {
            "expo"
        } else {
            "react-native"
        })
    }

    fn method(self, module: &str, name: &str) -> Channel {
        self.channel(["method", plain(module), name])
    }

    fn view(self, name: &str) -> Channel {
        self.channel(["view", plain(name), ""])
    }

    /// Each of Expo's modules has its own events. React Native's share one set of names.
    fn event(self, module: &str, name: &str) -> Channel {
        self.channel(["event", if self == Host::Expo { module } else { "" }, name])
    }
}

/// React Native drops these prefixes from a name.
fn plain(name: &str) -> &str {
    name.strip_prefix("RCT")
        .or(name.strip_prefix("RK"))
        .unwrap_or(name)
}
