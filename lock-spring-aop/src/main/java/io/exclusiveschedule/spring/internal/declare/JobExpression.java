package io.exclusiveschedule.spring.internal.declare;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.context.expression.MethodBasedEvaluationContext;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.convert.ConversionService;
import org.springframework.core.convert.support.DefaultConversionService;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.ParserContext;
import org.springframework.expression.common.CompositeStringExpression;
import org.springframework.expression.common.LiteralExpression;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.util.ClassUtils;

/** A name or condition in SpEL. It is parsed once, from the annotation; arguments are only ever values in it. */
final class JobExpression {

    private static final SpelExpressionParser PARSER = new SpelExpressionParser();
    private static final ParameterNameDiscoverer PARAMETERS = new DefaultParameterNameDiscoverer();
    private static final ConversionService CONVERSIONS = conversions();
    private static final Pattern VARIABLE = Pattern.compile("#\\p{javaJavaIdentifierPart}+");

    /** Stands in where an expression is worked out with no call at hand. */
    static final Method NO_PARAMETERS = ClassUtils.getMethod(Runnable.class, "run");

    private final String source;
    private final List<Expression> parts;
    private final Method method;
    private final BeanFactory beans;

    private JobExpression(String source, Expression parsed, Method method, BeanFactory beans) {
        this.source = source;
        this.parts = partsOf(parsed);
        this.method = method;
        this.beans = beans;
        for (Expression part : parts) {
            if (part instanceof SpelExpression spel) {
                checkReferences(spel.getAST(), true);
            }
        }
    }

    static JobExpression template(String text, Method method, BeanFactory beans) {
        return new JobExpression(text, parse(text, ParserContext.TEMPLATE_EXPRESSION), method, beans);
    }

    /** Takes the expression bare, as {@code @Cacheable} does, or in {@code #{...}}, as {@code @Value} does. */
    static JobExpression condition(String text, Method method, BeanFactory beans) {
        JobExpression condition = new JobExpression(text, parse(bare(text), null), method, beans);
        if (!condition.canBeTrueOrFalse()) {
            throw new IllegalArgumentException("A condition must come out as true or false. Write one of those, or a"
                    + " comparison such as #count > 0");
        }
        return condition;
    }

    /** An expression over beans alone, written as a condition is. */
    static JobExpression value(String text, BeanFactory beans) {
        return new JobExpression(text, parse(bare(text), null), NO_PARAMETERS, beans);
    }

    @Nullable
    Object value() {
        return parts.get(0).getValue(context(new Object[0]));
    }

    /** The first bean on which the expression calls a method that is declared to return this type. */
    Optional<String> beanThatReturns(Class<?> type) {
        return beansThatReturn(type, ((SpelExpression) parts.get(0)).getAST()).findFirst();
    }

    private Stream<String> beansThatReturn(Class<?> type, SpelNode node) {
        if (node instanceof CompoundExpression
                && node.getChild(0) instanceof BeanReference bean
                && node.getChild(1) instanceof MethodReference call) {
            String name = nameOf(bean);
            if (Stream.of(beans.getBean(name).getClass().getMethods())
                    .anyMatch(called ->
                            called.getName().equals(call.getName()) && type.isAssignableFrom(called.getReturnType()))) {
                return Stream.of(name);
            }
        }
        return IntStream.range(0, node.getChildCount())
                .mapToObj(node::getChild)
                .flatMap(child -> beansThatReturn(type, child));
    }

    private static String nameOf(SpelNode bean) {
        return bean.toStringAST().replaceAll("^@|'", "");
    }

    private static String bare(String text) {
        return (text.startsWith("#{") && text.endsWith("}")) ? text.substring(2, text.length() - 1) : text;
    }

    /** Refuses a name that mentions a parameter as {@code @Cacheable} would, where it is only text. */
    static void checkNoBareParameter(String name, Method method) {
        Expression parsed = parse(name, ParserContext.TEMPLATE_EXPRESSION);
        partsOf(parsed).stream()
                .filter(LiteralExpression.class::isInstance)
                .flatMap(text -> VARIABLE.matcher(text.getExpressionString()).results())
                .map(MatchResult::group)
                .filter(variable -> variables(method).containsKey(variable))
                .findFirst()
                .ifPresent(variable -> {
                    throw new IllegalArgumentException(variable + " is only text there, so all callers would share one"
                            + " lock. Write #{" + variable + "}");
                });
    }

    private static List<Expression> partsOf(Expression parsed) {
        return parsed instanceof CompositeStringExpression composite
                ? List.of(composite.getExpressions())
                : List.of(parsed);
    }

    private static Expression parse(String text, @Nullable ParserContext context) {
        try {
            return context == null ? PARSER.parseExpression(text) : PARSER.parseExpression(text, context);
        } catch (ExpressionException | IllegalStateException e) {
            throw new IllegalArgumentException("Correct the SpEL: " + e.getMessage(), e);
        }
    }

    /**
     * The text that stands for a value in a lock's name: ISO for {@code java.time}, and the same in every locale.
     *
     * @throws IllegalArgumentException if the value has no text that every node would agree on
     */
    static String textOf(Object value) {
        try {
            return requireNonNull(CONVERSIONS.convert(value, String.class));
        } catch (ConversionException e) {
            throw new IllegalArgumentException(
                    "A " + value.getClass().getName() + " has no text that is sure to be the same on every node."
                            + " Use a text, number or date of it, such as its id",
                    e);
        }
    }

    private static ConversionService conversions() {
        DefaultConversionService conversions = new DefaultConversionService();
        conversions.addConverter(TemporalAccessor.class, String.class, Object::toString);
        conversions.addConverter(TemporalAmount.class, String.class, Object::toString);
        return conversions;
    }

    String text(@Nullable Object[] arguments) {
        EvaluationContext context = context(arguments);
        return parts.stream()
                .map(part -> textOf(value(part, context, Object.class)))
                .collect(Collectors.joining());
    }

    boolean isTrue(@Nullable Object[] arguments) {
        return value(parts.get(0), context(arguments), Boolean.class);
    }

    // SpEL would turn null into nothing, and callers with different arguments would share a lock.
    private static <T> T value(Expression part, EvaluationContext context, Class<T> type) {
        T value = part.getValue(context, type);
        if (value == null) {
            throw new IllegalArgumentException(
                    part.getExpressionString() + " is null: pass a value, or give a default with ?:");
        }
        return value;
    }

    /** As far as can be told without a call: of a constant, and of a bare parameter. */
    private boolean canBeTrueOrFalse() {
        SpelExpression condition = (SpelExpression) parts.get(0);
        Class<?> parameter = variables(method).get(condition.toStringAST());
        if (parameter != null) {
            return !(ClassUtils.isPrimitiveOrWrapper(parameter) || Number.class.isAssignableFrom(parameter))
                    || CONVERSIONS.canConvert(parameter, Boolean.class);
        }
        try {
            return !isConstant(condition.getAST()) || condition.getValue(Boolean.class) != null;
        } catch (ExpressionException notBoolean) {
            return false;
        } catch (ArithmeticException noFaultOfItsType) {
            return true;
        }
    }

    private static boolean isConstant(SpelNode node) {
        return (node instanceof Literal || node instanceof Operator)
                && IntStream.range(0, node.getChildCount())
                        .mapToObj(node::getChild)
                        .allMatch(JobExpression::isConstant);
    }

    private EvaluationContext context(@Nullable Object[] arguments) {
        MethodBasedEvaluationContext context = new MethodBasedEvaluationContext(null, method, arguments, PARAMETERS);
        context.setBeanResolver(new BeanFactoryResolver(beans));
        return context;
    }

    // A misspelt variable is null in SpEL, and would otherwise show only when the job is first called.
    private void checkReferences(SpelNode node, boolean first) {
        String text = node.toStringAST();
        if (node instanceof VariableReference && method.equals(NO_PARAMETERS)) {
            throw new IllegalArgumentException(text + " has no value here, since this is worked out before any call."
                    + " Use @beans; to leave a key out, leave it out of forEach");
        }
        if (node instanceof VariableReference && !variables(method).containsKey(text)) {
            throw new IllegalArgumentException(text + " is not a parameter. Use one of "
                    + variables(method).keySet() + "; names need the compiler's -parameters option");
        }
        if (node instanceof BeanReference && !beans.containsBean(nameOf(node))) {
            throw new IllegalArgumentException("There is no bean " + text + ": correct its name");
        }
        if (first && (node instanceof PropertyOrFieldReference || node instanceof MethodReference)) {
            throw new IllegalArgumentException(
                    text + " belongs to nothing. Write #parameter, @bean.method(), 'text', true or false");
        }
        if (node instanceof Selection || node instanceof Projection || node instanceof InlineMap) {
            return;
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            checkReferences(node.getChild(i), i == 0 || !(node instanceof CompoundExpression));
        }
    }

    /** Each way of writing a parameter, with its type. */
    private static Map<String, Class<?>> variables(Method method) {
        Map<String, Class<?>> variables = new LinkedHashMap<>();
        @Nullable String[] names = PARAMETERS.getParameterNames(method);
        Class<?>[] types = method.getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            if (names != null && i < names.length) {
                variables.put("#" + names[i], types[i]);
            }
            variables.put("#p" + i, types[i]);
            variables.put("#a" + i, types[i]);
        }
        return variables;
    }

    @Override
    public String toString() {
        return source;
    }
}
