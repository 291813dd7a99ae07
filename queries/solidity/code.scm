; Solidity. The nodes that stand for others are explained in `reshape.rs`.

; Imports

(import_directive source: (_) @module) @import
((import_directive (using_alias)+ @item) @import.group)
(import_directive alias: (_) @alias) @import.module
(import_directive) @import.all
(using_alias name: (_) @path alias: (_)? @alias) @import.name
((using_directive (type_alias) @type) @definition.type_alias (#set! name "<using>"))
[(pragma_directive) (using_directive) (override_specifier)] @ignore

; Types. Of several bases, the last is the most derived.

([(contract_declaration name: (_) @name) (library_declaration name: (_) @name)] @definition.class
 (#set! exported))

((interface_declaration name: (_) @name) @definition.interface (#set! exported))
((inheritance_specifier ancestor: (_) @extends) @supertype (#set! searched_first))
(struct_declaration name: (_) @name) @definition.struct

; A value type is no alias: it converts to nothing, and has functions of its own attached.
((user_defined_type_definition name: (_) @name (primitive_type) @_underlying) @definition.type_alias
 (#set! space type)
 (#set! builtin "ValueType"))

(enum_declaration name: (_) @name) @definition.enum
(enum_value) @definition.enum_member @name

; Functions. An event is called by `emit`, and an error by `revert`.

[(function_definition
   name: (_) @name
   (revert_arguments) @parameters
   (visibility)* @modifier
   return_type: (_)? @type)
 (modifier_definition name: (_) @name (revert_arguments)? @parameters)
 (fallback_receive_definition
   name: (_) @name
   (revert_arguments) @parameters
   (visibility)* @modifier)
 (event_definition name: (_) @name (revert_arguments) @parameters)
 (error_declaration name: (_) @name (revert_arguments) @parameters)] @definition.function

((constructor_definition
   name: (_) @name
   (revert_arguments) @parameters
   (visibility)* @modifier) @definition.function
 (#set! name "<init>"))

((parameter type: (_) @type name: (_)? @pattern (virtual) @_mark) @parameter (#set! this_parameter))

[(parameter type: (_) @type name: (_)? @pattern)
 (event_parameter type: (_) @type name: (_)? @pattern)
 (error_parameter type: (_) @type name: (_)? @pattern)] @parameter

((return_type_definition) @type.tuple @parameters (#set! binds_names))

; Variables. A public one is read from outside by a call.

((state_variable_declaration
   "constant"
   type: (_) @type
   name: (_) @pattern
   value: (_)? @value
   (visibility)? @modifier) @bind
 (#set! kind constant)
 (#set! called_to_read))

((state_variable_declaration
   type: (type_name [(user_defined_type) (primitive_type)] !value_type) @type
   name: (_) @pattern
   value: (_)? @value
   (visibility) @modifier) @bind
 (#eq? @modifier "public")
 (#set! kind field)
 (#set! called_to_read))

([(state_variable_declaration
    type: (_) @type
    name: (_) @pattern
    value: (_)? @value
    (visibility)? @modifier)
  (struct_member type: (_) @type name: (_) @pattern)] @bind
 (#set! kind field))

((constant_variable_declaration type: (_) @type name: (_) @pattern value: (_) @value) @bind
 (#set! kind constant))

[(variable_declaration type: (_) @type name: (_) @pattern)
 (parameter type: (_) @type name: (_) @pattern)] @bind

(identifier) @pattern.name

; Statements and expressions

[(block_statement) (for_statement) (try_statement)] @scope
(catch_clause (identifier)? @_kind) @scope
(return_statement (_)? @value) @return
(assembly_statement) @ignore

((identifier) @super @_name (#eq? @_name "super"))
(identifier) @name
(member_expression object: (_) @object property: (_) @name) @member

(call_expression
  function: [
    (new_expression name: (_) @type)
    (struct_expression type: (new_expression name: (_) @type))]
  [(call_argument (call_struct_argument)+ @argument) (call_argument) @argument]*) @new

; A cast has one plain argument, so any other call of a type makes a struct.
([(call_expression
    function: [(member_expression property: (_) @_name) (identifier) @_name] @callee
    (call_argument (call_struct_argument)+ @argument))
  (call_expression
    function: [(member_expression property: (_) @_name) (identifier) @_name] @callee
    (call_argument) @argument
    (call_argument)+ @argument)] @new
 (#capital? @_name))

[(call_expression
   function: (_) @callee
   [(call_argument (call_struct_argument)+ @argument) (call_argument) @argument]*)
 (emit_statement
   name: (_) @callee
   [(call_argument (call_struct_argument)+ @argument) (call_argument) @argument]*)
 (revert_statement
   error: (_) @callee
   (revert_arguments
     [(call_argument (call_struct_argument)+ @argument) (call_argument) @argument]*))
 (modifier_invocation . (identifier) @callee (call_argument)* @argument)] @call

((new_expression . (identifier) @owner (call_argument)* @argument) @call (#set! name "<init>"))
(call_struct_argument name: (_) @name value: (_) @value) @labelled
(struct_field_assignment name: (_) @_option) @plain
(array_access base: (_) @value index: (_)? @argument) @apply
(type_cast_expression (primitive_type) @type (call_argument) @value) @cast
((payable_conversion_expression) @literal (#set! builtin "address"))

([(unary_expression "!")
  (binary_expression ["==" "!=" "<" ">" "<=" ">=" "&&" "||"])
  (boolean_literal)] @literal
 (#set! builtin "bool"))

; A number takes the type of what it meets.
[(call_argument (_) @value)
 (parenthesized_expression (_) @value)
 (struct_expression type: (_) @value)
 (slice_access base: (_) @value)
 (unary_expression argument: (_) @value)
 (update_expression argument: (_) @value)
 (assignment_expression left: (_) @value)
 (binary_expression left: (_) @value ["<<" ">>" "**"])
 (binary_expression left: (_) @value right: (number_literal))
 (binary_expression left: (number_literal) right: (_) @value)
 (ternary_expression (_) @value .)] @same

(binary_expression left: (_) @value right: (_) @value) @sum
((meta_type_expression (_) @type) @cast (#set! builtin "type"))

; Type expressions

(type_name (parameter)) @type.ignore

((type_name
   key_identifier: (_)? @_key
   value_type: (_) @type_argument
   value_identifier: (_)? @_value) @type.apply
 (#set! builtin "mapping"))

((type_name . (type_name) @type_argument) @type.apply (#set! builtin "Array"))
(type_name . (_) @value .) @type.same
[(user_defined_type (identifier)+ @path) (type_alias (identifier)+ @path)] @type.path
(primitive_type) @builtin
