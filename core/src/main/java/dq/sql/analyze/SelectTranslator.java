package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.INT;

import dq.Words;
import dq.engine.Table;
import dq.sql.parse.Expr;
import dq.sql.parse.Expr.Call;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Names;
import dq.sql.parse.Select;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Translates one SELECT, clause by clause in the order that they take effect. */
final class SelectTranslator {
    private static final Relation ONE_ROW =
            new Relation.Derived("(SELECT 1)", List.of(), List.of(), List.of(), Optional.empty());

    private final TranslationContext translation;
    private final Select.Block block;
    private final FromClause fromClause;
    private final List<Relation.Field> outputs = new ArrayList<>();
    private final List<Table> open = new ArrayList<>();
    private @Nullable GroupByStep groups;

    SelectTranslator(TranslationContext translation, Select.Block block, Scope outer) {
        this.translation = translation;
        this.block = block;
        fromClause = new FromClause(translation, outer);
    }

    Relation.Derived translate() {
        if (block.from().isEmpty()) {
            fromClause.start(ONE_ROW, List.of());
        }
        for (Select.From step : block.from()) {
            if (step instanceof Select.Joined join) {
                fromClause.join(join);
            } else {
                fromClause.explode((Select.Exploded) step);
            }
        }
        String where = clause(block.where(), fromClause.rows());
        if (!block.groups().isEmpty() || block.having() != null || uses(over -> !over)) {
            groups = new GroupByStep(fromClause, fromClause.rows(), translation.newAlias(), groupKeys());
        }
        select();
        String having = clause(block.having(), new ExprTranslator(translation, scope(), groups, null));
        SelectList selectList = new SelectList(block.distinct(), outputs, block.tail(), this::sortKey);
        return groups == null
                ? selectList.from(
                        fromClause.sql() + where, open, fromClause.order(), fromClause.origin(), fromClause.originId())
                : selectList.from(
                        groups.sql(fromClause.sql() + where) + having, open, groups.order(), Optional.empty(), "");
    }

    private static String clause(@Nullable Expr condition, ExprTranslator translator) {
        return condition == null
                ? ""
                : " WHERE " + translator.condition(condition).sql();
    }

    /** Returns whether an item or sort key has an aggregate that passes the test. The test gets true for OVER. */
    private boolean uses(Predicate<Boolean> windowed) {
        return Stream.concat(
                        block.items().stream().map(Select.Item::value),
                        block.tail().order().stream().map(Expr.Sort::key))
                .anyMatch(item ->
                        item.has(expr -> expr instanceof Expr.Aggregate call && windowed.test(call.over() != null)));
    }

    /** Resolves the GROUP BY keys. A key may be an item's number, or its alias if no column has that name. */
    private List<Expr> groupKeys() {
        List<Expr> keys = new ArrayList<>();
        for (Expr key : block.groups()) {
            OptionalInt place = place(key, block.items().size());
            if (place.isPresent()) {
                if (block.items().stream().anyMatch(item -> item.value() instanceof Expr.Star)) {
                    throw new InvalidSqlException("GROUP BY a number cannot go with *; name the columns");
                }
                keys.add(block.items().get(place.getAsInt()).value());
            } else if (key instanceof Expr.Name name
                    && name.parts().size() == 1
                    && fromClause.find(name.parts()).isEmpty()) {
                keys.add(block.items().stream()
                        .filter(item -> Names.same(item.name(), name.label())
                                && !item.value().has(Expr.Aggregate.class::isInstance))
                        .map(Select.Item::value)
                        .findFirst()
                        .orElse(key));
            } else {
                keys.add(key);
            }
        }
        return keys;
    }

    private static OptionalInt place(Expr key, int items) {
        if (!(key instanceof Expr.Literal literal) || !literal.value().is(INT)) {
            return OptionalInt.empty();
        }
        int number = Integer.parseInt(literal.label());
        if (number < 1 || number > items) {
            throw new InvalidSqlException("SELECT has no item " + number + " to group or order by");
        }
        return OptionalInt.of(number - 1);
    }

    private void select() {
        // Expand the stars first, since they do not include the columns that an explode beside them adds.
        List<List<Relation.Field>> expanded = block.items().stream()
                .map(item ->
                        item.value() instanceof Expr.Star star ? fromClause.expand(star) : List.<Relation.Field>of())
                .toList();
        for (int i = 0; i < expanded.size(); i++) {
            Select.Item item = block.items().get(i);
            if (item.value() instanceof Expr.Star star) {
                open.addAll(fromClause.open(star));
                expanded.get(i)
                        .forEach(field -> outputs.add(new Relation.Field(
                                field.name(), grouped(field.value()).orElseThrow(() -> ungrouped(field.name())))));
            } else if (item.value() instanceof Call call && Select.Exploded.isGenerator(call.name())) {
                outputs.addAll(explode(call, item.alias()));
            } else {
                outputs.add(new Relation.Field(item.name(), translator(scope()).rawValue(item.value())));
            }
        }
    }

    /** Translates an explode item. Other items must not see its columns, so they get a name that no rule can write. */
    private List<Relation.Field> explode(Call generator, @Nullable String alias) {
        if (groups != null || uses(over -> true)) {
            throw InvalidSqlException.unsupported(generator.name() + " beside an aggregate (LATERAL VIEW works)");
        }
        Select.Exploded exploded =
                Select.Exploded.of(generator, "", Stream.ofNullable(alias).toList());
        List<Relation.Field> hidden = fromClause.explode(new Select.Exploded(
                exploded.array(),
                exploded.outer(),
                "",
                Collections.nCopies(exploded.columns().size(), "")));
        return IntStream.range(0, hidden.size())
                .mapToObj(i -> new Relation.Field(
                        exploded.columns().get(i), hidden.get(i).value()))
                .toList();
    }

    private ExprTranslator translator(Scope scope) {
        return new ExprTranslator(translation, scope, groups, groups == null ? fromClause.order() : groups.order());
    }

    /** Returns the scope of the items, in which a column's name takes precedence over an earlier item's alias. */
    private Scope scope() {
        return fromClause.scope(parts -> {
            Optional<TypedExpr> column = fromClause.find(parts);
            Optional<TypedExpr> found = column.flatMap(this::grouped).or(() -> items().find(parts));
            if (found.isEmpty() && column.isPresent()) {
                throw ungrouped(String.join(".", parts));
            }
            return found;
        });
    }

    private Scope.Lookup items() {
        return Scope.Lookup.of(
                name -> Names.find(name, outputs.stream().distinct().toList(), Relation.Field::name)
                        .map(Relation.Field::value));
    }

    private Optional<TypedExpr> grouped(TypedExpr column) {
        return groups == null ? Optional.of(column) : groups.key(column);
    }

    private static InvalidSqlException ungrouped(String name) {
        return new InvalidSqlException(Words.quoted(name)
                + " is neither in GROUP BY nor inside an aggregate; add it there, or use first(" + name + ")");
    }

    /** Translates an ORDER BY key, in which an item's alias takes precedence over a column's name. */
    private TypedExpr sortKey(Expr key) {
        OptionalInt place = outputs.isEmpty() ? OptionalInt.empty() : place(key, outputs.size());
        Scope.Lookup items = parts -> parts.size() == 1 ? items().find(parts) : Optional.empty();
        return place.isPresent()
                ? outputs.get(place.getAsInt()).value().read()
                : translator(scope().under(items)).value(key);
    }
}
