; The cast that only files without JSX can have: `<Type>value`.

(type_assertion (type_arguments (_) @type) (_) @value) @cast
