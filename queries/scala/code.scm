; Packages and imports

(package_clause name: (_) @name) @package
(package_object name: (_) @name) @package

[(import_declaration path: (identifier)+ @path)
 (export_declaration path: (identifier)+ @path)] @import

[(import_declaration
   path: (identifier)+ @path
   [(namespace_selectors) @body (namespace_wildcard) @item (as_renamed_identifier) @item])
 (export_declaration
   path: (identifier)+ @path
   [(namespace_selectors) @body
    (namespace_wildcard) @item
    (as_renamed_identifier) @item])] @import.group

[(import_declaration path: (identifier)+ @path)
 (export_declaration path: (identifier)+ @path)] @import.name

(namespace_wildcard) @import.all

[(arrow_renamed_identifier name: (_) @path alias: (_) @alias)
 (as_renamed_identifier name: (_) @path alias: (_) @alias)] @import.name

[(identifier) (operator_identifier)] @import.name @path
[(modifiers) (end_marker) (access_modifier)] @ignore

; Types. A class's parameters are in scope as its fields are.

((class_definition
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (class_parameters)? @parameters
   (class_parameters)* @curried) @definition.class
 (#set! parameter_fields))

((trait_definition
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (class_parameters)? @parameters) @definition.trait
 (#set! parameter_fields))

((object_definition [(annotation) (modifiers)]* @modifier name: (_) @name) @definition.class
 (#set! singleton))

((enum_definition
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (class_parameters)? @parameters) @definition.enum
 (#set! parameter_fields))

([(simple_enum_case name: (_) @name)
  (full_enum_case name: (_) @name (class_parameters)? @parameters)] @definition.enum_member
 (#set! parameter_fields))

((type_definition
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   type: (_)? @type) @definition.type_alias
 (#set! type_only))

((extends_clause type: [(compound_type (_)+ @extends) (_) @extends]+) @supertype
 (#set! searched_first))

(self_type . (_) @_name (_)? @underlying) @supertype

(extension_definition
  (type_parameters)? @type_parameters
  . (parameters (parameter name: (_) @receiver type: (_) @owner))) @extension

(template_body) @type.record

[(identifier) @name
 (covariant_type_parameter name: (_) @name)
 (contravariant_type_parameter name: (_) @name)] @parameters.type_parameter

(annotation name: (_) @type (arguments (_)* @argument)?) @decorator

; Functions. One without parameters is read like a field.

((function_definition
   name: (_) @name
   (parameters) @parameters
   (parameters)* @curried
   body: (_) @value) @definition.function
 (#eq? @name "this")
 (#set! name "<init>"))

([(function_definition
    [(annotation) (modifiers)]* @modifier
    name: (_) @name
    (type_parameters)? @type_parameters
    (parameters) @parameters
    (parameters) @curried @_later
    (parameters)* @curried
    return_type: (_)? @type
    body: (_) @value)
  (function_declaration
    [(annotation) (modifiers)]* @modifier
    name: (_) @name
    (type_parameters)? @type_parameters
    (parameters) @parameters
    (parameters) @curried @_later
    (parameters)* @curried
    return_type: (_)? @type)] @definition.function
 (#not-prefix? @_later "(implicit" "(using")
 (#set! curried))

((function_definition
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (parameters) @parameters
   (parameters)* @curried
   return_type: (_)? @type
   body: (_) @value) @definition.function
 (#not-prefix? @parameters "(implicit" "(using"))

((function_declaration
   [(annotation) (modifiers)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (parameters) @parameters
   (parameters)* @curried
   return_type: (_)? @type) @definition.function
 (#not-prefix? @parameters "(implicit" "(using")
 (#set! abstract))

([(function_definition
    [(annotation) (modifiers)]* @modifier
    name: (_) @name
    (type_parameters)? @type_parameters
    (parameters)* @curried
    return_type: (_)? @type
    body: (_) @value)
  (function_declaration
    [(annotation) (modifiers)]* @modifier
    name: (_) @name
    (type_parameters)? @type_parameters
    (parameters)* @curried
    return_type: (_)? @type)] @definition.function
 (#set! getter))

((lambda_expression parameters: [(bindings) @parameters (_) @parameter] (_) @value .) @lambda
 (#set! arrow))

([(parameter name: (_) @pattern type: (repeated_parameter_type type: (_) @type))
  (class_parameter name: (_) @pattern type: (repeated_parameter_type type: (_) @type))] @parameter
 (#set! variadic each)
 (#set! builtin "Seq"))

[(parameter name: (_) @pattern type: (_)? @type default_value: (_)? @default)
 (class_parameter
   (modifiers)? @modifier
   name: (_) @pattern
   type: (_)? @type
   default_value: (_)? @default)
 (binding name: (_)? @pattern type: (_)? @type)
 (identifier) @pattern
 (wildcard)] @parameter

; Variables. An assignment never changes a type, so none is reported.

([(val_definition
    [(annotation) (modifiers)]* @modifier
    pattern: (_) @pattern
    type: (_)? @type
    value: (_) @value)
  (var_definition
    [(annotation) (modifiers)]* @modifier
    pattern: (_) @pattern
    type: (_)? @type
    value: (_) @value)
  (val_declaration [(annotation) (modifiers)]* @modifier name: (_)+ @pattern type: (_) @type)
  (var_declaration [(annotation) (modifiers)]* @modifier name: (_)+ @pattern type: (_) @type)
  (given_definition name: (_) @pattern return_type: (_) @type)] @bind
 (#set! kind variable))

((enumerator . (_) @pattern "<-" (_) @value) @bind (#set! operation element))
(enumerator . (_) @pattern "=" (_) @value) @bind

[(identifier) (operator_identifier)] @pattern.name
(stable_identifier) @pattern.expression
(typed_pattern pattern: (_) @pattern type: (_) @type) @pattern.same

[(capture_pattern name: (_) @pattern pattern: (_) @pattern)
 (alternative_pattern (_)* @pattern)
 (identifiers (_)* @pattern)] @pattern.same

(tuple_pattern (_)* @item) @pattern.tuple
(case_class_pattern type: (_) @type pattern: (_)* @item) @pattern.variant
(infix_pattern operator: (_) @_operator left: (_) @item right: (_) @item) @pattern.tuple

; Control

[(block) (indented_block) (for_expression) (while_expression)] @scope

((if_expression condition: (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive))

((match_expression value: (_) @subject body: (_ (case_clause)* @branch)) @choice (#set! exhaustive))
; Cases on their own are a function, whose argument is unknown.
([(case_block "{" @subject (case_clause)* @branch)] @choice (#set! exhaustive))
[(case_clause pattern: (_) @pattern) (catch_clause pattern: (_) @pattern)] @case
(return_expression (_)? @value) @return
(throw_expression) @exit

; Expressions

((identifier) @super @_name (#eq? @_name "super"))
[(identifier) (operator_identifier)] @name
(null_literal) @nothing

((generic_function
   function: (field_expression value: (_) @value field: (_) @_method)
   type_arguments: (_ (_) @type)) @cast
 (#eq? @_method "asInstanceOf"))

((generic_function function: (identifier) @_method type_arguments: (_ (_) @type)) @cast
 (#eq? @_method "classOf")
 (#set! builtin "Class"))

(field_expression value: (_) @object field: (_) @name) @member
(postfix_expression . (_) @object (_) @name) @member
(stable_identifier (_)+ @path) @path
(generic_function function: (_) @value type_arguments: (_ (_)* @type_argument)) @apply

(call_expression
  function: (_) @callee
  arguments: [
    (arguments
      [(assignment_expression left: (identifier) @_label right: (_) @argument) (_) @argument]*)
    (block . (lambda_expression) @argument .)
    (_) @argument]) @call

; Only an operator that is a word is worth an edge; the others are mostly arithmetic.
(infix_expression left: (_) @object operator: (identifier) @name right: (_) @argument) @call
(infix_expression left: (_) @value operator: (_) @_operator right: (_) @value) @sum
(instance_expression . (template_body "{" @_open)) @record

(instance_expression
  . [(compound_type base: (_) @type) (_) @type]
  (arguments (_)* @argument)?
  (template_body)? @body) @new

(ascription_expression . (_) @value (_) @type) @cast
(parenthesized_expression (_) @value) @same
(tuple_expression (_)* @item) @tuple
((string) @literal @name (#set! builtin "String"))
((interpolated_string_expression interpolator: (_) @_prefix) @literal (#set! builtin "String"))
((integer_literal) @literal (#set! builtin "Int"))
((floating_point_literal) @literal (#set! builtin "Double"))
((boolean_literal) @literal (#set! builtin "Boolean"))

; Type expressions

(type_identifier) @type.name
((type_identifier) @name (#set! space type))
((stable_type_identifier (_)+ @path) @path (#set! space type))
((singleton_type (identifier) @_name) @type.self_type (#eq? @_name "this"))
(generic_type type: (_) @value type_arguments: (_ (_)* @type_argument)) @apply
(compound_type [base: (_) extra: (_)]+ @value) @type.both
(tuple_type (_)* @item) @type.tuple
(function_type (parameter_types) @parameters return_type: (_) @type) @type.signature
[(lazy_parameter_type type: (_) @value) (annotated_type . (_) @value)] @type.same
