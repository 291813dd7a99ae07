; The grammar has almost no fields, so children are told apart by their kinds.

; Packages and imports

(package_header (identifier) @name) @package
((import_header (identifier) @path) @import (#set! absolute))
(import_header (identifier) @path (wildcard_import)) @import.all
(import_header (identifier) @path (import_alias (_) @alias)?) @import.name
[(file_annotation) (label) (type_modifiers) (modifiers) (parameter_modifiers)] @ignore

; Types

(class_declaration
  "interface"
  (modifiers)? @modifier
  (type_identifier) @name
  (type_parameters)? @type_parameters) @definition.interface

((class_declaration
   "enum"
   (modifiers)? @modifier
   (type_identifier) @name
   (primary_constructor)? @parameters) @definition.enum
 (#set! parameter_fields)
 (#set! builtin "Enum"))

((class_declaration
   (modifiers)? @modifier
   (type_identifier) @name
   (type_parameters)? @type_parameters
   (primary_constructor)? @parameters) @definition.class
 (#set! parameter_fields))

((object_declaration (modifiers)? @modifier (type_identifier) @name) @definition.class
 (#set! singleton))

; A companion's members are found through its class.
((companion_object (modifiers)? @modifier (type_identifier) @name) @definition.class
 (#set! singleton transparent))

((companion_object (modifiers)? @modifier (delegation_specifier)) @record (#set! transparent))
((companion_object (modifiers)? @_modifiers) @modified (#set! static))
(object_literal) @record
(enum_entry (modifiers)? @modifier (simple_identifier) @name) @definition.enum_member

(type_alias
  (modifiers)? @modifier
  (type_identifier) @name
  (type_parameters)? @type_parameters
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)] @type) @definition.type_alias

(delegation_specifier
  [(constructor_invocation (user_type) @extends)
   (explicit_delegation . (_) @extends)
   (_) @extends]) @supertype

(type_parameter
  (type_identifier) @name
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)]? @extends) @parameters.type_parameter

(type_constraint
  (type_identifier) @name
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)] @extends) @bound

(annotation
  [(constructor_invocation (user_type) @type (value_arguments (_)* @argument))
   (user_type) @type]) @decorator

; Functions

((function_declaration
   (modifiers)? @modifier
   (type_parameters)? @type_parameters
   (receiver_type)? @owner
   (simple_identifier) @name
   (function_value_parameters) @parameters
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @type
   [(function_body "=" (_) @value) (function_body)]) @definition.function
 (#set! needs_import))

((function_declaration
   (modifiers)? @modifier
   (type_parameters)? @type_parameters
   (receiver_type)? @owner
   (simple_identifier) @name
   (function_value_parameters) @parameters
   [(user_type) (nullable_type) (function_type) (parenthesized_type)
    (not_nullable_type)]? @type) @definition.function
 (#set! abstract needs_import))

((secondary_constructor
   (modifiers)? @modifier
   "constructor" @name
   (function_value_parameters) @parameters) @definition.function
 (#set! name "<init>"))

((anonymous_function
   (function_value_parameters)? @parameters
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @type
   (function_body "=" (_) @value)?) @lambda
 (#set! arrow))

((lambda_literal (lambda_parameters) @parameters (statements)? @value) @lambda (#set! arrow))
((lambda_literal (statements)? @value) @lambda (#set! arrow implicit_parameter))
((setter (parameter_with_optional_type) @parameter) @lambda (#set! arrow))
([(getter) (anonymous_initializer)] @lambda (#set! arrow))

((class_parameter
   (modifiers)? @modifier
   (binding_pattern_kind)
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type
   . (_)? @default) @parameter)

; A plain parameter of a class is seen by its initialisers, as a field would be.
((class_parameter
   (modifiers)? @modifier
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type
   . (_)? @default) @parameter
 (#set! hidden))

[(parameter
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type)
 (parameter_with_optional_type
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @type)
 (variable_declaration
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)]? @type)
 (multi_variable_declaration) @pattern] @parameter

; A default value and `vararg` stand beside their parameter, not in it.
((parameter_modifiers (parameter_modifier) @_word) @parameters.modified
 (#eq? @_word "vararg")
 (#set! variadic))

(["="] @parameters.modified (#set! optional))

; Variables. An assignment never changes a type, so it only stores.

(assignment . (_) @subject (_) @value .) @store

((property_declaration
   (modifiers)? @modifier
   (type_parameters)? @type_parameters
   receiver: (_) @owner
   (variable_declaration
     (simple_identifier) @name
     [(user_type) (nullable_type) (function_type) (parenthesized_type)
      (not_nullable_type)]? @type)) @definition.property
 (#set! needs_import))

((property_declaration
   (modifiers)? @modifier
   (binding_pattern_kind)
   [(variable_declaration) (multi_variable_declaration)] @pattern
   . [
     (property_delegate (call_expression . (simple_identifier) @_lazy) @value)
     (getter (function_body "=" (_) @value))
     (_) @value]?) @bind
 (#eq? @_lazy "lazy")
 (#set! kind variable))

((for_statement
   [(variable_declaration) (multi_variable_declaration)] @pattern
   . (_) @value
   (control_structure_body)? @body) @bind
 (#set! scoped)
 (#set! operation element))

((catch_block
   (simple_identifier) @pattern
   [(user_type) (nullable_type) (function_type) (parenthesized_type) (not_nullable_type)] @type
   (statements)? @body) @bind
 (#set! scoped))

(when_subject (variable_declaration) @pattern . (_) @value) @bind

(simple_identifier) @pattern.name

(variable_declaration
  (simple_identifier) @pattern
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)]? @type) @pattern.same

(multi_variable_declaration (_)* @item) @pattern.tuple

; Control

(statements) @scope
(control_structure_body . (_) @value .) @same

((if_expression condition: (_) @condition consequence: (_)? @branch alternative: (_) @else) @choice
 (#set! exhaustive))

(if_expression condition: (_) @condition consequence: (_)? @branch) @choice

((when_expression
   [(when_subject . (simple_identifier) @subject @name .) (when_subject) @subject]?
   (when_entry)* @branch) @choice
 (#set! scoped exhaustive))

(when_entry
  (when_condition
    (type_test
      [(user_type) (nullable_type) (function_type) (parenthesized_type)
       (not_nullable_type)] @type))*) @case

((try_expression (statements)? @branch (catch_block)* @else (finally_block)? @body) @choice
 (#set! exhaustive))

(jump_expression "return" (_)? @value) @return
(jump_expression) @exit

((check_expression
   . (simple_identifier) @subject
   "is"
   [(user_type) (nullable_type) (function_type) (parenthesized_type)
    (not_nullable_type)] @type) @narrow
 (#set! narrows)
 (#set! builtin "Boolean"))

((prefix_expression "!" (_) @value) @not (#set! builtin "Boolean"))
(conjunction_expression (_)* @value) @and

; Expressions

[(simple_identifier) (interpolated_identifier)] @name
(this_expression (type_identifier) @type) @cast
(this_expression) @name

(super_expression
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)] @type) @cast

(super_expression) @super
(null_literal) @nothing

; A delegate stands for what it holds.
((property_delegate (_) @value) @operate (#set! operation unwrap))

((navigation_expression . (callable_reference) @value (navigation_suffix) @_suffix) @same
 (#eq? @_suffix ".java"))

[(navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name))
 (directly_assignable_expression
   . (_) @object
   (navigation_suffix (simple_identifier) @name)
   .)] @member

(navigation_suffix (simple_identifier)) @ignore

; A lambda after a call's parentheses is that call's last argument.
(call_expression
  . (call_expression
    . (_) @callee
    (call_suffix (type_arguments (_)* @type_argument)? (value_arguments (_)* @argument) .))
  (call_suffix . (annotated_lambda (lambda_literal) @argument))) @call

(call_expression
  . (_) @callee
  (call_suffix
    (type_arguments (_)* @type_argument)?
    (value_arguments (_)* @argument)?
    (annotated_lambda (lambda_literal) @argument)?)) @call

(constructor_delegation_call "super" (value_arguments (_)* @argument)) @plain
(infix_expression . (_) @object . (simple_identifier) @name . (_) @argument) @call
(value_argument "=" (simple_identifier) @name (_) @value .) @labelled
(spread_expression (_) @value) @spread

((callable_reference (type_identifier) @owner (simple_identifier) @name) @member
 (#set! space callee))

((callable_reference (simple_identifier) @name) @name (#set! space callee))
(callable_reference (type_identifier) @owner) @same
(indexing_expression . (_) @value (indexing_suffix (_)* @argument)) @apply

[(value_argument (_) @value .)
 (parenthesized_expression (_) @value)
 (postfix_expression (_) @value)
 (prefix_expression (_) @value .)
 (interpolated_expression (_) @value)] @same

(as_expression
  . (_) @value
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)] @type) @cast

(elvis_expression (_)* @value) @either
[(additive_expression (_)* @value) (multiplicative_expression (_)* @value)] @sum
((collection_literal (_)* @item) @collection (#set! builtin "Array"))

((string_literal
   [(interpolated_identifier) (interpolated_expression)] @item
   [(string_content) (interpolated_identifier) (interpolated_expression)]* @item) @template
 (#set! builtin "String"))

([(string_literal (string_content)? @value) (string_content) @value] @literal
 (#set! builtin "String"))

([(integer_literal) (hex_literal) (bin_literal)] @literal (#set! builtin "Int"))
((long_literal) @literal (#set! builtin "Long"))
((real_literal) @literal @_text (#suffix? @_text "f" "F") (#set! builtin "Float"))
((real_literal) @literal (#set! builtin "Double"))

([(boolean_literal) (equality_expression) (comparison_expression) (disjunction_expression)] @literal
 (#set! builtin "Boolean"))

; Type expressions

((user_type) @type.self_type @_name (#eq? @_name "__Self"))

((user_type (type_identifier)+ @path (type_arguments (_)* @type_argument)?) @path
 (#set! space type))

((type_identifier) @name (#set! space type))

[(nullable_type . (_) @value)
 (parenthesized_type (_) @value .)
 (not_nullable_type (user_type) @value)
 (receiver_type (_) @value .)
 (type_projection
   [(user_type) (nullable_type) (function_type) (parenthesized_type)
    (not_nullable_type)] @value)] @same

(function_type
  (receiver_type)? @receiver
  (function_type_parameters) @parameters
  [(user_type) (nullable_type) (function_type) (parenthesized_type)
   (not_nullable_type)] @type) @signature
