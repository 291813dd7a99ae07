; What C++ has beyond C, whose query follows this one. Functions and paths have been reshaped.

; Namespaces

(namespace_definition "inline" name: (_)? @_name) @plain
(namespace_definition name: (_) @name) @namespace
((using_declaration "namespace" (_) @path) @import (#set! space namespace))
(using_declaration (_) @path) @import
((namespace_alias_definition name: (_) (_) @path) @import (#set! space namespace))
(using_declaration "namespace" (_) @path) @import.all
(using_declaration (_) @path) @import.name
(namespace_alias_definition name: (_) @alias (_) @path) @import.name
[(friend_declaration (function_definition)) (linkage_specification)] @plain
[(friend_declaration) (template_instantiation) (access_specifier) (template_parameter_list)] @ignore

; Functions. A member's prototype is no symbol, but it has the defaults and the modifiers.

(function_definition name: (preproc_directive) @_macro parameters: (_) @_arguments) @lambda

((function_definition scope: (_)? @owner name: (statement_identifier) @name) @definition.function
 (#set! name "<test>"))

((function_definition
   [(storage_class_specifier) (access_specifier)]* @modifier
   template_parameters: (_)* @type_parameters
   scope: (_)? @owner
   name: (type_identifier) @name
   parameters: (_) @parameters
   [(compound_statement) (try_statement) (default_method_clause)
    (delete_method_clause)]) @definition.function
 (#set! name "<init>")
 (#set! exported))

((function_definition
   template_parameters: (_)* @type_parameters
   name: (type_identifier) @name
   parameters: (_) @parameters) @definition.function
 (#set! name "<init>")
 (#set! signature hidden))

((function_definition
   (access_specifier)* @modifier
   type: (_)? @type
   name: (_) @name
   parameters: (_)? @parameters
   (pure_virtual_clause)) @definition.function
 (#set! abstract))

((function_definition
   [(storage_class_specifier) (access_specifier)]* @modifier
   template_parameters: (_)* @type_parameters
   type: (_)? @type
   scope: (_)? @owner
   name: (_) @name
   parameters: (_)? @parameters
   [(compound_statement) (try_statement) (default_method_clause)
    (delete_method_clause)]) @definition.function
 (#set! exported))

((function_definition
   [(storage_class_specifier) (access_specifier)]* @modifier
   template_parameters: (_)* @type_parameters
   type: (_)? @type
   name: (_) @name
   parameters: (_)? @parameters) @definition.function
 (#set! signature hidden))

((lambda_expression
   declarator: (_ parameters: (_) @parameters (trailing_return_type (_) @type)?)?) @lambda
 (#set! arrow))

(lambda_capture_initializer left: (_) @pattern right: (_) @value) @bind

((field_initializer
   . [(field_identifier) (qualified_identifier) (template_method)] @type
   (_ (_)* @argument)) @call
 (#capital? @type))

(field_identifier) @name

((parameter_declaration type: (primitive_type) @_type !declarator) @parameters.ignore
 (#eq? @_type "void"))

((parameter_declaration
   type: (primitive_type) @type
   declarator: [(pointer_declarator) (abstract_pointer_declarator)] @pattern) @parameter
 (#eq? @type "char")
 (#set! builtin "cstring"))

(parameter_declaration
  (type_qualifier)* @modifier
  type: (_) @type
  declarator: (_)? @pattern) @parameter

(optional_parameter_declaration
  type: (_) @type
  declarator: (_)? @pattern
  default_value: (_) @default) @parameter

((variadic_parameter_declaration declarator: (_)? @pattern) @parameter (#set! variadic))

[(type_parameter_declaration (type_identifier) @name)
 (variadic_type_parameter_declaration (type_identifier) @name)
 (optional_type_parameter_declaration name: (_) @name)] @parameters.type_parameter

; Types. A specialisation is looked up by its whole name, so that it does not stand for the
; template.

((class_specifier
   template_parameters: (_)* @type_parameters
   name: [
     (type_identifier) @name
     (qualified_identifier scope: (_) @owner name: (_) @name)
     (template_type name: [(qualified_identifier name: (_) @name) (_) @name] arguments: (_) @alias)]
   body: (_)) @definition.class
 (#set! file_local))

((struct_specifier
   template_parameters: (_)* @type_parameters
   name: [
     (type_identifier) @name
     (qualified_identifier scope: (_) @owner name: (_) @name)
     (template_type name: [(qualified_identifier name: (_) @name) (_) @name] arguments: (_) @alias)]
   body: (_)) @definition.struct
 (#set! file_local))

((union_specifier name: (_) @name body: (_)) @definition.union (#set! file_local))
((enum_specifier ["class" "struct"] name: (_) @name body: (_)) @definition.enum (#set! file_local))
((enum_specifier name: (_) @name body: (_)) @definition.enum (#set! file_local transparent))
((enum_specifier body: (_)) @record (#set! transparent))
[(class_specifier name: (_) @value) (struct_specifier name: (_) @value)] @type.same
[(class_specifier name: (_)) (struct_specifier name: (_))] @ignore
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)]* @extends) @supertype

((alias_declaration
   template_parameters: (_)* @type_parameters
   name: (_) @name
   type: (_) @type) @definition.type_alias
 (#set! file_local))

((type_definition type: (_ !body) @type declarator: (type_identifier) @name) @definition.type_alias
 (#set! file_local))

((field_declaration
   [(storage_class_specifier) (access_specifier)]* @modifier
   type: (_) @type
   declarator: (_)+ @pattern) @bind
 (#set! kind field))

; A nested type is no supertype, as an unnamed member is.
(field_declaration type: (_ name: (_))) @plain

; Variables

(declaration type: (_) @type declarator: (_) @pattern value: (_) @value) @bind

((for_range_loop type: (_) @type declarator: (_) @pattern right: (_) @value body: (_) @body) @bind
 (#set! scoped)
 (#set! operation element))

(catch_clause
  parameters: (_ (parameter_declaration type: (_) @type declarator: (_) @pattern))
  body: (_) @body
  (#set! scoped)) @bind

[(reference_declarator (_) @pattern) (variadic_declarator (_) @pattern)] @pattern.same
(structured_binding_declarator (_)* @item) @pattern.tuple
(qualified_identifier) @pattern.expression
[(if_statement) (while_statement) (switch_statement)] @scope
(return_statement (_)? @value) @return

; Expressions

(this) @name

((call_expression
   function: (template_function name: (_) @_cast arguments: (_ (_) @type))
   arguments: (_ (_) @value)) @cast
 (#any-of? @_cast "static_cast" "dynamic_cast" "reinterpret_cast" "const_cast"))

((nested_namespace_specifier) @path (#set! absolute))
(qualified_identifier scope: (_) @owner name: (_) @name) @member

[(template_function name: (_) @value arguments: (_ (_)* @type_argument))
 (template_type name: (_) @value arguments: (_ (_)* @type_argument))
 (template_method name: (_) @value arguments: (_ (_)* @type_argument))] @apply

(field_expression argument: (_) @_object field: (qualified_identifier) @value) @same

((field_expression
   argument: (_) @object
   "->"
   field: [
     (template_method name: (_) @name)
     (dependent_name (template_method name: (_) @name))
     (_) @name]) @member
 (#set! operation target))

(field_expression
  argument: (_) @object
  field: [
    (template_method name: (_) @name)
    (dependent_name (template_method name: (_) @name))]) @member

((pointer_expression "*" argument: (_) @value) @operate (#set! operation target))
((subscript_expression argument: (_) @value) @operate (#set! operation offset))
(new_expression type: (_) @type declarator: (_)) @cast
(new_expression type: (_) @type arguments: (_ (_)* @argument)?) @new

(compound_literal_expression
  type: [(type_identifier) (qualified_identifier) (template_type)] @type
  value: (_ (_)* @argument)) @new

(parameter_pack_expansion pattern: (_) @value) @spread
([(true) (false)] @literal (#set! builtin "bool"))
((number_literal) @literal @_text (#suffix? @_text ".0" ".5" ".") (#set! builtin "double"))
((number_literal) @literal (#set! builtin "int"))
((char_literal) @literal (#set! builtin "char"))

([(string_literal (string_content)? @value) (concatenated_string) (raw_string_literal)] @literal
 (#set! builtin "cstring"))

(placeholder_type_specifier) @type.nothing
[(namespace_identifier) (field_identifier)] @type.name
(dependent_type (_) @value) @type.same
(decltype (_) @value) @type.type_of
