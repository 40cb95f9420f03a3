package dq.format.debezium;

import dq.engine.ChangeColumns;
import dq.value.StoredColumn;
import dq.value.StoredType;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column of change events by its type in the table. For example, an event without a schema writes the
 * decimal 10.25 as {@code "BAE="}, as {@code "10.25"} or as a number, depending on the connector's settings. The column
 * is decoded in the {@link Encoding} that most of its values so far speak for. Not thread-safe.
 */
final class ColumnDecoder {
    /** How many values decide whether a column without a type looks encoded. */
    private static final int SAMPLE = 100;

    private final StoredType type;
    private final List<Encoding> encodings;
    private final long[] votes;
    private final List<Object> sample = new ArrayList<>();
    private int chosen;
    private @Nullable StoredType stored;
    private boolean inLists;
    private boolean exact;

    ColumnDecoder(StoredColumn expected) {
        type = expected.type().element();
        encodings = Encoding.of(type, expected.scale());
        votes = new long[encodings.size()];
    }

    Object decode(Object value) {
        if (UnavailableValues.isPlaceholder(value)) {
            return ChangeColumns.UNAVAILABLE;
        }
        if (type == StoredType.Scalar.UNKNOWN && sample.size() < SAMPLE) {
            sample.add(value);
        }
        return decodeElements(value);
    }

    private Object decodeElements(Object value) {
        if (value instanceof List<?> elements) {
            inLists = true;
            return elements.stream()
                    .<@Nullable Object>map(element -> element == null ? null : decodeElements(element))
                    .toList();
        }
        for (int i = 0; i < votes.length; i++) {
            if (encodings.get(i).telltale().test(value) && ++votes[i] > votes[chosen]) {
                chosen = i;
            }
        }
        Object decoded = encodings.get(chosen).decoder().apply(value);
        notePrecision(decoded);
        return decoded;
    }

    /** Notes what the connector's settings have cost the values, so that a comparison can allow for that. */
    private void notePrecision(Object value) {
        if (value instanceof LogicalTypes.Millis) {
            stored = StoredType.Scalar.MILLISECONDS;
        } else if (value instanceof Double && type == StoredType.Scalar.NUMBER) {
            stored = StoredType.Scalar.DOUBLE;
        } else if (value instanceof LocalTime
                || (type == StoredType.Scalar.TIME && value instanceof String text && text.endsWith("Z"))) {
            stored = StoredType.Scalar.CLOCK_TIME;
        } else if (type == StoredType.Scalar.TEXT && value instanceof String) {
            stored = type;
        }
        exact |= value instanceof BigDecimal;
    }

    /** Returns the type by which the values so far must be compared, if the table's own type will not do. */
    Optional<StoredType> storedType() {
        return Optional.ofNullable(exact ? null : stored)
                .map(element -> inLists ? new StoredType.ListOf(element) : element);
    }

    /** Returns what {@code types} should probably say of a column that has no type, if its values look encoded. */
    Optional<String> likelyType(String name) {
        if (most(value -> value instanceof Map<?, ?> parts && parts.keySet().equals(Set.of("scale", "value")))
                || (most(value -> value instanceof String text && text.matches("[\\w+/=]{4}|[\\w+/=]{8}|[\\w+/=]{12}"))
                        && sample.stream().anyMatch(value -> value.toString().endsWith("=")))) {
            return Optional.of("\"decimal(38,SCALE)\"");
        }
        // The ranges are the years 2000 to 2100, in milliseconds, microseconds and days.
        if (most(value -> isBetween(value, 946e9, 4_103e9) || isBetween(value, 946e12, 4_103e12))) {
            return Optional.of("timestamp");
        }
        return Optional.of("date")
                .filter(date ->
                        name.matches("(?i).*(date|day|_on)") && most(value -> isBetween(value, 10_957, 47_482)));
    }

    private boolean most(Predicate<Object> test) {
        return 3 * sample.stream().filter(test).count() > 2L * sample.size();
    }

    private static boolean isBetween(Object value, double least, double greatest) {
        return (value instanceof Long || value instanceof Integer)
                && ((Number) value).doubleValue() >= least
                && ((Number) value).doubleValue() <= greatest;
    }
}
