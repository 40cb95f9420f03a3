package dq.sql;

import dq.Spelling;
import dq.result.mask.Mask;
import dq.sql.parse.Expr;
import dq.sql.parse.Select;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the columns of a query whose values come from masked columns. A count, a length or the outcome of a comparison
 * does not. Where the query's shape makes it hard to tell, every column counts as derived.
 */
public final class DerivedColumns {
    private static final Pattern HIDES_ITS_OPERANDS = Pattern.compile(
            "count(_if)?|(char|character|octet)_length|len(gth)?|size|cardinality|isnull|isnotnull|[ir]?like|regexp(_like)?|in|and|or|not|[<>=!]+");

    private final Mask mask;
    private final Set<String> derived = new HashSet<>();
    private boolean untraceable;

    private DerivedColumns(Mask mask) {
        this.mask = mask;
    }

    /** Returns the mask for a query's result, given that of the rows which it reads. */
    public static Mask maskOf(Query query, Mask mask) {
        if (mask.isEmpty()) {
            return mask;
        }
        DerivedColumns columns = new DerivedColumns(mask);
        Select tree = query.treeIfParsed();
        columns.untraceable = tree == null
                && (query.references.takesAll()
                        || query.references.paths().stream().anyMatch(mask::reaches));
        List<Select.Item> items = tree == null ? List.of() : columns.visit(tree);
        if (columns.untraceable) {
            return mask.of(path -> true);
        }
        boolean star = items.isEmpty() || items.stream().anyMatch(item -> item.value() instanceof Expr.Star);
        Map<String, Boolean> named = new HashMap<>();
        items.forEach(item -> named.merge(Spelling.fold(item.name()), columns.flows(item.value()), Boolean::logicalOr));
        // Each engine has its own name for an expression without an alias.
        boolean unnamed = items.stream()
                .anyMatch(item ->
                        item.alias() == null && !(item.value() instanceof Expr.Name) && columns.flows(item.value()));
        return mask.of(path -> {
            String root = Spelling.fold(path).replaceFirst("(?s)(?<=^\\w{1,200})[.\\[].*", "");
            Boolean known = named.get(root);
            return known == null
                    ? (star ? columns.isMasked(path) || columns.isMasked(root) : unnamed)
                    : known || ((star || !root.equals(Spelling.fold(path))) && mask.covers(path));
        });
    }

    private boolean isMasked(String path) {
        return mask.covers(path) || derived.contains(Spelling.fold(path));
    }

    /** Notes the derived names that a query defines, inner queries first, and returns its items. */
    private List<Select.Item> visit(Select query) {
        if (query instanceof Select.With with) {
            rename(visit(with.definition()), with.columns());
            return visit(with.body());
        }
        if (query instanceof Select.Combined combined) {
            List<Select.Item> left = visit(combined.left());
            // The right side's columns take the names of the left's.
            List<Select.Item> right = visit(combined.right());
            untraceable |= right.stream().anyMatch(item -> item.value() instanceof Expr.Star || flows(item.value()));
            return left;
        }
        if (!(query instanceof Select.Block block)) {
            return List.of();
        }
        for (Select.From from : block.from()) {
            if (from instanceof Select.Joined joined) {
                rename(visit(joined.query()), joined.columns());
            } else if (from instanceof Select.Exploded exploded && flows(exploded.array())) {
                exploded.columns().forEach(name -> derived.add(Spelling.fold(name)));
            }
        }
        block.items().stream().filter(item -> flows(item.value())).forEach(item -> {
            derived.add(Spelling.fold(item.name()));
            untraceable |= item.alias() == null
                    && item.value() instanceof Expr.Call call
                    && Select.Exploded.isGenerator(call.name());
        });
        return block.items();
    }

    private void rename(List<Select.Item> items, List<String> names) {
        if (items.isEmpty()
                || items.stream().anyMatch(item -> item.value() instanceof Expr.Star || flows(item.value()))) {
            names.forEach(name -> derived.add(Spelling.fold(name)));
        }
    }

    /** Returns whether the expression's value may show a masked value, or a part of one. */
    private boolean flows(Expr value) {
        if (value instanceof Expr.Name name) {
            String path = String.join(".", name.parts());
            return isMasked(path)
                    || name.parts().stream()
                            .anyMatch(part -> isMasked(part) || (mask.reaches(part) && part.equals(name.label())));
        }
        if (value instanceof Expr.Member member) {
            return isMasked(member.label()) || flows(member.owner());
        }
        if (value instanceof Expr.Subquery subquery) {
            return subquery.use() == Expr.Use.SCALAR
                    && visit(subquery.query()).stream()
                            .anyMatch(item -> item.value() instanceof Expr.Star || flows(item.value()));
        }
        if (value instanceof Expr.Aggregate aggregate) {
            return flows(aggregate.call());
        }
        if (value instanceof Expr.Call call
                && HIDES_ITS_OPERANDS.matcher(call.name()).matches()) {
            return false;
        }
        // A function may name a field in a text, as get_json_object does.
        return (value instanceof Expr.Literal && !mask.covers("\uFFFF") && mask.covers(value.label()))
                || value.children().stream().anyMatch(this::flows);
    }
}
