; Namespaces and `using`

[(namespace_declaration name: (_) @name)
 (file_scoped_namespace_declaration name: (_) @name)] @namespace

((using_directive
   name: (_)?
   [(identifier) (qualified_name) (alias_qualified_name) (generic_name . (_) @path)] @path
   .) @import
 (#set! space namespace))

((using_directive "global" name: (_) @alias [(generic_name . (_) @path) (_) @path] .) @import.name
 (#set! global))

(using_directive name: (_) @alias [(generic_name . (_) @path) (_) @path] .) @import.name
((using_directive "global" (_) @path) @import.all (#set! global))
(using_directive (_) @path) @import.all

[(using_directive) (extern_alias_directive) (global_attribute) (goto_statement)
 (explicit_interface_specifier)] @ignore

; Types

[(class_declaration
   [(modifier) (attribute_list)]* @modifier
   name: (_) @name
   (type_parameter_list)? @type_parameters
   !type
   (parameter_list) @parameters)
 (record_declaration
   [(modifier) (attribute_list)]* @modifier
   name: (_) @name
   (type_parameter_list)? @type_parameters
   (parameter_list)? @parameters)
 (#set! parameter_fields)] @definition.class

(class_declaration
  [(modifier) (attribute_list)]* @modifier
  name: (_) @name
  (type_parameter_list)? @type_parameters) @definition.class

((struct_declaration
   [(modifier) (attribute_list)]* @modifier
   name: (_) @name
   (type_parameter_list)? @type_parameters
   (parameter_list)? @parameters) @definition.struct
 (#set! parameter_fields))

(interface_declaration
  [(modifier) (attribute_list)]* @modifier
  name: (_) @name
  (type_parameter_list)? @type_parameters) @definition.interface

(enum_declaration
  [(modifier) (attribute_list)]* @modifier
  name: (_) @name
  (base_list)? @_base) @definition.enum

(enum_member_declaration (attribute_list)* @modifier name: (_) @name) @definition.enum_member

(delegate_declaration
  [(modifier) (attribute_list)]* @modifier
  name: (_) @name
  (type_parameter_list)? @type_parameters
  type: (_) @type) @definition.type_alias

(base_list
  [(identifier) @extends
   (qualified_name) @extends
   (generic_name) @extends
   (primary_constructor_base_type type: (_) @extends)]*) @supertype

(type_parameter name: (_) @name) @parameters.type_parameter

(type_parameter_constraints_clause
  (identifier) @name
  (type_parameter_constraint type: (_) @extends)*) @bound

(attribute
  name: (_) @type
  alias: (_)? @type_argument
  (attribute_argument_list (_)* @argument)?) @decorator

; Members

((constructor_declaration
   (modifier) @_static
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#eq? @_static "static")
 (#set! name "<static>")
 (#set! static))

((constructor_declaration
   [(modifier) (attribute_list)]* @modifier
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! name "<init>"))

((conversion_operator_declaration
   [(modifier) (attribute_list)]* @modifier
   "implicit"
   type: (_) @type
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! name "<convert>"))

((method_declaration
   [(modifier) (attribute_list)]* @modifier
   (explicit_interface_specifier) @_contract
   returns: (_) @type
   name: (_) @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters) @definition.function
 (#set! explicit))

((property_declaration
   [(modifier) (attribute_list)]* @modifier
   (explicit_interface_specifier) @_contract
   type: (_) @type
   name: (_) @name) @definition.property
 (#set! explicit))

[(method_declaration
   [(modifier) (attribute_list)]* @modifier
   returns: (_) @type
   name: (_) @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters)
 (operator_declaration
   [(modifier) (attribute_list)]* @modifier
   type: (_) @type
   name: (_) @name
   parameters: (_) @parameters)
 (conversion_operator_declaration
   [(modifier) (attribute_list)]* @modifier
   type: (_) @type
   name: (_) @name
   parameters: (_) @parameters)
 (indexer_declaration
   [(modifier) (attribute_list)]* @modifier
   type: (_) @type
   name: (_) @name
   parameters: (_) @parameters)
 (destructor_declaration name: (_) @name parameters: (_) @parameters)] @definition.function

((local_function_statement
   (modifier)* @modifier
   type: (_) @type
   name: (_) @name
   type_parameters: (_)? @type_parameters
   parameters: (_) @parameters) @definition.function
 (#set! arrow))

[(property_declaration
   [(modifier) (attribute_list)]* @modifier
   type: (_) @type
   name: (_) @name
   value: [(arrow_expression_clause (_) @value) (_) @value]?)
 (event_declaration
   [(modifier) (attribute_list)]* @modifier
   type: (_) @type
   name: (_) @name)] @definition.property

([(field_declaration
    [(modifier) (attribute_list)]* @modifier
    (variable_declaration type: (_) @type (variable_declarator)+ @pattern))
  (event_field_declaration
    [(modifier) (attribute_list)]* @modifier
    (variable_declaration type: (_) @type (variable_declarator)+ @pattern))] @bind
 (#set! kind field))

([(lambda_expression
    parameters: [(implicit_parameter) @parameter (parameter_list) @parameters]
    body: [(block) (_) @value])
  (anonymous_method_expression parameters: (_)? @parameters)
  (accessor_declaration (implicit_parameter) @parameter)] @lambda
 (#set! arrow))

; The receiver of an extension block.
((parameter (implicit_parameter) @_this type: (_) @type name: (_) @pattern) @parameter
 (#set! this_parameter))

((parameter (modifier) @_this type: (_) @type name: (_) @pattern) @parameter
 (#eq? @_this "this")
 (#set! this_parameter))

(parameter
  (attribute_list)* @modifier
  type: (_)? @type
  name: (_) @pattern
  "="
  . (_) @default) @parameter

(parameter (attribute_list)* @modifier type: (_)? @type name: (_) @pattern) @parameter

((receiver_parameter type: (array_type type: (_) @type) name: (_) @pattern) @parameter
 (#set! variadic each)
 (#set! builtin "Array"))

((receiver_parameter name: (_) @pattern) @parameter (#set! variadic))
(implicit_parameter) @parameter @pattern

; Variables. An assignment never changes a type, so it only stores.

(variable_declaration type: (_) @type (variable_declarator)+ @pattern) @bind

((assignment_expression
   left: (_) @subject
   right: (implicit_object_creation_expression) @value) @store
 (#set! expected))

(assignment_expression
  left: (declaration_expression (parenthesized_variable_designation) @pattern)
  right: (_) @value) @bind

((declaration_expression type: (implicit_type) name: (identifier) @pattern) @bind (#set! expected))

[(declaration_expression type: (_) @type name: (_) @pattern)
 (declaration_pattern type: (_) @type name: (_) @pattern)
 (catch_declaration type: (_) @type name: (_)? @pattern)
 (recursive_pattern type: (_)? @type name: (_) @pattern)
 (var_pattern [(identifier) (parenthesized_variable_designation)] @pattern)
 (join_clause name: (_) @pattern)
 (join_into_clause name: (_) @pattern)
 (let_clause name: (_) @pattern (_) @value)] @bind

((from_clause type: (_)? @type name: (_) @pattern (_) @value .) @bind (#set! operation element))

((foreach_statement type: (_)? @type left: (_) @pattern right: (_) @value body: (_) @body) @bind
 (#set! scoped)
 (#set! operation element))

[(identifier) (implicit_parameter)] @pattern.name
(variable_declarator name: (_) @pattern "=" . (_) @value) @pattern.same

[(variable_declarator name: (_) @pattern)
 (declaration_expression (parenthesized_variable_designation) @pattern)] @pattern.same

(parenthesized_variable_designation (_)* @item) @pattern.tuple

[(block) (for_statement) (catch_clause) (using_statement) (fixed_statement) (switch_body)
 (switch_expression_arm) (query_expression)] @scope

((conditional_expression
   condition: (_) @condition
   consequence: (_) @branch
   alternative: (_) @else) @choice
 (#set! exhaustive))

[(return_statement (_)? @value) (arrow_expression_clause (_) @value)] @return
(assignment_expression left: (_) @subject right: (_) @value) @store
; These names are members of the object being made or matched, or labels.
(initializer_expression (assignment_expression left: (identifier) @_member)+) @plain

[(with_initializer . (identifier) @_member)
 (subpattern . (identifier) @_member (_))
 (labeled_statement . (identifier) @_label)] @plain

; Expressions

((identifier) @super @_name (#eq? @_name "base"))
(identifier) @name
(null_literal) @nothing
(member_access_expression expression: (_) @object name: (_) @name) @member

((invocation_expression function: (identifier) @_name) @literal
 (#eq? @_name "nameof")
 (#set! builtin "string"))

(invocation_expression function: (_) @callee arguments: (_ (_)* @argument)) @call
((constructor_initializer "this" (argument_list (_)* @argument)) @call (#set! name "<init>"))
(constructor_initializer "base" @callee (argument_list (_)* @argument)) @call
"base" @super
"this" @name

((object_creation_expression
   type: (_) @type
   (argument_list (_)* @argument)?
   (initializer_expression
     [(lambda_expression) (implicit_object_creation_expression)]* @item)?) @new
 (#set! name "Add"))

((implicit_object_creation_expression (argument_list (_)* @argument)) @new (#set! expected))

[(argument name: (_) @name (_) @value .)
 (attribute_argument name: (_) @name (_) @value .)] @labelled

(element_access_expression expression: (_) @value subscript: (_ (_)* @argument)) @apply
((await_expression (_) @value) @operate (#set! operation await))

[(cast_expression type: (_) @type value: (_) @value)
 (as_expression left: (_) @value right: (_) @type)
 (default_expression type: (_) @type)
 (array_creation_expression type: (_) @type)] @cast

((typeof_expression type: (_) @type) @cast (#set! builtin "Type"))

([(implicit_array_creation_expression (initializer_expression (_)* @item))
  (collection_expression (collection_element (expression_element (_) @item))*)] @collection
 (#set! builtin "Array"))

(tuple_expression (argument name: (_)? @_label (_) @item .)*) @tuple
((prefix_unary_expression "!") @literal (#set! builtin "bool"))

[(argument (_) @value)
 (attribute_argument (_) @value)
 (parenthesized_expression (_) @value)
 (postfix_unary_expression (_) @value)
 (prefix_unary_expression ["-" "++" "--"] (_) @value)
 (checked_expression (_) @value)
 (ref_expression (_) @value)
 (with_expression . (_) @value)
 (binary_expression left: (_) @value "??")] @same

(binary_expression left: (_) @value ["+" "-" "*" "/" "%"] right: (_) @value) @sum

([(binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])
  (boolean_literal)
  (is_pattern_expression)
  (is_expression)] @literal
 (#set! builtin "bool"))

([(string_literal (string_literal_content)? @value)
  (verbatim_string_literal (string_literal_content)? @value)
  (raw_string_literal)
  (string_content) @value] @literal
 (#set! builtin "string"))

((interpolated_string_expression [(string_content) (interpolation)]* @item) @template
 (#set! builtin "string"))

((character_literal) @literal (#set! builtin "char"))
((integer_literal) @literal @_text (#suffix? @_text "L" "l") (#set! builtin "long"))
((integer_literal) @literal (#set! builtin "int"))
((real_literal) @literal @_text (#suffix? @_text "F" "f") (#set! builtin "float"))
((real_literal) @literal @_text (#not-suffix? @_text "M" "m") (#set! builtin "double"))

; Types

(implicit_type) @type.nothing
((identifier) @type.ignore @_name (#eq? @_name "dynamic"))
((identifier) @type.signature @_name (#eq? @_name "Action") (#set! builtin "void"))
(identifier) @type.name

((generic_name . (identifier) @_name (type_argument_list . (generic_name) @value .)) @type.same
 (#eq? @_name "Expression"))

((generic_name . (identifier) @_name (type_argument_list (_) @type .) @parameters) @type.signature
 (#eq? @_name "Func"))

((generic_name . (identifier) @_name (type_argument_list) @parameters) @type.signature
 (#eq? @_name "Action")
 (#set! builtin "void"))

((generic_name . (identifier) @_name (type_argument_list) @parameters) @type.signature
 (#eq? @_name "Predicate")
 (#set! builtin "bool"))

(function_pointer_type returns: (_) @type parameters: (_)? @parameters) @signature
((generic_name . (_) @value (type_argument_list (_)* @type_argument)) @apply (#set! counted))
(qualified_name qualifier: (_) @owner name: (_) @name) @member
((alias_qualified_name name: (_) @name) @name (#set! space namespace))
((array_type type: (_) @type_argument) @apply (#set! builtin "Array"))
(tuple_type (tuple_element type: (_) @item name: (_)? @_label)*) @tuple

[(nullable_type type: (_) @value)
 (pointer_type type: (_) @value)
 (ref_type type: (_) @value)
 (scoped_type type: (_) @value)] @same

(predefined_type) @builtin
