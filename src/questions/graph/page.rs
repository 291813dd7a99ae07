//! A picture as one page that loads nothing. The project's names reach it only as JSON, which its
//! script shows as text.

use serde_json::json;

use super::find::Picture;
use super::layout;
use super::text::{caption, omissions};
use crate::reply::text::one_line;

const MAX_CAPTION_CHARACTERS: usize = 60;

pub fn html(picture: &Picture) -> String {
    let captions = picture
        .nodes
        .iter()
        .map(|shape| one_line(&caption(picture, shape), MAX_CAPTION_CHARACTERS));
    let captions = Vec::from_iter(captions);
    let layout = layout::of(picture, &captions);
    let data = json!({ "picture": picture, "captions": captions, "layout": layout, "note": omissions(&picture.omitted) });
    // Only `<` could end the element that holds the data, which goes in last so that nothing in it
    // is replaced.
    include_str!("page.html")
        .replacen("/* style */", include_str!("page.css"), 1)
        .replacen("/* script */", include_str!("page.js"), 1)
        .replacen("/* data */", &data.to_string().replace('<', "\\u003c"), 1)
}
