package dq.griffin.dsl;

import static java.util.stream.Collectors.joining;

import dq.Spelling;
import dq.Words;
import dq.griffin.config.GriffinKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses Griffin's rule language, which is close to SQL but has {@code age.max()}, {@code BETWEEN (3, 30)}, {@code IS
 * NAN}, {@code 5m}, and {@code ||} for OR. A syntax error throws {@link IllegalArgumentException}.
 */
public final class DslParser {
    private static final int MAX_DEPTH = 100;
    private static final String[] RESERVED = {
        "and", "or", "as", "from", "where", "having", "select", "in", "between", "like", "rlike", "is"
    };

    /** A parsed profiling rule: its select list, its table if it names one, and the remaining clauses as SQL. */
    public record Query(
            String select,
            List<DslExpression> items,
            @Nullable String table,
            String clauses) {}

    private final String rule;
    private final List<Token> tokens;
    private final Predicate<String> isTable;
    private int at;
    private int depth;

    public DslParser(String rule, Predicate<String> isTable) {
        this.rule = rule;
        this.isTable = isTable;
        tokens = Token.all(rule);
    }

    public DslExpression condition() {
        return whole(or());
    }

    public List<DslExpression> items() {
        return whole(list(this::item));
    }

    /** The items of a distinct rule. Items in square brackets are not part of the key; they group the duplicates. */
    public record Keyed(List<DslExpression> key, List<DslExpression> groups) {}

    public Keyed keyed() {
        Keyed keyed = new Keyed(new ArrayList<>(), new ArrayList<>());
        do {
            if (take("[")) {
                keyed.groups().add(item());
                expect("]");
            } else {
                keyed.key().add(item());
            }
        } while (take(","));
        return whole(keyed);
    }

    public Query query() {
        take("select");
        String select = take("distinct") ? "SELECT DISTINCT " : "SELECT ";
        List<DslExpression> items = list(this::item);
        String table = take("from") ? name() : null;
        StringBuilder clauses = new StringBuilder();
        if (take("where")) {
            clauses.append(" WHERE ").append(or().sql());
        }
        if (take("group")) {
            expect("by");
            clauses.append(" GROUP BY ").append(sql(list(this::item)));
        }
        if (take("having")) {
            clauses.append(" HAVING ").append(or().sql());
        }
        if (take("order") || take("sort")) {
            expect("by");
            clauses.append(" ORDER BY ").append(sql(list(this::ordering)));
        }
        if (take("limit")) {
            clauses.append(" LIMIT ").append(sum().sql());
        }
        return whole(new Query(select, items, table, clauses.toString()));
    }

    private DslExpression ordering() {
        DslExpression term = or();
        return DslExpression.of(term.sql() + (!take("asc") && take("desc") ? " DESC" : ""), List.of(term));
    }

    private DslExpression item() {
        DslExpression term = or();
        return take("as") ? term.named(name()) : term;
    }

    private DslExpression or() {
        if (++depth > MAX_DEPTH) {
            throw new IllegalArgumentException("the rule is nested over " + MAX_DEPTH + " deep");
        }
        DslExpression term = chain(this::and, "OR", "||");
        depth--;
        return term;
    }

    private DslExpression and() {
        return chain(this::not, "AND", "&&");
    }

    private DslExpression chain(Supplier<DslExpression> part, String word, String sign) {
        List<DslExpression> parts = new ArrayList<>(List.of(part.get()));
        while (take(Spelling.fold(word)) || take(sign)) {
            parts.add(part.get());
        }
        if (parts.size() == 1) {
            return parts.get(0);
        }
        String between = " " + word + " ";
        return new DslExpression(
                parts.stream().map(DslExpression::sql).collect(joining(between)),
                parts.stream().map(DslExpression::lenient).collect(joining(between)),
                null,
                word,
                parts,
                null);
    }

    private DslExpression not() {
        boolean negated = false;
        while (take("not") || take("!")) {
            negated = !negated;
        }
        DslExpression term = comparison();
        return negated ? negation(term) : term;
    }

    private static DslExpression negation(DslExpression term) {
        return new DslExpression(
                "(NOT (" + term.sql() + "))", "(NOT (" + term.lenient() + "))", null, "", List.of(term), null);
    }

    private DslExpression comparison() {
        DslExpression left = sum();
        if (next().is("=", "!=", "<>")) {
            return textual(left, advance().text(), List.of(sum()));
        }
        if (next().is("<", "<=", ">", ">=")) {
            return binary(left, advance().text(), sum());
        }
        if (take("is")) {
            boolean negated = take("not");
            boolean nan = take("nan");
            if (!nan) {
                expect("null");
            }
            DslExpression test =
                    DslExpression.of(nan ? "isnan(" + left.sql() + ")" : left.sql() + " IS NULL", List.of(left));
            return negated ? negation(test) : test;
        }
        if (take("not") || take("!")) {
            return negation(membership(left));
        }
        return next().is("in", "like", "rlike", "between") ? membership(left) : left;
    }

    private DslExpression membership(DslExpression left) {
        if (take("in")) {
            expect("(");
            List<DslExpression> values = list(this::sum);
            expect(")");
            return textual(left, "IN", values);
        }
        if (next().is("like", "rlike")) {
            return textual(left, advance().text().toUpperCase(Locale.ROOT), List.of(sum()));
        }
        expect("between");
        boolean pair = opensPair() && take("(");
        DslExpression low = sum();
        expect(pair ? "," : "and");
        DslExpression high = sum();
        if (pair) {
            expect(")");
        }
        return DslExpression.of(
                "(%s BETWEEN %s AND %s)".formatted(left.sql(), low.sql(), high.sql()), List.of(left, low, high));
    }

    /** Returns whether a pair such as {@code (3, 30)} comes next, as opposed to {@code (a + 1) AND 30}. */
    private boolean opensPair() {
        int open = 0;
        for (Token token : tokens.subList(at, tokens.size())) {
            open += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (open == 0 || (open == 1 && token.is(","))) {
                return open == 1;
            }
        }
        return false;
    }

    /** Builds a comparison whose lenient form, which accuracy rules use, treats each table's field as a string. */
    private static DslExpression textual(DslExpression left, String operator, List<DslExpression> right) {
        String form = operator.equals("IN") ? "%s %s (%s)" : "%s %s %s";
        return new DslExpression(
                form.formatted(left.sql(), operator, sql(right)),
                form.formatted(
                        asText(left),
                        operator,
                        right.stream().map(DslParser::asText).collect(joining(", "))),
                null,
                operator,
                Stream.concat(Stream.of(left), right.stream()).toList(),
                null);
    }

    private static String asText(DslExpression term) {
        DslExpression.Field field = term.field();
        return field != null && field.table() != null ? SparkSql.orEmpty(term.sql()) : term.lenient();
    }

    private static DslExpression binary(DslExpression left, String operator, DslExpression right) {
        return DslExpression.of(left.sql() + " " + operator + " " + right.sql(), List.of(left, right));
    }

    private DslExpression sum() {
        DslExpression term = product();
        while (next().is("+", "-")) {
            term = binary(term, advance().text(), product());
        }
        return term;
    }

    private DslExpression product() {
        DslExpression term = signed();
        while (next().is("*", "/", "%")) {
            term = binary(term, advance().text(), signed());
        }
        return term;
    }

    private DslExpression signed() {
        boolean negative = false;
        while (next().is("+", "-")) {
            negative ^= advance().is("-");
        }
        DslExpression term = factor();
        return negative ? DslExpression.of("(-" + term.sql() + ")", List.of(term)) : term;
    }

    private DslExpression factor() {
        if (take("(")) {
            DslExpression inner = or();
            expect(")");
            return inner.field() != null
                    ? inner
                    : new DslExpression(
                            "(" + inner.sql() + ")",
                            "(" + inner.lenient() + ")",
                            inner.name(),
                            inner.operator(),
                            inner.operands(),
                            null);
        }
        if (next().kind() == Token.Kind.STRING || next().is("null", "true", "false")) {
            return DslExpression.of(advance().text(), List.of());
        }
        if (next().kind() == Token.Kind.NUMBER) {
            String number = advance().text();
            boolean plain = number.matches("[\\d.]+([eE][+-]?\\d+)?");
            return DslExpression.of(plain ? number : String.valueOf(GriffinKeys.millis(number)), List.of());
        }
        return take("nan") ? DslExpression.of("CAST('NaN' AS double)", List.of()) : selectors(head());
    }

    private DslExpression head() {
        if (take("*")) {
            return DslExpression.of("*", List.of());
        }
        if (next().is(RESERVED)) {
            throw unexpected("a value");
        }
        boolean word = next().kind() == Token.Kind.WORD;
        String name = name();
        if (word && take("(")) {
            return call(name, List.of()).named(name);
        }
        if (!next().is(".") || !isTable.test(name)) {
            return field(SparkSql.name(name), name, new DslExpression.Field(null, name));
        }
        Token column = tokens.get(at + 1);
        if (column.isName() && tokens.get(at + 2).is("(")) {
            // A function call follows, so this is a column that has the same name as a table.
            return field(SparkSql.name(name), name, new DslExpression.Field(null, name));
        }
        expect(".");
        if (take("*")) {
            if (next().is(".")) {
                throw new IllegalArgumentException("a function of " + name + ".* is not supported; write count(*)");
            }
            return DslExpression.of(SparkSql.name(name) + ".*", List.of());
        }
        return field(
                SparkSql.name(name) + "." + SparkSql.name(name()),
                column.text(),
                new DslExpression.Field(name, column.text()));
    }

    private static DslExpression field(String sql, String name, DslExpression.Field field) {
        return new DslExpression(sql, sql, name, "", List.of(), field);
    }

    private DslExpression selectors(DslExpression head) {
        DslExpression term = head;
        while (next().is(".", "[")) {
            String prefix = term.name() == null ? "" : term.name() + "_";
            if (take("[")) {
                DslExpression index = sum();
                expect("]");
                String step = "[" + index.sql() + "]";
                term = index.sql().matches("\\d+")
                        ? inside(term, step, step, prefix + index.sql())
                        : DslExpression.of(term.sql() + step, List.of(term, index))
                                .named(prefix + index.sql());
            } else {
                expect(".");
                boolean word = next().kind() == Token.Kind.WORD;
                String name = name();
                term = word && take("(")
                        ? call(name, List.of(term)).named(prefix + name)
                        : inside(term, "." + SparkSql.name(name), "." + name, prefix + name);
            }
        }
        return term;
    }

    private static DslExpression inside(DslExpression outer, String sql, String path, String name) {
        DslExpression.Field field = outer.field();
        return field == null
                ? DslExpression.of(outer.sql() + sql, List.of(outer)).named(name)
                : field(outer.sql() + sql, name, new DslExpression.Field(field.table(), field.path() + path));
    }

    /** Parses a function call's arguments. The opening parenthesis has already been consumed. */
    private DslExpression call(String function, List<DslExpression> receiver) {
        String distinct = take("distinct") ? "DISTINCT " : "";
        List<DslExpression> arguments = new ArrayList<>(receiver);
        if (!next().is(")")) {
            arguments.addAll(list(this::or));
        }
        expect(")");
        return DslExpression.of(UdfRewriter.expand(function + "(" + distinct + sql(arguments) + ")"), arguments);
    }

    private List<DslExpression> list(Supplier<DslExpression> part) {
        List<DslExpression> terms = new ArrayList<>(List.of(part.get()));
        while (take(",")) {
            terms.add(part.get());
        }
        return terms;
    }

    private static String sql(List<DslExpression> terms) {
        return terms.stream().map(DslExpression::sql).collect(joining(", "));
    }

    private String name() {
        if (!next().isName()) {
            throw unexpected("a name or a value");
        }
        return advance().text();
    }

    private <T> T whole(T read) {
        if (next().kind() != Token.Kind.END) {
            throw unexpected("the rule's end");
        }
        return read;
    }

    private Token next() {
        return tokens.get(at);
    }

    private Token advance() {
        return tokens.get(at++);
    }

    private boolean take(String wordOrSign) {
        boolean found = next().is(wordOrSign);
        at += found ? 1 : 0;
        return found;
    }

    private void expect(String wordOrSign) {
        if (!take(wordOrSign)) {
            throw unexpected(Words.quoted(wordOrSign));
        }
    }

    private IllegalArgumentException unexpected(String wanted) {
        int start = next().start();
        String around = rule.substring(Math.max(0, start - 25), Math.min(rule.length(), start + 25));
        return new IllegalArgumentException("the rule has %s where %s belongs, in: %s"
                .formatted(
                        next().kind() == Token.Kind.END ? "its end" : Words.quoted(next().text()),
                        wanted,
                        around.replaceAll("\\s+", " ")));
    }
}
