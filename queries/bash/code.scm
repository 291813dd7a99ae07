; Bash. Names of variables have been reshaped.

((command name: (_) @_command . argument: (_) @module) @import
 (#any-of? @_command "source" "." "\."))

(command) @import.all

((function_definition name: (_) @name) @definition.function (#set! exported))
(variable_assignment name: (_) @alias variable: (_) @name) @definition.variable
(variable_assignment name: (variable_name) @_name) @plain

(declaration_command
  ["local" "declare" "typeset"]
  [(variable_name) @pattern (variable_assignment !variable name: (variable_name) @pattern)]+) @bind

((for_statement variable: (_) @pattern body: (_) @body) @bind (#set! scoped))
(variable_name) @pattern.name

((command
   name: (_) @_command
   . argument: [(word) @code (raw_string) @code (string . (string_content) @code .)]) @embedded
 (#eq? @_command "trap")
 (#not-prefix? @code "-"))

(command name: (_) @callee) @call
(command_name (word) @name) @name
(variable_name) @name
