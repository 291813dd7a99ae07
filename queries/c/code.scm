; The preprocessor. Every branch of an `#if` is code, and so is the body of a macro.

(preproc_include path: [(string_literal) (system_lib_string)] @module) @import
((preproc_include) @import.all (#set! name "#include"))

((preproc_function_def name: (_) @name parameters: (_) @parameters) @definition.function
 (#set! file_local))

((preproc_def name: (_) @name value: (_) @_value) @definition.constant (#set! file_local))
((preproc_arg) @embedded @code (#set! hidden))

[(preproc_def) (preproc_call) (preproc_include) (attribute_specifier) (attribute_declaration)
 (preproc_defined)] @ignore

[(preproc_ifdef name: (_) @_name)
 (preproc_elifdef name: (_) @_name)
 (preproc_if condition: (_) @_test)
 (preproc_elif condition: (_) @_test)] @plain

; Functions. A prototype defines nothing: a call leads to the definition.

((function_definition
   (storage_class_specifier)* @modifier
   type: (_)? @type
   declarator: [
     (function_declarator
       declarator: [(identifier) @name (parenthesized_declarator (identifier) @name)]
       parameters: (_) @parameters)
     (pointer_declarator
       declarator: [
         (function_declarator
           declarator: [(identifier) @name (parenthesized_declarator (identifier) @name)]
           parameters: (_) @parameters)
         (pointer_declarator
           declarator: [
             (function_declarator declarator: (identifier) @name parameters: (_) @parameters)
             (pointer_declarator
               declarator: (function_declarator
                 declarator: (identifier) @name
                 parameters: (_) @parameters))])])
     ; One that returns a pointer to a function.
     (function_declarator
       declarator: (parenthesized_declarator
         (pointer_declarator
           declarator: (function_declarator
             declarator: (identifier) @name
             parameters: (_) @parameters)))
       parameters: (_) @_result)]) @definition.function
 (#set! exported))

; What a macro declares has no name that we can know, but its body is a body.
(function_definition type: (_)? @_type declarator: (_) @_declarator) @lambda

(parameter_declaration type: (_) @type declarator: (_) @pattern) @parameter
(identifier) @parameter @pattern

; Types

((type_definition
   type: (struct_specifier !name body: (_))
   declarator: (type_identifier) @name) @definition.struct
 (#set! file_local type_only))

((type_definition
   type: (union_specifier !name body: (_))
   declarator: (type_identifier) @name) @definition.union
 (#set! file_local type_only))

((type_definition
   type: (enum_specifier !name body: (_ "{" @_open))
   declarator: (type_identifier) @name) @definition.enum
 (#set! file_local type_only transparent))

((type_definition type: (_) @type declarator: (_)+ @pattern) @bind
 (#set! kind type_alias)
 (#set! file_local type_only))

((struct_specifier name: (_) @name body: (_)) @definition.struct
 (#set! file_local type_only lifted))

((union_specifier name: (_) @name body: (_)) @definition.union (#set! file_local type_only lifted))

((enum_specifier name: (_) @name body: (_)) @definition.enum
 (#set! file_local type_only lifted transparent))

((enum_specifier body: (_)) @record (#set! lifted transparent))

([(struct_specifier name: (_) @name !body)
  (union_specifier name: (_) @name !body)
  (enum_specifier name: (_) @name !body)] @type.name
 (#set! space tag))

[(struct_specifier !name) (union_specifier !name)] @type.record
((enumerator name: (_) @name) @definition.enum_member (#set! file_local))
((field_declaration type: (_) @type declarator: (_)+ @pattern) @bind (#set! kind field))
; An unnamed member's fields are those of the type around it.
(field_declaration type: (_) @underlying) @supertype

; Variables

((declaration (storage_class_specifier) @_storage) @ignore (#eq? @_storage "extern"))

((declaration (storage_class_specifier)* @modifier type: (_) @type declarator: (_)+ @pattern) @bind
 (#set! kind variable)
 (#set! exported))

[(identifier) (field_identifier) (type_identifier) (primitive_type)] @pattern.name
(init_declarator declarator: (_) @pattern value: (_) @value) @pattern.same

(function_declarator
  declarator: (parenthesized_declarator (pointer_declarator) @pattern)
  parameters: (_) @_parameters) @pattern.same

(function_declarator
  declarator: (type_identifier) @pattern
  parameters: (_) @_parameters) @pattern.same

(function_declarator) @pattern.ignore

; A pointer and an array stand for what they hold, since `->`, `*` and `[]` all lead there.
[(pointer_declarator declarator: (_) @pattern)
 (array_declarator declarator: (_) @pattern)
 (parenthesized_declarator (_) @pattern .)
 (attributed_declarator . (_) @pattern)] @pattern.same

; Statements and expressions

[(compound_statement) (for_statement)] @scope
(identifier) @name
(null) @nothing
(field_expression argument: (_) @object field: (_) @name) @member
(call_expression function: (_) @callee arguments: (_ (_)* @argument)) @call

[(pointer_expression argument: (_) @value)
 (subscript_expression argument: (_) @value)
 (parenthesized_expression (_) @value)
 (update_expression argument: (_) @value)
 (binary_expression left: (_) @value ["+" "-"])
 (conditional_expression consequence: (_) @value)] @same

[(cast_expression type: (_) @type value: (_) @value)
 (compound_literal_expression type: (_) @type)] @cast

((string_literal (string_content)? @value) @literal (#set! builtin "char"))

(type_identifier) @type.name
((type_identifier) @name (#set! space type))
(type_descriptor type: (_) @value declarator: (_)? @_declarator) @type.same
(type_descriptor type: (_) @type declarator: (_)? @_declarator) @cast
[(primitive_type) (sized_type_specifier)] @builtin

; Functions that are kept in fields and tables

(assignment_expression left: (_) @subject right: (_) @value) @store
(initializer_list (_)* @item) @collection
(initializer_pair designator: (field_designator (_) @name) value: (_) @value) @labelled
