; Imports. Without `show` or `as`, one brings in every name. A part shares its library's private
; names and imports.

(import_specification uri: [(configurable_uri (uri) @module) (uri) @module]) @import
((library_export uri: (configurable_uri (uri) @module)) @import (#set! exported))
((part_directive uri: (_) @module) @import (#set! exported))
(part_of_directive (uri) @module) @import
(import_specification alias: (_) @alias) @import.module

[(import_specification (combinator "show") @body)
 (library_export (combinator "show") @body)] @import.group

[(import_specification (combinator "hide" (identifier)* @key)?)
 (library_export (combinator "hide" (identifier)* @key)?)] @import.all

([(part_directive) (part_of_directive)] @import.all (#set! same_module))
(identifier) @import.name @path

[(library_name) (part_of_directive) (label) (break_statement) (continue_statement)
 (symbol_literal)] @ignore

; Types

(class_declaration
  (annotation)* @decorator
  [name: (_) @name (mixin_application_class (identifier) @name)]
  type_parameters: (_)? @type_parameters) @definition.class

(mixin_declaration
  (annotation)* @decorator
  name: (_) @name
  type_parameters: (_)? @type_parameters
  (type)* @underlying) @definition.trait

((enum_declaration
   (annotation)* @decorator
   name: (_) @name
   (type_parameters)? @type_parameters) @definition.enum
 (#set! builtin "Enum"))

(enum_entry name: (_) @name) @definition.enum_member

(extension_type_declaration
  name: [(extension_type_name (identifier) @name) (identifier) @name]) @definition.class

([(extension_declaration
    !name
    type_parameters: (_)? @type_parameters
    class: (_ . (type_identifier) @name) @owner)
  (extension_declaration
    name: (_)? @name
    type_parameters: (_)? @type_parameters
    class: (_) @owner)] @extension
 (#set! kind class))

(type_alias
  (type_identifier) @name
  (type_parameters)? @type_parameters
  "="
  (type) @type) @definition.type_alias

(type_alias (type_identifier) @name (formal_parameter_list) @parameters) @definition.type_alias
(superclass type: (_) @extends) @supertype
((mixins (type)* @implements) @supertype (#set! searched_first))
(interfaces (type)* @implements) @supertype
(type_parameter name: (_) @name bound: (_)? @extends) @parameters.type_parameter

(annotation
  name: (_) @type
  (annotation_arguments . (annotation_open_paren) @_open (_)* @argument)?) @decorator

; The grammar takes a method without a result type for a constructor.
((method_declaration
   (annotation)* @decorator
   (method_signature
     "static"? @modifier
     (constructor_signature
       . name: (identifier) @name
       parameters: (_) @parameters))) @definition.function
 (#not-capital? @name))

; Functions. A named constructor is a static function that gives an instance.

[(function_declaration
   (annotation)* @decorator
   (function_signature
     return_type: (_)? @type
     name: (_) @name
     (type_parameters)? @type_parameters
     (formal_parameter_list) @parameters)
   [(function_body "=>" (_) @value) (function_body)])
 (local_function_declaration
   (function_signature
     return_type: (_)? @type
     name: (_) @name
     (type_parameters)? @type_parameters
     (formal_parameter_list) @parameters)
   [(function_body "=>" (_) @value) (function_body)])
 (external_function_declaration
   (function_signature
     return_type: (_)? @type
     name: (_) @name
     (type_parameters)? @type_parameters
     (formal_parameter_list) @parameters))
 (method_declaration
   (annotation)* @decorator
   (method_signature
     "static"? @modifier
     [(function_signature
        return_type: (_)? @type
        name: (_) @name
        (type_parameters)? @type_parameters
        (formal_parameter_list) @parameters)
      (operator_signature return_type: (_)? @type "operator" @name parameters: (_) @parameters)])
   [(function_body "=>" (_) @value) (function_body)])] @definition.function

((declaration
   [(function_signature
      return_type: (_)? @type
      name: (_) @name
      (type_parameters)? @type_parameters
      (formal_parameter_list) @parameters)
    (operator_signature
      return_type: (_)? @type
      "operator" @name
      parameters: (_) @parameters)]) @definition.function
 (#set! abstract))

([(getter_declaration
    (getter_signature return_type: (_)? @type name: (_) @name)
    [(function_body "=>" (_) @value) (function_body)])
  (method_declaration
    (annotation)* @decorator
    (method_signature
      "static"? @modifier
      (getter_signature return_type: (_)? @type name: (_) @name))
    [(function_body "=>" (_) @value) (function_body)])
  (declaration (getter_signature return_type: (_)? @type name: (_) @name))] @definition.function
 (#set! getter))

([(setter_declaration (setter_signature name: (_) @name (formal_parameter_list) @parameters))
  (method_declaration
    (annotation)* @decorator
    (method_signature
      "static"? @modifier
      (setter_signature name: (_) @name (formal_parameter_list) @parameters)))
  (declaration
    (setter_signature name: (_) @name (formal_parameter_list) @parameters))] @definition.function
 (#set! setter))

([(declaration
    [(constructor_signature
       name: (identifier) @_class
       name: (identifier) @name
       parameters: (_) @parameters)
     (constant_constructor_signature
       name: (identifier) @_class
       name: (identifier) @name
       parameters: (_) @parameters)
     (factory_constructor_signature
       name: (identifier) @_class
       name: (identifier) @name
       parameters: (_) @parameters)
     (redirecting_factory_constructor_signature
       name: (identifier) @_class
       name: (identifier) @name
       parameters: (_) @parameters)])
  (method_declaration
    (annotation)* @decorator
    (method_signature
      [(constructor_signature
         name: (identifier) @_class
         name: (identifier) @name
         parameters: (_) @parameters)
       (constant_constructor_signature
         name: (identifier) @_class
         name: (identifier) @name
         parameters: (_) @parameters)
       (factory_constructor_signature
         name: (identifier) @_class
         name: (identifier) @name
         parameters: (_) @parameters)
       (redirecting_factory_constructor_signature
         name: (identifier) @_class
         name: (identifier) @name
         parameters: (_) @parameters)]))] @definition.function
 (#set! constructs))

([(declaration
    [(constructor_signature name: (identifier) @name parameters: (_) @parameters)
     (constant_constructor_signature name: (identifier) @name parameters: (_) @parameters)
     (factory_constructor_signature name: (identifier) @name parameters: (_) @parameters)
     (redirecting_factory_constructor_signature
       name: (identifier) @name
       parameters: (_) @parameters)])
  (method_declaration
    (annotation)* @decorator
    (method_signature
      [(constructor_signature name: (identifier) @name parameters: (_) @parameters)
       (constant_constructor_signature name: (identifier) @name parameters: (_) @parameters)
       (factory_constructor_signature name: (identifier) @name parameters: (_) @parameters)
       (redirecting_factory_constructor_signature
         name: (identifier) @name
         parameters: (_) @parameters)]))] @definition.function
 (#set! name "<init>"))

((function_expression
   (formal_parameter_list) @parameters
   (function_expression_body "=>" (_) @value)?) @lambda
 (#set! arrow))

(initializer_list_entry "super" @object (identifier) @name (arguments (_)* @argument)) @call
(initializer_list_entry "super" @callee (arguments (_)* @argument)) @call
((redirection (identifier) @name (arguments (_)* @argument)) @call (#set! on_this))
(field_initializer name: (_) @_name) @plain

(optional_formal_parameters (formal_parameter)* @item) @parameters.group
; `this.name` declares no local: the field is meant.
(formal_parameter [(field_formal_parameter) (super_formal_parameter)]) @parameter
(formal_parameter (formal_parameter_list) name: (_) @pattern) @parameter
(formal_parameter (type)? @type (identifier) @pattern) @parameter
(normal_parameter_type [(typed_identifier type: (_) @type) (type) @type]) @parameter

; Variables. An assignment never changes a type, so none is reported.

([(declaration
    (type)? @type
    [(initialized_identifier_list (_)+ @pattern) (static_final_declaration_list (_)+ @pattern)])
  (top_level_variable_declaration
    (type)? @type
    [(initialized_identifier_list (_)+ @pattern)
     (static_final_declaration_list (_)+ @pattern)])] @bind
 (#set! kind variable))

(initialized_variable_declaration (type)? @type name: (_) @pattern value: (_)? @value) @bind
(pattern_variable_declaration . (_) @pattern (_) @value) @bind

([(for_statement (type)? @type name: (_) @pattern value: (_) @value body: (_) @body)
  (for_element (type)? @type name: (_) @pattern value: (_) @value body: (_) @body)] @bind
 (#set! scoped)
 (#set! operation element))

(catch_clause (identifier)+ @pattern) @bind
[(variable_pattern) (initialized_identifier)] @bind @pattern

(identifier) @pattern.name

[(initialized_identifier name: (_) @pattern value: (_)? @value)
 (static_final_declaration name: (_) @pattern value: (_)? @value)
 (variable_pattern (type)? @type name: (_) @pattern)] @pattern.same

(record_pattern (_)* @item) @pattern.tuple

; Control

[(block) (for_statement) (try_statement) (switch_statement_case) (switch_expression_case)] @scope

((if_statement condition: (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive scoped))

((if_statement condition: (_) @condition consequence: (_) @branch) @choice (#set! scoped))

((conditional_expression . (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive))

(return_statement (_)? @value) @return
(throw_expression) @exit

((type_test_expression . (identifier) @subject (type_test (is_operator) @_is (type) @type)) @narrow
 (#eq? @_is "is")
 (#set! narrows)
 (#set! builtin "bool"))

(logical_and_expression (_)* @value) @and

; Expressions

[(identifier) (identifier_dollar_escaped) "this"] @name
"super" @super
(null_literal) @nothing

[(member_expression object: [(_) "this" "super"] @object property: (_) @name)
 (null_aware_member_expression object: [(_) "this"] @object property: (_) @name)
 (assignable_expression object: [(_) "this" "super"] @object property: (_) @name)
 (cascade_member_expression object: (_) @object property: (_) @name)
 (cascade_null_aware_member_expression object: (_) @object property: (_) @name)] @member

[(call_expression function: (_) @callee arguments: (_ (_)* @argument))
 (cascade_call_expression function: (_) @callee arguments: (_ (_)* @argument))] @call

(cascade . (_) @subject) @cascade

((cascade_call_expression property: (_) @name arguments: (_ (_)* @argument)) @call
 (#set! on_subject))

((cascade_selector (identifier) @name) @member (#set! on_subject))

[(new_expression type: (_) @owner constructor: (_) @name arguments: (_ (_)* @argument))
 (const_object_expression type: (_) @owner constructor: (_) @name arguments: (_ (_)* @argument))
 (constructor_invocation
   type: (type_identifier) @owner
   constructor: (_) @name
   arguments: (_ (_)* @argument))] @call

[(new_expression
   type: (type . (type_identifier) @owner (type_identifier) @name)
   arguments: (_ (_)* @argument))
 (const_object_expression
   type: (type . (type_identifier) @owner (type_identifier) @name)
   arguments: (_ (_)* @argument))] @call

[(new_expression type: (_) @type arguments: (_ (_)* @argument))
 (const_object_expression type: (_) @type arguments: (_ (_)* @argument))
 (constructor_invocation
   type: (type_identifier) @type
   (type_arguments (_)* @type_argument)?
   arguments: (_ (_)* @argument))] @new

(static_member_shorthand (identifier) @_name) @plain
(instantiation_expression function: (_) @value type_arguments: (_ (_)* @type_argument)) @apply

[(index_expression object: (_) @value index: (_) @argument)
 (null_aware_index_expression object: (_) @value index: (_) @argument)] @apply

(named_argument (label (_) @name) [(_) "this"] @value) @labelled
(spread_element value: (_) @value) @spread
((await_expression (_) @value) @operate (#set! operation await))

[(unary_expression . (await_expression) @value)
 (null_assertion_expression value: (_) @value)
 (parenthesized_expression (_) @value)
 (template_substitution (_) @value)] @same

(type_cast_expression . (_) @value (type_cast (_) @type)) @cast
(if_null_expression (_)* @value) @either
((list_literal (type_arguments (_) @type)) @cast (#set! builtin "List"))
((list_literal (_)* @item) @collection (#set! builtin "List"))
((string_literal) @literal (#set! builtin "String"))

; Type expressions

((type (type_identifier)+ @path (type_arguments (_)* @type_argument)?) @path (#set! space type))
(type (function_type) @value) @same
((type_identifier) @name (#set! space type))
(qualified_name (_)+ @path) @path
(function_type (type)? @type (parameter_type_list) @parameters) @signature
