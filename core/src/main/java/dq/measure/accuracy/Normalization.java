package dq.measure.accuracy;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dq.Spelling;
import dq.config.ColumnRef;
import dq.config.ConfigValue;
import dq.config.Key;
import dq.config.Node;
import dq.config.Section;
import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.PairFunction;
import dq.engine.Table;
import dq.measure.accuracy.ColumnMapping.Pair;
import dq.value.TextForms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a column's values before they are compared, as the keys {@code normalize} and {@code map} say.
 *
 * @param codes for each value, the one that stands for it. Only the source's side has any
 */
record Normalization(Set<Step> steps, Map<String, @Nullable String> codes) implements PairFunction {
    static final Normalization NONE = new Normalization(Set.of(), Map.of());

    enum Step {
        TRIM,
        CASE,
        UNICODE,
        BLANK_AS_NULL
    }

    /** The two keys of a measure. The column "*" stands for all columns. */
    record Rules(Map<ColumnRef, Set<Step>> steps, Map<ColumnRef, Map<String, @Nullable String>> codes) {
        static final List<Key> KEYS = List.of(
                Key.of(
                        "normalize",
                        new Key.MapOf(new Key.ListOf(Key.Choice.of(Step.class))),
                        "What to disregard in each column, or in \"*\" for all."),
                Key.of(
                        "map",
                        new Key.MapOf(new Key.MapOf(Key.Plain.ANY)),
                        "For each column, the target's value for each of the source's."));

        private static final String ALL = "*";

        static Rules read(Section section) {
            return new Rules(
                    section.get("normalize")
                            .map(value -> value.<Set<Step>>byColumn(each -> Optional.of(each.someItems().stream()
                                    .flatMap(item ->
                                            item.as(text -> Spelling.choice("normalize", text, Step.class)).stream())
                                    .collect(toSet()))))
                            .orElse(Map.of()),
                    section.get("map")
                            .map(value -> value.byColumn(Rules::codes))
                            .orElse(Map.of()));
        }

        private static Optional<Map<String, @Nullable String>> codes(ConfigValue value) {
            Map<String, @Nullable String> codes = new HashMap<>();
            value.entries()
                    .forEach(code -> codes.put(
                            code.key(),
                            code.node() instanceof Node.Empty
                                    ? null
                                    : code.text().orElse("")));
            return Optional.of(codes);
        }

        /** Returns the columns that the keys name. */
        List<ColumnRef> columns() {
            return Stream.concat(steps.keySet().stream(), codes.keySet().stream())
                    .filter(column -> !column.name().equals(ALL))
                    .toList();
        }

        /** Returns the pair with the normalization that its column is given. */
        Pair applyTo(Pair pair, Table table) {
            Predicate<ColumnRef> applies = column -> column.name().equals(ALL)
                    || table.column(column).path().equals(pair.source().path());
            Set<Step> all = steps.entrySet().stream()
                    .filter(rule -> applies.test(rule.getKey()))
                    .flatMap(rule -> rule.getValue().stream())
                    .collect(toSet());
            Normalization plain = new Normalization(all, Map.of());
            Map<String, @Nullable String> mapped = new HashMap<>();
            codes.entrySet().stream()
                    .filter(rule -> applies.test(rule.getKey()))
                    .forEach(rule -> rule.getValue()
                            .forEach((from, to) -> mapped.put(
                                    requireNonNullElse(plain.apply(from, null), from), plain.apply(to, null))));
            return pair.normalized(new Normalization(all, mapped));
        }
    }

    @Override
    public @Nullable String apply(@Nullable String value, @Nullable String unused) {
        if (value == null
                || (steps.contains(Step.BLANK_AS_NULL)
                        && TextForms.trimmed(value).isEmpty())) {
            return null;
        }
        String text = steps.contains(Step.TRIM) ? TextForms.trimmed(value) : value;
        text = steps.contains(Step.CASE) ? TextForms.caseless(text) : text;
        text = steps.contains(Step.UNICODE) ? TextForms.composed(text) : text;
        return codes.getOrDefault(text, text);
    }

    /** Returns SQL that is the same for the values that count as equal. */
    String form(Column column, Side side, Dialect dialect) {
        Normalization own = side == Side.SOURCE ? this : new Normalization(steps, Map.of());
        return own.equals(NONE)
                ? column.comparable(dialect)
                : dialect.comparable(
                        dialect.apply(own, column.sql(), Table.NOTHING),
                        column.against(column).type());
    }
}
