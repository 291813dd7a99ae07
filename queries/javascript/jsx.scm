; A tag that names a component calls it. One in lower case is markup.

((jsx_element
   open_tag: (jsx_opening_element
     name: [(member_expression) (identifier) @_tag] @callee
     attribute: (_)* @argument)
   [(jsx_element) (jsx_self_closing_element) (jsx_expression)]* @argument) @call
 (#capital? @_tag))

([(jsx_opening_element
    name: [(member_expression) (identifier) @_tag] @callee
    attribute: (_)* @argument)
  (jsx_self_closing_element
    name: [(member_expression) (identifier) @_tag] @callee
    attribute: (_)* @argument)] @call
 (#capital? @_tag))

[(jsx_opening_element name: (_) @_tag) (jsx_self_closing_element name: (_) @_tag)] @plain
(jsx_closing_element) @ignore
(jsx_attribute . (_) @name (_)? @value) @labelled
(jsx_expression (_) @value) @same

((jsx_element
   open_tag: (jsx_opening_element !name)
   [(jsx_element) (jsx_self_closing_element)]* @item) @collection
 (#set! builtin "JSX"))

((jsx_element) @literal (#set! builtin "JSX"))
