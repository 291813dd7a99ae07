; MyBatis's mappers.

((element
   (STag . (Name) @_tag (Attribute (Name) @_key (AttValue) @name @implements))) @definition.class
 (#eq? @_tag "mapper")
 (#eq? @_key "namespace"))

((element (STag . (Name) @_tag (Attribute (Name) @_key (AttValue) @name))) @definition.function
 (#any-of? @_tag "select" "insert" "update" "delete")
 (#eq? @_key "id"))

((element (_ . (Name) @_tag (Attribute (Name) @_key (AttValue) @name))) @definition.constant
 (#any-of? @_tag "sql" "resultMap")
 (#eq? @_key "id"))

((AttValue) @type.path @path (#set! absolute))

((Attribute (Name) @_key (AttValue) @path) @path
 (#any-of? @_key "refid" "resultMap" "extends" "select"))

((Attribute (Name) @_key (AttValue) @type) @cast
 (#any-of? @_key "type" "resultType" "parameterType" "ofType" "javaType"))
