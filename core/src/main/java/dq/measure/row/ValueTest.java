package dq.measure.row;

import dq.engine.Dialect;
import dq.engine.PairFunction;
import dq.value.Decimals;
import dq.value.JsonValue;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The tests of a schema measure that SQL cannot make exactly, or not in the same way on both engines. A test gives "1"
 * if the value passes, and null otherwise.
 */
enum ValueTest implements PairFunction {
    ARRAY,
    OBJECT,
    MIN_ITEMS,
    MAX_ITEMS,
    UNIQUE_ITEMS,
    HAS_FIELD,
    MULTIPLE_OF;

    /** Returns SQL for whether the value passes. */
    String sql(Dialect dialect, String text, String argument) {
        return dialect.apply(this, text, dialect.literal(argument)) + " IS NOT NULL";
    }

    @Override
    public @Nullable String apply(@Nullable String text, @Nullable String argument) {
        return text != null && argument != null && passes(text, argument) ? "1" : null;
    }

    private boolean passes(String text, String argument) {
        return switch (this) {
            case ARRAY -> parse(text) instanceof JsonValue.Elements;
            case OBJECT -> parse(text) instanceof JsonValue.Members;
            case MIN_ITEMS ->
                items(text)
                        .filter(items -> items.size() >= Integer.parseInt(argument))
                        .isPresent();
            case MAX_ITEMS ->
                items(text)
                        .filter(items -> items.size() <= Integer.parseInt(argument))
                        .isPresent();
            case UNIQUE_ITEMS ->
                items(text)
                        .filter(items ->
                                items.stream().map(JsonValue::text).distinct().count() == items.size())
                        .isPresent();
            case HAS_FIELD ->
                parse(text) instanceof JsonValue.Members object
                        && object.members().entrySet().stream()
                                .anyMatch(field -> field.getKey().equalsIgnoreCase(argument)
                                        && !field.getValue().isNull());
            case MULTIPLE_OF ->
                Decimals.parse(text)
                        .filter(number ->
                                number.remainder(new BigDecimal(argument)).signum() == 0)
                        .isPresent();
        };
    }

    private static @Nullable JsonValue parse(String text) {
        return JsonValue.parse(text).orElse(null);
    }

    /** Returns an array's elements or an object's values. */
    private static Optional<Collection<JsonValue>> items(String text) {
        JsonValue value = parse(text);
        return value instanceof JsonValue.Members object
                ? Optional.of(object.members().values())
                : value instanceof JsonValue.Elements array ? Optional.of(array.elements()) : Optional.empty();
    }
}
