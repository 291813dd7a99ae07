; What Objective-C has beyond C, whose query follows this one. Methods, messages and classes have
; been reshaped.

(module_import path: (identifier) @module) @import
(module_import) @import.ignore

[(class_declaration) (protocol_forward_declaration) (property_attributes_declaration)
 (availability_attribute_specifier) (available_expression)
 (compatibility_alias_declaration)] @ignore

; Classes are linked by name, so they need no `#import` to be seen.

((class_interface
   (attribute)* @decorator
   (identifier) @name
   parameters: (_)? @type_parameters
   superclass: (_)? @extends
   base: (_ (_)* @implements)?) @definition.class
 (#set! exported))

(class_implementation
  (attribute)* @decorator
  (identifier) @owner
  category: (_)? @_category
  superclass: (_)? @_superclass
  base: (_ (_)* @implements)?) @extension

((protocol_declaration
   (identifier) @name
   (protocol_reference_list (_)* @extends)?) @definition.protocol
 (#set! exported type_only))

(type_name (type_identifier) @name) @parameters.type_parameter
(attribute name: (_) @name (string_literal)* @argument) @decorator

((method_definition
   "+"
   (attribute)? @decorator
   (method_type (_) @type)?
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! static))

(method_definition
  (attribute)? @decorator
  (method_type (_) @type)?
  name: (_) @name
  alias: (_)? @alias
  parameters: (_) @parameters) @definition.function

; With no body anywhere, this is all that there is of a Swift method that is exported.
(method_declaration
  (attribute) @decorator
  name: (_) @name
  alias: (_) @alias
  parameters: (_) @parameters) @definition.function

((method_declaration
   "+"
   (method_type (_) @type)?
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! static signature hidden))

((method_declaration
   (method_type (_) @type)?
   name: (_) @name
   parameters: (_) @parameters) @definition.function
 (#set! signature hidden))

(method_parameter (method_type (_) @type)? (identifier) @pattern) @parameter

((block_literal
   [(parameter_list) @parameters
    (type_name
      (_ declarator: (abstract_function_declarator parameters: (_) @parameters)))]?) @lambda
 (#set! arrow))

((property_declaration
   (struct_declaration
     (struct_declarator)+ @pattern
     [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)
      (sized_type_specifier)]? @type)) @bind
 (#set! kind property))

((struct_declaration
   (struct_declarator)+ @pattern
   [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)
    (sized_type_specifier)]? @type) @bind
 (#set! kind field))

((atdef_field type: (_) @type name: (_) @pattern) @bind (#set! hidden))
(property_implementation name: (_) @name (attribute) @decorator) @definition.property
(property_implementation) @ignore

[(struct_declarator . (_) @pattern)
 (block_pointer_declarator declarator: (_) @pattern)] @pattern.same

(function_declarator
  declarator: (parenthesized_declarator (block_pointer_declarator) @pattern)
  parameters: (_) @_parameters) @pattern.same

; Statements and expressions

((for_statement
   type: (_) @type
   . [(identifier) (pointer_declarator)] @pattern
   "in"
   . (_) @value
   (_) @body
   .) @bind
 (#set! scoped)
 (#set! operation element))

((catch_clause
   (type_name (type_identifier) @type (pointer_declarator) @pattern)
   (compound_statement) @body) @bind
 (#set! scoped))

((identifier) @super @_name (#eq? @_name "super"))
((identifier) @nothing @_name (#eq? @_name "nil"))
(objc_bridge type: (_) @type) @new
; Neither naming a selector nor setting a property runs the method of that name.
((selector_expression (identifier) @object (method_identifier) @name) @member (#set! space any))

((assignment_expression left: (field_expression argument: (_) @object field: (_) @name)) @member
 (#set! space any))

((subscript_expression argument: (_) @value) @operate (#set! operation offset))
((string_literal "@" (string_content)? @value) @literal (#set! builtin "NSString"))
((array_literal (_)* @item) @collection (#set! builtin "NSArray"))
((dictionary_literal (_)* @item) @collection (#set! builtin "NSDictionary"))
(dictionary_pair (_)* @item) @tuple

; Types

((type_identifier) @type.self_type @_name (#eq? @_name "instancetype"))
(identifier) @type.name

(type_name
  [(type_identifier) (generic_specifier) (typedefed_specifier) (primitive_type)
   (sized_type_specifier)] @value) @type.same

(generic_specifier (type_identifier) @value (type_name)* @type_argument) @type.apply
(typedefed_specifier (protocol_reference_list . (_) @value .)) @type.same
(typedefed_specifier (protocol_reference_list (_)* @value)) @type.both
(typeof_specifier [(type_descriptor type: (_) @value) (_) @value]) @type.type_of
