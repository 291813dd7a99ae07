//! One question's view of a project. It remembers the nodes and source that it has read.

use std::cell::{OnceCell, RefCell};
use std::ops::{Deref, RangeInclusive};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::LooseTexts;
use super::standing::{Role, Standing};
use super::walk;
use super::written::Written;
use crate::extract::{Extraction, extract};
use crate::index::{Lull, in_parallel, with_deep_stack};
use crate::languages::{self, Language};
use crate::model::{EdgeKind, FileId, FileRecord, Node, NodeKey, NodeKind, Result, Span};
use crate::scan::{self, Config};
use crate::store::Reader;

/// A node with its role. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Definition {
    node: Rc<Node>,
    pub role: Role,
}

impl Deref for Definition {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.node
    }
}

impl Definition {
    pub fn line(&self) -> u32 {
        self.span.start_line
    }

    pub fn lines(&self) -> RangeInclusive<u32> {
        self.span.start_line..=self.span.end_line
    }

    pub fn is_test(&self) -> bool {
        self.role == Role::Test
    }

    pub fn label(&self) -> String {
        label(self)
    }

    /// `path:line`, which works as input too.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file_path, self.span.start_line)
    }

    /// Product code first, then by place.
    pub fn order(&self) -> (Role, &str, u32, u32, &str) {
        (
            self.role,
            &self.file_path,
            self.span.start_line,
            self.span.start_column,
            &self.id,
        )
    }
}

/// The name that replies print, which works as input: `Cart.add`, or a file's path.
pub fn label(node: &Node) -> String {
    node.qualified_name[..node.qualified_name.len() - node.name.len()].replace("::", ".")
        + &node.name
}

/// Whether a node defines something, as an import or export statement does not.
pub fn is_definition(node: &Node) -> bool {
    !matches!(
        node.kind,
        NodeKind::Import | NodeKind::Export | NodeKind::Parameter
    )
}

/// A file's current text.
#[derive(Debug)]
pub struct Source {
    text: String,
    line_ends: Vec<usize>,
}

impl Source {
    fn new(text: String) -> Source {
        let mut line_ends = Vec::from_iter(memchr::memchr_iter(b'\n', text.as_bytes()));
        if !text.is_empty() && !text.ends_with('\n') {
            line_ends.push(text.len());
        }
        Source { text, line_ends }
    }

    pub fn line_count(&self) -> u32 {
        self.line_ends.len() as u32
    }

    /// For each line, whether any of the offsets that `find` gives for the text lies in it. The first
    /// is at 1.
    pub fn mark_lines(&self, find: impl FnOnce(&str) -> Vec<usize>) -> Vec<bool> {
        let mut marks = vec![false; self.line_ends.len() + 1];
        for offset in find(&self.text) {
            marks[1 + self.line_ends.partition_point(|&end| end < offset)] = true;
        }
        marks
    }

    /// Those of some lines that it has, without a final newline.
    pub fn lines(&self, numbers: RangeInclusive<u32>) -> String {
        Vec::from_iter(numbers.map_while(|number| self.line(number))).join("\n")
    }

    /// Counted from 1, without its line end.
    pub fn line(&self, number: u32) -> Option<&str> {
        let index = (number as usize).checked_sub(1)?;
        let end = *self.line_ends.get(index)?;
        Some(
            &self.text[index
                .checked_sub(1)
                .map_or(0, |before| self.line_ends[before] + 1)..end],
        )
    }
}

/// Reads the current text of an indexed file, if it may be shown.
pub type ReadSource<'s> = &'s dyn Fn(&str) -> Result<Option<String>>;

pub struct Survey<'s> {
    pub reader: &'s Reader<'s>,
    pub root: &'s Path,
    pub config: &'s Config,
    /// Set where a watcher has heard of every change before the question.
    pub lull: Option<Lull>,
    read_source: ReadSource<'s>,
    standing: Standing<'s>,
    definitions: RefCell<FxHashMap<NodeKey, Definition>>,
    namesakes: RefCell<FxHashMap<String, Rc<[Definition]>>>,
    sources: RefCell<FxHashMap<String, Option<Rc<Source>>>>,
    currency: RefCell<FxHashMap<String, bool>>,
    written: RefCell<FxHashMap<FileId, Option<Rc<Written>>>>,
    loose: OnceCell<Arc<LooseTexts>>,
}

impl<'s> Survey<'s> {
    pub fn new(
        reader: &'s Reader,
        root: &'s Path,
        config: &'s Config,
        lull: Option<Lull>,
        read_source: ReadSource<'s>,
    ) -> Result<Self> {
        let standing = Standing::load(reader, config)?;
        Ok(Survey {
            reader,
            root,
            config,
            lull,
            read_source,
            standing,
            definitions: <_>::default(),
            namesakes: <_>::default(),
            sources: <_>::default(),
            currency: <_>::default(),
            written: <_>::default(),
            loose: <_>::default(),
        })
    }

    /// The node that an edge or a possible use points at.
    pub fn definition(&self, key: NodeKey) -> Result<Definition> {
        if let Some(known) = self.definitions.borrow().get(&key) {
            return Ok(known.clone());
        }
        Ok(self.adopt(walk::end(self.reader, key)?))
    }

    pub fn adopt(&self, node: Node) -> Definition {
        let definition = Definition {
            role: self.standing.role(&node),
            node: Rc::new(node),
        };
        self.definitions
            .borrow_mut()
            .insert(definition.key, definition.clone());
        definition
    }

    /// Counts a node that is cited as it is among those that the question has drawn on.
    pub fn note(&self, node: &Node) {
        self.adopt(node.clone());
    }

    /// The files of the definitions and the source that the question has drawn on so far.
    pub fn files_seen(&self) -> FxHashSet<String> {
        let definitions = self.definitions.borrow();
        let defining = FxHashSet::from_iter(definitions.values().map(|it| &it.file_path));
        let sources = self.sources.borrow();
        defining
            .into_iter()
            .chain(sources.keys())
            .cloned()
            .collect()
    }

    pub fn role_of_file(&self, file_path: &str) -> Role {
        self.standing.role_of_file(file_path)
    }

    /// The definitions of a name, product code first. A walk meets `get` and its like at every step.
    pub fn named(&self, name: &str) -> Result<Rc<[Definition]>> {
        if let Some(known) = self.namesakes.borrow().get(name) {
            return Ok(known.clone());
        }
        let found = Rc::from(self.adopt_all(self.reader.nodes_named(name)?));
        let mut known = self.namesakes.borrow_mut();
        Ok(known.entry(name.to_owned()).or_insert(found).clone())
    }

    /// Whether more than `most` definitions of a name are the product's and pass a test. It reads no
    /// more of them than it must.
    pub fn has_more_namesakes(
        &self,
        name: &str,
        most: usize,
        passes: impl Fn(&Definition) -> Result<bool>,
    ) -> Result<bool> {
        let known = self.namesakes.borrow().get(name).cloned();
        let keys = match known {
            Some(all) => {
                let product = all.iter().take_while(|it| it.role == Role::Product);
                product.map(|it| it.key).collect()
            }
            None => self.reader.keys_named(name)?,
        };
        if keys.len() <= most {
            return Ok(false);
        }
        let mut count = 0;
        for key in keys {
            let it = self.definition(key)?;
            count += usize::from(it.role == Role::Product && is_definition(&it) && passes(&it)?);
            if count > most {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The definitions among some nodes, product code first.
    pub fn adopt_all(&self, nodes: Vec<Node>) -> Vec<Definition> {
        let mut all = Vec::from_iter(
            nodes
                .into_iter()
                .filter(is_definition)
                .map(|node| self.adopt(node)),
        );
        all.sort_by_key(|definition| definition.role);
        all
    }

    /// Nothing if the file is gone, or may not be shown.
    pub fn source(&self, file_path: &str) -> Result<Option<Rc<Source>>> {
        if let Some(known) = self.sources.borrow().get(file_path) {
            return Ok(known.clone());
        }
        let source = (self.read_source)(file_path)?.map(Source::new).map(Rc::new);
        self.sources
            .borrow_mut()
            .insert(file_path.to_owned(), source.clone());
        Ok(source)
    }

    /// A file's text, which is not remembered: for a question that reads every file once.
    pub fn text(&self, file_path: &str) -> Result<Option<String>> {
        (self.read_source)(file_path)
    }

    pub fn loose_texts(&self) -> Result<&LooseTexts> {
        if let Some(known) = self.loose.get() {
            return Ok(known);
        }
        let read = LooseTexts::current(self)?;
        Ok(self.loose.get_or_init(|| read))
    }

    /// Reads a text as the file's language, for what the index does not keep. Nothing if no
    /// language has the path.
    pub fn extract(&self, file_path: &str, text: &str) -> Result<Option<Extraction>> {
        let config = self.config;
        with_deep_stack(|| read_as_source(config, file_path, text).map(|(_, it)| it))
    }

    /// The same for many paths and texts, on every core, and with the language of each.
    pub fn extract_all(
        &self,
        files: &[(&str, Option<&str>)],
    ) -> Result<Vec<Option<(&'static Language, Extraction)>>> {
        let config = self.config;
        in_parallel(files, |&(file_path, text)| {
            read_as_source(config, file_path, text?)
        })
    }

    /// Whether a file is as it was when it was indexed, so that its stored lines still hold.
    fn is_current(&self, file_path: &str) -> Result<bool> {
        if let Some(&known) = self.currency.borrow().get(file_path) {
            return Ok(known);
        }
        let is_current = self.reader.file(file_path)?.is_some_and(|record| {
            // A file that was only touched keeps its old time in the index.
            if has_size_and_time_of(&self.root.join(file_path), &record) {
                return true;
            }
            let hash = languages::by_name(&record.language)
                .map(|language| scan::Source::read(self.root, file_path, language).content_hash);
            hash == Some(record.content_hash)
        });
        self.currency
            .borrow_mut()
            .insert(file_path.to_owned(), is_current);
        Ok(is_current)
    }

    /// Where a node is now. In a file that has changed since it was indexed, it is found again by
    /// its id, and may be gone.
    pub fn span(&self, node: &Node) -> Result<Option<Span>> {
        if self.is_current(&node.file_path)? {
            return Ok(Some(node.span));
        }
        let Some(source) = self.source(&node.file_path)? else {
            return Ok(None);
        };
        let extraction = self.extract(&node.file_path, &source.text)?;
        let mut symbols = extraction.into_iter().flat_map(|found| found.symbols);
        Ok(symbols
            .find(|symbol| symbol.id() == node.id)
            .map(|symbol| symbol.span))
    }

    /// The nodes of a file that it still has, each at the place where it is now.
    pub fn nodes_as_now(&self, file_path: &str) -> Result<Vec<Node>> {
        let nodes = self.reader.nodes_in_file(file_path)?;
        if self.is_current(file_path)? {
            return Ok(nodes);
        }
        let Some(source) = self.source(file_path)? else {
            return Ok(Vec::new());
        };
        let extraction = self.extract(file_path, &source.text)?;
        let symbols = extraction.into_iter().flat_map(|found| found.symbols);
        let spans = FxHashMap::from_iter(symbols.map(|symbol| (symbol.id(), symbol.span)));
        let moved = nodes.into_iter().filter_map(|node| {
            let span = *spans.get(&node.id)?;
            Some(Node { span, ..node })
        });
        Ok(moved.collect())
    }

    /// A node at the place where it is now, and its whole lines without a final newline.
    pub fn code(&self, node: &Node) -> Result<Option<(Node, String)>> {
        let (Some(span), Some(source)) = (self.span(node)?, self.source(&node.file_path)?) else {
            return Ok(None);
        };
        let lines = source.lines(span.start_line..=span.end_line);
        Ok(Some((
            Node {
                span,
                ..node.clone()
            },
            lines,
        )))
    }

    /// The text of the line that holds a site, trimmed, and cut to the part around the site if it
    /// is long. Nothing if the file has changed, as another line may have that number now.
    pub fn site_text(&self, file_path: &str, line: u32, column: u32) -> Result<Option<String>> {
        const WIDTH: usize = 160;
        if !self.is_current(file_path)? {
            return Ok(None);
        }
        let Some(source) = self.source(file_path)? else {
            return Ok(None);
        };
        Ok(source.line(line).map(|text| {
            if text.trim().chars().nth(WIDTH).is_none() {
                return text.trim().to_owned();
            }
            let skipped = (column as usize).saturating_sub(WIDTH / 4);
            let mut rest = text.chars().skip(skipped);
            let window: String = rest.by_ref().take(WIDTH).collect();
            let mark = |is_cut| if is_cut { "…" } else { "" };
            let is_cut_before = text
                .chars()
                .take(skipped)
                .any(|character| !character.is_whitespace());
            format!(
                "{}{}{}",
                mark(is_cut_before),
                window.trim(),
                mark(rest.next().is_some())
            )
        }))
    }

    /// The stored facts of a definition's file.
    pub fn written(&self, definition: &Definition) -> Result<Option<Rc<Written>>> {
        let file = definition.key.file();
        if let Some(known) = self.written.borrow().get(&file) {
            return Ok(known.clone());
        }
        let written = Written::load(self.reader, file)?.map(Rc::new);
        self.written.borrow_mut().insert(file, written.clone());
        Ok(written)
    }

    /// What edges of some kinds lead to from a node, each once.
    pub fn targets(&self, source: NodeKey, kinds: &[EdgeKind]) -> Result<Vec<Definition>> {
        self.distinct(
            self.reader
                .edges_from(source, kinds)?
                .iter()
                .map(|edge| edge.target_key),
        )
    }

    /// Where edges of some kinds into a node come from, each once.
    pub fn sources(&self, target: NodeKey, kinds: &[EdgeKind]) -> Result<Vec<Definition>> {
        self.distinct(
            self.reader
                .edges_to(target, kinds)?
                .iter()
                .map(|edge| edge.source_key),
        )
    }

    fn distinct(&self, keys: impl Iterator<Item = NodeKey>) -> Result<Vec<Definition>> {
        let mut seen = FxHashSet::default();
        keys.filter(|&key| seen.insert(key))
            .map(|key| self.definition(key))
            .collect()
    }

    /// The type that a member belongs to.
    pub fn owner(&self, member: &Definition) -> Result<Option<Definition>> {
        Ok(self
            .sources(member.key, &[EdgeKind::Contains])?
            .into_iter()
            .find(|owner| owner.kind.is_class_like()))
    }

    /// All that a type extends or implements in the project, nearest first.
    pub fn supertypes(&self, class: &Definition) -> Result<Vec<Definition>> {
        self.closure(class, |sub| {
            self.targets(sub.key, &[EdgeKind::Extends, EdgeKind::Implements])
        })
    }

    /// Whether a type declares a supertype that lies outside the project. No edge leads there, so it
    /// is one that has none.
    pub fn has_outside_supertype(&self, class: &Definition) -> Result<bool> {
        let Some(written) = self.written(class)? else {
            return Ok(true);
        };
        let edges = self
            .reader
            .edges_from(class.key, &[EdgeKind::Extends, EdgeKind::Implements])?;
        let places = edges.iter().filter_map(|edge| edge.at);
        let inside =
            FxHashSet::from_iter(places.filter(|at| class.lines().contains(&at.line))).len();
        Ok(written.supertype_count(class.key) > inside || written.has_value_in_heading(class))
    }

    /// The symbols around one, nearest first, without its file.
    pub fn containers(&self, inner: &Definition) -> Result<Vec<Definition>> {
        let mut containers = self.closure(inner, |current| {
            self.sources(current.key, &[EdgeKind::Contains])
        })?;
        containers.retain(|container| container.kind != NodeKind::File);
        Ok(containers)
    }

    /// What a container holds directly.
    pub fn members(&self, container: &Definition) -> Result<Vec<Definition>> {
        let mut members = self.targets(container.key, &[EdgeKind::Contains])?;
        members.retain(|member| is_definition(member));
        Ok(members)
    }

    /// All that repeating a step reaches from a start, nearest first, without the start.
    pub fn closure(
        &self,
        start: &Definition,
        step: impl Fn(&Definition) -> Result<Vec<Definition>>,
    ) -> Result<Vec<Definition>> {
        let mut found = vec![start.clone()];
        let mut seen = FxHashSet::from_iter([start.key]);
        let mut next = 0;
        while let Some(current) = found.get(next) {
            let reached = step(current)?;
            found.extend(reached.into_iter().filter(|other| seen.insert(other.key)));
            next += 1;
        }
        Ok(found.split_off(1))
    }
}

fn read_as_source(
    config: &Config,
    file_path: &str,
    text: &str,
) -> Option<(&'static Language, Extraction)> {
    let language = languages::refine(config.language_in(file_path, text)?, file_path, text);
    Some((language, extract(language.syntax, file_path, text)))
}

fn has_size_and_time_of(file: &Path, record: &FileRecord) -> bool {
    file.symlink_metadata().is_ok_and(|metadata| {
        let age = metadata
            .modified()
            .ok()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        metadata.len() == record.size
            && age.is_some_and(|age| age.as_millis() as i64 == record.modified_at)
    })
}
