package dq.sql.function;

import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps the SQL of nested calls from growing exponentially. A translation may repeat an operand several times, so a
 * long operand is computed once and given a name, by means of a lambda over a list of one element.
 */
public final class CommonSubexpressions {
    private static final int LONG = 600;

    private CommonSubexpressions() {}

    public static TypedExpr once(List<TypedExpr> operands, Function<List<TypedExpr>, TypedExpr> function) {
        TypedExpr plain = function.apply(operands);
        if (operands.stream().noneMatch(operand -> isRepeated(operand.sql(), plain.sql())) || plain.json() != null) {
            return plain;
        }
        List<String> bound = new ArrayList<>();
        List<TypedExpr> named = new ArrayList<>();
        for (TypedExpr operand : operands) {
            if (operand.constant() != null || operand.json() != null) {
                named.add(operand);
            } else {
                named.add(new TypedExpr("shared.p" + bound.size(), operand.type(), null));
                bound.add("p" + bound.size() + ": " + operand.sql());
            }
        }
        return bound.isEmpty()
                ? plain
                : TypedExpr.raw(
                        plain.type(),
                        "list_transform([{%s}], lambda shared: %s)[1]"
                                .formatted(
                                        String.join(", ", bound),
                                        function.apply(named).sql()));
    }

    private static boolean isRepeated(String operand, String whole) {
        return operand.length() > LONG && whole.indexOf(operand) != whole.lastIndexOf(operand);
    }
}
