; Units, routines and `with` have been reshaped. What that adds borrows the kinds of nodes that mean
; nothing else here.

((declLabel name: (_) @name entity: (_) @alias @module) @definition.module (#set! global))
((declUses name: (_) @path) @import (#set! absolute))
(kUses (_) @path) @import.all
(kUnit (_) @path) @import.name
(interface) @export

[(moduleName)
 (declLabels)
 (label (identifier))
 (goto)
 (asm)
 (procAttribute)
 (procExternal)
 (guid)] @ignore

; Forms

(declExports (identifier) @module) @import
(declExports (identifier)) @import.all
(declExport name: (_) @name type: (_) @type) @definition.component
((recInitializerField type: (_) @owner name: (_) @name) @member (#set! space any))
(recInitializerField name: (_) @_name) @plain

; Types

(declType type: [(declClass . (kClass) .) (declIntf . (_) .)]) @ignore

(declType
  name: [(genericTpl entity: (_) @name args: (_) @type_parameters) (_) @name]
  type: (declClass (kRecord))) @definition.struct

(declType
  (rttiAttributes)? @_attributes
  name: [(genericTpl entity: (_) @name args: (_) @type_parameters) (_) @name]
  type: (declClass (typeref)* @extends)) @definition.class

(declType
  name: [(genericTpl entity: (_) @name args: (_) @type_parameters) (_) @name]
  type: (declIntf (typeref)* @extends)) @definition.interface

((declType name: (_) @name type: (type (declEnum))) @definition.enum (#set! transparent))
; A helper's methods are written under its name, and called on the type that it is for.
(declType name: (_) @name type: (declHelper (kFor) . (typeref) @underlying)) @definition.class

(declType
  name: [(genericTpl entity: (_) @name args: (_) @type_parameters) (_) @name]
  type: (type) @type) @definition.type_alias

(declEnumValue name: (_) @name) @definition.enum_member
(genericArg name: (identifier)+ @name (typeref)? @extends) @parameters.type_parameter

; Routines. A declaration has the defaults and the visibility, and leads to its body.

((declProc
   [(kClass) (kPublic) (kPublished) (kProtected) (kPrivate)]* @modifier
   name: (_) @name
   (genericArgs)? @type_parameters
   args: (_)? @parameters
   type: (_)? @type
   attribute: (procAttribute (kAbstract))) @definition.function
 (#set! abstract))

((declProc
   [(kClass) (kPublic) (kPublished) (kProtected) (kPrivate)]* @modifier
   name: (_) @name
   (genericArgs)? @type_parameters
   args: (_)? @parameters
   type: (_)? @type) @definition.function
 (#set! signature))

(defProc
  (kClass)? @modifier
  entity: (_) @owner
  name: (_) @name
  (genericArgs)? @type_parameters
  args: (_)? @parameters
  type: (_)? @type) @definition.function

([(defProc
    name: (_) @name
    (genericArgs)? @type_parameters
    args: (_)? @parameters
    type: (_)? @type)] @definition.function
 (#set! arrow))

((declPropArgs name: (_) @name type: (_) @type) @definition.function (#set! hidden))
((lambda args: (_)? @parameters type: (_)? @type) @lambda (#set! arrow))
(declArg name: (identifier)+ @pattern type: (_)? @type value: (_)? @default) @parameter

(declProp
  operator: (_)? @modifier
  name: (_) @name
  args: (_)? @_indexes
  type: (_) @type) @definition.property

; Variables

((declField operator: (_)? @modifier name: (identifier)+ @pattern type: (_) @type) @bind
 (#set! kind field))

((declVar name: (identifier)+ @pattern type: (_) @type) @bind (#set! kind variable))

((declConst name: (_) @pattern type: (_)? @type defaultValue: (_ (_) @value .)) @bind
 (#set! kind constant))

(varDef (identifier) @pattern type: (_) @type) @bind
(assignment lhs: (varAssignDef (identifier) @pattern (typeref)? @type) rhs: (_) @value) @bind

((exceptionHandler variable: (identifier) @pattern exception: (_) @type body: (_)? @body) @bind
 (#set! scoped))

(identifier) @pattern.name
(block) @scope
((with type: (_) @underlying) @record (#set! arrow))
(kWith (_) @value) @type_of

; Expressions. Naming a routine calls it, unless its address is taken or its result is being set.

((label) @name (#set! space any))
((exprUnary (kAt) operand: (identifier) @name) @name (#set! space any))
((exprUnary (kAt) operand: (exprDot lhs: (_) @object rhs: (_) @name)) @member (#set! space any))
(identifier) @name
(kNil) @nothing

((exprCall
   entity: (exprDot lhs: (identifier) @callee rhs: (_) @_name)
   args: (_ (_)* @argument)?) @new
 (#any-of? @_name "Create" "create" "CREATE")
 (#prefix? @callee "T" "E" "t"))

((exprDot lhs: (identifier) @callee rhs: (_) @_name) @new
 (#any-of? @_name "Create" "create" "CREATE")
 (#prefix? @callee "T" "E" "t"))

(statement . [(identifier) (inherited)] @callee .) @call

((statement . (exprDot rhs: (identifier) @_name) @callee .) @call
 (#not-any-of? @_name "Create" "create" "CREATE"))

(exprCall entity: (_) @callee args: (_ (_)* @argument)?) @call
(exprDot lhs: (_) @object rhs: (identifier) @name) @member
(inherited (kInherited) @object (identifier) @name) @member
(kInherited) @super
((exprSubscript entity: (_) @value) @operate (#set! operation offset))
(exprBinary lhs: (_) @value (kAs) rhs: (_) @type) @cast
[(exprParens (_) @value) (exprUnary (kHat) operand: (_) @value) (exprTpl entity: (_) @value)] @same
([(kTrue) (kFalse)] @literal (#set! builtin "Boolean"))
((literalString) @literal (#set! builtin "AnsiString"))
((literalChar) @literal (#set! builtin "Char"))
(exprBinary lhs: (_) @value (kAdd) rhs: (_) @value) @sum

; Types. A pointer and an array stand for what they hold, and a class reference for an instance.

(identifier) @type.name
(kConstructor) @type.self_type

[(type (_) @value)
 (typeref [(identifier) (typerefDot) (typerefTpl) (typerefPtr)] @value)
 (typerefPtr operand: (_) @value)
 (declArray (type) @value)
 (declMetaClass (typeref) @value)
 (genericTpl entity: (_) @value args: (_) @_parameters)] @type.same

[(typerefDot lhs: (_) @owner rhs: (_) @name)
 (genericDot lhs: (_) @owner rhs: (_) @name)] @type.member

(typerefTpl entity: (_) @value args: (_ (_)* @type_argument)) @type.apply
((declString) @type.builtin (#set! builtin "AnsiString"))
(declProcRef args: (_)? @parameters type: (_)? @type) @type.signature
