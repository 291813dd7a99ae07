; JavaScript and TypeScript. Both are parsed with the TypeScript grammars, which also read Flow's
; annotations.

; Imports

(import_statement
  [source: (string) @module (import_require_clause source: (string) @module)]) @import

((call_expression function: (_) @_function arguments: (arguments . (string) @module)) @import
 (#any-of? @_function "require" "import"))

; The string of an `import()` in a type, where it has been repaired.
((identifier) @import @module (#quoted? @module))

((export_statement source: (string) @module) @import (#set! exported))

(export_statement "*") @import.all
((identifier) @import.ignore @_module (#quoted? @_module))
((identifier) @import.name @alias (#set! name "default"))
(import_require_clause (identifier) @alias) @import.module
[(namespace_import (_) @alias) (namespace_export (_) @alias)] @import.module

[(import_specifier name: (_) @path alias: (_)? @alias)
 (export_specifier name: (_) @path alias: (_)? @alias)] @import.name

[(import_attribute) (call_expression)] @import.ignore
((import_alias . (identifier) @pattern (_) @value) @bind (#set! hidden))
(nested_identifier object: (_) @object property: (_) @name) @member

; Exports

((export_statement
   "default"
   [declaration: (_) value: (_)] @value
   decorator: (_)* @decorator) @export
 (#set! name "default"))

((export_statement "=" (_) @value) @export (#set! name "="))
(export_statement declaration: (_)) @export
((export_statement "namespace") @ignore)
((export_specifier name: (_) @value alias: (_) @name) @export (#set! listed))
((export_specifier name: (_) @value @name) @export (#set! listed))

((assignment_expression left: (member_expression) @_target right: (_) @value) @export
 (#eq? @_target "module.exports")
 (#set! name "="))

((assignment_expression
   left: (member_expression object: (_) @_target property: (_) @name)
   right: (_) @value) @export
 (#any-of? @_target "exports" "module.exports")
 (#set! kind variable))

; Functions

([(function_declaration
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type)
  (generator_function_declaration
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type)
  (method_definition
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type
    (accessibility_modifier)? @modifier)] @definition.function)

([(function_signature
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type)
  (method_signature
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type
    (accessibility_modifier)? @modifier)
  (abstract_method_signature
    name: (_) @name
    type_parameters: (_)? @type_parameters
    parameters: (_) @parameters
    return_type: (_)? @type
    (accessibility_modifier)? @modifier)] @definition.function
 (#set! signature))

((call_signature
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters
   return_type: (_)? @type) @definition.function
 (#set! name "()")
 (#set! signature))

((index_signature index_type: (_) name: (_) @_name type: (_) @type) @definition.function
 (#set! name "__item"))

[(function_expression
   name: (_)? @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters
   return_type: (_)? @type)
 (generator_function
   name: (_)? @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters
   return_type: (_)? @type)] @lambda

((arrow_function
   type_parameters: (_)? @type_parameters
   [parameters: (_) @parameters parameter: (_) @parameter]
   return_type: (_)? @type
   [body: (statement_block) body: (_) @value]) @lambda
 (#set! arrow))

((required_parameter pattern: (this) @pattern type: (_)? @type) @parameter (#set! this_parameter))

((required_parameter
   pattern: (rest_pattern (_) @pattern)
   type: (type_annotation (array_type (_) @type))) @parameter
 (#set! variadic each)
 (#set! builtin "Array"))

((required_parameter
   pattern: (rest_pattern (_) @pattern)
   type: (type_annotation (tuple_type) @type)) @parameter
 (#set! variadic))

((required_parameter pattern: (rest_pattern (_) @pattern)) @parameter (#set! variadic))

([(required_parameter
    [(accessibility_modifier) "readonly"] @modifier
    pattern: (_) @pattern
    type: (_)? @type
    value: (_)? @default
    decorator: (_)* @decorator)
  (optional_parameter
    [(accessibility_modifier) "readonly"] @modifier
    pattern: (_) @pattern
    type: (_)? @type
    value: (_)? @default
    decorator: (_)* @decorator)] @parameter
 (#set! field))

(required_parameter
  pattern: (_) @pattern
  type: (_)? @type
  value: (_)? @default
  decorator: (_)* @decorator) @parameter

((optional_parameter
   pattern: (_) @pattern
   type: (_)? @type
   value: (_)? @default
   decorator: (_)* @decorator) @parameter
 (#set! optional))

(identifier) @parameter @pattern
(type_parameter name: (_) @name (constraint (_) @extends)?) @parameters.type_parameter

; Types and their members

[(class_declaration
   name: (_) @name
   type_parameters: (_)? @type_parameters
   decorator: (_)* @decorator)
 (abstract_class_declaration
   name: (_) @name
   type_parameters: (_)? @type_parameters
   decorator: (_)* @decorator)
 (class
   name: (_)? @name
   type_parameters: (_)? @type_parameters
   decorator: (_)* @decorator)] @definition.class

((interface_declaration
   name: (_) @name
   type_parameters: (_)? @type_parameters) @definition.interface
 (#set! type_only))

(extends_clause value: (_) @extends (type_arguments (_)* @type_argument)?) @supertype
(extends_type_clause (_)* @extends) @supertype
(implements_clause (_)* @implements) @supertype

((type_alias_declaration
   name: (_) @name
   type_parameters: (_)? @type_parameters
   value: (_) @type) @definition.type_alias
 (#set! type_only))

(enum_declaration name: (_) @name) @definition.enum
((enum_body (_)* @pattern) @bind (#set! kind enum_member))
(enum_assignment name: (_) @pattern value: (_) @value) @pattern.same

; Capturing a brace keeps the body from being a block, whose names would be locals.
[(internal_module name: (_) @name body: (_ "{" @_open))
 (module name: (_) @name body: (_ "{" @_open))] @definition.namespace

(ambient_declaration (statement_block "{" @_open)) @plain

((public_field_definition
   name: (_) @pattern
   type: (_)? @type
   value: (_)? @value
   (accessibility_modifier)? @modifier
   decorator: (_)* @decorator) @bind
 (#set! kind property))

((property_signature name: (_) @pattern type: (_)? @type) @bind (#set! kind property))
(decorator (_) @value) @decorator

; Variables

((lexical_declaration "const" (variable_declarator)+ @pattern) @bind
 (#set! kind variable)
 (#set! constant))

((lexical_declaration (variable_declarator)+ @pattern) @bind (#set! kind variable))
((variable_declaration (variable_declarator)+ @pattern) @bind (#set! kind variable) (#set! hoist))
(assignment_expression left: (_) @pattern right: (_) @value) @assign
((augmented_assignment_expression left: (_) @pattern ["??=" "||="] right: (_) @value) @assign)

((for_in_statement left: (_) @pattern "of" right: (_) @value body: (_) @body) @bind
 (#set! scoped)
 (#set! operation element))

((for_in_statement left: (_) @pattern body: (_) @body) @bind (#set! scoped))
((catch_clause parameter: (_)? @pattern body: (_) @body) @bind (#set! scoped))

; What is required is imported, not defined.
((variable_declarator
   name: (_) @pattern
   value: [
     (call_expression function: (_) @_function)
     (member_expression object: (call_expression function: (_) @_function))] @value) @pattern.same
 (#eq? @_function "require")
 (#set! hidden))

; A component that is loaded late is its module's default export.
((call_expression
   function: [(member_expression property: (_) @_loader) (identifier) @_loader] @_function
   arguments: (_ . (arrow_function body: (call_expression function: (import)) @object))) @member
 (#any-of? @_loader "lazy" "dynamic" "defineAsyncComponent")
 (#set! name "default"))

; React's wrappers give back the function that they are given.
((variable_declarator
   name: (identifier) @pattern
   value: (call_expression
     function: [(member_expression property: (_) @_wrapper) (identifier) @_wrapper]
     arguments: (_ . [(arrow_function) (function_expression)] @value))) @pattern.same
 (#any-of? @_wrapper "useCallback" "forwardRef" "memo"))

(variable_declarator name: (_) @pattern type: (_)? @type value: (_)? @value) @pattern.same

[(identifier) (this) (property_identifier) (private_property_identifier) (string) (number)
 (computed_property_name)] @pattern.name

(object_pattern (_)* @pattern) @pattern.tuple
(array_pattern (_)* @item) @pattern.tuple
(shorthand_property_identifier_pattern) @pattern.field @name
(pair_pattern key: (_) @name value: (_) @pattern) @pattern.field
(object_assignment_pattern left: (_) @pattern) @pattern.same
(assignment_pattern left: (_) @pattern right: (_) @default) @pattern.same
[(parenthesized_expression (_) @pattern) (non_null_expression (_) @pattern)] @pattern.same

((member_expression
   object: (member_expression object: (_) @object property: (_) @_prototype)
   property: (_) @name) @pattern.member
 (#eq? @_prototype "prototype")
 (#set! adds_member))

((member_expression object: (identifier) @object property: (_) @name) @pattern.member
 (#set! adds_member static))

(member_expression object: (_) @object property: (_) @name) @pattern.member
[(subscript_expression) (as_expression)] @pattern.expression

; Control

(statement_block) @scope

((if_statement condition: (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive))

[(if_statement condition: (_) @condition consequence: (_) @branch)
 (while_statement condition: (_) @condition body: (_) @branch)] @choice

((ternary_expression
   condition: (_) @condition
   consequence: (_) @branch
   alternative: (_) @else) @choice
 (#set! exhaustive))

([(for_statement body: (_) @branch)
  (do_statement body: (_) @branch)
  (switch_statement body: (_ (_)* @branch))] @choice
 (#set! scoped))

((try_statement body: (_) @branch handler: (_)? @branch finalizer: (_)? @body) @choice
 (#set! exhaustive))

(return_statement (_)? @value) @return
((yield_expression "*" (_) @value) @yield (#set! operation element))
(yield_expression (_)? @value) @yield
[(throw_statement) (continue_statement)] @exit

((binary_expression left: (identifier) @subject "instanceof" right: (_) @type) @narrow
 (#set! narrows)
 (#set! builtin "boolean"))

((unary_expression "!" argument: (_) @value) @not (#set! builtin "boolean"))
(binary_expression left: (_) @value "&&" right: (_) @value) @and

; Expressions

((identifier) @name (#set! space value))
(this) @name
(super) @super
[(null) (undefined) (unary_expression "void" argument: (number))] @nothing
(member_expression object: (_) @object property: (_) @name) @member
((subscript_expression object: (_) @value index: (_) @argument) @apply (#set! keyed))
(instantiation_expression . (_) @value (type_arguments (_)* @type_argument)) @apply

; The grammar reads `await f<T>(x)` as `(await f)<T>(x)`.
((call_expression
   function: (await_expression (_) @callee)
   (type_arguments (_)* @type_argument)
   (arguments (_)* @argument)) @call
 (#set! operation await))

; Promises that are awaited together keep their places.
((await_expression
   (call_expression
     function: (member_expression) @_function
     arguments: (_ . (array (_)* @item) .))) @tuple
 (#eq? @_function "Promise.all")
 (#not-prefix? @item "...")
 (#set! operation await))

; `f.bind(receiver)` is `f`.
((call_expression function: (member_expression object: (_) @value property: (_) @_method)) @same
 (#eq? @_method "bind"))

((call_expression
   function: (identifier) @callee
   [(arguments (template_string) @argument) (template_string) @argument]) @call
 (#any-of? @callee "gql" "graphql")
 (#set! document))

; The grammar reads `await load<T>(x)` as `(await load)<T>(x)`.
((call_expression
   function: (await_expression (_) @callee)
   (type_arguments (_)* @type_argument)
   (arguments (_)* @argument)) @call
 (#set! operation await))

(call_expression
  function: (_) @callee
  (type_arguments (_)* @type_argument)?
  [(arguments (_)* @argument) (template_string) @argument]) @call

(new_expression
  constructor: (_) @callee
  (type_arguments (_)* @type_argument)?
  (arguments (_)* @argument)?) @new

(spread_element (_) @value) @spread
((await_expression (_) @value) @operate (#set! operation await))

; The grammar reads `a + b!.c` as `(a + b)!.c`.
(non_null_expression
  [(binary_expression right: (_) @value) (unary_expression argument: (_) @value)]) @same

[(parenthesized_expression . (_) @value)
 (non_null_expression (_) @value)
 (satisfies_expression . (_) @value)
 (as_expression "const" (_) @value)
 (sequence_expression (_) @value .)] @same

(as_expression . (_) @value (_) @type) @cast
(binary_expression left: (_) @value ["||" "??"] right: (_) @value) @either
(binary_expression left: (_) @value "+" right: (_) @value) @sum
((object) @record (#set! arrow quiet))
((pair key: (_) @name value: (_) @value) @entry (#set! kind property))
(shorthand_property_identifier) @entry @name
((array (_)* @item) @collection (#set! builtin "Array"))

([(string . (string_fragment) @value .)
  (template_string . (string_fragment) @value .)
  (string)
  (string_fragment) @value] @literal
 (#set! builtin "String"))

((template_string (_)* @item) @template (#set! builtin "String"))
(template_substitution (_) @value) @same
((number) @literal (#set! builtin "number"))
([(true) (false)] @literal (#set! builtin "boolean"))
((regex) @literal (#set! builtin "RegExp"))

; Type expressions

(type_identifier) @type.name
(nested_type_identifier module: (_) @owner name: (_) @name) @type.member
(this_type) @type.self_type

[(type_annotation (_) @value)
 (parenthesized_type (_) @value)
 (readonly_type (_) @value)
 (optional_type (_) @value)
 (required_parameter type: (_) @value)
 (optional_parameter type: (_) @value)] @type.same

(generic_type name: (_) @value (type_arguments (_)* @type_argument)) @type.apply
((array_type (_) @type_argument) @type.apply (#set! builtin "Array"))

((type_predicate_annotation (type_predicate type: (_) @type_argument)) @type.apply
 (#set! builtin "__Guard"))

((type_predicate type: (_) @type_argument) @type.apply (#set! builtin "__Guard"))
(tuple_type (_)* @item) @type.tuple
(lookup_type . (_) @type (literal_type (string) @name)) @type.member
((lookup_type . (_) @type (predefined_type) @_index) @type.member (#set! operation item))
(conditional_type consequence: (_) @value alternative: (_) @value) @type.either
(infer_type) @type.ignore
(union_type (_)* @value) @type.either
(intersection_type (_)* @value) @type.both

(function_type
  type_parameters: (_)? @_parameters
  parameters: (_) @parameters
  return_type: (_) @type) @type.signature

(type_query (_) @value) @type.type_of
(object_type) @type.record
(literal_type [(null) (undefined)]) @type.nothing
((predefined_type) @type.nothing @_name (#any-of? @_name "void" "never"))
((predefined_type) @type.builtin @_name (#eq? @_name "string") (#set! builtin "String"))
([(literal_type (string)) (template_literal_type)] @type.builtin (#set! builtin "String"))
((predefined_type) @type.builtin @_name (#any-of? @_name "number" "boolean" "symbol" "bigint"))
