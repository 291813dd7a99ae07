; Nix. The nodes that stand for others are explained in `nix.rs`.

((source_code expression: (_) @value) @export (#set! name "="))

; Imports. `callPackage` imports a file and calls it, as `import` followed by an argument does.

((apply_expression
   function: (_) @_function
   argument: [(path_expression . (path_fragment) .) (spath_expression)] @module) @import
 (#any-of? @_function "import" "builtins.import"))

((apply_expression
   function: (_) @_function
   argument: (path_expression . (path_fragment) .) @module) @import
 (#suffix? @_function "callPackage" "callPackages"))

((path_expression . (path_fragment) @module .) @import (#suffix? @module ".nix"))
(uri_expression (path_fragment) @module) @import

; Bindings

(binding attrpath: (_ (interpolation))) @plain

(binding
  attrpath: (_) @name
  expression: (function_expression formals: (_) @parameters body: (_) @value)) @definition.function

((binding attrpath: (_) @name expression: (_) @value) @entry (#set! kind variable))
(ellipses) @entry @name
((inherit_from expression: (_) @value attrs: (_) @pattern) @bind (#set! hidden))
(inherited_attrs (_)* @pattern) @pattern.tuple
(attrpath) @pattern.field @name

(function_expression formals: (_) @parameters body: (_) @value) @lambda
(formal name: (_) @pattern default: (_)? @default) @parameter
(identifier) @parameter @pattern
(identifier) @pattern.name

[(let_expression body: (_) @value) (rec_attrset_expression)] @definition.module
(attrset_expression) @record

; Expressions

(variable_expression name: (_) @name) @name

(select_expression
  expression: (_) @object
  attr: [(identifier) (string_expression . (string_fragment) .)] @name) @member

(apply_expression function: (_) @callee argument: (_) @argument) @call

[(parenthesized_expression expression: (_) @value)
 (with_expression body: (_) @value)
 (assert_expression body: (_) @value)] @same

[(if_expression consequence: (_) @value alternative: (_) @value)
 (binary_expression left: (_) @value "//" right: (_) @value)] @either
