import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.common.CLIConfigurationKeys;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.lexer.KtTokens;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.BindingContext;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.resolve.source.PsiSourceElement;
import org.jetbrains.kotlin.types.*;
import org.jetbrains.kotlin.types.error.ErrorUtils;

/**
 * Call sites of a Kotlin tree, resolved by the compiler's front end, which also reads the tree's Java.
 * A missing dependency leaves its calls undecided, and with them any call whose receiver has one of its types,
 * or whose argument has while the name is overloaded.
 * <pre>java -cp kotlin-compiler.jar KotlinSites.java ROOT [JAR...]</pre>
 */
public class KotlinSites {
    static Path root;
    static BindingContext context;
    static final Map<PsiFile, String> texts = new HashMap<>();
    static final Map<String, List<KtNamedDeclaration>> expected = new HashMap<>();
    /** How many functions and constructors of each name the tree declares. */
    static final Map<String, Integer> namesakes = new HashMap<>();

    public static void main(String[] args) throws Exception {
        root = Path.of(args[0]).toRealPath();
        var config = new CompilerConfiguration();
        config.put(CLIConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        config.put(CommonConfigurationKeys.MODULE_NAME, "tree");
        config.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        ContentRootsKt.addKotlinSourceRoot(config, root.toString());
        JvmContentRootsKt.addJavaSourceRoot(config, root.toFile());
        for (int i = 1; i < args.length; i++) JvmContentRootsKt.addJvmClasspathRoot(config, new File(args[i]));
        var environment = KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), config, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var files = environment.getSourceFiles();
        context = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(environment.getProject(), files,
            new NoScopeRecordCliBindingTrace(), config, environment::createPackagePartProvider).getBindingContext();
        for (var file : files) {
            for (var function : PsiTreeUtil.findChildrenOfType(file, KtFunction.class)) namesakes.merge(String.valueOf(function.getName()), 1, Integer::sum);
            for (var declaration : PsiTreeUtil.findChildrenOfType(file, KtNamedDeclaration.class)) {
                var holder = PsiTreeUtil.getParentOfType(declaration, KtClassOrObject.class);
                if (declaration.hasModifier(KtTokens.EXPECT_KEYWORD) || holder != null && holder.hasModifier(KtTokens.EXPECT_KEYWORD)) {
                    expected.computeIfAbsent(String.valueOf(declaration.getName()), name -> new ArrayList<>()).add(declaration);
                }
            }
        }
        for (var file : files) {
            for (var call : PsiTreeUtil.findChildrenOfType(file, KtCallElement.class)) {
                var callee = call.getCalleeExpression();
                if (callee instanceof KtConstructorCalleeExpression type) callee = type.getConstructorReferenceExpression();
                if (callee != null && callee.getTextLength() > 0) site(call, callee, call instanceof KtCallExpression ? "project" : "optional");
            }
            for (var call : PsiTreeUtil.findChildrenOfType(file, KtBinaryExpression.class)) {
                if (call.getOperationReference().getOperationSignTokenType() == null) site(call, call.getOperationReference(), "optional");
            }
            for (var reference : PsiTreeUtil.findChildrenOfType(file, KtCallableReferenceExpression.class)) {
                site(reference.getCallableReference(), reference.getCallableReference(), "optional");
            }
        }
        System.out.flush();
        System.exit(0);
    }

    static String file(PsiElement element) { return root.relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())).toString(); }
    static String text(PsiElement element) { return texts.computeIfAbsent(element.getContainingFile(), PsiElement::getText); }
    static long line(PsiElement element, int offset) { return text(element).chars().limit(offset).filter(c -> c == '\n').count() + 1; }
    static int column(PsiElement element, int offset) { return offset - text(element).lastIndexOf('\n', offset - 1) - 1; }
    static boolean unknown(KotlinType type) { return type == null || ErrorUtils.INSTANCE.containsErrorType(type); }

    /** Adds where a descriptor is written; for an inherited member, where the members it stands for are. */
    static void declare(DeclarationDescriptor descriptor, Set<String> defs) {
        descriptor = descriptor.getOriginal();
        if (descriptor instanceof org.jetbrains.kotlin.resolve.ImportedFromObjectCallableDescriptor<?> imported) {
            declare(imported.getCallableFromObject(), defs);
        } else if (descriptor instanceof org.jetbrains.kotlin.descriptors.synthetic.SyntheticMemberDescriptor<?> synthetic) {
            declare(synthetic.getBaseDescriptorForSynthetic(), defs);
        } else if (descriptor instanceof CallableMemberDescriptor member
            && (member.getKind() == CallableMemberDescriptor.Kind.FAKE_OVERRIDE || member.getKind() == CallableMemberDescriptor.Kind.DELEGATION)) {
            for (var inherited : member.getOverriddenDescriptors()) declare(inherited, defs);
        } else if (descriptor instanceof DeclarationDescriptorWithSource sourced && sourced.getSource() instanceof PsiSourceElement source
            && source.getPsi() instanceof PsiNamedElement psi && psi.getName() != null && !file(psi).startsWith("..")) {
            String kind = descriptor instanceof ConstructorDescriptor ? "constructor" : descriptor instanceof ClassifierDescriptor ? "class"
                : !(descriptor instanceof FunctionDescriptor function) ? "variable" : function.getModality() == Modality.ABSTRACT ? "abstract" : "method";
            defs.add(String.format("[\"%s\",%d,\"%s\",\"%s\"]", file(psi), line(psi, psi.getTextOffset()), psi.getName(), kind));
            if (psi instanceof KtSecondaryConstructor) defs.add(String.format("[\"%s\",%d,\"constructor\",\"%s\"]", file(psi), line(psi, psi.getTextOffset()), kind));
        }
        // Common code means the `expect`, though one compilation of all source sets binds it to the `actual`.
        if (descriptor instanceof MemberDescriptor member && (member.isActual()
            || member.getContainingDeclaration() instanceof MemberDescriptor holder && holder.isActual())) {
            for (var psi : expected.getOrDefault(member.getName().asString(), List.of())) {
                defs.add(String.format("[\"%s\",%d,\"%s\",\"method\"]", file(psi), line(psi, psi.getTextOffset()), psi.getName()));
            }
        }
        if (descriptor instanceof ConstructorDescriptor constructor) {
            declare(constructor.getContainingDeclaration(), defs);
            declare(constructor.getConstructedClass(), defs);
        }
    }

    /** Whether the choice of target stands, whatever the missing types turn out to be. */
    static boolean certain(ResolvedCall<?> resolved, String name) {
        if (resolved == null || !resolved.getStatus().isSuccess() || ErrorUtils.isError(resolved.getResultingDescriptor())) return false;
        var extended = resolved.getExtensionReceiver();
        var declared = resolved.getResultingDescriptor().getOriginal().getExtensionReceiverParameter();
        if (extended != null && (unknown(extended.getType()) || declared == null || unknown(declared.getType()))) return false;
        return namesakes.getOrDefault(name, 0) < 2 || resolved.getCall().getValueArguments().stream().map(ValueArgument::getArgumentExpression)
            .allMatch(argument -> argument instanceof KtLambdaExpression || (argument != null && !unknown(context.getType(argument))))
            && resolved.getResultingDescriptor().getValueParameters().stream().noneMatch(parameter -> unknown(parameter.getType()));
    }

    static String shape(KtExpression receiver) {
        if (receiver == null) return "bare";
        if (receiver instanceof KtInstanceExpressionWithLabel) return "self";
        if (context.get(BindingContext.QUALIFIER, receiver) != null) return "static";
        if (receiver instanceof KtNameReferenceExpression) return "var";
        return receiver instanceof KtQualifiedExpression inner && inner.getSelectorExpression() instanceof KtNameReferenceExpression ? "field" : "chain";
    }

    static void site(KtElement call, KtExpression callee, String verdict) {
        var qualified = call.getParent() instanceof KtQualifiedExpression outer && outer.getSelectorExpression() == call ? outer : null;
        String name = callee.getText().matches("`?\\w+`?") ? callee.getText().replace("`", "") : "";
        String shape = shape(qualified == null ? null : qualified.getReceiverExpression());
        var resolved = CallUtilKt.getResolvedCall(call, context);
        var defs = new LinkedHashSet<String>();
        if (name.isEmpty() || !certain(resolved, name)) {
            verdict = "undecided";
        } else {
            var target = resolved.getResultingDescriptor();
            declare(target, defs);
            if (resolved instanceof VariableAsFunctionResolvedCall invoked) {
                declare(invoked.getVariableCall().getResultingDescriptor(), defs);
                verdict = "value";
            } else if (target instanceof ConstructorDescriptor) {
                shape = "new";
            } else if (target instanceof CallableMemberDescriptor member && member.getKind() == CallableMemberDescriptor.Kind.SYNTHESIZED) {
                verdict = "optional"; // copy, values, valueOf and the constructor of a `fun interface`
            }
            if (defs.isEmpty()) verdict = "external";
        }
        int at = callee.getTextRange().getStartOffset(), start = (qualified == null ? call : qualified).getTextRange().getStartOffset();
        System.out.printf("{\"file\":\"%s\",\"line\":%d,\"col\":%d,\"startLine\":%d,\"startCol\":%d,\"name\":\"%s\",\"shape\":\"%s\",\"verdict\":\"%s\",\"defs\":%s}%n",
            file(call), line(call, at), column(call, at), line(call, start), column(call, start), name, shape, verdict, defs);
    }
}
