//! Runs each check on seeded changes to its seeds. `SEED=7 npm test` tries others.

use std::panic::catch_unwind;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::seeds;

/// What parsers look for, and characters of several bytes.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "<", ">", "\"", "'", "`", "\\", "/", "*", "#", "@", "%", "$", ":",
    ",", ".", "-", "=", " ", "\n", "\t", "\0", "..", "é", "İ", "“", "🙂", "\u{a0}", "\u{2028}",
];

struct Random {
    seed: String,
    draws: u64,
}

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.draws += 1;
        (xxh3_64_with_seed(self.seed.as_bytes(), self.draws) % bound as u64) as usize
    }

    fn pick<'a>(&mut self, items: &'a [impl AsRef<str>]) -> &'a [u8] {
        items[self.below(items.len())].as_ref().as_bytes()
    }
}

fn changed(input: &[u8], seeds: &[String], random: &mut Random) -> Vec<u8> {
    let (head, rest) = input.split_at(random.below(input.len() + 1));
    let (middle, tail) = rest.split_at(random.below(rest.len().min(20) + 1));
    let other = random.pick(seeds);
    match random.below(6) {
        0 => head.to_vec(),
        1 => [head, tail].concat(),
        2 => [head, middle, middle, tail].concat(),
        3 => [head, &other[random.below(other.len() + 1)..]].concat(),
        _ => [head, random.pick(PIECES), rest].concat(),
    }
}

fn run(name: &str, check: fn(&[u8]), rounds: usize) {
    let seeds = seeds::of(name);
    assert!(!seeds.is_empty(), "{name} has no seeds");
    let run = |input: &[u8]| {
        let is_kept = catch_unwind(|| check(input)).is_ok();
        assert!(is_kept, "on {:?}", String::from_utf8_lossy(input));
    };
    for input in seeds::written(name) {
        run(input.as_bytes());
    }
    let mut random = Random {
        seed: format!("{name} {}", std::env::var("SEED").unwrap_or_default()),
        draws: 0,
    };
    for _ in 0..rounds {
        let mut input = random.pick(&seeds).to_vec();
        for _ in 0..=random.below(3) {
            input = changed(&input, &seeds, &mut random);
        }
        run(&input);
    }
}

macro_rules! tests {
    ($($check:ident: $rounds:literal,)*) => {$(
        #[test]
        fn $check() {
            run(stringify!($check), super::$check, $rounds);
        }
    )*};
}

tests! {
    queries: 500,
    patches: 300,
    manifests: 500,
    lessons: 2000,
    search: 2000,
    urls: 2000,
    rewriters: 3000,
    sources: 300,
    trees: 5000,
    models: 300,
}

#[test]
fn trees_of_all_cases() {
    for seed in seeds::of("trees") {
        let is_kept = catch_unwind(|| super::trees(seed.as_bytes())).is_ok();
        assert!(is_kept, "on {seed:?}");
    }
}
