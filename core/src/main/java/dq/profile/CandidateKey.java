package dq.profile;

import static java.util.stream.Collectors.joining;

import dq.engine.Column;
import dq.engine.Engine;
import dq.engine.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds one or two columns that uniquely identify the rows. */
final class CandidateKey {
    private static final Pattern ID_NAME =
            Pattern.compile("(?i:(.*[\\W_])?(id|key|uuid|guid|no|number|code))|.*[a-z]I[dD]");

    /** With fewer rows than this, any column may be unique by chance. */
    private static final int TELLING_ROWS = 50;

    private static final int MAX_PAIRED = 6;

    private CandidateKey() {}

    /** Returns the likely key, or an empty list. A column named {@code id} qualifies even with a few duplicates. */
    static List<Column> of(Engine engine, Table table, List<ColumnRule> columnRules) {
        long rows = table.rows();
        List<ColumnRule> usable = columnRules.stream()
                .filter(columnRule -> columnRule.complete()
                        && !"double".equals(columnRule.type().get("type")))
                .sorted(Comparator.comparing((ColumnRule columnRule) -> !isNamedLikeKey(columnRule))
                        .thenComparing(ColumnRule::isTime))
                .toList();
        Predicate<ColumnRule> unique = columnRule -> columnRule.distinct() == rows;
        return first(usable, unique.and(CandidateKey::isNamedLikeKey))
                .or(() -> first(
                        usable,
                        columnRule -> columnRule.column().name().equalsIgnoreCase("id")
                                && columnRule.distinct() >= 0.9 * rows))
                .or(() -> first(
                        usable,
                        unique.and(columnRule -> rows >= TELLING_ROWS || columnRule.equals(columnRules.get(0)))))
                .or(() -> rows < TELLING_ROWS ? Optional.empty() : pair(engine, table, usable))
                .orElse(List.of());
    }

    private static boolean isNamedLikeKey(ColumnRule columnRule) {
        return isNamedLikeKey(columnRule.column());
    }

    static boolean isNamedLikeKey(Column column) {
        return ID_NAME.matcher(column.name()).matches();
    }

    private static Optional<List<Column>> first(List<ColumnRule> columnRules, Predicate<ColumnRule> fits) {
        return columnRules.stream().filter(fits).findFirst().map(columnRule -> List.of(columnRule.column()));
    }

    private static Optional<List<Column>> pair(Engine engine, Table table, List<ColumnRule> usable) {
        List<ColumnRule> varied = usable.stream()
                .filter(columnRule -> columnRule.distinct() > 1)
                .limit(MAX_PAIRED)
                .toList();
        for (int second = 1; second < varied.size(); second++) {
            for (ColumnRule first : varied.subList(0, second)) {
                List<Column> pair = List.of(first.column(), varied.get(second).column());
                if ((double) first.distinct() * varied.get(second).distinct() >= table.rows()
                        && distinct(engine, table, pair) == table.rows()) {
                    return Optional.of(pair);
                }
            }
        }
        return Optional.empty();
    }

    private static long distinct(Engine engine, Table table, List<Column> columns) {
        String forms = columns.stream()
                .map(column -> column.comparable(engine.dialect()) + " AS k" + columns.indexOf(column))
                .collect(joining(", "));
        return engine.count("(SELECT DISTINCT " + forms + " FROM " + table.relation() + ")");
    }
}
