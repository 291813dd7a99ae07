; A component's options. These patterns come before JavaScript's.

((export_statement
   "default"
   value: [
     (call_expression function: (_) @_define arguments: (_ . (object) @value))
     (_) @value]) @export
 (#set! name "<options>"))

; What these groups hold are members of the component itself. Capturing a brace keeps a group from
; being an object.
((pair key: (_) @_group value: (object "{" @_open)) @plain (#any-of? @_group "methods" "computed"))
