; R. Classes have been reshaped.

((call function: (_) @_function arguments: (_ . (argument value: (string) @module))) @import
 (#eq? @_function "source"))

((call
   function: (_) @_function
   arguments: (_ . (argument value: [(identifier) (string)] @module))) @import
 (#any-of? @_function "library" "require"))

((call function: (_) @_function) @import.all (#eq? @_function "source"))
(call) @import.ignore

; Definitions

(repeat_statement function: (_) @_function name: (_)? @name rhs: (_)? @extends) @definition.class

(parameter
  name: (_) @name
  value: (function_definition parameters: (_) @parameters body: (_) @value)) @definition.function

((parameter name: (_) @pattern value: (_)? @value) @bind (#set! kind field))

((call
   function: (_) @_function
   arguments: (_
     . (argument value: (string) @name)
     (argument value: (function_definition parameters: (_) @parameters))?)) @definition.function
 (#eq? @_function "setGeneric")
 (#set! arrow))

; A call leads to the generic, and not to one of its methods.
((call
   function: (_) @_function
   arguments: (_
     . (argument value: (string) @name)
     (argument
       value: (function_definition
         parameters: (_) @parameters
         body: (_) @value)))) @definition.method
 (#eq? @_function "setMethod")
 (#set! name "<method>")
 (#set! arrow))

((function_definition parameters: (_) @parameters body: (_) @value) @lambda (#set! arrow))
; A block that is an argument runs in a scope of its own, as a test's does.
((argument name: (_)? @_label value: (braced_expression "{" @_open)) @lambda (#set! arrow))
((parameter name: (dots)) @parameter (#set! variadic))
(parameter name: (_) @pattern default: (_)? @default) @parameter

; Variables

([(binary_operator lhs: (_) @pattern ["<-" "="] rhs: (_) @value)
  (binary_operator lhs: (_) @value "->" rhs: (_) @pattern)] @assign
 (#set! kind variable)
 (#set! declare))

(binary_operator lhs: (_) @pattern "<<-" rhs: (_) @value) @assign
((for_statement variable: (_) @pattern body: (_) @body) @bind (#set! scoped))
[(identifier) (string)] @pattern.name
(extract_operator lhs: (_) @object rhs: (_) @name) @pattern.member
[(call) (subset) (subset2)] @pattern.expression

; Control

(braced_expression) @block

((if_statement condition: (_) @condition consequence: (_) @branch alternative: (_) @else) @choice
 (#set! exhaustive))

[(if_statement condition: (_) @condition consequence: (_) @branch)
 (while_statement condition: (_) @condition body: (_) @branch)] @choice

((call function: (_) @_function arguments: (_ (argument value: (_) @value)?)) @return
 (#eq? @_function "return"))

; Expressions. The names in a formula are columns.

((identifier) @super @_name (#eq? @_name "super"))
(identifier) @name
(null) @nothing
(binary_operator "~") @ignore
((namespace_operator lhs: (_) @path rhs: (_) @path) @path (#set! absolute))
(extract_operator lhs: (_) @object rhs: (_) @name) @member

((call function: (_) @_function arguments: (_ . (argument value: (_) @value))) @same
 (#eq? @_function "invisible"))

((call
   function: (extract_operator lhs: (_) @callee rhs: (_) @_method)
   arguments: (_ (_)* @argument)) @new
 (#eq? @_method "new"))

(call function: (_) @callee arguments: (_ (_)* @argument)) @call
(argument name: (_) @name value: (_)? @value) @labelled
[(argument value: (_) @value) (parenthesized_expression body: (_) @value)] @same
