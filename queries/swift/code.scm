; Functions, calls and conditions have been reshaped. The grammar puts most types in a field called
; `name`.

(import_declaration (identifier) @module) @import
(import_declaration) @import.ignore

[(operator_declaration) (precedence_group_declaration) (directive) (availability_condition)
 (statement_label) (macro_declaration) (key_path_expression) (value_argument_label)
 (modifiers)] @ignore

; Types

(class_declaration
  (modifiers)? @modifier
  declaration_kind: "extension"
  name: (_) @owner
  (inheritance_specifier (_) @implements)*) @extension

(class_declaration
  (modifiers)? @modifier
  declaration_kind: "struct"
  name: (_) @name
  (type_parameters)? @type_parameters
  (inheritance_specifier (_) @implements)*) @definition.struct

(class_declaration
  (modifiers)? @modifier
  declaration_kind: "enum"
  name: (_) @name
  (type_parameters)? @type_parameters
  (inheritance_specifier (_) @implements)*) @definition.enum

(class_declaration
  (modifiers)? @modifier
  name: (_) @name
  (type_parameters)? @type_parameters
  (inheritance_specifier (_) @extends)*) @definition.class

(protocol_declaration
  (modifiers)? @modifier
  name: (_) @name
  (inheritance_specifier (_) @extends)*) @definition.protocol

(typealias_declaration
  (modifiers)? @modifier
  name: (type_identifier) @name
  (type_parameters)? @type_parameters
  name: (_) @type) @definition.type_alias

(enum_entry
  (modifiers)? @modifier
  name: (_) @name
  data_contents: (_ name: (_)* @item (simple_identifier)* @_label)?) @definition.enum_member

((associatedtype_declaration name: (type_identifier) @name name: (_)? @extends) @type_parameter
 (#set! associated))

(type_parameter (type_identifier) @name name: (_)? @extends) @parameters.type_parameter
(inheritance_constraint constrained_type: (_) @name name: (_) @extends) @bound
(equality_constraint constrained_type: (_) @_name) @plain

(attribute
  . (user_type) @type
  [(line_string_literal) (integer_literal) (boolean_literal) (navigation_expression)
   (call_expression)]* @argument) @decorator

; Functions

; The grammar has an operator's name as a bare token, which is kept only if a pattern mentions it.
["==" "!=" "<" ">" "<=" ">=" "+" "-" "*" "/" "%" "+=" "-=" "*=" "/=" "|" "^"] @ignore

((protocol_function_declaration
   [(modifiers) (property_modifier)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (lambda_function_type_parameters) @parameters
   return_type: (_)? @type) @definition.function
 (#set! abstract))

[(function_declaration
   [(modifiers) (property_modifier)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (lambda_function_type_parameters) @parameters
   return_type: (_)? @type)
 (init_declaration
   (modifiers)? @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (lambda_function_type_parameters) @parameters)
 (subscript_declaration
   [(modifiers) (property_modifier)]* @modifier
   name: (_) @name
   (type_parameters)? @type_parameters
   (lambda_function_type_parameters) @parameters
   return_type: (_)? @type)
 (deinit_declaration "deinit" @name)] @definition.function

((lambda_literal
   (lambda_parameter)* @parameter
   type: (_ (lambda_function_type_parameters)? @parameters name: (_)? @type)?
   (statements . (_) @value .)?) @lambda
 (#set! arrow))

([(computed_setter (lambda_parameter) @parameter)
  (willset_clause (lambda_parameter) @parameter)
  (didset_clause (lambda_parameter) @parameter)] @lambda
 (#set! arrow))

(capture_list_item name: (_) @_name value: (_)?) @plain

((parameter
   external_name: (_)? @name
   name: (simple_identifier) @pattern
   name: (_) @type
   "...") @parameter
 (#set! variadic each)
 (#set! builtin "Array"))

(parameter
  external_name: (_)? @name
  name: (simple_identifier) @pattern
  name: (_) @type
  default_value: (_)? @default) @parameter

(lambda_parameter name: (simple_identifier) @pattern name: (_)? @type) @parameter
(tuple_type_item name: (_) @type .) @parameter

; Variables. An assignment never changes a type, so none is reported.

[(property_declaration
   (modifiers)? @modifier
   name: (pattern bound_identifier: (_) @name)
   (type_annotation name: (_) @type)?
   value: (_)? @value
   [(computed_property) (willset_didset_block)])
 (protocol_property_declaration
   (modifiers)? @modifier
   name: (pattern bound_identifier: (_) @name)
   (type_annotation name: (_) @type)?)] @definition.property

((property_declaration
   (modifiers)? @modifier
   (value_binding_pattern "let")
   name: (_) @pattern
   (type_annotation name: (_) @type)?
   value: (_)? @value) @bind
 (#set! kind variable)
 (#set! constant))

((property_declaration
   (modifiers)? @modifier
   name: (_) @pattern
   (type_annotation name: (_) @type)?
   value: (_)? @value) @bind
 (#set! kind variable))

((for_statement
   item: (_) @pattern
   (type_annotation name: (_) @type)?
   collection: (_) @value
   [(where_clause) (statements)]* @body) @bind
 (#set! scoped)
 (#set! operation element))

(switch_pattern (_) @pattern) @bind
((catch_block error: (_) @pattern [(where_clause) (statements)]* @body) @bind (#set! scoped))

(simple_identifier) @pattern.name
(pattern (pattern) @pattern "as" name: (_) @type) @pattern.same
(pattern "." (simple_identifier) @_case (pattern)* @item) @pattern.tuple
(pattern (pattern)+ @item) @pattern.tuple
(pattern (simple_identifier) @pattern) @pattern.same
(pattern) @pattern.expression

[(statements) (switch_entry)] @scope

((ternary_expression condition: (_) @condition if_true: (_) @branch if_false: (_) @else) @choice
 (#set! exhaustive))

(control_transfer_statement "return" result: (_)? @value) @return

; Expressions. An optional stands for what it holds.

((simple_identifier) @self_type @_name (#eq? @_name "Self"))
[(simple_identifier) (self_expression)] @name
(super_expression) @super
(nil_literal) @nothing
((navigation_expression target: (_) @value suffix: (_) @_suffix) @same (#eq? @_suffix ".self"))

(navigation_expression
  target: [(user_type) (array_type) (dictionary_type)] @owner
  suffix: (_ suffix: (_) @name)) @member

(navigation_expression target: (_) @object suffix: (_ suffix: (_) @name)) @member
; `.name` is a member of whatever type is expected.
(prefix_expression operation: "." target: (simple_identifier) @name) @member
((call_expression . (simple_identifier) @_name) @plain (#eq? @_name "defer"))

((call_expression
   . (simple_identifier) @_name
   (value_arguments . (value_argument name: (_) @_label value: (_) @value) .)) @type_of
 (#eq? @_name "type")
 (#eq? @_label "of"))

((call_expression . (array_literal . (_) @type .)) @cast (#set! builtin "Array"))
(call_expression . (_) @callee (value_arguments (_)* @argument)) @call

(constructor_expression
  constructed_type: (_) @type
  (constructor_suffix (value_arguments (_)* @argument)? (lambda_literal)* @argument)) @new

(selector_expression (call_expression . (_) @value (value_arguments) @_labels)) @same
(value_argument name: (_) @name value: (_) @value) @labelled

[(value_argument value: (_) @value)
 (try_expression expr: (_) @value)
 (await_expression expr: (_) @value)
 (postfix_expression target: (_) @value)
 (tuple_expression . value: (_) @value .)
 (interpolated_expression value: (_) @value)
 (prefix_expression operation: "&" target: (_) @value)] @same

(nil_coalescing_expression value: (_) @value) @same
(as_expression expr: (_) @value name: (_) @type) @cast
(tuple_expression value: (_)* @item name: (_)* @_label) @tuple
((array_literal element: (_)* @item) @collection (#set! builtin "Array"))

((line_string_literal
   interpolation: (_) @item
   [(line_str_text) (interpolated_expression)]* @item) @template
 (#set! builtin "String"))

([(line_string_literal text: (_)? @value)
  (line_str_text) @value
  (multi_line_string_literal)] @literal
 (#set! builtin "String"))

; Types

((type_identifier) @type.self_type @_name (#eq? @_name "Self"))
((type_identifier) @type.ignore @_name (#any-of? @_name "Any" "AnyObject"))
[(type_identifier) (simple_identifier)] @type.name
((type_identifier) @name (#set! space type))
(user_type . (_) @value (type_arguments name: (_)* @type_argument)) @apply
((user_type . (_) @value . (type_identifier) @_name) @same (#eq? @_name "Type"))
(user_type . (_) @owner . (type_identifier) @name) @member

[(user_type (_) @value)
 (optional_type wrapped: (_) @value)
 (opaque_type (_) @value)
 (existential_type (_) @value)
 (metatype (_) @value)
 (tuple_type . (_) @value .)
 (tuple_type_item name: (_) @value .)] @same

((array_type name: (_) @type_argument) @apply (#set! builtin "Array"))
((dictionary_type name: (_)* @type_argument) @apply (#set! builtin "Dictionary"))
(tuple_type (tuple_type_item)* @item) @tuple
(function_type params: (_) @parameters name: (_) @type) @signature
(protocol_composition_type (_)* @value) @both
