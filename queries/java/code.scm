; Packages and imports

(package_declaration [(scoped_identifier) (identifier)] @name) @package
((import_declaration [(scoped_identifier) (identifier)] @path) @import (#set! absolute))
(import_declaration [(scoped_identifier) (identifier)] @path (asterisk)) @import.all
(import_declaration [(scoped_identifier) (identifier)] @path) @import.name
(module_declaration) @ignore

; Definitions

(class_declaration
  (modifiers)? @modifier
  name: (_) @name
  type_parameters: (_)? @type_parameters) @definition.class

((record_declaration
   (modifiers)? @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters) @definition.class
 (#set! parameter_fields has_accessors))

[(interface_declaration
   (modifiers)? @modifier
   name: (_) @name
   type_parameters: (_)? @type_parameters)
 (annotation_type_declaration (modifiers)? @modifier name: (_) @name)] @definition.interface

((enum_declaration (modifiers)? @modifier name: (_) @name) @definition.enum (#set! builtin "Enum"))
(enum_constant (modifiers)? @modifier name: (_) @name) @definition.enum_member
[(superclass (_) @extends) (extends_interfaces (type_list (_)* @extends))] @supertype
(super_interfaces (type_list (_)* @implements)) @supertype
(permits) @ignore

(method_declaration
  (modifiers)? @modifier
  type_parameters: (_)? @type_parameters
  type: (_) @type
  name: (_) @name
  parameters: (_) @parameters
  body: (_)) @definition.function

([(method_declaration
    (modifiers)? @modifier
    type_parameters: (_)? @type_parameters
    type: (_) @type
    name: (_) @name
    parameters: (_) @parameters)
  (annotation_type_element_declaration
    (modifiers)? @modifier
    type: (_) @type
    name: (_) @name)] @definition.function
 (#set! abstract))

((constructor_declaration
   (modifiers)? @modifier
   type_parameters: (_)? @type_parameters
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! name "<init>"))

((compact_constructor_declaration (modifiers)? @modifier name: (_) @name) @definition.function
 (#set! name "<compact>"))

((lambda_expression
   parameters: [(identifier) @parameter (_) @parameters]
   body: [(block) (_) @value]) @lambda
 (#set! arrow))

((field_declaration (modifiers)? @modifier type: (_) @type declarator: (_)+ @pattern) @bind
 (#set! kind field))

((constant_declaration (modifiers)? @modifier type: (_) @type declarator: (_)+ @pattern) @bind
 (#set! kind constant))

[(marker_annotation name: (_) @type)
 (annotation name: (_) @type arguments: (_ (_)* @argument))] @decorator

((formal_parameter
   (modifiers)? @modifier
   type: (_) @type
   name: (_) @pattern
   dimensions: (_)) @parameter
 (#set! builtin "Array"))

(formal_parameter (modifiers)? @modifier type: (_) @type name: (_) @pattern) @parameter

((spread_parameter
   (modifiers)? @modifier
   (variable_declarator name: (_) @pattern)
   (_) @type) @parameter
 (#set! variadic each)
 (#set! builtin "Array"))

[(identifier) (underscore_pattern)] @parameter @pattern
(type_parameter (type_identifier) @name (type_bound (_)* @extends)?) @parameters.type_parameter

; Variables. An assignment never changes a type, so it only stores.

(assignment_expression left: (_) @subject right: (_) @value) @store

(local_variable_declaration
  (modifiers)? @_modifiers
  type: (_) @type
  declarator: (_)+ @pattern) @bind

(resource type: (_) @type name: (_) @pattern value: (_) @value) @bind
(catch_formal_parameter (catch_type) @type name: (_) @pattern) @bind

[(type_pattern . (_) @type (identifier) @pattern)
 (record_pattern_component . (_) @type (identifier) @pattern)] @bind

((enhanced_for_statement type: (_) @type name: (_) @pattern value: (_) @value body: (_) @body) @bind
 (#set! scoped)
 (#set! operation element))

((instanceof_expression
   left: (_) @subject
   right: (_)? @type
   [name: (_) pattern: (_)]? @pattern) @narrow
 (#set! builtin "boolean"))

(identifier) @pattern.name

((variable_declarator name: (_) @pattern dimensions: (_) value: (_)? @value) @pattern.same
 (#set! builtin "Array"))

(variable_declarator name: (_) @pattern value: (_)? @value) @pattern.same
(record_pattern_component . (_) @type (identifier) @pattern) @pattern.same
(record_pattern (record_pattern_body (_)* @pattern)) @pattern.same

; Control

[(block) (constructor_body) (for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule)] @scope

((ternary_expression
   condition: (_) @condition
   consequence: (_) @branch
   alternative: (_) @else) @choice
 (#set! exhaustive))

(return_statement (_)? @value) @return
; A bare label is a constant of the enum being switched on, or a statement's label.
[(switch_label (identifier)) (break_statement) (continue_statement)] @ignore
(labeled_statement . (identifier) @_label) @plain

; Expressions

[(identifier) (this)] @name
(super) @super
(null_literal) @nothing
(field_access object: (_) @type field: (this)) @cast
(field_access object: (_) @object field: (_) @name) @member

; `Interface.super.method()`
(method_invocation
  object: (_) @owner
  (super) @_super
  name: (_) @name
  arguments: (_ (_)* @argument)) @call

(method_invocation
  object: (_)? @object
  (type_arguments (_)* @type_argument)?
  name: (_) @name
  arguments: (_ (_)* @argument)) @call

(explicit_constructor_invocation constructor: (super) @callee arguments: (_ (_)* @argument)) @call

((explicit_constructor_invocation constructor: (this) @_this arguments: (_ (_)* @argument)) @call
 (#set! name "<init>"))

(object_creation_expression type: (_) @type arguments: (_ (_)* @argument) (class_body)? @body) @new
(class_body) @type.record
(method_reference . (_) @value "new") @same
((method_reference . (_) @object (identifier) @name .) @member (#set! space callee))
(element_value_pair key: (_) @name value: (_) @value) @labelled
(array_access array: (_) @value index: (_) @argument) @apply
((array_creation_expression type: (_) @type) @cast (#set! builtin "Array"))

([(array_initializer (_)* @item) (element_value_array_initializer (_)* @item)] @collection
 (#set! builtin "Array"))

((class_literal (_) @type) @cast (#set! builtin "Class"))
(cast_expression type: (_) @type value: (_) @value) @cast
((unary_expression "!") @literal (#set! builtin "boolean"))

[(parenthesized_expression (_) @value)
 (unary_expression operand: (_) @value)
 (update_expression (_) @value)
 (binary_expression left: (_) @value ["<<" ">>" ">>>"])] @same

(binary_expression left: (_) @value ["+" "-" "*" "/" "%" "&" "|" "^"] right: (_) @value) @sum
([(binary_expression) (true) (false)] @literal (#set! builtin "boolean"))
((string_literal (string_fragment)? @value) @literal (#set! builtin "String"))
((character_literal) @literal (#set! builtin "char"))

([(decimal_integer_literal) (hex_integer_literal)] @literal @_text
 (#suffix? @_text "L" "l")
 (#set! builtin "long"))

([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal)
  (binary_integer_literal)] @literal
 (#set! builtin "int"))

((decimal_floating_point_literal) @literal @_text (#suffix? @_text "F" "f") (#set! builtin "float"))
((decimal_floating_point_literal) @literal (#set! builtin "double"))

; Types

((type_identifier) @type.nothing @_name (#eq? @_name "var"))
[(type_identifier) (identifier)] @type.name
((type_identifier) @name (#set! space type))

[(scoped_type_identifier . (_) @owner (type_identifier) @name .)
 (scoped_identifier scope: (_) @owner name: (_) @name)] @member

(generic_type . (_) @value (type_arguments (_)* @type_argument)) @apply
((array_type element: (_) @type_argument) @apply (#set! builtin "Array"))
[(integral_type) (floating_point_type) (boolean_type) (void_type)] @builtin
[(annotated_type (_) @value .) (wildcard (_) @value .)] @type.same
(catch_type (_)* @value) @type.either
