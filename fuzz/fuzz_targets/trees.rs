#![no_main]

use codegraph::properties::{seeds, trees};

libfuzzer_sys::fuzz_target!(init: seeds::write("trees"), |bytes: &[u8]| trees(bytes));
