//! Masks the literals that look like secrets, in code that nobody asked for by name.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::bytes::{Captures, Regex};

/// What stands for `NAME` in a pattern.
const NAME: &str = concat!(
    r"(?i:passw(?:or)?d|passphrase|pwd|(?:\b|_)pass|secret|token|credential|authorization",
    r"|(?:api|access|private|signing|encryption|license|master|auth|app)[_-]?key)",
    r"(?:s|[_-]?(?i:key|base|value|hash)|\d)*",
);
/// What stands for `LITERAL`. A signature that was cut short may end inside one.
const LITERAL: &str =
    r#"(?:\w{1,2}|@)?(?:"""([^"]+)|"((?:[^"\\]|\\.)+)|'((?:[^'\\]|\\.)+)|`([^`]+))"#;

/// Patterns over one line, in each of which the secret is the one group that takes part.
struct Form {
    /// A quick test of the line in lower case. It spares most lines the patterns, and most replies
    /// their compiling.
    may_hold: fn(&str) -> bool,
    patterns: &'static [&'static str],
    compiled: OnceLock<Regex>,
}

static FORMS: [Form; 3] = [
    Form {
        may_hold: |line| {
            line.contains(['"', '\'', '`'])
                && has_any(
                    line,
                    &[
                        "pass",
                        "pwd",
                        "secret",
                        "token",
                        "credential",
                        "key",
                        "auth",
                    ],
                )
        },
        patterns: &[
            // `password = "…"`, `"api_key": "…"`, `token: str = "…"`, `secret == "…"`.
            r#"NAME["']?\]?(?:\s*:\s*[\w&'.<>\[\]|? ]+?|\s+string|\[\d*\])??\s*(?::=|=>|[!=]==?|[=:])\s*LITERAL"#,
            // `getenv("API_KEY", "…")`, `setPassword("…")`, `env.TOKEN || "…"`.
            r#"\(\s*["'][\w.-]*NAME["']\s*,\s*LITERAL"#,
            r"\b(?:set|with|Set|With)\w*NAME\(\s*LITERAL",
            r#"NAME["']?[\])]?\s*(?:\|\||\?\?|\bor\b)\s*LITERAL"#,
            r"#define\s+\w*NAME\s+LITERAL",
        ],
        compiled: OnceLock::new(),
    },
    Form {
        may_hold: |line| {
            has_any(line, &["password=", "pwd=", "secret=", "token=", "key="])
                || (line.contains("://") && line.contains('@'))
        },
        patterns: &[
            // A shell's `DB_PASSWORD=…`, a connection string's `;Password=…;`, and `//user:…@host`.
            r#"\b[A-Z_]*(?:PASSWORD|SECRET|TOKEN|API_KEY)=([^\s"'`$(),;]+)(?:\s|$)"#,
            r#"(?i:[;?&"'](?:password|pwd|accountkey|secret|token|api_?key)=)([^\s"'`$;&{]+)"#,
            r#"://[^\s/:@"']*:([^\s/@"']+)@"#,
        ],
        compiled: OnceLock::new(),
    },
    Form {
        may_hold: |line| {
            let mut words =
                line.split(|it: char| !it.is_ascii_alphanumeric() && !"+/_-".contains(it));
            words.any(|word| word.len() >= 16 && word.contains(|it: char| it.is_ascii_digit()))
        },
        patterns: &[
            // Tokens that a header or their issuer marks, JSON web tokens, and a PEM key's lines.
            r"\b(?:Bearer|Basic) ([\w.~+/=-]{16,})",
            r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|eyJ[\w-]{8,}\.[\w.-]{16,})",
            r"\b((?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza)[\w-]{20,})",
            r"PRIVATE KEY-----((?:\\n|[\w+/=])+)",
            r#"(?:^|[\s"'`])([A-Za-z0-9+/]{64,}=*)"#,
        ],
        compiled: OnceLock::new(),
    },
];

fn has_any(line: &str, words: &[&str]) -> bool {
    words.iter().any(|word| line.contains(word))
}

/// Puts `…` in place of each. Lines stay where they are.
pub fn mask(text: &str) -> String {
    Vec::from_iter(text.split('\n').map(mask_line)).join("\n")
}

fn mask_line(line: &str) -> Cow<'_, str> {
    let lower = line.to_ascii_lowercase();
    let mut line = Cow::Borrowed(line);
    for form in FORMS.iter().filter(|form| (form.may_hold)(&lower)) {
        let regex = form.compiled.get_or_init(|| {
            let all = form
                .patterns
                .join("|")
                .replace("NAME", NAME)
                .replace("LITERAL", LITERAL);
            Regex::new(&format!("(?-u){all}")).expect("the patterns are valid")
        });
        let masked = regex.replace_all(line.as_bytes(), |found: &Captures| {
            let whole = found.get_match();
            let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
            // `"Bearer " + token` and `Bearer ${token}` take the secret from elsewhere.
            if matches!(secret.as_bytes(), [.., b' ' | b'}']) && secret.as_bytes().contains(&b' ') {
                return whole.as_bytes().to_vec();
            }
            let before = &whole.as_bytes()[..secret.start() - whole.start()];
            let after = &whole.as_bytes()[secret.end() - whole.start()..];
            [before, "…".as_bytes(), after].concat()
        });
        line = Cow::Owned(String::from_utf8_lossy(&masked).into_owned());
    }
    line
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn masks_what_is_named_or_shaped_like_a_secret() {
        for line in [
            r#"def connect(user="app", password="zebra"):"#,
            r#"(token: Optional[str] = 'zebra"#,
            r#"const API_KEY: &str = "zebra";"#,
            r#"{ "clientSecret": "zebra", port: 1 }"#,
            r#"config['SECRET_KEY'] = b'zebra'"#,
            r#"os.getenv("DB_PASS", "zebra")"#,
            r#"process.env.JWT_SECRET ?? `zebra`"#,
            r#"source.setPassword("zebra");"#,
            r#"export DB_PASSWORD=zebra"#,
            r#"open("Server=db;Password=zebra;")"#,
            r#"url = "postgres://app:zebra@db/shop""#,
        ] {
            assert_eq!(mask(line), line.replace("zebra", "…"));
        }
        assert_eq!(mask(&format!("use('ghp_{}')", "a1".repeat(18))), "use('…')");
    }

    #[test]
    fn leaves_other_code() {
        for line in [
            r#"password = os.environ["PASSWORD"]"#,
            r#"connect(password=password, token="", mode="é")"#,
            r#"token_type = "bearer"; tokenizer = "words"; bypass = "yes""#,
            r#"set("Authorization", "Bearer " + key, { authorization: `Bearer ${key}` })"#,
            r#"fields = ["password", "email"]"#,
        ] {
            assert_eq!(mask(line), line);
        }
    }
}
