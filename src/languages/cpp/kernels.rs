//! What CUDA and Metal add to C++. With that blanked, a kernel is a function and its launch is a
//! call.

use std::borrow::Cow;

use crate::languages::blank;
use crate::languages::c::annotations::Tokens;

const CUDA_QUALIFIERS: &str = "__global__ __device__ __host__ __shared__ __constant__ __managed__ __forceinline__ \
    __noinline__ __grid_constant__ __launch_bounds__ __align__";
/// These are ordinary names in C++, and in Metal too where no type follows them.
const METAL_QUALIFIERS: &str = "kernel vertex fragment device constant thread threadgroup threadgroup_imageblock ray_data object_data";
/// How many tokens a launch's configuration may have.
const LAUNCH_LIMIT: usize = 256;

pub fn mask(text: &str) -> Cow<'_, str> {
    let is_metal = ["<metal_", "namespace metal", "[[buffer(", "[[stage_in]]"]
        .iter()
        .any(|mark| text.contains(mark));
    if !is_metal
        && !["<<<", "__global__", "__device__"]
            .iter()
            .any(|mark| text.contains(mark))
    {
        return Cow::Borrowed(text);
    }
    let (tokens, mut bytes) = (Tokens::new(text), text.as_bytes().to_vec());
    let starts = |index: usize, mark: &str| {
        tokens
            .ranges
            .get(index)
            .is_some_and(|token| text.as_bytes()[token.start..].starts_with(mark.as_bytes()))
    };
    let is_among = |words: &str, index| {
        words
            .split_ascii_whitespace()
            .any(|word| word == tokens.get(index))
    };
    let is_name = |index| {
        tokens
            .get(index)
            .starts_with(|first: char| first.is_alphabetic() || first == '_')
    };
    for index in 0..tokens.ranges.len() {
        let last = if is_among(CUDA_QUALIFIERS, index) {
            Some(tokens.macro_end(index))
        } else if starts(index, "<<<") {
            let mut inside =
                (index..index + LAUNCH_LIMIT).take_while(|&next| tokens.get(next) != ";");
            inside
                .find(|&next| starts(next, ">>>") && tokens.get(next + 3) == "(")
                .map(|close| close + 2)
        } else if is_metal && starts(index, "[[") {
            (index..index + LAUNCH_LIMIT)
                .find(|&next| starts(next, "]]"))
                .map(|close| close + 1)
        } else {
            (is_metal && is_among(METAL_QUALIFIERS, index) && is_name(index + 1)).then_some(index)
        };
        last.into_iter().for_each(|last| {
            blank(&mut bytes[tokens.ranges[index].start..tokens.ranges[last].end])
        });
    }
    Cow::Owned(String::from_utf8(bytes).expect("whole tokens were replaced"))
}
