//! Masks the literals that look like secrets, in code that nobody asked for by name.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

/// Each has the secret as the one group that takes part in a match, and stays within a line.
static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let name = r"(?i:passw(?:or)?d|passphrase|pwd|(?:\b|_)pass|secret|token|credential|(?:api|access|private|signing|encryption|license|master|auth|app)[_-]?key|authorization)(?:s|[_-]?(?i:key|base|value|hash)|\d)*";
    let declared_type = r"(?:[ \t]*:[ \t]*[\w&'.<>\[\]|? ]+?|[ \t]+string|\[\d*\])?";
    // A signature that was cut short may end inside the literal.
    let literal =
        r#"(?:\w{1,2}|@)?(?:"""([^"\n]+)|"((?:[^"\\\n]|\\.)+)|'((?:[^'\\\n]|\\.)+)|`([^`\n]+))"#;
    let patterns = [
        // `password = "…"`, `"api_key": "…"`, `token: str = "…"`, `secret == "…"`.
        format!(r#"{name}["']?\]?{declared_type}[ \t]*(?::=|=>|[!=]==?|[=:])[ \t]*{literal}"#),
        // `getenv("API_KEY", "…")`, `setPassword("…")`, `env.TOKEN || "…"`, `#define SECRET "…"`.
        format!(r#"\([ \t]*["'][\w.-]*{name}["'][ \t]*,[ \t]*{literal}"#),
        format!(r#"\b(?:set|with|Set|With)\w*{name}\([ \t]*{literal}"#),
        format!(r#"{name}["']?[\])]?[ \t]*(?:\|\||\?\?|\bor\b)[ \t]*{literal}"#),
        format!(r"#define[ \t]+\w*{name}[ \t]+{literal}"),
        // A shell's `DB_PASSWORD=…`, and the `;Password=…;` of a connection string.
        r#"(?m)\b[A-Z_]*(?:PASSWORD|SECRET|TOKEN|API_KEY)=([^\s"'`$(),;]+)(?:\s|$)"#.to_owned(),
        r#"(?i)[;?&"'](?:password|pwd|accountkey|secret|token|api_?key)=([^\s"'`$;&{]+)"#.to_owned(),
        // `postgres://user:…@host`.
        r#"://[^\s/:@"']*:([^\s/@"']+)@"#.to_owned(),
        r"\b(?:Bearer|Basic) ([\w.~+/=-]{16,})".to_owned(),
        // Tokens that their issuers mark, JSON web tokens, and the lines of a PEM key.
        r"\b((?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza)[\w-]{20,}|eyJ[\w-]{8,}\.[\w.-]{16,})".to_owned(),
        r"PRIVATE KEY-----((?:\\n|[\w+/=])+)".to_owned(),
        r#"(?m)(?:^|[\s"'`])([A-Za-z0-9+/]{64,}=*)"#.to_owned(),
    ];
    let compile = |pattern: &String| Regex::new(&format!("(?-u){pattern}")).expect("it is valid");
    patterns.iter().map(compile).collect()
});

/// Puts `…` in place of each. Lines stay where they are.
pub fn mask(text: &str) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for pattern in PATTERNS.iter() {
        let replace = |found: &Captures| {
            let whole = found.get_match();
            let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
            let before = &whole.as_bytes()[..secret.start() - whole.start()];
            let after = &whole.as_bytes()[secret.end() - whole.start()..];
            [before, "…".as_bytes(), after].concat()
        };
        bytes = pattern.replace_all(&bytes, replace).into_owned();
    }
    String::from_utf8_lossy(&bytes).into_owned()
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
        assert_eq!(mask(&format!("use('ghp_{}')", "a".repeat(36))), "use('…')");
    }

    #[test]
    fn leaves_other_code() {
        for line in [
            r#"password = os.environ["PASSWORD"]"#,
            r#"connect(password=password, token="", mode="é")"#,
            r#"token_type = "bearer"; tokenizer = "words"; bypass = "yes""#,
            r#"fields = ["password", "email"]"#,
        ] {
            assert_eq!(mask(line), line);
        }
    }
}
