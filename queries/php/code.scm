; Namespaces and imports

((namespace_definition name: (_)? @name body: (_ "{" @_open)?) @package (#set! top_level))

((namespace_use_declaration [(namespace_name) @path (namespace_use_clause . (_) @path)]) @import
 (#set! absolute))

(namespace_use_declaration (namespace_name) @path body: (_) @body) @import.group
(namespace_use_clause . (_) @path alias: (_)? @alias) @import.name

[(require_expression [(string) (binary_expression right: (string))] @module)
 (require_once_expression [(string) (binary_expression right: (string))] @module)
 (include_expression [(string) (binary_expression right: (string))] @module)
 (include_once_expression [(string) (binary_expression right: (string))] @module)] @import

[(declare_statement) (use_list) (goto_statement) (named_label_statement)] @ignore

; Types

(class_declaration
  (attribute_list)? @modifier
  [(abstract_modifier) (final_modifier)]* @modifier
  name: (_) @name) @definition.class

(interface_declaration (attribute_list)? @modifier name: (_) @name) @definition.interface
(trait_declaration (attribute_list)? @modifier name: (_) @name) @definition.trait
(enum_declaration (attribute_list)? @modifier name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.enum_member
(anonymous_class) @record
(base_clause (_)* @extends) @supertype
(class_interface_clause (_)* @implements) @supertype
; A trait's methods come before inherited ones.
((use_declaration [(name) (qualified_name)]* @implements) @supertype (#set! searched_first))
(attribute . (_) @type parameters: (_ (_)* @argument)?) @decorator

; Functions

(function_definition
  (attribute_list)? @modifier
  name: (_) @name
  parameters: (_) @parameters
  return_type: (_)? @type) @definition.function

(method_declaration
  [(attribute_list) (visibility_modifier) (static_modifier) (abstract_modifier)]* @modifier
  name: (_) @name
  parameters: (_) @parameters
  return_type: (_)? @type) @definition.function

((anonymous_function parameters: (_) @parameters return_type: (_)? @type) @lambda (#set! arrow))

((arrow_function parameters: (_) @parameters return_type: (_)? @type body: (_) @value) @lambda
 (#set! arrow))

(simple_parameter
  (attribute_list)? @modifier
  type: (_)? @type
  name: (_) @pattern
  default_value: (_)? @default) @parameter

((variadic_parameter type: (_)? @type name: (_) @pattern) @parameter
 (#set! variadic each)
 (#set! builtin "array"))

((property_promotion_parameter
   [(attribute_list) (visibility_modifier)]* @modifier
   type: (_)? @type
   name: [(variable_name (name) @name) (by_ref (variable_name (name) @name))] @pattern
   default_value: (_)? @default) @parameter
 (#set! field))

; Variables. Those of a file are its own.

((property_declaration
   [(attribute_list) (visibility_modifier) (static_modifier)]* @modifier
   type: (_)? @type
   (property_element)+ @pattern) @bind
 (#set! kind property))

((const_declaration (visibility_modifier)? @modifier (const_element)+ @pattern) @bind
 (#set! kind constant))

([(assignment_expression left: (_) @pattern right: (_) @value)
  (reference_assignment_expression left: (_) @pattern right: (_) @value)
  (augmented_assignment_expression left: (_) @pattern "??=" right: (_) @value)
  (static_variable_declaration name: (_) @pattern value: (_)? @value)] @assign
 (#set! declare file_local))

((foreach_statement
   . (_) @value
   . [(pair . (_) @key (_) @pattern) (_) @pattern]
   body: (_)? @body) @assign
 (#set! declare file_local)
 (#set! operation element))

((catch_clause type: (_) @type name: (_)? @pattern body: (_) @body) @assign
 (#set! declare file_local))

[(variable_name) (name)] @pattern.name

[(property_element name: (variable_name (name) @pattern) default_value: (_)? @value)
 (const_element . (name) @pattern (_) @value)
 (by_ref (_) @pattern)] @pattern.same

(list_literal (_)* @item) @pattern.tuple
(member_access_expression object: (_) @object name: (name) @name) @pattern.member

(scoped_property_access_expression
  scope: (_) @owner
  name: (variable_name (name) @name)) @pattern.member

[(subscript_expression) (member_access_expression) (dynamic_variable_name) (string)
 (encapsed_string)] @pattern.expression

; Control

((if_statement
   condition: (_) @condition
   body: (_) @branch
   (else_if_clause)* @else
   (else_clause) @else) @choice
 (#set! exhaustive))

[(if_statement condition: (_) @condition body: (_) @branch alternative: (_)* @else)
 (else_if_clause condition: (_) @condition body: (_) @branch)
 (while_statement condition: (_) @condition body: (_) @branch)
 (for_statement body: (_)* @branch)
 (switch_statement body: (_ (_)* @branch))] @choice

((conditional_expression condition: (_) @condition body: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive))

((try_statement body: (_) @branch (catch_clause)* @branch (finally_clause)? @body) @choice
 (#set! exhaustive))

(return_statement (_)? @value) @return
(yield_expression (_)? @value) @yield
[(throw_expression) (continue_statement)] @exit

((binary_expression left: (_) @subject "instanceof" right: [(name) (qualified_name)] @type) @narrow
 (#set! narrows)
 (#set! builtin "bool"))

((unary_op_expression "!" argument: (_) @value) @not (#set! builtin "bool"))
(binary_expression left: (_) @value ["&&" "and"] right: (_) @value) @and

; Expressions

(variable_name) @name
([(name) (relative_scope)] @self_type @_name (#any-of? @_name "self" "static"))
((relative_scope) @super)
(name) @name
((qualified_name) @path @_text (#prefix? @_text "\") (#set! absolute))
(qualified_name) @path
(null) @nothing

[(member_access_expression object: (_) @object name: (name) @name)
 (nullsafe_member_access_expression object: (_) @object name: (name) @name)] @member

(scoped_property_access_expression scope: (_) @owner name: (variable_name (name) @name)) @member
((class_constant_access_expression . (_) @owner (name) @_constant) @same (#eq? @_constant "class"))
(class_constant_access_expression . (_) @owner (name) @name) @member
(function_call_expression function: (_) @callee arguments: (_ (argument)* @argument)) @call

[(member_call_expression
   object: (_) @object
   name: (name) @name
   arguments: (_ (argument)* @argument))
 (nullsafe_member_call_expression
   object: (_) @object
   name: (name) @name
   arguments: (_ (argument)* @argument))
 (scoped_call_expression
   scope: (_) @owner
   name: (name) @name
   arguments: (_ (argument)* @argument))] @call

(object_creation_expression (anonymous_class) @value) @same

(object_creation_expression
  . [(name) (qualified_name)] @type
  (arguments (argument)* @argument)?) @new

(argument name: (_) @name (_) @value .) @labelled
(variadic_unpacking (_) @value) @spread
(subscript_expression . (_) @value (_)? @argument) @apply

[(argument (_) @value .)
 (parenthesized_expression (_) @value)
 (clone_expression (_) @value)
 (array_element_initializer . (_) @value .)] @same

(array_element_initializer . (string) @name (_) @value) @labelled
(array_element_initializer (_) @value .) @same

[(binary_expression left: (_) @value "??" right: (_) @value)
 (conditional_expression condition: (_) @value alternative: (_) @value)] @either

(binary_expression left: (_) @value "." right: (_) @value) @sum
((array_creation_expression (_)* @item) @collection (#set! builtin "array"))

([(string . (string_content) @value .)
  (string)
  (encapsed_string . (string_content) @value .)
  (string_content) @value] @literal
 (#set! builtin "string"))

((encapsed_string (_)* @item) @template (#set! builtin "string"))

; Type expressions

([(name) (primitive_type)] @type.self_type @_name (#any-of? @_name "self" "static"))
(name) @type.name
((primitive_type) @type.nothing @_name (#any-of? @_name "null" "void" "false"))
((primitive_type) @type.builtin @_name (#any-of? @_name "string" "int" "float" "bool"))
[(named_type (_) @value) (optional_type (_) @value)] @type.same
[(union_type (_)* @value) (type_list (_)* @value)] @type.either
(intersection_type (_)* @value) @type.both
