; What ArkTS adds to TypeScript: structs, and the blocks that build their views.

(struct_declaration
  name: (_) @name
  type_parameters: (_)? @type_parameters
  decorator: (_)* @decorator) @definition.struct

(import_statement (lazy_import_statement source: (string) @module)) @import
(arkui_component_expression function: (_) @callee arguments: (_ (_)* @argument)) @call
(arkui_children) @scope
