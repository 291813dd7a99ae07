; What Lua has and Luau lacks.

[(goto_statement) (label_statement)] @ignore
