package dq.sql.analyze;

import static dq.sql.type.SqlType.Plain.INT;
import static dq.sql.type.SqlType.Plain.VOID;
import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.UsageException;
import dq.Words;
import dq.engine.Column;
import dq.engine.Table;
import dq.sql.function.Arguments;
import dq.sql.function.ArrayFunctions;
import dq.sql.function.Functions;
import dq.sql.parse.Expr;
import dq.sql.parse.InvalidSqlException;
import dq.sql.parse.Names;
import dq.sql.parse.Select;
import dq.sql.type.TypedExpr;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds a FROM clause, and resolves names to the columns that it provides. */
public final class FromClause {
    private record Input(List<String> names, String alias, Relation relation) {
        boolean isCalled(String name) {
            return names.stream().anyMatch(own -> Names.same(own, name));
        }
    }

    private final TranslationContext translation;
    private final Scope outer;
    private final List<Input> inputs = new ArrayList<>();

    /** The columns that USING has merged from both sides of a join. */
    private final List<Relation.Field> merged = new ArrayList<>();

    private final StringBuilder sql = new StringBuilder();
    private final List<String> order = new ArrayList<>();
    private Optional<Relation.Origin> origin = Optional.empty();

    public FromClause(TranslationContext translation, Scope outer) {
        this.translation = translation;
        this.outer = outer;
    }

    /** Adds a relation with no condition, and returns its alias. */
    public String start(Relation relation, List<String> names) {
        Input input = new Input(names, translation.newAlias(), relation);
        origin = sql.isEmpty() ? relation.origin() : repeatedOrigin();
        sql.append(sql.isEmpty() ? "" : " CROSS JOIN ")
                .append(relation.sql())
                .append(' ')
                .append(input.alias());
        inputs.add(input);
        keepOrder(input);
        return input.alias();
    }

    private Optional<Relation.Origin> repeatedOrigin() {
        return origin.map(known -> new Relation.Origin(known.table(), false));
    }

    private void keepOrder(Input input) {
        input.relation().order().forEach(column -> order.add(input.alias() + "." + column));
    }

    void join(Select.Joined join) {
        Relation relation = join.query() instanceof Select.Named named
                ? translation.table(named.name())
                : translation.query(join.query(), outer);
        if (!join.columns().isEmpty()) {
            if (!(relation instanceof Relation.Derived derived)) {
                throw InvalidSqlException.unsupported("a list of column names after a source's alias");
            }
            relation = derived.renamed(join.columns());
        }
        if (sql.isEmpty()) {
            start(relation, List.of(join.alias()));
            return;
        }
        Input input = new Input(List.of(join.alias()), translation.newAlias(), relation);
        List<TypedExpr> conditions = new ArrayList<>();
        join.using().forEach(name -> conditions.add(merge(name, input, join.kind())));
        inputs.add(input);
        Optional.ofNullable(join.on()).ifPresent(on -> conditions.add(rows().condition(on)));
        sql.append(" %s JOIN %s %s ON %s"
                .formatted(
                        join.kind(),
                        relation.sql(),
                        input.alias(),
                        conditions.isEmpty()
                                ? "true"
                                : conditions.stream().map(TypedExpr::sql).collect(joining(" AND "))));
        if (join.kind() == Select.Kind.SEMI || join.kind() == Select.Kind.ANTI) {
            inputs.remove(inputs.size() - 1);
            return;
        }
        keepOrder(input);
        origin = join.kind() == Select.Kind.INNER || join.kind() == Select.Kind.LEFT
                ? repeatedOrigin()
                : Optional.empty();
    }

    /** Merges the USING column of both sides into one, and returns the condition that the two are equal. */
    private TypedExpr merge(String name, Input right, Select.Kind kind) {
        List<String> parts = List.of(name);
        TypedExpr one = find(parts).orElseGet(() -> lacking(parts, inputs));
        TypedExpr other = find(right, parts).orElseGet(() -> lacking(parts, List.of(right)));
        merged.removeIf(field -> Names.same(field.name(), name));
        merged.add(new Relation.Field(
                name,
                kind == Select.Kind.FULL
                        ? Functions.call("coalesce", one.read(), other.read())
                        : kind == Select.Kind.RIGHT ? other : one));
        return Functions.call("=", one.read(), other.read());
    }

    /** Adds a row for each element of an array, and returns the new columns. */
    List<Relation.Field> explode(Select.Exploded exploded) {
        TypedExpr array = new Arguments("explode", List.of(rows().value(exploded.array()))).array(0);
        String elements = exploded.outer() ? "CASE WHEN len(#0) > 0 THEN #0 ELSE [NULL] END" : "#0";
        List<Relation.Field> columns = new ArrayList<>();
        if (exploded.columns().size() > 1) {
            columns.add(new Relation.Field(exploded.columns().get(0), new TypedExpr("place", INT, null)));
        }
        columns.add(new Relation.Field(
                exploded.columns().get(columns.size()), new TypedExpr("element", ArrayFunctions.element(array), null)));
        TypedExpr query = TypedExpr.of(
                VOID, "SELECT unnest(" + elements + ") AS element, unnest(range(len(#0)))::INTEGER AS place", array);
        Relation relation =
                new Relation.Derived("LATERAL " + query.sql(), columns, List.of(), List.of("place"), Optional.empty());
        return relation.fields(start(relation, List.of(exploded.alias())), translation);
    }

    public String sql() {
        return sql.toString();
    }

    List<String> order() {
        return List.copyOf(order);
    }

    Optional<Relation.Origin> origin() {
        return origin;
    }

    String originId() {
        return inputs.get(0).alias() + "." + Table.ID;
    }

    /** Returns a translator for expressions over a single row of this clause. */
    public ExprTranslator rows() {
        return new ExprTranslator(translation, scope(this::find));
    }

    /** Returns a scope that tries the given lookup first, and then the names of the enclosing queries. */
    Scope scope(Scope.Lookup own) {
        // An empty source's columns are unknown, so its names must not resolve to an enclosing query.
        boolean unknown = inputs.stream()
                .allMatch(input -> input.relation() instanceof Relation.Source source
                        && source.table().names().isEmpty());
        Scope.Lookup assumed =
                parts -> unknown && parts.size() == 1 ? Optional.of(lacking(parts, inputs)) : Optional.empty();
        return new Scope(own.or(assumed).or(outer.lookup()), parts -> {
            boolean bare = inputs.stream().allMatch(input -> input.names().isEmpty());
            return bare ? outer.lacking().apply(parts) : lacking(parts, inputs);
        });
    }

    Optional<TypedExpr> find(List<String> parts) {
        List<Input> owners = parts.size() > 1 ? called(parts.get(0)) : List.of();
        if (owners.isEmpty()) {
            return unqualified(parts);
        }
        List<String> rest = parts.subList(1, parts.size());
        return only(owners, rest).or(() -> unqualifiedExactly(parts)).or(() -> Optional.of(lacking(rest, owners)));
    }

    private List<Input> called(String name) {
        return inputs.stream().filter(input -> input.isCalled(name)).toList();
    }

    /** Looks up the whole dotted name as a column, since a source and its column may have the same name. */
    private Optional<TypedExpr> unqualifiedExactly(List<String> parts) {
        return inputs.stream()
                .flatMap(input -> input.relation().find(String.join(".", parts), input.alias(), translation).stream())
                .findFirst();
    }

    private Optional<TypedExpr> unqualified(List<String> parts) {
        return Scope.Lookup.of(
                        name -> Names.find(name, merged, Relation.Field::name).map(Relation.Field::value))
                .or(same -> only(inputs, same))
                .find(parts);
    }

    private Optional<TypedExpr> only(List<Input> among, List<String> parts) {
        List<TypedExpr> found =
                among.stream().flatMap(input -> find(input, parts).stream()).toList();
        if (found.size() > 1) {
            throw Names.ambiguous(String.join(".", parts));
        }
        return found.stream().findAny();
    }

    /** Resolves the longest prefix of the name that is a column, and reads the rest as fields inside it. */
    private Optional<TypedExpr> find(Input input, List<String> parts) {
        for (int length = parts.size(); length > 0; length--) {
            Optional<TypedExpr> column =
                    input.relation().find(String.join(".", parts.subList(0, length)), input.alias(), translation);
            if (column.isPresent()) {
                return Optional.of(NestedAccess.members(column.get(), parts.subList(length, parts.size())));
            }
        }
        return Optional.empty();
    }

    /** Returns a null for a missing column if one of the sources is allowed to lack it, and otherwise throws. */
    private TypedExpr lacking(List<String> parts, List<Input> among) {
        String name = String.join(".", parts);
        List<Table> open = among.stream()
                .flatMap(input -> input.relation().open().stream())
                .toList();
        Set<String> complaints = new LinkedHashSet<>();
        for (Table table : open) {
            try {
                Column column = table.column(translation.column(name));
                if (!column.present()) {
                    return SourceValues.absent(column);
                }
            } catch (UsageException e) {
                complaints.add(String.valueOf(e.getMessage()));
            }
        }
        if (!complaints.isEmpty()) {
            throw new UsageException(String.join("\n", complaints));
        }
        List<String> known = among.stream()
                .flatMap(input ->
                        input.relation() instanceof Relation.Derived derived ? derived.columns().stream() : Stream.of())
                .map(Relation.Field::name)
                .toList();
        throw new InvalidSqlException(
                "there is no column " + Words.quoted(name) + " here" + Spelling.hint(name, known));
    }

    /** Returns the columns that a {@code *} stands for. */
    List<Relation.Field> expand(Expr.Star star) {
        List<Relation.Field> fields = new ArrayList<>();
        if (star.owner().isEmpty()) {
            fields.addAll(merged);
            inputs.stream()
                    .flatMap(input -> input.relation().fields(input.alias(), translation).stream())
                    .filter(field -> merged.stream().noneMatch(one -> Names.same(one.name(), field.name())))
                    .forEach(fields::add);
        } else if (!owners(star).isEmpty()) {
            owners(star).forEach(input -> fields.addAll(input.relation().fields(input.alias(), translation)));
        } else {
            fields.addAll(NestedAccess.all(scope(this::find).resolve(star.owner())));
        }
        for (String name : star.except()) {
            if (!fields.removeIf(field -> Names.same(field.name(), name))) {
                TypedExpr unused = lacking(List.of(name), owners(star));
            }
        }
        return fields;
    }

    /** Returns the sources whose columns are all selected by a {@code *}. */
    List<Table> open(Expr.Star star) {
        return owners(star).stream()
                .flatMap(input -> input.relation().open().stream())
                .toList();
    }

    private List<Input> owners(Expr.Star star) {
        return star.owner().isEmpty() ? inputs : called(String.join(".", star.owner()));
    }
}
