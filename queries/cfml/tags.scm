; What only CFML's tags have.

((cf_script_content) @embedded @code)
(cf_set_tag (cf_var) (assignment_expression left: (identifier) @pattern right: (_) @value)) @bind
(cf_return_tag . (_) @value) @return

[(cf_start_tag object: (_)? @object name: (_) @name)
 (cf_start_tag_with_selfclose object: (_)? @object name: (_) @name)] @call

(parenthesized_expression type: (_) @type) @cast
