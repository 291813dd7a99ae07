// Call sites of a C# tree, resolved by Roslyn, with the files taken as one assembly. `csharp` builds and runs this.
//   sites FRAMEWORK ROOT [PREPROCESSOR SYMBOL...]
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Latest, preprocessorSymbols: args.Skip(2));
var trees = Directory.EnumerateFiles(args[1], "*.cs", SearchOption.AllDirectories).Order(StringComparer.Ordinal)
    .Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(file), options, Path.GetRelativePath(args[1], file))).ToList();
// What the SDK writes for a project with implicit usings, and for its `Using` items.
var projects = string.Concat(Directory.EnumerateFiles(args[1], "*.*proj", SearchOption.AllDirectories)
    .Concat(Directory.EnumerateFiles(args[1], "*.props", SearchOption.AllDirectories)).Select(File.ReadAllText));
string[] implied = projects.Contains("<ImplicitUsings>enable")
    ? ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading", "System.Threading.Tasks"] : [];
var usings = implied.Concat(Regex.Matches(projects, "<Using Include=\"([^\"]+)\" */>").Select(item => item.Groups[1].Value));
var generated = CSharpSyntaxTree.ParseText(string.Concat(usings.Select(name => $"global using {name};")), options);
var compilation = CSharpCompilation.Create("tree", [.. trees, generated],
    Directory.EnumerateFiles(args[0], "*.dll").Select(file => MetadataReference.CreateFromFile(file)),
    new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
using var output = new StreamWriter(Console.OpenStandardOutput());
var brokenLines = 0;

foreach (var tree in trees)
{
    var model = compilation.GetSemanticModel(tree);
    // On a line with a compile error the choice of overload can't be trusted.
    var broken = model.GetDiagnostics().Where(problem => problem.Severity == DiagnosticSeverity.Error)
        .Select(problem => problem.Location.GetLineSpan().StartLinePosition.Line).ToHashSet();
    brokenLines += broken.Count;

    foreach (var node in tree.GetRoot().DescendantNodes())
    {
        switch (node)
        {
            case InvocationExpressionSyntax call: Invocation(call); break;
            case ObjectCreationExpressionSyntax creation: Construction(creation, NameOf(creation.Type), "project"); break;
            case ImplicitObjectCreationExpressionSyntax creation: Construction(creation, creation.NewKeyword, "project"); break;
            case ConstructorInitializerSyntax chained: Construction(chained, chained.ThisOrBaseKeyword, "optional"); break;
            case AttributeSyntax attribute: Construction(attribute, NameOf(attribute.Name), "optional"); break;
            // A method passed as a value.
            case SimpleNameSyntax name when !IsCallee(name) && name.FirstAncestorOrSelf<AttributeSyntax>() == null
                && model.GetSymbolInfo(name).Symbol is IMethodSymbol method:
                Site(name, name.Identifier, "bare", "optional", Defs(method)); break;
        }
    }

    void Invocation(InvocationExpressionSyntax call)
    {
        var (name, shape) = (NameOf(call.Expression), Shape(call.Expression));
        if (model.GetTypeInfo(call.Expression).Type is IFunctionPointerTypeSymbol) Site(call, name, shape, "value", Defs(model.GetSymbolInfo(call.Expression).Symbol));
        else if (model.GetSymbolInfo(call).Symbol is not IMethodSymbol method || IsBackported(call, method)) Site(call, name, shape, "undecided", []);
        else if (method.MethodKind is MethodKind.DelegateInvoke)
        {
            var holder = name.Text == "Invoke" && call.Expression is MemberAccessExpressionSyntax access ? access.Expression : call.Expression;
            var value = model.GetSymbolInfo(holder).Symbol;
            Site(call, name, shape, holder is InvocationExpressionSyntax ? "undecided" : "value", [.. Defs(value), .. Defs(method.ContainingType)]);
        }
        else Site(call, name, shape, "project", Defs(method));
    }

    // The tree's own extension method with the very signature of a framework method is there for an older framework.
    bool IsBackported(InvocationExpressionSyntax call, IMethodSymbol method) =>
        !Defs(method).Any() && method.ReceiverType != null
        && model.LookupSymbols(call.SpanStart, method.ReceiverType, method.Name, includeReducedExtensionMethods: true).OfType<IMethodSymbol>()
            .Any(other => other.ReducedFrom != null && Defs(other).Any()
                && other.Parameters.Select(p => p.Type).SequenceEqual(method.Parameters.Select(p => p.Type), SymbolEqualityComparer.Default));

    void Construction(SyntaxNode call, SyntaxToken name, string verdict)
    {
        if (model.GetSymbolInfo(call).Symbol is IMethodSymbol constructor) Site(call, name, "new", verdict, [.. Defs(constructor), .. Defs(constructor.ContainingType)]);
        else if (model.GetTypeInfo(call).Type is { TypeKind: TypeKind.Delegate } type) Site(call, name, "new", "optional", Defs(type));
        else Site(call, name, "new", "undecided", []);
    }

    string Shape(ExpressionSyntax callee)
    {
        var receiver = callee is MemberBindingExpressionSyntax ? callee.FirstAncestorOrSelf<ConditionalAccessExpressionSyntax>()?.Expression
            : (callee as MemberAccessExpressionSyntax)?.Expression;
        if (receiver == null) return "bare";
        if (receiver is InstanceExpressionSyntax) return "self";
        if (model.GetSymbolInfo(receiver).Symbol is ITypeSymbol) return "static";
        return receiver is IdentifierNameSyntax ? "var" : receiver is MemberAccessExpressionSyntax ? "field" : "chain";
    }

    void Site(SyntaxNode call, SyntaxToken name, string shape, string verdict, IEnumerable<object[]> targets)
    {
        var at = (name == default ? call.GetLocation() : name.GetLocation()).GetLineSpan().StartLinePosition;
        var start = call.GetLocation().GetLineSpan().StartLinePosition;
        var defs = targets.ToList();
        if (name == default || broken.Contains(at.Line)) (verdict, defs) = ("undecided", []);
        else if (verdict != "undecided" && defs.Count == 0) verdict = "external";
        output.WriteLine(JsonSerializer.Serialize(new
        {
            file = tree.FilePath, line = at.Line + 1, col = at.Character, startLine = start.Line + 1, startCol = start.Character,
            name = name.ValueText ?? "", shape, verdict, defs,
        }));
    }
}
Console.Error.WriteLine($"{brokenLines} lines have compile errors");

static SyntaxToken NameOf(SyntaxNode node) => node switch
{
    SimpleNameSyntax simple => simple.Identifier,
    MemberAccessExpressionSyntax access => access.Name.Identifier,
    MemberBindingExpressionSyntax binding => binding.Name.Identifier,
    QualifiedNameSyntax qualified => qualified.Right.Identifier,
    AliasQualifiedNameSyntax qualified => qualified.Name.Identifier,
    PredefinedTypeSyntax predefined => predefined.Keyword,
    _ => default,
};

static bool IsCallee(SimpleNameSyntax name)
{
    var whole = name.Parent is MemberAccessExpressionSyntax or MemberBindingExpressionSyntax && NameOf(name.Parent) == name.Identifier ? name.Parent : name;
    return whole.Parent is InvocationExpressionSyntax;
}

static IEnumerable<object[]> Defs(ISymbol symbol)
{
    if (symbol is IMethodSymbol method) symbol = method.ReducedFrom ?? method;
    if (symbol == null || symbol.IsImplicitlyDeclared) return [];
    symbol = symbol.OriginalDefinition;
    var (name, kind) = symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.Constructor } => (symbol.ContainingType.Name, "constructor"),
        IMethodSymbol { MethodKind: MethodKind.LocalFunction } => (symbol.Name, "function"),
        IMethodSymbol => (symbol.Name, symbol.IsAbstract ? "abstract" : "method"),
        ITypeSymbol => (symbol.Name, "class"),
        _ => (symbol.Name, "variable"),
    };
    return symbol.Locations.Concat((symbol as IMethodSymbol)?.PartialImplementationPart?.Locations ?? []).Where(place => place.IsInSource)
        .Select(place => new object[] { place.SourceTree.FilePath, place.GetLineSpan().StartLinePosition.Line + 1, name, kind });
}
