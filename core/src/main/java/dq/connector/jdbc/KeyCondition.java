package dq.connector.jdbc;

import dq.value.Decimals;
import dq.value.StoredType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A WHERE clause that narrows a table to the keys that are read again. It may let other rows through, but must never
 * lose a wanted row, which would then look deleted. So it uses only the types whose text converts back exactly.
 */
final class KeyCondition {
    /** Drivers limit a statement's parameters. With more keys than this, the whole table is read. */
    private static final int MAX_PARAMETERS = 30_000;

    private final List<String> conditions = new ArrayList<>();
    private final List<Object> parameters = new ArrayList<>();

    /** Adds the condition on one column, if it can be used. The texts are null unless it is a key column. */
    void add(String identifier, StoredType type, String typeName, @Nullable Set<String> texts) {
        if (texts == null || parameters.size() + texts.size() > MAX_PARAMETERS) {
            return;
        }
        List<Object> values = texts.stream()
                .<Object>flatMap(text -> parameter(text, type, typeName).stream())
                .toList();
        if (!values.isEmpty() && values.size() == texts.size()) {
            conditions.add(identifier + " IN (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")");
            parameters.addAll(values);
        }
    }

    void add(PushedFilter.Clause clause) {
        conditions.add(clause.sql());
        parameters.addAll(clause.parameters());
    }

    static boolean canUse(StoredType type, String typeName) {
        return typeName.equals("uuid") || parameter("1", type, typeName).isPresent();
    }

    private static Optional<?> parameter(String text, StoredType type, String typeName) {
        if (type == StoredType.Scalar.NUMBER) {
            // Given a decimal, PostgreSQL would convert an integer column, and not use its index.
            return text.matches("-?\\d{1,18}") ? Optional.of(Long.valueOf(text)) : Decimals.parse(text);
        }
        if (typeName.equals("uuid")) {
            return Optional.of(text)
                    .filter(uuid -> uuid.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}"))
                    .map(UUID::fromString);
        }
        // PostgreSQL's driver calls an enum a text too, but the server does not compare it with one.
        return Optional.of(text).filter(any -> typeName.matches("n?varchar2?|text") && text.indexOf(0) < 0);
    }

    /** Returns the clause with a leading space, or "" if no column narrows the table. */
    String where() {
        return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
    }

    List<Object> parameters() {
        return parameters;
    }
}
