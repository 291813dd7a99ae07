//! XML. It is only text, but for MyBatis's mappers, whose statements implement the methods of a
//! Java interface.

use super::{Language, queries};
use crate::extract::{Grammar, Syntax};
use crate::resolve::{BareMembers, Semantics, Statics, Stubs};

pub static XML: Language = Language::new("xml", &["xml"], &SYNTAX, &SEMANTICS);

/// Its scanner fills the whole buffer, and then leaves out the innermost tags.
static GRAMMAR: Grammar =
    Grammar::new(tree_sitter_xml::LANGUAGE_XML, &[queries!("xml/code.scm")]).with_state_limit(1024);

static SYNTAX: Syntax = Syntax {
    is_parsed: |text| text.contains("</mapper>") && text.contains("namespace"),
    ..Syntax::new(&GRAMMAR, "jvm")
};

static STUBS: Stubs = Stubs::new(&SYNTAX, "");

static SEMANTICS: Semantics = Semantics {
    bare_members: BareMembers::All,
    statics: Statics::Mixed,
    ..Semantics::new(&STUBS)
};
