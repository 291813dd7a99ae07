; CFML, in tags or script. The nodes that stand for others are explained in `reshape.rs`.

[(import_statement source: (_) @module) (import_specifier source: (_) @module)] @import
(import_statement) @import.module
(import_specifier) @import.all

; Definitions

((namespace_import value: (_) @value) @export (#set! name "="))

(object_pattern
  name: (_) @name
  source: (_)* @extends
  alias: (_)* @implements
  label: (_)? @doc) @definition.class

(object_pattern key: (_) @name source: (_)* @extends label: (_)? @doc) @definition.interface
(pair_pattern name: (_) @name type: (_)? @type label: (_)? @doc) @definition.property

(function_declaration
  (access_type)* @modifier
  name: (_) @name
  parameters: (_) @parameters
  type: (_)? @type
  label: (_)? @doc) @definition.function

([(function_expression parameters: (_) @parameters)
  (arrow_function
    [parameters: (_) @parameters parameter: (_) @parameter]?
    body: [(statement_block) (_) @value])] @lambda
 (#set! arrow))

(assignment_pattern
  [left: (_) name: (_)] @pattern
  type: (path)? @type
  right: (_)? @default) @parameter

(identifier) @parameter @pattern

; Variables

((variable_declaration (variable_declarator)+ @pattern) @bind (#set! hoist))
((object_assignment_pattern left: (_) @pattern right: (_) @value) @assign (#set! declare))
(assignment_expression left: (_) @pattern right: (_) @value) @assign
((for_in_statement left: (_) @pattern body: (_) @body) @bind (#set! scoped))
((catch_clause parameter: (_)? @pattern body: (_) @body) @bind (#set! scoped))
(identifier) @pattern.name
(variable_declarator name: (_) @pattern value: (_)? @value) @pattern.same
(member_expression object: (_) @object property: (_) @name) @pattern.member
(subscript_expression) @pattern.expression

((if_statement condition: (_) @condition consequence: (_) @branch alternative: (_)* @else) @choice)
(return_statement (_)? @value) @return

; Expressions and types

[(identifier) (this)] @name
(super) @super
(member_expression object: (_) @object property: (_) @name) @member
(call_expression function: (_) @_function type: (_) @type) @cast
(call_expression function: (_) @callee arguments: (_ (_)* @argument)) @call
(new_expression constructor: (_) @_written type: (_)? @type arguments: (_ (_)* @argument)?) @new
(cf_pair left: (_) @name right: (_) @value) @labelled
(parenthesized_expression . (_) @value) @same
(path) @type.name
