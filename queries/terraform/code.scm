; Terraform. The nodes that stand for others are explained in `reshape.rs`.

(config_file) @package
(quoted_template val: (_) @module) @import
((object_elem key: (heredoc_identifier) @pattern val: (_) @value) @bind (#set! hidden))
(heredoc_identifier) @pattern.name

((block
   . (identifier) @_kind
   key: (_) @name
   val: (_) @alias
   (get_attr) @qualifier
   (tuple)? @type
   (heredoc_template)? @doc) @definition.variable
 (#any-of? @_kind "variable" "output")
 (#set! exported))

; A module is used as a resource is, and is no scope.
((block
   . (identifier) @_kind
   key: (_) @name
   val: (_) @alias
   (get_attr) @qualifier) @definition.module
 (#eq? @_kind "module")
 (#set! space type))

((block
   . (identifier) @_kind
   key: (_) @name
   val: (_) @alias
   (get_attr) @qualifier) @definition.namespace
 (#eq? @_kind "provider"))

(block key: (_) @name val: (_) @alias (get_attr) @qualifier) @definition.class
(attribute key: (_) @name val: (_) @alias (get_attr) @qualifier) @definition.constant

(variable_expr val: (_) @name) @name
(get_attr key: (_) @object val: (_) @name) @member
(function_call . (identifier) @name) @call
