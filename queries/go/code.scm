; Packages and imports

(package_clause (_) @name) @package
(import_spec path: (_) @module) @import
(import_spec name: (dot)) @import.all
(import_spec name: (blank_identifier)) @import.ignore
(import_spec name: (_)? @alias) @import.module

; Definitions

(function_declaration
  name: (_) @name
  type_parameters: (_)? @type_parameters
  parameters: (_) @parameters
  result: (_)? @type) @definition.function

((method_declaration
   receiver: (parameter_list
     (parameter_declaration
       name: (_)? @receiver
       type: [
         (pointer_type (generic_type type_arguments: (_) @type_parameters))
         (generic_type type_arguments: (_) @type_parameters)
         (_)] @owner))
   name: (_) @name
   parameters: (_) @parameters
   result: (_)? @type) @definition.function
 (#set! receiver))

((method_elem name: (_) @name parameters: (_) @parameters result: (_)? @type) @definition.function
 (#set! signature))

(func_literal parameters: (_) @parameters result: (_)? @type) @lambda

(type_spec
  name: (_) @name
  type_parameters: (_)? @type_parameters
  type: (struct_type)) @definition.struct

((type_spec
   name: (_) @name
   type_parameters: (_)? @type_parameters
   type: (interface_type)) @definition.interface
 (#set! structural))

; A defined type has methods of its own, unlike an alias.
((type_spec
   name: (_) @name
   type_parameters: (_)? @type_parameters
   type: (_) @underlying) @definition.type_alias
 (#set! space type))

(type_alias
  name: (_) @name
  type_parameters: (_)? @type_parameters
  type: (_) @type) @definition.type_alias

((field_declaration name: (_)+ @pattern type: (_) @type) @bind (#set! kind field))
((field_declaration type: (_) @extends) @supertype (#set! embedded_field))
(type_elem . (_) @extends .) @supertype

(parameter_declaration name: (identifier)* @pattern type: (_) @type) @parameter

((variadic_parameter_declaration name: (_)? @pattern type: (_) @type) @parameter
 (#set! variadic each)
 (#set! builtin "Slice"))

[(type_parameter_declaration name: (identifier)+ @name type: (_) @extends)
 (type_elem (type_identifier) @name)] @parameters.type_parameter

; Variables. An assignment never changes a type, so only one that moves a router to another prefix
; is followed. The others only store.

((assignment_statement
   left: (_ . (identifier) @pattern .)
   "="
   right: (_
     . (call_expression function: (selector_expression field: (_) @_method)) @value
     .)) @assign
 (#any-of? @_method "Group" "Subrouter"))

(assignment_statement left: (_ . (_) @subject .) right: (_ . (_) @value .)) @store

((var_spec name: (identifier)+ @pattern type: (_)? @type value: (_)? @value) @bind
 (#set! kind variable))

((const_spec name: (identifier)+ @pattern type: (_)? @type value: (_)? @value) @bind
 (#set! kind constant))

[(short_var_declaration left: (_ (_)+ @pattern) right: (_) @value)
 (receive_statement left: (_ (_)+ @pattern) ":=" right: (_) @value)] @bind

((range_clause left: (_ . (_) @key (_)? @pattern) ":=" right: (_) @value) @bind
 (#set! operation element))

([(identifier) (field_identifier)] @pattern.name @_name (#not-eq? @_name "_"))

; Control

[(block) (if_statement) (for_statement) (expression_switch_statement) (expression_case)
 (default_case) (communication_case)] @scope

((type_switch_statement
   alias: (_ (_) @name)?
   value: (_) @subject
   [(type_case) (default_case)]* @branch) @choice
 (#set! scoped))

(type_case type: (_)* @type) @case
(return_statement (_)? @value) @return

; Expressions

(identifier) @name
(nil) @nothing
(selector_expression operand: (_) @object field: (_) @name) @member

((call_expression
   function: (identifier) @_function
   arguments: (_
     . [(call_expression) (composite_literal) (unary_expression) (binary_expression)
       (selector_expression)] @value)) @same
 (#eq? @_function "new"))

; `f[T](x)` calls a generic function, unless `f` turns out to be a type.
(type_conversion_expression type: (generic_type) @callee operand: (_) @argument) @call

((call_expression function: (identifier) @_function arguments: (_ . (_) @type)) @cast
 (#any-of? @_function "make" "new"))

(call_expression
  function: (_) @callee
  (type_arguments (_)* @type_argument)?
  arguments: (_ (_)* @argument)) @call

(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)] @type
  body: (_ (_)* @argument)) @new

[(composite_literal type: (_) @type)
 (type_assertion_expression operand: (_) @value type: (_) @type)
 (type_conversion_expression type: (_) @type operand: (_) @value)] @cast

(keyed_element key: (literal_element (identifier) @name) value: (_) @value) @labelled
((send_statement channel: (_) @object value: (_) @argument) @call (#set! name "<-"))
(keyed_element key: (literal_element (interpreted_string_literal) @item) value: (_) @item) @tuple
(variadic_argument (_) @value) @spread
(index_expression operand: (_) @value index: (_) @argument) @apply
(type_instantiation_expression type: (_) @value (_)* @type_argument) @apply
((unary_expression "<-" operand: (_) @value) @operate (#set! operation key))

[(unary_expression operand: (_) @value)
 (parenthesized_expression (_) @value)
 (literal_element (_) @value)
 (slice_expression operand: (_) @value)
 (expression_list . (_) @value .)] @same

(expression_list (_)* @item) @tuple
(binary_expression left: (_) @value ["+" "-" "*" "/" "|" "&"] right: (_) @value) @sum

([(interpreted_string_literal (interpreted_string_literal_content)? @value)
  (raw_string_literal (raw_string_literal_content)? @value)] @literal
 (#set! builtin "string"))

((int_literal) @literal (#set! builtin "int"))

; Types

(type_identifier) @type.name
((type_identifier) @name (#set! space type))
(package_identifier) @type.name
(qualified_type package: (_) @owner name: (_) @name) @member

[(pointer_type (_) @value)
 (parenthesized_type (_) @value)
 (negated_type (_) @value)
 (type_elem . (_) @value .)
 (type_constraint . (_) @value .)] @type.same

(generic_type type: (_) @value type_arguments: (_ (_)* @type_argument)) @apply

([(slice_type element: (_) @type_argument)
  (array_type element: (_) @type_argument)
  (implicit_length_array_type element: (_) @type_argument)] @apply
 (#set! builtin "Slice"))

((map_type key: (_) @type_argument value: (_) @type_argument) @apply (#set! builtin "Map"))
((channel_type value: (_) @type_argument) @apply (#set! builtin "Channel"))
(function_type parameters: (_) @parameters result: (_)? @type) @signature
((parameter_list) @type.tuple @parameters (#set! binds_names))
((interface_type . (_)) @type.record (#set! contract))
(interface_type) @type.ignore
(struct_type) @type.record
