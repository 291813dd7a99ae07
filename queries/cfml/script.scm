; What only CFML's script has.

(include_statement . (string) @module) @import
(include_statement) @import.all
