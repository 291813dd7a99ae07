; Erlang. The nodes that stand for others are explained in `reshape.rs`.

(module_attribute name: (_) @name) @package

[(pp_include file: (_) @module)
 (pp_include_lib file: (_) @module)
 (behaviour_attribute name: (_) @module)] @import

[(pp_include) (pp_include_lib)] @import.all
((import_attribute module: (_) @path) @import (#set! absolute))
(fa) @import.name @path

[(spec) (export_attribute) (export_type_attribute) (optional_callbacks_attribute)
 (compile_options_attribute) (deprecated_attribute) (wild_attribute)] @ignore

; Definitions

[(fun_decl
   arity: (_) @alias
   (attr_name)? @modifier
   clause: (_ name: (_) @name)
   sigs: (_ args: (_) @parameters ty: (_) @type))
 (fun_decl
   arity: (_) @alias
   (attr_name)? @modifier
   clause: (_ name: (_) @name args: (_) @parameters))] @definition.function

((callback fun: (_) @name sigs: (_ args: (_) @parameters ty: (_) @type)) @definition.function
 (#set! abstract))

([(type_alias name: (_ name: (_) @name arity: (_) @alias) ty: (_) @type)
  (opaque name: (_ name: (_) @name arity: (_) @alias) ty: (_) @type)
  (nominal name: (_ name: (_) @name arity: (_) @alias) ty: (_) @type)] @definition.type_alias
 (#set! type_only))

(record_decl name: (_) @name arity: (_) @alias) @definition.struct
(pp_define lhs: (_ name: (_) @name args: (_) @parameters arity: (_) @alias)) @definition.function
(pp_define lhs: (_ name: (_) @name arity: (_) @alias)) @definition.constant

; Records

(record_field module: (_) @owner name: (_) @name) @member
(record_field name: (_) @name ty: (_ expr: (_) @type)?) @definition.field

[(record_field_expr name: (_) @owner field: (_ name: (_) @name))
 (record_index_expr name: (_) @owner field: (_ name: (_) @name))] @member

((record_name arity: (_) @name) @name (#set! space type))

; Expressions and types

(call module: (_) @object expr: (_) @name fun: (_) @_path) @call
(call fun: (_) @callee) @call
(macro_call_expr args: (_) arity: (_) @name) @call
(macro_call_expr arity: (_) @name) @name
((module) @path @path (#set! absolute))
(fa) @path @path
(type_name module: (_) @_module fun: (_) @_path) @plain
(type_name fun: (_) @type) @cast
