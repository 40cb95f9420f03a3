package dq.value;

import com.fasterxml.jackson.core.JsonToken;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes JSON objects and arrays apart, so that a cause can name a field such as {@code customer.city}. */
public final class Leaves {
    /** The two values of a field, which differ. */
    public record Difference(
            @Nullable String source, @Nullable String target) {}

    private Leaves() {}

    private static Optional<JsonValue> nested(@Nullable String text) {
        return text != null && (text.startsWith("{") || text.startsWith("["))
                ? JsonValue.parse(text)
                : Optional.empty();
    }

    /** Returns an object's fields that are neither objects nor arrays, by paths such as ".city". Other values have none. */
    public static Map<String, String> of(@Nullable String text) {
        Map<String, String> leaves = new LinkedHashMap<>();
        nested(text).ifPresent(value -> collect("", value, leaves));
        return leaves;
    }

    private static void collect(String path, JsonValue value, Map<String, String> leaves) {
        if (value instanceof JsonValue.Members object) {
            object.members().forEach((name, member) -> collect(path + "." + name, member, leaves));
        } else if (value instanceof JsonValue.Scalar scalar && scalar.text() != null) {
            leaves.put(path, scalar.text());
        }
    }

    /**
     * Returns the first difference at each path. All elements of an array have the step "[*]". If the values cannot be
     * taken apart, their one difference has the path "".
     */
    public static Map<String, Difference> differences(@Nullable String source, @Nullable String target) {
        Map<String, Difference> found = new LinkedHashMap<>();
        nested(source).ifPresent(one -> nested(target).ifPresent(other -> compare("", one, other, found)));
        return found.isEmpty() ? Map.of("", new Difference(source, target)) : found;
    }

    private static void compare(
            String path, @Nullable JsonValue one, @Nullable JsonValue other, Map<String, Difference> found) {
        if (one instanceof JsonValue.Members left && other instanceof JsonValue.Members right) {
            Stream.concat(left.members().keySet().stream(), right.members().keySet().stream())
                    .distinct()
                    .forEach(name -> compare(
                            path + "." + name,
                            left.members().get(name),
                            right.members().get(name),
                            found));
        } else if (one instanceof JsonValue.Elements left
                && other instanceof JsonValue.Elements right
                && left.elements().size() == right.elements().size()
                && !isReordered(left, right)) {
            for (int i = 0; i < left.elements().size(); i++) {
                compare(path + "[*]", left.elements().get(i), right.elements().get(i), found);
            }
        } else if (!Objects.equals(text(one), text(other))) {
            found.putIfAbsent(path, new Difference(text(one), text(other)));
        }
    }

    /** Returns whether two texts are arrays with the same elements, in another order. */
    public static boolean isReordered(String one, String other) {
        return nested(one).orElse(null) instanceof JsonValue.Elements left
                && nested(other).orElse(null) instanceof JsonValue.Elements right
                && isReordered(left, right);
    }

    private static boolean isReordered(JsonValue.Elements one, JsonValue.Elements other) {
        List<String> left = one.elements().stream().map(JsonValue::withNulls).toList();
        List<String> right = other.elements().stream().map(JsonValue::withNulls).toList();
        return !left.equals(right)
                && left.stream()
                        .sorted()
                        .toList()
                        .equals(right.stream().sorted().toList());
    }

    /** Returns a value's text, in which 1.0 is 1, as it is when whole objects are compared. */
    private static @Nullable String text(@Nullable JsonValue value) {
        return value == null || value.isNull()
                ? null
                : value instanceof JsonValue.Scalar scalar && scalar.token() == JsonToken.VALUE_STRING
                        ? scalar.text()
                        : value.withNulls();
    }
}
