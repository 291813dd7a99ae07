// Call sites of a TypeScript tree, resolved by the compiler's checker.
//   node typescript.mjs ROOT [--app]       (NODE_PATH must hold the `typescript` package)
// With --app, rendering a component counts in recall, and a property or constant that only names
// something else (`{ Item }`, `const A = B`, `Object.assign(A, ...)`) accepts that thing too.
import { createRequire } from 'node:module';
import path from 'node:path';
import { emit, listFiles } from './common.mjs';

const ts = createRequire(import.meta.url)(path.join(process.env.NODE_PATH, 'typescript'));
const root = path.resolve(process.argv[2]);
const app = process.argv[3] === '--app';
const files = new Set(listFiles(root, /\.tsx?$/));
const program = ts.createProgram(
  [...files].map((file) => path.join(root, file)),
  {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    jsx: ts.JsxEmit.Preserve,
    strictNullChecks: true,
    experimentalDecorators: true,
    skipLibCheck: true,
    types: [],
  },
);
const checker = program.getTypeChecker();
const fileOf = (node) => path.relative(root, node.getSourceFile().fileName);
// The signature of an intrinsic JSX element is made up by the checker, and has no file.
const inProject = (node) => Boolean(node.getSourceFile()) && files.has(fileOf(node));
const position = (node) => node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());

function unwrap(node) {
  while (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node)) node = node.expression;
  return node;
}

function symbolOf(node) {
  const symbol = checker.getSymbolAtLocation(node);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function kindOf(decl) {
  if (ts.isClassLike(decl)) return 'class';
  if (ts.isConstructorDeclaration(decl)) return 'constructor';
  if (ts.isFunctionDeclaration(decl) || ts.isFunctionExpression(decl)) return 'function';
  if (ts.isMethodSignature(decl)) return 'abstract';
  if (ts.isMethodDeclaration(decl))
    return ts.getCombinedModifierFlags(decl) & ts.ModifierFlags.Abstract ? 'abstract' : 'method';
  const value = decl.initializer && unwrap(decl.initializer);
  if (value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value))) {
    if (ts.isPropertyDeclaration(decl) || ts.isPropertyAssignment(decl)) return 'method';
    if (ts.isVariableDeclaration(decl) && !ts.findAncestor(decl, ts.isFunctionLike)) return 'function';
  }
  return ts.isInterfaceDeclaration(decl) || ts.isTypeAliasDeclaration(decl) ? 'type' : 'variable';
}

function defOf(decl) {
  if ((ts.isArrowFunction(decl) || ts.isFunctionExpression(decl)) && decl.parent.initializer === decl)
    decl = decl.parent;
  const name = ts.getNameOfDeclaration(decl);
  const text = ts.isConstructorDeclaration(decl) ? 'constructor' : (name?.text ?? 'default');
  return [fileOf(decl), position(name ?? decl).line + 1, text, kindOf(decl)];
}

function shapeOf(call, callee) {
  if (ts.isNewExpression(call) || callee.kind === ts.SyntaxKind.SuperKeyword) return 'new';
  if (!ts.isPropertyAccessExpression(callee)) return 'bare';
  const receiver = unwrap(callee.expression);
  if (receiver.kind === ts.SyntaxKind.ThisKeyword || receiver.kind === ts.SyntaxKind.SuperKeyword) return 'self';
  if (ts.isPropertyAccessExpression(receiver)) return 'field';
  if (!ts.isIdentifier(receiver)) return 'chain';
  return symbolOf(receiver)?.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.ValueModule) ? 'static' : 'var';
}

/** Where a callee's value plainly comes from: the property it was destructured from, or its receiver's object literal. */
function originsOf(callee, decls) {
  const property = (node, name) => checker.getTypeAtLocation(node).getProperty(name.text)?.declarations ?? [];
  const literal = ts.isPropertyAccessExpression(callee) && symbolOf(callee.expression)?.valueDeclaration?.initializer;
  return [
    ...decls.filter(ts.isBindingElement).flatMap((decl) => property(decl.parent, decl.propertyName ?? decl.name)),
    ...(literal && ts.isObjectLiteralExpression(literal) ? property(literal, callee.name) : []),
  ]
    .filter(inProject)
    .map(defOf);
}

/** The declarations that `decl` is another name for. */
function aliasedBy(decl, depth = 0) {
  let value =
    ((ts.isPropertyAssignment(decl) || ts.isVariableDeclaration(decl)) && decl.initializer) ||
    (ts.isExportAssignment(decl) && decl.expression);
  while (
    value &&
    (ts.isAsExpression(value) || (ts.isCallExpression(value) && value.expression.getText() === 'Object.assign'))
  ) {
    value = value.arguments?.[0] ?? value.expression;
  }
  let symbol = ts.isShorthandPropertyAssignment(decl)
    ? checker.getShorthandAssignmentValueSymbol(decl)
    : value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value)) && symbolOf(value);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return symbol && depth < 5
    ? (symbol.declarations ?? []).filter(inProject).flatMap((next) => [next, ...aliasedBy(next, depth + 1)])
    : [];
}

function resolve(call, callee, name) {
  const decls = symbolOf(name)?.declarations ?? [];
  if (!decls.length) return { verdict: 'undecided' };
  const own = decls.filter(inProject).map(defOf);
  // `f.call(...)`, `f.apply(...)` and `f.bind(...)`: an edge to f is useful, though the callee is a builtin.
  if (!own.length && ts.isPropertyAccessExpression(callee) && /^(call|apply|bind)$/.test(name.text)) {
    const inner = unwrap(callee.expression);
    const bound = (symbolOf(inner.name ?? inner)?.declarations ?? []).filter(inProject).map(defOf);
    if (bound.length) return { verdict: 'optional', defs: bound };
  }
  if (!own.length) return { verdict: 'external' };
  const signature = checker.getResolvedSignature(call)?.declaration;
  const named =
    signature && inProject(signature) && (signature.body || signature.name || ts.isConstructorDeclaration(signature));
  const defs = [...own, ...originsOf(callee, decls), ...(named ? [defOf(signature)] : [])];
  if (app)
    defs.push(
      ...decls
        .filter(inProject)
        .flatMap((decl) => aliasedBy(decl))
        .map(defOf),
    );
  if (named && ts.isConstructorDeclaration(signature)) defs.push(...signature.symbol.declarations.map(defOf));
  if (!own.some((def) => def[3] !== 'variable' && def[3] !== 'type')) return { verdict: 'value', defs };
  const ordinary =
    own.length === decls.length &&
    (ts.isCallExpression(call) || ts.isNewExpression(call) || (app && ts.isJsxOpeningLikeElement(call))) &&
    callee.kind !== ts.SyntaxKind.SuperKeyword;
  return { verdict: ordinary ? 'project' : 'optional', defs };
}

function visit(node) {
  const target =
    ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node)
      ? node.expression
      : ts.isTaggedTemplateExpression(node)
        ? node.tag
        : ts.isJsxOpeningLikeElement(node)
          ? node.tagName
          : undefined;
  const callee = target && unwrap(target);
  if (callee && !(ts.isDecorator(node) && ts.isCallExpression(callee))) {
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    const named = ts.isMemberName(name) || name.kind === ts.SyntaxKind.SuperKeyword;
    const at = position(name);
    const start = position(node);
    emit({
      file: fileOf(node),
      line: at.line + 1,
      col: at.character,
      startLine: start.line + 1,
      startCol: start.character,
      name: named ? name.getText() : '',
      shape: shapeOf(node, callee),
      ...(named ? resolve(node, callee, name) : { verdict: 'undecided' }),
    });
  }
  ts.forEachChild(node, visit);
}

program.getSourceFiles().filter(inProject).forEach(visit);
