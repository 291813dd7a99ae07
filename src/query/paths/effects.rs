//! Where a symbol leaves the program: the calls that models name as effects.

use crate::languages;
use crate::libraries;
use crate::model::Result;
use crate::query::survey::{Definition, Survey};

pub struct Effect {
    /// Such as `database` or `network`.
    pub kind: &'static str,
    /// The path of what is called, such as `database/sql.DB.Exec`.
    pub call: String,
    pub line: u32,
}

/// The first of each kind that a symbol has itself.
pub fn of(survey: &Survey, definition: &Definition) -> Result<Vec<Effect>> {
    let Some(language) = languages::by_name(&definition.language) else {
        return Ok(Vec::new());
    };
    let models = libraries::built_in(language.family());
    let mut effects = Vec::new();
    for (call, line) in survey.reader.external_call_sites(definition.key)? {
        if let Some(kind) = models.iter().find_map(|model| model.effect_of(&call)) {
            effects.push(Effect { kind, call, line });
        }
    }
    effects.sort_by_key(|effect| (effect.kind, effect.line));
    effects.dedup_by_key(|effect| effect.kind);
    Ok(effects)
}
