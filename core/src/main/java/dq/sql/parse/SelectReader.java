package dq.sql.parse;

import dq.sql.parse.Expr.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Distinct;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.LateralView;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Converts JSqlParser's queries to {@link Select}, and rejects every clause that is not handled here. */
final class SelectReader {
    private final SqlParser parser;
    private List<WindowDefinition> windows = List.of();

    SelectReader(SqlParser parser) {
        this.parser = parser;
    }

    Select read(net.sf.jsqlparser.statement.select.Select node) {
        net.sf.jsqlparser.statement.select.Select known;
        Select query;
        if (node instanceof PlainSelect plain) {
            List<WindowDefinition> outer = windows;
            windows = SqlParser.all(plain.getWindowDefinitions());
            query = block(plain);
            windows = outer;
            known = knownParts(plain);
        } else if (node instanceof SetOperationList list) {
            query = sorted(combined(list), tail(node));
            known = new SetOperationList().withSelects(list.getSelects()).withOperations(list.getOperations());
        } else if (node instanceof ParenthesedSelect inner && !(node instanceof LateralSubSelect)) {
            query = sorted(read(inner.getSelect()), tail(node));
            known = new ParenthesedSelect().withSelect(inner.getSelect()).withAlias(inner.getAlias());
        } else {
            throw parser.unsupported(node);
        }
        known.setWithItemsList(node.getWithItemsList());
        known.setOrderByElements(node.getOrderByElements());
        known.setLimit(node.getLimit());
        known.setOffset(node.getOffset());
        parser.requireSame(node, known);
        List<WithItem<?>> named = SqlParser.all(node.getWithItemsList());
        for (int i = named.size() - 1; i >= 0; i--) {
            query = with(named.get(i), query);
        }
        return query;
    }

    private static PlainSelect knownParts(PlainSelect node) {
        PlainSelect known = new PlainSelect();
        known.setDistinct(node.getDistinct() == null ? null : new Distinct());
        known.setSelectItems(node.getSelectItems());
        known.setFromItem(node.getFromItem());
        known.setLateralViews(node.getLateralViews());
        known.setJoins(node.getJoins());
        known.setWhere(node.getWhere());
        if (node.getGroupBy() != null) {
            GroupByElement groups = new GroupByElement();
            groups.setGroupByExpressions(node.getGroupBy().getGroupByExpressionList());
            known.setGroupByElement(groups);
        }
        known.setHaving(node.getHaving());
        known.setWindowDefinitions(node.getWindowDefinitions());
        return known;
    }

    WindowDefinition window(String name) {
        return windows.stream()
                .filter(window -> window.getWindowName().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new InvalidSqlException("there is no window " + parser.text.name(name)));
    }

    private Select with(WithItem<?> item, Select body) {
        if (item.isRecursive()) {
            throw InvalidSqlException.unsupported("WITH RECURSIVE");
        }
        if (!(item.getParenthesedStatement() instanceof ParenthesedSelect definition)) {
            throw new InvalidSqlException("WITH must name a query; SQL can only read the job's sources");
        }
        List<String> columns = SqlParser.all(item.getWithItemList()).stream()
                .map(column -> parser.text.name(column.toString()))
                .toList();
        parser.references.define(parser.text.name(item.getAliasName()));
        return new Select.With(parser.text.name(item.getAliasName()), columns, read(definition), body);
    }

    /** Builds a tree from JSqlParser's flat list of set operations. INTERSECT has the highest precedence. */
    private Select combined(SetOperationList list) {
        List<Select> terms = new ArrayList<>(List.of(read(list.getSelects().get(0))));
        List<String> operators = new ArrayList<>();
        for (int i = 0; i < list.getOperations().size(); i++) {
            String operator = list.getOperations()
                    .get(i)
                    .toString()
                    .strip()
                    .toUpperCase(Locale.ROOT)
                    .replace("MINUS", "EXCEPT");
            if (!operator.matches("(UNION|EXCEPT|INTERSECT)( ALL| DISTINCT)?")) {
                throw parser.unsupported(operator);
            }
            Select next = read(list.getSelects().get(i + 1));
            if (operator.startsWith("INTERSECT")) {
                terms.add(new Select.Combined(operator, terms.remove(terms.size() - 1), next));
            } else {
                terms.add(next);
                operators.add(operator);
            }
        }
        Select query = terms.get(0);
        for (int i = 0; i < operators.size(); i++) {
            query = new Select.Combined(operators.get(i), query, terms.get(i + 1));
        }
        return query;
    }

    private static Select sorted(Select query, Select.Tail tail) {
        return tail.equals(Select.Tail.NONE)
                ? query
                : new Select.Block(
                        false,
                        List.of(new Select.Item(new Expr.Star(List.of(), List.of()), null)),
                        List.of(new Select.Joined(Select.Kind.INNER, query, "", List.of(), null, List.of())),
                        null,
                        List.of(),
                        null,
                        tail);
    }

    private Select.Tail tail(net.sf.jsqlparser.statement.select.Select node) {
        Limit limit = node.getLimit();
        if (limit != null && (limit.getOffset() != null || limit.getByExpressions() != null)) {
            throw parser.unsupported(limit);
        }
        return new Select.Tail(
                new WindowReader(parser).sorts(node.getOrderByElements()),
                limit == null ? OptionalLong.empty() : OptionalLong.of(count(limit.getRowCount())),
                node.getOffset() == null ? 0 : count(node.getOffset().getOffset()));
    }

    private long count(Expression node) {
        if (node instanceof LongValue number) {
            return number.getValue();
        }
        throw InvalidSqlException.unsupported("LIMIT or OFFSET with " + parser.text.shown(node));
    }

    private Select block(PlainSelect node) {
        List<Select.From> from = new ArrayList<>();
        if (node.getFromItem() != null) {
            from.add(joined(Select.Kind.INNER, node.getFromItem(), null, List.of()));
        }
        SqlParser.all(node.getLateralViews()).forEach(view -> from.add(exploded(view)));
        SqlParser.all(node.getJoins()).forEach(join -> from.add(join(join)));
        List<Select.Item> items = node.getSelectItems().stream().map(this::item).toList();
        ExpressionList<Expression> keys =
                node.getGroupBy() == null ? null : node.getGroupBy().getGroupByExpressionList();
        return new Select.Block(
                node.getDistinct() != null,
                items,
                from,
                parser.expressions.readIfAny(node.getWhere()),
                parser.expressions.readAll(keys),
                parser.expressions.readIfAny(node.getHaving()),
                tail(node));
    }

    private Select.Item item(SelectItem<?> item) {
        if (!columns(item.getAlias()).isEmpty()) {
            throw parser.unsupported(item);
        }
        if (!(item.getExpression() instanceof AllColumns star)) {
            return new Select.Item(
                    parser.expressions.read(item.getExpression()),
                    item.getAlias() == null ? null : parser.text.name(item.getAliasName()));
        }
        if (!SqlParser.all(star.getReplaceExpressions()).isEmpty()
                || SqlParser.all(star.getExceptColumns()).stream().anyMatch(column -> column.getTable() != null)) {
            throw parser.unsupported(item);
        }
        List<String> owner =
                star instanceof AllTableColumns owned ? parser.expressions.parts(owned.getTable()) : List.of();
        parser.references.addStar();
        parser.references.add(owner);
        return new Select.Item(
                new Expr.Star(
                        owner,
                        SqlParser.all(star.getExceptColumns()).stream()
                                .map(column -> parser.text.name(column.getColumnName()))
                                .toList()),
                null);
    }

    private Select.From exploded(LateralView view) {
        if (!(parser.expressions.read(view.getGeneratorFunction()) instanceof Call generator)
                || !Select.Exploded.isGenerator(generator.name())) {
            throw parser.unsupported(view);
        }
        Alias named = view.getColumnAlias();
        Select.Exploded exploded = Select.Exploded.of(
                generator,
                view.getTableAlias() == null
                        ? ""
                        : parser.text.name(view.getTableAlias().getName()),
                named == null || named.getName() == null ? columns(named) : List.of(parser.text.name(named.getName())));
        return new Select.Exploded(
                exploded.array(), exploded.outer() || view.isUsingOuter(), exploded.alias(), exploded.columns());
    }

    private Select.From join(Join join) {
        if (join.isNatural()
                || join.isAsOf()
                || join.isApply()
                || join.isAny()
                || join.isAll()
                || join.isArray()
                || join.isFetch()
                || join.isWindowJoin()
                || join.getJoinHint() != null
                || (join.isOuter() && !join.isLeft() && !join.isRight() && !join.isFull())
                || join.getOnExpressions().size() > 1) {
            throw parser.unsupported(join);
        }
        Select.Kind kind = Select.Kind.INNER;
        if (join.isSemi()) {
            kind = join.isGlobal() ? Select.Kind.ANTI : Select.Kind.SEMI;
        } else if (join.isLeft() || join.isRight() || join.isFull()) {
            kind = join.isLeft() ? Select.Kind.LEFT : join.isRight() ? Select.Kind.RIGHT : Select.Kind.FULL;
        }
        List<String> using = SqlParser.all(join.getUsingColumns()).stream()
                .map(column -> parser.expressions.read(column).label())
                .toList();
        Expr on = parser.expressions.readIfAny(
                join.getOnExpressions().stream().findAny().orElse(null));
        return joined(kind, join.getFromItem(), on, using);
    }

    private Select.From joined(Select.Kind kind, FromItem item, @Nullable Expr on, List<String> using) {
        Select query;
        String name = "";
        if (item instanceof Table table) {
            parser.requireSame(
                    table, table.getFullyQualifiedName() + (table.getAlias() == null ? "" : table.getAlias()));
            name = String.join(".", parser.expressions.parts(table));
            parser.references.addTable(name);
            query = new Select.Named(name);
        } else if (item instanceof ParenthesedSelect select) {
            query = read(select);
        } else if (item instanceof TableFunction function) {
            throw new InvalidSqlException("SQL reads only the job's sources, not the table function "
                    + parser.text.shown(function.getFunction().getName()) + "; add what it should read to sources");
        } else {
            throw parser.unsupported(item);
        }
        List<String> columns = columns(item.getAlias());
        if (!columns.isEmpty()) {
            parser.references.addStar();
        }
        return new Select.Joined(
                kind,
                query,
                item.getAlias() == null
                        ? name
                        : parser.text.name(item.getAlias().getName()),
                columns,
                on,
                using);
    }

    private List<String> columns(@Nullable Alias alias) {
        return alias == null
                ? List.of()
                : SqlParser.all(alias.getAliasColumns()).stream()
                        .map(column -> parser.text.name(column.name))
                        .toList();
    }
}
