; What Luau adds to Lua: types. These patterns come before Lua's.

((function_declaration
   "local"
   name: (identifier) @name
   (generic_type_list)? @type_parameters
   parameters: (_) @parameters
   . [(identifier) (field_type) (generic_type) (optional_type) (union_type) (intersection_type)
     (object_type) (function_type) (tuple_type) (builtin_type)]? @type) @definition.function
 (#set! arrow file_local))

((function_declaration
   name: (identifier) @name
   (generic_type_list)? @type_parameters
   parameters: (_) @parameters
   . [(identifier) (field_type) (generic_type) (optional_type) (union_type) (intersection_type)
     (object_type) (function_type) (tuple_type) (builtin_type)]? @type) @definition.function
 (#set! arrow))

((function_declaration
   name: (dot_index_expression table: (_) @owner field: (_) @name)
   (generic_type_list)? @_generics
   parameters: (_) @parameters
   . [(identifier) (field_type) (generic_type) (optional_type) (union_type) (intersection_type)
     (object_type) (function_type) (tuple_type) (builtin_type)]? @type) @definition.function
 (#set! arrow))

(function_declaration
  name: (method_index_expression table: (_) @owner method: (_) @name)
  (generic_type_list)? @_generics
  parameters: (_) @parameters
  . [(identifier) (field_type) (generic_type) (optional_type) (union_type) (intersection_type)
    (object_type) (function_type) (tuple_type) (builtin_type)]? @type) @definition.function

((function_definition
   (generic_type_list)? @type_parameters
   parameters: (_) @parameters
   . [(identifier) (field_type) (generic_type) (optional_type) (union_type) (intersection_type)
     (object_type) (function_type) (tuple_type) (builtin_type)]? @type) @lambda
 (#set! arrow))

((parameter . (identifier) @pattern (_)? @_type) @parameter
 (#eq? @pattern "self")
 (#set! this_parameter))

((parameter . (vararg_expression)) @parameter (#set! variadic))
(parameter . (identifier) @pattern (_)? @type) @parameter
(identifier) @parameters.type_parameter @name

((type_definition
   name: [(generic_type . (_) @name (_)* @_parameter) (_) @name]
   "typeof"
   (_) @value) @definition.type_alias
 (#set! type_only))

((type_definition
   name: [(generic_type . (_) @name (_)* @_parameter) (_) @name]
   (_) @type) @definition.type_alias
 (#set! type_only))

(cast_expression . (_) @value (_) @_type) @same

(identifier) @type.name
(field_type (_)+ @path) @type.path
[(optional_type (_) @value) (generic_type . (_) @value) (tuple_type . (_) @value .)] @type.same
(union_type (_)* @value) @type.either
(intersection_type (_)* @value) @type.both
[(object_type) (function_type) (builtin_type)] @type.ignore
