; COBOL. Paragraphs and data have been nested, and the comment above a definition is its `x`.

(copy_statement book: (_) @module) @import
(copy_statement) @import.all

; Programs have a space of their own, since a paragraph or an item may share a program's name.
((program_definition
   (identification_division (program_name) @name)
   (procedure_division (procedure_using_chaining) @parameters)?
   x: (_) @doc) @definition.module
 (#set! space macro)
 (#set! global exported))

((section_header name: (_) @name x: (_) @doc) @definition.function (#set! transparent))
(paragraph_header name: (_) @name x: (_) @doc) @definition.function
((data_description (entry_name) @_name x: (_) @_doc) @plain (#any-of? @_name "FILLER" "filler"))

((data_description
   (entry_name) @name
   (picture_clause)? @type
   x: (_) @doc
   (data_description)) @definition.variable
 (#set! space type)
 (#set! transparent))

(data_description (entry_name) @name (picture_clause)? @type x: (_) @doc) @definition.variable

((call_statement x: (string) @name) @call (#set! space macro))
(perform_procedure . (label (_) @callee)) @call
(qualified_word x: (_) @object name: (_) @name) @member
(qualified_word name: (_) @name) @name
