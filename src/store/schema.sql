-- The tables are private. Other programs read the views `nodes`, `edges` and `files`.
-- A key is `file << 20 | n`, so that all the rows a file owns are one range (see `NodeKey`). Its upper half is for the
-- rows that linking adds. Columns that are mostly NULL come last, where they take no room.

CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE sources (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  language TEXT NOT NULL,
  content_hash TEXT NOT NULL,
  size INTEGER NOT NULL,
  modified_at INTEGER NOT NULL,
  indexed_at INTEGER NOT NULL,
  node_count INTEGER NOT NULL,
  generated INTEGER NOT NULL,
  -- JSON: a list of `Problem`, or NULL.
  errors TEXT
);

-- Every question asks for these few files.
CREATE INDEX generated_sources ON sources (path) WHERE generated;
CREATE INDEX troubled_sources ON sources (path) WHERE errors IS NOT NULL;

CREATE TABLE symbols (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL,
  -- A `NodeKind`.
  kind INTEGER NOT NULL,
  name TEXT NOT NULL,
  -- What the qualified name has before the name, such as `Cart::`. For a file, its folder and `/`.
  qualifier TEXT NOT NULL,
  start_line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  start_column INTEGER NOT NULL,
  end_column INTEGER NOT NULL,
  -- 1 exported, 2 async, 4 static, 8 abstract.
  flags INTEGER NOT NULL,
  -- A `Visibility`.
  visibility INTEGER,
  signature TEXT,
  docstring TEXT,
  return_type TEXT,
  -- JSON lists, or NULL when empty.
  decorators TEXT,
  type_parameters TEXT
);

-- Edges, each owned by the file whose resolution found it.
CREATE TABLE stored_links (
  key INTEGER PRIMARY KEY,
  -- Both ends are stored less the first key of the owning file, which makes them a few bytes shorter.
  source_offset INTEGER NOT NULL,
  target_offset INTEGER NOT NULL,
  -- `(line + 1) << 12 | column << 4 | EdgeKind`, or the kind alone where the edge has no position.
  site INTEGER NOT NULL,
  -- A file's edges are written by source. The first of each source has their number here, and only it is in the index by source.
  run INTEGER,
  -- The `Rule` that inferred the edge, or NULL.
  rule TEXT,
  -- The symbol around the lambda that the edge leads through, or NULL.
  via INTEGER,
  -- A column that does not fit into `site`, or NULL.
  far_column INTEGER
);

CREATE INDEX links_by_source ON stored_links (CAST((key & -1048576) + source_offset AS INTEGER), run) WHERE run IS NOT NULL;

-- SQLite looks an end up in its index only if both spell it alike, and can join it to a key only if it is cast.
CREATE VIEW links AS SELECT
  key,
  CAST((key & -1048576) + source_offset AS INTEGER) AS source,
  CAST((key & -1048576) + target_offset AS INTEGER) AS target,
  site & 15 AS kind,
  nullif(site >> 12, 0) - 1 AS line,
  iif(site >> 12, coalesce(far_column, site >> 4 & 255), NULL) AS col,
  run, rule, via
FROM stored_links;

-- Uses that may lead into the project but have no certain target. They are never edges.
-- The source lies in the owning file, so its range of keys serves as an index by source.
CREATE TABLE possible (
  key INTEGER PRIMARY KEY,
  source INTEGER NOT NULL,
  name TEXT NOT NULL,
  -- The `EdgeKind` that it would be: a call, a construction or a supertype.
  kind INTEGER NOT NULL,
  -- A `Doubt`.
  doubt INTEGER NOT NULL,
  line INTEGER NOT NULL,
  col INTEGER NOT NULL,
  -- Set where only this one of its name can be meant, and `via` as for an edge.
  target INTEGER,
  via INTEGER
);

-- What a symbol calls in dependencies and built-ins: a line for each path such as `express.Router`,
-- with the lines of its calls after tabs.
CREATE TABLE external (source INTEGER PRIMARY KEY, paths TEXT NOT NULL);

-- Text search, by the key of the symbol. `names` holds its name; `about` its qualifier, path, signature and doc.
CREATE VIRTUAL TABLE words USING fts5(names, about, body, content='', contentless_delete=1, detail=full, tokenize='ascii');
-- A bulk load merges fewer segments when it may hold more words in memory.
INSERT INTO words (words, rank) VALUES ('hashsize', 4000000);
-- It merges them once, at its end.
INSERT INTO words (words, rank) VALUES ('automerge', 0);

-- The rest serves only to keep the index current.

-- `scan::Tree`: every path whose metadata is checked, with its `Roles` and `Stamp`.
CREATE TABLE tree (path TEXT PRIMARY KEY, roles INTEGER NOT NULL, stamp INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX outer_links ON tree (path) WHERE roles = 32;
CREATE TABLE witnesses (path TEXT NOT NULL, stamp INTEGER NOT NULL);
CREATE TABLE included (path TEXT PRIMARY KEY, stamp INTEGER NOT NULL) WITHOUT ROWID;

-- A file's `Facts` and the slots of its symbols.
CREATE TABLE units (file INTEGER PRIMARY KEY, data BLOB NOT NULL);

CREATE TABLE published_keys (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;

-- A digest of the rows that resolving a file gave, and the keys that it looked up, as a `key_set`.
CREATE TABLE resolutions (file INTEGER PRIMARY KEY, digest INTEGER NOT NULL, lookups BLOB NOT NULL);

-- The keys that a file's barrels rest on. When one changes, so does the entry of the file.
CREATE TABLE barrels (file INTEGER PRIMARY KEY, lookups BLOB NOT NULL);

-- What rules found at places in a file: its `Placed`.
CREATE TABLE placed (file INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- What a file offers to others on a channel, and the channels of each file: eight bytes each.
CREATE TABLE offers (channel INTEGER, file INTEGER, data BLOB NOT NULL, PRIMARY KEY (channel, file)) WITHOUT ROWID;
CREATE TABLE offerers (file INTEGER, offerer INTEGER, channels BLOB NOT NULL, UNIQUE (file, offerer));

-- As `resolutions`, for the rows that linking gave and the channels that it read.
CREATE TABLE linkings (file INTEGER PRIMARY KEY, digest INTEGER NOT NULL, lookups BLOB NOT NULL);
