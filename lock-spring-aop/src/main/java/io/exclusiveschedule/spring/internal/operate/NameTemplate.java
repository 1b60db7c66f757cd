package io.exclusiveschedule.spring.internal.operate;

import org.springframework.expression.Expression;
import org.springframework.expression.ParserContext;
import org.springframework.expression.common.CompositeStringExpression;
import org.springframework.expression.common.LiteralExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** What the fixed parts of a dynamic name, such as {@code report-#{#tenant}}, say about the names that it can give. */
final class NameTemplate {
    private NameTemplate() {}

    static boolean canGive(String template, String name) {
        Expression parsed = new SpelExpressionParser().parseExpression(template, ParserContext.TEMPLATE_EXPRESSION);
        Expression[] parts =
                parsed instanceof CompositeStringExpression composite ? composite.getExpressions() : new Expression[0];
        int from = 0;
        for (int i = 0; i < parts.length; i++) {
            if (parts[i] instanceof LiteralExpression literal) {
                String text = literal.getExpressionString();
                int at = i == 0 ? 0 : i == parts.length - 1 ? name.length() - text.length() : name.indexOf(text, from);
                if (at < from || !name.startsWith(text, at)) {
                    return false;
                }
                from = at + text.length();
            }
        }
        return true;
    }
}
