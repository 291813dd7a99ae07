; Lua and Luau. A module is the table that its file returns, and a class is a table too.

((function_call
   name: (identifier) @_function
   arguments: (_
     . [(string) (dot_index_expression) (function_call) (bracket_index_expression)] @module
     .)) @import
 (#eq? @_function "require"))

(function_call) @import.ignore

; Functions. Only one declared with `:` has a `self` of its own.

((function_declaration
   "local"
   name: (identifier) @name
   parameters: (_) @parameters) @definition.function
 (#set! arrow file_local))

((function_declaration name: (identifier) @name parameters: (_) @parameters) @definition.function
 (#set! arrow))

((function_declaration
   name: (dot_index_expression table: (_) @owner field: (_) @name)
   parameters: (_) @parameters) @definition.function
 (#set! arrow))

(function_declaration
  name: (method_index_expression table: (_) @owner method: (_) @name)
  parameters: (_) @parameters) @definition.function

((function_definition parameters: (_) @parameters) @lambda (#set! arrow))
((identifier) @parameter @pattern (#eq? @pattern "self") (#set! this_parameter))
(identifier) @parameter @pattern

; Variables

; What is required is imported, not defined.
((variable_declaration
   (assignment_statement
     (variable_list name: (_)+ @pattern)
     (expression_list
       . [
         (function_call name: (identifier) @_function)
         (dot_index_expression table: (function_call name: (identifier) @_function))] @value
       .))) @bind
 (#eq? @_function "require")
 (#set! file_local))

((variable_declaration
   [(assignment_statement
      (variable_list name: (_)+ @pattern)
      [(expression_list . (_) @value .) (expression_list) @value])
    (variable_list name: (_)+ @pattern)]) @bind
 (#set! kind variable)
 (#set! file_local))

((assignment_statement
   (variable_list name: (_)+ @pattern)
   [(expression_list . (_) @value .) (expression_list) @value]) @assign
 (#set! kind variable))

((for_statement
   clause: (for_generic_clause
     (variable_list . (_) @key (_)? @pattern)
     (expression_list . (function_call arguments: (_ . (_) @value .)) .))
   body: (_)? @body) @bind
 (#set! scoped)
 (#set! operation element))

((for_statement
   clause: [
     (for_generic_clause (variable_list (identifier)+ @pattern))
     (for_numeric_clause name: (_) @pattern)]
   body: (_)? @body) @bind
 (#set! scoped))

(identifier) @pattern.name
((dot_index_expression table: (_) @object field: (_) @name) @pattern.member (#set! adds_member))
(bracket_index_expression) @pattern.expression

; Control

((chunk (return_statement (expression_list . (_) @value .))) @export (#set! name "="))
(block) @scope

((if_statement
   condition: (_) @condition
   consequence: (_)? @branch
   (elseif_statement)* @else
   (else_statement) @else) @choice
 (#set! exhaustive))

[(if_statement condition: (_) @condition consequence: (_)? @branch alternative: (_)* @else)
 (while_statement condition: (_) @condition body: (_)? @branch)] @choice

(return_statement (_)? @value) @return
(attribute) @ignore

; Expressions. A metatable gives a table its supertype.

(identifier) @name
(nil) @nothing

[(dot_index_expression table: (_) @object field: (_) @name)
 (method_index_expression table: (_) @object method: (_) @name)] @member

((function_call
   name: (identifier) @_function
   arguments: (_
     . (table_constructor "{" @_open)
     . [
       (table_constructor
         (field name: (_) @_key value: [(identifier) (dot_index_expression)] @underlying))
       (identifier) @underlying
       (dot_index_expression) @underlying])) @record
 (#eq? @_function "setmetatable")
 (#eq? @_key "__index")
 (#set! arrow))

((function_call
   name: (identifier) @_function
   arguments: (_
     . (identifier) @subject
     . [
       (table_constructor (field name: (_) @_key value: (identifier) @type))
       (identifier) @type])) @assume
 (#eq? @_function "setmetatable")
 (#eq? @_key "__index")
 (#set! narrows))

((function_call name: (_) @_function arguments: (_ . (_) @value)) @same
 (#any-of? @_function "setmetatable" "table.freeze" "assert"))

(function_call name: (_) @callee arguments: (_ (_)* @argument)) @call
((table_constructor) @record (#set! arrow quiet))
(field "[") @plain
((field name: (identifier) @name value: (_) @value) @entry (#set! kind property))

[(parenthesized_expression (_) @value)
 (expression_list . (_) @value .)
 (binary_expression "and" right: (_) @value)] @same

(expression_list (_)* @item) @tuple
(binary_expression left: (_) @value "or" right: (_) @value) @either
(binary_expression left: (_) @value ".." right: (_) @value) @sum
((string content: (_)? @value) @literal (#set! builtin "string"))
