package dq.sql;

import dq.engine.Column;
import dq.engine.Dialect;
import dq.engine.NestedSql;
import dq.engine.Table;
import dq.sql.analyze.ColumnTexts;
import dq.sql.analyze.TypeInference;
import dq.sql.parse.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Follows a rule's path, such as {@code items[*].qty}, into the JSON text of a column that SQL gave. */
final class JsonColumns {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\[(\\*|[0-9]{1,9})]");

    private JsonColumns() {}

    /** A column whose {@code sql} is an expression over the relation, if some row has the path. */
    static Optional<Column> follow(String path, List<Column> columns, String relation, TypeInference inference) {
        for (int cut = path.length() - 1; cut > 0; cut--) {
            String root = path.substring(0, cut);
            String steps = path.substring(cut);
            List<Column> named = columns.stream()
                    .filter(column -> Names.same(column.name(), root))
                    .toList();
            if (steps.matches("(?:" + STEP + ")+") && !named.isEmpty()) {
                Column start = named.stream()
                        .filter(column -> column.name().equals(root))
                        .findAny()
                        .orElse(named.get(0));
                return follow(start, steps, relation, inference);
            }
        }
        return Optional.empty();
    }

    private static Optional<Column> follow(Column root, String steps, String relation, TypeInference inference) {
        Dialect dialect = inference.engine.dialect();
        NestedSql nesting = dialect.nesting();
        ColumnTexts texts = ColumnTexts.of(root.sql(), relation, nesting);
        String value = root.sql();
        StringBuilder path = new StringBuilder(root.path());
        boolean list = false;
        for (MatchResult step : STEP.matcher(steps).results().toList()) {
            UnaryOperator<String> next;
            if (step.group(1) != null) {
                Optional<String> key = Names.find(step.group(1), inference.memberNames(texts));
                // Where every array is empty, nothing can be said against the rest of the path.
                if (key.isEmpty() && (!list || inference.engine.count("(" + texts.query() + ")") > 0)) {
                    return Optional.empty();
                }
                String name = key.orElse(step.group(1));
                next = text -> nesting.member(text, name);
                texts = texts.member(name);
                path.append('.').append(name);
            } else {
                texts = texts.elements();
                path.append(step.group());
                if (step.group(2).equals("*")) {
                    value = every(list ? value : nesting.list(List.of(value)), dialect);
                    list = true;
                    continue;
                }
                next = text -> nesting.element(nesting.elements(text), Long.parseLong(step.group(2)));
            }
            value = list
                    ? nesting.map(
                            value,
                            item -> "CASE WHEN %1$s = %2$s THEN %1$s ELSE %3$s END"
                                    .formatted(item, Table.NO_ARRAY, next.apply(item)))
                    : next.apply(value);
        }
        return Optional.of(new Column(path.toString(), path.toString(), root.path(), value, null, list));
    }

    /** The elements of a list of arrays. An absent array leaves a null. */
    private static String every(String arrays, Dialect dialect) {
        NestedSql nesting = dialect.nesting();
        return "flatten("
                + nesting.map(
                        arrays,
                        item -> "CASE WHEN %s IS NULL THEN %s ELSE coalesce(%s, %s) END"
                                .formatted(
                                        item,
                                        nesting.list(List.of(dialect.literal(null))),
                                        nesting.elements(item),
                                        nesting.list(List.of(Table.NO_ARRAY))))
                + ")";
    }
}
