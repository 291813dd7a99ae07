// Small projects in which every file has several versions. A caller's edges depend on which versions of the other
// files are present: on re-exports, result types, supertypes, namesakes and manifests.
'use strict';

const typescript = {
  'tsconfig.json': [
    '{ "extends": "./base.json" }',
    '{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["alt/*"] } } }',
  ],
  'base.json': [
    '{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }',
    '{ "compilerOptions": { "paths": { "@/*": ["./alt/*", "./lib/*"] } } }',
  ],
  'lib/base.ts': [
    'export interface Store { save(): void }\nexport class Base { save() {} close() {} }',
    'export class Base { close() {} }\nexport interface Store { save(): void; close(): void }',
    "export { Base } from '../alt/base';\nexport type Store = { save(): void };",
  ],
  'alt/base.ts': ['export class Base { save() {} }', 'export function Base() {}\nexport class Other { close() {} }'],
  'lib/stores.ts': [
    "import { Base, Store } from './base';\nexport class Disk extends Base {}\nexport class Net implements Store { save() {} }",
    "import { Base } from '@/base';\nexport class Net extends Base { close() {} }\nexport class Disk extends Net { save() {} }",
  ],
  'lib/open.ts': [
    "import { Disk } from './stores';\nexport function open() { return new Disk(); }",
    "import { Net } from './stores';\nexport function open() { return new Net(); }",
    "import { Store } from './base';\nexport function open(): Store { return load(); }\nfunction load(): any {}",
  ],
  'lib/open/index.ts': ['export const open = () => 1;', 'export default function open() {}'],
  'lib/index.ts': [
    "export * from './open';\nexport * from './stores';",
    "export { open } from './open/index';",
    "export * from '../main';\nexport * from './open';",
  ],
  'util.js': ['exports.log = function log() {};', 'module.exports = { log() {}, warn() {} };'],
  'main.ts': [
    "import { open } from './lib';\nimport { log } from './util';\nexport function main() { open().save(); open().close(); log(); }",
    "import * as lib from '@/index';\nexport const store = lib.open();\nexport function main() { store.save(); new lib.Disk().close(); }",
  ],
};

const python = {
  'shop/__init__.py': ['from .open import open_store', 'from .stores import *\nfrom .open import *', ''],
  'shop/base.py': [
    'class Base:\n    def save(self): ...\n    def close(self): ...',
    'class Root:\n    def save(self): ...\nclass Base(Root): ...',
  ],
  'shop/stores.py': [
    'from .base import Base\nclass Disk(Base): ...\nclass Net:\n    def save(self): ...',
    'from shop import base\nclass Net(base.Base):\n    def close(self): super().close()\nclass Disk(Net): ...',
  ],
  'shop/open.py': [
    'from .stores import Disk\ndef open_store():\n    return Disk()',
    'from . import stores\ndef open_store():\n    return stores.Net()',
    'def open_store(): ...',
  ],
  'src/shop/open.py': ['def open_store(): ...', 'def other(): ...'],
  'app/holder.py': [
    'from shop import open_store\nclass Holder:\n    def __init__(self):\n        self.store = open_store()',
    'from shop.stores import Net\nclass Holder:\n    store: Net',
  ],
  'main.py': [
    'from shop import open_store\nfrom app.holder import Holder\ndef main():\n    open_store().save()\n    Holder().store.close()',
    'import shop.open\nfrom shop import *\ndef main():\n    shop.open.open_store().close()\n    Disk().save()',
  ],
};

const go = {
  'go.mod': ['module example.com/shop\n', 'module example.com/shop\ngo 1.22\n', 'module example.com/other\n'],
  'store/store.go': [
    'package store\ntype Saver interface { Save() }\ntype Disk struct{}\ntype Net struct{ Disk }',
    'package store\ntype Saver interface { Save(); Close() }\ntype Net struct{}\ntype Disk struct{ Net }',
  ],
  'store/save.go': ['package store\nfunc (d Disk) Save() {}', 'package store\nfunc (n *Net) Save() { n.Close() }'],
  'store/close.go': [
    'package store\nfunc (n Net) Close() {}',
    'package store\nfunc (d Disk) Close() {}\nfunc helper() {}',
  ],
  'store/open.go': [
    'package store\nfunc Open() *Disk { helper(); return nil }',
    'package store\nfunc Open() Net { return Net{} }',
    'package store\nfunc Open() Saver { return nil }',
  ],
  'mock/mock.go': [
    'package mock\ntype Fake struct{}\nfunc (Fake) Save() {}',
    'package mock\ntype Fake struct{}\nfunc (Fake) Close() {}',
  ],
  'main.go': [
    'package main\nimport "example.com/shop/store"\nfunc main() { s := store.Open(); s.Save(); s.Close() }',
    'package main\nimport ("example.com/shop/mock"; "example.com/shop/store")\nfunc main() { mock.Fake{}.Save(); store.Open() }',
  ],
};

const rust = {
  'Cargo.toml': [
    '[package]\nname = "shop"\n',
    '[package]\nname = "shop"\nversion = "1.0.0"\n',
    '[package]\nname = "other"\n',
  ],
  'src/lib.rs': [
    'pub mod store;\nmod save;\nmod open;\npub use open::open;',
    'mod open;\nmod save;\npub mod store;\npub use open::*;\npub use store::*;',
  ],
  'src/store.rs': [
    'pub struct Disk;\npub struct Net;\npub trait Saver { fn save(&self); }',
    'pub trait Saver { fn save(&self) {} }\npub struct Net;\npub type Disk = Net;',
  ],
  'src/save.rs': [
    'use crate::store::*;\nimpl Saver for Disk { fn save(&self) {} }\nimpl Net { pub fn close(&self) {} }',
    'use super::store::{Disk, Net, Saver};\nimpl Disk { pub fn close(&self) {} }\nimpl Saver for Net {}',
  ],
  'src/open/mod.rs': [
    'use crate::store::Disk;\npub fn open() -> Disk { Disk }',
    'pub fn open() -> Box<crate::store::Net> { todo!() }',
    'pub fn open() -> impl crate::store::Saver { todo!() }',
  ],
  'src/main.rs': [
    'use shop::store::Saver;\nfn main() { let store = shop::open(); store.save(); store.close(); }',
    'use shop::*;\nfn main() { open().close(); store::Net.close(); }',
  ],
};

const java = {
  'shop/Base.java': [
    'package shop;\npublic class Base { public void save() {} public void close() {} }',
    'package shop;\npublic class Base implements Saver { public void save() {} public void save(int n) {} }',
  ],
  'shop/Saver.java': [
    'package shop;\npublic interface Saver { void save(); }',
    'package shop;\npublic interface Saver { default void close() {} }',
  ],
  'shop/Disk.java': [
    'package shop;\npublic class Disk extends Base { public static Disk open() { return new Disk(); } }',
    'package shop;\npublic class Disk extends Base { public void save() {} public static Saver open() { return null; } }',
  ],
  'app/Disk.java': [
    'package other;\npublic class Disk {}',
    'package app;\nclass Disk { static Disk open() { return null; } void save() {} }',
  ],
  'app/Main.java': [
    'package app;\nimport shop.*;\nclass Main { void run() { Disk.open().save(); Disk.open().close(); } }',
    'package app;\nimport shop.Disk;\nclass Main extends Disk { void run() { save(1); open().save(); } }',
  ],
};

const c = {
  'include/store.h': [
    '#include "types.h"\nvoid save(struct store *s);',
    'static inline void save(void *s) {}',
    '#define save(s) flush(s)\nvoid flush(void *s);',
  ],
  'include/types.h': [
    'struct store { int size; };\nstatic inline void shut(void) {}',
    'struct store;\nvoid shut(void);',
  ],
  'src/store.c': [
    '#include "store.h"\nvoid save(struct store *s) { shut(); }',
    'void flush(void *s) {}\nvoid shut(void) {}',
  ],
  'src/other.c': ['static void save(void) {}\nvoid run(void) { save(); }', 'void shut(void) {}\nvoid save(void *s) {}'],
  'src/main.c': [
    '#include "store.h"\nint main(void) { save(0); shut(); return 0; }',
    '#include "../include/types.h"\nvoid run(void);\nint main(void) { run(); shut(); return 0; }',
  ],
};

module.exports = { PROJECTS: { typescript, python, go, rust, java, c } };
