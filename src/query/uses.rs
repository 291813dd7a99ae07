//! The uses of a definition and the uses that it makes: certain ones, those made through a base,
//! and possible ones.

use rustc_hash::FxHashSet;

use super::standing::Role;
use super::survey::{Definition, Survey};
use crate::languages;
use crate::model::{Doubt, Edge, EdgeKind, NodeKind, Result, Rule};
use crate::store::PossibleUse;

/// The edges along which control may pass, strongest first.
pub const CALL_KINDS: [EdgeKind; 5] = [
    EdgeKind::Calls,
    EdgeKind::Instantiates,
    EdgeKind::Decorates,
    EdgeKind::Navigates,
    EdgeKind::References,
];

/// An edge, seen from one of its ends.
#[derive(Clone)]
pub struct Use {
    /// The other end.
    pub other: Definition,
    pub edge: Edge,
    /// The base method that the site names, when the use reaches an override through it.
    pub through: Option<Definition>,
}

impl Use {
    pub fn is_call_like(&self) -> bool {
        CALL_KINDS.contains(&self.edge.kind)
    }

    /// Whether it leads from a route to the code that handles it. `near` is the end from which it
    /// is seen.
    pub fn is_handling(&self, near: &Definition) -> bool {
        let source = if self.edge.source_key == near.key {
            near
        } else {
            &self.other
        };
        self.edge.kind == EdgeKind::References && source.kind == NodeKind::Route
    }

    /// The edge of a use that leads in, as one that ends at `used`. A call through a base is then an
    /// inferred call of the override.
    pub fn edge_to(&self, used: &Definition) -> Edge {
        if self.through.is_none() {
            return self.edge.clone();
        }
        Edge {
            target_key: used.key,
            target: used.id.clone(),
            rule: self.edge.rule.or(Some(Rule::InterfaceImpl)),
            ..self.edge.clone()
        }
    }

    /// The line of the site, for a use that leads in. An edge without a site stands where its
    /// source does.
    pub fn line(&self) -> u32 {
        self.edge.at.map_or(self.other.line(), |at| at.line)
    }
}

/// A site that may lead to a definition. It is never walked.
#[derive(Clone)]
pub struct Possible {
    /// The symbol that holds the site.
    pub within: Definition,
    pub site: PossibleUse,
    /// The line, where a query has read it.
    pub text: Option<String>,
    /// The definitions that it may mean, where it is seen from the symbol that holds it.
    pub candidates: Vec<Definition>,
}

/// The edges of some kinds out of a definition, and for a route those to its handlers, which it
/// runs as if by a call.
pub fn onward(survey: &Survey, definition: &Definition, kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
    let handlers = (definition.kind == NodeKind::Route).then_some(EdgeKind::References);
    survey.reader.edges_from(
        definition.key,
        &Vec::from_iter(kinds.iter().copied().chain(handlers)),
    )
}

/// Every certain use that a definition makes.
pub fn outgoing(survey: &Survey, definition: &Definition) -> Result<Vec<Use>> {
    let mut uses = Vec::new();
    for edge in survey.reader.edges_from(definition.key, &[])? {
        if edge.kind != EdgeKind::Contains {
            uses.push(Use {
                other: survey.definition(edge.target_key)?,
                edge,
                through: None,
            });
        }
    }
    Ok(uses)
}

/// The methods that a method overrides, nearest first.
pub fn bases(survey: &Survey, method: &Definition) -> Result<Vec<Definition>> {
    survey.closure(method, |current| {
        survey.targets(current.key, &[EdgeKind::Overrides])
    })
}

/// Every certain use of a definition, with the calls that reach it through what it overrides.
pub fn incoming(survey: &Survey, definition: &Definition) -> Result<Vec<Use>> {
    let is_use =
        |edge: &Edge| edge.kind != EdgeKind::Contains && edge.rule != Some(Rule::InterfaceImpl);
    let mut uses = Vec::new();
    for edge in survey
        .reader
        .edges_to(definition.key, &[])?
        .into_iter()
        .filter(is_use)
    {
        uses.push(Use {
            other: survey.definition(edge.source_key)?,
            edge,
            through: None,
        });
    }
    for base in bases(survey, definition)? {
        let owner = survey.owner(&base)?;
        // Constructing a base runs its own constructor, never a subclass's.
        let constructions = match &owner {
            Some(owner) => survey
                .reader
                .edges_to(owner.key, &[EdgeKind::Instantiates])?,
            None => Vec::new(),
        };
        let constructions =
            FxHashSet::from_iter(constructions.iter().map(|edge| (edge.source_key, edge.at)));
        for edge in survey
            .reader
            .edges_to(base.key, &CALL_KINDS)?
            .into_iter()
            .filter(is_use)
        {
            let found = Use {
                other: survey.definition(edge.source_key)?,
                edge,
                through: Some(base.clone()),
            };
            if !constructions.contains(&(found.edge.source_key, found.edge.at))
                && !names_the_base(survey, &found, owner.as_ref())?
                && !is_of_a_sibling(survey, &found, definition)?
            {
                uses.push(found);
            }
        }
    }
    Ok(uses)
}

/// Whether a call is made on an object's own receiver, in a class whose instances never have the
/// override.
fn is_of_a_sibling(survey: &Survey, call: &Use, method: &Definition) -> Result<bool> {
    let (Some(at), Some(caller), Some(owner)) = (
        call.edge.at,
        survey.owner(&call.other)?,
        survey.owner(method)?,
    ) else {
        return Ok(false);
    };
    let is_base = |class: &Definition| {
        call.through.as_ref().is_some_and(|base| {
            class.file_path == base.file_path && class.lines().contains(&base.line())
        })
    };
    let bases = survey.supertypes(&caller)?;
    if !bases.iter().any(is_base)
        || !survey
            .written(&call.other)?
            .is_some_and(|it| it.calls_on_this(at, &method.name))
    {
        return Ok(false);
    }
    let heirs =
        |class: &Definition| survey.sources(class.key, &[EdgeKind::Extends, EdgeKind::Implements]);
    for class in survey.closure(&caller, heirs)?.iter().chain([&caller]) {
        if class.key == owner.key
            || survey
                .supertypes(class)?
                .iter()
                .any(|it| it.key == owner.key)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a call asks for the inherited method itself, as `super.save()` does, and so reaches no
/// override.
fn names_the_base(survey: &Survey, call: &Use, owner: Option<&Definition>) -> Result<bool> {
    let (Some(at), Some(owner)) = (call.edge.at, owner) else {
        return Ok(false);
    };
    // Only an heir can ask so, and this spares decoding the facts of every other caller's file.
    let is_heir = match survey.owner(&call.other)? {
        Some(class) => survey
            .supertypes(&class)?
            .iter()
            .any(|base| base.key == owner.key),
        None => false,
    };
    let is_namesake = call
        .through
        .as_ref()
        .is_some_and(|base| base.name == call.other.name);
    if !is_heir && !is_namesake {
        return Ok(false);
    }
    let Some(written) = survey.written(&call.other)? else {
        return Ok(false);
    };
    // Rust's `Trait::save(self)` names the trait, and is dispatched all the same.
    let base_name = if owner.kind.is_contract() && !is_namesake {
        None
    } else {
        Some(&*owner.name)
    };
    Ok(written.calls_on_base(at, base_name))
}

/// The sites of a definition's name that have no certain target and may mean it, product code
/// first.
pub fn possible_incoming(survey: &Survey, definition: &Definition) -> Result<Vec<Possible>> {
    possible_incoming_where(survey, definition, |_| true)
}

/// The same, among the sites that pass a test. The others' symbols are then never read.
pub fn possible_incoming_where(
    survey: &Survey,
    definition: &Definition,
    is_wanted: impl Fn(&PossibleUse) -> bool,
) -> Result<Vec<Possible>> {
    let mut sites = survey.reader.possible_uses_named(&definition.name)?;
    sites.retain(|site| site.target.is_none_or(|target| target == definition.key));
    // Linking may add a target to a call that is possible by its name already.
    sites.dedup_by_key(|site| (site.source_key, site.at));
    sites.retain(is_wanted);
    if !sites.is_empty() {
        // Among twins under build conditions, a site is certain for one and possible for the
        // others.
        let certain = FxHashSet::from_iter(survey.reader.sites_to(definition.key)?);
        sites.retain(|site| !certain.contains(&(site.source_key, site.at)));
    }
    let mut found = Vec::new();
    for site in sites {
        let possible = Possible {
            within: survey.definition(site.source_key)?,
            site,
            text: None,
            candidates: Vec::new(),
        };
        if may_mean(survey, &possible, definition)? {
            found.push(possible);
        }
    }
    found.sort_by_key(|possible| {
        (
            possible.within.role,
            possible.site.file_path != definition.file_path,
        )
    });
    Ok(found)
}

/// The sites in a definition that have no certain target, each with the definitions that it may
/// mean.
pub fn possible_outgoing(survey: &Survey, definition: &Definition) -> Result<Vec<Possible>> {
    possible_outgoing_up_to(survey, definition, None)
}

/// The same, less the sites that may mean more than `most` definitions of the product. Their many
/// namesakes are then never read.
pub fn possible_outgoing_up_to(
    survey: &Survey,
    definition: &Definition,
    most: Option<usize>,
) -> Result<Vec<Possible>> {
    let (sites, mut found) = (
        survey.reader.possible_uses_from(definition.key)?,
        Vec::new(),
    );
    if sites.is_empty() {
        return Ok(found);
    }
    let certain = survey.reader.edges_from(definition.key, &[])?;
    let certain = FxHashSet::from_iter(certain.iter().map(|edge| (edge.target_key, edge.at)));
    for site in sites {
        // What other symbols' lambdas call is theirs.
        if site.via.is_some() {
            continue;
        }
        let possible = Possible {
            within: definition.clone(),
            site,
            text: None,
            candidates: Vec::new(),
        };
        let is_certain = |it: &Definition| certain.contains(&(it.key, Some(possible.site.at)));
        let counts = |it: &Definition| Ok(!is_certain(it) && may_mean(survey, &possible, it)?);
        if let (Some(most), None) = (most, possible.site.target)
            && survey.has_more_namesakes(&possible.site.name, most, counts)?
        {
            continue;
        }
        let (mut candidates, mut has_target) = (Vec::new(), false);
        for candidate in survey.named(&possible.site.name)?.iter() {
            if is_certain(candidate) {
                has_target = true;
            } else if may_mean(survey, &possible, candidate)? {
                candidates.push(candidate.clone());
            }
        }
        if !has_target || !candidates.is_empty() {
            found.push(Possible {
                candidates,
                ..possible
            });
        }
    }
    Ok(found)
}

fn may_mean(survey: &Survey, possible: &Possible, definition: &Definition) -> Result<bool> {
    if let Some(target) = possible.site.target {
        return Ok(target == definition.key);
    }
    let Possible { within, site, .. } = possible;
    let family = |name: &str| languages::by_name(name).map(|language| language.family());
    let fits_kind = match site.kind {
        EdgeKind::Extends | EdgeKind::Implements => definition.kind.is_class_like(),
        // A request may come from any language.
        _ if definition.kind == NodeKind::Route => return Ok(site.doubt == Doubt::SeveralTargets),
        _ => !matches!(
            definition.kind,
            NodeKind::File | NodeKind::Module | NodeKind::Namespace
        ),
    };
    // A library does not call its own tests or examples by name.
    let is_visible = !matches!(definition.role, Role::Test | Role::Example)
        || within.role == definition.role
        || within.is_test()
        || within.file_path == definition.file_path;
    if !fits_kind || !is_visible || family(&site.language) != family(&definition.language) {
        return Ok(false);
    }
    if site.doubt != Doubt::UnknownReceiver || definition.kind == NodeKind::Method {
        return Ok(true);
    }
    // A receiver is an object or a module, so what is local to a function is out of its reach.
    Ok(!survey
        .sources(definition.key, &[EdgeKind::Contains])?
        .iter()
        .any(|container| container.kind.is_callable()))
}

impl Possible {
    pub fn read_text(&mut self, survey: &Survey) -> Result<()> {
        self.text =
            survey.site_text(&self.site.file_path, self.site.at.line, self.site.at.column)?;
        Ok(())
    }
}
