//! The keys of a Terraform `.tfvars` file: the `region =` of `region = "eu-west-1"`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static KEY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)^[A-Za-z_][\w-]*[ \t]*=").expect("the pattern is valid"));
static HEREDOC: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)<<-?([\w-]+)\s*$").expect("the pattern is valid"));

pub(super) fn keys(text: &str) -> Vec<Range<usize>> {
    let (mut keys, mut end) = (Vec::new(), 0);
    let mut closer: Option<&[u8]> = None;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let line = line.trim_start().as_bytes();
        // A line of base64 in a heredoc looks like a key.
        if let Some(awaited) = closer {
            closer = (line.trim_ascii_end() != awaited).then_some(awaited);
            continue;
        }
        let start = end - line.len();
        keys.extend(KEY.find(line).map(|key| start..start + key.end()));
        closer = HEREDOC
            .captures(line)
            .and_then(|found| Some(found.get(1)?.as_bytes()));
    }
    keys
}
