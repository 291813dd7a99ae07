; Modules and imports

((mod_item (visibility_modifier)? @modifier name: (_) @name body: (_)) @definition.module
 (#set! type_only))

((mod_item (visibility_modifier)? @modifier name: (_) @name @module) @definition.module
 (#set! type_only))

(use_declaration argument: [(use_as_clause path: (_) @path) (_) @path]) @import
(extern_crate_declaration name: (_) @path alias: (_)) @import
(extern_crate_declaration) @ignore

(extern_crate_declaration name: (_) @path alias: (_) @alias) @import.name
(visibility_modifier) @import.ignore
(use_as_clause path: (_) @path alias: (_) @alias) @import.name
(use_wildcard (_)? @path) @import.all
(scoped_use_list path: (_)? @path list: (_) @body) @import.group
[(identifier) (scoped_identifier) (self) (super) (crate)] @import.name @path

; Definitions

(function_item
  [(visibility_modifier) (function_modifiers)]* @modifier
  name: (_) @name
  type_parameters: (_)? @type_parameters
  parameters: (_) @parameters
  return_type: (_)? @type
  body: (_) @value) @definition.function

((function_signature_item
   [(visibility_modifier) (function_modifiers)]* @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters
   return_type: (_)? @type) @definition.function
 (#set! signature))

(closure_expression parameters: (_) @parameters return_type: (_)? @type body: (_) @value) @lambda

((struct_item
   (visibility_modifier)? @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters
   !body) @definition.struct
 (#set! singleton))

(struct_item
  (visibility_modifier)? @modifier
  name: (_) @name
  type_parameters: (_)? @type_parameters
  (ordered_field_declaration_list type: (_)* @item)?) @definition.struct

(union_item
  (visibility_modifier)? @modifier
  name: (_) @name
  type_parameters: (_)? @type_parameters) @definition.union

((enum_item
   (visibility_modifier)? @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters) @definition.enum)

(enum_variant
  name: (_) @name
  (ordered_field_declaration_list type: (_)* @item)?) @definition.enum_member

((trait_item
   (visibility_modifier)? @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters
   bounds: (_ (_)* @extends)?) @definition.trait
 (#not-prefix? @extends "'" "?"))

(impl_item
  type_parameters: (_)? @type_parameters
  trait: (_)? @implements
  type: (_) @owner) @extension

(type_item
  (visibility_modifier)? @modifier
  name: (_) @name
  type_parameters: (_)? @type_parameters
  type: (_) @type) @definition.type_alias

((associated_type name: (_) @name bounds: (_ (_)* @extends)?) @type_parameter
 (#not-prefix? @extends "'" "?")
 (#set! associated))

((where_predicate left: (_) @name bounds: (_ (_)* @extends)) @bound (#not-prefix? @extends "'" "?"))

((field_declaration (visibility_modifier)? @modifier name: (_) @pattern type: (_) @type) @bind
 (#set! kind field))

((const_item
   (visibility_modifier)? @modifier
   name: (_) @name
   type: (_) @type
   value: (_)? @value) @definition.constant)

((static_item
   (visibility_modifier)? @modifier
   name: (_) @name
   type: (_) @type
   value: (_)? @value) @definition.variable)

((macro_definition name: (_) @name) @definition.function
 (#set! space macro)
 (#set! global template))

(macro_rule right: (_) @code) @embedded

((attribute_item
   (attribute
     . [(scoped_identifier path: (_) @owner name: (_) @name) (identifier) @name]
     (token_tree (string_literal)* @argument))) @decorator
 (#any-of? @name "get" "post" "put" "delete" "patch" "head" "options" "route")
 (#set! space macro))

((attribute_item (attribute . (scoped_identifier path: (_) @owner name: (_) @name))) @decorator
 (#eq? @name "command")
 (#set! space macro))

((attribute_item (attribute . (_) @name)) @decorator (#set! space macro))
[(inner_attribute_item) (lifetime) (label) (visibility_modifier)] @ignore

((self_parameter (self) @pattern) @parameter (#set! this_parameter))
((parameter pattern: (self) @pattern type: (_) @type) @parameter (#set! this_parameter))
(parameter pattern: (_)? @pattern type: (_) @type) @parameter

[(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern)
 (tuple_struct_pattern) (slice_pattern) "_"] @parameter @pattern

((type_parameter name: (_) @name bounds: (_ (_)* @extends)?) @parameters.type_parameter
 (#not-prefix? @extends "'" "?"))

(const_parameter name: (_) @name) @parameters.type_parameter

; Variables. An assignment never changes a type, so none is reported.

(let_declaration
  pattern: (_)? @pattern
  type: (_)? @type
  value: (_)? @value
  alternative: (_)? @body) @bind

(let_condition pattern: (_)? @pattern value: (_) @value) @bind

((for_expression pattern: (_)? @pattern value: (_) @value body: (_) @body) @bind
 (#set! scoped)
 (#set! operation element))

((identifier) @pattern.expression @_name (#capital? @_name))
[(identifier) (field_identifier) (self)] @pattern.name
[(scoped_identifier) (macro_invocation)] @pattern.expression

[(mut_pattern (_) @pattern .)
 (ref_pattern (_) @pattern)
 (reference_pattern (_) @pattern .)
 (captured_pattern (_)* @pattern)
 (or_pattern (_)* @pattern)
 (match_pattern condition: (_) (_)? @pattern)
 (match_pattern (_)? @pattern)] @pattern.same

[(tuple_pattern [(_) "_"]* @item) (slice_pattern [(_) "_"]* @item)] @pattern.tuple
(tuple_struct_pattern type: (_) @type [(_) "_"]* @item) @pattern.variant
(struct_pattern type: (_) @type (field_pattern)* @pattern) @pattern.variant
(field_pattern name: (_) @name pattern: (_)? @pattern) @pattern.field

; Control

(block) @scope
(expression_statement ";") @plain

[(expression_statement (_) @value)
 (else_clause (_) @value)
 (unsafe_block (_) @value)
 (const_block (_) @value)] @same

((if_expression condition: (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! scoped exhaustive))

([(if_expression condition: (_) @condition consequence: (_) @branch)
  (while_expression condition: (_) @condition body: (_) @branch)
  (loop_expression body: (_) @branch)] @choice
 (#set! scoped))

((match_expression value: (_) @subject body: (_ (match_arm)* @branch)) @choice (#set! exhaustive))
(match_arm pattern: (_) @pattern) @case
(return_expression (_)? @value) @return
[(break_expression) (continue_expression)] @exit
((async_block (block) @item) @collection (#set! builtin "Future"))

; Macros. The arguments of any of them are code; of these few, the value is known too.

((macro_invocation
   macro: [(scoped_identifier path: (_) @owner name: (_) @name) (_) @name]
   (token_tree) @code) @embedded
 (#any-of? @name "vec" "routes")
 (#set! space macro)
 (#set! builtin "Vec")
 (#set! valued))

((macro_invocation macro: (_) @name (token_tree) @code) @embedded
 (#eq? @name "format")
 (#set! space macro)
 (#set! builtin "String"))

((macro_invocation
   macro: [(scoped_identifier path: (_) @owner name: (_) @name) (_) @name]
   (token_tree) @code) @embedded
 (#any-of? @name "ready" "try" "assert_ok" "assert_some" "assert_ready" "try_ready")
 (#set! space macro)
 (#set! operation unwrap))

((macro_invocation
   macro: [(scoped_identifier path: (_) @owner name: (_) @name) (_) @name]
   (token_tree) @code) @embedded
 (#any-of? @name "pin" "dbg")
 (#set! space macro)
 (#set! valued))

; These only quote their arguments.
((macro_invocation macro: (_) @name) @embedded
 (#suffix? @name "quote" "quote_spanned" "stringify")
 (#set! space macro))

((macro_invocation
   macro: (scoped_identifier path: (_) @owner name: (_) @name)
   (token_tree) @code) @embedded
 (#set! space macro))

((macro_invocation macro: (_) @name (token_tree) @code) @embedded (#set! space macro))

; Expressions

([(identifier) (type_identifier)] @self_type @_name (#eq? @_name "Self"))
[(identifier) (self)] @name
((scoped_identifier path: (_) @owner name: (identifier) @name) @member (#set! space any))
(scoped_identifier) @path
(field_expression value: (_) @object field: (_) @name) @member
(call_expression function: (_) @callee arguments: (_ (_)* @argument)) @call

((generic_function function: (_) @value type_arguments: (_ (_)* @type_argument)) @apply
 (#not-prefix? @type_argument "'"))

(struct_expression name: (_) @type body: (_ (_)* @argument)) @new

[(field_initializer field: (_) @name value: (_) @value)
 (shorthand_field_initializer (identifier) @name @value)] @labelled

(index_expression . (_) @value (range_expression)) @same
(index_expression . (_) @value (_) @argument) @apply
((await_expression (_) @value) @operate (#set! operation await))
((try_expression (_) @value) @operate (#set! operation unwrap))
((unary_expression "*" (_) @value) @operate (#set! operation target))

[(reference_expression value: (_) @value)
 (parenthesized_expression (_) @value)
 (unary_expression (_) @value)
 (binary_expression left: (_) @value ["+" "-" "|" "&"])] @same

(type_cast_expression value: (_) @value type: (_) @type) @cast
(tuple_expression (_)* @item) @tuple

([(array_expression . (_) @item length: (_)) (array_expression (_)* @item)] @collection
 (#set! builtin "Slice"))

([(string_literal (string_content)? @value) (raw_string_literal (string_content)? @value)] @literal
 (#set! builtin "str"))

((boolean_literal) @literal (#set! builtin "bool"))

; Types

([(identifier) (type_identifier)] @type.self_type @_name (#eq? @_name "Self"))
[(identifier) (type_identifier)] @type.name
((type_identifier) @name (#set! space type))
[(self) (super) (crate) (metavariable)] @type.path
(scoped_identifier name: (super)) @type.path

[(scoped_identifier path: (_) @owner name: (_) @name)
 (scoped_type_identifier path: (_) @owner name: (_) @name)] @type.member

((scoped_type_identifier path: (_) @owner name: (_) @name) @member (#set! space type))
[(scoped_identifier name: (_) @name) (scoped_type_identifier name: (_) @name)] @type.name
(primitive_type) @builtin

([(generic_type type: (_) @value type_arguments: (_ (_)* @type_argument))
  (generic_type_with_turbofish type: (_) @value type_arguments: (_ (_)* @type_argument))] @apply
 (#not-prefix? @type_argument "'"))

(type_binding name: (_) @name type: (_) @value) @type.labelled

[(reference_type type: (_) @value)
 (dynamic_type trait: (_) @value)
 (abstract_type trait: (_) @value)
 (higher_ranked_trait_bound type: (_) @value)
 (bracketed_type (_) @value)] @type.same

((pointer_type type: (_) @type_argument) @type.apply (#set! builtin "Pointer"))
(qualified_type type: (_) @value alias: (_) @value) @type.both
((bounded_type (_)* @value) @type.both (#not-prefix? @value "'"))
((array_type element: (_) @type_argument) @type.apply (#set! builtin "Slice"))
(tuple_type (_)* @item) @type.tuple

(function_type
  trait: (_)? @_trait
  parameters: (_) @parameters
  return_type: (_)? @type) @type.signature

(never_type) @type.nothing
